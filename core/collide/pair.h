/* How two whole bodies meet during a step. */
#ifndef TRIGON_COLLIDE_PAIR_H
#define TRIGON_COLLIDE_PAIR_H

#include "core/collide/encounter.h"
#include "core/collide/push.h"
#include "core/exact/coordinates.h"

/* The options of a call, and one thread's scratch. */
typedef struct pair_room {
    encounter passing;
    push_room push;
    uint64_t push_steps;
} pair_room;

/* Refuses a bad `within`. */
trigon_status pair_check_options(trigon_context *context, const trigon_sweep_options *options);
pair_room pair_room_make(trigon_context *context, const trigon_sweep_options *options);
void pair_room_free(pair_room *room);

/* A body as it was given, and as it stands at the start. */
typedef struct moving_body {
    trigon_body given;
    const placed_body *placed;
    trigon_point translation;
} moving_body;

/* The translation of a body, flushed; zero if there are none. One out of range is TRIGON_BAD_ARGUMENT. */
trigon_status pair_read_translation(trigon_context *context, const trigon_sweep_options *options, size_t body,
                                    trigon_point *translation);

/* Where a ray ends. That is rounded as a vertex is, so a ray that starts there leaves no gap. */
static inline trigon_point ray_end(trigon_point start, trigon_point translation) {
    return point_flush(point_along(start, translation, 1));
}

/* The move of a body past something that stands still. */
directed_line pair_move_of(const moving_body *body);

trigon_status pair_sweep(pair_room *room, const moving_body *a, const moving_body *b, pair_hit *hit);

#endif
