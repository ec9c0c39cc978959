/* The geometry of overlaps, from their stretches. Rounded corners can make edges cross, so the rings go
 * through an arrangement, and come out as the boundaries of its faces. */
#ifndef TRIGON_INTERSECT_CLIP_H
#define TRIGON_INTERSECT_CLIP_H

#include "core/intersect/stretches.h"

/* Starts as zeros but for the first two. */
typedef struct clip_builder {
    trigon_context *context;
    const ground_map *output; /* NULL, or a map through which every point goes */
    point_vector points, path_points;
    index_vector ring_starts, polygon_starts, region_starts, path_starts, feature_paths;
    /* Scratch. */
    stretch_vector loose;
    point_vector rings;
    index_vector starts, face, boundaries;
    arrangement arrangement;
} clip_builder;

void clip_free(clip_builder *builder);
/* Adds one overlap. `is_simple` says that the boundary is a simple ring's edges, in the ring's order. */
trigon_status clip_add(clip_builder *builder, const stretch *stretches, size_t count, bool is_simple);
/* Moves the arrays out. */
trigon_features clip_take(clip_builder *builder, size_t count);

#endif
