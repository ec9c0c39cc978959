/* The coordinate system that geometry names for itself: GeoJSON's `crs` member, and the SRID of EWKT and
 * EWKB. */
#ifndef TRIGON_API_GEOMETRY_DECLARED_CRS_H
#define TRIGON_API_GEOMETRY_DECLARED_CRS_H

#include "api/formats/crs/crs.h"
#include "api/formats/geometry/set.h"
#include "api/formats/json/scanner.h"

/* Reads the value of a `crs` member, and declares it. */
trigon_status declared_crs_read(json_scanner *scanner, geometry_set *set);
/* An SRID of 0 or less declares nothing. The set may be NULL. */
trigon_status declared_crs_take_srid(trigon_context *context, geometry_set *set, int64_t srid);

/* Gives a reference to the set's system, or leaves *found NULL if it declares none. Refuses a set that
 * declares two. */
trigon_status declared_crs_find(trigon_context *context, const geometry_set *set, coordinate_system **found);

/* Writes a `crs` member, unless the system is unknown or is the one that RFC 7946 assumes. */
trigon_status declared_crs_write(const coordinate_system *system, text_buffer *out);

#endif
