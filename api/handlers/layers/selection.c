#include "api/handlers/layers/selection.h"
#include "api/catalog/segments/properties.h"

#define PROPERTY_PREFIX "properties."
#define LABEL_BLOCK 1024
/* A copy of this fixed size is two moves, with no branch on a label's length. */
#define SHORT_LABEL_BYTES 32
#define TABLE_USES 8 /* for each region, at least */
#define MOST_TABLE_BYTES ((size_t)16 << 20)

text_span selection_find(const label_selection *selection, uint32_t handle) {
    region_place place = layer_place(selection->layer, handle);
    return selection->property
               ? properties_value(place.contents, selection->columns[place.segment], place.region)
               : contents_id(place.contents, place.region);
}

static void write_label(const label_selection *selection, int32_t handle, text_buffer *out) {
    if (handle < 0) {
        text_add(out, "null");
    } else if (selection->kind == LABEL_INDEX) {
        text_add_integer(out, (size_t)layer_position(selection->layer, handle));
    } else if (selection->kind == LABEL_PROPERTIES && !selection->property) {
        region_place place = layer_place(selection->layer, (uint32_t)handle);
        properties_write(place.contents, place.region, out);
    } else {
        text_span value = selection_find(selection, (uint32_t)handle);
        text_add_span(out, value.data ? value : text_of("null"));
    }
    text_add(out, ",");
}

/* Goes without a table that would be large. */
static trigon_status make_table(trigon_context *context, label_selection *selection) {
    size_t count = selection->layer->handle_count + 1;
    SCOPED uint32_t *starts = NULL;
    SCOPED text_buffer text = {.context = context};
    TRY(ALLOCATE_ZEROED(context, &starts, count + 1));
    for (size_t index = 0; index < count; index++) {
        write_label(selection, (int32_t)index - 1, &text);
        if (text.size > MOST_TABLE_BYTES)
            return TRIGON_OK;
        starts[index + 1] = (uint32_t)text.size;
        TRY(context_spend(context, 1 + (text.size - starts[index]) / LABEL_BYTES_PER_STEP));
    }
    TRY(text_seal(&text, SHORT_LABEL_BYTES));
    selection->table = text;
    selection->table_starts = TAKE(starts);
    text.data = NULL;
    return TRIGON_OK;
}

static trigon_status find_columns(trigon_context *context, label_selection *selection) {
    const region_layer *layer = selection->layer;
    TRY(ALLOCATE(context, &selection->columns, layer->segment_count));
    for (size_t index = 0; index < layer->segment_count; index++) {
        const segment_contents *contents = &layer->segments[index].segment->contents;
        TRY(context_spend(context, contents->columns.count / 4));
        selection->columns[index] = properties_find(contents, text_of(selection->property));
    }
    return TRIGON_OK;
}

trigon_status selection_create(trigon_context *context, const region_layer *layer, const option_value *select,
                               size_t uses, label_selection *selection) {
    static const char *const names[LABEL_KINDS] = {
        [LABEL_ID] = "id", [LABEL_INDEX] = "index", [LABEL_PROPERTIES] = "properties"};
    selection->layer = layer;
    while (select->given && selection->kind < LABEL_KINDS &&
           strcmp(select->text, names[selection->kind]) != 0)
        selection->kind++;
    if (selection->kind == LABEL_KINDS) {
        if (strncmp(select->text, PROPERTY_PREFIX, strlen(PROPERTY_PREFIX)) != 0)
            return REFUSE(context, PROBLEM_BAD_OPTION, select->json.data,
                          "`select` must be one of id, index, properties, properties.NAME; not `%.40s`",
                          select->text);
        selection->kind = LABEL_PROPERTIES;
        selection->property = select->text + strlen(PROPERTY_PREFIX);
        TRY(find_columns(context, selection));
    }
    return uses / TABLE_USES > layer->handle_count ? make_table(context, selection) : TRIGON_OK;
}

void selection_free(label_selection *selection) {
    trigon_memory_free(selection->columns);
    trigon_memory_free(selection->table.data);
    trigon_memory_free(selection->table_starts);
}

static trigon_status copy_block(const label_selection *selection, const int32_t *handles, size_t count,
                                text_buffer *out) {
    const uint32_t *starts = selection->table_starts + 1;
    size_t bytes = 0;
    for (size_t index = 0; index < count; index++)
        bytes += starts[handles[index] + 1] - starts[handles[index]];
    if (out->size + bytes > LIMIT_REPLY_BYTES)
        return selection_refuse_size(out->context);
    TRY(context_spend(out->context, bytes / LABEL_BYTES_PER_STEP));
    char *to = text_reserve(out, bytes + SHORT_LABEL_BYTES);
    if (!to)
        return out->status;
    const char *text = selection->table.data;
    for (size_t index = 0; index < count; index++) {
        size_t start = starts[handles[index]], size = starts[handles[index] + 1] - start;
        if (size <= SHORT_LABEL_BYTES)
            memcpy(to, text + start, SHORT_LABEL_BYTES);
        else
            memcpy(to, text + start, size);
        to += size;
    }
    out->size += bytes;
    return TRIGON_OK;
}

trigon_status selection_write(const label_selection *selection, const int32_t *handles, size_t count,
                              text_buffer *out) {
    for (size_t first = 0; selection->table_starts && first < count; first += LABEL_BLOCK)
        TRY(copy_block(selection, handles + first, count - first < LABEL_BLOCK ? count - first : LABEL_BLOCK,
                       out));
    for (size_t index = 0; !selection->table_starts && index < count; index++) {
        size_t start = out->size;
        write_label(selection, handles[index], out);
        TRY(context_spend(out->context, (out->size - start) / LABEL_BYTES_PER_STEP));
        if (out->size > LIMIT_REPLY_BYTES)
            return selection_refuse_size(out->context);
    }
    return out->status;
}

trigon_status selection_refuse_size(trigon_context *context) {
    return REFUSE(
        context, PROBLEM_OVER_LIMIT, NULL,
        "the reply would be over %u bytes or %d matches; send fewer points or shapes, or select less",
        LIMIT_REPLY_BYTES, LIMIT_MATCHES);
}
