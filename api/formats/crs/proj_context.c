#include "api/formats/crs/proj_context.h"
#include "api/base/lane.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char data_folders[4 * PATH_MAX]; /* with colons between them */

static void find_data_folders(void) {
    (void)snprintf(data_folders, sizeof data_folders, "%s", proj_info().searchpath);
}

/* A client's definition of a system may name any file as a grid. */
static bool is_data_file(const char *path) {
    for (const char *folder = data_folders; *folder; folder += *folder == ':') {
        size_t size = strcspn(folder, ":");
        if (size > 0 && strncmp(path, folder, size) == 0 && path[size] == '/' && !strstr(path + size, ".."))
            return true;
        folder += size;
    }
    return false;
}

// NOLINTBEGIN(misc-unused-parameters): PROJ fixes these signatures
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static PROJ_FILE_HANDLE *file_open(PJ_CONTEXT *proj, const char *path, PROJ_OPEN_ACCESS access, void *data) {
    bool is_allowed = access == PROJ_OPEN_ACCESS_READ_ONLY && is_data_file(path);
    return is_allowed ? (PROJ_FILE_HANDLE *)fopen(path, "rbe") : NULL;
}

static size_t file_read(PJ_CONTEXT *proj, PROJ_FILE_HANDLE *file, void *buffer, size_t size, void *data) {
    return fread(buffer, 1, size, (FILE *)file);
}

static size_t file_write(PJ_CONTEXT *proj, PROJ_FILE_HANDLE *file, const void *buffer, size_t size,
                         void *data) {
    return 0;
}

static int file_seek(PJ_CONTEXT *proj, PROJ_FILE_HANDLE *file, long long offset, int whence, void *data) {
    return fseeko((FILE *)file, offset, whence) == 0;
}

static unsigned long long file_tell(PJ_CONTEXT *proj, PROJ_FILE_HANDLE *file, void *data) {
    return (unsigned long long)ftello((FILE *)file);
}

static void file_close(PJ_CONTEXT *proj, PROJ_FILE_HANDLE *file, void *data) {
    (void)fclose((FILE *)file);
}

static int file_exists(PJ_CONTEXT *proj, const char *path, void *data) {
    return is_data_file(path) && access(path, F_OK) == 0;
}

static int refuse_change(PJ_CONTEXT *proj, const char *path, void *data) {
    return false;
}

static int refuse_rename(PJ_CONTEXT *proj, const char *path, const char *new_path, void *data) {
    return false;
}

static void drop_message(void *data, int level, const char *message) {
}

#pragma GCC diagnostic pop
// NOLINTEND(misc-unused-parameters)

trigon_status confined_proj_create(trigon_context *context, PJ_CONTEXT **created) {
    static const PROJ_FILE_API files = {
        1,          file_open,   file_read,     file_write,    file_seek,    file_tell,
        file_close, file_exists, refuse_change, refuse_change, refuse_rename};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    TRY(lane_allow_wait(context));
    pthread_once(&once, find_data_folders);
    *created = proj_context_create();
    if (!*created)
        return CONTEXT_FAIL(context, TRIGON_NO_MEMORY, "PROJ has no memory");
    proj_log_func(*created, NULL, drop_message);
    proj_context_set_fileapi(*created, &files, NULL);
    proj_context_set_enable_network(*created, false);
    return TRIGON_OK;
}
