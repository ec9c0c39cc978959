#include "api/handlers/layers/download.h"
#include "api/catalog/segments/feature.h"
#include "api/formats/geometry/declared_crs.h"
#include "api/formats/geometry/geojson.h"
#include "api/formats/geometry/simplify.h"
#include "api/handlers/layers/bbox.h"
#include "api/handlers/layers/handlers.h"
#include "api/handlers/layers/query_crs.h"
#include "api/handlers/layers/selection.h"
#include "api/handlers/layers/where.h"

#include <stdio.h>

enum {
    BBOX,
    CRS,
    LIMIT,
    AFTER,
    TO_CRS,
    WHERE,
    FIELDS,
    GEOMETRY,
    SIMPLIFY,
    INDEX,
    SLOT_COUNT
};

/* One region takes the rows from TO_CRS on. */
static const option_row table[] = {
    {"bbox", BBOX, .kind = OPTION_TEXT},
    {"crs", CRS, .kind = OPTION_TEXT},
    {"limit", LIMIT, OPTION_WHOLE, .least = 1},
    {"after", AFTER, .kind = OPTION_NUMBER},
    {"to_crs", TO_CRS, .kind = OPTION_LIST}, /* left encoded, since it may be long */
    WHERE_OPTION(WHERE),
    {"fields", FIELDS, .kind = OPTION_LIST},
    {"geometry", GEOMETRY, .kind = OPTION_BOOLEAN},
    {"simplify", SIMPLIFY, .kind = OPTION_NUMBER},
    {"index", INDEX, .kind = OPTION_BOOLEAN},
    {0},
};

typedef struct {
    option_value options[SLOT_COUNT];
    layer_list layers; /* the one, as `where` leaves it */
    feature_style style;
    coordinate_system *crs; /* the reply's; or NULL */
    label_selection selection;
    simplify_options simplify;
    text_buffer properties, feature; /* scratch */
} region_writer;

static void writer_free(region_writer *writer) {
    selection_free(&writer->selection);
    layer_list_free(&writer->layers);
    converter_release(&writer->style.converter);
    crs_release(&writer->crs);
    trigon_memory_free(writer->properties.data);
    trigon_memory_free(writer->feature.data);
}

/* It may be another layer's `crs`, which is WKT for a system that has no code. */
static trigon_status read_reply_crs(trigon_context *context, const region_layer *layer,
                                    const option_value *option, coordinate_system **crs) {
    char text[LIMIT_CRS_BYTES + 1];
    if (option->given && !call_decode(text_of(option->encoded), text, sizeof text))
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "`to_crs` has a bad %%-escape or is over %d bytes",
                      LIMIT_CRS_BYTES);
    return query_crs_from_option(context, layer, "to_crs", option->given ? text : NULL, crs);
}

static trigon_status read_options(api_call *call, const option_row *rows, region_writer *writer) {
    trigon_context *context = writer->properties.context = writer->feature.context = call->context;
    const option_value *options = writer->options;
    TRY(options_from_query(call, rows, writer->options));
    TRY(where_apply(call, &options[WHERE], &writer->layers));
    const region_layer *layer = *writer->layers.items;
    if (options[FIELDS].given)
        TRY(selections_create(call, &writer->layers, &(option_value){0}, &options[FIELDS], 0,
                              &writer->selection));
    TRY(read_reply_crs(context, layer, &options[TO_CRS], &writer->crs));
    TRY(query_crs_acquire(call, layer_effective_crs(layer), writer->crs, &writer->style.converter));
    if (!writer->crs)
        writer->crs = crs_retain(layer->crs);
    writer->style.omits_geometry = options[GEOMETRY].given && !options[GEOMETRY].choice;
    writer->simplify = (simplify_options){options[SIMPLIFY].number,
                                          layer->wraps && crs_kind_of(writer->crs) != CRS_PROJECTED};
    if (options[SIMPLIFY].number < 0)
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "`simplify` must be 0 or more; not %g",
                      options[SIMPLIFY].number);
    return TRIGON_OK;
}

static trigon_status write_region(region_writer *writer, uint32_t handle, text_buffer *out) {
    region_place place = layer_place(*writer->layers.items, handle);
    feature_style style = writer->style;
    uint32_t index;
    if (writer->options[INDEX].choice) {
        index = (uint32_t)layer_position(*writer->layers.items, (int32_t)handle);
        style.index = &index;
    }
    if (writer->options[FIELDS].given) {
        writer->properties.size = 0;
        json_begin_document(&writer->properties);
        selection_write_fields(&writer->selection, handle, &writer->properties);
        json_end_object(&writer->properties);
        TRY(writer->properties.status);
        style.properties = (text_span){writer->properties.data, writer->properties.size};
    }
    if (writer->simplify.tolerance == 0 || style.omits_geometry)
        return feature_write(place.contents, place.region, style, out);
    text_buffer *whole = &writer->feature;
    whole->size = 0;
    TRY(feature_write(place.contents, place.region, style, whole));
    char *padding = text_reserve(whole, API_BODY_PADDING);
    if (!padding)
        return whole->status;
    memset(padding, 0, API_BODY_PADDING);
    return simplify_feature((text_span){whole->data, whole->size}, writer->simplify, out);
}

