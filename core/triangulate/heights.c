#include "core/triangulate/heights.h"
#include "core/arrangement/rings.h"
#include "core/mesh/delaunay.h"
#include "core/mesh/surface.h"
#include "core/space/hilbert.h"

#include <string.h>

void heights_free(height_field *field) {
    VECTOR_FREE(&field->heights);
    mesh_free(&field->mesh);
}

trigon_status heights_interpolate(trigon_context *context, const triangle_mesh *surface,
                                  const double *surface_heights, const triangle_mesh *mesh, double *heights) {
    SCOPED index_vector missing = {0};
    for (uint32_t vertex = 0; vertex < mesh->points.count; vertex++)
        if (isnan(heights[vertex]))
            TRY(VECTOR_PUSH(context, &missing, vertex));
    TRY(hilbert_sort(context, mesh->points.items, missing.items, missing.count));
    uint32_t near = TRIGON_NONE;
    for (size_t i = 0; i < missing.count; i++)
        TRY(surface_height_near(context, surface, surface_heights, mesh_point(mesh, missing.items[i]), &near,
                                &heights[missing.items[i]]));
    return TRIGON_OK;
}

static trigon_status fill_from_known(trigon_context *context, const arrangement *area, double *heights) {
    SCOPED point_vector points = {0};
    SCOPED index_vector known = {0};
    bool lacking = false;
    for (size_t point = 0; point < area->vertex_of.count; point++)
        lacking |= isnan(heights[area->vertex_of.items[point]]);
    if (!lacking)
        return TRIGON_OK;
    for (uint32_t vertex = 0; vertex < area->mesh.points.count; vertex++)
        if (!isnan(heights[vertex])) {
            TRY(VECTOR_PUSH(context, &points, mesh_point(&area->mesh, vertex)));
            TRY(VECTOR_PUSH(context, &known, vertex));
        }
    SCOPED_BY(mesh_free) triangle_mesh surface = {0};
    SCOPED uint32_t *vertex_of = NULL;
    SCOPED double *surface_heights = NULL;
    TRY(ALLOCATE(context, &vertex_of, known.count));
    TRY(ALLOCATE(context, &surface_heights, known.count));
    TRY(mesh_triangulate(context, &surface, points.items, points.count, vertex_of));
    for (size_t i = 0; i < known.count; i++)
        surface_heights[vertex_of[i]] = heights[known.items[i]];
    return heights_interpolate(context, &surface, surface_heights, &area->mesh, heights);
}

static void fill_along_edges(const arrangement *area, double *heights) {
    for (const mesh_segment *subsegment = area->subsegments.items;
         subsegment < area->subsegments.items + area->subsegments.count; subsegment++) {
        mesh_segment edge = area->edges.items[subsegment->source];
        if (isnan(heights[subsegment->to]))
            heights[subsegment->to] = surface_height_on_edge(
                &area->mesh, heights, area->vertex_of.items[edge.from], area->vertex_of.items[edge.to],
                mesh_point(&area->mesh, subsegment->to));
    }
}

trigon_status heights_start(trigon_context *context, const trigon_mesh_input *input, const arrangement *area,
                            height_field *field) {
    if (!input->heights && !input->ring_heights)
        return TRIGON_OK;
    ring_table rings = ring_table_of(&(arrangement_input){.regions = input->regions});
    TRY(VECTOR_RESIZE(context, &field->heights, area->mesh.points.count));
    double *heights = field->heights.items;
    for (size_t vertex = 0; vertex < field->heights.count; vertex++)
        heights[vertex] = NAN;
    bool any = false;
    for (size_t point = input->point_count + rings.point_count; point-- > 0;) {
        bool on_ring = point >= input->point_count;
        const double *given = on_ring ? input->ring_heights : input->heights;
        double height = given ? given[on_ring ? point - input->point_count + rings.first_point : point] : NAN;
        if (isnan(height))
            continue;
        if (fabs(height) > TRIGON_MAX_MAGNITUDE)
            return coordinates_refuse(context, point);
        heights[area->vertex_of.items[point]] = height;
        any = true;
    }
    if (!any) {
        VECTOR_FREE(&field->heights);
        return TRIGON_OK;
    }
    if (area->subsegments.count > 0)
        fill_along_edges(area, heights);
    return fill_from_known(context, area, heights);
}

trigon_status heights_keep_surface(trigon_context *context, const triangle_mesh *mesh, height_field *field) {
    if (field->heights.count == 0)
        return TRIGON_OK;
    TRY(VECTOR_RESIZE(context, &field->mesh.points, mesh->points.count));
    TRY(VECTOR_RESIZE(context, &field->mesh.triangles, mesh->triangles.count));
    memcpy(field->mesh.points.items, mesh->points.items, mesh->points.count * sizeof *mesh->points.items);
    memcpy(field->mesh.triangles.items, mesh->triangles.items,
           mesh->triangles.count * sizeof *mesh->triangles.items);
    return TRIGON_OK;
}

trigon_status heights_finish(trigon_context *context, const mesh_builder *builder, height_field *field) {
    const triangle_mesh *mesh = &builder->area.mesh;
    if (field->heights.count == 0 || builder->added.count == 0)
        return TRIGON_OK;
    TRY(VECTOR_RESIZE(context, &field->heights, mesh->points.count));
    double *heights = field->heights.items;
    for (uint32_t vertex = builder->given_vertices; vertex < mesh->points.count; vertex++) {
        uint32_t subsegment = builder_added(builder, vertex)->subsegment;
        heights[vertex] = subsegment == TRIGON_NONE
                              ? NAN
                              : surface_height_on_edge(
                                    mesh, heights, builder->area.subsegments.items[subsegment].from,
                                    builder->area.subsegments.items[subsegment].to, mesh_point(mesh, vertex));
    }
    return heights_interpolate(context, &field->mesh, heights, mesh, heights);
}
