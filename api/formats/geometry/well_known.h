/* WKT, EWKT and hexadecimal (E)WKB, in a JSON string or on their own. */
#ifndef TRIGON_API_GEOMETRY_WELL_KNOWN_H
#define TRIGON_API_GEOMETRY_WELL_KNOWN_H

#include "api/formats/geometry/set.h"
#include "api/formats/json/scanner.h"

/* Whether the start of a body is more like one of these than like JSON. */
bool well_known_is_bare(const char *at);
/* Whether a text begins as only they do. */
bool well_known_has_type(const char *at);

/* Each appends one geometry's polygons and paths to a set that has begun, and ends no region. */
trigon_status well_known_read_string(json_scanner *scanner, geometry_set *set);
/* From the front of *text, which is part of a body. Leaves the rest. */
trigon_status well_known_read_bare(trigon_context *context, text_span *text, geometry_set *set);

/* Writes a geometry that one of those has read as GeoJSON, with the same x, y and z. */
trigon_status well_known_write_geojson(text_span source, text_buffer *out);

#endif
