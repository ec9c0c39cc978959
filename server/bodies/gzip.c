#include "server/bodies/gzip.h"
#include "api/handlers/request/call.h"
#include "core/base/memory.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <string.h>
#include <sys/param.h>

/* The most that comes out of ISA-L between two looks at the cancel flag. */
#define STEP_BYTES ((size_t)64 << 10)
/* The most that goes in. It holds any member's header, which ISA-L 2.30 must be given in one piece. */
#define INPUT_BYTES ((size_t)256 << 10)
/* A CSV row repeats its neighbours. Further off, digits match only by chance, which saves no bytes and
 * takes a quarter of the time. */
#define CSV_WINDOW_BITS 10

/* The last member's size modulo 2^32, as its trailer has it. A sound stream holds at least this much. */
static size_t claimed_size(const body_spool *packed) {
    uint32_t size = 0;
    if (packed->size >= sizeof size)
        memcpy(&size, packed->data + packed->size - sizeof size, sizeof size);
    return le32toh(size);
}

#define FAIL(response, ...) (api_response_problem(response, __VA_ARGS__), false)

static const char *describe_damage(int code) {
    if (code == ISAL_INVALID_WRAPPER || code == ISAL_UNSUPPORTED_METHOD)
        return "incorrect header";
    return code == ISAL_INCORRECT_CHECKSUM ? "incorrect checksum or length" : "invalid compressed data";
}

/* ISA-L waits for a header's ten fixed bytes before it looks at any of them. */
static bool can_begin_member(const body_spool *packed, size_t offset) {
    return memcmp(packed->data + offset, "\x1f\x8b", MIN(packed->size - offset, 2)) == 0;
}

static bool inflate_members(trigon_context *context, const body_spool *packed, size_t limit,
                            body_spool *plain, api_response *response) {
    /* A stream that claims too much is either too large or damaged. It is read only to learn which. */
    bool wanted = plain->expected <= limit;
    struct inflate_state stream;
    isal_inflate_init(&stream);
    for (size_t read = 0, size = 0;;) {
        uint8_t piece[STEP_BYTES];
        size_t offered = MIN(packed->size - read, INPUT_BYTES);
        bool is_new = stream.crc_flag != ISAL_GZIP;
        stream.crc_flag = ISAL_GZIP;
        stream.next_in = (uint8_t *)packed->data + read;
        stream.avail_in = (uint32_t)offered;
        stream.next_out = piece;
        stream.avail_out = sizeof piece;
        int code = is_new && !can_begin_member(packed, read) ? ISAL_INVALID_WRAPPER : isal_inflate(&stream);
        size_t made = sizeof piece - stream.avail_out, taken = offered - stream.avail_in;
        read += taken;
        size += made;
        if (context_spend(context, 64 + (made + taken) / 8) != TRIGON_OK)
            return FAIL(response, PROBLEM_TIMED_OUT, "time ran out while the body was inflated");
        if (size > limit)
            return FAIL(response, PROBLEM_BODY_TOO_LARGE,
                        "once inflated, the body is over the limit of %zu bytes; send less at a time, or "
                        "raise --max-body",
                        limit);
        if (code != ISAL_DECOMP_OK)
            return FAIL(response, PROBLEM_MALFORMED_GZIP, "the gzip stream is bad near byte %zu: %s", read,
                        describe_damage(code));
        if (wanted && !spool_append(context, plain, (const char *)piece, made, response))
            return false;
        if (stream.block_state == ISAL_BLOCK_FINISH) {
            if (read == packed->size)
                return true;
            isal_inflate_init(&stream);
        } else if (made == 0 && taken == 0) {
            return FAIL(response, PROBLEM_MALFORMED_GZIP,
                        "the gzip stream is cut short after %zu bytes; curl must send it with --data-binary "
                        "or -T, not -d",
                        read);
        }
    }
}

bool gzip_inflate(trigon_context *context, body_spool *body, size_t limit, api_response *response) {
    body_spool plain = {.area = body->area, .expected = claimed_size(body)};
    bool inflated = inflate_members(context, body, limit, &plain, response);
    spool_free(body);
    *body = plain;
    return inflated && spool_seal(body, response);
}

typedef struct {
    struct isal_zstream stream;
    uint8_t level_memory[ISAL_DEF_LVL1_DEFAULT], input[INPUT_BYTES], output[INPUT_BYTES];
} deflater;

static trigon_status append_copy(trigon_context *context, api_response *packed, const void *bytes,
                                 size_t size) {
    SCOPED char *copy = NULL;
    TRY(ALLOCATE(context, &copy, size));
    TRY(api_response_append(context, packed, (api_chunk){memcpy(copy, bytes, size), size}));
    copy = NULL;
    return TRIGON_OK;
}

/* The input goes in pieces of one size, so that the output does not depend on the reply's chunks. */
static trigon_status write_member(trigon_context *context, const api_response *plain, api_response *packed) {
    SCOPED deflater *state = NULL;
    TRY(ALLOCATE(context, &state, 1));
    struct isal_zstream *stream = &state->stream;
    isal_deflate_init(stream);
    stream->gzip_flag = IGZIP_GZIP;
    stream->level = 1;
    if (strcmp(plain->content_type, MEDIA_CSV) == 0)
        stream->hist_bits = CSV_WINDOW_BITS;
    stream->level_buf = state->level_memory;
    stream->level_buf_size = sizeof state->level_memory;
    stream->avail_in = 0;
    size_t size = api_response_size(plain);
    for (reply_cursor cursor = {0}; stream->internal_state.state != ZSTATE_END;) {
        TRY(context_check(context));
        if (stream->avail_in == 0) {
            stream->next_in = state->input;
            stream->avail_in = (uint32_t)MIN(INPUT_BYTES, size - cursor.offset);
            if (!reply_spool_read(plain, &cursor, (char *)state->input, stream->avail_in))
                return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED, "the reply cannot be read from its spool");
            stream->end_of_stream = cursor.offset == size;
        }
        stream->next_out = state->output;
        stream->avail_out = sizeof state->output;
        if (isal_deflate(stream) != COMP_OK)
            return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED, "the reply cannot be compressed");
        if (stream->avail_out < sizeof state->output)
            TRY(append_copy(context, packed, state->output, sizeof state->output - stream->avail_out));
    }
    return TRIGON_OK;
}

static void move_body(api_response *to, const api_response *from) {
    *(reply_spool *)to->spool = *(const reply_spool *)from->spool;
    to->spooled_size = from->spooled_size;
    to->chunks = from->chunks;
    to->chunk_count = from->chunk_count;
    to->chunk_capacity = from->chunk_capacity;
}

trigon_status gzip_deflate(trigon_context *context, api_response *response) {
    reply_spool plain_spool = *(reply_spool *)response->spool;
    reply_spool packed_spool = reply_spool_create(plain_spool.disk.area, plain_spool.budget);
    api_response plain = *response, packed = {.spool = &packed_spool.hooks};
    plain.spool = &plain_spool.hooks;
    trigon_status status = write_member(context, response, &packed);
    if (status == TRIGON_OK)
        move_body(response, &packed);
    api_response_free(status == TRIGON_OK ? &plain : &packed);
    reply_spool_destroy(status == TRIGON_OK ? &plain_spool : &packed_spool);
    return status;
}
