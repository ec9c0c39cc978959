#include "api/formats/json/place.h"
#include "api/formats/json/scanner.h"
#include "api/formats/json/short_decimal.h"
#include "tests/api/support.h"

#include <math.h>
#include <stdlib.h>

static trigon_context context = {.root = &context};

static void check_number(const char *text) {
    char padded[1024] = {0};
    snprintf(padded, sizeof padded - API_BODY_PADDING, "%s", text);
    json_t *parsed = json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    double expected = parsed ? json_real_value(parsed) : copysign(INFINITY, *text == '-' ? -1 : 1);
    json_decref(parsed);
    double value = NAN;
    if (decimal_read(padded, &value) != padded + strlen(text) || value != expected ||
        !signbit(value) != !signbit(expected))
        cr_assert_fail("%s read as %a, not %a", text, value, expected);
}

Test(scanner, reads_random_digits_as_jansson_does) {
    uint64_t random = 1;
    for (int round = 0; round < 400000; round++) {
        char text[64];
        char *at = text;
        size_t digits = 1 + next_random(&random) % 22;
        size_t whole = 1 + next_random(&random) % digits;
        if (next_random(&random) % 2)
            *at++ = '-';
        for (size_t i = 0; i < digits; i++) {
            if (i == whole)
                *at++ = '.';
            *at++ = (char)(i == 0 && whole > 1 ? '1' + next_random(&random) % 9
                                               : '0' + next_random(&random) % 10);
        }
        *at = '\0';
        if (round % 8 == 0)
            snprintf(at, 8, round % 16 ? "e%d" : "E%+d", (int)(next_random(&random) % 800) - 400);
        check_number(text);
    }
}

Test(scanner, rounds_correctly_near_ties_and_powers_of_two) {
    uint64_t random = 2;
    for (int round = 0; round < 200000; round++) {
        uint64_t fraction =
            round % 2 ? next_random(&random) >> 12 : (next_random(&random) % 9 - 4) % (1ULL << 52);
        double low = ldexp(1 + ldexp((double)fraction, -52), (int)(next_random(&random) % 80) - 16);
        long double between =
            low + ((long double)nextafter(low, INFINITY) - low) * (next_random(&random) % 4) / 4;
        char text[64];
        snprintf(text, sizeof text, "%.*Lg", 16 + (int)(next_random(&random) % 4), between);
        check_number(text);
    }
    const char *edges[] = {"0",
                           "-0",
                           "-0.0",
                           "0.000000000000000000",
                           "9007199254740993",
                           "9999999999999999999",
                           "18446744073709551616",
                           "0.000000000000000001",
                           "1e999",
                           "-1e999",
                           "1e-999",
                           "5e-324"};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++)
        check_number(edges[i]);
}

#ifdef __SSE2__
Test(scanner, takes_as_short_just_the_numbers_that_jansson_reads_alike) {
    uint64_t random = 3;
    size_t taken = 0;
    for (int round = 0; round < 200000; round++) {
        char text[40] = {0}, number[20] = {0};
        size_t size = 1 + next_random(&random) % 18;
        for (size_t i = 0; i < size; i++)
            number[i] = (char)(i == 0 && round % 2 ? '-' : "0123456789001.99-"[next_random(&random) % 17]);
        snprintf(text, sizeof text, "%s,123456789012345", number);
        json_t *parsed = json_loads(number, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
        double value = NAN, expected = json_real_value(parsed);
        bool is_taken = short_decimal_read(text, &value) == text + size;
        if (is_taken != (parsed && size < SHORT_DECIMAL_BYTES) ||
            (is_taken && (value != expected || !signbit(value) != !signbit(expected))))
            cr_assert_fail("%s read as %a, not %a", number, value, expected);
        taken += is_taken;
        json_decref(parsed);
    }
    cr_assert_gt(taken, 40000);
}
#endif

Test(scanner, writes_the_shortest_number_that_reads_back) {
    SCOPED text_buffer text = {.context = &context};
    const double values[] = {0.1, 100, -0.1 - 0.2, 1e36};
    for (size_t i = 0; i < 4; i++) {
        text_add_number(&text, values[i]);
        text_add(&text, " ");
    }
    cr_assert(text_is((text_span){text.data, text.size}, "0.1 100 -0.30000000000000004 1e+36 "));
}

static const char sample[] = "{\"a\": [1, -2.5e3, 0.25, true, false, null, [], {}],\n"
                             " \"b\\u00e9\\n\": {\"c\": \"\\ud83d\\ude00 \\\" "
                             "\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80\", \"d\": [[0,1],[2,3]]}}";

static size_t mutate(char *text, size_t size, uint64_t *random) {
    static const char bytes[] =
        "{}[]\",:\\ \t\n\f-+.eE0189udDcfntr\x7F\x80\x90\xA0\xBF\xC0\xC2\xE0\xED\xF0\xF4\xF5";
    size_t at = next_random(random) % size;
    uint64_t action = next_random(random) % 3;
    if (action == 0) {
        memmove(text + at, text + at + 1, size - at);
        return size - 1;
    }
    if (action == 1)
        memmove(text + at + 1, text + at, size++ - at);
    text[at] = bytes[next_random(random) % (sizeof bytes - 1)];
    return size;
}

Test(scanner, accepts_and_compacts_just_what_jansson_accepts) {
    uint64_t random = 3;
    size_t accepted = 0;
    for (int round = 0; round < 100000; round++) {
        char text[sizeof sample + 8 + API_BODY_PADDING] = {0};
        size_t size = sizeof sample - 1;
        memcpy(text, sample, size);
        for (int edit = 0; edit <= round % 3; edit++)
            size = mutate(text, size, &random);
        const size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
        json_error_t error;
        json_t *expected = json_loadb(text, size, flags, &error);
        if (!expected && (json_error_code(&error) == json_error_numeric_overflow ||
                          json_error_code(&error) == json_error_null_byte_in_key))
            continue; /* valid JSON that jansson cannot hold */
        if ((json_validate(&context, (text_span){text, size}) == TRIGON_OK) != (expected != NULL))
            cr_assert_fail("jansson %s: %s", expected ? "accepts" : "refuses", text);
        if (!expected)
            continue;
        SCOPED text_buffer compact = {.context = &context};
        json_add_compact(&compact, (text_span){text, size});
        json_t *again = json_loadb(compact.data, compact.size, flags, NULL);
        if (!json_equal(expected, again) || memchr(compact.data, '\n', compact.size))
            cr_assert_fail("badly compacted: %s", text);
        json_decref(again);
        json_decref(expected);
        accepted++;
    }
    cr_assert(accepted > 5000 && accepted < 50000);
}

Test(scanner, refuses_every_truncation) {
    for (size_t size = 0; size < sizeof sample - 1; size++) {
        char *text = calloc(size + API_BODY_PADDING, 1);
        memcpy(text, sample, size);
        cr_expect_neq(json_validate(&context, (text_span){text, size}), TRIGON_OK);
        free(text);
    }
}

Test(scanner, names_a_place_by_pointer_line_and_column) {
    char text[256] = "{\"x\":\"a,[\\\"\",\n\"a/b~\\u00e9\":[[1,2],{\"\xC3\xA9\":[0,7]}]}";
    json_place place;
    json_find_place(&context, text, strchr(text, '7'), &place);
    cr_expect_str_eq(place.pointer, "/a~1b~0\xC3\xA9/1/\xC3\xA9/1");
    cr_expect_eq(place.line, 2);
    cr_expect_eq(place.column, 29);
}
