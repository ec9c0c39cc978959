#include "core/collide/hit.h"

trigon_status hit_lists_create(trigon_context *context, size_t count, hit_lists *lists) {
    TRY(ALLOCATE_ZEROED(context, &lists->items, count));
    lists->count = count;
    return TRIGON_OK;
}

static void hit_list_free(hit_list *list) {
    VECTOR_FREE(&list->pairs);
    VECTOR_FREE(&list->times);
    VECTOR_FREE(&list->distances);
    VECTOR_FREE(&list->contacts);
    VECTOR_FREE(&list->closest);
}

void hit_lists_free(hit_lists *lists) {
    for (size_t i = 0; i < lists->count; i++)
        hit_list_free(&lists->items[i]);
    VECTOR_FREE(lists);
}

trigon_status hit_list_add(trigon_context *context, hit_list *list, hit_columns columns, uint32_t a,
                           uint32_t b, const pair_hit *hit) {
    TRY(VECTOR_PUSH(context, &list->pairs, (trigon_collision){a, b, hit->kind == TOUCHING}));
    if (columns.times)
        TRY(VECTOR_PUSH(context, &list->times, hit->time + 0.0));
    if (columns.distances)
        TRY(VECTOR_PUSH(context, &list->distances, hit->distance));
    if (columns.contacts)
        TRY(VECTOR_PUSH(context, &list->contacts, hit->contact));
    return columns.contacts && columns.distances ? VECTOR_PUSH(context, &list->closest, hit->closest)
                                                 : TRIGON_OK;
}

static trigon_status reserve(trigon_context *context, hit_list *list, hit_columns columns, size_t count) {
    TRY(VECTOR_RESERVE(context, &list->pairs, count));
    if (columns.times)
        TRY(VECTOR_RESERVE(context, &list->times, count));
    if (columns.distances)
        TRY(VECTOR_RESERVE(context, &list->distances, count));
    if (columns.contacts)
        TRY(VECTOR_RESERVE(context, &list->contacts, count));
    return columns.contacts && columns.distances ? VECTOR_RESERVE(context, &list->closest, count) : TRIGON_OK;
}

#define APPEND_COLUMN(column)                                                                                \
    (run.count > 0 && list->column.count > 0                                                                 \
         ? VECTOR_APPEND(context, &all->column, list->column.items + run.first, run.count)                   \
         : TRIGON_OK)

static trigon_status append(trigon_context *context, hit_list *all, const hit_lists *lists, hit_run run) {
    const hit_list *list = &lists->items[run.list];
    TRY(APPEND_COLUMN(pairs));
    TRY(APPEND_COLUMN(times));
    TRY(APPEND_COLUMN(distances));
    TRY(APPEND_COLUMN(contacts));
    return APPEND_COLUMN(closest);
}

trigon_status hit_lists_join(trigon_context *context, const hit_lists *lists, const hit_run *runs,
                             size_t run_count, hit_columns columns, trigon_hits *hits) {
    SCOPED_BY(hit_list_free) hit_list all = {0};
    size_t total = 0;
    for (size_t i = 0; i < lists->count; i++)
        total += lists->items[i].pairs.count;
    TRY(reserve(context, &all, columns, total));
    for (size_t i = 0; i < (runs ? run_count : lists->count); i++)
        TRY(append(context, &all, lists, runs ? runs[i] : (hit_run){i, 0, lists->items[i].pairs.count}));
    *hits = (trigon_hits){total,
                          TAKE(all.pairs.items),
                          TAKE(all.times.items),
                          TAKE(all.distances.items),
                          TAKE(all.contacts.items),
                          TAKE(all.closest.items)};
    return TRIGON_OK;
}

void trigon_hits_free(trigon_hits *hits) {
    trigon_memory_free(hits->pairs);
    trigon_memory_free(hits->times);
    trigon_memory_free(hits->distances);
    trigon_memory_free(hits->contacts);
    trigon_memory_free(hits->closest);
    *hits = (trigon_hits){0};
}
