/* What a reply may say of a mesh beyond its triangles: `neighbors`, `worst`, and the Voronoi cells. */
#ifndef TRIGON_API_EXPORT_EXTRAS_H
#define TRIGON_API_EXPORT_EXTRAS_H

#include "api/handlers/export/model.h"

/* An array_item_writer, over the result of trigon_triangulation_neighbors. */
trigon_status export_write_neighbors(const void *neighbors, size_t triangle, text_buffer *out);

/* Writes the member `worst`, if it was asked for. */
trigon_status export_write_worst(api_call *call, const mesh_export *source, text_buffer *reply);

/* Writes the member `features`, with one for each cell. */
trigon_status export_write_cells(api_call *call, const mesh_export *source, text_buffer *reply);

#endif
