/* Collisions among many bodies. */
#include "core/collide/pair.h"

#include <string.h>

enum {
    BODIES_A_TASK = 256,
    PAIRS_A_TASK = 1024,
    /* A push can cost as much as thousands of tests. */
    CONTACTS_SHARE = 16
};

typedef struct {
    const trigon_body *bodies;
    size_t count;
    trigon_sweep_options options;
    bool rounds_shapes;
    hit_columns columns;
    placed_body *placed;
    box_tree tree;           /* of the boxes that the bodies sweep */
    size_t items, task_size; /* pairs, or first bodies of pairs */
    hit_lists found;         /* by each task */
    /* Without pairs, bodies are taken in the tree's order, which keeps their neighbours in the cache. This
     * says where each body's hits are. */
    hit_run *runs;
    _Atomic size_t total;
} scene;

static void scene_free(scene *world) {
    for (size_t i = 0; world->placed && i < world->count; i++)
        placed_body_free(&world->placed[i]);
    trigon_memory_free(world->placed);
    box_tree_free(&world->tree);
    hit_lists_free(&world->found);
    trigon_memory_free(world->runs);
}

static trigon_status check_pairs(trigon_context *context, const scene *world) {
    if (world->count >= TRIGON_NONE)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "there are too many shapes");
    for (size_t pair = 0; world->options.pairs && pair < world->options.pair_count; pair++) {
        uint32_t a = world->options.pairs[2 * pair], b = world->options.pairs[2 * pair + 1];
        if (a < world->count && b < world->count && a != b)
            continue;
        context_record(context, TRIGON_BAD_ARGUMENT,
                       "pair %zu must name two of the %zu shapes, not %u and %u", pair, world->count, a, b);
        context->error.vertex = (uint32_t)pair;
        return TRIGON_BAD_ARGUMENT;
    }
    return TRIGON_OK;
}

static moving_body body_at(const scene *world, size_t index) {
    const trigon_point *translations = world->options.translations;
    return (moving_body){world->rounds_shapes ? world->bodies[index] : body_unrounded(world->bodies[index]),
                         &world->placed[index],
                         translations ? point_flush(translations[index]) : (trigon_point){0, 0}};
}

static trigon_status place_some(trigon_context *context, void *data, size_t task) {
    const scene *world = data;
    for (size_t i = task * BODIES_A_TASK; i < (task + 1) * BODIES_A_TASK && i < world->count; i++) {
        moving_body body = body_at(world, i);
        TRY(pair_read_translation(context, &world->options, i, &body.translation));
        TRY(body_blame(context, i, body_place(context, &body.given, &world->placed[i])));
    }
    return TRIGON_OK;
}

/* Holds all that a body comes within half of `within` of, with room for the rounding. */
static trigon_box swept_box(const scene *world, size_t index) {
    trigon_box box = world->placed[index].box;
    if ((!world->columns.times && !world->columns.distances) || box.min.x > box.max.x)
        return box;
    trigon_point step = body_at(world, index).translation;
    box = box_union(box, (trigon_box){point_along(box.min, step, 1), point_along(box.max, step, 1)});
    return box_widen(box, world->options.within / 2 + 0x1p-48 * (box_magnitude(box) + world->options.within));
}

static trigon_status index_bodies(trigon_context *context, scene *world) {
    SCOPED trigon_box *boxes = NULL;
    TRY(ALLOCATE(context, &boxes, world->count));
    for (size_t i = 0; i < world->count; i++)
        boxes[i] = swept_box(world, i);
    TRY(ALLOCATE(context, &world->runs, world->count));
    return box_tree_build(context, boxes, world->count, &world->tree);
}

static trigon_status test_pair(trigon_context *context, const scene *world, uint32_t a, uint32_t b,
                               pair_room *room, hit_list *out) {
    moving_body one = body_at(world, a), other = body_at(world, b);
    pair_hit hit;
    TRY(pair_sweep(room, &one, &other, &hit));
    return hit_is_listed(&hit) ? hit_list_add(context, out, world->columns, a, b, &hit)
                               : context_spend(context, 1);
}

