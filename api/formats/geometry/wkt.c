/* Well-known text: ISO 13249-3, and PostGIS's extended form. */
#include "api/base/number.h"
#include "api/formats/geometry/declared_crs.h"
#include "api/formats/geometry/sink.h"
#include "api/formats/json/scanner.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

typedef struct {
    const char *suffix;
    unsigned numbers; /* in each position; 0 until the first position shows it */
    bool has_height;  /* if there is a third number */
} wkt_layout;

static const wkt_layout layouts[] = {{"", 0, true}, {"Z", 3, true}, {"M", 3, false}, {"ZM", 4, true}, {0}};

typedef struct {
    geometry_sink *sink;
    const char *at, *end;
    wkt_layout layout;
} wkt_reader;

typedef trigon_status (*item_reader)(wkt_reader *reader);

/* Moves to the next token and returns its first byte, or 0 at the end. */
static char peek(wkt_reader *reader) {
    while (reader->at < reader->end && json_is_space(*reader->at))
        reader->at++;
    return (char)(reader->at < reader->end ? *reader->at : '\0');
}

static bool take(wkt_reader *reader, char mark) {
    bool found = peek(reader) == mark;
    reader->at += found;
    return found;
}

static text_span peek_word(wkt_reader *reader) {
    peek(reader);
    const char *end = reader->at;
    while (end < reader->end && isalpha((unsigned char)*end))
        end++;
    return text_between(reader->at, end);
}

static bool begins_with(text_span word, const char *prefix) {
    return word.size >= strlen(prefix) && strncasecmp(word.data, prefix, strlen(prefix)) == 0;
}

/* A word may run into the next geometry's, since `curl -d` drops line breaks. */
static bool take_keyword(wkt_reader *reader, const char *keyword) {
    peek(reader);
    bool found = begins_with(text_between(reader->at, reader->end), keyword);
    reader->at += found ? strlen(keyword) : 0;
    return found;
}

static trigon_status refuse(wkt_reader *reader, const char *expected) {
    peek(reader);
    const char *at = reader->at;
    int shown = 0;
    while (shown < 24 && at + shown < reader->end && isgraph((unsigned char)at[shown]))
        shown++;
    if (at == reader->end)
        return SINK_REFUSE(reader->sink, PROBLEM_BAD_GEOMETRY, at, "expected %s, but the text ends",
                           expected);
    if (shown == 0)
        return SINK_REFUSE(reader->sink, PROBLEM_BAD_GEOMETRY, at, "expected %s, not the byte 0x%02X",
                           expected, (unsigned char)*at);
    return SINK_REFUSE(reader->sink, PROBLEM_BAD_GEOMETRY, at, "expected %s, not `%.*s`", expected, shown,
                       at);
}

static bool take_number(wkt_reader *reader, double *value) {
    char first = peek(reader);
    if (first == ',' || first == ')')
        return false;
    const char *end = number_parse(reader->at + (first == '+' && reader->at[1] != '-'), reader->end, value);
    if (!end || (end < reader->end && !json_is_space(*end) && *end != ',' && *end != ')'))
        return false;
    reader->at = end;
    return true;
}

/* Positions must be of one length, or a lost comma would pass for a z and an m. */
static trigon_status read_position(wkt_reader *reader, sink_position *position) {
    peek(reader);
    const char *at = reader->at;
    double values[] = {NAN, NAN, NAN, NAN};
    unsigned count = 0;
    while (count < 4 && take_number(reader, &values[count]))
        count++;
    if (count < 2)
        return refuse(reader, count ? "a space and a number for y" : "a number for x");
    if (peek(reader) != ',' && peek(reader) != ')')
        return refuse(reader, "`,` or `)`");
    if (reader->layout.numbers && count != reader->layout.numbers)
        return SINK_REFUSE(reader->sink, PROBLEM_BAD_GEOMETRY, at,
                           "a position has %u numbers, where this geometry's have %u", count,
                           reader->layout.numbers);
    reader->layout.numbers = count;
    *position = (sink_position){{values[0], values[1]}, reader->layout.has_height ? values[2] : NAN, at};
    return TRIGON_OK;
}

static trigon_status open_list(wkt_reader *reader, bool *has_items) {
    *has_items = take(reader, '(');
    return *has_items || take_keyword(reader, "EMPTY") ? TRIGON_OK : refuse(reader, "`(` or EMPTY");
}

static trigon_status next_item(wkt_reader *reader, bool *found) {
    *found = take(reader, ',');
    return *found || take(reader, ')') ? TRIGON_OK : refuse(reader, "`,` or `)`");
}

static trigon_status read_list(wkt_reader *reader, sink_list list, item_reader read_item) {
    bool found;
    TRY(open_list(reader, &found));
    sink_open(reader->sink);
    while (found) {
        TRY(read_item(reader));
        TRY(next_item(reader, &found));
    }
    return sink_close(reader->sink, list);
}

static trigon_status read_vertex(wkt_reader *reader, sink_list list) {
    sink_position position = {0};
    TRY(read_position(reader, &position));
    return sink_vertex(reader->sink, list, position);
}

