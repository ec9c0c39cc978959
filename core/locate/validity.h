/* A layer's warnings. Quick tests on the outlines clear nearly all polygons, and only the rest are noded. The
 * work is limited for each polygon and region alone, so its warnings never depend on the others. */
#ifndef TRIGON_LOCATE_VALIDITY_H
#define TRIGON_LOCATE_VALIDITY_H

#include "core/arrangement/arrangement.h"
#include "core/locate/outline.h"

typedef struct validity_report {
    size_t triangles;
    trigon_warnings warnings;
    uint32_t *warning_counts; /* NULL, or one for each region; reports on several threads may share them */
} validity_report;

/* Adds a polygon's warnings and triangles, which are those of its arrangement. If that takes too much work,
 * they are one warning at a crossing, if any was found, and the triangles of a clean polygon of its size. The
 * regions are in closed form, and the polygon's outline is filled. Sets the sides of a clean polygon's rings.
 */
trigon_status validity_check_polygon(trigon_context *context, const trigon_regions *regions,
                                     const outline_set *set, uint32_t polygon, arrangement *scratch,
                                     validity_report *report);

/* Adds a warning if two polygons of a region share area. All their outlines must be filled. Forgets the sides
 * of the rings of any that may. */
trigon_status validity_check_region(trigon_context *context, const trigon_regions *regions,
                                    const outline_set *set, uint32_t region, arrangement *scratch,
                                    validity_report *report);

/* For a closed ring with area that does not meet itself. Exact. */
bool ring_is_counter_clockwise(const trigon_point *points, size_t count);

#endif
