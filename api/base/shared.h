/* The head of an immutable object that threads share by reference count. */
#ifndef TRIGON_API_BASE_SHARED_H
#define TRIGON_API_BASE_SHARED_H

#include <stdatomic.h>
#include <stddef.h>

typedef struct shared_object {
    _Atomic size_t references;
    size_t bytes; /* all that it holds */
    void (*destroy)(struct shared_object *object);
} shared_object;

static inline shared_object *shared_retain(shared_object *object) {
    atomic_fetch_add_explicit(&object->references, 1, memory_order_relaxed);
    return object;
}

/* NULL is fine. */
static inline void shared_release(shared_object *object) {
    if (object && atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) == 1)
        object->destroy(object);
}

#endif
