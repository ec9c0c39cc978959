/* The `points` of a JSON object of options as a source, with the arrays of its columns. */
#ifndef TRIGON_API_POINTS_JSON_SOURCE_H
#define TRIGON_API_POINTS_JSON_SOURCE_H

#include "api/handlers/points/driver.h"

/* A point_format's read_options, and the members of its format_source. */
trigon_status json_source_read_options(api_call *call, const option_row *table, option_value *options);
trigon_status json_source_open(point_job *job);
trigon_status json_source_load_slice(slice_task *task);
const char *json_source_read_number(const point_job *job, text_span cell, double *value);
void json_source_close(point_job *job);

#endif
