/* New triangles inherit the labels of those that they replace, which is correct unless a border between
 * regions was lifted. In that case each changed triangle is labelled again, by a breadth-first search for the
 * nearest border, hull edge or triangle of known label. A flood fill then copies that label to its
 * neighbours. The fill stops at borders, and at unchanged triangles that have the label already. */
#include "core/edit/regions.h"
#include "core/edit/lines.h"
#include "core/exact/predicates.h"
#include "core/space/plane.h"

typedef struct labeller {
    trigon_context *context;
    trigon_mesh *mesh;
    uint32_t settled; /* the mark of triangles whose label is known */
    uint32_t cause;
} labeller;

static trigon_status refuse(const labeller *state) {
    uint32_t id = live_id(state->mesh, state->cause);
    return LIVE_FAIL(
        state->context, TRIGON_CONFLICT, id,
        "a region would collapse, turn inside out or leave its place if vertex %u were changed so", id);
}

/* Sets *is_border to whether a border lies on a half-edge, and then *label to the region on its left. */
static trigon_status read_border(const labeller *state, uint32_t edge, bool *is_border, uint32_t *label) {
    const trigon_mesh *mesh = state->mesh;
    const triangle_mesh *net = &mesh->net;
    *is_border = false;
    if (!mesh_is_constrained(net, edge))
        return TRIGON_OK;
    uint32_t from = mesh_origin(net, edge), to = mesh_target(net, edge);
    line_cursor cursor = lines_on_edge(mesh, from, to);
    for (uint32_t index = 0; (index = lines_next(mesh, &cursor)) != TRIGON_NONE;) {
        const trigon_constraint *line = &mesh->lines.items[index];
        if (!line_is_border(line))
            continue;
        if (*is_border)
            return refuse(state);
        bool along = point_before(mesh_point(net, from), mesh_point(net, to)) ==
                     point_before(mesh_point(net, line->from), mesh_point(net, line->to));
        *is_border = true;
        *label = along ? line->left : line->right;
    }
    return TRIGON_OK;
}

/* Searches outward from a triangle for a border, a ghost or a settled triangle. */
static trigon_status seek_label(const labeller *state, uint32_t start, uint32_t *label) {
    triangle_mesh *net = &state->mesh->net;
    uint32_t seen = net->triangles.items[start].mark = ++state->mesh->last_mark;
    net->pending.count = 0;
    TRY(VECTOR_PUSH(state->context, &net->pending, start));
    for (size_t head = 0;; head++)
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t edge = edge_of(net->pending.items[head], corner), twin = mesh_twin(net, edge);
            mesh_triangle *beyond = mesh_face(net, twin);
            bool is_border = false;
            *label = beyond->label;
            TRY(context_spend(state->context, 1));
            TRY(read_border(state, edge, &is_border, label));
            if (is_border || !triangle_is_real(beyond) || beyond->mark == state->settled)
                return TRIGON_OK;
            if (beyond->mark != seen)
                TRY(VECTOR_PUSH(state->context, &net->pending, edge_triangle(twin)));
            beyond->mark = seen;
        }
}

static trigon_status settle(const labeller *state, uint32_t slot, uint32_t label) {
    triangle_mesh *net = &state->mesh->net;
    TRY(mesh_keep(state->context, net, slot));
    net->triangles.items[slot].label = label;
    net->triangles.items[slot].mark = state->settled;
    TRY(context_spend(state->context, 3));
    return VECTOR_PUSH(state->context, &net->pending, slot);
}

static trigon_status spread_label(const labeller *state, uint32_t start, uint32_t label) {
    triangle_mesh *net = &state->mesh->net;
    net->pending.count = 0;
    TRY(settle(state, start, label));
    while (net->pending.count > 0) {
        uint32_t slot = net->pending.items[--net->pending.count];
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t edge = edge_of(slot, corner), twin = mesh_twin(net, edge);
            const mesh_triangle *beyond = mesh_face(net, twin);
            uint32_t expected = beyond->label;
            bool is_border = false;
            TRY(read_border(state, edge, &is_border, &expected));
            if (is_border || !triangle_is_real(beyond) || beyond->mark == state->settled) {
                if (expected != label)
                    return refuse(state);
            } else if (expected != label || journal_covers(net->journal, edge_triangle(twin))) {
                TRY(settle(state, edge_triangle(twin), label));
            }
            /* Outside the hull there is no region. */
            if (is_border && !triangle_is_real(beyond)) {
                TRY(read_border(state, twin, &is_border, &expected));
                if (expected != TRIGON_NONE)
                    return refuse(state);
            }
        }
    }
    return TRIGON_OK;
}

static bool is_sliver(const trigon_mesh *mesh, const mesh_triangle *triangle) {
    const uint32_t *at = triangle->corners;
    const vertex_record *records = mesh->records.items;
    return records[at[0]].flags & records[at[1]].flags & records[at[2]].flags & TRIGON_VERTEX_FRINGE &&
           triangle_is_flat(mesh_point(&mesh->net, at[0]), mesh_point(&mesh->net, at[1]),
                            mesh_point(&mesh->net, at[2]));
}

/* The cause of the first border that was lifted, or TRIGON_NONE. */
static uint32_t find_cause(const trigon_mesh *mesh) {
    for (size_t i = 0; i < mesh->lifted.count; i++)
        if (line_is_border(&mesh->lines.items[mesh->lifted.items[i].line]))
            return mesh->lifted.items[i].cause;
    return TRIGON_NONE;
}

trigon_status regions_label(trigon_context *context, trigon_mesh *mesh) {
    triangle_mesh *net = &mesh->net;
    if (mesh->last_mark > INT32_MAX) {
        for (size_t slot = 0; slot < net->triangles.count; slot++)
            net->triangles.items[slot].mark = 0;
        mesh->last_mark = 0;
    }
    labeller state = {context, mesh, ++mesh->last_mark, find_cause(mesh)};
    if (mesh->has_regions && state.cause == TRIGON_NONE)
        return TRIGON_OK;
    if (live_is_flat(mesh))
        return mesh->has_regions ? refuse(&state) : TRIGON_OK;
    for (size_t i = 0; i < journal_count(net->journal, net); i++) {
        uint32_t slot = journal_slot(net->journal, i), label = 0;
        mesh_triangle *triangle = slot < net->triangles.count ? &net->triangles.items[slot] : NULL;
        if (!triangle || !triangle_is_real(triangle) || triangle->mark == state.settled)
            continue;
        if (!mesh->has_regions) {
            triangle->label = is_sliver(mesh, triangle) ? TRIGON_NONE : 0;
            continue;
        }
        TRY(seek_label(&state, slot, &label));
        TRY(spread_label(&state, slot, label));
    }
    return TRIGON_OK;
}
