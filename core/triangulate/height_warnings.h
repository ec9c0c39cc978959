/* Warnings about heights, and telling a conflict from rounding. */
#ifndef TRIGON_TRIANGULATE_HEIGHT_WARNINGS_H
#define TRIGON_TRIANGULATE_HEIGHT_WARNINGS_H

#include "core/base/warnings.h"
#include "core/space/plane.h"
#include "trigon/triangulate.h"

/* `pairs` may be NULL. */
static inline void warn_of_heights(trigon_warnings *warnings, trigon_height_pairs *pairs,
                                   trigon_warning_kind kind, trigon_point at, trigon_height_pair pair) {
    warnings_add(warnings, kind, TRIGON_NONE, at);
    if (pairs && pairs->count < TRIGON_MAX_WARNINGS)
        pairs->first[pairs->count++] = pair;
}

/* A straight line in space. */
typedef struct sloped_line {
    trigon_point from, to;
    double from_height, to_height;
} sloped_line;

static inline double sloped_line_height(sloped_line line, trigon_point at) {
    double share = segment_nearest_share(line.from, line.to, at);
    return share == 1 ? line.to_height : line.from_height + share * (line.to_height - line.from_height);
}

/* How far rounding can put a height on the line from its true value: that of the heights themselves, and
 * that of a crossing's place, times the slope. */
static inline double sloped_line_slack(sloped_line line) {
    double slope = fabs(line.to_height - line.from_height) / point_length(point_minus(line.to, line.from));
    return 0x1p-44 * (greater(fabs(line.from_height), fabs(line.to_height)) +
                      slope * box_magnitude(box_of_segment(line.from, line.to)));
}

#endif
