#include "api/formats/import/csv.h"
#include "api/api.h"
#include "api/formats/csv/table.h"
#include "api/formats/import/csv_layout.h"
#include "api/formats/import/feature.h"
#include "api/formats/json/decimal.h"
#include "api/formats/json/strings.h"
#include "api/formats/json/writer.h"
#include "api/limits.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#define NO_COLUMN SIZE_MAX

static const table_options any_columns = {.charset = &charset_utf8,
                                          .area = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}};

/* A column is of numbers or of booleans only if every cell that is filled is one. So a postcode such as 01234
 * keeps its whole column as text. */
enum {
    CELL_NUMBER = 1,
    CELL_BOOLEAN = 2,
    CELL_TEXT = 4
};

typedef struct {
    size_t name_end; /* in `names` */
    unsigned kinds;
    bool is_unnamed;
} csv_column;

typedef struct {
    trigon_context *context;
    geometry_set *set;
    char separator;
    VECTOR(csv_column) columns;
    text_buffer names; /* as JSON strings, end to end */
    const char *wanted;
    size_t geometry_column, height_column;
    /* Of the row that is being read. */
    text_buffer properties, geometry;
    double height;
    trigon_status status;
} feature_reader;

static void reader_free(feature_reader *reader) {
    VECTOR_FREE(&reader->columns);
    trigon_memory_free(reader->names.data);
    trigon_memory_free(reader->properties.data);
    trigon_memory_free(reader->geometry.data);
}

static void add_string(feature_reader *reader, text_buffer *out, text_span text) {
    json_t *string = json_stringn(text.data, text.size);
    if (string)
        (void)json_add_value(out, string);
    else
        reader->status =
            REFUSE(reader->context, PROBLEM_MALFORMED_CSV, NULL,
                   "a cell is not UTF-8; save the file as UTF-8, or name its charset in Content-Type");
}

static text_span name_of(const feature_reader *reader, size_t column) {
    size_t start = column ? reader->columns.items[column - 1].name_end : 0;
    return (text_span){reader->names.data + start, reader->columns.items[column].name_end - start};
}

static bool is_word(text_span cell, const char *word) {
    return cell.size == strlen(word) && strncasecmp(cell.data, word, cell.size) == 0;
}

static void take_name(void *data, size_t column, text_span cell) {
    feature_reader *reader = data;
    char unnamed[32];
    cell = cell_trim(cell);
    bool is_unnamed = cell.size == 0;
    if (is_unnamed)
        cell = (text_span){unnamed, (size_t)snprintf(unnamed, sizeof unnamed, "field_%zu", column + 1)};
    if (reader->wanted && is_word(cell, reader->wanted))
        reader->geometry_column = column;
    if (is_word(cell, "z"))
        reader->height_column = column;
    add_string(reader, &reader->names, cell);
    if (column == LIMIT_CSV_COLUMNS)
        reader->status = REFUSE(reader->context, PROBLEM_OVER_LIMIT, NULL, "there are more than %d columns",
                                LIMIT_CSV_COLUMNS);
    if (reader->status == TRIGON_OK)
        reader->status =
            VECTOR_PUSH(reader->context, &reader->columns, (csv_column){reader->names.size, 0, is_unnamed});
}

static void note_kind(void *data, size_t column, text_span cell) {
    feature_reader *reader = data;
    cell = cell_trim(cell);
    if (column < reader->columns.count && cell.size > 0)
        reader->columns.items[column].kinds |=
            decimal_read(cell.data, NULL) == cell.data + cell.size ? CELL_NUMBER
            : is_word(cell, "true") || is_word(cell, "false")      ? CELL_BOOLEAN
                                                                   : CELL_TEXT;
}

