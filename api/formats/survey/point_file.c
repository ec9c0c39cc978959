#include "api/formats/survey/point_file.h"
#include "api/formats/import/feature.h"
#include "api/formats/survey/column_order.h"

#include <ctype.h>
#include <sys/param.h>

/* The other columns that are read. The second tells whether a decimal comma has split a number. */
enum {
    OTHER_HEIGHT,
    OTHER_NEXT,
    OTHER_COUNT
};

/* The likeliest come first, since a file with an elevation may have the height of a pole or a tree too. */
static const char *const height_names[] = {
    "z",  "elevation", "elev", "pointz",  "zcoord", "rl",   "reducedlevel", "orthoheight", "altitude", "alt",
    "el", "level",     "höhe", "h\xF6he", "hoehe",  "cota", "height",       "ht",          "h",        NULL};

typedef struct {
    trigon_context *context;
    point_table table;
    survey *found;
    point_file_doubts *doubts;
    size_t height_count;
} point_reader;

static void reader_free(point_reader *reader) {
    table_free(&reader->table);
}

/* Whether the tabs of a header and its first row line up columns, and so may come in runs. */
static trigon_status has_aligned_tabs(trigon_context *context, text_span file, const table_header *header,
                                      bool *is_aligned) {
    SCOPED_BY(sample_free) row_sample sample = {0};
    TRY(sample_read(context, &charset_utf8,
                    text_between(header->row.data + header->row.size, file.data + file.size), '\t', &sample));
    size_t width = header_width(header), row_width = sample.count ? sample_width(&sample, 0) : width;
    while (row_width > width && !sample_cell(&sample, 0, row_width - 1).size)
        row_width--;
    *is_aligned = false;
    for (size_t column = 1; column + 1 < MAX(width, row_width) && row_width != width; column++)
        *is_aligned |= (column + 1 < width && !header_name(header, column).size &&
                        header_name(header, column + 1).size) ||
                       (row_width > width && !sample_cell(&sample, 0, column).size);
    return TRIGON_OK;
}

/* Tries the usual names and then E and N, between the usual separators and then between blanks. A failure is
 * that of the first try. */
static trigon_status find_header(trigon_context *context, text_span file, table_options *options,
                                 table_header *header) {
    api_error first = {0};
    for (unsigned attempt = 0; attempt < 4; attempt++) {
        table_options tried = *options;
        tried.splits_at_blanks = attempt >= 2;
        if (attempt % 2 && (tried.names[AXIS_X] || tried.names[AXIS_Y]))
            continue;
        if (attempt % 2)
            memcpy(tried.names, (const char *[]){"E", "N"}, sizeof tried.names);
        trigon_status status = header_find(context, file, &tried, header);
        bool is_aligned = false;
        if (status == TRIGON_OK && header->separator == '\t')
            TRY(has_aligned_tabs(context, file, header, &is_aligned));
        if (is_aligned) {
            header_free(header);
            status = REFUSE(context, PROBLEM_MALFORMED_CSV, header->row.data,
                            "the header and the rows have different numbers of tabs");
        }
        if (status < REFUSAL_FIRST_STATUS)
            return status;
        if (attempt == 0)
            first = api_error_get(context);
    }
    return api_error_set(context, &first);
}

static table_options options_of(text_span file, const csv_hints *hints) {
    return (table_options){.charset = charset_utf8_of(file),
                           .names = {hints->names[AXIS_X], hints->names[AXIS_Y]},
                           .decimal_mark = hints->decimal_mark,
                           .area = BOX_EMPTY,
                           .is_of_features = true,
                           .kept_bytes = SIZE_MAX};
}

trigon_status point_file_recognise(trigon_context *context, text_span file, bool *found) {
    SCOPED_BY(header_free) table_header header = {0};
    table_options options = options_of(file, &(csv_hints){0});
    number_rows rows;
    TRY(number_rows_find(context, file, &rows));
    trigon_status status = rows.count > 1 ? TRIGON_OK : find_header(context, file, &options, &header);
    *found = status == TRIGON_OK;
    return status < REFUSAL_FIRST_STATUS ? status : TRIGON_OK;
}

