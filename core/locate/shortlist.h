/* Narrowing a long list of polygons by their boxes. Lists grow long where the grid cannot divide further, as
 * when one region lies so far off that all the others share a cell. */
#ifndef TRIGON_LOCATE_SHORTLIST_H
#define TRIGON_LOCATE_SHORTLIST_H

#include "core/locate/outline.h"
#include "core/space/box_tree.h"
#include "core/space/slab.h"

enum {
    /* A list of more polygons than this is worth a search. */
    LONG_LIST = 256,
    LONG_LIST_WITH_SLABS = 16,
    SHORTLIST_ROOM = 32
};

/* Builds a tree whose items are the polygons. It must be freed even after a failure. */
trigon_status shortlist_build(trigon_context *context, const outline_set *set, box_tree *tree);

/* Writes the polygons whose boxes, and slabs if there are any, hold a flushed point, ascending, and their
 * number. Returns false instead if there are more than SHORTLIST_ROOM. Allocates nothing, and adds the work
 * done to *steps. */
bool shortlist_find(const box_tree *tree, const slab *slabs, trigon_point point, uint32_t *polygons,
                    size_t *count, size_t *steps);

#endif
