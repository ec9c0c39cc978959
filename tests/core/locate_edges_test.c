/* The edges that a segment meets, against a look at every edge in rational arithmetic. */
#include "core/locate/index.h"
#include "tests/core/support/locating.h"
#include "tests/core/support/rational.h"
#include "tests/core/support/suite.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static random_source source;
static size_t contacts[3], ties;

SUITE_WITH_CONTEXT(locate_edges);

typedef struct {
    trigon_edge_hit hit;
    size_t number;
    mpq_t share; /* of the segment that comes before the edge */
} expected_hit;

static void dot(mpq_t result, trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    rational_cross(result, a, b, (trigon_point){-c.y, c.x}, (trigon_point){-d.y, d.x});
}

/* -1 outside the range from 0 to 1, 0 at an end of it, and 1 within. */
static int in_unit_range(const mpq_t value) {
    int above_one = mpq_cmp_si(value, 1, 1);
    return mpq_sgn(value) < 0 || above_one > 0 ? -1 : mpq_sgn(value) > 0 && above_one < 0;
}

/* For an edge on the segment's line. Returns the contact, or -1. */
static int meet_along(trigon_segment segment, trigon_segment edge, mpq_t share, mpq_t other, mpq_t whole) {
    if (point_equal(segment.from, segment.to)) {
        dot(other, segment.from, edge.from, segment.from, edge.to);
        mpq_set_si(share, 0, 1);
        return mpq_sgn(other) <= 0 ? TRIGON_EDGE_TOUCHES : -1;
    }
    dot(whole, segment.from, segment.to, segment.from, segment.to);
    dot(share, segment.from, segment.to, segment.from, edge.from);
    dot(other, segment.from, segment.to, segment.from, edge.to);
    if (mpq_cmp(share, other) > 0)
        mpq_swap(share, other);
    if (mpq_sgn(share) < 0)
        mpq_set_si(share, 0, 1);
    int order = mpq_cmp(share, mpq_cmp(other, whole) < 0 ? other : whole);
    mpq_div(share, share, whole);
    return order > 0 ? -1 : order == 0 ? TRIGON_EDGE_TOUCHES : TRIGON_EDGE_OVERLAPS;
}

static int meet(trigon_segment segment, trigon_segment edge, mpq_t share) {
    mpq_t other, whole;
    mpq_inits(other, whole, NULL);
    int contact = -1;
    rational_cross(whole, segment.from, segment.to, edge.from, edge.to);
    rational_cross(share, segment.from, edge.from, edge.from, edge.to);
    if (mpq_sgn(whole) != 0) {
        rational_cross(other, segment.from, edge.from, segment.from, segment.to);
        mpq_div(share, share, whole);
        mpq_div(other, other, whole);
        int one = in_unit_range(share), two = in_unit_range(other);
        contact = one < 0 || two < 0 ? -1 : one && two ? TRIGON_EDGE_CROSSES : TRIGON_EDGE_TOUCHES;
    } else if (mpq_sgn(share) == 0) {
        contact = meet_along(segment, edge, share, other, whole);
    }
    mpq_clears(other, whole, NULL);
    return contact;
}

static int compare_expected(const void *left, const void *right) {
    const expected_hit *a = left, *b = right;
    int order = mpq_cmp(a->share, b->share);
    ties += order == 0;
    return order ? order : a->number < b->number ? -1 : 1;
}

/* Appends the hits on one ring, which `hit` names. */
static size_t expect_ring(const shapes *set, uint32_t ring, trigon_edge_hit hit, trigon_segment segment,
                          expected_hit *expected, size_t count) {
    uint32_t start = set->ring_starts[ring], size = set->ring_starts[ring + 1] - start;
    for (hit.vertex = 0; hit.vertex < size; hit.vertex++) {
        hit.edge.from = point_flush(set->points[start + hit.vertex]);
        hit.edge.to = point_flush(set->points[start + (hit.vertex + 1) % size]);
        if (point_equal(hit.edge.from, hit.edge.to) ||
            !boxes_meet(box_of_segment(hit.edge.from, hit.edge.to), box_of_segment(segment.from, segment.to)))
            continue;
        mpq_init(expected[count].share);
        int contact = meet(segment, hit.edge, expected[count].share);
        hit.contact = (trigon_edge_contact)contact;
        expected[count].hit = hit;
        expected[count].number = count;
        if (contact < 0)
            mpq_clear(expected[count].share);
        count += contact >= 0;
    }
    return count;
}

