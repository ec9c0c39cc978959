#include "api/formats/geometry/antimeridian.h"
#include "api/base/error.h"
#include "api/formats/geometry/globe.h"
#include "core/space/box.h"

/* Of an unrolled ring. It bounds the number of copies. */
#define MAX_WIDTH (2 * TURN)

const char *const antimeridian_words[] = {
    [ANTIMERIDIAN_PLANAR] = "planar", [ANTIMERIDIAN_WRAP] = "wrap", NULL};

typedef struct {
    const trigon_point *points;
    size_t count;
    /* Once it is measured, unrolled from `start`: */
    size_t start;
    double west, east;
    double winding;  /* the turns that it makes round a pole */
    double latitude; /* its mean over longitude, if it winds */
    bool crosses;
} globe_ring;

typedef struct {
    trigon_context *context;
    geometry_set *wrapped;
    VECTOR(globe_ring) rings; /* of the polygon in hand */
    double east;              /* the range of longitudes to cover runs from -180 to this */
} wrapper;

static globe_ring ring_of(const geometry_set *set, size_t ring) {
    const uint32_t *starts = set->rings.starts.items + ring;
    size_t count = starts[1] - starts[0];
    return (globe_ring){.points = count ? set->rings.points.items + starts[0] : NULL, .count = count};
}

static size_t after(const globe_ring *ring, size_t vertex) {
    return vertex + 1 < ring->count ? vertex + 1 : 0;
}

/* Whether the ring, followed from a vertex in steps of `step`, next moves a short way east or west. */
static bool leaves_meridian(const globe_ring *ring, size_t vertex, size_t step) {
    trigon_point from = ring->points[vertex], to = from;
    while (to.x == from.x && to.y == from.y) {
        vertex = (vertex + step) % ring->count;
        to = ring->points[vertex];
    }
    return fabs(to.x - from.x) > SLACK && fabs(to.x - from.x) < POLE;
}

/* The turns to add to the end of the edge that leaves a vertex. An edge from -180 to 180 is the side of a
 * box round the world, unless the ring just passes through one place under both of its names. */
static double edge_turns(const globe_ring *ring, size_t vertex) {
    size_t next = after(ring, vertex);
    trigon_point from = ring->points[vertex], to = ring->points[next];
    if (fabs(to.x - from.x) <= HALF_TURN)
        return 0;
    if (is_whole_turn(to.x - from.x) &&
        !(from.y == to.y && fabs(to.y) < POLE - SLACK && leaves_meridian(ring, vertex, ring->count - 1) &&
          leaves_meridian(ring, next, 1)))
        return 0;
    return round((from.x - to.x) / TURN);
}

static void measure(globe_ring *ring, size_t start) {
    *ring = (globe_ring){ring->points, ring->count, start, .west = INFINITY, .east = -INFINITY};
    for (size_t step = 0, vertex = start; step < ring->count; step++, vertex = after(ring, vertex)) {
        trigon_point from = ring->points[vertex], to = ring->points[after(ring, vertex)];
        double turns = edge_turns(ring, vertex);
        from.x += TURN * ring->winding;
        ring->winding += turns;
        to.x += TURN * ring->winding;
        ring->crosses |= turns != 0;
        ring->west = fmin(ring->west, fmin(from.x, to.x));
        ring->east = fmax(ring->east, fmax(from.x, to.x));
        ring->latitude += (to.x - from.x) / TURN * (from.y + to.y) / 2;
    }
    ring->latitude *= ring->winding;
}

/* Adds a ring's vertices, with `turns` added to the first. */
static trigon_status lay(wrapper *state, const globe_ring *ring, double turns) {
    for (size_t step = 0, vertex = ring->start; step < ring->count; step++, vertex = after(ring, vertex)) {
        trigon_point point = {ring->points[vertex].x + TURN * turns, ring->points[vertex].y};
        TRY(VECTOR_PUSH(state->context, &state->wrapped->rings.points, point));
        turns += edge_turns(ring, vertex);
    }
    return context_spend(state->context, ring->count);
}

static trigon_status lay_ring(wrapper *state, const globe_ring *ring, double turns) {
    TRY(lay(state, ring, turns));
    return geometry_end_chain(state->context, &state->wrapped->rings);
}

typedef struct {
    int first, last;
} turn_range;

/* The turns at which a ring meets the range of longitudes, widened on both sides by `margin`. */
static turn_range turns_in_range(const wrapper *state, const globe_ring *ring, double margin) {
    if (ring->count == 0)
        return (turn_range){0, 0};
    return (turn_range){(int)ceil((-HALF_TURN - margin - ring->east) / TURN),
                        (int)floor((state->east + margin - ring->west) / TURN)};
}

/* Repeats a winding ring from beyond one end of the range to beyond the other, and closes it just past the
 * pole, at the latitude `lid`. It begins at its vertex nearest the pole, so the closing edges cross
 * nothing. */
static trigon_status lay_cap(wrapper *state, globe_ring *ring, double lid, double margin) {
    size_t nearest = 0;
    for (size_t vertex = 1; vertex < ring->count; vertex++)
        if (ring->points[vertex].y * lid > ring->points[nearest].y * lid)
            nearest = vertex;
    measure(ring, nearest);
    turn_range range = turns_in_range(state, ring, margin);
    int step = (int)ring->winding, first = step > 0 ? range.first : range.last;
    int end = (step > 0 ? range.last : range.first) + step;
    for (int turns = first; turns != end; turns += step)
        TRY(lay(state, ring, turns));
    trigon_point start = ring->points[nearest];
    const trigon_point corners[] = {
        {start.x + TURN * end, start.y}, {start.x + TURN * end, lid}, {start.x + TURN * first, lid}};
    for (size_t corner = 0; corner < 3; corner++)
        TRY(VECTOR_PUSH(state->context, &state->wrapped->rings.points, corners[corner]));
    return geometry_end_chain(state->context, &state->wrapped->rings);
}

