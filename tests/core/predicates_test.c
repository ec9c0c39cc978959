#include "core/exact/crossing.h"
#include "core/exact/predicates.h"
#include "tests/core/support/rational.h"
#include "tests/core/support/shapes.h"

#include <criterion/criterion.h>

static trigon_point nudged(random_source *source, trigon_point point) {
    double x = random_nudge(source, point.x, 1);
    return point_flush((trigon_point){x, random_nudge(source, point.y, 1)});
}

/* Coordinates of any allowed magnitude, so that differences need both their terms. */
static trigon_point wild_point(random_source *source) {
    double x = ldexp(random_unit(source) - 0.5, (int)random_below(source, 240) - 119);
    return point_flush(
        (trigon_point){x, ldexp(random_unit(source) - 0.5, (int)random_below(source, 240) - 119)});
}

static trigon_point any_point(random_source *source, uint32_t trial) {
    uint32_t kind = trial % (TERRAIN_COUNT + 1);
    return kind == TERRAIN_COUNT ? wild_point(source) : random_point(source, (terrain)kind);
}

static trigon_point near_line(random_source *source, trigon_point a, trigon_point b) {
    double share = random_unit(source);
    return nudged(source, (trigon_point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)});
}

Test(predicates, orientation_equals_rationals_near_a_line) {
    random_source source = {1};
    size_t fooled = 0;
    for (uint32_t trial = 0; trial < 60000; trial++) {
        trigon_point a = any_point(&source, trial), b = any_point(&source, trial);
        trigon_point c = trial % 2 ? near_line(&source, a, b) : any_point(&source, trial);
        int expected = rational_orientation(a, b, c);
        if (orientation(a, b, c) != expected)
            cr_assert_fail("trial %u", trial);
        double plain = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        fooled += (plain > 0) - (plain < 0) != expected;
    }
    cr_assert_gt(fooled, 500, "the trials are too easy");
}

Test(predicates, cross_and_dot_equal_rationals_near_parallels) {
    random_source source = {2};
    mpq_t value;
    mpq_init(value);
    for (uint32_t trial = 0; trial < 30000; trial++) {
        trigon_point a = any_point(&source, trial), b = any_point(&source, trial),
                     c = any_point(&source, trial);
        trigon_point d = nudged(&source, (trigon_point){c.x + (b.x - a.x) / 2, c.y + (b.y - a.y) / 2});
        rational_cross(value, a, b, c, d);
        if (cross_sign(a, b, c, d) != mpq_sgn(value) ||
            dot_sign(a, b, (trigon_point){c.y, -c.x}, (trigon_point){d.y, -d.x}) != mpq_sgn(value))
            cr_assert_fail("trial %u", trial);
    }
    mpq_clear(value);
}

Test(predicates, in_circle_equals_rationals_near_a_circle) {
    random_source source = {3};
    size_t ties = 0;
    for (uint32_t trial = 0; trial < 40000; trial++) {
        trigon_point corner[4], centre = any_point(&source, trial), rim = any_point(&source, trial);
        double radius = hypot(rim.x - centre.x, rim.y - centre.y) / 4;
        for (int i = 0; i < 4; i++) {
            double angle = 2 * M_PI * random_unit(&source);
            trigon_point on_circle = {centre.x + radius * cos(angle), centre.y + radius * sin(angle)};
            corner[i] = trial % 2 ? nudged(&source, on_circle) : any_point(&source, trial);
        }
        int expected = rational_in_circle(corner[0], corner[1], corner[2], corner[3]);
        if (in_circle(corner[0], corner[1], corner[2], corner[3]) != expected)
            cr_assert_fail("trial %u", trial);
        ties += expected == 0;
    }
    cr_assert_gt(ties, 100, "the trials are too easy");
}

/* Whole numbers of few bits are multiplied exactly, and a short cut relies on that. */
Test(predicates, in_circle_equals_rationals_on_a_lattice) {
    random_source source = {5};
    size_t ties = 0;
    for (uint32_t trial = 0; trial < 40000; trial++) {
        uint32_t bound = 2U << trial % 28;
        double m = random_below(&source, bound), n = random_below(&source, bound),
               unit = ldexp(1, (int)(trial % 41) - 20);
        double centre = trial % 3 ? 0 : random_below(&source, 1U << 20), off = trial % 5 == 0;
        trigon_point corner[4] = {{m, n}, {-n, m}, {-n, -m}, {m + off, -n}};
        for (int i = 0; i < 4; i++)
            corner[i] = (trigon_point){(corner[i].x + centre) * unit, (corner[i].y - centre) * unit};
        int expected = rational_in_circle(corner[0], corner[1], corner[2], corner[3]);
        if (in_circle(corner[0], corner[1], corner[2], corner[3]) != expected)
            cr_assert_fail("trial %u", trial);
        ties += expected == 0;
    }
    cr_assert_gt(ties, 30000);
}

Test(predicates, a_tie_favours_exactly_one_diagonal) {
    const trigon_point ring[] = {{5, 0},  {4, 3},   {3, 4},   {0, 5},  {-3, 4}, {-4, 3},
                                 {-5, 0}, {-4, -3}, {-3, -4}, {0, -5}, {3, -4}, {4, -3}};
    for (int i = 0; i < 12; i++)
        for (int j = i + 1; j < 12; j++)
            for (int k = j + 1; k < 12; k++)
                for (int m = k + 1; m < 12; m++) {
                    trigon_point a = ring[i], b = ring[j], c = ring[k], d = ring[m];
                    bool against_ac = circle_holds(a, b, c, d);
                    cr_assert(circle_holds(c, d, a, b) == against_ac &&
                              circle_holds(b, c, d, a) != against_ac &&
                              circle_holds(d, a, b, c) != against_ac);
                }
}

/* Whether `value` is within 0.51 ulp of from + share x (to - from), or is its flushed form. */
static bool rounds_well(double value, double from, double to, const mpq_t share) {
    mpq_t exact, term;
    mpq_inits(exact, term, NULL);
    mpq_set_d(exact, to);
    mpq_set_d(term, from);
    mpq_sub(exact, exact, term);
    mpq_mul(exact, exact, share);
    mpq_add(exact, exact, term);
    mpq_set_d(term, value);
    mpq_sub(exact, exact, term);
    double error = fabs(mpq_get_d(exact));
    mpq_clears(exact, term, NULL);
    return error <=
           (value == 0 ? TRIGON_MIN_MAGNITUDE : 0.51 * (nextafter(fabs(value), INFINITY) - fabs(value)));
}

Test(predicates, a_crossing_is_rounded_well_at_any_angle) {
    random_source source = {4};
    mpq_t share, whole;
    mpq_inits(share, whole, NULL);
    size_t checked = 0;
    for (uint32_t trial = 0; trial < 40000; trial++) {
        trigon_point a = any_point(&source, trial), b = any_point(&source, trial);
        trigon_point c = trial % 2 ? near_line(&source, a, b) : any_point(&source, trial);
        trigon_point d = trial % 2 ? near_line(&source, a, b) : any_point(&source, trial);
        if (!segments_cross(a, b, c, d))
            continue;
        rational_cross(share, a, c, c, d);
        rational_cross(whole, a, b, c, d);
        mpq_div(share, share, whole);
        trigon_point found = crossing_point(a, b, c, d);
        if (!rounds_well(found.x, a.x, b.x, share) || !rounds_well(found.y, a.y, b.y, share))
            cr_assert_fail("trial %u", trial);
        checked++;
    }
    cr_assert_gt(checked, 5000);
    mpq_clears(share, whole, NULL);
}
