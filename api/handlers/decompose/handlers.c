#include "api/handlers/decompose/handlers.h"
#include "api/formats/geometry/reader.h"
#include "api/handlers/decompose/formats.h"
#include "api/handlers/request/body_geometry.h"
#include "api/handlers/request/options.h"
#include "api/handlers/triangulate/size.h"

enum {
    GEOMETRY,
    METHOD,
    MAX_VERTICES,
    MIN_WIDTH,
    NEIGHBORS,
    SNAP,
    FORMAT,
    SOURCE_LAYER,
    SLOT_COUNT
};

static const char *const method_words[] = {
    [TRIGON_DECOMPOSE_MERGE] = "merge",
    [TRIGON_DECOMPOSE_OPTIMAL] = "optimal",
    [TRIGON_DECOMPOSE_EXTEND] = "extend",
    [TRIGON_DECOMPOSE_TRIANGLES] = "triangles",
    NULL,
};

#define FORMAT_WORD(word, media_type, write) word,
static const char *const format_words[] = {PIECE_FORMATS(FORMAT_WORD) NULL};

static const struct {
    const char *media_type;
    trigon_status (*write)(api_call *call, const decomposition *result, text_buffer *reply);
} formats[] = {
#define FORMAT_ROW(word, media_type, write) {media_type, write},
    PIECE_FORMATS(FORMAT_ROW)};

static trigon_status read_geometry(json_scanner *scanner, void *set) {
    return geometry_read(scanner, set);
}

static const option_row decompose_options[] = {
    {"geometry", GEOMETRY, OPTION_STREAM, .required = true, .read = read_geometry},
    {"method", METHOD, OPTION_CHOICE, .words = method_words},
    {"max_vertices", MAX_VERTICES, OPTION_WHOLE, .least = 3},
    {"min_width", MIN_WIDTH, .kind = OPTION_NUMBER},
    {"neighbors", NEIGHBORS, .kind = OPTION_BOOLEAN},
    {"snap", SNAP, .kind = OPTION_NUMBER},
    {"format", FORMAT, OPTION_CHOICE, .words = format_words},
    {"source_layer", SOURCE_LAYER, .kind = OPTION_TEXT},
    {0},
};

static void free_result(decomposition *result) {
    geometry_set_free(&result->set);
    trigon_decomposition_free(&result->cut);
}

static trigon_status cut_regions(trigon_context *context, const trigon_decompose_settings *settings,
                                 decomposition *result) {
    const geometry_set *set = &result->set;
    trigon_regions regions = geometry_set_regions(set);
    trigon_status status = trigon_decomposition_build(context, &regions, settings, &result->cut);
    if (status != TRIGON_OK && context->error.region < regions.region_count)
        return api_error_blame(context, set->features.items[context->error.region].at);
    TRY(status);
    for (size_t region = 0; region < regions.region_count; region++)
        if (regions.region_starts[region] == regions.region_starts[region + 1])
            warning_list_add(&result->warnings, "no_polygon",
                             "the region has no polygon, so it has no pieces", region);
    warning_list_add_repairs(&result->warnings, &result->cut.pieces.warnings);
    return TRIGON_OK;
}

static trigon_status read_request(api_call *call, option_value *options, geometry_set *set) {
    bool is_file;
    options[GEOMETRY].target = set;
    TRY(body_turns_out_file(call, options_from_request(call, decompose_options, options), &is_file));
    if (!is_file)
        return TRIGON_OK;
    geometry_set_clear(set);
    memset(options, 0, SLOT_COUNT * sizeof *options);
    options[GEOMETRY].given = true;
    TRY(options_from_query(call, decompose_options, options));
    return body_read_geometry(call->context,
                              &(body_file){call, .source_layer = option_text(&options[SOURCE_LAYER])}, set);
}

static trigon_status choose_settings(trigon_context *context, const option_value *options,
                                     trigon_decompose_settings *chosen) {
    *chosen = (trigon_decompose_settings){
        .options = {(trigon_decompose_method)options[METHOD].choice, (uint32_t)options[MAX_VERTICES].number},
        .min_width = options[MIN_WIDTH].number,
        .neighbors = options[NEIGHBORS].choice,
        .snap = options[SNAP].number,
        .near_misses = true,
    };
    if (options[SNAP].given)
        TRY(size_check_positive(context, "snap", chosen->snap, options[SNAP].json.data));
    if (options[MIN_WIDTH].given)
        TRY(size_check_positive(context, "min_width", chosen->min_width, options[MIN_WIDTH].json.data));
    if (chosen->neighbors && formats[options[FORMAT].choice].write == pieces_write_svg)
        return REFUSE(context, PROBLEM_BAD_OPTION, options[NEIGHBORS].json.data,
                      "`neighbors` goes with format=json or geojson; not svg");
    if (chosen->neighbors && chosen->options.method == TRIGON_DECOMPOSE_EXTEND)
        return REFUSE(
            context, PROBLEM_BAD_OPTION, options[NEIGHBORS].json.data,
            "`neighbors` needs pieces that meet edge to edge, and those of `extend` do not; use `merge`");
    return TRIGON_OK;
}

trigon_status decompose_geometry(api_call *call) {
    SCOPED_BY(free_result) decomposition result = {0};
    option_value options[SLOT_COUNT] = {0};
    TRY(read_request(call, options, &result.set));
    trigon_decompose_settings chosen;
    TRY(choose_settings(call->context, options, &chosen));
    result.has_min_width = options[MIN_WIDTH].given;
    call_list_warnings(call, &result.warnings);
    stage_timer_enter(API_COMPUTE);
    TRY(cut_regions(call->context, &chosen, &result));
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    TRY(formats[options[FORMAT].choice].write(call, &result, &reply));
    return call_finish(call, formats[options[FORMAT].choice].media_type, &reply);
}
