#include "core/arrangement/noding.h"
#include "core/arrangement/snap.h"
#include "core/arrangement/weld.h"
#include "core/exact/crossing.h"
#include "core/exact/predicates.h"
#include "core/mesh/delaunay.h"
#include "core/space/box_tree.h"

/* Triangulates the points, and inserts the subsegments as constraints. Their ends change from indices of
 * points to vertices. */
static trigon_status try_mesh(trigon_context *context, arrangement *result, noding_options options,
                              bool *overlapped) {
    TRY(VECTOR_RESIZE(context, &result->vertex_of, result->points.count));
    uint32_t *vertex_of = result->vertex_of.items;
    TRY(mesh_triangulate(context, &result->mesh, result->points.items, result->points.count, vertex_of));
    for (size_t i = 0; i < result->subsegments.count; i++) {
        mesh_segment *subsegment = &result->subsegments.items[i];
        *subsegment =
            (mesh_segment){vertex_of[subsegment->from], vertex_of[subsegment->to], subsegment->source};
    }
    result->blocked.count = 0;
    constraint_set set = {&result->subsegments, options.first_ring_edge, &result->blocked, false, 0};
    TRY(mesh_constrain(context, &result->mesh, &set));
    *overlapped = set.overlapped;
    return TRIGON_OK;
}

/* Moves the arrangement's subsegments, already cut at the vertices that they pass through, to another vector.
 * Their ends change from vertices back to indices of points. */
static trigon_status take_subsegments(trigon_context *context, arrangement *result,
                                      mesh_segment_vector *subsegments) {
    TRY(VECTOR_RESERVE(context, &result->scratch, result->mesh.points.count));
    TRY(VECTOR_RESIZE(context, subsegments, result->subsegments.count));
    uint32_t *point_of = result->scratch.items;
    for (uint32_t point = (uint32_t)result->points.count; point-- > 0;)
        point_of[result->vertex_of.items[point]] = point;
    for (size_t i = 0; i < subsegments->count; i++) {
        mesh_segment subsegment = result->subsegments.items[i];
        subsegments->items[i] =
            (mesh_segment){point_of[subsegment.from], point_of[subsegment.to], subsegment.source};
    }
    result->subsegments.count = 0;
    return TRIGON_OK;
}

static trigon_status index_subsegments(trigon_context *context, const trigon_point *points,
                                       const mesh_segment_vector *subsegments, box_tree *tree) {
    SCOPED trigon_box *boxes = NULL;
    TRY(ALLOCATE(context, &boxes, subsegments->count));
    for (size_t i = 0; i < subsegments->count; i++)
        boxes[i] = box_of_segment(points[subsegments->items[i].from], points[subsegments->items[i].to]);
    return box_tree_build(context, boxes, subsegments->count, tree);
}

/* Lists the subsegments of each crossing as two waypoints that have no point yet; stops soon after `limit`
 * crossings. The subsegments that the mesh took do not cross each other, so only the blocked ones are
 * searched. */
static trigon_status find_crossings(trigon_context *context, arrangement *result,
                                    const mesh_segment_vector *subsegments, size_t limit,
                                    waypoint_vector *pairs) {
    const trigon_point *points = result->points.items;
    SCOPED_BY(box_tree_free) box_tree tree = {0};
    SCOPED index_vector found = {0};
    SCOPED bool *searched = NULL;
    TRY(index_subsegments(context, points, subsegments, &tree));
    TRY(ALLOCATE_ZEROED(context, &searched, subsegments->count));
    pairs->count = 0;
    for (size_t i = 0; i < result->blocked.count && pairs->count / 2 <= limit; i++) {
        uint32_t one = result->blocked.items[i];
        trigon_point a = points[subsegments->items[one].from], b = points[subsegments->items[one].to];
        searched[one] = true;
        TRY(box_tree_find_along(context, &tree, a, b, &found));
        for (size_t j = 0; j < found.count; j++) {
            uint32_t other = found.items[j];
            trigon_point c = points[subsegments->items[other].from], d = points[subsegments->items[other].to];
            if (searched[other] || !segments_cross(a, b, c, d))
                continue;
            if (isnan(result->crossing.x))
                result->crossing = crossing_point(a, b, c, d);
            TRY(VECTOR_PUSH(context, pairs, (waypoint){one, TRIGON_NONE}));
            TRY(VECTOR_PUSH(context, pairs, (waypoint){other, TRIGON_NONE}));
        }
    }
    return TRIGON_OK;
}

