/* Takes each body to each index, and puts its hits in order. */
#include "core/collide/layer_sweep.h"
#include "core/collide/corner.h"
#include "core/collide/seam.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    BODIES_A_TASK = 256
};

typedef struct {
    swept_layer layer;
    const trigon_body *bodies;
    size_t count;
    trigon_sweep_options options;
    hit_columns columns;
    region_shapes shapes;
    hit_lists found; /* by each task */
    _Atomic size_t total;
} sweep_job;

static void job_free(sweep_job *job) {
    region_shapes_free(&job->shapes);
    hit_lists_free(&job->found);
}

/* One task. The starts of its rays are located together, which is several times as quick as one by one. */
typedef struct {
    sweep_job *job;
    size_t first, count;
    region_caster caster;
    VECTOR(trigon_matches) holders;     /* for each index */
    trigon_point starts[BODIES_A_TASK]; /* NaN for a body that is no ray */
} sweep_task;

static void task_free(sweep_task *task) {
    region_caster_free(&task->caster);
    for (size_t i = 0; i < task->holders.count; i++)
        trigon_matches_free(&task->holders.items[i]);
    VECTOR_FREE(&task->holders);
}

static trigon_status locate_starts(trigon_context *context, sweep_task *task) {
    const sweep_job *job = task->job;
    for (size_t i = 0; i < task->count; i++)
        TRY(body_blame(context, task->first + i,
                       body_place_point(context, &job->bodies[task->first + i], &task->starts[i])));
    TRY(ALLOCATE_ZEROED(context, &task->holders.items, job->layer.count));
    task->holders.count = job->layer.count;
    for (size_t i = 0; i < job->layer.count; i++) {
        index_view view = job->layer.indexes[i].view;
        flat_index polygons = *view.index;
        polygons.discs = (disc_index){0};
        view.index = &polygons;
        TRY(index_locate_all(context, view, (trigon_locate_options){.exclude_boundary = true}, task->starts,
                             task->count, SIZE_MAX, &task->holders.items[i], NULL));
    }
    return TRIGON_OK;
}

static bool needs_finishing(const region_caster *caster, size_t first) {
    for (size_t i = first; i < caster->hits.count; i++)
        if (caster->hits.items[i].needs_cells)
            return true;
    return caster->room.passing.within > 0 || caster->index->view.index->discs.count > 0;
}

/* `number` is the body's in the task. A ray is placed as a body only if its edges do not settle it. */
static trigon_status cast(sweep_task *task, size_t number, moving_body body, bool is_ray,
                          placed_body *placed) {
    region_caster *caster = &task->caster;
    trigon_context *context = caster->context;
    directed_line ray = {task->starts[number], ray_end(task->starts[number], body.translation)};
    if (is_ray && !point_in_range(ray.to))
        return CONTEXT_FAIL(context, TRIGON_BAD_COORDINATE, "the ray ends beyond 2^120");
    size_t before = caster->hits.count;
    caster->meets_vertex = false;
    body.placed = placed;
    if (!is_ray && !placed->shape)
        TRY(body_place(context, &body.given, placed));
    for (size_t i = 0; i < task->job->layer.count && (is_ray || placed->shape->cell_count > 0); i++) {
        const trigon_matches *holders = &task->holders.items[i];
        const size_t *starts = holders->starts + number;
        size_t first = caster->hits.count;
        region_caster_aim(caster, &task->job->layer.indexes[i]);
        TRY(is_ray ? region_cast_ray(caster, ray, holders->regions + starts[0], starts[1] - starts[0])
                   : region_cast_body(caster, &body));
        if (!needs_finishing(caster, first))
            continue;
        if (!placed->shape)
            TRY(body_place(context, &body.given, placed));
        TRY(region_cast_finish(caster, &body, first));
    }
    if (is_ray && !caster->meets_vertex)
        return TRIGON_OK;
    if (!placed->shape)
        TRY(body_place(context, &body.given, placed));
    if (task->job->options.contacts)
        TRY(corners_correct_normals(caster, task->job->layer, &body, before, task->job->options.first));
    return seams_stop_body(caster, &body, before);
}

/* Casts a copy of the body for each further period that it reaches into. */
static trigon_status cast_copies(sweep_task *task, size_t number, moving_body body, trigon_box box) {
    double period = task->job->layer.period, reach = period / 2 + task->job->options.within;
    double west = box.min.x + lesser(0, body.translation.x),
           east = box.max.x + greater(0, body.translation.x);
    for (int turns = -SWEEP_MOST_PERIODS; turns <= SWEEP_MOST_PERIODS; turns++) {
        if (turns == 0 || west + turns * period > reach || east + turns * period < -reach)
            continue;
        SCOPED_BY(placed_body_free) placed_body placed = {0};
        moving_body copy = body;
        copy.given.position.x += turns * period;
        TRY(cast(task, number, copy, false, &placed));
    }
    return TRIGON_OK;
}

static uint64_t key_of(const region_hit *found) {
    return found->index->keys ? found->index->keys[found->region] : found->region;
}

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_keys(const region_hit *a, const region_hit *b) {
    return (key_of(a) > key_of(b)) - (key_of(a) < key_of(b));
}

static int compare_times(const void *left, const void *right) {
    const region_hit *a = left, *b = right;
    return a->hit.time != b->hit.time ? compare_numbers(a->hit.time, b->hit.time) : compare_keys(a, b);
}

/* By region, and then from the closest relation. */
static int compare_copies(const void *left, const void *right) {
    const region_hit *a = left, *b = right;
    if (key_of(a) != key_of(b))
        return compare_keys(a, b);
    if (a->hit.kind != b->hit.kind)
        return (int)b->hit.kind - (int)a->hit.kind;
    return a->hit.distance != b->hit.distance ? compare_numbers(a->hit.distance, b->hit.distance)
                                              : compare_times(a, b);
}

