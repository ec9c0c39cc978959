/* From contents to a live mesh. */
#include "core/edit/duplicates.h"
#include "core/edit/lines.h"
#include "core/edit/place.h"
#include "core/edit/regions.h"
#include "core/exact/coordinates.h"
#include "core/space/hilbert.h"

static trigon_status add_vertex(trigon_context *context, trigon_mesh *mesh,
                                const trigon_mesh_contents *contents, uint32_t id) {
    uint8_t flags = contents->flags[id] & VERTEX_PUBLIC;
    bool is_removed = flags & TRIGON_VERTEX_REMOVED;
    trigon_point at = is_removed ? (trigon_point){0, 0} : point_flush(contents->vertices[id]);
    double height = contents->heights && !is_removed ? contents->heights[id] : NAN;
    if (contents->heights && !is_removed && !isfinite(height))
        return LIVE_FAIL(context, TRIGON_BAD_ARGUMENT, id, "vertex %u has no height", id);
    mesh->vertex_of.items[id] = (uint32_t)mesh->records.count;
    mesh->summary.vertices += !is_removed;
    return live_add_vertex(context, mesh, at, (vertex_record){height, id, flags});
}

/* Along a Hilbert curve, and the removed ones last. */
static trigon_status add_vertices(trigon_context *context, trigon_mesh *mesh,
                                  const trigon_mesh_contents *contents) {
    size_t count = contents->vertex_count, present = 0, absent = count, room = count + count / 64 + 16;
    SCOPED uint32_t *order = NULL;
    TRY(mesh_check_size(context, count));
    TRY(ALLOCATE(context, &order, count));
    for (uint32_t id = 0; id < count; id++) {
        bool is_removed = contents->flags[id] & TRIGON_VERTEX_REMOVED;
        if (!is_removed && !point_in_range(contents->vertices[id]))
            return coordinates_refuse(context, id);
        order[is_removed ? --absent : present++] = id;
    }
    TRY(hilbert_sort(context, contents->vertices, order, present));
    TRY(VECTOR_RESERVE(context, &mesh->vertex_of, room));
    TRY(VECTOR_RESERVE(context, &mesh->records, room));
    TRY(VECTOR_RESERVE(context, &mesh->first_stop, room));
    TRY(VECTOR_RESERVE(context, &mesh->net.points, room));
    TRY(VECTOR_RESERVE(context, &mesh->net.spokes, room));
    mesh->vertex_of.count = count;
    for (size_t i = 0; i < count; i++)
        TRY(add_vertex(context, mesh, contents, order[i]));
    return TRIGON_OK;
}

static trigon_status add_lines(trigon_context *context, trigon_mesh *mesh,
                               const trigon_mesh_contents *contents) {
    if (contents->constraint_count > 3 * (size_t)MESH_MAX_VERTICES)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "a mesh may have at most %u constraints",
                            3 * MESH_MAX_VERTICES);
    TRY(VECTOR_RESERVE(context, &mesh->lines, contents->constraint_count));
    TRY(VECTOR_RESERVE(context, &mesh->links, contents->constraint_count));
    for (size_t i = 0; i < contents->constraint_count; i++) {
        trigon_constraint line = contents->constraints[i];
        if (line.from >= contents->vertex_count || line.to >= contents->vertex_count ||
            line.from == line.to || (contents->flags[line.from] | contents->flags[line.to]) & VERTEX_IDLE ||
            (line_is_border(&line) && !contents->has_regions))
            return CONTEXT_FAIL(
                context, TRIGON_BAD_ARGUMENT,
                "constraint %zu must join two vertices in use, and part only regions that exist", i);
        line.from = mesh->vertex_of.items[line.from];
        line.to = mesh->vertex_of.items[line.to];
        TRY(lines_add(context, mesh, line, TRIGON_NONE));
    }
    return TRIGON_OK;
}

static trigon_status build(trigon_context *context, trigon_mesh *mesh, const trigon_mesh_contents *contents) {
    SCOPED index_vector arrivals = {0};
    mesh->free_stop = TRIGON_NONE;
    mesh->has_regions = contents->has_regions;
    mesh->summary = (trigon_mesh_summary){.ids = contents->vertex_count, .has_heights = contents->heights};
    TRY(add_vertices(context, mesh, contents));
    TRY(add_lines(context, mesh, contents));
    TRY(hints_build(context, &mesh->net, &mesh->hints));
    /* A journal that starts with no triangles covers them all, and keeps none. */
    TRY(journal_start(context, &mesh->log.triangles, &mesh->net));
    TRY(place_settle(context, mesh, &arrivals, 0));
    TRY(regions_label(context, mesh));
    TRY(duplicates_group(context, mesh));
    TRY(mesh_sort_triangles(context, &mesh->net));
    VECTOR_FREE(&mesh->lifted);
    VECTOR_FREE(&mesh->net.pending);
    for (size_t slot = 0; slot < mesh->net.triangles.count; slot++)
        mesh->summary.triangles += triangle_is_inside(&mesh->net.triangles.items[slot]);
    TRY(journal_start(context, &mesh->log.triangles, &mesh->net));
    return hints_build(context, &mesh->net, &mesh->hints);
}

trigon_status trigon_mesh_create(trigon_context *context, const trigon_mesh_contents *contents,
                                 trigon_mesh **mesh) {
    TRY(ALLOCATE_ZEROED(context, mesh, 1));
    trigon_status status = build(context, *mesh, contents);
    if (status != TRIGON_OK)
        trigon_mesh_destroy(TAKE(*mesh));
    return status;
}
