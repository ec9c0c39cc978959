/* What a reply says about repairs: the core's warnings, merged with those found while reading. */
#ifndef TRIGON_API_GEOMETRY_WARNINGS_H
#define TRIGON_API_GEOMETRY_WARNINGS_H

#include "api/base/text.h"
#include "trigon/triangulate.h"

typedef struct warning {
    const char *code, *detail; /* static, and in no need of JSON escapes */
    uint32_t region;
    trigon_point at;
} warning;

/* Starts as zeros. Keeps the warnings of the lowest regions, in order, and counts them all. */
typedef struct warning_list {
    size_t count, kept;
    warning first[TRIGON_MAX_WARNINGS];
    const trigon_height_pairs *height_pairs; /* of the warnings that have heights; borrowed, or NULL */
} warning_list;

/* Makes an empty list without clearing its 4 kB of slots, which small requests would notice. */
static inline void warning_list_start(warning_list *list) {
    list->count = list->kept = 0;
    list->height_pairs = NULL;
}

void warning_list_put(warning_list *list, warning added);
void warning_list_add(warning_list *list, const char *code, const char *detail, size_t region);
void warning_list_add_repairs(warning_list *list, const trigon_warnings *repairs);
/* Writes the members `"warnings":[…],"warning_count":N`. */
void warning_list_write(const warning_list *list, text_buffer *out);

/* How many of the core's warnings, out of `count`, are there to read. */
static inline size_t warnings_listed(size_t count) {
    return count < TRIGON_MAX_WARNINGS ? count : TRIGON_MAX_WARNINGS;
}

#endif
