/* Writing a finished mesh out in the input's terms. */
#ifndef TRIGON_TRIANGULATE_RESULT_H
#define TRIGON_TRIANGULATE_RESULT_H

#include "core/triangulate/builder.h"

/* Numbers the arrangement's vertices as the result will, into *numbers, and lists the duplicates. Leaves the
 * count of vertices so far in the result. The rings' points in `kept` come before their others. */
trigon_status result_number_vertices(trigon_context *context, const trigon_mesh_input *input,
                                     const index_vector *kept, const arrangement *area, uint32_t **numbers,
                                     trigon_triangulation *result);

typedef struct result_source {
    const trigon_mesh_input *input;
    const mesh_builder *builder;
    const uint32_t *numbers;
    const double *heights; /* of each vertex, or NULL */
    const uint32_t *sides; /* of each of the rings' points, or NULL where that is its own index in its ring */
} result_source;

/* A vertex's number, once the result's count includes those that were added. */
uint32_t result_number(const result_source *source, const trigon_triangulation *result, uint32_t vertex);
/* The side that one of the arrangement's edges is reported as. */
uint32_t result_side(const result_source *source, mesh_segment edge);

/* Adds the vertices, triangles and segments. */
trigon_status result_write(trigon_context *context, const result_source *source,
                           trigon_triangulation *result);

#endif
