#include "api/formats/geometry/simplify.h"
#include "api/formats/geometry/globe.h"
#include "api/formats/geometry/normal.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/json/values.h"
#include "api/formats/json/writer.h"

/* Below this depth a run is split in the middle, and not at its farthest vertex, which bounds the time. */
#define MOST_FREE_SPLITS 48

typedef struct {
    trigon_point point;
    text_span text;
    bool is_kept;
} chain_vertex;

typedef struct {
    VECTOR(chain_vertex) chain;
    simplify_options options;
    text_buffer *out;
} simplifier;

typedef struct {
    size_t index;
    double distance;
} farthest_vertex;

static double distance_to_edge(trigon_point point, trigon_point from, trigon_point to) {
    double x = point.x - from.x, y = point.y - from.y, dx = to.x - from.x, dy = to.y - from.y;
    double length = dx * dx + dy * dy, along = x * dx + y * dy;
    double share = along <= 0 ? 0 : along >= length ? 1 : along / length;
    x -= share * dx;
    y -= share * dy;
    return sqrt(x * x + y * y);
}

/* The distance is -1 if no vertex lies between the two. */
static farthest_vertex find_farthest(const chain_vertex *chain, size_t first, size_t last) {
    farthest_vertex farthest = {first, -1};
    for (size_t index = first + 1; index < last; index++) {
        double distance = distance_to_edge(chain[index].point, chain[first].point, chain[last].point);
        if (distance > farthest.distance)
            farthest = (farthest_vertex){index, distance};
    }
    return farthest;
}

static bool crosses_antimeridian(const simplifier *state, size_t from, size_t to) {
    const chain_vertex *chain = state->chain.items;
    return state->options.wraps && fabs(chain[to].point.x - chain[from].point.x) > HALF_TURN;
}

// NOLINTNEXTLINE(misc-no-recursion): MOST_FREE_SPLITS bounds the depth
static trigon_status mark_run(simplifier *state, size_t first, size_t last, unsigned depth) {
    chain_vertex *chain = state->chain.items;
    chain[first].is_kept = chain[last].is_kept = true;
    if (last - first < 2)
        return TRIGON_OK;
    TRY(context_spend(state->out->context, (last - first) / 4));
    farthest_vertex farthest = find_farthest(chain, first, last);
    if (farthest.distance <= state->options.tolerance && !crosses_antimeridian(state, first, last))
        return TRIGON_OK;
    size_t split = depth < MOST_FREE_SPLITS && farthest.index > first ? farthest.index : (first + last) / 2;
    TRY(mark_run(state, first, split, depth + 1));
    return mark_run(state, split, last, depth + 1);
}

/* The vertex farthest from the ring's first, and the one farthest from the line between those two. */
static void mark_triangle(chain_vertex *chain, size_t last) {
    size_t far = find_farthest(chain, 0, last).index;
    farthest_vertex before = find_farthest(chain, 0, far), after = find_farthest(chain, far, last);
    chain[far].is_kept = chain[before.distance > after.distance ? before.index : after.index].is_kept = true;
}

static trigon_status read_vertex(json_scanner *scanner, void *data) {
    simplifier *state = data;
    const char *at = json_skip_space(scanner->at);
    chain_vertex vertex = {0};
    json_scanner numbers = *scanner;
    TRY(json_skip(scanner, &vertex.text));
    const char *end = decimal_read(at + 1, &vertex.point.x);
    if (!end || !decimal_read(end + 1, &vertex.point.y))
        return json_refuse(&numbers, "a position");
    return VECTOR_PUSH(scanner->context, &state->chain, vertex);
}

static trigon_status write_chain(json_scanner *scanner, simplifier *state, bool is_ring) {
    state->chain.count = 0;
    TRY(json_read_each(scanner, "positions", read_vertex, state));
    chain_vertex *chain = state->chain.items;
    size_t count = state->chain.count;
    if (is_ring && count >= LEAST_RING_POSITIONS)
        mark_triangle(chain, count - 1);
    for (size_t first = 0, last = 1; last < count; last++)
        if (last + 1 == count || chain[last].is_kept || crosses_antimeridian(state, last - 1, last) ||
            crosses_antimeridian(state, last, last + 1)) {
            TRY(mark_run(state, first, last, 0));
            first = last;
        }
    json_begin_array(state->out, NULL);
    for (size_t index = 0; index < count; index++)
        if (chain[index].is_kept)
            json_write_raw(state->out, NULL, chain[index].text);
    json_end_array(state->out);
    return TRIGON_OK;
}

static trigon_status write_object(json_scanner *scanner, void *data);

/* `levels` of arrays lie round each chain. */
// NOLINTNEXTLINE(misc-no-recursion): at most three deep
static trigon_status write_chains(json_scanner *scanner, simplifier *state, unsigned levels, bool are_rings) {
    if (levels == 0)
        return write_chain(scanner, state, are_rings);
    TRY(json_open(scanner, '[', "an array"));
    json_begin_array(state->out, NULL);
    for (bool found;;) {
        TRY(json_next_item(scanner, &found));
        if (!found)
            break;
        TRY(write_chains(scanner, state, levels - 1, are_rings));
    }
    json_end_array(state->out);
    return TRIGON_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): the reader has bounded the depth of collections
static trigon_status write_contents(const char *type, text_span contents, simplifier *state) {
    json_scanner scanner = json_scan(state->out->context, contents.data);
    if (*contents.data == 'n' || strstr(type, "Point")) {
        text_add_span(state->out, contents);
        return TRIGON_OK;
    }
    if (strcmp(type, "Feature") == 0)
        return write_object(&scanner, state);
    bool are_rings = strstr(type, "Polygon") != NULL;
    if (strcmp(type, "GeometryCollection") != 0)
        return write_chains(&scanner, state, (are_rings ? 1U : 0) + (*type == 'M' ? 1U : 0), are_rings);
    json_begin_array(state->out, NULL);
    TRY(json_read_each(&scanner, "geometries", write_object, state));
    json_end_array(state->out);
    return TRIGON_OK;
}

/* Copies all but the contents. */
// NOLINTNEXTLINE(misc-no-recursion): the reader has bounded the depth of collections
static trigon_status write_object(json_scanner *scanner, void *data) {
    simplifier *state = data;
    const char *type;
    text_span whole, contents;
    TRY(geometry_peek(*scanner, NULL, &type, &contents));
    TRY(json_skip(scanner, &whole));
    json_write_raw(state->out, NULL, text_between(whole.data, contents.data));
    TRY(write_contents(type, contents, state));
    text_add_span(state->out, text_between(contents.data + contents.size, whole.data + whole.size));
    return state->out->status;
}

trigon_status simplify_feature(text_span feature, simplify_options options, text_buffer *out) {
    SCOPED simplifier state = {.options = options, .out = out};
    json_scanner scanner = json_scan(out->context, feature.data);
    return write_object(&scanner, &state);
}
