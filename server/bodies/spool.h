/* A body that arrives piece by piece. It stays in memory while it is small beside the budget, and otherwise
 * goes to an unlinked file, which is mapped once it is whole. A function that fails sets `problem`. */
#ifndef TRIGON_SERVER_BODIES_SPOOL_H
#define TRIGON_SERVER_BODIES_SPOOL_H

#include "api/api.h"
#include "server/bodies/body.h"
#include "server/process/index_dir.h"

#include <stdatomic.h>

/* The disk that all spools share. Thread-safe. */
typedef struct {
    const index_dir *folder; /* NULL if every body stays in memory */
    size_t threshold;        /* the largest body that stays in memory */
    size_t memory_limit, byte_limit, file_limit;
    _Atomic size_t bytes, files;
    _Atomic size_t reply_memory; /* held by large replies that are not on disk */
} spool_area;

/* `open_files` is the process's limit, of which the spools get a share. `folder` is borrowed. */
void spool_area_init(spool_area *area, const index_dir *folder, const server_settings *settings,
                     size_t open_files);

/* Starts as zeros, apart from the first three. One thread uses it at a time. */
typedef struct {
    spool_area *area;
    bool is_reply;   /* for messages */
    size_t expected; /* the size announced, or 0 */
    size_t size;
    body_buffer head; /* the first bytes, which are not in the file; all of them if there is no file */
    bool has_file;
    int file;
    size_t charged;   /* to the area */
    const char *data; /* set by spool_seal; aligned and padded as the API requires */
} body_spool;

/* Whether a body of the expected size would fit on disk now, if it needs to. Reserves nothing, so a client
 * that announces much and sends little keeps nobody out. */
bool spool_check_room(const body_spool *spool, api_response *problem);
/* Writes about a megabyte at most besides the piece, so an event loop may call it. */
bool spool_append(trigon_context *context, body_spool *spool, const char *piece, size_t size,
                  api_response *problem);
/* Adds a piece to the file, however small the body is. After a failure the file still has the earlier ones.
 */
bool spool_write(body_spool *spool, const char *piece, size_t size, api_response *problem);
/* Ends the body and sets `data`. With a file, neither this nor reading `data` is for an event loop. */
bool spool_seal(body_spool *spool, api_response *problem);
/* The descriptor of a sealed body's file, or NULL if it is in memory. */
static inline const int *spool_file(const body_spool *spool) {
    return spool->has_file ? &spool->file : NULL;
}

/* Leaves the spool empty. May be repeated. */
void spool_free(body_spool *spool);

#endif
