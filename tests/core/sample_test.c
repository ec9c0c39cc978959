#include "tests/core/support/harness.h"
#include "tests/core/support/rational.h"
#include "tests/core/support/shapes.h"
#include "trigon/sample.h"

#include <criterion/criterion.h>

enum {
    ROOM = 3000
};

/* Vertices and triangles, or points alone. */
typedef struct {
    trigon_point points[ROOM];
    double heights[ROOM];
    uint32_t triangles[ROOM][3];
    uint32_t count, triangle_count;
} soup;

static void add(soup *to, double x, double y, double z) {
    cr_assert_lt(to->count, ROOM);
    to->points[to->count] = (trigon_point){x, y};
    to->heights[to->count++] = z;
}

static void join(soup *to, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(to->triangles[to->triangle_count++], (uint32_t[]){a, b, c}, sizeof *to->triangles);
}

static double coordinate(const soup *from, uint32_t vertex, int axis) {
    return axis == 0 ? from->points[vertex].x : axis == 1 ? from->points[vertex].y : from->heights[vertex];
}

/* Adds a point on a corner, on an edge or inside, as nearly as doubles allow. */
static void add_on_surface(random_source *source, const soup *mesh, soup *points) {
    const uint32_t *corners = mesh->triangles[random_below(source, mesh->triangle_count)];
    uint32_t kind = random_below(source, 4), turn = random_below(source, 3);
    double along = kind == 0 ? 0 : kind == 1 ? 0.5 : random_unit(source);
    double across = kind == 3 ? random_unit(source) * (1 - along) : 0, at[3];
    for (int axis = 0; axis < 3; axis++) {
        double start = coordinate(mesh, corners[turn], axis);
        at[axis] = start + along * (coordinate(mesh, corners[(turn + 1) % 3], axis) - start) +
                   across * (coordinate(mesh, corners[(turn + 2) % 3], axis) - start);
        at[axis] = fabs(at[axis]) < TRIGON_MIN_MAGNITUDE ? 0 : at[axis];
    }
    add(points, at[0], at[1], at[2]);
}

static trigon_sample samples[ROOM];

/* A tolerance of NaN means the plane. */
static trigon_status run(trigon_context *context, const soup *mesh, const soup *points, double tolerance) {
    trigon_sampler_input input = {mesh->points,     mesh->heights,        mesh->count,
                                  *mesh->triangles, mesh->triangle_count, !isnan(tolerance)};
    trigon_sampler *sampler;
    trigon_status status = trigon_sampler_create(context, &input, &sampler);
    if (status == TRIGON_OK)
        status = trigon_sampler_sample(context, sampler,
                                       (trigon_sampler_options){.tolerance = input.in_space ? tolerance : 0},
                                       points->points, points->heights, points->count, samples);
    trigon_sampler_destroy(sampler);
    return status;
}

typedef struct {
    bool holds;
    double weights[3], distance;
} truth;

/* sum += sign x a x b. */
static void add_product(mpq_t sum, int sign, const mpq_t a, const mpq_t b) {
    mpq_t product;
    mpq_init(product);
    mpq_mul(product, a, b);
    (sign > 0 ? mpq_add : mpq_sub)(sum, sum, product);
    mpq_clear(product);
}

