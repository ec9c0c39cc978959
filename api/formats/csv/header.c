#include "api/formats/csv/header.h"
#include "api/formats/csv/numbers.h"
#include "api/limits.h"

#include <math.h>
#include <strings.h>

#define SEPARATORS ",;\t|"
#define GLANCE_BYTES 4096
#define NO_RIVAL SIZE_MAX

/* A line, read as the header with one separator. */
typedef struct {
    table_header header;
    name_fit fit;              /* of the worse axis */
    size_t rivals[AXIS_COUNT]; /* a second column that fits as well */
    bool has_number, has_gap;
} candidate;

static const char *const option_names[AXIS_COUNT] = {"x_column", "y_column"};

void header_free(table_header *header) {
    trigon_memory_free(header->text.data);
    VECTOR_FREE(&header->ends);
}

static void free_candidate(candidate *line) {
    header_free(&line->header);
}

static void swap(candidate *first, candidate *second) {
    candidate held = *first;
    *first = *second;
    *second = held;
}

static void keep_name(void *data, size_t column, text_span cell) {
    (void)column;
    candidate *line = data;
    text_buffer *text = &line->header.text;
    cell_number number;
    cell = cell_trim(cell);
    line->has_gap |= !cell.size;
    line->has_number |= cell_read_number(cell, 0, &number) && !isnan(number.value);
    text_add_span(text, cell);
    if (text->status == TRIGON_OK)
        text->status = VECTOR_PUSH(text->context, &line->header.ends, (uint32_t)text->size);
}

static name_fit fit_of(text_span name, size_t axis, const char *wanted, bool *degrees) {
    name_fit fit = name_fit_of(name, axis, degrees);
    if (!wanted)
        return fit;
    text_span given = cell_trim(text_of(wanted));
    if (given.size != name.size || strncasecmp(given.data, name.data, name.size) != 0)
        return FIT_NONE;
    return memcmp(given.data, name.data, name.size) == 0 ? FIT_EXACT : FIT_LOOSE;
}

static bool choose_column(candidate *line, size_t axis, const char *wanted, name_fit least) {
    bool found = false;
    line->rivals[axis] = NO_RIVAL;
    for (size_t column = 0; column < line->header.ends.count; column++) {
        bool degrees = false;
        if (fit_of(header_name(&line->header, column), axis, wanted, &degrees) < least)
            continue;
        if (found) {
            line->rivals[axis] = column;
            break;
        }
        found = true;
        line->header.columns[axis] = column;
        line->header.degrees &= degrees;
    }
    return found;
}

/* Loose names count only where an axis has no exact one, and then on both axes: `x` does not pair with
 * `stop_lat` while `stop_lon` is there. */
static void choose_columns(candidate *line, const char *const wanted[AXIS_COUNT]) {
    for (line->fit = FIT_EXACT; line->fit > FIT_NONE; line->fit--) {
        line->header.degrees = true;
        if (choose_column(line, AXIS_X, wanted[AXIS_X], line->fit) &&
            choose_column(line, AXIS_Y, wanted[AXIS_Y], line->fit) &&
            (line->header.columns[AXIS_X] != line->header.columns[AXIS_Y] ||
             line->rivals[AXIS_X] != NO_RIVAL || line->rivals[AXIS_Y] != NO_RIVAL))
            return;
    }
}

/* Reads the first row of the text with whichever separator suits it best. A title need not be valid CSV. */
static trigon_status read_line(trigon_context *context, text_span text, const char *separators,
                               const char *const wanted[AXIS_COUNT], candidate *best) {
    bool has_number = false;
    for (; *separators; separators++) {
        SCOPED_BY(free_candidate)
        candidate line = {.header = {.separator = *separators, .text.context = context}};
        SCOPED_BY(rows_close) row_reader reader = rows_open(context, text, *separators, keep_name, &line);
        trigon_status status = rows_next(&reader);
        TRY(line.header.text.status);
        TRY(context_spend(context, (size_t)(reader.at - text.data)));
        if (status == REFUSAL_STATUS(PROBLEM_MALFORMED_CSV))
            continue;
        TRY(status);
        line.header.row = reader.row;
        has_number |= line.has_number && reader.filled > 1;
        choose_columns(&line, wanted);
        if (line.fit > best->fit || (line.fit == best->fit && reader.cells > best->header.ends.count))
            swap(&line, best);
    }
    best->has_number = has_number;
    return TRIGON_OK;
}

