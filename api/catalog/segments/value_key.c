#include "api/catalog/segments/value_key.h"
#include "api/base/number.h"
#include "api/formats/json/strings.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <sys/param.h>

#define NUMBER_KEY_BYTES (1 + sizeof(double))

static void add_type(text_buffer *out, value_type type) {
    text_add_span(out, (text_span){(char[]){(char)type}, 1});
}

static void add_boolean(text_buffer *out, bool value) {
    add_type(out, VALUE_BOOLEAN);
    text_add(out, value ? "1" : "0");
}

static void add_number(text_buffer *out, text_span text, double value) {
    value += 0.0; /* -0 is 0 */
    add_type(out, VALUE_NUMBER);
    text_add_span(out, (text_span){(const char *)&value, sizeof value});
    if (fabs(value) < VALUE_LEAST_LONG)
        return;
    while (*text.data == '-' || *text.data == '0')
        text = (text_span){text.data + 1, text.size - 1};
    bool is_whole = true;
    for (size_t at = 0; at < text.size; at++)
        is_whole &= text.data[at] >= '0' && text.data[at] <= '9';
    char digits[DBL_MAX_10_EXP + 2];
    if (!is_whole)
        text = (text_span){digits, (size_t)snprintf(digits, sizeof digits, "%.0f", fabs(value))};
    text_add_span(out, text);
}

void value_key_add_string(text_buffer *out, text_span text) {
    add_type(out, VALUE_STRING);
    text_add_span(out, text);
}

void value_key_add_literal(text_buffer *out, text_span text) {
    while (text.size > 0 && (*text.data == ' ' || *text.data == '+'))
        text = (text_span){text.data + 1, text.size - 1};
    while (text.size > 0 && text.data[text.size - 1] == ' ')
        text.size--;
    double value;
    if (text.size == 0)
        return;
    if ((text.size == 4 && strncasecmp(text.data, "true", 4) == 0) ||
        (text.size == 5 && strncasecmp(text.data, "false", 5) == 0))
        add_boolean(out, text.size == 4);
    else if (number_parse(text.data, text.data + text.size, &value) == text.data + text.size &&
             isfinite(value))
        add_number(out, text, value);
}

trigon_status value_key_add_json(text_buffer *out, text_span json) {
    double value = 0;
    if (*json.data == '"') {
        add_type(out, VALUE_STRING);
        return json_add_unquoted(out, json);
    }
    if (*json.data == 't' || *json.data == 'f')
        add_boolean(out, *json.data == 't');
    else if (*json.data == '[' || *json.data == '{')
        add_type(out, VALUE_NESTED);
    else if (json.data[json.size - 1] <= '9' && number_parse(json.data, json.data + json.size, &value))
        add_number(out, json, value);
    else
        add_type(out, VALUE_NULL);
    return out->status;
}

double value_key_number(text_span key) {
    double value;
    memcpy(&value, key.data + 1, sizeof value);
    return value;
}

static int compare_sizes(text_span a, text_span b) {
    return (a.size > b.size) - (a.size < b.size);
}

int value_key_compare(text_span a, text_span b) {
    if (value_key_type(a) == VALUE_STRING) {
        int order = memcmp(a.data, b.data, MIN(a.size, b.size));
        return order ? order : compare_sizes(a, b);
    }
    double first = value_key_number(a), second = value_key_number(b);
    if (first != second)
        return first < second ? -1 : 1;
    int order = a.size == b.size
                    ? memcmp(a.data + NUMBER_KEY_BYTES, b.data + NUMBER_KEY_BYTES, a.size - NUMBER_KEY_BYTES)
                    : compare_sizes(a, b);
    return (first < 0 ? -1 : 1) * ((order > 0) - (order < 0));
}

const char *value_types_name(unsigned types) {
    static const char *const names[] = {"only nulls, arrays or objects",
                                        "booleans",
                                        "numbers",
                                        "booleans and numbers",
                                        "text",
                                        "booleans and text",
                                        "numbers and text",
                                        "booleans, numbers and text"};
    return names[(types & (VALUE_BOOLEAN | VALUE_NUMBER | VALUE_STRING)) / VALUE_BOOLEAN];
}
