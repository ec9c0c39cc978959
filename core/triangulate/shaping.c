#include "core/triangulate/shaping.h"
#include "core/triangulate/peel.h"
#include "core/triangulate/thin.h"

trigon_status shaping_check(trigon_context *context, const trigon_mesh_shaping *shaping) {
    const double lengths[] = {shaping->snap, shaping->max_edge, shaping->max_error};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        if (!(lengths[i] >= 0 && lengths[i] <= TRIGON_MAX_MAGNITUDE))
            return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT,
                                "`snap`, `max_edge` and `max_error` must be from 0 to 2^120");
    return TRIGON_OK;
}

trigon_status shaping_apply(trigon_context *context, const trigon_mesh_input *input,
                            const trigon_mesh_shaping *shaping, const double *heights,
                            mesh_builder *builder) {
    triangle_mesh *mesh = &builder->area.mesh;
    if (mesh->triangles.count == 0 || (shaping->max_edge == 0 && shaping->max_error == 0))
        return TRIGON_OK;
    if (shaping->max_error > 0 && !heights)
        return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED, "`max_error` needs heights, and no point has a z");
    for (size_t slot = 0; input->regions.region_count == 0 && slot < mesh->triangles.count; slot++)
        if (triangle_is_real(&mesh->triangles.items[slot]))
            mesh->triangles.items[slot].label = 0;
    builder->is_peeled = shaping->max_edge > 0;
    if (builder->is_peeled)
        TRY(peel(context, &builder->area, input->segment_count, shaping->max_edge));
    if (shaping->max_error == 0)
        return TRIGON_OK;
    TRY(thin(context, &builder->area, heights, shaping->max_error));
    for (size_t vertex = 0; vertex < mesh->points.count; vertex++)
        builder->thinned += mesh->spokes.items[vertex] == TRIGON_NONE;
    return TRIGON_OK;
}
