#include "server/state/metrics.h"
#include "api/catalog/objects/storage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

#define STATUS_LIMIT 600
#define CACHE_LINE 64

/* The upper bounds of the latency histogram, in nanoseconds. One more bucket takes the rest. */
static const double bounds[] = {25e3, 50e3,  100e3, 250e3, 500e3, 1e6,   2.5e6, 5e6,  10e6, 25e6,
                                50e6, 100e6, 250e6, 500e6, 1e9,   2.5e9, 5e9,   10e9, 30e9, 60e9};
#define BOUND_COUNT (sizeof bounds / sizeof *bounds)

/* A shard is a row of counters: these, then a block for each route. */
enum {
    OPENED,
    CLOSED,
    POINTS,
    BYTES_RECEIVED,
    BYTES_SENT,
    FIRST_ROUTE
};
/* The counters of a route's block. */
enum {
    NANOSECONDS,
    FIRST_STAGE,
    FIRST_BUCKET = FIRST_STAGE + API_STAGE_COUNT,
    FIRST_STATUS = FIRST_BUCKET + BOUND_COUNT + 1,
    ROUTE_SIZE = FIRST_STATUS + STATUS_LIMIT
};

struct server_metrics {
    size_t shard_count, shard_size, route_count;
    metrics_route_namer name_route;
    time_t start_time;
    metrics_counter counters[];
};

static size_t block_of(size_t route) {
    return FIRST_ROUTE + route * ROUTE_SIZE;
}

server_metrics *metrics_create(size_t shard_count, size_t route_count, metrics_route_namer name_route) {
    size_t shard_size = block_of(route_count) + CACHE_LINE / sizeof(metrics_counter);
    server_metrics *metrics = calloc(1, sizeof *metrics + shard_count * shard_size * sizeof(metrics_counter));
    if (metrics)
        *metrics = (server_metrics){shard_count, shard_size, route_count, name_route, time(NULL)};
    return metrics;
}

void metrics_destroy(server_metrics *metrics) {
    free(metrics);
}

metrics_counter *metrics_shard_at(server_metrics *metrics, size_t index) {
    return metrics->counters + index * metrics->shard_size;
}

