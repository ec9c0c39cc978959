#include "core/discs/quadtree.h"

enum {
    SHORT_LIST = 6,
    MOST_DEPTH = 48,
    /* The lists hold each entry at most this many times on average. */
    MOST_COPIES = 24
};

/* A split that multiplies a cell's entries by more than this parts too few of them. */
#define MOST_GROWTH 2.8

/* A cell's entries are the top of the stack, from `start` on. */
typedef struct {
    size_t cell, start, depth;
    trigon_box box;
    double room; /* its share of the lists */
} open_cell;

static trigon_status make_leaf(trigon_context *context, quadtree_builder *builder, open_cell open) {
    index_vector *lists = &builder->lists;
    size_t first = lists->count;
    for (size_t i = open.start; i < builder->stack.count; i++) {
        uint32_t item = builder->entries.items[builder->stack.items[i]].item;
        if (lists->count == first || lists->items[lists->count - 1] != item)
            TRY(VECTOR_PUSH(context, lists, item));
    }
    builder->cells.items[open.cell] = (quadtree_cell){(uint32_t)first, (uint32_t)(lists->count - first)};
    return TRIGON_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it
static trigon_status fill_cell(trigon_context *context, quadtree_builder *builder, open_cell open) {
    index_vector *stack = &builder->stack;
    size_t end = stack->count, count = end - open.start, total = 0;
    if (count <= SHORT_LIST || open.depth == MOST_DEPTH)
        return make_leaf(context, builder, open);
    trigon_point middle = box_centre(open.box);
    for (size_t i = open.start; i < end; i++) {
        trigon_box box = builder->entries.items[stack->items[i]].box;
        total += (size_t)((box.min.x <= middle.x) + (box.max.x >= middle.x)) *
                 (size_t)((box.min.y <= middle.y) + (box.max.y >= middle.y));
    }
    TRY(context_spend(context, count));
    if ((double)total > lesser(open.room, MOST_GROWTH * (double)count))
        return make_leaf(context, builder, open);
    size_t first = builder->cells.count;
    builder->cells.items[open.cell] = (quadtree_cell){(uint32_t)first, TRIGON_NONE};
    TRY(VECTOR_RESERVE(context, &builder->cells, first + 4));
    TRY(VECTOR_RESERVE(context, stack, end + count));
    builder->cells.count += 4;
    for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
        trigon_box box = quadrant_of(open.box, quadrant);
        size_t top = end;
        for (size_t i = open.start; i < end; i++) {
            stack->items[top] = stack->items[i];
            top += boxes_meet(builder->entries.items[stack->items[i]].box, box);
        }
        stack->count = top;
        double room = open.room * (double)(top - end) / (double)total;
        TRY(fill_cell(context, builder, (open_cell){first + quadrant, end, open.depth + 1, box, room}));
    }
    return TRIGON_OK;
}

trigon_status quadtree_build(trigon_context *context, quadtree_builder *builder) {
    trigon_box *box = &builder->box;
    *box = BOX_EMPTY;
    for (uint32_t i = 0; i < builder->entries.count; i++) {
        *box = box_union(*box, builder->entries.items[i].box);
        TRY(VECTOR_PUSH(context, &builder->stack, i));
    }
    /* Cells are square, so that discs in a row are parted too. */
    if (builder->entries.count > 0) {
        double side = greater(box->max.x - box->min.x, box->max.y - box->min.y);
        *box = box_add(*box, (trigon_point){box->min.x + side, box->min.y + side});
    }
    TRY(VECTOR_PUSH(context, &builder->cells, (quadtree_cell){0, 0}));
    return fill_cell(context, builder,
                     (open_cell){0, 0, 0, *box, MOST_COPIES * (double)builder->entries.count});
}

void quadtree_builder_free(quadtree_builder *builder) {
    VECTOR_FREE(&builder->entries);
    VECTOR_FREE(&builder->stack);
    VECTOR_FREE(&builder->cells);
    VECTOR_FREE(&builder->lists);
}
