/* Ear clipping for small valid polygons, which are common in scenes and do not need a whole arrangement. */
#ifndef TRIGON_DECOMPOSE_EARS_H
#define TRIGON_DECOMPOSE_EARS_H

#include "core/decompose/partition.h"

enum {
    EARS_MAX_VERTICES = 32
};

/* If the regions are one small ring, in range and of positive area, whose edges meet only at their shared
 * ends, starts the partition from triangles cut off it and sets *started. `room` then holds the partition's
 * points. */
trigon_status ears_start(trigon_context *context, partition *pieces, const trigon_regions *regions,
                         trigon_point room[EARS_MAX_VERTICES], bool *started);

#endif