static size_t last_coordinate(const table_header *header) {
    uint32_t height = header->others.items[OTHER_HEIGHT];
    return MAX(MAX(header->layout.columns[AXIS_X], header->layout.columns[AXIS_Y]),
               height == TRIGON_NONE ? 0 : height);
}

/* For a file in which no header was found. The context has the reason. */
static trigon_status do_without_header(point_reader *reader, text_span file, const point_file_hints *hints) {
    trigon_context *context = reader->context;
    api_error reason = api_error_get(context);
    number_rows rows;
    TRY(number_rows_find(context, file, &rows));
    bool has_names = hints->csv.names[AXIS_X] || hints->csv.names[AXIS_Y] || hints->height_name;
    if (has_names || rows.count < 2 || rows.has_names)
        return api_error_set(context, &reason);
    reader->doubts->assumed_columns = rows.is_xyz;
    if (rows.is_xyz)
        return column_order_apply(context, file, "XYZ", hints->csv.decimal_mark, &reader->table.header);
    return REFUSE(
        context, PROBLEM_MALFORMED_CSV, rows.first.data,
        "no header says which numbers are easting and northing; give their order, as in `columns=PNEZD` "
        "or `columns=XYZ`, or `x_column` and `y_column`. The row is `%.30s`",
        charset_excerpt(context, &charset_utf8, rows.first.data, file.data + file.size).text);
}

static trigon_status find_columns(point_reader *reader, text_span file, const point_file_hints *hints,
                                  table_options *options) {
    trigon_context *context = reader->context;
    table_header *header = &reader->table.header;
    if (hints->letters)
        return column_order_apply(context, file, hints->letters, options->decimal_mark, header);
    trigon_status status = find_header(context, file, options, header);
    if (status != TRIGON_OK)
        return status < REFUSAL_FIRST_STATUS ? status : do_without_header(reader, file, hints);
    const role_column height = {hints->height_name, .usual = height_names};
    TRY(header_find_others(
        context, &(table_options){.charset = &charset_utf8, .roles = &height, .role_count = 1}, header));
    header->is_free_form = header->separator == ' ';
    header->may_run_on = last_coordinate(header) + 1 < header_width(header);
    return TRIGON_OK;
}

static text_span other_cell(const table_slice *slice, size_t row, size_t other) {
    cell_place place = slice->others.places.items[row * OTHER_COUNT + other];
    return (text_span){slice->others.text.data + place.start, place.size};
}

/* Refuses a row whose cells may have moved. `at` is in its last line. */
static trigon_status check_row(const point_reader *reader, const table_slice *slice, size_t row,
                               const char *at) {
    const table_header *header = &reader->table.header;
    size_t cells = slice->rows.items[row].cells;
    if (header->is_free_form && cells <= last_coordinate(header))
        return REFUSE(reader->context, PROBLEM_MALFORMED_CSV, at,
                      "the row has %zu cells, and its coordinates take %zu", cells,
                      last_coordinate(header) + 1);
    if (header->separator == ',' &&
        cells > MAX(header_width(header), header->layout.usual_width * !header->is_free_form) &&
        cell_is_whole(other_cell(slice, row, OTHER_HEIGHT)) &&
        cell_is_whole(other_cell(slice, row, OTHER_NEXT)))
        return REFUSE(
            reader->context, PROBLEM_MALFORMED_CSV, at,
            "the row has %zu cells and not %zu, as if a decimal comma had split a number; put it in "
            "quotes",
            cells, header_width(header));
    return TRIGON_OK;
}

static trigon_status read_row(point_reader *reader, const table_slice *slice, size_t row, const char *at) {
    point_table *table = &reader->table;
    trigon_point point = slice->points.items[row];
    text_span cell = other_cell(slice, row, OTHER_HEIGHT);
    cell_number height;
    cell_kind kind = cell_read_coordinate(cell, AXIS_X, table->options.decimal_mark, false, &height);
    if (isnan(point.x) || (reader->doubts->csv.out_of_range && !point_fits_degrees(point))) {
        reader->doubts->missing_places |= isnan(point.x) && !isnan(height.value);
        return TRIGON_OK;
    }
    TRY(check_row(reader, slice, row, at));
    if (kind > CELL_WORD || (!isnan(height.value) && height.is_angle))
        return REFUSE(reader->context, PROBLEM_MALFORMED_CSV, at,
                      "the height `%.*s` in column `%.*s` is not a number", TEXT_QUOTED(cell),
                      TEXT_QUOTED(header_name(&table->header, table->header.others.items[OTHER_HEIGHT])));
    if (!isnan(height.value)) {
        evidence_add_mark(&table->evidence, height.mark, height.doubtful, at);
        reader->height_count++;
    }
    return survey_add_point(reader->context, reader->found, point, height.value, at);
}

