#include "api/formats/geometry/position.h"
#include "api/base/number.h"
#include "api/formats/json/values.h"
#include "api/formats/json/writer.h"

#define A_COORDINATE "a number as a coordinate"

static void write_numbers(text_buffer *out, trigon_point point, double height) {
    char *to = text_reserve(out, 3 * NUMBER_MAX_BYTES + 4);
    if (!to)
        return;
    *to = '[';
    to = number_format(to + 1, point.x);
    *to = ',';
    to = number_format(to + 1, point.y);
    if (!isnan(height)) {
        *to = ',';
        to = number_format(to + 1, height);
    }
    *to = ']';
    out->size = (size_t)(to + 1 - out->data);
}

void position_write(text_buffer *out, const char *name, trigon_point point) {
    json_write_name(out, name);
    write_numbers(out, point, NAN);
}

void position_write_with_height(text_buffer *out, trigon_point point, double height) {
    json_write_name(out, NULL);
    write_numbers(out, point, height);
}

trigon_status position_read_coordinate(json_scanner *scanner, double *value) {
    const char *at;
    TRY(json_read_number(scanner, A_COORDINATE, value, &at));
    if (fabs(*value) <= TRIGON_MAX_MAGNITUDE)
        return TRIGON_OK;
    return REFUSE(scanner->context, PROBLEM_BAD_COORDINATE, at,
                  "the coordinate %.*s is over 2^120 (about 1.3e36) in magnitude",
                  TEXT_QUOTED(text_between(at, scanner->at)));
}

bool position_take_missing(json_scanner *scanner) {
    json_scanner ahead = *scanner;
    size_t count = 0;
    for (char lead = '['; json_peek(&ahead) == lead; lead = ',', count++) {
        ahead.at = json_skip_space(ahead.at + 1);
        size_t size = json_non_finite_size(ahead.at);
        ahead.at += size;
        if (size == 0 && !json_take_null(&ahead))
            return false;
    }
    if (count < 2 || *ahead.at != ']')
        return false;
    scanner->at = ahead.at + 1;
    return true;
}

/* A z or an m, which is NaN if it is missing. Shapefiles mark that with a huge number. */
static trigon_status read_extra(json_scanner *scanner, double *value) {
    if (json_take_null(scanner))
        return TRIGON_OK;
    const char *at;
    TRY(json_read_number(scanner, A_COORDINATE, value, &at));
    if (fabs(*value) > TRIGON_MAX_MAGNITUDE)
        *value = NAN;
    return TRIGON_OK;
}

trigon_status position_read_any(json_scanner *scanner, trigon_point *point, double *height) {
    const char *begin = json_skip_space(scanner->at);
    TRY(json_open(scanner, '[', "a position, [x, y]"));
    double values[] = {NAN, NAN, NAN, NAN}; /* x, y, z and whatever follows */
    size_t count = 0;
    for (bool found;; count++) {
        TRY(json_next_item(scanner, &found));
        if (!found)
            break;
        TRY(count < 2 ? position_read_coordinate(scanner, &values[count])
                      : read_extra(scanner, &values[count < 3 ? count : 3]));
    }
    if (count < 2)
        return REFUSE(scanner->context, PROBLEM_BAD_GEOMETRY, begin, "a position needs two numbers, x and y");
    *point = (trigon_point){values[0], values[1]};
    *height = values[2];
    return TRIGON_OK;
}