static trigon_status test_neighbours(trigon_context *context, const scene *world, uint32_t a,
                                     index_vector *near, pair_room *room, hit_list *out) {
    TRY(box_tree_find(context, &world->tree, swept_box(world, a), near));
    size_t later = 0;
    for (size_t i = 0; i < near->count; i++) {
        near->items[later] = near->items[i];
        later += near->items[i] > a;
    }
    near->count = later;
    index_vector_sort(near);
    for (size_t i = 0; i < near->count; i++)
        TRY(test_pair(context, world, a, near->items[i], room, out));
    return TRIGON_OK;
}

static trigon_status test_some(trigon_context *context, void *data, size_t task) {
    scene *world = data;
    hit_list *out = &world->found.items[task];
    const uint32_t *pairs = world->options.pairs;
    size_t limit = world->options.hit_limit;
    SCOPED_BY(pair_room_free) pair_room room = pair_room_make(context, &world->options);
    SCOPED index_vector near = {0};
    for (size_t i = task * world->task_size; i < (task + 1) * world->task_size && i < world->items; i++) {
        size_t before = out->pairs.count;
        TRY(pairs ? test_pair(context, world, pairs[2 * i], pairs[2 * i + 1], &room, out)
                  : test_neighbours(context, world, world->tree.items[i], &near, &room, out));
        size_t added = out->pairs.count - before;
        if (!pairs)
            world->runs[world->tree.items[i]] = (hit_run){task, before, added};
        if (limit && added && atomic_fetch_add(&world->total, added) + added > limit)
            return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "there are more than %zu collisions", limit);
    }
    return TRIGON_OK;
}

static trigon_status sweep(trigon_context *context, const trigon_body *bodies, size_t count,
                           trigon_sweep_options options, bool rounds_shapes, trigon_hits *hits) {
    SCOPED_BY(scene_free)
    scene world = {bodies, count, options, rounds_shapes,
                   .columns = {options.translations != NULL, options.within > 0, options.contacts}};
    TRY(check_pairs(context, &world));
    TRY(ALLOCATE_ZEROED(context, &world.placed, count));
    TRY(context_parallel(context, (count + BODIES_A_TASK - 1) / BODIES_A_TASK, place_some, &world));
    if (!options.pairs)
        TRY(index_bodies(context, &world));
    world.items = options.pairs ? options.pair_count : count;
    world.task_size =
        (size_t)(options.pairs ? PAIRS_A_TASK : BODIES_A_TASK) / (options.contacts ? CONTACTS_SHARE : 1);
    TRY(hit_lists_create(context, (world.items + world.task_size - 1) / world.task_size, &world.found));
    TRY(context_parallel(context, world.found.count, test_some, &world));
    return hit_lists_join(context, &world.found, world.runs, count, world.columns, hits);
}

trigon_status trigon_sweep(trigon_context *context, const trigon_body *bodies, size_t count,
                           trigon_sweep_options options, trigon_hits *hits) {
    *hits = (trigon_hits){0};
    TRY(pair_check_options(context, &options));
    if (options.first || options.exclude_boundary)
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT,
                            "`first` and `exclude_boundary` are for a sweep through regions");
    return sweep(context, bodies, count, options, true, hits);
}

trigon_status trigon_collide(trigon_context *context, const trigon_body *bodies, size_t count,
                             trigon_collide_options options, trigon_collisions *collisions) {
    trigon_sweep_options still = {.contacts = options.contacts,
                                  .hit_limit = options.collision_limit,
                                  .push_steps = options.push_steps,
                                  .pairs = options.pairs,
                                  .pair_count = options.pair_count};
    trigon_hits hits = {0};
    trigon_status status = sweep(context, bodies, count, still, false, &hits);
    *collisions = (trigon_collisions){hits.count, hits.pairs, hits.contacts};
    return status;
}

void trigon_collisions_free(trigon_collisions *collisions) {
    trigon_memory_free(collisions->items);
    trigon_memory_free(collisions->contacts);
    *collisions = (trigon_collisions){0};
}
