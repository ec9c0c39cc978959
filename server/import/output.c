#include "server/import/output.h"
#include "api/limits.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FLUSH_BYTES ((size_t)128 << 10)
#define MESSAGE_BYTES 400

static struct {
    char *data;
    size_t size, capacity;
    size_t record; /* where the open record begins */
    record_kind kind;
    bool warnings[WARNING_COUNT];
} out;

static void send(const void *bytes, size_t size) {
    if (fwrite(bytes, 1, size, stdout) != size || fflush(stdout) != 0)
        _exit(EXIT_FAILURE);
}

static void send_record(record_kind kind, const void *payload, size_t size) {
    send(&(record_header){kind, (uint32_t)size}, sizeof(record_header));
    send(payload, size);
}

char *output_reserve(size_t size) {
    if (out.size - out.record + size > LIMIT_IMPORT_FEATURE_BYTES)
        output_fail(FAILURE_OVER_LIMIT, "a feature takes more than %u bytes", LIMIT_IMPORT_FEATURE_BYTES);
    if (out.size + size > out.capacity) {
        out.capacity = out.size + out.size / 2 + size + FLUSH_BYTES;
        out.data = realloc(out.data, out.capacity);
        if (!out.data)
            output_fail_for_memory();
    }
    return out.data + out.size;
}

void output_advance(const char *end) {
    out.size = (size_t)(end - out.data);
}

void output_bytes(const void *bytes, size_t size) {
    output_advance(mempcpy(output_reserve(size), bytes, size));
}

void output_begin(record_kind kind) {
    out.kind = kind;
    out.record = out.size;
    output_advance(output_reserve(sizeof(record_header)) + sizeof(record_header));
}

void output_end(void) {
    record_header header = {out.kind, (uint32_t)(out.size - out.record - sizeof header)};
    memcpy(out.data + out.record, &header, sizeof header);
    if (out.size >= FLUSH_BYTES) {
        send(out.data, out.size);
        out.size = 0;
    }
}

void output_warn(import_warning warning) {
    out.warnings[warning] = true;
}

void output_fail(import_failure failure, const char *format, ...) {
    char message[MESSAGE_BYTES] = {(char)failure};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + 1, sizeof message - 1, format, arguments);
    va_end(arguments);
    send_record(RECORD_FAILURE, message, 1 + strlen(message + 1));
    _exit(EXIT_FAILURE);
}

void output_fail_for_memory(void) {
    output_fail(FAILURE_OVER_LIMIT, "reading the file takes more memory than the server's --import-memory");
}

void output_finish(void) {
    if (out.size)
        send(out.data, out.size);
    for (unsigned warning = 0; warning < WARNING_COUNT; warning++)
        if (out.warnings[warning])
            send_record(RECORD_WARNING, &(char){(char)warning}, 1);
    send_record(RECORD_END, "", 0);
    _exit(EXIT_SUCCESS);
}
