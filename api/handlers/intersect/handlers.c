/* A thread takes a batch of features from reading to text. Batches are cut by the input alone. */
#include "api/handlers/intersect/handlers.h"
#include "api/formats/geometry/antimeridian.h"
#include "api/formats/geometry/reader.h"
#include "api/handlers/intersect/reply.h"
#include "api/handlers/layers/handlers.h"
#include "api/handlers/layers/query_crs.h"
#include "api/handlers/layers/where.h"
#include "api/handlers/request/body_geometry.h"
#include "api/handlers/request/chunks.h"
#include "core/intersect/intersect.h"

enum {
    GEOMETRY,
    LAYER,
    UNITS,
    BOUNDARY,
    CLIP,
    FORMAT,
    SELECT,
    FIELDS,
    WHERE,
    CRS,
    ID_PROPERTY,
    RADIUS,
    RADIUS_M,
    SOURCE_LAYER,
    X_COLUMN,
    Y_COLUMN,
    DECIMAL,
    PREFIX,
    ESCAPE_FORMULAS,
    SLOT_COUNT
};

static const char *const unit_words[] = {"layer", "m", NULL};
static const char *const boundary_words[] = {"include", "exclude", NULL};
static const char *const format_words[] = {
    [PAIRS_JSON] = "json", [PAIRS_CSV] = "csv", [PAIRS_GEOJSON] = "geojson", NULL};

static trigon_status read_geometry(json_scanner *scanner, void *set) {
    return geometry_read(scanner, set);
}

static const option_row intersect_options[] = {
    {"geometry", GEOMETRY, OPTION_STREAM, .read = read_geometry},
    {"layer", LAYER, .kind = OPTION_TEXT},
    {"units", UNITS, OPTION_CHOICE, .words = unit_words},
    {"boundary", BOUNDARY, OPTION_CHOICE, .words = boundary_words},
    {"clip", CLIP, .kind = OPTION_BOOLEAN},
    {"format", FORMAT, OPTION_CHOICE, .words = format_words},
    {"select", SELECT, .kind = OPTION_TEXT},
    {"fields", FIELDS, .kind = OPTION_LIST},
    WHERE_OPTION(WHERE),
    {"crs", CRS, .kind = OPTION_TEXT},
    {"id_property", ID_PROPERTY, .kind = OPTION_TEXT},
    {"radius", RADIUS, .kind = OPTION_TEXT},
    {"radius_m", RADIUS_M, .kind = OPTION_TEXT},
    {"source_layer", SOURCE_LAYER, .kind = OPTION_TEXT},
    {"x_column", X_COLUMN, .kind = OPTION_TEXT},
    {"y_column", Y_COLUMN, .kind = OPTION_TEXT},
    {"decimal", DECIMAL, OPTION_CHOICE, .words = decimal_words},
    {"prefix", PREFIX, .kind = OPTION_TEXT},
    {"escape_formulas", ESCAPE_FORMULAS, .kind = OPTION_BOOLEAN},
    {0},
};

typedef struct {
    const region_layer *layer;
    feature_source source;
    pairs_reply reply;
    trigon_intersect_options options;
    numbered_view *views;
    bool has_discs_in_metres; /* the layer has */
    pthread_mutex_t lock;     /* over the warnings */
    warning_list warnings;
} intersect_request;

static void request_free(intersect_request *request) {
    source_free(&request->source);
    pairs_reply_free(&request->reply);
    trigon_memory_free(request->views);
    pthread_mutex_destroy(&request->lock);
}

static trigon_status read_body(api_call *call, option_value *options, geometry_set *set) {
    bool is_file;
    options[GEOMETRY].target = set;
    if (call->request->body_size == 0)
        return options_from_query(call, intersect_options, options);
    TRY(body_turns_out_file(call, options_from_request(call, intersect_options, options), &is_file));
    if (!is_file)
        return TRIGON_OK;
    geometry_set_clear(set);
    memset(options, 0, SLOT_COUNT * sizeof *options);
    TRY(options_from_query(call, intersect_options, options));
    options[GEOMETRY].given = true;
    body_file file = {call, option_text(&options[SOURCE_LAYER]),
                      body_csv_hints(&options[X_COLUMN], &options[Y_COLUMN], &options[DECIMAL])};
    TRY(layers_find_values(call, option_text(&options[CRS]), &file.csv.values));
    return body_read_geometry(call->context, &file, set);
}

