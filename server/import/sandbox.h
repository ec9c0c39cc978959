/* What the kernel holds the program to. */
#ifndef TRIGON_SERVER_IMPORT_SANDBOX_H
#define TRIGON_SERVER_IMPORT_SANDBOX_H

#include <stddef.h>

/* Ties the program's life to the thread that started it, and limits what it may allocate. */
void sandbox_limit(size_t memory);
/* From here on the program can compute, and use the descriptors that it has. It cannot open a file or a
 * socket, start a program or signal another. So this comes after all that it needs is loaded, and before it
 * looks at the upload. */
void sandbox_seal(void);

#endif
