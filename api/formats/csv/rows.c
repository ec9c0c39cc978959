#include "api/formats/csv/rows.h"

#include <ctype.h>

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

static void start_parser(struct csv_parser *parser, unsigned char separator) {
    csv_init(parser, OPTIONS);
    csv_set_delim(parser, separator);
    csv_set_realloc_func(parser, resize);
    csv_set_free_func(parser, trigon_memory_free);
}

row_reader rows_open(trigon_context *context, const text_charset *charset, text_span text, char separator,
                     cell_visitor visit, void *data) {
    row_reader reader = {.context = context,
                         .decoder.charset = charset,
                         .decoded.context = context,
                         .at = text.data,
                         .end = text.data + text.size,
                         .visit = visit,
                         .data = data};
    start_parser(&reader.parser, (unsigned char)separator);
    return reader;
}

void rows_close(row_reader *reader) {
    csv_free(&reader->parser);
    charset_close(&reader->decoder);
    trigon_memory_free(reader->decoded.data);
}

/* Parses from reader->at up to `until`. */
static trigon_status feed(row_reader *reader, const char *until) {
    struct csv_parser *parser = &reader->parser;
    const char *at = reader->at, *end = until;
    if (*reader->decoder.charset->name) {
        reader->decoded.size = 0;
        TRY(charset_convert(&reader->decoder, text_between(at, end), &reader->decoded));
        at = reader->decoded.data;
        end = at + reader->decoded.size;
    }
    reader->at = until;
    /* The buffer grows by this step, so a fixed one would make a long cell quadratic. */
    csv_set_blk_size(parser, (size_t)(until - reader->row.data) + LEAST_BUFFER_BYTES);
    payer = reader->context;
    for (;;) {
        at += csv_parse(parser, at, (size_t)(end - at), take_cell, end_row, reader);
        if (at == end)
            return TRIGON_OK;
        if (!payer)
            return TRIGON_NO_MEMORY;
        if (parser->quoted)
            return REFUSE(reader->context, PROBLEM_MALFORMED_CSV, reader->row.data,
                          "a quoted cell has text after its closing quote, or lacks one; a quote inside it "
                          "is written twice");
        /* A quote inside an unquoted cell, as in 5" pipe, is plain text. */
        csv_set_opts(parser, LENIENT_OPTIONS);
        at += csv_parse(parser, at, 1, take_cell, end_row, reader);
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

/* Where the next line begins, if the CR of a CRLF counts as a line of its own. */
static const char *after_line(const row_reader *reader, const char *line_end) {
    size_t unit = reader->decoder.charset->unit;
    return (size_t)(reader->end - line_end) > unit ? line_end + unit : reader->end;
}

/* libcsv does not say where a row ends, so it is given a line at a time. */
static trigon_status parse_row(row_reader *reader) {
    const text_charset *charset = reader->decoder.charset;
    const char *end;
    reader->row_ended = reader->spans_lines = false;
    do {
        end = charset_line_end(charset, reader->at, reader->end);
        TRY(feed(reader, after_line(reader, end)));
        reader->spans_lines |= !reader->row_ended;
    } while (!reader->row_ended && reader->at < reader->end && may_be_closed(reader));
    if (!reader->row_ended && csv_fini(&reader->parser, take_cell, end_row, reader) != 0)
        return REFUSE(reader->context, PROBLEM_MALFORMED_CSV, reader->row.data,
                      "a quote opens a cell and is never closed");
    if (reader->at < reader->end && charset_unit_at(charset, end) == '\r' &&
        charset_unit_at(charset, reader->at) == '\n')
        reader->at = after_line(reader, reader->at);
    reader->row = text_between(reader->row.data, end);
    return TRIGON_OK;
}

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t';
}

static bool ends_line(const row_reader *reader, const char *at) {
    return at >= reader->end || *at == '\n' || *at == '\r';
}

/* The end of the row if it is simple, or NULL. A simple row is one line, in which each quote is the first or
 * last byte of a cell that has two. */
static const char *find_simple_end(const row_reader *reader) {
    static const char stops[] = "\r\n\"";
    char separator = (char)reader->parser.delim_char;
    for (const char *at = reader->at;;) {
        at += strcspn(at, stops);
        if (ends_line(reader, at))
            return at < reader->end ? at : reader->end;
        if (*at != '"' || (at > reader->at && at[-1] != separator))
            return NULL;
        at += 1 + strcspn(at + 1, stops);
        if (at >= reader->end || *at++ != '"' || (*at != separator && !ends_line(reader, at)))
            return NULL;
    }
}

static void finish_line(row_reader *reader, const char *end) {
    reader->row = text_between(reader->at, end);
    reader->at = end + (end < reader->end);
    reader->at += reader->at < reader->end && end[0] == '\r' && end[1] == '\n';
}

/* A unit in brackets stays with its name, and the mark of a comment is no cell. */
static void split_at_blanks(row_reader *reader) {
    const char *at = reader->at, *end = charset_line_end(&charset_utf8, at, reader->end);
    while (at < end && (is_space(*at) || *at == '#' || *at == '/'))
        at++;
    while (at < end) {
        const char *quote = *at == '"' ? memchr(at + 1, '"', (size_t)(end - at) - 1) : NULL;
        const char *cell = at + (quote != NULL), *stop;
        do {
            for (at = quote ? quote + 1 : at; !quote && at < end && !is_space(*at);)
                at++;
            stop = quote ? quote : at;
            while (at < end && is_space(*at))
                at++;
        } while (!quote && at < end && (*at == '(' || *at == '[') && isalpha((unsigned char)*cell));
        take_cell((char *)cell, (size_t)(stop - cell), reader);
    }
    finish_line(reader, end);
}

/* Gives the cells that libcsv would for a simple row, where they lie, which is much faster. */
static void split_line(row_reader *reader, const char *end) {
    for (const char *at = reader->at, *stop = NULL; stop != end; at = stop + 1) {
        if (at < end && *at == '"') {
            stop = (const char *)memchr(at + 1, '"', (size_t)(end - at) - 1) + 1;
            take_cell((char *)at + 1, (size_t)(stop - at) - 2, reader);
            continue;
        }
        stop = memchr(at, reader->parser.delim_char, (size_t)(end - at));
        const char *last = stop = stop ? stop : end;
        while (at < last && is_space(*at))
            at++;
        while (at < last && is_space(last[-1]))
            last--;
        if (at < last || stop < end || reader->cells)
            take_cell((char *)at, (size_t)(last - at), reader);
    }
    finish_line(reader, end);
}

trigon_status rows_next(row_reader *reader) {
    reader->row.data = reader->at;
    reader->cells = reader->filled = 0;
    bool at_blanks = reader->parser.delim_char == ' ' && !*reader->decoder.charset->name;
    const char *end = at_blanks || *reader->decoder.charset->name ? NULL : find_simple_end(reader);
    if (at_blanks)
        split_at_blanks(reader);
    else if (end)
        split_line(reader, end);
    else
        TRY(parse_row(reader));
    return context_spend(reader->context, 1 + reader->row.size / 8);
}

bool rows_recover(row_reader *reader) {
    if (reader->spans_lines)
        return false;
    unsigned char separator = csv_get_delim(&reader->parser);
    csv_free(&reader->parser);
    start_parser(&reader->parser, separator);
    reader->row = text_between(reader->row.data,
                               charset_line_end(reader->decoder.charset, reader->row.data, reader->end));
    return true;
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
