/* The fixed beginnings of GeoJSON objects, for json/writer.h. The caller closes each. */
#ifndef TRIGON_API_GEOMETRY_GEOJSON_H
#define TRIGON_API_GEOMETRY_GEOJSON_H

#include "api/formats/json/writer.h"

/* Opens an object of any GeoJSON type. */
static inline void geojson_begin(text_buffer *out, const char *name, const char *type) {
    json_begin_object(out, name);
    json_write_word(out, "type", type);
}

/* Opens a Feature's geometry, a Polygon, and its one ring. */
static inline void geojson_begin_ring(text_buffer *out) {
    json_write_raw(out, "geometry", text_of("{\"type\":\"Polygon\",\"coordinates\":[["));
}

/* Closes what geojson_begin_ring opened. */
static inline void geojson_end_ring(text_buffer *out) {
    text_add(out, "]]}");
}

#endif
