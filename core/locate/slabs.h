/* A slab for each box of the polygons' tree. Only a crowd of long slanted polygons gets them: there no grid
 * of bounded size parts the edges, and each point lies in a great many boxes. */
#ifndef TRIGON_LOCATE_SLABS_H
#define TRIGON_LOCATE_SLABS_H

#include "core/locate/outline.h"
#include "core/space/box_tree.h"
#include "core/space/slab.h"

/* Sets *slabs to an array that matches the tree's boxes, or to NULL if it would gain little. `whole` is the
 * box of all the polygons. The caller frees the array, even after a failure. */
trigon_status slabs_build(trigon_context *context, const trigon_regions *regions, const box_tree *tree,
                          trigon_box whole, slab **slabs);

#endif
