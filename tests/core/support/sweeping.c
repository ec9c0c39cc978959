#include "tests/core/support/sweeping.h"

#include <criterion/criterion.h>
#include <gmp.h>

/* The sign of (b - a) x (point + step - a), where b is moved by `stretch`. */
static int side(trigon_point a, trigon_point b, trigon_point stretch, trigon_point point, trigon_point step) {
    const double terms[4][3] = {
        {b.x, stretch.x, -a.x}, {point.y, step.y, -a.y}, {b.y, stretch.y, -a.y}, {point.x, step.x, -a.x}};
    mpq_t sums[4], term;
    mpq_inits(sums[0], sums[1], sums[2], sums[3], term, NULL);
    for (int i = 0; i < 12; i++) {
        mpq_set_d(term, terms[i / 3][i % 3]);
        mpq_add(sums[i / 3], sums[i / 3], term);
    }
    mpq_mul(sums[0], sums[0], sums[1]);
    mpq_mul(sums[2], sums[2], sums[3]);
    int order = mpq_cmp(sums[0], sums[2]);
    mpq_clears(sums[0], sums[1], sums[2], sums[3], term, NULL);
    return (order > 0) - (order < 0);
}

static bool path_crosses(const shapes *regions, trigon_point start, trigon_point step) {
    const trigon_point none = {0, 0};
    for (uint32_t ring = 0; ring < regions->polygon_starts[regions->region_starts[1]]; ring++)
        for (uint32_t at = regions->ring_starts[ring], end = regions->ring_starts[ring + 1]; at < end; at++) {
            trigon_point a = regions->points[at],
                         b = regions->points[at + 1 < end ? at + 1 : regions->ring_starts[ring]];
            if (side(a, b, none, start, none) * side(a, b, none, start, step) < 0 &&
                side(start, start, step, a, none) * side(start, start, step, b, none) < 0)
                return true;
        }
    return false;
}

static void check_numbers(const trigon_hits *hits, double within) {
    for (size_t i = 0; i < hits->count; i++) {
        trigon_contact contact = hits->contacts[i];
        cr_assert(hits->times[i] >= 0 && hits->times[i] <= 1, "time %a", hits->times[i]);
        cr_assert(!hits->distances || (hits->distances[i] >= 0 && hits->distances[i] <= within));
        cr_assert(fabs(hypot(contact.normal.x, contact.normal.y) - 1) < 1e-9);
        cr_assert(isfinite(contact.point.x) && isfinite(contact.point.y) && contact.depth >= 0);
    }
}

/* 0 for no hit, and then a near miss, a touch and an overlap. */
static int kind_of(const trigon_hits *hits) {
    return hits->count == 0                            ? 0
           : hits->distances && hits->distances[0] > 0 ? 1
           : hits->pairs[0].touching                   ? 2
                                                       : 3;
}

static bool was_repaired(const trigon_shape *shape) {
    trigon_warnings warnings;
    warnings.count = 0;
    trigon_shape_add_warnings(shape, 0, &warnings);
    return warnings.count > 0;
}

/* Whether the index stopped a body at a point where two rings meet, which a pair may only touch. */
static bool is_squeezed(const shapes *regions, const trigon_hits *hits) {
    const trigon_point none = {0, 0};
    size_t rings = 0;
    for (uint32_t ring = 0; kind_of(hits) == 3 && ring < regions->polygon_starts[regions->region_starts[1]];
         ring++) {
        trigon_point point = hits->contacts[0].point;
        bool holds = false;
        for (uint32_t at = regions->ring_starts[ring], end = regions->ring_starts[ring + 1]; at < end; at++) {
            trigon_point a = regions->points[at],
                         b = regions->points[at + 1 < end ? at + 1 : regions->ring_starts[ring]];
            holds |= side(a, b, none, point, none) == 0 && (a.x - point.x) * (b.x - point.x) <= 0 &&
                     (a.y - point.y) * (b.y - point.y) <= 0;
        }
        rings += holds;
    }
    return rings > 1;
}

static void prepare(trigon_context *context, const shapes *regions, trigon_shape **shape,
                    trigon_index **index) {
    trigon_regions first = shapes_view(regions);
    first.region_count = 1;
    trigon_shape_maker *maker = NULL;
    cr_assert(trigon_shape_maker_create(context, &maker) == TRIGON_OK);
    cr_assert(trigon_shape_create(context, maker, &first, &(trigon_paths){0}, shape) == TRIGON_OK);
    cr_assert(trigon_index_create(context, &first, index) == TRIGON_OK);
    trigon_shape_maker_destroy(maker);
}

bool sweeping_check(trigon_context *context, const shapes *regions, trigon_body body, const shapes *vertices,
                    trigon_point translation, double within) {
    trigon_shape *shape = NULL;
    trigon_index *index = NULL;
    prepare(context, regions, &shape, &index);
    const trigon_body bodies[] = {{.shape = shape}, body, {.shape = shape}};
    const trigon_point translations[] = {{0, 0}, translation, {0, 0}};
    trigon_hits hits[3];
    for (size_t way = 0; way < 3; way++) {
        trigon_sweep_options options = {translations + (way > 0), within, true, .push_steps = 100000};
        trigon_status status = way < 2 ? trigon_sweep(context, bodies + way, 2, options, &hits[way])
                                       : trigon_sweep_regions(context, index, &body, 1, options, &hits[way]);
        cr_assert(status == TRIGON_OK, "status %d", status);
        check_numbers(&hits[way], within);
    }
    int kind = kind_of(&hits[0]);
    cr_assert(kind == kind_of(&hits[1]), "%d, but %d the other way round", kind, kind_of(&hits[1]));
    /* A shape's crossings are rounded, and an index's are not. */
    if (!was_repaired(shape) && (!body.shape || !was_repaired(body.shape)) &&
        !is_squeezed(regions, &hits[2])) {
        cr_assert(kind == kind_of(&hits[2]), "%d, but %d through an index", kind, kind_of(&hits[2]));
        if (kind >= 2 && body.radius == 0)
            cr_assert(fabs(hits[0].times[0] - hits[2].times[0]) < 1e-9, "%a, but %a through an index",
                      hits[0].times[0], hits[2].times[0]);
        for (uint32_t i = 0; vertices->point_count > 1 && i < vertices->point_count; i++)
            cr_assert(kind >= 2 || !path_crosses(regions, vertices->points[i], translation),
                      "vertex %u passes through", i);
    }
    for (size_t way = 0; way < 3; way++)
        trigon_hits_free(&hits[way]);
    trigon_shape_release(shape);
    trigon_index_release(index);
    return kind > 0;
}
