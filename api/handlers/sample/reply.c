#include "api/handlers/sample/reply.h"
#include "api/base/number.h"
#include "api/formats/json/writer.h"

#include <math.h>

#define SLICE_SAMPLES 4096
/* Three numbers, with their brackets and commas. */
#define MOST_ITEM_BYTES (3 * NUMBER_MAX_BYTES + 5)

/* Writes the value for a point that has a triangle, and returns its end. */
typedef char *(*item_writer)(char *out, const trigon_sample *sample);

static char *write_null(char *out) {
    return mempcpy(out, "null", 4);
}

static char *write_corners(char *out, const trigon_sample *sample) {
    for (int i = 0; i < 3; i++) {
        *out++ = i ? ',' : '[';
        out = number_format_whole(out, sample->corners[i]);
    }
    *out++ = ']';
    return out;
}

static char *write_weights(char *out, const trigon_sample *sample) {
    for (int i = 0; i < 3; i++) {
        *out++ = i ? ',' : '[';
        out = number_format(out, sample->weights[i]);
    }
    *out++ = ']';
    return out;
}

static char *write_height(char *out, const trigon_sample *sample) {
    return isnan(sample->height) ? write_null(out) : number_format(out, sample->height);
}

static const struct {
    const char *name;
    item_writer write;
} columns[] = {
    {"triangles", write_corners},
    {"weights", write_weights},
    {"z", write_height},
};

#define COLUMN_COUNT (sizeof columns / sizeof *columns)

typedef struct {
    const trigon_sample *samples;
    size_t count, slices;
    text_buffer *texts; /* each slice of the first column, then each of the next */
} reply_job;

/* Closes the column before, or opens the reply. */
static void begin_column(size_t column, text_buffer *text) {
    if (column == 0)
        json_begin_document(text);
    else
        json_end_array(text);
    json_begin_array(text, columns[column].name);
}

static void write_slice(const reply_job *job, size_t column, size_t slice, text_buffer *text) {
    size_t first = slice * SLICE_SAMPLES;
    size_t end = job->count - first < SLICE_SAMPLES ? job->count : first + SLICE_SAMPLES;
    if (slice == 0)
        begin_column(column, text);
    char *out = text_reserve(text, (end - first) * MOST_ITEM_BYTES);
    if (!out)
        return;
    for (size_t index = first; index < end; index++) {
        const trigon_sample *sample = &job->samples[index];
        if (index)
            *out++ = ',';
        out = sample->corners[0] == TRIGON_NONE ? write_null(out) : columns[column].write(out, sample);
    }
    text->size = (size_t)(out - text->data);
}

static trigon_status write_task(trigon_context *context, void *data, size_t index) {
    const reply_job *job = data;
    text_buffer *text = &job->texts[index];
    text->context = context;
    write_slice(job, index / job->slices, index % job->slices, text);
    text_trim(text, 0);
    TRY(text->status);
    return context_spend(context, SLICE_SAMPLES);
}

static void free_job(reply_job *job) {
    for (size_t index = 0; job->texts && index < COLUMN_COUNT * job->slices; index++)
        trigon_memory_free(job->texts[index].data);
    trigon_memory_free(job->texts);
}

static trigon_status send_slices(api_call *call, reply_job *job) {
    TRY(ALLOCATE_ZEROED(call->context, &job->texts, COLUMN_COUNT * job->slices));
    TRY(context_parallel(call->context, COLUMN_COUNT * job->slices, write_task, job));
    for (size_t index = 0; index < COLUMN_COUNT * job->slices; index++)
        TRY(call_send(call, &job->texts[index]));
    return TRIGON_OK;
}

trigon_status sample_check_count(trigon_context *context, size_t count, const char *at) {
    if (count > LIMIT_SAMPLES)
        return REFUSE(context, PROBLEM_OVER_LIMIT, at,
                      "there are over %d points to sample; send them in several requests", LIMIT_SAMPLES);
    return TRIGON_OK;
}

trigon_status sample_send_reply(api_call *call, const trigon_sample *samples, size_t count,
                                const char *version) {
    stage_timer_enter(API_WRITE);
    SCOPED_BY(free_job) reply_job job = {samples, count, (count + SLICE_SAMPLES - 1) / SLICE_SAMPLES, NULL};
    SCOPED text_buffer reply = {.context = call->context};
    if (job.slices > 1)
        TRY(send_slices(call, &job));
    else
        for (size_t column = 0; column < COLUMN_COUNT; column++)
            write_slice(&job, column, 0, &reply);
    json_end_array(&reply);
    if (version)
        json_write_word(&reply, "version", version);
    json_end_document(&reply);
    return call_finish(call, MEDIA_JSON, &reply);
}
