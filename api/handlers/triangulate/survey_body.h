/* A surveyor's file as the body of a request for a mesh: a point file, LandXML, or an array of float64. */
#ifndef TRIGON_API_TRIANGULATE_SURVEY_BODY_H
#define TRIGON_API_TRIANGULATE_SURVEY_BODY_H

#include "api/handlers/request/body_csv.h"
#include "api/handlers/triangulate/input.h"

enum {
    SURVEY_DIMENSIONS,
    SURVEY_COLUMNS,
    SURVEY_X_COLUMN,
    SURVEY_Y_COLUMN,
    SURVEY_Z_COLUMN,
    SURVEY_DECIMAL,
    SURVEY_SLOT_COUNT
};

/* Rows for a table of options, whose slots begin at `first`. */
// clang-format off
#define SURVEY_OPTIONS(first)                                                                                \
    {"dimensions", (first) + SURVEY_DIMENSIONS, .kind = OPTION_NUMBER},                                      \
    {"columns", (first) + SURVEY_COLUMNS, .kind = OPTION_TEXT},                                              \
    {"x_column", (first) + SURVEY_X_COLUMN, .kind = OPTION_TEXT},                                            \
    {"y_column", (first) + SURVEY_Y_COLUMN, .kind = OPTION_TEXT},                                            \
    {"z_column", (first) + SURVEY_Z_COLUMN, .kind = OPTION_TEXT},                                            \
    {"decimal", (first) + SURVEY_DECIMAL, OPTION_CHOICE, .words = decimal_words}
// clang-format on

typedef enum survey_kind {
    SURVEY_NONE,
    SURVEY_BINARY,
    SURVEY_POINT_FILE,
    SURVEY_LANDXML,
} survey_kind;

/* Starts as zeros. */
typedef struct survey_body {
    survey_kind kind;
    text_span text;
    text_buffer decoded;
} survey_body;

/* A binary body that is of no kind is a file of geometry. */
trigon_status survey_body_find(const api_call *call, survey_body *body);
void survey_body_free(survey_body *body);

/* Refuses an option that is for another kind of body. `values` is the first of the slots above. */
trigon_status survey_body_check_options(trigon_context *context, const survey_body *body,
                                        const option_value *values);
/* The parts are empty before. */
trigon_status survey_body_read(api_call *call, const survey_body *body, const option_value *values,
                               const char *source_layer, mesh_parts *parts);

#endif
