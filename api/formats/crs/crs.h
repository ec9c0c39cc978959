/* Coordinate reference systems. In every one, x is east, whatever order its authority gives the axes. */
#ifndef TRIGON_API_CRS_CRS_H
#define TRIGON_API_CRS_CRS_H

#include "api/base/shared.h"
#include "api/base/text.h"
#include "trigon/geometry.h"

#include <math.h>

/* The store holds these numbers. */
typedef enum crs_kind {
    CRS_UNKNOWN,   /* PROJ cannot place it on the earth */
    CRS_DEGREES,   /* longitude from Greenwich, and latitude */
    CRS_PROJECTED, /* any other; the few geographic systems in grads or from Paris are among them */
    CRS_KINDS
} crs_kind;

/* Immutable. It is small and a cache may outlive the request, so it is outside the budget. */
typedef struct coordinate_system {
    shared_object shared;
    crs_kind kind;
    const char *name; /* such as EPSG:2263; WKT if it has no code; the text as given if it is unknown */
} coordinate_system;

/* EPSG:4326. It needs no reference. */
extern coordinate_system crs_wgs84;

/* Each gives the caller a reference. The first takes a name and a kind as the others found them. */
trigon_status crs_create(trigon_context *context, const char *name, crs_kind kind,
                         coordinate_system **created);
/* From a code, a URN, WKT, PROJJSON or a PROJ string. Recent texts are answered without PROJ. */
trigon_status crs_find(trigon_context *context, const char *text, coordinate_system **found);
/* The same for an option's value, which must be known. With no text, *found stays NULL. */
trigon_status crs_require(trigon_context *context, const char *option, const char *text,
                          coordinate_system **found);

/* All of these take NULL. */
static inline coordinate_system *crs_retain(coordinate_system *system) {
    return system ? (coordinate_system *)shared_retain(&system->shared) : NULL;
}

static inline void crs_release(coordinate_system **system) {
    shared_release((shared_object *)*system);
}

static inline crs_kind crs_kind_of(const coordinate_system *system) {
    return system ? system->kind : CRS_UNKNOWN;
}

static inline bool crs_equal(const coordinate_system *a, const coordinate_system *b) {
    return a == b || (a && b && strcmp(a->name, b->name) == 0);
}

#define SCOPED_CRS SCOPED_BY(crs_release)

/* Longitudes may run from 0 to 360, and data sets often pass a pole by a rounding error. */
#define DEGREES_MOST_X 360.001
#define DEGREES_MOST_Y 90.001

/* NaN does not fit. */
static inline bool point_fits_degrees(trigon_point point) {
    return (fabs(point.x) <= DEGREES_MOST_X) & (fabs(point.y) <= DEGREES_MOST_Y);
}

/* An empty box fits. */
static inline bool box_fits_degrees(trigon_box box) {
    return box.min.x > box.max.x || (point_fits_degrees(box.min) && point_fits_degrees(box.max));
}

#endif
