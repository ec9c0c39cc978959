/* Cells are ruled out by the box of the segment's places, and then by the line between those. If an end lies
 * outside the frame, where places are clamped, the line in the plane itself is used. */
#include "core/locate/traverse.h"
#include "core/exact/predicates.h"
#include "core/space/plane.h"

#include <sys/param.h>

/* In quanta: 0.51 for placing a point, as much for placing the segment, and far less for the products. */
#define LINE_SLACK 2

typedef struct {
    trigon_context *context;
    const layer_grid *grid;
    trigon_point from, to;
    fixed_point low, high; /* the box of their places */
    index_vector *entries;
    bool is_clamped;
    trigon_point start, step; /* in quanta */
} traversal;

static bool line_meets_cell(const traversal *walk, grid_cell cell) {
    uint64_t last = ((uint64_t)1 << cell.bits) - 1;
    fixed_point far = {cell.corner.x + last, cell.corner.y + last};
    return line_meets_box(walk->from, walk->to, frame_box_of_places(&walk->grid->frame, cell.corner, far));
}

/* Which of a cell's four columns or rows is nearest to a place. */
static uint32_t nearest_line(uint64_t place, uint64_t corner, uint32_t child_bits) {
    uint64_t line = place < corner ? 0 : (place - corner) >> child_bits;
    return line < 3 ? (uint32_t)line : 3;
}

/* A bit for each child of a cell that meets the box of the places. */
static uint32_t children_in_box(const traversal *walk, grid_cell cell) {
    uint32_t bits = cell.bits - 2;
    uint32_t columns = (2U << nearest_line(walk->high.x, cell.corner.x, bits)) -
                       (1U << nearest_line(walk->low.x, cell.corner.x, bits));
    uint32_t rows = (16U << 4 * nearest_line(walk->high.y, cell.corner.y, bits)) -
                    (1U << 4 * nearest_line(walk->low.y, cell.corner.y, bits));
    return columns * 0x1111 & rows;
}

/* Those of the given children that the segment's line may meet. */
static uint32_t children_on_line(const traversal *walk, grid_cell cell, uint32_t children) {
    double side = (double)((int64_t)1 << (cell.bits - 2));
    trigon_point corner = fixed_point_value(cell.corner), step = walk->step;
    double reach = (fabs(step.x) + fabs(step.y)) * (side / 2 + LINE_SLACK);
    double first =
        step.x * (corner.y + side / 2 - walk->start.y) - step.y * (corner.x + side / 2 - walk->start.x);
    uint32_t kept = 0;
    for (; children; children &= children - 1) {
        uint32_t child = (uint32_t)__builtin_ctz(children);
        bool meets = walk->is_clamped
                         ? line_meets_cell(walk, cell_child(cell, child))
                         : fabs(first + side * (step.x * (child >> 2) - step.y * (child & 3))) <= reach;
        kept |= (uint32_t)meets << child;
    }
    return kept;
}

/* The cell meets the box of the places. `entry` is its own if it is below the root. */
// NOLINTNEXTLINE(misc-no-recursion): a level for each two bits of a place
static trigon_status visit(const traversal *walk, grid_cell cell, uint32_t entry) {
    const layer_grid *grid = walk->grid;
    bool above_root = cell.bits > ROOT_CELL_BITS;
    if (cell.bits == ROOT_CELL_BITS)
        entry = grid->root[(cell.corner.y >> ROOT_CELL_BITS) * grid->frame.width +
                           (cell.corner.x >> ROOT_CELL_BITS)];
    if (!above_root && entry_kind_of(entry) == ENTRY_COVER)
        return TRIGON_OK;
    if (!above_root && entry_kind_of(entry) != ENTRY_NODE) {
        __builtin_prefetch(&grid->leaves[entry_index(entry)]);
        return VECTOR_PUSH(walk->context, walk->entries, entry);
    }
    const uint32_t *below = above_root ? NULL : grid->nodes[entry_index(entry)].children;
    uint32_t children = children_in_box(walk, cell), covers = 0;
    for (uint32_t child = 0; below && child < CELL_CHILDREN; child++)
        covers |= (uint32_t)(entry_kind_of(below[child]) == ENTRY_COVER) << child;
    for (children = children_on_line(walk, cell, children & ~covers); children; children &= children - 1) {
        uint32_t child = (uint32_t)__builtin_ctz(children);
        TRY(visit(walk, cell_child(cell, child), below ? below[child] : 0));
    }
    return context_spend(walk->context, CELL_CHILDREN);
}

