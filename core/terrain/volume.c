/* Cut and fill. Each triangle of the mesh is clipped to the boundary, and then to each triangle of the other
 * mesh under it. The depth between the surfaces is linear over such a piece, so it has a closed integral. */
#include "core/arrangement/arrangement.h"
#include "core/space/plane.h"
#include "core/terrain/cover.h"
#include "core/terrain/heights.h"
#include "core/terrain/pieces.h"
#include "core/terrain/total.h"

#define TASK_TRIANGLES 32768
#define FAR_JUMP 16 /* lengths of a side */
/* Far below the area of any three points that are not on one line, and safe to divide by. */
#define LEAST_AREA 0x1p-500

/* A triangle of the mesh, or a part of one. It is measured relative to a vertex of the mesh. */
typedef struct slab {
    trigon_point corners[3];    /* for searching only; rounded, if it is a part */
    trigon_point origin, first; /* that vertex, and the way from it to the first corner */
    double height;              /* at the first corner */
    piece_frame frame;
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
    piece_batch waiting;
    trigon_point last; /* where the other mesh was last searched */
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
        whole.frame.sides[i] = point_minus(whole.corners[i + 1], whole.origin);
        whole.frame.rises[i] = heights[i + 1] - heights[0];
    }
    whole.frame.area = point_cross(whole.frame.sides[0], whole.frame.sides[1]);
    return whole;
}

/* How far some shares of a frame's sides go, and how far they rise. */
static trigon_point step_of(const piece_frame *frame, trigon_point shares) {
    return point_along(point_along((trigon_point){0, 0}, frame->sides[0], shares.x), frame->sides[1],
                       shares.y);
}

static double rise_of(const piece_frame *frame, trigon_point shares) {
    return shares.x * frame->rises[0] + shares.y * frame->rises[1];
}

/* The triangle between three points, given as shares of a whole slab's sides. */
static slab slab_part(const slab *whole, const trigon_point at[3]) {
    const piece_frame *frame = &whole->frame;
    slab part = {.origin = whole->origin,
                 .first = step_of(frame, at[0]),
                 .height = whole->height + rise_of(frame, at[0])};
    for (int i = 0; i < 3; i++)
        part.corners[i] = point_flush(point_along(whole->origin, step_of(frame, at[i]), 1));
    for (int i = 0; i < 2; i++) {
        part.frame.sides[i] = step_of(frame, point_minus(at[i + 1], at[0]));
        part.frame.rises[i] = rise_of(frame, point_minus(at[i + 1], at[0]));
    }
    part.frame.area = point_cross(part.frame.sides[0], part.frame.sides[1]);
    if (orientation(part.corners[0], part.corners[1], part.corners[2]) < 0) { /* rounding turned it over */
        trigon_point held = part.corners[1];
        part.corners[1] = part.corners[2];
        part.corners[2] = held;
    }
    return part;
}

static inline void add_measures(earthwork *sums, piece_measures measures) {
    total_add(&sums->area, measures.area);
    total_add(&sums->cut, measures.cut);
    total_add(&sums->fill, measures.fill);
}

static void add_waiting(volume_task *task) {
    piece_batch *batch = &task->waiting;
    pieces_measure(batch);
    for (size_t i = 0; i < batch->count; i++)
        add_measures(task->sums, (piece_measures){batch->area[i], batch->cut[i], batch->fill[i]});
    batch->count = 0;
}

/* A search walks from the last one. Triangles that edits made lie in any order, and then a hint is nearer. */
static trigon_status search_other(volume_task *task, const slab *top) {
    const trigon_mesh *other = task->job->other;
    double size = point_dot(top->frame.sides[0], top->frame.sides[0]);
    if (!task->in_other.mesh ||
        point_distance_squared(task->last, top->origin) > FAR_JUMP * FAR_JUMP * size) {
        task->in_other.mesh = &other->net;
        task->in_other.near = hints_find(&other->hints, &other->net, top->origin);
    }
    task->last = top->origin;
    return cover_find(task->context, &task->in_other, top->corners);
}

static trigon_status add_above_mesh(volume_task *task, const slab *top) {
    const trigon_mesh *other = task->job->other;
    const index_vector *found = &task->in_other.found;
    TRY(search_other(task, top));
    for (size_t k = 0; k < found->count; k++) {
        const mesh_triangle *triangle = mesh_face(&other->net, found->items[k]);
        if (!triangle_is_inside(triangle))
            continue;
        trigon_point corners[3];
        double heights[3];
        read_triangle(other, triangle, corners, heights);
        for (int i = 0; i < 3; i++) {
            corners[i] = point_minus(point_minus(corners[i], top->origin), top->first);
            heights[i] -= top->height;
        }
        pieces_add(&task->waiting, &top->frame, corners, heights);
        if (task->waiting.count == PIECE_BATCH)
            add_waiting(task);
    }
    return TRIGON_OK;
}

static trigon_status add_slab(volume_task *task, const slab *top) {
    if (!(top->frame.area > LEAST_AREA))
        return TRIGON_OK;
    if (task->job->other)
        return add_above_mesh(task, top);
    add_measures(task->sums, piece_over_level(&top->frame, top->height - task->job->level));
    return TRIGON_OK;
}

static trigon_status add_clipped(volume_task *task, const slab *whole, const mesh_triangle *window) {
    trigon_point corners[3], at[PIECE_CORNERS];
    for (int i = 0; i < 3; i++)
        corners[i] = point_minus(mesh_point(task->job->boundary, window->corners[i]), whole->origin);
    piece_outline(&whole->frame, corners, at);
    for (size_t i = 2; i < PIECE_CORNERS; i++) {
        slab part = slab_part(whole, (const trigon_point[]){at[0], at[i - 1], at[i]});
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
    if (!(whole->frame.area > 0) || !boxes_meet(task->job->box, box_of_points(whole->corners, 3)))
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
        TRY(job->boundary ? add_within(&task, &whole) : add_slab(&task, &whole));
        TRY(context_spend(context, 4));
    }
    add_waiting(&task);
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
