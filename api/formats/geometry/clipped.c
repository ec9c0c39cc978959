#include "api/formats/geometry/clipped.h"
#include "api/base/number.h"

#include <math.h>

/* What differs between the two formats. Each pair of types is for one part and for several. */
typedef struct {
    const char *polygon[2], *line[2], *end_geometry;
    const char *collection, *end_collection;
    const char *open, *close, *empty;
    const char *open_position, *between, *close_position; /* of one character, or none */
} geometry_syntax;

#define GEOJSON(type) "{\"type\":\"" type "\",\"coordinates\":"

static const geometry_syntax geojson = {{GEOJSON("Polygon"), GEOJSON("MultiPolygon")},
                                        {GEOJSON("LineString"), GEOJSON("MultiLineString")},
                                        "}",
                                        "{\"type\":\"GeometryCollection\",\"geometries\":[",
                                        "]}",
                                        "[",
                                        "]",
                                        "[]",
                                        "[",
                                        ",",
                                        "]"};
static const geometry_syntax wkt = {{"POLYGON ", "MULTIPOLYGON "},
                                    {"LINESTRING ", "MULTILINESTRING "},
                                    "",
                                    "GEOMETRYCOLLECTION (",
                                    ")",
                                    "(",
                                    ")",
                                    "EMPTY",
                                    "",
                                    " ",
                                    ""};

static void write_chains(const geometry_syntax *syntax, const trigon_point *points, const uint32_t *starts,
                         const uint32_t range[2], text_buffer *out) {
    for (uint32_t chain = range[0]; chain < range[1]; chain++) {
        text_add(out, chain > range[0] ? "," : "");
        for (uint32_t index = starts[chain]; index < starts[chain + 1]; index++) {
            char *to = text_reserve(out, 2 * (size_t)NUMBER_MAX_BYTES + sizeof ",[,]");
            if (!to)
                return;
            *to++ = *(index > starts[chain] ? "," : syntax->open);
            *to = *syntax->open_position;
            to = number_format(to + (*to != '\0'), points[index].x);
            *to++ = *syntax->between;
            to = number_format(to, points[index].y);
            *to = *syntax->close_position;
            out->size = (size_t)(to - out->data) + (*to != '\0');
        }
        text_add(out, syntax->close);
    }
}

static void begin_geometry(const geometry_syntax *syntax, const char *const types[2], uint32_t parts,
                           text_buffer *out) {
    text_add(out, types[parts > 1]);
    text_add(out, parts == 0 ? syntax->empty : parts > 1 ? syntax->open : "");
}

static void end_geometry(const geometry_syntax *syntax, uint32_t parts, text_buffer *out) {
    text_add(out, parts > 1 ? syntax->close : "");
    text_add(out, syntax->end_geometry);
}

static void write_polygons(const geometry_syntax *syntax, const trigon_regions *regions,
                           const uint32_t range[2], text_buffer *out) {
    begin_geometry(syntax, syntax->polygon, range[1] - range[0], out);
    for (uint32_t polygon = range[0]; polygon < range[1]; polygon++) {
        text_add(out, polygon > range[0] ? "," : "");
        text_add(out, syntax->open);
        write_chains(syntax, regions->points, regions->ring_starts, regions->polygon_starts + polygon, out);
        text_add(out, syntax->close);
    }
    end_geometry(syntax, range[1] - range[0], out);
}

void clipped_write(const trigon_overlaps *overlaps, size_t index, bool is_wkt, text_buffer *out) {
    const geometry_syntax *syntax = is_wkt ? &wkt : &geojson;
    const trigon_features *clipped = &overlaps->clipped;
    const uint32_t *polygons = clipped->regions.region_starts + index,
                   *paths = clipped->feature_paths + index;
    bool has_lines = paths[1] > paths[0] || isnan(overlaps->items[index].area);
    bool has_both = has_lines && polygons[1] > polygons[0];
    text_add(out, has_both ? syntax->collection : "");
    if (has_both || !has_lines)
        write_polygons(syntax, &clipped->regions, polygons, out);
    text_add(out, has_both ? "," : "");
    if (has_lines) {
        begin_geometry(syntax, syntax->line, paths[1] - paths[0], out);
        write_chains(syntax, clipped->path_points, clipped->path_starts, paths, out);
        end_geometry(syntax, paths[1] - paths[0], out);
    }
    text_add(out, has_both ? syntax->end_collection : "");
}
