/* Contours, profiles and volumes of a mesh that has heights.
 *
 * One that has none is TRIGON_UNSUPPORTED. Every call only reads its meshes. A result depends on a mesh's
 * contents alone, to the last bit, and not on the edits that led to them or on the number of threads. */
#ifndef TRIGON_TERRAIN_H
#define TRIGON_TERRAIN_H

#include "trigon/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TRIGON_MAX_CONTOUR_LEVELS 1000000

/* Either `levels`, which are borrowed and may be in any order, or with none an interval above 0. The levels
 * are then base + k x interval. That sum is made in decimal where both are short decimals, so an interval of
 * 0.1 gives the level 0.3. */
typedef struct trigon_contour_options {
    const double *levels;
    size_t level_count;
    double interval, base;
    size_t point_limit; /* on the times that a level crosses a triangle; 0: 2^31 */
} trigon_contour_options;

/* It has at least two points, and no two in a row are equal. A closed one ends with its first point. */
typedef struct trigon_contour {
    double level, length;
    const trigon_point *points;
    size_t count;
} trigon_contour;

typedef struct trigon_contours {
    trigon_contour *items; /* in order of level, and then of first point */
    size_t count;
    trigon_point *points; /* of all of them */
    size_t point_count;
} trigon_contours;

/* A contour bounds the ground that is at its level or higher, and has that ground on its left. It is closed,
 * or has both ends on the mesh's boundary. Contours may touch at a vertex or along an edge that is exactly at
 * their level, and do not cross.
 *
 * Too many levels or points are TRIGON_TOO_LARGE before any is traced, with the estimate in the detail. The
 * time is linear in the mesh and the result. The caller frees *contours, which is empty after a failure. */
trigon_status trigon_mesh_contour(trigon_context *context, const trigon_mesh *mesh,
                                  const trigon_contour_options *options, trigon_contours *contours);
void trigon_contours_free(trigon_contours *contours);

/* A borrowed view: line k is points[starts[k]] up to points[starts[k + 1]]. */
typedef struct trigon_lines {
    const trigon_point *points;
    const uint32_t *starts;
    size_t count;
} trigon_lines;

typedef struct trigon_profile_point {
    double station; /* the distance along the line from its start, in plan */
    trigon_point at;
    double height;
} trigon_profile_point;

/* A stretch of a line that is on the mesh: `count` points, at least two, from points[first]. */
typedef struct trigon_profile {
    size_t line, first, count;
} trigon_profile;

typedef struct trigon_profiles {
    trigon_profile *items; /* in order of line, and then of station */
    size_t count;
    trigon_profile_point *points;
} trigon_profiles;

/* Gives a point wherever a line has a vertex on the mesh, crosses an edge or meets a vertex. The mesh's
 * boundary is part of it, and which stretches lie on it is decided exactly. More than `point_limit` points
 * are TRIGON_TOO_LARGE, unless that is 0. The time is that of the triangles that the lines cross. The caller
 * frees *profiles, which is empty after a failure. */
trigon_status trigon_mesh_profile(trigon_context *context, const trigon_mesh *mesh, const trigon_lines *lines,
                                  size_t point_limit, trigon_profiles *profiles);
void trigon_profiles_free(trigon_profiles *profiles);

/* Borrowed. */
typedef struct trigon_volume_options {
    const trigon_mesh *against; /* it may be the mesh itself; NULL for the plane at `level` */
    double level;
    const trigon_regions *within; /* only their union counts; NULL for everywhere */
} trigon_volume_options;

typedef struct trigon_volume {
    double cut, fill;         /* the volumes where the mesh is above the other surface, and below it */
    double area;              /* in plan, where both exist */
    trigon_warnings warnings; /* the repairs of `within` */
} trigon_volume;

/* Integrates over each piece of the overlay of the triangles, so the only error is rounding. Coordinates are
 * taken relative to each triangle, so a large offset costs no precision. The time is linear in the mesh and
 * the number of pieces. Uses the context's executor. */
trigon_status trigon_mesh_volume(trigon_context *context, const trigon_mesh *mesh,
                                 const trigon_volume_options *options, trigon_volume *volume);

#ifdef __cplusplus
}
#endif
#endif
