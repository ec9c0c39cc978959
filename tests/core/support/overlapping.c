#include "tests/core/support/overlapping.h"
#include "tests/core/support/rational.h"

#include <criterion/criterion.h>
#include <geos_c.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_EDGES = 160,
    MOST_POLYGONS = 64,
    MOST_CUTS = MOST_EDGES * MOST_EDGES / 2 + 2 * MOST_EDGES
};

typedef struct {
    trigon_point a, b;
    uint32_t owner, polygon; /* the feature is owner 0 */
} test_edge;

typedef struct {
    test_edge items[MOST_EDGES];
    size_t count;
} edge_list;

typedef struct {
    mpq_t value;
    const test_edge *edge;
} ranked;

typedef struct {
    double size; /* rounded */
    bool is_positive;
} exact_size;

static trigon_point flushed(trigon_point point) {
    return (trigon_point){fabs(point.x) < TRIGON_MIN_MAGNITUDE ? 0 : point.x,
                          fabs(point.y) < TRIGON_MIN_MAGNITUDE ? 0 : point.y};
}

static void list_edges(const shapes *set, uint32_t region, uint32_t owner, bool closed, edge_list *list) {
    for (uint32_t polygon = set->region_starts[region]; polygon < set->region_starts[region + 1]; polygon++)
        for (uint32_t ring = set->polygon_starts[polygon]; ring < set->polygon_starts[polygon + 1]; ring++)
            for (uint32_t first = set->ring_starts[ring], end = set->ring_starts[ring + 1], i = first;
                 i + !closed < end; i++) {
                test_edge edge = {flushed(set->points[i]), flushed(set->points[i + 1 < end ? i + 1 : first]),
                                  owner, polygon - set->region_starts[region]};
                cr_assert(list->count < MOST_EDGES && edge.polygon < MOST_POLYGONS);
                if (edge.a.x != edge.b.x || edge.a.y != edge.b.y)
                    list->items[list->count++] = edge;
            }
}

static int compare_ranked(const void *left, const void *right) {
    return mpq_cmp(((const ranked *)left)->value, ((const ranked *)right)->value);
}

static mpq_ptr add_ranked(ranked *items, size_t *count, const test_edge *edge) {
    items[*count].edge = edge;
    mpq_init(items[*count].value);
    return items[(*count)++].value;
}

static void clear_ranked(ranked *items, size_t count) {
    while (count > 0)
        mpq_clear(items[--count].value);
}

/* result = a + share (b - a) */
static void interpolate(mpq_t result, double a, double b, const mpq_t share) {
    mpq_t start, step;
    mpq_inits(start, step, NULL);
    mpq_set_d(start, a);
    mpq_set_d(step, b);
    mpq_sub(step, step, start);
    mpq_mul(step, step, share);
    mpq_add(result, start, step);
    mpq_clears(start, step, NULL);
}

/* result = (value - a) / (b - a) */
static void share_between(mpq_t result, double a, double b, const mpq_t value) {
    mpq_t start, step;
    mpq_inits(start, step, NULL);
    mpq_set_d(start, a);
    mpq_set_d(step, b);
    mpq_sub(step, step, start);
    mpq_sub(result, value, start);
    mpq_div(result, result, step);
    mpq_clears(start, step, NULL);
}

static bool is_proper(const mpq_t share) {
    return mpq_sgn(share) > 0 && mpq_cmp_ui(share, 1, 1) < 0;
}

/* Whether the other's line crosses an edge between its ends, and how far along. */
static bool line_crosses(const test_edge *edge, const test_edge *other, mpq_t share) {
    mpq_t turn;
    mpq_init(turn);
    rational_cross(turn, edge->a, edge->b, other->a, other->b);
    rational_cross(share, edge->a, other->a, other->a, other->b);
    bool is_parallel = mpq_sgn(turn) == 0;
    if (!is_parallel)
        mpq_div(share, share, turn);
    mpq_clear(turn);
    return !is_parallel && is_proper(share);
}

