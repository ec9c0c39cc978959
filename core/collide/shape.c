#include "core/collide/shape.h"
#include "core/base/warnings.h"
#include "core/collide/joints.h"
#include "core/decompose/ears.h"

#include <string.h>

struct trigon_shape_maker {
    arrangement area;
    partition pieces;
    VECTOR(shape_cell) cells;
    point_vector points;
    VECTOR(bool) open;
    trigon_warnings warnings;
};

trigon_status trigon_shape_maker_create(trigon_context *context, trigon_shape_maker **maker) {
    return ALLOCATE_ZEROED(context, maker, 1);
}

void trigon_shape_maker_destroy(trigon_shape_maker *maker) {
    if (!maker)
        return;
    arrangement_free(&maker->area);
    partition_free(&maker->pieces);
    VECTOR_FREE(&maker->cells);
    VECTOR_FREE(&maker->points);
    VECTOR_FREE(&maker->open);
    trigon_memory_free(maker);
}

static void destroy_maker_at(trigon_shape_maker **maker) {
    trigon_shape_maker_destroy(*maker);
}

static trigon_status add_corner(trigon_context *context, trigon_shape_maker *maker, trigon_point point,
                                bool open) {
    TRY(VECTOR_PUSH(context, &maker->open, open));
    return VECTOR_PUSH(context, &maker->points, point);
}

static trigon_status end_cell(trigon_context *context, trigon_shape_maker *maker, size_t first,
                              bool boundary_only) {
    TRY(mesh_check_size(context, maker->points.count / 4));
    return VECTOR_PUSH(context, &maker->cells,
                       (shape_cell){(uint32_t)first, (uint32_t)(maker->points.count - first), boundary_only});
}

/* Equal ends make a point. */
static trigon_status add_segment(trigon_context *context, trigon_shape_maker *maker,
                                 const trigon_point ends[2], const bool open[2], bool boundary_only) {
    size_t first = maker->points.count;
    bool is_point = point_equal(ends[0], ends[1]);
    TRY(add_corner(context, maker, ends[0], open[0] || (is_point && !boundary_only)));
    if (!is_point)
        TRY(add_corner(context, maker, ends[1], open[1]));
    return end_cell(context, maker, first, boundary_only);
}

/* The rings' edges and lone points that bound no area. */
static trigon_status add_spikes(trigon_context *context, trigon_shape_maker *maker) {
    static const bool closed[2] = {false, false};
    const triangle_mesh *mesh = &maker->area.mesh;
    SCOPED bool *on_edge = NULL;
    TRY(ALLOCATE_ZEROED(context, &on_edge, mesh->points.count));
    for (size_t i = 0; i < maker->area.subsegments.count; i++) {
        mesh_segment subsegment = maker->area.subsegments.items[i];
        uint32_t edge = mesh_find_edge(mesh, subsegment.from, subsegment.to);
        on_edge[subsegment.from] = on_edge[subsegment.to] = true;
        const trigon_point ends[2] = {mesh_point(mesh, subsegment.from), mesh_point(mesh, subsegment.to)};
        if (edge == TRIGON_NONE || !(triangle_is_inside(mesh_face(mesh, edge)) ||
                                     triangle_is_inside(mesh_face(mesh, mesh_twin(mesh, edge)))))
            TRY(add_segment(context, maker, ends, closed, true));
    }
    for (size_t point = 0; point < maker->area.vertex_of.count; point++) {
        uint32_t vertex = maker->area.vertex_of.items[point];
        const trigon_point ends[2] = {mesh_point(mesh, vertex), mesh_point(mesh, vertex)};
        if (!on_edge[vertex])
            TRY(add_segment(context, maker, ends, closed, true));
        on_edge[vertex] = true;
    }
    return TRIGON_OK;
}

/* Uses up the partition, which has just been started. */
static trigon_status add_polygons(trigon_context *context, trigon_shape_maker *maker) {
    partition *pieces = &maker->pieces;
    TRY(partition_merge(context, pieces, 0, true));
    partition_edge *edges = pieces->edges.items;
    for (uint32_t start = 0; start < pieces->edges.count; start++) {
        size_t first = maker->points.count;
        for (uint32_t edge = start; edges[edge].origin != TRIGON_NONE; edge = edges[edge].next) {
            TRY(add_corner(context, maker, partition_origin(pieces, edge), edges[edge].twin != TRIGON_NONE));
            edges[edge].origin = TRIGON_NONE;
        }
        if (maker->points.count > first)
            TRY(end_cell(context, maker, first, false));
    }
    return TRIGON_OK;
}

