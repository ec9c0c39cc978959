/* The one search for an index's edges: those that a segment meets, or those that meet a box. */
#ifndef TRIGON_LOCATE_EDGES_H
#define TRIGON_LOCATE_EDGES_H

#include "core/exact/crossing.h"
#include "core/locate/index.h"

/* So few polygons are looked at in turn, and need no tree. */
#define FEW_POLYGONS 8

/* An edge that is met, with what it takes to order it without rounding. */
typedef struct found_edge {
    const directed_line *segment;
    /* Crosses the segment where the edge is first met, with the segment's earlier points on its left. */
    directed_line gate;
    uint32_t edge, region; /* an edge is named by its first point */
} found_edge;

/* Starts as zeros but for the first two. The view may change between searches, and its index may lack a grid.
 * Coordinates are flushed and in range. A `region` limits a search to that one, unless it is TRIGON_NONE. */
typedef struct edge_search {
    trigon_context *context;
    index_view view;
    directed_line segment;
    trigon_box box;
    bool is_box, lists_box, box_is_met;
    index_vector entries, polygons;
    VECTOR(found_edge) found;
} edge_search;

void edge_search_free(edge_search *search);

/* Sets `found` to the edges with length that the closed segment meets, ascending. */
trigon_status edge_search_segment(edge_search *search, uint32_t region, directed_line segment);
trigon_status edge_search_box(edge_search *search, trigon_box box, bool *is_met);
/* Sets `found` to the edges, with length or not, that meet any of the boxes, and perhaps some beside them,
 * ascending. They have no gates. */
trigon_status edge_search_boxes(edge_search *search, const trigon_box *boxes, size_t count);
/* Sets `polygons` to those whose boxes meet `box`. If `along` is not NULL, those that miss it may be left
 * out. */
trigon_status edge_search_polygons(edge_search *search, uint32_t region, trigon_box box,
                                   const directed_line *along);

/* For an edge along the segment's line that meets it, or a segment of no length on the edge: the first and
 * the last point of the segment that they share. */
directed_line shared_stretch(directed_line segment, trigon_point a, trigon_point b);
/* A gate along an axis, through a point of the segment. */
directed_line gate_through(directed_line segment, trigon_point point);

#endif