/* Solves point - a = v (b - a) + w (c - a) by least squares, in rationals, over the first `axes` axes. */
static truth solve(const soup *mesh, const uint32_t corners[3], const soup *points, uint32_t point,
                   int axes) {
    mpq_t offset[3], gram[3][3], origin, whole, share[3];
    mpq_inits(origin, whole, NULL);
    for (int i = 0; i < 3; i++)
        mpq_inits(offset[i], share[i], gram[i][0], gram[i][1], gram[i][2], NULL);
    for (int axis = 0; axis < axes; axis++) {
        mpq_set_d(origin, coordinate(mesh, corners[0], axis));
        for (int i = 0; i < 3; i++) {
            mpq_set_d(offset[i], i ? coordinate(mesh, corners[i], axis) : coordinate(points, point, axis));
            mpq_sub(offset[i], offset[i], origin);
            for (int j = 0; j <= i; j++)
                add_product(gram[i][j], 1, offset[i], offset[j]);
        }
    }
    add_product(whole, 1, gram[1][1], gram[2][2]);
    add_product(whole, -1, gram[2][1], gram[2][1]);
    truth result = {.holds = mpq_sgn(whole) != 0};
    mpq_set_ui(share[0], 1, 1);
    for (int i = 1; i < 3 && result.holds; i++) {
        add_product(share[i], 1, gram[i][0], gram[3 - i][3 - i]);
        add_product(share[i], -1, gram[3 - i][0], gram[2][1]);
        mpq_div(share[i], share[i], whole);
        mpq_sub(share[0], share[0], share[i]);
        add_product(gram[0][0], -1, share[i], gram[i][0]);
    }
    result.distance = sqrt(mpq_get_d(gram[0][0]));
    for (int i = 0; i < 3; i++) {
        result.holds &= mpq_sgn(share[i]) >= 0;
        result.weights[i] = mpq_get_d(share[i]);
        mpq_clears(offset[i], share[i], gram[i][0], gram[i][1], gram[i][2], NULL);
    }
    mpq_clears(origin, whole, NULL);
    return result;
}

/* Compares a sample with the nearest, and then first, triangle that holds it. Returns whether one does. */
static bool check(const soup *mesh, const soup *points, uint32_t point, double tolerance) {
    truth best = {.distance = INFINITY};
    const uint32_t *corners = NULL;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        truth found = solve(mesh, mesh->triangles[i], points, point, isnan(tolerance) ? 2 : 3);
        if (found.holds && !(found.distance > tolerance) && found.distance < best.distance) {
            best = found;
            corners = mesh->triangles[i];
        }
    }
    const trigon_sample *sample = &samples[point];
    cr_assert_eq(sample->corners[0], corners ? corners[0] : TRIGON_NONE, "point %u", point);
    if (!corners)
        return false;
    double height = 0, scale = 0;
    for (int i = 0; i < 3; i++) {
        cr_assert(sample->corners[i] == corners[i] && sample->weights[i] >= 0 && sample->weights[i] <= 1 &&
                      fabs(sample->weights[i] - best.weights[i]) <= 0x1p-40,
                  "point %u: weight %a, not %a", point, sample->weights[i], best.weights[i]);
        height += best.weights[i] * mesh->heights[corners[i]];
        scale += fabs(mesh->heights[corners[i]]);
    }
    cr_assert_leq(fabs(sample->height - height), 0x1p-39 * scale);
    return true;
}

static soup mesh, points;

static void scatter(random_source *source, terrain ground, uint32_t vertices, uint32_t triangles) {
    mesh.count = mesh.triangle_count = points.count = 0;
    while (mesh.count < vertices) {
        trigon_point point = random_point(source, ground);
        add(&mesh, point.x, point.y, random_point(source, ground).x);
    }
    while (mesh.triangle_count < triangles) {
        uint32_t a = random_below(source, vertices), b = random_below(source, vertices);
        join(&mesh, a, b, random_below(source, vertices));
    }
}

Test(sample, the_first_triangle_that_holds_a_point_in_the_plane_is_found_exactly) {
    trigon_context *context = harness_open(1);
    random_source source = {1};
    size_t outcomes[2] = {0};
    for (int round = 0; round < 4 * TERRAIN_COUNT; round++) {
        scatter(&source, (terrain)(round % TERRAIN_COUNT), 14, 12);
        while (points.count < 120)
            add_on_surface(&source, &mesh, &points);
        cr_assert_eq(run(context, &mesh, &points, NAN), TRIGON_OK);
        for (uint32_t i = 0; i < points.count; i++)
            outcomes[check(&mesh, &points, i, NAN)]++;
    }
    cr_assert(outcomes[0] > 100 && outcomes[1] > 1000);
    harness_close(context);
}

