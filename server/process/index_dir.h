/* The folder for segment files and spooled bodies, which --index-dir names. */
#ifndef TRIGON_SERVER_PROCESS_INDEX_DIR_H
#define TRIGON_SERVER_PROCESS_INDEX_DIR_H

#include "server/process/flags.h"

#include <limits.h>

typedef struct {
    char path[PATH_MAX];
    bool is_temporary; /* the system's temporary folder, where nothing may be left behind */
    bool is_writable;
} index_dir;

/* Chooses the folder, creates it and tries a file in it. Logs a failure. Comes after the store has opened,
 * so that a mistake in --store creates nothing. */
void index_dir_open(index_dir *folder, const server_settings *settings);

/* Returns the descriptor of a new file that has no name, or -1 with errno set. Creates the folder if it is
 * missing. Thread-safe. */
int index_dir_create_unlinked(const index_dir *folder);

#endif
