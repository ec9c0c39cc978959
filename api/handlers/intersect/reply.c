#include "api/handlers/intersect/reply.h"
#include "api/formats/geometry/clipped.h"
#include "api/formats/geometry/declared_crs.h"
#include "api/formats/geometry/geojson.h"
#include "api/formats/json/strings.h"
#include "api/handlers/request/array_writer.h"

#include <stdlib.h>

/* A batch adds to the reply's size only this often. */
#define UNCOUNTED_BYTES 65536

static const char *const own_names[] = {"feature", "area", "length", "share", NULL};

void pairs_reply_free(pairs_reply *reply) {
    columns_free(&reply->columns);
    selection_free(reply->form.selections);
}

static trigon_status write_header(pairs_reply *reply, text_buffer *out) {
    SCOPED_BY(text_set_free) text_set taken = {0};
    for (const char *const *name = own_names; *name; name++)
        TRY(columns_take_name(out->context, text_of(*name), &taken));
    if (reply->clips)
        TRY(columns_take_name(out->context, text_of("wkt"), &taken));
    TRY(columns_create(out->context, &reply->form, 0, (cell_style){',', '.', reply->keeps_formulas},
                       &reply->columns));
    TRY(columns_choose_prefix(out->context, &reply->columns, reply->prefix, NULL, &taken));
    text_add(out, "feature");
    TRY(columns_write_names(&reply->columns, out));
    text_add(out, reply->clips ? ",area,length,share,wkt\n" : ",area,length,share\n");
    return TRIGON_OK;
}

static trigon_status check_fields(trigon_context *context, const label_selection *selection) {
    for (const char *const *name = own_names; selection->kind == LABEL_FIELDS && *name; name++)
        if (text_set_find(&selection->names, text_of(*name)) != TRIGON_NONE)
            return REFUSE(
                context, PROBLEM_BAD_OPTION, NULL,
                "the field `%s` has the name of a pair's own property; leave it out, or use format=json",
                *name);
    return TRIGON_OK;
}

trigon_status pairs_reply_begin(pairs_reply *reply) {
    SCOPED text_buffer out = {.context = reply->call->context};
    if (reply->format == PAIRS_CSV) {
        TRY(write_header(reply, &out));
    } else if (reply->format == PAIRS_GEOJSON) {
        coordinate_system *crs = reply->source->reply_crs;
        TRY(check_fields(out.context, reply->form.selections));
        geojson_begin(&out, NULL, "FeatureCollection");
        TRY(declared_crs_write(crs ? crs : reply->form.selections->layer->crs, &out));
        json_begin_array(&out, "features");
    } else {
        json_begin_document(&out);
        json_begin_array(&out, "pairs");
    }
    return call_send(reply->call, &out);
}

/* One thread's pair in hand. */
typedef struct {
    const pairs_reply *reply;
    const trigon_overlaps *overlaps;
    size_t index;
    text_span label;
    text_buffer room;
    column_scratch scratch;
} pair_writer;

static void writer_free(pair_writer *writer) {
    trigon_memory_free(writer->room.data);
    column_scratch_free(&writer->scratch);
}

static trigon_status write_row(pair_writer *writer, text_buffer *out) {
    const trigon_overlap *pair = &writer->overlaps->items[writer->index];
    const column_set *columns = &writer->reply->columns;
    text_buffer *text = &writer->scratch.text;
    size_t start = out->size;
    text->size = 0;
    if (*writer->label.data == '"')
        TRY(json_add_unquoted(text, writer->label));
    else
        text_add_span(text, writer->label);
    TRY(text->status);
    cell_write_text(out, columns->style, (text_span){text->size ? text->data : "", text->size});
    TRY(out->status);
    memmove(out->data + start, out->data + start + 1, --out->size - start); /* the first needs no separator */
    TRY(columns_write_cells(columns, &(int32_t){(int32_t)pair->region}, 1, &writer->scratch, out));
    const double numbers[] = {pair->area, pair->length, pair->share};
    for (size_t column = 0; column < sizeof numbers / sizeof *numbers; column++)
        if (isnan(numbers[column]))
            cell_write_empty(out, columns->style, 1);
        else
            cell_write_double(out, columns->style, numbers[column]);
    if (writer->reply->clips) {
        text_add(out, ",\"");
        clipped_write(writer->overlaps, writer->index, true, out);
        text_add(out, "\"");
    }
    text_add(out, "\n");
    return TRIGON_OK;
}