Test(sample, the_nearest_plane_within_the_tolerance_wins_in_space) {
    static const terrain grounds[] = {TERRAIN_UNIT, TERRAIN_UTM, TERRAIN_HUGE};
    static const double shares[] = {0.02, 0.2, 1000};
    trigon_context *context = harness_open(1);
    random_source source = {2};
    size_t outcomes[2] = {0};
    for (int round = 0; round < 9; round++) {
        scatter(&source, grounds[round % 3], 90, 0);
        for (uint32_t first = 0; first < 90; first += 3)
            join(&mesh, first, first + 1, first + 2);
        double size = 0;
        while (points.count < 100) {
            trigon_point point = random_point(&source, grounds[round % 3]);
            add(&points, point.x, point.y, random_point(&source, grounds[round % 3]).x);
            size = fmax(size, fabs(point.x - points.points->x));
        }
        cr_assert_eq(run(context, &mesh, &points, shares[round / 3] * size), TRIGON_OK);
        for (uint32_t i = 0; i < points.count; i++)
            outcomes[check(&mesh, &points, i, shares[round / 3] * size)]++;
    }
    cr_assert(outcomes[0] > 100 && outcomes[1] > 300);
    harness_close(context);
}

Test(sample, needles_have_true_weights) {
    trigon_context *context = harness_open(1);
    random_source source = {3};
    size_t held[2] = {0};
    for (int round = 0; round < 200; round++) {
        scatter(&source, round % 4 < 2 ? TERRAIN_UNIT : TERRAIN_UTM, 2, 0);
        trigon_point tip = mesh.points[1];
        double width = ldexp(tip.x, -20 - (int)random_below(&source, 32));
        add(&mesh, tip.x + width, tip.y - width, mesh.heights[1] + width);
        join(&mesh, 0, 1, 2);
        while (points.count < 40)
            add_on_surface(&source, &mesh, &points);
        int in_space = round % 2;
        cr_assert_eq(run(context, &mesh, &points, in_space ? 1 : NAN), TRIGON_OK);
        for (uint32_t i = 0; i < points.count; i++)
            if (!in_space || solve(&mesh, mesh.triangles[0], &points, i, 3).holds)
                held[in_space] += check(&mesh, &points, i, in_space ? 1 : NAN);
    }
    cr_assert(held[0] > 1000 && held[1] > 1000);
    harness_close(context);
}

/* A tube of 12 x 12 squares around an axis, with mixed windings. Roughness 0 keeps its sides flat. */
static void build_tube(random_source *source, int axis, trigon_point offset, double roughness) {
    mesh.count = mesh.triangle_count = points.count = 0;
    for (uint32_t row = 0; row <= 12; row++)
        for (uint32_t column = 0; column < 12; column++) {
            double radius = 3 + roughness * random_unit(source), angle = column * atan(1) * 8 / 12;
            double at[3] = {row * 0.7, radius * cos(angle), radius * sin(angle)};
            add(&mesh, offset.x + at[axis], offset.y + at[(axis + 1) % 3], at[(axis + 2) % 3]);
            uint32_t here = 12 * row + column, next = 12 * row + (column + 1) % 12;
            if (row < 12) {
                join(&mesh, here, next, here + 12);
                join(&mesh, next, here + 12, next + 12);
            }
        }
}

Test(sample, a_surface_has_no_cracks_even_with_no_tolerance) {
    trigon_context *context = harness_open(3);
    random_source source = {4};
    for (int round = 0; round < 12; round++) {
        trigon_point offset = round % 2 ? (trigon_point){500000.1, 5400000.7} : (trigon_point){0, 0};
        build_tube(&source, round % 3, offset, round < 6 ? 0 : 2.5);
        while (points.count < ROOM)
            add_on_surface(&source, &mesh, &points);
        cr_assert_eq(run(context, &mesh, &points, 0), TRIGON_OK);
        for (uint32_t i = 0; i < points.count; i++) {
            double worst = 0;
            for (int axis = 0; axis < 3 && samples[i].corners[0] != TRIGON_NONE; axis++) {
                double miss = -coordinate(&points, i, axis);
                for (int k = 0; k < 3; k++)
                    miss += samples[i].weights[k] * coordinate(&mesh, samples[i].corners[k], axis);
                worst = fmax(worst, fabs(miss));
            }
            cr_assert(samples[i].corners[0] != TRIGON_NONE && worst < 1e-13 * (10 + offset.y),
                      "round %d, point %u", round, i);
        }
    }
    harness_close(context);
}

