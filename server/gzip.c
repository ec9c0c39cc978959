#include "server/gzip.h"
#include "core/base/memory.h"

#include <endian.h>
#include <string.h>
#include <sys/param.h>
#define ZLIB_CONST
#include <zlib.h>

#define GZIP_WINDOW (MAX_WBITS + 16)
#define RAW_WINDOW (-MAX_WBITS)
#define MEMORY_LEVEL 8
/* The most that goes in or comes out of inflate between two looks at the cancel flag. */
#define STEP_BYTES ((size_t)64 << 10)
/* A reply is deflated in blocks that do not refer to each other, so that threads can share them. */
#define BLOCK_BYTES ((size_t)256 << 10)
#define WINDOW_BLOCKS_PER_THREAD 8
/* What a sync flush may add to deflateBound. */
#define FLUSH_BYTES 16

/* The last member's size modulo 2^32, as its trailer has it. A sound stream holds at least this much. */
static size_t claimed_size(const body_spool *packed) {
    uint32_t size = 0;
    if (packed->size >= sizeof size)
        memcpy(&size, packed->data + packed->size - sizeof size, sizeof size);
    return le32toh(size);
}

#define FAIL(response, ...) (api_response_problem(response, __VA_ARGS__), false)

static bool inflate_members(trigon_context *context, z_stream *stream, const body_spool *packed, size_t limit,
                            body_spool *plain, api_response *response) {
    /* A stream that claims too much is either too large or damaged. It is read only to learn which. */
    bool wanted = plain->expected <= limit;
    for (size_t read = 0, size = 0;;) {
        if (context_spend(context, STEP_BYTES / 8) != TRIGON_OK)
            return FAIL(response, PROBLEM_TIMED_OUT, "time ran out while the body was inflated");
        char piece[STEP_BYTES];
        size_t offered = MIN(packed->size - read, STEP_BYTES);
        stream->next_in = (const Bytef *)packed->data + read;
        stream->avail_in = (uInt)offered;
        stream->next_out = (Bytef *)piece;
        stream->avail_out = sizeof piece;
        int code = inflate(stream, Z_NO_FLUSH);
        size_t made = sizeof piece - stream->avail_out;
        read += offered - stream->avail_in;
        size += made;
        if (size > limit)
            return FAIL(response, PROBLEM_BODY_TOO_LARGE,
                        "once inflated, the body is over the limit of %zu bytes; send less at a time, or "
                        "raise --max-body",
                        limit);
        if (code == Z_MEM_ERROR)
            return FAIL(response, PROBLEM_OUT_OF_MEMORY,
                        "there is not enough memory left to inflate the body");
        if (wanted && !spool_append(context, plain, piece, made, response))
            return false;
        if (code == Z_BUF_ERROR)
            return FAIL(response, PROBLEM_MALFORMED_GZIP,
                        "the gzip stream is cut short after %zu bytes; curl must send it with --data-binary "
                        "or -T, not -d",
                        read);
        if (code != Z_OK && code != Z_STREAM_END)
            return FAIL(response, PROBLEM_MALFORMED_GZIP, "the gzip stream is bad at or before byte %zu: %s",
                        read, stream->msg ? stream->msg : zError(code));
        if (code == Z_STREAM_END && read == packed->size)
            return true;
        if (code == Z_STREAM_END)
            inflateReset(stream);
    }
}

bool gzip_inflate(trigon_context *context, body_spool *body, size_t limit, api_response *response) {
    z_stream stream = {0};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        return FAIL(response, PROBLEM_OUT_OF_MEMORY, "there is not enough memory left to inflate the body");
    body_spool plain = {.area = body->area, .expected = claimed_size(body)};
    bool inflated = inflate_members(context, &stream, body, limit, &plain, response);
    inflateEnd(&stream);
    spool_free(body);
    *body = plain;
    return inflated && spool_seal(body, response);
}

typedef struct {
    reply_cursor start;
    size_t size;
    uLong checksum;
    api_chunk packed;
} reply_block;

/* The blocks that are deflated together, and then passed on. */
typedef struct {
    const api_response *plain;
    size_t size; /* of the whole plain body */
    reply_block *blocks;
    size_t capacity;
} deflation;

static void free_deflation(deflation *job) {
    for (size_t i = 0; job->blocks && i < job->capacity; i++)
        trigon_memory_free((void *)job->blocks[i].packed.data);
    trigon_memory_free(job->blocks);
}

