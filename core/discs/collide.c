/* The discs that each body meets. In the plane that is exact. A cell meets a disc in metres if it holds the
 * centre, or if its outline comes within the radius. */
#include "core/collide/body.h"
#include "core/discs/query.h"
#include "core/space/geodesic.h"
#include "core/space/plane.h"

enum {
    CURVE_SAMPLES = 16,
    GOLDEN_ROUNDS = 56,
    DISTANCE_STEPS = 16
};

#define GOLDEN 0.6180339887498949

/* The edge from a to b or, with a radius, the circle round a. */
typedef struct {
    trigon_point a, b;
    double radius;
} cell_curve;

typedef struct {
    const ground_map *ground;
    earth_place centre;
    double reach;
    size_t steps;
} earth_disc;

static double distance_at(earth_disc *disc, cell_curve curve, double share) {
    double turn = 2 * M_PI * share;
    trigon_point point = curve.radius > 0
                             ? point_along(curve.a, (trigon_point){cos(turn), sin(turn)}, curve.radius)
                             : point_between(curve.a, curve.b, lesser(1, greater(0, share)));
    trigon_point degrees = degrees_of(disc->ground, point);
    disc->steps += DISTANCE_STEPS;
    return isnan(degrees.x) ? INFINITY : geodesic_distance(&disc->centre, degrees);
}

/* Golden-section search. */
static bool dips_into(earth_disc *disc, cell_curve curve, double low, double high) {
    double left = high - GOLDEN * (high - low), right = low + GOLDEN * (high - low);
    double at_left = distance_at(disc, curve, left), at_right = distance_at(disc, curve, right);
    for (int round = 0; round < GOLDEN_ROUNDS && lesser(at_left, at_right) >= disc->reach; round++)
        if (at_left < at_right) {
            high = right;
            right = left;
            at_right = at_left;
            at_left = distance_at(disc, curve, left = high - GOLDEN * (high - low));
        } else {
            low = left;
            left = right;
            at_left = at_right;
            at_right = distance_at(disc, curve, right = low + GOLDEN * (high - low));
        }
    return lesser(at_left, at_right) < disc->reach;
}

/* Samples the curve, and searches round each sample that is no further than its neighbours. */
static bool curve_meets(earth_disc *disc, cell_curve curve) {
    const double step = 1.0 / CURVE_SAMPLES;
    double before = INFINITY, here = distance_at(disc, curve, 0);
    if (curve.radius == 0 && curve.a.x == curve.b.x && curve.a.y == curve.b.y)
        return here < disc->reach;
    for (int i = 0; i <= CURVE_SAMPLES; i++) {
        double after = i < CURVE_SAMPLES ? distance_at(disc, curve, (i + 1) * step) : INFINITY;
        if (here < disc->reach ||
            (here <= lesser(before, after) && here < INFINITY &&
             dips_into(disc, curve, greater(0, (i - 1) * step), lesser(1, (i + 1) * step))))
            return true;
        before = here;
        here = after;
    }
    return false;
}

static bool meets_in_plane(const convex_cell *cell, trigon_box box, trigon_point centre, double radius) {
    static const bool open = true;
    return boxes_meet(box, box_widen((trigon_box){centre, centre}, radius)) &&
           convex_relate(&(convex_cell){&centre, &open, 1, false, radius}, cell) != APART;
}

static bool meets_on_earth(const convex_cell *cell, trigon_box box, const region_disc *disc,
                           earth_disc *earth) {
    for (int most = !earth->ground, turns = -most; turns <= most; turns++)
        if (meets_in_plane(cell, box, (trigon_point){disc->centre.x + 360 * turns, disc->centre.y}, 0))
            return true;
    for (uint32_t i = 0; i < (cell->count == 2 ? 1 : cell->count); i++) {
        cell_curve curve = {cell->points[i], cell->points[convex_next(cell, i)], cell->radius};
        trigon_box near = box_widen(box_of_segment(curve.a, curve.b), curve.radius);
        bool may_meet = earth->ground ? boxes_meet(near, disc_box(disc))
                                      : earth_box_bound(&earth->centre, near) <= earth->reach;
        if (may_meet && curve_meets(earth, curve))
            return true;
    }
    return false;
}

typedef struct {
    index_view view;
    const trigon_body *bodies;
    cell_lists lists;
} collide_job;

static void job_free(collide_job *job) {
    cell_lists_free(&job->lists);
}

static trigon_status meets_disc(trigon_context *context, collide_job *job, const placed_body *body,
                                const region_disc *disc, bool *meets) {
    index_vector *cells = &job->lists.of_b;
    earth_disc earth = {job->view.ground, .reach = disc->radius + RIM_METRES};
    if (disc->in_metres)
        earth.centre = earth_place_of(disc->degrees);
    trigon_box box = disc_box(disc);
    for (int most = disc->in_metres && !earth.ground, turns = -most; turns <= most && !*meets; turns++) {
        trigon_box moved = {{box.min.x + 360 * turns, box.min.y}, {box.max.x + 360 * turns, box.max.y}};
        TRY(body_find_cells(context, body, moved, cells));
        for (size_t i = 0; i < cells->count && !*meets; i++) {
            convex_cell cell = body_cell(body, cells->items[i]);
            trigon_box around = body->boxes[cells->items[i]];
            earth.steps = cell.count;
            *meets = disc->in_metres ? meets_on_earth(&cell, around, disc, &earth)
                                     : meets_in_plane(&cell, around, disc->centre, disc->radius);
            TRY(context_spend(context, earth.steps));
        }
    }
    return TRIGON_OK;
}

static trigon_status match_body(trigon_context *context, void *data, size_t number, index_vector *regions) {
    collide_job *job = data;
    SCOPED_BY(placed_body_free) placed_body body = {0};
    TRY(body_place_numbered(context, job->bodies, number, &body));
    TRY(discs_find_in_box(context, job->view, body.box, &job->lists.of_a));
    for (size_t i = 0; i < job->lists.of_a.count; i++) {
        const region_disc *disc = &job->view.index->discs.discs[job->lists.of_a.items[i]];
        bool meets = false;
        TRY(meets_disc(context, job, &body, disc, &meets));
        if (meets)
            TRY(VECTOR_PUSH(context, regions, disc->region));
    }
    return TRIGON_OK;
}

trigon_status discs_collide(trigon_context *context, index_view view, const trigon_body *bodies, size_t count,
                            size_t match_limit, trigon_matches *matches) {
    SCOPED_BY(job_free) collide_job job = {view, .bodies = bodies};
    return discs_add_matches(context, match_body, &job, count, match_limit, matches);
}
