#include "api/formats/geometry/sink.h"
#include "api/formats/geometry/geojson.h"
#include "api/formats/geometry/position.h"
#include "api/limits.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

const simple_type simple_types[] = {
    {"POINT", "Point", 1, PART_POINT, false},
    {"LINESTRING", "LineString", 2, PART_LINE, false},
    {"LINEARRING", "LineString", 2, PART_LINE, false},
    {"POLYGON", "Polygon", 3, PART_POLYGON, false},
    {"MULTIPOINT", "MultiPoint", 4, PART_POINT, true},
    {"MULTILINESTRING", "MultiLineString", 5, PART_LINE, true},
    {"MULTIPOLYGON", "MultiPolygon", 6, PART_POLYGON, true},
    {"GEOMETRYCOLLECTION", "GeometryCollection", 7, PART_GEOMETRY, true},
    {"CIRCULARSTRING", NULL, 8, PART_CURVE, false},
    {"COMPOUNDCURVE", NULL, 9, PART_CURVE, false},
    {"CURVEPOLYGON", NULL, 10, PART_CURVE, false},
    {"MULTICURVE", NULL, 11, PART_CURVE, true},
    {"MULTISURFACE", NULL, 12, PART_CURVE, true},
    {"POLYHEDRALSURFACE", "MultiPolygon", 15, PART_POLYGON, true},
    {"TIN", "MultiPolygon", 16, PART_POLYGON, true},
    {"TRIANGLE", "Polygon", 17, PART_POLYGON, false},
    {0},
};

void sink_record(const geometry_sink *sink, problem_code code, const char *at, const char *format, ...) {
    char cause[sizeof sink->context->error.detail];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)REFUSE(sink->context, code, sink->blame ? sink->blame : at, "%s, at character %zu: %s",
                 sink->format, (size_t)(at - sink->origin) + 1, cause);
}

trigon_status sink_begin(geometry_sink *sink, const simple_type *type, unsigned depth, const char *at) {
    if (type->part == PART_CURVE)
        return SINK_REFUSE(sink, PROBLEM_UNUSABLE, at,
                           "a %s is a curve; make its edges straight first, as ST_CurveToLine does",
                           type->name);
    if (type->part == PART_GEOMETRY && depth == LIMIT_COLLECTION_DEPTH)
        return SINK_REFUSE(sink, PROBLEM_TOO_DEEP, at, "collections are nested more than %d deep",
                           LIMIT_COLLECTION_DEPTH);
    if (sink->json) {
        geojson_begin(sink->json, NULL, type->geojson);
        json_write_name(sink->json, type->part == PART_GEOMETRY ? "geometries" : "coordinates");
    } else {
        geometry_set_note_type(sink->set, type->geojson);
    }
    return context_spend(sink->context, 1);
}

void sink_end(geometry_sink *sink) {
    if (sink->json)
        json_end_object(sink->json);
}

void sink_open(geometry_sink *sink) {
    if (sink->json)
        json_begin_array(sink->json, NULL);
}

trigon_status sink_close(geometry_sink *sink, sink_list list) {
    if (sink->json) {
        json_end_array(sink->json);
        return sink->json->status;
    }
    if (list == LIST_PARTS)
        return TRIGON_OK;
    if (list == LIST_POLYGON)
        return geometry_end_polygon(sink->context, sink->set);
    return geometry_end_chain(sink->context, list == LIST_RING ? &sink->set->rings : &sink->set->paths);
}

trigon_status sink_vertex(geometry_sink *sink, sink_list list, sink_position position) {
    trigon_point point = position.point;
    if (!(fabs(point.x) <= TRIGON_MAX_MAGNITUDE && fabs(point.y) <= TRIGON_MAX_MAGNITUDE))
        return SINK_REFUSE(sink, PROBLEM_BAD_COORDINATE, position.at,
                           "x and y must be at most 2^120 (about 1.3e36) in magnitude, not %g and %g",
                           point.x, point.y);
    double height = fabs(position.height) <= TRIGON_MAX_MAGNITUDE ? position.height : NAN;
    if (sink->json) {
        position_write_with_height(sink->json, point, height);
        return sink->json->status;
    }
    return geometry_add_vertex(sink->context, sink->set,
                               list == LIST_RING ? &sink->set->rings : &sink->set->paths, point, height);
}

trigon_status sink_point(geometry_sink *sink, sink_position position) {
    if (isnan(position.point.x) && isnan(position.point.y)) {
        sink_open(sink);
        return sink_close(sink, LIST_LINE);
    }
    TRY(sink_vertex(sink, LIST_LINE, position));
    return sink->json ? TRIGON_OK : geometry_end_chain(sink->context, &sink->set->paths);
}
