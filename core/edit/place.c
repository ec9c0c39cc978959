#include "core/edit/place.h"
#include "core/base/assert.h"
#include "core/edit/lines.h"
#include "core/edit/way.h"
#include "core/mesh/cavity.h"
#include "core/mesh/delaunay.h"
#include "core/mesh/removal.h"
#include "core/mesh/rounds.h"
#include "core/space/hilbert.h"

#include <stdlib.h>
#include <string.h>

static trigon_status flatten(trigon_context *context, trigon_mesh *mesh, uint32_t cause) {
    triangle_mesh *net = &mesh->net;
    for (uint32_t vertex = 0; vertex < net->points.count; vertex++)
        TRY(lines_lift_at(context, mesh, vertex, cause));
    for (uint32_t slot = 0; slot < net->triangles.count; slot++)
        TRY(mesh_keep(context, net, slot));
    net->triangles.count = net->free_count = 0;
    memset(net->spokes.items, 0xFF, net->spokes.count * sizeof *net->spokes.items);
    return TRIGON_OK;
}

static trigon_status take_out(trigon_context *context, trigon_mesh *mesh, uint32_t vertex) {
    if (mesh->net.spokes.items[vertex] == TRIGON_NONE)
        return TRIGON_OK;
    TRY(lines_lift_at(context, mesh, vertex, vertex));
    if (mesh_depends_on(&mesh->net, vertex))
        return flatten(context, mesh, vertex);
    hints_note_departure(&mesh->hints, &mesh->net, vertex);
    return mesh_remove_vertex(context, &mesh->net, vertex);
}

/* Removes the vertices in the reverse of a randomised insertion order. If they were removed along a row, each
 * would pass its edges on to the next, whose degree would keep growing. */
trigon_status place_take_out(trigon_context *context, trigon_mesh *mesh, const index_vector *departures) {
    if (live_is_flat(mesh))
        return lines_drop_creases(context, mesh);
    SCOPED index_vector sparse_first = {0};
    size_t next = 0, last = departures->count - 1;
    for (rounds order = rounds_start(departures->count); departures->items && rounds_next(&order, &next);)
        TRY(VECTOR_PUSH(context, &sparse_first, departures->items[last - next]));
    while (sparse_first.count > 0)
        TRY(take_out(context, mesh, sparse_first.items[--sparse_first.count]));
    return TRIGON_OK;
}

/* Fails for two vertices at one position. The error names the one that the edit moved or inserted or, if that
 * does not decide, the one of higher id. */
static trigon_status refuse_landing(trigon_context *context, const trigon_mesh *mesh, uint32_t one,
                                    uint32_t other) {
    uint32_t ids[2] = {live_id(mesh, one), live_id(mesh, other)}, ranks[2];
    for (int i = 0; i < 2; i++) {
        bool is_new = ids[i] >= mesh->log.summary.ids;
        bool moves = mesh->records.items[i ? other : one].flags & VERTEX_MOVING;
        ranks[i] = ids[i] + (is_new || moves ? MESH_MAX_VERTICES : 0);
    }
    int blamed = ranks[1] > ranks[0];
    return LIVE_FAIL(context, TRIGON_CONFLICT, ids[blamed], "vertex %u would land on vertex %u", ids[blamed],
                     ids[!blamed]);
}

/* Leaves out a vertex whose place is taken, and sets *occupant to the one that is there. */
static trigon_status put_in(trigon_context *context, trigon_mesh *mesh, uint32_t vertex, uint32_t *occupant) {
    ASSERT(mesh->net.spokes.items[vertex] == TRIGON_NONE);
    triangle_mesh *net = &mesh->net;
    trigon_point point = mesh_point(net, vertex);
    mesh_place place = mesh_walk(
        net, mesh->log.is_open ? live_find_near(mesh, point) : hints_find(&mesh->hints, net, point), point);
    if (place.kind == PLACE_VERTEX) {
        *occupant = mesh_origin(net, place.edge);
        return context_spend(context, place.steps);
    }
    if (place.kind == PLACE_EDGE && mesh_is_constrained(net, place.edge))
        TRY(lines_divide(context, mesh, place.edge, vertex));
    TRY(cavity_find(context, net, point, place, false));
    TRY(mesh_keep_patch(context, net, net->doomed.items, net->doomed.count, 2));
    TRY(cavity_fill(context, net, vertex, place));
    hints_note_arrival(&mesh->hints, net, vertex);
    return TRIGON_OK;
}

