/* A feature's attributes, written to the open record as JSON. */
#ifndef TRIGON_SERVER_IMPORT_VALUES_H
#define TRIGON_SERVER_IMPORT_VALUES_H

#include <ogr_api.h>

/* GDAL has recoded any text whose encoding the file declares. Other text that is not UTF-8 is taken for
 * Windows-1252, with a warning. */
void values_write_text(const char *text);
void values_write_integer(long long value);
/* The field must be set, and not null. */
void values_write_field(OGRFeatureH feature, int field, OGRFieldType type, OGRFieldSubType subtype);

#endif
