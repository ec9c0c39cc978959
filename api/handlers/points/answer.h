/* What an operator gives for a block of points, and so what a sink writes. */
#ifndef TRIGON_API_POINTS_ANSWER_H
#define TRIGON_API_POINTS_ANSWER_H

#include "api/formats/geometry/points.h"
#include "api/handlers/layers/selection.h"

/* What every answer of one request holds. */
typedef struct answer_form {
    const layer_list *layers;
    label_selection selections[LIMIT_QUERY_LAYERS];
    bool matches_all, has_distances, in_metres;
} answer_form;

/* For one layer and at most POINT_BLOCK points. Starts unset but for `all`, which starts as zeros and is the
 * driver's to free. */
typedef struct block_answer {
    int32_t handles[POINT_BLOCK]; /* the first match or else the nearest region; or -1 */
    bool on_boundary[POINT_BLOCK];
    double distances[POINT_BLOCK]; /* only if the form has distances: 0 for a match, and NaN for none */
    trigon_matches all;            /* only if it matches all; the nearest region is not among them */
} block_answer;

/* The handles that a reply lists for one point, if the form matches all. */
static inline size_t block_answer_list(const block_answer *answer, size_t point, const int32_t **handles) {
    size_t first = answer->all.starts[point], count = answer->all.starts[point + 1] - first;
    *handles = count ? (const int32_t *)answer->all.regions + first : &answer->handles[point];
    return count ? count : answer->handles[point] >= 0;
}

#endif
