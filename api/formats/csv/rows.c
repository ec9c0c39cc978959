#include "api/formats/csv/rows.h"

#define LENIENT_OPTIONS (CSV_REPALL_NL | CSV_APPEND_NULL)
/* A stray quote is an error, since without CSV_STRICT it would swallow the rows after it. */
#define OPTIONS (CSV_STRICT | CSV_STRICT_FINI | LENIENT_OPTIONS)
#define LEAST_BUFFER_BYTES 256

/* libcsv gives its allocator no argument to say who pays. It also tries again for less, so a failure is made
 * to stick. */
static _Thread_local trigon_context *payer;

static void *resize(void *block, size_t size) {
    void *resized = payer ? memory_resize(payer, block, size + CELL_PADDING, 1) : NULL;
    if (!resized)
        payer = NULL;
    return resized;
}

static void take_cell(void *text, size_t size, void *data) {
    row_reader *reader = data;
    reader->visit(reader->data, reader->cells++, (text_span){text, size});
    if (size)
        reader->filled = reader->cells;
}

static void end_row(int terminator, void *data) {
    (void)terminator;
    ((row_reader *)data)->row_ended = true;
}

row_reader rows_open(trigon_context *context, text_span text, char separator, cell_visitor visit,
                     void *data) {
    row_reader reader = {
        .context = context, .at = text.data, .end = text.data + text.size, .visit = visit, .data = data};
    csv_init(&reader.parser, OPTIONS);
    csv_set_delim(&reader.parser, (unsigned char)separator);
    csv_set_realloc_func(&reader.parser, resize);
    csv_set_free_func(&reader.parser, trigon_memory_free);
    return reader;
}

void rows_close(row_reader *reader) {
    csv_free(&reader->parser);
}

static trigon_status feed(row_reader *reader, const char *end) {
    struct csv_parser *parser = &reader->parser;
    /* The buffer grows by this step, so a fixed one would make a long cell quadratic. */
    csv_set_blk_size(parser, (size_t)(end - reader->row.data) + LEAST_BUFFER_BYTES);
    payer = reader->context;
    for (;;) {
        reader->at += csv_parse(parser, reader->at, (size_t)(end - reader->at), take_cell, end_row, reader);
        if (reader->at == end)
            return TRIGON_OK;
        if (!payer)
            return TRIGON_NO_MEMORY;
        if (parser->quoted)
            return REFUSE(reader->context, PROBLEM_MALFORMED_CSV, reader->row.data,
                          "a quoted cell has text after its closing quote, or lacks one; a quote inside it "
                          "is written twice");
        /* A quote inside an unquoted cell, as in 5" pipe, is plain text. */
        csv_set_opts(parser, LENIENT_OPTIONS);
        reader->at += csv_parse(parser, reader->at, 1, take_cell, end_row, reader);
        csv_set_opts(parser, OPTIONS);
    }
}

/* Whether a row that has not ended at a line end ever can. Otherwise the parser would copy all the rest of
 * the text into one cell. */
static bool may_be_closed(row_reader *reader) {
    if (!reader->next_quote || reader->next_quote < reader->at)
        reader->next_quote = memchr(reader->at, '"', (size_t)(reader->end - reader->at));
    return reader->next_quote || !reader->parser.quoted;
}

/* libcsv does not say where a row ends, so it is given a line at a time. */
trigon_status rows_next(row_reader *reader) {
    reader->row.data = reader->at;
    reader->cells = reader->filled = 0;
    reader->row_ended = false;
    const char *end;
    do {
        end = rows_line_end(reader->at, reader->end);
        TRY(feed(reader, end + (end < reader->end)));
    } while (!reader->row_ended && reader->at < reader->end && may_be_closed(reader));
    if (!reader->row_ended && csv_fini(&reader->parser, take_cell, end_row, reader) != 0)
        return REFUSE(reader->context, PROBLEM_MALFORMED_CSV, reader->row.data,
                      "a quote opens a cell and is never closed");
    reader->at += reader->at < reader->end && end[0] == '\r' && end[1] == '\n';
    reader->row = text_between(reader->row.data, end);
    return context_spend(reader->context, 1 + reader->row.size / 8);
}

const char *rows_line_end(const char *at, const char *end) {
    while ((at += strcspn(at, "\r\n")) < end && !*at)
        at++;
    return at < end ? at : end;
}

size_t rows_line_of(const char *text, const char *at) {
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}

text_span cell_trim(text_span cell) {
    const char *begin = cell.data, *end = begin + cell.size;
    while (begin < end) {
        if (*begin == ' ' || *begin == '\t')
            begin++;
        else if (end[-1] == ' ' || end[-1] == '\t')
            end--;
        else if (end - begin >= 2 && memcmp(begin, "\xC2\xA0", 2) == 0)
            begin += 2;
        else if (end - begin >= 2 && memcmp(end - 2, "\xC2\xA0", 2) == 0)
            end -= 2;
        else
            break;
    }
    return text_between(begin, end);
}
