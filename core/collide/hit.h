/* How a pair of bodies meets or nearly meets, and lists of such pairs. */
#ifndef TRIGON_COLLIDE_HIT_H
#define TRIGON_COLLIDE_HIT_H

#include "core/base/vector.h"
#include "core/collide/convex.h"
#include "trigon/collide.h"

/* A pair that is APART is a near miss if its distance is above 0, and otherwise no hit at all. */
typedef struct pair_hit {
    relation kind;
    double time, distance;
    trigon_contact contact; /* these two only if contacts were asked for */
    trigon_segment closest;
} pair_hit;

static inline bool hit_is_listed(const pair_hit *hit) {
    return hit->kind != APART || hit->distance > 0;
}

/* Which arrays of a trigon_hits are wanted. */
typedef struct hit_columns {
    bool times, distances, contacts;
} hit_columns;

/* What one task has found. Starts as zeros. */
typedef struct hit_list {
    VECTOR(trigon_collision) pairs;
    VECTOR(double) times, distances;
    VECTOR(trigon_contact) contacts;
    VECTOR(trigon_segment) closest;
} hit_list;

typedef VECTOR(hit_list) hit_lists;

trigon_status hit_lists_create(trigon_context *context, size_t count, hit_lists *lists);
void hit_lists_free(hit_lists *lists);
trigon_status hit_list_add(trigon_context *context, hit_list *list, hit_columns columns, uint32_t a,
                           uint32_t b, const pair_hit *hit);

/* Some neighbouring hits of one list. */
typedef struct hit_run {
    size_t list, first, count;
} hit_run;

/* Joins the lists in order or, if `runs` is not NULL, in the order of those, which must hold every hit once.
 */
trigon_status hit_lists_join(trigon_context *context, const hit_lists *lists, const hit_run *runs,
                             size_t run_count, hit_columns columns, trigon_hits *hits);

#endif
