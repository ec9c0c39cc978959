/* A patch round the edit is refined on its own, and its new vertices are then put into the mesh. If
 * refinement reaches the patch's rim, it starts again on a larger one. */
#include "core/edit/restore.h"
#include "core/edit/lines.h"
#include "core/edit/patch.h"
#include "core/edit/regions.h"
#include "core/edit/segments.h"
#include "core/mesh/hull.h"
#include "core/mesh/walk.h"
#include "core/triangulate/creases.h"
#include "core/triangulate/curves.h"
#include "core/triangulate/refine.h"
#include "core/triangulate/surface_change.h"

enum {
    FIRST_MARGIN = 512, /* triangles */
    PATCH_GROWTH = 4
};

/* The journal has the triangles that changed, and their neighbours. */
static trigon_status find_seeds(const editor *state, bool everywhere, index_vector *seeds) {
    const triangle_mesh *net = &state->mesh->net;
    size_t count = everywhere ? net->triangles.count : journal_count(net->journal, net);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = everywhere ? i : journal_slot(net->journal, i);
        if (slot < net->triangles.count && triangle_is_inside(&net->triangles.items[slot]))
            TRY(VECTOR_PUSH(state->context, seeds, slot));
    }
    return TRIGON_OK;
}

static mesh_segment live_ends(const mesh_patch *patch, size_t subsegment) {
    mesh_segment ends = patch->builder.area.subsegments.items[subsegment];
    return (mesh_segment){patch->live_vertices[ends.from], patch->live_vertices[ends.to], ends.source};
}

/* The arc that an edge of the mesh is a chord of, with no bulge if none. */
static circular_arc arc_of(const trigon_mesh *mesh, const revision_bounds *bounds, mesh_segment ends) {
    circular_arc found = {0};
    if (ends.source == TRIGON_NONE)
        return found;
    line_cursor cursor = lines_on_edge(mesh, ends.from, ends.to);
    for (uint32_t line = 0; (line = lines_next(mesh, &cursor)) != TRIGON_NONE;) {
        circular_arc arc =
            bounds->find_arc(bounds->arcs, &mesh->lines.items[line], mesh_point(&mesh->net, ends.from),
                             mesh_point(&mesh->net, ends.to));
        if (arc.bulge != 0)
            found = arc;
    }
    return found;
}

/* The room for an arc is judged in the mesh, since the patch has nothing outside the regions. */
static trigon_status find_arcs(const editor *state, const revision_bounds *bounds, mesh_patch *patch) {
    mesh_builder *builder = &patch->builder;
    TRY(ALLOCATE_ZEROED(state->context, &builder->arcs, builder->area.subsegments.count));
    for (size_t index = 0; index < builder->area.subsegments.count; index++) {
        mesh_segment ends = live_ends(patch, index);
        circular_arc arc = arc_of(state->mesh, bounds, ends);
        size_t steps = 8;
        if (arc.bulge != 0 && curves_has_room(&state->mesh->net, ends, arc, &steps))
            builder->arcs[index] = arc;
        TRY(context_spend(state->context, steps));
    }
    return TRIGON_OK;
}

static trigon_status refine_patch(const editor *state, const revision_bounds *bounds, mesh_patch *patch,
                                  trigon_point *shortfall) {
    mesh_builder *builder = &patch->builder;
    builder->conforming = bounds->conforming;
    if (bounds->find_arc)
        TRY(find_arcs(state, bounds, patch));
    TRY(mesh_builder_find_room(state->context, builder, &bounds->options, state->mesh->summary.vertices));
    TRY(heights_keep_surface(state->context, &builder->area.mesh, &patch->field));
    return refine(state->context, builder, shortfall);
}

/* Rounding leaves slivers along a divided hull, which are left out where all their corners have this flag. */
static trigon_status flag_as_fringe(const editor *state, uint32_t vertex) {
    trigon_mesh *mesh = state->mesh;
    if (mesh->records.items[vertex].flags & TRIGON_VERTEX_FRINGE)
        return TRIGON_OK;
    TRY(live_keep_vertex(state->context, mesh, vertex));
    mesh->records.items[vertex].flags |= TRIGON_VERTEX_FRINGE;
    return live_keep_star(state->context, mesh, vertex);
}

/* A vertex that is rounded outward can hide others far along a straight side, so all of the hull is flagged.
 */
static trigon_status flag_hull(const editor *state) {
    const triangle_mesh *net = &state->mesh->net;
    trigon_point beyond = {-2 * TRIGON_MAX_MAGNITUDE, 0};
    uint32_t first = mesh_walk(net, live_find_near(state->mesh, beyond), beyond).edge, edge = first;
    do {
        TRY(flag_as_fringe(state, mesh_origin(net, edge)));
        TRY(context_spend(state->context, 1));
        edge = hull_next(net, edge);
    } while (edge != first);
    return TRIGON_OK;
}

/* Gives an added vertex of the patch its vertex in the mesh. */
static trigon_status insert(editor *state, const mesh_patch *patch, uint32_t vertex, uint32_t *numbers) {
    numbers[vertex] = (uint32_t)state->mesh->summary.ids;
    return editor_insert(state, mesh_point(&patch->builder.area.mesh, vertex),
                         patch->field.heights.items ? patch->field.heights.items[vertex] : NAN);
}

static bool is_on_hull(const editor *state, const mesh_builder *builder, uint32_t subsegment) {
    const triangle_mesh *mesh = &builder->area.mesh;
    uint32_t edge = mesh_find_edge(mesh, builder->area.subsegments.items[subsegment].from,
                                   builder->second_vertex[subsegment]);
    return !state->mesh->has_regions && !triangle_is_inside(mesh_face(mesh, mesh_twin(mesh, edge)));
}

