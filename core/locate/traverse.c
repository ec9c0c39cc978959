/* Cells are ruled out by the box of the segment's places, and then by its line in the plane itself, since its
 * ends may lie far outside the frame, where places are clamped. */
#include "core/locate/traverse.h"
#include "core/exact/predicates.h"

typedef struct {
    trigon_context *context;
    const layer_grid *grid;
    trigon_point from, to;
    fixed_point low, high; /* the box of their places */
    index_vector *entries;
    bool is_box;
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
                (walk->is_box || left == right || bottom == top || line_meets_cell(walk, child)))
                TRY(visit(walk, child, below));
        }
    return context_spend(walk->context, CELL_CHILDREN);
}

trigon_status grid_traverse(trigon_context *context, const layer_grid *grid, trigon_point from,
                            trigon_point to, bool is_box, index_vector *entries) {
    trigon_box box = box_of_segment(from, to);
    traversal walk = {
        context, grid,  from, to, frame_place(&grid->frame, box.min), frame_place(&grid->frame, box.max),
        entries, is_box};
    uint32_t bits = ROOT_CELL_BITS;
    while (((walk.low.x ^ walk.high.x) | (walk.low.y ^ walk.high.y)) >> bits)
        bits += 2;
    entries->count = 0;
    TRY(visit(&walk, (grid_cell){{walk.low.x >> bits << bits, walk.low.y >> bits << bits}, bits}, 0));
    index_vector_make_set(entries);
    return TRIGON_OK;
}
