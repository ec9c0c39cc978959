#include "api/handlers/export/extras.h"
#include "api/formats/geometry/clipped.h"
#include "api/formats/geometry/geojson.h"
#include "api/formats/geometry/position.h"
#include "api/handlers/request/array_writer.h"
#include "trigon/dual.h"

trigon_status export_write_neighbors(const void *neighbors, size_t triangle, text_buffer *out) {
    const uint32_t *across = (const uint32_t *)neighbors + 3 * triangle;
    json_begin_array(out, NULL);
    for (size_t edge = 0; edge < 3; edge++)
        if (across[edge] == TRIGON_NONE)
            json_write_null(out, NULL);
        else
            json_write_integer(out, NULL, across[edge]);
    json_end_array(out);
    return TRIGON_OK;
}

static trigon_status write_poor_triangle(const void *worst, size_t index, text_buffer *out) {
    const trigon_poor_triangle *poor = (const trigon_poor_triangle *)worst + index;
    json_begin_object(out, NULL);
    json_write_integer(out, "triangle", poor->triangle);
    json_write_number(out, "min_angle", poor->min_angle);
    json_write_number(out, "max_angle", poor->max_angle);
    position_write(out, "at", poor->centroid);
    json_end_object(out);
    return TRIGON_OK;
}

trigon_status export_write_worst(api_call *call, const mesh_export *source, text_buffer *reply) {
    if (source->worst == 0)
        return TRIGON_OK;
    size_t count =
        source->worst < source->mesh->triangle_count ? source->worst : source->mesh->triangle_count;
    SCOPED trigon_poor_triangle *worst = NULL;
    TRY(trigon_triangulation_worst(call->context, source->mesh, count, &worst));
    return array_write(call, reply, "worst", count, write_poor_triangle, worst);
}

typedef struct {
    const trigon_triangulation *mesh;
    const trigon_overlaps *cells;
} cell_source;

static trigon_status write_cell(const void *data, size_t index, text_buffer *out) {
    const cell_source *source = data;
    const trigon_triangulation *mesh = source->mesh;
    const trigon_overlap *cell = &source->cells->items[index];
    geojson_begin(out, NULL, "Feature");
    json_begin_object(out, "properties");
    json_write_integer(out, "vertex", cell->feature);
    json_write_number(out, "x", mesh->vertices[cell->feature].x);
    json_write_number(out, "y", mesh->vertices[cell->feature].y);
    if (mesh->heights)
        json_write_number(out, "z", mesh->heights[cell->feature]);
    json_write_number(out, "area", cell->area);
    json_end_object(out);
    json_write_name(out, "geometry");
    clipped_write(source->cells, index, false, out);
    json_end_object(out);
    return TRIGON_OK;
}

trigon_status export_write_cells(api_call *call, const mesh_export *source, text_buffer *reply) {
    SCOPED_BY(trigon_overlaps_free) trigon_overlaps cells = {0};
    TRY(trigon_triangulation_voronoi(call->context, source->mesh, source->has_box ? &source->box : NULL,
                                     &cells));
    return array_write(call, reply, "features", cells.count, write_cell,
                       &(cell_source){source->mesh, &cells});
}