static trigon_status read_features(api_call *call, option_value *options, feature_source *source) {
    trigon_context *context = call->context;
    TRY(read_body(call, options, &source->set));
    if (options[GEOMETRY].given && options[LAYER].given)
        return REFUSE(context, PROBLEM_BAD_OPTION, options[LAYER].json.data,
                      "give a geometry or `layer`, not both");
    if (!options[GEOMETRY].given && !options[LAYER].given)
        return REFUSE(context, PROBLEM_MISSING_OPTION, NULL,
                      "the features are missing; send a file, `geometry`, or the name of a stored `layer`");
    TRY(radius_rule_read(context, option_text(&options[RADIUS]), option_text(&options[RADIUS_M]),
                         &source->radii));
    if (source->radii.is_given && options[LAYER].given)
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL,
                      "a stored layer's Points get their radius when it is uploaded");
    source->id_property = option_text(&options[ID_PROPERTY]);
    return options[LAYER].given ? source_find_layer(call, options[LAYER].text, source) : TRIGON_OK;
}

static trigon_status open_views(trigon_context *context, intersect_request *request) {
    const region_layer *layer = request->layer;
    TRY(ALLOCATE(context, &request->views, layer->segment_count));
    for (size_t index = 0; index < layer->segment_count; index++) {
        const live_segment *live = &layer->segments[index];
        request->views[index] = (numbered_view){
            {&live->segment->index, .mask = live->mask ? live->mask->words : NULL}, live->first_handle};
        request->has_discs_in_metres |= live->segment->index.discs.count_in_metres > 0;
    }
    return TRIGON_OK;
}

/* The converters of one batch. Each is NULL where it is not needed. */
typedef struct {
    crs_converter *input, *output, *to_degrees, *from_degrees;
} batch_converters;

static void converters_release(batch_converters *converters) {
    converter_release(&converters->input);
    converter_release(&converters->output);
    converter_release(&converters->to_degrees);
    converter_release(&converters->from_degrees);
}

static trigon_status read_batch(trigon_context *context, const intersect_request *request, size_t number,
                                batch_converters *converters, feature_batch *batch) {
    const feature_source *source = &request->source;
    coordinate_system *system = layer_effective_crs(request->layer);
    coordinate_system *projection = crs_kind_of(system) == CRS_PROJECTED ? system : NULL;
    TRY(converter_acquire(context, source->crs, system, &converters->input));
    TRY(converter_acquire(context, system, request->options.clip ? source->reply_crs : NULL,
                          &converters->output));
    TRY(converter_acquire(context, projection, &crs_wgs84, &converters->to_degrees));
    TRY(source_read_batch(context, source, number,
                          (disc_target){converters->input, converters->to_degrees, source->wraps}, batch));
    bool needs_rims = request->has_discs_in_metres;
    for (size_t index = 0; index < batch->discs.count; index++)
        needs_rims |= batch->discs.items[index].in_metres;
    if (needs_rims && !system)
        TRY(query_crs_check_layer(context, request->layer, "radius_m"));
    return converter_acquire(context, &crs_wgs84, needs_rims ? projection : NULL, &converters->from_degrees);
}

/* A layer that does not wrap may use longitudes from 0 to 360, or any other turn. */
static trigon_box globe_of(const region_layer *layer) {
    bool is_usual = layer->wraps || !(layer->box.max.x > 181 || layer->box.min.x < -181);
    double middle = is_usual ? 0 : box_centre(layer->box).x;
    return (trigon_box){{middle - 180, -90}, {middle + 180, 90}};
}

static const trigon_point *find_long_edge(trigon_regions regions, size_t feature) {
    regions.region_starts += feature;
    regions.region_count = 1;
    uint32_t start = regions.ring_starts[regions.polygon_starts[regions.region_starts[0]]];
    uint32_t count = regions.ring_starts[regions.polygon_starts[regions.region_starts[1]]] - start;
    return count ? antimeridian_find_edge(&regions, box_of_points(regions.points + start, count)) : NULL;
}

static void add_warnings(intersect_request *request, const feature_batch *batch, trigon_warnings *repairs,
                         const bool *has_no_size) {
    warning_list found;
    warning_list_start(&found);
    for (size_t index = 0; index < warnings_listed(repairs->count); index++)
        repairs->first[index].region += (uint32_t)batch->first;
    warning_list_add_repairs(&found, repairs);
    bool may_cross =
        !request->source.wraps && crs_kind_of(layer_effective_crs(request->layer)) == CRS_DEGREES;
    for (size_t feature = 0; feature < batch->features.regions.region_count; feature++) {
        const trigon_point *edge = may_cross ? find_long_edge(batch->features.regions, feature) : NULL;
        if (edge)
            warning_list_put(
                &found, (warning){"antimeridian",
                                  "an edge spans more than 180 degrees and is read the long way round; on a "
                                  "layer uploaded with antimeridian=wrap it is read the short way",
                                  (uint32_t)(batch->first + feature), *edge});
        if (has_no_size[feature])
            warning_list_add(
                &found, "no_size",
                "the feature has no area and no length, so it is in no pair; locate takes points",
                batch->first + feature);
    }
    pthread_mutex_lock(&request->lock);
    for (size_t index = 0; index < found.kept; index++)
        warning_list_put(&request->warnings, found.first[index]);
    request->warnings.count += found.count - found.kept;
    pthread_mutex_unlock(&request->lock);
}

