#include "api/catalog/segments/files.h"
#include "api/base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define PAGES_AT_ONCE 4096

typedef struct {
    char text[PATH_MAX];
} file_path;

static file_path path_of(const char *folder, const char *name) {
    file_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

/* The mapping keeps the open file, and so its lock, after the descriptor is closed. */
static text_span map(int file, int flags) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return (text_span){0};
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED | flags, file, 0);
    return data == MAP_FAILED ? (text_span){0} : (text_span){data, (size_t)status.st_size};
}

static bool write_parts(int file, const text_span *parts, size_t count) {
    for (const text_span *part = parts; part < parts + count; part++)
        for (size_t done = 0; done < part->size;) {
            ssize_t written = write(file, part->data + done, part->size - done);
            if (written < 0 && errno != EINTR)
                return false;
            done += (size_t)MAX(written, 0);
        }
    return true;
}

/* Nothing is flushed to the disk: a file that a crash leaves incomplete fails its checksum. */
trigon_status files_write(trigon_context *context, const char *folder, const char *name,
                          const text_span *parts, size_t count, text_span *mapping) {
    file_path aside = path_of(folder, "new-XXXXXX" FILE_SUFFIX);
    (void)mkdir(folder, 0777); /* it is a cache, so someone may have removed it */
    int file = mkostemps(aside.text, sizeof FILE_SUFFIX - 1, O_CLOEXEC);
    *mapping = (text_span){0};
    if (file >= 0) {
        (void)flock(file, LOCK_SH | LOCK_NB);
        if (write_parts(file, parts, count))
            *mapping = map(file, 0);
    }
    int error = errno;
    if (file >= 0) {
        if (!mapping->data || !name || rename(aside.text, path_of(folder, name).text) != 0)
            (void)unlink(aside.text);
        close(file);
    }
    if (mapping->data)
        return TRIGON_OK;
    if (error == ENOSPC || error == EDQUOT || error == EFBIG)
        return REFUSE(context, PROBLEM_STORE_FULL, NULL, "the disk of --index-dir is full");
    return REFUSE(context, PROBLEM_STORE_FAILED, NULL,
                  "a file in --index-dir cannot be written and mapped: %s", strerror(error));
}

text_span files_map(const char *folder, const char *name) {
    int file = open(path_of(folder, name).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (text_span){0};
    (void)flock(file, LOCK_SH | LOCK_NB);
    text_span mapping = map(file, MAP_POPULATE);
    close(file);
    return mapping;
}

void files_unmap(text_span mapping) {
    if (mapping.data)
        munmap((void *)mapping.data, mapping.size);
}

bool files_are_resident(text_span mapping) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t start = 0; start < mapping.size; start += PAGES_AT_ONCE * page) {
        unsigned char pages[PAGES_AT_ONCE];
        size_t size = MIN(mapping.size - start, PAGES_AT_ONCE * page);
        if (mincore((void *)(mapping.data + start), size, pages) != 0)
            return false;
        for (size_t index = 0; index < howmany(size, page); index++)
            if (!(pages[index] & 1))
                return false;
    }
    return true;
}

void files_remove(const char *folder, const char *name) {
    file_path path = path_of(folder, name);
    int file = open(path.text, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (file < 0)
        return;
    if (flock(file, LOCK_EX | LOCK_NB) == 0)
        (void)unlink(path.text);
    close(file);
}

void files_remove_all(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *suffix = strrchr(entry->d_name, '.');
        if (suffix && strcmp(suffix, FILE_SUFFIX) == 0)
            files_remove(folder, entry->d_name);
    }
    closedir(listing);
}
