/* What the JSON replies for one point and for many have in common. */
#ifndef TRIGON_API_POINTS_JSON_REPLY_H
#define TRIGON_API_POINTS_JSON_REPLY_H

#include "api/handlers/points/driver.h"

/* Writes each point's label, or its list of labels, and a comma. */
trigon_status json_reply_write_matches(const answer_form *form, const block_answer *answer, size_t count,
                                       text_buffer *out);

/* Ends the object with the layer's version and any warnings, and ends the response. */
trigon_status json_reply_finish(const point_job *job, text_buffer *reply);

#endif
