/* One feature, or one disc's outline, made ready for the edge search. Making the next reuses its memory. */
#ifndef TRIGON_INTERSECT_FEATURE_H
#define TRIGON_INTERSECT_FEATURE_H

#include "core/arrangement/arrangement.h"
#include "core/locate/index.h"
#include "trigon/intersect.h"

/* A feature's points: those of its rings, and those of its paths. */
typedef struct {
    const trigon_point *points;
    size_t count;
} point_span;

static inline point_span ring_points(const trigon_regions *regions, size_t feature) {
    if (!regions->region_starts)
        return (point_span){0};
    const uint32_t *polygons = regions->region_starts + feature;
    uint32_t start = regions->ring_starts[regions->polygon_starts[polygons[0]]];
    uint32_t count = regions->ring_starts[regions->polygon_starts[polygons[1]]] - start;
    return (point_span){count ? regions->points + start : NULL, count};
}

static inline point_span path_points(const trigon_features *features, size_t feature) {
    if (!features->feature_paths)
        return (point_span){0};
    const uint32_t *paths = features->feature_paths + feature, *starts = features->path_starts;
    uint32_t count = starts[paths[1]] - starts[paths[0]];
    return (point_span){count ? features->path_points + starts[paths[0]] : NULL, count};
}

/* Its index has two regions. The second has one polygon, whose rings are the paths and so are not closed. */
enum {
    FEATURE_AREA,
    FEATURE_PATHS
};

/* Starts as zeros. Points are flushed, and none is repeated but to close a ring. */
typedef struct prepared_feature {
    point_vector points;
    index_vector ring_starts, polygon_starts;
    uint32_t region_starts[3];
    uint32_t window; /* the polygon outside which nothing counts, or TRIGON_NONE */
    trigon_box box;
    /* If the area is known to be one ring that does not meet itself, the side that its inside is on; or 0. */
    unsigned simple_side;
    bool is_indexed;
    flat_index index; /* it has no grid */
    VECTOR(outline_chain) chains;
    VECTOR(trigon_box) boxes;
    VECTOR(outline_polygon) polygons;
    index_vector polygon_regions;
    VECTOR(uint8_t) ring_sides;
} prepared_feature;

void feature_free(prepared_feature *feature);

/* To make one: begin, add polygons, end the area, add paths, and end. Points must be in range. */
trigon_status feature_begin(trigon_context *context, prepared_feature *feature);
trigon_status feature_add_chain(trigon_context *context, prepared_feature *feature,
                                const trigon_point *points, size_t count, bool is_ring);
trigon_status feature_end_polygon(trigon_context *context, prepared_feature *feature);
/* `window` is NULL, or a box to cut the whole feature to. */
trigon_status feature_end_area(trigon_context *context, prepared_feature *feature, const trigon_box *window);
trigon_status feature_end(trigon_context *context, prepared_feature *feature);

/* Makes `index` valid, if it is not yet. */
trigon_status feature_index(trigon_context *context, prepared_feature *feature);
/* Sets simple_side and the rings' sides where it can, and adds the area's warnings under `number`. */
trigon_status feature_examine(trigon_context *context, prepared_feature *feature, uint32_t number,
                              arrangement *scratch, trigon_warnings *warnings);

/* The first ring of a region, or the end of all rings for the one after the last. */
static inline uint32_t feature_first_ring(const prepared_feature *feature, uint32_t region) {
    return feature->polygon_starts.items[feature->region_starts[region]];
}

/* The area of a ring in the plane, and its box, if it is quick to see that the ring is star-shaped; or else
 * 0. The points need not have been checked. */
double star_area(const trigon_point *points, size_t count, trigon_box *box);

#endif