/* Most short segments pass only root cells that no ring comes near. */
static bool is_among_covers(const traversal *walk) {
    uint64_t left = walk->low.x >> ROOT_CELL_BITS, columns = (walk->high.x >> ROOT_CELL_BITS) - left;
    uint64_t bottom = walk->low.y >> ROOT_CELL_BITS, rows = (walk->high.y >> ROOT_CELL_BITS) - bottom;
    if (columns > 2 || rows > 2)
        return false;
    uint32_t all = 0;
    for (uint64_t row = 0; row < 3; row++)
        for (uint64_t column = 0; column < 3; column++)
            all |=
                walk->grid
                    ->root[(bottom + MIN(row, rows)) * walk->grid->frame.width + left + MIN(column, columns)];
    return entry_kind_of(all) == ENTRY_COVER;
}

trigon_status grid_traverse(trigon_context *context, const layer_grid *grid, trigon_point from,
                            trigon_point to, index_vector *entries) {
    fixed_point start = frame_place(&grid->frame, from), end = frame_place(&grid->frame, to);
    traversal walk = {context,
                      grid,
                      from,
                      to,
                      {MIN(start.x, end.x), MIN(start.y, end.y)},
                      {MAX(start.x, end.x), MAX(start.y, end.y)},
                      .entries = entries};
    entries->count = 0;
    if (is_among_covers(&walk))
        return TRIGON_OK;
    walk.is_clamped = walk.low.x == 0 || walk.low.y == 0 ||
                      (walk.high.x >> ROOT_CELL_BITS) + 1 >= grid->frame.width ||
                      (walk.high.y >> ROOT_CELL_BITS) + 1 >= grid->frame.height;
    walk.start = fixed_point_value(start);
    walk.step = point_minus(fixed_point_value(end), walk.start);
    uint32_t bits = ROOT_CELL_BITS;
    while (((walk.low.x ^ walk.high.x) | (walk.low.y ^ walk.high.y)) >> bits)
        bits += 2;
    TRY(visit(&walk, (grid_cell){{walk.low.x >> bits << bits, walk.low.y >> bits << bits}, bits}, 0));
    index_vector_make_set(entries);
    return TRIGON_OK;
}

/* The nearest place in the cell at a column and a row of cells with 2^bits quanta a side. */
static inline fixed_point place_in_cell(fixed_point place, uint64_t x, uint64_t y, uint32_t bits) {
    uint64_t last = ((uint64_t)1 << bits) - 1;
    return (fixed_point){MIN(MAX(place.x, x << bits), x << bits | last),
                         MIN(MAX(place.y, y << bits), y << bits | last)};
}

/* The box is from `low` to `high`, both within the node's cell, which has 2^bits quanta a side. */
// NOLINTNEXTLINE(misc-no-recursion): a level for each two bits of a place
static trigon_status visit_box(const traversal *walk, uint32_t entry, uint32_t bits, fixed_point low,
                               fixed_point high) {
    while (entry_kind_of(entry) == ENTRY_NODE && ((low.x ^ high.x) | (low.y ^ high.y)) >> (bits - 2) == 0) {
        bits -= 2;
        entry = walk->grid->nodes[entry_index(entry)].children[(low.y >> bits & 3) * 4 + (low.x >> bits & 3)];
    }
    if (entry_kind_of(entry) != ENTRY_NODE)
        return entry_kind_of(entry) == ENTRY_COVER ? TRIGON_OK
                                                   : VECTOR_PUSH(walk->context, walk->entries, entry);
    const uint32_t *children = walk->grid->nodes[entry_index(entry)].children;
    bits -= 2;
    for (uint64_t y = low.y >> bits; y <= high.y >> bits; y++)
        for (uint64_t x = low.x >> bits; x <= high.x >> bits; x++)
            if (entry_kind_of(children[(y & 3) * 4 + (x & 3)]) != ENTRY_COVER)
                TRY(visit_box(walk, children[(y & 3) * 4 + (x & 3)], bits, place_in_cell(low, x, y, bits),
                              place_in_cell(high, x, y, bits)));
    return context_spend(walk->context, CELL_CHILDREN);
}

trigon_status grid_traverse_box(trigon_context *context, const layer_grid *grid, trigon_box box,
                                index_vector *entries) {
    const traversal walk = {context, grid, .entries = entries};
    fixed_point low = frame_place(&grid->frame, box.min), high = frame_place(&grid->frame, box.max);
    entries->count = 0;
    for (uint64_t y = low.y >> ROOT_CELL_BITS; y <= high.y >> ROOT_CELL_BITS; y++)
        for (uint64_t x = low.x >> ROOT_CELL_BITS; x <= high.x >> ROOT_CELL_BITS; x++) {
            uint32_t entry = grid->root[y * grid->frame.width + x];
            if (entry_kind_of(entry) != ENTRY_COVER)
                TRY(visit_box(&walk, entry, ROOT_CELL_BITS, place_in_cell(low, x, y, ROOT_CELL_BITS),
                              place_in_cell(high, x, y, ROOT_CELL_BITS)));
        }
    return TRIGON_OK;
}
