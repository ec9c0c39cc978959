#include "core/arrangement/snap.h"
#include "core/exact/predicates.h"
#include "core/space/box_tree.h"
#include "core/space/point_set.h"

#include <stdlib.h>

/* A pixel holds its lower and left borders. Its width is a power of two, so nothing here rounds. */
static double snap_coordinate(double value, double width) {
    double below = floor(value / width) * width;
    return coordinate_flush(value >= below + width / 2 ? below + width : below);
}

static trigon_point snap_point(trigon_point point, double width) {
    return (trigon_point){snap_coordinate(point.x, width), snap_coordinate(point.y, width)};
}

static trigon_box pixel_box(trigon_point centre, double width) {
    return box_widen((trigon_box){centre, centre}, width / 2);
}

/* Leaving out the upper and right borders is the same as moving the pixel by (-e, -e^2) for a tiny e. */
static bool meets_pixel(trigon_point a, trigon_point b, trigon_box pixel) {
    if (lesser(a.x, b.x) >= pixel.max.x || lesser(a.y, b.y) >= pixel.max.y)
        return false;
    int tie = a.y != b.y ? (b.y > a.y ? 1 : -1) : (b.x > a.x ? -1 : 1), sum = 0;
    for (int i = 0; i < 4; i++) {
        trigon_point corner = {i & 1 ? pixel.max.x : pixel.min.x, i & 2 ? pixel.max.y : pixel.min.y};
        int side = orientation(a, b, corner);
        sum += side ? side : tie;
    }
    return abs(sum) < 4;
}

static trigon_status find_hot_pixels(trigon_context *context, const point_vector *points, size_t given,
                                     const mesh_segment_vector *subsegments, double width,
                                     point_vector *hot) {
    TRY(VECTOR_RESERVE(context, hot, 2 * subsegments->count + points->count - given));
    for (size_t i = 0; i < subsegments->count; i++) {
        TRY(VECTOR_PUSH(context, hot, snap_point(points->items[subsegments->items[i].from], width)));
        TRY(VECTOR_PUSH(context, hot, snap_point(points->items[subsegments->items[i].to], width)));
    }
    /* A crossing that was rounded onto a border may truly lie in the pixel before it. */
    for (size_t i = given; i < points->count; i++) {
        trigon_point crossing = points->items[i], centre = snap_point(crossing, width);
        int columns = crossing.x == centre.x - width / 2, rows = crossing.y == centre.y - width / 2;
        for (int column = 0; column <= columns; column++)
            for (int row = 0; row <= rows; row++)
                TRY(VECTOR_PUSH(context, hot,
                                (trigon_point){centre.x - column * width, centre.y - row * width}));
    }
    hot->count = points_sort_distinct(hot->items, hot->count);
    return context_spend(context, 16 * hot->count);
}

static trigon_status find_waypoints(trigon_context *context, const trigon_point *points,
                                    const mesh_segment_vector *subsegments, const point_vector *hot,
                                    double width, waypoint_vector *waypoints) {
    SCOPED trigon_box *pixels = NULL;
    SCOPED_BY(box_tree_free) box_tree tree = {0};
    SCOPED index_vector found = {0};
    TRY(ALLOCATE(context, &pixels, hot->count));
    for (size_t i = 0; i < hot->count; i++)
        pixels[i] = pixel_box(hot->items[i], width);
    TRY(box_tree_build(context, pixels, hot->count, &tree));
    for (uint32_t subsegment = 0; subsegment < subsegments->count; subsegment++) {
        trigon_point a = points[subsegments->items[subsegment].from],
                     b = points[subsegments->items[subsegment].to];
        TRY(box_tree_find_along(context, &tree, a, b, &found));
        for (size_t i = 0; i < found.count; i++)
            if (meets_pixel(a, b, pixels[found.items[i]]))
                TRY(VECTOR_PUSH(context, waypoints, (waypoint){subsegment, found.items[i]}));
        /* Up to two of a subsegment's waypoints are its own ends. */
        if (waypoints->count > 2 * subsegments->count)
            TRY(mesh_check_cuts(context, waypoints->count - 2 * subsegments->count));
    }
    return TRIGON_OK;
}

trigon_status snap_round(trigon_context *context, point_vector *points, size_t fixed, size_t given,
                         const mesh_segment_vector *subsegments, mesh_segment_vector *snapped) {
    double magnitude = box_magnitude(box_of_points(points->items, points->count));
    double width = greater(ldexp(1, ilogb(magnitude) - 50), 2 * TRIGON_MIN_MAGNITUDE);
    SCOPED point_vector hot = {0};
    SCOPED waypoint_vector waypoints = {0};
    SCOPED mesh_segment_vector moved = {0};
    TRY(find_hot_pixels(context, points, given, subsegments, width, &hot));
    TRY(find_waypoints(context, points->items, subsegments, &hot, width, &waypoints));
    TRY(VECTOR_RESIZE(context, &moved, subsegments->count));
    for (size_t i = 0; i < subsegments->count; i++) {
        mesh_segment subsegment = subsegments->items[i];
        uint32_t from =
            (uint32_t)points_find(hot.items, hot.count, snap_point(points->items[subsegment.from], width));
        uint32_t to =
            (uint32_t)points_find(hot.items, hot.count, snap_point(points->items[subsegment.to], width));
        moved.items[i] = (mesh_segment){from, to, subsegment.source};
    }
    TRY(subsegments_bend(context, hot.items, &moved, &waypoints, snapped));
    for (size_t i = 0; i < snapped->count; i++) {
        snapped->items[i].from += (uint32_t)given;
        snapped->items[i].to += (uint32_t)given;
    }
    for (size_t i = fixed; i < given; i++)
        points->items[i] = snap_point(points->items[i], width);
    TRY(VECTOR_RESIZE(context, points, given + hot.count));
    for (size_t i = 0; i < hot.count; i++)
        points->items[given + i] = hot.items[i];
    return TRIGON_OK;
}
