#include "core/triangulate/given_surface.h"
#include "core/arrangement/rings.h"
#include "core/triangulate/drape.h"
#include "core/triangulate/surface_change.h"

void given_surface_free(given_surface *surface) {
    VECTOR_FREE(&surface->conflicts);
    arrangement_free(&surface->area);
    heights_free(&surface->field);
    VECTOR_FREE(&surface->origins);
    trigon_memory_free(surface->is_breakline);
}

/* The input's points, numbered as in its arrangement. */
typedef struct given_points {
    const trigon_mesh_input *input;
    const arrangement *area;
    size_t count, first_ring_point;
    uint32_t *first_with_height; /* for each vertex, the first point there that has one, or TRIGON_NONE */
} given_points;

static void given_points_free(given_points *points) {
    trigon_memory_free(points->first_with_height);
}

static double own_height(const given_points *points, size_t point) {
    const trigon_mesh_input *input = points->input;
    if (point < input->point_count)
        return input->heights ? input->heights[point] : NAN;
    return input->ring_heights ? input->ring_heights[point - input->point_count + points->first_ring_point]
                               : NAN;
}

static trigon_status find_given_points(trigon_context *context, const trigon_mesh_input *input,
                                       const arrangement *area, given_points *points) {
    ring_table rings = ring_table_of(&(arrangement_input){.regions = input->regions});
    *points = (given_points){input, area, input->point_count + rings.point_count, rings.first_point, NULL};
    TRY(ALLOCATE(context, &points->first_with_height, area->mesh.points.count));
    memset(points->first_with_height, 0xFF, area->mesh.points.count * sizeof *points->first_with_height);
    for (uint32_t point = (uint32_t)points->count; point-- > 0;)
        if (!isnan(own_height(points, point)))
            points->first_with_height[area->vertex_of.items[point]] = point;
    return context_spend(context, points->count);
}

static bool is_breakline(const given_points *points, mesh_segment edge) {
    if (edge.source >= points->input->segment_count)
        return !isnan(own_height(points, edge.from)) && !isnan(own_height(points, edge.to));
    const uint32_t *vertex_of = points->area->vertex_of.items;
    return points->first_with_height[vertex_of[edge.from]] != TRIGON_NONE &&
           points->first_with_height[vertex_of[edge.to]] != TRIGON_NONE;
}

/* Sets others[v] to the height furthest from heights[v] that a point or a breakline has at vertex v. */
static trigon_status find_other_heights(trigon_context *context, const given_points *points,
                                        const double *heights, double *others) {
    const arrangement *area = points->area;
    const uint32_t *vertex_of = area->vertex_of.items;
    SCOPED double *slacks = NULL; /* of the breaklines met so far, one of which gave a crossing its height */
    TRY(ALLOCATE_ZEROED(context, &slacks, area->subsegments.count ? area->mesh.points.count : 0));
    for (size_t point = 0; point < points->count; point++) {
        uint32_t vertex = vertex_of[point];
        double height = own_height(points, point), apart = fabs(height - heights[vertex]);
        if (apart > 0x1p-44 * fabs(height) && apart > fabs(others[vertex] - heights[vertex]))
            others[vertex] = height;
    }
    for (size_t i = 0; i < area->subsegments.count; i++) {
        mesh_segment edge = area->edges.items[area->subsegments.items[i].source];
        uint32_t from = vertex_of[edge.from], to = vertex_of[edge.to], vertex = area->subsegments.items[i].to;
        if (vertex == to || from == to || !is_breakline(points, edge))
            continue;
        sloped_line line = {mesh_point(&area->mesh, from), mesh_point(&area->mesh, to), heights[from],
                            heights[to]};
        double height = sloped_line_height(line, mesh_point(&area->mesh, vertex)),
               apart = fabs(height - heights[vertex]);
        slacks[vertex] += sloped_line_slack(line);
        if (apart > slacks[vertex] && apart > fabs(others[vertex] - heights[vertex]))
            others[vertex] = height;
    }
    return context_spend(context, points->count + area->subsegments.count);
}

/* One for each place, in the order of the points and then of the crossings. */
static trigon_status list_conflicts(trigon_context *context, const given_points *points,
                                    const double *heights, given_surface *surface) {
    const arrangement *area = points->area;
    SCOPED double *others = NULL;
    TRY(ALLOCATE(context, &others, area->mesh.points.count));
    memcpy(others, heights, area->mesh.points.count * sizeof *others);
    TRY(find_other_heights(context, points, heights, others));
    for (size_t point = 0; point < area->vertex_of.count; point++) {
        uint32_t vertex = area->vertex_of.items[point];
        if (others[vertex] != heights[vertex])
            TRY(VECTOR_PUSH(
                context, &surface->conflicts,
                (height_conflict){mesh_point(&area->mesh, vertex), {heights[vertex], others[vertex]}}));
        others[vertex] = heights[vertex];
    }
    return TRIGON_OK;
}

/* `numbers` gives each vertex's point in the surface. */
static trigon_status list_breaklines(trigon_context *context, const given_points *points,
                                     const uint32_t *numbers, given_surface *surface, index_vector *ends) {
    const arrangement *area = points->area;
    TRY(ALLOCATE(context, &surface->is_breakline, area->edges.count));
    for (size_t i = 0; i < area->edges.count; i++) {
        mesh_segment edge = area->edges.items[i];
        uint32_t from = area->vertex_of.items[edge.from], to = area->vertex_of.items[edge.to];
        surface->is_breakline[i] = from != to && is_breakline(points, edge);
        if (!surface->is_breakline[i])
            continue;
        TRY(VECTOR_PUSH(context, ends, numbers[from]));
        TRY(VECTOR_PUSH(context, ends, numbers[to]));
    }
    return TRIGON_OK;
}