static trigon_status refuse_missing(trigon_context *context, candidate *widest, const char *at,
                                    const char *const wanted[AXIS_COUNT]) {
    text_span row = widest->header.row;
    if (!row.size)
        return REFUSE(context, PROBLEM_MALFORMED_CSV, at,
                      "there is no header: the file is empty, its quotes are unpaired, or its first line is "
                      "over %d bytes",
                      LIMIT_CSV_HEADER_BYTES);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (wanted[axis] && !choose_column(widest, axis, wanted[axis], FIT_LOOSE))
            return REFUSE(context, PROBLEM_BAD_OPTION, row.data, "`%s` is `%.60s`, which is not in `%.*s`",
                          option_names[axis], wanted[axis], TEXT_QUOTED(row));
    return REFUSE(context, PROBLEM_MALFORMED_CSV, row.data,
                  "no header in the first %d lines has two columns such as lon and lat; name them with "
                  "`x_column` and `y_column`. This line is `%.*s`",
                  LIMIT_CSV_HEADER_LINES, TEXT_QUOTED(row));
}

static trigon_status check_choice(trigon_context *context, const candidate *line) {
    const table_header *header = &line->header;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        if (line->rivals[axis] == NO_RIVAL)
            continue;
        text_span first = header_name(header, header->columns[axis]);
        text_span second = header_name(header, line->rivals[axis]);
        bool same = first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
        return REFUSE(context, PROBLEM_MALFORMED_CSV, header->row.data,
                      "the header is ambiguous: `%.*s` and `%.*s` could each be %c; %s", TEXT_QUOTED(first),
                      TEXT_QUOTED(second), "xy"[axis],
                      same ? "rename one" : "choose with `x_column` and `y_column`");
    }
    return TRIGON_OK;
}

static const char *skip_byte_order_mark(const char *at) {
    return memcmp(at, "\xEF\xBB\xBF", 3) == 0 ? at + 3 : at;
}

static trigon_status check_form(trigon_context *context, text_span file) {
    const char *at = file.data, *end = at + file.size;
    if (memcmp(at, "\xFF\xFE", 2) == 0 || memcmp(at, "\xFE\xFF", 2) == 0 ||
        (file.size > 2 && !at[0] != !at[1]))
        return REFUSE(context, PROBLEM_MALFORMED_CSV, at, "the text looks like UTF-16; save it as UTF-8");
    if (memcmp(at, "PK\3\4", 4) == 0)
        return REFUSE(context, PROBLEM_MALFORMED_CSV, at, "this is a workbook or a zip file; save it as CSV");
    if (rows_line_end(at, end) == end && strpbrk(at, "0123456789"))
        return REFUSE(context, PROBLEM_MALFORMED_CSV, at,
                      "the body is one line, not a header and rows; curl's -d drops line ends, and "
                      "--data-binary keeps them");
    return TRIGON_OK;
}

/* Steps over Excel's `sep=;` line, and takes its separator. */
static const char *read_separator_line(const char *at, const char *end, char separators[2]) {
    const char *word = at + (*at == '"');
    if (strncasecmp(word, "sep=", 4) != 0 || strchr("\"\r\n", word[4]))
        return at;
    separators[0] = word[4];
    separators[1] = '\0';
    return rows_line_end(at, end);
}

/* The end of the whole lines that the header may be among. */
static const char *search_end(text_span file) {
    if (file.size <= LIMIT_CSV_HEADER_BYTES)
        return file.data + file.size;
    const char *end = file.data + LIMIT_CSV_HEADER_BYTES;
    while (end > file.data && end[-1] != '\n' && end[-1] != '\r')
        end--;
    return end;
}

/* A title may mention both coordinates, so a loose header gives way to another that precedes the numbers. */
trigon_status header_find(trigon_context *context, text_span file, const char *const wanted[AXIS_COUNT],
                          table_header *header) {
    TRY(check_form(context, file));
    char separators[] = SEPARATORS;
    const char *end = search_end(file);
    const char *at = read_separator_line(skip_byte_order_mark(file.data), end, separators);
    SCOPED_BY(free_candidate) candidate best = {0};
    for (size_t lines = 0; lines < LIMIT_CSV_HEADER_LINES && best.fit != FIT_EXACT; lines++) {
        at += strspn(at, "\r\n");
        if (at >= end)
            break;
        SCOPED_BY(free_candidate) candidate line = {0};
        TRY(read_line(context, text_between(at, end), separators, wanted, &line));
        if (best.fit && line.has_number)
            break;
        at = line.fit ? line.header.row.data + line.header.row.size : rows_line_end(at, end);
        bool wider = line.header.ends.count > best.header.ends.count && !best.has_number &&
                     !(line.has_number && best.header.ends.count > 1);
        if (best.fit ? line.fit == FIT_EXACT || (line.fit && !line.has_gap) : line.fit || wider)
            swap(&line, &best);
    }
    if (!best.fit)
        return refuse_missing(context, &best, file.data, wanted);
    TRY(check_choice(context, &best));
    *header = best.header;
    best.header = (table_header){0};
    return TRIGON_OK;
}

bool header_seems_present(text_span body) {
    const char *at = skip_byte_order_mark(body.data);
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
