#include "server/db/database.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool database_fail(database_fault *fault, storage_result result, const char *cause, const char *detail) {
    fault->result = result;
    fault->cause = cause;
    detail = detail ? detail : cause;
    (void)snprintf(fault->detail, sizeof fault->detail, "%.*s", (int)strcspn(detail, "\n"), detail);
    return false;
}

bool database_read_number(void *user, const sql_value *columns) {
    *(int64_t *)user = columns[0].number;
    return true;
}

bool database_check_format(database *self, int64_t *format, database_fault *fault) {
    *format = 0;
    sql_statement query = {"SELECT version FROM trigon_format", NULL, 0, database_read_number, format};
    if (!self->run(self, query, fault))
        return false;
    if (*format < 1)
        return database_fail(fault, STORAGE_FAILED, "this is not a Trigon store: it has no format", NULL);
    if (*format <= STORAGE_FORMAT)
        return true;
    char detail[160];
    (void)snprintf(detail, sizeof detail,
                   "the store has format %" PRId64 ", from a newer Trigon; this one reads up to format %d",
                   *format, STORAGE_FORMAT);
    return database_fail(fault, STORAGE_FAILED, "the store has a newer format than this server knows",
                         detail);
}
