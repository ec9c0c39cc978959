/* One body against the regions of one index. A region is met at its edges, which the index's edge search
 * finds, or else holds a point of the body from the start.
 *
 * An edge says where its region's interior lies only if its ring is clear of all others. Where one is not, or
 * a depth is wanted, or a line meets an edge, the region is cut into convex cells and met as a body is. */
#ifndef TRIGON_COLLIDE_REGION_CAST_H
#define TRIGON_COLLIDE_REGION_CAST_H

#include "core/collide/layer_sweep.h"
#include "core/collide/region_shapes.h"
#include "core/locate/edges.h"

typedef struct region_hit {
    uint32_t region; /* in its index */
    bool needs_cells, is_disc;
    const placed_body *cells; /* once they have settled the hit; or NULL */
    const swept_index *index;
    pair_hit hit;
} region_hit;

/* One thread's scratch. */
typedef struct region_caster {
    trigon_context *context;
    pair_room room;
    edge_search search;
    const region_shapes *shapes;
    const swept_index *index;
    VECTOR(region_hit) hits; /* a region may have several, of which the closest relation counts */
    index_vector discs;
    bool meets_vertex; /* set when a ray meets an edge that starts on its line */
} region_caster;

void region_caster_free(region_caster *caster);
void region_caster_aim(region_caster *caster, const swept_index *index);

/* Appends a hit at the start, and leaves its contact unset. */
static inline trigon_status region_caster_add(region_caster *caster, uint32_t region, relation kind,
                                              bool needs_cells) {
    TRY(VECTOR_RESERVE(caster->context, &caster->hits, caster->hits.count + 1));
    region_hit *added = &caster->hits.items[caster->hits.count++];
    added->region = region;
    added->needs_cells = needs_cells;
    added->is_disc = false;
    added->cells = NULL;
    added->index = caster->index;
    added->hit.kind = kind;
    added->hit.time = added->hit.distance = 0;
    return TRIGON_OK;
}

/* The side of a found edge on which its region lies, or 0 if that is not known. Sets *ring too. */
unsigned region_edge_side(const flat_index *index, const found_edge *found, uint32_t *ring);

/* Each appends at most one hit for each polygonal region that is met, in order of region. `holders` are the
 * regions that hold the ray's start strictly inside a polygon, ascending. */
trigon_status region_cast_ray(region_caster *caster, directed_line ray, const uint32_t *holders,
                              size_t count);
trigon_status region_cast_body(region_caster *caster, const moving_body *body);

/* Takes the hits from `first` on, as those two leave them. Settles any that need cells, and adds the near
 * misses and the discs. */
trigon_status region_cast_finish(region_caster *caster, const moving_body *body, size_t first);

#endif
