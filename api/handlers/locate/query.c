#include "api/handlers/locate/query.h"
#include "api/handlers/locate/each.h"

#define LEAST_POINT_BYTES 6 /* [0,0], */

/* Starts as zeros. Once made, threads share it. */
typedef struct {
    answer_form form;
    locate_search search;
    point_columns each, sums;
    each_filter filters[LIMIT_QUERY_LAYERS];
} locate_query;

static void query_free(locate_query *query) {
    for (size_t layer = 0; layer < query->form.layers->count; layer++) {
        selection_free(&query->form.selections[layer]);
        each_filter_free(&query->filters[layer]);
    }
    point_columns_free(&query->each);
    point_columns_free(&query->sums);
}

static trigon_status read_search(api_call *call, const option_value *options, locate_query *query) {
    bool in_metres = options[SLOT_NEAREST_M].given;
    const option_value *nearest = &options[in_metres ? SLOT_NEAREST_M : SLOT_NEAREST];
    if (in_metres && options[SLOT_NEAREST].given)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, nearest->json.data,
                      "give `nearest` or `nearest_m`, not both");
    if (nearest->number < 0)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, nearest->json.data, "`%s` must be 0 or more",
                      in_metres ? "nearest_m" : "nearest");
    query->search = (locate_search){&query->form,
                                    {.exclude_boundary = options[SLOT_BOUNDARY].choice == BOUNDARY_EXCLUDE,
                                     .simd = call->service->settings.simd},
                                    {.limit = nearest->number, .metres = in_metres}};
    query->form.matches_all = options[SLOT_MATCH].choice == MATCH_ALL;
    query->form.has_distances = nearest->given;
    query->form.in_metres = in_metres;
    return TRIGON_OK;
}

/* A slice's state is an each_worker for each layer. */
static trigon_status answer_block(slice_task *task, size_t layer, const trigon_point *points, size_t count,
                                  block_answer *answer) {
    const locate_query *query = task->job->operation->query;
    if (query->filters[layer].columns.count == 0)
        return locate_search_run(task->context, &query->search, query->form.layers->items[layer], points,
                                 count, answer);
    each_worker *workers = task->operator_state;
    if (!workers)
        TRY(ALLOCATE_ZEROED(task->context, &workers, query->form.layers->count));
    task->operator_state = workers;
    return each_answer_block(task, &query->filters[layer], &query->search, &workers[layer], points, count,
                             answer);
}

static void close_slice(slice_task *task) {
    each_worker *workers = task->operator_state;
    for (size_t layer = 0; layer < point_job_layers(task->job); layer++)
        each_worker_free(&workers[layer]);
    trigon_memory_free(workers);
}

trigon_status locate_query_run(api_call *call, layer_list *layers, const point_format *format,
                               const format_sink *sink, const option_value *options) {
    SCOPED_BY(query_free) locate_query query = {.form.layers = layers};
    bool is_json = format->option_bit == FOR_JSON;
    TRY(read_search(call, options, &query));
    TRY(where_apply(call, &options[SLOT_WHERE], layers));
    TRY(point_columns_read(call->context, &options[SLOT_WHERE_EACH], is_json, &query.each));
    TRY(point_columns_read(call->context, &options[SLOT_SUM], is_json, &query.sums));
    TRY(each_filters_create(call->context, layers, &query.each, query.filters));
    size_t labels = sink == &format->sink ? options[SLOT_POINTS].json.size / LEAST_POINT_BYTES : 0;
    TRY(selections_create(call, layers, &options[SLOT_SELECT], &options[SLOT_FIELDS], labels,
                          query.form.selections));
    point_operator operation = {&query, answer_block, close_slice};
    point_job job = {call, options, format, sink, &operation, &query.form, &query.each, .sums = &query.sums};
    return point_job_run(&job);
}
