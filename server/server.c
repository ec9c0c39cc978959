/* The main thread: it starts the event loops, then only takes signals and trims memory. */
#include "server/server.h"
#include "server/db/store.h"
#include "server/http/access.h"
#include "server/http/daemon.h"
#include "server/http/trace.h"
#include "server/maintainer.h"
#include "server/preload.h"
#include "server/process/allocator.h"
#include "server/process/importer.h"
#include "server/process/log.h"
#include "server/process/resources.h"
#include "server/process/sockets.h"

#include <errno.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define MAX_LOOPS 32
#define MAX_CONNECTIONS 16384
#define RESERVED_FILES 32
#define TRIM_INTERVAL_MS 5000

typedef struct {
    server_state server;
    block_allocator allocator;
    durable_store *store;
    service_maintainer maintainer;
    index_dir folder;
    file_importer importer;
    size_t file_limit;
    uv_loop_t events;
    int signals;
    uv_poll_t signal_watch;
    uv_timer_t trim;
    uv_async_t loop_ended, loading_ended;
    pool_job loading;
    bool is_loading, has_loaded;
    trigon_context *loading_context;
    int listener;
    char url[SOCKETS_URL_SIZE];
    http_loop loops[MAX_LOOPS];
    size_t loop_count, connection_limit;
    bool failed;
} supervisor;

static void stop_if_loops_ended(uv_async_t *handle) {
    supervisor *self = handle->loop->data;
    if (self->is_loading)
        return;
    for (size_t i = 0; i < self->loop_count; i++)
        if (!atomic_load(&self->loops[i].ended))
            return;
    uv_stop(&self->events);
}

static void notify_loops(supervisor *self) {
    for (size_t i = 0; i < self->loop_count; i++)
        loop_notify(&self->loops[i]);
}

static void advance_stage(supervisor *self) {
    bool serving = atomic_load(&self->server.stage) == SERVER_SERVING;
    atomic_store(&self->server.stage, serving ? SERVER_DRAINING : SERVER_ABORTING);
    log_info(serving ? "draining" : "aborting", NULL);
    trigon_context_cancel(self->loading_context);
    notify_loops(self);
}

/* Blocks the stop signals for good, here and in every thread started later, and returns a descriptor to read
 * them from. Closing a uv_signal_t would restore the default action, and a late signal would kill a clean
 * exit. */
static int open_signals(void) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    return signalfd(-1, &stops, SFD_NONBLOCK | SFD_CLOEXEC);
}

static void take_signal(uv_poll_t *handle, int status, int events) {
    (void)status;
    (void)events;
    supervisor *self = handle->loop->data;
    struct signalfd_siginfo taken;
    if (read(self->signals, &taken, sizeof taken) > 0 && atomic_load(&self->server.stage) != SERVER_ABORTING)
        advance_stage(self);
}

static void trim_memory(uv_timer_t *handle) {
    allocator_trim_if_idle(&((supervisor *)handle->loop->data)->allocator);
}

/* libmicrohttpd spins when it runs out of descriptors, so the loops' limits must add up to fewer. */
static bool start_loops(supervisor *self) {
    const server_settings *settings = self->server.settings;
    size_t count = MIN(settings->threads, MAX_LOOPS);
    size_t files = self->file_limit;
    size_t reserved = RESERVED_FILES + count * LOOP_OWN_FILES + self->server.spools.file_limit;
    size_t each = files > reserved ? MIN(files - reserved, MAX_CONNECTIONS) / count : 0;
    server_state *server = &self->server;
    server->on_loopback = sockets_is_loopback(self->listener);
    server->metrics = metrics_create(count, trace_route_count(), trace_route_at);
    while (each && server->metrics && self->loop_count < count &&
           loop_start(&self->loops[self->loop_count], server, self->loop_count, self->listener, each,
                      &self->loop_ended))
        self->loop_count++;
    if (self->loop_count < count) {
        log_error("cannot start the event loops: too few files or threads are allowed",
                  json_pack("{s:I,s:I}", "loops", (json_int_t)count, "file_limit", (json_int_t)files));
        return false;
    }
    self->connection_limit = each * count;
    return true;
}

static void log_readiness(const supervisor *self) {
    const server_state *server = &self->server;
    const server_settings *settings = server->settings;
    log_info("started", json_pack("{s:s,s:I,s:s,s:I,s:I,s:I,s:o?}", "version", TRIGON_VERSION, "threads",
                                  (json_int_t)settings->threads, "simd", trigon_simd_name(settings->simd),
                                  "max_memory", (json_int_t)settings->max_memory, "max_connections",
                                  (json_int_t)self->connection_limit, "min_body_rate",
                                  (json_int_t)settings->min_body_rate, "index_dir",
                                  self->folder.is_writable ? log_text(self->folder.path) : NULL));
    log_info("access", json_pack("{s:s,s:s}", "reads", access_describe_reads(server), "writes",
                                 store_is_read_only(self->store) ? "refused: the store is read-only"
                                                                 : access_describe_writes(server)));
    log_info("listening", json_pack("{s:s}", "url", self->url));
}

