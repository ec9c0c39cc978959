/* gzip on ISA-L, with the data charged to a context's budget or spooled. Both ways stop soon after a cancel.
 */
#ifndef TRIGON_SERVER_BODIES_GZIP_H
#define TRIGON_SERVER_BODIES_GZIP_H

#include "api/api.h"
#include "server/bodies/reply_spool.h"

/* Replaces a sealed body of one or more gzip members with their contents, sealed, of at most `limit` bytes.
 * Otherwise sets the response to a problem and returns false. Never inflates much past the limit. */
bool gzip_inflate(trigon_context *context, body_spool *body, size_t limit, api_response *response);

/* Replaces the body of a response that has a reply_spool with one gzip member. The
 * bytes do not depend on how the body was cut into chunks. On failure nothing changes. */
trigon_status gzip_deflate(trigon_context *context, api_response *response);

#endif
