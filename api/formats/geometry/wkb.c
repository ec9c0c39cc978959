/* Well-known binary in hexadecimal, with the type codes of ISO 13249-3 or the flags of PostGIS. */
#include "api/formats/geometry/declared_crs.h"
#include "api/formats/geometry/sink.h"
#include "api/limits.h"

#include <ctype.h>
#include <math.h>

#define FLAG_Z 0x80000000U
#define FLAG_M 0x40000000U
#define FLAG_SRID 0x20000000U
#define ISO_STEP 1000 /* added to a code once for z, twice for m, and three times for both */
#define COUNT_BYTES 4
#define HEADER_BYTES 5

typedef struct {
    geometry_sink *sink;
    const char *at, *end;
    /* From the last header. */
    bool is_little_endian, has_height;
    size_t numbers; /* in each position */
} wkb_reader;

static trigon_status refuse_digit(const wkb_reader *reader, const char *at, const char *expected) {
    if (at == reader->end || isspace((unsigned char)*at))
        return SINK_REFUSE(reader->sink, PROBLEM_BAD_GEOMETRY, at, "expected %s, but the digits end",
                           expected);
    return SINK_REFUSE(reader->sink, PROBLEM_BAD_GEOMETRY, at, "expected a hexadecimal digit, not `%c`",
                       isgraph((unsigned char)*at) ? *at : '?');
}

static trigon_status read_word(wkb_reader *reader, size_t bytes, const char *expected, uint64_t *word) {
    uint64_t value = 0;
    const char *at = reader->at;
    for (size_t digit = 0; digit < 2 * bytes; digit++, at++) {
        if (at == reader->end || !isxdigit((unsigned char)*at))
            return refuse_digit(reader, at, expected);
        value = value << 4 | (uint64_t)((*at & 0xF) + 9 * (*at >> 6));
    }
    reader->at = at;
    *word = reader->is_little_endian ? __builtin_bswap64(value) >> (64 - 8 * bytes) : value;
    return TRIGON_OK;
}

/* No count is believed that the rest of the text could not hold. */
static trigon_status read_count(wkb_reader *reader, size_t least_bytes, const char *things, uint64_t *count) {
    const char *at = reader->at;
    TRY(read_word(reader, COUNT_BYTES, "a count", count));
    size_t left = (size_t)(reader->end - reader->at) / 2;
    if (*count * least_bytes > left)
        return SINK_REFUSE(reader->sink, PROBLEM_BAD_GEOMETRY, at,
                           "the count of %s is %zu, but only %zu bytes follow", things, (size_t)*count, left);
    return TRIGON_OK;
}

static trigon_status read_header(wkb_reader *reader, const simple_type **type) {
    const char *at = reader->at;
    uint64_t order, word, srid;
    TRY(read_word(reader, 1, "a byte order", &order));
    if (order > 1)
        return SINK_REFUSE(reader->sink, PROBLEM_BAD_GEOMETRY, at, "the byte order is `%.2s`, not 00 or 01",
                           at);
    reader->is_little_endian = order;
    at = reader->at;
    TRY(read_word(reader, COUNT_BYTES, "a type", &word));
    uint32_t code = (uint32_t)word & ~(FLAG_Z | FLAG_M | FLAG_SRID), extra = code / ISO_STEP;
    for (*type = simple_types; (*type)->name && (*type)->code != code % ISO_STEP;)
        ++*type;
    if (!(*type)->name || extra > 3)
        return SINK_REFUSE(reader->sink, PROBLEM_BAD_GEOMETRY, at, "%u is not a type of geometry", code);
    reader->has_height = word & FLAG_Z || extra & 1;
    reader->numbers = 2U + reader->has_height + (word & FLAG_M || extra & 2);
    if (!(word & FLAG_SRID))
        return TRIGON_OK;
    TRY(read_word(reader, COUNT_BYTES, "an SRID", &srid));
    return declared_crs_take_srid(reader->sink->context, reader->sink->set, (int32_t)srid);
}

