/* The numbers that go with warnings about heights. A trigon_warning has no room for them. */
#ifndef TRIGON_TRIANGULATE_HEIGHT_WARNINGS_H
#define TRIGON_TRIANGULATE_HEIGHT_WARNINGS_H

#include "core/base/warnings.h"
#include "core/space/plane.h"

/* What the mesh has at a place, and what the input had there too or instead. */
typedef struct height_pair {
    double kept, other;
} height_pair;

/* Starts as zeros. Pair i belongs to the ith listed warning that has heights. */
typedef struct height_pairs {
    size_t count;
    height_pair first[TRIGON_MAX_WARNINGS];
} height_pairs;

static inline bool warning_has_heights(trigon_warning_kind kind) {
    return kind == TRIGON_HEIGHT_CONFLICT || kind == TRIGON_SURFACE_CHANGED;
}

static inline void warn_of_heights(trigon_warnings *warnings, height_pairs *pairs, trigon_warning_kind kind,
                                   trigon_point at, height_pair pair) {
    warnings_add(warnings, kind, TRIGON_NONE, at);
    if (pairs->count < TRIGON_MAX_WARNINGS)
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
