#include "core/decompose/width.h"
#include "core/space/plane.h"

enum {
    /* A sliver's penalty grows by a piece each time its width is quartered, this many times at most. */
    SLIVER_GRADES = 6,
    /* The pieces that are worth adding to keep one piece from being set aside. */
    MIN_WIDTH_PIECES = 4
};

/* The area's size sets the scale, as a physics engine's tolerance is a fixed share of the bodies that it is
 * made for. The triangles lower it where most of the area is detail finer than that. */
width_scale width_scale_of(const partition *triangles, double min_width) {
    trigon_box box = BOX_EMPTY;
    double total = 0;
    for (uint32_t edge = 0; edge < triangles->edges.count; edge += 3) {
        trigon_point a = partition_origin(triangles, edge), b = partition_origin(triangles, edge + 1),
                     c = partition_origin(triangles, edge + 2);
        box = box_add(box_union(box, box_of_segment(a, b)), c);
        total += width_of_triangle(a, b, c);
    }
    double size = greater(box.max.x - box.min.x, box.max.y - box.min.y);
    double mean = 3 * total / greater(1, (double)triangles->edges.count);
    return (width_scale){lesser(size / 100, mean / 4), lesser(size / 500, mean / 8), min_width};
}

uint32_t width_penalty(const width_scale *scale, double width) {
    uint32_t penalty = width < scale->min_width ? MIN_WIDTH_PIECES * PIECE_COST : 0;
    if (width >= scale->narrow)
        return penalty;
    if (width >= scale->sliver)
        return penalty + (2 * width < scale->narrow ? 3 : 1);
    penalty += PIECE_COST / 2;
    for (int grade = 0; grade < SLIVER_GRADES && width < scale->sliver; grade++) {
        penalty += PIECE_COST;
        width *= 4;
    }
    return penalty;
}

/* Rotating calipers. The far vertex advances by exact signs, so a nearly straight angle cannot stop it. */
double width_of_loop(const trigon_point *points, size_t count) {
    double least = INFINITY;
    for (size_t from = count - 1, to = 0, far = 0; to < count; from = to++) {
        for (size_t next; next = far + 1 < count ? far + 1 : 0,
                          cross_sign(points[from], points[to], points[far], points[next]) >= 0;)
            far = next;
        trigon_point along = point_direction(point_minus(points[to], points[from]));
        least = lesser(least, fabs(point_cross(along, point_minus(points[far], points[from]))));
    }
    return least;
}

double width_of_triangle(trigon_point a, trigon_point b, trigon_point c) {
    double longest = greater(point_distance_squared(a, b),
                             greater(point_distance_squared(b, c), point_distance_squared(c, a)));
    return fabs(point_cross(point_minus(b, a), point_minus(c, a))) / sqrt(longest);
}
