/* Incremental Bowyer-Watson insertion, in a biased randomised insertion order (BRIO) along a Hilbert curve.
 * Large inputs are divided into strips, which are triangulated side by side and then merged. The strips do
 * not depend on the number of threads, so neither does the order of the triangles. */
#include "core/mesh/delaunay.h"
#include "core/base/assert.h"
#include "core/mesh/cavity.h"
#include "core/mesh/interleave.h"
#include "core/mesh/rounds.h"
#include "core/mesh/stitch.h"
#include "core/space/hilbert.h"
#include "core/space/point_set.h"
#include "core/space/strips.h"

#include <string.h>

/* Fewer points than this are inserted as they come. */
enum {
    WORTH_SORTING = 48
};

bool mesh_find_triangle(const trigon_point *points, const uint32_t *listed, uint32_t first, uint32_t end,
                        uint32_t corners[3]) {
    for (uint32_t at = first, found = 0; at < end; at++) {
        uint32_t vertex = listed ? listed[at] : at;
        int side = found == 2 ? orientation(points[corners[0]], points[corners[1]], points[vertex]) : 0;
        if (side != 0) {
            corners[2] = side > 0 ? vertex : corners[1];
            corners[1] = side > 0 ? corners[1] : vertex;
            return true;
        }
        if (found == 0 || (found == 1 && !point_equal(points[corners[0]], points[vertex])))
            corners[found++] = vertex;
    }
    return false;
}

void mesh_plant_triangle(triangle_mesh *mesh, const uint32_t corners[3]) {
    ASSERT(mesh->triangles.count + 4 <= mesh->triangles.capacity);
    uint32_t real = (uint32_t)mesh->triangles.count, ghosts = real + 1;
    mesh->triangles.count += 4;
    for (uint32_t i = 0; i < 3; i++) {
        mesh_set_triangle(mesh, ghosts + i, corners[(i + 1) % 3], corners[i], MESH_GHOST, TRIGON_NONE);
        mesh_join(mesh, edge_of(ghosts + i, 0), edge_of(real, i));
        mesh_join(mesh, edge_of(ghosts + i, 2), edge_of(ghosts + (i + 1) % 3, 1));
    }
    mesh_set_triangle(mesh, real, corners[0], corners[1], corners[2], TRIGON_NONE);
}

static void number_along_line(triangle_mesh *mesh, const trigon_point *points, size_t count,
                              uint32_t *vertex_of) {
    mesh->points.count = mesh->spokes.count = points_sort_distinct(mesh->points.items, count);
    memset(mesh->spokes.items, 0xFF, count * sizeof *mesh->spokes.items);
    for (size_t i = 0; i < count; i++)
        vertex_of[i] = (uint32_t)points_find(mesh->points.items, mesh->points.count, point_flush(points[i]));
}

typedef struct builder {
    triangle_mesh *mesh;
    uint32_t *input; /* the point that each vertex came from */
    uint32_t *vertex_of;
    mesh_strip strips[MOST_STRIPS];
    uint32_t leftmost[MOST_STRIPS], rightmost[MOST_STRIPS]; /* of each strip's vertices */
    size_t strip_count, group_count; /* a group is the strips that one task interleaves */
} builder;

/* A strip whose points make no triangle is merged into the strip before it or, if there is none, into the
 * first strip that has a triangle. */
static void take_strips(builder *job, const strip_plan *plan) {
    job->strip_count = 0;
    for (uint32_t index = 0, first = 0; index < plan->count; index++) {
        mesh_strip next = {.first = first, .end = plan->starts[index + 1]};
        uint32_t start = index + 1 == plan->count ? first : plan->starts[index], corners[3];
        if (mesh_find_triangle(job->mesh->points.items, NULL, start, next.end, corners))
            job->strips[job->strip_count++] = next;
        else if (job->strip_count > 0)
            job->strips[job->strip_count - 1].end = next.end;
        first = job->strip_count > 0 ? next.end : 0;
    }
}

static trigon_status sort_strip(trigon_context *context, const builder *job, const mesh_strip *current) {
    size_t count = current->end - current->first;
    trigon_point *points = job->mesh->points.items + current->first;
    uint32_t *input = job->input + current->first, *order = job->mesh->spokes.items + current->first;
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    TRY(hilbert_sort(context, points, order, count));
    SCOPED trigon_point *sorted = NULL;
    TRY(ALLOCATE(context, &sorted, count));
    for (size_t i = 0; i < count; i++) {
        sorted[i] = points[order[i]];
        order[i] = input[order[i]];
    }
    memcpy(points, sorted, count * sizeof *points);
    memcpy(input, order, count * sizeof *input);
    return TRIGON_OK;
}

/* Sorts a strip's vertices, and gives it a triangle. `mesh` shares the job's arrays. */
static trigon_status start_strip(trigon_context *context, const builder *job, mesh_strip *current,
                                 triangle_mesh *mesh) {
    if (current->end - current->first > WORTH_SORTING)
        TRY(sort_strip(context, job, current));
    uint32_t corners[3] = {0};
    for (uint32_t vertex = current->first; vertex < current->end; vertex++) {
        job->vertex_of[job->input[vertex]] = vertex;
        mesh->spokes.items[vertex] = TRIGON_NONE;
    }
    mesh_find_triangle(mesh->points.items, NULL, current->first, current->end, corners);
    mesh->triangles.count = 2 * (size_t)current->first;
    mesh_plant_triangle(mesh, corners);
    current->end_slot = (uint32_t)mesh->triangles.count;
    return TRIGON_OK;
}

