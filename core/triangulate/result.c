#include "core/triangulate/result.h"
#include "core/arrangement/rings.h"

#include <string.h>

static void give_number(uint32_t *number, trigon_triangulation *result) {
    if (*number == TRIGON_NONE)
        *number = (uint32_t)result->vertex_count++;
}

trigon_status result_number_vertices(trigon_context *context, const trigon_mesh_input *input,
                                     const index_vector *kept, const arrangement *area, uint32_t **numbers,
                                     trigon_triangulation *result) {
    SCOPED index_vector duplicates = {0};
    TRY(VECTOR_RESERVE(context, &duplicates, 2));
    TRY(ALLOCATE(context, numbers, area->mesh.points.count));
    memset(*numbers, 0xFF, area->mesh.points.count * sizeof **numbers);
    const uint32_t *vertex_of = area->vertex_of.items;
    for (uint32_t point = 0; point < input->point_count; point++) {
        uint32_t *number = &(*numbers)[vertex_of[point]];
        if (*number == TRIGON_NONE)
            *number = point;
        else {
            TRY(VECTOR_PUSH(context, &duplicates, point));
            TRY(VECTOR_PUSH(context, &duplicates, *number));
        }
    }
    result->vertex_count = input->point_count;
    for (size_t i = 0; i < kept->count; i++)
        give_number(&(*numbers)[vertex_of[input->point_count + kept->items[i]]], result);
    for (size_t point = input->point_count; point < area->vertex_of.count; point++)
        give_number(&(*numbers)[vertex_of[point]], result);
    result->duplicate_count = duplicates.count / 2;
    result->duplicates = TAKE(duplicates.items);
    return TRIGON_OK;
}

uint32_t result_number(const result_source *source, const trigon_triangulation *result, uint32_t vertex) {
    const mesh_builder *builder = source->builder;
    return vertex < builder->given_vertices
               ? source->numbers[vertex]
               : (uint32_t)(result->vertex_count - (builder->area.mesh.points.count - vertex));
}

static trigon_status write_vertices(trigon_context *context, const result_source *source,
                                    trigon_triangulation *result) {
    const triangle_mesh *mesh = &source->builder->area.mesh;
    result->vertex_count += source->builder->added.count;
    TRY(ALLOCATE(context, &result->vertices, result->vertex_count));
    if (source->heights)
        TRY(ALLOCATE(context, &result->heights, result->vertex_count));
    for (uint32_t vertex = 0; vertex < mesh->points.count; vertex++) {
        uint32_t number = result_number(source, result, vertex);
        if (number != TRIGON_NONE)
            result->vertices[number] = mesh_point(mesh, vertex);
        if (number != TRIGON_NONE && source->heights)
            result->heights[number] = source->heights[vertex];
    }
    for (size_t i = 0; i < result->duplicate_count; i++) {
        uint32_t dropped = result->duplicates[2 * i], kept = result->duplicates[2 * i + 1];
        const double *own = source->input->heights;
        result->vertices[dropped] = result->vertices[kept];
        if (source->heights)
            result->heights[dropped] = own && !isnan(own[dropped]) ? own[dropped] : result->heights[kept];
    }
    return TRIGON_OK;
}

static trigon_status write_triangles(trigon_context *context, const result_source *source,
                                     trigon_triangulation *result) {
    const triangle_mesh *mesh = &source->builder->area.mesh;
    size_t count = 0;
    for (size_t slot = 0; slot < mesh->triangles.count; slot++)
        count += triangle_is_inside(&mesh->triangles.items[slot]);
    TRY(ALLOCATE(context, &result->triangles, 3 * count));
    if (source->input->regions.region_count > 0)
        TRY(ALLOCATE(context, &result->triangle_tags, count));
    for (size_t slot = 0; slot < mesh->triangles.count; slot++) {
        const mesh_triangle *triangle = &mesh->triangles.items[slot];
        if (!triangle_is_inside(triangle))
            continue;
        for (size_t i = 0; i < 3; i++)
            result->triangles[3 * result->triangle_count + i] =
                result_number(source, result, triangle->corners[i]);
        if (result->triangle_tags)
            result->triangle_tags[result->triangle_count] = triangle->label;
        result->triangle_count++;
    }
    return context_spend(context, mesh->triangles.count);
}

static bool borders_area(const triangle_mesh *mesh, uint32_t from, uint32_t to) {
    uint32_t edge = mesh_find_edge(mesh, from, to);
    return edge != TRIGON_NONE && (triangle_is_inside(mesh_face(mesh, edge)) ||
                                   triangle_is_inside(mesh_face(mesh, mesh_twin(mesh, edge))));
}

uint32_t result_side(const result_source *source, mesh_segment edge) {
    const trigon_mesh_input *input = source->input;
    if (edge.source < input->segment_count || edge.source == TRIGON_NONE)
        return 0;
    arrangement_input geometry = {.regions = input->regions, .point_count = input->point_count};
    ring_table rings = ring_table_of(&geometry);
    return source->sides ? source->sides[edge.from - input->point_count]
                         : edge.from - ring_table_start(&rings, edge.source - (uint32_t)input->segment_count);
}

static trigon_status write_segments(trigon_context *context, const result_source *source,
                                    trigon_triangulation *result) {
    const mesh_builder *builder = source->builder;
    size_t most = builder->area.subsegments.count;
    for (size_t i = 0; i < builder->added.count; i++)
        most += builder->added.items[i].subsegment != TRIGON_NONE;
    TRY(ALLOCATE(context, &result->segments, 2 * most));
    TRY(ALLOCATE(context, &result->segment_tags, most));
    TRY(ALLOCATE(context, &result->segment_sides, most));
    for (uint32_t index = 0; index < builder->area.subsegments.count; index++) {
        mesh_segment subsegment = builder->area.subsegments.items[index];
        uint32_t from = subsegment.from, to = builder->second_vertex[index];
        if (subsegment.source == TRIGON_NONE ||
            subsegment_map_find(&builder->map, subsegment.from, subsegment.to) != index ||
            (to == subsegment.to && !borders_area(&builder->area.mesh, from, to)))
            continue;
        mesh_segment edge = builder->area.edges.items[subsegment.source];
        for (; from != subsegment.to;
             from = to, to = to == subsegment.to ? to : builder_added(builder, to)->next) {
            size_t at = result->segment_count++;
            result->segments[2 * at] = result_number(source, result, from);
            result->segments[2 * at + 1] = result_number(source, result, to);
            result->segment_tags[at] = edge.source;
            result->segment_sides[at] = result_side(source, edge);
        }
    }
    return context_spend(context, most);
}

trigon_status result_write(trigon_context *context, const result_source *source,
                           trigon_triangulation *result) {
    TRY(write_vertices(context, source, result));
    TRY(write_triangles(context, source, result));
    return write_segments(context, source, result);
}

void trigon_triangulation_free(trigon_triangulation *result) {
    void *const arrays[] = {result->vertices,      result->heights,   result->triangles,
                            result->triangle_tags, result->segments,  result->segment_tags,
                            result->segment_sides, result->duplicates};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        trigon_memory_free(arrays[i]);
    *result = (trigon_triangulation){0};
}
