#include "server/import/features.h"
#include "server/import/output.h"
#include "server/import/values.h"

#include <cpl_string.h>

#define LEAST_RING_POINTS 4
#define CLOSING_ERROR 1e-12

typedef struct {
    const char *name;
    OGRFieldType type;
    OGRFieldSubType subtype;
    bool is_dropped, is_logical;
} field_plan;

typedef struct {
    import_format format;
    field_plan *fields;
    int field_count;
    const char *key_name; /* of a table's key, such as OBJECTID, which GDAL keeps apart from the fields */
    int id_field;         /* or -1 */
    bool omits_unset;     /* features need not all have the same fields */
} layer_plan;

static layer_plan plan_layer(source_layer layer) {
    /* GDAL gives every placemark these, which say how to draw it. */
    static const char *const styling[] = {"altitudeMode", "tessellate", "extrude", "visibility",
                                          "drawOrder",    "icon",       NULL};
    OGRFeatureDefnH definition = OGR_L_GetLayerDefn(layer.layer);
    import_format format = layer.source->format;
    const char *key = OGR_L_GetFIDColumn(layer.layer);
    layer_plan plan = {
        .format = format,
        .field_count = OGR_FD_GetFieldCount(definition),
        .key_name = *key && OGR_FD_GetFieldIndex(definition, key) < 0 ? key : NULL,
        .id_field = format == IMPORT_TOPOJSON ? OGR_FD_GetFieldIndex(definition, "id") : -1,
        .omits_unset =
            format == IMPORT_TOPOJSON || format == IMPORT_KML || format == IMPORT_GML || format == IMPORT_DXF,
    };
    plan.fields = CPLCalloc((size_t)plan.field_count + 1, sizeof *plan.fields);
    for (int index = 0; index < plan.field_count; index++) {
        OGRFieldDefnH field = OGR_FD_GetFieldDefn(definition, index);
        const char *name = OGR_Fld_GetNameRef(field);
        plan.fields[index] = (field_plan){
            name, OGR_Fld_GetType(field), OGR_Fld_GetSubType(field),
            .is_dropped = format == IMPORT_KML && CSLFindStringCaseSensitive((char **)styling, name) >= 0,
            .is_logical = format == IMPORT_SHAPEFILE && layer.source->is_logical[index] &&
                          OGR_Fld_GetType(field) == OFTString};
    }
    return plan;
}

static void write_value(OGRFeatureH feature, int index, const field_plan *field) {
    if (!OGR_F_IsFieldSetAndNotNull(feature, index)) {
        output_text("null");
    } else if (field->is_logical) {
        int letter = toupper((unsigned char)*OGR_F_GetFieldAsString(feature, index));
        output_text(letter == 'T' || letter == 'Y'   ? "true"
                    : letter == 'F' || letter == 'N' ? "false"
                                                     : "null");
    } else {
        values_write_field(feature, index, field->type, field->subtype);
    }
}

static void write_name(const char *name, bool *is_first) {
    if (!*is_first)
        output_text(",");
    *is_first = false;
    values_write_text(name);
    output_text(":");
}

static void write_properties(const layer_plan *plan, OGRFeatureH feature) {
    bool is_first = true;
    output_text("{");
    if (plan->key_name) {
        write_name(plan->key_name, &is_first);
        values_write_integer(OGR_F_GetFID(feature));
    }
    for (int index = 0; index < plan->field_count; index++) {
        const field_plan *field = &plan->fields[index];
        if (field->is_dropped || (plan->omits_unset && !OGR_F_IsFieldSet(feature, index)))
            continue;
        write_name(field->name, &is_first);
        write_value(feature, index, field);
    }
    output_text("}");
}

static char digit_of(unsigned char nibble) {
    return (char)(nibble + (nibble < 10 ? '0' : 'A' - 10));
}

static void write_wkb(OGRGeometryH geometry) {
    static unsigned char *scratch;
    static size_t capacity;
    size_t size = OGR_G_WkbSizeEx(geometry);
    char *restrict to = output_reserve(2 * size);
    if (size > capacity)
        scratch = CPLRealloc(scratch, capacity = size);
    OGR_G_ExportToIsoWkb(geometry, wkbNDR, scratch);
    const unsigned char *bytes = scratch;
    for (size_t index = 0; index < size; index++) {
        to[2 * index] = digit_of(bytes[index] >> 4);
        to[2 * index + 1] = digit_of(bytes[index] & 15);
    }
    output_advance(to + 2 * size);
}