/* 1 for north and -1 for south: the nearer pole, or the one on the side of a hole that also winds. */
static double choose_pole(const wrapper *state) {
    const globe_ring *shell = state->rings.items;
    for (const globe_ring *hole = shell + 1; hole < shell + state->rings.count; hole++)
        if (hole->winding != 0)
            return hole->latitude >= shell->latitude ? 1 : -1;
    return shell->latitude >= 0 ? 1 : -1;
}

/* A polygon that goes all round the globe stays one polygon, with every copy of every ring. A winding shell
 * reaches past the copies of its holes, and those reach a turn past the range, where a wrapped shape may lie.
 */
static trigon_status lay_belt(wrapper *state) {
    double pole = choose_pole(state), hole_margin = state->rings.items->winding != 0 ? TURN : 0;
    for (size_t index = 0; index < state->rings.count; index++) {
        globe_ring *ring = &state->rings.items[index];
        if (ring->winding != 0) {
            TRY(lay_cap(state, ring, pole * (POLE + (index ? 2 : 3) * SLACK),
                        index                    ? hole_margin
                        : state->rings.count > 1 ? hole_margin + MAX_WIDTH
                                                 : 0));
            continue;
        }
        turn_range range = turns_in_range(state, ring, index ? hole_margin : -SLACK);
        for (int turns = range.first; turns <= range.last; turns++)
            TRY(lay_ring(state, ring, turns));
    }
    return geometry_end_polygon(state->context, state->wrapped);
}

static double turns_to_shell(const globe_ring *shell, const globe_ring *ring) {
    if (shell->count == 0 || ring->count == 0)
        return 0;
    return round((shell->west + shell->east - ring->west - ring->east) / 2 / TURN);
}

static bool is_belt(const wrapper *state) {
    const globe_ring *shell = state->rings.items;
    for (const globe_ring *ring = shell; ring < shell + state->rings.count; ring++) {
        double shift = TURN * turns_to_shell(shell, ring);
        bool sticks_out = ring->west + shift < shell->west || ring->east + shift > shell->east;
        if (ring->winding != 0 || (sticks_out && shell->east - shell->west >= TURN - SLACK))
            return true;
    }
    return false;
}

static trigon_status lay_polygon(wrapper *state, trigon_box box) {
    const globe_ring *shell = state->rings.items;
    bool is_plain = box.min.x >= -HALF_TURN - SLACK && box.max.x <= HALF_TURN + SLACK;
    for (size_t index = 0; index < state->rings.count; index++)
        is_plain &= !shell[index].crosses;
    state->east = box.max.x > HALF_TURN + SLACK ? TURN : HALF_TURN;
    if (!is_plain && is_belt(state))
        return lay_belt(state);
    turn_range range = is_plain ? (turn_range){0, 0} : turns_in_range(state, shell, 0);
    for (int turns = range.first; turns <= range.last; turns++) {
        for (size_t index = 0; index < state->rings.count; index++)
            TRY(lay_ring(state, &shell[index], is_plain ? 0 : turns + turns_to_shell(shell, &shell[index])));
        TRY(geometry_end_polygon(state->context, state->wrapped));
    }
    return TRIGON_OK;
}

static trigon_status wrap_polygon(wrapper *state, const geometry_set *set, size_t polygon, const char *at) {
    trigon_box box = geometry_set_box(set, polygon, polygon + 1);
    if (!fits_globe(box, -TURN, TURN))
        return REFUSE(state->context, PROBLEM_UNUSABLE, at,
                      "`antimeridian=wrap` needs longitude as x and latitude as y, but a polygon spans "
                      "x %g to %g and y %g to %g",
                      box.min.x, box.max.x, box.min.y, box.max.y);
    state->rings.count = 0;
    for (size_t index = set->polygon_starts.items[polygon]; index < set->polygon_starts.items[polygon + 1];
         index++) {
        globe_ring ring = ring_of(set, index);
        measure(&ring, 0);
        if (fabs(ring.winding) > 1 || ring.east - ring.west > MAX_WIDTH)
            return REFUSE(state->context, PROBLEM_UNUSABLE, at,
                          "with `antimeridian=wrap`, a ring may go round a pole once and span %g degrees",
                          MAX_WIDTH);
        TRY(VECTOR_PUSH(state->context, &state->rings, ring));
    }
    return lay_polygon(state, box);
}

static void wrapper_free(wrapper *state) {
    VECTOR_FREE(&state->rings);
}

trigon_status antimeridian_wrap(trigon_context *context, const geometry_set *set, geometry_set *wrapped) {
    SCOPED_BY(wrapper_free) wrapper state = {.context = context, .wrapped = wrapped};
    TRY(geometry_set_begin(context, wrapped));
    for (size_t region = 0; region < set->features.count; region++) {
        const geometry_feature *feature = &set->features.items[region];
        const uint32_t *polygons = set->region_starts.items + region;
        for (size_t polygon = polygons[0]; polygon < polygons[1]; polygon++)
            TRY(wrap_polygon(&state, set, polygon, feature->at));
        TRY(geometry_end_region(context, wrapped, feature));
    }
    return TRIGON_OK;
}

trigon_box antimeridian_clip(trigon_box box) {
    box = (trigon_box){{fmax(box.min.x, -HALF_TURN), fmax(box.min.y, -POLE)},
                       {fmin(box.max.x, HALF_TURN), fmin(box.max.y, POLE)}};
    return box.min.x <= box.max.x ? box : BOX_EMPTY;
}
