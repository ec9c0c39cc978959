/* Finding the subsegments that lie on a constrained edge. */
#ifndef TRIGON_ARRANGEMENT_SUBSEGMENT_MAP_H
#define TRIGON_ARRANGEMENT_SUBSEGMENT_MAP_H

#include "core/mesh/constrain.h"

/* Borrows the subsegments. Zeros are valid to free. */
typedef struct subsegment_map {
    const mesh_segment *subsegments;
    uint32_t *slots;
    uint32_t *next; /* for each subsegment the next one between the same vertices, or TRIGON_NONE */
    unsigned bits;
} subsegment_map;

trigon_status subsegment_map_build(trigon_context *context, const mesh_segment_vector *subsegments,
                                   subsegment_map *map);
void subsegment_map_free(subsegment_map *map);

/* The first subsegment between two vertices, in either direction, or TRIGON_NONE. */
uint32_t subsegment_map_find(const subsegment_map *map, uint32_t a, uint32_t b);

#endif
