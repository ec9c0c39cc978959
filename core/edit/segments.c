#include "core/edit/segments.h"
#include "core/edit/duplicates.h"
#include "core/edit/lines.h"
#include "core/edit/way.h"
#include "core/exact/crossing.h"
#include "core/exact/predicates.h"

enum {
    /* Rounding a crossing can make another. This many within one mean that it would not end. */
    MOST_NESTED_GOALS = 64
};

uint32_t segments_next_tag(const trigon_mesh *mesh, uint32_t least) {
    uint32_t next = least;
    for (uint32_t line = 0; line < mesh->lines.count; line++) {
        uint32_t tag = mesh->lines.items[line].tag;
        if (!mesh->links.items[line].is_dropped && tag < CREASE_TAG && tag >= next)
            next = tag + 1;
    }
    return next;
}

trigon_status segments_find_ends(const editor *state, const uint32_t ids[2], uint32_t ends[2]) {
    for (int i = 0; i < 2; i++) {
        TRY(editor_find_vertex(state, ids[i], &ends[i]));
        ends[i] = duplicates_host(state->mesh, ends[i]);
    }
    return TRIGON_OK;
}

static trigon_status list_stops(const editor *state, uint32_t line, index_vector *stops) {
    const trigon_mesh *mesh = state->mesh;
    stops->count = 0;
    for (uint32_t vertex = mesh->lines.items[line].from;;
         vertex = mesh_target(&mesh->net, lines_follow(mesh, line, vertex))) {
        TRY(VECTOR_PUSH(state->context, stops, vertex));
        if (vertex == mesh->lines.items[line].to)
            return context_spend(state->context, 8 * stops->count);
    }
}

/* Adds a constraint that is like *last but for its ends, and follows it in order. Updates *last. */
static trigon_status add_piece(editor *state, uint32_t *last, uint32_t from, uint32_t to) {
    trigon_constraint piece = state->mesh->lines.items[*last];
    piece.from = from;
    piece.to = to;
    TRY(lines_add(state->context, state->mesh, piece, *last));
    *last = (uint32_t)state->mesh->lines.count - 1;
    return TRIGON_OK;
}

/* A bent constraint would miss the other vertices that lie on it, so it is cut at those too. */
static trigon_status bend_line(editor *state, uint32_t line, const index_vector *stops,
                               const uint32_t ends[2], const index_vector *via) {
    TRY(lines_drop(state->context, state->mesh, line));
    for (size_t i = 1; i < stops->count; i++) {
        uint32_t from = stops->items[i - 1], to = stops->items[i];
        bool along = from == ends[0] && to == ends[1], against = from == ends[1] && to == ends[0];
        for (size_t j = 0; (along || against) && j < via->count; j++) {
            uint32_t next = via->items[along ? j : via->count - 1 - j];
            TRY(add_piece(state, &line, from, next));
            from = next;
        }
        TRY(add_piece(state, &line, from, to));
    }
    return TRIGON_OK;
}

trigon_status segments_isolate(editor *state, uint32_t from, uint32_t to) {
    SCOPED index_vector stops = {0};
    line_cursor cursor = lines_on_edge(state->mesh, from, to);
    for (uint32_t line = 0; (line = lines_next(state->mesh, &cursor)) != TRIGON_NONE;) {
        TRY(list_stops(state, line, &stops));
        if (stops.count > 2) {
            TRY(segments_bend(state, from, to, &(index_vector){0}));
            return editor_put_in(state);
        }
    }
    return TRIGON_OK;
}

trigon_status segments_bend(editor *state, uint32_t from, uint32_t to, const index_vector *via) {
    SCOPED index_vector stops = {0};
    for (;;) {
        line_cursor cursor = lines_on_edge(state->mesh, from, to);
        uint32_t line = lines_next(state->mesh, &cursor);
        if (line == TRIGON_NONE)
            return TRIGON_OK;
        TRY(list_stops(state, line, &stops));
        TRY(bend_line(state, line, &stops, (const uint32_t[]){from, to}, via));
    }
}

