/* The shortest move that ends the overlap of two whole bodies. */
#ifndef TRIGON_COLLIDE_PUSH_H
#define TRIGON_COLLIDE_PUSH_H

#include "core/collide/body.h"
#include "core/collide/min_translation.h"

/* Scratch that starts as zeros. */
typedef struct push_room {
    translation_search search;
    cell_lists lists;
} push_room;

void push_room_free(push_room *room);

/* Two bodies that meet: a and then b, as given and as placed. */
typedef struct push_pair {
    const trigon_body *given[2];
    const placed_body *placed[2];
    meeting met;
} push_pair;

trigon_status push_find(trigon_context *context, push_room *room, const push_pair *pair, uint64_t step_limit,
                        trigon_contact *contact);

#endif
