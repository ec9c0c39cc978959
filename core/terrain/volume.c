/* Cut and fill. Each triangle of the mesh is clipped to the boundary, and then to each triangle of the other
 * mesh under it. The depth between the surfaces is linear over such a piece, so it has a closed integral. */
#include "core/arrangement/arrangement.h"
#include "core/space/plane.h"
#include "core/terrain/cover.h"
#include "core/terrain/heights.h"
#include "core/terrain/pieces.h"
#include "core/terrain/total.h"

#define TASK_TRIANGLES 32768

/* A triangle of the mesh, or a part of one. It is measured relative to a vertex of the mesh. */
typedef struct slab {
    trigon_point corners[3];              /* for searching only; rounded, if it is a part */
    trigon_point origin, first, sides[2]; /* the vertex; from it to corner 0; from there to the others */
    double area;                          /* twice it */
    double height, rises[2];              /* at corner 0, and along the sides */
} slab;

/* Twice the area, and six times the volumes. */
typedef struct earthwork {
    exact_total area, cut, fill;
} earthwork;

typedef struct volume_job {
    const trigon_mesh *mesh, *other;
    double level;
    const triangle_mesh *boundary; /* the triangles of `within`, or NULL */
    trigon_box box;                /* of those */
    earthwork *sums;               /* of each task */
} volume_job;

typedef struct volume_task {
    trigon_context *context;
    const volume_job *job;
    cover_search in_boundary, in_other;
    earthwork *sums;
} volume_task;

static void task_free(volume_task *task) {
    cover_free(&task->in_boundary);
    cover_free(&task->in_other);
}

/* Triangles are read from their lowest ids, so no rounding depends on how a mesh lies in memory. */
static inline void read_triangle(const trigon_mesh *mesh, const mesh_triangle *triangle,
                                 trigon_point corners[3], double heights[3]) {
    static const uint8_t turns[] = {0, 1, 2, 0, 1};
    const uint8_t *turn = &turns[live_first_corner(mesh, triangle)];
    for (int i = 0; i < 3; i++) {
        corners[i] = mesh_point(&mesh->net, triangle->corners[turn[i]]);
        heights[i] = terrain_height(mesh, triangle->corners[turn[i]]);
    }
}

static slab slab_of(const trigon_mesh *mesh, const mesh_triangle *triangle) {
    slab whole = {0};
    double heights[3];
    read_triangle(mesh, triangle, whole.corners, heights);
    whole.origin = whole.corners[0];
    whole.height = heights[0];
    for (int i = 0; i < 2; i++) {
        whole.sides[i] = point_minus(whole.corners[i + 1], whole.origin);
        whole.rises[i] = heights[i + 1] - heights[0];
    }
    whole.area = point_cross(whole.sides[0], whole.sides[1]);
    return whole;
}

/* A point in the slab's own coordinates. */
static inline trigon_point slab_locate(const slab *top, trigon_point point) {
    trigon_point offset = point_minus(point_minus(point, top->origin), top->first);
    return (trigon_point){point_cross(offset, top->sides[1]) / top->area,
                          point_cross(top->sides[0], offset) / top->area};
}

static inline double slab_rise(const slab *top, trigon_point at) {
    return at.x * top->rises[0] + at.y * top->rises[1];
}

static trigon_point slab_step(const slab *top, trigon_point at) {
    return point_along(point_along((trigon_point){0, 0}, top->sides[0], at.x), top->sides[1], at.y);
}

/* The triangle between three points, which are in a whole slab's coordinates. */
static slab slab_part(const slab *whole, const trigon_point at[3]) {
    slab part = {.origin = whole->origin,
                 .first = slab_step(whole, at[0]),
                 .height = whole->height + slab_rise(whole, at[0])};
    for (int i = 0; i < 3; i++)
        part.corners[i] = point_flush(point_along(whole->origin, slab_step(whole, at[i]), 1));
    for (int i = 0; i < 2; i++) {
        part.sides[i] = slab_step(whole, point_minus(at[i + 1], at[0]));
        part.rises[i] = slab_rise(whole, point_minus(at[i + 1], at[0]));
    }
    part.area = point_cross(part.sides[0], part.sides[1]);
    if (orientation(part.corners[0], part.corners[1], part.corners[2]) < 0) { /* rounding turned it over */
        trigon_point held = part.corners[1];
        part.corners[1] = part.corners[2];
        part.corners[2] = held;
    }
    return part;
}