static void take_cell(void *data, size_t column, text_span cell) {
    feature_reader *reader = data;
    text_span trimmed = cell_trim(cell);
    if (column == reader->geometry_column)
        text_add_span(&reader->geometry, trimmed);
    if (column == reader->geometry_column || column >= reader->columns.count)
        return;
    text_buffer *out = &reader->properties;
    unsigned kinds = reader->columns.items[column].kinds;
    if (kinds == 0 && reader->columns.items[column].is_unnamed) /* as after a separator that ends each line */
        return;
    json_write_raw(out, NULL, name_of(reader, column));
    text_add(out, ":");
    if (trimmed.size == 0)
        text_add(out, "null");
    else if (kinds == CELL_NUMBER)
        text_add_span(out, trimmed);
    else if (kinds == CELL_BOOLEAN)
        text_add(out, is_word(trimmed, "true") ? "true" : "false");
    else
        add_string(reader, out, cell);
    if (column == reader->height_column && kinds == CELL_NUMBER && trimmed.size > 0)
        decimal_read(trimmed.data, &reader->height);
}

static void write_point(text_buffer *out, trigon_point point, double height) {
    if (isnan(point.x) || isnan(point.y))
        return;
    text_add(out, "POINT(");
    text_add_number(out, point.x);
    text_add(out, " ");
    text_add_number(out, point.y);
    if (isfinite(height)) {
        text_add(out, " ");
        text_add_number(out, height);
    }
    text_add(out, ")");
}

/* Pads a scratch text, and keeps its room for the next row. */
static text_span pad(text_buffer *text) {
    char *padding = text_reserve(text, API_BODY_PADDING);
    if (padding)
        memset(padding, 0, API_BODY_PADDING);
    return (text_span){text->size ? text->data : NULL, text->size};
}

/* `point` is NULL if a column has the geometry. */
static trigon_status add_row(feature_reader *reader, const row_reader *row, const trigon_point *point) {
    if (row->filled > reader->columns.count)
        return REFUSE(
            reader->context, PROBLEM_MALFORMED_CSV, NULL,
            "the row has %zu cells, and the header %zu; a cell that holds the separator needs quotes",
            row->filled, reader->columns.count);
    for (size_t column = row->cells; column < reader->columns.count; column++)
        take_cell(reader, column, text_of(""));
    json_end_object(&reader->properties);
    if (point)
        write_point(&reader->geometry, *point, reader->height);
    geometry_feature feature = {.properties = pad(&reader->properties), .geometry = pad(&reader->geometry)};
    TRY(reader->properties.status);
    TRY(reader->geometry.status);
    return import_add_feature(reader->context, reader->set, feature);
}

/* The point of the row that ends here. Rows are asked for in order, and *next keeps the place. */
static const trigon_point *find_point(const table_slice *slice, text_span row, size_t *next) {
    static const trigon_point none = {NAN, NAN};
    size_t end = (size_t)(row.data + row.size - slice->text.data);
    while (*next < slice->row_count && slice->rows.items[*next].end < end)
        ++*next;
    return *next < slice->row_count && slice->rows.items[*next].end == end ? &slice->points.items[*next]
                                                                           : &none;
}

/* Visits the cells of whole rows, and with take_cell adds the rows too. A failure points at its row. */
static trigon_status read_rows(feature_reader *reader, text_span text, cell_visitor visit,
                               const table_slice *points) {
    SCOPED_BY(rows_close)
    row_reader row = rows_open(reader->context, &charset_utf8, text, reader->separator, visit, reader);
    for (size_t next = 0; row.at < row.end;) {
        reader->properties.size = reader->geometry.size = 0;
        reader->height = NAN;
        json_begin_document(&reader->properties);
        TRY(rows_next(&row));
        if (reader->status == TRIGON_OK && visit == take_cell && row.filled > 0)
            reader->status = add_row(reader, &row, points ? find_point(points, row.row, &next) : NULL);
        if (reader->status != TRIGON_OK) {
            reader->context->error_place = row.row.data;
            return reader->status;
        }
    }
    return reader->names.status;
}

