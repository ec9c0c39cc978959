/* Bodies that move, are rounded or nearly meet. The HTTP tests compare them with GEOS. */
#include "tests/core/support/box2d_cast.h"
#include "tests/core/support/figures.h"
#include "tests/core/support/harness.h"
#include "tests/core/support/sweeping.h"

#include <criterion/criterion.h>

Test(sweep, a_pair_and_an_index_agree_on_every_terrain) {
    trigon_context *context = harness_open(1);
    random_source source = {1};
    size_t hits = 0, rounds = 12000;
    for (uint32_t round = 0; round < rounds; round++) {
        terrain ground = round % TERRAIN_COUNT;
        shapes regions =
            round % 7 ? figure_region(&source, ground, 8, 1, 2) : shapes_random(&source, ground, 1, 5);
        figure mover = figure_random(&source, ground, random_below(&source, FIGURE_KINDS));
        trigon_point from = random_point(&source, ground), to = random_point(&source, ground);
        trigon_point step = {to.x - from.x, to.y - from.y};
        if (ground == TERRAIN_TINY) /* where a difference may read as 0 */
            step = to;
        trigon_body body = figure_body(context, &mover);
        body.radius = random_below(&source, 3) ? 0 : fabs(step.x) / 2;
        if (regions.point_count > 0)
            hits += sweeping_check(context, &regions, body, &mover.set, step,
                                   random_below(&source, 2) * fabs(step.y));
        figure_release(body);
        shapes_free(&mover.set);
        shapes_free(&regions);
    }
    cr_assert(hits > rounds / 2 && hits < rounds);
    harness_close(context);
}

static double random_between(random_source *source, double most) {
    return (2 * random_unit(source) - 1) * most;
}

static box2d_mover random_mover(random_source *source) {
    box2d_mover mover = {.count = 1 + (int)random_below(source, 8),
                         .radius = 0.02 + random_unit(source) / 2,
                         .translation = {random_between(source, 6), random_between(source, 6)}};
    trigon_point centre = {random_between(source, 3), random_between(source, 3)};
    for (int i = 0; i < mover.count; i++) {
        double angle = 2 * M_PI * (i + random_unit(source) / 2) / mover.count;
        mover.points[i] = (trigon_point){centre.x + cos(angle), centre.y + sin(angle)};
    }
    return mover;
}

static trigon_body body_of(trigon_context *context, const box2d_mover *mover) {
    figure made = {.kind = mover->count > 2 ? FIGURE_AREA : FIGURE_LINE};
    for (int i = 0; i < mover->count; i++)
        shapes_add_point(&made.set, mover->points[i]);
    shapes_end_ring(&made.set);
    shapes_end_polygon(&made.set);
    shapes_end_region(&made.set);
    trigon_body body = figure_body(context, &made);
    shapes_free(&made.set);
    body.radius = mover->radius;
    return body;
}

/* Infinite if there is no hit. */
static double time_with_less_radius(trigon_context *context, const trigon_body bodies[2],
                                    const trigon_point steps[2], double less) {
    trigon_body thinner[] = {bodies[0], bodies[1]};
    thinner[0].radius -= less;
    trigon_hits hits;
    cr_assert_eq(trigon_sweep(context, thinner, 2, (trigon_sweep_options){.translations = steps}, &hits),
                 TRIGON_OK);
    double time = hits.count ? hits.times[0] : INFINITY;
    trigon_hits_free(&hits);
    return time;
}

Test(sweep, convex_bodies_have_box2d_s_times_and_distances) {
    trigon_context *context = harness_open(1);
    random_source source = {2};
    size_t impacts = 0, misses = 0;
    for (int round = 0; round < 3000; round++) {
        box2d_mover a = random_mover(&source), b = random_mover(&source);
        const trigon_body bodies[] = {body_of(context, &a), body_of(context, &b)};
        const trigon_point steps[] = {a.translation, b.translation};
        trigon_hits hits;
        cr_assert_eq(trigon_sweep(context, bodies, 2, (trigon_sweep_options){steps, .within = 99}, &hits),
                     TRIGON_OK);
        cr_assert_eq(hits.count, 1);
        cr_assert_float_eq(hits.distances[0], box2d_distance(&a, &b, hits.times[0]), 1e-4);
        for (int tenths = 0; tenths <= 10; tenths++)
            cr_assert_leq(hits.distances[0], box2d_distance(&a, &b, tenths / 10.0) + 1e-4);
        double theirs = box2d_time_of_impact(&a, &b);
        theirs = theirs < 0 ? INFINITY : theirs;
        cr_assert_leq(time_with_less_radius(context, bodies, steps, 0.9 * BOX2D_SINKING), theirs + 1e-6);
        cr_assert_geq(time_with_less_radius(context, bodies, steps, 1.1 * BOX2D_SINKING), theirs - 1e-6);
        impacts += theirs > 0 && theirs < 1;
        misses += hits.distances[0] > 0;
        trigon_hits_free(&hits);
        figure_release(bodies[0]);
        figure_release(bodies[1]);
    }
    cr_assert(impacts > 300 && misses > 300);
    harness_close(context);
}