static trigon_status isolate_edges(editor *state, const mesh_patch *patch) {
    const mesh_builder *builder = &patch->builder;
    for (uint32_t index = 0; index < builder->area.subsegments.count; index++) {
        mesh_segment whole = builder->area.subsegments.items[index];
        if (builder->second_vertex[index] != whole.to && whole.source != TRIGON_NONE)
            TRY(segments_isolate(state, patch->live_vertices[whole.from], patch->live_vertices[whole.to]));
    }
    return TRIGON_OK;
}

/* All are bent before any is laid, since in a cusp one arc may cross the former chord of another. */
static trigon_status divide_edges(editor *state, const mesh_patch *patch, uint32_t *numbers) {
    const mesh_builder *builder = &patch->builder;
    SCOPED index_vector via = {0};
    bool hull_is_flagged = false;
    for (uint32_t index = 0; index < builder->area.subsegments.count; index++) {
        mesh_segment whole = builder->area.subsegments.items[index];
        if (builder->second_vertex[index] == whole.to)
            continue;
        bool on_hull = is_on_hull(state, builder, index);
        if (on_hull && !hull_is_flagged)
            TRY(flag_hull(state));
        hull_is_flagged |= on_hull;
        via.count = 0;
        for (uint32_t vertex = builder->second_vertex[index]; vertex != whole.to;
             vertex = builder_added(builder, vertex)->next) {
            TRY(insert(state, patch, vertex, numbers));
            TRY(VECTOR_PUSH(state->context, &via, numbers[vertex]));
            state->mesh->records.items[numbers[vertex]].flags = on_hull ? TRIGON_VERTEX_FRINGE : 0;
        }
        if (whole.source != TRIGON_NONE)
            TRY(segments_bend(state, numbers[whole.from], numbers[whole.to], &via));
    }
    return editor_put_in(state);
}

static trigon_status copy_back(editor *state, const mesh_patch *patch) {
    const mesh_builder *builder = &patch->builder;
    SCOPED uint32_t *numbers = NULL;
    TRY(ALLOCATE_ZEROED(state->context, &numbers, builder->area.mesh.points.count));
    memcpy(numbers, patch->live_vertices, builder->given_vertices * sizeof *numbers);
    TRY(isolate_edges(state, patch));
    TRY(divide_edges(state, patch, numbers));
    for (uint32_t vertex = builder->given_vertices; vertex < builder->area.mesh.points.count; vertex++)
        if (builder_added(builder, vertex)->subsegment == TRIGON_NONE)
            TRY(insert(state, patch, vertex, numbers));
    SCOPED mesh_segment_vector creases = {0};
    TRY(creases_list_needed(state->context, builder, &creases));
    for (size_t i = 0; i < creases.count; i++)
        TRY(lines_add(state->context, state->mesh,
                      crease_constraint(numbers[creases.items[i].from], numbers[creases.items[i].to]),
                      TRIGON_NONE));
    return editor_put_in(state);
}

static trigon_status finish(editor *state, const mesh_revision *revision, mesh_patch *patch,
                            trigon_point shortfall, revision_report *report) {
    const mesh_builder *builder = &patch->builder;
    report->is_complete = isnan(shortfall.x);
    if (!report->is_complete)
        warnings_add(&report->warnings, builder->room ? TRIGON_UNREFINABLE : TRIGON_VERTEX_LIMIT, TRIGON_NONE,
                     shortfall);
    if (builder->added.count == 0)
        return TRIGON_OK;
    for (size_t index = 0; revision->bounds->find_arc && index < builder->area.subsegments.count; index++) {
        circular_arc arc = arc_of(state->mesh, revision->bounds, live_ends(patch, index));
        if (arc.bulge != 0)
            curves_check(builder, index, arc, 0, false, &report->warnings);
    }
    TRY(heights_finish(state->context, builder, &patch->field));
    const double *heights = patch->field.heights.items;
    if (heights && !revision->bounds->keep_surface)
        TRY(surface_change_report(state->context, (surface_view){&patch->field.mesh, heights},
                                  (surface_view){&builder->area.mesh, heights}, &report->warnings,
                                  &report->pairs));
    return copy_back(state, patch);
}

trigon_status restore_bounds(editor *state, const mesh_revision *revision, revision_report *report) {
    SCOPED index_vector seeds = {0};
    TRY(regions_label(state->context, state->mesh));
    TRY(find_seeds(state, !revision_changes_input(revision), &seeds));
    report->is_complete = true;
    mesh_bounds bounds;
    SCOPED_BY(size_surface_free) size_surface sizes = {0};
    TRY(bounds_from_options(state->context, &revision->bounds->options, &bounds));
    TRY(bounds_add_design(state->context, &revision->bounds->design, revision->bounds->region_count, &sizes,
                          &bounds));
    /* A circumcircle can reach across a gap, to triangles that are far away by their neighbours. */
    bool takes_all = revision->bounds->conforming && state->mesh->has_regions;
    for (size_t size = takes_all ? SIZE_MAX : 2 * seeds.count + FIRST_MARGIN; seeds.count > 0;
         size *= PATCH_GROWTH) {
        SCOPED_BY(patch_free) mesh_patch patch = {.builder.bounds = bounds};
        trigon_point shortfall;
        TRY(patch_copy(state->context, state->mesh, &seeds, size, revision->bounds->keep_surface, &patch));
        TRY(refine_patch(state, revision->bounds, &patch, &shortfall));
        if (patch_was_wide_enough(&patch))
            return finish(state, revision, &patch, shortfall, report);
    }
    return TRIGON_OK;
}
