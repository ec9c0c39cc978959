/* The cache of prepared triangles. A segment earns them by answering more points than it has vertices. They
 * are built in the background, share the cache with other prepared objects, and change no answer. */
#ifndef TRIGON_API_SEGMENTS_TRIANGLES_H
#define TRIGON_API_SEGMENTS_TRIANGLES_H

#include "api/catalog/segments/segment.h"

typedef struct cached_triangles {
    shared_object shared;
    segment_manager *manager;
    triangle_grid *grid;
} cached_triangles;

/* Returns a reference to the triangles to locate `count` points with; or NULL, and counts the points. */
cached_triangles *triangles_find(layer_segment *segment, size_t count);

static inline void triangles_release(cached_triangles **triangles) {
    shared_release((shared_object *)*triangles);
}

/* Builds them for one segment that has earned them, if there is room. Returns false if none is waiting. */
bool triangles_build_next(trigon_context *context, segment_manager *manager);

#endif
