#include "server/process/flags.h"
#include "server/process/resources.h"
#include "server/process/tokens.h"
#include "server/process/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct {
    const char *name;
    const char *placeholder;
    value_reader *read; /* NULL for an action, which takes no value, sets a bool and has no variable */
    size_t offset;
    const char *fallback; /* NULL where there is none, or the machine or another flag decides */
    const char *help;
} flag;

#define FIELD(name) offsetof(server_settings, name)

/* No flag can be given this value. */
#define UNSET SIZE_MAX
#define DEFAULT_MAX_BODY ((size_t)256 << 20)
#define DEFAULT_MAX_STREAMED_BODY ((size_t)64 << 30)
#define DEFAULT_TIMEOUT_MS 60000
#define DEFAULT_MIN_BODY_RATE ((size_t)1 << 20)

static const flag flags[] = {
    {"host", "ADDRESS", value_host, FIELD(host), "127.0.0.1", "IPv4 or IPv6 address, or name, to listen on"},
    {"port", "N", value_port, FIELD(port), "8080", "port to listen on; 0 picks one and logs it"},
    {"threads", "N", value_threads, FIELD(threads), NULL, "compute threads (default: the usable CPUs)"},
    {"layer", "NAME=FILE", value_layer, FIELD(layers), NULL,
     "load a read-only layer at start, with a PUT's ?OPTIONS if any; repeatable"},
    {"store", "WHERE", value_text, FIELD(store), "trigon.db",
     "an SQLite file, :memory: or a postgresql:// URL"},
    {"index-dir", "DIR", value_path, FIELD(index_dir), NULL,
     "for segment files and large bodies (default: beside the SQLite file, else TMPDIR)"},
    {"write-token", "TOKEN", value_token, FIELD(write_token), NULL, "bearer token for PUT, PATCH and DELETE"},
    {"write-token-file", "FILE", value_token_file, FIELD(write_token), NULL, "the same, read from a file"},
    {"read-token", "TOKEN", value_token, FIELD(read_token), NULL, "bearer token for queries and /metrics"},
    {"read-token-file", "FILE", value_token_file, FIELD(read_token), NULL, "the same, read from a file"},
    {"anonymous-writes", "", value_switch, FIELD(anonymous_writes), NULL,
     "take writes beyond loopback with no write token"},
    {"cors-origin", "ORIGIN", value_origins, FIELD(cors_origins), NULL,
     "let web pages from this origin, or * for any, call; repeatable"},
    {"access-log", "", value_switch, FIELD(access_log), NULL, "log a line for each request"},
    {"max-body", "SIZE", value_size, FIELD(max_body), NULL,
     "largest request body (default: 256M, and 64G for layers, CSV and binary points)"},
    {"max-spool", "SIZE", value_size, FIELD(max_spool), "64G",
     "disk for all large bodies and replies; 0 keeps them in memory"},
    {"max-memory", "SIZE", value_size, FIELD(max_memory), NULL,
     "for bodies, jobs, layers and cache (default: 75% of usable memory)"},
    {"cache-size", "SIZE", value_size, FIELD(cache_size), "256M",
     "for prepared triangles and inline geometry; 0 keeps none"},
    {"max-queue", "N", value_count, FIELD(max_queue), "1024", "jobs that may wait for a compute thread"},
    {"timeout", "SECONDS", value_seconds, FIELD(timeout_ms), NULL,
     "to receive a request, to compute, and to send the reply (default: 60)"},
    {"min-body-rate", "SIZE", value_size, FIELD(min_body_rate), NULL,
     "bytes of a body that earn it a second more (default: 1M; with --timeout, 0 for none)"},
    {"import-memory", "SIZE", value_size, FIELD(import_memory), "2G",
     "for the process that reads one Shapefile, GeoPackage or the like"},
    {"import-timeout", "SECONDS", value_seconds, FIELD(import_timeout_ms), "30",
     "that it may give nothing for; each MB of the file adds one"},
    {"import-program", "FILE", value_path, FIELD(import_program), NULL,
     "its program (default: trigon-import, beside this one)"},
    {"simd", "PATH", value_simd, FIELD(simd), "auto", "auto, scalar, neon, avx2 or avx512"},
    {"healthcheck", "", NULL, FIELD(healthcheck), NULL, "ask a running server's /readyz and exit 0 or 1"},
    {"version", "", NULL, FIELD(version), NULL, "print the version"},
    {"help", "", NULL, FIELD(help), NULL, "print this help"},
};

#define FLAG_COUNT (sizeof flags / sizeof *flags)
#define COMPLAIN(...) ((void)fprintf(stderr, "trigon: " __VA_ARGS__), false)

/* `source` is the flag or variable, as the user wrote it. */
static bool set_value(const flag *entry, const char *source, const char *text, server_settings *settings) {
    const char *expected = entry->read(text, (char *)settings + entry->offset);
    /* A token may also have been given where its file was meant. */
    if (expected && (entry->read == value_token || entry->read == value_token_file))
        return COMPLAIN("%s must be %s\n", source, expected);
    return !expected || COMPLAIN("%s must be %s, not \"%s\"\n", source, expected, text);
}

