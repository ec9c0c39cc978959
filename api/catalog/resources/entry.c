#include "api/catalog/resources/entry.h"
#include "api/base/error.h"
#include "api/formats/json/strings.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#define ALIGNMENT 16
#define CHECKSUM_BYTES 16
#define MOST_LINE_BYTES 8192

void entry_free(store_entry *entry) {
    json_decref(entry->header);
    trigon_memory_free(entry->line.data);
    trigon_memory_free(entry->owned.data);
    VECTOR_FREE(&entry->blob_bytes);
    *entry = (store_entry){0};
}

static trigon_status refuse_memory(trigon_context *context) {
    return CONTEXT_FAIL(context, TRIGON_NO_MEMORY, "there is no memory for an entry of the store");
}

trigon_status entry_start(trigon_context *context, store_entry *entry, bool is_base, json_t *header) {
    entry_free(entry);
    *entry =
        (store_entry){header, is_base, .line.context = context, .owned.context = context, .chunk_count = 1};
    return header ? TRIGON_OK : refuse_memory(context);
}

trigon_status entry_add_blob(store_entry *entry, blob_id id, text_span bytes) {
    blob_reference reference = {id, bytes.size};
    text_add_span(&entry->owned, (text_span){(const char *)&reference, sizeof reference});
    TRY(entry->owned.status);
    return VECTOR_PUSH(entry->owned.context, &entry->blob_bytes, bytes.data);
}

void entry_set_payload(store_entry *entry, const void *data, size_t size) {
    if (size > 0)
        entry->chunks[entry->chunk_count++] = (api_chunk){data, size};
    entry->size += size;
}

static void write_checksum(text_span head, text_span payload, char digits[CHECKSUM_BYTES + 1]) {
    uint64_t hash = XXH3_64bits_withSeed(payload.data, payload.size, XXH3_64bits(head.data, head.size));
    (void)snprintf(digits, CHECKSUM_BYTES + 1, "%016" PRIx64, hash);
}

trigon_status entry_finish(store_entry *entry, const char *version) {
    text_buffer *line = &entry->line;
    size_t blobs = entry->blob_bytes.count;
    entry->blobs =
        (blob_list){(const blob_reference *)entry->owned.data, entry->blob_bytes.items, blobs, false};
    if ((blobs && json_object_set_new(entry->header, "blobs", json_integer((json_int_t)blobs)) != 0) ||
        json_object_set_new(entry->header, "version", json_string(version)) != 0)
        return refuse_memory(line->context);
    TRY(json_add_value(line, TAKE(entry->header)));
    text_add_span(line, (text_span){"               ", ALIGNMENT - 1 - line->size % ALIGNMENT});
    TRY(line->status);
    char checksum[CHECKSUM_BYTES + 1];
    write_checksum((text_span){line->data, line->size},
                   (text_span){entry->chunks[1].data, entry->chunks[1].size}, checksum);
    text_add(line, checksum);
    text_add(line, "\n");
    entry->chunks[0] = (api_chunk){line->data, line->size};
    entry->size += line->size;
    return line->status;
}

trigon_status entry_refuse(trigon_context *context) {
    return REFUSE(context, PROBLEM_STORE_FAILED, NULL, "an entry is damaged");
}

trigon_status stored_entry_read(trigon_context *context, text_span bytes, stored_entry *entry) {
    const char *end = memchr(bytes.data, '\n', bytes.size < MOST_LINE_BYTES ? bytes.size : MOST_LINE_BYTES);
    if (!end || (++end - bytes.data) % ALIGNMENT != 0)
        return entry_refuse(context);
    text_span head = text_between(bytes.data, end);
    entry->payload = text_between(end, bytes.data + bytes.size);
    if (head.size > ALIGNMENT && end[-2] != ' ' && end[-2] != '}') {
        char checksum[CHECKSUM_BYTES + 1];
        head.size -= CHECKSUM_BYTES + 1;
        write_checksum(head, entry->payload, checksum);
        if (memcmp(checksum, head.data + head.size, CHECKSUM_BYTES) != 0)
            return entry_refuse(context);
    }
    entry->header = json_loadb(head.data, head.size, 0, NULL);
    const char *version = json_string_value(json_object_get(entry->header, "version"));
    if (!version || strlen(version) != VERSION_BYTES || strspn(version, "0123456789abcdef") != VERSION_BYTES)
        return entry_refuse(context);
    memcpy(entry->version, version, sizeof entry->version);
    size_t blobs = (size_t)json_integer_value(json_object_get(entry->header, "blobs"));
    if (blobs > entry->payload.size / sizeof(blob_reference))
        return entry_refuse(context);
    entry->blobs = (blob_list){.references = (const blob_reference *)end, .count = blobs};
    entry->payload = text_between(end + blobs * sizeof(blob_reference), bytes.data + bytes.size);
    return TRIGON_OK;
}

void *entry_take_array(text_span *payload, json_int_t count, size_t size) {
    const char *start = payload->data;
    if (!start || count < 0 || (size_t)count > payload->size / size) {
        *payload = (text_span){0};
        return NULL;
    }
    *payload = (text_span){start + (size_t)count * size, payload->size - (size_t)count * size};
    return (void *)start;
}

void stored_entry_free(stored_entry *entry) {
    json_decref(entry->header);
}
