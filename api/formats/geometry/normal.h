/* Geometry as RFC 7946 wants it, from any form that the reader takes. */
#ifndef TRIGON_API_GEOMETRY_NORMAL_H
#define TRIGON_API_GEOMETRY_NORMAL_H

#include "api/formats/crs/converter.h"

/* The fewest positions of a line and of a ring. Shorter ones are filled up with their first. */
#define LEAST_LINE_POSITIONS 2
#define LEAST_RING_POSITIONS 4

/* Appends a geometry that has been read, as compact GeoJSON: type names in their own letter case, rings
 * closed, and no part that is null or empty. Numbers and foreign members stay as they were written. With a
 * converter, x and y are converted, and `crs` and `bbox` are left out. */
trigon_status geometry_write_normal(text_span source, crs_converter *converter, text_buffer *out);

#endif
