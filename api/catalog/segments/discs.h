/* Which Points are discs, and of what radius. */
#ifndef TRIGON_API_SEGMENTS_DISCS_H
#define TRIGON_API_SEGMENTS_DISCS_H

#include "api/formats/crs/converter.h"
#include "api/formats/geometry/set.h"
#include "core/discs/disc.h"

/* The radius of the Points that have none of their own. Zeros give them none. */
typedef struct radius_rule {
    bool is_given, in_metres;
    double radius;
    const char *property; /* in place of the number; or NULL */
} radius_rule;

/* From the options `radius` and `radius_m`, each NULL unless given. The rule borrows the text. */
trigon_status radius_rule_read(trigon_context *context, const char *radius, const char *radius_m,
                               radius_rule *rule);

/* Whether a set's one region is a Point that has a radius or gets one. */
bool disc_is_given(const geometry_set *set, const radius_rule *rule);

/* The layer that a disc goes to. */
typedef struct disc_target {
    crs_converter *converter;  /* to the layer's system; or NULL */
    crs_converter *to_degrees; /* from it, if it is projected; or NULL */
    bool wraps;
} disc_target;

/* Reads such a Point. `id` names it in errors. The caller sets the disc's region. */
trigon_status disc_read(trigon_context *context, const geometry_set *set, const radius_rule *rule,
                        disc_target target, text_span id, region_disc *disc);

/* Converts the centre, or refuses a disc that would not stay round. The converter may be NULL. */
trigon_status disc_convert(trigon_context *context, crs_converter *converter, text_span id, const char *at,
                           region_disc *disc);

static inline const char *radius_name(bool in_metres) {
    return in_metres ? "radius_m" : "radius";
}

#endif
