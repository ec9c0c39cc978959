#include "server/import/library.h"
#include "server/import/output.h"

#include <cpl_string.h>
#include <errno.h>
#include <gdal.h>
#include <iconv.h>
#include <ogr_srs_api.h>

static const char *const drivers[IMPORT_FORMAT_COUNT] = {
    [IMPORT_SHAPEFILE] = "ESRI Shapefile",
    [IMPORT_GEODATABASE] = "OpenFileGDB",
    [IMPORT_GEOPACKAGE] = "GPKG",
    [IMPORT_FLATGEOBUF] = "FlatGeobuf",
    [IMPORT_TOPOJSON] = "TopoJSON",
    [IMPORT_ESRI_JSON] = "ESRIJSON",
    [IMPORT_KML] = "LIBKML",
    [IMPORT_GML] = "GML",
    [IMPORT_DXF] = "DXF",
};

static const char *const settings[][2] = {
    {"GDAL_DRIVER_PATH", "disable"},   {"GDAL_PYTHON_DRIVER_PATH", "disable"},
    {"GDAL_PAM_ENABLED", "NO"},        {"GDAL_NUM_THREADS", "1"},
    {"GML_DOWNLOAD_WFS_SCHEMA", "NO"}, {"GML_SKIP_RESOLVE_ELEMS", "ALL"},
    {"LIBKML_EXTERNAL_STYLE", "NO"},   {"OGR_SQLITE_PRAGMA", "temp_store=MEMORY"},
    {"OGR_GEOJSON_MAX_OBJ_SIZE", "0"}, {"SPATIALITE_LOAD", "NO"},
};

/* The C library keeps each encoding in a file of its own. These are the ones that a .cpg, a .dbf's language
 * driver or a DXF's code page may name. */
static const char *const encodings[] = {
    "CP437",       "CP737",       "CP775",       "CP850",      "CP852",       "CP855",       "CP857",
    "CP860",       "CP861",       "CP862",       "CP863",      "CP864",       "CP865",       "CP866",
    "CP869",       "CP874",       "CP932",       "CP936",      "CP949",       "CP950",       "CP1250",
    "CP1251",      "CP1252",      "CP1253",      "CP1254",     "CP1255",      "CP1256",      "CP1257",
    "CP1258",      "CP10007",     "ISO-8859-1",  "ISO-8859-2", "ISO-8859-3",  "ISO-8859-4",  "ISO-8859-5",
    "ISO-8859-6",  "ISO-8859-7",  "ISO-8859-8",  "ISO-8859-9", "ISO-8859-10", "ISO-8859-11", "ISO-8859-13",
    "ISO-8859-14", "ISO-8859-15", "ISO-8859-16", "KOI8-R",     "KOI8-U",      "MACINTOSH",   "TIS-620",
    "GB2312",      "GB18030",     "EUC-JP",      "EUC-KR",     "SHIFT_JIS",   "UTF-16LE",    "UTF-32LE",
};

static char first_error[300];
static bool has_error, has_failed_in_proj;

/* Messages name the files in memory that stand for the upload. The client knows only an archive's members. */
static void remove_all(char *text, const char *unwanted) {
    for (char *found; (found = strstr(text, unwanted));)
        memmove(found, found + strlen(unwanted), strlen(found + strlen(unwanted)) + 1);
}

static void hear(CPLErr level, CPLErrorNum number, const char *message) {
    if (level >= CE_Failure && (number == CPLE_OutOfMemory || errno == ENOMEM))
        output_fail_for_memory();
    if (level == CE_Fatal)
        output_fail(FAILURE_OF_READER, "the reader gave up: %s", message);
    if (level < CE_Warning)
        return;
    if (strncmp(message, "PROJ", 4) == 0) {
        has_failed_in_proj = true;
    } else if (level == CE_Warning) {
        output_warn(WARNING_IRREGULAR_FILE);
    } else if (!has_error) {
        has_error = true;
        CPLStrlcpy(first_error, message, sizeof first_error);
        remove_all(first_error, "/vsizip//vsimem/upload.gdb.zip/");
        remove_all(first_error, "/vsimem/upload.gdb/");
        remove_all(first_error, "/vsimem/");
    }
}

const char *library_take_error(void) {
    bool had_error = has_error;
    has_error = false;
    return had_error ? first_error : NULL;
}

bool library_has_failed_in_proj(void) {
    return has_failed_in_proj;
}

const char *library_driver(import_format format) {
    return drivers[format];
}

static bool is_listed(GDALDriverH driver) {
    for (size_t format = 0; format < IMPORT_FORMAT_COUNT; format++)
        if (drivers[format] && strcmp(drivers[format], GDALGetDriverShortName(driver)) == 0)
            return true;
    return false;
}

void library_start(void) {
    for (size_t index = 0; index < sizeof settings / sizeof *settings; index++)
        CPLSetConfigOption(settings[index][0], settings[index][1]);
    GDALAllRegister();
    for (int index = GDALGetDriverCount(); index-- > 0;)
        if (!is_listed(GDALGetDriver(index)))
            GDALDeregisterDriver(GDALGetDriver(index));
    /* A converter that stays open keeps its file loaded, and a first look-up opens PROJ's database for good.
     */
    for (size_t index = 0; index < sizeof encodings / sizeof *encodings; index++)
        (void)iconv_open("UTF-8", encodings[index]);
    OSRSetPROJEnableNetwork(false);
    if (OSRImportFromEPSG(OSRNewSpatialReference(NULL), 4326) != OGRERR_NONE)
        output_fail(FAILURE_OF_READER, "the reader cannot start: %s", CPLGetLastErrorMsg());
    CPLSetErrorHandler(hear);
}
