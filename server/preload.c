#include "server/preload.h"
#include "core/base/context.h"
#include "server/process/log.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define MOST_OPTIONS 16

static const char *describe_gzip_error(gzFile file) {
    int code = Z_OK;
    gzerror(file, &code);
    if (code == Z_BUF_ERROR)
        return "the gzip stream is cut short";
    if (code == Z_DATA_ERROR)
        return "the gzip stream is damaged";
    return code == Z_OK ? NULL : strerror(errno);
}

/* Returns NULL or what is wrong with the file, which may be a pipe, and may be gzip. Contents that cannot be
 * kept set the response. */
static const char *read_file(trigon_context *context, const char *path, body_spool *contents,
                             api_response *response) {
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return strerror(errno);
    struct stat status;
    if (stat(path, &status) == 0)
        contents->expected = (size_t)status.st_size;
    char piece[65536];
    int size = 0;
    do
        size = gzread(file, piece, sizeof piece);
    while (size > 0 && context_check(context) == TRIGON_OK &&
           spool_append(context, contents, piece, (size_t)size, response));
    const char *error = size > 0 ? NULL : describe_gzip_error(file);
    if (size > 0 && !response->status)
        error = "the server was stopped";
    gzclose(file);
    return error;
}

/* Copies what an operator wants to know from a layer's summary, or from a problem document. */
static void describe_response(trigon_context *context, const api_response *response, json_t *fields) {
    static const char *const names[] = {"regions", "vertices", "bytes", "warning_count",
                                        "code",    "detail",   "line",  "pointer"};
    body_buffer text = {0};
    for (size_t i = 0; i < response->chunk_count; i++)
        if (!body_append(context, &text, response->chunks[i].data, response->chunks[i].size))
            break;
    json_t *document = json_loadb(body_seal(&text), text.size, 0, NULL);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        json_object_set(fields, names[i], json_object_get(document, names[i]));
    for (size_t i = 0; i < response->header_count; i++)
        if (strcmp(response->headers[i].name, "Trigon-Warnings") == 0)
            json_object_set_new(fields, "warnings", log_text(response->headers[i].value));
    json_decref(document);
    body_free(&text);
}

/* FILE?OPTIONS, taken apart. */
typedef struct {
    char path[2 * PATH_MAX]; /* and after its end, the options */
    api_pair options[MOST_OPTIONS];
    size_t option_count;
} layer_source;

/* Returns NULL or what is wrong. A file that has a question mark in its own name is found all the same. */
static const char *split_source(const char *text, layer_source *source) {
    if (strlen(text) >= sizeof source->path)
        return strerror(ENAMETOOLONG);
    memcpy(source->path, text, strlen(text) + 1);
    char *query = access(text, F_OK) == 0 ? NULL : strrchr(source->path, '?');
    if (query)
        *query++ = '\0';
    while (query) {
        if (source->option_count == MOST_OPTIONS)
            return "there are too many options";
        char *value = strsep(&query, "&"), *name = strsep(&value, "=");
        source->options[source->option_count++] = (api_pair){name, value};
    }
    return NULL;
}

static bool load_layer(server_state *server, trigon_context *context, const layer_file *layer) {
    body_spool contents = {.area = &server->spools};
    api_response response = {0};
    layer_source source = {0};
    const char *error = split_source(layer->path, &source);
    if (!error)
        error = read_file(context, source.path, &contents, &response);
    if (!error && !response.status && spool_seal(&contents, &response))
        api_load_layer_from(server->service, context, layer->name,
                            &(api_request){.method = "PUT",
                                           .path = "",
                                           .query = source.options,
                                           .query_count = source.option_count,
                                           .body = contents.data,
                                           .body_size = contents.size,
                                           .body_file = spool_file(&contents),
                                           .body_path = source.path},
                            &response);
    spool_free(&contents);

    json_t *fields = json_pack("{s:o,s:o}", "layer", log_text(layer->name), "file", log_text(layer->path));
    if (error)
        json_object_set_new(fields, "detail", log_text(error));
    else
        describe_response(context, &response, fields);
    bool loaded = !error && response.status < 300;
    api_response_free(&response);
    if (loaded)
        log_info("layer loaded", fields);
    else
        log_error("cannot load layer", fields);
    return loaded;
}

bool preload_layers(server_state *server, trigon_context *context) {
    const layer_files *layers = &server->settings->layers;
    for (size_t i = 0; i < layers->count; i++)
        if (!load_layer(server, context, &layers->items[i]))
            return false;
    return true;
}
