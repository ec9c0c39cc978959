#include "api/formats/json/scanner.h"
#include "api/formats/json/decimal.h"
#include "api/formats/json/strings.h"

#include <ctype.h>
#include <stdlib.h>

/* The last byte before `at` that is not space. There must be one. */
static const char *token_before(const char *at) {
    while (json_is_space(*--at)) {
    }
    return at;
}

/* Names what JavaScript or Python would take here, but JSON does not. */
static const char *dialect_hint(const json_scanner *scanner) {
    const char *at = scanner->at;
    if ((*at == ']' || *at == '}') && scanner->depth > 0 && *token_before(at) == ',')
        return "; JSON allows no comma after the last item";
    if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
        return "; JSON has no comments";
    if (json_non_finite_size(at))
        return "; JSON has no NaN or Infinity";
    return "";
}

static trigon_status refuse_syntax(json_scanner *scanner, const char *expected) {
    const char *at = scanner->at;
    if (*at == '\0')
        return REFUSE(scanner->context, PROBLEM_MALFORMED_JSON, at, "expected %s, but the text ends",
                      expected);
    int shown = 0;
    while (shown < 12 && isgraph((unsigned char)at[shown]))
        shown++;
    if (shown == 0)
        return REFUSE(scanner->context, PROBLEM_MALFORMED_JSON, at, "expected %s, not the byte 0x%02X",
                      expected, (unsigned char)*at);
    return REFUSE(scanner->context, PROBLEM_MALFORMED_JSON, at, "expected %s, not `%.*s`%s", expected, shown,
                  at, dialect_hint(scanner));
}

