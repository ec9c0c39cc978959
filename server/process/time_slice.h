/* Since Linux 6.12, a thread that wakes takes the processor at once from one with a longer time slice, and
 * otherwise waits some milliseconds. So threads on long jobs ask for a long one. Their share of the processor
 * stays the same, and older kernels ignore the request. */
#ifndef TRIGON_SERVER_PROCESS_TIME_SLICE_H
#define TRIGON_SERVER_PROCESS_TIME_SLICE_H

#include <stdbool.h>

/* Sets the calling thread's time slice to a long one, or to the system's default. */
void time_slice_set(bool is_long);

#endif
