#include "api/handlers/triangulate/request.h"
#include "api/formats/geometry/points.h"
#include "api/handlers/export/capacity.h"
#include "api/handlers/request/body_geometry.h"
#include "api/handlers/request/box_option.h"
#include "api/handlers/request/options.h"
#include "api/handlers/triangulate/survey_body.h"

#include <math.h>

enum {
    POINTS,
    SEGMENTS,
    GEOMETRY,
    OUTLINE,
    REGIONS,
    MIN_ANGLE,
    MAX_AREA,
    SIZE,
    ARC_TOLERANCE,
    SMOOTH,
    MAX_VERTICES,
    SNAP,
    MAX_EDGE,
    MAX_ERROR,
    CONFORMING,
    KEEP_SURFACE,
    NEIGHBORS,
    WORST,
    BBOX,
    FORMAT,
    ELEMENT,
    ORDER,
    SOURCE_LAYER,
    LINEAR_UNIT,
    GROUPS,
    SURVEY_FIRST,
    SLOT_COUNT = SURVEY_FIRST + SURVEY_SLOT_COUNT
};
enum {
    PLANE_STRAIN,
    PLANE_STRESS
};

static const char *const element_words[] = {
    [PLANE_STRAIN] = "plane_strain", [PLANE_STRESS] = "plane_stress", NULL};
static const char *const groups_words[] = {
    [GROUPS_DEFAULT] = "default", [GROUPS_SIDES] = "sides", [GROUPS_RINGS] = "rings", NULL};

// clang-format off
#define STYLE_OPTIONS                                                                                        \
    {"format", FORMAT, OPTION_CHOICE, .words = export_format_words},                                         \
    {"linear_unit", LINEAR_UNIT, OPTION_CHOICE, .words = export_unit_words},                                 \
    {"groups", GROUPS, OPTION_CHOICE, .words = groups_words},                                                \
    {"neighbors", NEIGHBORS, .kind = OPTION_BOOLEAN},                                                        \
    {"worst", WORST, OPTION_WHOLE, .least = 1},                                                              \
    {"bbox", BBOX, .kind = OPTION_LIST},                                                                     \
    {"element", ELEMENT, OPTION_CHOICE, .words = element_words},                                             \
    {"order", ORDER, .kind = OPTION_NUMBER}
// clang-format on

static bool query_names(const api_request *request, const char *name) {
    for (size_t index = 0; index < request->query_count; index++)
        if (strcmp(request->query[index].name, name) == 0)
            return true;
    return false;
}

/* In the query string `size` can only be a number. */
static trigon_status read_options(api_call *call, option_value *values, bool is_file) {
    const option_row table[] = {
        {"points", POINTS, OPTION_STREAM, .read = mesh_parts_read_points},
        {"segments", SEGMENTS, .kind = OPTION_JSON},
        {"geometry", GEOMETRY, OPTION_STREAM, .read = mesh_parts_read_geometry},
        {"outline", OUTLINE, .kind = OPTION_JSON},
        {"regions", REGIONS, .kind = OPTION_JSON},
        {"min_angle", MIN_ANGLE, .kind = OPTION_NUMBER},
        {"max_area", MAX_AREA, .kind = OPTION_NUMBER},
        {"size", SIZE, query_names(call->request, "size") ? OPTION_NUMBER : OPTION_STREAM,
         .read = size_field_read},
        {"arc_tolerance", ARC_TOLERANCE, .kind = OPTION_NUMBER},
        {"smooth", SMOOTH, .kind = OPTION_NUMBER},
        {"max_vertices", MAX_VERTICES, OPTION_WHOLE, .least = 3},
        {"snap", SNAP, .kind = OPTION_NUMBER},
        {"max_edge", MAX_EDGE, .kind = OPTION_NUMBER},
        {"max_error", MAX_ERROR, .kind = OPTION_NUMBER},
        {"conforming", CONFORMING, .kind = OPTION_BOOLEAN},
        {"keep_surface", KEEP_SURFACE, .kind = OPTION_BOOLEAN},
        STYLE_OPTIONS,
        {"source_layer", SOURCE_LAYER, .kind = OPTION_TEXT},
        SURVEY_OPTIONS(SURVEY_FIRST),
        {0},
    };
    return (is_file ? options_from_query : options_from_request)(call, table, values);
}

static trigon_status check_positive(trigon_context *context, const char *name, const option_value *value) {
    return value->given ? size_check_positive(context, name, value->number, value->json.data) : TRIGON_OK;
}

static trigon_status check_whole(trigon_context *context, const char *name, const option_value *value,
                                 int least, int most) {
    double number = value->number;
    if (!value->given || (number >= least && number <= most && number == floor(number)))
        return TRIGON_OK;
    return REFUSE(context, PROBLEM_BAD_OPTION, value->json.data,
                  "`%s` must be a whole number from %d to %d; not %.10g", name, least, most, number);
}

