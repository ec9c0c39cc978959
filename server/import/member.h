/* One member of a ZIP archive. */
#ifndef TRIGON_SERVER_IMPORT_MEMBER_H
#define TRIGON_SERVER_IMPORT_MEMBER_H

#include <zip.h>

/* Inflates a member, and checks its size and its checksum. With no `contents`, which otherwise has room for
 * the size that is declared, the bytes are only checked. */
void member_inflate(zip_t *archive, const zip_stat_t *member, unsigned char *contents);

#endif
