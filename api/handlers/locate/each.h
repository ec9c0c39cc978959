/* The `where_each` option: each point sees only the regions that have its values. A block's points are
 * grouped by their values, and each group is located under a mask of its own, or in a subset if it has few
 * regions. */
#ifndef TRIGON_API_LOCATE_EACH_H
#define TRIGON_API_LOCATE_EACH_H

#include "api/handlers/layers/where.h"
#include "api/handlers/locate/search.h"
#include "api/handlers/points/driver.h"

typedef struct each_column {
    layer_column column;
    text_span name;
    size_t cell; /* among a point's */
} each_column;

/* For one layer. Starts as zeros, and has no columns if the layer has none of the properties. */
typedef struct each_filter {
    const region_layer *layer;
    bool is_json;
    VECTOR(each_column) columns;
} each_filter;

/* Makes one for each layer. They borrow both lists, and threads may share them. Free them even if this fails.
 */
trigon_status each_filters_create(trigon_context *context, const layer_list *layers,
                                  const point_columns *each, each_filter *filters);
void each_filter_free(each_filter *filter);

/* How a group's regions in one segment were picked out. */
typedef struct each_marks {
    enum {
        MARKED_NONE,
        MARKED_FEW,
        MARKED_MANY
    } kind;        /* in the mask */
    size_t column; /* that lists the fewest regions */
    region_subset subset;
} each_marks;

/* One thread's working room for one layer. Starts as zeros. */
typedef struct each_worker {
    region_layer *view; /* whose masks are empty between groups */
    text_buffer key, room;
    index_vector values, matches;
    VECTOR(each_marks) marks; /* for each segment */
    VECTOR(uint64_t) passed;
} each_worker;

void each_worker_free(each_worker *worker);

trigon_status each_answer_block(slice_task *task, const each_filter *filter, const locate_search *search,
                                each_worker *worker, const trigon_point *points, size_t count,
                                block_answer *answer);

#endif
