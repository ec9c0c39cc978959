#include "api/handlers/locate/each.h"
#include "api/catalog/segments/value_key.h"
#include "api/formats/csv/numbers.h"

#include <math.h>

/* Testing more boxes than this for each point takes longer than the grid, even where regions are crowded. */
#define MOST_IN_SUBSET 512

trigon_status each_filters_create(trigon_context *context, const layer_list *layers,
                                  const point_columns *each, each_filter *filters) {
    for (size_t cell = 0; cell < point_columns_count(each); cell++) {
        const char *at = each->arrays.count ? each->arrays.items[cell].data : NULL;
        layer_field field;
        TRY(layer_list_find_field(context, layers, "where_each", text_set_at(&each->names, cell), at,
                                  &field));
        for (size_t layer = 0; layer < layers->count; layer++) {
            each_filter *filter = &filters[layer];
            if (!field.properties[layer].data)
                continue;
            filter->layer = layers->items[layer];
            filter->is_json = at != NULL;
            TRY(VECTOR_PUSH(context, &filter->columns, (each_column){.name = field.name, .cell = cell}));
            layer_column *column = &filter->columns.items[filter->columns.count - 1].column;
            TRY(layer_column_open(context, filter->layer, field.properties[layer], column));
            TRY(layer_column_index(context, column, true));
        }
    }
    return TRIGON_OK;
}

void each_filter_free(each_filter *filter) {
    for (size_t index = 0; index < filter->columns.count; index++)
        layer_column_free(&filter->columns.items[index].column);
    VECTOR_FREE(&filter->columns);
}

void each_worker_free(each_worker *worker) {
    layer_release(&worker->view);
    trigon_memory_free(worker->key.data);
    trigon_memory_free(worker->room.data);
    VECTOR_FREE(&worker->values);
    VECTOR_FREE(&worker->marks);
    VECTOR_FREE(&worker->matches);
    VECTOR_FREE(&worker->passed);
}

static void clear_mask(live_segment *live) {
    memset(live->mask->words, 0, live->mask->count * sizeof *live->mask->words);
}

static trigon_status start_worker(trigon_context *context, const each_filter *filter, each_worker *worker) {
    worker->key.context = worker->room.context = context;
    TRY(layer_create_view(context, filter->layer, &worker->view));
    for (size_t segment = 0; segment < worker->view->segment_count; segment++)
        clear_mask(&worker->view->segments[segment]);
    TRY(VECTOR_RESIZE(context, &worker->marks, worker->view->segment_count));
    return VECTOR_RESIZE(context, &worker->values, 2 * filter->columns.count * worker->view->segment_count);
}

/* The two values that a group's cell of a column may be in a segment. Either may be TRIGON_NONE. */
static uint32_t *values_of(const each_filter *filter, const each_worker *worker, size_t segment,
                           size_t column) {
    return worker->values.items + 2 * (segment * filter->columns.count + column);
}

/* A cell with no value is that of no region. */
static trigon_status find_values(const slice_task *task, const each_filter *filter, each_worker *worker,
                                 size_t point) {
    for (size_t index = 0; index < filter->columns.count; index++) {
        const each_column *column = &filter->columns.items[index];
        text_span cell = slice_task_cells(task, point)[column->cell];
        wanted_value wanted = {0};
        bool has_value = filter->is_json ? *cell.data != 'n' && *cell.data != 'N' : cell.size > 0;
        if (has_value && where_read_value(&column->column, column->name, cell, filter->is_json, &worker->room,
                                          &wanted) != TRIGON_OK) {
            wanted.count = 0;
            if (filter->is_json || task->context->error.status < REFUSAL_FIRST_STATUS ||
                !cell_is_placeholder(cell))
                TRY(slice_task_refuse_cell(task, point));
        }
        for (size_t segment = 0; segment < filter->layer->segment_count; segment++)
            for (size_t key = 0; key < 2; key++)
                values_of(filter, worker, segment, index)[key] =
                    key < wanted.count
                        ? text_set_find(&column->column.indexes[segment]->keys, wanted.keys[key])
                        : TRIGON_NONE;
    }
    return context_spend(task->context, 4 + worker->values.count);
}

static const column_index *index_of(const each_filter *filter, size_t segment, size_t column) {
    return filter->columns.items[column].column.indexes[segment];
}

static bool has_values(const each_filter *filter, const each_worker *worker, size_t segment,
                       uint32_t region) {
    for (size_t column = 0; column < filter->columns.count; column++) {
        const uint32_t *values = values_of(filter, worker, segment, column);
        uint32_t value = index_of(filter, segment, column)->region_values[region];
        if (value != values[0] && value != values[1])
            return false;
    }
    return true;
}

