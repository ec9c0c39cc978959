#include "core/locate/frame.h"

/* The rim on both sides, and the cell that the far edge of the box falls in. */
enum {
    SPARE_CELLS = 3
};

grid_frame frame_fit(trigon_box box, size_t cells) {
    if (box.min.x > box.max.x)
        box = (trigon_box){{0, 0}, {0, 0}};
    double width = box.max.x - box.min.x, height = box.max.y - box.min.y, longest = greater(width, height);
    double most_across = lesser((double)cells, (1 << ROOT_SIDE_BITS) - SPARE_CELLS - 1);
    grid_frame frame = {.origin = box.min, .scale = longest > 0 ? most_across / longest : 1};
    if (width * height > 0)
        frame.scale = lesser(frame.scale, sqrt((double)cells / (width * height)));
    frame.width = (uint32_t)(width * frame.scale + 0.125) + SPARE_CELLS;
    frame.height = (uint32_t)(height * frame.scale + 0.125) + SPARE_CELLS;
    frame.limit = (trigon_point){FRAME_BIAS + frame.width - 0.5, FRAME_BIAS + frame.height - 0.5};
    return frame;
}

/* A value at or beyond all that are placed at `place`, on the side that `sign` gives. Placing errs by 0.51
 * quanta and undoing it by far less than the rest of 2; the last term covers the sum's rounding and
 * flushing. */
static double bound_of_place(uint64_t place, double origin, double scale, double sign) {
    double cells = ((double)(int64_t)place + 2 * sign) * 0x1p-32 - (FRAME_START - FRAME_BIAS);
    double value = origin + cells / scale;
    return coordinate_flush(value + sign * (fabs(value) * 0x1p-51 + 2 * TRIGON_MIN_MAGNITUDE));
}

trigon_box frame_box_of_places(const grid_frame *frame, fixed_point low, fixed_point high) {
    trigon_point origin = frame->origin;
    double scale = frame->scale;
    return (trigon_box){
        {bound_of_place(low.x, origin.x, scale, -1), bound_of_place(low.y, origin.y, scale, -1)},
        {bound_of_place(high.x, origin.x, scale, 1), bound_of_place(high.y, origin.y, scale, 1)}};
}
