/* The vertices, triangles and points of a request to sample. Arrays need not be checked yet. */
#ifndef TRIGON_API_SAMPLE_INPUT_H
#define TRIGON_API_SAMPLE_INPUT_H

#include "api/base/text.h"
#include "api/handlers/request/option_table.h"
#include "trigon/geometry.h"

/* Starts as zeros. A null position is NaN, and so is a missing z. */
typedef struct position_list {
    VECTOR(trigon_point) points;
    VECTOR(double) heights;
} position_list;

void position_list_free(position_list *list);

/* In space, each position must have a z. In the plane, points get no heights. */
trigon_status sample_read_points(trigon_context *context, text_span json, bool in_space,
                                 position_list *points);
trigon_status sample_read_vertices(trigon_context *context, text_span json, bool in_space,
                                   position_list *vertices);
/* Appends three indexes for each triangle, each of a vertex that is there and is not null. */
trigon_status sample_read_triangles(trigon_context *context, text_span json, const position_list *vertices,
                                    index_vector *corners);

trigon_status sample_check_tolerance(trigon_context *context, const option_value *tolerance);

#endif
