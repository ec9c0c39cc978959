/* An input's rings, polygons and regions, each numbered from 0. */
#ifndef TRIGON_ARRANGEMENT_RINGS_H
#define TRIGON_ARRANGEMENT_RINGS_H

#include "core/arrangement/arrangement.h"

typedef struct ring_table {
    const arrangement_input *input;
    uint32_t first_polygon, first_ring, first_point; /* the offsets at which the input's view begins */
    uint32_t polygon_count, ring_count, point_count;
} ring_table;

ring_table ring_table_of(const arrangement_input *input);

uint32_t ring_table_polygon(const ring_table *table, uint32_t ring);
uint32_t ring_table_region(const ring_table *table, uint32_t polygon);

/* A polygon's first ring. */
static inline uint32_t ring_table_shell(const ring_table *table, uint32_t polygon) {
    return table->input->regions.polygon_starts[table->first_polygon + polygon] - table->first_ring;
}

/* The number of a ring's first point among all the input's points. */
static inline uint32_t ring_table_start(const ring_table *table, uint32_t ring) {
    return table->input->regions.ring_starts[table->first_ring + ring] - table->first_point +
           (uint32_t)table->input->point_count;
}

/* The ring that a subsegment is part of, or TRIGON_NONE for a loose segment. */
static inline uint32_t ring_table_ring(const ring_table *table, const arrangement *result,
                                       uint32_t subsegment) {
    uint32_t source = result->edges.items[result->subsegments.items[subsegment].source].source;
    return source < table->input->segment_count ? TRIGON_NONE
                                                : source - (uint32_t)table->input->segment_count;
}

/* Adds a warning under the region that holds a polygon. */
void ring_table_warn(const ring_table *table, trigon_warnings *warnings, trigon_warning_kind kind,
                     uint32_t polygon, trigon_point at);

#endif
