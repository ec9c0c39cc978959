/* A region that is a disc: in the plane, or of so many metres on the WGS 84 ellipsoid. */
#ifndef TRIGON_DISCS_DISC_H
#define TRIGON_DISCS_DISC_H

#include "core/locate/outline.h"
#include "core/space/ground.h"

/* The largest radius in metres. It keeps every rim far from its centre's antipode. */
#define DISC_MOST_METRES 10000000
/* A point is on a rim in metres if its distance from it rounds to 0 mm. */
#define RIM_METRES 0.0005

/* The store holds these bytes. */
typedef struct region_disc {
    trigon_point centre;  /* flushed, in the layer's coordinates */
    trigon_point degrees; /* the centre on the earth, for a radius in metres or of 0; otherwise NaN */
    double radius;
    double map_reach; /* for metres on a projected layer, a radius on the map that holds the disc; or 0 */
    double height;    /* of the centre, or NaN */
    uint32_t region;
    uint32_t in_metres;
} region_disc;

/* Whether every member but the region is in its range. */
bool disc_is_sound(const region_disc *disc);

/* For a disc in metres: a box that holds it, with longitudes within 180 of its centre's. */
trigon_box disc_box_in_degrees(const region_disc *disc);
/* A box that holds it in the layer's coordinates. In degrees it may pass the antimeridian. */
trigon_box disc_box(const region_disc *disc);

/* Exact, for a flushed point and a disc in the plane. */
polygon_side disc_side(const region_disc *disc, trigon_point point);
polygon_side disc_side_on_earth(const region_disc *disc, const earth_place *place);

/* A point of the layer in degrees, or NaN if it is not on the earth. `ground` is NULL for a layer in degrees.
 */
static inline trigon_point degrees_of(const ground_map *ground, trigon_point point) {
    trigon_point degrees = ground ? ground->to_degrees(ground->data, point) : point;
    return fabs(degrees.y) <= 90 && !isnan(degrees.x) ? degrees : (trigon_point){NAN, NAN};
}

#endif
