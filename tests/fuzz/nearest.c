/* The distance given reaches the region given and no lower one, and the double below it reaches none. With
 * many copies of the regions, long slanted ones get slabs. */
#include "core/exact/coordinates.h"
#include "tests/core/support/locating.h"
#include "tests/core/support/rational.h"
#include "tests/fuzz/support/decode.h"

#include <stdlib.h>

enum {
    CHOSEN = 3,
    POINTS = 6,
    COPIES = 40
};

static shapes repeated(const shapes *set, size_t copies) {
    shapes all = {0};
    for (size_t count = 0; count < copies * set->region_count; count++) {
        const uint32_t *polygons = set->region_starts + count % set->region_count;
        for (uint32_t polygon = polygons[0]; polygon < polygons[1]; polygon++) {
            for (uint32_t ring = set->polygon_starts[polygon]; ring < set->polygon_starts[polygon + 1];
                 ring++) {
                for (uint32_t at = set->ring_starts[ring]; at < set->ring_starts[ring + 1]; at++)
                    shapes_add_point(&all, set->points[at]);
                shapes_end_ring(&all);
            }
            shapes_end_polygon(&all);
        }
        shapes_end_region(&all);
    }
    return all;
}

static void check_point(trigon_context *context, const trigon_index *index, const shapes *set,
                        trigon_point point) {
    trigon_regions regions = shapes_view(set);
    int32_t region = -1;
    double distance = NAN;
    size_t count = 0;
    REQUIRE(trigon_locate_nearest(context, index, (trigon_nearest_options){.limit = INFINITY}, &point, 1,
                                  &region, &distance) == TRIGON_OK);
    REQUIRE(region >= 0 && rational_first_within(&regions, point, distance, &count) == region);
    double less = distance > TRIGON_MIN_MAGNITUDE ? nextafter(distance, 0) : 0;
    REQUIRE(distance == 0 || rational_first_within(&regions, point, less, &count) == -1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decoder bytes = decode_start(data, size);
    random_source source = {decode_byte(&bytes)};
    size_t copies = source.state % 4 ? 1 : COPIES;
    shapes set = decode_regions(&bytes, copies > 1 ? 8 : 32, true);
    if (set.point_count > 0) {
        shapes all = repeated(&set, copies);
        trigon_point *points = locating_points(&source, &set, POINTS);
        trigon_context *context = fuzz_open();
        trigon_index *index = locating_prepare(context, &all);
        for (size_t i = 0; i < POINTS; i++)
            check_point(context, index, &set,
                        i < CHOSEN || !point_in_range(points[i]) ? decode_point(&bytes) : points[i]);
        trigon_index_release(index);
        fuzz_close(context);
        free(points);
        shapes_free(&all);
    }
    shapes_free(&set);
    return 0;
}
