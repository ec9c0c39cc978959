/* The shapes and paths that are sent to a layer that wraps. Their longitudes are read modulo 360, and their
 * edges go the short way round. As in antimeridian.h, nothing is cut. */
#ifndef TRIGON_API_GEOMETRY_WRAPPED_SHAPE_H
#define TRIGON_API_GEOMETRY_WRAPPED_SHAPE_H

#include "api/formats/geometry/set.h"
#include "trigon/locate.h"

/* The same longitude from -180 to 180, exactly. One in that range stays as it is. */
double wrap_longitude(double x);

/* Lays an edge in the plane, and returns in how many copies: one, or two if it crosses the antimeridian. The
 * first has the edge's start from -180 to 180, and the last its end. */
size_t wrap_edge(trigon_segment edge, trigon_segment copies[2]);

/* Fills an empty set with the same regions, polygons and paths alike. May move the set's own
 * longitudes by whole turns. Refuses latitudes beyond the poles in a polygon. Linear in the vertices. */
trigon_status wrap_shape(trigon_context *context, geometry_set *set, geometry_set *wrapped);

#endif
