/* The rows of a CSV file as a source of points. It writes nothing, so it serves any sink. */
#ifndef TRIGON_API_POINTS_CSV_SOURCE_H
#define TRIGON_API_POINTS_CSV_SOURCE_H

#include "api/formats/csv/cells.h"
#include "api/formats/csv/table.h"
#include "api/handlers/points/driver.h"

/* A point_format's read_options, and the members of its format_source. Opening also gives the warnings about
 * the file. */
trigon_status csv_source_read_options(api_call *call, const option_row *table, option_value *options);
trigon_status csv_source_open(point_job *job);
trigon_status csv_source_load_slice(slice_task *task);
void csv_source_unload_slice(const slice_task *task);
trigon_status csv_source_blame(const slice_task *task, size_t point);
const char *csv_source_read_number(const point_job *job, text_span cell, double *value);
void csv_source_add_headers(const point_job *job);
void csv_source_close(point_job *job);

static inline const point_table *csv_source_table(const point_job *job) {
    return job->source_state;
}

/* How a reply writes cells, so that whatever opened the file opens that too. */
static inline cell_style csv_source_style(const point_job *job) {
    const point_table *table = csv_source_table(job);
    const option_value *escapes = &job->options[SLOT_ESCAPE_FORMULAS];
    return (cell_style){table->header.separator, table->decimal_mark, escapes->given && !escapes->choice};
}

static inline table_slice *csv_source_slice(const slice_task *task) {
    return &csv_source_table(task->job)->slices.items[task->index];
}

#endif
