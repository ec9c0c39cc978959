/* Where a byte of a JSON document is, in terms that a client can use. */
#ifndef TRIGON_API_JSON_PLACE_H
#define TRIGON_API_JSON_PLACE_H

#include "api/base/text.h"

typedef struct json_place {
    size_t line, column; /* from 1; columns count characters */
    char pointer[512];   /* RFC 6901; that of an ancestor where the whole would not fit */
} json_place;

/* The document must be valid up to `at`. Costs one pass over that much. */
void json_find_place(trigon_context *context, const char *document, const char *at, json_place *place);

#endif
