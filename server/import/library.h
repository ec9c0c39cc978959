/* Setting GDAL up, and hearing of its errors. */
#ifndef TRIGON_SERVER_IMPORT_LIBRARY_H
#define TRIGON_SERVER_IMPORT_LIBRARY_H

#include "api/formats/import/protocol.h"

#include <stdbool.h>

/* Registers the drivers of our formats alone, and loads what GDAL would otherwise open when it first needs
 * it. */
void library_start(void);
/* GDAL's name for a format's driver. */
const char *library_driver(import_format format);
/* GDAL's first error since the last call, or NULL. Many of its readers report one and then go on. */
const char *library_take_error(void);
/* Errors of PROJ are kept apart, since they concern only the coordinate system. */
bool library_has_failed_in_proj(void);

#endif
