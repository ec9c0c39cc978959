/* What the server and trigon-import say to each other.
 *
 * The program gets the file as its standard input, and the arguments below. It writes records to its standard
 * output, each a record_header and then `size` bytes. The last is RECORD_END or RECORD_FAILURE. */
#ifndef TRIGON_API_IMPORT_PROTOCOL_H
#define TRIGON_API_IMPORT_PROTOCOL_H

#include <stdint.h>

enum {
    ARGUMENT_FORMAT = 1, /* one of the extensions below */
    ARGUMENT_SIZE,       /* of the file, which may be followed by padding */
    ARGUMENT_MEMORY,     /* the most that the program may allocate */
    ARGUMENT_LAYER,      /* `source_layer`; may be empty */
    ARGUMENT_PATH,       /* of an operator's .shp, whose other parts lie beside it; else empty */
    ARGUMENT_COUNT
};

/* Each format's name in the code, its extension, and what messages call it. */
#define IMPORT_FORMATS(X)                                                                                    \
    X(IMPORT_ZIP, "zip", "ZIP archive")                                                                      \
    X(IMPORT_SHAPEFILE, "shp", "Shapefile")                                                                  \
    X(IMPORT_GEODATABASE, "gdb", "File Geodatabase")                                                         \
    X(IMPORT_GEOPACKAGE, "gpkg", "GeoPackage")                                                               \
    X(IMPORT_FLATGEOBUF, "fgb", "FlatGeobuf file")                                                           \
    X(IMPORT_TOPOJSON, "topojson", "TopoJSON file")                                                          \
    X(IMPORT_ESRI_JSON, "esrijson", "Esri JSON file")                                                        \
    X(IMPORT_KML, "kml", "KML file")                                                                         \
    X(IMPORT_GML, "gml", "GML file")                                                                         \
    X(IMPORT_DXF, "dxf", "DXF file")

typedef enum import_format {
#define IMPORT_NAME(name, extension, noun) name,
    IMPORT_FORMATS(IMPORT_NAME)
#undef IMPORT_NAME
    IMPORT_FORMAT_COUNT
} import_format;

static inline const char *import_extension(import_format format) {
#define IMPORT_EXTENSION(name, extension, noun) extension,
    return (const char *[]){IMPORT_FORMATS(IMPORT_EXTENSION)}[format];
}

static inline const char *import_noun(import_format format) {
#define IMPORT_NOUN(name, extension, noun) noun,
    return (const char *[]){IMPORT_FORMATS(IMPORT_NOUN)}[format];
}

typedef enum record_kind {
    RECORD_CRS = 'C', /* before any feature: a code such as EPSG:2263, or WKT */
    /* The id and the properties as JSON, and the geometry as hexadecimal WKB. Each may be empty, and is
     * followed by a zero byte. */
    RECORD_FEATURE = 'F',
    RECORD_WARNING = 'W', /* one byte, an import_warning */
    RECORD_FAILURE = 'X', /* one byte, an import_failure, and then a message */
    RECORD_END = 'E',
} record_kind;

typedef struct record_header {
    uint32_t kind, size;
} record_header;

typedef enum import_failure {
    FAILURE_DAMAGED,
    FAILURE_UNSUPPORTED,
    FAILURE_UNUSABLE,
    FAILURE_OVER_LIMIT,
    FAILURE_OF_READER,
    FAILURE_COUNT
} import_failure;

typedef enum import_warning {
    WARNING_UNKNOWN_ENCODING,
    WARNING_UNREADABLE_CRS,
    WARNING_PARTIAL_FILE,
    WARNING_IRREGULAR_FILE,
    WARNING_COUNT
} import_warning;

#endif
