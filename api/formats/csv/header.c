#include "api/formats/csv/header.h"
#include "api/formats/csv/coordinates.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#define SEPARATORS ",;\t|"
#define GLANCE_BYTES 4096

typedef struct {
    trigon_context *context;
    const table_options *options;
    text_span lines; /* that the header may be among */
    const char *file_end;
    char separators[sizeof SEPARATORS];
    bool wants_points; /* it looks for one column of points, and not for a pair */
} header_search;

/* A line, read as the header with one separator. */
typedef struct {
    table_header header;
    header_pairs pairs;
    pair_rank rank; /* a column of points counts as an odd pair */
    bool has_number, has_gap, is_comment;
} candidate;

static const char *const option_names[AXIS_COUNT] = {"x_column", "y_column"};

static trigon_status find_other(trigon_context *context, const table_options *options, text_span name,
                                table_header *header) {
    size_t matches[2] = {0}, columns[2] = {0}; /* in any letter case, and in the same */
    for (size_t column = 0; column < header_width(header); column++) {
        text_span other = header_name(header, column);
        bool is_same = text_equal(other, name);
        if (is_same || (other.size == name.size && strncasecmp(other.data, name.data, name.size) == 0)) {
            matches[is_same]++;
            columns[is_same] = column;
        }
    }
    size_t best = matches[1] > 0;
    if (matches[best] == 1)
        return VECTOR_PUSH(context, &header->others, (uint32_t)columns[best]);
    line_excerpt line =
        charset_excerpt(context, options->charset, header->row.data, header->row.data + header->row.size);
    return REFUSE(context, PROBLEM_BAD_OPTION, header->row.data, "%s column is named `%.*s` in `%s`",
                  matches[best] ? "more than one" : "no", TEXT_QUOTED(name), line.text);
}

/* Letter case, punctuation and a unit in brackets make no difference. */
static bool is_usual_name(text_span name, const char *usual) {
    for (size_t index = 0; index < name.size && name.data[index] != '(' && name.data[index] != '['; index++) {
        unsigned char byte = (unsigned char)name.data[index];
        if ((isalnum(byte) || byte > 0x7F) && tolower(byte) != (unsigned char)*usual++)
            return false;
    }
    return !*usual;
}

static trigon_status find_role(trigon_context *context, const table_options *options, const role_column *role,
                               table_header *header) {
    if (role->name)
        return find_other(context, options, text_of(role->name), header);
    for (const char *const *usual = role->usual; *usual; usual++)
        for (uint32_t column = 0; column < header_width(header); column++)
            if (is_usual_name(header_name(header, column), *usual))
                return VECTOR_PUSH(context, &header->others, column);
    if (!role->option)
        return VECTOR_PUSH(context, &header->others, TRIGON_NONE);
    line_excerpt line =
        charset_excerpt(context, options->charset, header->row.data, header->row.data + header->row.size);
    return REFUSE(context, PROBLEM_MALFORMED_CSV, header->row.data,
                  "no column has a name such as %s in `%s`; name it with `%s`", *role->usual, line.text,
                  role->option);
}

trigon_status header_find_others(trigon_context *context, const table_options *options,
                                 table_header *header) {
    for (size_t other = 0; other < options->other_count; other++)
        TRY(find_other(context, options, options->others[other], header));
    for (size_t role = 0; role < options->role_count; role++)
        TRY(find_role(context, options, &options->roles[role], header));
    return context_spend(context, header->others.count * header_width(header));
}

void header_free(table_header *header) {
    VECTOR_FREE(&header->others);
    cell_list_free(&header->names);
}

static void free_candidate(candidate *line) {
    header_free(&line->header);
}

static void swap(candidate *first, candidate *second) {
    candidate held = *first;
    *first = *second;
    *second = held;
}

/* The end of the whole lines in the first LIMIT_CSV_HEADER_BYTES of a text. */
static const char *search_end(const text_charset *charset, text_span text) {
    if (text.size <= LIMIT_CSV_HEADER_BYTES)
        return text.data + text.size;
    const char *end = text.data + LIMIT_CSV_HEADER_BYTES;
    while (end > text.data && charset_unit_at(charset, end - charset->unit) != '\n' &&
           charset_unit_at(charset, end - charset->unit) != '\r')
        end -= charset->unit;
    return end;
}

static trigon_status sample_below(const header_search *search, const table_header *header,
                                  row_sample *sample) {
    const text_charset *charset = search->options->charset;
    const char *at = header->row.data + header->row.size;
    return sample_read(search->context, charset,
                       text_between(at, search_end(charset, text_between(at, search->file_end))),
                       header->separator, sample);
}

static void look_at_cells(candidate *line, size_t filled) {
    for (size_t column = 0; column < header_width(&line->header); column++) {
        text_span cell = header_name(&line->header, column);
        cell_number numbers[AXIS_COUNT];
        line->has_gap |= !cell.size;
        line->is_comment |= column == 0 && cell.size && *cell.data == '#';
        if (!line->has_number && filled > 1)
            line->has_number =
                cell_read_coordinate(cell, AXIS_X, 0, false, numbers) == CELL_READ && !isnan(numbers->value);
        if (!line->has_number)
            line->has_number =
                cell_read_point(cell, AXIS_COUNT, 0, numbers) == CELL_READ && !isnan(numbers->value);
    }
}

