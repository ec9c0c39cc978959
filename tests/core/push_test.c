/* Contacts: GEOS finds that the push separates the whole shapes, and that no shorter move does. */
#include "tests/core/support/locating.h"
#include "tests/core/support/meeting.h"
#include "tests/core/support/suite.h"

#include <criterion/criterion.h>

/* Far above rounding, and far below any feature of the figures. */
#define SLACK 1e-7

enum {
    DIRECTIONS = 48,
    LENGTHS = 4
};

static random_source source;

SUITE_WITH_CONTEXT(push);

static trigon_point polar(double length, double turns) {
    return (trigon_point){length * cos(2 * M_PI * turns), length * sin(2 * M_PI * turns)};
}

/* 0 or less where the figures meet. */
static double gap_after(const figure *a, const figure *b, trigon_point move) {
    figure moved = figure_moved(b, move, 0);
    GEOSGeometry *first = figure_geos(a), *second = figure_geos(&moved);
    double distance = 0;
    if (!GEOSDistance(first, second, &distance))
        cr_assert_fail("GEOS failed");
    GEOSGeom_destroy(first);
    GEOSGeom_destroy(second);
    shapes_free(&moved.set);
    return distance - a->radius - b->radius;
}

/* Whether the other figure reaches deeper than SLACK into the area. */
static bool penetrates(const figure *area, const figure *other) {
    GEOSGeometry *whole = figure_geos(area), *intruder = figure_geos(other);
    GEOSGeometry *core = GEOSBuffer(whole, -SLACK, 2);
    cr_assert(core && !GEOSisEmpty(core));
    /* The plain test fails where rounding has moved a hole's corner across its shell. */
    const GEOSPreparedGeometry *prepared = GEOSPrepare(core);
    bool deep = GEOSPreparedIntersects(prepared, intruder) != 0;
    GEOSPreparedGeom_destroy(prepared);
    GEOSGeom_destroy(whole);
    GEOSGeom_destroy(intruder);
    GEOSGeom_destroy(core);
    return deep;
}

/* Whether the overlap has ended, to within SLACK. Lines and points have no depth, so they must touch or be
 * a nudge from parting. */
static bool are_separated(const figure *a, const figure *b) {
    if (a->radius > 0 || b->radius > 0)
        return gap_after(a, b, (trigon_point){0, 0}) > -SLACK;
    if (a->kind == FIGURE_AREA || b->kind == FIGURE_AREA)
        return !(a->kind == FIGURE_AREA && penetrates(a, b)) && !(b->kind == FIGURE_AREA && penetrates(b, a));
    for (int i = 0; i < 720; i++)
        if (gap_after(a, b, polar(SLACK, (i + 0.5) / 720)) > 0)
            return true;
    return meeting_of(a, b) != MEETING_OVERLAPPING;
}

static const char *contact_fault(const figure *a, const figure *b, trigon_contact contact) {
    if (!(contact.depth >= 0 && fabs(hypot(contact.normal.x, contact.normal.y) - 1) < 1e-12))
        return "the depth is negative or the normal is not of length 1";
    figure origin = {FIGURE_POINTS, shapes_parse("0 0"), 0};
    double stray = fmax(gap_after(a, &origin, contact.point), gap_after(b, &origin, contact.point));
    shapes_free(&origin.set);
    if (!(stray < SLACK))
        return "the point is not in both shapes";
    trigon_point push = {contact.depth * contact.normal.x, contact.depth * contact.normal.y};
    figure pushed = figure_moved(b, push, 0);
    bool separated = are_separated(a, &pushed);
    shapes_free(&pushed.set);
    return separated ? NULL : "the push does not end the overlap";
}

static bool find_shorter_move(const figure *a, const figure *b, double depth, trigon_point *move) {
    double phase = random_unit(&source);
    for (int i = 0; i < DIRECTIONS * LENGTHS && depth > SLACK; i++) {
        double share = i < DIRECTIONS ? 1 : sqrt(random_unit(&source));
        *move = polar(share * (depth - SLACK), (i + phase) / DIRECTIONS);
        if (gap_after(a, b, *move) > 0)
            return true;
    }
    return false;
}

/* Only exact moves can find a place where a shape just fits. */
static bool find_shorter_fit(const figure *a, const figure *b, double depth, trigon_point *move) {
    bool fits = false;
    for (int reach = (int)(2 * depth), x = -reach; x <= reach && !fits; x++)
        for (int y = -reach; y <= reach && !fits; y++) {
            *move = (trigon_point){x / 2.0, y / 2.0};
            if (hypot(move->x, move->y) > depth - SLACK)
                continue;
            figure moved = figure_moved(b, *move, 0);
            fits = meeting_of(a, &moved) != MEETING_OVERLAPPING;
            shapes_free(&moved.set);
        }
    return fits;
}

/* Checks the contact of a and b, with b turned by `angle`, and frees them.
 * The depth is -1 if they are apart. */
