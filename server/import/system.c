#include "server/import/system.h"
#include "server/import/library.h"
#include "server/import/output.h"

#include <cpl_string.h>
#include <ogr_srs_api.h>

/* From here up, PROJ holds two systems to be the same in all but their names. */
#define SURE_MATCH 70
#define ESRI_WEB_MERCATOR 102100

static const char *code_of(OGRSpatialReferenceH system) {
    const char *authority = OSRGetAuthorityName(system, NULL), *code = OSRGetAuthorityCode(system, NULL);
    return authority && code &&
                   (EQUAL(authority, "EPSG") || EQUAL(authority, "ESRI") || EQUAL(authority, "OGC"))
               ? CPLSPrintf("%s:%s", EQUAL(authority, "EPSG") ? "EPSG" : authority, code)
               : NULL;
}

static const char *name_system(OGRSpatialReferenceH system) {
    if (code_of(system))
        return code_of(system);
    int count = 0, *confidences = NULL;
    OGRSpatialReferenceH *matches = OSRFindMatches(system, NULL, &count, &confidences);
    if (count > 0 && confidences[0] >= SURE_MATCH && (count == 1 || confidences[1] < confidences[0]) &&
        code_of(*matches))
        return code_of(*matches);
    char *text = NULL;
    return OSRExportToWktEx(system, &text, (const char *[]){"FORMAT=WKT2", "MULTILINE=NO", NULL}) ==
                   OGRERR_NONE
               ? text
               : NULL;
}

/* GDAL looks a `wkid` up among EPSG's codes alone. */
static OGRSpatialReferenceH find_esri_system(long code) {
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    const char *name = code == ESRI_WEB_MERCATOR ? "EPSG:3857" : CPLSPrintf("ESRI:%ld", code);
    return OSRSetFromUserInput(system, name) == OGRERR_NONE ? system : NULL;
}

void system_write(source_layer layer) {
    const text_clues *clues = &layer.source->clues;
    OGRSpatialReferenceH system = OGR_L_GetSpatialRef(layer.layer);
    if (!system && clues->esri_code > 0)
        system = find_esri_system(clues->esri_code);
    /* A GeoPackage must name a system, and has two that stand for none. */
    const char *title = system ? OSRGetName(system) : NULL;
    if (system && (OSRIsLocal(system) || (title && STARTS_WITH_CI(title, "Undefined"))))
        return;
    const char *name = system ? name_system(system) : NULL;
    bool has_failed = library_take_error() || library_has_failed_in_proj();
    if (!name && (system || has_failed || clues->states_system))
        output_warn(WARNING_UNREADABLE_CRS);
    if (!name)
        return;
    output_begin(RECORD_CRS);
    output_text(name);
    output_end();
}