static trigon_status take_extras(trigon_context *context, const option_value *values, mesh_export *style) {
    const char *format = export_format_words[values[FORMAT].choice];
    style->neighbors = values[NEIGHBORS].choice;
    style->worst = (size_t)values[WORST].number;
    style->has_box = values[BBOX].given;
    if ((style->neighbors || style->worst) && strcmp(format, "json") != 0 && strcmp(format, "geojson") != 0)
        return REFUSE(context, PROBLEM_BAD_OPTION, values[style->worst ? WORST : NEIGHBORS].json.data,
                      "`neighbors` and `worst` go with format=json or geojson; not %s", format);
    if (!style->has_box)
        return TRIGON_OK;
    if (strcmp(format, "voronoi") != 0)
        return REFUSE(context, PROBLEM_BAD_OPTION, values[BBOX].json.data, "`bbox` goes with format=voronoi");
    TRY(box_option_read(context, &values[BBOX], &style->box));
    if (!(style->box.min.x < style->box.max.x && style->box.min.y < style->box.max.y))
        return REFUSE(context, PROBLEM_BAD_OPTION, values[BBOX].json.data,
                      "`bbox` is west,south,east,north, with west below east and south below north");
    return TRIGON_OK;
}

static trigon_status take_shaping(trigon_context *context, const option_value *values,
                                  trigon_mesh_shaping *shaping) {
    *shaping = (trigon_mesh_shaping){values[SNAP].number, values[MAX_EDGE].number, values[MAX_ERROR].number,
                                     .conforming = values[CONFORMING].choice,
                                     .keep_surface = values[KEEP_SURFACE].choice};
    TRY(check_positive(context, "snap", &values[SNAP]));
    TRY(check_positive(context, "max_edge", &values[MAX_EDGE]));
    return check_positive(context, "max_error", &values[MAX_ERROR]);
}

static trigon_status take_style(trigon_context *context, const option_value *values, unsigned *format,
                                mesh_export *style) {
    *format = values[FORMAT].choice;
    *style = (mesh_export){.plane_stress = values[ELEMENT].choice == PLANE_STRESS,
                           .quadratic = values[ORDER].number == 2};
    style->groups = (export_groups)values[GROUPS].choice;
    style->unit = (export_unit){values[LINEAR_UNIT].choice, values[LINEAR_UNIT].given};
    TRY(take_extras(context, values, style));
    return check_whole(context, "order", &values[ORDER], 1, 2);
}

trigon_status mesh_style_read(api_call *call, unsigned *format, mesh_export *style) {
    static const option_row table[] = {STYLE_OPTIONS, {0}};
    option_value values[SLOT_COUNT] = {0};
    TRY(options_from_query(call, table, values));
    return take_style(call->context, values, format, style);
}

static trigon_status take_options(api_call *call, const option_value *values, mesh_request *request) {
    trigon_context *context = call->context;
    double angle = values[MIN_ANGLE].number;
    if (angle < 0 || angle > TRIGON_MAX_MIN_ANGLE)
        return REFUSE(context, PROBLEM_BAD_OPTION, values[MIN_ANGLE].json.data,
                      "`min_angle` must be from 0 to %d degrees; not %.10g", TRIGON_MAX_MIN_ANGLE, angle);
    TRY(check_positive(context, "max_area", &values[MAX_AREA]));
    TRY(check_positive(context, "arc_tolerance", &values[ARC_TOLERANCE]));
    TRY(check_whole(context, "smooth", &values[SMOOTH], 0, TRIGON_MAX_SMOOTHING));
    TRY(take_shaping(context, values, &request->shaping));
    TRY(take_style(context, values, &request->format, &request->style));
    request->style.height_pairs = request->shaping.height_pairs = &request->height_pairs;
    if (query_names(call->request, "size")) {
        TRY(check_positive(context, "size", &values[SIZE]));
        request->field.size = values[SIZE].number;
    }
    request->options = (trigon_mesh_options){
        .min_angle = angle,
        .max_area = values[MAX_AREA].number,
        .size = request->field.size,
        .sources = request->field.sources.items,
        .source_count = request->field.sources.count,
        .boundary_size = request->field.boundary,
        .arc_tolerance = values[ARC_TOLERANCE].number,
        .smoothing = (unsigned)values[SMOOTH].number,
        .max_vertices = (size_t)values[MAX_VERTICES].number,
    };
    return TRIGON_OK;
}

static trigon_status take_input(api_call *call, const option_value *values, mesh_request *request) {
    trigon_context *context = call->context;
    if (!values[POINTS].given && !values[GEOMETRY].given && !values[OUTLINE].given && !values[REGIONS].given)
        return REFUSE(context, PROBLEM_MISSING_OPTION, call->request->body,
                      "`points`, `geometry`, `outline` or `regions` is required");
    if (values[GEOMETRY].given && values[OUTLINE].given)
        return REFUSE(context, PROBLEM_BAD_OPTION, values[OUTLINE].json.data,
                      "give `geometry` or `outline`, not both");
    if (values[REGIONS].given && (values[GEOMETRY].given || values[OUTLINE].given))
        return REFUSE(
            context, PROBLEM_BAD_OPTION, values[REGIONS].json.data,
            "with `regions`, each region has its own `geometry` or `outline`; give none beside them");
    if (values[SEGMENTS].given)
        TRY(mesh_parts_read_segments(json_scan(context, values[SEGMENTS].json.data), &request->parts));
    if (values[OUTLINE].given) {
        json_scanner scanner = json_scan(context, values[OUTLINE].json.data);
        TRY(mesh_parts_read_outline(&scanner, &request->parts));
    }
    if (values[REGIONS].given)
        TRY(region_list_read(json_scan(context, values[REGIONS].json.data), &request->parts,
                             &request->regions));
    return mesh_parts_finish(context, &request->parts, &request->input);
}

