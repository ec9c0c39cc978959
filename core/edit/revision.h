/* An edit of a live mesh that may also change its segments, and refine it. */
#ifndef TRIGON_EDIT_REVISION_H
#define TRIGON_EDIT_REVISION_H

#include "core/space/arc.h"
#include "core/triangulate/height_warnings.h"
#include "trigon/design.h"

typedef struct revision_bounds {
    trigon_mesh_options options; /* but for those of arcs and smoothing */
    trigon_mesh_design design;   /* its sizes alone */
    size_t region_count;         /* of those */
    bool conforming, keep_surface;
    /* NULL, or gives the arc that an edge on a constraint is a chord of, with no bulge if there is none. */
    circular_arc (*find_arc)(const void *arcs, const trigon_constraint *line, trigon_point from,
                             trigon_point to);
    const void *arcs;
} revision_bounds;

/* Borrowed. Segments are removed first and added after the vertices have changed, and refinement is last.
 *
 * Unlike in trigon_mesh_edit, duplicates are tied to a vertex that ends a constraint, or once did: a move of
 * any of them is a move of all, but for those that the edit sends elsewhere. */
typedef struct mesh_revision {
    trigon_edit edit;
    const uint32_t *remove_segments, *add_segments; /* pairs of ids */
    size_t remove_segment_count, add_segment_count;
    uint32_t least_tag; /* of an added segment, even if no constraint has those below it */
    /* NULL, or the bounds to restore round what changed; in all of the mesh, if nothing else is asked. */
    const revision_bounds *bounds;
} mesh_revision;

static inline bool revision_changes_input(const mesh_revision *revision) {
    const trigon_edit *edit = &revision->edit;
    return edit->remove_count || edit->move_count || edit->insert_count || revision->remove_segment_count ||
           revision->add_segment_count;
}

typedef struct revision_report {
    bool is_plain;         /* trigon_mesh_edit would have done the same */
    bool is_complete;      /* refinement met the bounds wherever it looked */
    uint32_t first_tag;    /* of the added segments; the others follow in order */
    size_t failed_segment; /* counted through the removed and then the added, or SIZE_MAX */
    trigon_warnings warnings;
    trigon_height_pairs pairs;
} revision_report;

/* As trigon_mesh_edit. Vertices at crossings, and then those of refinement, get the ids after the
 * insertions'. It is also a TRIGON_CONFLICT if no segment joins a pair that is to be removed. */
trigon_status mesh_revise(trigon_context *context, trigon_mesh *mesh, const mesh_revision *revision,
                          trigon_delta *delta, revision_report *report);

/* Where a vertex that has not been removed is. Its height is NaN if the mesh has none. */
trigon_placement mesh_get_vertex(const trigon_mesh *mesh, uint32_t id);

/* As trigon_mesh_get_triangulation. With `canonical`, equal triangles have equal quality to the last digit,
 * whatever edits made them. */
trigon_status mesh_get_triangulation(trigon_context *context, const trigon_mesh *mesh, bool canonical,
                                     trigon_triangulation *result);

#endif
