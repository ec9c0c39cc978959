#include "api/handlers/triangulate/survey_body.h"
#include "api/formats/geometry/points.h"
#include "api/formats/import/csv_layout.h"
#include "api/formats/import/signatures.h"
#include "api/formats/survey/landxml.h"
#include "api/formats/survey/point_file.h"
#include "api/handlers/request/body_geometry.h"

#include <math.h>

static bool names_columns(const api_request *request) {
    for (size_t index = 0; index < request->query_count; index++)
        if (strstr(request->query[index].name, "column"))
            return true;
    return false;
}

/* A CSV file with a column of WKT is one of features. */
static trigon_status is_point_file(const api_call *call, text_span text, bool *found) {
    *found = *signature_skip_lead(text) != '<';
    if (!*found || names_columns(call->request))
        return TRIGON_OK;
    SCOPED_BY(csv_layout_free) csv_layout layout = {0};
    TRY(csv_layout_find(call->context, text, &layout));
    *found = !layout.separator;
    return !*found || call_body_is(call, MEDIA_CSV) ? TRIGON_OK
                                                    : point_file_recognise(call->context, text, found);
}

trigon_status survey_body_find(const api_call *call, survey_body *body) {
    bool found = false;
    body->decoded.context = call->context;
    TRY(body_as_text(call, &body->decoded, &body->text));
    if (body->text.data && landxml_recognise(body->text)) {
        body->kind = SURVEY_LANDXML;
        return TRIGON_OK;
    }
    if (body->text.data)
        TRY(is_point_file(call, body->text, &found));
    body->kind = found ? SURVEY_POINT_FILE : SURVEY_NONE;
    if (!found && call_body_is(call, MEDIA_BINARY)) {
        TRY(body_is_file(call, &found));
        body->kind = found ? SURVEY_NONE : SURVEY_BINARY;
    }
    return TRIGON_OK;
}

void survey_body_free(survey_body *body) {
    trigon_memory_free(body->decoded.data);
}

trigon_status survey_body_check_options(trigon_context *context, const survey_body *body,
                                        const option_value *values) {
    for (size_t slot = 0; slot < SURVEY_SLOT_COUNT; slot++) {
        const option_value *value = &values[slot];
        bool is_binary = slot == SURVEY_DIMENSIONS;
        if (value->given && body->kind != (is_binary ? SURVEY_BINARY : SURVEY_POINT_FILE))
            return REFUSE(context, PROBLEM_BAD_OPTION, value->json.data, "`%s` is only for a body of %s",
                          value->name, is_binary ? MEDIA_BINARY : "points as CSV or XYZ text");
        if (value->given && values[SURVEY_COLUMNS].given && slot >= SURVEY_X_COLUMN &&
            slot <= SURVEY_Z_COLUMN)
            return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "give `columns` or `%s`, not both", value->name);
    }
    return TRIGON_OK;
}

static trigon_status read_binary(const api_call *call, const option_value *option, survey *found) {
    trigon_context *context = call->context;
    size_t size = call->request->body_size;
    if (option->given && option->number != 2 && option->number != 3)
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "`dimensions` must be 2 or 3; not %.10g",
                      option->number);
    size_t dimensions = option->given ? (size_t)option->number : 2;
    if (dimensions == 2)
        TRY(points_check_binary(context, size));
    if (size % (dimensions * sizeof(double)) != 0)
        return REFUSE(context, PROBLEM_MALFORMED_BINARY, NULL,
                      "the body has %zu bytes, but each point takes 24: x, y and z as little-endian float64",
                      size);
    const double *values = (const double *)call->request->body;
    for (const double *end = values + size / sizeof *values; values < end; values += dimensions)
        TRY(survey_add_point(context, found, (trigon_point){values[0], values[1]},
                             dimensions == 3 ? values[2] : NAN, NULL));
    return TRIGON_OK;
}

