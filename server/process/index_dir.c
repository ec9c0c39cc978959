#include "server/process/index_dir.h"
#include "server/process/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_TEMPLATE "/trigon-spool-XXXXXX"

/* Creates each folder on the way to a file. Returns false, with errno set, if one is still missing. */
static bool create_parents(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists)
            return false;
    }
    return true;
}

/* O_TMPFILE would save the unlink, but NFS and some container file systems lack it. */
int index_dir_create_unlinked(const index_dir *folder) {
    char path[sizeof folder->path + sizeof FILE_TEMPLATE];
    (void)snprintf(path, sizeof path, "%s" FILE_TEMPLATE, folder->path);
    int file = create_parents(path) ? mkostemp(path, O_CLOEXEC) : -1;
    if (file >= 0)
        unlink(path);
    return file;
}

static bool names_a_file(const char *store) {
    return strcmp(store, ":memory:") != 0 && !strstr(store, "://");
}

static void choose_path(index_dir *folder, const server_settings *settings) {
    const char *path = settings->index_dir, *suffix = "";
    if (!path && names_a_file(settings->store)) {
        path = settings->store;
        suffix = "-segments";
    } else if (!path) {
        const char *variable = getenv("TMPDIR");
        path = variable && *variable ? variable : "/tmp";
        folder->is_temporary = true;
    }
    /* A path that is cut short here leaves no room for a file's name, so it proves unwritable. */
    (void)snprintf(folder->path, sizeof folder->path, "%s%s", path, suffix);
}

void index_dir_open(index_dir *folder, const server_settings *settings) {
    *folder = (index_dir){0};
    choose_path(folder, settings);
    int file = index_dir_create_unlinked(folder);
    folder->is_writable = file >= 0;
    if (folder->is_writable) {
        close(file);
        return;
    }
    const char *cause = strerror(errno);
    log_error("cannot write to --index-dir; segments and bodies stay in memory",
              json_pack("{s:o,s:o}", "index_dir", log_text(folder->path), "cause", log_text(cause)));
}
