/* Intersect lists the pairs that rational arithmetic does, with their sizes, and clips to valid polygons. */
#include "tests/core/support/overlapping.h"
#include "tests/fuzz/support/decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decoder bytes = decode_start(data, size);
    shapes regions = decode_regions(&bytes, 12, true), features = decode_regions(&bytes, 12, true);
    if (regions.point_count > 0 && features.point_count > 0) {
        trigon_context *context = fuzz_open();
        overlapping_check(context, &regions, &features);
        fuzz_close(context);
    }
    shapes_free(&regions);
    shapes_free(&features);
    return 0;
}