static void set_middle(mpq_t result, const ranked *pair) {
    mpq_add(result, pair[0].value, pair[1].value);
    mpq_div_2exp(result, result, 1);
}

/* Adds the length of the upright line at x that lies in the feature and the region. */
static void add_section(const edge_list *edges, const mpq_t x, bool has_region, mpq_t sum) {
    ranked heights[MOST_EDGES];
    size_t count = 0;
    mpq_t share;
    mpq_init(share);
    for (const test_edge *edge = edges->items; edge < edges->items + edges->count; edge++) {
        if (edge->a.x == edge->b.x)
            continue;
        share_between(share, edge->a.x, edge->b.x, x);
        if (is_proper(share))
            interpolate(add_ranked(heights, &count, edge), edge->a.y, edge->b.y, share);
    }
    qsort(heights, count, sizeof *heights, compare_ranked);
    uint64_t inside[2] = {0};
    for (size_t i = 0; i + 1 < count; i++) {
        inside[heights[i].edge->owner] ^= (uint64_t)1 << heights[i].edge->polygon;
        if (inside[0] && (inside[1] || !has_region)) {
            mpq_add(sum, sum, heights[i + 1].value);
            mpq_sub(sum, sum, heights[i].value);
        }
    }
    clear_ranked(heights, count);
    mpq_clear(share);
}

static exact_size exact_area(const edge_list *edges, bool has_region) {
    static ranked cuts[MOST_CUTS];
    size_t count = 0;
    mpq_t share, unused, x, section, area;
    mpq_inits(share, unused, x, section, area, NULL);
    for (const test_edge *edge = edges->items; edge < edges->items + edges->count; edge++) {
        mpq_set_d(add_ranked(cuts, &count, NULL), edge->a.x);
        for (const test_edge *other = edges->items; other < edge; other++)
            if (line_crosses(edge, other, share) && line_crosses(other, edge, unused))
                interpolate(add_ranked(cuts, &count, NULL), edge->a.x, edge->b.x, share);
    }
    qsort(cuts, count, sizeof *cuts, compare_ranked);
    for (size_t i = 0; i + 1 < count; i++) {
        if (mpq_equal(cuts[i].value, cuts[i + 1].value))
            continue;
        set_middle(x, cuts + i);
        mpq_set_ui(section, 0, 1);
        add_section(edges, x, has_region, section);
        mpq_sub(x, cuts[i + 1].value, cuts[i].value);
        mpq_mul(section, section, x);
        mpq_add(area, area, section);
    }
    exact_size result = {mpq_get_d(area), mpq_sgn(area) > 0};
    clear_ranked(cuts, count);
    mpq_clears(share, unused, x, section, area, NULL);
    return result;
}

/* Whether the closed region holds a point of a path's edge. */
static bool holds(const edge_list *region, const test_edge *path, const mpq_t along) {
    mpq_t x, y, share, across;
    mpq_inits(x, y, share, across, NULL);
    interpolate(x, path->a.x, path->b.x, along);
    interpolate(y, path->a.y, path->b.y, along);
    uint64_t inside = 0;
    bool on_edge = false;
    for (const test_edge *edge = region->items; edge < region->items + region->count; edge++) {
        bool is_level = edge->a.y == edge->b.y;
        share_between(share, is_level ? edge->a.x : fmin(edge->a.y, edge->b.y),
                      is_level ? edge->b.x : fmax(edge->a.y, edge->b.y), is_level ? x : y);
        if (mpq_sgn(share) < 0 || mpq_cmp_ui(share, 1, 1) > 0)
            continue;
        trigon_point low = edge->a.y < edge->b.y ? edge->a : edge->b,
                     high = edge->a.y < edge->b.y ? edge->b : edge->a;
        interpolate(across, is_level ? low.y : low.x, is_level ? low.y : high.x, share);
        int side = mpq_cmp(across, is_level ? y : x);
        on_edge |= side == 0;
        inside ^= (uint64_t)(!is_level && side > 0 && mpq_cmp_ui(share, 1, 1) < 0) << edge->polygon;
    }
    mpq_clears(x, y, share, across, NULL);
    return inside || on_edge;
}

