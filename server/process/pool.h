/* The threads that run jobs, and the slots that bound how many of them compute at length. A slot is what the
 * flags and the metrics call a compute thread. A job may start without one, and take and give back one as it
 * goes, so a job that waits or is short keeps no other from computing. Thread-safe. */
#ifndef TRIGON_SERVER_PROCESS_POOL_H
#define TRIGON_SERVER_PROCESS_POOL_H

#include "api/base/lane.h"

#include <pthread.h>
#include <sys/queue.h>

/* The most jobs that may have a thread but no slot before another such job is refused. */
#define POOL_MOST_SLOTLESS 1024

typedef struct worker_pool worker_pool;

/* Starts as zeros, apart from the two callbacks and `data`. */
typedef struct pool_job {
    lane_scheduler scheduler; /* set by the pool, for the job's lane */
    void (*run)(struct pool_job *job);
    /* Comes last, on any thread, also if `run` was never called. It must not call the pool. */
    void (*finish)(struct pool_job *job);
    void *data;
    uint64_t waited;  /* nanoseconds in the queue */
    bool was_refused; /* the queue was full when it needed a slot, or no thread could be started */
    /* The rest is the pool's. */
    worker_pool *pool;
    TAILQ_ENTRY(pool_job) link;
    struct pool_worker *worker;
    uint64_t arrival, queued_at;
    bool is_queued, has_slot, was_admitted, is_cancelled;
} pool_job;

struct worker_pool {
    size_t threads, job_limit;
    _Atomic size_t jobs;  /* those that have a slot or wait for one */
    pthread_mutex_t lock; /* guards what follows, and changes to `jobs` */
    pthread_cond_t helper_left, worker_left;
    TAILQ_HEAD(job_queue, pool_job) queue; /* waiting for a slot, in order of arrival */
    LIST_HEAD(, pool_worker) idle;         /* the most recently used first */
    LIST_HEAD(, split) splits;
    size_t free_slots, workers, slotless, helpers_on_the_way;
    uint64_t arrivals;
    bool is_stopping;
};

void pool_init(worker_pool *pool, size_t threads, size_t max_queue);
/* Waits for the threads to end. No job or split may be under way. */
void pool_stop(worker_pool *pool);

/* A job that is known to be long waits for a slot, without a thread. Any other starts at once without a slot.
 * Returns false, and calls neither callback, if there is no room for the job. */
bool pool_submit(worker_pool *pool, pool_job *job, bool is_long);
/* Ends a job's wait for a slot, now or later. One that has not started never does. */
void pool_cancel(pool_job *job);

/* The caller works through the tasks itself and helpers join in on free slots, so a job never waits for a
 * thread that is busy with another. */
trigon_executor pool_executor(worker_pool *pool);

#endif
