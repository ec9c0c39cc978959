/* A quadtree whose leaves list the items with a box that meets them. */
#ifndef TRIGON_DISCS_QUADTREE_H
#define TRIGON_DISCS_QUADTREE_H

#include "core/base/context.h"
#include "core/base/vector.h"
#include "core/space/box.h"

/* With a count of TRIGON_NONE, `first` is the first of four cells. Otherwise it is a place in the lists. */
typedef struct quadtree_cell {
    uint32_t first, count;
} quadtree_cell;

typedef struct quadtree {
    trigon_box box;
    const quadtree_cell *cells;
    const uint32_t *lists;
} quadtree;

typedef struct quadtree_entry {
    trigon_box box;
    uint32_t item;
} quadtree_entry;

/* Starts as zeros but for the entries, which ascend by item. An item may have several. */
typedef struct quadtree_builder {
    VECTOR(quadtree_entry) entries;
    index_vector stack;
    trigon_box box;
    VECTOR(quadtree_cell) cells;
    index_vector lists;
} quadtree_builder;

trigon_status quadtree_build(trigon_context *context, quadtree_builder *builder);
void quadtree_builder_free(quadtree_builder *builder);

/* Bit 0 of a quadrant is east, and bit 1 north. */
static inline trigon_box quadrant_of(trigon_box box, unsigned quadrant) {
    trigon_point middle = box_centre(box);
    return (trigon_box){{quadrant & 1 ? middle.x : box.min.x, quadrant & 2 ? middle.y : box.min.y},
                        {quadrant & 1 ? box.max.x : middle.x, quadrant & 2 ? box.max.y : middle.y}};
}

/* The leaf of a point. Its items ascend. NaN gets an empty one. */
static inline quadtree_cell quadtree_find(const quadtree *tree, trigon_point point) {
    trigon_box box = tree->box;
    quadtree_cell cell = box_holds(box, point) ? *tree->cells : (quadtree_cell){0, 0};
    while (cell.count == TRIGON_NONE) {
        trigon_point middle = box_centre(box);
        unsigned quadrant = (unsigned)(point.x >= middle.x) | (unsigned)(point.y >= middle.y) << 1;
        box = quadrant_of(box, quadrant);
        cell = tree->cells[cell.first + quadrant];
    }
    return cell;
}

#endif