static exact_size exact_length(const edge_list *paths, const edge_list *region) {
    exact_size result = {0};
    mpq_t share;
    mpq_init(share);
    for (const test_edge *path = paths->items; path < paths->items + paths->count; path++) {
        ranked cuts[2 * MOST_EDGES + 2];
        size_t count = 0;
        add_ranked(cuts, &count, NULL);
        mpq_set_ui(add_ranked(cuts, &count, NULL), 1, 1);
        for (const test_edge *edge = region->items; edge < region->items + region->count; edge++) {
            if (line_crosses(path, edge, share))
                mpq_set(add_ranked(cuts, &count, NULL), share);
            bool is_upright = path->a.x == path->b.x;
            mpq_set_d(share, is_upright ? edge->a.y : edge->a.x);
            share_between(share, is_upright ? path->a.y : path->a.x, is_upright ? path->b.y : path->b.x,
                          share);
            if (is_proper(share))
                mpq_set(add_ranked(cuts, &count, NULL), share);
        }
        qsort(cuts, count, sizeof *cuts, compare_ranked);
        for (size_t i = 0; i + 1 < count; i++) {
            set_middle(share, cuts + i);
            if (mpq_equal(cuts[i].value, cuts[i + 1].value) || !holds(region, path, share))
                continue;
            mpq_sub(share, cuts[i + 1].value, cuts[i].value);
            result = (exact_size){
                result.size + mpq_get_d(share) * hypot(path->b.x - path->a.x, path->b.y - path->a.y), true};
        }
        clear_ranked(cuts, count);
    }
    mpq_clear(share);
    return result;
}

/* How far rounding a corner may change a length, and then an area. */
static void find_slack(const edge_list *edges, double slack[2]) {
    double magnitude = 0, length = 0;
    for (const test_edge *edge = edges->items; edge < edges->items + edges->count; edge++) {
        magnitude = fmax(
            magnitude, fmax(fmax(fabs(edge->a.x), fabs(edge->a.y)), fmax(fabs(edge->b.x), fabs(edge->b.y))));
        length += hypot(edge->b.x - edge->a.x, edge->b.y - edge->a.y);
    }
    double step = 0x1p-46 * magnitude + 16 * TRIGON_MIN_MAGNITUDE;
    slack[0] = step * (double)edges->count;
    slack[1] = step * length;
}

/* GEOS's orientation test has 106 bits, which is too few for a sliver whose corners differ vastly in
 * magnitude. */
static bool geos_errs_on(GEOSContextHandle_t geos, const trigon_regions *clipped, const uint32_t range[2]) {
    const trigon_point *first = clipped->points + clipped->ring_starts[clipped->polygon_starts[range[0]]];
    const trigon_point *end = clipped->points + clipped->ring_starts[clipped->polygon_starts[range[1]]];
    for (const trigon_point *a = first; a < end; a++)
        for (const trigon_point *b = first; b < end; b++)
            for (const trigon_point *c = first; c < end; c++)
                if (GEOSOrientationIndex_r(geos, a->x, a->y, b->x, b->y, c->x, c->y) !=
                    rational_orientation(*a, *b, *c))
                    return true;
    return false;
}

