#include "core/triangulate/builder.h"

void mesh_builder_free(mesh_builder *builder) {
    arrangement_free(&builder->area);
    subsegment_map_free(&builder->map);
    trigon_memory_free(builder->second_vertex);
    trigon_memory_free(builder->is_disturbed);
    trigon_memory_free(builder->arcs);
    trigon_memory_free(builder->runs);
    VECTOR_FREE(&builder->added);
}

trigon_status mesh_builder_start(trigon_context *context, mesh_builder *builder) {
    const mesh_segment_vector *subsegments = &builder->area.subsegments;
    TRY(subsegment_map_build(context, subsegments, &builder->map));
    TRY(ALLOCATE(context, &builder->second_vertex, subsegments->count));
    for (size_t i = 0; i < subsegments->count; i++)
        builder->second_vertex[i] = subsegments->items[i].to;
    builder->given_vertices = (uint32_t)builder->area.mesh.points.count;
    return TRIGON_OK;
}

trigon_status mesh_builder_find_room(trigon_context *context, mesh_builder *builder,
                                     const trigon_mesh_options *options, size_t present) {
    size_t allowed = options->max_vertices > present ? options->max_vertices - present : 0;
    bool is_capped = options->max_vertices > 0 && allowed <= TRIGON_MAX_ADDED_VERTICES;
    size_t most = builder->capacity ? builder->capacity : TRIGON_MAX_ADDED_VERTICES;
    double estimate = 0;
    if ((!is_capped || allowed > most) && (builder->bounds.limits_size || options->boundary_size > 0))
        TRY(bounds_estimate(context, &builder->bounds, &builder->area.mesh, &estimate));
    if (estimate > (double)most)
        return bounds_refuse_estimate(context, estimate, most);
    builder->room = is_capped ? allowed : TRIGON_MAX_ADDED_VERTICES;
    return TRIGON_OK;
}