static trigon_status add_regions(trigon_context *context, trigon_shape_maker *maker,
                                 const trigon_regions *regions) {
    trigon_point ring[EARS_MAX_VERTICES];
    bool started = false;
    TRY(ears_start(context, &maker->pieces, regions, ring, &started));
    if (!started) {
        TRY(arrangement_build(context, &maker->area, &(arrangement_input){.regions = *regions},
                              &maker->warnings));
        if (maker->warnings.count > 0)
            TRY(add_spikes(context, maker));
        TRY(partition_start(context, &maker->pieces, &maker->area, maker->warnings.count > 0));
    }
    return add_polygons(context, maker);
}

static void *copy_to(char **cursor, const void *source, size_t bytes) {
    void *place = *cursor;
    if (bytes > 0)
        memcpy(place, source, bytes);
    *cursor += bytes;
    return place;
}

static trigon_status finish(trigon_context *context, const trigon_shape_maker *maker, trigon_shape **shape) {
    size_t listed = maker->warnings.count < TRIGON_MAX_WARNINGS ? maker->warnings.count : TRIGON_MAX_WARNINGS;
    size_t points = maker->points.count, cell_bytes = maker->cells.count * sizeof(shape_cell);
    trigon_shape *made = memory_resize(context, NULL, 1,
                                       sizeof *made + points * (sizeof(trigon_point) + sizeof(bool)) +
                                           listed * sizeof(trigon_warning) + cell_bytes);
    if (!made)
        return TRIGON_NO_MEMORY;
    *made = (trigon_shape){1, (uint32_t)maker->cells.count, (uint32_t)points,
                           .warning_count = maker->warnings.count};
    char *cursor = (char *)made->points;
    copy_to(&cursor, maker->points.items, points * sizeof(trigon_point));
    made->warnings = copy_to(&cursor, maker->warnings.first, listed * sizeof(trigon_warning));
    made->cells = copy_to(&cursor, maker->cells.items, cell_bytes);
    made->open = copy_to(&cursor, maker->open.items, points * sizeof(bool));
    for (size_t cell = 0; cell < maker->cells.count; cell++)
        made->has_thin_cells |= maker->cells.items[cell].count < 3 && !maker->cells.items[cell].boundary_only;
    *shape = made;
    return TRIGON_OK;
}

/* Equal ends make a point. */
static trigon_status add_line(trigon_context *context, trigon_shape_maker *maker, line_joints *joints,
                              trigon_point from, trigon_point to) {
    TRY(joints_find_stops(context, joints, from, to));
    for (const trigon_point *ends = joints->stops.items; ends + 1 < joints->stops.items + joints->stops.count;
         ends++) {
        bool closed[2], boundary_only = false;
        for (int i = 0; i < 2; i++)
            TRY(joints_is_boundary(context, joints, ends[i], ends[i], &closed[i]));
        if (closed[0] && closed[1])
            TRY(joints_is_boundary(context, joints, ends[0], ends[1], &boundary_only));
        TRY(add_segment(context, maker, ends, (const bool[]){!closed[0], !closed[1]}, boundary_only));
    }
    return TRIGON_OK;
}

static void release_shape_at(trigon_shape **shape) {
    trigon_shape_release(*shape);
}

