#include "server/process/pool.h"
#include "api/base/stage_timer.h"
#include "server/process/time_slice.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <time.h>

/* Threads beyond the number of slots end after this long without work. */
#define IDLE_SECONDS 5

typedef struct pool_worker {
    LIST_ENTRY(pool_worker) link;
    worker_pool *pool;
    pthread_cond_t woken;
    bool has_work;
    pool_job *job; /* with work but no job, it is a helper */
} pool_worker;

/* One call of the executor. It lives on the caller's stack until its last helper has left. */
typedef struct split {
    LIST_ENTRY(split) link;
    void (*task)(void *data, size_t index);
    void *data;
    size_t count;
    _Atomic size_t next;
    size_t helpers;
} split;

static bool run_next_task(split *work) {
    size_t index = atomic_fetch_add(&work->next, 1);
    if (index < work->count)
        work->task(work->data, index);
    return index < work->count;
}

static size_t tasks_left(const split *work) {
    size_t next = atomic_load(&work->next);
    return next < work->count ? work->count - next : 0;
}

static void *work_until_idle(void *user);

/* From here to work_until_idle, every function needs the lock. */

static split *find_unfinished(const worker_pool *pool) {
    split *work = LIST_FIRST(&pool->splits);
    while (work && !tasks_left(work))
        work = LIST_NEXT(work, link);
    return work;
}

static pool_worker *create_worker(worker_pool *pool) {
    pool_worker *worker = malloc(sizeof *worker);
    if (!worker)
        return NULL;
    *worker = (pool_worker){.pool = pool, .woken = PTHREAD_COND_INITIALIZER};
    pthread_t thread;
    if (pthread_create(&thread, NULL, work_until_idle, worker) != 0) {
        free(worker);
        return NULL;
    }
    pthread_detach(thread);
    pool->workers++;
    return worker;
}

/* Gives a thread to a job, or with NULL to helping. */
static bool assign_worker(worker_pool *pool, pool_job *job) {
    pool_worker *worker = LIST_FIRST(&pool->idle);
    if (worker)
        LIST_REMOVE(worker, link);
    else if (!(worker = create_worker(pool)))
        return false;
    worker->has_work = true;
    worker->job = job;
    if (job) {
        job->worker = worker;
        pool->slotless++;
    }
    pthread_cond_signal(&worker->woken);
    return true;
}

/* A job that has been in the queue before is never refused, and gets its old place back. */
static bool join_queue(worker_pool *pool, pool_job *job) {
    if (!job->was_admitted && atomic_load(&pool->jobs) >= pool->job_limit)
        return false;
    pool_job *before = TAILQ_LAST(&pool->queue, job_queue);
    while (before && before->arrival > job->arrival)
        before = TAILQ_PREV(before, job_queue, link);
    if (before)
        TAILQ_INSERT_AFTER(&pool->queue, before, job, link);
    else
        TAILQ_INSERT_HEAD(&pool->queue, job, link);
    atomic_fetch_add(&pool->jobs, 1);
    job->is_queued = job->was_admitted = true;
    job->queued_at = clock_now();
    return true;
}

static void leave_queue(worker_pool *pool, pool_job *job, bool with_slot) {
    TAILQ_REMOVE(&pool->queue, job, link);
    job->is_queued = false;
    job->has_slot = with_slot;
    job->waited += clock_now() - job->queued_at;
    if (with_slot) {
        pool->free_slots--;
        pool->slotless--;
    } else {
        atomic_fetch_sub(&pool->jobs, 1);
    }
    if (job->worker)
        pthread_cond_signal(&job->worker->woken);
    else
        job->finish(job);
}

/* Hands out the free slots: to the jobs that wait, and then to helpers. */
static void dispatch(worker_pool *pool) {
    for (pool_job *job; pool->free_slots && (job = TAILQ_FIRST(&pool->queue));) {
        job->was_refused = !job->worker && !assign_worker(pool, job);
        leave_queue(pool, job, !job->was_refused);
    }
    size_t wanted = 0;
    for (const split *work = LIST_FIRST(&pool->splits); work; work = LIST_NEXT(work, link))
        wanted += tasks_left(work);
    while (pool->free_slots && pool->helpers_on_the_way < wanted && assign_worker(pool, NULL)) {
        pool->free_slots--;
        pool->helpers_on_the_way++;
    }
}

static void give_back_slot(worker_pool *pool, pool_job *job) {
    if (!job->has_slot)
        return;
    job->has_slot = false;
    atomic_fetch_sub(&pool->jobs, 1);
    pool->free_slots++;
    pool->slotless++;
}

