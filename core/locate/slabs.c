#include "core/locate/slabs.h"
#include "core/locate/batch.h"

/* Slabs are kept if a point lies in more boxes than this on average, and they rule out three in four. */
#define CROWDED 16

static double area_of(trigon_box box) {
    return box.min.x <= box.max.x ? (box.max.x - box.min.x) * (box.max.y - box.min.y) : 0;
}

static trigon_point farthest_from(trigon_point start, const trigon_point *points, size_t count) {
    trigon_point farthest = start;
    for (const trigon_point *point = points; point < points + count; point++)
        if (point_distance_squared(start, *point) > point_distance_squared(start, farthest))
            farthest = *point;
    return farthest;
}

static slab add_polygon(slab band, const trigon_regions *regions, uint32_t polygon) {
    uint32_t start = polygon_start(regions, polygon);
    return slab_add(band, regions->points + start, polygon_start(regions, polygon + 1) - start);
}

/* Runs along two points that are nearly the polygon's farthest apart. */
static slab slab_of_polygon(const trigon_regions *regions, uint32_t polygon) {
    const trigon_point *points = regions->points + polygon_start(regions, polygon);
    size_t count = polygon_start(regions, polygon + 1) - polygon_start(regions, polygon);
    trigon_point one = count ? farthest_from(*points, points, count) : (trigon_point){0, 0};
    return add_polygon(slab_along(point_minus(farthest_from(one, points, count), one)), regions, polygon);
}

/* A parent runs along the polygon in the middle of its own. */
static trigon_status fill_parents(trigon_context *context, const trigon_regions *regions,
                                  const box_tree *tree, slab *slabs) {
    size_t polygons = tree->level_starts[1], span = 1;
    for (uint32_t level = 1; level < tree->levels; level++) {
        span *= BOX_TREE_FAN;
        for (size_t first = 0; first < polygons; first += span) {
            size_t end = first + span < polygons ? first + span : polygons;
            slab band = {slabs[(first + end) / 2].normal, INFINITY, -INFINITY};
            for (size_t i = first; i < end; i++)
                band = add_polygon(band, regions, tree->items[i]);
            slabs[tree->level_starts[level] + first / span] = band;
        }
        TRY(context_spend(context, polygon_start(regions, (uint32_t)polygons)));
    }
    return TRIGON_OK;
}

trigon_status slabs_build(trigon_context *context, const trigon_regions *regions, const box_tree *tree,
                          trigon_box whole, slab **slabs) {
    *slabs = NULL;
    uint32_t polygons = tree->level_starts[1];
    double in_boxes = 0, in_slabs = 0;
    for (uint32_t i = 0; i < polygons; i++)
        in_boxes += area_of(tree->boxes[i]);
    if (in_boxes <= CROWDED * area_of(whole))
        return TRIGON_OK;
    TRY(ALLOCATE(context, slabs, tree->level_starts[tree->levels]));
    for (uint32_t i = 0; i < polygons; i++) {
        slab band = (*slabs)[i] = slab_of_polygon(regions, tree->items[i]);
        trigon_box box = tree->boxes[i];
        if (area_of(box) > 0)
            in_slabs +=
                lesser(area_of(box), (band.high - band.low) * point_length(point_minus(box.max, box.min)));
    }
    if (4 * in_slabs < in_boxes)
        return fill_parents(context, regions, tree, *slabs);
    trigon_memory_free(TAKE(*slabs));
    return TRIGON_OK;
}