/* Comes after the polygons. */
static trigon_status add_paths(trigon_context *context, trigon_shape_maker *maker,
                               const trigon_paths *paths) {
    TRY(coordinates_check(context, paths->points + paths->starts[0],
                          paths->starts[paths->count] - paths->starts[0]));
    SCOPED_BY(release_shape_at) trigon_shape *polygons = NULL;
    SCOPED_BY(placed_body_free) placed_body area = {0};
    SCOPED_BY(joints_free) line_joints joints = {0};
    if (maker->cells.count > 0) {
        TRY(finish(context, maker, &polygons));
        TRY(body_place(context, &(trigon_body){.shape = polygons}, &area));
    }
    TRY(joints_start(context, &joints, paths, polygons ? &area : NULL));
    for (size_t path = 0; path < paths->count; path++) {
        size_t cells_before = maker->cells.count;
        for (uint32_t at = paths->starts[path], end = paths->starts[path + 1]; at < end; at++) {
            trigon_point from = point_flush(paths->points[at]),
                         to = point_flush(paths->points[at + 1 < end ? at + 1 : at]);
            if (!point_equal(from, to) || (at + 1 == end && maker->cells.count == cells_before))
                TRY(add_line(context, maker, &joints, from, to));
        }
        TRY(context_spend(context, maker->cells.count - cells_before + 1));
    }
    return TRIGON_OK;
}

trigon_status trigon_shape_create(trigon_context *context, trigon_shape_maker *maker,
                                  const trigon_regions *regions, const trigon_paths *paths,
                                  trigon_shape **shape) {
    *shape = NULL;
    maker->cells.count = maker->points.count = maker->open.count = maker->warnings.count = 0;
    if (regions->region_count > 0)
        TRY(add_regions(context, maker, regions));
    if (paths->count > 0)
        TRY(add_paths(context, maker, paths));
    return finish(context, maker, shape);
}

/* Takes the moved cells as the rings of one even-odd polygon. Their shared edges cancel, which leaves the
 * moved boundary. */
trigon_status shape_remake(trigon_context *context, const trigon_shape *shape, const trigon_point *points,
                           trigon_shape **remade) {
    SCOPED_BY(destroy_maker_at) trigon_shape_maker *maker = NULL;
    SCOPED point_vector corners = {0};
    SCOPED index_vector ring_starts = {0};
    TRY(trigon_shape_maker_create(context, &maker));
    TRY(VECTOR_RESERVE(context, &corners, shape->point_count));
    TRY(VECTOR_PUSH(context, &ring_starts, 0));
    for (const shape_cell *cell = shape->cells; cell < shape->cells + shape->cell_count; cell++) {
        uint32_t last = cell->first + cell->count - 1;
        if (cell->count < 3) {
            TRY(add_segment(context, maker, (const trigon_point[]){points[cell->first], points[last]},
                            (const bool[]){shape->open[cell->first], shape->open[last]},
                            cell->boundary_only));
            continue;
        }
        memcpy(corners.items + corners.count, points + cell->first, cell->count * sizeof *points);
        corners.count += cell->count;
        TRY(VECTOR_PUSH(context, &ring_starts, (uint32_t)corners.count));
    }
    const uint32_t polygon_starts[] = {0, (uint32_t)ring_starts.count - 1}, region_starts[] = {0, 1};
    arrangement_input input = {
        .regions = {corners.items, ring_starts.items, polygon_starts, region_starts, 1}};
    TRY(arrangement_build(context, &maker->area, &input, &maker->warnings));
    size_t thin_cells = maker->cells.count;
    TRY(partition_start(context, &maker->pieces, &maker->area, true));
    TRY(add_polygons(context, maker));
    if (maker->cells.count == thin_cells) /* the area has collapsed, but is still there to touch */
        TRY(add_spikes(context, maker));
    maker->warnings.count = 0;
    return finish(context, maker, remade);
}

trigon_shape *trigon_shape_retain(trigon_shape *shape) {
    atomic_fetch_add(&shape->references, 1);
    return shape;
}

void trigon_shape_release(trigon_shape *shape) {
    if (shape && atomic_fetch_sub(&shape->references, 1) == 1)
        trigon_memory_free(shape);
}

size_t trigon_shape_bytes(const trigon_shape *shape) {
    return memory_size(shape);
}

void trigon_shape_add_warnings(const trigon_shape *shape, uint32_t region, trigon_warnings *warnings) {
    size_t total = warnings->count + shape->warning_count;
    for (size_t i = 0; i < shape->warning_count && warnings->count < TRIGON_MAX_WARNINGS; i++)
        warnings_add(warnings, shape->warnings[i].kind, region, shape->warnings[i].at);
    warnings->count = total;
}
