/* The memory behind the budget. A fresh page costs more to fault in than to fill, so large blocks are made of
 * huge pages, and those freed are kept for the next request. What the budget does not count, such as those
 * blocks and the holes in malloc's heap, is held to a margin of a tenth of it. Thread-safe. */
#ifndef TRIGON_SERVER_PROCESS_ALLOCATOR_H
#define TRIGON_SERVER_PROCESS_ALLOCATOR_H

#include "trigon/context.h"

#include <pthread.h>
#include <stdatomic.h>

#define ALLOCATOR_MAX_SPARES 64

typedef struct {
    char *start;
    size_t size;
} page_run;

typedef struct {
    pthread_mutex_t lock;
    page_run spares[ALLOCATOR_MAX_SPARES]; /* mapped but free; no two are adjacent */
    size_t spare_count, spare_limit;
    _Atomic size_t spare_bytes; /* changed under the lock */
    trigon_budget *budget;
    size_t limit, margin, page_size;
    int statm;
    _Atomic size_t slack_bytes;     /* from the ends of large blocks to the ends of their huge pages */
    _Atomic size_t freed_bytes;     /* handed back to malloc since its heap was last trimmed */
    _Atomic size_t unchecked_bytes; /* granted since resident memory was last measured */
    atomic_bool active; /* a sizeable block has come or gone since the last allocator_trim_if_idle */
    bool trimmed;
} block_allocator;

/* Returns a budget of `limit` bytes, which the allocator owns, or NULL. Also tunes malloc, which serves the
 * small blocks. */
trigon_budget *allocator_init(block_allocator *allocator, size_t limit, size_t threads);
void allocator_destroy(block_allocator *allocator);

/* Gives free memory back to the system if none was wanted since the last call. For one thread to call. */
void allocator_trim_if_idle(block_allocator *allocator);

#endif
