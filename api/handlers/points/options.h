/* The options of the routes that take points, in every format. */
#ifndef TRIGON_API_POINTS_OPTIONS_H
#define TRIGON_API_POINTS_OPTIONS_H

#include "api/handlers/request/options.h"

/* An option's place in a request's array of values. */
enum {
    SLOT_X,
    SLOT_Y,
    SLOT_REGIONS,
    SLOT_ANTIMERIDIAN,
    SLOT_POINTS,
    SLOT_X_COLUMN,
    SLOT_Y_COLUMN,
    SLOT_DECIMAL,
    SLOT_PREFIX,
    SLOT_ON_ERROR,
    SLOT_ESCAPE_FORMULAS,
    SLOT_SELECT,
    SLOT_NEAREST,
    SLOT_NEAREST_M,
    SLOT_MATCH,
    SLOT_BOUNDARY,
    SLOT_CRS,
    SLOT_FIELDS,
    SLOT_WHERE,
    SLOT_WHERE_EACH,
    SLOT_SUM,
    SLOT_FORMAT,
    SLOT_COUNT
};

enum {
    MATCH_FIRST,
    MATCH_ALL
};
enum {
    BOUNDARY_INCLUDE,
    BOUNDARY_EXCLUDE
};
enum {
    ON_ERROR_FAIL,
    ON_ERROR_SKIP
};

enum {
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_GEOJSON
};

/* The requests that take an option, as bits: one for each format, and one for each route with options of its
 * own. */
enum {
    FOR_URL = 1 << 0,
    FOR_JSON = 1 << 1,
    FOR_BINARY = 1 << 2,
    FOR_CSV = 1 << 3,
    FOR_INLINE_REGIONS = 1 << 4,
    FOR_AGGREGATE = 1 << 5,
    FOR_ALL = FOR_URL | FOR_JSON | FOR_BINARY | FOR_CSV
};

/* Room for every row and the row of zeros after them. */
#define POINT_OPTION_ROWS 40

/* Fills `table` with the rows that have any of these bits, and ends it. */
void point_options_list(unsigned takers, option_row table[POINT_OPTION_ROWS]);

#endif
