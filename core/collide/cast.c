#include "core/collide/cast.h"
#include "core/collide/minkowski_walk.h"
#include "core/exact/offset.h"

#include <float.h>

/* Of a rounded distance, relative to the sum of the lengths that it comes from. */
#define LENGTH_ERROR (64 * ROUNDING)

static const trigon_point origin = {0, 0};

/* The ray, clipped by half-planes. OVERLAPPING means that it meets the relative interior of the difference.
 */
typedef struct {
    relation kind;
    double time;
} clipped_ray;

/* The difference lies left of the edge through on_a - on_b. If it lies wholly on that line, the line does not
 * bound its relative interior. */
__attribute__((always_inline)) static inline void clip(clipped_ray *ray, directed_line edge,
                                                       trigon_point on_a, trigon_point on_b,
                                                       directed_line move, bool is_flat) {
    double before = offset_cross(edge, (exact_offset){.gap = {on_a, on_b}});
    if (before > 0)
        return;
    double after = offset_cross(edge, (exact_offset){{on_a, on_b}, move});
    if (before < 0 && after < 0)
        ray->kind = APART;
    else if (after <= 0 && !is_flat && ray->kind == OVERLAPPING)
        ray->kind = TOUCHING;
    if (before < 0 && after >= 0)
        ray->time = greater(ray->time, before / (before - after));
}

/* A difference with no area has no edges to close its ends. Its box does that. */
static void clip_by_box(clipped_ray *ray, const convex_cell *a, const convex_cell *b, directed_line move) {
    trigon_box of_a = box_of_points(a->points, a->count), of_b = box_of_points(b->points, b->count);
    bool is_level = of_a.min.y == of_a.max.y && of_b.min.y == of_b.max.y;
    bool is_upright = of_a.min.x == of_a.max.x && of_b.min.x == of_b.max.x;
    clip(ray, (directed_line){origin, {1, 0}}, of_a.min, of_b.max, move, is_level);
    clip(ray, (directed_line){origin, {-1, 0}}, of_a.max, of_b.min, move, is_level);
    clip(ray, (directed_line){origin, {0, -1}}, of_a.min, of_b.max, move, is_upright);
    clip(ray, (directed_line){origin, {0, 1}}, of_a.max, of_b.min, move, is_upright);
}

/* The separating axis test, on the difference's edges and on the move. Leaves out the radii, and the flags
 * that say what is interior to the shapes. */
static clipped_ray cast_cores(const convex_cell *a, const convex_cell *b, directed_line move) {
    bool is_flat =
        a->count < 3 && b->count < 3 &&
        cross_sign(a->points[0], a->points[a->count - 1], b->points[0], b->points[b->count - 1]) == 0;
    bool moves = !point_equal(move.from, move.to);
    clipped_ray ray = {OVERLAPPING, 0};
    bool seen[3] = {false, false, false}; /* corners right of the move, on its line, and left of it */
    for (minkowski_walk walk = minkowski_walk_start(a, b); walk.left > 0 && ray.kind != APART;) {
        minkowski_step step = minkowski_walk_next(&walk);
        clip(&ray, step.along, step.on_a, step.on_b, move, is_flat);
        seen[moves ? 1 + cross_sign(move.from, move.to, step.on_b, step.on_a) : 1] = true;
    }
    if (is_flat)
        clip_by_box(&ray, a, b, move);
    if (seen[0] != seen[2] && ray.kind != APART)
        ray.kind = seen[1] ? TOUCHING : APART;
    return ray;
}

/* As get_span in convex.c: a point or an edge that is interior to the shape or, for the count, a segment. */
static bool get_interior(const convex_cell *cell, uint32_t index, trigon_point ends[2], convex_cell *span) {
    if (index == cell->count) {
        *span = *cell;
        return cell->count == 2;
    }
    ends[0] = cell->points[index];
    ends[1] = cell->points[convex_next(cell, index)];
    *span = (convex_cell){.points = ends, .count = cell->count > 2 ? 2 : 1};
    return cell->open[index];
}

/* For cells that touch, and are not both polygons: whether they do so on a cut or at a joint of a line. */
static void cast_interiors(const convex_cell *a, const convex_cell *b, directed_line move, clipped_ray *ray) {
    trigon_point ends[2][2];
    convex_cell of_a, of_b;
    for (uint32_t i = 0; i <= a->count; i++)
        for (uint32_t j = 0; j <= b->count && get_interior(a, i, ends[0], &of_a); j++) {
            if (!get_interior(b, j, ends[1], &of_b))
                continue;
            clipped_ray found = cast_cores(&of_a, &of_b, move);
            if (found.kind == OVERLAPPING && (ray->kind != OVERLAPPING || found.time < ray->time))
                *ray = found;
        }
}

/* When the ray comes within the reach of a corner that it is known to come that near to. */
static double time_at_corner(trigon_point corner, trigon_point move, double reach, bool is_tangent) {
    double square = point_dot(move, move), across = point_cross(move, corner);
    double half_chord = is_tangent ? 0 : sqrt(greater(0, reach * reach * square - across * across));
    return (point_dot(move, corner) - half_chord) / square;
}

