#include "core/space/box_tree.h"
#include "core/exact/predicates.h"
#include "core/space/box_mask.h"
#include "core/space/hilbert.h"

static trigon_status sort_items(trigon_context *context, const trigon_box *boxes, size_t count,
                                uint32_t *items) {
    for (uint32_t item = 0; item < count; item++)
        items[item] = item;
    if (count <= BOX_TREE_FAN)
        return TRIGON_OK;
    SCOPED trigon_point *centres = NULL;
    TRY(ALLOCATE(context, &centres, count));
    for (size_t i = 0; i < count; i++)
        centres[i] = boxes[i].min.x <= boxes[i].max.x ? box_centre(boxes[i]) : (trigon_point){0, 0};
    return hilbert_sort(context, centres, items, count);
}

trigon_status box_tree_build(trigon_context *context, const trigon_box *boxes, size_t count, box_tree *tree) {
    *tree = (box_tree){0};
    uint32_t *starts = tree->level_starts;
    for (size_t size = count;; size = (size + BOX_TREE_FAN - 1) / BOX_TREE_FAN) {
        starts[tree->levels + 1] = starts[tree->levels] + (uint32_t)size;
        tree->levels++;
        if (size <= BOX_TREE_FAN)
            break;
    }
    TRY(ALLOCATE(context, &tree->items, count));
    TRY(sort_items(context, boxes, count, tree->items));
    TRY(ALLOCATE(context, &tree->boxes, starts[tree->levels]));
    for (size_t i = 0; i < count; i++)
        tree->boxes[i] = boxes[tree->items[i]];
    for (uint32_t level = 1; level < tree->levels; level++)
        for (uint32_t child = 0; child < starts[level] - starts[level - 1]; child++) {
            trigon_box *parent = &tree->boxes[starts[level] + child / BOX_TREE_FAN];
            *parent =
                box_union(child % BOX_TREE_FAN ? *parent : BOX_EMPTY, tree->boxes[starts[level - 1] + child]);
        }
    return TRIGON_OK;
}

size_t box_tree_size(size_t count) {
    size_t total = count;
    for (; count > BOX_TREE_FAN; total += count)
        count = (count + BOX_TREE_FAN - 1) / BOX_TREE_FAN;
    return total;
}

void box_tree_free(box_tree *tree) {
    trigon_memory_free(tree->boxes);
    trigon_memory_free(tree->items);
    *tree = (box_tree){0};
}

/* `line` is NULL, or two points of a line that the boxes must meet as well. */
static inline trigon_status search(trigon_context *context, const box_tree *tree, trigon_box box,
                                   const trigon_point *line, index_vector *found) {
    struct {
        uint32_t level, first;
    } pending[BOX_TREE_LEVELS * BOX_TREE_FAN];
    pending[0].level = tree->levels - 1;
    pending[0].first = 0;
    size_t depth = 1, steps = 0;
    found->count = 0;
    for (; depth > 0; steps += BOX_TREE_FAN) {
        depth--;
        uint32_t level = pending[depth].level, first = pending[depth].first;
        const trigon_box *boxes = tree->boxes + tree->level_starts[level];
        uint32_t size = tree->level_starts[level + 1] - tree->level_starts[level];
        uint32_t hits = first + BOX_TREE_FAN <= size ? boxes_meeting(boxes + first, BOX_TREE_FAN, box)
                                                     : boxes_meeting(boxes + first, size - first, box);
        for (; hits; hits &= hits - 1) {
            uint32_t i = first + (uint32_t)__builtin_ctz(hits);
            if (line && !line_meets_box(line[0], line[1], boxes[i]))
                continue;
            if (level == 0) {
                TRY(VECTOR_PUSH(context, found, tree->items[i]));
            } else {
                pending[depth].level = level - 1;
                pending[depth++].first = i * BOX_TREE_FAN;
            }
        }
    }
    return context_spend(context, steps);
}

trigon_status box_tree_find(trigon_context *context, const box_tree *tree, trigon_box box,
                            index_vector *found) {
    return search(context, tree, box, NULL, found);
}

trigon_status box_tree_find_along(trigon_context *context, const box_tree *tree, trigon_point a,
                                  trigon_point b, index_vector *found) {
    return search(context, tree, box_of_segment(a, b), (const trigon_point[]){a, b}, found);
}