static const flag *find_flag(const char *argument) {
    if (strcmp(argument, "-h") == 0)
        argument = "--help";
    if (strncmp(argument, "--", 2) != 0)
        return NULL;
    size_t length = strcspn(argument + 2, "=");
    for (const flag *entry = flags; entry < flags + FLAG_COUNT; entry++)
        if (strlen(entry->name) == length && strncmp(entry->name, argument + 2, length) == 0)
            return entry;
    return NULL;
}

static bool read_arguments(int count, char **arguments, server_settings *settings, bool *given) {
    for (int i = 1; i < count; i++) {
        const flag *entry = find_flag(arguments[i]);
        if (!entry) /* its value may be a secret */
            return COMPLAIN("unknown flag \"%.*s\"; see trigon --help\n", (int)strcspn(arguments[i], "="),
                            arguments[i]);
        for (size_t other = 0; other < FLAG_COUNT; other++)
            given[other] = given[other] || flags[other].offset == entry->offset;
        char source[64];
        (void)snprintf(source, sizeof source, "--%s", entry->name);
        const char *equals = strchr(arguments[i], '=');
        if (!entry->read && equals)
            return COMPLAIN("%s takes no value\n", source);
        if (!entry->read || (entry->read == value_switch && !equals))
            *((bool *)settings + entry->offset) = true;
        else if (!equals && i + 1 == count)
            return COMPLAIN("%s needs a value: %s %s\n", source, source, entry->placeholder);
        else if (!set_value(entry, source, equals ? equals + 1 : arguments[++i], settings))
            return false;
    }
    return true;
}

static bool set_list(const flag *entry, const char *source, const char *text, server_settings *settings) {
    char *copy = strdup(text), *rest = copy;
    bool valid = copy || COMPLAIN("out of memory\n");
    while (valid && rest) {
        const char *item = strsep(&rest, ",");
        item += strspn(item, " ");
        valid = !*item || set_value(entry, source, item, settings);
    }
    free(copy);
    return valid;
}

static bool read_variable(const flag *entry, server_settings *settings) {
    char variable[64];
    (void)snprintf(variable, sizeof variable, "TRIGON_%s", entry->name);
    for (char *letter = variable; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
    const char *text = getenv(variable);
    /* Kubernetes gives every pod TRIGON_PORT=tcp://… once there is a Service named trigon. */
    if (!text || !*text || (entry->read == value_port && strncmp(text, "tcp://", 6) == 0))
        return !entry->fallback || set_value(entry, variable, entry->fallback, settings);
    return (entry->read == value_layer ? set_list : set_value)(entry, variable, text, settings);
}

/* The defaults make room for large bodies, but a limit that the operator sets holds for every request. */
static void settle_body_limits(server_settings *settings) {
    settings->max_streamed_body =
        settings->max_body == UNSET ? DEFAULT_MAX_STREAMED_BODY : settings->max_body;
    if (settings->max_body == UNSET)
        settings->max_body = DEFAULT_MAX_BODY;
    if (settings->min_body_rate == UNSET)
        settings->min_body_rate = settings->timeout_ms == UNSET ? DEFAULT_MIN_BODY_RATE : 0;
    if (settings->timeout_ms == UNSET)
        settings->timeout_ms = DEFAULT_TIMEOUT_MS;
}

bool flags_read(int count, char **arguments, server_settings *settings) {
    size_t cpus = resources_cpus();
    *settings = (server_settings){.threads = MIN(cpus, 1024),
                                  .max_memory = resources_memory() / 4 * 3,
                                  .max_body = UNSET,
                                  .timeout_ms = UNSET,
                                  .min_body_rate = UNSET};
    bool given[FLAG_COUNT] = {false};
    if (!read_arguments(count, arguments, settings, given))
        return false;
    if (settings->help || settings->version)
        return true;
    for (size_t i = 0; i < FLAG_COUNT; i++)
        if (flags[i].read && !given[i] && !read_variable(&flags[i], settings))
            return false;
    settle_body_limits(settings);
    return true;
}

void flags_free(server_settings *settings) {
    for (size_t i = 0; i < settings->layers.count; i++)
        free(settings->layers.items[i].name);
    free(settings->layers.items);
}

void flags_print_help(FILE *stream) {
    (void)fputs("Usage: trigon [flags]\n\nExact 2D geometry over HTTP.\n\n", stream);
    for (const flag *entry = flags; entry < flags + FLAG_COUNT; entry++) {
        (void)fprintf(stream, "  --%s %-*s %s", entry->name, 21 - (int)strlen(entry->name),
                      entry->placeholder, entry->help);
        if (entry->fallback)
            (void)fprintf(stream, " (default: %s)", entry->fallback);
        (void)fputc('\n', stream);
    }
    (void)fputs("\nSizes take K, M or G. Each setting is also an environment variable: --max-body is "
                "TRIGON_MAX_BODY,\n"
                "--access-log is TRIGON_ACCESS_LOG=true, and TRIGON_LAYER takes a comma-separated list. The "
                "flag wins.\n",
                stream);
}
