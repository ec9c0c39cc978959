#include "core/space/earth.h"
#include "core/space/plane.h"

/* A little over the greatest radius of curvature, which is at the poles. */
#define GREATEST_RADIUS 6400000.0
/* Covers the rounding of a bound. */
#define BOUND_SHARE (1 - 1e-12)
/* In metres. */
#define FAR_OFF 9e6
#define ROUNDER 0x1.8p52
/* An edge of this many degrees is so nearly straight that it has one nearest point. */
#define SHORT_EDGE 0.5
/* In degrees. Over more, the least scale says little. */
#define MOST_ADVANCE 30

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

static inline double positive_part(double value) {
    return (value + fabs(value)) / 2;
}

/* Taylor's series, cut where it stays just under the sine. For 0 to 90 degrees. */
static inline double sine_at_least(double degrees) {
    double angle = degrees * RADIANS, square = angle * angle;
    return angle * (1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040))));
}

/* Lower bounds on the terms of the haversine formula, between a place and a box. */
typedef struct {
    double north;      /* degrees */
    double up, across; /* the sines of half the differences in latitude and in longitude */
    double parallel;   /* the cosine of the box's latitude */
} box_gap;

/* Has no branch, so that a loop over boxes is vectorised. Adding and taking away ROUNDER rounds to a whole
 * number. */
static inline box_gap gap_to_box(trigon_point from, trigon_box box) {
    double north = positive_part(greater(box.min.y - from.y, from.y - box.max.y));
    double offset = from.x - box_centre(box).x, turns = (offset * (1.0 / 360) + ROUNDER) - ROUNDER;
    double east = positive_part(fabs(offset - 360 * turns) - (box.max.x - box.min.x) / 2);
    return (box_gap){north, sine_at_least(north / 2), sine_at_least(east / 2),
                     sine_at_least(positive_part(90 - greater(-box.min.y, box.max.y)))};
}

/* No more than the meridian's radius of curvature anywhere within so many degrees of latitude of the place.
 */
static inline double least_meridian_radius(const earth_place *from, double degrees) {
    double least_sine = positive_part(fabs(from->normal.z) - degrees * RADIANS);
    return EQUATOR_RADIUS * (1 - ECCENTRICITY_SQUARED) *
           (1 + 1.5 * ECCENTRICITY_SQUARED * least_sine * least_sine);
}

/* No more than the radius of a parallel whose latitude has at least this cosine. */
static inline double least_parallel_radius(double cosine) {
    return cosine * EQUATOR_RADIUS * (1 + ECCENTRICITY_SQUARED / 2 * (1 - cosine * cosine));
}

/* A squared chord is that within a meridian, plus 4 r1 r2 sin^2(east / 2) for parallels of radii r1 and r2.
 * Each term is taken at its least. By Schur's comparison theorem, the path over a chord is no shorter than
 * the flattest arc that the ellipsoid has, whose length is a series cut short. */
static inline double chord_bound(const earth_place *from, box_gap gap) {
    double meridian = gap.up * least_meridian_radius(from, gap.north),
           radius = least_parallel_radius(gap.parallel);
    double half_squared = meridian * meridian + from->parallel_radius * radius * gap.across * gap.across;
    double x = half_squared * (1 / (GREATEST_RADIUS * GREATEST_RADIUS));
    return BOUND_SHARE * 2 * sqrt(half_squared) * (1 + x * (1.0 / 6 + x * (3.0 / 40 + x * (15.0 / 336))));
}

/* The haversine formula on the smallest sphere, which is the closer bound far off. */
static double sphere_bound(const earth_place *from, box_gap gap) {
    double haversine = gap.up * gap.up + from->parallel * gap.parallel * gap.across * gap.across;
    return 2 * LEAST_RADIUS * asin(sqrt(lesser(1, haversine)));
}

__attribute__((always_inline)) static inline void
bound_chords(const earth_place *from, const trigon_box *boxes, size_t count, double *restrict bounds) {
    for (size_t i = 0; i < count; i++)
        bounds[i] = chord_bound(from, gap_to_box(from->degrees, boxes[i]));
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void bound_chords_with_avx2(const earth_place *from,
                                                                   const trigon_box *boxes, size_t count,
                                                                   double *restrict bounds) {
    bound_chords(from, boxes, count, bounds);
}
#endif

void earth_box_bounds(const earth_place *from, const trigon_box *boxes, size_t count,
                      double *restrict bounds) {
#ifdef __x86_64__
    if (count > 1 && __builtin_cpu_supports("avx2"))
        bound_chords_with_avx2(from, boxes, count, bounds);
    else
#endif
        bound_chords(from, boxes, count, bounds);
    for (size_t i = 0; i < count; i++)
        if (!(bounds[i] < FAR_OFF))
            bounds[i] = boxes[i].min.x > boxes[i].max.x
                            ? INFINITY
                            : sphere_bound(from, gap_to_box(from->degrees, boxes[i]));
}

double earth_box_bound(const earth_place *from, trigon_box box) {
    double bound;
    earth_box_bounds(from, &box, 1, &bound);
    return bound;
}

/* A distance here is not quite the geodesic's, so a share is taken off that grows as their difference may. */
trigon_point earth_least_scale(const earth_place *from, double degrees) {
    double share = RADIANS * (1 - 1e-6 - 1e-4 * degrees);
    double cosine = sine_at_least(positive_part(90 - fabs(from->degrees.y) - degrees));
    return (trigon_point){share * least_parallel_radius(cosine),
                          share * least_meridian_radius(from, degrees)};
}

/* Bounds a path that gets so many degrees further along a normal. One that strays by a fiftieth more than
 * that in latitude is longer than the bound in any case. */
static double advance_bound(const earth_place *from, trigon_point normal, double degrees) {
    degrees = lesser(degrees, MOST_ADVANCE);
    trigon_point scale = earth_least_scale(from, 1.02 * degrees);
    double slope = point_length((trigon_point){normal.x * scale.y, normal.y * scale.x});
    return slope > 0 ? degrees * scale.x * scale.y / slope : 0;
}

/* A path ends either at the box's nearest turn round the globe, or at one that is further east or west. */
double earth_slab_bound(const earth_place *from, slab band, trigon_box box) {
    double offset = from->degrees.x - box_centre(box).x, turns = (offset * (1.0 / 360) + ROUNDER) - ROUNDER;
    double gap = slab_gap(band, (trigon_point){from->degrees.x - 360 * turns, from->degrees.y}) - 1e-12;
    double others = 360 - fabs(offset - 360 * turns) - (box.max.x - box.min.x) / 2;
    if (!(gap > 0 && others > 0))
        return 0;
    return lesser(advance_bound(from, band.normal, gap), advance_bound(from, (trigon_point){1, 0}, others));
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
