#include "server/process/values.h"
#include "server/process/settings.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Reads a plain decimal number and the spaces after it. Gives NaN, which is in no range, if there is none. */
static double read_decimal(const char *text, const char **rest) {
    text += strspn(text, " ");
    char *end = NULL;
    double number = strtod(text, &end);
    *rest = end + strspn(end, " ");
    return end > text && end == text + strspn(text, "0123456789.") ? number : NAN;
}

static bool read_whole(const char *text, double least, double most, size_t *whole) {
    const char *rest = NULL;
    double number = read_decimal(text, &rest);
    if (*rest || !(number >= least && number <= most) || number != floor(number))
        return false;
    *whole = (size_t)number;
    return true;
}

const char *value_host(const char *text, void *field) {
    size_t length = strlen(text);
    if (length > 2 && text[0] == '[' && text[length - 1] == ']') {
        text++;
        length -= 2;
    }
    if (length == 0 || length >= sizeof(server_settings){0}.host)
        return "an address or a host name";
    *(char *)mempcpy(field, text, length) = '\0';
    return NULL;
}

const char *value_text(const char *text, void *field) {
    *(const char **)field = text;
    return NULL;
}

const char *value_path(const char *text, void *field) {
    return *text ? value_text(text, field) : "a path";
}

const char *value_port(const char *text, void *field) {
    size_t port = 0;
    if (!read_whole(text, 0, 65535, &port))
        return "a whole number from 0 to 65535";
    *(unsigned *)field = (unsigned)port;
    return NULL;
}

const char *value_threads(const char *text, void *field) {
    return read_whole(text, 1, 1024, field) ? NULL : "a whole number from 1 to 1024";
}

const char *value_count(const char *text, void *field) {
    return read_whole(text, 0, 1e6, field) ? NULL : "a whole number from 0 to 1000000";
}

const char *value_size(const char *text, void *field) {
    static const char prefixes[] = "KMGT";
    const char *unit = NULL;
    double bytes = read_decimal(text, &unit);
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        bytes = ldexp(bytes, 10 * (int)(prefix - prefixes + 1));
        unit += unit[1] == 'i' || unit[1] == 'I' ? 2 : 1;
    }
    if ((*unit && strcasecmp(unit, "B") != 0) || !(bytes <= (double)(SIZE_MAX / 4)))
        return "a size in bytes, or with K, M or G, such as 256M";
    *(size_t *)field = (size_t)bytes;
    return NULL;
}

const char *value_seconds(const char *text, void *field) {
    const char *unit = NULL;
    double seconds = read_decimal(text, &unit);
    if ((*unit && strcmp(unit, "s") != 0) || !(seconds >= 0.001 && seconds <= 86400))
        return "a number of seconds from 0.001 to 86400";
    *(uint64_t *)field = (uint64_t)round(seconds * 1000);
    return NULL;
}

const char *value_switch(const char *text, void *field) {
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes", "off", "on"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *(bool *)field = i % 2;
            return NULL;
        }
    }
    return "true or false (or 1, yes, on; 0, no, off)";
}

const char *value_simd(const char *text, void *field) {
#define PATH_VALUE(name, label) name,
#define PATH_LABEL(name, label) " " label
    static const trigon_simd paths[] = {TRIGON_SIMD_PATHS(PATH_VALUE)};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        if (strcasecmp(text, trigon_simd_name(paths[i])) != 0)
            continue;
        *(trigon_simd *)field = paths[i] == TRIGON_SIMD_AUTO ? trigon_simd_best() : paths[i];
        return trigon_simd_available(*(trigon_simd *)field) ? NULL : "a path that this processor can run";
    }
    return "one of" TRIGON_SIMD_PATHS(PATH_LABEL);
}

const char *value_layer(const char *text, void *field) {
    layer_files *layers = field;
    size_t length = strcspn(text, "=");
    if (length == 0 || !text[length] || !text[length + 1])
        return "NAME=FILE";
    for (size_t i = 0; i < layers->count; i++)
        if (strncmp(layers->items[i].name, text, length) == 0 && !layers->items[i].name[length])
            return "a name that no other layer has";
    layer_file *items = reallocarray(layers->items, layers->count + 1, sizeof *items);
    if (items)
        layers->items = items;
    char *name = items ? strdup(text) : NULL;
    if (!name)
        return "a list that fits in memory";
    name[length] = '\0';
    items[layers->count++] = (layer_file){name, name + length + 1};
    return NULL;
}

static bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

/* Rewrites an origin as a browser sends it, with no last slash or default port. False if it is not one. */
static bool tidy_origin(char *origin) {
    for (char *letter = origin; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    if (ends_with(origin, "/"))
        *strrchr(origin, '/') = '\0';
    if ((strncmp(origin, "http:", 5) == 0 && ends_with(origin, ":80")) ||
        (strncmp(origin, "https:", 6) == 0 && ends_with(origin, ":443")))
        *strrchr(origin, ':') = '\0';
    int length = 0;
    (void)sscanf(origin, "%*[a-z0-9+.-]://%*[][a-z0-9.:_-]%n", &length);
    return length && !origin[length];
}

const char *value_origins(const char *text, void *field) {
    origin_list *origins = field;
    for (size_t length = 0; *(text += strspn(text, ", ")); text += length) {
        length = strcspn(text, ", ");
        if (length == 1 && *text == '*') {
            origins->any = true;
            continue;
        }
        if (origins->count == MAX_ORIGINS || length >= sizeof *origins->items)
            return "at most 64 origins of under 320 characters";
        char *origin = origins->items[origins->count++];
        *(char *)mempcpy(origin, text, length) = '\0';
        if (!tidy_origin(origin))
            return "* or an origin with no path, such as https://maps.example.com or http://localhost:5173";
    }
    return NULL;
}
