/* Which polygons lie just left and just right of a segment, all along it. It is exact, and needs no polygon
 * to be valid: a side changes wherever a line infinitesimally to that side crosses an edge. */
#ifndef TRIGON_INTERSECT_TRACE_H
#define TRIGON_INTERSECT_TRACE_H

#include "core/locate/edges.h"

/* A change along the segment. Before the first, no polygon is on either side. */
typedef struct trace_event {
    const directed_line *segment;
    directed_line gate; /* as in found_edge; unset at the start */
    uint32_t region, polygon, edge;
    uint8_t toggles; /* the sides on which the polygon comes or goes */
    int8_t along;    /* 1 where the edge begins to run along the segment, and -1 where it ends */
    bool at_start;
} trace_event;

/* Starts as zeros but for the search's context. */
typedef struct segment_tracer {
    edge_search search;
    uint32_t region;
    bool is_placed;
    trigon_point place;
    index_vector holders;       /* the polygons that hold `place`, shifted as in outline_holds_shifted */
    VECTOR(trace_event) events; /* by region, and then along the segment */
} segment_tracer;

void tracer_free(segment_tracer *tracer);
/* Chooses what to trace through: one region, or all with TRIGON_NONE. */
void tracer_aim(segment_tracer *tracer, index_view view, uint32_t region);
/* Sets `holders`. */
trigon_status tracer_place(segment_tracer *tracer, trigon_point point);
/* Sets `events`, for a segment with length. One that starts where the last ended needs no point location. */
trigon_status tracer_follow(segment_tracer *tracer, directed_line segment);

/* Negative if the first comes earlier along their segment, and 0 if they are at one point. */
int trace_event_order(const trace_event *one, const trace_event *other);

#endif
