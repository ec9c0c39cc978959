#include "tests/core/support/locating.h"
#include "core/locate/index.h"
#include "tests/core/support/rational.h"

#include <criterion/criterion.h>
#include <stdlib.h>

void locating_end_region(shapes *set) {
    shapes_end_ring(set);
    shapes_end_polygon(set);
    shapes_end_region(set);
}

void locating_add_circle(shapes *set, trigon_point centre, double radius, uint32_t points) {
    for (uint32_t i = 0; i < points; i++) {
        double angle = 2 * M_PI * i / points;
        shapes_add_point(set, (trigon_point){centre.x + radius * cos(angle), centre.y + radius * sin(angle)});
    }
    locating_end_region(set);
}

shapes locating_comb(uint32_t teeth, double lean) {
    shapes set = {0};
    double height = 2.0 * teeth;
    for (uint32_t tooth = 0; tooth < teeth; tooth++) {
        shapes_add_point(&set, (trigon_point){2.0 * tooth, 1});
        shapes_add_point(&set, (trigon_point){2.0 * tooth + lean * height, height});
        shapes_add_point(&set, (trigon_point){2.0 * tooth + 1 + lean * height, height});
        shapes_add_point(&set, (trigon_point){2.0 * tooth + 1, 1});
    }
    shapes_add_point(&set, (trigon_point){height, 0});
    shapes_add_point(&set, (trigon_point){0, 0});
    locating_end_region(&set);
    return set;
}

shapes locating_strips(random_source *source, trigon_point corner, double side, uint32_t count) {
    shapes set = {0};
    for (uint32_t i = 0; i < count; i++) {
        double left = corner.x + side / 4 * i / count,
               right = corner.x + side / 4 * (i + (i % 3 ? 0.5 : 1)) / count;
        double length = i % 4 ? side : side * random_unit(source);
        shapes_add_point(&set, (trigon_point){left, corner.y});
        shapes_add_point(&set, (trigon_point){right, corner.y});
        shapes_add_point(&set, (trigon_point){right + length, corner.y + length});
        shapes_add_point(&set, (trigon_point){left + length, corner.y + length});
        locating_end_region(&set);
    }
    return set;
}

shapes locating_nest(random_source *source, uint32_t regions, uint32_t points) {
    shapes set = {0};
    for (uint32_t region = 0; region < regions; region++)
        locating_add_circle(&set, (trigon_point){0, 0}, 1 + regions * random_unit(source), points);
    return set;
}

shapes locating_fences(random_source *source, trigon_point corner, uint32_t regions, uint32_t points) {
    shapes set = {0};
    double side = 2 * sqrt(regions);
    for (uint32_t region = 0; region < regions; region++) {
        trigon_point centre = {corner.x + side * random_unit(source), corner.y};
        centre.y += side * random_unit(source);
        double radius = ldexp(region % 50 ? 1 : side / 2, -(int)random_below(source, region % 7 ? 2 : 20));
        shapes_add_star(&set, source, centre, radius, points);
        if (region % 3 == 0)
            shapes_add_star(&set, source, centre, radius / 4, points);
        shapes_end_polygon(&set);
        shapes_end_region(&set);
    }
    return set;
}

trigon_index *locating_prepare(trigon_context *context, const shapes *set) {
    trigon_regions regions = shapes_view(set);
    trigon_index *index = NULL;
    cr_assert_eq(trigon_index_create(context, &regions, &index), TRIGON_OK, "%s",
                 trigon_context_error(context)->detail);
    return index;
}

static trigon_point hard_point(random_source *source, const shapes *set) {
    uint32_t vertex = random_below(source, set->point_count), kind = random_below(source, 8);
    uint32_t other =
        kind < 5 ? (vertex + 1 + kind / 4) % set->point_count : random_below(source, set->point_count);
    trigon_point a = set->points[vertex], b = set->points[other];
    double along = kind == 0 ? 0 : kind % 2 ? random_below(source, 9) / 8.0 : random_unit(source);
    trigon_point point = {a.x + along * (b.x - a.x), kind == 7 ? a.y : a.y + along * (b.y - a.y)};
    uint32_t stray = random_below(source, 3);
    if (stray == 2) {
        double reach = ldexp(hypot(b.x - a.x, b.y - a.y), -(int)random_below(source, 24));
        point.x += reach * (random_unit(source) - 0.5);
        point.y += reach * (random_unit(source) - 0.5);
    }
    point.x = random_nudge(source, point.x, stray);
    point.y = random_nudge(source, point.y, stray);
    return point;
}

trigon_point *locating_points(random_source *source, const shapes *set, size_t count) {
    trigon_point *points = malloc(count * sizeof *points);
    cr_assert(points);
    for (size_t i = 0; i < count; i++)
        points[i] = hard_point(source, set);
    return points;
}

static trigon_point as_read(trigon_point point) {
    return (trigon_point){fabs(point.x) < 0x1p-120 ? 0 : point.x, fabs(point.y) < 0x1p-120 ? 0 : point.y};
}

