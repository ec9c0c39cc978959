/* The one path for points: source -> transform -> operator -> sink, a block at a time. The driver owns the
 * threads, the windows, the limits and the stage timing, so that formats and operators have none of them. */
#ifndef TRIGON_API_POINTS_DRIVER_H
#define TRIGON_API_POINTS_DRIVER_H

#include "api/handlers/points/answer.h"
#include "api/handlers/points/options.h"
#include "api/handlers/points/transform.h"

/* One request on the path. While slices run, threads share it and change only the atomic counts. */
typedef struct point_job {
    api_call *call;
    const option_value *options; /* by slot */
    const struct point_format *format;
    const struct point_operator *operation;
    const answer_form *form;
    void *source_state, *sink_state; /* the format's own; NULL until it sets them */
    size_t slice_count;
    bool is_named_degrees;     /* the source found its coordinates as longitude and latitude, and they fit */
    point_transform transform; /* the source may set what it knows */
    size_t shares;             /* how many times LIMIT_MATCHES and LIMIT_REPLY_BYTES it may have */
    _Atomic size_t matches, reply_bytes; /* so far, over all slices */
} point_job;

/* One thread's work on one slice. */
typedef struct slice_task {
    const point_job *job;
    trigon_context *context;
    size_t index;
    trigon_point *room; /* for POINT_BLOCK points */
    point_slice unread;
    crs_converter *converter; /* NULL until the transform sets it */
    size_t points_done;       /* of the slice, before the current block */
    text_buffer *out;         /* the slice's bytes of the reply go at its end */
    size_t held_bytes;        /* of the reply, which the sink keeps elsewhere until it finishes */
    void *sink_state;         /* NULL until the sink sets it */
} slice_task;

/* Where points come from. Only `open` and `load_slice` are required. */
typedef struct format_source {
    /* Sets job->slice_count. The slices depend on the input alone. */
    trigon_status (*open)(point_job *job);
    /* Sets task->unread. */
    trigon_status (*load_slice)(slice_task *task);
    void (*unload_slice)(const slice_task *task);
    /* Says where in the input the context's error is, which is of this point of the slice. Returns its
     * status. */
    trigon_status (*blame)(const slice_task *task, size_t point);
    /* Frees job->source_state, if that was set, whether or not the job failed. */
    void (*close)(point_job *job);
} format_source;

/* Where answers go. Only `write_block` and `finish` are required. */
typedef struct format_sink {
    /* Writes what comes before the first slice. */
    trigon_status (*open)(point_job *job, text_buffer *reply);
    trigon_status (*begin_slice)(slice_task *task);
    trigon_status (*write_block)(slice_task *task, const block_answer *answer, size_t count);
    void (*end_slice)(const slice_task *task);
    /* Frees task->sink_state, if that was set, whether or not the task failed. */
    void (*close_slice)(slice_task *task);
    /* Writes what comes after the last slice, and ends the response. */
    trigon_status (*finish)(const point_job *job, text_buffer *reply);
    /* Frees job->sink_state, if that was set, whether or not the job failed. */
    void (*close)(point_job *job);
} format_sink;

typedef struct point_format {
    const char *media_type; /* of the body; NULL for none */
    unsigned option_bit;    /* marks its rows in the option table */
    bool streams;           /* a body of any size takes bounded memory, and the limits grow with it */
    /* Reads the table's options from where the format has them, and refuses what it cannot do. */
    trigon_status (*read_options)(api_call *call, const option_row *table, option_value *options);
    format_source source;
    format_sink sink;
} point_format;

/* What is asked of each point. */
typedef struct point_operator {
    const answer_form *form;
    const void *query;
    /* Answers from 1 to POINT_BLOCK points. Threads may call it at once. */
    trigon_status (*answer_block)(trigon_context *context, const void *query, const trigon_point *points,
                                  size_t count, block_answer *answer);
} point_operator;

/* Answers the call's points, and sends the whole reply. */
trigon_status point_job_run(api_call *call, const point_format *format, const option_value *options,
                            const point_operator *operation);

/* How many more bytes the reply may have. For a sink whose one block could be far over the limit. */
size_t point_job_reply_room(const point_job *job);
/* Records that the reply would be over the job's limits. */
trigon_status point_job_refuse_size(trigon_context *context, const point_job *job);

#endif
