#include "core/triangulate/creases.h"
#include "core/exact/predicates.h"

/* The volume that the corners span is compared with what a few ulps of each coordinate can give it. */
bool corners_are_coplanar(const trigon_point corners[4], const double heights[4]) {
    double volume = 0, length = 0, rise = 0, magnitude = fabs(heights[3]);
    for (int i = 0; i < 3; i++) {
        volume += (heights[i] - heights[3]) * point_cross(point_minus(corners[(i + 1) % 3], corners[3]),
                                                          point_minus(corners[(i + 2) % 3], corners[3]));
        length = greater(length, point_length(point_minus(corners[i], corners[3])));
        rise = greater(rise, fabs(heights[i] - heights[3]));
        magnitude = greater(magnitude, fabs(heights[i]));
    }
    return fabs(volume) <=
           0x1p-49 * length * (magnitude * length + rise * box_magnitude(box_of_points(corners, 4)));
}

static bool is_crease(const triangle_mesh *mesh, const double *heights, uint32_t edge) {
    const uint32_t at[4] = {mesh_origin(mesh, edge), mesh_target(mesh, edge), mesh_apex(mesh, edge),
                            mesh_apex(mesh, mesh_twin(mesh, edge))};
    trigon_point corners[4];
    double levels[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = mesh_point(mesh, at[i]);
        levels[i] = heights[at[i]];
    }
    return !corners_are_coplanar(corners, levels);
}

trigon_status creases_list(trigon_context *context, const triangle_mesh *mesh, const double *heights,
                           index_vector *edges) {
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        for (uint32_t i = 0; i < 3 && triangle_is_inside(&mesh->triangles.items[slot]); i++) {
            uint32_t edge = edge_of(slot, i), twin = mesh_twin(mesh, edge);
            if (!triangle_is_inside(mesh_face(mesh, twin)) || (edge < twin && is_crease(mesh, heights, edge)))
                TRY(VECTOR_PUSH(context, edges, edge));
        }
        TRY(context_spend(context, 3));
    }
    return TRIGON_OK;
}

static bool needs_constraint(const triangle_mesh *mesh, uint32_t from, uint32_t to) {
    uint32_t edge = mesh_find_edge(mesh, from, to);
    return edge != TRIGON_NONE && triangle_is_inside(mesh_face(mesh, edge)) &&
           triangle_is_inside(mesh_face(mesh, mesh_twin(mesh, edge))) &&
           circle_holds(mesh_point(mesh, from), mesh_point(mesh, to), mesh_point(mesh, mesh_apex(mesh, edge)),
                        mesh_point(mesh, mesh_apex(mesh, mesh_twin(mesh, edge))));
}

trigon_status creases_list_needed(trigon_context *context, const mesh_builder *builder,
                                  mesh_segment_vector *needed) {
    for (uint32_t index = 0; index < builder->area.subsegments.count; index++) {
        mesh_segment whole = builder->area.subsegments.items[index];
        if (whole.source != TRIGON_NONE || subsegment_map_find(&builder->map, whole.from, whole.to) != index)
            continue;
        for (uint32_t from = whole.from, to = builder->second_vertex[index]; from != whole.to;
             from = to, to = to == whole.to ? to : builder_added(builder, to)->next) {
            if (needs_constraint(&builder->area.mesh, from, to))
                TRY(VECTOR_PUSH(context, needed, (mesh_segment){from, to, TRIGON_NONE}));
            TRY(context_spend(context, 8));
        }
    }
    return TRIGON_OK;
}
