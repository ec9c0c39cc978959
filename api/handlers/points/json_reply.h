/* What the JSON replies on the path for points share. The reply for one layer is the document. Those for
 * several are members of its `layers`. */
#ifndef TRIGON_API_POINTS_JSON_REPLY_H
#define TRIGON_API_POINTS_JSON_REPLY_H

#include "api/handlers/points/driver.h"

/* Around each layer's members, in order. The second writes its version. */
void json_reply_begin_layer(const answer_form *form, size_t layer, text_buffer *out);
void json_reply_end_layer(const answer_form *form, size_t layer, text_buffer *out);

/* Writes each point's match or list of matches, and a comma. */
trigon_status json_reply_write_matches(const answer_form *form, size_t layer, const block_answer *answer,
                                       size_t count, text_buffer *out);

/* Writes any warnings, closes the document, and ends the response. */
trigon_status json_reply_finish(const point_job *job, text_buffer *reply);

#endif
