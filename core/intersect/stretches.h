/* The boundary of a feature's overlap with each region, as loose stretches of their edges; and the stretches
 * of its paths that lie in each. No overlay is built, since a sum by Green's theorem needs no order. */
#ifndef TRIGON_INTERSECT_STRETCHES_H
#define TRIGON_INTERSECT_STRETCHES_H

#include "core/intersect/feature.h"
#include "core/intersect/trace.h"

/* It has length before its ends are rounded. A boundary has the overlap on its left. */
typedef struct stretch {
    trigon_point from, to;
    uint32_t region;
    bool is_path;
} stretch;

typedef VECTOR(stretch) stretch_vector;

typedef struct polygon_sides {
    uint32_t polygon, sides;
} polygon_sides;

typedef VECTOR(polygon_sides) sides_vector;

typedef struct stretch_finder {
    trigon_context *context;
    prepared_feature *feature;
    bool exclude_boundary;
    segment_tracer in_feature, in_layer;
    sides_vector beside[2];
    index_vector polygons;
    stretch_vector *out;
    uint32_t first_region;
    size_t crossings;
} stretch_finder;

stretch_finder stretch_finder_make(trigon_context *context, prepared_feature *feature, bool exclude_boundary);
void stretch_finder_free(stretch_finder *finder);

/* Appends those of the whole feature. */
trigon_status stretches_of_feature(stretch_finder *finder, stretch_vector *out);
/* Appends those of its overlaps with the polygons of a view, whose regions are numbered from `first_region`.
 */
trigon_status stretches_of_overlaps(stretch_finder *finder, index_view view, uint32_t first_region,
                                    stretch_vector *out);

#endif
