/* A track's events alternate, agree with rational arithmetic at each fix, and are the same fix by fix. */
#include "tests/core/support/locating.h"
#include "tests/core/support/tracking.h"
#include "tests/fuzz/support/decode.h"

enum {
    FIXES = 8
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decoder bytes = decode_start(data, size);
    uint8_t choices = decode_byte(&bytes);
    trigon_track_options options = trigon_track_defaults();
    options.margin = fmin((choices & 3) * bytes.step / 2, TRIGON_MAX_MAGNITUDE);
    options.dwell = choices >> 2 & 7;
    options.max_gap = choices & 32 ? 2 : INFINITY;
    shapes set = decode_regions(&bytes, 32, true);
    trigon_fix fixes[FIXES];
    for (int i = 0; i < FIXES; i++)
        fixes[i] = (trigon_fix){decode_point(&bytes), 2 * i + (i % 3 == 0)};
    if (set.point_count > 0 && set.region_count <= TRACKING_MOST_REGIONS) {
        trigon_context *context = fuzz_open();
        trigon_index *index = locating_prepare(context, &set);
        tracking_check(context, index, &set, options, fixes, FIXES, false);
        trigon_index_release(index);
        fuzz_close(context);
    }
    shapes_free(&set);
    return 0;
}
