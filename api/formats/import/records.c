#include "api/formats/import/records.h"
#include "api/api.h"
#include "api/formats/import/feature.h"
#include "api/formats/json/scanner.h"

static const problem_code problems[FAILURE_COUNT] = {
    [FAILURE_DAMAGED] = PROBLEM_MALFORMED_FILE,  [FAILURE_UNSUPPORTED] = PROBLEM_UNSUPPORTED_FORMAT,
    [FAILURE_UNUSABLE] = PROBLEM_UNUSABLE,       [FAILURE_OVER_LIMIT] = PROBLEM_OVER_LIMIT,
    [FAILURE_OF_READER] = PROBLEM_READER_FAILED,
};

static trigon_status refuse_record(trigon_context *context) {
    return REFUSE(context, PROBLEM_READER_FAILED, NULL,
                  "trigon-import wrote something that is not a record; it may be of another release");
}

/* Takes one of a feature's texts off the front of the record. */
static bool take_text(text_span *record, text_span *text) {
    const char *end = memchr(record->data, '\0', record->size);
    if (!end)
        return false;
    *text = end > record->data ? text_between(record->data, end) : (text_span){0};
    *record = text_between(end + 1, record->data + record->size);
    return true;
}

/* `starts` has the bytes that the value may begin with. */
static trigon_status check_json(trigon_context *context, text_span text, const char *starts) {
    if (!text.data)
        return TRIGON_OK;
    json_scanner scanner = json_scan(context, text.data);
    TRY(json_skip(&scanner, NULL));
    return strchr(starts, *text.data) && scanner.at == text.data + text.size ? TRIGON_OK
                                                                             : refuse_record(context);
}

static trigon_status read_feature(trigon_context *context, geometry_set *set, text_span record) {
    geometry_feature feature = {0};
    if (!take_text(&record, &feature.id) || !take_text(&record, &feature.properties) ||
        !take_text(&record, &feature.geometry) || record.size > 0)
        return refuse_record(context);
    TRY(check_json(context, feature.id, "\"-0123456789"));
    TRY(check_json(context, feature.properties, "{"));
    return import_add_feature(context, set, feature);
}

static trigon_status read_record(trigon_context *context, import_reader *reader, uint32_t kind,
                                 text_span record) {
    unsigned code = record.size ? (unsigned char)*record.data : UINT32_MAX;
    if (reader->has_ended)
        return refuse_record(context);
    if (kind == RECORD_FEATURE) {
        if (read_feature(context, reader->set, record) != TRIGON_OK)
            return import_blame(context, "feature", reader->feature_count);
        reader->feature_count++;
        return TRIGON_OK;
    }
    if (kind == RECORD_CRS && reader->feature_count == 0)
        return geometry_set_declare_crs(context, reader->set, record);
    if (kind == RECORD_FAILURE && code < FAILURE_COUNT)
        return REFUSE(context, problems[code], NULL, "%.*s", (int)record.size - 1, record.data + 1);
    if (kind == RECORD_WARNING && code < WARNING_COUNT)
        reader->warnings[code] = true;
    else if (kind == RECORD_END)
        reader->has_ended = true;
    else
        return refuse_record(context);
    return TRIGON_OK;
}

trigon_status import_reader_take(trigon_context *context, void *data, text_span piece) {
    import_reader *reader = data;
    text_buffer *pending = &reader->pending;
    pending->context = context;
    text_add_span(pending, piece);
    char *padding = text_reserve(pending, API_BODY_PADDING);
    if (!padding)
        return pending->status;
    memset(padding, 0, API_BODY_PADDING);
    size_t used = 0;
    for (record_header header; pending->size - used >= sizeof header; used += sizeof header + header.size) {
        memcpy(&header, pending->data + used, sizeof header);
        if (header.size >
            (header.kind == RECORD_FEATURE ? LIMIT_IMPORT_FEATURE_BYTES : LIMIT_IMPORT_NOTE_BYTES))
            return refuse_record(context);
        if (pending->size - used - sizeof header < header.size)
            break;
        TRY(read_record(context, reader, header.kind,
                        (text_span){pending->data + used + sizeof header, header.size}));
    }
    pending->size -= used;
    if (used)
        memmove(pending->data, pending->data + used, pending->size);
    return context_spend(context, piece.size / 16);
}

trigon_status import_reader_finish(trigon_context *context, const import_reader *reader) {
    if (reader->has_ended && reader->pending.size == 0)
        return TRIGON_OK;
    return REFUSE(context, PROBLEM_READER_FAILED, NULL,
                  "the reader stopped after %zu features, before the end", reader->feature_count);
}

void import_reader_free(import_reader *reader) {
    trigon_memory_free(reader->pending.data);
}
