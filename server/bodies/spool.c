#include "server/bodies/spool.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MAX_THRESHOLD ((size_t)256 << 20)
#define MAX_FILES 1024
/* Spools leave a tenth of their disk free for the store and the segments, or this much if that is less. */
#define MAX_HEADROOM ((size_t)1 << 30)
/* A body that is announced as large gets its file once this much has arrived. The head then follows into the
 * file by steps of this size. */
#define STEP_BYTES ((size_t)1 << 20)
/* Closing a larger file frees so many pages that an event loop must not wait for it. */
#define QUICK_CLOSE_BYTES ((size_t)64 << 20)

#define FAIL(problem, ...) (api_response_problem(problem, __VA_ARGS__), false)

void spool_area_init(spool_area *area, const index_dir *folder, const server_settings *settings,
                     size_t open_files) {
    bool spools = folder->is_writable && settings->max_spool;
    *area = (spool_area){.folder = spools ? folder : NULL,
                         .threshold = spools ? MIN(settings->max_memory / 8, MAX_THRESHOLD) : SIZE_MAX,
                         .memory_limit = settings->max_memory,
                         .byte_limit = settings->max_spool,
                         .file_limit = spools ? MIN(open_files / 16, MAX_FILES) : 0};
}

static bool claim(_Atomic size_t *used, size_t amount, size_t limit) {
    size_t before = atomic_load(used);
    while (amount <= limit - before && !atomic_compare_exchange_weak(used, &before, before + amount)) {
    }
    return amount <= limit - before;
}

static const char *noun_of(const body_spool *spool) {
    return spool->is_reply ? "reply" : "body";
}

static bool refuse_over_limit(const body_spool *spool, size_t size, api_response *problem) {
    size_t limit = spool->area->byte_limit;
    if (size > limit)
        return FAIL(problem, PROBLEM_STORE_FULL,
                    "the %s needs more than the %zu bytes of disk that bodies and replies may take; raise "
                    "--max-spool",
                    noun_of(spool), limit);
    return FAIL(problem, PROBLEM_STORE_FULL,
                "the bodies and replies under way need more than the %zu bytes of disk that they may take "
                "together; try again later, or raise --max-spool",
                limit);
}

/* A file system with no fixed size reports no blocks. */
static bool check_headroom(const body_spool *spool, const struct statvfs *disk, size_t size,
                           api_response *problem) {
    size_t headroom = MIN(disk->f_blocks * disk->f_frsize / 10, MAX_HEADROOM);
    return !disk->f_blocks || size + headroom <= disk->f_bavail * disk->f_frsize ||
           FAIL(problem, PROBLEM_STORE_FULL,
                "the disk of --index-dir has no room for the %s, beside the %zu bytes that are kept free",
                noun_of(spool), headroom);
}

static bool refuse_for_errno(const body_spool *spool, api_response *problem) {
    int error = errno;
    bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
    return FAIL(problem, full ? PROBLEM_STORE_FULL : PROBLEM_STORE_FAILED,
                "the %s cannot be kept on the disk of --index-dir: %s", noun_of(spool), strerror(error));
}

bool spool_check_room(const body_spool *spool, api_response *problem) {
    const spool_area *area = spool->area;
    if (spool->expected <= area->threshold)
        return true;
    if (spool->expected > area->byte_limit - atomic_load(&area->bytes))
        return refuse_over_limit(spool, spool->expected, problem);
    struct statvfs disk; /* a folder that has been deleted is made again with the file */
    return statvfs(area->folder->path, &disk) != 0 || check_headroom(spool, &disk, spool->expected, problem);
}

static bool open_file(body_spool *spool, api_response *problem) {
    spool_area *area = spool->area;
    if (!claim(&area->files, 1, area->file_limit))
        return FAIL(problem, PROBLEM_BUSY,
                    "%zu large bodies and replies are under way, which is as many as the server takes",
                    area->file_limit);
    spool->file = index_dir_create_unlinked(area->folder);
    spool->has_file = spool->file >= 0;
    if (!spool->has_file)
        atomic_fetch_sub(&area->files, 1);
    return spool->has_file || refuse_for_errno(spool, problem);
}

