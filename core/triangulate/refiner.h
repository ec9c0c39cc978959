/* The state of Delaunay refinement, shared by its work on triangles and on constrained edges. Triangles with
 * no label are kept linked, but their shapes are not kept valid. */
#ifndef TRIGON_TRIANGULATE_REFINER_H
#define TRIGON_TRIANGULATE_REFINER_H

#include "core/mesh/cavity.h"
#include "core/triangulate/bad_triangles.h"
#include "core/triangulate/builder.h"

/* A constrained edge that may need splitting. */
typedef struct suspect_edge {
    uint32_t from, to;
    double scale; /* for the new vertex */
} suspect_edge;

typedef struct refiner {
    trigon_context *context;
    mesh_builder *builder;
    triangle_mesh *mesh;
    double lens_cosine_squared; /* of the angle at which a vertex is too near an edge that it sees */
    double off_centre;          /* its height above the shortest edge, in lengths of that */
    trigon_point least_angle;   /* its cosine and sine */
    size_t moves;               /* of vertices, so far */
    bool *is_acute; /* for each given vertex, whether constrained edges meet there at under 90 degrees */
    /* A small input angle is a corner between constrained edges that is under the least angle. This lists
     * those that have labelled triangles beyond a side. Item 2s is for the start of subsegment s, and item 2s
     * + 1 for its end. Each is the other side of the small angle that opens counter-clockwise from there, or
     * TRIGON_NONE. NULL if there are no such angles. */
    uint32_t *across_small_angle;
    VECTOR(suspect_edge) suspects;
    bool flipped;           /* flips have made triangles that were not inspected */
    trigon_point shortfall; /* where a bound is left unmet, or NaN */
    bad_triangle_queue *queue;
    unsigned surveys; /* of a conforming mesh, so far */
} refiner;

/* Whether a length, given as its square, is within an ulp or two at a place. Nothing that small is made. */
static inline bool is_negligible(double square, trigon_point place) {
    return !(square > greater(0x1p-104 * point_dot(place, place), 0x1p-220));
}

/* Whether a point lies in an edge's diametral lens, where it would make a skinny triangle with the edge. */
static inline bool refiner_encroaches(const refiner *state, trigon_point from, trigon_point to,
                                      trigon_point point) {
    trigon_point back = point_minus(from, point), ahead = point_minus(to, point);
    double dot = point_dot(back, ahead);
    return dot < 0 &&
           dot * dot > state->lens_cosine_squared * point_dot(back, back) * point_dot(ahead, ahead);
}

/* Whether a labelled triangle is counter-clockwise and meets the bounds. */
bool refiner_accepts(const refiner *state, uint32_t slot);
/* Queues a labelled triangle if it is bad. */
trigon_status refiner_inspect(refiner *state, uint32_t slot);
/* Moves a vertex that was added off the constrained edges, if a place is found where all its triangles are
 * good. */
trigon_status refiner_relocate(refiner *state, uint32_t vertex, bool *moved);

/* Fills the hole just found with a new vertex, and looks at the triangles and constrained edges round it. */
trigon_status refiner_add_vertex(refiner *state, trigon_point point, mesh_place place, added_vertex record);

/* Finds the acute corners and the small input angles, and adds every constrained edge to the suspects. */
trigon_status refiner_survey_edges(refiner *state);
/* Whether two vertices lie on the two sides of a small input angle. A triangle on the edge between them is
 * exempt from the least angle, since splitting it would call for ever smaller triangles round the tip. */
bool refiner_spans_small_angle(const refiner *state, uint32_t one, uint32_t other);
/* Whether another constrained edge runs along a constrained half-edge from its apex, with little more than
 * rounding between them. Filling such a gap would take more vertices than any limit allows. */
bool refiner_is_hairline(const triangle_mesh *mesh, uint32_t edge);
/* Triangles outside the regions are not checked, so another edge may lie an ulp beyond a boundary. If
 * `beyond`, the triangle to the right of an edge, is one of those, this moves a point that was rounded to
 * that side back onto the edge or to its left. */
trigon_point refiner_keep_inward(const mesh_triangle *beyond, trigon_point from, trigon_point to,
                                 trigon_point point);
/* Splits the suspects that are too long or have a vertex in their lens, until none is left. */
trigon_status refiner_split_suspects(refiner *state);
/* Splits a constrained half-edge of a labelled triangle, if rounding and the room for vertices allow. */
trigon_status refiner_split_edge(refiner *state, uint32_t edge, double scale, bool *split);

/* Whether the mesh is to conform, and a constrained edge between labelled triangles is not Delaunay. */
bool refiner_breaks_delaunay(const refiner *state, uint32_t edge);
/* Splits constrained edges until the mesh is Delaunay. Sets `flipped` if its triangles need another look;
 * otherwise sets the shortfall if it could not finish. */
trigon_status refiner_conform(refiner *state);

#endif