static trigon_status read_point_file(api_call *call, text_span text, const option_value *values,
                                     survey *found) {
    point_file_hints hints = {
        body_csv_hints(&values[SURVEY_X_COLUMN], &values[SURVEY_Y_COLUMN], &values[SURVEY_DECIMAL]),
        option_text(&values[SURVEY_Z_COLUMN]), option_text(&values[SURVEY_COLUMNS])};
    point_file_doubts doubts = {0};
    TRY(point_file_read(call->context, text, &hints, found, &doubts));
    body_csv_warn(call, doubts.csv);
    if (doubts.assumed_columns)
        call_warn(call, "assumed_columns",
                  "three numbers a line were read as XYZ text; if northing comes first, give `columns=NEZ`");
    if (doubts.no_heights)
        call_warn(call, "no_heights", "no column was found to hold heights; `z_column` names one");
    if (doubts.missing_heights)
        call_warn(call, "missing_heights", "rows with no height take that of the surface around them");
    if (doubts.commented_rows)
        call_warn(call, "commented_rows", "rows that begin with # and a number were left out as comments");
    if (doubts.missing_places)
        call_warn(call, "skipped_rows", "rows with a height, but no easting or northing, were left out");
    return TRIGON_OK;
}

static trigon_status read_landxml(api_call *call, const survey_body *body, const char *name, survey *found) {
    surface_doubts doubts = {0};
    TRY(landxml_read(call->context, &(landxml_file){body->text, body->decoded.data != NULL, name}, found,
                     &doubts));
    if (doubts.flat_faces)
        call_warn(call, "flat_faces", "faces that have no area when seen from above were left out");
    if (doubts.stray_breaklines)
        call_warn(call, "stray_breaklines",
                  "parts of breaklines or contours that follow no edge of a visible face were left out");
    if (doubts.unread_data)
        call_warn(call, "unread_data",
                  "the surface has no faces, and was meshed without its point files, chains, retaining "
                  "walls, references to points or boundaries of unknown type");
    size_t missing = 0;
    for (size_t point = 0; point < found->heights.count; point++)
        missing += isnan(found->heights.items[point]) != 0;
    if (missing > 0 && missing < found->heights.count)
        call_warn(call, "missing_heights", "points with no height take that of the surface around them");
    return TRIGON_OK;
}

/* Grids and data collectors write these where nothing was measured. */
static bool has_no_data_height(const survey *found) {
    for (size_t point = 0; point < found->heights.count; point++) {
        double z = found->heights.items[point];
        if (z == -9999 || z == -99999 || z == -999999 || z == -32767 || z == -32768)
            return true;
    }
    return false;
}

#define MOVE_VECTOR(to, from)                                                                                \
    ((to)->items = TAKE((from)->items), (to)->count = (from)->count, (to)->capacity = (from)->capacity)

trigon_status survey_body_read(api_call *call, const survey_body *body, const option_value *values,
                               const char *source_layer, mesh_parts *parts) {
    SCOPED_BY(survey_free) survey found = {0};
    TRY(body->kind == SURVEY_BINARY    ? read_binary(call, &values[SURVEY_DIMENSIONS], &found)
        : body->kind == SURVEY_LANDXML ? read_landxml(call, body, source_layer, &found)
                                       : read_point_file(call, body->text, values, &found));
    if (body->kind != SURVEY_BINARY && has_no_data_height(&found))
        call_warn(call, "odd_heights",
                  "a height such as -9999 or -32768 was kept; if it stands for no data, leave out its point");
    size_t flat = 0;
    while (flat < found.heights.count && isnan(found.heights.items[flat]))
        flat++;
    if (flat < found.heights.count)
        MOVE_VECTOR(&parts->heights, &found.heights);
    MOVE_VECTOR(&parts->points, &found.points);
    MOVE_VECTOR(&parts->segments, &found.segments);
    parts->set = found.set;
    found.set = (geometry_set){0};
    return TRIGON_OK;
}
