/* What the options ask of a triangle or a boundary edge. */
#ifndef TRIGON_TRIANGULATE_BOUNDS_H
#define TRIGON_TRIANGULATE_BOUNDS_H

#include "core/exact/barycentric.h"
#include "core/mesh/mesh.h"
#include "core/space/plane.h"
#include "core/triangulate/field.h"
#include "trigon/design.h"

/* A bound that is not asked for is infinite. */
typedef struct mesh_bounds {
    double max_area, size, boundary_size;
    const trigon_size_source *sources;
    size_t source_count;
    bool limits_angle, limits_size; /* limits_size: by area or by the size field */
    double cosine_squared;          /* of the least angle, plus a margin for rounding in measuring it */
    const double *region_sizes;     /* or NULL; see trigon_mesh_design */
    const size_surface *field;      /* or NULL */
    size_t lookup_steps;            /* the work of finding a size */
} mesh_bounds;

/* Checks the options. Borrows their sources. */
trigon_status bounds_from_options(trigon_context *context, const trigon_mesh_options *options,
                                  mesh_bounds *bounds);

/* Checks a design and adds its sizes. Borrows them, and *field, which starts as zeros. */
trigon_status bounds_add_design(trigon_context *context, const trigon_mesh_design *design,
                                size_t region_count, size_surface *field, mesh_bounds *bounds);

/* The size throughout a region, which may be TRIGON_NONE. */
static inline double bounds_default_size(const mesh_bounds *bounds, uint32_t region) {
    return bounds->region_sizes && region != TRIGON_NONE && bounds->region_sizes[region] > 0
               ? bounds->region_sizes[region]
               : bounds->size;
}

/* Of the regions on the two sides of an edge, the one with the smaller size. */
static inline uint32_t bounds_finer_region(const mesh_bounds *bounds, const triangle_mesh *mesh,
                                           uint32_t edge) {
    uint32_t one = mesh_face(mesh, edge)->label, other = mesh_face(mesh, mesh_twin(mesh, edge))->label;
    if (one == TRIGON_NONE || other == TRIGON_NONE)
        return one & other;
    return bounds_default_size(bounds, one) <= bounds_default_size(bounds, other) ? one : other;
}

/* The size at a point of a region. The sources count as if they were nearer by `reach`. */
static inline double bounds_size_near(const mesh_bounds *bounds, uint32_t region, trigon_point point,
                                      double reach) {
    double size = bounds_default_size(bounds, region);
    if (bounds->field)
        size = lesser(size, size_surface_at(bounds->field, point));
    for (const trigon_size_source *source = bounds->sources; source < bounds->sources + bounds->source_count;
         source++)
        size =
            lesser(size, source->size + source->growth *
                                            greater(0, point_length(point_minus(point, source->at)) - reach));
    return size;
}

/* The longest that a boundary edge with this middle may be. */
static inline double bounds_edge_size(const mesh_bounds *bounds, uint32_t region, trigon_point middle) {
    return lesser(bounds->boundary_size, bounds_size_near(bounds, region, middle, 0));
}

/* Whether the angle between two directions is under the least. */
static inline bool bounds_angle_is_sharp(const mesh_bounds *bounds, trigon_point one, trigon_point other) {
    double dot = point_dot(one, other);
    return dot > 0 && dot * dot > bounds->cosine_squared * point_dot(one, one) * point_dot(other, other);
}

/* Edge i of a triangle leaves corner i. */
typedef struct triangle_shape {
    trigon_point corners[3], edges[3];
    double squares[3]; /* of the edges' lengths */
    uint32_t shortest, longest;
    double twice_area;
    uint32_t region; /* or TRIGON_NONE */
} triangle_shape;

static inline triangle_shape triangle_shape_of(trigon_point a, trigon_point b, trigon_point c) {
    trigon_point ab = point_minus(b, a), bc = point_minus(c, b), ca = point_minus(a, c);
    double first = point_dot(ab, ab), second = point_dot(bc, bc), third = point_dot(ca, ca);
    uint32_t shortest = third < lesser(first, second) ? 2 : second < first;
    uint32_t longest = third > greater(first, second) ? 2 : second > first;
    return (triangle_shape){{a, b, c},           {ab, bc, ca}, {first, second, third}, shortest, longest,
                            point_cross(ab, bc), TRIGON_NONE};
}

static inline triangle_shape triangle_shape_at(const triangle_mesh *mesh, uint32_t slot) {
    const uint32_t *corners = mesh->triangles.items[slot].corners;
    triangle_shape shape = triangle_shape_of(mesh_point(mesh, corners[0]), mesh_point(mesh, corners[1]),
                                             mesh_point(mesh, corners[2]));
    shape.region = mesh->triangles.items[slot].label;
    return shape;
}

static inline trigon_point triangle_centroid(const triangle_shape *shape) {
    return point_along(shape->corners[0], point_minus(shape->edges[0], shape->edges[2]), 1.0 / 3);
}

/* Good to nine digits even in a sliver, where shape->twice_area may cancel to 0. */
static inline double triangle_twice_area(const triangle_shape *shape) {
    double areas[3] = {shape->twice_area};
    if (!(areas[0] > 0x1p-20 * shape->squares[shape->longest])) {
        const trigon_point corners[3] = {shape->corners[0], shape->corners[1], shape->corners[2]};
        barycentric_areas_exactly(corners, corners[0], areas);
    }
    return areas[0];
}

static inline bool bounds_too_large(const mesh_bounds *bounds, const triangle_shape *shape) {
    if (!bounds->limits_size)
        return false;
    double size = bounds_size_near(bounds, shape->region, triangle_centroid(shape), 0);
    return shape->squares[shape->longest] > size * size || triangle_twice_area(shape) > 2 * bounds->max_area;
}

/* About how many vertices the sizes call for in the mesh's labelled triangles and on its
 * constrained edges. */
trigon_status bounds_estimate(trigon_context *context, const mesh_bounds *bounds, const triangle_mesh *mesh,
                              double *vertices);

/* Records that the options call for this many vertices, which is over a limit. */
trigon_status bounds_refuse_estimate(trigon_context *context, double vertices, size_t limit);

#endif
