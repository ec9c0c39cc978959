#include "server/import/archive.h"
#include "api/limits.h"
#include "server/import/member.h"
#include "server/import/output.h"

#include <cpl_string.h>
#include <sys/mman.h>
#include <sys/param.h>

/* Each passes for a File Geodatabase, in case the archive holds one's files with no folder round them. */
#define ARCHIVE_PATH "/vsimem/upload.gdb.zip"
#define FOLDER_PATH "/vsimem/upload.gdb"
/* Every File Geodatabase has this table. */
#define CATALOG_TABLE "a00000001.gdbtable"

static zip_stat_t describe(zip_t *archive, zip_uint64_t index) {
    zip_stat_t member;
    if (zip_stat_index(archive, index, 0, &member) != 0)
        output_fail(FAILURE_DAMAGED, "the ZIP archive is damaged: %s", zip_strerror(archive));
    return member;
}

/* Returns their sum. */
static zip_uint64_t check_sizes(zip_t *archive, zip_uint64_t count, size_t size) {
    unsigned long long limit = MAX(LIMIT_ARCHIVE_BYTES, (unsigned long long)size * LIMIT_ARCHIVE_RATIO);
    zip_uint64_t total = 0;
    for (zip_uint64_t index = 0; index < count; index++) {
        zip_uint64_t inflated = describe(archive, index).size;
        if (inflated > limit - total)
            output_fail(
                FAILURE_OVER_LIMIT,
                "the ZIP archive inflates to more than %llu bytes; the limit is %d times its size, or "
                "%u bytes if that is more",
                limit, LIMIT_ARCHIVE_RATIO, LIMIT_ARCHIVE_BYTES);
        total += inflated;
    }
    return total;
}

/* NULL if there is no room. Huge pages save most of the time that filling it would take. */
static unsigned char *allocate(size_t size) {
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    (void)madvise(block, size, MADV_HUGEPAGE);
    return block;
}

static void mount_member(const char *name, unsigned char *contents, size_t size) {
    const char *path = CPLSPrintf(FOLDER_PATH "/%s", name);
    (void)VSIMkdirRecursive(CPLGetPath(path), 0);
    VSILFILE *file = VSIFileFromMemBuffer(path, contents, size, false);
    if (!file)
        output_fail(FAILURE_DAMAGED, "`%.60s` in the ZIP archive is not a possible path", name);
    (void)VSIFCloseL(file);
}

static void add_if_source(source_list *sources, const char *root, const char *member) {
    char *name = CPLStrdup(member);
    const char *file = CPLGetFilename(name), *extension = CPLGetExtension(name);
    import_format format = IMPORT_SHAPEFILE;
    while (format < IMPORT_FORMAT_COUNT && !EQUAL(extension, import_extension(format)))
        format++;
    /* macOS adds a file of metadata, named so, for each real one. */
    bool is_data = strncmp(file, "._", 2) != 0;
    if (is_data && EQUAL(file, CATALOG_TABLE)) {
        format = IMPORT_GEODATABASE;
        name[file > name ? file - name - 1 : 0] = '\0';
    }
    if (!is_data || format == IMPORT_FORMAT_COUNT) {
        CPLFree(name);
        return;
    }
    const char *path = CPLSPrintf("%s%s%s", root, *name ? "/" : "", name);
    source_list_add(sources, (import_source){format, CPLStrdup(path), .member = *name ? name : NULL});
}

static _Noreturn void refuse_contents(zip_t *archive, zip_uint64_t count) {
    for (zip_uint64_t index = 0; index < count; index++) {
        const char *name = describe(archive, index).name, *extension = CPLGetExtension(name);
        if (EQUAL(extension, "shx") || EQUAL(extension, "dbf"))
            output_fail(FAILURE_DAMAGED, "the ZIP archive has `%.60s`, but lacks the Shapefile's .shp", name);
    }
    output_fail(
        FAILURE_UNSUPPORTED,
        "the ZIP archive holds no .shp, .gdb, .gpkg, .fgb, .topojson, .kml, .gml or .dxf; send GeoJSON, "
        "CSV or an inner archive on its own");
}

source_list archive_list(void *bytes, size_t size, size_t room) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *whole = zip_source_buffer_create(bytes, size, 0, &error);
    zip_t *archive = whole ? zip_open_from_source(whole, ZIP_RDONLY, &error) : NULL;
    if (!archive)
        output_fail(FAILURE_DAMAGED, "the ZIP archive is damaged or cut short: %s",
                    zip_error_code_zip(&error) == ZIP_ER_NOZIP ? "the directory at its end is missing"
                                                               : zip_error_strerror(&error));
    zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(archive, 0),
                 total = check_sizes(archive, count, size);
    unsigned char *next = total <= room ? allocate(total) : NULL;
    const char *root = next ? FOLDER_PATH : "/vsizip/" ARCHIVE_PATH;
    source_list sources = {0};
    for (zip_uint64_t index = 0; index < count; index++) {
        zip_stat_t member = describe(archive, index);
        member_inflate(archive, &member, next);
        char *name = CPLStrdup(member.name);
        for (char *at = name; (at = strchr(at, '\\'));) /* as some tools on Windows write paths */
            *at = '/';
        if (next && *CPLGetFilename(name))
            mount_member(name, next, member.size);
        next = next ? next + member.size : NULL;
        add_if_source(&sources, root, name);
        CPLFree(name);
    }
    if (sources.count == 0)
        refuse_contents(archive, count);
    (void)VSIFCloseL(VSIFileFromMemBuffer(ARCHIVE_PATH, bytes, size, false));
    return sources;
}