/* Whether `value` is within an ulp of from + share x (to - from), and equal to it if `exact`. */
static bool lies_at(double value, double from, double to, const mpq_t share, bool exact) {
    mpq_t place, start;
    mpq_inits(place, start, NULL);
    mpq_set_d(place, to);
    mpq_set_d(start, from);
    mpq_sub(place, place, start);
    mpq_mul(place, place, share);
    mpq_add(place, place, start);
    double truncated = mpq_get_d(place);
    mpq_clears(place, start, NULL);
    return value == coordinate_flush(truncated) || (!exact && nextafter(value, 0) == truncated);
}

static void check_segment(const shapes *set, const uint64_t *mask, trigon_segment segment,
                          const trigon_edge_hit *hits, size_t found) {
    segment = (trigon_segment){point_flush(segment.from), point_flush(segment.to)};
    expected_hit *expected = malloc((set->point_count + 1) * sizeof *expected);
    size_t count = 0;
    for (uint32_t region = 0; region < set->region_count; region++)
        for (uint32_t polygon = set->region_starts[region]; polygon < set->region_starts[region + 1];
             polygon++)
            for (uint32_t ring = set->polygon_starts[polygon]; ring < set->polygon_starts[polygon + 1];
                 ring++) {
                trigon_edge_hit hit = {region, polygon - set->region_starts[region],
                                       .ring = ring - set->polygon_starts[polygon]};
                if (!mask || mask[region / 64] >> region % 64 & 1)
                    count = expect_ring(set, ring, hit, segment, expected, count);
            }
    qsort(expected, count, sizeof *expected, compare_expected);
    bool right = found == count;
    for (size_t i = 0; i < count; i++) {
        trigon_edge_hit want = expected[i].hit, got = right ? hits[i] : want;
        bool exact = want.contact != TRIGON_EDGE_CROSSES;
        right = right && got.region == want.region && got.polygon == want.polygon && got.ring == want.ring &&
                got.vertex == want.vertex && got.contact == want.contact &&
                point_equal(got.edge.from, want.edge.from) && point_equal(got.edge.to, want.edge.to) &&
                lies_at(got.at.x, segment.from.x, segment.to.x, expected[i].share, exact) &&
                lies_at(got.at.y, segment.from.y, segment.to.y, expected[i].share, exact);
        contacts[want.contact]++;
        mpq_clear(expected[i].share);
    }
    free(expected);
    if (!right)
        cr_assert_fail("(%a, %a) to (%a, %a): %zu hits for %zu", segment.from.x, segment.from.y, segment.to.x,
                       segment.to.y, found, count);
}

/* Between hard points, along edges, of no length, and from far outside the layer. */
static trigon_segment hard_segment(const shapes *set) {
    trigon_point *ends = locating_points(&source, set, 2);
    trigon_segment segment = {ends[0], ends[1]};
    free(ends);
    uint32_t kind = random_below(&source, 8), vertex = random_below(&source, set->point_count);
    if (kind < 3)
        segment.from = set->points[vertex];
    if (kind == 0)
        segment.to = set->points[(vertex + 1) % set->point_count];
    if (kind == 1 || kind == 3)
        segment.to = segment.from;
    double stretch = ldexp(1, (int)random_below(&source, 60));
    trigon_point far = {segment.to.x + (segment.from.x - segment.to.x) * stretch,
                        segment.to.y + (segment.from.y - segment.to.y) * stretch};
    segment.from = kind >= 6 && point_in_range(far) ? far : segment.from;
    return segment;
}

/* Frees the set. */
static void check_layer(shapes set, size_t count) {
    trigon_index *index = locating_prepare(context, &set);
    trigon_segment *segments = malloc(count * sizeof *segments);
    uint64_t *mask = locating_mask(&source, set.region_count);
    count = set.point_count ? count : 0;
    for (size_t i = 0; i < count; i++)
        segments[i] = hard_segment(&set);
    for (int masked = 0; masked < 2; masked++) {
        index_view view = {index_view_of(index).index, NULL, .mask = masked ? mask : NULL};
        trigon_edge_hits found;
        cr_assert_eq(index_locate_edges(context, view, segments, count, SIZE_MAX, &found), TRIGON_OK);
        for (size_t i = 0; i < count; i++)
            check_segment(&set, view.mask, segments[i], found.hits ? found.hits + found.starts[i] : NULL,
                          found.starts[i + 1] - found.starts[i]);
        trigon_edge_hits_free(&found);
    }
    free(mask);
    free(segments);
    trigon_index_release(index);
    shapes_free(&set);
}

