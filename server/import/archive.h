/* A ZIP archive. GDAL reads its members in place, but does not notice all damage, so libzip checks it first.
 */
#ifndef TRIGON_SERVER_IMPORT_ARCHIVE_H
#define TRIGON_SERVER_IMPORT_ARCHIVE_H

#include "server/import/source.h"

/* Checks the size and the checksum of every member, and lists the data sets, of which there is at least one.
 */
source_list archive_list(void *bytes, size_t size);

#endif
