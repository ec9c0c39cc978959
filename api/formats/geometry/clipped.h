/* Writing an overlap's clipped geometry, in the simplest type that holds it. */
#ifndef TRIGON_API_GEOMETRY_CLIPPED_H
#define TRIGON_API_GEOMETRY_CLIPPED_H

#include "api/base/text.h"
#include "trigon/intersect.h"

/* Appends GeoJSON, or else WKT. If nothing is left of the overlap, that is an empty polygon or line. */
void clipped_write(const trigon_overlaps *overlaps, size_t index, bool is_wkt, text_buffer *out);

#endif