/* Drops what the options leave out and, of the hits that copies have on one region, all but the closest. */
static void filter_hits(const sweep_job *job, region_caster *caster) {
    const trigon_sweep_options *options = &job->options;
    bool drops_touching = options->exclude_boundary || (options->first && options->translations);
    region_hit *hits = caster->hits.items;
    if (job->layer.period > 0 && caster->hits.count > 1)
        qsort(hits, caster->hits.count, sizeof *hits, compare_copies);
    size_t kept = 0;
    uint64_t latest = UINT64_MAX;
    for (size_t i = 0; i < caster->hits.count; i++) {
        if (!hit_is_listed(&hits[i].hit) || key_of(&hits[i]) == latest)
            continue;
        latest = key_of(&hits[i]);
        if (drops_touching && hits[i].hit.kind == TOUCHING)
            continue;
        if (kept++ != i)
            hits[kept - 1] = hits[i];
    }
    caster->hits.count = kept;
}

static trigon_status add_hit(const sweep_task *task, size_t body, region_hit *found, hit_list *out) {
    double period = task->job->layer.period;
    pair_hit *hit = &found->hit;
    if (period > 0 && task->job->columns.contacts) {
        hit->contact.point.x = remainder(hit->contact.point.x, period);
        hit->closest.from.x = remainder(hit->closest.from.x, period);
        hit->closest.to.x = remainder(hit->closest.to.x, period);
    }
    return hit_list_add(task->caster.context, out, task->job->columns,
                        found->index->first_number + found->region, (uint32_t)body, hit);
}

static trigon_status add_hits(sweep_task *task, size_t body, hit_list *out) {
    filter_hits(task->job, &task->caster);
    region_hit *hits = task->caster.hits.items, *first = hits;
    size_t count = task->caster.hits.count;
    if (count > 1 && !task->job->options.first) {
        qsort(hits, count, sizeof *hits, compare_times);
    } else if (count > 1) {
        for (region_hit *each = hits + 1; each < hits + count; each++)
            if (each->hit.distance != first->hit.distance ? each->hit.distance < first->hit.distance
                                                          : compare_times(each, first) < 0)
                first = each;
        count = 1;
    }
    for (size_t i = 0; i < count; i++)
        TRY(add_hit(task, body, first + i, out));
    return context_spend(task->caster.context, 8 + 8 * task->caster.hits.count);
}

static trigon_status sweep_body(sweep_task *task, size_t number, hit_list *out) {
    const sweep_job *job = task->job;
    trigon_point start = task->starts[number];
    moving_body body = {.given = job->bodies[task->first + number]};
    SCOPED_BY(placed_body_free) placed_body placed = {0};
    TRY(pair_read_translation(task->caster.context, &job->options, task->first + number, &body.translation));
    task->caster.hits.count = 0;
    TRY(cast(task, number, body, !isnan(start.x), &placed));
    if (job->layer.period > 0)
        TRY(cast_copies(task, number, body, isnan(start.x) ? placed.box : (trigon_box){start, start}));
    return add_hits(task, task->first + number, out);
}

static trigon_status sweep_some(trigon_context *context, void *data, size_t index) {
    sweep_job *job = data;
    hit_list *out = &job->found.items[index];
    size_t first = index * BODIES_A_TASK, limit = job->options.hit_limit;
    SCOPED_BY(task_free)
    sweep_task task = {job, first, MIN(job->count - first, BODIES_A_TASK),
                       .caster = {.context = context,
                                  .room = pair_room_make(context, &job->options),
                                  .search.context = context,
                                  .shapes = &job->shapes}};
    TRY(locate_starts(context, &task));
    for (size_t number = 0, counted = 0; number < task.count; number++) {
        trigon_status status = sweep_body(&task, number, out);
        if (status == TRIGON_BAD_ARGUMENT || status == TRIGON_BAD_COORDINATE)
            context->error.region = (uint32_t)(first + number);
        TRY(status);
        size_t added = out->pairs.count - counted;
        if (!limit || (added < BODIES_A_TASK && number + 1 < task.count))
            continue;
        counted += added;
        if (atomic_fetch_add(&job->total, added) + added > limit)
            return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "there are more than %zu matches", limit);
    }
    return TRIGON_OK;
}

trigon_status layer_sweep_bodies(trigon_context *context, swept_layer layer, const trigon_body *bodies,
                                 size_t count, trigon_sweep_options options, trigon_hits *hits) {
    *hits = (trigon_hits){0};
    TRY(pair_check_options(context, &options));
    if (options.pairs)
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "`pairs` is not for a sweep through regions");
    if (count >= TRIGON_NONE)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "there are too many shapes");
    SCOPED_BY(job_free)
    sweep_job job = {layer, bodies, count, options,
                     .columns = {options.translations != NULL, options.within > 0, options.contacts}};
    TRY(region_shapes_create(context, count, &job.shapes));
    TRY(hit_lists_create(context, (count + BODIES_A_TASK - 1) / BODIES_A_TASK, &job.found));
    TRY(context_parallel(context, job.found.count, sweep_some, &job));
    return hit_lists_join(context, &job.found, NULL, 0, job.columns, hits);
}

trigon_status trigon_sweep_regions(trigon_context *context, const trigon_index *index,
                                   const trigon_body *bodies, size_t count, trigon_sweep_options options,
                                   trigon_hits *hits) {
    swept_index only = {.view = index_view_of(index)};
    return layer_sweep_bodies(context, (swept_layer){&only, 1, 0}, bodies, count, options, hits);
}
