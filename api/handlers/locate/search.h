/* Locating a block of points in one layer or view. */
#ifndef TRIGON_API_LOCATE_SEARCH_H
#define TRIGON_API_LOCATE_SEARCH_H

#include "api/handlers/points/answer.h"

typedef struct locate_search {
    const answer_form *form;
    trigon_locate_options options;
    trigon_nearest_options nearest;
} locate_search;

/* If a coordinate is refused, the error's vertex is its point's index. */
trigon_status locate_search_run(trigon_context *context, const locate_search *search,
                                const region_layer *layer, const trigon_point *points, size_t count,
                                block_answer *answer);

#endif