static bool write_at(const body_spool *spool, size_t offset, const char *bytes, size_t size,
                     api_response *problem) {
    struct statvfs disk;
    if (fstatvfs(spool->file, &disk) != 0)
        return refuse_for_errno(spool, problem);
    if (!check_headroom(spool, &disk, size, problem))
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(spool->file, bytes + done, size - done, (off_t)(offset + done));
        if (written < 0)
            return refuse_for_errno(spool, problem);
        done += (size_t)written;
    }
    return true;
}

/* Moves up to `most` bytes from the end of the head to the file. */
static bool move_head(body_spool *spool, size_t most, api_response *problem) {
    body_buffer *head = &spool->head;
    size_t size = MIN(head->size, most);
    head->size -= size;
    if (size && !write_at(spool, head->size, head->data + head->size, size, problem))
        return false;
    if (!head->size)
        body_free(head);
    return true;
}

bool spool_write(body_spool *spool, const char *piece, size_t size, api_response *problem) {
    size_t total = spool->size + size;
    if (!claim(&spool->area->bytes, total - spool->charged, spool->area->byte_limit))
        return refuse_over_limit(spool, total, problem);
    spool->charged = total;
    if (!(spool->has_file || open_file(spool, problem)) ||
        !write_at(spool, spool->size, piece, size, problem))
        return false;
    spool->size = total;
    return true;
}

bool spool_append(trigon_context *context, body_spool *spool, const char *piece, size_t size,
                  api_response *problem) {
    size_t in_memory = spool->area->threshold;
    if (spool->expected > in_memory)
        in_memory = MIN(in_memory, STEP_BYTES);
    spool->head.expected = MIN(spool->expected, in_memory);
    if (spool->size + size > in_memory)
        return spool_write(spool, piece, size, problem) && move_head(spool, STEP_BYTES, problem);
    if (!body_append(context, &spool->head, piece, size))
        return FAIL(problem, PROBLEM_OUT_OF_MEMORY, "there is not enough memory left to hold the body");
    spool->size += size;
    return true;
}

/* The padding is written, not left as a hole: on a full tmpfs, reading a hole raises SIGBUS. */
bool spool_seal(body_spool *spool, api_response *problem) {
    static const char padding[API_BODY_PADDING];
    if (!spool->has_file) {
        spool->data = body_seal(&spool->head);
        return true;
    }
    if (!move_head(spool, SIZE_MAX, problem) ||
        !write_at(spool, spool->size, padding, sizeof padding, problem))
        return false;
    void *mapping = mmap(NULL, spool->size + sizeof padding, PROT_READ, MAP_SHARED, spool->file, 0);
    if (mapping == MAP_FAILED)
        return refuse_for_errno(spool, problem);
    spool->data = mapping;
    return true;
}

static void *close_file(void *file) {
    close((int)(intptr_t)file);
    return NULL;
}

static void discard_file(const body_spool *spool) {
    void *file = (void *)(intptr_t)spool->file; // NOLINT(performance-no-int-to-ptr)
    pthread_t closer;
    if (spool->size > QUICK_CLOSE_BYTES && pthread_create(&closer, NULL, close_file, file) == 0)
        pthread_detach(closer);
    else
        close_file(file);
}

void spool_free(body_spool *spool) {
    if (spool->has_file) {
        if (spool->data)
            munmap((void *)spool->data, spool->size + API_BODY_PADDING);
        discard_file(spool);
        atomic_fetch_sub(&spool->area->files, 1);
    }
    if (spool->charged)
        atomic_fetch_sub(&spool->area->bytes, spool->charged);
    body_free(&spool->head);
    *spool = (body_spool){.area = spool->area, .is_reply = spool->is_reply};
}
