/* A cursor over JSON text that checks the syntax as it goes and builds nothing. The text must be followed
 * by a zero byte and padding, as a body is, or be part of such a text. */
#ifndef TRIGON_API_JSON_SCANNER_H
#define TRIGON_API_JSON_SCANNER_H

#include "api/base/error.h"
#include "api/base/text.h"
#include "api/limits.h"

/* A copy is a bookmark. */
typedef struct json_scanner {
    trigon_context *context;
    const char *at;
    unsigned depth;
    bool just_opened; /* no item has been read from the innermost array or object */
} json_scanner;

static inline json_scanner json_scan(trigon_context *context, const char *at) {
    return (json_scanner){.context = context, .at = at};
}

static inline bool json_is_space(char byte) {
    return byte <= ' ' && (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t');
}

static inline const char *json_skip_space(const char *at) {
    while (json_is_space(*at))
        at++;
    return at;
}

/* Moves to the next token and returns its first byte. */
static inline char json_peek(json_scanner *scanner) {
    scanner->at = json_skip_space(scanner->at);
    return *scanner->at;
}

/* Steps over a null, if that is what comes next. */
static inline bool json_take_null(json_scanner *scanner) {
    bool found = json_peek(scanner) == 'n' && memcmp(scanner->at, "null", 4) == 0;
    scanner->at += found ? 4 : 0;
    return found;
}

/* Starts on a whole document, past any byte order mark; and checks that nothing follows its value. */
trigon_status json_begin(trigon_context *context, text_span document, json_scanner *scanner);
trigon_status json_end(json_scanner *scanner, text_span document);
/* Checks the syntax of a whole document. */
trigon_status json_validate(trigon_context *context, text_span document);

/* Records that `expected` should come next: as a wrong type if another value does, else as bad syntax. */
trigon_status json_refuse(json_scanner *scanner, const char *expected);

/* Steps into an array or object, whose `bracket` must come next. */
trigon_status json_open(json_scanner *scanner, char bracket, const char *expected);
/* Moves to an array's next item, or out of the array. */
trigon_status json_next_item(json_scanner *scanner, bool *found);

/* A string's contents. `text` points into the document or, if the string has escapes, into `decoded`.
 * One that is too long for that stays escaped: it is then longer than any name that can be asked for. */
typedef struct json_word {
    text_span text;
    char decoded[LIMIT_OPTION_BYTES];
} json_word;

trigon_status json_read_word(json_scanner *scanner, const char *expected, json_word *word);
/* Moves to the value of an object's next member, or out of the object. */
trigon_status json_next_member(json_scanner *scanner, json_word *name, bool *found);
/* Moves on to the value of the next member with this name, or out of the object. */
trigon_status json_find_member(json_scanner *scanner, const char *name, bool *found);

/* The length of the NaN, Infinity or -Infinity at `at`, or 0. JSON has none of them, but Python writes them.
 */
static inline size_t json_non_finite_size(const char *at) {
    size_t sign = *at == '-';
    return strncmp(at, "NaN", 3) == 0 ? 3 : strncmp(at + sign, "Infinity", 8) == 0 ? sign + 8 : 0;
}

/* A quick test, which text in a string may pass too. */
bool json_may_have_non_finite(text_span value);

/* Steps over any value, checking it. It may be or hold NaN or Infinity. `value` may be NULL. */
trigon_status json_skip(json_scanner *scanner, text_span *value);

/* Steps over the value of a member of the outermost object, which ends the text at `end`. An array without
 * strings is passed at the speed of memchr and NOT checked: whoever reads it checks it. */
trigon_status json_skip_unchecked(json_scanner *scanner, const char *end, text_span *value);

/* Appends a checked value without the space between its tokens, and with null for NaN and Infinity. */
void json_add_compact(text_buffer *out, text_span value);

#endif
