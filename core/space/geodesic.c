#include "core/space/geodesic.h"

#include <math.h>

#define POLAR_RADIUS (EQUATOR_RADIUS * (1 - FLATTENING))
/* Up to this many metres, earth_point_distance is within 0.01 mm. */
#define SHORT_PATH 20000
#define MOST_ROUNDS 100

/* The sine and cosine of an angle. */
typedef struct {
    double sine, cosine;
} angle;

static angle reduced_latitude(double degrees) {
    double sine = (1 - FLATTENING) * sin(degrees * RADIANS), cosine = cos(degrees * RADIANS);
    double length = sqrt(sine * sine + cosine * cosine);
    return (angle){sine / length, cosine / length};
}

/* `arc` is the path on the auxiliary sphere, `tilt` the squared cosine of its azimuth at the equator, and
 * `middle` the cosine of twice the arc from the equator to its middle. */
static double length_of_arc(angle arc, double tilt, double middle) {
    double u = tilt * ECCENTRICITY_SQUARED / (1 - ECCENTRICITY_SQUARED);
    double a = 1 + u / 16384 * (4096 + u * (-768 + u * (320 - 175 * u)));
    double b = u / 1024 * (256 + u * (-128 + u * (74 - 47 * u)));
    double third = b / 6 * middle * (4 * arc.sine * arc.sine - 3) * (4 * middle * middle - 3);
    double shortfall = b * arc.sine * (middle + b / 4 * (arc.cosine * (2 * middle * middle - 1) - third));
    return POLAR_RADIUS * a * (atan2(arc.sine, arc.cosine) - shortfall);
}

/* Vincenty's inverse method (1975), which fails to converge only near the antipode. */
double geodesic_distance(const earth_place *from, trigon_point degrees) {
    double estimate = earth_point_distance(from, degrees);
    if (estimate <= SHORT_PATH)
        return estimate;
    angle a = reduced_latitude(from->degrees.y), b = reduced_latitude(degrees.y);
    double east = remainder(degrees.x - from->degrees.x, 360) * RADIANS, turn = east;
    for (int round = 0; round < MOST_ROUNDS && fabs(turn) <= M_PI; round++) {
        double across = b.cosine * sin(turn), up = a.cosine * b.sine - a.sine * b.cosine * cos(turn);
        angle arc = {sqrt(across * across + up * up), a.sine * b.sine + a.cosine * b.cosine * cos(turn)};
        double azimuth = arc.sine > 0 ? a.cosine * across / arc.sine : 0, tilt = 1 - azimuth * azimuth;
        double middle = tilt > 0 ? arc.cosine - 2 * a.sine * b.sine / tilt : 0;
        double c = FLATTENING / 16 * tilt * (4 + FLATTENING * (4 - 3 * tilt));
        double swept = atan2(arc.sine, arc.cosine) +
                       c * arc.sine * (middle + c * arc.cosine * (2 * middle * middle - 1));
        double next = east + (1 - c) * FLATTENING * azimuth * swept;
        if (fabs(next - turn) < 1e-12)
            return length_of_arc(arc, tilt, middle);
        turn = next;
    }
    return estimate;
}

/* Vincenty's direct method. */
trigon_point geodesic_destination(trigon_point degrees, double azimuth, double metres) {
    const double ratio = 1 - FLATTENING;
    double reduced = atan2(ratio * sin(degrees.y * RADIANS), cos(degrees.y * RADIANS));
    double up = sin(reduced), out = cos(reduced), east = sin(azimuth), north = cos(azimuth);
    double start = atan2(up, out * north), crossing = out * east, tilt = 1 - crossing * crossing;
    double u = tilt * ECCENTRICITY_SQUARED / (ratio * ratio);
    double a = 1 + u / 16384 * (4096 + u * (-768 + u * (320 - 175 * u)));
    double b = u / 1024 * (256 + u * (-128 + u * (74 - 47 * u)));
    double first = metres / (EQUATOR_RADIUS * ratio * a), arc = first, sine = 0, cosine = 1, middle = 0;
    for (int round = 0; round < 8; round++) {
        sine = sin(arc), cosine = cos(arc), middle = cos(2 * start + arc);
        double third = b / 6 * middle * (4 * sine * sine - 3) * (4 * middle * middle - 3);
        double next = first + b * sine * (middle + b / 4 * (cosine * (2 * middle * middle - 1) - third));
        if (fabs(next - arc) <= 1e-15)
            break;
        arc = next;
    }
    double across = up * sine - out * cosine * north;
    double latitude =
        atan2(up * cosine + out * sine * north, ratio * sqrt(crossing * crossing + across * across));
    double c = FLATTENING / 16 * tilt * (4 + FLATTENING * (4 - 3 * tilt));
    double longitude = atan2(sine * east, out * cosine - up * sine * north) -
                       (1 - c) * FLATTENING * crossing *
                           (arc + c * sine * (middle + c * cosine * (2 * middle * middle - 1)));
    return (trigon_point){degrees.x + longitude / RADIANS, latitude / RADIANS};
}
