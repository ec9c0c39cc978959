/* Copies of a live mesh in its caller's terms. */
#include "core/edit/duplicates.h"
#include "core/edit/lines.h"
#include "core/edit/revision.h"
#include "core/triangulate/quality.h"

#include <stdlib.h>
#include <string.h>

static trigon_status copy_vertices(trigon_context *context, const trigon_mesh *mesh, trigon_point **points,
                                   double **heights) {
    TRY(ALLOCATE(context, points, mesh->summary.ids));
    if (mesh->summary.has_heights)
        TRY(ALLOCATE(context, heights, mesh->summary.ids));
    for (uint32_t vertex = 0; vertex < mesh->summary.ids; vertex++) {
        vertex_record record = mesh->records.items[vertex];
        bool is_removed = record.flags & TRIGON_VERTEX_REMOVED;
        (*points)[record.id] = is_removed ? (trigon_point){NAN, NAN} : mesh_point(&mesh->net, vertex);
        if (*heights)
            (*heights)[record.id] = is_removed ? NAN : record.height;
    }
    return context_spend(context, mesh->summary.ids);
}

static trigon_status copy_contents(trigon_context *context, const trigon_mesh *mesh,
                                   trigon_mesh_contents *contents) {
    TRY(copy_vertices(context, mesh, &contents->vertices, &contents->heights));
    TRY(ALLOCATE(context, &contents->flags, contents->vertex_count));
    TRY(ALLOCATE(context, &contents->constraints, mesh->lines.count));
    for (uint32_t vertex = 0; vertex < contents->vertex_count; vertex++)
        contents->flags[live_id(mesh, vertex)] = mesh->records.items[vertex].flags & VERTEX_PUBLIC;
    for (uint32_t line = lines_first(mesh); line != TRIGON_NONE; line = mesh->links.items[line].next)
        if (!mesh->links.items[line].is_dropped)
            contents->constraints[contents->constraint_count++] = lines_get(mesh, line);
    return TRIGON_OK;
}

trigon_status trigon_mesh_get_contents(trigon_context *context, const trigon_mesh *mesh,
                                       trigon_mesh_contents *contents) {
    *contents = (trigon_mesh_contents){.vertex_count = mesh->summary.ids, .has_regions = mesh->has_regions};
    trigon_status status = copy_contents(context, mesh, contents);
    if (status != TRIGON_OK)
        trigon_mesh_contents_free(contents);
    return status;
}

/* Sorts by counting on the lowest id, and then each id's few triangles among themselves. */
static trigon_status copy_triangles(trigon_context *context, const trigon_mesh *mesh,
                                    trigon_triangulation *result) {
    const mesh_triangle *first = mesh->net.triangles.items;
    size_t slots = mesh->net.triangles.count, count = result->triangle_count = mesh->summary.triangles;
    SCOPED uint32_t *starts = NULL;
    SCOPED named_triangle *names = NULL;
    TRY(ALLOCATE_ZEROED(context, &starts, mesh->summary.ids + 1));
    TRY(ALLOCATE(context, &names, count));
    for (size_t slot = 0; slot < slots; slot++)
        if (triangle_is_inside(&first[slot]))
            starts[live_name(mesh, &first[slot]).ids[0] + 1]++;
    for (size_t id = 0; id < mesh->summary.ids; id++)
        starts[id + 1] += starts[id];
    for (size_t slot = 0; slot < slots; slot++)
        if (triangle_is_inside(&first[slot])) {
            named_triangle name = live_name(mesh, &first[slot]);
            names[starts[name.ids[0]]++] = name;
        }
    for (size_t id = 0, start = 0; id < mesh->summary.ids; start = starts[id++])
        qsort(names + start, starts[id] - start, sizeof *names, named_triangle_compare);
    TRY(ALLOCATE(context, &result->triangles, 3 * count));
    if (mesh->has_regions)
        TRY(ALLOCATE(context, &result->triangle_tags, count));
    for (size_t i = 0; i < count; i++) {
        memcpy(&result->triangles[3 * i], names[i].ids, sizeof names->ids);
        if (result->triangle_tags)
            result->triangle_tags[i] = names[i].label;
    }
    return context_spend(context, 4 * slots);
}

