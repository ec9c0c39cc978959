/* A request's query points, cut into slices that threads read on their own, a block at a time. An array of
 * positions is never held whole as doubles. The slices depend on the input alone. */
#ifndef TRIGON_API_GEOMETRY_POINTS_H
#define TRIGON_API_GEOMETRY_POINTS_H

#include "api/formats/geometry/set.h"
#include "api/formats/json/scanner.h"

/* 16 KiB of doubles, which stay in the first-level cache between being parsed and being used. */
#define POINT_BLOCK 1024
/* The points in a slice of doubles: 256 KiB. A slice of text has about as many bytes. */
#define POINT_SLICE ((size_t)16 * POINT_BLOCK)

/* Either text that is still to be parsed, or doubles. */
typedef struct point_slice {
    text_span text; /* array items, with commas between them */
    const trigon_point *points;
    size_t count;
} point_slice;

/* Starts as zeros. */
typedef struct point_source {
    VECTOR(point_slice) slices;
    VECTOR(trigon_point) parsed; /* from GeoJSON objects, WKT or WKB */
    geometry_set set;            /* scratch, which keeps any system that those declare */
} point_source;

/* From an array of positions, which need not be checked yet, or from checked GeoJSON, WKT or WKB that holds
 * points. A null or empty point is NaN. */
trigon_status points_from_json(trigon_context *context, text_span json, point_source *source);
void points_free(point_source *source);

/* Refuses a body of this size unless it is whole pairs of float64. */
trigon_status points_check_binary(trigon_context *context, size_t size);

/* Reads a Point, or a Feature that has one or has no geometry, into an empty set. */
trigon_status points_read_feature(json_scanner *scanner, geometry_set *set);
/* Reads a string of WKT or WKB into an empty set, as paths of one vertex or none. */
trigon_status points_read_string(json_scanner *scanner, geometry_set *set);

/* Takes up to POINT_BLOCK points off the front of a slice, into `room` if they need parsing. *count is 0
 * once the slice is used up. */
trigon_status points_next_block(trigon_context *context, point_slice *slice, trigon_point *room,
                                const trigon_point **points, size_t *count);

/* How many points a slice has, if it can be read without a fault. */
trigon_status points_count(trigon_context *context, point_slice slice, size_t *count);

/* Where one of the next block's points is in the text, once the block has been read without a fault. NULL for
 * a slice of doubles. */
const char *points_place(trigon_context *context, point_slice slice, size_t index);

#endif
