/* The bad-triangle queue of Delaunay refinement, a bucket queue. Skinny triangles come first, from the
 * shortest edge up, which adds the fewest vertices. Large ones follow from the largest down, so that a mesh
 * that is stopped early is still even. */
#ifndef TRIGON_TRIANGULATE_BAD_TRIANGLES_H
#define TRIGON_TRIANGULATE_BAD_TRIANGLES_H

#include "core/base/assert.h"
#include "core/base/vector.h"

#include <string.h>

enum {
    /* Squared lengths lie between 2^-512 and 2^512. Each power of two has two ranks of skinny triangles, and
     * one of large ones. */
    QUEUE_POWERS = 1024,
    QUEUE_RANKS = 3 * QUEUE_POWERS,
    QUEUE_PAGE = 64 /* entries */
};

/* The triangle may have been replaced by the time that it is taken. The slot then has other corners than
 * these. */
typedef struct bad_triangle {
    uint32_t slot, corners[3];
} bad_triangle;

/* Each rank is a queue that runs through pages. Starts as zeros. Page 0 is unused, so that 0 is no place. */
typedef struct bad_triangle_queue {
    VECTOR(bad_triangle) entries;
    index_vector next_page;
    uint32_t spare_page, first[QUEUE_RANKS], last[QUEUE_RANKS];
    uint64_t filled[QUEUE_RANKS / 64], filled_words;
} bad_triangle_queue;

/* `square` is that of the shortest edge of a skinny triangle, or else of the longest. */
static inline uint32_t bad_triangles_rank(double square, bool skinny) {
    uint64_t bits;
    memcpy(&bits, &square, sizeof bits);
    uint32_t half_powers = (uint32_t)(bits >> 51) - 2 * (1023 - QUEUE_POWERS / 2);
    return skinny ? half_powers : QUEUE_RANKS - 1 - half_powers / 2;
}

static inline trigon_status bad_triangles_open_page(trigon_context *context, bad_triangle_queue *queue,
                                                    uint32_t *page) {
    *page = queue->spare_page;
    if (*page) {
        queue->spare_page = queue->next_page.items[*page];
        return TRIGON_OK;
    }
    *page = queue->next_page.count ? (uint32_t)queue->next_page.count : 1;
    TRY(VECTOR_RESIZE(context, &queue->entries, ((size_t)*page + 1) * QUEUE_PAGE));
    return VECTOR_RESIZE(context, &queue->next_page, (size_t)*page + 1);
}

static inline trigon_status bad_triangles_add(trigon_context *context, bad_triangle_queue *queue,
                                              uint32_t rank, bad_triangle entry) {
    ASSERT(rank < QUEUE_RANKS);
    uint32_t place = queue->last[rank] + 1;
    if (!queue->first[rank] || place % QUEUE_PAGE == 0) {
        uint32_t page = 0;
        TRY(bad_triangles_open_page(context, queue, &page));
        place = page * QUEUE_PAGE;
        if (queue->first[rank])
            queue->next_page.items[queue->last[rank] / QUEUE_PAGE] = page;
        else
            queue->first[rank] = place;
        queue->filled[rank / 64] |= (uint64_t)1 << rank % 64;
        queue->filled_words |= (uint64_t)1 << rank / 64;
    }
    queue->entries.items[place] = entry;
    queue->last[rank] = place;
    return TRIGON_OK;
}

/* Returns the next entry, or NULL, and sets *following to the number of queued entries that lie directly
 * after it in memory. All of them stay valid until an entry is added. */
static inline const bad_triangle *bad_triangles_take(bad_triangle_queue *queue, uint32_t *following) {
    if (!queue->filled_words)
        return NULL;
    uint32_t word = (uint32_t)__builtin_ctzll(queue->filled_words);
    uint32_t rank = word * 64 + (uint32_t)__builtin_ctzll(queue->filled[word]);
    uint32_t place = queue->first[rank]++, page = place / QUEUE_PAGE, last = queue->last[rank];
    *following = (last / QUEUE_PAGE == page ? last : place | (QUEUE_PAGE - 1)) - place;
    if (*following == 0) {
        queue->first[rank] = place == last ? 0 : queue->next_page.items[page] * QUEUE_PAGE;
        queue->next_page.items[page] = queue->spare_page;
        queue->spare_page = page;
        if (place == last && !(queue->filled[word] &= queue->filled[word] - 1))
            queue->filled_words &= queue->filled_words - 1;
    }
    return &queue->entries.items[place];
}

#endif
