/* Given triangles as an input for meshing: the rings and segments of which they are the constrained Delaunay
 * triangulation. */
#ifndef TRIGON_TRIANGULATE_FACES_H
#define TRIGON_TRIANGULATE_FACES_H

#include "core/base/context.h"
#include "core/base/vector.h"
#include "trigon/geometry.h"

/* Borrowed. The points have passed the checks of coordinates.h, and are flushed. */
typedef struct face_set {
    const trigon_point *points;
    size_t point_count;
    const uint32_t *corners; /* three a face, in either direction */
    size_t face_count;
    const trigon_point *kept; /* pairs of places: the edges along each such line are to be segments */
    size_t kept_count;
    double reach; /* how far from its line such an edge may be */
} face_set;

/* Starts as zeros. Of equal points, the first stands for all. */
typedef struct face_constraints {
    index_vector segments; /* the edges between two faces that are to be kept, or are not locally Delaunay */
    /* Indices of points, laid out as the polygons of a trigon_regions. There are none if the faces cover just
     * the convex hull. Where faces overlap, so do the polygons. */
    index_vector ring_points, ring_starts, polygon_starts;
    size_t flat_count;  /* of faces with no area, which are left out */
    size_t stray_count; /* of the kept lines that edges do not cover from end to end */
} face_constraints;

/* About n log n time. */
trigon_status faces_constrain(trigon_context *context, const face_set *faces, face_constraints *result);
void face_constraints_free(face_constraints *result);

#endif
