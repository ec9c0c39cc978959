/* What every thread of a running server shares. */
#ifndef TRIGON_SERVER_SERVER_H
#define TRIGON_SERVER_SERVER_H

#include "api/api.h"
#include "server/pool.h"
#include "server/process/flags.h"
#include "server/spool.h"

#include <uv.h>

typedef enum {
    SERVER_SERVING,
    SERVER_DRAINING, /* after a signal: requests under way may finish */
    SERVER_ABORTING, /* after a second: they are cancelled */
} server_stage;

typedef struct server_metrics server_metrics;

typedef struct {
    const server_settings *settings;
    trigon_budget *budget;
    api_service *service;
    worker_pool pool;
    spool_area spools;
    server_metrics *metrics;
    bool on_loopback; /* only this machine can connect */
    _Atomic server_stage stage;
    atomic_bool is_loaded; /* until then, requests under /v1 wait */
} server_state;

/* A context on the server's budget whose large jobs are split across the pool, or NULL. */
trigon_context *server_create_context(server_state *server);

/* Loads the layers, serves until SIGTERM or SIGINT, and drains. Returns false if it could not start. */
bool server_run(const server_settings *settings);

#endif
