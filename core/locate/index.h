/* The inside of a prepared layer: a flat index that answers every query, and a grid of triangles that may be
 * built beside it to locate points faster. */
#ifndef TRIGON_LOCATE_INDEX_H
#define TRIGON_LOCATE_INDEX_H

#include "core/discs/index.h"
#include "core/locate/grid.h"
#include "core/locate/shortlist.h"
#include "core/space/ground.h"
#include "trigon/collide.h"
#include "trigon/locate.h"

/* Rises with any change to the image's bytes or meaning. */
#define INDEX_IMAGE_VERSION 3
/* Readable bytes that must follow the last point. */
#define INDEX_POINT_PADDING 256
/* The most regions, polygons and vertices, each, that one index holds. Closing points may double the last. */
#define INDEX_MAX_ITEMS 250000000U

/* Here `regions` is in closed form, which the caller guarantees: offsets begin at 0, all three arrays of them
 * exist even with no regions, coordinates are flushed and in range, and each ring is empty or has at least
 * two points, of which the last equals the first. The index borrows them.
 *
 * The image is one block, for trigon_memory_free. It holds no pointers, is fully initialised, and is the same
 * for any executor. In the summary, `bytes` is its size. `warning_counts` is NULL or has an item for each
 * region, which is set to its number of warnings. */
trigon_status index_build(trigon_context *context, const trigon_regions *regions, uint32_t *warning_counts,
                          trigon_index_summary *summary, void **image, size_t *image_size);
/* The same for regions that are one triangle each. The summary has no warnings and no triangles, and the grid
 * of edges is not divided, since a grid of triangles then settles each point's first region alone. */
trigon_status index_build_for_mesh(trigon_context *context, const trigon_regions *regions,
                                   trigon_index_summary *summary, void **image, size_t *image_size);

/* Points into the regions' arrays and the image, and owns nothing. It may be copied. */
typedef struct flat_index {
    trigon_regions regions;
    trigon_box box;
    layer_grid edges;
    outline_set outlines;
    box_tree polygon_tree; /* its items are the polygons */
    const slab *slabs;     /* NULL, or one for each of that tree's boxes */
    disc_index discs;      /* none, unless the caller opens them after index_open */
} flat_index;

/* The image must be aligned to 16 bytes. Constant time. */
void index_open(const trigon_regions *regions, const void *image, flat_index *index);
/* BOX_EMPTY if it has no points. */
trigon_box index_polygon_box(const flat_index *index, uint32_t polygon);

/* The head of one block, which points into nothing else, and so may outlive the index. */
typedef struct triangle_grid {
    layer_grid grid;
} triangle_grid;

/* Takes at most about byte_limit, or fails at once with TRIGON_TOO_LARGE. Scratch is not counted. */
trigon_status triangle_grid_create(trigon_context *context, const flat_index *index, size_t byte_limit,
                                   triangle_grid **grid);
/* Both take NULL. */
size_t triangle_grid_bytes(const triangle_grid *grid);
void triangle_grid_destroy(triangle_grid *grid);

/* A few regions, ascending, with the box of each. Testing them in turn is quicker than a grid that holds many
 * others in the same place. */
typedef struct region_subset {
    const uint32_t *regions;
    const trigon_box *boxes;
    size_t count;
    const uint64_t *mask; /* NULL, or as a view's */
} region_subset;

typedef struct index_view {
    const flat_index *index;
    const triangle_grid *triangles; /* or NULL */
    /* NULL, or a bit for each region. One whose bit is 0 does not exist for the query. */
    const uint64_t *mask;
    const ground_map *ground; /* NULL, or the projection through which metres are measured */
    /* NULL, or what stands in for the mask when points are located in an index with no discs. */
    const region_subset *subset;
} index_view;

static inline bool mask_admits(const uint64_t *mask, uint32_t region) {
    return !mask || mask[region / 64] >> region % 64 & 1;
}

/* Each has the contract of the public function of the same name. */
trigon_status index_locate_first(trigon_context *context, index_view view, trigon_locate_options options,
                                 const trigon_point *points, size_t count, int32_t *regions,
                                 bool *on_boundary);
trigon_status index_locate_all(trigon_context *context, index_view view, trigon_locate_options options,
                               const trigon_point *points, size_t count, size_t match_limit,
                               trigon_matches *matches, bool *on_boundary);
trigon_status index_locate_nearest(trigon_context *context, index_view view, trigon_nearest_options options,
                                   const trigon_point *points, size_t count, int32_t *regions,
                                   double *distances);
trigon_status index_locate_edges(trigon_context *context, index_view view, const trigon_segment *segments,
                                 size_t count, size_t hit_limit, trigon_edge_hits *hits);
trigon_status index_collide_regions(trigon_context *context, index_view view, const trigon_body *bodies,
                                    size_t count, size_t match_limit, trigon_matches *matches);

/* Valid while the index is. */
index_view index_view_of(const trigon_index *index);
/* An index with triangles, from index_build_for_mesh. */
trigon_status index_create_for_mesh(trigon_context *context, const trigon_regions *regions,
                                    trigon_index **index);

#endif
