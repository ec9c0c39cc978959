/* Memory, work limits, cancellation and errors: what every fallible call runs under. */
#ifndef TRIGON_CONTEXT_H
#define TRIGON_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum trigon_status {
    TRIGON_OK,
    TRIGON_NO_MEMORY,      /* the budget or the allocator refused */
    TRIGON_WORK_LIMIT,     /* the context's work limit was reached */
    TRIGON_CANCELLED,      /* trigon_context_cancel was called */
    TRIGON_BAD_COORDINATE, /* not a number of magnitude 2^120 or less */
    TRIGON_BAD_ARGUMENT,   /* an index or option is out of range */
    TRIGON_TOO_LARGE,      /* the input or its result is over a stated limit */
    TRIGON_UNSUPPORTED,    /* the method does not apply to this input or processor */
    TRIGON_CONFLICT,       /* a change conflicts with what is there */
} trigon_status;

/* An index that refers to nothing. */
#define TRIGON_NONE UINT32_MAX

/* Why a call failed, and where. Places that do not apply are TRIGON_NONE. */
typedef struct trigon_error {
    trigon_status status;
    uint32_t region;
    uint32_t ring;   /* counted through the region's polygons */
    uint32_t vertex; /* within the ring, or within the call's points where there is no ring */
    char detail[200];
} trigon_error;

/* Where memory comes from. `resize` acts as realloc, is told the old size (0 with a NULL block), frees when
 * new_size is 0, returns blocks aligned to 16 bytes, and must be thread-safe. */
typedef struct trigon_allocator {
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} trigon_allocator;

/* A byte limit that any number of contexts and threads share. It must outlive every block charged to it. */
typedef struct trigon_budget trigon_budget;

/* `allocator` is copied; NULL means realloc. Returns NULL if there is no memory. */
trigon_budget *trigon_budget_create(size_t byte_limit, const trigon_allocator *allocator);
void trigon_budget_destroy(trigon_budget *budget);
/* The bytes held now, and the most ever held. Thread-safe. */
size_t trigon_budget_used(const trigon_budget *budget);
size_t trigon_budget_peak(const trigon_budget *budget);

/* The caller's threads; the library starts none. `run` calls task(data, i) once for each i below count, in
 * any order and on any threads, and returns when all are done. Results never depend on the schedule. */
typedef struct trigon_executor {
    void (*run)(void *user, size_t count, void (*task)(void *data, size_t index), void *data);
    void *user;
    size_t threads;
} trigon_executor;

/* All zeros are the defaults. */
typedef struct trigon_context_options {
    trigon_budget *budget;    /* NULL: realloc, with no limit */
    uint64_t work_limit;      /* in steps, each about one predicate or box test; 0: no limit */
    trigon_executor executor; /* run == NULL: the calling thread does everything */
} trigon_context_options;

/* One job's limits and its last error. One thread uses it at a time, except to cancel it. */
typedef struct trigon_context trigon_context;

/* No limits and no threads. */
trigon_context_options trigon_context_defaults(void);
/* NULL options mean the defaults. Returns NULL if there is no memory. Results outlive their context. */
trigon_context *trigon_context_create(const trigon_context_options *options);
void trigon_context_destroy(trigon_context *context);
/* Makes running and later calls return TRIGON_CANCELLED soon. Safe from any thread. */
void trigon_context_cancel(trigon_context *context);
/* The most recent failure. The context owns it. */
const trigon_error *trigon_context_error(const trigon_context *context);

/* Frees an array that a call handed to its caller. NULL is fine. Thread-safe. */
void trigon_memory_free(void *block);

#ifdef __cplusplus
}
#endif
#endif