/* The core reads the body where it lies. */
static trigon_status read_binary(const api_call *call, trigon_mesh_input *input) {
    const api_request *request = call->request;
    TRY(points_check_binary(call->context, request->body_size));
    if (request->body_size / sizeof(trigon_point) > LIMIT_MESH_POINTS)
        return REFUSE(call->context, PROBLEM_OVER_LIMIT, NULL, "there are more than %d points",
                      LIMIT_MESH_POINTS);
    input->points = (const trigon_point *)request->body;
    input->point_count = request->body_size / sizeof(trigon_point);
    return TRIGON_OK;
}

/* The body stands for `geometry`. */
static trigon_status read_file(api_call *call, const survey_body *survey, mesh_request *request) {
    mesh_request_free(request);
    *request = (mesh_request){.binary = survey->kind == SURVEY_BINARY, .parts.set.keeps_heights = true};
    if (query_names(call->request, "geometry"))
        return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL,
                      "`geometry` cannot go with a file; send the file to /v1/triangulate, and then the "
                      "reply's `vertices` as `points`, with `geometry`, in JSON");
    option_value values[SLOT_COUNT] = {[GEOMETRY].given = true};
    TRY(read_options(call, values, true));
    TRY(take_options(call, values, request));
    const char *source_layer = option_text(&values[SOURCE_LAYER]);
    TRY(survey_body_check_options(call->context, survey, &values[SURVEY_FIRST]));
    if (survey->kind == SURVEY_NONE)
        TRY(body_read_geometry(call->context, &(body_file){call, .source_layer = source_layer},
                               &request->parts.set));
    else
        TRY(survey_body_read(call, survey, &values[SURVEY_FIRST], source_layer, &request->parts));
    return take_input(call, values, request);
}

trigon_status mesh_request_read(api_call *call, mesh_request *request) {
    SCOPED_BY(survey_body_free) survey_body survey = {0};
    bool is_file = false;
    TRY(survey_body_find(call, &survey));
    request->binary = survey.kind == SURVEY_BINARY;
    if (request->binary && call->request->query_count == 0)
        return read_binary(call, &request->input);
    if (survey.kind != SURVEY_NONE || call_body_is(call, MEDIA_BINARY))
        return read_file(call, &survey, request);
    option_value values[SLOT_COUNT] = {
        [POINTS].target = &request->parts,
        [GEOMETRY].target = &request->parts,
        [SIZE].target = &request->field,
    };
    TRY(body_turns_out_file(call, read_options(call, values, false), &is_file));
    if (is_file)
        return read_file(call, &survey, request);
    TRY(survey_body_check_options(call->context, &survey, &values[SURVEY_FIRST]));
    TRY(take_options(call, values, request));
    return take_input(call, values, request);
}

void mesh_request_free(mesh_request *request) {
    mesh_parts_free(&request->parts);
    size_field_free(&request->field);
    region_list_free(&request->regions);
}

trigon_status mesh_request_run(trigon_context *context, mesh_request *request, trigon_triangulation *mesh,
                               trigon_mesh_contents *contents) {
    SCOPED_BY(trigon_shared_sides_free) trigon_shared_sides shared = {0};
    trigon_mesh_shaping shaping = request->shaping;
    shaping.design = &(trigon_mesh_design){
        .later_regions_cut = request->regions.sizes.count > 0,
        .region_sizes = request->regions.sizes.items,
        .field_points = request->field.points.items,
        .field_sizes = request->field.sizes.items,
        .field_count = request->field.points.count,
        .vertex_capacity = export_capacity(request->format, &request->style),
        .shared = request->regions.legend.named.count > 0 ? &shared : NULL,
    };
    if (trigon_mesh_plan_shaped(context, &request->input, &request->options, &shaping, mesh, contents) !=
        TRIGON_OK)
        return mesh_request_blame(context, request);
    return region_list_finish(context, &request->input, mesh, &shared, &request->regions);
}

trigon_status mesh_request_blame(trigon_context *context, const mesh_request *request) {
    trigon_error error = context->error;
    if (request->binary && error.status == TRIGON_BAD_COORDINATE)
        return REFUSE(context, PROBLEM_BAD_COORDINATE, NULL,
                      "point %u is NaN, or over 2^120 (about 1.3e36) in magnitude", error.vertex);
    if (error.region < request->input.regions.region_count)
        return api_error_blame(context, request->parts.set.features.items[error.region].at);
    return error.status;
}
