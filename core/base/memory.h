/* Arrays charged to a context's budget. Each block remembers its budget, so freeing needs no context. */
#ifndef TRIGON_BASE_MEMORY_H
#define TRIGON_BASE_MEMORY_H

#include "core/base/context.h"

/* Resizes `block` (NULL for a new one) to count x size bytes, keeping its contents. Returns NULL, with the
 * error recorded and the block untouched, if the budget or the allocator refuses. */
void *memory_resize(trigon_context *context, void *block, size_t count, size_t size);
/* A new block of zeros, or NULL as above. */
void *memory_zeroed(trigon_context *context, size_t count, size_t size);
/* The bytes that a block is charged for; 0 for NULL. */
size_t memory_size(const void *block);

/* An account tells what one request or job holds of a budget. It takes the budget's place in a context, and
 * the trigon_budget_ functions are not for it. Its blocks may outlive it. Opening gives NULL if there is no
 * memory, and closing takes NULL. */
trigon_budget *account_open(trigon_budget *budget);
void account_close(trigon_budget *account);
/* The most that the account would have held if a refused block had been granted; 0 if none was refused. */
size_t account_needed(const trigon_budget *account);
/* The bytes that no open account holds, and so no waiting would free. */
size_t budget_lasting(const trigon_budget *budget);

/* Set *pointer to a new array, uninitialised or zeroed, and evaluate to a status. */
#define ALLOCATE(context, pointer, count)                                                                    \
    ((*(pointer) = memory_resize(context, NULL, count, sizeof(__typeof__(**(pointer))))) ? TRIGON_OK         \
                                                                                         : TRIGON_NO_MEMORY)
#define ALLOCATE_ZEROED(context, pointer, count)                                                             \
    ((*(pointer) = memory_zeroed(context, count, sizeof(__typeof__(**(pointer))))) ? TRIGON_OK               \
                                                                                   : TRIGON_NO_MEMORY)

/* Frees the block whose pointer is stored at `address`. */
void memory_free_at(void *address);

/* Marks a local pointer whose block is freed when the scope ends. */
#define SCOPED __attribute__((cleanup(memory_free_at)))
/* Marks a local that is handed by address to `release` when the scope ends. */
#define SCOPED_BY(release) __attribute__((cleanup(release)))

/* Evaluates to a pointer and sets it to NULL, to move a block out of a scope. */
#define TAKE(pointer)                                                                                        \
    __extension__({                                                                                          \
        __typeof__(pointer) taken_ = (pointer);                                                              \
        (pointer) = NULL;                                                                                    \
        taken_;                                                                                              \
    })

#endif
