/* trigon-import reads one upload with GDAL, for the server. api/formats/import/protocol.h says how they talk.
 */
#include "server/import/archive.h"
#include "server/import/features.h"
#include "server/import/library.h"
#include "server/import/output.h"
#include "server/import/sandbox.h"
#include "server/import/system.h"

#include <cpl_string.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXIT_USAGE 2
/* An archive is inflated into memory if it takes no more than one part in this many of the limit. */
#define ARCHIVE_SHARE 4

static void *map_file(int file, size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        output_fail(FAILURE_OF_READER, "the reader cannot map the file: %s", strerror(errno));
    close(file);
    return bytes;
}

/* Shows bytes to GDAL as a file, and returns its path. */
static const char *mount_file(const char *stem, const char *extension, void *bytes, size_t size) {
    char *path = CPLStrdup(CPLSPrintf("/vsimem/%s.%s", stem, extension));
    (void)VSIFCloseL(VSIFileFromMemBuffer(path, bytes, size, false));
    return path;
}

static void mount_other_parts(const char *shapefile) {
    static const char *const parts[] = {"shx", "SHX", "dbf", "DBF", "prj", "PRJ", "cpg", "CPG"};
    for (size_t index = 0; index < sizeof parts / sizeof *parts; index++) {
        const char *path = CPLResetExtension(shapefile, parts[index]);
        int file = open(path, O_RDONLY | O_CLOEXEC);
        struct stat status;
        if (file < 0 && errno != ENOENT)
            output_fail(FAILURE_OF_READER, "cannot open the .%s: %s", parts[index], strerror(errno));
        if (file >= 0 && fstat(file, &status) == 0 && status.st_size > 0)
            mount_file(CPLGetBasename(shapefile), parts[index], map_file(file, (size_t)status.st_size),
                       (size_t)status.st_size);
    }
}

static source_list list_sources(import_format format, void *bytes, size_t size, size_t memory,
                                const char *shapefile) {
    if (format == IMPORT_ZIP)
        return archive_list(bytes, size, memory / ARCHIVE_SHARE);
    /* GDAL's readers of JSON do not take a byte order mark. */
    if ((format == IMPORT_TOPOJSON || format == IMPORT_ESRI_JSON) && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0) {
        bytes = (char *)bytes + 3;
        size -= 3;
    }
    source_list sources = {0};
    const char *stem = shapefile ? CPLGetBasename(shapefile) : "upload";
    source_list_add(&sources, (import_source){format, mount_file(stem, import_extension(format), bytes, size),
                                              .member = shapefile ? CPLGetFilename(shapefile) : NULL});
    return sources;
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

int main(int count, char **arguments) {
    import_format format = count == ARGUMENT_COUNT ? IMPORT_ZIP : IMPORT_FORMAT_COUNT;
    while (format < IMPORT_FORMAT_COUNT && strcmp(arguments[ARGUMENT_FORMAT], import_extension(format)) != 0)
        format++;
    if (format == IMPORT_FORMAT_COUNT) {
        (void)fputs("trigon-import reads files for trigon, which starts it. It is not run by hand.\n",
                    stderr);
        return EXIT_USAGE;
    }
    size_t size = strtoull(arguments[ARGUMENT_SIZE], NULL, 10);
    size_t memory = strtoull(arguments[ARGUMENT_MEMORY], NULL, 10);
    const char *shapefile = unless_empty(arguments[ARGUMENT_PATH]);
    void *bytes = map_file(STDIN_FILENO, size);
    library_start();
    if (shapefile)
        mount_other_parts(shapefile);
    sandbox_limit(memory);
    sandbox_seal();
    source_list sources = list_sources(format, bytes, size, memory, shapefile);
    source_layer layer = layers_choose(sources, unless_empty(arguments[ARGUMENT_LAYER]));
    system_write(layer);
    features_write(layer);
    output_finish();
}
