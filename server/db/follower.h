/* The thread that brings other processes' writes into this one's memory. */
#ifndef TRIGON_SERVER_DB_FOLLOWER_H
#define TRIGON_SERVER_DB_FOLLOWER_H

#include "server/db/database.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    database *database;
    api_service *service;
    trigon_context *context; /* owned; NULL unless the thread runs */
    pthread_t thread;
    atomic_bool stopping;
    bool cut_off;        /* from news of changes */
    bool is_behind;      /* a catch-up has failed, and no whole one has worked since */
    uint64_t compare_at; /* in milliseconds of uv_hrtime */
} store_follower;

/* `follower` starts as zeros. Takes the context, even on failure. */
bool follower_start(store_follower *follower, database *source, api_service *service,
                    trigon_context *context);
/* Harmless if it never started. */
void follower_stop(store_follower *follower);

#endif
