#include "core/edit/way.h"
#include "core/edit/lines.h"
#include "core/exact/predicates.h"

/* As a share of the largest coordinate: how far crossings and refinement may have put a vertex off its line.
 */
#define GRAZING 0x1p-46

/* The half-edge from a vertex that leads toward another, or whose triangle the way passes through. */
static uint32_t find_start(const triangle_mesh *net, uint32_t from, uint32_t to) {
    trigon_point start = mesh_point(net, from), goal = mesh_point(net, to);
    for (uint32_t edge = net->spokes.items[from];; edge = mesh_rotate(net, edge))
        if (vertex_lies_ahead(net, from, to, mesh_target(net, edge)) ||
            (triangle_is_real(mesh_face(net, edge)) &&
             orientation(start, goal, mesh_point(net, mesh_target(net, edge))) < 0 &&
             orientation(start, goal, mesh_point(net, mesh_apex(net, edge))) > 0))
            return edge;
}

static uint32_t crease_on(const trigon_mesh *mesh, uint32_t edge) {
    line_cursor cursor = lines_on_edge(mesh, mesh_origin(&mesh->net, edge), mesh_target(&mesh->net, edge));
    uint32_t line = lines_next(mesh, &cursor);
    while (line != TRIGON_NONE && !line_is_crease(&mesh->lines.items[line]))
        line = lines_next(mesh, &cursor);
    return line;
}

static bool grazes(trigon_point start, trigon_point goal, trigon_point point) {
    double reach = GRAZING * box_magnitude(box_of_segment(start, goal));
    return dot_sign(point, start, point, goal) < 0 &&
           segment_distance_squared(start, goal, point) <= reach * reach;
}

/* Stops early at the first crease, and gives that. */
static trigon_status trace(trigon_context *context, const trigon_mesh *mesh, const uint32_t ends[2],
                           mesh_way *way, uint32_t *crease) {
    const triangle_mesh *net = &mesh->net;
    trigon_point start = mesh_point(net, ends[0]), goal = mesh_point(net, ends[1]);
    uint32_t edge = find_start(net, ends[0], ends[1]);
    *way = (mesh_way){mesh_target(net, edge), TRIGON_NONE, TRIGON_NONE};
    *crease = TRIGON_NONE;
    int side = vertex_lies_ahead(net, ends[0], ends[1], way->reached) ? 0 : 1;
    while (side != 0 && *crease == TRIGON_NONE) {
        uint32_t crossed = side > 0 ? edge_next(edge) : edge_previous(edge);
        if (mesh_is_constrained(net, crossed)) {
            *crease = crease_on(mesh, crossed);
            way->barrier = way->barrier == TRIGON_NONE ? crossed : way->barrier;
        }
        const uint32_t beside[] = {mesh_origin(net, crossed), mesh_target(net, crossed)};
        for (int i = 0; i < 2 && way->grazed == TRIGON_NONE; i++)
            way->grazed = grazes(start, goal, mesh_point(net, beside[i])) ? beside[i] : TRIGON_NONE;
        edge = mesh_twin(net, crossed);
        way->reached = mesh_apex(net, edge);
        side = orientation(start, goal, mesh_point(net, way->reached));
        TRY(context_spend(context, 4));
    }
    return context_spend(context, 8);
}

trigon_status way_clear(trigon_context *context, trigon_mesh *mesh, uint32_t from, uint32_t to,
                        mesh_way *way) {
    for (uint32_t crease = TRIGON_NONE;;) {
        TRY(trace(context, mesh, (const uint32_t[]){from, to}, way, &crease));
        if (crease == TRIGON_NONE)
            return TRIGON_OK;
        TRY(lines_drop(context, mesh, crease));
    }
}

trigon_status way_clear_for_lifted(trigon_context *context, trigon_mesh *mesh) {
    for (size_t i = mesh->laid_count; mesh->may_have_creases && mesh->log.is_open && i < mesh->lifted.count;
         i++) {
        trigon_constraint line = mesh->lines.items[mesh->lifted.items[i].line];
        for (mesh_way way = {.reached = line.from}; way.reached != line.to;)
            TRY(way_clear(context, mesh, way.reached, line.to, &way));
    }
    return TRIGON_OK;
}
