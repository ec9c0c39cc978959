/* Layers and points that are hard to locate, and a comparison of every kind of query with brute force. */
#ifndef TRIGON_TESTS_LOCATING_H
#define TRIGON_TESTS_LOCATING_H

#include "tests/core/support/shapes.h"
#include "trigon/locate.h"

/* Ends the ring, its polygon and its region. */
void locating_end_region(shapes *set);
void locating_add_circle(shapes *set, trigon_point centre, double radius, uint32_t points);
/* One ring of tall thin teeth, slanted by `lean` of their height. */
shapes locating_comb(uint32_t teeth, double lean);
/* Thin parallelograms side by side, a region each, that cross a square of this side from corner to corner.
 * Some are shorter, and some touch the next. */
shapes locating_strips(random_source *source, trigon_point corner, double side, uint32_t count);
/* Concentric regular polygons, a region each, in random order. */
shapes locating_nest(random_source *source, uint32_t regions, uint32_t points);
/* Stars of eight points or more strewn over a square, a region each. Some overlap, and some have a hole. */
shapes locating_fences(random_source *source, trigon_point corner, uint32_t regions, uint32_t points);

/* Fails the test unless the layer can be prepared. */
trigon_index *locating_prepare(trigon_context *context, const shapes *set);

/* Points on the set's vertices and edges, between its vertices, level with them, and from one ulp to an
 * edge's length away from all those. The set needs a point. The caller frees them. */
trigon_point *locating_points(random_source *source, const shapes *set, size_t count);

/* How often the oracle gave each rational_place, so that a test can show that it met them all. */
typedef struct locating_tally {
    size_t places[3];
} locating_tally;

/* A random bit for each region. The caller frees them. */
uint64_t *locating_mask(random_source *source, uint32_t regions);

/* Checks first and all matches, with and without boundaries, triangles and a mask, on every path that this
 * processor has. */
void locating_check(trigon_context *context, const trigon_index *index, const shapes *set,
                    const trigon_point *points, size_t count, locating_tally *tally);

#endif
