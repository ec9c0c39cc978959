/* What a locate request asks, and its answer for a block of points, whatever format they travel in. */
#ifndef TRIGON_API_QUERY_H
#define TRIGON_API_QUERY_H

#include "api/geometry/points.h"
#include "api/layers/selection.h"

typedef struct locate_query {
    const region_layer *layer;
    trigon_locate_options options;
    bool matches_all, seeks_nearest;
    trigon_nearest_options nearest;
    label_selection selection;
    size_t shares; /* how many times LIMIT_MATCHES and LIMIT_REPLY_BYTES the reply may have */
    _Atomic size_t matches, reply_bytes; /* so far, over all slices */
} locate_query;

/* For at most POINT_BLOCK points. Starts unset but for `all`, which starts as zeros and is the caller's to
 * free. */
typedef struct block_answer {
    int32_t handles[POINT_BLOCK]; /* the first match or else the nearest region; or -1 */
    bool on_boundary[POINT_BLOCK];
    double distances[POINT_BLOCK]; /* only if the query seeks the nearest: 0 for a match, and NaN for none */
    trigon_matches all;            /* only if it matches all; the nearest region is not among them */
} block_answer;

/* Records that the reply would be over the query's limits. */
trigon_status locate_refuse_size(trigon_context *context, const locate_query *query);

trigon_status locate_block(trigon_context *context, locate_query *query, const trigon_point *points,
                           size_t count, block_answer *answer);

/* The handles that a reply lists for one point of a query that matches all. */
static inline size_t block_answer_list(const block_answer *answer, size_t point, const int32_t **handles) {
    size_t first = answer->all.starts[point], count = answer->all.starts[point + 1] - first;
    *handles = count ? (const int32_t *)answer->all.regions + first : &answer->handles[point];
    return count ? count : answer->handles[point] >= 0;
}

#endif