Test(sample, the_first_of_coplanar_triangles_wins_whatever_the_rounding) {
    trigon_context *context = harness_open(1);
    random_source source = {5};
    for (int round = 0; round < 20; round++) {
        scatter(&source, TERRAIN_GRID, 12, 10);
        for (uint32_t i = 0; i < mesh.count; i++)
            mesh.heights[i] = 3 * mesh.points[i].x - 7 * mesh.points[i].y;
        while (points.count < 60) {
            add_on_surface(&source, &mesh, &points);
            points.heights[points.count - 1] += random_unit(&source);
        }
        cr_assert_eq(run(context, &mesh, &points, 2), TRIGON_OK);
        for (uint32_t i = 0; i < points.count; i++)
            check(&mesh, &points, i, 2);
    }
    harness_close(context);
}

Test(sample, a_needle_holds_nothing_beyond_its_tip_and_a_line_holds_nothing) {
    trigon_context *context = harness_open(1);
    static const soup needle = {{{0, 0}, {1, 0}, {1, 1e-18}, {5, 5}, {6, 6}, {7, 7}},
                                {0, 0, 0, 1, 2, 3},
                                {{0, 1, 2}, {3, 4, 5}, {3, 3, 4}},
                                6,
                                3};
    static const soup probes = {{{0, 0}, {-1e-9, 0}, {6, 6}, {NAN, 0}}, {0, 0, 2, 0}, .count = 4};
    for (int in_space = 0; in_space < 2; in_space++) {
        cr_assert_eq(run(context, &needle, &probes, in_space ? 0.5 : NAN), TRIGON_OK);
        for (uint32_t i = 0; i < probes.count; i++)
            cr_assert_eq(samples[i].corners[0], i ? TRIGON_NONE : 0);
    }
    harness_close(context);
}

Test(sample, bad_input_is_named) {
    trigon_context *context = harness_open(2);
    const trigon_error *error = trigon_context_error(context);
    build_tube(&(random_source){6}, 0, (trigon_point){0, 0}, 0);
    points.count = ROOM;
    points.heights[2500] = 1e40;
    cr_assert_eq(run(context, &mesh, &points, NAN), TRIGON_OK);
    cr_assert(run(context, &mesh, &points, 0) == TRIGON_BAD_COORDINATE && error->vertex == 2500);
    cr_assert_eq(run(context, &mesh, &points, -1), TRIGON_BAD_ARGUMENT);
    mesh.heights[1] = NAN;
    cr_assert_eq(run(context, &mesh, &points, 0), TRIGON_BAD_COORDINATE);
    cr_assert(error->region == 0 && error->vertex == 1);
    mesh.triangles[7][2] = mesh.count;
    cr_assert_eq(run(context, &mesh, &points, NAN), TRIGON_BAD_ARGUMENT);
    cr_assert(error->region == 7 && error->vertex == 2);
    harness_close(context);
}

Test(sample, work_on_a_wall_does_not_grow_with_its_height) {
    mesh.count = mesh.triangle_count = points.count = 0;
    for (uint32_t level = 0; level < ROOM; level++) {
        add(&mesh, level % 2, level % 2, level);
        if (level >= 2)
            join(&mesh, level - 2, level - 1, level);
    }
    random_source source = {7};
    while (points.count < ROOM)
        add_on_surface(&source, &mesh, &points);
    trigon_context_options options = trigon_context_defaults();
    options.work_limit = 200 * ROOM;
    trigon_context *context = trigon_context_create(&options);
    cr_assert_eq(run(context, &mesh, &points, 1e9), TRIGON_OK);
    for (uint32_t i = 0; i < points.count; i++)
        cr_assert(samples[i].corners[0] != TRIGON_NONE && fabs(samples[i].height - points.heights[i]) < 1e-9);
    trigon_context_destroy(context);
}

static trigon_status run_with_tolerance(trigon_context *context, void *tolerance) {
    return run(context, &mesh, &points, *(double *)tolerance);
}

Test(sample, each_failed_allocation_is_reported_and_leaks_nothing) {
    random_source source = {8};
    scatter(&source, TERRAIN_UNIT, 30, 40);
    while (points.count < 20)
        add_on_surface(&source, &mesh, &points);
    harness_fail_each_allocation(run_with_tolerance, &(double){NAN});
    harness_fail_each_allocation(run_with_tolerance, &(double){0.1});
}