static trigon_status rank_line(const header_search *search, candidate *line) {
    if (!search->wants_points) {
        line->pairs = pairing_find(&line->header.names, search->options->names);
        line->rank = pairing_best(&line->pairs)->rank;
        return TRIGON_OK;
    }
    if (line->has_number)
        return TRIGON_OK;
    SCOPED_BY(sample_free) row_sample sample = {0};
    TRY(sample_below(search, &line->header, &sample));
    header_view view = {line->header.row.data, &line->header.names, &sample, search->options};
    line->rank = layout_find_points(&view, 0, &line->header.layout) ? RANK_ODD : RANK_NONE;
    return context_spend(search->context, sample.count * header_width(&line->header));
}

/* Reads the row at `at` with whichever separator suits it best. A title need not be valid CSV. */
static trigon_status read_line(const header_search *search, const char *at, candidate *best) {
    trigon_context *context = search->context;
    text_span text = text_between(at, search->lines.data + search->lines.size);
    bool has_number = false;
    for (const char *separator = search->separators; *separator; separator++) {
        SCOPED_BY(free_candidate)
        candidate line = {.header = {.separator = *separator, .names.text.context = context}};
        SCOPED_BY(rows_close)
        row_reader reader =
            rows_open(context, search->options->charset, text, *separator, cell_list_add, &line.header.names);
        trigon_status status = rows_next(&reader);
        TRY(line.header.names.text.status);
        TRY(context_spend(context, (size_t)(reader.at - at)));
        if (status == REFUSAL_STATUS(PROBLEM_MALFORMED_CSV))
            continue;
        TRY(status);
        line.header.row = reader.row;
        look_at_cells(&line, reader.filled);
        has_number |= line.has_number;
        TRY(rank_line(search, &line));
        if (line.rank > best->rank || (line.rank == best->rank && reader.cells > header_width(&best->header)))
            swap(&line, best);
    }
    best->has_number = has_number;
    return TRIGON_OK;
}

/* Whether a line is the header in place of an earlier one that also names the coordinates, which is then a
 * title or a comment. Otherwise it is a row of units or labels. */
static bool supersedes(const header_search *search, const candidate *line, const candidate *earlier) {
    if (!line->rank || line->has_number)
        return false;
    if (search->wants_points)
        return (earlier->is_comment || earlier->has_gap) && !line->has_gap &&
               header_width(&line->header) >= header_width(&earlier->header);
    const column_pair *pair = pairing_best(&line->pairs), *earlier_pair = pairing_best(&earlier->pairs);
    bool lines_up = header_width(&line->header) == header_width(&earlier->header) &&
                    memcmp(pair->columns, earlier_pair->columns, sizeof pair->columns) == 0;
    bool is_units =
        lines_up && pair == &line->pairs.plain && line->rank < RANK_EXACT && earlier->rank > RANK_ODD;
    if (is_units || (line->is_comment && !earlier->is_comment))
        return false;
    if (earlier->is_comment || line->rank > earlier->rank)
        return true;
    return lines_up ? earlier->rank == RANK_ODD && !line->has_gap
                    : !line->has_gap || line->rank >= RANK_ALIKE;
}

static const char *skip_line_ends(const text_charset *charset, const char *at, const char *end) {
    while (at < end && (charset_unit_at(charset, at) == '\r' || charset_unit_at(charset, at) == '\n'))
        at += charset->unit;
    return at;
}

/* Leaves the header in *best, or else the widest line, for a message. */
static trigon_status search_lines(const header_search *search, candidate *best) {
    const text_charset *charset = search->options->charset;
    const char *at = search->lines.data, *end = at + search->lines.size;
    for (size_t lines = 0; lines < LIMIT_CSV_HEADER_LINES && (at = skip_line_ends(charset, at, end)) < end;
         lines++) {
        SCOPED_BY(free_candidate) candidate line = {0};
        TRY(read_line(search, at, &line));
        if (best->rank && line.has_number && !(best->is_comment && line.is_comment))
            break;
        bool is_whole_row = line.header.row.data && (line.rank || best->rank);
        at = is_whole_row ? line.header.row.data + line.header.row.size : charset_line_end(charset, at, end);
        bool wider = header_width(&line.header) > header_width(&best->header) && !best->has_number &&
                     !(line.has_number && header_width(&best->header) > 1);
        if (best->rank ? supersedes(search, &line, best) : line.rank || wider)
            swap(&line, best);
    }
    return TRIGON_OK;
}

static bool has_name(const table_header *header, const char *wanted) {
    for (size_t column = 0; column < header_width(header); column++)
        if (pairing_fit_wanted(header_name(header, column), wanted))
            return true;
    return false;
}

