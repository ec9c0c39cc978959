#include "server/process/allocator.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

#define HUGE_PAGE ((size_t)2 << 20)
/* From this size up a block is a whole number of huge pages, so under half of it is ever slack. */
#define LARGE_BLOCK (HUGE_PAGE / 4 * 3)
#define SIZEABLE_BLOCK ((size_t)64 << 10)
#define MALLOC_SPARE_LIMIT ((size_t)32 << 20)
#define MAX_SPARE_BYTES ((size_t)1 << 30)
#define LEAST_MARGIN ((size_t)10 << 20)

/* A sanitizer's shadow memory is resident too, so there the measure says nothing about the heap. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define MEASURES_RESIDENT false
#else
#define MEASURES_RESIDENT true
#endif

/* The margin over the budget is shared out. A quarter each may go to free memory that is kept for reuse, to
 * the ends of huge pages, and to the tops of malloc's arenas. An eighth may be granted between two checks. */
static size_t waste_share(const block_allocator *allocator) {
    return allocator->margin / 4;
}

static size_t check_interval(const block_allocator *allocator) {
    return allocator->margin / 8;
}

static page_run run_of(void *block, size_t size) {
    return (page_run){block, roundup(size, HUGE_PAGE)};
}

static void unmap(page_run run) {
    ASAN_UNPOISON_MEMORY_REGION(run.start, run.size);
    if (run.size)
        munmap(run.start, run.size);
}

static char *map_aligned(size_t size) {
    char *mapping = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    size_t lead = -(uintptr_t)mapping % HUGE_PAGE;
    unmap((page_run){mapping, lead});
    unmap((page_run){mapping + lead + size, HUGE_PAGE - lead});
    madvise(mapping + lead, size, MADV_HUGEPAGE);
    return mapping + lead;
}

/* Cuts `size` bytes from the front of the smallest spare that has them and, if `start` is given, begins
 * there. */
static char *take_spare(block_allocator *allocator, const char *start, size_t size) {
    pthread_mutex_lock(&allocator->lock);
    page_run *best = NULL;
    for (page_run *spare = allocator->spares; spare < allocator->spares + allocator->spare_count; spare++)
        if (spare->size >= size && (!start || spare->start == start) && (!best || spare->size < best->size))
            best = spare;
    char *taken = best ? best->start : NULL;
    if (best) {
        allocator->spare_bytes -= size;
        *best = best->size > size ? (page_run){taken + size, best->size - size}
                                  : allocator->spares[--allocator->spare_count];
    }
    pthread_mutex_unlock(&allocator->lock);
    return taken;
}

static void keep_spare(block_allocator *allocator, page_run run) {
    ASAN_POISON_MEMORY_REGION(run.start, run.size);
    pthread_mutex_lock(&allocator->lock);
    bool kept = allocator->spare_count < ALLOCATOR_MAX_SPARES &&
                run.size <= allocator->spare_limit - allocator->spare_bytes;
    if (kept) {
        allocator->spare_bytes += run.size;
        for (size_t i = allocator->spare_count; i-- > 0;) {
            page_run spare = allocator->spares[i];
            if (spare.start + spare.size != run.start && run.start + run.size != spare.start)
                continue;
            run = (page_run){MIN(run.start, spare.start), run.size + spare.size};
            allocator->spares[i] = allocator->spares[--allocator->spare_count];
        }
        allocator->spares[allocator->spare_count++] = run;
    }
    pthread_mutex_unlock(&allocator->lock);
    if (!kept)
        unmap(run);
}

static bool resize_in_place(block_allocator *allocator, page_run run, size_t size) {
    if (size < run.size)
        keep_spare(allocator, (page_run){run.start + size, run.size - size});
    return size <= run.size || take_spare(allocator, run.start + run.size, size - run.size);
}

/* Tells AddressSanitizer where a large block ends. */
static void *expose(void *block, size_t size) {
    if (block) {
        ASAN_UNPOISON_MEMORY_REGION(block, size);
        ASAN_POISON_MEMORY_REGION((char *)block + size, run_of(block, size).size - size);
    }
    return block;
}