/* The UTF-16 unit of a \u escape, or -1. */
static long escaped_unit(const char *at) {
    char digits[5] = {0};
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* The length of a well-formed escape, or 0. */
static size_t escape_size(const char *at) {
    if (at[1] && strchr("\"\\/bfnrt", at[1]))
        return 2;
    long unit = escaped_unit(at);
    if (unit < 0xD800 || unit > 0xDFFF)
        return unit < 0 ? 0 : 6;
    long low = escaped_unit(at + 6);
    return unit < 0xDC00 && low >= 0xDC00 && low <= 0xDFFF ? 12 : 0;
}

static trigon_status skip_string(json_scanner *scanner, bool *escaped) {
    const char *at = scanner->at + 1;
    *escaped = false;
    while (*at != '"') {
        unsigned char byte = (unsigned char)*at;
        if (byte >= ' ' && byte < 0x80 && byte != '\\') {
            at++;
            continue;
        }
        scanner->at = at;
        if (byte < ' ')
            return refuse_syntax(scanner, "the rest of a string");
        *escaped |= byte == '\\';
        size_t size = byte == '\\' ? escape_size(at) : text_character_size(at);
        if (size == 0)
            return REFUSE(scanner->context, PROBLEM_MALFORMED_JSON, at, "%s",
                          byte == '\\' ? "a string has a bad escape or half a surrogate pair"
                                       : "a string is not UTF-8; save the text as UTF-8");
        at += size;
    }
    scanner->at = at + 1;
    return TRIGON_OK;
}

/* The end of the number, true, false or null at `at`, or NULL. */
static const char *literal_end(const char *at) {
    if (*at <= '9')
        return decimal_read(at, NULL);
    if (memcmp(at, "null", 4) == 0 || memcmp(at, "true", 4) == 0)
        return at + 4;
    return memcmp(at, "false", 5) == 0 ? at + 5 : NULL;
}

static const char *value_kind(const char *at) {
    switch (*at) {
    case '{':
        return "an object";
    case '[':
        return "an array";
    case '"':
        return "a string";
    default:
        if (!literal_end(at))
            return NULL;
        if (*at <= '9')
            return "a number";
        return *at == 'n' ? "null" : "a boolean";
    }
}

trigon_status json_refuse(json_scanner *scanner, const char *expected) {
    json_peek(scanner);
    const char *kind = value_kind(scanner->at);
    if (!kind)
        return refuse_syntax(scanner, expected);
    return REFUSE(scanner->context, PROBLEM_WRONG_TYPE, scanner->at, "expected %s, not %s", expected, kind);
}

trigon_status json_begin(trigon_context *context, text_span document, json_scanner *scanner) {
    const char *at = document.data;
    *scanner = json_scan(context, memcmp(at, "\xEF\xBB\xBF", 3) == 0 ? at + 3 : at);
    if (memcmp(at, "\xFF\xFE", 2) == 0 || memcmp(at, "\xFE\xFF", 2) == 0 ||
        (document.size > 2 && !at[0] != !at[1] && !at[0] == !at[2]))
        return REFUSE(context, PROBLEM_MALFORMED_JSON, at, "the text looks like UTF-16; save it as UTF-8");
    return TRIGON_OK;
}

trigon_status json_end(json_scanner *scanner, text_span document) {
    json_peek(scanner);
    if (scanner->at == document.data + document.size)
        return TRIGON_OK;
    return REFUSE(scanner->context, PROBLEM_MALFORMED_JSON, scanner->at, "more text follows the JSON value");
}

trigon_status json_validate(trigon_context *context, text_span document) {
    json_scanner scanner;
    TRY(json_begin(context, document, &scanner));
    TRY(json_skip(&scanner, NULL));
    return json_end(&scanner, document);
}

trigon_status json_open(json_scanner *scanner, char bracket, const char *expected) {
    if (json_peek(scanner) != bracket)
        return json_refuse(scanner, expected);
    if (scanner->depth == LIMIT_JSON_DEPTH)
        return REFUSE(scanner->context, PROBLEM_TOO_DEEP, scanner->at,
                      "arrays and objects are nested more than %d deep", LIMIT_JSON_DEPTH);
    scanner->at++;
    scanner->depth++;
    scanner->just_opened = true;
    return TRIGON_OK;
}

static inline trigon_status next_in(json_scanner *scanner, char closer, bool *found) {
    char next = json_peek(scanner);
    bool first = scanner->just_opened;
    scanner->just_opened = false;
    *found = next != closer;
    if (!*found)
        scanner->depth--;
    else if (first)
        return TRIGON_OK;
    else if (next != ',')
        return refuse_syntax(scanner, closer == ']' ? "`,` or `]`" : "`,` or `}`");
    scanner->at++;
    return TRIGON_OK;
}

trigon_status json_next_item(json_scanner *scanner, bool *found) {
    return next_in(scanner, ']', found);
}

trigon_status json_read_word(json_scanner *scanner, const char *expected, json_word *word) {
    if (json_peek(scanner) != '"')
        return json_refuse(scanner, expected);
    const char *begin = scanner->at;
    bool escaped;
    TRY(skip_string(scanner, &escaped));
    if (!word)
        return TRIGON_OK;
    word->text = text_between(begin + 1, scanner->at - 1);
    if (!escaped)
        return TRIGON_OK;
    return json_decode_string(scanner->context, text_between(begin, scanner->at), word->decoded,
                              sizeof word->decoded, &word->text);
}

trigon_status json_next_member(json_scanner *scanner, json_word *name, bool *found) {
    TRY(next_in(scanner, '}', found));
    if (!*found)
        return TRIGON_OK;
    if (json_peek(scanner) != '"')
        return refuse_syntax(scanner, "a name in double quotes");
    TRY(json_read_word(scanner, "a name", name));
    if (json_peek(scanner) != ':')
        return refuse_syntax(scanner, "`:`");
    scanner->at = json_skip_space(scanner->at + 1);
    return TRIGON_OK;
}

trigon_status json_find_member(json_scanner *scanner, const char *name, bool *found) {
    json_word member;
    member.text = text_of("");
    for (;;) {
        TRY(json_next_member(scanner, &member, found));
        if (!*found || text_is(member.text, name))
            return TRIGON_OK;
        TRY(json_skip(scanner, NULL));
    }
}

static trigon_status skip_scalar(json_scanner *scanner) {
    bool escaped;
    if (*scanner->at == '"')
        return skip_string(scanner, &escaped);
    const char *end = literal_end(scanner->at);
    if (!end && json_non_finite_size(scanner->at))
        end = scanner->at + json_non_finite_size(scanner->at);
    if (!end)
        return refuse_syntax(scanner, "a value");
    scanner->at = end;
    return TRIGON_OK;
}

trigon_status json_skip(json_scanner *scanner, text_span *value) {
    bool in_object[LIMIT_JSON_DEPTH + 1];
    const unsigned depth = scanner->depth;
    const char *begin = json_skip_space(scanner->at);
    bool found;
    do {
        char first = json_peek(scanner);
        if (first == '[' || first == '{') {
            TRY(json_open(scanner, first, "a value"));
            in_object[scanner->depth] = first == '{';
        } else {
            TRY(skip_scalar(scanner));
        }
        for (found = false; !found && scanner->depth > depth;)
            TRY(in_object[scanner->depth] ? json_next_member(scanner, NULL, &found)
                                          : next_in(scanner, ']', &found));
    } while (found);
    if (value)
        *value = text_between(begin, scanner->at);
    return TRIGON_OK;
}

/* In a valid document, a first string that follows a comma and precedes a colon names the next member of
 * the enclosing object: the first name of an inner object would follow a brace. */
static const char *flat_array_end(json_scanner array, const char *end) {
    json_scanner next = array;
    next.at = memchr(array.at, '"', (size_t)(end - array.at));
    const char *separator = token_before(next.at ? next.at : end);
    if (*separator != (next.at ? ',' : '}'))
        return NULL;
    if (next.at && (skip_scalar(&next) != TRIGON_OK || json_peek(&next) != ':'))
        return NULL;
    const char *closer = token_before(separator);
    return *closer == ']' ? closer + 1 : NULL;
}

trigon_status json_skip_unchecked(json_scanner *scanner, const char *end, text_span *value) {
    const char *array_end = json_peek(scanner) == '[' ? flat_array_end(*scanner, end) : NULL;
    if (!array_end)
        return json_skip(scanner, value);
    *value = text_between(scanner->at, array_end);
    scanner->at = array_end;
    return TRIGON_OK;
}

bool json_may_have_non_finite(text_span value) {
    const char *end = value.data + value.size;
    for (const char *letter = "NI"; *letter; letter++)
        for (const char *at = value.data; (at = memchr(at, *letter, (size_t)(end - at))); at++)
            if (json_non_finite_size(at))
                return true;
    return false;
}

void json_add_compact(text_buffer *out, text_span value) {
    bool replaces = json_may_have_non_finite(value);
    char *to = text_reserve(out, value.size + (replaces ? value.size / 3 : 0));
    if (!to)
        return;
    bool in_string = false;
    for (const char *at = value.data, *end = at + value.size; at < end; at++) {
        if (replaces && !in_string && json_non_finite_size(at)) {
            at += json_non_finite_size(at) - 1;
            to = mempcpy(to, "null", 4);
            continue;
        }
        if (*at == '\\')
            *to++ = *at++;
        else if (*at == '"')
            in_string = !in_string;
        *to = *at;
        to += in_string || !json_is_space(*at);
    }
    out->size = (size_t)(to - out->data);
}
