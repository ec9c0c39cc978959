#include "api/formats/geometry/well_known.h"
#include "api/api.h"
#include "api/formats/geometry/sink.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static bool is_binary(const char *at) {
    return *at == '\\' || (at[0] == '0' && (at[1] == '0' || at[1] == '1' || at[1] == 'x' || at[1] == 'X'));
}

bool well_known_is_bare(const char *at) {
    if (strncmp(at, "null", 4) == 0 || strncmp(at, "true", 4) == 0 || strncmp(at, "false", 5) == 0)
        return false;
    return isalpha((unsigned char)*at) || is_binary(at);
}

bool well_known_has_type(const char *at) {
    for (const simple_type *type = simple_types; type->name; type++)
        if (strncasecmp(at, type->name, strlen(type->name)) == 0)
            return true;
    return strncasecmp(at, "SRID=", 5) == 0 || is_binary(at);
}

static trigon_status read_one(geometry_sink *sink, text_span *text) {
    sink->origin = text->data;
    *text = text_between(json_skip_space(text->data), text->data + text->size);
    bool binary = is_binary(text->data);
    sink->format = binary ? "WKB" : "WKT";
    return binary ? wkb_read(sink, text) : wkt_read(sink, text);
}

/* Decodes the contents of a checked string. Only ASCII is of use, so any other escape becomes `?`. */
static trigon_status unescape(text_span escaped, text_buffer *plain) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    char *to = text_reserve(plain, escaped.size);
    for (const char *at = escaped.data, *end = at + escaped.size; to && at < end; at++) {
        char byte = *at;
        if (byte == '\\' && *++at == 'u') {
            long unit = strtol((char[]){at[1], at[2], at[3], at[4], '\0'}, NULL, 16);
            byte = (char)(unit < 0x80 ? unit : '?');
            at += 4;
        } else if (byte == '\\') {
            byte = meanings[strchr(letters, *at) - letters];
        }
        to[plain->size++] = byte;
    }
    return text_seal(plain, API_BODY_PADDING);
}

static trigon_status read_quoted(geometry_sink *sink, text_span quoted) {
    text_span text = {quoted.data + 1, quoted.size - 2};
    SCOPED text_buffer plain = {.context = sink->context};
    if (memchr(text.data, '\\', text.size)) {
        TRY(unescape(text, &plain));
        text = (text_span){plain.data, plain.size};
    }
    sink->blame = quoted.data;
    TRY(read_one(sink, &text));
    const char *rest = json_skip_space(text.data);
    if (rest != text.data + text.size)
        return SINK_REFUSE(sink, PROBLEM_BAD_GEOMETRY, rest, "more text follows the geometry");
    return TRIGON_OK;
}

trigon_status well_known_read_string(json_scanner *scanner, geometry_set *set) {
    text_span quoted;
    TRY(json_skip(scanner, &quoted));
    return read_quoted(&(geometry_sink){.context = scanner->context, .set = set}, quoted);
}

trigon_status well_known_read_bare(trigon_context *context, text_span *text, geometry_set *set) {
    return read_one(&(geometry_sink){.context = context, .set = set}, text);
}

trigon_status well_known_write_geojson(text_span source, text_buffer *out) {
    geometry_sink sink = {.context = out->context, .json = out};
    return *source.data == '"' ? read_quoted(&sink, source) : read_one(&sink, &source);
}
