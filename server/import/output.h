/* The records that go to the server. A failure of any kind is reported and ends the program, so nothing in it
 * returns a status, and what lasts to its end is never freed. */
#ifndef TRIGON_SERVER_IMPORT_OUTPUT_H
#define TRIGON_SERVER_IMPORT_OUTPUT_H

#include "api/formats/import/protocol.h"

#include <stddef.h>
#include <string.h>

void output_begin(record_kind kind);
/* Returns where up to `size` more bytes of the record may go. output_advance takes the end of those written.
 */
char *output_reserve(size_t size);
void output_advance(const char *end);
void output_bytes(const void *bytes, size_t size);
void output_end(void);

static inline void output_text(const char *text) {
    output_bytes(text, strlen(text));
}

/* May be called inside a record. Each warning is sent once, at the end. */
void output_warn(import_warning warning);
/* Drops a record that has been begun. */
_Noreturn void output_fail(import_failure failure, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void output_fail_for_memory(void);
_Noreturn void output_finish(void);

#endif
