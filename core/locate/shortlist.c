#include "core/locate/shortlist.h"

trigon_status shortlist_build(trigon_context *context, const outline_set *set, box_tree *tree) {
    SCOPED trigon_box *boxes = NULL;
    TRY(ALLOCATE(context, &boxes, set->polygon_count));
    for (uint32_t i = 0; i < set->polygon_count; i++)
        boxes[i] = outline_box(set, i);
    return box_tree_build(context, boxes, set->polygon_count, tree);
}

static void insert_in_order(uint32_t *polygons, size_t count, uint32_t polygon) {
    for (; count > 0 && polygons[count - 1] > polygon; count--)
        polygons[count] = polygons[count - 1];
    polygons[count] = polygon;
}

/* Up to BOX_TREE_FAN boxes of a level, which share a parent. */
typedef struct {
    uint32_t level, first;
} siblings;

bool shortlist_find(const box_tree *tree, const slab *slabs, trigon_point point, uint32_t *polygons,
                    size_t *count, size_t *steps) {
    siblings pending[BOX_TREE_LEVELS * BOX_TREE_FAN];
    pending[0] = (siblings){tree->levels - 1, 0};
    *count = 0;
    for (size_t depth = 1; depth > 0; *steps += BOX_TREE_FAN) {
        siblings group = pending[--depth];
        const uint32_t *starts = tree->level_starts + group.level;
        for (uint32_t i = group.first; i < group.first + BOX_TREE_FAN && starts[0] + i < starts[1]; i++) {
            if ((slabs && slab_gap(slabs[starts[0] + i], point) > 0) ||
                !box_holds(tree->boxes[starts[0] + i], point))
                continue;
            if (group.level > 0)
                pending[depth++] = (siblings){group.level - 1, i * BOX_TREE_FAN};
            else if (*count < SHORTLIST_ROOM)
                insert_in_order(polygons, (*count)++, tree->items[i]);
            else
                return false;
        }
    }
    return true;
}
