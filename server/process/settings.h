/* What the flags and the environment have set. */
#ifndef TRIGON_SERVER_PROCESS_SETTINGS_H
#define TRIGON_SERVER_PROCESS_SETTINGS_H

#include "trigon/locate.h"

#include <stdbool.h>

#define TOKEN_MAX_BYTES 4096

typedef struct {
    size_t size; /* 0 if there is no token */
    char text[TOKEN_MAX_BYTES];
} access_token;

typedef struct {
    char *name; /* owns the one string that `path` also points into */
    const char *path;
} layer_file;

typedef struct {
    layer_file *items;
    size_t count;
} layer_files;

#define MAX_ORIGINS 64

typedef struct {
    char items[MAX_ORIGINS][320]; /* as a browser writes them */
    size_t count;
    bool any;
} origin_list;

typedef struct {
    char host[256];
    unsigned port;
    size_t threads;
    layer_files layers;
    const char *store;     /* may hold a password */
    const char *index_dir; /* NULL unless it is given */
    size_t max_body, max_spool, max_memory, cache_size, max_queue;
    size_t max_streamed_body; /* in place of max_body, for a route that reads its body in bounded memory */
    uint64_t timeout_ms;
    size_t min_body_rate;       /* bytes of a body that add a second to its deadlines; 0 if they are fixed */
    const char *import_program; /* NULL unless it is given */
    size_t import_memory;
    uint64_t import_timeout_ms;
    trigon_simd simd;
    access_token write_token, read_token;
    origin_list cors_origins;
    bool anonymous_writes, access_log;
    bool healthcheck, version, help;
} server_settings;

#endif
