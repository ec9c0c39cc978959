#include "core/collide/joints.h"
#include "core/exact/crossing.h"
#include "core/exact/predicates.h"
#include "core/space/point_set.h"

static trigon_status find_line_ends(trigon_context *context, const trigon_paths *paths, point_vector *ends) {
    ends->count = 0;
    for (size_t path = 0; path < paths->count; path++)
        for (uint32_t end = 0; end < 2 && paths->starts[path] < paths->starts[path + 1]; end++)
            TRY(VECTOR_PUSH(context, ends, point_flush(paths->points[paths->starts[path + end] - end])));
    points_sort(ends->items, ends->count);
    size_t kept = 0;
    for (size_t i = 0; i < ends->count; i++)
        if (kept > 0 && point_equal(ends->items[kept - 1], ends->items[i]))
            kept--;
        else
            ends->items[kept++] = ends->items[i];
    ends->count = kept;
    return TRIGON_OK;
}

trigon_status joints_start(trigon_context *context, line_joints *joints, const trigon_paths *paths,
                           const placed_body *area) {
    joints->area = area;
    TRY(find_line_ends(context, paths, &joints->ends));
    if (joints->ends.count == 0)
        return TRIGON_OK;
    SCOPED trigon_box *boxes = NULL;
    TRY(ALLOCATE(context, &boxes, joints->ends.count));
    for (size_t i = 0; i < joints->ends.count; i++)
        boxes[i] = (trigon_box){joints->ends.items[i], joints->ends.items[i]};
    return box_tree_build(context, boxes, joints->ends.count, &joints->end_tree);
}

void joints_free(line_joints *joints) {
    VECTOR_FREE(&joints->ends);
    box_tree_free(&joints->end_tree);
    VECTOR_FREE(&joints->found);
    VECTOR_FREE(&joints->stops);
}

static trigon_status offer_stop(trigon_context *context, line_joints *joints, directed_line segment,
                                trigon_point point) {
    bool is_stop = open_segment_holds(segment.from, segment.to, point);
    return is_stop ? VECTOR_PUSH(context, &joints->stops, point) : TRIGON_OK;
}

static trigon_status stop_at_outline(trigon_context *context, line_joints *joints, directed_line segment) {
    TRY(body_find_cells(context, joints->area, box_of_segment(segment.from, segment.to), &joints->found));
    for (size_t i = 0; i < joints->found.count; i++) {
        convex_cell cell = body_cell(joints->area, joints->found.items[i]);
        for (uint32_t corner = 0; cell.count > 2 && corner < cell.count; corner++) {
            trigon_point a = cell.points[corner], b = cell.points[convex_next(&cell, corner)];
            TRY(offer_stop(context, joints, segment, a));
            if (cell.open[corner] || !segments_cross(a, b, segment.from, segment.to))
                continue;
            trigon_point crossing = crossing_point(a, b, segment.from, segment.to);
            if (orientation(a, b, crossing) == 0)
                TRY(offer_stop(context, joints, segment, crossing));
        }
        TRY(context_spend(context, cell.count));
    }
    return TRIGON_OK;
}

trigon_status joints_find_stops(trigon_context *context, line_joints *joints, trigon_point from,
                                trigon_point to) {
    point_vector *stops = &joints->stops;
    stops->count = joints->found.count = 0;
    TRY(VECTOR_PUSH(context, stops, from));
    TRY(VECTOR_PUSH(context, stops, to));
    if (joints->ends.count > 0)
        TRY(box_tree_find_along(context, &joints->end_tree, from, to, &joints->found));
    for (size_t i = 0; i < joints->found.count; i++)
        TRY(offer_stop(context, joints, (directed_line){from, to},
                       joints->ends.items[joints->found.items[i]]));
    if (joints->area)
        TRY(stop_at_outline(context, joints, (directed_line){from, to}));
    if (stops->count > 2)
        stops->count = points_sort_distinct(stops->items, stops->count);
    return context_spend(context, stops->count);
}

static bool cell_holds(const convex_cell *cell, trigon_point point) {
    for (uint32_t i = 0; i < cell->count; i++)
        if (orientation(cell->points[i], cell->points[convex_next(cell, i)], point) < 0)
            return false;
    return cell->count > 2;
}

trigon_status joints_is_boundary(trigon_context *context, line_joints *joints, trigon_point from,
                                 trigon_point to, bool *is_boundary) {
    const point_vector *ends = &joints->ends;
    *is_boundary = point_equal(from, to) && points_find(ends->items, ends->count, from) != ends->count;
    if (*is_boundary || !joints->area)
        return TRIGON_OK;
    TRY(body_find_cells(context, joints->area, (trigon_box){from, from}, &joints->found));
    for (size_t i = 0; i < joints->found.count && !*is_boundary; i++) {
        convex_cell cell = body_cell(joints->area, joints->found.items[i]);
        *is_boundary = cell_holds(&cell, from) && cell_holds(&cell, to);
        TRY(context_spend(context, cell.count));
    }
    return TRIGON_OK;
}
