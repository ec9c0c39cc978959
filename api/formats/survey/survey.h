/* What a surveyor's file holds, whatever its format. */
#ifndef TRIGON_API_SURVEY_SURVEY_H
#define TRIGON_API_SURVEY_SURVEY_H

#include "api/formats/geometry/set.h"

/* Starts as zeros. */
typedef struct survey {
    VECTOR(trigon_point) points;
    VECTOR(double) heights; /* one for each point; NaN where it has none */
    index_vector segments;  /* pairs of indices of points */
    geometry_set set;       /* at most one region, which is the area; and lines */
} survey;

/* Refuses a number that is out of range, and too many points. `at` is the byte to blame, or NULL. */
trigon_status survey_add_point(trigon_context *context, survey *found, trigon_point point, double height,
                               const char *at);
void survey_free(survey *found);

#endif
