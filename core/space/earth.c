#include "core/space/earth.h"
#include "core/space/plane.h"

/* A little over the greatest radius of curvature, which is at the poles. */
#define GREATEST_RADIUS 6400000.0
/* Covers the rounding of a bound. */
#define BOUND_SHARE (1 - 1e-12)
/* An edge of this many degrees is so nearly straight that it has one nearest point. */
#define SHORT_EDGE 0.5

enum {
    MOST_HALVINGS = 16,
    REFINEMENTS = 3
};

static earth_vector vector_minus(earth_vector a, earth_vector b) {
    return (earth_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* start + factor x step. */
static earth_vector vector_along(earth_vector start, earth_vector step, double factor) {
    return (earth_vector){start.x + factor * step.x, start.y + factor * step.y, start.z + factor * step.z};
}

static double vector_dot(earth_vector a, earth_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

earth_place earth_place_of(trigon_point degrees) {
    double parallel = cos(degrees.y * RADIANS);
    earth_vector normal = {parallel * cos(degrees.x * RADIANS), parallel * sin(degrees.x * RADIANS),
                           sin(degrees.y * RADIANS)};
    double radius = EQUATOR_RADIUS / sqrt(1 - ECCENTRICITY_SQUARED * normal.z * normal.z);
    earth_vector position = {radius * normal.x, radius * normal.y,
                             radius * (1 - ECCENTRICITY_SQUARED) * normal.z};
    return (earth_place){degrees, position, normal, parallel, radius * parallel};
}

/* Approximates the geodesic by a circular arc that has the same chord, and whose angle is that between the
 * two surface normals. */
static double distance_between(const earth_place *a, const earth_place *b) {
    earth_vector chord = vector_minus(a->position, b->position), turn = vector_minus(a->normal, b->normal);
    double sine = lesser(1, sqrt(vector_dot(turn, turn)) / 2);
    return sqrt(vector_dot(chord, chord)) * (sine > 0 ? asin(sine) / sine : 1);
}

double earth_point_distance(const earth_place *from, trigon_point degrees) {
    earth_place to = earth_place_of(degrees);
    return distance_between(from, &to);
}

/* Taylor's series, cut where it stays just under the sine. For 0 to 90 degrees. */
static double sine_at_least(double degrees) {
    double angle = degrees * RADIANS, square = angle * angle;
    return angle * (1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040))));
}

/* The degrees of longitude between a meridian and a box. */
static inline double longitude_gap(double longitude, trigon_box box) {
    double offset = fabs(longitude - box_centre(box).x);
    offset = offset <= 540 ? lesser(offset, fabs(offset - 360)) : fabs(remainder(offset, 360));
    return greater(0, offset - (box.max.x - box.min.x) / 2);
}

/* A squared chord is that within a meridian, plus 4 r1 r2 sin^2(east / 2) for parallels of radii r1 and r2.
 * Each term is taken at its least. By Schur's comparison theorem, the path over a chord is no shorter than
 * the flattest arc that the ellipsoid has. Far off, the haversine formula on the smallest sphere is closer.
 */
double earth_box_bound(const earth_place *from, trigon_box box) {
    double north = greater(0, greater(box.min.y - from->degrees.y, from->degrees.y - box.max.y));
    double up = sine_at_least(north / 2), across = sine_at_least(longitude_gap(from->degrees.x, box) / 2);
    double parallel = sine_at_least(greater(0, 90 - greater(-box.min.y, box.max.y)));
    double least_sine = greater(0, fabs(from->normal.z) - north * RADIANS);
    double meridian = up * EQUATOR_RADIUS * (1 - ECCENTRICITY_SQUARED) *
                      (1 + 1.5 * ECCENTRICITY_SQUARED * least_sine * least_sine);
    double radius = parallel * EQUATOR_RADIUS * (1 + ECCENTRICITY_SQUARED / 2 * (1 - parallel * parallel));
    double half_squared = meridian * meridian + from->parallel_radius * radius * across * across;
    double x = half_squared * (1 / (GREATEST_RADIUS * GREATEST_RADIUS));
    if (x < 0.25)
        return BOUND_SHARE * 2 * sqrt(half_squared) * (1 + x * (1.0 / 6 + x * (3.0 / 40 + x * (15.0 / 336))));
    return 2 * LEAST_RADIUS * asin(sqrt(lesser(1, up * up + from->parallel * parallel * across * across)));
}

/* Minimises the squared chord to the edge by Newton's method, starting from the middle. The derivatives come
 * from the parabola through the edge's ends and middle. The second-order term matters when a pole is about as
 * near as the point, since edges curve sharply there. */
static double short_edge_distance(const earth_place *from, trigon_point a, trigon_point b) {
    earth_place start = earth_place_of(a), end = earth_place_of(b);
    earth_place at = earth_place_of(point_between(a, b, 0.5));
    earth_vector chord = vector_minus(end.position, start.position);
    earth_vector quarter_bend =
        vector_minus(vector_minus(end.position, at.position), vector_minus(at.position, start.position));
    double least = lesser(distance_between(from, &start), distance_between(from, &end)), share = 0.5;
    for (int round = 0; round < REFINEMENTS; round++) {
        earth_vector gap = vector_minus(from->position, at.position);
        earth_vector tangent = vector_along(chord, quarter_bend, 4 * (share - 0.5));
        double curvature = vector_dot(tangent, tangent) - 4 * vector_dot(gap, quarter_bend);
        if (!(curvature > 0))
            break;
        double next = lesser(1, greater(0, share + vector_dot(gap, tangent) / curvature));
        if (next == share)
            break;
        share = next;
        at = share == 0 ? start : share == 1 ? end : earth_place_of(point_between(a, b, share));
    }
    return lesser(least, distance_between(from, &at));
}

double earth_edge_distance(const earth_place *from, trigon_point a, trigon_point b, double limit,
                           size_t *steps) {
    trigon_point pending[MOST_HALVINGS + 1][2] = {{a, b}};
    double least = INFINITY;
    for (size_t depth = 1; depth > 0; *steps += 8) {
        depth--;
        a = pending[depth][0];
        b = pending[depth][1];
        if (earth_box_bound(from, box_of_segment(a, b)) > lesser(least, limit))
            continue;
        if (greater(fabs(b.x - a.x), fabs(b.y - a.y)) <= SHORT_EDGE || depth + 2 > MOST_HALVINGS) {
            least = lesser(least, short_edge_distance(from, a, b));
            *steps += 64;
            continue;
        }
        trigon_point middle = point_between(a, b, 0.5);
        bool a_first = earth_box_bound(from, box_of_segment(a, middle)) <
                       earth_box_bound(from, box_of_segment(middle, b));
        for (size_t half = 0; half < 2; half++) {
            pending[depth + half][0] = half == a_first ? a : middle;
            pending[depth + half][1] = half == a_first ? middle : b;
        }
        depth += 2;
    }
    return least;
}
