#include "api/handlers/request/array_writer.h"
#include "api/formats/json/writer.h"
#include "api/handlers/request/chunks.h"

#define CHUNK_ITEMS 4096
/* A chunk adds to the shared total only this often. */
#define UNCOUNTED_BYTES 65536

typedef struct {
    array_item_writer write_item;
    const void *data;
    size_t count;
    _Atomic size_t reply_bytes;
} array_job;

trigon_status reply_refuse_size(trigon_context *context) {
    return REFUSE(context, PROBLEM_OVER_LIMIT, NULL,
                  "the reply would be over %u bytes; split the job into smaller requests", LIMIT_REPLY_BYTES);
}

static trigon_status write_items(void *data, size_t chunk, text_buffer *out) {
    array_job *job = data;
    size_t first = chunk * CHUNK_ITEMS;
    size_t end = job->count - first < CHUNK_ITEMS ? job->count : first + CHUNK_ITEMS;
    for (size_t index = first, counted = out->size; index < end; index++) {
        if (index)
            text_add(out, ",");
        TRY(job->write_item(job->data, index, out));
        TRY(out->status);
        size_t added = out->size - counted;
        if (added < UNCOUNTED_BYTES && index + 1 < end)
            continue;
        if (atomic_fetch_add(&job->reply_bytes, added) + added > LIMIT_REPLY_BYTES)
            return reply_refuse_size(out->context);
        TRY(context_spend(out->context, added / 16));
        counted = out->size;
    }
    return TRIGON_OK;
}

trigon_status array_write(api_call *call, text_buffer *reply, const char *name, size_t count,
                          array_item_writer write_item, const void *data) {
    stage_timer_enter(API_WRITE);
    json_begin_array(reply, name);
    array_job job = {write_item, data, count, api_response_size(call->response) + reply->size};
    if (count <= CHUNK_ITEMS) {
        TRY(write_items(&job, 0, reply));
    } else {
        TRY(call_send(call, reply));
        TRY(chunks_send(call, (count + CHUNK_ITEMS - 1) / CHUNK_ITEMS, write_items, &job));
    }
    json_end_array(reply);
    return reply->status;
}
