/* The one path for points: source -> transform -> operator -> sink, a block at a time. The driver owns the
 * threads, the windows, the limits and the stage timing, so that formats and operators have none of them. */
#ifndef TRIGON_API_POINTS_DRIVER_H
#define TRIGON_API_POINTS_DRIVER_H

#include "api/formats/csv/options.h"
#include "api/handlers/points/answer.h"
#include "api/handlers/points/columns.h"
#include "api/handlers/points/options.h"
#include "api/handlers/points/transform.h"

/* One request on the path. Its handler sets the first group. While slices run, threads share it and change
 * only what is atomic. */
typedef struct point_job {
    api_call *call;
    const option_value *options; /* by slot */
    const struct point_format *format;
    const struct format_sink *sink;
    const struct point_operator *operation;
    const answer_form *form;
    const point_columns *each, *sums; /* a point has a cell for each of the first, and then of the second */
    const role_column *roles;         /* and then, in a CSV file, of these */
    size_t role_count;

    void *source_state, *sink_state; /* their own; NULL until they set them */
    size_t slice_count;
    size_t empty_rows; /* which have their place among the points, but are none */
    point_hints hints; /* the source may add what it knows */
    point_transform transforms[LIMIT_QUERY_LAYERS];
    size_t shares;                       /* how many times LIMIT_MATCHES and LIMIT_REPLY_BYTES it may have */
    _Atomic size_t matches, reply_bytes; /* so far, over all slices */
    atomic_bool has_skipped_cells;
} point_job;

static inline size_t point_job_layers(const point_job *job) {
    return job->form->layers->count;
}

static inline size_t point_job_columns(const point_job *job) {
    return point_columns_count(job->each) + point_columns_count(job->sums) + job->role_count;
}

/* One thread's work on one slice. */
typedef struct slice_task {
    point_job *job;
    trigon_context *context;
    size_t index;
    trigon_point *room; /* for POINT_BLOCK points */
    point_slice unread;
    const text_span *cells; /* point by point, if the job has columns: JSON, or else text with no type */
    void *source_block;     /* NULL, or a block that the driver frees */
    size_t points_done;     /* of the slice, before the current block */
    text_buffer *out;       /* the slice's bytes of the reply go at its end */
    size_t held_bytes;      /* of the reply, which the sink keeps elsewhere until it finishes */
    crs_converter *converters[LIMIT_QUERY_LAYERS]; /* each is NULL until the transform sets it */
    void *operator_state, *sink_state;             /* NULL until they set them */
} slice_task;

/* The cells of a point of the current block. */
static inline const text_span *slice_task_cells(const slice_task *task, size_t point) {
    return task->cells + (task->points_done + point) * point_job_columns(task->job);
}

/* For the context's error, which is of a cell of a point of the current block. Returns TRIGON_OK if the
 * request skips such faults, and otherwise says where it is and returns its status. */
trigon_status slice_task_refuse_cell(const slice_task *task, size_t point);

/* Where points come from. Only `open` and `load_slice` are required. */
typedef struct format_source {
    /* Sets job->slice_count. The slices depend on the input alone. */
    trigon_status (*open)(point_job *job);
    /* Sets task->unread, and task->cells if the job has columns. */
    trigon_status (*load_slice)(slice_task *task);
    void (*unload_slice)(const slice_task *task);
    /* Says where in the input the context's error is, which is of this point of the slice. Returns its
     * status.
     */
    trigon_status (*blame)(const slice_task *task, size_t point);
    /* Reads a cell of a column, and gives NaN for an empty one. Returns NULL, or what the cell is instead.
     * A source without this has no columns. */
    const char *(*read_number)(const point_job *job, text_span cell, double *value);
    /* Adds the headers that say how the input was read, to a reply that has succeeded. */
    void (*add_headers)(const point_job *job);
    /* Frees job->source_state, if that was set, whether or not the job failed. */
    void (*close)(point_job *job);
} format_source;

/* Where answers go. Only `write_block` and `finish` are required. */
typedef struct format_sink {
    /* Writes what comes before the first slice. */
    trigon_status (*open)(point_job *job, text_buffer *reply);
    trigon_status (*begin_slice)(slice_task *task);
    /* There is an answer for each layer. */
    trigon_status (*write_block)(slice_task *task, const block_answer *answers, size_t count);
    void (*end_slice)(const slice_task *task);
    /* Frees task->sink_state, if that was set, whether or not the task failed. */
    void (*close_slice)(slice_task *task);
    /* With this, what the slices write is not sent but comes here, in order and on the request's thread. */
    trigon_status (*take_slice)(point_job *job, text_span written);
    /* Writes what comes after the last slice, and ends the response. */
    trigon_status (*finish)(const point_job *job, text_buffer *reply);
    /* Frees job->sink_state, if that was set, whether or not the job failed. */
    void (*close)(point_job *job);
} format_sink;

typedef struct point_format {
    const char *media_type; /* of the body; NULL for none */
    unsigned option_bit;    /* marks its rows in the option table */
    bool streams;           /* a body of any size takes bounded memory, and the limits grow with it */
    /* Reads the table's options from where the format has them. */
    trigon_status (*read_options)(api_call *call, const option_row *table, option_value *options);
    format_source source;
    format_sink sink; /* that answers each point in the same format */
} point_format;

/* What is asked of each point. */
typedef struct point_operator {
    const void *query;
    /* Answers from 1 to POINT_BLOCK points for one layer. Threads may call it at once. */
    trigon_status (*answer_block)(slice_task *task, size_t layer, const trigon_point *points, size_t count,
                                  block_answer *answer);
    /* Frees task->operator_state, if that was set, whether or not the task failed. */
    void (*close_slice)(slice_task *task);
} point_operator;

/* Answers the call's points, and sends the whole reply. The job's second group starts as zeros. */
trigon_status point_job_run(point_job *job);

/* How many more bytes the reply may have. For a sink whose one block could be far over the limit. */
size_t point_job_reply_room(const point_job *job);
/* Records that the reply would be over the job's limits. */
trigon_status point_job_refuse_size(trigon_context *context, const point_job *job);
/* For a reply that is not JSON. */
void point_job_add_version_header(const point_job *job);

#endif
