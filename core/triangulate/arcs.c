#include "core/triangulate/arcs.h"
#include "core/exact/coordinates.h"
#include "core/triangulate/chords.h"

#define DEFAULT_TOLERANCE 1e-3 /* of the radius */
/* The bulge of a quarter circle, rounded up. No chord spans more of its arc, whatever the tolerance. */
#define MOST_BULGE 0.4143

enum {
    MOST_HALVINGS = 64,
    /* Sizes cut no more chords than this, so that a size that implies too much is refused before much work.
     */
    MOST_SIZED_CHORDS = 50000
};

typedef struct {
    trigon_context *context;
    const trigon_mesh_input *input;
    const mesh_bounds *bounds;
    double tolerance;
    straight_rings *rings;
} cutter;

void straight_rings_free(straight_rings *rings) {
    VECTOR_FREE(&rings->points);
    VECTOR_FREE(&rings->heights);
    VECTOR_FREE(&rings->bulges);
    VECTOR_FREE(&rings->sides);
    VECTOR_FREE(&rings->kept);
    VECTOR_FREE(&rings->ring_starts);
    VECTOR_FREE(&rings->polygon_starts);
}

static trigon_status add_point(const cutter *state, const ring_edge *chord) {
    if (state->input->ring_heights)
        TRY(VECTOR_PUSH(state->context, &state->rings->heights, chord->heights[0]));
    TRY(VECTOR_PUSH(state->context, &state->rings->bulges, chord->arc.bulge));
    TRY(VECTOR_PUSH(state->context, &state->rings->sides, chord->side));
    return VECTOR_PUSH(state->context, &state->rings->points, chord->arc.from);
}

static bool is_straight(circular_arc arc) {
    return arc.bulge == 0 || point_equal(arc.from, arc.to);
}

static double tolerance_of(const cutter *state, circular_arc arc) {
    return state->tolerance > 0 ? state->tolerance : DEFAULT_TOLERANCE * arc_radius(arc);
}

/* Halves an arc until its chords fit. Sizes could cut a shared arc in two ways, and a region's own size may
 * be the larger, so those are left to refinement. */
static trigon_status cut_arc(const cutter *state, const ring_edge *edge, ring_edge_vector *chords) {
    double tolerance = is_straight(edge->arc) ? 0 : tolerance_of(state, edge->arc);
    ring_edge pending[MOST_HALVINGS];
    pending[0] = *edge;
    for (size_t depth = 1; depth > 0;) {
        ring_edge piece = pending[depth - 1];
        trigon_point foot = point_between(piece.arc.from, piece.arc.to, 0.5);
        double bulge = fabs(piece.arc.bulge), chord = point_length(point_minus(piece.arc.to, piece.arc.from));
        bool is_sized = !edge->is_shared && !state->bounds->region_sizes && chords->count < MOST_SIZED_CHORDS;
        bool fits = bulge <= MOST_BULGE && bulge * chord / 2 <= tolerance &&
                    (!is_sized || chord <= bounds_edge_size(state->bounds, TRIGON_NONE, foot));
        bool stays_straight = is_straight(piece.arc) || depth == MOST_HALVINGS ||
                              chord <= 0x1p-44 * greater(fabs(foot.x), fabs(foot.y));
        TRY(context_spend(state->context, state->bounds->lookup_steps));
        if (fits || stays_straight) {
            piece.arc.bulge = stays_straight ? 0 : piece.arc.bulge;
            TRY(VECTOR_PUSH(state->context, chords, piece));
            depth--;
        } else {
            ring_edge_halve(piece, &pending[depth], &pending[depth - 1]);
            depth++;
        }
    }
    return TRIGON_OK;
}

static trigon_status list_edges(const cutter *state, uint32_t ring, ring_edge_vector *edges) {
    const trigon_mesh_input *input = state->input;
    uint32_t start = input->regions.ring_starts[ring], end = input->regions.ring_starts[ring + 1];
    for (uint32_t at = start; at < end; at++) {
        uint32_t next = at + 1 < end ? at + 1 : start;
        ring_edge edge = {{point_flush(input->regions.points[at]), point_flush(input->regions.points[next]),
                           coordinate_flush(input->bulges[at])},
                          {input->ring_heights ? input->ring_heights[at] : NAN,
                           input->ring_heights ? input->ring_heights[next] : NAN},
                          ring,
                          .side = at - start};
        if (!(fabs(edge.arc.bulge) <= TRIGON_MAX_MAGNITUDE))
            return CONTEXT_FAIL(state->context, TRIGON_BAD_ARGUMENT, "a bulge is not a number in range");
        TRY(VECTOR_PUSH(state->context, edges, edge));
    }
    return context_spend(state->context, end - start);
}