static trigon_status put_in_all(trigon_context *context, trigon_mesh *mesh, index_vector *arrivals,
                                bool must_fit) {
    triangle_mesh *net = &mesh->net;
    if (arrivals->count > 8)
        TRY(hilbert_sort(context, net->points.items, arrivals->items, arrivals->count));
    size_t next = 0;
    for (rounds order = rounds_start(arrivals->count); arrivals->items && rounds_next(&order, &next);) {
        uint32_t vertex = arrivals->items[next], occupant = TRIGON_NONE;
        if (net->spokes.items[vertex] == TRIGON_NONE)
            TRY(put_in(context, mesh, vertex, &occupant));
        if (must_fit && occupant != TRIGON_NONE)
            return refuse_landing(context, mesh, vertex, occupant);
    }
    return TRIGON_OK;
}

trigon_status place_put_in_early(trigon_context *context, trigon_mesh *mesh, index_vector *arrivals) {
    return live_is_flat(mesh) ? TRIGON_OK : put_in_all(context, mesh, arrivals, false);
}

static trigon_status check_distinct(trigon_context *context, const trigon_mesh *mesh,
                                    const index_vector *vertices) {
    SCOPED placed_vertex *sorted = NULL;
    TRY(ALLOCATE(context, &sorted, vertices->count));
    for (size_t i = 0; i < vertices->count; i++)
        sorted[i] = (placed_vertex){mesh_point(&mesh->net, vertices->items[i]), vertices->items[i]};
    qsort(sorted, vertices->count, sizeof *sorted, placed_vertex_compare);
    for (size_t i = 1; i < vertices->count; i++)
        if (point_equal(sorted[i - 1].at, sorted[i].at))
            return refuse_landing(context, mesh, sorted[i - 1].id, sorted[i].id);
    return context_spend(context, 16 * vertices->count);
}

/* Lists all the vertices and lifts all the constraints, and makes a first triangle if there can be one. */
static trigon_status start_afresh(trigon_context *context, trigon_mesh *mesh, index_vector *arrivals,
                                  uint32_t cause) {
    triangle_mesh *net = &mesh->net;
    arrivals->count = 0;
    TRY(VECTOR_RESERVE(context, arrivals, net->points.count));
    for (uint32_t vertex = 0; vertex < net->points.count; vertex++)
        if (!(mesh->records.items[vertex].flags & VERTEX_IDLE))
            arrivals->items[arrivals->count++] = vertex;
    mesh->lifted.count = mesh->laid_count = 0;
    for (uint32_t line = 0; line < mesh->lines.count; line++)
        if (!mesh->links.items[line].is_dropped)
            TRY(VECTOR_PUSH(context, &mesh->lifted, (lifted_line){line, cause}));
    uint32_t corners[3];
    if (!mesh_find_triangle(net->points.items, arrivals->items, 0, (uint32_t)arrivals->count, corners))
        return check_distinct(context, mesh, arrivals);
    TRY(mesh_reserve(context, net, 2 * arrivals->count + arrivals->count / 64 + 16));
    mesh_plant_triangle(net, corners);
    return TRIGON_OK;
}

trigon_status place_settle(trigon_context *context, trigon_mesh *mesh, index_vector *arrivals,
                           uint32_t cause) {
    if (live_is_flat(mesh))
        TRY(start_afresh(context, mesh, arrivals, cause));
    if (live_is_flat(mesh))
        return TRIGON_OK;
    TRY(put_in_all(context, mesh, arrivals, true));
    TRY(way_clear_for_lifted(context, mesh));
    return lines_lay_lifted(context, mesh);
}
