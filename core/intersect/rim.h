/* A disc as a polygon that measures as the disc does. Its arcs are halved wherever they are near another
 * boundary. Any other arc becomes two edges that enclose the arc's own area. */
#ifndef TRIGON_INTERSECT_RIM_H
#define TRIGON_INTERSECT_RIM_H

#include "core/intersect/feature.h"

/* The two ways between a projected layer and degrees. Both are NULL for a layer in degrees. */
typedef struct layer_maps {
    const ground_map *to_degrees, *from_degrees;
} layer_maps;

/* Says whether the boundary that the disc is measured against comes into a box. */
typedef struct rim_neighbour {
    trigon_status (*meets)(void *data, trigon_box box, bool *is_met);
    void *data;
} rim_neighbour;

/* Adds the polygon to a feature. One in metres on a layer in degrees is added for each turn of the globe at
 * which it meets the longitudes of `range`. */
trigon_status rim_add(trigon_context *context, const region_disc *disc, layer_maps maps, trigon_box range,
                      rim_neighbour neighbour, prepared_feature *feature);

/* Where all of a box lies, or SIDE_BOUNDARY if it is near the rim. */
polygon_side rim_side_of_box(const region_disc *disc, layer_maps maps, trigon_box box);
/* Whether it is sure that one disc holds the other. */
bool rim_holds_disc(const region_disc *disc, const region_disc *other);

#endif
