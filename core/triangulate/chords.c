#include "core/triangulate/chords.h"
#include "core/exact/coordinates.h"
#include "core/space/box_tree.h"
#include "trigon/triangulate.h"

/* A vertex on the other side of a chord counts too, up to this share of the arc's height there. */
#define MARGIN 0.25
/* Each round leaves a quarter of an arc's height. */
#define MOST_ROUNDS 12

static trigon_box box_of_sliver(circular_arc arc) {
    return arc.bulge == 0 ? BOX_EMPTY
                          : box_widen(box_of_segment(arc.from, arc.to),
                                      fabs(arc.bulge) * point_length(point_minus(arc.to, arc.from)) / 2);
}

/* Gives the same answer for both directions of an arc, so rings that share one go on sharing it. */
static bool is_in_sliver(circular_arc arc, trigon_point point) {
    if (point_before(arc.to, arc.from))
        arc = (circular_arc){arc.to, arc.from, -arc.bulge};
    trigon_point step = point_minus(arc.to, arc.from);
    double share = segment_nearest_share(arc.from, arc.to, point);
    double rise = point_cross(step, point_minus(arc_point_beside(arc, point), arc.from));
    /* Within some thousand ulps of the chord, rounding would decide. */
    if (fabs(rise) <= 0x1p-40 * point_length(step) * box_magnitude(box_of_segment(arc.from, arc.to)) ||
        share < 0x1p-20 || share > 1 - 0x1p-20)
        return false;
    double height = point_cross(step, point_minus(point, arc.from)) / rise;
    return height > -MARGIN && height < 1 - 0x1p-8;
}

/* The points, and then each edge's start and middle. The middle tells of an edge between a chord's own ends.
 */
static trigon_point probe_at(const ring_edge_vector *chords, const trigon_point *points, size_t point_count,
                             size_t index) {
    if (index < point_count)
        return points[index];
    circular_arc arc = chords->items[(index - point_count) / 2].arc;
    return (index - point_count) % 2 ? arc_point_beside(arc, point_between(arc.from, arc.to, 0.5)) : arc.from;
}

/* Sets *count to the number of chords that it marks. */
static trigon_status mark_chords(trigon_context *context, const ring_edge_vector *chords,
                                 const trigon_point *points, size_t point_count, bool *is_marked,
                                 size_t *count) {
    SCOPED trigon_box *boxes = NULL;
    SCOPED_BY(box_tree_free) box_tree tree = {0};
    SCOPED index_vector found = {0};
    TRY(ALLOCATE(context, &boxes, chords->count));
    for (size_t i = 0; i < chords->count; i++)
        boxes[i] = box_of_sliver(chords->items[i].arc);
    TRY(box_tree_build(context, boxes, chords->count, &tree));
    for (size_t i = 0; i < point_count + 2 * chords->count; i++) {
        trigon_point at = probe_at(chords, points, point_count, i);
        TRY(box_tree_find(context, &tree, (trigon_box){at, at}, &found));
        TRY(context_spend(context, 4 * found.count));
        for (size_t k = 0; k < found.count; k++) {
            uint32_t chord = found.items[k];
            if (!is_marked[chord] && is_in_sliver(chords->items[chord].arc, at)) {
                is_marked[chord] = true;
                ++*count;
            }
        }
    }
    return TRIGON_OK;
}

trigon_status chords_clear(trigon_context *context, ring_edge_vector *chords, const trigon_point *points,
                           size_t point_count) {
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        SCOPED bool *is_marked = NULL;
        size_t before = chords->count, marked = 0;
        TRY(ALLOCATE_ZEROED(context, &is_marked, before));
        TRY(mark_chords(context, chords, points, point_count, is_marked, &marked));
        if (marked == 0 || before + marked > TRIGON_MAX_ADDED_VERTICES)
            break;
        TRY(VECTOR_RESIZE(context, chords, before + marked));
        for (size_t from = before, to = before + marked; from-- > 0;) {
            ring_edge chord = chords->items[from];
            to -= is_marked[from] ? 2 : 1;
            if (is_marked[from])
                ring_edge_halve(chord, &chords->items[to], &chords->items[to + 1]);
            else
                chords->items[to] = chord;
        }
    }
    return TRIGON_OK;
}
