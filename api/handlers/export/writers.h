/* The writers behind the table of formats. */
#ifndef TRIGON_API_EXPORT_WRITERS_H
#define TRIGON_API_EXPORT_WRITERS_H

#include "api/handlers/export/chunked_writer.h"
#include "api/handlers/export/model.h"

/* These write the mesh as it is, and leave the last of the body in `reply`. */
trigon_status export_write_json(api_call *call, const mesh_export *source, text_buffer *reply);
trigon_status export_write_geojson(api_call *call, const mesh_export *source, text_buffer *reply);
trigon_status export_write_voronoi(api_call *call, const mesh_export *source, text_buffer *reply);

/* These write its finite-element model. */
void export_write_svg(const mesh_model *model, chunked_writer *out);
void export_write_obj(const mesh_model *model, chunked_writer *out);
void export_write_landxml(const mesh_model *model, chunked_writer *out);
void export_write_dxf(const mesh_model *model, chunked_writer *out);
void export_write_glb(const mesh_model *model, chunked_writer *out);
void export_write_inp(const mesh_model *model, chunked_writer *out);
void export_write_bdf(const mesh_model *model, chunked_writer *out);
void export_write_cdb(const mesh_model *model, chunked_writer *out);
void export_write_msh(const mesh_model *model, chunked_writer *out);
void export_write_vtk(const mesh_model *model, chunked_writer *out);

#endif
