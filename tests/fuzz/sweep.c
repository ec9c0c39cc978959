/* A sweep gives one answer for a pair in either order and through an index, and lets no vertex pass an edge.
 */
#include "tests/core/support/figures.h"
#include "tests/core/support/sweeping.h"
#include "tests/fuzz/support/decode.h"

static double decode_length(decoder *bytes) {
    uint8_t choice = decode_byte(bytes);
    return choice < 128 ? 0 : fmin(bytes->step * (choice % 8) / 2, TRIGON_MAX_MAGNITUDE);
}

static bool is_in_range(trigon_point point) {
    return fabs(point.x) <= TRIGON_MAX_MAGNITUDE && fabs(point.y) <= TRIGON_MAX_MAGNITUDE;
}

static double flush(double value) {
    return fabs(value) < TRIGON_MIN_MAGNITUDE ? 0 : value;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decoder bytes = decode_start(data, size);
    trigon_point from = decode_point(&bytes), to = decode_point(&bytes);
    trigon_point step = {flush(to.x - from.x), flush(to.y - from.y)};
    double radius = decode_length(&bytes), within = decode_length(&bytes);
    figure mover = {.kind = decode_byte(&bytes) % 2 ? FIGURE_AREA : FIGURE_LINE};
    shapes regions = decode_regions(&bytes, 12, false);
    mover.set = decode_regions(&bytes, 8, false);
    if (regions.point_count > 0 && mover.set.point_count > 0 && is_in_range(step) &&
        is_in_range((trigon_point){mover.set.points->x + step.x, mover.set.points->y + step.y})) {
        trigon_context *context = fuzz_open();
        trigon_body body = figure_body(context, &mover);
        body.radius = radius;
        sweeping_check(context, &regions, body, &mover.set, step, within);
        figure_release(body);
        fuzz_close(context);
    }
    shapes_free(&regions);
    shapes_free(&mover.set);
    return 0;
}