Test(sweep, collide_still_takes_no_notice_of_a_shape_s_radius) {
    trigon_context *context = harness_open(1);
    const trigon_body bodies[] = {body_of(context, &(box2d_mover){{{0, 0}, {1, 0}}, 2, .radius = 5}),
                                  {.centre = {0, 2}}};
    trigon_collisions collisions;
    trigon_hits hits;
    cr_assert_eq(trigon_collide(context, bodies, 2, (trigon_collide_options){0}, &collisions), TRIGON_OK);
    cr_assert_eq(trigon_sweep(context, bodies, 2, (trigon_sweep_options){0}, &hits), TRIGON_OK);
    cr_assert(collisions.count == 0 && hits.count == 1 && !hits.times && !hits.distances);
    trigon_collisions_free(&collisions);
    trigon_hits_free(&hits);
    const trigon_point steps[] = {{0, 0}, {NAN, 0}};
    cr_assert_eq(trigon_sweep(context, bodies, 2, (trigon_sweep_options){.translations = steps}, &hits),
                 TRIGON_BAD_ARGUMENT);
    cr_assert_eq(trigon_context_error(context)->region, 1);
    cr_assert_eq(trigon_sweep(context, bodies, 2, (trigon_sweep_options){.within = -1}, &hits),
                 TRIGON_BAD_ARGUMENT);
    cr_assert_eq(
        trigon_sweep(context, bodies, 2, (trigon_sweep_options){.hit_limit = 1, .first = true}, &hits),
        TRIGON_BAD_ARGUMENT);
    figure_release(bodies[0]);
    harness_close(context);
}

static trigon_status sweep_everything(trigon_context *context, void *data) {
    trigon_regions regions = shapes_view(data);
    const trigon_paths paths = {(const trigon_point[]){{-1, 0}, {5, 0}, {2, 3}, {2, 0}},
                                (const uint32_t[]){0, 4}, 1};
    trigon_shape_maker *maker = NULL;
    trigon_shape *shape = NULL;
    trigon_index *index = NULL;
    trigon_hits pairs = {0}, hits = {0};
    trigon_status status = trigon_shape_maker_create(context, &maker);
    status = status ? status : trigon_shape_create(context, maker, &regions, &paths, &shape);
    status = status ? status : trigon_index_create(context, &regions, &index);
    const trigon_body bodies[] = {{.shape = shape}, {.centre = {-3, 1}}, {.centre = {1, 7}, .radius = 1}};
    trigon_sweep_options options = {(const trigon_point[]){{0, 1}, {9, 0}, {0, -5}}, 4, .contacts = true};
    status = status ? status : trigon_sweep(context, bodies, 3, options, &pairs);
    status = status ? status : trigon_sweep_regions(context, index, bodies, 3, options, &hits);
    cr_assert(status || (pairs.count == 3 && hits.count == 6));
    trigon_hits_free(&pairs);
    trigon_hits_free(&hits);
    trigon_index_release(index);
    trigon_shape_release(shape);
    trigon_shape_maker_destroy(maker);
    return status;
}

Test(sweep, survives_the_failure_of_each_allocation) {
    shapes regions = shapes_parse("0 0 4 0 4 4 2 1 0 4 / 5 0 7 2 7 0 5 2");
    harness_fail_each_allocation(sweep_everything, &regions);
    shapes_free(&regions);
}

Test(sweep, threads_and_limits_change_no_hit) {
    enum {
        COUNT = 3000
    };
    static trigon_body bodies[COUNT];
    static trigon_point steps[COUNT];
    random_source source = {3};
    shapes set = shapes_random(&source, TERRAIN_GRID, 6, 6);
    trigon_regions regions = shapes_view(&set);
    for (size_t i = 0; i < COUNT; i++) {
        bodies[i] = (trigon_body){.centre = random_point(&source, TERRAIN_GRID)};
        steps[i] = random_point(&source, TERRAIN_GRID);
    }
    trigon_context *contexts[] = {harness_open(1), harness_open(4)};
    trigon_index *index = NULL;
    trigon_hits hits[3];
    cr_assert_eq(trigon_index_create(contexts[0], &regions, &index), TRIGON_OK);
    trigon_sweep_options options = {.translations = steps};
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(trigon_sweep_regions(contexts[i], index, bodies, COUNT, options, &hits[i]), TRIGON_OK);
        options.hit_limit = hits[i].count - (size_t)i;
    }
    cr_assert(hits[0].count > COUNT && hits[0].count == hits[1].count);
    cr_assert_arr_eq(hits[0].times, hits[1].times, hits[0].count * sizeof(double));
    cr_assert_eq(trigon_sweep_regions(contexts[1], index, bodies, COUNT, options, &hits[2]),
                 TRIGON_TOO_LARGE);
    trigon_index_release(index);
    for (int i = 0; i < 2; i++) {
        trigon_hits_free(&hits[i]);
        harness_close(contexts[i]);
    }
    shapes_free(&set);
}
