/* Keeps large replies out of memory. They share an allowance of the budget, so that a reply which is read
 * promptly needs no disk. One that would pass the allowance goes to an unlinked file as it is written. */
#ifndef TRIGON_SERVER_BODIES_REPLY_SPOOL_H
#define TRIGON_SERVER_BODIES_REPLY_SPOOL_H

#include "server/bodies/spool.h"

/* One thread uses it at a time. Freeing its response empties it. */
typedef struct {
    api_spool hooks; /* for the response's `spool` */
    const trigon_budget *budget;
    body_spool disk;
    size_t held, charged;  /* the bytes in chunks, and those of them that count against the allowance */
    bool is_refused;       /* the disk took no more, so the rest is in memory */
    api_response *refusal; /* from malloc: the problem that says why, or NULL; outlasts the response */
} reply_spool;

reply_spool reply_spool_create(spool_area *area, const trigon_budget *budget);

/* Frees what outlasts the response. */
void reply_spool_destroy(reply_spool *spool);
/* If the disk has refused a reply, replaces the response with the problem that says why, and returns true. */
bool reply_spool_report_refusal(reply_spool *spool, api_response *response);

/* A place in the body of a response whose spool, if it has one, is a reply_spool. Starts as zeros. */
typedef struct {
    size_t offset;             /* in the body */
    size_t chunk, chunk_start; /* a chunk that begins no later, and its offset from the first chunk */
} reply_cursor;

/* Moves the cursor on by `size` bytes, which the body must have, and copies them to `out`.
 * Returns false if the disk fails. */
bool reply_spool_read(const api_response *response, reply_cursor *cursor, char *out, size_t size);

#endif
