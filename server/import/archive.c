#include "server/import/archive.h"
#include "api/limits.h"
#include "server/import/output.h"

#include <cpl_string.h>
#include <sys/param.h>
#include <zip.h>

/* So named, it passes for a File Geodatabase if it holds one's files with no folder round them. */
#define ARCHIVE_PATH "/vsimem/upload.gdb.zip"
/* Every File Geodatabase has this table. */
#define CATALOG_TABLE "a00000001.gdbtable"

static _Noreturn void refuse_member(const zip_stat_t *member, const char *cause) {
    output_fail(FAILURE_DAMAGED, "`%.60s` in the ZIP archive is damaged: %s", member->name, cause);
}

static zip_stat_t describe(zip_t *archive, zip_uint64_t index) {
    zip_stat_t member;
    if (zip_stat_index(archive, index, 0, &member) != 0)
        output_fail(FAILURE_DAMAGED, "the ZIP archive is damaged: %s", zip_strerror(archive));
    return member;
}

static void check_sizes(zip_t *archive, zip_uint64_t count, size_t size) {
    unsigned long long limit = MAX(LIMIT_ARCHIVE_BYTES, (unsigned long long)size * LIMIT_ARCHIVE_RATIO);
    for (zip_uint64_t index = 0, total = 0; index < count; index++) {
        zip_uint64_t inflated = describe(archive, index).size;
        if (inflated > limit - total)
            output_fail(
                FAILURE_OVER_LIMIT,
                "the ZIP archive inflates to more than %llu bytes; the limit is %d times its size, or "
                "%u bytes if that is more",
                limit, LIMIT_ARCHIVE_RATIO, LIMIT_ARCHIVE_BYTES);
        total += inflated;
    }
}

static void check_contents(zip_t *archive, const zip_stat_t *member) {
    if (member->encryption_method != ZIP_EM_NONE)
        output_fail(FAILURE_UNSUPPORTED, "`%.60s` in the ZIP archive needs a password", member->name);
    if (member->comp_method != ZIP_CM_STORE && member->comp_method != ZIP_CM_DEFLATE)
        output_fail(FAILURE_UNSUPPORTED,
                    "`%.60s` in the ZIP archive is compressed by method %u; zip it again with plain Deflate",
                    member->name, member->comp_method);
    zip_file_t *file = zip_fopen_index(archive, member->index, 0);
    if (!file)
        refuse_member(member, zip_strerror(archive));
    static char piece[256 << 10];
    zip_uint64_t total = 0;
    for (zip_int64_t count; (count = zip_fread(file, piece, sizeof piece)) != 0;) {
        if (count < 0)
            refuse_member(member, zip_file_strerror(file));
        if ((total += (zip_uint64_t)count) > member->size)
            refuse_member(member, "it inflates past the size that it declares");
    }
    zip_fclose(file);
}

static void add_if_source(source_list *sources, const char *stored_name) {
    char *name = CPLStrdup(stored_name);
    for (char *at = name; (at = strchr(at, '\\'));)
        *at = '/';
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
    const char *path = CPLSPrintf("/vsizip/" ARCHIVE_PATH "%s%s", *name ? "/" : "", name);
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

source_list archive_list(void *bytes, size_t size) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *whole = zip_source_buffer_create(bytes, size, 0, &error);
    zip_t *archive = whole ? zip_open_from_source(whole, ZIP_RDONLY, &error) : NULL;
    if (!archive)
        output_fail(FAILURE_DAMAGED, "the ZIP archive is damaged or cut short: %s",
                    zip_error_code_zip(&error) == ZIP_ER_NOZIP ? "the directory at its end is missing"
                                                               : zip_error_strerror(&error));
    zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(archive, 0);
    check_sizes(archive, count, size);
    source_list sources = {0};
    for (zip_uint64_t index = 0; index < count; index++) {
        zip_stat_t member = describe(archive, index);
        check_contents(archive, &member);
        add_if_source(&sources, member.name);
    }
    if (sources.count == 0)
        refuse_contents(archive, count);
    (void)VSIFCloseL(VSIFileFromMemBuffer(ARCHIVE_PATH, bytes, size, false));
    return sources;
}
