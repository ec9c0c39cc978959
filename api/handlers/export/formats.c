#include "api/handlers/export/formats.h"
#include "api/handlers/export/dxf.h"
#include "api/handlers/export/svg.h"
#include "api/handlers/export/writers.h"

#define MEDIA_TEXT "text/plain"

/* The word for `format`, the media type and the writer. The first is the default. */
#define EXPORT_FORMATS(X)                                                                                    \
    X("json", MEDIA_JSON, .write_mesh = export_write_json)                                                   \
    X("geojson", MEDIA_GEOJSON, .write_mesh = export_write_geojson)                                          \
    X("voronoi", MEDIA_GEOJSON, .write_mesh = export_write_voronoi)                                          \
    X("svg", MEDIA_SVG, .write_model = export_write_svg, .corners_only = true)                               \
    X("obj", "model/obj", .write_model = export_write_obj, .corners_only = true)                             \
    X("landxml", "application/xml", .write_model = export_write_landxml, .corners_only = true)               \
    X("dxf", MEDIA_DXF, .write_model = export_write_dxf, .corners_only = true)                               \
    X("glb", "model/gltf-binary", .write_model = export_write_glb, .corners_only = true)                     \
    X("inp", MEDIA_TEXT, .write_model = export_write_inp)                                                    \
    X("bdf", MEDIA_TEXT, .write_model = export_write_bdf)                                                    \
    X("cdb", MEDIA_TEXT, .write_model = export_write_cdb)                                                    \
    X("msh", MEDIA_TEXT, .write_model = export_write_msh)                                                    \
    X("vtk", MEDIA_TEXT, .write_model = export_write_vtk)

/* Has one writer or the other. */
typedef struct {
    const char *word, *media_type;
    trigon_status (*write_mesh)(api_call *call, const mesh_export *source, text_buffer *reply);
    void (*write_model)(const mesh_model *model, chunked_writer *out);
    bool corners_only; /* it has no six-node triangle */
} export_format;

#define FORMAT_WORD(word, ...) word,
#define FORMAT_ROW(...) {__VA_ARGS__},
const char *const export_format_words[] = {EXPORT_FORMATS(FORMAT_WORD) NULL};
static const export_format formats[] = {EXPORT_FORMATS(FORMAT_ROW)};

static trigon_status write_model(api_call *call, const export_format *format, mesh_export source,
                                 text_buffer *reply) {
    if (source.mesh->triangle_count == 0)
        return REFUSE(call->context, PROBLEM_UNUSABLE, NULL,
                      "the mesh has no triangles to write as %s; the warnings of format=json say why",
                      format->word);
    source.quadratic = source.quadratic && !format->corners_only;
    SCOPED_BY(mesh_model_free) mesh_model model = {0};
    TRY(mesh_model_build(call->context, &source, &model));
    if (model.straight_middles)
        call_warn(call, "straight_midside", "some midside nodes are on the chords of their arcs");
    model.unit = source.unit;
    format->write_model(&model, &(chunked_writer){.call = call, .text = reply});
    return reply->status;
}

trigon_status export_send(api_call *call, unsigned format, const mesh_export *source) {
    stage_timer_enter(API_WRITE);
    const export_format *chosen = &formats[format];
    SCOPED text_buffer reply = {.context = call->context};
    TRY(chosen->write_mesh ? chosen->write_mesh(call, source, &reply)
                           : write_model(call, chosen, *source, &reply));
    return call_finish(call, chosen->media_type, &reply);
}
