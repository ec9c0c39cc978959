#include "core/base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Set in an account's `held` until it is closed, so that one atomic step both counts a block and tells which.
 */
#define ACCOUNT_OPEN (SIZE_MAX / 2 + 1)

/* A budget, or an account on one. */
struct trigon_budget {
    trigon_budget *parent; /* an account's budget; otherwise NULL */
    /* Of a budget. */
    trigon_allocator allocator;
    size_t limit;
    _Atomic size_t used, peak;
    _Atomic ptrdiff_t lasting; /* may dip below zero while an account is being closed */
    /* Of an account. */
    _Atomic size_t held, needed;
};

typedef struct {
    _Alignas(16) trigon_budget *budget;
    size_t size; /* this header included */
} block_header;

static void *resize_with_libc(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user;
    (void)old_size;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

trigon_budget *trigon_budget_create(size_t byte_limit, const trigon_allocator *allocator) {
    trigon_budget *budget = malloc(sizeof *budget);
    if (budget)
        *budget =
            (trigon_budget){.allocator = allocator ? *allocator : (trigon_allocator){resize_with_libc, NULL},
                            .limit = byte_limit};
    return budget;
}

void trigon_budget_destroy(trigon_budget *budget) {
    free(budget);
}

size_t trigon_budget_used(const trigon_budget *budget) {
    return atomic_load(&budget->used);
}

size_t trigon_budget_peak(const trigon_budget *budget) {
    return atomic_load(&budget->peak);
}

trigon_budget *account_open(trigon_budget *budget) {
    trigon_budget *account = malloc(sizeof *account);
    if (account)
        *account = (trigon_budget){.parent = budget, .held = ACCOUNT_OPEN};
    return account;
}

void account_close(trigon_budget *account) {
    if (!account)
        return;
    trigon_budget *budget = account->parent;
    size_t held = atomic_fetch_sub(&account->held, ACCOUNT_OPEN) - ACCOUNT_OPEN;
    if (held)
        atomic_fetch_add(&budget->lasting, (ptrdiff_t)held);
    else
        free(account);
}

size_t account_needed(const trigon_budget *account) {
    return atomic_load(&account->needed);
}

size_t budget_lasting(const trigon_budget *budget) {
    ptrdiff_t lasting = atomic_load(&budget->lasting);
    return lasting > 0 ? (size_t)lasting : 0;
}

/* A closed account goes with its last block. */
static void record_change(trigon_budget *payer, size_t old_size, size_t new_size) {
    trigon_budget *budget = payer->parent ? payer->parent : payer;
    size_t change = new_size - old_size; /* may wrap, as the sum then does */
    bool is_account = payer != budget;
    size_t held = is_account ? atomic_fetch_add(&payer->held, change) + change : 0;
    if (held < ACCOUNT_OPEN)
        atomic_fetch_add(&budget->lasting, (ptrdiff_t)change);
    if (is_account && !held)
        free(payer);
}

static void raise_to(_Atomic size_t *highest, size_t value) {
    size_t known = atomic_load(highest);
    while (value > known && !atomic_compare_exchange_weak(highest, &known, value)) {
    }
}

static bool charge(trigon_budget *budget, size_t bytes) {
    size_t used = atomic_load(&budget->used);
    do {
        if (bytes > budget->limit - used)
            return false;
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + bytes));
    raise_to(&budget->peak, used + bytes);
    return true;
}

static void *resize_charged(trigon_budget *payer, void *block, size_t old_size, size_t new_size) {
    if (!payer)
        return resize_with_libc(NULL, block, old_size, new_size);
    trigon_budget *budget = payer->parent ? payer->parent : payer;
    if (new_size > old_size && !charge(budget, new_size - old_size))
        return NULL;
    void *resized = budget->allocator.resize(budget->allocator.user, block, old_size, new_size);
    size_t charged = new_size > old_size ? new_size : old_size;
    size_t held = resized || new_size == 0 ? new_size : old_size;
    if (charged > held)
        atomic_fetch_sub(&budget->used, charged - held);
    if (resized || new_size == 0)
        record_change(payer, old_size, new_size);
    return resized;
}

void *memory_resize(trigon_context *context, void *block, size_t count, size_t size) {
    block_header *header = block ? (block_header *)block - 1 : NULL;
    block_header old = header ? *header : (block_header){context->options.budget, 0};
    size_t bytes = 0;
    bool fits = !__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX - sizeof *header;
    header = fits ? resize_charged(old.budget, header, old.size, bytes + sizeof *header) : NULL;
    if (!header) {
        trigon_budget *account = context->options.budget;
        size_t wanted = bytes + sizeof *header;
        if (fits && account && account->parent && wanted > old.size)
            raise_to(&account->needed, atomic_load(&account->held) % ACCOUNT_OPEN + wanted - old.size);
        context_record(context, TRIGON_NO_MEMORY, "there is not enough memory left for the job");
        return NULL;
    }
    *header = (block_header){old.budget, bytes + sizeof *header};
    return header + 1;
}

void *memory_zeroed(trigon_context *context, size_t count, size_t size) {
    void *block = memory_resize(context, NULL, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

size_t memory_size(const void *block) {
    return block ? ((const block_header *)block - 1)->size : 0;
}

void trigon_memory_free(void *block) {
    if (!block)
        return;
    block_header *header = (block_header *)block - 1;
    resize_charged(header->budget, header, header->size, 0);
}

void memory_free_at(void *address) {
    void *block;
    memcpy(&block, address, sizeof block);
    trigon_memory_free(block);
}
