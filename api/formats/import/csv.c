#include "api/formats/import/csv.h"
#include "api/api.h"
#include "api/formats/csv/table.h"
#include "api/formats/import/csv_layout.h"
#include "api/formats/import/csv_types.h"
#include "api/formats/import/feature.h"
#include "api/formats/json/strings.h"
#include "api/formats/json/writer.h"
#include "api/limits.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#define NO_COLUMN SIZE_MAX

typedef struct {
    size_t name_end; /* in `names` */
    column_survey survey;
    column_type type;
    bool is_unnamed;
} csv_column;

typedef struct {
    trigon_context *context;
    geometry_set *set;
    file_marks marks;
    csv_doubts doubts;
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
        reader->status = VECTOR_PUSH(reader->context, &reader->columns,
                                     (csv_column){reader->names.size, .is_unnamed = is_unnamed});
}

static void survey_cell(void *data, size_t column, text_span cell) {
    feature_reader *reader = data;
    if (column < reader->columns.count && column != reader->geometry_column)
        column_survey_add(&reader->columns.items[column].survey, cell_trim(cell));
}

static void settle_types(feature_reader *reader) {
    csv_column *columns = reader->columns.items;
    for (size_t column = 0; column < reader->columns.count; column++)
        file_marks_add(&reader->marks, &columns[column].survey);
    for (size_t column = 0; column < reader->columns.count; column++) {
        column_type type = columns[column].type = column_type_of(&columns[column].survey, &reader->marks);
        reader->set->has_unclear_numbers |= type.is_unclear;
        reader->doubts.numbers_as_text |= type.is_unclear || type.has_stray_words;
    }
}

static void take_cell(void *data, size_t column, text_span cell) {
    feature_reader *reader = data;
    text_span trimmed = cell_trim(cell);
    if (column == reader->geometry_column)
        text_add_span(&reader->geometry, trimmed);
    if (column == reader->geometry_column || column >= reader->columns.count)
        return;
    text_buffer *out = &reader->properties;
    const csv_column *own = &reader->columns.items[column];
    if (!own->survey.is_filled && own->is_unnamed) /* as after a separator that ends each line */
        return;
    json_write_raw(out, NULL, name_of(reader, column));
    text_add(out, ":");
    if (trimmed.size == 0)
        text_add(out, "null");
    else if (own->type.kind == COLUMN_OF_TEXT)
        add_string(reader, out, cell);
    else
        column_write_value(out, own->type, trimmed);
    cell_number height;
    if (column == reader->height_column && own->type.kind == COLUMN_OF_NUMBERS && trimmed.size > 0 &&
        cell_read_number(trimmed, own->type.mark, &height))
        reader->height = height.value;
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
    if (point && (!reader->doubts.out_of_range || point_fits_degrees(*point)))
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
    row_reader row = rows_open(reader->context, &charset_utf8, text, reader->marks.separator, visit, reader);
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

static table_options options_of(text_span file, const csv_hints *hints) {
    return (table_options){.charset = charset_utf8_of(file),
                           .names = {hints->names[AXIS_X], hints->names[AXIS_Y]},
                           .decimal_mark = hints->decimal_mark,
                           .values = hints->values,
                           .area = BOX_EMPTY,
                           .is_of_features = true};
}

static trigon_status read_points(feature_reader *reader, text_span file, const csv_hints *hints) {
    table_options options = options_of(file, hints);
    SCOPED_BY(table_free) point_table table = {0};
    TRY(table_read(reader->context, file, &options, &table));
    /* Where no point fits, it is the coordinate system that is wrong, and the layer says so. */
    const degree_tally *tally = &table.evidence.degrees;
    reader->doubts = csv_doubts_of(&table, table.is_degrees && tally->misfits && tally->fitting);
    if (table.is_mark_certain)
        reader->marks.mark = table.decimal_mark;
    reader->marks.separator = table.header.separator;
    TRY(read_rows(reader, table.header.row, take_name, NULL));
    for (size_t index = 0; index < table.slices.count; index++)
        TRY(read_rows(reader, table.slices.items[index].text, survey_cell, NULL));
    settle_types(reader);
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
    reader->marks.separator = layout->separator;
    TRY(read_rows(reader, layout->header, take_name, NULL));
    TRY(choose_column(reader, layout));
    TRY(read_rows(reader, rows, survey_cell, NULL));
    settle_types(reader);
    return read_rows(reader, rows, take_cell, NULL);
}

static trigon_status find_coordinates(trigon_context *context, text_span file, const csv_hints *hints,
                                      bool *found) {
    SCOPED_BY(header_free) table_header header = {0};
    table_options options = options_of(file, hints);
    trigon_status status = header_find(context, file, &options, &header);
    *found = status == TRIGON_OK;
    return status < REFUSAL_FIRST_STATUS ? status : TRIGON_OK;
}

trigon_status csv_has_features(trigon_context *context, text_span file, const csv_hints *hints, bool *found) {
    SCOPED_BY(csv_layout_free) csv_layout layout = {0};
    TRY(csv_layout_find(context, file, &layout));
    *found = layout.separator;
    return *found ? TRIGON_OK : find_coordinates(context, file, hints, found);
}

trigon_status csv_read_features(trigon_context *context, text_span file, const char *column,
                                const csv_hints *hints, geometry_set *set, csv_doubts *doubts) {
    SCOPED_BY(csv_layout_free) csv_layout layout = {0};
    if (!hints->names[AXIS_X] && !hints->names[AXIS_Y])
        TRY(csv_layout_find(context, file, &layout));
    TRY(geometry_set_begin(context, set));
    SCOPED_BY(reader_free)
    feature_reader reader = {.context = context,
                             .set = set,
                             .marks = {.mark = hints->decimal_mark, .is_given = hints->decimal_mark != 0},
                             .names.context = context,
                             .wanted = layout.separator ? column : NULL,
                             .geometry_column = NO_COLUMN,
                             .height_column = NO_COLUMN,
                             .properties.context = context,
                             .geometry.context = context};
    trigon_status status =
        layout.separator ? read_geometries(&reader, file, &layout) : read_points(&reader, file, hints);
    *doubts = reader.doubts;
    if (status == TRIGON_OK || !context->error_place)
        return status;
    return import_blame(context, "line", charset_line_of(&charset_utf8, file.data, context->error_place));
}