static sloped_line line_between(const trigon_mesh *mesh, uint32_t from, uint32_t to) {
    return (sloped_line){mesh_point(&mesh->net, from), mesh_point(&mesh->net, to),
                         mesh->records.items[from].height, mesh->records.items[to].height};
}

/* Warns if a vertex on a line has another height than the line there. Returns whether it did. */
static bool check_height(const trigon_mesh *mesh, uint32_t vertex, sloped_line line, double slack,
                         revision_report *report) {
    trigon_point at = mesh_point(&mesh->net, vertex);
    trigon_height_pair pair = {mesh->records.items[vertex].height, sloped_line_height(line, at)};
    bool conflicts = fabs(pair.kept - pair.other) > slack + sloped_line_slack(line);
    if (conflicts)
        warn_of_heights(&report->warnings, &report->pairs, TRIGON_HEIGHT_CONFLICT, at, pair);
    return conflicts;
}

static void check_lines_through(const trigon_mesh *mesh, uint32_t vertex, revision_report *report) {
    for (uint32_t stop = mesh->first_stop.items[vertex]; stop != TRIGON_NONE;
         stop = mesh->stops.items[stop].next) {
        const trigon_constraint *line = &mesh->lines.items[mesh->stops.items[stop].line];
        if (line_is_segment(line) && line->from != vertex && line->to != vertex &&
            check_height(mesh, vertex, line_between(mesh, line->from, line->to), 0, report))
            return;
    }
}

trigon_status segments_report_conflicts(const editor *state, revision_report *report) {
    const trigon_mesh *mesh = state->mesh;
    if (!mesh->summary.has_heights || mesh->lines.count == 0 || live_is_flat(mesh))
        return TRIGON_OK;
    SCOPED index_vector ids = {0};
    for (size_t i = 0; i < state->moves.count; i++)
        TRY(VECTOR_PUSH(state->context, &ids, state->moves.items[i].id));
    for (size_t id = mesh->log.summary.ids; id < mesh->summary.ids; id++)
        TRY(VECTOR_PUSH(state->context, &ids, (uint32_t)id));
    SCOPED index_vector stops = {0};
    for (size_t i = 0; i < mesh->lifted.count; i++) {
        uint32_t line = mesh->lifted.items[i].line;
        if (mesh->links.items[line].is_dropped)
            continue;
        TRY(list_stops(state, line, &stops));
        for (size_t j = 1; j + 1 < stops.count; j++)
            TRY(VECTOR_PUSH(state->context, &ids, live_id(mesh, stops.items[j])));
    }
    index_vector_make_set(&ids);
    for (size_t i = 0; i < ids.count; i++)
        check_lines_through(mesh, mesh->vertex_of.items[ids.items[i]], report);
    return context_spend(state->context, ids.count);
}

/* A segment on its way in. */
typedef struct new_segment {
    sloped_line whole;
    uint32_t tag;
    uint32_t start, at; /* it is laid up to `start`, and has a free way from there to `at` */
    double slack;       /* of the height at the latest crossing */
    index_vector goals; /* the vertices still to be reached, the next one last */
} new_segment;

static void new_segment_free(new_segment *segment) {
    VECTOR_FREE(&segment->goals);
}

static trigon_status lay_stretch(editor *state, new_segment *segment) {
    if (segment->start == segment->at)
        return TRIGON_OK;
    TRY(lines_add(state->context, state->mesh,
                  (trigon_constraint){segment->start, segment->at, segment->tag, 0, TRIGON_NONE, TRIGON_NONE},
                  TRIGON_NONE));
    segment->start = segment->at;
    return editor_put_in(state);
}

static bool edge_has_segment(const trigon_mesh *mesh, uint32_t from, uint32_t to) {
    line_cursor cursor = lines_on_edge(mesh, from, to);
    for (uint32_t line = 0; (line = lines_next(mesh, &cursor)) != TRIGON_NONE;)
        if (line_is_segment(&mesh->lines.items[line]))
            return true;
    return false;
}

