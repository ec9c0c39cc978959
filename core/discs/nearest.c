/* The nearest disc, by branch and bound in a k-d tree. Chords give the lower bounds. */
#include "core/discs/query.h"
#include "core/exact/coordinates.h"
#include "core/exact/distance.h"
#include "core/exact/expansion.h"
#include "core/space/geodesic.h"
#include "core/space/plane.h"

/* Covers the rounding of a square, so that no node is passed over that holds a tie. */
#define SLACK (1 + 0x1p-40)

typedef struct {
    const disc_index *index;
    const uint64_t *mask;
    trigon_nearest_options options;
    earth_place place; /* in the plane, only its position is set */
    double best;
    double reach; /* no disc beyond it can win or tie */
    uint32_t region;
    size_t steps;
} disc_search;

/* The least coordinate that is no less than the true distance, as for an edge. */
static double distance_rounded_up(const region_disc *disc, trigon_point point) {
    trigon_point centre = disc->centre, origin = {0, 0}, rim = {disc->radius, 0};
    double squares[CROSS_TERMS], radii[CROSS_TERMS], power[2 * CROSS_TERMS];
    size_t count = expansion_dot(centre, point, centre, point, squares);
    count = expansion_add(squares, count, radii, expansion_dot(origin, rim, rim, origin, radii), power);
    if (expansion_sign(power, count) <= 0)
        return 0;
    double distance =
        expansion_estimate(power, count) / (point_length(point_minus(point, centre)) + disc->radius);
    distance = greater(distance, TRIGON_MIN_MAGNITUDE);
    while (distance_sign(centre, point, disc->radius, distance) > 0)
        distance = nextafter(distance, INFINITY);
    while (distance > TRIGON_MIN_MAGNITUDE &&
           distance_sign(centre, point, disc->radius, nextafter(distance, 0)) <= 0)
        distance = nextafter(distance, 0);
    return distance;
}

static void narrow(disc_search *search, double distance) {
    search->reach = search->options.metres ? distance + 2 / STEPS_A_METRE : distance;
}

static void measure(disc_search *search, const disc_ball *ball) {
    const region_disc *disc = &search->index->discs[ball->disc];
    earth_vector at = search->place.position;
    double limit = search->options.limit;
    double distance =
        search->options.metres
            ? round_metres(greater(0, geodesic_distance(&search->place, disc->degrees) - disc->radius), limit)
            : distance_rounded_up(disc, (trigon_point){at.x, at.y});
    search->steps += 32;
    if (distance <= limit &&
        (distance < search->best || (distance == search->best && disc->region < search->region))) {
        search->best = distance;
        search->region = disc->region;
        narrow(search, distance);
    }
}

static inline bool is_in_reach(const disc_search *search, double square, double radius) {
    return square <= (search->reach + radius) * (search->reach + radius) * SLACK;
}

/* Measures the likeliest ball first, which seldom leaves another in reach. */
static void search_leaf(disc_search *search, const disc_ball *balls, size_t count) {
    double squares[KD_LEAF_BALLS], least = INFINITY;
    size_t likeliest = 0;
    for (size_t i = 0; i < count; i++) {
        squares[i] = mask_admits(search->mask, balls[i].region)
                         ? ball_chord_squared(balls + i, search->place.position)
                         : NAN;
        likeliest = squares[i] < least ? i : likeliest;
        least = lesser(squares[i], least);
    }
    if (least < INFINITY && is_in_reach(search, least, balls[likeliest].radius))
        measure(search, balls + likeliest);
    for (size_t i = 0; i < count; i++)
        if (i != likeliest && is_in_reach(search, squares[i], balls[i].radius))
            measure(search, balls + i);
}

typedef struct {
    size_t node, first, count;
    double square; /* of the distance to its box */
} subtree;

static inline subtree subtree_at(const kd_tree *tree, earth_vector from, size_t at, size_t first,
                                 size_t count) {
    const kd_node *node = &tree->nodes[at];
    double x = from.x - greater(node->min[0], lesser(from.x, node->max[0]));
    double y = from.y - greater(node->min[1], lesser(from.y, node->max[1]));
    double z = from.z - greater(node->min[2], lesser(from.z, node->max[2]));
    return (subtree){at, first, count, x * x + y * y + z * z};
}

static void search_tree(disc_search *search, const kd_tree *tree) {
    earth_vector from = search->place.position;
    subtree pending[KD_MOST_DEPTH + 1];
    pending[0] = subtree_at(tree, from, 0, 0, tree->count);
    for (size_t depth = 1; depth > 0; search->steps += 2) {
        subtree next = pending[--depth];
        if (!is_in_reach(search, next.square, tree->nodes[next.node].radius))
            continue;
        if (next.count <= KD_LEAF_BALLS) {
            search_leaf(search, tree->balls + next.first, next.count);
            continue;
        }
        size_t half = next.count / 2;
        subtree low = subtree_at(tree, from, 2 * next.node + 1, next.first, half);
        subtree high = subtree_at(tree, from, 2 * next.node + 2, next.first + half, next.count - half);
        bool low_first = low.square <= high.square;
        pending[depth + low_first] = low;
        pending[depth + !low_first] = high;
        depth += 2;
    }
}

static trigon_status check_units(trigon_context *context, index_view view, bool metres) {
    const disc_index *index = &view.index->discs;
    if (index->centres[metres].count == index->count)
        return TRIGON_OK;
    for (const region_disc *disc = index->discs; disc < index->discs + index->count; disc++) {
        if (disc->in_metres == metres || !mask_admits(view.mask, disc->region))
            continue;
        if (disc->radius > 0)
            return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED,
                                "the circle at [%.9g,%.9g] has a `%s`, so the distance to it needs `%s`",
                                disc->centre.x, disc->centre.y, metres ? "radius" : "radius_m",
                                metres ? "nearest" : "nearest_m");
        if (isnan(disc->degrees.x))
            return CONTEXT_FAIL(
                context, TRIGON_UNSUPPORTED,
                "distances in metres need longitude and latitude, or a known `crs`, but there is a "
                "place at [%.9g,%.9g]",
                disc->centre.x, disc->centre.y);
    }
    return context_spend(context, index->count);
}

trigon_status discs_locate_nearest(trigon_context *context, index_view view, trigon_nearest_options options,
                                   const trigon_point *points, size_t count, int32_t *regions,
                                   double *distances) {
    TRY(check_units(context, view, options.metres));
    const kd_tree *tree = &view.index->discs.centres[options.metres];
    disc_search search = {&view.index->discs, view.mask, .options = options};
    for (size_t i = 0; tree->count > 0 && i < count; i++) {
        trigon_point point = options.metres ? degrees_of(view.ground, points[i]) : point_flush(points[i]);
        if (isnan(point.x) || isnan(point.y))
            continue;
        search.place =
            options.metres ? earth_place_of(point) : (earth_place){.position = {point.x, point.y, 0}};
        search.region = (uint32_t)regions[i];
        search.best = regions[i] < 0 ? INFINITY : distances[i];
        search.steps = 8;
        narrow(&search, lesser(search.best, options.limit));
        search_tree(&search, tree);
        regions[i] = (int32_t)search.region;
        distances[i] = regions[i] < 0 ? NAN : search.best;
        TRY(context_spend(context, search.steps));
    }
    return TRIGON_OK;
}
