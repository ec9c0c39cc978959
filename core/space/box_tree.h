/* A packed Hilbert R-tree, for finding the boxes that meet a box. Immutable once built, so threads may share
 * it. */
#ifndef TRIGON_SPACE_BOX_TREE_H
#define TRIGON_SPACE_BOX_TREE_H

#include "core/base/vector.h"
#include "core/space/box.h"

enum {
    BOX_TREE_FAN = 8,
    BOX_TREE_LEVELS = 12
};

/* Level 0 holds the items' boxes along a Hilbert curve. Box i of a higher level encloses boxes
 * i x BOX_TREE_FAN and on of the level below. The top level has at most BOX_TREE_FAN boxes. */
typedef struct box_tree {
    trigon_box *boxes;
    uint32_t *items; /* the caller's index of each box of level 0 */
    uint32_t levels;
    uint32_t level_starts[BOX_TREE_LEVELS + 1];
} box_tree;

/* Copies the boxes, which may be empty ones. The tree must be freed even after a failure. */
trigon_status box_tree_build(trigon_context *context, const trigon_box *boxes, size_t count, box_tree *tree);
/* How many boxes the tree of `count` items has. */
size_t box_tree_size(size_t count);
void box_tree_free(box_tree *tree);

/* Replaces `found` with the items whose boxes meet `box`, in an order that depends only on the tree. */
trigon_status box_tree_find(trigon_context *context, const box_tree *tree, trigon_box box,
                            index_vector *found);

/* The same for the items whose boxes meet the segment ab, which are far fewer if it is long and slanted. */
trigon_status box_tree_find_along(trigon_context *context, const box_tree *tree, trigon_point a,
                                  trigon_point b, index_vector *found);

#endif
