#include "api/handlers/track/csv_reply.h"
#include "api/base/timestamp.h"
#include "api/handlers/layers/where.h"
#include "api/handlers/points/csv_columns.h"
#include "api/handlers/points/csv_source.h"

typedef struct {
    const point_columns *each;
    column_set columns;
    bool reports_totals;
} reply_table;

static void table_close(reply_table *table) {
    columns_free(&table->columns);
}

static trigon_status apply_filter(const track_worker *worker, text_span filter, layer_list *view) {
    const reply_table *table = worker->job->format_state;
    const char *at = filter.data;
    for (size_t column = 0; column < point_columns_count(table->each); column++, at += strlen(at) + 1)
        TRY(where_apply_cell(worker->out->context, text_set_at(&table->each->names, column), text_of(at),
                             view));
    return TRIGON_OK;
}

/* Every cell was written after a separator, which the first does not need. */
static trigon_status end_row(text_buffer *row, text_buffer *out) {
    text_add(row, "\n");
    TRY(row->status);
    text_add_span(out, (text_span){row->data + 1, row->size - 1});
    row->size = 0;
    return out->status;
}

static void write_number(text_buffer *row, cell_style style, double number) {
    if (isfinite(number))
        cell_write_double(row, style, number);
    else
        cell_write_empty(row, style, 1);
}

static void write_event(track_worker *worker, const trigon_event *event, cell_style style,
                        bool has_timestamps) {
    text_buffer *row = &worker->scratch;
    char text[TIMESTAMP_MAX_BYTES], *end = has_timestamps ? timestamp_format(text, event->fix.time) : NULL;
    trigon_point at = track_worker_place(worker, event->fix.at);
    cell_write_text(row, style, text_of(event_type_name(event->type)));
    if (end)
        cell_write_text(row, style, text_between(text, end));
    else
        write_number(row, style, event->fix.time);
    write_number(row, style, at.x);
    write_number(row, style, at.y);
}

static trigon_status answer(track_worker *worker, const track_input *track) {
    const reply_table *table = worker->job->format_state;
    cell_style style = table->columns.style;
    text_buffer *row = &worker->scratch;
    SCOPED_BY(column_scratch_free) column_scratch scratch = {.text.context = row->context};
    trigon_track_result result;
    TRY(track_worker_follow(worker, track, &(trigon_track_state){0}, &result));
    for (size_t index = 0; index < (table->reports_totals ? result.total_count : result.event_count);
         index++) {
        int32_t handle =
            (int32_t)(table->reports_totals ? result.totals[index].region : result.events[index].region);
        cell_write_text(row, style, track->id);
        TRY(columns_write_cells(&table->columns, &handle, 1, &scratch, row));
        if (table->reports_totals) {
            write_number(row, style, result.totals[index].seconds);
            write_number(row, style, result.totals[index].length);
        } else {
            write_event(worker, &result.events[index], style, track->has_timestamps);
        }
        TRY(end_row(row, worker->out));
        TRY(track_worker_count_bytes(worker));
    }
    return TRIGON_OK;
}

static trigon_status write_header(const track_job *job, reply_table *table, text_buffer *reply) {
    static const char *const event_names[] = {"type", "t", "x", "y", NULL};
    const char *const total_names[] = {"seconds", job->rules.lengths_in_metres ? "length_m" : "length", NULL};
    const char *const *names = table->reports_totals ? total_names : event_names;
    SCOPED_BY(text_set_free) text_set taken = {0};
    SCOPED text_buffer row = {.context = reply->context};
    TRY(columns_take_name(row.context, text_of("track"), &taken));
    for (const char *const *name = names; *name; name++)
        TRY(columns_take_name(row.context, text_of(*name), &taken));
    TRY(columns_choose_prefix(row.context, &table->columns, option_text(&job->options[SLOT_PREFIX]), NULL,
                              &taken));
    cell_write_text(&row, table->columns.style, text_of("track"));
    TRY(columns_write_names(&table->columns, &row));
    for (const char *const *name = names; *name; name++)
        cell_write_text(&row, table->columns.style, text_of(*name));
    return end_row(&row, reply);
}

/* It is UTF-8, and has a byte order mark if the file had one, so that the same spreadsheet opens it. */
trigon_status csv_reply_send(track_job *job, const point_job *source, text_buffer *reply) {
    static const track_format format = {apply_filter, answer};
    api_call *call = job->call;
    SCOPED_BY(table_close)
    reply_table table = {source->each, .reports_totals = job->options[SLOT_REPORT].choice == REPORT_TOTALS};
    TRY(columns_create(call->context, &job->form, 0, csv_source_style(source), &table.columns));
    text_add(reply, call->charset.mark_size || *call->charset.name ? "\uFEFF" : "");
    TRY(write_header(job, &table, reply));
    job->format = &format;
    job->format_state = &table;
    trigon_status status = track_job_run(job, reply);
    job->format_state = NULL;
    TRY(status);
    point_job_add_version_header(source);
    return call_finish(call, MEDIA_CSV, reply);
}
