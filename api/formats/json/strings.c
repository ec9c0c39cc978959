#include "api/formats/json/strings.h"

#include <stdlib.h>

/* jansson has one allocator for the whole process. While a thread has a payer, that pays; each value made
 * then is also freed then. At other times the allocator is plain malloc. */
static _Thread_local struct {
    trigon_context *context;
    bool failed;
} payer;

/* jansson can pass over one failed allocation and drop a character, so a failure is made to stick. */
static void *allocate(size_t size) {
    if (!payer.context)
        return malloc(size);
    void *block = payer.failed ? NULL : memory_resize(payer.context, NULL, size, 1);
    payer.failed = !block;
    return block;
}

static void release(void *block) {
    if (payer.context)
        trigon_memory_free(block);
    else
        free(block);
}

/* Both settings must be made before any thread starts. */
__attribute__((constructor)) static void configure_jansson(void) {
    json_set_alloc_funcs(allocate, release);
    json_object_seed(0);
}

trigon_status json_decode_string(trigon_context *context, text_span quoted, char *buffer, size_t capacity,
                                 text_span *text) {
    if (quoted.size - 2 > 6 * capacity)
        return TRIGON_OK;
    payer.context = context;
    payer.failed = false;
    json_t *string = json_loadb(quoted.data, quoted.size, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    bool decoded = string && !payer.failed;
    if (decoded && json_string_length(string) <= capacity) {
        *text = (text_span){buffer, json_string_length(string)};
        memcpy(buffer, json_string_value(string), text->size);
    }
    json_decref(string);
    payer.context = NULL;
    return decoded ? TRIGON_OK : TRIGON_NO_MEMORY;
}

static int add_piece(const char *piece, size_t size, void *out) {
    text_add_span(out, (text_span){piece, size});
    return 0;
}

trigon_status json_add_value(text_buffer *out, json_t *value) {
    bool written = value && json_dump_callback(value, add_piece, out, JSON_COMPACT | JSON_ENCODE_ANY) == 0;
    json_decref(value);
    if (!written)
        return CONTEXT_FAIL(out->context, TRIGON_NO_MEMORY, "there is no memory to write JSON");
    return out->status;
}

trigon_status json_add_unquoted(text_buffer *out, text_span quoted) {
    text_span plain = {quoted.data + 1, quoted.size - 2};
    if (!memchr(plain.data, '\\', plain.size)) {
        text_add_span(out, plain);
        return out->status;
    }
    char *room = text_reserve(out, quoted.size);
    TRY(out->status);
    TRY(json_decode_string(out->context, quoted, room, quoted.size, &plain));
    out->size += plain.size;
    return TRIGON_OK;
}

trigon_status json_add_string(text_buffer *out, text_span text) {
    SCOPED text_buffer copy = {.context = out->context};
    text_add_span(&copy, text);
    TRY(text_seal(&copy, 1));
    text_replace_bad_utf8(copy.data);
    return json_add_value(out, json_stringn_nocheck(copy.data, copy.size));
}
