/* Sharing out the polygons of regions in closed form among tasks. */
#ifndef TRIGON_LOCATE_BATCH_H
#define TRIGON_LOCATE_BATCH_H

#include "trigon/geometry.h"

enum {
    LEAST_BATCH_POINTS = 4096,
    MOST_BATCHES = 256
};

/* The first point of a polygon, or the end of the points for the polygon after the last. */
static inline uint32_t polygon_start(const trigon_regions *regions, uint32_t polygon) {
    return regions->ring_starts[regions->polygon_starts[polygon]];
}

/* The end of the batch that starts at a polygon. */
static inline uint32_t batch_end(const trigon_regions *regions, uint32_t first) {
    uint32_t polygons = regions->region_starts[regions->region_count], end = first;
    uint32_t share = polygon_start(regions, polygons) / MOST_BATCHES, start = polygon_start(regions, first);
    uint32_t size = share > LEAST_BATCH_POINTS ? share : LEAST_BATCH_POINTS;
    while (end < polygons && polygon_start(regions, end) - start < size)
        end++;
    return end;
}

#endif
