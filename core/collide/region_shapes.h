/* The regions that one call has cut into convex cells. Threads add to it without a lock; two may then cut the
 * same region, and both get the same cells. */
#ifndef TRIGON_COLLIDE_REGION_SHAPES_H
#define TRIGON_COLLIDE_REGION_SHAPES_H

#include "core/collide/pair.h"

typedef struct region_shape {
    struct region_shape *next;
    uint32_t number;
    trigon_shape *shape;
    placed_body placed;
} region_shape;

/* A hash table with chains. Zeros are valid to free. */
typedef struct region_shapes {
    _Atomic(region_shape *) *chains;
    size_t count;
} region_shapes;

/* `bodies` is how many will be swept. */
trigon_status region_shapes_create(trigon_context *context, size_t bodies, region_shapes *table);
void region_shapes_free(region_shapes *table);

/* Gives one of `regions` as a body that stands still, and lasts as long as the table. `number` names it. */
trigon_status region_shapes_find(trigon_context *context, const region_shapes *table, trigon_regions regions,
                                 uint32_t region, uint32_t number, moving_body *body);

#endif
