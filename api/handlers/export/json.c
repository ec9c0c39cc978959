/* JSON, which holds all of a mesh, and GeoJSON. */
#include "api/formats/geometry/geojson.h"
#include "api/formats/geometry/position.h"
#include "api/formats/geometry/warnings.h"
#include "api/formats/json/indexes.h"
#include "api/handlers/export/extras.h"
#include "api/handlers/export/writers.h"
#include "api/handlers/request/array_writer.h"
#include "trigon/dual.h"

static trigon_status write_vertex(const void *data, size_t vertex, text_buffer *out) {
    const trigon_triangulation *mesh = data;
    if (isnan(mesh->vertices[vertex].x))
        json_write_null(out, NULL);
    else
        position_write_with_height(out, mesh->vertices[vertex], mesh->heights ? mesh->heights[vertex] : NAN);
    return TRIGON_OK;
}

static void write_quality(const trigon_quality *quality, text_buffer *out) {
    json_begin_object(out, "quality");
    json_write_boolean(out, "complete", quality->complete);
    json_write_number(out, "min_angle", quality->min_angle);
    json_write_number(out, "max_angle", quality->max_angle);
    json_write_number(out, "max_aspect_ratio", quality->max_aspect_ratio);
    json_write_number(out, "max_skewness", quality->max_skewness);
    json_begin_array(out, "angle_histogram");
    for (size_t bin = 0; bin < TRIGON_ANGLE_BINS; bin++)
        json_write_integer(out, NULL, quality->angle_histogram[bin]);
    json_end_array(out);
    json_write_integer(out, "exempt", quality->exempt);
    json_end_object(out);
}

/* The members that end a reply in each format. */
static trigon_status write_findings(api_call *call, const mesh_export *source, text_buffer *reply) {
    SCOPED uint32_t *neighbors = NULL;
    if (source->neighbors) {
        TRY(trigon_triangulation_neighbors(call->context, source->mesh, &neighbors));
        TRY(array_write(call, reply, "neighbors", source->mesh->triangle_count, export_write_neighbors,
                        neighbors));
    }
    TRY(export_write_worst(call, source, reply));
    write_quality(&source->mesh->quality, reply);
    warning_list warnings = {0};
    warning_list_add_repairs(&warnings, &source->mesh->warnings);
    call_list_warnings(call, &warnings);
    warning_list_write(&warnings, reply);
    json_end_document(reply);
    return reply->status;
}

trigon_status export_write_json(api_call *call, const mesh_export *source, text_buffer *reply) {
    const trigon_triangulation *mesh = source->mesh;
    const struct {
        const char *name;
        size_t count;
        array_item_writer write_item;
        const void *data;
    } members[] = {
        {"vertices", mesh->vertex_count, write_vertex, mesh},
        {"triangles", mesh->triangle_count, indexes_write_triple, mesh->triangles},
        {"segments", mesh->segment_count, indexes_write_pair, mesh->segments},
        {"segment_tags", mesh->segment_count, indexes_write_one, mesh->segment_tags},
        {"segment_sides", mesh->segment_count, indexes_write_one, mesh->segment_sides},
        {"triangle_tags", mesh->triangle_count, indexes_write_one, mesh->triangle_tags},
        {"duplicates", mesh->duplicate_count, indexes_write_pair, mesh->duplicates},
    };
    json_begin_document(reply);
    for (size_t index = 0; index < sizeof members / sizeof *members; index++)
        TRY(array_write(call, reply, members[index].name, members[index].count, members[index].write_item,
                        members[index].data));
    return write_findings(call, source, reply);
}

static trigon_status write_feature(const void *data, size_t triangle, text_buffer *out) {
    const trigon_triangulation *mesh = data;
    geojson_begin(out, NULL, "Feature");
    json_begin_object(out, "properties");
    json_write_name(out, "region");
    TRY(indexes_write_one(mesh->triangle_tags, triangle, out));
    json_write_name(out, "vertices");
    TRY(indexes_write_triple(mesh->triangles, triangle, out));
    json_end_object(out);
    geojson_begin_ring(out);
    for (size_t corner = 0; corner <= 3; corner++)
        TRY(write_vertex(mesh, mesh->triangles[3 * triangle + corner % 3], out));
    geojson_end_ring(out);
    json_end_object(out);
    return TRIGON_OK;
}

trigon_status export_write_geojson(api_call *call, const mesh_export *source, text_buffer *reply) {
    geojson_begin(reply, NULL, "FeatureCollection");
    TRY(array_write(call, reply, "features", source->mesh->triangle_count, write_feature, source->mesh));
    return write_findings(call, source, reply);
}

trigon_status export_write_voronoi(api_call *call, const mesh_export *source, text_buffer *reply) {
    geojson_begin(reply, NULL, "FeatureCollection");
    TRY(export_write_cells(call, source, reply));
    return write_findings(call, source, reply);
}