static void add_batch(earthwork *sums, const piece_batch *batch, double deepest, const slab *top) {
    piece_sums found = pieces_measure(batch, deepest);
    total_add(&sums->area, found.area * top->area);
    total_add(&sums->cut, found.cut * top->area);
    total_add(&sums->fill, found.fill * top->area);
}

static void add_above_level(volume_task *task, const slab *top) {
    double depth = top->height - task->job->level;
    piece_batch batch;
    batch.count = 0;
    piece_corner *corners = pieces_add(&batch);
    corners[0] = (piece_corner){{0, 0}, depth};
    corners[1] = (piece_corner){{1, 0}, depth + top->rises[0]};
    corners[2] = (piece_corner){{0, 1}, depth + top->rises[1]};
    add_batch(task->sums, &batch, fabs(depth) + fabs(top->rises[0]) + fabs(top->rises[1]), top);
}

static void add_above_triangles(volume_task *task, const slab *top, const uint32_t *edges, size_t count) {
    const trigon_mesh *other = task->job->other;
    piece_batch batch;
    batch.count = 0;
    double deepest = 0;
    for (size_t k = 0; k < count; k++) {
        const mesh_triangle *triangle = mesh_face(&other->net, edges[k]);
        if (!triangle_is_inside(triangle))
            continue;
        trigon_point points[3];
        double heights[3];
        read_triangle(other, triangle, points, heights);
        piece_corner *corners = pieces_add(&batch);
        for (int i = 0; i < 3; i++) {
            trigon_point at = slab_locate(top, points[i]);
            corners[i] = (piece_corner){at, slab_rise(top, at) - (heights[i] - top->height)};
            deepest = greater(deepest, fabs(corners[i].depth));
        }
    }
    pieces_clip(&batch);
    add_batch(task->sums, &batch, deepest, top);
}

/* Triangles that are too many for one batch go one by one, so that their order still does not matter. */
static trigon_status add_above_mesh(volume_task *task, const slab *top) {
    const index_vector *found = &task->in_other.found;
    TRY(cover_find(task->context, &task->in_other, top->corners));
    size_t step = found->count <= PIECES_MOST_ADDED ? found->count : 1;
    for (size_t k = 0; k < found->count; k += step)
        add_above_triangles(task, top, found->items + k, step);
    return TRIGON_OK;
}

static trigon_status add_slab(volume_task *task, const slab *top) {
    if (!(top->area > 0))
        return TRIGON_OK;
    if (task->job->other)
        return add_above_mesh(task, top);
    add_above_level(task, top);
    return TRIGON_OK;
}

static trigon_status add_clipped(volume_task *task, const slab *whole, const mesh_triangle *window) {
    piece_batch batch;
    batch.count = 0;
    piece_corner *corners = pieces_add(&batch);
    for (int i = 0; i < 3; i++)
        corners[i] =
            (piece_corner){slab_locate(whole, mesh_point(task->job->boundary, window->corners[i])), 0};
    pieces_clip(&batch);
    for (size_t k = 0; k < batch.count; k++) {
        trigon_point at[3];
        for (int i = 0; i < 3; i++) { /* rounding may leave a corner far outside a sliver */
            trigon_point rounded = batch.corners[batch.items[k].corners[i]].at;
            at[i] = (trigon_point){lesser(greater(rounded.x, 0), 1), lesser(greater(rounded.y, 0), 1)};
        }
        slab part = slab_part(whole, at);
        TRY(add_slab(task, &part));
    }
    return TRIGON_OK;
}

static bool all_are_inside(const cover_search *search) {
    for (size_t k = 0; k < search->found.count; k++)
        if (!triangle_is_inside(mesh_face(search->mesh, search->found.items[k])))
            return false;
    return search->found.count > 0;
}