/* Each begins with a comma. GeoJSON's properties are flat, as a GIS wants them. */
static trigon_status write_object(const pair_writer *writer, text_buffer *out) {
    const trigon_overlap *pair = &writer->overlaps->items[writer->index];
    const label_selection *selection = writer->reply->form.selections;
    bool is_feature = writer->reply->format == PAIRS_GEOJSON;
    text_add(out, ",");
    if (is_feature)
        geojson_begin(out, NULL, "Feature");
    json_begin_object(out, is_feature ? "properties" : NULL);
    json_write_raw(out, "feature", writer->label);
    if (is_feature && selection->kind == LABEL_FIELDS)
        selection_write_fields(selection, pair->region, out);
    else
        TRY(selection_write_member(selection, "match", (int32_t)pair->region, out));
    if (!isnan(pair->area))
        json_write_number(out, "area", pair->area);
    if (!isnan(pair->length))
        json_write_number(out, "length", pair->length);
    json_write_number(out, "share", pair->share);
    if (is_feature)
        json_end_object(out);
    if (writer->reply->clips) {
        json_write_name(out, "geometry");
        clipped_write(writer->overlaps, writer->index, false, out);
    }
    json_end_object(out);
    return TRIGON_OK;
}

typedef struct {
    uint64_t key;
    uint32_t feature, index;
} pair_place;

static int compare_places(const void *left, const void *right) {
    const pair_place *a = left, *b = right;
    return a->feature != b->feature ? (a->feature < b->feature ? -1 : 1)
                                    : (a->key > b->key) - (a->key < b->key);
}

/* Handles are in the layer's order only within one segment. *order stays NULL if the pairs need no other. */
static trigon_status find_order(trigon_context *context, const region_layer *layer,
                                const trigon_overlaps *overlaps, pair_place **order) {
    if (layer->segment_count <= 1)
        return TRIGON_OK;
    TRY(ALLOCATE(context, order, overlaps->count));
    for (uint32_t index = 0; index < overlaps->count; index++)
        (*order)[index] = (pair_place){layer_key(layer, overlaps->items[index].region),
                                       overlaps->items[index].feature, index};
    qsort(*order, overlaps->count, sizeof **order, compare_places);
    return context_spend(context, 8 * overlaps->count);
}

trigon_status pairs_reply_write(pairs_reply *reply, size_t first, const trigon_overlaps *overlaps,
                                text_buffer *out) {
    trigon_context *context = out->context;
    SCOPED_BY(writer_free)
    pair_writer writer = {reply, overlaps, .room.context = context, .scratch.text.context = context};
    SCOPED pair_place *order = NULL;
    bool lacks_property = false;
    TRY(find_order(context, reply->form.selections->layer, overlaps, &order));
    for (size_t at = 0, counted = out->size; at < overlaps->count; at++) {
        writer.index = order ? order[at].index : at;
        TRY(source_label(reply->source, first + overlaps->items[at].feature, &writer.room, &writer.label,
                         &lacks_property));
        TRY(reply->format == PAIRS_CSV ? write_row(&writer, out) : write_object(&writer, out));
        TRY(out->status);
        size_t added = out->size - counted;
        if (added < UNCOUNTED_BYTES && at + 1 < overlaps->count)
            continue;
        if (atomic_fetch_add(&reply->bytes, added) + added > LIMIT_REPLY_BYTES)
            return reply_refuse_size(context);
        TRY(context_spend(context, added / 16));
        counted = out->size;
    }
    if (lacks_property)
        reply->lacks_property = true;
    return TRIGON_OK;
}

trigon_status pairs_reply_send(pairs_reply *reply, text_buffer *written) {
    if (written->size == 0)
        return TRIGON_OK;
    if (!reply->has_pairs && reply->format != PAIRS_CSV)
        memmove(written->data, written->data + 1, --written->size); /* the first comma */
    reply->has_pairs = true;
    return call_send(reply->call, written);
}

trigon_status pairs_reply_finish(pairs_reply *reply, warning_list *warnings) {
    api_call *call = reply->call;
    const char *version = reply->form.selections->layer->item.version;
    SCOPED text_buffer out = {.context = call->context};
    if (reply->lacks_property)
        call_warn(call, "missing_id",
                  "a feature has no string or number in `id_property`, so its id or position stands for it");
    if (reply->format == PAIRS_CSV) {
        for (size_t index = 0; index < warnings->kept; index++)
            call_warn(call, warnings->first[index].code, warnings->first[index].detail);
        api_response_add_header(call->response, "Layer-Version", version);
        return call_finish(call, MEDIA_CSV, &out);
    }
    json_end_array(&out);
    json_write_word(&out, "version", version);
    call_list_warnings(call, warnings);
    if (warnings->count > 0)
        warning_list_write(warnings, &out);
    json_end_document(&out);
    return call_finish(call, reply->format == PAIRS_GEOJSON ? MEDIA_GEOJSON : MEDIA_JSON, &out);
}
