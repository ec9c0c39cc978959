/* One position, `[x, y, …]`: the inner loop of every JSON request. */
#ifndef TRIGON_API_GEOMETRY_POSITION_H
#define TRIGON_API_GEOMETRY_POSITION_H

#include "api/formats/json/decimal.h"
#include "api/formats/json/scanner.h"
#include "trigon/geometry.h"

#include <math.h>

/* Reads a position of any length, and says what is wrong with a bad one. *height is its z, or NaN. */
trigon_status position_read_any(json_scanner *scanner, trigon_point *point, double *height);

/* Steps over `[NaN,NaN]` or `[null,null]`, if that comes next: a point with no place, as Python writes it. */
bool position_take_missing(json_scanner *scanner);

/* Reads one number, and refuses it if it is out of range. */
trigon_status position_read_coordinate(json_scanner *scanner, double *value);

/* Writes `[x,y]`, as the functions of json/writer.h do. */
void position_write(text_buffer *out, const char *name, trigon_point point);
/* Writes an item `[x,y,z]`, or `[x,y]` if the height is NaN. */
void position_write_with_height(text_buffer *out, trigon_point point, double height);

/* Reads a valid position of two numbers and returns its end. Returns NULL for anything else. */
__attribute__((always_inline)) static inline const char *position_read_plain(const char *at,
                                                                             trigon_point *point) {
    if (*at != '[')
        return NULL;
    at = decimal_read(json_skip_space(at + 1), &point->x);
    if (!at || *at != ',')
        return NULL;
    at = decimal_read(json_skip_space(at + 1), &point->y);
    if (!at)
        return NULL;
    at = json_skip_space(at);
    bool in_range = fabs(point->x) <= TRIGON_MAX_MAGNITUDE && fabs(point->y) <= TRIGON_MAX_MAGNITUDE;
    return *at == ']' && in_range ? at + 1 : NULL;
}

static inline trigon_status position_read(json_scanner *scanner, trigon_point *point, double *height) {
    const char *end = position_read_plain(json_skip_space(scanner->at), point);
    if (!end)
        return position_read_any(scanner, point, height);
    scanner->at = end;
    *height = NAN;
    return TRIGON_OK;
}

#endif
