/* libzip finds the bytes, and ISA-L inflates them, since it is over twice as fast as zlib. */
#include "server/import/member.h"
#include "server/import/output.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#define PIECE_BYTES (256 << 10)

typedef struct {
    const zip_stat_t *member;
    unsigned char *contents;
    zip_uint64_t size;
    uint32_t checksum;
} inflated_member;

static _Noreturn void refuse(const zip_stat_t *member, const char *cause) {
    output_fail(FAILURE_DAMAGED, "`%.60s` in the ZIP archive is damaged: %s", member->name, cause);
}

static void take_piece(inflated_member *whole, const unsigned char *piece, size_t size) {
    if (size > whole->member->size - whole->size)
        refuse(whole->member, "it inflates past the size that it declares");
    if (whole->contents)
        memcpy(whole->contents + whole->size, piece, size);
    whole->checksum = crc32_gzip_refl(whole->checksum, piece, size);
    whole->size += size;
}

static void inflate_piece(struct inflate_state *state, inflated_member *whole) {
    static unsigned char piece[PIECE_BYTES];
    do {
        state->next_out = piece;
        state->avail_out = sizeof piece;
        if (isal_inflate(state) != ISAL_DECOMP_OK)
            refuse(whole->member, "it cannot be inflated");
        take_piece(whole, piece, sizeof piece - state->avail_out);
    } while (state->block_state != ISAL_BLOCK_FINISH && (state->avail_in > 0 || state->avail_out == 0));
}

void member_inflate(zip_t *archive, const zip_stat_t *member, unsigned char *contents) {
    if (member->encryption_method != ZIP_EM_NONE)
        output_fail(FAILURE_UNSUPPORTED, "`%.60s` in the ZIP archive needs a password", member->name);
    if (member->comp_method != ZIP_CM_STORE && member->comp_method != ZIP_CM_DEFLATE)
        output_fail(FAILURE_UNSUPPORTED,
                    "`%.60s` in the ZIP archive is compressed by method %u; zip it again with plain Deflate",
                    member->name, member->comp_method);
    zip_file_t *file = zip_fopen_index(archive, member->index, ZIP_FL_COMPRESSED);
    if (!file)
        refuse(member, zip_strerror(archive));
    static unsigned char piece[PIECE_BYTES];
    static struct inflate_state state;
    isal_inflate_init(&state);
    inflated_member whole = {.member = member, .contents = contents};
    for (zip_int64_t count; (count = zip_fread(file, piece, sizeof piece)) != 0;) {
        if (count < 0)
            refuse(member, zip_file_strerror(file));
        state.next_in = piece;
        state.avail_in = (uint32_t)count;
        if (member->comp_method == ZIP_CM_STORE)
            take_piece(&whole, piece, (size_t)count);
        else
            inflate_piece(&state, &whole);
    }
    zip_fclose(file);
    if (whole.size != member->size || whole.checksum != member->crc)
        refuse(member, "its size or its checksum is wrong");
}