static trigon_status read_points(feature_reader *reader, text_span file) {
    SCOPED_BY(table_free) point_table table = {0};
    TRY(table_read(reader->context, file, &any_columns, &table));
    reader->separator = table.header.separator;
    TRY(read_rows(reader, table.header.row, take_name, NULL));
    for (size_t index = 0; index < table.slices.count; index++)
        TRY(read_rows(reader, table.slices.items[index].text, note_kind, NULL));
    for (size_t index = 0; index < table.slices.count; index++) {
        table_slice *slice = &table.slices.items[index];
        TRY(table_load_slice(reader->context, &table, slice));
        TRY(read_rows(reader, slice->text, take_cell, slice));
        table_unload_slice(slice);
    }
    return TRIGON_OK;
}

static trigon_status choose_column(feature_reader *reader, const csv_layout *layout) {
    const index_vector *found = &layout->geometry_columns;
    if (found->count == 1 || found->items[1] >= reader->columns.count)
        reader->geometry_column = found->items[0];
    if (reader->geometry_column != NO_COLUMN)
        return TRIGON_OK;
    return REFUSE(reader->context, PROBLEM_UNUSABLE, NULL,
                  "several columns hold geometry, such as %.*s and %.*s; name one in `source_layer`",
                  TEXT_QUOTED(name_of(reader, found->items[0])),
                  TEXT_QUOTED(name_of(reader, found->items[1])));
}

static trigon_status read_geometries(feature_reader *reader, text_span file, const csv_layout *layout) {
    text_span rows = text_between(layout->header.data + layout->header.size, file.data + file.size);
    reader->separator = layout->separator;
    TRY(read_rows(reader, layout->header, take_name, NULL));
    TRY(choose_column(reader, layout));
    TRY(read_rows(reader, rows, note_kind, NULL));
    return read_rows(reader, rows, take_cell, NULL);
}

static trigon_status find_coordinates(trigon_context *context, text_span file, bool *found) {
    SCOPED_BY(header_free) table_header header = {0};
    trigon_status status = header_find(context, file, &any_columns, &header);
    *found = status == TRIGON_OK;
    return status < REFUSAL_FIRST_STATUS ? status : TRIGON_OK;
}

trigon_status csv_has_features(trigon_context *context, text_span file, bool *found) {
    SCOPED_BY(csv_layout_free) csv_layout layout = {0};
    TRY(csv_layout_find(context, file, &layout));
    *found = layout.separator;
    return *found ? TRIGON_OK : find_coordinates(context, file, found);
}

/* The reader of coordinates would tell the client to name its columns, in options that an upload lacks. */
static trigon_status explain_missing_columns(trigon_context *context) {
    if (!strstr(context->error.detail, "x_column"))
        return context->error.status;
    return REFUSE(context, PROBLEM_MALFORMED_CSV, NULL,
                  "the CSV needs a header, and either a column of WKT or WKB, in quotes if it holds the "
                  "separator, or one pair of columns named as lon and lat or as x and y");
}

trigon_status csv_read_features(trigon_context *context, text_span file, const char *column,
                                geometry_set *set) {
    SCOPED_BY(csv_layout_free) csv_layout layout = {0};
    TRY(csv_layout_find(context, file, &layout));
    TRY(geometry_set_begin(context, set));
    SCOPED_BY(reader_free)
    feature_reader reader = {.context = context,
                             .set = set,
                             .names.context = context,
                             .wanted = layout.separator ? column : NULL,
                             .geometry_column = NO_COLUMN,
                             .height_column = NO_COLUMN,
                             .properties.context = context,
                             .geometry.context = context};
    trigon_status status =
        layout.separator ? read_geometries(&reader, file, &layout) : read_points(&reader, file);
    if (status != TRIGON_OK && reader.columns.count == 0)
        status = explain_missing_columns(context);
    if (status == TRIGON_OK || !context->error_place)
        return status;
    return import_blame(context, "line", charset_line_of(&charset_utf8, file.data, context->error_place));
}