static trigon_status add_within(volume_task *task, const slab *whole) {
    const index_vector *found = &task->in_boundary.found;
    if (!(whole->area > 0) || !boxes_meet(task->job->box, box_of_points(whole->corners, 3)))
        return TRIGON_OK;
    TRY(cover_find(task->context, &task->in_boundary, whole->corners));
    if (all_are_inside(&task->in_boundary))
        return add_slab(task, whole);
    for (size_t k = 0; k < found->count; k++) {
        const mesh_triangle *window = mesh_face(task->job->boundary, found->items[k]);
        if (triangle_is_inside(window))
            TRY(add_clipped(task, whole, window));
    }
    return TRIGON_OK;
}

static uint32_t any_edge(const triangle_mesh *mesh) {
    uint32_t slot = 0;
    while (!triangle_is_real(&mesh->triangles.items[slot]))
        slot++;
    return edge_of(slot, 0);
}

static trigon_status run_task(trigon_context *context, void *data, size_t index) {
    const volume_job *job = data;
    const triangle_mesh *net = &job->mesh->net;
    SCOPED_BY(task_free) volume_task task = {.context = context, .job = job, .sums = &job->sums[index]};
    if (job->boundary)
        task.in_boundary = (cover_search){.mesh = job->boundary, .near = any_edge(job->boundary)};
    for (size_t slot = index * TASK_TRIANGLES;
         slot < (index + 1) * TASK_TRIANGLES && slot < net->triangles.count; slot++) {
        if (!triangle_is_inside(&net->triangles.items[slot]))
            continue;
        slab whole = slab_of(job->mesh, &net->triangles.items[slot]);
        if (job->other && !task.in_other.mesh)
            task.in_other =
                (cover_search){.mesh = &job->other->net, .near = live_find_near(job->other, whole.origin)};
        TRY(job->boundary ? add_within(&task, &whole) : add_slab(&task, &whole));
        TRY(context_spend(context, 4));
    }
    return TRIGON_OK;
}

static trigon_status integrate(trigon_context *context, volume_job job, trigon_volume *volume) {
    size_t tasks = job.mesh->net.triangles.count / TASK_TRIANGLES + 1;
    SCOPED earthwork *sums = NULL;
    TRY(ALLOCATE_ZEROED(context, &sums, tasks));
    job.sums = sums;
    TRY(context_parallel(context, tasks, run_task, &job));
    for (size_t task = 1; task < tasks; task++) {
        total_merge(&sums->area, &sums[task].area);
        total_merge(&sums->cut, &sums[task].cut);
        total_merge(&sums->fill, &sums[task].fill);
    }
    volume->area = total_value(&sums->area) / 2;
    volume->cut = total_value(&sums->cut) / 6;
    volume->fill = total_value(&sums->fill) / 6;
    return TRIGON_OK;
}

trigon_status trigon_mesh_volume(trigon_context *context, const trigon_mesh *mesh,
                                 const trigon_volume_options *options, trigon_volume *volume) {
    *volume = (trigon_volume){0};
    const trigon_mesh *other = options->against;
    TRY(terrain_require_heights(context, mesh));
    if (other)
        TRY(terrain_require_heights(context, other));
    else if (!(fabs(options->level) <= TRIGON_MAX_MAGNITUDE))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "the level must be of magnitude 2^120 or less");
    /* The finer mesh is the one to divide into tasks. */
    bool swapped = other && other->summary.triangles > mesh->summary.triangles;
    volume_job job = {
        .mesh = swapped ? other : mesh, .other = swapped ? mesh : other, .level = options->level};
    SCOPED_BY(arrangement_free) arrangement boundary = {0};
    if (options->within) {
        TRY(arrangement_build(context, &boundary, &(arrangement_input){.regions = *options->within},
                              &volume->warnings));
        job.boundary = &boundary.mesh;
        job.box = box_of_points(boundary.mesh.points.items, boundary.mesh.points.count);
    }
    if ((job.other && live_is_flat(job.other)) || (job.boundary && job.boundary->triangles.count == 0))
        return TRIGON_OK;
    TRY(integrate(context, job, volume));
    if (swapped) {
        double cut = volume->fill;
        volume->fill = volume->cut;
        volume->cut = cut;
    }
    return TRIGON_OK;
}
