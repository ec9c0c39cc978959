#include "core/arrangement/weld.h"
#include "core/arrangement/rings.h"
#include "core/arrangement/subsegments.h"
#include "core/exact/coordinates.h"
#include "core/exact/distance.h"
#include "core/space/box_tree.h"

/* Holds all that is within `distance` of the point, however its sides are rounded. */
static trigon_box box_around(trigon_point point, double distance) {
    trigon_box box = {point, point};
    box = box_widen(box, distance + 0x1p-51 * (distance + box_magnitude(box)));
    return (trigon_box){point_flush(box.min), point_flush(box.max)};
}

/* Item i of the tree is point listed[i], or point i if `listed` is NULL. */
static trigon_status index_points(trigon_context *context, const trigon_point *points, const uint32_t *listed,
                                  size_t count, double distance, box_tree *tree) {
    SCOPED trigon_box *boxes = NULL;
    TRY(ALLOCATE(context, &boxes, count));
    for (size_t i = 0; i < count; i++)
        boxes[i] = box_around(points[listed ? listed[i] : i], distance);
    return box_tree_build(context, boxes, count, tree);
}

/* Only points that stay are searched round. They are far apart, so few searches find the same point. */
trigon_status weld_points(trigon_context *context, point_vector *points, double distance,
                          index_vector *stayed) {
    SCOPED_BY(box_tree_free) box_tree tree = {0};
    SCOPED index_vector found = {0};
    SCOPED bool *is_settled = NULL;
    trigon_point *at = points->items;
    distance = coordinate_flush(distance);
    TRY(index_points(context, at, NULL, points->count, distance, &tree));
    TRY(ALLOCATE_ZEROED(context, &is_settled, points->count));
    for (uint32_t point = 0; point < points->count; point++) {
        if (is_settled[point])
            continue;
        is_settled[point] = true;
        TRY(VECTOR_PUSH(context, stayed, point));
        TRY(box_tree_find(context, &tree, (trigon_box){at[point], at[point]}, &found));
        for (size_t i = 0; i < found.count; i++) {
            uint32_t other = found.items[i];
            if (is_settled[other] || distance_sign(at[point], at[other], distance, 0) > 0)
                continue;
            is_settled[other] = true;
            at[other] = at[point];
        }
    }
    return TRIGON_OK;
}

trigon_status weld_edges(trigon_context *context, const trigon_point *points, const index_vector *stayed,
                         double distance, mesh_segment_vector *edges) {
    SCOPED_BY(box_tree_free) box_tree tree = {0};
    SCOPED index_vector found = {0};
    SCOPED waypoint_vector waypoints = {0};
    distance = coordinate_flush(distance);
    if (stayed->count == 0)
        return TRIGON_OK;
    TRY(index_points(context, points, stayed->items, stayed->count, distance, &tree));
    for (uint32_t edge = 0; edge < edges->count; edge++) {
        trigon_point from = points[edges->items[edge].from], to = points[edges->items[edge].to];
        TRY(box_tree_find_along(context, &tree, from, to, &found));
        for (size_t i = 0; i < found.count; i++) {
            uint32_t point = stayed->items[found.items[i]];
            if (!point_equal(points[point], from) && !point_equal(points[point], to) &&
                segment_distance_sign(from, to, points[point], distance) <= 0)
                TRY(VECTOR_PUSH(context, &waypoints, (waypoint){edge, point}));
        }
        TRY(mesh_check_cuts(context, waypoints.count));
    }
    SCOPED mesh_segment_vector straight = *edges;
    *edges = (mesh_segment_vector){0};
    return subsegments_bend(context, points, &straight, &waypoints, edges);
}

/* An edge's source is its ring. */
static trigon_status list_edges(trigon_context *context, const ring_table *rings,
                                mesh_segment_vector *edges) {
    for (uint32_t ring = 0; ring < rings->ring_count; ring++) {
        uint32_t start = ring_table_start(rings, ring), end = ring_table_start(rings, ring + 1);
        for (uint32_t point = start; point < end; point++)
            TRY(VECTOR_PUSH(context, edges,
                            (mesh_segment){point, point + 1 < end ? point + 1 : start, ring}));
    }
    return TRIGON_OK;
}

trigon_status weld_regions(trigon_context *context, const trigon_regions *given, double distance,
                           welded_regions *welded) {
    arrangement_input input = {.regions = *given};
    ring_table rings = ring_table_of(&input);
    SCOPED point_vector points = {0};
    SCOPED index_vector stayed = {0};
    SCOPED mesh_segment_vector edges = {0};
    TRY(coordinates_check_regions(context, given));
    TRY(VECTOR_RESIZE(context, &points, rings.point_count));
    for (size_t i = 0; i < points.count; i++)
        points.items[i] = point_flush(given->points[rings.first_point + i]);
    TRY(weld_points(context, &points, distance, &stayed));
    TRY(list_edges(context, &rings, &edges));
    TRY(weld_edges(context, points.items, &stayed, distance, &edges));
    TRY(VECTOR_RESIZE(context, &welded->points, edges.count));
    TRY(VECTOR_PUSH(context, &welded->ring_starts, 0));
    for (uint32_t ring = 0, edge = 0; ring < rings.ring_count; ring++) {
        for (; edge < edges.count && edges.items[edge].source == ring; edge++)
            welded->points.items[edge] = points.items[edges.items[edge].from];
        TRY(VECTOR_PUSH(context, &welded->ring_starts, edge));
    }
    uint32_t end_polygon = rings.first_polygon + rings.polygon_count;
    TRY(VECTOR_RESIZE(context, &welded->polygon_starts, (size_t)end_polygon + 1));
    for (uint32_t polygon = rings.first_polygon; polygon <= end_polygon; polygon++)
        welded->polygon_starts.items[polygon] = given->polygon_starts[polygon] - rings.first_ring;
    welded->regions =
        (trigon_regions){welded->points.items, welded->ring_starts.items, welded->polygon_starts.items,
                         given->region_starts, given->region_count};
    return TRIGON_OK;
}

void welded_regions_free(welded_regions *welded) {
    VECTOR_FREE(&welded->points);
    VECTOR_FREE(&welded->ring_starts);
    VECTOR_FREE(&welded->polygon_starts);
}