static void load(pool_job *job) {
    supervisor *self = job->data;
    server_state *server = &self->server;
    self->has_loaded = preload_layers(server, self->loading_context) &&
                       store_load(self->store, server->service, self->loading_context) &&
                       store_follow(self->store, server->service, server_create_context(server)) &&
                       maintainer_start(&self->maintainer, server->service, server->budget);
}

static void announce_loading_ended(pool_job *job) {
    uv_async_send(&((supervisor *)job->data)->loading_ended);
}

static void give_up(supervisor *self) {
    self->failed = true;
    atomic_store(&self->server.stage, SERVER_ABORTING);
    notify_loops(self);
}

/* Until now the loops have held requests under /v1, so no client sees a server without its layers. */
static void serve_once_loaded(uv_async_t *handle) {
    supervisor *self = handle->loop->data;
    self->is_loading = false;
    bool serving = atomic_load(&self->server.stage) == SERVER_SERVING;
    if (self->loading.was_refused)
        log_error("cannot start", json_pack("{s:s}", "cause", "no thread or memory is left"));
    if (serving && self->has_loaded) {
        atomic_store(&self->server.is_loaded, true);
        log_readiness(self);
        notify_loops(self);
    } else if (serving) {
        give_up(self);
    }
    stop_if_loops_ended(&self->loop_ended);
}

static void supervise(supervisor *self) {
    self->events.data = self;
    uv_poll_init(&self->events, &self->signal_watch, self->signals);
    uv_poll_start(&self->signal_watch, UV_READABLE, take_signal);
    uv_timer_init(&self->events, &self->trim);
    uv_timer_start(&self->trim, trim_memory, TRIM_INTERVAL_MS, TRIM_INTERVAL_MS);
    uv_async_init(&self->events, &self->loop_ended, stop_if_loops_ended);
    uv_async_init(&self->events, &self->loading_ended, serve_once_loaded);
    self->loading = (pool_job){.run = load, .finish = announce_loading_ended, .data = self};
    self->is_loading = start_loops(self) && pool_submit(&self->server.pool, &self->loading, true);
    close(self->listener);
    if (!self->is_loading) {
        give_up(self);
        uv_async_send(&self->loop_ended);
    }

    uv_run(&self->events, UV_RUN_DEFAULT);

    for (size_t i = 0; i < self->loop_count; i++)
        loop_join(&self->loops[i]);
    store_stop_following(self->store);
    maintainer_stop(&self->maintainer);
    pool_stop(&self->server.pool);
    if (!self->failed)
        log_info("stopped", NULL);
}

bool server_run(const server_settings *settings) {
    supervisor self = {
        .server.settings = settings, .signals = open_signals(), .file_limit = resources_claim_files()};
    server_state *server = &self.server;
    int error = self.signals < 0 ? uv_translate_sys_error(errno) : uv_loop_init(&self.events);
    if (error) {
        log_error("cannot start", json_pack("{s:s}", "cause", uv_strerror(error)));
        return false;
    }
    pool_init(&server->pool, settings->threads, settings->max_queue);
    server->budget = allocator_init(&self.allocator, settings->max_memory, settings->threads);
    bool store_opened = store_open(settings->store, &self.store);
    if (store_opened)
        index_dir_open(&self.folder, settings);
    spool_area_init(&server->spools, &self.folder, settings, self.file_limit);
    importer_init(&self.importer, settings);
    api_settings api = {.budget = server->budget,
                        .cache_bytes = settings->cache_size,
                        .simd = settings->simd,
                        .storage = store_storage(self.store),
                        .index_dir = self.folder.is_writable ? self.folder.path : NULL,
                        .keeps_segment_files = self.folder.is_writable && !self.folder.is_temporary,
                        .memory_bytes = settings->max_memory,
                        .importer = &self.importer.hooks,
                        .report = maintainer_report};
    server->service = server->budget ? api_service_create(&api) : NULL;
    self.loading_context = server->service ? server_create_context(server) : NULL;
    if (!self.loading_context)
        log_error("cannot start", json_pack("{s:s}", "cause", "not enough memory; see --max-memory"));

    self.listener = store_opened && self.loading_context ? sockets_listen(settings, self.url) : -1;
    self.failed = self.listener < 0;
    if (!self.failed)
        supervise(&self);

    loop_close_events(&self.events);
    close(self.signals);
    metrics_destroy(server->metrics);
    trigon_context_destroy(self.loading_context);
    if (server->service)
        api_service_destroy(server->service);
    store_close(self.store);
    allocator_destroy(&self.allocator);
    return !self.failed;
}
