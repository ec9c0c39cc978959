#include "core/space/ground.h"
#include "core/space/plane.h"

enum {
    COMPASS_POINTS = 8,
    MOST_WIDENINGS = 40,
    REFINEMENTS = 3
};

bool ground_place_of(const ground_map *map, trigon_point point, ground_place *place) {
    trigon_point degrees = map->to_degrees(map->data, point);
    *place = (ground_place){map, point, earth_place_of(degrees)};
    return !isnan(degrees.x);
}

double ground_point_distance(const ground_place *from, trigon_point point) {
    trigon_point degrees = from->map->to_degrees(from->map->data, point);
    return isnan(degrees.x) ? INFINITY : earth_point_distance(&from->earth, degrees);
}

/* The squared distance along an edge is nearly a parabola, so successive parabolic interpolation finds its
 * least in a few rounds, starting from the nearest point on the map. */
double ground_edge_distance(const ground_place *from, trigon_point a, trigon_point b) {
    double share = segment_nearest_share(a, b, from->point), length = point_length(point_minus(b, a));
    trigon_point nearest = point_between(a, b, share);
    double least = ground_point_distance(from, share == 1 ? b : nearest);
    double step = lesser(0.5, point_length(point_minus(nearest, from->point)) / length / 4);
    for (int round = 0; round < REFINEMENTS && step > 0; round++) {
        double before = ground_point_distance(from, point_between(a, b, share - step));
        double after = ground_point_distance(from, point_between(a, b, share + step));
        double bend = before * before + after * after - 2 * least * least;
        double move = bend > 0         ? step * (before * before - after * after) / (2 * bend)
                      : before < after ? -1
                                       : 1;
        double next = lesser(1, greater(0, share + move));
        if (isnan(move) || next == share)
            break;
        double distance = ground_point_distance(from, next == 1 ? b : point_between(a, b, next));
        if (!(distance < least))
            break;
        least = distance;
        share = next;
        step /= 8;
    }
    return least;
}

/* At most the metres to any point of a circle on the map. On the ground a small circle is an ellipse,
 * Tissot's indicatrix. The square of its minor radius is under the least of eight samples by at most 0.21 of
 * their range. */
static double circle_bound(const ground_place *from, double radius) {
    static const double cosines[COMPASS_POINTS] = {1, M_SQRT1_2, 0, -M_SQRT1_2, -1, -M_SQRT1_2, 0, M_SQRT1_2};
    double least = INFINITY, most = 0;
    for (int index = 0; index < COMPASS_POINTS; index++) {
        trigon_point direction = {cosines[index], cosines[(index + 6) % COMPASS_POINTS]};
        double distance = ground_point_distance(from, point_along(from->point, direction, radius));
        least = lesser(least, distance);
        most = greater(most, distance);
    }
    return most < INFINITY ? sqrt(greater(0, least * least - (most * most - least * least) / 4)) : 0;
}

/* The first circle is small in any unit, and gives the scale. Any path to a point beyond a circle crosses it.
 */
double ground_reach(const ground_place *from, double metres) {
    double radius = 1e-3 + 1e-7 * (fabs(from->point.x) + fabs(from->point.y));
    for (int round = 0; round < MOST_WIDENINGS && metres < INFINITY; round++) {
        double bound = circle_bound(from, radius);
        if (bound > metres)
            return radius;
        if (bound == 0)
            break;
        radius *= 1.002 * metres / bound;
    }
    return INFINITY;
}