static void check_clipped(const trigon_regions *clipped, size_t index, double area, double slack) {
    GEOSContextHandle_t geos = GEOS_init_r();
    const uint32_t *range = clipped->region_starts + index;
    GEOSGeometry **polygons = calloc(range[1] - range[0] + 1, sizeof(GEOSGeometry *));
    for (uint32_t polygon = range[0]; polygon < range[1]; polygon++) {
        uint32_t first = clipped->polygon_starts[polygon],
                 count = clipped->polygon_starts[polygon + 1] - first;
        GEOSGeometry **rings = calloc(count, sizeof(GEOSGeometry *));
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t *starts = clipped->ring_starts + first + i;
            rings[i] = GEOSGeom_createLinearRing_r(
                geos, GEOSCoordSeq_copyFromBuffer_r(geos, &clipped->points[*starts].x, starts[1] - starts[0],
                                                    0, 0));
            cr_assert(rings[i]);
        }
        polygons[polygon - range[0]] = GEOSGeom_createPolygon_r(geos, rings[0], rings + 1, count - 1);
        free(rings);
    }
    GEOSGeometry *all = GEOSGeom_createCollection_r(geos, GEOS_MULTIPOLYGON, polygons, range[1] - range[0]);
    double measured = -1;
    cr_assert(GEOSisValid_r(geos, all) == 1 || geos_errs_on(geos, clipped, range));
    cr_assert(GEOSArea_r(geos, all, &measured) && fabs(measured - area) <= slack);
    GEOSGeom_destroy_r(geos, all);
    free(polygons);
    GEOS_finish_r(geos);
}

/* Returns whether the pair is listed, in which case it must be at `next`. */
static bool check_pair(const trigon_overlaps *found, size_t next, const shapes *features, uint32_t feature,
                       const shapes *regions, uint32_t region, bool as_paths) {
    edge_list own = {0}, other = {0};
    list_edges(features, feature, 0, !as_paths, &own);
    list_edges(regions, region, 1, true, &other);
    edge_list both = own;
    list_edges(regions, region, 1, true, &both);
    exact_size expected = as_paths ? exact_length(&own, &other) : exact_area(&both, true);
    bool is_listed =
        next < found->count && found->items[next].feature == feature && found->items[next].region == region;
    cr_assert(is_listed == expected.is_positive);
    if (!is_listed)
        return false;
    double slack[2];
    find_slack(&both, slack);
    trigon_overlap pair = found->items[next];
    cr_assert(isnan(as_paths ? pair.area : pair.length) && pair.share >= 0 && pair.share <= 1);
    cr_assert(fabs((as_paths ? pair.length : pair.area) - expected.size) <= slack[!as_paths]);
    if (!as_paths) {
        cr_assert(fabs(pair.share * exact_area(&own, false).size - expected.size) <= 2 * slack[1]);
        check_clipped(&found->clipped.regions, next, expected.size, slack[1]);
    }
    return true;
}

size_t overlapping_check(trigon_context *context, const shapes *regions, const shapes *features) {
    trigon_regions layer = shapes_view(regions);
    trigon_index *index = NULL;
    cr_assert(trigon_index_create(context, &layer, &index) == TRIGON_OK);
    uint32_t *feature_paths = calloc(features->region_count + 1, sizeof *feature_paths);
    for (uint32_t feature = 1; feature <= features->region_count; feature++)
        feature_paths[feature] = features->polygon_starts[features->region_starts[feature]];
    const trigon_features readings[] = {
        {.regions = shapes_view(features)},
        {{.region_count = features->region_count}, features->points, features->ring_starts, feature_paths}};
    size_t pairs = 0;
    for (int as_paths = 0; as_paths < 2; as_paths++) {
        trigon_overlaps found;
        cr_assert(trigon_intersect(context, index, &readings[as_paths],
                                   (trigon_intersect_options){.clip = true}, &found) == TRIGON_OK);
        size_t next = 0;
        for (uint32_t feature = 0; feature < features->region_count; feature++)
            for (uint32_t region = 0; region < regions->region_count; region++)
                next += check_pair(&found, next, features, feature, regions, region, as_paths);
        cr_assert(next == found.count);
        trigon_overlaps plain;
        cr_assert(trigon_intersect(context, index, &readings[as_paths], (trigon_intersect_options){0},
                                   &plain) == TRIGON_OK);
        cr_assert(plain.count == next &&
                  (next == 0 || memcmp(plain.items, found.items, next * sizeof *found.items) == 0));
        trigon_overlaps_free(&plain);
        pairs += next;
        trigon_overlaps_free(&found);
    }
    free(feature_paths);
    trigon_index_release(index);
    return pairs;
}
