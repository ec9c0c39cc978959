#include "server/bodies/reply_spool.h"
#include "core/base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* A socket's buffer takes a reply of this size at once, or nearly. */
#define SMALL_REPLY_BYTES ((size_t)256 << 10)
#define BUDGET_SHARE 8
#define MAX_ALLOWANCE ((size_t)1 << 30)

static void release_allowance(reply_spool *spool) {
    if (spool->charged)
        atomic_fetch_sub(&spool->disk.area->reply_memory, spool->charged);
    spool->charged = 0;
}

/* A reply also leaves the end of the budget to jobs, which cannot use the disk. */
static bool may_stay_in_memory(reply_spool *spool) {
    spool_area *area = spool->disk.area;
    size_t share = area->memory_limit / BUDGET_SHARE, added = spool->held - spool->charged;
    spool->charged = spool->held;
    return atomic_fetch_add(&area->reply_memory, added) + added <= MIN(share, MAX_ALLOWANCE) &&
           trigon_budget_used(spool->budget) <= area->memory_limit - share;
}

static void keep_refusal(reply_spool *spool, api_response *problem) {
    reply_spool_destroy(spool);
    spool->is_refused = true;
    spool->refusal = malloc(sizeof *problem);
    if (spool->refusal)
        *spool->refusal = *problem;
    else
        api_response_free(problem);
}

static void move_to_disk(reply_spool *spool, api_response *response) {
    api_response problem = {0};
    api_chunk *chunk = response->chunks, *end = chunk + response->chunk_count;
    for (; chunk < end && spool_write(&spool->disk, chunk->data, chunk->size, &problem); chunk++) {
        spool->held -= memory_size(chunk->data);
        trigon_memory_free((void *)chunk->data);
    }
    response->spooled_size = spool->disk.size;
    response->chunk_count = (size_t)(end - chunk);
    memmove(response->chunks, chunk, response->chunk_count * sizeof *chunk);
    release_allowance(spool);
    if (problem.status)
        keep_refusal(spool, &problem);
}

static void offer(api_spool *hooks, api_response *response) {
    reply_spool *spool = (reply_spool *)hooks;
    spool->held += memory_size(response->chunks[response->chunk_count - 1].data);
    if (!spool->disk.area->folder || spool->is_refused)
        return;
    if (spool->disk.has_file || (spool->held > SMALL_REPLY_BYTES && !may_stay_in_memory(spool)))
        move_to_disk(spool, response);
}

static void clear(api_spool *hooks) {
    reply_spool *spool = (reply_spool *)hooks;
    release_allowance(spool);
    spool->held = 0;
    spool_free(&spool->disk);
    spool->is_refused = false;
}

reply_spool reply_spool_create(spool_area *area, const trigon_budget *budget) {
    return (reply_spool){{offer, clear}, budget, .disk = {.area = area, .is_reply = true}};
}

void reply_spool_destroy(reply_spool *spool) {
    if (spool->refusal)
        api_response_free(spool->refusal);
    free(TAKE(spool->refusal));
}

bool reply_spool_report_refusal(reply_spool *spool, api_response *response) {
    if (!spool->refusal)
        return false;
    api_response_free(response);
    spool->refusal->spool = response->spool;
    spool->refusal->usage = response->usage;
    *response = *spool->refusal;
    free(TAKE(spool->refusal));
    return true;
}

/* Reads some of `size` bytes, and returns how many, or 0 if the disk fails. */
static size_t read_some(const api_response *response, reply_cursor *cursor, char *out, size_t size) {
    if (cursor->offset < response->spooled_size) {
        size = MIN(size, response->spooled_size - cursor->offset);
        int file = ((const reply_spool *)response->spool)->disk.file;
        ssize_t read = pread(file, out, size, (off_t)cursor->offset);
        return (size_t)MAX(read, 0);
    }
    size_t offset = cursor->offset - response->spooled_size;
    while (offset >= cursor->chunk_start + response->chunks[cursor->chunk].size)
        cursor->chunk_start += response->chunks[cursor->chunk++].size;
    api_chunk chunk = response->chunks[cursor->chunk];
    offset -= cursor->chunk_start;
    size = MIN(size, chunk.size - offset);
    memcpy(out, (const char *)chunk.data + offset, size);
    return size;
}

bool reply_spool_read(const api_response *response, reply_cursor *cursor, char *out, size_t size) {
    for (size_t done = 0; done < size;) {
        size_t read = read_some(response, cursor, out + done, size - done);
        if (!read)
            return false;
        cursor->offset += read;
        done += read;
    }
    return true;
}