static trigon_status refuse_missing(const header_search *search, const table_header *widest) {
    trigon_context *context = search->context;
    const char *const *wanted = search->options->names, *at = widest->row.data;
    if (!widest->row.size)
        return REFUSE(context, PROBLEM_MALFORMED_CSV, search->lines.data,
                      "there is no header: the file is empty, its quotes are unpaired, or its first line is "
                      "over %d bytes",
                      LIMIT_CSV_HEADER_BYTES);
    line_excerpt line = charset_excerpt(context, search->options->charset, at, search->file_end);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (wanted[axis] && !has_name(widest, wanted[axis]))
            return REFUSE(context, PROBLEM_BAD_OPTION, at, "`%s` is `%.60s`, which is not in `%s`",
                          option_names[axis], wanted[axis], line.text);
    if (wanted[AXIS_X] && wanted[AXIS_Y])
        return REFUSE(
            context, PROBLEM_BAD_OPTION, at,
            "`x_column` and `y_column` name the same column, which must then hold WKT or WKB points, "
            "or pairs whose order its name gives, as lat_lon does");
    if (search->options->is_of_features)
        return REFUSE(
            context, PROBLEM_MALFORMED_CSV, at,
            "the CSV needs a header, and a column of WKT or WKB, in quotes if it holds the separator, "
            "or two such as lon and lat; name others with `x_column` and `y_column`");
    return REFUSE(context, PROBLEM_MALFORMED_CSV, at,
                  "no header in the first %d lines has two columns such as lon and lat; name them with "
                  "`x_column` and `y_column`. This line is `%s`",
                  LIMIT_CSV_HEADER_LINES, line.text);
}

trigon_status header_check_form(trigon_context *context, const text_charset *charset, text_span file) {
    const char *at = file.data, *end = at + file.size;
    if (charset->unit > 1)
        return TRIGON_OK;
    if (file.size > 2 && !at[0] != !at[1])
        return REFUSE(context, PROBLEM_MALFORMED_CSV, at,
                      "the text looks like UTF-16 with no byte order mark; add `; charset=utf-16le` or "
                      "`utf-16be` to its Content-Type");
    if (memcmp(at, "PK\3\4", 4) == 0)
        return REFUSE(context, PROBLEM_MALFORMED_CSV, at, "this is a workbook or a zip file; save it as CSV");
    if (charset_line_end(charset, at, end) == end && strpbrk(at, "0123456789"))
        return REFUSE(context, PROBLEM_MALFORMED_CSV, at,
                      "the body is one line, not a header and rows; curl's -d drops line ends, and "
                      "--data-binary keeps them");
    return TRIGON_OK;
}

/* Steps over Excel's `sep=;` line, and takes its separator. */
static void read_separator_line(header_search *search) {
    const text_charset *charset = search->options->charset;
    const char *at = search->lines.data, *end = at + search->lines.size;
    char start[sizeof "\"sep=;"] = "";
    for (size_t index = 0; index + 1 < sizeof start; index++) {
        uint32_t code = charset_unit_at(charset, at + index * charset->unit);
        start[index] = (char)(code <= UINT8_MAX ? code : 0);
    }
    const char *word = start + (*start == '"');
    if (strncasecmp(word, "sep=", 4) != 0 || strchr("\"\r\n", word[4]))
        return;
    search->separators[0] = word[4];
    search->separators[1] = '\0';
    search->lines = text_between(charset_line_end(charset, at, end), end);
}

trigon_status header_find(trigon_context *context, text_span file, const table_options *options,
                          table_header *header) {
    const text_charset *charset = options->charset;
    TRY(header_check_form(context, charset, file));
    const char *begin = file.data + charset->mark_size, *end = file.data + file.size;
    header_search search = {context, options,
                            text_between(begin, search_end(charset, text_between(begin, end))), end,
                            .separators = SEPARATORS};
    if (options->splits_at_blanks)
        memcpy(search.separators, " ", sizeof " ");
    else
        read_separator_line(&search);
    SCOPED_BY(free_candidate) candidate best = {0};
    TRY(search_lines(&search, &best));
    if (!best.rank) {
        SCOPED_BY(free_candidate) candidate points = {0};
        search.wants_points = true;
        TRY(search_lines(&search, &points));
        if (!points.rank)
            return refuse_missing(&search, &best.header);
        swap(&points, &best);
    }
    SCOPED_BY(sample_free) row_sample sample = {0};
    TRY(sample_below(&search, &best.header, &sample));
    header_view view = {best.header.row.data, &best.header.names, &sample, options};
    TRY(layout_choose(context, &view, &best.pairs, &best.header.layout));
    *header = best.header;
    best.header = (table_header){0};
    return TRIGON_OK;
}

bool header_seems_present(text_span body) {
    const char *at = body.data + (memcmp(body.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    at += strspn(at, " \t\r\n");
    size_t size = strnlen(at, GLANCE_BYTES);
    if (*at == '[' || memchr(at, '{', size))
        return false;
    const char *bracket = memchr(at, '(', size);
    if (bracket && strchr("(-0123456789", bracket[1]) && !memchr(at, ',', (size_t)(bracket - at)))
        return false; /* as in WKT */
    bool separated = false;
    for (const char *separator = SEPARATORS; *separator; separator++)
        separated |= memchr(at, *separator, size) != NULL;
    return separated;
}
