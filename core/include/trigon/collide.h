/* Whether shapes meet, decided exactly, as they stand or as they move; how far apart they are; and the
 * shortest move that separates them. */
#ifndef TRIGON_COLLIDE_H
#define TRIGON_COLLIDE_H

#include "trigon/locate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The steps that the search for one pair's shortest push may take, unless the options say otherwise. */
#define TRIGON_PUSH_STEPS 50000000

/* A borrowed view of lines and points: path k is points[starts[k]] up to points[starts[k + 1]]. A path of one
 * point is that point. Offsets need not begin at 0. */
typedef struct trigon_paths {
    const trigon_point *points;
    const uint32_t *starts;
    size_t count;
} trigon_paths;

/* Polygons, lines and points, cut into convex pieces. Immutable, so any number of threads may share one. */
typedef struct trigon_shape trigon_shape;

/* Working memory that makes many small shapes cheap. One thread uses it at a time. */
typedef struct trigon_shape_maker trigon_shape_maker;

trigon_status trigon_shape_maker_create(trigon_context *context, trigon_shape_maker **maker);
/* NULL is fine. */
void trigon_shape_maker_destroy(trigon_shape_maker *maker);

/* Copies and prepares the union of all the regions and paths, in about n log n time. Either may be all zeros.
 * The caller owns the one reference to *shape. */
trigon_status trigon_shape_create(trigon_context *context, trigon_shape_maker *maker,
                                  const trigon_regions *regions, const trigon_paths *paths,
                                  trigon_shape **shape);
/* Reference counting, thread-safe. Releasing NULL is fine. */
trigon_shape *trigon_shape_retain(trigon_shape *shape);
void trigon_shape_release(trigon_shape *shape);
/* All the bytes that the shape holds. */
size_t trigon_shape_bytes(const trigon_shape *shape);
/* Adds the repairs that the shape's polygons needed to `warnings`, under the number `region`. */
void trigon_shape_add_warnings(const trigon_shape *shape, uint32_t region, trigon_warnings *warnings);

/* A shape, or a disc if `shape` is NULL, turned counter-clockwise about the origin and then moved. That
 * rounds each vertex, or the centre; answers are exact for the rounded ones. */
typedef struct trigon_body {
    const trigon_shape *shape;
    trigon_point centre;
    double radius; /* of the disc; the trigon_sweep functions also round a shape by it */
    trigon_point position;
    double angle; /* radians */
} trigon_body;

/* All zeros are the defaults. */
typedef struct trigon_collide_options {
    const uint32_t *pairs; /* two bodies' indices for each pair to test; NULL tests all */
    size_t pair_count;
    bool contacts;
    size_t collision_limit; /* more collisions are TRIGON_TOO_LARGE; 0 is no limit */
    uint64_t push_steps;    /* 0 is TRIGON_PUSH_STEPS */
} trigon_collide_options;

typedef struct trigon_collision {
    uint32_t a, b;
    bool touching; /* the shapes meet but their interiors do not */
} trigon_collision;

/* Moving b by depth x normal ends the overlap of the whole shapes. Shapes that touch have a depth of 0. */
typedef struct trigon_contact {
    double depth;
    trigon_point normal; /* of length 1 */
    trigon_point point;  /* in both shapes as they stand, to within rounding */
    bool minimal;        /* no shorter move does; false only if the search ran out of steps */
} trigon_contact;

typedef struct trigon_collisions {
    size_t count;
    trigon_collision *items;
    trigon_contact *contacts; /* one for each collision if they were asked for, or NULL */
} trigon_collisions;

/* Lists the given pairs that meet, in their order, or else every pair that does, sorted, with a < b.
 *
 * A bad radius, angle or position is TRIGON_BAD_ARGUMENT, and a vertex moved out of range
 * TRIGON_BAD_COORDINATE, with the body's index as the error's region. A pair with a bad index, or with one
 * body twice, is TRIGON_BAD_ARGUMENT with the pair's index as the error's vertex.
 * The caller frees *collisions, which is empty after a failure. Uses the context's executor. */
trigon_status trigon_collide(trigon_context *context, const trigon_body *bodies, size_t count,
                             trigon_collide_options options, trigon_collisions *collisions);
void trigon_collisions_free(trigon_collisions *collisions);

/* Lists the regions that each body meets, boundaries included. More than match_limit matches in all are
 * TRIGON_TOO_LARGE. The caller frees *matches, which is empty after a failure.
 * Uses the context's executor. */
trigon_status trigon_collide_regions(trigon_context *context, const trigon_index *index,
                                     const trigon_body *bodies, size_t count, size_t match_limit,
                                     trigon_matches *matches);

/* All zeros are the defaults. */
typedef struct trigon_sweep_options {
    /* NULL, or how far each body moves during the step. A single point that moves is a ray. Past something
     * that stands still, its end is rounded as a vertex is; no other move is rounded. */
    const trigon_point *translations;
    double within; /* pairs that miss by no more than this are listed too */
    bool contacts;
    size_t hit_limit;    /* more hits are TRIGON_TOO_LARGE; 0 is no limit */
    uint64_t push_steps; /* 0 is TRIGON_PUSH_STEPS */
    /* For trigon_sweep only, as in trigon_collide_options. */
    const uint32_t *pairs;
    size_t pair_count;
    /* For trigon_sweep_regions only. */
    bool exclude_boundary; /* leaves out the pairs that only touch */
    /* Keeps each body's first hit or, if it meets nothing, its nearest miss. With translations, it passes
     * over pairs that only touch. */
    bool first;
} trigon_sweep_options;

/* Each array is NULL or has an item for each pair. Which pairs are listed, and which only touch, is exact.
 * The numbers are rounded. */
typedef struct trigon_hits {
    size_t count;
    trigon_collision *pairs; /* `touching` if they meet, but their interiors never do */
    /* With translations, from 0 to 1: when the interiors begin to overlap; or else when the bodies first
     * touch; or else when they first come closest. */
    double *times;
    double *distances; /* if `within` is above 0: the least during the step, which is 0 just if they meet */
    /* If they were asked for: each as it is at that time, with the normal from a to b. The depth is 0 unless
     * the bodies overlap at the start. For a miss, the point is the closest of a. */
    trigon_contact *contacts;
    trigon_segment *closest; /* with both of those: from the closest point of a to that of b */
} trigon_hits;

/* As trigon_collide, for bodies that may be rounded, move or nearly meet. A translation or `within` that is
 * out of range is TRIGON_BAD_ARGUMENT. The caller frees *hits, which is empty after a failure. Uses the
 * context's executor. */
trigon_status trigon_sweep(trigon_context *context, const trigon_body *bodies, size_t count,
                           trigon_sweep_options options, trigon_hits *hits);

/* The same between regions and bodies: a is the region, and b the body. Hits are in order of body, then of
 * time, then of region. A point, or a line that moves along itself, cannot pass where it has polygons on both
 * sides at once: those that close its way are not `touching`, and have a depth of 0.
 *
 * A body costs time for the edges near its path. A region is also cut into convex pieces, once in a call, if
 * a body meets a ring of it that is not clear of all others, or meets it with a line that has no radius, or
 * overlaps it at the start and contacts are asked for. */
trigon_status trigon_sweep_regions(trigon_context *context, const trigon_index *index,
                                   const trigon_body *bodies, size_t count, trigon_sweep_options options,
                                   trigon_hits *hits);
void trigon_hits_free(trigon_hits *hits);

#ifdef __cplusplus
}
#endif
#endif