static trigon_status read_rows(point_reader *reader, table_slice *slice) {
    const char *at = slice->text.data;
    TRY(table_load_slice(reader->context, &reader->table, slice));
    for (size_t row = 0; row < slice->row_count; row++) {
        const char *end = slice->text.data + slice->rows.items[row].end, *line = end;
        while (line > at && line[-1] != '\n' && line[-1] != '\r')
            line--;
        TRY(read_row(reader, slice, row, line));
        at = end;
    }
    table_unload_slice(slice);
    return TRIGON_OK;
}

/* Between blanks, a name of two words counts as two columns, and moves those after it. */
static trigon_status check_names(const point_reader *reader) {
    const table_header *header = &reader->table.header;
    bool is_filled = header->separator != ' ' || !header->row.size;
    for (size_t index = 0; index < reader->table.slices.count; index++)
        is_filled |= reader->table.slices.items[index].width >= header_width(header);
    if (is_filled || reader->table.row_count == 0)
        return TRIGON_OK;
    return REFUSE(reader->context, PROBLEM_MALFORMED_CSV, header->row.data,
                  "the header has more words than any row has cells; give the order of the columns, as in "
                  "`columns=PNEZD`");
}

/* Whether a comment begins as in #12, which may instead be the name of a point. */
static bool has_numbered_comment(text_span file) {
    const char *end = file.data + file.size;
    for (const char *at = file.data; (at = memchr(at, '#', (size_t)(end - at))) && at + 1 < end; at++) {
        const char *start = at;
        while (start > file.data && (start[-1] == ' ' || start[-1] == '\t'))
            start--;
        bool starts_line = start == file.data || start[-1] == '\n' || start[-1] == '\r' ||
                           (start == file.data + 3 && start[-1] == '\xBF'); /* a byte order mark's end */
        if (starts_line && isdigit((unsigned char)at[1]))
            return true;
    }
    return false;
}

static trigon_status read_file(point_reader *reader, text_span file, const point_file_hints *hints) {
    trigon_context *context = reader->context;
    point_table *table = &reader->table;
    table_options options = options_of(file, &hints->csv);
    TRY(find_columns(reader, file, hints, &options));
    uint32_t height = table->header.others.items[OTHER_HEIGHT];
    TRY(VECTOR_PUSH(context, &table->header.others, height == TRIGON_NONE ? height : height + 1));
    TRY(table_read_rows(context, file, &options, table));
    TRY(check_names(reader));
    const degree_tally *tally = &table->evidence.degrees;
    reader->doubts->csv = csv_doubts_of(table, table->is_degrees && tally->misfits && tally->fitting);
    for (size_t index = 0; index < table->slices.count; index++)
        TRY(read_rows(reader, &table->slices.items[index]));
    size_t count = reader->found->points.count;
    reader->doubts->commented_rows = table->header.is_free_form && has_numbered_comment(file);
    reader->doubts->no_heights =
        count && !reader->height_count && !hints->letters && header_width(&table->header) > AXIS_COUNT;
    reader->doubts->missing_heights = reader->height_count && reader->height_count < count;
    return options.decimal_mark ? TRIGON_OK : table_settle_mark(context, table);
}

trigon_status point_file_read(trigon_context *context, text_span file, const point_file_hints *hints,
                              survey *found, point_file_doubts *doubts) {
    SCOPED_BY(reader_free) point_reader reader = {context, .found = found, .doubts = doubts};
    trigon_status status = read_file(&reader, file, hints);
    if (status < REFUSAL_FIRST_STATUS || !context->error_place)
        return status;
    return import_blame(context, "line", charset_line_of(&charset_utf8, file.data, context->error_place));
}
