#include "api/handlers/points/csv_columns.h"
#include "api/catalog/segments/properties.h"
#include "api/formats/json/strings.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define MOST_PREFIXES 99
#define LIST_MARK '|'

static text_span name_of(const column_set *columns, size_t column) {
    return text_set_at(&columns->names, column);
}

static trigon_status add_name(trigon_context *context, column_set *columns, text_span name) {
    return text_set_add(context, &columns->names, name, &(uint32_t){0});
}

/* Queues the first region of each of a segment's columns, by key. */
static trigon_status queue_first_regions(trigon_context *context, const live_segment *live,
                                         min_heap *firsts) {
    const segment_contents *contents = &live->segment->contents;
    for (uint32_t column = 0; column < contents->columns.count; column++) {
        uint32_t cell = 0, count = contents->columns.items[column].cell_count;
        while (cell < count && !live_segment_has(live, properties_region(contents, column, cell)))
            cell++;
        TRY(context_spend(context, 1 + cell));
        if (cell == count)
            continue;
        uint32_t region = properties_region(contents, column, cell);
        TRY(heap_push(context, firsts,
                      (heap_entry){(double)contents->keys.items[region], live->first_handle + region}));
    }
    return TRIGON_OK;
}

/* Names the properties in the order in which the layer's regions first have them. */
static trigon_status add_property_names(trigon_context *context, column_set *columns) {
    const region_layer *layer = columns->form->layer;
    SCOPED min_heap firsts = {0};
    for (size_t segment = 0; segment < layer->segment_count; segment++)
        TRY(queue_first_regions(context, &layer->segments[segment], &firsts));
    for (uint64_t last = UINT64_MAX; firsts.count > 0;) {
        uint64_t handle = heap_pop(&firsts).item;
        region_place place = layer_place(layer, (uint32_t)handle);
        property_cursor cursor = properties_start(place.contents, place.region);
        while (handle != last && properties_next(&cursor)) {
            TRY(add_name(context, columns, properties_name(place.contents, cursor.column)));
            TRY(context_spend(context, 4));
            if (text_set_count(&columns->names) > LIMIT_CSV_COLUMNS)
                return REFUSE(context, PROBLEM_OVER_LIMIT, NULL,
                              "the layer's properties have over %d names; select one of them",
                              LIMIT_CSV_COLUMNS);
        }
        last = handle;
    }
    if (text_set_count(&columns->names) == 0)
        return REFUSE(context, PROBLEM_UNUSABLE, NULL, "the layer has no properties to append; select `id`");
    return TRIGON_OK;
}

static trigon_status add_selected_names(trigon_context *context, column_set *columns) {
    const label_selection *selection = &columns->form->selection;
    if (selection->property)
        return add_name(context, columns, text_of(selection->property));
    if (selection->kind != LABEL_PROPERTIES)
        return add_name(context, columns, text_of(selection->kind == LABEL_ID ? "id" : "index"));
    columns->spreads = true;
    return add_property_names(context, columns);
}

/* Puts each of a region's properties in its column. */
static void spread_properties(const column_set *columns, int32_t handle, text_span *values) {
    region_place place = layer_place(columns->form->layer, (uint32_t)handle);
    for (property_cursor cursor = properties_start(place.contents, place.region); properties_next(&cursor);) {
        uint32_t column = text_set_find(&columns->names, properties_name(place.contents, cursor.column));
        if (column < columns->count)
            values[column] = properties_value(place.contents, cursor.column, place.region);
    }
}

/* A property of the same name keeps it, and the distance's grows by underscores. */
static trigon_status add_distance_name(trigon_context *context, column_set *columns) {
    SCOPED text_buffer name = {.context = context};
    text_add(&name, columns->form->in_metres ? "distance_m" : "distance");
    for (;; text_add(&name, "_")) {
        TRY(name.status);
        text_span span = {name.data, name.size};
        if (text_set_find(&columns->names, span) == TRIGON_NONE)
            return add_name(context, columns, span);
    }
}

static int compare_names(const void *left, const void *right) {
    const text_span *first = left, *second = right;
    if (first->size != second->size)
        return first->size < second->size ? -1 : 1;
    return strncasecmp(first->data, second->data, first->size);
}

static trigon_status spell_name(const column_set *columns, size_t column, text_buffer *name) {
    name->size = 0;
    text_add(name, columns->prefix);
    text_add_span(name, name_of(columns, column));
    return name->status;
}

/* Sets *clash to a name of the header that a column would repeat, in any letter case, or to NULL. */
static trigon_status find_clash(trigon_context *context, const column_set *columns, const text_span *sorted,
                                size_t count, const text_span **clash) {
    SCOPED text_buffer name = {.context = context};
    *clash = NULL;
    for (size_t column = 0; column < text_set_count(&columns->names) && !*clash; column++) {
        TRY(spell_name(columns, column, &name));
        *clash = bsearch(&(text_span){name.data, name.size}, sorted, count, sizeof *sorted, compare_names);
    }
    return context_spend(context, text_set_count(&columns->names));
}