/* For a job of one strip, which has none to interleave with. */
static trigon_status build_whole(trigon_context *context, builder *job) {
    triangle_mesh *mesh = job->mesh;
    TRY(start_strip(context, job, job->strips, mesh));
    uint32_t near = 0;
    size_t vertex = 0;
    for (rounds order = rounds_start(mesh->points.count); rounds_next(&order, &vertex);) {
        trigon_point point = mesh->points.items[vertex];
        mesh_place place = mesh_walk(mesh, near, point);
        if (place.kind == PLACE_VERTEX) {
            near = place.edge;
            job->vertex_of[job->input[vertex]] = mesh_origin(mesh, near);
            TRY(context_spend(context, place.steps));
            continue;
        }
        TRY(cavity_find(context, mesh, point, place, false));
        TRY(cavity_fill(context, mesh, (uint32_t)vertex, place));
        near = mesh->spokes.items[vertex];
    }
    return TRIGON_OK;
}

static void find_ends(builder *job, size_t index) {
    const triangle_mesh *mesh = job->mesh;
    mesh_strip current = job->strips[index];
    uint32_t leftmost = job->vertex_of[job->input[current.first]], rightmost = leftmost;
    for (uint32_t vertex = current.first; vertex < current.end; vertex++) {
        if (mesh->spokes.items[vertex] == TRIGON_NONE)
            continue;
        if (point_before(mesh_point(mesh, vertex), mesh_point(mesh, leftmost)))
            leftmost = vertex;
        if (point_before(mesh_point(mesh, rightmost), mesh_point(mesh, vertex)))
            rightmost = vertex;
    }
    job->leftmost[index] = leftmost;
    job->rightmost[index] = rightmost;
}

static trigon_status build_group(trigon_context *context, void *data, size_t group) {
    builder *job = data;
    size_t first = job->strip_count * group / job->group_count,
           end = job->strip_count * (group + 1) / job->group_count;
    triangle_mesh view = *job->mesh;
    mesh_strip strips[MOST_INTERLEAVED]; /* a copy shares no cache line with another thread's */
    memcpy(strips, job->strips + first, (end - first) * sizeof *strips);
    for (size_t i = 0; i < end - first; i++)
        TRY(start_strip(context, job, &strips[i], &view));
    view.triangles.count = 2 * view.points.count;
    TRY(mesh_insert_interleaved(context, &view, strips, end - first, job->input, job->vertex_of));
    memcpy(job->strips + first, strips, (end - first) * sizeof *strips);
    for (size_t index = first; index < end; index++)
        find_ends(job, index);
    return TRIGON_OK;
}

/* As few as give each thread one, since more strips to a group overlap better. */
static size_t count_groups(const trigon_context *context, size_t strips) {
    size_t threads = context->options.executor.run ? context->options.executor.threads : 1;
    size_t least = (strips + MOST_INTERLEAVED - 1) / MOST_INTERLEAVED;
    return threads < least ? least : threads < strips ? threads : strips;
}

static trigon_status build_strips(trigon_context *context, builder *job) {
    triangle_mesh *mesh = job->mesh;
    job->group_count = count_groups(context, job->strip_count);
    TRY(context_parallel(context, job->group_count, build_group, job));
    mesh->triangles.count = job->strips[job->strip_count - 1].end_slot;
    for (size_t index = 0; index + 1 < job->strip_count; index++) {
        for (uint32_t slot = job->strips[index].end_slot; slot < 2 * job->strips[index].end; slot++)
            mesh_release_slot(mesh, slot);
        TRY(mesh_stitch(context, mesh, job->rightmost[index], job->leftmost[index + 1]));
    }
    return TRIGON_OK;
}

trigon_status mesh_triangulate(trigon_context *context, triangle_mesh *mesh, const trigon_point *points,
                               size_t count, uint32_t *vertex_of) {
    mesh_clear(mesh);
    TRY(mesh_check_size(context, count));
    if (count == 0)
        return TRIGON_OK;
    uint32_t few[WORTH_SORTING];
    SCOPED uint32_t *many = NULL;
    if (count > WORTH_SORTING)
        TRY(ALLOCATE(context, &many, count));
    builder job; /* not zeroed: that would cost as much as triangulating a small polygon */
    job.mesh = mesh;
    job.input = many ? many : few;
    job.vertex_of = vertex_of;
    strip_plan plan;
    TRY(VECTOR_RESIZE(context, &mesh->points, count));
    TRY(VECTOR_RESIZE(context, &mesh->spokes, count));
    TRY(strips_divide(context, points, count, mesh->points.items, job.input, &plan));
    take_strips(&job, &plan);
    if (job.strip_count == 0) {
        number_along_line(mesh, points, count, vertex_of);
        return TRIGON_OK;
    }
    /* Inserting a constraint takes new slots before it frees old ones. The spare slots let it do so without
     * moving the array. */
    TRY(mesh_reserve(context, mesh, 2 * count + count / 64 + 16));
    return job.strip_count == 1 ? build_whole(context, &job) : build_strips(context, &job);
}
