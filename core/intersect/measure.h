/* The area that some stretches bound, by Green's theorem, and the length of those that are paths. */
#ifndef TRIGON_INTERSECT_MEASURE_H
#define TRIGON_INTERSECT_MEASURE_H

#include "core/intersect/stretches.h"

typedef struct measuring_frame {
    bool metres;
    const ground_map *ground; /* or NULL */
    double base;              /* as in core/space/area.h */
} measuring_frame;

/* NaN where there is no stretch of that kind. */
typedef struct measures {
    double area, length;
} measures;

/* For a feature with this box. Refuses metres for one that cannot be in degrees. */
trigon_status measure_frame(trigon_context *context, trigon_box box, measuring_frame *frame);
trigon_status measure_stretches(trigon_context *context, const measuring_frame *frame,
                                const stretch *stretches, size_t count, measures *result);

#endif
