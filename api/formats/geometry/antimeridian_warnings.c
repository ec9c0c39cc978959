/* What a reply says of regions that were wrapped, or perhaps should have been. */
#include "api/formats/geometry/antimeridian.h"

#include "api/formats/geometry/globe.h"
#include "api/formats/geometry/warnings.h"

static bool is_on_a_copy(const trigon_warning *repair) {
    return fabs(repair->at.x) > HALF_TURN + SLACK;
}

static bool is_repeat(const trigon_warning *repairs, size_t count, size_t index) {
    for (size_t other = 0; other < count && is_on_a_copy(&repairs[index]); other++)
        if (repairs[other].region == repairs[index].region && repairs[other].kind == repairs[index].kind &&
            (other < index || !is_on_a_copy(&repairs[other])))
            return true;
    return false;
}

void antimeridian_drop_repeats(trigon_warnings *repairs, uint32_t *counts) {
    size_t listed = warnings_listed(repairs->count);
    trigon_warnings distinct = {0};
    for (size_t index = 0; index < listed; index++) {
        trigon_warning repair = repairs->first[index];
        if (is_on_a_copy(&repair))
            repair.at.x = remainder(repair.at.x, TURN);
        if (is_repeat(repairs->first, listed, index))
            counts[repair.region]--;
        else
            distinct.first[distinct.count++] = repair;
    }
    *repairs = distinct;
}

const trigon_point *antimeridian_find_edge(const trigon_regions *region, trigon_box box) {
    if (box.max.x - box.min.x <= HALF_TURN ||
        !(fits_globe(box, -HALF_TURN, HALF_TURN) || fits_globe(box, 0, TURN)))
        return NULL;
    const uint32_t *rings = region->polygon_starts;
    for (size_t ring = rings[region->region_starts[0]]; ring < rings[region->region_starts[1]]; ring++) {
        uint32_t first = region->ring_starts[ring], end = region->ring_starts[ring + 1];
        for (uint32_t vertex = first; vertex < end; vertex++) {
            double span = region->points[vertex + 1 < end ? vertex + 1 : first].x - region->points[vertex].x;
            if (fabs(span) > HALF_TURN && !is_whole_turn(span))
                return &region->points[vertex];
        }
    }
    return NULL;
}
