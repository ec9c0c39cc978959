#include "core/space/length.h"
#include "core/space/plane.h"

/* The spans, in degrees, up to which the midpoint rule and the three-point rule are good to 1e-9. */
#define MIDPOINT_SPAN 0.005
#define GAUSS_SPAN 5.0
/* In metres: an edge on a map that is as long as its geodesic, and one for which one halving is enough. */
#define STRAIGHT_LENGTH 500.0
#define SMOOTH_LENGTH 50000.0

enum {
    MOST_PIECES = 1024,
    MOST_HALVINGS = 12
};

/* The length that a step in degrees would have if the ellipsoid's scale were everywhere that of `latitude`.
 */
static double step_length(trigon_point step, double latitude) {
    double cosine = cos(latitude * RADIANS);
    double flatness = 1 - ECCENTRICITY_SQUARED * (1 - cosine * cosine);
    double east = step.x * cosine, north = step.y * (1 - ECCENTRICITY_SQUARED) / flatness;
    return EQUATOR_RADIUS * RADIANS * sqrt((east * east + north * north) / flatness);
}

/* Composite Gauss-Legendre quadrature. */
double earth_edge_length(trigon_point a, trigon_point b) {
    trigon_point step = point_minus(b, a);
    double span = greater(fabs(step.x), fabs(step.y));
    if (!(span > MIDPOINT_SPAN) || step.y == 0)
        return step_length(step, a.y + step.y / 2);
    int pieces = (int)lesser(ceil(span / GAUSS_SPAN), MOST_PIECES);
    double rise = step.y / pieces, offset = rise * sqrt(0.15), sum = 0;
    for (int piece = 0; piece < pieces; piece++) {
        double middle = a.y + (piece + 0.5) * rise;
        sum += 8 * step_length(step, middle) +
               5 * (step_length(step, middle - offset) + step_length(step, middle + offset));
    }
    return sum / (18 * pieces);
}

typedef struct {
    ground_place start, end;
    int halvings;
} map_piece;

static double chord_arc(const ground_place *from, const ground_place *to) {
    return earth_point_distance(&from->earth, to->earth.degrees);
}

/* Sums geodesics between points of the edge, with one step of Richardson extrapolation on each piece. */
double ground_edge_length(const ground_map *map, trigon_point a, trigon_point b) {
    map_piece pending[MOST_HALVINGS + 1];
    pending[0].halvings = 0;
    if (!ground_place_of(map, a, &pending[0].start) || !ground_place_of(map, b, &pending[0].end))
        return NAN;
    double sum = 0;
    for (size_t depth = 1; depth > 0;) {
        map_piece piece = pending[--depth];
        double whole = chord_arc(&piece.start, &piece.end);
        /* Two ends that are close on the ground may lie on opposite sides of the map. */
        if (whole <= STRAIGHT_LENGTH && fabs(piece.start.earth.degrees.x - piece.end.earth.degrees.x) < 0.1 &&
            point_length(point_minus(piece.end.point, piece.start.point)) <= 100 * STRAIGHT_LENGTH) {
            sum += whole;
            continue;
        }
        ground_place middle;
        if (!ground_place_of(map, point_between(piece.start.point, piece.end.point, 0.5), &middle))
            return NAN;
        double halves = chord_arc(&piece.start, &middle) + chord_arc(&middle, &piece.end);
        if (halves <= SMOOTH_LENGTH || piece.halvings == MOST_HALVINGS) {
            sum += halves + (halves - whole) / 3;
            continue;
        }
        pending[depth++] = (map_piece){middle, piece.end, piece.halvings + 1};
        pending[depth++] = (map_piece){piece.start, middle, piece.halvings + 1};
    }
    return sum;
}
