#include "core/space/area.h"
#include "core/space/plane.h"

/* In degrees: the rise up to which three-point quadrature is good to 1e-12, and the span of an edge on a map
 * for which one halving is enough. */
#define GAUSS_RISE 3.0
#define SMOOTH_SPAN 0.1

enum {
    MOST_HALVINGS = 16
};

/* The series of the authalic latitude's q, whose next term is under 1e-15. */
double earth_zone_area(double latitude) {
    double sine = sin(lesser(90, greater(-90, latitude)) * RADIANS), t = ECCENTRICITY_SQUARED * sine * sine;
    double series =
        1 + t * (2.0 / 3 + t * (3.0 / 5 + t * (4.0 / 7 + t * (5.0 / 9 + t * (6.0 / 11 + t * (7.0 / 13))))));
    return EQUATOR_RADIUS * EQUATOR_RADIUS * (1 - ECCENTRICITY_SQUARED) * RADIANS * sine * series;
}

/* Composite Gauss-Legendre quadrature. */
double earth_edge_area(trigon_point a, trigon_point b, double base) {
    if (a.x == b.x || a.y == b.y)
        return a.x == b.x ? 0 : (a.x - b.x) * (earth_zone_area(a.y) - base);
    int pieces = 1 + (int)(lesser(fabs(b.y - a.y), 180) / GAUSS_RISE);
    double rise = (b.y - a.y) / pieces, offset = rise * sqrt(0.15), sum = 0;
    for (int piece = 0; piece < pieces; piece++) {
        double middle = a.y + (piece + 0.5) * rise;
        sum += 8 * (earth_zone_area(middle) - base) +
               5 * ((earth_zone_area(middle - offset) - base) + (earth_zone_area(middle + offset) - base));
    }
    return (a.x - b.x) * sum / (18 * pieces);
}

typedef struct {
    trigon_point on_map, degrees;
} map_point;

static map_point map_point_at(const ground_map *map, trigon_point point) {
    return (map_point){point, map->to_degrees(map->data, point)};
}

/* The second place, with the longitude that is nearest to the first's. */
static trigon_point beside(map_point from, map_point to) {
    return (trigon_point){to.degrees.x + 360 * round((from.degrees.x - to.degrees.x) / 360), to.degrees.y};
}

static bool is_short(map_point from, map_point to) {
    trigon_point step = point_minus(beside(from, to), from.degrees);
    return fabs(step.x) <= SMOOTH_SPAN && fabs(step.y) <= SMOOTH_SPAN;
}

/* One step of Richardson extrapolation on each piece. */
// NOLINTNEXTLINE(misc-no-recursion): at most MOST_HALVINGS deep
static double curve_area(const ground_map *map, map_point a, map_point b, double base, int halvings) {
    map_point middle = map_point_at(map, point_between(a.on_map, b.on_map, 0.5));
    if (isnan(a.degrees.x + middle.degrees.x + b.degrees.x))
        return NAN;
    if (halvings < MOST_HALVINGS && !(is_short(a, middle) && is_short(middle, b)))
        return curve_area(map, a, middle, base, halvings + 1) +
               curve_area(map, middle, b, base, halvings + 1);
    double halves = earth_edge_area(a.degrees, beside(a, middle), base) +
                    earth_edge_area(middle.degrees, beside(middle, b), base);
    return halves + (halves - earth_edge_area(a.degrees, beside(a, b), base)) / 3;
}

double ground_edge_area(const ground_map *map, trigon_point a, trigon_point b, double base) {
    return curve_area(map, map_point_at(map, a), map_point_at(map, b), base, 0);
}
