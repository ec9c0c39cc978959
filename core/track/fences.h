/* The regions that a track is followed through, which may lie in several indexes. */
#ifndef TRIGON_TRACK_FENCES_H
#define TRIGON_TRACK_FENCES_H

#include "core/locate/index.h"
#include "core/space/plane.h"

typedef struct fence_source {
    index_view view;
    uint32_t first;       /* its regions are the fences from this one on */
    const uint64_t *keys; /* that order its regions among all; NULL for their own order */
} fence_source;

/* Owns nothing. */
typedef struct fence_set {
    const fence_source *sources; /* ascending, from fence 0 */
    size_t count;
    const ground_map *ground; /* NULL, or the projection through which metres are measured */
} fence_set;

static inline const fence_source *fences_source(const fence_set *fences, uint32_t fence) {
    const fence_source *source = fences->sources;
    for (size_t count = fences->count; count > 1; count -= count / 2)
        source += source[count / 2].first <= fence ? count / 2 : 0;
    return source;
}

static inline uint64_t fences_key(const fence_set *fences, uint32_t fence) {
    const fence_source *source = fences_source(fences, fence);
    return source->keys ? source->keys[fence - source->first] : fence;
}

/* A place on a leg, which is the segment between two fixes. Its share runs from 0 to 1. */
typedef struct leg_place {
    double share;
    trigon_point at;
} leg_place;

static inline leg_place leg_place_at(trigon_segment leg, double share) {
    return (leg_place){share, share == 1 ? leg.to : point_between(leg.from, leg.to, share)};
}

/* A closed part of a leg that lies in a fence. */
typedef struct passage {
    uint32_t fence;
    bool holds_end; /* exactly; a share of 1 may be a rounded one */
    leg_place first, last;
} passage;

typedef VECTOR(passage) passage_vector;

#endif
