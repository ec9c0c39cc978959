#include "server/import/source.h"
#include "server/import/library.h"
#include "server/import/output.h"

#include <cpl_string.h>
#include <endian.h>
#include <errno.h>

#define SHX_HEADER_BYTES 100
#define SHX_RECORD_BYTES 8
#define DBF_BLOCK_BYTES 32 /* of the file's header, and of each field's */
#define DBF_TYPE_OFFSET 11
#define DXF_TAIL_BYTES 256

void source_list_add(source_list *list, import_source source) {
    list->items = CPLRealloc(list->items, (list->count + 1) * sizeof source);
    list->items[list->count++] = source;
}

void source_fail(const import_source *source, const char *cause) {
    output_fail(FAILURE_DAMAGED, "the %s%s is damaged or cut short: %s", import_noun(source->format),
                source->member ? CPLSPrintf(" `%.40s`", source->member) : "", cause);
}

void source_check(const import_source *source, long long feature) {
    const char *error = library_take_error();
    if (error)
        source_fail(source, feature < 0 ? error : CPLSPrintf("feature %lld: %s", feature, error));
}

static uint64_t size_of(const char *path) {
    VSIStatBufL status;
    return VSIStatL(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static void read_at(const import_source *source, const char *path, uint64_t offset, void *bytes,
                    size_t size) {
    VSILFILE *file = VSIFOpenL(path, "rb");
    if (!file || VSIFSeekL(file, offset, SEEK_SET) != 0 || VSIFReadL(bytes, 1, size, file) != size)
        source_fail(source, CPLSPrintf("the .%s ends within its header", CPLGetExtension(path)));
    (void)VSIFCloseL(file);
}

/* The path of a Shapefile's part, or NULL. As in GDAL, the extension is all in lower case or all in upper. */
static const char *find_part(const import_source *source, const char *lower, const char *upper) {
    VSIStatBufL status;
    for (const char *const *extension = (const char *[]){lower, upper, NULL}; *extension; extension++) {
        const char *path = CPLResetExtension(source->path, *extension);
        if (VSIStatL(path, &status) == 0)
            return CPLStrdup(path);
    }
    return NULL;
}

/* GDAL reads as many features as the .shx lists, whatever the .dbf holds. Before release 3.9 it also takes a
 * logical field for text. */
static void check_shapefile(import_source *source) {
    const char *index = find_part(source, "shx", "SHX"), *table = find_part(source, "dbf", "DBF");
    if (!index || !table)
        output_fail(FAILURE_DAMAGED,
                    "the Shapefile `%.60s` lacks its %s; it needs the .shp, .shx and .dbf together, and the "
                    ".prj and .cpg if it has them",
                    source->member,
                    index   ? ".dbf"
                    : table ? ".shx"
                            : ".shx and .dbf");
    source->clues.states_system = find_part(source, "prj", "PRJ");
    struct {
        uint32_t date, records;
        uint16_t header_bytes, record_bytes;
    } head;
    read_at(source, table, 0, &head, sizeof head);
    read_at(source, index, 0, (char[SHX_HEADER_BYTES]){0}, SHX_HEADER_BYTES);
    unsigned long long shapes = (size_of(index) - SHX_HEADER_BYTES) / SHX_RECORD_BYTES;
    if (shapes != le32toh(head.records))
        source_fail(source, CPLSPrintf("the .shx lists %llu shapes, but the .dbf has %u records", shapes,
                                       le32toh(head.records)));
    static char header[UINT16_MAX + 1];
    size_t blocks = le16toh(head.header_bytes) / DBF_BLOCK_BYTES;
    read_at(source, table, 0, header, le16toh(head.header_bytes));
    source->is_logical = CPLCalloc(sizeof header / DBF_BLOCK_BYTES, sizeof(bool));
    for (size_t block = 1; block < blocks; block++)
        source->is_logical[block - 1] = header[block * DBF_BLOCK_BYTES + DBF_TYPE_OFFSET] == 'L';
}

/* SQLite reads a last page that is cut short as if zeros followed. */
static void check_geopackage(const import_source *source) {
    struct {
        char magic[16];
        uint16_t page_bytes; /* 1 stands for 65,536 */
        char others[6];
        uint32_t change, pages;
    } head;
    read_at(source, source->path, 0, &head, sizeof head);
    unsigned long long page_bytes = be16toh(head.page_bytes) == 1 ? 1U << 16 : be16toh(head.page_bytes);
    unsigned long long expected = page_bytes * be32toh(head.pages), size = size_of(source->path);
    if (size < expected)
        source_fail(source, CPLSPrintf("it has %llu of its %llu bytes", size, expected));
}

static void check_dxf(const import_source *source) {
    char tail[DXF_TAIL_BYTES];
    uint64_t size = size_of(source->path), count = size < sizeof tail ? size : sizeof tail;
    read_at(source, source->path, size - count, tail, count);
    if (!memmem(tail, count, "EOF", 3))
        source_fail(source, "it does not end with EOF");
}

static const char *const *options_of(import_format format) {
    static const char *const shapefile[] = {"ADJUST_TYPE=YES", NULL}; /* keeps integers of 19 digits */
    static const char *const gml[] = {"WRITE_GFS=NO", "DOWNLOAD_SCHEMA=NO", NULL};
    static const char *const geopackage[] = {"IMMUTABLE=YES", NULL}; /* it may be in WAL mode */
    return format == IMPORT_SHAPEFILE    ? shapefile
           : format == IMPORT_GML        ? gml
           : format == IMPORT_GEOPACKAGE ? geopackage
                                         : NULL;
}

void source_open(import_source *source) {
    if (source->opened)
        return;
    const char *driver = library_driver(source->format), *path = source->path;
    if (!GDALGetDriverByName(driver))
        output_fail(FAILURE_UNSUPPORTED, "the server's GDAL lacks the driver %s", driver);
    source->clues = clues_find(source->format, path);
    if (source->clues.is_one_page)
        output_warn(WARNING_PARTIAL_FILE);
    /* With no schema GDAL guesses the fields' types, and would make a number of a postcode. */
    CPLSetConfigOption("GML_FIELDTYPES", source->clues.has_leading_zero ? "ALWAYS_STRING" : NULL);
    if (source->format == IMPORT_SHAPEFILE)
        check_shapefile(source);
    else if (source->format == IMPORT_GEOPACKAGE)
        check_geopackage(source);
    else if (source->format == IMPORT_DXF)
        check_dxf(source);
    else if (source->format == IMPORT_TOPOJSON || source->format == IMPORT_ESRI_JSON)
        path = CPLStrdup(CPLSPrintf("%s:%s", driver, path)); /* GDAL would judge by the first lines alone */
    errno = 0;
    source->opened = GDALOpenEx(path, GDAL_OF_VECTOR | GDAL_OF_READONLY, (const char *[]){driver, NULL},
                                options_of(source->format), NULL);
    source_check(source, -1);
    if (!source->opened)
        output_fail(FAILURE_DAMAGED, "the file begins as a %s does, but no features can be read from it",
                    import_noun(source->format));
}
