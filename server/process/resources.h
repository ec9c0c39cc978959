/* How much of the machine this process may use. */
#ifndef TRIGON_SERVER_PROCESS_RESOURCES_H
#define TRIGON_SERVER_PROCESS_RESOURCES_H

#include <stddef.h>

/* The CPUs in the affinity mask, or the cgroup's quota rounded up if that is less. At least 1. */
size_t resources_cpus(void);
/* The machine's memory in bytes, or the cgroup's limit if that is less. */
size_t resources_memory(void);
/* Raises the limit on open files as far as is allowed, and returns it. */
size_t resources_claim_files(void);

#endif