static trigon_status read_line_vertex(wkt_reader *reader) {
    return read_vertex(reader, LIST_LINE);
}

static trigon_status read_ring_vertex(wkt_reader *reader) {
    return read_vertex(reader, LIST_RING);
}

static trigon_status read_line(wkt_reader *reader) {
    return read_list(reader, LIST_LINE, read_line_vertex);
}

static trigon_status read_ring(wkt_reader *reader) {
    return read_list(reader, LIST_RING, read_ring_vertex);
}

static trigon_status read_polygon(wkt_reader *reader) {
    return read_list(reader, LIST_POLYGON, read_ring);
}

static trigon_status read_point(wkt_reader *reader) {
    sink_position position = {{NAN, NAN}, NAN, reader->at};
    bool found;
    TRY(open_list(reader, &found));
    if (found)
        TRY(read_position(reader, &position));
    if (found && !take(reader, ')'))
        return refuse(reader, "`)`");
    return sink_point(reader->sink, position);
}

/* The points of a MULTIPOINT come with or without their own brackets. */
static trigon_status read_member_point(wkt_reader *reader) {
    if (peek(reader) == '(' || toupper((unsigned char)peek(reader)) == 'E')
        return read_point(reader);
    sink_position position = {0};
    TRY(read_position(reader, &position));
    return sink_point(reader->sink, position);
}

static const wkt_layout *find_layout(text_span suffix) {
    for (const wkt_layout *layout = layouts; layout->suffix; layout++)
        if (suffix.size == strlen(layout->suffix) && begins_with(suffix, layout->suffix))
            return layout;
    return NULL;
}

/* Z, M or ZM may be joined to the type's name, or follow it. */
static trigon_status read_type(wkt_reader *reader, const simple_type **type) {
    text_span word = peek_word(reader);
    const char *end = word.data + word.size;
    for (*type = simple_types; (*type)->name; ++*type) {
        if (!begins_with(word, (*type)->name))
            continue;
        const wkt_layout *layout = find_layout(text_between(word.data + strlen((*type)->name), end));
        if (!layout)
            continue;
        reader->at = end;
        word = peek_word(reader);
        const wkt_layout *apart = layout == layouts ? find_layout(word) : NULL;
        reader->at += apart ? word.size : 0;
        reader->layout = apart ? *apart : *layout;
        return TRIGON_OK;
    }
    return refuse(reader, "a type of geometry, such as POLYGON");
}

static trigon_status read_srid(wkt_reader *reader) {
    if (!take_keyword(reader, "SRID"))
        return TRIGON_OK;
    if (!take(reader, '='))
        return refuse(reader, "`=`");
    bool is_negative = take(reader, '-');
    if (!isdigit((unsigned char)peek(reader)))
        return refuse(reader, "a whole number as the SRID");
    int64_t srid = 0;
    for (; reader->at < reader->end && isdigit((unsigned char)*reader->at); reader->at++)
        srid = srid > INT32_MAX ? srid : 10 * srid + (*reader->at - '0');
    TRY(declared_crs_take_srid(reader->sink->context, reader->sink->set, is_negative ? 0 : srid));
    return take(reader, ';') ? TRIGON_OK : refuse(reader, "`;`");
}

/* Reads one geometry, or only the start of a collection that has members. */
static trigon_status read_or_enter(wkt_reader *reader, unsigned depth, wkt_layout inherited, bool *entered) {
    static const item_reader singles[] = {read_point, read_line, read_polygon};
    static const item_reader members[] = {read_member_point, read_line, read_polygon};
    const char *at = peek_word(reader).data;
    const simple_type *type;
    TRY(read_type(reader, &type));
    if (!*reader->layout.suffix)
        reader->layout.has_height = inherited.has_height;
    TRY(sink_begin(reader->sink, type, depth, at));
    *entered = false;
    if (type->part == PART_GEOMETRY) {
        TRY(open_list(reader, entered));
        sink_open(reader->sink);
        if (*entered)
            return TRIGON_OK;
        TRY(sink_close(reader->sink, LIST_PARTS));
    } else {
        TRY(type->is_multiple ? read_list(reader, LIST_PARTS, members[type->part])
                              : singles[type->part](reader));
    }
    sink_end(reader->sink);
    return TRIGON_OK;
}

trigon_status wkt_read(geometry_sink *sink, text_span *text) {
    wkt_reader reader = {.sink = sink, .at = text->data, .end = text->data + text->size};
    wkt_layout outer[LIMIT_COLLECTION_DEPTH + 1] = {*layouts};
    unsigned depth = 0;
    TRY(read_srid(&reader));
    for (bool found = true; found;) {
        TRY(read_or_enter(&reader, depth, outer[depth], &found));
        if (found)
            outer[++depth] = reader.layout;
        while (!found && depth > 0) {
            TRY(next_item(&reader, &found));
            if (found)
                break;
            TRY(sink_close(sink, LIST_PARTS));
            sink_end(sink);
            depth--;
        }
    }
    *text = text_between(reader.at, reader.end);
    return TRIGON_OK;
}