static trigon_status keep(trigon_context *context, const void *bytes, size_t size, api_chunk *chunk) {
    char *copy = NULL;
    TRY(ALLOCATE(context, &copy, size));
    *chunk = (api_chunk){memcpy(copy, bytes, size), size};
    return TRIGON_OK;
}

/* A sync flush ends a block on a whole byte, so the blocks in a row are one deflate stream. */
static trigon_status deflate_block(trigon_context *context, void *data, size_t index) {
    deflation *job = data;
    reply_block *block = &job->blocks[index];
    TRY(context_check(context));
    SCOPED_BY(deflateEnd) z_stream stream = {0};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, RAW_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return CONTEXT_FAIL(context, TRIGON_NO_MEMORY, "no memory for zlib");
    size_t room = deflateBound(&stream, block->size) + FLUSH_BYTES;
    SCOPED Bytef *scratch = NULL;
    TRY(ALLOCATE(context, &scratch, block->size + room));
    reply_cursor cursor = block->start;
    if (!reply_spool_read(job->plain, &cursor, (char *)scratch, block->size))
        return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED, "the reply cannot be read from its spool");
    block->checksum = crc32_z(0, scratch, block->size);
    stream.next_in = scratch;
    stream.avail_in = (uInt)block->size;
    stream.next_out = scratch + block->size;
    stream.avail_out = (uInt)room;
    deflate(&stream, cursor.offset == job->size ? Z_FINISH : Z_SYNC_FLUSH);
    return keep(context, scratch + block->size, stream.total_out, &block->packed);
}

static trigon_status append_copy(trigon_context *context, api_response *packed, const void *bytes,
                                 size_t size) {
    api_chunk chunk;
    TRY(keep(context, bytes, size, &chunk));
    trigon_status status = api_response_append(context, packed, chunk);
    if (status != TRIGON_OK)
        trigon_memory_free((void *)chunk.data);
    return status;
}

static trigon_status write_member(trigon_context *context, deflation *job, api_response *packed) {
    /* RFC 1952: deflate, no name, no time, the fastest level, an unknown system. */
    static const unsigned char header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 4, 255};
    TRY(append_copy(context, packed, header, sizeof header));
    uLong checksum = 0;
    for (reply_cursor cursor = {0}; cursor.offset < job->size;) {
        size_t count = 0;
        for (; count < job->capacity && cursor.offset < job->size; count++) {
            job->blocks[count] = (reply_block){cursor, .size = MIN(BLOCK_BYTES, job->size - cursor.offset)};
            reply_spool_read(job->plain, &cursor, NULL, job->blocks[count].size);
        }
        TRY(context_parallel(context, count, deflate_block, job));
        for (reply_block *block = job->blocks; block < job->blocks + count; block++) {
            checksum = crc32_combine(checksum, block->checksum, (z_off_t)block->size);
            TRY(api_response_append(context, packed, block->packed));
            block->packed.data = NULL;
        }
    }
    uint32_t trailer[] = {htole32((uint32_t)checksum), htole32((uint32_t)job->size)};
    return append_copy(context, packed, trailer, sizeof trailer);
}

static void move_body(api_response *to, const api_response *from) {
    *(reply_spool *)to->spool = *(const reply_spool *)from->spool;
    to->spooled_size = from->spooled_size;
    to->chunks = from->chunks;
    to->chunk_count = from->chunk_count;
    to->chunk_capacity = from->chunk_capacity;
}

trigon_status gzip_deflate(trigon_context *context, api_response *response) {
    size_t size = api_response_size(response);
    size_t window = WINDOW_BLOCKS_PER_THREAD * MAX(context->options.executor.threads, 1);
    SCOPED_BY(free_deflation) deflation job = {response, size, NULL, MIN(howmany(size, BLOCK_BYTES), window)};
    TRY(ALLOCATE_ZEROED(context, &job.blocks, job.capacity));
    reply_spool plain_spool = *(reply_spool *)response->spool;
    reply_spool packed_spool = reply_spool_create(plain_spool.disk.area, plain_spool.budget);
    api_response plain = *response, packed = {.spool = &packed_spool.hooks};
    plain.spool = &plain_spool.hooks;
    trigon_status status = write_member(context, &job, &packed);
    if (status == TRIGON_OK)
        move_body(response, &packed);
    api_response_free(status == TRIGON_OK ? &plain : &packed);
    return status;
}