/* When the ray comes within the reach of an edge between its ends, or infinity. */
static double time_at_edge(const minkowski_step *step, directed_line move, double reach) {
    trigon_point along = line_vector(step->along), start = point_minus(step->on_b, step->on_a);
    double length = point_length(along), closing = offset_cross(step->along, (exact_offset){.gap = move});
    if (!(closing > 0))
        return INFINITY;
    double excess = -point_cross(along, start) - reach * length;
    double slack = LENGTH_ERROR * length * (taxicab_length(start) + reach);
    if (excess < -slack || excess > closing + slack)
        return INFINITY;
    double time = greater(0, lesser(1, excess / closing));
    double ahead = point_dot(along, point_along(start, line_vector(move), time));
    return ahead >= -slack && ahead <= length * length + slack ? time : INFINITY;
}

static int least_sign(int one, int other) {
    return one < other ? one : other;
}

/* For cores that are apart at the start: the sign of the least distance, less the reach, between the ray and
 * the difference's outline, if they do not cross. *time is when that reach is first met, or infinity. */
static int cast_outline(const convex_cell *a, const convex_cell *b, directed_line move, exact_reach reach,
                        double *time) {
    double length = reach.terms[0] + reach.terms[1] + reach.terms[2];
    bool moves = !point_equal(move.from, move.to);
    int least = 1;
    *time = INFINITY;
    for (minkowski_walk walk = minkowski_walk_start(a, b); walk.left > 0 && !(least < 0 && *time == 0);) {
        minkowski_step step = minkowski_walk_next(&walk);
        int at_start = offset_distance_sign(step.along, (exact_offset){.gap = {step.on_a, step.on_b}}, reach);
        least = least_sign(least, at_start);
        *time = at_start <= 0 ? 0 : *time;
        if (!moves)
            continue;
        int at_end = offset_distance_sign(step.along, (exact_offset){{step.on_a, step.on_b}, move}, reach);
        int at_corner = offset_distance_sign(move, (exact_offset){.gap = {step.on_b, step.on_a}}, reach);
        least = least_sign(least, least_sign(at_end, at_corner));
        *time = lesser(*time, at_end <= 0 ? 1 : INFINITY);
        *time = lesser(*time, time_at_edge(&step, move, length));
        if (at_corner <= 0) {
            double at =
                time_at_corner(point_minus(step.on_a, step.on_b), line_vector(move), length, at_corner == 0);
            *time = lesser(*time, greater(0, lesser(1, at)));
        }
    }
    return least;
}

relation convex_cast(const convex_cell *a, const convex_cell *b, directed_line move, double *time) {
    clipped_ray ray = cast_cores(a, b, move);
    bool has_interiors = !a->boundary_only && !b->boundary_only;
    if (a->radius + b->radius == 0) {
        if (ray.kind == TOUCHING && has_interiors && (a->count < 3 || b->count < 3))
            cast_interiors(a, b, move, &ray);
    } else if (ray.kind == APART || ray.time > 0) {
        double reached = INFINITY;
        int sign = cast_outline(a, b, move, (exact_reach){{a->radius, b->radius}}, &reached);
        ray = ray.kind == APART ? (clipped_ray){(relation)(TOUCHING - sign), reached}
                                : (clipped_ray){OVERLAPPING, lesser(reached, ray.time)};
    } else {
        ray.kind = OVERLAPPING;
    }
    *time = ray.time;
    return ray.kind == OVERLAPPING && !has_interiors ? TOUCHING : ray.kind;
}

static void keep_nearer(closest_approach *closest, double square, double time, double slack) {
    double distance = sqrt(square);
    if (distance < closest->distance - slack ||
        (distance <= closest->distance + slack && time < closest->time))
        closest->time = time;
    closest->distance = lesser(distance, closest->distance);
}

bool convex_approach(const convex_cell *a, const convex_cell *b, directed_line move, double within,
                     closest_approach *closest) {
    trigon_point end = line_vector(move);
    bool moves = !point_equal(end, origin);
    double least = INFINITY, size = taxicab_length(end) + a->radius + b->radius, slack = 0;
    *closest = (closest_approach){.distance = INFINITY};
    for (minkowski_walk walk = minkowski_walk_start(a, b); walk.left > 0;) {
        minkowski_step step = minkowski_walk_next(&walk);
        trigon_point corner = point_minus(step.on_a, step.on_b), start = point_minus(origin, corner);
        trigon_point along = line_vector(step.along);
        double share = point_dot(start, along) / greater(point_dot(along, along), DBL_MIN);
        trigon_point across = point_along(start, along, -greater(0, lesser(share, 1)));
        double square = point_dot(across, across);
        least = lesser(square, least);
        slack = greater(slack, LENGTH_ERROR * (size + taxicab_length(corner) + taxicab_length(along)));
        if (!moves)
            continue;
        keep_nearer(closest, square, 0, slack / 16);
        keep_nearer(closest, segment_distance_squared(origin, end, corner),
                    segment_nearest_share(origin, end, corner), slack / 16);
        keep_nearer(closest, segment_distance_squared(origin, along, point_along(start, end, 1)), 1,
                    slack / 16);
    }
    double distance = lesser(sqrt(least), closest->distance) - a->radius - b->radius, unused = 0;
    closest->distance = lesser(within, greater(distance, DBL_MIN));
    if (fabs(distance - within) > slack + LENGTH_ERROR * within)
        return distance < within;
    return cast_outline(a, b, move, (exact_reach){{a->radius, b->radius, within}}, &unused) <= 0;
}
