/* Requests to a service in this process, with every reply checked. */
#ifndef TRIGON_FUZZ_EXCHANGE_H
#define TRIGON_FUZZ_EXCHANGE_H

#include "api/base/text.h"
#include "api/catalog/resources/service.h"
#include "tests/fuzz/support/fuzz.h"

/* One is open at a time. Closing it fails if its budget still holds anything. */
api_service *exchange_open(void);
void exchange_close(void);

typedef struct exchange_reply {
    unsigned status;
    text_span body; /* padded as a request's is; lasts until the next reply */
} exchange_reply;

/* `head` is "METHOD /path?query", and then a line "Name:value" for each header. Fails on a 500, on a reply
 * that is not the JSON it claims to be, and on a refusal that is no problem document. Work and memory are
 * limited, so a large job ends in a refusal. */
exchange_reply exchange_send(const char *head, text_span body);

/* A copy that is aligned and padded as a body is. The caller frees its data. */
text_span exchange_pad(const void *data, size_t size);

#endif
