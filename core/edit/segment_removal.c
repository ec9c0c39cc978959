/* Removing a stretch of a segment, which crossings and refinement may have cut into many constraints. */
#include "core/edit/duplicates.h"
#include "core/edit/lines.h"
#include "core/edit/segments.h"
#include "core/exact/predicates.h"

/* The part of a constraint between two of its stops. */
typedef struct stretch {
    uint32_t line, from, to;
} stretch;

typedef VECTOR(stretch) stretch_vector;

static bool stops_at(const trigon_mesh *mesh, uint32_t line, uint32_t vertex) {
    const trigon_constraint *ends = &mesh->lines.items[line];
    trigon_point from = mesh_point(&mesh->net, ends->from), to = mesh_point(&mesh->net, ends->to),
                 at = mesh_point(&mesh->net, vertex);
    return vertex == ends->from || vertex == ends->to || open_segment_holds(from, to, at);
}

/* The other constraint of the same segment that ends at a vertex, or TRIGON_NONE. */
static uint32_t next_piece(const trigon_mesh *mesh, uint32_t line, uint32_t vertex) {
    for (uint32_t stop = mesh->first_stop.items[vertex]; stop != TRIGON_NONE;
         stop = mesh->stops.items[stop].next) {
        uint32_t other = mesh->stops.items[stop].line;
        const trigon_constraint *piece = &mesh->lines.items[other];
        if (other != line && line_is_segment(piece) && piece->tag == mesh->lines.items[line].tag &&
            (piece->from == vertex || piece->to == vertex))
            return other;
    }
    return TRIGON_NONE;
}

/* Follows a segment from `part`, which runs to an end of its constraint. Leaves `path` empty unless it comes
 * to `goal`. */
static trigon_status follow(const editor *state, stretch part, uint32_t goal, stretch_vector *path) {
    const trigon_mesh *mesh = state->mesh;
    for (size_t steps = 0; part.from != part.to && steps < mesh->lines.count; steps++) {
        TRY(context_spend(state->context, 8));
        if (stops_at(mesh, part.line, goal))
            return VECTOR_PUSH(state->context, path, (stretch){part.line, part.from, goal});
        TRY(VECTOR_PUSH(state->context, path, part));
        uint32_t next = next_piece(mesh, part.line, part.to);
        if (next == TRIGON_NONE)
            break;
        const trigon_constraint *piece = &mesh->lines.items[next];
        part = (stretch){next, part.to, piece->from == part.to ? piece->to : piece->from};
    }
    path->count = 0;
    return TRIGON_OK;
}

/* Leaves `path` empty if no segment joins the two. */
static trigon_status find_path(const editor *state, const uint32_t ends[2], stretch_vector *path) {
    const trigon_mesh *mesh = state->mesh;
    SCOPED index_vector lines = {0};
    TRY(lines_list_at(state->context, mesh, ends[0], &lines));
    path->count = 0;
    for (size_t i = 0; i < 2 * lines.count && path->count == 0; i++) {
        const trigon_constraint *line = &mesh->lines.items[lines.items[i / 2]];
        if (line_is_segment(line))
            TRY(follow(state, (stretch){lines.items[i / 2], ends[0], i % 2 ? line->from : line->to}, ends[1],
                       path));
    }
    return TRIGON_OK;
}

/* What the constraint has before and after the stretch stays. */
static trigon_status cut_out(editor *state, stretch part) {
    trigon_mesh *mesh = state->mesh;
    const triangle_mesh *net = &mesh->net;
    trigon_constraint head = mesh->lines.items[part.line], tail = head;
    bool along = point_before(mesh_point(net, part.from), mesh_point(net, part.to)) ==
                 point_before(mesh_point(net, head.from), mesh_point(net, head.to));
    head.to = along ? part.from : part.to;
    tail.from = along ? part.to : part.from;
    TRY(lines_drop(state->context, mesh, part.line));
    if (tail.from != tail.to)
        TRY(lines_add(state->context, mesh, tail, part.line));
    if (head.from != head.to)
        TRY(lines_add(state->context, mesh, head, part.line));
    TRY(editor_put_in(state));
    TRY(lines_release_end(state->context, mesh, head.from));
    return lines_release_end(state->context, mesh, tail.to);
}

trigon_status segments_remove(editor *state, const uint32_t ids[2]) {
    uint32_t ends[2];
    TRY(segments_find_ends(state, ids, ends));
    SCOPED stretch_vector path = {0};
    if (ends[0] != ends[1])
        TRY(find_path(state, ends, &path));
    if (path.count == 0)
        return LIVE_FAIL(state->context, TRIGON_CONFLICT, ids[0],
                         "no segment joins vertices %u and %u; a polygon's edge cannot be removed", ids[0],
                         ids[1]);
    while (path.count > 0) {
        for (size_t i = 0; i < path.count; i++)
            TRY(cut_out(state, path.items[i]));
        TRY(find_path(state, ends, &path));
    }
    return TRIGON_OK;
}
