/* What requests mean. A plain request goes in and a plain response comes out; no socket is seen here. */
#ifndef TRIGON_API_API_H
#define TRIGON_API_API_H

#include "api/problem.h"
#include "trigon/locate.h"

/* The layers and caches that all requests share. Every function here is thread-safe on one service. */
typedef struct api_service api_service;

typedef struct api_storage api_storage;
typedef struct api_importer api_importer;

typedef struct api_settings {
    trigon_budget *budget; /* charged for everything; outlives the service */
    size_t cache_bytes;
    trigon_simd simd;
    api_storage *storage;     /* outlives the service; with NULL nothing persists */
    const char *index_dir;    /* for segment files; outlives the service; with NULL they stay in memory */
    bool keeps_segment_files; /* false in the temporary folder, where files are unlinked at once */
    size_t memory_bytes;      /* the budget's limit */
    /* Reads the formats that need GDAL. It outlives the service; with NULL they are refused. */
    const api_importer *importer;
    /* Logs a failure that concerns a layer or mesh and that no request may see. May be NULL. */
    void (*report)(const char *message, const char *kind, const char *name, const char *cause);
} api_settings;

/* Returns NULL if there is no memory. */
api_service *api_service_create(const api_settings *settings);
void api_service_destroy(api_service *service);

/* Does one round of the background work: compaction, checkpoints, prepared triangles and removing files. One
 * thread calls it, once the store has been loaded, and waits between rounds. The wait ends when there is
 * work, when it is woken, or after a second. */
void api_service_maintain(api_service *service, trigon_context *context);
void api_service_wait(api_service *service);
void api_service_wake(api_service *service);

typedef struct api_pair {
    const char *name, *value;
} api_pair;

/* Borrowed for the length of a call. */
typedef struct api_request {
    const char *method;    /* HEAD is answered as GET; the server leaves the body out */
    const char *path;      /* still percent-encoded, without the query */
    const api_pair *query; /* still percent-encoded; a name given alone has a NULL value */
    size_t query_count;
    const api_pair *headers; /* names in any letter case */
    size_t header_count;
    const char *body; /* aligned to 16 bytes and followed by API_BODY_PADDING zeros; never NULL */
    size_t body_size;
    const int *body_file;  /* the descriptor of a file that begins with the body; or NULL */
    const char *body_path; /* only of an operator's own file, which may have other parts beside it; or NULL */
} api_request;

#define API_BODY_PADDING 64
#define API_MAX_HEADERS 12

typedef struct api_chunk {
    const void *data;
    size_t size;
} api_chunk;

typedef enum api_stage {
    API_PARSE,
    API_COMPUTE,
    API_WRITE,
    API_STAGE_COUNT
} api_stage;

const char *api_stage_name(api_stage stage);

/* What answering a request took. */
typedef struct api_usage {
    uint64_t nanoseconds[API_STAGE_COUNT];
    uint64_t points; /* located */
} api_usage;

typedef struct api_spool api_spool;

/* Starts as zeros, apart from `spool`. Owns its chunks until api_response_free. */
typedef struct api_response {
    unsigned status;
    problem_code problem;     /* with a status of 400 or more */
    const char *content_type; /* static; NULL with no body */
    char charset[48];         /* the content type's parameter, or empty */
    struct {
        const char *name; /* static */
        char value[288];
    } headers[API_MAX_HEADERS];
    size_t header_count;
    api_spool *spool;    /* may be NULL; outlasts api_response_free */
    size_t spooled_size; /* the start of the body, which the spool has taken */
    api_chunk *chunks;   /* the rest of the body, in order */
    size_t chunk_count;
    size_t chunk_capacity; /* 0 where the chunks are static, and so not freed */
    api_usage usage;       /* outlasts api_response_free */
} api_response;

/* Where the server keeps a body that is too large for memory. */
struct api_spool {
    /* Called after each new chunk. May move chunks, from the first on, into `spooled_size`. */
    void (*offer)(api_spool *spool, api_response *response);
    void (*clear)(api_spool *spool);
};

/* Adds a block of the budget to the body. The response owns it, unless this fails. */
trigon_status api_response_append(trigon_context *context, api_response *response, api_chunk chunk);
size_t api_response_size(const api_response *response);
void api_response_add_header(api_response *response, const char *name, const char *value);
void api_response_free(api_response *response);

/* Replaces the response with a problem document. Gives a whole reply even when the budget is spent. */
void api_response_problem(api_response *response, problem_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether the method is PUT, PATCH or DELETE. */
bool api_request_is_write(const api_request *request);

/* Whether a request's route reads its body in bounded memory, so that the body may be far larger than the
 * budget. Does not look at the body. */
bool api_request_streams_body(const api_request *request);

/* Answers any request, with a 404 or 405 where no route takes it. The context's executor splits
 * large jobs. */
void api_handle(api_service *service, trigon_context *context, const api_request *request,
                api_response *response);

typedef enum api_verdict {
    API_ANSWERED,
    API_WAITS,   /* for the store, a name, a mesh that is being edited, or the disk */
    API_IS_LONG, /* it takes more than LANE_TRY_STEPS of work */
} api_verdict;

/* Answers a request if that takes little work and no wait, so an event loop may call it. Otherwise it stops
 * early, having changed nothing, and leaves the response empty. */
api_verdict api_try(api_service *service, const api_request *request, api_response *response);

typedef struct api_route {
    const char *method;
    char path[64]; /* with {name} and {id} in it */
} api_route;

/* Routes are numbered from 0. A request that none takes gets the count. */
size_t api_route_count(void);
size_t api_route_of(const api_request *request);
api_route api_route_at(size_t index);

typedef struct api_cache_counts {
    size_t hits, misses, entries, bytes;
    size_t triangle_bytes; /* the part of the bytes that is prepared triangles of layers */
} api_cache_counts;

api_cache_counts api_count_cache(api_service *service);

typedef struct api_object {
    const char *kind, *name;
    size_t bytes, segments; /* of a layer */
    bool is_unavailable;    /* no version of it could be loaded */
    bool is_stale;          /* the store has a later version than the one that is served */
} api_object;

typedef void (*api_object_visitor)(const api_object *object, void *user);

/* Visits each layer and mesh, under a lock that queries need. Waits for nothing, and allocates nothing. */
void api_visit_objects(api_service *service, api_object_visitor visit, void *user);

/* Adds a layer that requests cannot change, from a file's contents padded as a body is. The response is
 * what a PUT would give. */
void api_load_layer(api_service *service, trigon_context *context, const char *name, const char *body,
                    size_t body_size, api_response *response);
/* The same, from a request's body and query. */
void api_load_layer_from(api_service *service, trigon_context *context, const char *name,
                         const api_request *request, api_response *response);

#endif