/* Goes through the regions that one column lists. */
static trigon_status mark_few(trigon_context *context, const each_filter *filter, each_worker *worker,
                              size_t segment, size_t column, size_t count) {
    const column_index *index = index_of(filter, segment, column);
    const live_segment *live = &filter->layer->segments[segment];
    uint64_t *mask = worker->view->segments[segment].mask->words;
    bool needs_check = filter->columns.count > 1;
    for (const uint32_t *value = values_of(filter, worker, segment, column), *end = value + 2; value < end;
         value++)
        for (uint32_t at = 0, listed = (uint32_t)column_index_count(index, *value); at < listed; at++) {
            uint32_t region = index->regions[index->starts[*value] + at];
            if (live_segment_has(live, region) &&
                (!needs_check || has_values(filter, worker, segment, region)))
                mask_set(mask, region);
        }
    return context_spend(context, count / 8);
}

static void unmark_few(const each_filter *filter, each_worker *worker, size_t segment, size_t column) {
    const column_index *index = index_of(filter, segment, column);
    uint64_t *mask = worker->view->segments[segment].mask->words;
    for (const uint32_t *value = values_of(filter, worker, segment, column), *end = value + 2; value < end;
         value++)
        for (uint32_t at = 0, listed = (uint32_t)column_index_count(index, *value); at < listed; at++)
            mask[index->regions[index->starts[*value] + at] / 64] = 0;
}

static trigon_status mark_many(trigon_context *context, const each_filter *filter, each_worker *worker,
                               size_t segment) {
    const shared_words *base = filter->layer->segments[segment].mask;
    shared_words *mask = worker->view->segments[segment].mask;
    TRY(VECTOR_RESIZE(context, &worker->passed, mask->count));
    for (size_t word = 0; word < mask->count; word++)
        mask->words[word] = base ? base->words[word] : UINT64_MAX;
    for (size_t column = 0; column < filter->columns.count; column++) {
        memset(worker->passed.items, 0, mask->count * sizeof *mask->words);
        for (size_t key = 0; key < 2; key++)
            column_index_mark(index_of(filter, segment, column),
                              values_of(filter, worker, segment, column)[key], worker->passed.items);
        for (size_t word = 0; word < mask->count; word++)
            mask->words[word] &= worker->passed.items[word];
    }
    return context_spend(context, filter->columns.count * mask->count / 8);
}

/* Returns how many regions the column lists that lists the fewest. */
static size_t choose_column(const each_filter *filter, const each_worker *worker, size_t segment,
                            size_t *best) {
    size_t fewest = SIZE_MAX;
    for (size_t column = 0; column < filter->columns.count; column++) {
        const column_index *index = index_of(filter, segment, column);
        const uint32_t *values = values_of(filter, worker, segment, column);
        size_t listed = column_index_count(index, values[0]) + column_index_count(index, values[1]);
        *best = listed < fewest ? column : *best;
        fewest = listed < fewest ? listed : fewest;
    }
    return fewest;
}

/* Returns NULL unless the column lists few polygons, under one value. */
static const region_subset *make_subset(const each_filter *filter, each_worker *worker, size_t segment,
                                        size_t count) {
    const live_segment *live = &filter->layer->segments[segment];
    each_marks *marks = &worker->marks.items[segment];
    const column_index *index = index_of(filter, segment, marks->column);
    const uint32_t *values = values_of(filter, worker, segment, marks->column);
    if (count > MOST_IN_SUBSET || live->segment->index.discs.count > 0 ||
        (values[0] != TRIGON_NONE && values[1] != TRIGON_NONE))
        return NULL;
    size_t start = count ? index->starts[values[values[0] == TRIGON_NONE]] : 0;
    const shared_words *mask = filter->columns.count > 1 ? worker->view->segments[segment].mask : live->mask;
    marks->subset =
        (region_subset){index->regions + start, index->boxes + start, count, mask ? mask->words : NULL};
    return &marks->subset;
}

/* *count is at least the regions that are admitted. */
static trigon_status mark_group(trigon_context *context, const each_filter *filter, const answer_form *form,
                                each_worker *worker, size_t *count) {
    *count = 0;
    for (size_t segment = 0; segment < filter->layer->segment_count; segment++) {
        each_marks *marks = &worker->marks.items[segment];
        *marks = (each_marks){0};
        size_t listed = choose_column(filter, worker, segment, &marks->column);
        *count += listed;
        const region_subset *subset = worker->view->segments[segment].subset =
            make_subset(filter, worker, segment, listed);
        if (subset && filter->columns.count == 1 && !form->has_distances)
            continue;
        marks->kind = column_index_is_common(index_of(filter, segment, marks->column), listed) ? MARKED_MANY
                                                                                               : MARKED_FEW;
        TRY(marks->kind == MARKED_MANY ? mark_many(context, filter, worker, segment)
                                       : mark_few(context, filter, worker, segment, marks->column, listed));
    }
    return TRIGON_OK;
}

static void unmark_group(const each_filter *filter, each_worker *worker) {
    for (size_t segment = 0; segment < worker->marks.count; segment++)
        if (worker->marks.items[segment].kind == MARKED_MANY)
            clear_mask(&worker->view->segments[segment]);
        else if (worker->marks.items[segment].kind == MARKED_FEW)
            unmark_few(filter, worker, segment, worker->marks.items[segment].column);
}

