#include "api/handlers/points/csv_columns.h"
#include "api/catalog/segments/properties.h"
#include "api/formats/json/strings.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#define MOST_PREFIXES 99
#define LIST_MARK '|'

static text_span name_of(const column_set *columns, size_t column) {
    return text_set_at(&columns->names, column);
}

static trigon_status add_name(trigon_context *context, column_set *columns, text_span name) {
    return text_set_add(context, &columns->names, name, &(uint32_t){0});
}

static trigon_status add_property_names(trigon_context *context, column_set *columns) {
    TRY(layer_list_properties(context, columns->selection->layer, &columns->names));
    if (text_set_count(&columns->names) > LIMIT_CSV_COLUMNS)
        return REFUSE(context, PROBLEM_OVER_LIMIT, NULL,
                      "the layer's properties have over %d names; select one of them", LIMIT_CSV_COLUMNS);
    if (text_set_count(&columns->names) == 0)
        return REFUSE(context, PROBLEM_UNUSABLE, NULL, "the layer has no properties to append; select `id`");
    return TRIGON_OK;
}

/* A layer that has none of the fields gives its id. */
static trigon_status add_selected_names(trigon_context *context, column_set *columns) {
    const label_selection *selection = columns->selection;
    columns->spreads = selection->kind == LABEL_PROPERTIES;
    if (columns->spreads)
        return add_property_names(context, columns);
    if (selection->fields.count == 0)
        return add_name(context, columns, text_of(selection->kind == LABEL_INDEX ? "index" : "id"));
    for (size_t field = 0; field < selection->fields.count; field++)
        TRY(add_name(context, columns, text_set_at(&selection->names, field)));
    return TRIGON_OK;
}

/* Puts each of a region's properties in its column. */
static void spread_properties(const column_set *columns, int32_t handle, text_span *values) {
    region_place place = layer_place(columns->selection->layer, (uint32_t)handle);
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

static trigon_status spell_name(const column_set *columns, size_t column, text_buffer *name) {
    name->size = 0;
    text_add(name, columns->prefix);
    text_add_span(name, name_of(columns, column));
    return name->status;
}

static text_span fold_case(text_buffer *name) {
    for (size_t at = 0; at < name->size; at++)
        name->data[at] = (char)tolower((unsigned char)name->data[at]);
    return (text_span){name->size ? name->data : "", name->size};
}

trigon_status columns_take_name(trigon_context *context, text_span name, text_set *taken) {
    SCOPED text_buffer folded = {.context = context};
    text_add_span(&folded, name);
    TRY(folded.status);
    return text_set_add(context, taken, fold_case(&folded), &(uint32_t){0});
}

/* Sets *clash to a column whose name is taken, or to SIZE_MAX. */
static trigon_status find_clash(trigon_context *context, const column_set *columns, const text_set *taken,
                                size_t *clash) {
    SCOPED text_buffer name = {.context = context};
    *clash = SIZE_MAX;
    for (size_t column = 0; column < text_set_count(&columns->names) && *clash == SIZE_MAX; column++) {
        TRY(spell_name(columns, column, &name));
        *clash = text_set_find(taken, fold_case(&name)) == TRIGON_NONE ? SIZE_MAX : column;
    }
    return context_spend(context, text_set_count(&columns->names));
}

static trigon_status refuse_clash(trigon_context *context, const column_set *columns, size_t clash,
                                  const table_header *header) {
    SCOPED text_buffer spelt = {.context = context};
    TRY(spell_name(columns, clash, &spelt));
    text_span name = {spelt.data, spelt.size};
    for (size_t column = 0; header && column < header_width(header); column++) {
        text_span other = header_name(header, column);
        name = other.size == name.size && strncasecmp(other.data, name.data, name.size) == 0 ? other : name;
    }
    return REFUSE(context, PROBLEM_BAD_OPTION, header ? header->row.data : NULL,
                  "the file already has a column `%.*s`; give another `prefix`", TEXT_QUOTED(name));
}

trigon_status columns_choose_prefix(trigon_context *context, column_set *columns, const char *given,
                                    const table_header *header, text_set *taken) {
    bool is_shared = columns->form->layers->count > 1;
    const char *stem = is_shared ? columns->selection->layer->item.name : "region";
    (void)snprintf(columns->prefix, sizeof columns->prefix, given && !is_shared ? "%s" : "%s%s_",
                   given ? given : "", stem);
    for (int next = 2;; next++) {
        size_t clash;
        TRY(find_clash(context, columns, taken, &clash));
        if (clash == SIZE_MAX)
            break;
        if (given || next > MOST_PREFIXES)
            return refuse_clash(context, columns, clash, header);
        (void)snprintf(columns->prefix, sizeof columns->prefix, "%s%d_", stem, next);
    }
    SCOPED text_buffer name = {.context = context};
    for (size_t column = 0; column < text_set_count(&columns->names); column++) {
        TRY(spell_name(columns, column, &name));
        TRY(text_set_add(context, taken, fold_case(&name), &(uint32_t){0}));
    }
    return TRIGON_OK;
}

trigon_status columns_create(trigon_context *context, const answer_form *form, size_t layer, cell_style style,
                             column_set *columns) {
    *columns = (column_set){form, &form->selections[layer], .style = style};
    TRY(add_selected_names(context, columns));
    columns->count = text_set_count(&columns->names);
    return form->has_distances ? add_distance_name(context, columns) : TRIGON_OK;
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
    if (*json.data == '"')
        return json_add_unquoted(text, json);
    text_add_span(text, json);
    return text->status;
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
        text_add_integer(text, (size_t)layer_position(columns->selection->layer, handles[match]));
    }
    TRY(text->status);
    cell_write_text(out, columns->style, (text_span){text->data, text->size});
    return out->status;
}

trigon_status columns_write_cells(const column_set *columns, const int32_t *handles, size_t matches,
                                  column_scratch *scratch, text_buffer *out) {
    trigon_context *context = out->context;
    const label_selection *selection = columns->selection;
    if (selection->kind == LABEL_INDEX)
        return write_indexes(columns, handles, matches, &scratch->text, out);
    TRY(VECTOR_RESIZE(context, &scratch->values, matches * columns->count));
    TRY(context_spend(context, scratch->values.count));
    text_span *values = memset(scratch->values.items, 0, scratch->values.count * sizeof *values);
    for (size_t match = 0; match < matches; match++)
        if (columns->spreads)
            spread_properties(columns, handles[match], values + match * columns->count);
        else
            for (size_t column = 0; column < columns->count; column++)
                values[match * columns->count + column] =
                    selection_find(selection, (uint32_t)handles[match], column);
    for (size_t column = 0; column < columns->count; column++)
        TRY(write_cell(columns, values + column, matches, &scratch->text, out));
    return TRIGON_OK;
}
