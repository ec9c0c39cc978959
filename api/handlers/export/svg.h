/* Polygons and lines as an SVG image. Viewers compute in float32, which at a UTM northing is half a metre
 * coarse, so points are moved and scaled here, in doubles, to a page whose longer side is 1,000 units. */
#ifndef TRIGON_API_EXPORT_SVG_H
#define TRIGON_API_EXPORT_SVG_H

#include "api/handlers/export/chunked_writer.h"

#define MEDIA_SVG "image/svg+xml"

/* Starts as {.out = …}. Failures stay in the chunked_writer. */
typedef struct svg_drawing {
    chunked_writer *out;
    trigon_box box;
    bool has_box;
    double scale;
} svg_drawing;

/* Every point that will be drawn is included before svg_begin. */
void svg_include(svg_drawing *drawing, trigon_point point);
/* `shape_count` sets the width of lines, so that they do not drown a dense mesh. */
void svg_begin(svg_drawing *drawing, const char *description, size_t shape_count);
void svg_end(svg_drawing *drawing);

/* Groups do not nest. `title`, which may be absent, is any UTF-8 and stays text. */
void svg_begin_region(svg_drawing *drawing, size_t region, text_span title);
void svg_end_region(svg_drawing *drawing);

/* Polygons of one `colour` look alike. */
void svg_add_polygon(svg_drawing *drawing, const trigon_point *points, size_t count, size_t colour);
void svg_add_line(svg_drawing *drawing, trigon_point from, trigon_point to);
/* A viewer shows `title` when the pointer is on the line. */
void svg_add_polyline(svg_drawing *drawing, const trigon_point *points, size_t count, text_span title);

#endif
