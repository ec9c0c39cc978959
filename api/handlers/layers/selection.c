#include "api/handlers/layers/selection.h"
#include "api/catalog/segments/properties.h"
#include "api/formats/json/strings.h"
#include "api/formats/json/writer.h"
#include "api/handlers/request/name_list.h"

#define PROPERTY_PREFIX "properties."
#define LABEL_BLOCK 1024
/* A copy of this fixed size is two moves, with no branch on a label's length. */
#define SHORT_LABEL_BYTES 32
#define TABLE_USES 8 /* for each region, at least */
#define MOST_TABLE_BYTES ((size_t)16 << 20)

text_span selection_find(const label_selection *selection, uint32_t handle, size_t field) {
    if (field < selection->fields.count && selection->fields.items[field].column.layer)
        return layer_column_value(&selection->fields.items[field].column, handle);
    region_place place = layer_place(selection->layer, handle);
    return contents_id(place.contents, place.region);
}

static text_span or_null(text_span value) {
    return value.data ? value : text_of("null");
}

void selection_write_fields(const label_selection *selection, uint32_t handle, text_buffer *out) {
    for (size_t index = 0; index < selection->fields.count; index++) {
        const label_field *field = &selection->fields.items[index];
        if (!field->column.layer)
            continue;
        json_write_raw(out, NULL, (text_span){field->member.data, field->member.size});
        text_add_span(out, or_null(layer_column_value(&field->column, handle)));
    }
}

static void write_label(const label_selection *selection, int32_t handle, text_buffer *out) {
    if (handle < 0) {
        text_add(out, "null");
    } else if (selection->kind == LABEL_INDEX) {
        text_add_integer(out, (size_t)layer_position(selection->layer, handle));
    } else if (selection->kind == LABEL_PROPERTIES) {
        region_place place = layer_place(selection->layer, (uint32_t)handle);
        properties_write(place.contents, place.region, out);
    } else if (selection->kind == LABEL_FIELDS) {
        json_begin_document(out);
        json_write_raw(out, "id", selection_find(selection, (uint32_t)handle, SIZE_MAX));
        json_begin_object(out, "properties");
        selection_write_fields(selection, (uint32_t)handle, out);
        text_add(out, "}}");
    } else {
        text_add_span(out, or_null(selection_find(selection, (uint32_t)handle, 0)));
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

/* With no property, the field is the region's id. */
static trigon_status add_field(trigon_context *context, label_selection *selection, text_span name,
                               text_span property) {
    uint32_t number = 0;
    TRY(text_set_add(context, &selection->names, name, &number));
    if (number < selection->fields.count)
        return TRIGON_OK;
    TRY(VECTOR_PUSH(context, &selection->fields, (label_field){.member.context = context}));
    label_field *field = &selection->fields.items[number];
    if (selection->kind == LABEL_FIELDS) {
        TRY(json_add_string(&field->member, name));
        text_add(&field->member, ":");
        TRY(field->member.status);
    }
    return property.data ? layer_column_open(context, selection->layer, property, &field->column) : TRIGON_OK;
}

static trigon_status read_fields(trigon_context *context, const layer_list *layers,
                                 const option_value *fields, label_selection *selections) {
    SCOPED_BY(text_set_free) text_set names = {0};
    TRY(name_list_read(context, fields, &names));
    for (size_t number = 0; number < text_set_count(&names); number++) {
        text_span name = text_set_at(&names, number);
        layer_field field;
        trigon_status status =
            layer_list_find_field(context, layers, "fields", name, fields->json.data, &field);
        if (status != REFUSAL_STATUS(PROBLEM_BAD_OPTION) || !text_is(name, "id"))
            TRY(status);
        for (size_t layer = 0; layer < layers->count; layer++)
            if (field.properties[layer].data || text_is(name, "id"))
                TRY(add_field(context, &selections[layer], field.name, field.properties[layer]));
    }
    return TRIGON_OK;
}

static trigon_status read_property(api_call *call, text_span name, label_selection *selection) {
    text_span found;
    TRY(layer_find_property(call->context, selection->layer, name, &found));
    if (!found.data && selection->layer->region_count > 0)
        call_warn(call, "unknown_property",
                  "no region has the property that `select` names, so a match is null, as no match is; "
                  "select=properties shows the names");
    return add_field(call->context, selection, name, found.data ? found : name);
}

static trigon_status read_kind(trigon_context *context, const option_value *select,
                               const option_value *fields, label_kind *kind) {
    static const char *const names[] = {
        [LABEL_ID] = "id", [LABEL_INDEX] = "index", [LABEL_PROPERTIES] = "properties"};
    if (select->given && fields->given)
        return REFUSE(context, PROBLEM_BAD_OPTION, fields->json.data, "give `select` or `fields`, not both");
    *kind = fields->given ? LABEL_FIELDS : LABEL_ID;
    while (select->given && *kind < LABEL_PROPERTY && strcmp(select->text, names[*kind]) != 0)
        ++*kind;
    if (*kind == LABEL_PROPERTY && strncmp(select->text, PROPERTY_PREFIX, strlen(PROPERTY_PREFIX)) != 0)
        return REFUSE(context, PROBLEM_BAD_OPTION, select->json.data,
                      "`select` must be one of id, index, properties, properties.NAME; not `%.40s`",
                      select->text);
    return TRIGON_OK;
}

trigon_status selections_create(api_call *call, const layer_list *layers, const option_value *select,
                                const option_value *fields, size_t uses, label_selection *selections) {
    label_kind kind;
    TRY(read_kind(call->context, select, fields, &kind));
    for (size_t layer = 0; layer < layers->count; layer++)
        selections[layer] = (label_selection){layers->items[layer], .kind = kind};
    if (kind == LABEL_FIELDS)
        TRY(read_fields(call->context, layers, fields, selections));
    for (label_selection *selection = selections; selection < selections + layers->count; selection++) {
        if (kind == LABEL_PROPERTY)
            TRY(read_property(call, text_of(select->text + strlen(PROPERTY_PREFIX)), selection));
        if (uses / TABLE_USES > selection->layer->handle_count)
            TRY(make_table(call->context, selection));
    }
    return TRIGON_OK;
}

void selection_free(label_selection *selection) {
    for (size_t index = 0; index < selection->fields.count; index++) {
        layer_column_free(&selection->fields.items[index].column);
        trigon_memory_free(selection->fields.items[index].member.data);
    }
    VECTOR_FREE(&selection->fields);
    text_set_free(&selection->names);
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

trigon_status selection_write_member(const label_selection *selection, const char *name, int32_t handle,
                                     text_buffer *out) {
    json_write_name(out, name);
    TRY(selection_write(selection, &handle, 1, out));
    out->size--; /* the comma */
    return TRIGON_OK;
}

trigon_status selection_refuse_size(trigon_context *context) {
    return REFUSE(
        context, PROBLEM_OVER_LIMIT, NULL,
        "the reply would be over %u bytes or %d matches; send fewer points or shapes, or select less",
        LIMIT_REPLY_BYTES, LIMIT_MATCHES);
}
