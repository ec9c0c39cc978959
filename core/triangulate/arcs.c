#include "core/triangulate/arcs.h"
#include "core/exact/coordinates.h"

#define DEFAULT_TOLERANCE 1e-3 /* of the radius */
/* The bulge of a quarter circle, rounded up. No chord spans more of its arc, whatever the tolerance. */
#define MOST_BULGE 0.4143

enum {
    MOST_HALVINGS = 64
};

typedef struct {
    trigon_point point;
    double height;
} arc_end;

typedef struct {
    trigon_context *context;
    const trigon_mesh_input *input;
    const mesh_bounds *bounds;
    double tolerance;
    straight_rings *rings;
    size_t point_limit;
} cutter;

void straight_rings_free(straight_rings *rings) {
    VECTOR_FREE(&rings->points);
    VECTOR_FREE(&rings->heights);
    VECTOR_FREE(&rings->sides);
    VECTOR_FREE(&rings->kept);
    VECTOR_FREE(&rings->ring_starts);
    VECTOR_FREE(&rings->polygon_starts);
}

static trigon_status add_point(const cutter *state, arc_end end, uint32_t side) {
    if (state->rings->points.count == state->point_limit)
        return bounds_refuse_estimate(state->context, 2.0 * TRIGON_MAX_ADDED_VERTICES);
    if (state->input->ring_heights)
        TRY(VECTOR_PUSH(state->context, &state->rings->heights, end.height));
    TRY(VECTOR_PUSH(state->context, &state->rings->sides, side));
    TRY(context_spend(state->context, 2 * state->bounds->source_count + 2));
    return VECTOR_PUSH(state->context, &state->rings->points, end.point);
}

/* Halves an arc until its chords fit. The bulge is the arc's height over half of its chord, so the midpoint
 * and the bulge of each half take only a square root, and no trigonometry. */
static trigon_status add_arc(const cutter *state, arc_end from, arc_end to, double bulge, uint32_t side) {
    double chord = point_length(point_minus(to.point, from.point));
    if (bulge == 0 || chord == 0)
        return add_point(state, from, side);
    double radius = chord * (1 / fabs(bulge) + fabs(bulge)) / 4, length = 4 * atan(fabs(bulge)) * radius;
    double tolerance = state->tolerance > 0 ? state->tolerance : DEFAULT_TOLERANCE * radius;
    double chord_count = length / lesser(sqrt(8 * tolerance * radius),
                                         lesser(state->bounds->boundary_size, state->bounds->size));
    if (chord_count > TRIGON_MAX_ADDED_VERTICES)
        return bounds_refuse_estimate(state->context, chord_count);
    struct {
        arc_end end;
        double bulge;
    } pending[MOST_HALVINGS] = {{to, bulge}};
    for (size_t depth = 1; depth > 0;) {
        to = pending[depth - 1].end;
        bulge = pending[depth - 1].bulge;
        trigon_point step = point_minus(to.point, from.point);
        trigon_point middle = point_along(point_along(from.point, step, 0.5), point_left(step), -bulge / 2);
        chord = point_length(step);
        bool fits = fabs(bulge) <= MOST_BULGE && fabs(bulge) * chord / 2 <= tolerance &&
                    chord <= bounds_edge_size(state->bounds, point_along(from.point, step, 0.5));
        if (fits || depth == MOST_HALVINGS || chord <= 0x1p-44 * greater(fabs(middle.x), fabs(middle.y))) {
            TRY(add_point(state, from, side));
            from = pending[--depth].end;
            continue;
        }
        pending[depth - 1].bulge = pending[depth].bulge = bulge / (1 + sqrt(1 + bulge * bulge));
        pending[depth++].end = (arc_end){middle, (from.height + to.height) / 2};
    }
    return TRIGON_OK;
}

static trigon_status add_ring(const cutter *state, uint32_t start, uint32_t end) {
    const trigon_mesh_input *input = state->input;
    for (uint32_t at = start; at < end; at++) {
        const uint32_t places[2] = {at, at + 1 < end ? at + 1 : start};
        arc_end ends[2];
        for (int i = 0; i < 2; i++)
            ends[i] = (arc_end){input->regions.points[places[i]],
                                input->ring_heights ? input->ring_heights[places[i]] : NAN};
        double bulge = coordinate_flush(input->bulges[at]);
        if (!(fabs(bulge) <= TRIGON_MAX_MAGNITUDE))
            return CONTEXT_FAIL(state->context, TRIGON_BAD_ARGUMENT, "a bulge is not a number in range");
        TRY(VECTOR_PUSH(state->context, &state->rings->kept, (uint32_t)state->rings->points.count));
        TRY(add_arc(state, ends[0], ends[1], bulge, at - start));
    }
    return VECTOR_PUSH(state->context, &state->rings->ring_starts, (uint32_t)state->rings->points.count);
}

trigon_status arcs_straighten(trigon_context *context, const trigon_mesh_input *input,
                              const mesh_bounds *bounds, double tolerance, straight_rings *rings) {
    const trigon_regions *given = &input->regions;
    TRY(coordinates_check_regions(context, given));
    uint32_t end_polygon = given->region_starts[given->region_count];
    uint32_t first_ring = given->polygon_starts[given->region_starts[0]],
             end_ring = given->polygon_starts[end_polygon];
    cutter state = {
        context,
        input,
        bounds,
        tolerance,
        rings,
        given->ring_starts[end_ring] - given->ring_starts[first_ring] + (size_t)TRIGON_MAX_ADDED_VERTICES};
    TRY(VECTOR_PUSH(context, &rings->ring_starts, 0));
    for (uint32_t ring = first_ring; ring < end_ring; ring++)
        TRY(add_ring(&state, given->ring_starts[ring], given->ring_starts[ring + 1]));
    TRY(VECTOR_RESIZE(context, &rings->polygon_starts, (size_t)end_polygon + 1));
    for (uint32_t polygon = given->region_starts[0]; polygon <= end_polygon; polygon++)
        rings->polygon_starts.items[polygon] = given->polygon_starts[polygon] - first_ring;
    rings->regions = (trigon_regions){rings->points.items, rings->ring_starts.items,
                                      rings->polygon_starts.items, given->region_starts, given->region_count};
    return TRIGON_OK;
}