/* A helper has only a slot that no job needs. It looks at the queue whenever another job has arrived. */
static void help(worker_pool *pool) {
    pool->helpers_on_the_way--;
    for (split *work; TAILQ_EMPTY(&pool->queue) && (work = find_unfinished(pool));) {
        work->helpers++;
        size_t jobs = atomic_load(&pool->jobs);
        pthread_mutex_unlock(&pool->lock);
        time_slice_set(true);
        while (run_next_task(work) && atomic_load(&pool->jobs) <= jobs) {
        }
        pthread_mutex_lock(&pool->lock);
        if (--work->helpers == 0)
            pthread_cond_broadcast(&pool->helper_left);
    }
    pool->free_slots++;
}

static void run_job(worker_pool *pool, pool_job *job) {
    pthread_mutex_unlock(&pool->lock);
    time_slice_set(job->has_slot);
    job->run(job);
    pthread_mutex_lock(&pool->lock);
    give_back_slot(pool, job);
    pool->slotless--;
    job->finish(job);
}

static bool await_work(worker_pool *pool, pool_worker *self) {
    while (!self->has_work && !pool->is_stopping) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += IDLE_SECONDS;
        if (pthread_cond_timedwait(&self->woken, &pool->lock, &until) == ETIMEDOUT &&
            pool->workers > pool->threads)
            break;
    }
    return self->has_work;
}

static void *work_until_idle(void *user) {
    pool_worker *self = user;
    worker_pool *pool = self->pool;
    pthread_mutex_lock(&pool->lock);
    while (await_work(pool, self)) {
        if (self->job)
            run_job(pool, self->job);
        else
            help(pool);
        self->has_work = false;
        LIST_INSERT_HEAD(&pool->idle, self, link);
        dispatch(pool);
    }
    LIST_REMOVE(self, link);
    pthread_cond_destroy(&self->woken);
    free(self);
    pool->workers--;
    pthread_cond_signal(&pool->worker_left);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static bool acquire_slot(lane_scheduler *scheduler) {
    pool_job *job = (pool_job *)scheduler;
    worker_pool *pool = job->pool;
    pthread_mutex_lock(&pool->lock);
    if (!job->is_cancelled && !job->was_refused)
        job->was_refused = !join_queue(pool, job);
    dispatch(pool);
    while (job->is_queued)
        pthread_cond_wait(&job->worker->woken, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    time_slice_set(job->has_slot);
    return job->has_slot;
}

static void release_slot(lane_scheduler *scheduler) {
    pool_job *job = (pool_job *)scheduler;
    pthread_mutex_lock(&job->pool->lock);
    give_back_slot(job->pool, job);
    dispatch(job->pool);
    pthread_mutex_unlock(&job->pool->lock);
    time_slice_set(false);
}

bool pool_submit(worker_pool *pool, pool_job *job, bool is_long) {
    job->scheduler = (lane_scheduler){acquire_slot, release_slot};
    job->pool = pool;
    pthread_mutex_lock(&pool->lock);
    job->arrival = pool->arrivals++;
    bool taken =
        is_long ? join_queue(pool, job) : pool->slotless < POOL_MOST_SLOTLESS && assign_worker(pool, job);
    dispatch(pool);
    pthread_mutex_unlock(&pool->lock);
    return taken;
}

void pool_cancel(pool_job *job) {
    worker_pool *pool = job->pool;
    pthread_mutex_lock(&pool->lock);
    job->is_cancelled = true;
    if (job->is_queued)
        leave_queue(pool, job, false);
    pthread_mutex_unlock(&pool->lock);
}

static void run_split(void *user, size_t count, void (*task)(void *data, size_t index), void *data) {
    worker_pool *pool = user;
    split work = {.task = task, .data = data, .count = count};
    pthread_mutex_lock(&pool->lock);
    LIST_INSERT_HEAD(&pool->splits, &work, link);
    dispatch(pool);
    pthread_mutex_unlock(&pool->lock);

    while (run_next_task(&work)) {
    }

    pthread_mutex_lock(&pool->lock);
    LIST_REMOVE(&work, link);
    while (work.helpers)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

trigon_executor pool_executor(worker_pool *pool) {
    return (trigon_executor){run_split, pool, pool->threads};
}

void pool_init(worker_pool *pool, size_t threads, size_t max_queue) {
    *pool = (worker_pool){.threads = threads,
                          .job_limit = threads + max_queue,
                          .free_slots = threads,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .helper_left = PTHREAD_COND_INITIALIZER,
                          .worker_left = PTHREAD_COND_INITIALIZER};
    TAILQ_INIT(&pool->queue);
    /* Each of malloc's arenas keeps some free memory, so a burst of threads must not bring more of them than
     * the loops, the slots and the background threads can use. */
    mallopt(M_ARENA_MAX, (int)(2 * threads + 3));
}

void pool_stop(worker_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->is_stopping = true;
    for (pool_worker *worker = LIST_FIRST(&pool->idle); worker; worker = LIST_NEXT(worker, link))
        pthread_cond_signal(&worker->woken);
    while (pool->workers)
        pthread_cond_wait(&pool->worker_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