static trigon_contact check_push(figure a, figure b, double angle, uint64_t steps) {
    trigon_body bodies[2] = {figure_body(context, &a), figure_body(context, &b)};
    bodies[1].angle = angle;
    figure turned = figure_moved(&b, (trigon_point){0, 0}, angle);
    trigon_collisions found;
    trigon_collide_options options = {.contacts = true, .push_steps = steps};
    cr_assert_eq(trigon_collide(context, bodies, 2, options, &found), TRIGON_OK);
    trigon_contact contact = found.count ? found.contacts[0] : (trigon_contact){.depth = -1, .minimal = true};
    trigon_point move = {0, 0};
    const char *fault = found.count ? contact_fault(&a, &turned, contact) : NULL;
    if (found.count && found.items[0].touching && contact.depth != 0)
        fault = "shapes that touch have a depth";
    if (!steps && !contact.minimal)
        fault = "the search ran out of steps";
    if (!fault && contact.minimal &&
        (find_shorter_move(&a, &turned, contact.depth, &move) ||
         (angle == 0 && find_shorter_fit(&a, &turned, contact.depth, &move))))
        fault = "a shorter move separates them";
    cr_assert_null(fault, "%s: depth %.17g along %.17g %.17g, point %g %g, move tried %g %g; %s and %s",
                   fault, contact.depth, contact.normal.x, contact.normal.y, contact.point.x, contact.point.y,
                   move.x, move.y, figure_text(&a), figure_text(&turned));
    trigon_collisions_free(&found);
    figure_release(bodies[0]);
    figure_release(bodies[1]);
    shapes_free(&a.set);
    shapes_free(&b.set);
    shapes_free(&turned.set);
    return contact;
}

/* Each kind takes its turn as the one that moves. Every other round is turned off the grid. */
static void check_kinds(figure_kind first, figure_kind second, uint32_t rounds) {
    uint32_t met = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        figure a = figure_random(&source, TERRAIN_GRID, round % 4 < 2 ? first : second);
        figure b = figure_random(&source, TERRAIN_GRID, round % 4 < 2 ? second : first);
        met += check_push(a, b, round % 2 ? 7 * random_unit(&source) : 0, 0).depth >= 0;
    }
    cr_assert_gt(met, 10, "too few pairs of figures %d and %d met", first, second);
}

Test(push, is_the_shortest_for_concave_areas) {
    check_kinds(FIGURE_AREA, FIGURE_AREA, 240);
}

Test(push, is_the_shortest_for_an_area_and_a_line_or_points) {
    check_kinds(FIGURE_AREA, FIGURE_LINE, 240);
    check_kinds(FIGURE_AREA, FIGURE_POINTS, 240);
}

Test(push, is_the_shortest_for_discs) {
    for (figure_kind kind = 0; kind < FIGURE_KINDS; kind++)
        check_kinds(FIGURE_DISC, kind, 200);
}

Test(push, is_the_shortest_for_lines_and_points) {
    check_kinds(FIGURE_LINE, FIGURE_LINE, 300);
    check_kinds(FIGURE_LINE, FIGURE_POINTS, 400);
    check_kinds(FIGURE_POINTS, FIGURE_POINTS, 600);
}

static figure area(const char *text) {
    return (figure){FIGURE_AREA, shapes_parse(text), 0};
}

static figure random_star(double radius, uint32_t points) {
    figure star = {.kind = FIGURE_AREA};
    shapes_add_star(&star.set, &source, random_point(&source, TERRAIN_UNIT), radius, points);
    shapes_end_polygon(&star.set);
    shapes_end_region(&star.set);
    return star;
}

Test(push, is_the_shortest_for_stars_of_many_points) {
    for (uint32_t round = 0; round < 20; round++) {
        figure a = random_star(2, 40), b = random_star(0.2 + 0.1 * round, 30);
        check_push(a, b, 1, 0);
    }
}

Test(push, finds_holes_and_slots_that_fit_exactly) {
    static const char *const walls[] = {
        "-20 -20, 20 -20, 20 20, -20 20; 0 0, 2 0, 2 2, 0 2",
        "-20 -20, 20 -20, 20 20, 2 20, 2 0, 0 0, 0 20, -20 20",
    };
    for (size_t wall = 0; wall < 2; wall++)
        for (int x = -3; x <= 3; x++)
            for (int y = -3; y <= 0; y++) {
                figure pegs[] = {area("0 0, 2 0, 2 2, 0 2"),
                                 area("0 0, 2 0, 1 1, 2 2, 0 2"),
                                 {FIGURE_LINE, shapes_parse("0 0, 2 2"), 0},
                                 {FIGURE_DISC, shapes_parse("1 1"), 1}};
                for (size_t i = 0; i < sizeof pegs / sizeof *pegs; i++) {
                    figure peg = figure_moved(&pegs[i], (trigon_point){x, y}, 0);
                    double depth = check_push(area(walls[wall]), peg, 0, 0).depth;
                    cr_assert_float_eq(depth, hypot(x, y), 1e-12, "peg %zu at %d %d in wall %zu", i, x, y,
                                       wall);
                    shapes_free(&pegs[i].set);
                }
            }
}

Test(push, out_of_steps_says_so_and_still_separates_the_shapes) {
    uint32_t cut_short = 0;
    for (uint32_t round = 0; round < 120; round++) {
        figure a = random_star(3, 20), b = figure_random(&source, TERRAIN_GRID, round % FIGURE_KINDS);
        cut_short += !check_push(a, b, 1, 1 + round % 5 * round).minimal;
    }
    cr_assert_gt(cut_short, 20);
}
