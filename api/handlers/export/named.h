/* The segments of a mesh that are in each of its named boundaries. */
#ifndef TRIGON_API_EXPORT_NAMED_H
#define TRIGON_API_EXPORT_NAMED_H

#include "api/catalog/meshes/legend.h"
#include "trigon/triangulate.h"

typedef struct named_segment {
    uint32_t boundary, segment;
    uint32_t region; /* that named it; the first, if several did */
} named_segment;

typedef VECTOR(named_segment) named_segment_vector;

/* Fills *found, which starts as zeros, in order of boundary and then of segment. */
trigon_status named_segments_find(trigon_context *context, const trigon_triangulation *mesh,
                                  const mesh_legend *legend, named_segment_vector *found);

/* Writes the members `region_names` and `boundaries`, if the mesh was made from `regions`. */
trigon_status named_write_json(const trigon_triangulation *mesh, const mesh_legend *legend, text_buffer *out);

#endif
