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
    {"snap", SNAP, .kind = OPTION_NUMBER},
    {"format", FORMAT, OPTION_CHOICE, .words = format_words},
    {"source_layer", SOURCE_LAYER, .kind = OPTION_TEXT},
    {0},
};

static void free_result(decomposition *result) {
    geometry_set_free(&result->set);
    trigon_pieces_free(&result->pieces);
}

static trigon_status cut_regions(trigon_context *context, trigon_decompose_options options, double snap,
                                 decomposition *result) {
    const geometry_set *set = &result->set;
    trigon_regions regions = geometry_set_regions(set);
    trigon_status status = trigon_decompose_snapped(context, &regions, options, snap, &result->pieces);
    if (status != TRIGON_OK && context->error.region < regions.region_count)
        return api_error_blame(context, set->features.items[context->error.region].at);
    TRY(status);
    for (size_t region = 0; region < regions.region_count; region++)
        if (regions.region_starts[region] == regions.region_starts[region + 1])
            warning_list_add(&result->warnings, "no_polygon",
                             "the region has no polygon, so it has no pieces", region);
    warning_list_add_repairs(&result->warnings, &result->pieces.warnings);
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

trigon_status decompose_geometry(api_call *call) {
    SCOPED_BY(free_result) decomposition result = {0};
    option_value options[SLOT_COUNT] = {0};
    TRY(read_request(call, options, &result.set));
    trigon_decompose_options chosen = {(trigon_decompose_method)options[METHOD].choice,
                                       (uint32_t)options[MAX_VERTICES].number};
    if (options[SNAP].given)
        TRY(size_check_positive(call->context, "snap", options[SNAP].number, options[SNAP].json.data));
    call_list_warnings(call, &result.warnings);
    stage_timer_enter(API_COMPUTE);
    TRY(cut_regions(call->context, chosen, options[SNAP].number, &result));
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    TRY(formats[options[FORMAT].choice].write(call, &result, &reply));
    return call_finish(call, formats[options[FORMAT].choice].media_type, &reply);
}