/* Reads the sixteen digits of a double at once, if they are all there. */
static bool take_double(wkb_reader *reader, uint64_t *bits) {
    typedef uint8_t digits __attribute__((vector_size(16)));
    typedef uint16_t pairs __attribute__((vector_size(16)));
    typedef uint64_t halves __attribute__((vector_size(16)));
    typedef uint8_t bytes __attribute__((vector_size(8)));
    digits text;
    if ((size_t)(reader->end - reader->at) < sizeof text)
        return false;
    memcpy(&text, reader->at, sizeof text);
    digits is_letter = (digits)((text | 0x20) - 'a' < 6);
    halves is_digit = (halves)(is_letter | (digits)(text - '0' < 10));
    if (~(is_digit[0] & is_digit[1]))
        return false;
    pairs nibbles = (pairs)((text & 15) + (is_letter & 9));
    uint64_t value = (uint64_t) __builtin_convertvector(nibbles << 4 | nibbles >> 8, bytes);
    *bits = reader->is_little_endian ? value : __builtin_bswap64(value);
    reader->at += sizeof text;
    return true;
}

static trigon_status read_position(wkb_reader *reader, sink_position *position) {
    const char *at = reader->at;
    double values[] = {NAN, NAN, NAN, NAN};
    for (size_t index = 0; index < reader->numbers; index++) {
        uint64_t bits;
        if (!take_double(reader, &bits))
            TRY(read_word(reader, sizeof bits, "a coordinate", &bits));
        memcpy(&values[index], &bits, sizeof bits);
    }
    *position = (sink_position){{values[0], values[1]}, reader->has_height ? values[2] : NAN, at};
    return TRIGON_OK;
}

static trigon_status read_chain(wkb_reader *reader, sink_list list) {
    uint64_t count;
    TRY(read_count(reader, reader->numbers * sizeof(double), "positions", &count));
    sink_open(reader->sink);
    for (; count > 0; count--) {
        sink_position position;
        TRY(read_position(reader, &position));
        TRY(sink_vertex(reader->sink, list, position));
    }
    return sink_close(reader->sink, list);
}

static trigon_status read_part(wkb_reader *reader, simple_part part) {
    if (part == PART_LINE)
        return read_chain(reader, LIST_LINE);
    if (part == PART_POINT) {
        sink_position position;
        TRY(read_position(reader, &position));
        return sink_point(reader->sink, position);
    }
    uint64_t count;
    TRY(read_count(reader, COUNT_BYTES, "rings", &count));
    sink_open(reader->sink);
    for (; count > 0; count--)
        TRY(read_chain(reader, LIST_RING));
    return sink_close(reader->sink, LIST_POLYGON);
}

static trigon_status read_parts(wkb_reader *reader, const simple_type *whole) {
    uint64_t count;
    TRY(read_count(reader, HEADER_BYTES + COUNT_BYTES, "parts", &count));
    sink_open(reader->sink);
    for (; count > 0; count--) {
        const char *at = reader->at;
        const simple_type *type;
        TRY(read_header(reader, &type));
        if (type->is_multiple || type->part != whole->part)
            return SINK_REFUSE(reader->sink, PROBLEM_BAD_GEOMETRY, at, "a %s cannot be part of a %s",
                               type->name, whole->name);
        TRY(read_part(reader, type->part));
    }
    return sink_close(reader->sink, LIST_PARTS);
}

/* bytea begins with \x, which COPY writes as \\x; other databases write 0x. */
static const char *skip_prefix(text_span text) {
    const char *at = text.data, *end = at + text.size;
    while (at < end && *at == '\\')
        at++;
    if (at == text.data && at < end && *at == '0')
        at++;
    return at < end && (*at == 'x' || *at == 'X') ? at + 1 : text.data;
}

trigon_status wkb_read(geometry_sink *sink, text_span *text) {
    wkb_reader reader = {.sink = sink, .at = skip_prefix(*text), .end = text->data + text->size};
    uint64_t unread[LIMIT_COLLECTION_DEPTH + 1] = {1}; /* members, at each depth */
    for (unsigned depth = 0; unread[depth] > 0;) {
        const char *at = reader.at;
        const simple_type *type;
        unread[depth]--;
        TRY(read_header(&reader, &type));
        TRY(sink_begin(sink, type, depth, at));
        if (type->part == PART_GEOMETRY) {
            TRY(read_count(&reader, HEADER_BYTES + COUNT_BYTES, "geometries", &unread[++depth]));
            sink_open(sink);
        } else {
            TRY(type->is_multiple ? read_parts(&reader, type) : read_part(&reader, type->part));
            sink_end(sink);
        }
        for (; depth > 0 && unread[depth] == 0; depth--) {
            TRY(sink_close(sink, LIST_PARTS));
            sink_end(sink);
        }
    }
    *text = text_between(reader.at, reader.end);
    return TRIGON_OK;
}