/* The end nearest to a crossing if it is within a few ulps, or TRIGON_NONE. */
static uint32_t nearby_end(const trigon_point *points, const uint32_t ends[4], trigon_point crossing) {
    double reach = greater(fabs(crossing.x), fabs(crossing.y)) * 0x1.8p-52;
    uint32_t nearest = TRIGON_NONE;
    for (int i = 0; i < 4; i++) {
        double distance = greater(fabs(points[ends[i]].x - crossing.x), fabs(points[ends[i]].y - crossing.y));
        if (distance <= reach) {
            reach = distance;
            nearest = ends[i];
        }
    }
    return nearest;
}

/* Computes the point of each crossing. A crossing caused by earlier rounding tends to lie next to an end.
 * With `reuse_ends` that end is used, since a new point could cause yet another crossing. */
static trigon_status place_crossings(trigon_context *context, point_vector *points,
                                     const mesh_segment_vector *subsegments, waypoint_vector *pairs,
                                     bool reuse_ends) {
    TRY(VECTOR_RESERVE(context, points, points->count + pairs->count / 2));
    for (size_t i = 0; i < pairs->count; i += 2) {
        mesh_segment one = subsegments->items[pairs->items[i].subsegment],
                     other = subsegments->items[pairs->items[i + 1].subsegment];
        const uint32_t ends[4] = {one.from, one.to, other.from, other.to};
        trigon_point *at = points->items;
        trigon_point crossing = crossing_point(at[ends[0]], at[ends[1]], at[ends[2]], at[ends[3]]);
        uint32_t point = reuse_ends ? nearby_end(at, ends, crossing) : TRIGON_NONE;
        if (point == TRIGON_NONE) {
            point = (uint32_t)points->count++;
            at[point] = crossing;
        }
        pairs->items[i].point = pairs->items[i + 1].point = point;
        TRY(context_spend(context, 32));
    }
    return TRIGON_OK;
}

static trigon_status remove_crossings(trigon_context *context, arrangement *result, noding_options options,
                                      bool *overlapped) {
    SCOPED mesh_segment_vector original = {0};
    SCOPED mesh_segment_vector later = {0};
    SCOPED waypoint_vector pairs = {0};
    size_t given = result->points.count;
    TRY(take_subsegments(context, result, &original));
    TRY(find_crossings(context, result, &original, TRIGON_MAX_CROSSINGS, &pairs));
    size_t crossings = pairs.count / 2, allowance = crossings + 256;
    if (crossings > TRIGON_MAX_CROSSINGS)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "edges cross in more than %d places",
                            TRIGON_MAX_CROSSINGS);
    TRY(place_crossings(context, &result->points, &original, &pairs, false));
    for (unsigned round = 0; round < options.rounds; round++) {
        TRY(subsegments_bend(context, result->points.items, round ? &later : &original, &pairs,
                             &result->subsegments));
        TRY(try_mesh(context, result, options, overlapped));
        if (result->blocked.count == 0)
            return TRIGON_OK;
        TRY(take_subsegments(context, result, &later));
        TRY(find_crossings(context, result, &later, allowance, &pairs));
        if (pairs.count / 2 > allowance)
            break;
        TRY(place_crossings(context, &result->points, &later, &pairs, true));
    }
    result->points.count = given + crossings;
    TRY(snap_round(context, &result->points, options.fixed_points, given, &original, &result->subsegments));
    TRY(try_mesh(context, result, options, overlapped));
    if (result->blocked.count > 0)
        return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED, "edges still cross after snap rounding");
    return TRIGON_OK;
}

trigon_status noding_run(trigon_context *context, arrangement *result, noding_options options,
                         bool *overlapped) {
    TRY(VECTOR_RESIZE(context, &result->subsegments, result->edges.count));
    for (uint32_t edge = 0; edge < result->edges.count; edge++)
        result->subsegments.items[edge] =
            (mesh_segment){result->edges.items[edge].from, result->edges.items[edge].to, edge};
    if (options.weld > 0)
        TRY(weld_edges(context, result->points.items, options.stayed, options.weld, &result->subsegments));
    result->snap_error = 0;
    TRY(try_mesh(context, result, options, overlapped));
    if (result->blocked.count == 0)
        return TRIGON_OK;
    double magnitude = box_magnitude(box_of_points(result->points.items, result->points.count));
    result->snap_error = greater(magnitude * 0x1p-46, 0x1p-116);
    return remove_crossings(context, result, options, overlapped);
}
