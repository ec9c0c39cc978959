/* Valid polygons, lines, points and discs, in the forms that Trigon and GEOS take. */
#ifndef TRIGON_TESTS_FIGURES_H
#define TRIGON_TESTS_FIGURES_H

#include "tests/core/support/shapes.h"
#include "trigon/collide.h"

#include <geos_c.h>

typedef enum figure_kind {
    FIGURE_AREA,   /* one region */
    FIGURE_LINE,   /* each ring is an open path */
    FIGURE_POINTS, /* each ring is one point */
    FIGURE_DISC,   /* the one point is the centre */
    FIGURE_KINDS
} figure_kind;

typedef struct figure {
    figure_kind kind;
    shapes set;
    double radius;
} figure;

/* One region of unclosed rings that GEOS calls valid, with no point twice in a row. It has up to the given
 * numbers of points (4 to 32), holes and further polygons. Rings wind either way, and may touch. */
shapes figure_region(random_source *source, terrain ground, uint32_t points, uint32_t holes,
                     uint32_t polygons);
/* Areas are valid and lines simple. A disc's radius is a multiple of a half, and may be 0. */
figure figure_random(random_source *source, terrain ground, figure_kind kind);
/* A copy, turned about the origin and then moved. */
figure figure_moved(const figure *original, trigon_point position, double angle);

/* A disc gives its centre. The caller destroys the result. */
GEOSGeometry *figure_geos(const figure *self);
/* The caller releases the body with figure_release. */
trigon_body figure_body(trigon_context *context, const figure *self);
void figure_release(trigon_body body);

/* For failure messages, as shapes_parse reads it. The text lasts through one more call. */
const char *figure_text(const figure *self);

#endif
