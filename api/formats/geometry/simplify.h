/* Fewer vertices, for drawing, by the method of Douglas and Peucker. */
#ifndef TRIGON_API_GEOMETRY_SIMPLIFY_H
#define TRIGON_API_GEOMETRY_SIMPLIFY_H

#include "api/base/text.h"

typedef struct simplify_options {
    double tolerance;
    bool wraps; /* an edge across the antimeridian stays, and no new one is made */
} simplify_options;

/* Appends a padded Feature whose geometry is as geometry_write_normal gives it, less some vertices. Each of
 * those is within the tolerance of the edge that takes its place. A line keeps its ends, and a ring at least
 * four positions. Rings may come to cross. Takes n log n time. */
trigon_status simplify_feature(text_span feature, simplify_options options, text_buffer *out);

#endif