static size_t slack_of(size_t size) {
    return size >= LARGE_BLOCK ? roundup(size, HUGE_PAGE) - size : 0;
}

/* A huge page is resident as a whole. Once the slack of all blocks is over its share, a block ends in small
 * pages instead. */
static void account_for_slack(block_allocator *allocator, char *block, size_t old_size, size_t new_size) {
    size_t slack = slack_of(new_size),
           change = slack - slack_of(old_size); /* may wrap, as the sum then does */
    if (atomic_fetch_add(&allocator->slack_bytes, change) + change <= waste_share(allocator) || !slack)
        return;
    char *end = block + new_size + slack;
    size_t unused = slack - slack % allocator->page_size;
    madvise(end - HUGE_PAGE, HUGE_PAGE, MADV_NOHUGEPAGE);
    madvise(end - unused, unused, MADV_DONTNEED);
}

/* Unmaps the source as it goes, since the budget is not charged for both blocks at once. */
static void copy_and_unmap(const block_allocator *allocator, char *to, page_run from, size_t size) {
    size_t stride = roundup(check_interval(allocator), HUGE_PAGE);
    for (size_t done = 0; done < from.size; done += stride) {
        if (done < size)
            memcpy(to + done, from.start + done, MIN(stride, size - done));
        unmap((page_run){from.start + done, MIN(stride, from.size - done)});
    }
}

static void free_small(block_allocator *allocator, void *block, size_t size) {
    atomic_fetch_add_explicit(&allocator->freed_bytes, size, memory_order_relaxed);
    free(block);
}

/* Resizes by moving, where the old block, the new one or both are large. */
static void *move_block(block_allocator *allocator, void *block, size_t old_size, size_t new_size) {
    void *moved = NULL;
    bool fresh = false;
    if (new_size >= LARGE_BLOCK) {
        size_t size = run_of(NULL, new_size).size;
        moved = take_spare(allocator, NULL, size);
        fresh = !moved;
        moved = expose(fresh ? map_aligned(size) : moved, new_size);
    } else if (new_size) {
        moved = malloc(new_size);
    }
    if (!block || (new_size && !moved))
        return moved;
    /* An array that keeps doubling would leave as much again behind it, so its old block is not kept. */
    if (fresh && old_size >= LARGE_BLOCK) {
        copy_and_unmap(allocator, moved, run_of(block, old_size), MIN(old_size, new_size));
        return moved;
    }
    if (moved)
        memcpy(moved, block, MIN(old_size, new_size));
    if (old_size < LARGE_BLOCK)
        free_small(allocator, block, old_size);
    else
        keep_spare(allocator, run_of(block, old_size));
    return moved;
}

static void *resize_large(block_allocator *allocator, void *block, size_t old_size, size_t new_size) {
    bool in_place = MIN(old_size, new_size) >= LARGE_BLOCK &&
                    resize_in_place(allocator, run_of(block, old_size), run_of(block, new_size).size);
    void *resized = in_place ? expose(block, new_size) : move_block(allocator, block, old_size, new_size);
    if (resized || !new_size)
        account_for_slack(allocator, resized, old_size, new_size);
    return resized;
}

static void *resize_small(block_allocator *allocator, void *block, size_t old_size, size_t new_size) {
    if (!new_size) {
        free_small(allocator, block, old_size);
        return NULL;
    }
    if (block) /* it may move, and leave a hole */
        atomic_fetch_add_explicit(&allocator->freed_bytes, old_size, memory_order_relaxed);
    return realloc(block, new_size);
}

static void release_spares(block_allocator *allocator) {
    pthread_mutex_lock(&allocator->lock);
    while (allocator->spare_count)
        unmap(allocator->spares[--allocator->spare_count]);
    allocator->spare_bytes = 0;
    pthread_mutex_unlock(&allocator->lock);
}

static void trim_heap(block_allocator *allocator) {
    atomic_store(&allocator->freed_bytes, 0);
    malloc_trim(0);
}

