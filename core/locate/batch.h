/* Sharing out the parts of regions in closed form among tasks. */
#ifndef TRIGON_LOCATE_BATCH_H
#define TRIGON_LOCATE_BATCH_H

#include "trigon/geometry.h"

enum {
    LEAST_BATCH_POINTS = 4096,
    MOST_BATCHES = 256
};

/* The first point of a part, or the end of the points for the part after the last. */
static inline uint32_t part_start(const trigon_regions *regions, uint32_t part) {
    return regions->ring_starts[regions->polygon_starts[part]];
}

/* The end of the batch that starts at a part. */
static inline uint32_t batch_end(const trigon_regions *regions, uint32_t first) {
    uint32_t parts = regions->region_starts[regions->region_count], end = first;
    uint32_t share = part_start(regions, parts) / MOST_BATCHES, start = part_start(regions, first);
    uint32_t size = share > LEAST_BATCH_POINTS ? share : LEAST_BATCH_POINTS;
    while (end < parts && part_start(regions, end) - start < size)
        end++;
    return end;
}

#endif
