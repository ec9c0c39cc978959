#include "core/mesh/surface.h"

#include "core/mesh/hull.h"

static double height_along_line(const triangle_mesh *mesh, const double *heights, trigon_point point) {
    uint32_t low = 0, high = (uint32_t)mesh->points.count - 1;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        bool ahead =
            dot_sign(mesh_point(mesh, low), mesh_point(mesh, high), mesh_point(mesh, middle), point) > 0;
        *(ahead ? &low : &high) = middle;
    }
    return surface_height_on_edge(mesh, heights, low, high, point);
}

/* From a ghost's hull edge that sees the point, goes along the hull while the point lies past an end. */
static uint32_t nearest_hull_edge(const triangle_mesh *mesh, uint32_t edge, trigon_point point,
                                  uint32_t *steps) {
    for (int heading = 0;; ++*steps) {
        trigon_point from = mesh_point(mesh, mesh_origin(mesh, edge)),
                     to = mesh_point(mesh, mesh_target(mesh, edge));
        int way = dot_sign(from, to, to, point) > 0 ? 1 : dot_sign(from, to, from, point) < 0 ? -1 : 0;
        if (way == 0 || way == -heading)
            return edge;
        heading = way;
        edge = way > 0 ? hull_next(mesh, edge) : hull_previous(mesh, edge);
    }
}

/* Returns the steps that it took. */
static uint32_t find_blend(const triangle_mesh *mesh, trigon_point point, uint32_t *near,
                           surface_blend *blend) {
    mesh_place place = mesh_walk(mesh, *near, point);
    *near =
        place.kind == PLACE_BEYOND ? nearest_hull_edge(mesh, place.edge, point, &place.steps) : place.edge;
    uint32_t a = mesh_origin(mesh, *near), b = mesh_target(mesh, *near);
    uint32_t *at = blend->corners, count = place.kind == PLACE_FACE ? 3 : 2;
    *blend = (surface_blend){{a, b, count == 3 ? mesh_apex(mesh, *near) : b}, {0}};
    for (uint32_t i = 1; i < count; i++)
        for (uint32_t j = i; j > 0 && point_before(mesh_point(mesh, at[j]), mesh_point(mesh, at[j - 1]));
             j--) {
            uint32_t held = at[j];
            at[j] = at[j - 1];
            at[j - 1] = held;
        }
    const trigon_point corners[3] = {mesh_point(mesh, at[0]), mesh_point(mesh, at[1]),
                                     mesh_point(mesh, at[2])};
    if (count == 3) {
        barycentric_weights(corners, point, blend->weights);
    } else {
        blend->weights[1] = segment_nearest_share(corners[0], corners[1], point);
        blend->weights[0] = 1 - blend->weights[1];
    }
    return place.steps;
}

trigon_status surface_find(trigon_context *context, const triangle_mesh *mesh, trigon_point point,
                           uint32_t *near, surface_blend *blend) {
    return context_spend(context, find_blend(mesh, point, near, blend));
}

double surface_height_at(const triangle_mesh *mesh, const double *heights, trigon_point point, uint32_t *near,
                         uint32_t *steps) {
    if (mesh->triangles.count == 0) {
        *steps = 32;
        return height_along_line(mesh, heights, point);
    }
    for (uint32_t slot = 0; *near == TRIGON_NONE; slot++)
        *near = triangle_is_real(&mesh->triangles.items[slot]) ? edge_of(slot, 0) : TRIGON_NONE;
    surface_blend blend;
    *steps = find_blend(mesh, point, near, &blend);
    const uint32_t *at = blend.corners;
    return barycentric_blend(blend.weights, (const double[]){heights[at[0]], heights[at[1]], heights[at[2]]});
}

trigon_status surface_height_near(trigon_context *context, const triangle_mesh *mesh, const double *heights,
                                  trigon_point point, uint32_t *near, double *height) {
    uint32_t steps = 0;
    *height = surface_height_at(mesh, heights, point, near, &steps);
    return context_spend(context, steps);
}