/* RssAnon. The file begins with three counts of pages: mapped, resident, and resident but backed by a file.
 */
static size_t resident_bytes(const block_allocator *allocator) {
    char text[128] = "", *at = text;
    if (!MEASURES_RESIDENT || pread(allocator->statm, text, sizeof text - 1, 0) <= 0)
        return 0;
    (void)strtoull(at, &at, 10);
    size_t resident = strtoull(at, &at, 10);
    return (resident - strtoull(at, &at, 10)) * allocator->page_size;
}

/* Gives free memory back to the system where it might otherwise take the process past the margin. Returns
 * whether `growth` more bytes, for which the budget is already charged, may become resident. */
static bool make_room(block_allocator *allocator, size_t growth) {
    size_t used = trigon_budget_used(allocator->budget), resident = resident_bytes(allocator);
    size_t ceiling = allocator->limit + 3 * waste_share(allocator);
    /* The measure misses pages that are granted but not yet written, so what is counted must fit as well. */
    size_t holes = MIN(atomic_load(&allocator->freed_bytes), resident);
    size_t counted_ceiling = allocator->limit + waste_share(allocator);
    if (resident + growth <= ceiling && used + holes + allocator->spare_bytes <= counted_ceiling)
        return true;
    release_spares(allocator);
    if (holes >= check_interval(allocator) &&
        (used + holes > counted_ceiling || resident_bytes(allocator) + growth > ceiling))
        trim_heap(allocator);
    /* Connections are resident too, and must not be able to take the whole budget from requests. */
    return used <= allocator->limit / 2 || resident_bytes(allocator) + growth <= ceiling;
}

static bool may_grow(block_allocator *allocator, size_t growth) {
    size_t before = atomic_fetch_add_explicit(&allocator->unchecked_bytes, growth, memory_order_relaxed);
    if (before + growth < check_interval(allocator))
        return true;
    if (!make_room(allocator, growth))
        return false;
    atomic_store(&allocator->unchecked_bytes, 0);
    return true;
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    block_allocator *allocator = user;
    if (MAX(old_size, new_size) >= SIZEABLE_BLOCK)
        atomic_store_explicit(&allocator->active, true, memory_order_relaxed);
    if (new_size > old_size && !may_grow(allocator, new_size - old_size))
        return NULL;
    return MAX(old_size, new_size) >= LARGE_BLOCK ? resize_large(allocator, block, old_size, new_size)
                                                  : resize_small(allocator, block, old_size, new_size);
}

trigon_budget *allocator_init(block_allocator *allocator, size_t limit, size_t threads) {
    *allocator = (block_allocator){.lock = PTHREAD_MUTEX_INITIALIZER,
                                   .limit = MIN(limit, SIZE_MAX / 2),
                                   .margin = MAX(limit / 10, LEAST_MARGIN),
                                   .spare_limit = MIN(limit / 8, MAX_SPARE_BYTES),
                                   .page_size = (size_t)sysconf(_SC_PAGESIZE),
                                   .statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC)};
    /* Left alone, malloc maps and unmaps blocks from 128 KiB up, and shrinks its heap after each request.
     * Each thread's arena may keep the threshold at its top, where malloc_trim does not reach. */
    mallopt(M_MMAP_THRESHOLD, (int)HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, (int)MIN(waste_share(allocator) / threads, MALLOC_SPARE_LIMIT));
    allocator->budget = trigon_budget_create(limit, &(trigon_allocator){resize, allocator});
    return allocator->budget;
}

void allocator_destroy(block_allocator *allocator) {
    trigon_budget_destroy(allocator->budget);
    close(allocator->statm);
    release_spares(allocator);
    pthread_mutex_destroy(&allocator->lock);
}

void allocator_trim_if_idle(block_allocator *allocator) {
    bool idle = !atomic_exchange(&allocator->active, false);
    if (idle && !allocator->trimmed) {
        release_spares(allocator);
        trim_heap(allocator);
    }
    allocator->trimmed = idle;
}
