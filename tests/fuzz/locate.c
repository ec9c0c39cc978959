/* Every kernel finds the regions that a look at every edge finds, with and without triangles and a mask. */
#include "tests/core/support/locating.h"
#include "tests/fuzz/support/decode.h"

#include <stdlib.h>

enum {
    CHOSEN = 8,
    POINTS = 24
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decoder bytes = decode_start(data, size);
    random_source source = {decode_byte(&bytes)};
    shapes set = decode_regions(&bytes, 32, true);
    if (set.point_count > 0) {
        trigon_point *points = locating_points(&source, &set, POINTS);
        for (size_t i = 0; i < POINTS; i++)
            if (i < CHOSEN || fmax(fabs(points[i].x), fabs(points[i].y)) > TRIGON_MAX_MAGNITUDE)
                points[i] = decode_point(&bytes);
        trigon_context *context = fuzz_open();
        trigon_index *index = locating_prepare(context, &set);
        locating_check(context, index, &set, points, POINTS, &(locating_tally){0});
        trigon_index_release(index);
        fuzz_close(context);
        free(points);
    }
    shapes_free(&set);
    return 0;
}
