/* Waiting for another request, in spells short enough to notice a cancellation between them. */
#ifndef TRIGON_API_OBJECTS_WAIT_H
#define TRIGON_API_OBJECTS_WAIT_H

#include <pthread.h>
#include <time.h>

#define CANCEL_CHECK_NANOSECONDS 20000000

static inline void wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += CANCEL_CHECK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_timedwait(condition, lock, &until);
}

#endif
