/* The `points`, `segments`, `geometry` and `outline` of a request for a mesh. */
#ifndef TRIGON_API_TRIANGULATE_INPUT_H
#define TRIGON_API_TRIANGULATE_INPUT_H

#include "api/formats/geometry/set.h"
#include "api/formats/json/scanner.h"
#include "trigon/triangulate.h"

/* Starts as zeros. */
typedef struct mesh_parts {
    VECTOR(trigon_point) points;
    VECTOR(double) heights; /* empty until a point has one; then one for each point */
    index_vector segments;
    geometry_set set;      /* the geometry or the outline */
    VECTOR(double) bulges; /* empty unless there is an outline; then one for each point of the rings */
} mesh_parts;

void mesh_parts_free(mesh_parts *parts);

/* These two read into a mesh_parts, in either order. */
trigon_status mesh_parts_read_points(json_scanner *scanner, void *parts);
trigon_status mesh_parts_read_geometry(json_scanner *scanner, void *parts);
/* Call once the points are read. */
trigon_status mesh_parts_read_segments(json_scanner scanner, mesh_parts *parts);
/* Appends a region, in place of a geometry. */
trigon_status mesh_parts_read_outline(json_scanner *scanner, mesh_parts *parts);

/* Appends the geometry's points and lines to the points and segments, and lends all to *input. */
trigon_status mesh_parts_finish(trigon_context *context, mesh_parts *parts, trigon_mesh_input *input);

#endif
