/* A biased randomised insertion order (BRIO, after Amenta, Choi and Rote) for items that are sorted in space:
 * a sparse sample first, then samples eight times as dense, each in sorted order. Random sampling keeps the
 * work of each insertion small, and the sorted order keeps it in cache. */
#ifndef TRIGON_MESH_ROUNDS_H
#define TRIGON_MESH_ROUNDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A round takes one item from each block of 8^level items, skipping the blocks that an earlier round took an
 * item from. */
typedef struct rounds {
    size_t count, block;
    unsigned level, top_level;
} rounds;

static inline rounds rounds_start(size_t count) {
    unsigned level = 0;
    while (count >> (3 * level) > 32)
        level++;
    return (rounds){count, 0, level, level};
}

/* Which of a block's eight sub-blocks supplies its item, chosen by a hash. */
static inline size_t rounds_chosen_child(size_t block, unsigned level) {
    uint64_t mixed = (block * 16 + level) * 0x9E3779B97F4A7C15U;
    return block * 8 + (size_t)(((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93U) >> 61);
}

/* Yields each index below the count once. */
static inline bool rounds_next(rounds *order, size_t *index) {
    for (;;) {
        if (order->block << (3 * order->level) >= order->count) {
            if (order->level == 0)
                return false;
            order->level--;
            order->block = 0;
        }
        size_t item = order->block++;
        if (order->level < order->top_level && rounds_chosen_child(item / 8, order->level + 1) == item)
            continue;
        for (unsigned level = order->level; level > 0; level--)
            item = rounds_chosen_child(item, level);
        *index = item;
        if (item < order->count)
            return true;
    }
}

#endif
