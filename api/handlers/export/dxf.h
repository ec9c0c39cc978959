/* A drawing as ASCII DXF of release 12, which needs no handles or tables and which every CAD program reads.
 * Coordinates are written exactly. Failures stay in the chunked_writer. */
#ifndef TRIGON_API_EXPORT_DXF_H
#define TRIGON_API_EXPORT_DXF_H

#include "api/handlers/export/chunked_writer.h"

#define MEDIA_DXF "image/vnd.dxf"

/* Entities go between these two. */
void dxf_begin(chunked_writer *out);
void dxf_end(chunked_writer *out);

/* In `layer`, any byte but an ASCII letter, a digit, `-` or `_` becomes `_`, and the first 255 are kept. */
void dxf_add_face(chunked_writer *out, const char *layer, const trigon_point corners[3],
                  const double heights[3]);
/* A polyline at one height. If its last point equals its first, it is written as a closed one. */
void dxf_add_polyline(chunked_writer *out, const char *layer, const trigon_point *points, size_t count,
                      double height);

#endif
