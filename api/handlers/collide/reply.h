/* The pairs that meet, or the regions that each shape meets, as JSON. */
#ifndef TRIGON_API_COLLIDE_REPLY_H
#define TRIGON_API_COLLIDE_REPLY_H

#include "api/handlers/layers/selection.h"
#include "trigon/collide.h"

/* Starts as zeros. */
typedef struct collide_answer {
    trigon_hits hits;
    bool has_distances; /* even if `within` is 0 */
    /* For a layer. The matches are always there, and the hits, which go with them, if there are contacts. */
    label_selection selection;
    trigon_matches matches;
    bool is_first;
} collide_answer;

void collide_answer_free(collide_answer *answer);

/* Each adds members to the open reply. */
trigon_status collide_write_pairs(api_call *call, const collide_answer *answer, text_buffer *reply);
trigon_status collide_write_matches(api_call *call, const collide_answer *answer, size_t shapes,
                                    text_buffer *reply);

#endif