trigon_status download_region(api_call *call, region_layer *layer, uint32_t handle, text_span name) {
    SCOPED_BY(writer_free)
    region_writer writer = {.layers = {{(region_layer *)shared_retain(&layer->item.shared)}, 1}};
    TRY(read_options(call, table + TO_CRS, &writer));
    region_place place = layer_place(layer, handle);
    if (!live_segment_has(&(*writer.layers.items)->segments[place.segment], place.region))
        return REFUSE(call->context, PROBLEM_REGION_NOT_FOUND, NULL, "region `%.*s` does not pass `where`",
                      TEXT_QUOTED(name));
    if (call_is_unmodified(call, &layer->item))
        return TRIGON_OK;
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    writer.style.crs = writer.crs;
    TRY(write_region(&writer, handle, &reply));
    text_add(&reply, "\n");
    return call_finish(call, MEDIA_GEOJSON, &reply);
}

/* The regions of a page and after it, in layer order: a box's matches, or else the cursor's. */
typedef struct {
    layer_cursor cursor;
    trigon_matches matches;
    size_t next_match;
} region_source;

static void source_free(region_source *source) {
    VECTOR_FREE(&source->cursor.next);
    trigon_matches_free(&source->matches);
}

static trigon_status open_source(api_call *call, const region_writer *writer, region_source *source) {
    trigon_context *context = call->context;
    const option_value *options = writer->options;
    const region_layer *layer = source->cursor.layer = *writer->layers.items;
    double after = options[AFTER].number;
    if (after < 0 || after >= (double)KEY_LIMIT || after != floor(after))
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL,
                      "`after` must be as a page's `next` has it; not `%.40s`", options[AFTER].text);
    uint64_t first_key = options[AFTER].given ? (uint64_t)after + 1 : 0;
    if (!options[BBOX].given && options[CRS].given)
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL,
                      "`crs` is the system of `bbox`, which is not given; `to_crs` converts the reply");
    if (!options[BBOX].given)
        return layer_cursor_add_from(context, &source->cursor, first_key);
    SCOPED_CRS coordinate_system *crs = NULL;
    trigon_box box;
    TRY(query_crs_from_option(context, layer, "crs", option_text(&options[CRS]), &crs));
    if (!crs && options[TO_CRS].given)
        crs = crs_retain(writer->crs);
    TRY(bbox_read(context, layer, crs, options[BBOX].text, &box));
    stage_timer_enter(API_COMPUTE);
    TRY(bbox_find_regions(call, layer, crs, box, &source->matches));
    while (source->next_match < source->matches.starts[1] &&
           layer_key(layer, source->matches.regions[source->next_match]) < first_key)
        source->next_match++;
    return TRIGON_OK;
}

/* *handle is TRIGON_NONE after the last. */
static trigon_status next_region(trigon_context *context, region_source *source, uint32_t *handle) {
    if (!source->matches.starts)
        return layer_cursor_next(context, &source->cursor, handle);
    bool has_more = source->next_match < source->matches.starts[1];
    *handle = has_more ? source->matches.regions[source->next_match++] : TRIGON_NONE;
    return TRIGON_OK;
}

/* The text keeps its own escapes, and gets those that a URL in a JSON string still needs. */
static void add_url_part(text_buffer *out, const char *text) {
    for (; *text; text++) {
        char escape[sizeof "%00"] = {*text};
        if (*text <= ' ' || *text > '~' || strchr("\"#'<>\\^`{|}", *text))
            (void)snprintf(escape, sizeof escape, "%%%02X", (unsigned char)*text);
        text_add(out, escape);
    }
}

static void write_next(const api_request *request, uint64_t last_key, text_buffer *out) {
    json_write_raw(out, "next", text_of("\""));
    add_url_part(out, request->path);
    text_add(out, "?");
    for (const api_pair *pair = request->query; pair < request->query + request->query_count; pair++) {
        char name[sizeof "after"];
        if (!*pair->name ||
            (call_decode(text_of(pair->name), name, sizeof name) && strcmp(name, "after") == 0))
            continue;
        add_url_part(out, pair->name);
        text_add(out, "=");
        add_url_part(out, pair->value ? pair->value : "");
        text_add(out, "&");
    }
    text_add(out, "after=");
    text_add_integer(out, last_key);
    text_add(out, "\"");
}

trigon_status layers_get_regions(api_call *call) {
    SCOPED_BY(writer_free) region_writer writer = {0};
    SCOPED_BY(source_free) region_source source = {0};
    TRY(layer_list_find(call, &writer.layers));
    TRY(read_options(call, table, &writer));
    TRY(open_source(call, &writer, &source));
    const region_layer *layer = *writer.layers.items;
    if (call_is_unmodified(call, &layer->item))
        return TRIGON_OK;
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    geojson_begin(&reply, NULL, "FeatureCollection");
    TRY(declared_crs_write(writer.crs, &reply));
    json_begin_array(&reply, "features");
    size_t limit = writer.options[LIMIT].given ? (size_t)writer.options[LIMIT].number : SIZE_MAX;
    uint32_t handle, last = TRIGON_NONE;
    TRY(next_region(call->context, &source, &handle));
    for (; handle != TRIGON_NONE && limit > 0; limit--) {
        json_write_name(&reply, NULL);
        TRY(call_send_if_full(call, &reply));
        TRY(write_region(&writer, last = handle, &reply));
        TRY(next_region(call->context, &source, &handle));
    }
    json_end_array(&reply);
    if (handle != TRIGON_NONE)
        write_next(call->request, layer_key(layer, last), &reply);
    json_end_document(&reply);
    return call_finish(call, MEDIA_GEOJSON, &reply);
}
