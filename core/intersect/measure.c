#include "core/intersect/measure.h"
#include "core/space/area.h"
#include "core/space/length.h"
#include "core/space/plane.h"

/* Data sets often pass a pole by a rounding error, and a wrapped polygon may lie two turns from Greenwich. */
#define MOST_LATITUDE 90.01
#define MOST_LONGITUDE 3600.0

trigon_status measure_frame(trigon_context *context, trigon_box box, measuring_frame *frame) {
    trigon_point centre = box_centre(box);
    if (!frame->metres)
        return TRIGON_OK;
    if (frame->ground) {
        frame->base =
            earth_zone_area(frame->ground->to_degrees(frame->ground->data, centre).y < 0 ? -90 : 90);
        return TRIGON_OK;
    }
    if (greater(-box.min.y, box.max.y) > MOST_LATITUDE || box_magnitude(box) > MOST_LONGITUDE)
        return CONTEXT_FAIL(
            context, TRIGON_UNSUPPORTED,
            "metres need longitude and then latitude, but a feature spans x %g to %g and y %g to %g",
            box.min.x, box.max.x, box.min.y, box.max.y);
    frame->base = earth_zone_area(centre.y);
    return TRIGON_OK;
}

static double length_of(const measuring_frame *frame, const stretch *item) {
    if (!frame->metres)
        return point_length(point_minus(item->to, item->from));
    return frame->ground ? ground_edge_length(frame->ground, item->from, item->to)
                         : earth_edge_length(item->from, item->to);
}

static double area_of(const measuring_frame *frame, trigon_point origin, const stretch *item) {
    if (!frame->metres)
        return point_cross(point_minus(item->from, origin), point_minus(item->to, origin)) / 2;
    return frame->ground ? ground_edge_area(frame->ground, item->from, item->to, frame->base)
                         : earth_edge_area(item->from, item->to, frame->base);
}

trigon_status measure_stretches(trigon_context *context, const measuring_frame *frame,
                                const stretch *stretches, size_t count, measures *result) {
    /* An origin among the stretches loses no precision to a large offset. */
    trigon_box box = BOX_EMPTY;
    for (const stretch *item = stretches; item < stretches + count; item++)
        box = box_union(box, box_of_segment(item->from, item->to));
    trigon_point origin = point_flush(box_centre(box));
    double area = 0, length = 0;
    size_t paths = 0;
    for (const stretch *item = stretches; item < stretches + count; item++) {
        if (item->is_path)
            length += length_of(frame, item);
        else
            area += area_of(frame, origin, item);
        paths += item->is_path;
        if (frame->metres)
            TRY(context_spend(context, frame->ground ? GROUND_STEPS : 8));
    }
    if (isnan(area + length))
        return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED,
                            "a feature runs off the layer's map, so it has no size in metres");
    *result = (measures){paths < count ? greater(area, 0) : NAN, paths ? length : NAN};
    return context_spend(context, count);
}
