/* What every thread of a running server shares. */
#ifndef TRIGON_SERVER_STATE_STATE_H
#define TRIGON_SERVER_STATE_STATE_H

#include "api/api.h"
#include "server/bodies/spool.h"
#include "server/process/pool.h"
#include "server/process/settings.h"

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

#endif
