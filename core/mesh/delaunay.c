/* Incremental Bowyer-Watson insertion, in a biased randomised insertion order (BRIO) along a Hilbert curve.
 * Large inputs are divided into strips, which are triangulated separately and then merged. The strips do not
 * depend on the number of threads, so neither does the order of the triangles. */
#include "core/mesh/delaunay.h"
#include "core/base/assert.h"
#include "core/mesh/cavity.h"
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

/* The vertices from `first` up to `end`, whose triangles take the slots from 2 x first on. */
typedef struct strip {
    uint32_t first, end;
    uint32_t end_slot, leftmost, rightmost;
} strip;

typedef struct builder {
    triangle_mesh *mesh;
    uint32_t *input; /* the point that each vertex came from */
    uint32_t *vertex_of;
    strip strips[MOST_STRIPS];
    size_t strip_count;
} builder;

/* A strip whose points make no triangle is merged into the strip before it or, if there is none, into the
 * first strip that has a triangle. */
static void take_strips(builder *job, const strip_plan *plan) {
    job->strip_count = 0;
    for (uint32_t index = 0, first = 0; index < plan->count; index++) {
        strip next = {.first = first, .end = plan->starts[index + 1]};
        uint32_t start = index + 1 == plan->count ? first : plan->starts[index], corners[3];
        if (mesh_find_triangle(job->mesh->points.items, NULL, start, next.end, corners))
            job->strips[job->strip_count++] = next;
        else if (job->strip_count > 0)
            job->strips[job->strip_count - 1].end = next.end;
        first = job->strip_count > 0 ? next.end : 0;
    }
}

static trigon_status sort_strip(trigon_context *context, const builder *job, const strip *current) {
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

/* `mesh` shares the job's arrays. Its count of triangles is set to the strip's first slot. */
static trigon_status fill_strip(trigon_context *context, const builder *job, strip *current,
                                triangle_mesh *mesh) {
    if (current->end - current->first > WORTH_SORTING)
        TRY(sort_strip(context, job, current));
    uint32_t near = edge_of((uint32_t)mesh->triangles.count, 0), *vertex_of = job->vertex_of,
             corners[3] = {0};
    for (uint32_t vertex = current->first; vertex < current->end; vertex++) {
        vertex_of[job->input[vertex]] = vertex;
        mesh->spokes.items[vertex] = TRIGON_NONE;
    }
    mesh_find_triangle(mesh->points.items, NULL, current->first, current->end, corners);
    mesh_plant_triangle(mesh, corners);
    size_t offset = 0;
    for (rounds order = rounds_start(current->end - current->first); rounds_next(&order, &offset);) {
        uint32_t vertex = current->first + (uint32_t)offset;
        trigon_point point = mesh_point(mesh, vertex);
        mesh_place place = mesh_walk(mesh, near, point);
        if (place.kind == PLACE_VERTEX) {
            near = place.edge;
            vertex_of[job->input[vertex]] = mesh_origin(mesh, near);
            TRY(context_spend(context, place.steps));
            continue;
        }
        TRY(cavity_find(context, mesh, point, place, false));
        TRY(cavity_fill(context, mesh, vertex, place));
        near = mesh->spokes.items[vertex];
    }
    return TRIGON_OK;
}

static void free_scratch(triangle_mesh *view) {
    VECTOR_FREE(&view->pending);
    VECTOR_FREE(&view->doomed);
    VECTOR_FREE(&view->rim);
}

static trigon_status build_strip(trigon_context *context, void *data, size_t index) {
    builder *job = data;
    strip *current = &job->strips[index];
    SCOPED_BY(free_scratch)
    triangle_mesh view = {
        .points = job->mesh->points, .spokes = job->mesh->spokes, .triangles = job->mesh->triangles};
    view.triangles.count = 2 * (size_t)current->first;
    TRY(fill_strip(context, job, current, &view));
    current->end_slot = (uint32_t)view.triangles.count;
    current->leftmost = current->rightmost = job->vertex_of[job->input[current->first]];
    for (uint32_t vertex = current->first; vertex < current->end; vertex++) {
        if (view.spokes.items[vertex] == TRIGON_NONE)
            continue;
        if (point_before(mesh_point(&view, vertex), mesh_point(&view, current->leftmost)))
            current->leftmost = vertex;
        if (point_before(mesh_point(&view, current->rightmost), mesh_point(&view, vertex)))
            current->rightmost = vertex;
    }
    return TRIGON_OK;
}

static trigon_status build_strips(trigon_context *context, builder *job) {
    triangle_mesh *mesh = job->mesh;
    TRY(context_parallel(context, job->strip_count, build_strip, job));
    mesh->triangles.count = job->strips[job->strip_count - 1].end_slot;
    for (const strip *current = job->strips; current + 1 < job->strips + job->strip_count; current++) {
        for (uint32_t slot = current->end_slot; slot < 2 * current->end; slot++)
            mesh_release_slot(mesh, slot);
        TRY(mesh_stitch(context, mesh, current->rightmost, current[1].leftmost));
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
    return job.strip_count == 1 ? fill_strip(context, &job, job.strips, mesh) : build_strips(context, &job);
}