/* A block's points as a list for each group. */
typedef struct {
    size_t count;
    uint16_t firsts[POINT_BLOCK], lasts[POINT_BLOCK];
    uint16_t nexts[POINT_BLOCK]; /* for each point; 0 after a group's last */
} point_groups;

static trigon_status group_points(const slice_task *task, const each_filter *filter, each_worker *worker,
                                  size_t count, point_groups *groups) {
    SCOPED_BY(text_set_free) text_set seen = {0};
    text_buffer *key = &worker->key;
    uint32_t group = 0;
    groups->count = 0;
    for (uint16_t point = 0, end = (uint16_t)count; point < end; point++) {
        key->size = 0;
        for (size_t column = 0; column < filter->columns.count; column++) {
            text_span cell = slice_task_cells(task, point)[filter->columns.items[column].cell];
            text_add_span(key, (text_span){(const char *)&(uint32_t){(uint32_t)cell.size}, sizeof(uint32_t)});
            text_add_span(key, cell);
        }
        TRY(key->status);
        TRY(text_set_add(task->context, &seen, (text_span){key->data, key->size}, &group));
        if (group == groups->count)
            groups->firsts[groups->count++] = point;
        else
            groups->nexts[groups->lasts[group]] = point;
        groups->lasts[group] = point;
        groups->nexts[point] = 0;
    }
    return context_spend(task->context, count);
}

/* One group's points, and where each point's matches lie among the worker's. */
typedef struct {
    size_t count;
    uint16_t places[POINT_BLOCK];
    trigon_point points[POINT_BLOCK];
    block_answer answer;
    size_t match_starts[POINT_BLOCK], match_counts[POINT_BLOCK];
} group_room;

static trigon_status scatter(trigon_context *context, const answer_form *form, group_room *room,
                             each_worker *worker, block_answer *answer) {
    const trigon_matches *all = &room->answer.all;
    for (size_t index = 0; index < room->count; index++) {
        size_t point = room->places[index];
        answer->handles[point] = room->answer.handles[index];
        answer->on_boundary[point] = room->answer.on_boundary[index];
        if (form->has_distances)
            answer->distances[point] = room->answer.distances[index];
        if (!form->matches_all)
            continue;
        room->match_starts[point] = worker->matches.count + all->starts[index];
        room->match_counts[point] = all->starts[index + 1] - all->starts[index];
    }
    if (!form->matches_all)
        return TRIGON_OK;
    if (worker->matches.count + all->starts[room->count] > LIMIT_MATCHES)
        return selection_refuse_size(context);
    return VECTOR_APPEND(context, &worker->matches, all->regions, all->starts[room->count]);
}

static trigon_status answer_group(const slice_task *task, const each_filter *filter,
                                  const locate_search *search, each_worker *worker, group_room *room,
                                  block_answer *answer) {
    trigon_context *context = task->context;
    size_t admitted;
    TRY(find_values(task, filter, worker, *room->places));
    TRY(mark_group(context, filter, search->form, worker, &admitted));
    /* With no region to find, a search for the nearest would go through them all. */
    for (size_t index = 0; admitted == 0 && index < room->count; index++)
        room->points[index].x = NAN;
    room->answer.all = (trigon_matches){0};
    trigon_status status =
        locate_search_run(context, search, worker->view, room->points, room->count, &room->answer);
    if (status == TRIGON_OK)
        status = scatter(context, search->form, room, worker, answer);
    else if (context->error.vertex < room->count)
        context->error.vertex = room->places[context->error.vertex];
    trigon_matches_free(&room->answer.all);
    unmark_group(filter, worker);
    return status;
}

static trigon_status gather_matches(trigon_context *context, const group_room *room,
                                    const each_worker *worker, size_t count, trigon_matches *all) {
    TRY(ALLOCATE_ZEROED(context, &all->starts, count + 1));
    TRY(ALLOCATE(context, &all->regions, worker->matches.count));
    for (size_t point = 0; point < count; point++) {
        all->starts[point + 1] = all->starts[point] + room->match_counts[point];
        for (size_t match = 0; match < room->match_counts[point]; match++)
            all->regions[all->starts[point] + match] =
                worker->matches.items[room->match_starts[point] + match];
    }
    return TRIGON_OK;
}

trigon_status each_answer_block(slice_task *task, const each_filter *filter, const locate_search *search,
                                each_worker *worker, const trigon_point *points, size_t count,
                                block_answer *answer) {
    if (!worker->view)
        TRY(start_worker(task->context, filter, worker));
    point_groups groups;
    SCOPED group_room *room = NULL;
    TRY(ALLOCATE(task->context, &room, 1));
    TRY(group_points(task, filter, worker, count, &groups));
    worker->matches.count = 0;
    for (size_t group = 0; group < groups.count; group++) {
        uint16_t point = groups.firsts[group];
        room->count = 0;
        do {
            room->places[room->count] = point;
            room->points[room->count++] = points[point];
        } while ((point = groups.nexts[point]));
        TRY(answer_group(task, filter, search, worker, room, answer));
    }
    return search->form->matches_all ? gather_matches(task->context, room, worker, count, &answer->all)
                                     : TRIGON_OK;
}
