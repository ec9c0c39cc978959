#include "core/space/hilbert.h"
#include "core/base/memory.h"
#include "core/space/box.h"

#include <string.h>

enum {
    MOST_LEVELS = 16, /* two bits of a 32-bit key each */
    MOST_DIGIT_BITS = 12,
    FEW_TABLE_LEVELS = 2,
    MOST_TABLE_LEVELS = 4, /* both divide every count of levels that is used */
    UNSORTED_RUN = 12,     /* points that may share a key without being sorted among themselves */
    INSERTION_SORT = 48    /* the most items for which that beats a radix sort */
};

/* The key in the high 32 bits, and the index in the low. */
typedef uint64_t sort_item;

/* A state machine that descends several levels of the curve at once. A state is the present quadrant's
 * symmetry: bit 0 if it is mirrored, and bit 1 if x and y are swapped. From high bits to low, an index of
 * `steps` holds the state, bits of x and bits of y; an entry holds the next state and the key's digits. */
typedef struct curve_table {
    unsigned levels;
    uint16_t steps[4 << 2 * MOST_TABLE_LEVELS];
} curve_table;

static void fill_table(curve_table *table, unsigned levels) {
    table->levels = levels;
    for (unsigned index = 0; index < 4U << 2 * levels; index++) {
        unsigned state = index >> 2 * levels, digits = 0;
        for (unsigned level = levels; level-- > 0;) {
            unsigned right = index >> (levels + level) & 1, up = index >> level & 1, differ = right ^ up;
            unsigned second_half = right ^ (state & 1) ^ (differ & state >> 1),
                     on_base = second_half ^ differ ^ 1;
            digits = digits << 2 | second_half << 1 | differ;
            state ^= (on_base & second_half) | on_base << 1;
        }
        table->steps[index] = (uint16_t)(state << 2 * levels | digits);
    }
}

static inline uint32_t make_key(const curve_table *table, unsigned step, unsigned levels, uint32_t x,
                                uint32_t y) {
    uint32_t key = 0, state = 0, mask = (1U << step) - 1, digits = (1U << 2 * step) - 1;
    for (unsigned level = levels; level > 0;) {
        level -= step;
        uint32_t entry = table->steps[state | (x >> level & mask) << step | (y >> level & mask)];
        key = key << 2 * step | (entry & digits);
        state = entry & ~digits;
    }
    return key;
}

/* Returns false if the points are all the same. */
static bool make_items(const curve_table *table, const trigon_point *points, const uint32_t *order,
                       size_t count, unsigned levels, sort_item *items) {
    trigon_box box = BOX_EMPTY;
    for (size_t i = 0; i < count; i++)
        box = box_add(box, points[order[i]]);
    double extent = greater(box.max.x - box.min.x, box.max.y - box.min.y);
    if (!(extent > 0x1p-900))
        return false;
    double scale = ((1U << levels) - 0.5) / extent;
    for (size_t i = 0; i < count; i++) {
        uint32_t x = (uint32_t)((points[order[i]].x - box.min.x) * scale),
                 y = (uint32_t)((points[order[i]].y - box.min.y) * scale);
        uint32_t key = table->levels == MOST_TABLE_LEVELS ? make_key(table, MOST_TABLE_LEVELS, levels, x, y)
                                                          : make_key(table, FEW_TABLE_LEVELS, levels, x, y);
        items[i] = (sort_item)key << 32 | order[i];
    }
    return true;
}

static void sort_by_insertion(sort_item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        sort_item item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1] > item; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

__attribute__((noinline)) static void sort_by_digit(const sort_item *from, sort_item *to, size_t count,
                                                    unsigned shift, unsigned bits) {
    uint32_t starts[1 << MOST_DIGIT_BITS], mask = (1U << bits) - 1, total = 0;
    memset(starts, 0, sizeof *starts << bits);
    for (size_t i = 0; i < count; i++)
        starts[(from[i] >> shift) & mask]++;
    for (uint32_t digit = 0; digit <= mask; digit++) {
        uint32_t size = starts[digit];
        starts[digit] = total;
        total += size;
    }
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i] >> shift) & mask]++] = from[i];
}

/* Each level of recursion shrinks the box by 2^8 or more, so the range of a double bounds the depth. */
// NOLINTNEXTLINE(misc-no-recursion)
static void sort_range(const curve_table *table, const trigon_point *points, uint32_t *order, size_t count,
                       sort_item *items, sort_item *spare) {
    unsigned levels = count < 256 ? 8 : count < 1U << 23 ? 12 : MOST_LEVELS;
    if (!make_items(table, points, order, count, levels, items))
        return;
    if (count <= INSERTION_SORT) {
        sort_by_insertion(items, count);
    } else {
        unsigned widest = count < 2048 ? 8 : MOST_DIGIT_BITS, passes = (2 * levels + widest - 1) / widest;
        unsigned bits = (2 * levels + passes - 1) / passes;
        for (unsigned pass = 0; pass < passes; pass++) {
            sort_item *sorted = spare;
            sort_by_digit(items, sorted, count, 32 + pass * bits, bits);
            spare = items;
            items = sorted;
        }
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        for (; end < count && items[end] >> 32 == items[start] >> 32; end++)
            order[end] = (uint32_t)items[end];
        if (end - start > UNSORTED_RUN)
            sort_range(table, points, order + start, end - start, items + start, spare + start);
    }
}

trigon_status hilbert_sort(trigon_context *context, const trigon_point *points, uint32_t *order,
                           size_t count) {
    SCOPED sort_item *items = NULL;
    TRY(ALLOCATE(context, &items, 2 * count));
    curve_table table;
    fill_table(&table, count < 1024 ? FEW_TABLE_LEVELS : MOST_TABLE_LEVELS);
    sort_range(&table, points, order, count, items, items + count);
    return context_spend(context, count);
}