static void label_hull(triangle_mesh *mesh) {
    for (size_t slot = 0; slot < mesh->triangles.count; slot++)
        if (triangle_is_real(&mesh->triangles.items[slot]))
            mesh->triangles.items[slot].label = 0;
}

static trigon_status build(trigon_context *context, const given_points *points, given_surface *surface) {
    const arrangement *area = points->area;
    SCOPED point_vector places = {0};
    SCOPED VECTOR(double) heights = {0};
    SCOPED index_vector ends = {0};
    SCOPED uint32_t *numbers = NULL;
    TRY(ALLOCATE(context, &numbers, area->mesh.points.count));
    for (uint32_t vertex = 0; vertex < area->mesh.points.count; vertex++) {
        uint32_t point = points->first_with_height[vertex];
        numbers[vertex] = (uint32_t)places.count;
        if (point == TRIGON_NONE)
            continue;
        TRY(VECTOR_PUSH(context, &places, mesh_point(&area->mesh, vertex)));
        TRY(VECTOR_PUSH(context, &heights, own_height(points, point)));
        TRY(VECTOR_PUSH(context, &surface->origins, point));
    }
    TRY(list_breaklines(context, points, numbers, surface, &ends));
    trigon_mesh_input input = {places.items, heights.items, places.count, ends.items,
                               .segment_count = ends.count / 2};
    arrangement_input geometry = {.points = input.points,
                                  input.point_count,
                                  input.segments,
                                  input.segment_count,
                                  .weld = surface->shaping->snap};
    TRY(arrangement_build(context, &surface->area, &geometry, &(trigon_warnings){0}));
    label_hull(&surface->area.mesh);
    return heights_start(context, &input, &surface->area, &surface->field);
}

static trigon_status report_change(trigon_context *context, const trigon_mesh_input *input,
                                   const arrangement *area, const height_field *field,
                                   given_surface *surface) {
    SCOPED_BY(given_points_free) given_points points = {0};
    TRY(find_given_points(context, input, area, &points));
    TRY(build(context, &points, surface));
    return surface_change_report(context, (surface_view){&surface->area.mesh, surface->field.heights.items},
                                 (surface_view){&area->mesh, field->heights.items}, surface->warnings,
                                 surface->shaping->height_pairs);
}

trigon_status given_surface_start(trigon_context *context, const trigon_mesh_input *input, arrangement *area,
                                  height_field *field, given_surface *surface) {
    if (field->heights.count == 0)
        return TRIGON_OK;
    SCOPED_BY(given_points_free) given_points points = {0};
    TRY(find_given_points(context, input, area, &points));
    TRY(list_conflicts(context, &points, field->heights.items, surface));
    for (size_t point = 0; point < points.count; point++)
        surface->has_draped |= isnan(own_height(&points, point));
    if (surface->shaping->keep_surface) {
        TRY(build(context, &points, surface));
        return drape(context, input, surface, area, field);
    }
    /* Thinning moves the surface as it was asked to, so the steps before and after it are measured apart. */
    if (surface->shaping->max_error == 0 || !surface->has_draped)
        return TRIGON_OK;
    if (input->regions.region_count == 0)
        label_hull(&area->mesh);
    return report_change(context, input, area, field, surface);
}

/* A vertex that was added on an arc is off its chord, and so is its height. */
static trigon_status drape_arcs(trigon_context *context, const mesh_builder *builder,
                                const given_surface *surface, double *heights) {
    for (size_t i = 0; i < builder->added.count; i++)
        if (builder->added.items[i].subsegment != TRIGON_NONE &&
            builder_is_curved(builder, builder->added.items[i].subsegment))
            heights[builder->given_vertices + i] = NAN;
    return heights_interpolate(context, &surface->area.mesh, surface->field.heights.items,
                               &builder->area.mesh, heights);
}

trigon_status given_surface_report(trigon_context *context, const trigon_mesh_input *input,
                                   const mesh_builder *builder, height_field *field, given_surface *surface) {
    const trigon_mesh_shaping *shaping = surface->shaping;
    const double *heights = field->heights.items;
    bool is_refined = builder->added.count > 0;
    if (heights && shaping->keep_surface && builder->arcs)
        TRY(drape_arcs(context, builder, surface, field->heights.items));
    if (heights && shaping->max_error > 0 && is_refined)
        TRY(surface_change_report(context, (surface_view){&field->mesh, heights},
                                  (surface_view){&builder->area.mesh, heights}, surface->warnings,
                                  shaping->height_pairs));
    if (heights && shaping->max_error == 0 && !shaping->keep_surface && (surface->has_draped || is_refined))
        TRY(report_change(context, input, &builder->area, field, surface));
    for (size_t i = 0; i < surface->conflicts.count; i++)
        warn_of_heights(surface->warnings, shaping->height_pairs, TRIGON_HEIGHT_CONFLICT,
                        surface->conflicts.items[i].at, surface->conflicts.items[i].heights);
    return TRIGON_OK;
}
