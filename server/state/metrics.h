/* Counts of requests, and the server's state, as Prometheus text. Each event loop counts in a shard of its
 * own, with no lock and no locked instruction; a scrape adds the shards up. */
#ifndef TRIGON_SERVER_STATE_METRICS_H
#define TRIGON_SERVER_STATE_METRICS_H

#include "server/state/state.h"

#define METRICS_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* A shard is a row of these. */
typedef _Atomic uint64_t metrics_counter;

/* Names a route by its number. */
typedef api_route (*metrics_route_namer)(size_t route);

/* Returns NULL if there is no memory. */
server_metrics *metrics_create(size_t shard_count, size_t route_count, metrics_route_namer name_route);
void metrics_destroy(server_metrics *metrics);

/* Only one thread may count in a shard. */
metrics_counter *metrics_shard_at(server_metrics *metrics, size_t index);

typedef struct {
    size_t route;
    unsigned status;
    uint64_t nanoseconds, bytes_received, bytes_sent;
    api_usage usage;
} request_outcome;

void metrics_count_request(metrics_counter *shard, const request_outcome *outcome);
void metrics_count_connection(metrics_counter *shard, bool opened);

/* Thread-safe. */
void metrics_write(server_state *server, FILE *out);

#endif
