#include "api/handlers/points/options.h"
#include "api/formats/geometry/antimeridian.h"
#include "api/handlers/layers/where.h"
#include "api/handlers/request/body_csv.h"

static const char *const match_words[] = {[MATCH_FIRST] = "first", [MATCH_ALL] = "all", NULL};
static const char *const boundary_words[] = {
    [BOUNDARY_INCLUDE] = "include", [BOUNDARY_EXCLUDE] = "exclude", NULL};
static const char *const on_error_words[] = {[ON_ERROR_FAIL] = "fail", [ON_ERROR_SKIP] = "skip", NULL};

static const char *const format_words[] = {
    [FORMAT_JSON] = "json", [FORMAT_CSV] = "csv", [FORMAT_GEOJSON] = "geojson", NULL};

/* Error messages list the options in this order. */
static const struct {
    unsigned takers;
    option_row row;
} options[] = {
    {FOR_URL, {"x", SLOT_X, OPTION_NUMBER, .required = true}},
    {FOR_URL, {"y", SLOT_Y, OPTION_NUMBER, .required = true}},
    {FOR_URL, {"lon", SLOT_X, .kind = OPTION_NUMBER}},
    {FOR_URL, {"lng", SLOT_X, .kind = OPTION_NUMBER}},
    {FOR_URL, {"lat", SLOT_Y, .kind = OPTION_NUMBER}},
    {FOR_INLINE_REGIONS, {"regions", SLOT_REGIONS, OPTION_JSON, .required = true}},
    {FOR_INLINE_REGIONS, {"antimeridian", SLOT_ANTIMERIDIAN, OPTION_CHOICE, .words = antimeridian_words}},
    {FOR_JSON, {"points", SLOT_POINTS, OPTION_BULK, .required = true}},
    {FOR_CSV, {"x_column", SLOT_X_COLUMN, .kind = OPTION_TEXT}},
    {FOR_CSV, {"y_column", SLOT_Y_COLUMN, .kind = OPTION_TEXT}},
    {FOR_CSV, {"decimal", SLOT_DECIMAL, OPTION_CHOICE, .words = decimal_words}},
    {FOR_CSV, {"prefix", SLOT_PREFIX, .kind = OPTION_TEXT}},
    {FOR_CSV, {"on_error", SLOT_ON_ERROR, OPTION_CHOICE, .words = on_error_words}},
    {FOR_CSV, {"escape_formulas", SLOT_ESCAPE_FORMULAS, .kind = OPTION_BOOLEAN}},
    {FOR_ALL, {"select", SLOT_SELECT, .kind = OPTION_TEXT}},
    {FOR_ALL, {"nearest", SLOT_NEAREST, .kind = OPTION_NUMBER}},
    {FOR_ALL, {"nearest_m", SLOT_NEAREST_M, .kind = OPTION_NUMBER}},
    {FOR_ALL, {"match", SLOT_MATCH, OPTION_CHOICE, .words = match_words}},
    {FOR_ALL, {"boundary", SLOT_BOUNDARY, OPTION_CHOICE, .words = boundary_words}},
    {FOR_ALL, {"crs", SLOT_CRS, .kind = OPTION_TEXT}},
    {FOR_ALL, {"fields", SLOT_FIELDS, .kind = OPTION_LIST}},
    {FOR_ALL, WHERE_OPTION(SLOT_WHERE)},
    {FOR_JSON | FOR_CSV, {"where_each", SLOT_WHERE_EACH, .kind = OPTION_LIST}},
    {FOR_AGGREGATE, {"sum", SLOT_SUM, .kind = OPTION_LIST}},
    {FOR_AGGREGATE, {"format", SLOT_FORMAT, OPTION_CHOICE, .words = format_words}},
};

#define OPTION_COUNT (sizeof options / sizeof *options)
_Static_assert(OPTION_COUNT < POINT_OPTION_ROWS, "POINT_OPTION_ROWS must grow with the table");

void point_options_list(unsigned takers, option_row table[POINT_OPTION_ROWS]) {
    for (size_t index = 0; index < OPTION_COUNT; index++)
        if (options[index].takers & takers)
            *table++ = options[index].row;
    *table = (option_row){0};
}
