/* Locating many points: each slice goes from input to reply bytes a block at a time, on any thread. */
#ifndef TRIGON_API_BATCH_H
#define TRIGON_API_BATCH_H

#include "api/locate/query.h"

/* Writes the members `"match":…,"on_boundary":…`, and the distance if that is asked for. */
trigon_status locate_write_one(locate_query *query, trigon_point point, text_buffer *out);

/* Continues a reply with `"matches":[…],"on_boundary":[…]`, and the distances if they are asked for. All but
 * the last of it may have been sent. */
trigon_status locate_write_json(api_call *call, locate_query *query, const point_source *source,
                                text_buffer *reply);
/* Sends the whole reply: an int32 for each point of a source of doubles. */
trigon_status locate_send_binary(api_call *call, locate_query *query, const point_source *source);

#endif