static trigon_status choose_prefix(trigon_context *context, const table_header *header, const char *given,
                                   column_set *columns) {
    size_t count = header_width(header);
    SCOPED text_span *sorted = NULL;
    TRY(ALLOCATE(context, &sorted, count));
    for (size_t column = 0; column < count; column++)
        sorted[column] = header_name(header, column);
    qsort(sorted, count, sizeof *sorted, compare_names);
    (void)snprintf(columns->prefix, sizeof columns->prefix, "%s", given ? given : "region_");
    for (int next = 2;; next++) {
        const text_span *clash;
        TRY(find_clash(context, columns, sorted, count, &clash));
        if (!clash)
            return TRIGON_OK;
        if (given || next > MOST_PREFIXES)
            return REFUSE(context, PROBLEM_BAD_OPTION, header->row.data,
                          "the file already has a column `%.*s`; give another `prefix`", TEXT_QUOTED(*clash));
        (void)snprintf(columns->prefix, sizeof columns->prefix, "region%d_", next);
    }
}

trigon_status columns_create(trigon_context *context, const answer_form *form, cell_style style,
                             const table_header *header, const char *prefix, column_set *columns) {
    columns->form = form;
    columns->style = style;
    TRY(add_selected_names(context, columns));
    columns->count = text_set_count(&columns->names);
    if (form->has_distances)
        TRY(add_distance_name(context, columns));
    return choose_prefix(context, header, prefix, columns);
}

void columns_free(column_set *columns) {
    text_set_free(&columns->names);
}

trigon_status columns_write_names(const column_set *columns, text_buffer *out) {
    SCOPED text_buffer name = {.context = out->context};
    for (size_t column = 0; column < text_set_count(&columns->names); column++) {
        TRY(spell_name(columns, column, &name));
        cell_write_text(out, columns->style, (text_span){name.data, name.size});
    }
    return out->status;
}

void column_scratch_free(column_scratch *scratch) {
    trigon_memory_free(scratch->text.data);
    VECTOR_FREE(&scratch->values);
}

static bool is_number(text_span json) {
    return json.data && (*json.data == '-' || (*json.data >= '0' && *json.data <= '9'));
}

/* Appends a string's contents, nothing for null, and any other value as JSON. */
static trigon_status add_plain(text_buffer *text, text_span json) {
    if (!json.data || *json.data == 'n')
        return TRIGON_OK;
    text_span plain = *json.data == '"' ? (text_span){json.data + 1, json.size - 2} : json;
    if (*json.data != '"' || !memchr(json.data, '\\', json.size)) {
        text_add_span(text, plain);
        return text->status;
    }
    char *room = text_reserve(text, json.size);
    TRY(text->status);
    TRY(json_decode_string(text->context, json, room, json.size, &plain));
    text->size += plain.size;
    return TRIGON_OK;
}

/* Puts a backslash before each backslash and list mark from `start` on. */
static trigon_status escape_item(text_buffer *text, size_t start) {
    size_t added = 0;
    for (size_t index = start; index < text->size; index++)
        added += text->data[index] == LIST_MARK || text->data[index] == '\\';
    text_reserve(text, added);
    TRY(text->status);
    char *from = text->data + text->size, *to = from + added;
    text->size += added;
    while (to > from)
        if ((*--to = *--from) == LIST_MARK || *from == '\\')
            *--to = '\\';
    return TRIGON_OK;
}

/* `values` has this column's JSON for each match, a row of columns apart. */
static trigon_status write_cell(const column_set *columns, const text_span *values, size_t matches,
                                text_buffer *text, text_buffer *out) {
    if (matches == 1 && is_number(*values)) {
        cell_write_number(out, columns->style, *values);
        return out->status;
    }
    text->size = 0;
    for (size_t match = 0; match < matches; match++) {
        text_add_span(text, (text_span){(char[]){LIST_MARK}, match > 0});
        size_t start = text->size;
        TRY(add_plain(text, values[match * columns->count]));
        if (columns->form->matches_all)
            TRY(escape_item(text, start));
        if (out->size + text->size > LIMIT_REPLY_BYTES)
            return selection_refuse_size(out->context);
    }
    TRY(text->status);
    cell_write_text(out, columns->style, (text_span){text->data, text->size});
    return out->status;
}

static trigon_status write_indexes(const column_set *columns, const int32_t *handles, size_t matches,
                                   text_buffer *text, text_buffer *out) {
    text->size = 0;
    for (size_t match = 0; match < matches; match++) {
        text_add_span(text, (text_span){(char[]){LIST_MARK}, match > 0});
        text_add_integer(text, (size_t)layer_position(columns->form->layer, handles[match]));
    }
    TRY(text->status);
    cell_write_text(out, columns->style, (text_span){text->data, text->size});
    return out->status;
}

trigon_status columns_write_cells(const column_set *columns, const int32_t *handles, size_t matches,
                                  column_scratch *scratch, text_buffer *out) {
    trigon_context *context = out->context;
    const label_selection *selection = &columns->form->selection;
    if (selection->kind == LABEL_INDEX)
        return write_indexes(columns, handles, matches, &scratch->text, out);
    TRY(VECTOR_RESIZE(context, &scratch->values, matches * columns->count));
    TRY(context_spend(context, scratch->values.count));
    text_span *values = memset(scratch->values.items, 0, scratch->values.count * sizeof *values);
    for (size_t match = 0; match < matches; match++)
        if (columns->spreads)
            spread_properties(columns, handles[match], values + match * columns->count);
        else
            values[match] = selection_find(selection, (uint32_t)handles[match]);
    for (size_t column = 0; column < columns->count; column++)
        TRY(write_cell(columns, values + column, matches, &scratch->text, out));
    return TRIGON_OK;
}