static trigon_status blame_feature(trigon_context *context, const feature_source *source,
                                   const feature_batch *batch) {
    if (context->error.region >= batch->features.regions.region_count)
        return context->error.status;
    context->error.region += (uint32_t)batch->first;
    return api_error_blame(context, source_place(source, context->error.region));
}

static trigon_status answer_batch(void *data, size_t number, text_buffer *out) {
    intersect_request *request = data;
    trigon_context *context = out->context;
    SCOPED_BY(converters_release) batch_converters converters = {0};
    SCOPED_BY(feature_batch_free) feature_batch batch = {0};
    SCOPED_BY(trigon_overlaps_free) trigon_overlaps overlaps = {0};
    SCOPED bool *has_no_size = NULL;
    stage_timer_enter(API_COMPUTE);
    TRY(read_batch(context, request, number, &converters, &batch));
    TRY(ALLOCATE_ZEROED(context, &has_no_size, batch.features.regions.region_count));
    ground_map to_degrees = converter_ground(converters.to_degrees),
               output = converter_ground(converters.output);
    ground_map from_degrees = converter_ground(converters.from_degrees);
    intersect_job job = {
        .views = request->views,
        .view_count = request->layer->segment_count,
        .features = batch.features,
        .discs = batch.discs.items,
        .disc_count = batch.discs.count,
        .options = request->options,
        .maps = {converters.to_degrees ? &to_degrees : NULL, converters.from_degrees ? &from_degrees : NULL},
        .output = converters.output ? &output : NULL,
        .wraps = request->source.wraps,
        .globe = globe_of(request->layer),
        .has_no_size = has_no_size};
    if (index_intersect(context, &job, &overlaps) != TRIGON_OK)
        return blame_feature(context, &request->source, &batch);
    add_warnings(request, &batch, &overlaps.warnings, has_no_size);
    stage_timer_enter(API_WRITE);
    return pairs_reply_write(&request->reply, batch.first, &overlaps, out);
}

static trigon_status send_batch(void *data, text_buffer *written) {
    return pairs_reply_send(&((intersect_request *)data)->reply, written);
}

static trigon_status choose_reply(api_call *call, const layer_list *layers, const option_value *options,
                                  intersect_request *request) {
    pairs_reply *reply = &request->reply;
    reply->call = call;
    reply->source = &request->source;
    reply->format = (pairs_format)options[FORMAT].choice;
    reply->clips = options[CLIP].choice || reply->format == PAIRS_GEOJSON;
    reply->keeps_formulas = options[ESCAPE_FORMULAS].given && !options[ESCAPE_FORMULAS].choice;
    reply->prefix = option_text(&options[PREFIX]);
    reply->form.layers = layers;
    if (reply->clips && options[CLIP].given && !options[CLIP].choice)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, options[CLIP].json.data,
                      "`format=geojson` always clips; leave `clip` out");
    return selections_create(call, layers, &options[SELECT], &options[FIELDS], request->source.count,
                             reply->form.selections);
}

trigon_status intersect_with_layer(api_call *call) {
    SCOPED_LAYERS layer_list layers = {0};
    TRY(layer_list_find(call, &layers));
    SCOPED_BY(request_free) intersect_request request = {.lock = PTHREAD_MUTEX_INITIALIZER};
    option_value options[SLOT_COUNT] = {0};
    TRY(read_features(call, options, &request.source));
    TRY(source_prepare(call, *layers.items, option_text(&options[CRS]), &request.source));
    if (options[UNITS].choice)
        TRY(query_crs_check_layer(call->context, *layers.items, "units=m"));
    TRY(where_apply(call, &options[WHERE], &layers));
    request.layer = *layers.items;
    TRY(choose_reply(call, &layers, options, &request));
    request.options = (trigon_intersect_options){options[BOUNDARY].choice, options[UNITS].choice,
                                                 request.reply.clips, LIMIT_MATCHES};
    TRY(open_views(call->context, &request));

    TRY(pairs_reply_begin(&request.reply));
    TRY(chunks_gather(call, request.source.batch_starts.count - 1, answer_batch, send_batch, &request));
    return pairs_reply_finish(&request.reply, &request.warnings);
}
