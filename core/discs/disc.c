#include "core/discs/disc.h"
#include "core/exact/coordinates.h"
#include "core/exact/distance.h"
#include "core/space/geodesic.h"

bool disc_is_sound(const region_disc *disc) {
    bool is_placed = fabs(disc->degrees.x) <= 361 && fabs(disc->degrees.y) <= 90;
    return point_in_range(disc->centre) && disc->centre.x == coordinate_flush(disc->centre.x) &&
           disc->centre.y == coordinate_flush(disc->centre.y) && disc->in_metres <= 1 && disc->radius >= 0 &&
           disc->radius == coordinate_flush(disc->radius) &&
           disc->radius <= (disc->in_metres ? DISC_MOST_METRES : TRIGON_MAX_MAGNITUDE) &&
           disc->map_reach >= 0 && disc->map_reach <= TRIGON_MAX_MAGNITUDE && !isinf(disc->height) &&
           (is_placed || (!disc->in_metres && isnan(disc->degrees.x)));
}

/* A path on the ellipsoid is no shorter than the same latitudes and longitudes on the smallest sphere, so the
 * disc lies within that sphere's cap. */
trigon_box disc_box_in_degrees(const region_disc *disc) {
    trigon_point centre = disc->degrees;
    double arc = (disc->radius + 2 * RIM_METRES) / LEAST_RADIUS, north = arc / RADIANS;
    double east =
        fabs(centre.y) + north < 90 ? asin(lesser(1, sin(arc) / cos(centre.y * RADIANS))) / RADIANS : 180;
    return (trigon_box){{centre.x - east, greater(-90, centre.y - north)},
                        {centre.x + east, lesser(90, centre.y + north)}};
}

/* Rounding is monotone, so a double that is in the exact box is in the rounded one. */
trigon_box disc_box(const region_disc *disc) {
    if (disc->in_metres && disc->radius > 0 && disc->map_reach == 0)
        return disc_box_in_degrees(disc);
    return box_widen((trigon_box){disc->centre, disc->centre},
                     disc->in_metres ? disc->map_reach : disc->radius);
}

polygon_side disc_side(const region_disc *disc, trigon_point point) {
    int sign = distance_sign(disc->centre, point, disc->radius, 0);
    return sign > 0 ? SIDE_OUTSIDE : sign < 0 ? SIDE_INSIDE : SIDE_BOUNDARY;
}

polygon_side disc_side_on_earth(const region_disc *disc, const earth_place *place) {
    double gap = geodesic_distance(place, disc->degrees) - disc->radius;
    return fabs(gap) < RIM_METRES ? SIDE_BOUNDARY : gap < 0 ? SIDE_INSIDE : SIDE_OUTSIDE;
}