static void expect_every_contact(void) {
    cr_expect(contacts[0] > 20 && contacts[1] > 20 && contacts[2] > 20 && ties > 20);
    contacts[0] = contacts[1] = contacts[2] = ties = 0;
}

Test(locate_edges, dirty_polygons_match_brute_force_on_every_terrain) {
    for (terrain ground = 0; ground < TERRAIN_COUNT; ground++) {
        for (uint32_t round = 0; round < 30; round++)
            check_layer(shapes_random(&source, ground, 1 + round % 4, 3 + round % 10), 30);
        expect_every_contact();
    }
}

Test(locate_edges, deep_grids_and_lists_match_brute_force) {
    check_layer(locating_fences(&source, (trigon_point){512345.6, 5412345.7}, 300, 20), 200);
    check_layer(locating_fences(&source, (trigon_point){-0x1p50, 0x1p48}, 100, 20), 100);
    check_layer(locating_comb(200, 0.75), 60);
    check_layer(locating_nest(&source, 200, 4), 60);
    shapes set = locating_fences(&source, (trigon_point){0, 0}, 400, 8);
    locating_add_circle(&set, (trigon_point){1e30, 1e30}, 1e29, 5);
    check_layer(set, 100);
    expect_every_contact();
}

Test(locate_edges, a_long_segment_costs_only_the_cells_along_it) {
    shapes set = {0};
    locating_add_circle(&set, (trigon_point){0, 0}, 1, 100000);
    trigon_index *index = locating_prepare(context, &set);
    trigon_context *limited = trigon_context_create(&(trigon_context_options){.work_limit = 5000});
    trigon_edge_hits found;
    const trigon_segment diagonal = {{-1e9, -1e9 + 0.1}, {1e9, 1e9}};
    cr_assert_eq(trigon_locate_edges(limited, index, &diagonal, 1, 2, &found), TRIGON_OK);
    cr_expect(found.starts[1] == 2 && found.hits[0].at.x < 0 && found.hits[1].at.x > 0);
    cr_expect_eq(context_check(limited), TRIGON_OK);
    trigon_edge_hits_free(&found);
    trigon_context_destroy(limited);
    trigon_index_release(index);
    shapes_free(&set);
}

Test(locate_edges, missing_ends_meet_nothing_and_bad_ones_and_excess_are_refused) {
    shapes set = shapes_parse("0 0, 4 0, 4 4, 0 4");
    trigon_index *index = locating_prepare(context, &set);
    const trigon_segment segments[] = {{{NAN, 1}, {2, 2}}, {{-1, 2}, {5, 2}}, {{1, 1}, {INFINITY, 1}}};
    trigon_edge_hits found;
    cr_assert_eq(trigon_locate_edges(context, index, segments, 2, 2, &found), TRIGON_OK);
    cr_expect(found.starts[1] == 0 && found.starts[2] == 2 && found.hits[0].vertex == 3);
    trigon_edge_hits_free(&found);
    cr_expect_eq(trigon_locate_edges(context, index, segments, 2, 1, &found), TRIGON_TOO_LARGE);
    cr_expect_eq(trigon_locate_edges(context, index, segments, 3, 9, &found), TRIGON_BAD_COORDINATE);
    cr_expect(trigon_context_error(context)->vertex == 2 && !found.starts && !found.hits);
    trigon_index_release(index);
    shapes_free(&set);
}

static trigon_status cross_layer(trigon_context *failing, void *index) {
    trigon_edge_hits found;
    TRY(trigon_locate_edges(failing, index, &(trigon_segment){{-300, -200}, {300, 250}}, 1, SIZE_MAX,
                            &found));
    trigon_edge_hits_free(&found);
    return TRIGON_OK;
}

Test(locate_edges, each_failed_allocation_is_handled) {
    for (uint32_t rings = 3; rings < 400; rings *= 10) {
        shapes set = locating_nest(&source, rings, 6);
        trigon_index *index = locating_prepare(context, &set);
        harness_fail_each_allocation(cross_layer, index);
        trigon_index_release(index);
        shapes_free(&set);
    }
}
