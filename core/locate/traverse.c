/* Cells are ruled out by the box of the segment's places, and then by its line in the plane itself, since its
 * ends may lie far outside the frame, where places are clamped. */
#include "core/locate/traverse.h"
#include "core/exact/predicates.h"

#include <sys/param.h>

typedef struct {
    trigon_context *context;
    const layer_grid *grid;
    trigon_point from, to;
    fixed_point low, high; /* the box of their places */
    index_vector *entries;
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

/* The cell meets the box of the places. `entry` is its own if it is below the root. */
// NOLINTNEXTLINE(misc-no-recursion): a level for each two bits of a place
static trigon_status visit(const traversal *walk, grid_cell cell, uint32_t entry) {
    const layer_grid *grid = walk->grid;
    bool above_root = cell.bits > ROOT_CELL_BITS;
    if (cell.bits == ROOT_CELL_BITS)
        entry = grid->root[(cell.corner.y >> ROOT_CELL_BITS) * grid->frame.width +
                           (cell.corner.x >> ROOT_CELL_BITS)];
    if (!above_root && entry_kind_of(entry) != ENTRY_NODE)
        return entry_kind_of(entry) == ENTRY_COVER ? TRIGON_OK
                                                   : VECTOR_PUSH(walk->context, walk->entries, entry);
    uint32_t bits = cell.bits - 2;
    uint32_t left = nearest_line(walk->low.x, cell.corner.x, bits),
             right = nearest_line(walk->high.x, cell.corner.x, bits);
    uint32_t bottom = nearest_line(walk->low.y, cell.corner.y, bits),
             top = nearest_line(walk->high.y, cell.corner.y, bits);
    for (uint32_t row = bottom; row <= top; row++)
        for (uint32_t column = left; column <= right; column++) {
            grid_cell child = cell_child(cell, 4 * row + column);
            uint32_t below = above_root ? 0 : grid->nodes[entry_index(entry)].children[4 * row + column];
            if ((above_root || entry_kind_of(below) != ENTRY_COVER) &&
                (left == right || bottom == top || line_meets_cell(walk, child)))
                TRY(visit(walk, child, below));
        }
    return context_spend(walk->context, CELL_CHILDREN);
}

trigon_status grid_traverse(trigon_context *context, const layer_grid *grid, trigon_point from,
                            trigon_point to, index_vector *entries) {
    trigon_box box = box_of_segment(from, to);
    traversal walk = {
        context, grid, from, to, frame_place(&grid->frame, box.min), frame_place(&grid->frame, box.max),
        entries};
    uint32_t bits = ROOT_CELL_BITS;
    while (((walk.low.x ^ walk.high.x) | (walk.low.y ^ walk.high.y)) >> bits)
        bits += 2;
    entries->count = 0;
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
