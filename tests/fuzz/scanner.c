/* The JSON scanner takes what jansson takes, and reads from it the same coordinates, bit for bit. */
#include "api/formats/geometry/points.h"
#include "tests/fuzz/support/exchange.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#define FLAGS (JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL)

static bool is_coordinate(const json_t *value) {
    return json_is_number(value) && fabs(json_number_value(value)) <= TRIGON_MAX_MAGNITUDE;
}

static bool holds_plain_positions(const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        if (json_array_size(item) != 2 || !is_coordinate(json_array_get(item, 0)) ||
            !is_coordinate(json_array_get(item, 1)))
            return false;
    }
    return json_is_array(array);
}

static bool reads_as(double value, const json_t *position, size_t axis) {
    double expected = json_number_value(json_array_get(position, axis));
    if (json_is_null(position) || json_is_null(json_array_get(position, 0)))
        return isnan(value);
    return json_is_number(json_array_get(position, axis)) &&
           (value == expected || (value == 0 && fabs(expected) < TRIGON_MIN_MAGNITUDE));
}

/* The array is unchecked, as in a request. `expected` is NULL if it is not JSON. */
static void check_points(trigon_context *context, text_span array, const json_t *expected) {
    point_source source = {0};
    trigon_status status = points_from_json(context, array, &source);
    size_t total = 0;
    for (size_t slice = 0; slice < source.slices.count; slice++)
        for (size_t count = 1; count > 0 && status == TRIGON_OK;) {
            static trigon_point room[POINT_BLOCK];
            const trigon_point *points;
            status = points_next_block(context, &source.slices.items[slice], room, &points, &count);
            for (size_t i = 0; status == TRIGON_OK && i < count; i++) {
                const json_t *position = json_array_get(expected, total++);
                REQUIRE(reads_as(points[i].x, position, 0) && reads_as(points[i].y, position, 1));
            }
        }
    REQUIRE(status == TRIGON_OK ? expected && total == json_array_size(expected)
                                : !holds_plain_positions(expected));
    points_free(&source);
}

static void check_syntax(trigon_context *context, text_span text, const json_t *expected) {
    trigon_status status = json_validate(context, text);
    if (status == REFUSAL_STATUS(PROBLEM_TOO_DEEP))
        return;
    REQUIRE((status == TRIGON_OK) == (expected != NULL));
    if (!expected)
        return;
    SCOPED text_buffer compact = {.context = context};
    json_add_compact(&compact, text);
    json_t *again = json_loadb(compact.data, compact.size, FLAGS, NULL);
    REQUIRE(json_equal(expected, again));
    json_decref(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    text_span padded = exchange_pad(data, size), text = padded;
    if (strncmp(text.data, "\xEF\xBB\xBF", 3) == 0 && text.data[3] != '\xEF')
        text = (text_span){text.data + 3, size - 3};
    /* These are taken from Python, and jansson refuses them. */
    if (json_may_have_non_finite(text)) {
        free((void *)padded.data);
        return 0;
    }
    json_error_t error;
    /* Jansson passes over a zero byte that follows a number or a word. */
    bool has_zero = memchr(data, 0, size);
    json_t *expected = has_zero ? NULL : json_loadb(text.data, text.size, FLAGS, &error);
    trigon_context *context = fuzz_open();
    if (expected || has_zero ||
        (json_error_code(&error) != json_error_numeric_overflow &&
         json_error_code(&error) != json_error_null_byte_in_key)) {
        check_syntax(context, text, expected);
        if (text.size > 1 && text.data[0] == '[' && text.data[text.size - 1] == ']')
            check_points(context, text, expected);
    }
    fuzz_close(context);
    json_decref(expected);
    free((void *)padded.data);
    return 0;
}