/* Finds or makes the vertex at which the way to `goal` crosses a constrained edge, and bends that edge's
 * constraints through it. A vertex within a few ulps serves, since a new one would make another crossing. */
static trigon_status make_crossing(editor *state, new_segment *segment, uint32_t goal, uint32_t edge,
                                   revision_report *report, uint32_t *vertex) {
    const trigon_mesh *mesh = state->mesh;
    const triangle_mesh *net = &mesh->net;
    uint32_t from = mesh_origin(net, edge), to = mesh_target(net, edge);
    sloped_line crossed = line_between(mesh, from, to);
    trigon_point at =
        crossing_point(mesh_point(net, segment->at), mesh_point(net, goal), crossed.from, crossed.to);
    double reach = 0x1p-50 * box_magnitude(box_of_segment(crossed.from, crossed.to));
    const uint32_t near[] = {
        from, to, segment->at, goal, mesh_apex(net, edge), mesh_apex(net, mesh_twin(net, edge))};
    *vertex = TRIGON_NONE;
    for (size_t i = sizeof near / sizeof *near; i-- > 0;)
        if (near[i] != MESH_GHOST && point_distance_squared(mesh_point(net, near[i]), at) <= reach * reach)
            *vertex = near[i];
    segment->slack = sloped_line_slack(crossed);
    if (*vertex == from || *vertex == to)
        return TRIGON_OK;
    if (*vertex == TRIGON_NONE) {
        *vertex = (uint32_t)mesh->summary.ids;
        bool is_border = !edge_has_segment(mesh, from, to);
        TRY(editor_insert(state, at, sloped_line_height(is_border ? segment->whole : crossed, at)));
        if (is_border)
            check_height(mesh, *vertex, crossed, sloped_line_slack(segment->whole), report);
    }
    TRY(segments_bend(state, from, to, &(index_vector){vertex, 1, 1}));
    return editor_put_in(state);
}

/* Goes on to the next vertex toward the next goal, or sets a nearer goal. That may be a vertex that the way
 * grazes, so that a segment that is added over an earlier one follows it. */
static trigon_status advance(editor *state, new_segment *segment, revision_report *report) {
    index_vector *goals = &segment->goals;
    uint32_t goal = goals->items[goals->count - 1];
    if (segment->at == goal) {
        goals->count--;
        return lay_stretch(state, segment);
    }
    mesh_way way;
    TRY(way_clear(state->context, state->mesh, segment->at, goal, &way));
    if (way.barrier == TRIGON_NONE && way.grazed == TRIGON_NONE) {
        segment->at = way.reached;
        check_height(state->mesh, way.reached, segment->whole, segment->slack, report);
        return TRIGON_OK;
    }
    if (segment->start != segment->at)
        return lay_stretch(state, segment);
    if (goals->count > MOST_NESTED_GOALS)
        return LIVE_FAIL(state->context, TRIGON_CONFLICT, live_id(state->mesh, segment->at),
                         "the segment crosses others that are too close to tell apart, next to vertex %u",
                         live_id(state->mesh, segment->at));
    uint32_t next = way.grazed != TRIGON_NONE ? way.grazed : way.reached;
    if (next == goal)
        TRY(make_crossing(state, segment, goal, way.barrier, report, &next));
    return next == goal ? TRIGON_OK : VECTOR_PUSH(state->context, goals, next);
}

trigon_status segments_add(editor *state, const uint32_t ids[2], uint32_t tag, revision_report *report) {
    uint32_t ends[2];
    TRY(segments_find_ends(state, ids, ends));
    SCOPED_BY(new_segment_free)
    new_segment segment = {line_between(state->mesh, ends[0], ends[1]), tag, ends[0], .at = ends[0]};
    if (live_is_flat(state->mesh)) {
        segment.at = ends[1];
        return lay_stretch(state, &segment);
    }
    TRY(VECTOR_PUSH(state->context, &segment.goals, ends[1]));
    while (segment.goals.count > 0)
        TRY(advance(state, &segment, report));
    return TRIGON_OK;
}
