/* One data set of the upload: the file itself, or a member of an archive. */
#ifndef TRIGON_SERVER_IMPORT_SOURCE_H
#define TRIGON_SERVER_IMPORT_SOURCE_H

#include "server/import/clues.h"

#include <gdal.h>
#include <stdbool.h>

typedef struct import_source {
    import_format format;
    const char *path;    /* in GDAL's virtual file system */
    const char *member;  /* its name in the archive; or NULL */
    GDALDatasetH opened; /* NULL until source_open */
    bool *is_logical;    /* of a Shapefile, for each field; else NULL */
    text_clues clues;
} import_source;

typedef struct source_list {
    import_source *items;
    size_t count;
} source_list;

void source_list_add(source_list *list, import_source source);

/* Opens a source, having checked for the kinds of damage that GDAL passes over. */
void source_open(import_source *source);
/* Fails if GDAL has reported an error. `feature` counts from 0, and is negative before the first. */
void source_check(const import_source *source, long long feature);
_Noreturn void source_fail(const import_source *source, const char *cause);

#endif
