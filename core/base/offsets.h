/* Searching an ascending array of offsets. */
#ifndef TRIGON_BASE_OFFSETS_H
#define TRIGON_BASE_OFFSETS_H

#include <stdint.h>

/* The last of `count` groups that starts at or before an offset. */
static inline uint32_t group_of(const uint32_t *starts, uint32_t count, uint32_t offset) {
    uint32_t low = 0;
    while (count > 1) {
        uint32_t half = count / 2;
        low += starts[low + half] <= offset ? half : 0;
        count -= half;
    }
    return low;
}

#endif
