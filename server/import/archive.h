/* A ZIP archive. GDAL could read its members unaided, but would not notice all damage. */
#ifndef TRIGON_SERVER_IMPORT_ARCHIVE_H
#define TRIGON_SERVER_IMPORT_ARCHIVE_H

#include "server/import/source.h"

/* Checks the size and the checksum of every member, and lists the data sets, of which there is at least one.
 * If the members fit in `room` bytes they are kept. Otherwise GDAL inflates them again as it reads. */
source_list archive_list(void *bytes, size_t size, size_t room);

#endif