/* Halving ends at a power of two. */
static trigon_status check_chord_count(const cutter *state, const ring_edge_vector *edges) {
    double count = 0;
    for (size_t i = 0; i < edges->count; i++) {
        circular_arc arc = edges->items[i].arc;
        if (!is_straight(arc))
            count += exp2(ceil(log2(greater(1, arc_length(arc) /
                                                   sqrt(8 * tolerance_of(state, arc) * arc_radius(arc)))))) -
                     1;
    }
    if (count > TRIGON_MAX_ADDED_VERTICES)
        return CONTEXT_FAIL(
            state->context, TRIGON_TOO_LARGE,
            "the arcs call for about %.2g vertices, and the limit is %d; ask for a larger `arc_tolerance`",
            count, TRIGON_MAX_ADDED_VERTICES);
    return TRIGON_OK;
}

static trigon_status find_chords(const cutter *state, uint32_t first_ring, uint32_t end_ring,
                                 ring_edge_vector *chords) {
    const trigon_mesh_input *input = state->input;
    SCOPED ring_edge_vector edges = {0};
    for (uint32_t ring = first_ring; ring < end_ring; ring++)
        TRY(list_edges(state, ring, &edges));
    bool has_arcs = false;
    for (size_t i = 0; i < edges.count; i++)
        has_arcs |= !is_straight(edges.items[i].arc);
    if (has_arcs)
        TRY(arc_noding_run(state->context, &edges, input->points, input->point_count, state->tolerance));
    TRY(check_chord_count(state, &edges));
    for (size_t i = 0; i < edges.count; i++)
        TRY(cut_arc(state, &edges.items[i], chords));
    return has_arcs ? chords_clear(state->context, chords, input->points, input->point_count) : TRIGON_OK;
}

static trigon_status add_rings(const cutter *state, uint32_t first_ring, uint32_t end_ring) {
    straight_rings *rings = state->rings;
    SCOPED ring_edge_vector chords = {0};
    TRY(find_chords(state, first_ring, end_ring, &chords));
    TRY(VECTOR_PUSH(state->context, &rings->ring_starts, 0));
    for (size_t ring = first_ring, at = 0; ring < end_ring; ring++) {
        for (size_t first = at; at < chords.count && chords.items[at].ring == ring; at++) {
            if (at == first || chords.items[at].side != chords.items[at - 1].side)
                TRY(VECTOR_PUSH(state->context, &rings->kept, (uint32_t)at));
            TRY(add_point(state, &chords.items[at]));
        }
        TRY(VECTOR_PUSH(state->context, &rings->ring_starts, (uint32_t)at));
    }
    return TRIGON_OK;
}

trigon_status arcs_straighten(trigon_context *context, const trigon_mesh_input *input,
                              const mesh_bounds *bounds, double tolerance, straight_rings *rings) {
    const trigon_regions *given = &input->regions;
    TRY(coordinates_check(context, input->points, input->point_count));
    TRY(coordinates_check_regions(context, given));
    uint32_t end_polygon = given->region_starts[given->region_count];
    uint32_t first_ring = given->polygon_starts[given->region_starts[0]];
    TRY(add_rings(&(cutter){context, input, bounds, tolerance, rings}, first_ring,
                  given->polygon_starts[end_polygon]));
    TRY(VECTOR_RESIZE(context, &rings->polygon_starts, (size_t)end_polygon + 1));
    for (uint32_t polygon = given->region_starts[0]; polygon <= end_polygon; polygon++)
        rings->polygon_starts.items[polygon] = given->polygon_starts[polygon] - first_ring;
    rings->regions = (trigon_regions){rings->points.items, rings->ring_starts.items,
                                      rings->polygon_starts.items, given->region_starts, given->region_count};
    return TRIGON_OK;
}
