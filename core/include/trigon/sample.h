/* The triangle that holds a point, the point's weights in it, and the height there. */
#ifndef TRIGON_SAMPLE_H
#define TRIGON_SAMPLE_H

#include "trigon/locate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where no triangle holds the point, corners[0] is TRIGON_NONE and the rest is unspecified. */
typedef struct trigon_sample {
    uint32_t corners[3];
    double weights[3]; /* from 0 to 1, and each within 2^-40 of the truth however thin the triangle is */
    double height;     /* NaN if there are no heights */
} trigon_sample;

#define TRIGON_MAX_SAMPLER_TRIANGLES 50000000

/* A borrowed view of triangles. They may wind either way, overlap, repeat or have no area. A vertex that no
 * triangle names may hold anything. */
typedef struct trigon_sampler_input {
    const trigon_point *vertices;
    const double *heights; /* one for each vertex, or NULL; in the plane, NaN is a missing one */
    size_t vertex_count;
    const uint32_t *triangles; /* three indices of vertices each */
    size_t triangle_count;
    bool in_space; /* heights are the third coordinate, of the vertices and of the points to sample */
} trigon_sampler_input;

/* Triangles prepared for sampling. Immutable, so any number of threads may share one. */
typedef struct trigon_sampler trigon_sampler;

/* Copies and prepares the triangles, in about n log n time. Those with exactly no area hold nothing. An index
 * past the vertices is TRIGON_BAD_ARGUMENT and a corner out of range is TRIGON_BAD_COORDINATE; the error's
 * region is then the triangle, and its vertex the corner, from 0 to 2. The caller destroys *sampler, which is
 * NULL after a failure. Uses the context's executor. */
trigon_status trigon_sampler_create(trigon_context *context, const trigon_sampler_input *input,
                                    trigon_sampler **sampler);
/* NULL is fine. */
void trigon_sampler_destroy(trigon_sampler *sampler);
/* All that it holds. */
size_t trigon_sampler_bytes(const trigon_sampler *sampler);

typedef struct trigon_sampler_options {
    double tolerance; /* in space: how far a point may be from a triangle's plane, 0 or more */
    trigon_simd simd;
} trigon_sampler_options;

/* The tolerance is a millionth of the longest side of the box around the triangles that have area. */
trigon_sampler_options trigon_sampler_defaults(const trigon_sampler *sampler);

/* Sets samples[i] for points[i], with the corners in the order given. A point with a NaN matches nothing; one
 * past TRIGON_MAX_MAGNITUDE is TRIGON_BAD_COORDINATE, with its index as the error's vertex. Uses the
 * context's executor.
 *
 * In the plane, `heights` is not read. The first triangle that holds a point, in it or on it, is found
 * exactly, at the cost of trigon_locate_first.
 *
 * In space, a triangle matches if its plane is within the tolerance and it holds the point's projection onto
 * that plane. The weights and height are the projection's. The nearest plane wins, and then the first
 * triangle. So that a surface has no cracks for points rounded onto it, each of these tests allows for
 * rounding, by 2^-46 of the largest coordinate of the point and the triangle. A projection that needs the
 * allowance moves onto the edge, and loses a tie to one that does not. A point costs a tree search, and a
 * test for each triangle whose box, seen along the axis that it faces most, is about as near as the match or,
 * if there is none, within the tolerance. */
trigon_status trigon_sampler_sample(trigon_context *context, const trigon_sampler *sampler,
                                    trigon_sampler_options options, const trigon_point *points,
                                    const double *heights, size_t count, trigon_sample *samples);

/* The same in the plane only, but a point that no triangle holds takes the nearest within the tolerance, and
 * the first of those that tie. The weights and height are then those of that triangle's nearest point. Such a
 * point costs what trigon_locate_nearest does. */
trigon_status trigon_sampler_sample_nearest(trigon_context *context, const trigon_sampler *sampler,
                                            trigon_sampler_options options, const trigon_point *points,
                                            size_t count, trigon_sample *samples);

#ifdef __cplusplus
}
#endif
#endif