/* An edge is listed for the first constraint that lies on it, if a triangle has it. */
static bool is_listed(const trigon_mesh *mesh, uint32_t edge, const bool *came_earlier) {
    const triangle_mesh *net = &mesh->net;
    line_cursor cursor = lines_on_edge(mesh, mesh_origin(net, edge), mesh_target(net, edge));
    for (uint32_t other = 0; (other = lines_next(mesh, &cursor)) != TRIGON_NONE;)
        if (came_earlier[other])
            return false;
    return triangle_is_inside(mesh_face(net, edge)) ||
           triangle_is_inside(mesh_face(net, mesh_twin(net, edge)));
}

static trigon_status copy_segments(trigon_context *context, const trigon_mesh *mesh,
                                   trigon_triangulation *result) {
    TRY(ALLOCATE(context, &result->segments, 2 * mesh->stops.count));
    TRY(ALLOCATE(context, &result->segment_tags, mesh->stops.count));
    TRY(ALLOCATE(context, &result->segment_sides, mesh->stops.count));
    SCOPED bool *came_earlier = NULL;
    TRY(ALLOCATE_ZEROED(context, &came_earlier, mesh->lines.count));
    for (uint32_t index = lines_first(mesh); index != TRIGON_NONE && !live_is_flat(mesh);
         index = mesh->links.items[index].next) {
        const trigon_constraint *line = &mesh->lines.items[index];
        if (mesh->links.items[index].is_dropped || line->tag == TRIGON_NONE || line_is_crease(line))
            continue;
        for (uint32_t from = line->from, to = 0; from != line->to; from = to) {
            uint32_t edge = lines_follow(mesh, index, from);
            to = mesh_target(&mesh->net, edge);
            TRY(context_spend(context, 8));
            if (!is_listed(mesh, edge, came_earlier))
                continue;
            size_t at = result->segment_count++;
            result->segments[2 * at] = live_id(mesh, from);
            result->segments[2 * at + 1] = live_id(mesh, to);
            result->segment_tags[at] = line->tag;
            result->segment_sides[at] = line->side;
        }
        came_earlier[index] = true;
    }
    return TRIGON_OK;
}

static int compare_pairs(const void *left, const void *right) {
    const uint32_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static trigon_status copy_duplicates(trigon_context *context, const trigon_mesh *mesh,
                                     trigon_triangulation *result) {
    TRY(ALLOCATE(context, &result->duplicates, 2 * mesh->duplicates.count));
    for (size_t i = 0; i < mesh->duplicates.count; i++) {
        uint32_t vertex = mesh->duplicates.items[i];
        if (!vertex_is_duplicate(mesh, vertex))
            continue;
        result->duplicates[2 * result->duplicate_count] = live_id(mesh, vertex);
        result->duplicates[2 * result->duplicate_count++ + 1] = live_id(mesh, duplicates_host(mesh, vertex));
    }
    qsort(result->duplicates, result->duplicate_count, 2 * sizeof *result->duplicates, compare_pairs);
    return TRIGON_OK;
}

static trigon_status copy_triangulation(trigon_context *context, const trigon_mesh *mesh, bool canonical,
                                        trigon_triangulation *result) {
    TRY(copy_vertices(context, mesh, &result->vertices, &result->heights));
    TRY(copy_triangles(context, mesh, result));
    TRY(copy_segments(context, mesh, result));
    TRY(copy_duplicates(context, mesh, result));
    return quality_measure(context, &mesh->net, canonical, &result->quality);
}

trigon_status mesh_get_triangulation(trigon_context *context, const trigon_mesh *mesh, bool canonical,
                                     trigon_triangulation *result) {
    *result = (trigon_triangulation){.vertex_count = mesh->summary.ids, .quality.complete = true};
    trigon_status status = copy_triangulation(context, mesh, canonical, result);
    if (status != TRIGON_OK)
        trigon_triangulation_free(result);
    return status;
}

trigon_status trigon_mesh_get_triangulation(trigon_context *context, const trigon_mesh *mesh,
                                            trigon_triangulation *result) {
    return mesh_get_triangulation(context, mesh, false, result);
}
