/* Read-only mappings of files in the folder of segments. Several processes may share the folder: each holds a
 * shared lock on a file for as long as it maps it, and removes only files that it can lock for itself. */
#ifndef TRIGON_API_SEGMENTS_FILES_H
#define TRIGON_API_SEGMENTS_FILES_H

#include "api/base/text.h"

/* Only files whose names end so are ever removed. */
#define FILE_SUFFIX ".segment"

/* Writes the parts end to end and maps them. The file is written aside and then renamed to `name`, or removed
 * if that is NULL. A failure is PROBLEM_STORE_FULL or PROBLEM_STORE_FAILED. */
trigon_status files_write(trigon_context *context, const char *folder, const char *name,
                          const text_span *parts, size_t count, text_span *mapping);
/* Maps a file and reads it in. Absent if that cannot be done. */
text_span files_map(const char *folder, const char *name);
/* An absent mapping is fine. */
void files_unmap(text_span mapping);
/* Whether every page is in memory. */
bool files_are_resident(text_span mapping);

/* Each leaves alone what any process maps. */
void files_remove(const char *folder, const char *name);
void files_remove_all(const char *folder);

#endif
