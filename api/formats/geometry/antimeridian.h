/* Polygons whose edges go the short way round the globe, as polygons in the plane.
 *
 * Nothing is cut. A ring is unrolled, by adding a multiple of 360 to each longitude, and is then laid down
 * once for each turn of the globe at which it meets the range of longitudes. So the antimeridian is no
 * boundary, and each vertex is there with the very doubles that it came with. */
#ifndef TRIGON_API_GEOMETRY_ANTIMERIDIAN_H
#define TRIGON_API_GEOMETRY_ANTIMERIDIAN_H

#include "api/formats/geometry/set.h"

typedef enum antimeridian_rule {
    ANTIMERIDIAN_PLANAR,
    ANTIMERIDIAN_WRAP,
} antimeridian_rule;

/* By rule; ends with NULL. */
extern const char *const antimeridian_words[];

/* Fills an empty set with the same regions, right for longitudes from -180 to 180, and up to 360 for polygons
 * that use those. Refuses what is not longitude and latitude. Linear in the vertices. */
trigon_status antimeridian_wrap(trigon_context *context, const geometry_set *set, geometry_set *wrapped);

/* The part of a wrapped polygon's box that is within [-180, 180] by [-90, 90]. */
trigon_box antimeridian_clip(trigon_box box);

/* Drops the listed repairs of wrapped regions that only repeat on another copy, from the regions' counts too.
 */
void antimeridian_drop_repeats(trigon_warnings *repairs, uint32_t *counts);

/* For one region and its box: if it fits longitude and latitude, the start of an edge that wrapping would
 * change. Otherwise NULL. */
const trigon_point *antimeridian_find_edge(const trigon_regions *region, trigon_box box);

#endif
