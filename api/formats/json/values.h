/* Reading numbers, arrays, and objects whose members are known. */
#ifndef TRIGON_API_JSON_VALUES_H
#define TRIGON_API_JSON_VALUES_H

#include "api/formats/json/decimal.h"
#include "api/formats/json/scanner.h"

/* Work is reported once for this many items, which keeps it out of the loop over vertices. */
#define JSON_ITEMS_IN_A_ROW 1024

typedef trigon_status (*json_reader)(json_scanner *scanner, void *target);

/* *at is where the number begins. It ends where the scanner then is. */
static inline trigon_status json_read_number(json_scanner *scanner, const char *expected, double *value,
                                             const char **at) {
    *value = 0;
    *at = json_skip_space(scanner->at);
    const char *end = decimal_read(*at, value);
    if (!end)
        return json_refuse(scanner, expected);
    scanner->at = end;
    return TRIGON_OK;
}

/* Reads an array, at a step of work for each item. */
static inline trigon_status json_read_each(json_scanner *scanner, const char *expected, json_reader read_item,
                                           void *target) {
    TRY(json_open(scanner, '[', expected));
    for (;;) {
        for (size_t count = 0; count < JSON_ITEMS_IN_A_ROW; count++) {
            bool found;
            TRY(json_next_item(scanner, &found));
            if (!found)
                return context_spend(scanner->context, count);
            TRY(read_item(scanner, target));
        }
        TRY(context_spend(scanner->context, JSON_ITEMS_IN_A_ROW));
    }
}

/* A table of these ends with a row of zeros. */
typedef struct json_member {
    const char *name;
    json_reader read;
} json_member;

/* Reads an object that has only the table's members, each at most once. Sets bit i of *given if it has that
 * of row i. A null counts as not given. */
trigon_status json_read_members(json_scanner *scanner, const char *expected, const json_member *table,
                                void *target, unsigned *given);

/* Finds a member of checked JSON. *value is absent if there is none, or if `object` is absent or null. */
trigon_status json_get_member(trigon_context *context, text_span object, const char *name, text_span *value);

#endif