/* A row for each point, with its place in each region. */
static uint8_t *brute_force(const shapes *set, const trigon_point *points, size_t count) {
    trigon_point *vertices = malloc((set->point_count + 1) * sizeof *vertices);
    uint8_t *places = calloc(count * set->region_count + 1, 1);
    if (!vertices || !places)
        abort();
    for (size_t i = 0; i < set->point_count; i++)
        vertices[i] = as_read(set->points[i]);
    trigon_regions regions = shapes_view(set);
    regions.points = vertices;
    for (size_t i = 0; i < count; i++)
        for (uint32_t region = 0; region < set->region_count; region++)
            places[i * set->region_count + region] =
                (uint8_t)rational_locate(&regions, region, as_read(points[i]));
    free(vertices);
    return places;
}

typedef struct {
    int32_t *first;
    bool *first_touches, *any_touches;
    trigon_matches all;
} answers;

static bool answers_agree(const answers *given, size_t point, const uint8_t *places, uint32_t regions,
                          const uint64_t *mask, bool exclude_boundary) {
    size_t next = given->all.starts[point], end = given->all.starts[point + 1];
    int32_t first = -1;
    bool touches = false;
    for (uint32_t region = 0; region < regions; region++) {
        if (mask && !(mask[region / 64] >> region % 64 & 1))
            continue;
        if (places[region] < (exclude_boundary ? RATIONAL_INSIDE : RATIONAL_BOUNDARY))
            continue;
        if (next == end || given->all.regions[next++] != region)
            return false;
        first = first < 0 ? (int32_t)region : first;
        touches |= places[region] == RATIONAL_BOUNDARY;
    }
    return next == end && given->any_touches[point] == touches && given->first[point] == first &&
           given->first_touches[point] == (first >= 0 && places[first] == RATIONAL_BOUNDARY);
}

uint64_t *locating_mask(random_source *source, uint32_t regions) {
    size_t words = (regions + 63) / 64;
    uint64_t *mask = malloc(words * sizeof *mask + (words == 0));
    cr_assert(mask);
    bool sparse = regions > 8 && random_below(source, 2);
    for (size_t i = 0; i < words; i++) {
        mask[i] = random_bits(source);
        mask[i] &= sparse ? random_bits(source) : UINT64_MAX;
    }
    return mask;
}

static void check_view(trigon_context *context, index_view view, const uint8_t *places,
                       const trigon_point *points, size_t count) {
    uint32_t regions = (uint32_t)view.index->regions.region_count;
    answers given = {malloc(count * sizeof(int32_t)), malloc(count), malloc(count), {0}};
    for (int mode = 2 * TRIGON_SIMD_SCALAR; mode <= 2 * TRIGON_SIMD_AVX512 + 1; mode++) {
        trigon_locate_options options = {mode % 2, (trigon_simd)(mode / 2)};
        if (!trigon_simd_available(options.simd))
            continue;
        if (index_locate_first(context, view, options, points, count, given.first, given.first_touches) ||
            index_locate_all(context, view, options, points, count, SIZE_MAX, &given.all, given.any_touches))
            cr_assert_fail("%s", trigon_context_error(context)->detail);
        for (size_t i = 0; i < count; i++)
            if (!answers_agree(&given, i, places + i * regions, regions, view.mask, mode % 2))
                cr_assert_fail(
                    "point %zu (%a, %a) is wrong on the %s path: exclude_boundary %d, triangles %d, mask %d",
                    i, points[i].x, points[i].y, trigon_simd_name(options.simd), mode % 2,
                    view.triangles != NULL, view.mask != NULL);
        trigon_matches_free(&given.all);
    }
    free(given.first);
    free(given.first_touches);
    free(given.any_touches);
}

void locating_check(trigon_context *context, const trigon_index *index, const shapes *set,
                    const trigon_point *points, size_t count, locating_tally *tally) {
    uint8_t *places = brute_force(set, points, count);
    for (size_t i = 0; i < count * set->region_count; i++)
        tally->places[places[i]]++;
    const flat_index *flat = index_view_of(index).index;
    uint64_t *mask = locating_mask(&(random_source){set->point_count + count}, set->region_count);
    triangle_grid *grids[3] = {NULL};
    cr_assert_eq(triangle_grid_create(context, flat, SIZE_MAX, &grids[1]), TRIGON_OK);
    /* With half the room, some cells are left unprepared. */
    trigon_status halved = triangle_grid_create(context, flat, triangle_grid_bytes(grids[1]) / 2, &grids[2]);
    cr_assert(halved == TRIGON_OK || halved == TRIGON_TOO_LARGE);
    for (size_t i = 0; i < (halved == TRIGON_OK ? 3 : 2); i++) {
        check_view(context, (index_view){flat, .triangles = grids[i]}, places, points, count);
        check_view(context, (index_view){flat, grids[i], .mask = mask}, places, points, count);
        triangle_grid_destroy(grids[i]);
    }
    free(mask);
    free(places);
}
