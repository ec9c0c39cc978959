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
    const api_chunk *chunk; /* where the block begins */
    size_t offset, size;
    uLong checksum;
} plain_block;

typedef struct {
    plain_block *blocks;
    size_t block_count;
    api_chunk *packed; /* the header, a chunk for each block, and the trailer */
} deflation;

static void cut_blocks(const api_chunk *chunk, size_t size, deflation *job) {
    for (size_t i = 0, offset = 0; i < job->block_count; i++, offset += BLOCK_BYTES) {
        for (; offset >= chunk->size; chunk++)
            offset -= chunk->size;
        job->blocks[i] = (plain_block){chunk, offset, MIN(BLOCK_BYTES, size - i * BLOCK_BYTES), 0};
    }
}

static void gather(const plain_block *block, Bytef *out) {
    const api_chunk *chunk = block->chunk;
    for (size_t left = block->size, offset = block->offset; left; chunk++, offset = 0) {
        size_t size = MIN(left, chunk->size - offset);
        out = mempcpy(out, (const char *)chunk->data + offset, size);
        left -= size;
    }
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
    plain_block *block = &job->blocks[index];
    TRY(context_check(context));
    SCOPED_BY(deflateEnd) z_stream stream = {0};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, RAW_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return CONTEXT_FAIL(context, TRIGON_NO_MEMORY, "no memory for zlib");
    size_t room = deflateBound(&stream, block->size) + FLUSH_BYTES;
    SCOPED Bytef *scratch = NULL;
    TRY(ALLOCATE(context, &scratch, block->size + room));
    gather(block, scratch);
    block->checksum = crc32_z(0, scratch, block->size);
    stream.next_in = scratch;
    stream.avail_in = (uInt)block->size;
    stream.next_out = scratch + block->size;
    stream.avail_out = (uInt)room;
    deflate(&stream, index + 1 == job->block_count ? Z_FINISH : Z_SYNC_FLUSH);
    return keep(context, scratch + block->size, stream.total_out, &job->packed[1 + index]);
}

static trigon_status write_member(trigon_context *context, deflation *job, size_t size) {
    /* RFC 1952: deflate, no name, no time, the fastest level, an unknown system. */
    static const unsigned char header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 4, 255};
    TRY(keep(context, header, sizeof header, &job->packed[0]));
    TRY(context_parallel(context, job->block_count, deflate_block, job));
    uLong checksum = 0;
    for (size_t i = 0; i < job->block_count; i++)
        checksum = crc32_combine(checksum, job->blocks[i].checksum, (z_off_t)job->blocks[i].size);
    uint32_t trailer[] = {htole32((uint32_t)checksum), htole32((uint32_t)size)};
    return keep(context, trailer, sizeof trailer, &job->packed[1 + job->block_count]);
}

trigon_status gzip_deflate(trigon_context *context, api_response *response, size_t size) {
    size_t block_count = howmany(size, BLOCK_BYTES);
    SCOPED plain_block *blocks = NULL;
    TRY(ALLOCATE(context, &blocks, block_count));
    SCOPED_BY(api_response_free) api_response other = {0};
    TRY(ALLOCATE_ZEROED(context, &other.chunks, block_count + 2));
    other.chunk_count = other.chunk_capacity = block_count + 2;
    deflation job = {blocks, block_count, other.chunks};
    cut_blocks(response->chunks, size, &job);
    TRY(write_member(context, &job, size));
    /* The plain body takes the new one's place, to be freed. */
    other.chunks = response->chunks;
    other.chunk_count = response->chunk_count;
    other.chunk_capacity = response->chunk_capacity;
    response->chunks = job.packed;
    response->chunk_count = response->chunk_capacity = block_count + 2;
    return TRIGON_OK;
}
