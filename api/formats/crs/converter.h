/* Converting points from one coordinate system to another, with PROJ. Heights are left alone. */
#ifndef TRIGON_API_CRS_CONVERTER_H
#define TRIGON_API_CRS_CONVERTER_H

#include "api/formats/crs/crs.h"
#include "core/space/ground.h"

/* Has a PROJ context of its own, so one thread uses it at a time. */
typedef struct crs_converter crs_converter;

/* Takes an idle converter, or makes one, which takes milliseconds. *taken stays NULL if either system is NULL
 * or they are equal. Neither may be unknown. */
trigon_status converter_acquire(trigon_context *context, coordinate_system *from, coordinate_system *to,
                                crs_converter **taken);
/* Gives it back. NULL is fine. */
void converter_release(crs_converter **converter);

#define SCOPED_CONVERTER SCOPED_BY(converter_release)

/* Whether no shift between the two datums is known, so that points may be off by hundreds of metres. Takes
 * NULL. */
bool converter_is_ballpark(const crs_converter *converter);

#define BALLPARK_CODE "unknown_datum_shift"
#define BALLPARK_DETAIL                                                                                      \
    "PROJ knows no shift between the two systems' datums and made none; points may be off by hundreds of "   \
    "metres"

/* Gives NaN for a point that cannot be converted. */
trigon_point converter_map(crs_converter *converter, trigon_point point);
/* Records that a point cannot be converted. `at` is its place in the body, or NULL. */
trigon_status converter_refuse(trigon_context *context, const crs_converter *converter, trigon_point point,
                               const char *at);
/* Converts points in place, or refuses the first that cannot be. With no converter it does nothing. */
trigon_status converter_apply(trigon_context *context, crs_converter *converter, trigon_point *points,
                              size_t count, const char *at);

/* The work of converting one point. */
#define CONVERTER_STEPS 10

/* For a converter to degrees, which the result borrows. */
ground_map converter_ground(crs_converter *converter);

#endif