static void add(metrics_counter *shard, size_t counter, uint64_t amount) {
    metrics_counter *value = &shard[counter];
    atomic_store_explicit(value, atomic_load_explicit(value, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

static uint64_t total(server_metrics *metrics, size_t counter) {
    uint64_t sum = 0;
    for (size_t index = 0; index < metrics->shard_count; index++)
        sum += atomic_load_explicit(&metrics_shard_at(metrics, index)[counter], memory_order_relaxed);
    return sum;
}

void metrics_count_request(metrics_counter *shard, const request_outcome *outcome) {
    size_t block = block_of(outcome->route), bucket = 0;
    while (bucket < BOUND_COUNT && (double)outcome->nanoseconds > bounds[bucket])
        bucket++;
    add(shard, block + FIRST_BUCKET + bucket, 1);
    add(shard, block + NANOSECONDS, outcome->nanoseconds);
    add(shard, block + FIRST_STATUS + MIN(outcome->status, STATUS_LIMIT - 1), 1);
    for (size_t stage = 0; stage < API_STAGE_COUNT; stage++)
        add(shard, block + FIRST_STAGE + stage, outcome->usage.nanoseconds[stage]);
    add(shard, POINTS, outcome->status < 300 ? outcome->usage.points : 0);
    add(shard, BYTES_RECEIVED, outcome->bytes_received);
    add(shard, BYTES_SENT, outcome->bytes_sent);
}

void metrics_count_connection(metrics_counter *shard, bool opened) {
    add(shard, opened ? OPENED : CLOSED, 1);
}

#define WRITE(out, ...) ((void)fprintf(out, __VA_ARGS__))

static void write_statuses(server_metrics *metrics, size_t block, const char *series, const char *labels,
                           FILE *out) {
    for (size_t status = 0; status < STATUS_LIMIT; status++) {
        uint64_t count = total(metrics, block + FIRST_STATUS + status);
        if (count)
            WRITE(out, "%s{%s,status=\"%zu\"} %" PRIu64 "\n", series, labels, status, count);
    }
}

static void write_histogram(server_metrics *metrics, size_t block, const char *series, const char *labels,
                            FILE *out) {
    uint64_t count = 0;
    for (size_t bucket = 0; bucket < BOUND_COUNT; bucket++) {
        count += total(metrics, block + FIRST_BUCKET + bucket);
        WRITE(out, "%s_bucket{%s,le=\"%g\"} %" PRIu64 "\n", series, labels, bounds[bucket] / 1e9, count);
    }
    count += total(metrics, block + FIRST_BUCKET + BOUND_COUNT);
    WRITE(out, "%s_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", series, labels, count);
    WRITE(out, "%s_sum{%s} %.9f\n", series, labels, (double)total(metrics, block + NANOSECONDS) / 1e9);
    WRITE(out, "%s_count{%s} %" PRIu64 "\n", series, labels, count);
}

static void write_stages(server_metrics *metrics, size_t block, const char *series, const char *labels,
                         FILE *out) {
    for (api_stage stage = 0; stage < API_STAGE_COUNT; stage++) {
        uint64_t nanoseconds = total(metrics, block + FIRST_STAGE + stage);
        if (nanoseconds)
            WRITE(out, "%s{%s,stage=\"%s\"} %.9f\n", series, labels, api_stage_name(stage),
                  (double)nanoseconds / 1e9);
    }
}

static void write_heading(const char *name, const char *type, const char *help, FILE *out) {
    WRITE(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* A route has series from its first request on. */
static void write_routes(server_metrics *metrics, FILE *out) {
    static const struct {
        const char *name, *type, *help;
        void (*write)(server_metrics *metrics, size_t block, const char *series, const char *labels,
                      FILE *out);
    } families[] = {
        {"trigon_requests_total", "counter", "Requests ended.", write_statuses},
        {"trigon_request_duration_seconds", "histogram",
         "From the end of a request's headers to the end of its reply.", write_histogram},
        {"trigon_stage_seconds_total", "counter", "Time in each stage of answering.", write_stages},
    };
    for (size_t family = 0; family < sizeof families / sizeof *families; family++) {
        write_heading(families[family].name, families[family].type, families[family].help, out);
        for (size_t route = 0; route < metrics->route_count; route++) {
            if (!total(metrics, block_of(route) + NANOSECONDS))
                continue;
            api_route name = metrics->name_route(route);
            char labels[sizeof name + 32];
            (void)snprintf(labels, sizeof labels, "method=\"%s\",route=\"%s\"", name.method, name.path);
            families[family].write(metrics, block_of(route), families[family].name, labels, out);
        }
    }
}

static void write_state(server_state *server, FILE *out) {
    server_metrics *metrics = server->metrics;
    const server_settings *settings = server->settings;
    api_cache_counts cache = api_count_cache(server->service);
    uint64_t closed = total(metrics, CLOSED), opened = total(metrics, OPENED);
    size_t jobs = atomic_load(&server->pool.jobs), running = MIN(jobs, settings->threads), resident = 0;
    uv_resident_set_memory(&resident);
    const struct {
        const char *name, *type, *help;
        uint64_t value;
    } rows[] = {
        {"trigon_points_located_total", "counter", "Points answered by locate.", total(metrics, POINTS)},
        {"trigon_received_bytes_total", "counter", "Bodies of requests.", total(metrics, BYTES_RECEIVED)},
        {"trigon_sent_bytes_total", "counter", "Bodies of replies.", total(metrics, BYTES_SENT)},
        {"trigon_connections", "gauge", "Connections open.", opened - MIN(opened, closed)},
        {"trigon_threads", "gauge", "Compute threads.", settings->threads},
        {"trigon_jobs_running", "gauge", "Jobs that have a compute thread.", running},
        {"trigon_queue_depth", "gauge", "Jobs waiting for a compute thread.", jobs - running},
        {"trigon_queue_limit", "gauge", "Jobs that may wait.", settings->max_queue},
        {"trigon_cache_hits_total", "counter", "Inline geometry found prepared.", cache.hits},
        {"trigon_cache_misses_total", "counter", "Inline geometry that had to be prepared.", cache.misses},
        {"trigon_cache_entries", "gauge", "Objects in the cache.", cache.entries},
        {"trigon_cache_bytes", "gauge", "Size of the cache.", cache.bytes},
        {"trigon_triangle_cache_bytes", "gauge", "The part of it that is prepared triangles of hot layers.",
         cache.triangle_bytes},
        {"trigon_cache_limit_bytes", "gauge", "Most that the cache may hold.", settings->cache_size},
        {"trigon_memory_bytes", "gauge", "Memory budget in use.", trigon_budget_used(server->budget)},
        {"trigon_memory_peak_bytes", "gauge", "Most ever in use.", trigon_budget_peak(server->budget)},
        {"trigon_memory_limit_bytes", "gauge", "The memory budget.", settings->max_memory},
        {"process_resident_memory_bytes", "gauge", "Resident memory.", resident},
        {"process_start_time_seconds", "gauge", "Unix time of the start.", (uint64_t)metrics->start_time},
    };
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
        write_heading(rows[row].name, rows[row].type, rows[row].help, out);
        WRITE(out, "%s %" PRIu64 "\n", rows[row].name, rows[row].value);
    }
}

typedef struct {
    FILE *out;
    size_t family;
} object_writer;

static const struct {
    const char *name, *help;
} object_families[] = {
    {"trigon_layer_bytes", "What a layer holds, mapped or not."},
    {"trigon_layer_segments", "Segments that a query of a layer may search."},
    {"trigon_object_not_current", "1 for each object that is stale or unavailable."},
};

/* A name has no character that a label would need escaped. */
static void write_object(const api_object *object, void *user) {
    object_writer *writer = user;
    const char *series = object_families[writer->family].name;
    if (writer->family < 2 && object->bytes)
        WRITE(writer->out, "%s{layer=\"%s\"} %zu\n", series, object->name,
              writer->family ? object->segments : object->bytes);
    if (writer->family == 2 && (object->is_stale || object->is_unavailable))
        WRITE(writer->out, "%s{kind=\"%s\",name=\"%s\",state=\"%s\"} 1\n", series, object->kind, object->name,
              object->is_stale ? "stale" : "unavailable");
}

static void write_store(api_service *service, FILE *out) {
    for (size_t family = 0; family < sizeof object_families / sizeof *object_families; family++) {
        write_heading(object_families[family].name, "gauge", object_families[family].help, out);
        api_visit_objects(service, write_object, &(object_writer){out, family});
    }
    api_store_state store;
    bool has_store = api_describe_store(service, &store);
    write_heading("trigon_upkeep_failures_total", "counter", "Compactions and checkpoints that failed.", out);
    WRITE(out, "trigon_upkeep_failures_total %" PRIu64 "\n", store.upkeep_failures);
    if (!has_store)
        return;
    write_heading("trigon_store_up", "gauge", "1 if the store answered when it was last compared with.", out);
    WRITE(out, "trigon_store_up %d\n", store.is_reachable);
    write_heading("trigon_store_lag_seconds", "gauge", "Age of the oldest write that may not have been seen.",
                  out);
    WRITE(out, "trigon_store_lag_seconds %.3f\n", store.lag);
}

void metrics_write(server_state *server, FILE *out) {
    write_routes(server->metrics, out);
    write_state(server, out);
    write_store(server->service, out);
    write_heading("trigon_build_info", "gauge", "The version, and the locate kernel's instructions.", out);
    WRITE(out, "trigon_build_info{version=\"%s\",simd=\"%s\"} 1\n", TRIGON_VERSION,
          trigon_simd_name(server->settings->simd));
}