/* The ends of an arc come from sines and cosines, so a line that closes may miss its start by their rounding.
 * Such a line is made to close exactly. */
static bool close_line(OGRGeometryH line) {
    int last = OGR_G_GetPointCount(line) - 1;
    if (last + 1 < LEAST_RING_POINTS)
        return false;
    double x = OGR_G_GetX(line, 0), y = OGR_G_GetY(line, 0);
    double gap = hypot(OGR_G_GetX(line, last) - x, OGR_G_GetY(line, last) - y);
    if (!(gap <= CLOSING_ERROR * (fabs(x) + fabs(y) + OGR_G_Length(line))))
        return false;
    if (OGR_G_Is3D(line))
        OGR_G_SetPoint(line, last, x, y, OGR_G_GetZ(line, 0));
    else
        OGR_G_SetPoint_2D(line, last, x, y);
    return true;
}

/* A drawing has no polygons but its hatches: an outline is a line that closes. Takes and returns ownership.
 */
// NOLINTNEXTLINE(misc-no-recursion): GDAL bounds the depth of blocks
static OGRGeometryH fill_outlines(OGRGeometryH geometry) {
    OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(geometry));
    if (type == wkbLineString)
        return close_line(geometry) ? OGR_G_ForceToPolygon(geometry) : geometry;
    if (type != wkbMultiLineString && type != wkbGeometryCollection)
        return geometry;
    OGRGeometryH parts = OGR_G_CreateGeometry(wkbGeometryCollection);
    for (int index = 0; index < OGR_G_GetGeometryCount(geometry); index++)
        OGR_G_AddGeometryDirectly(parts, fill_outlines(OGR_G_Clone(OGR_G_GetGeometryRef(geometry, index))));
    OGR_G_DestroyGeometry(geometry);
    return parts;
}

static void write_geometry(const layer_plan *plan, OGRFeatureH feature) {
    OGRGeometryH geometry = OGR_F_StealGeometry(feature);
    if (geometry && OGR_G_HasCurveGeometry(geometry, false)) {
        OGRGeometryH curved = geometry;
        geometry = OGR_G_GetLinearGeometry(curved, 0, NULL);
        OGR_G_DestroyGeometry(curved);
    }
    if (geometry && plan->format == IMPORT_DXF)
        geometry = fill_outlines(geometry);
    if (geometry)
        write_wkb(geometry);
    OGR_G_DestroyGeometry(geometry);
}

static void write_feature(const layer_plan *plan, OGRFeatureH feature) {
    output_begin(RECORD_FEATURE);
    if (plan->id_field >= 0 && OGR_F_IsFieldSetAndNotNull(feature, plan->id_field))
        write_value(feature, plan->id_field, &plan->fields[plan->id_field]);
    output_bytes("", 1);
    write_properties(plan, feature);
    output_bytes("", 1);
    write_geometry(plan, feature);
    output_bytes("", 1);
    output_end();
}

static const char *text_of_field(OGRFeatureH feature, const char *name) {
    return OGR_F_GetFieldAsString(feature, OGR_F_GetFieldIndex(feature, name));
}

/* GDAL turns text into points, and dimensions into lines and arrowheads, which would pass for shapes. */
static bool is_wanted_entity(OGRFeatureH entity, const char *drawing_layer) {
    OGRGeometryH geometry = OGR_F_GetGeometryRef(entity);
    const char *classes = text_of_field(entity, "SubClasses");
    bool is_text = *text_of_field(entity, "Text") && geometry && OGR_G_GetDimension(geometry) == 0;
    return !is_text && !strstr(classes, "Dimension") && !strstr(classes, "Leader") &&
           (!drawing_layer || strcmp(text_of_field(entity, "Layer"), drawing_layer) == 0);
}

void features_write(source_layer layer) {
    layer_plan plan = plan_layer(layer);
    /* A FlatGeobuf file that is cut between two features would otherwise just end. */
    long long declared = plan.format == IMPORT_FLATGEOBUF ? OGR_L_GetFeatureCount(layer.layer, false) : -1;
    long long count = 0;
    for (OGRFeatureH feature; (feature = OGR_L_GetNextFeature(layer.layer)); OGR_F_Destroy(feature)) {
        if (plan.format != IMPORT_DXF || is_wanted_entity(feature, layer.drawing_layer))
            write_feature(&plan, feature);
        source_check(layer.source, count++);
    }
    source_check(layer.source, count);
    if (count < declared)
        source_fail(layer.source, CPLSPrintf("it has %lld of its %lld features", count, declared));
    CPLFree(plan.fields);
}
