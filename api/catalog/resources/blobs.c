#include "api/catalog/resources/blobs.h"
#include "api/base/error.h"
#include "api/base/text_set.h"
#include "api/catalog/resources/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

typedef struct {
    char text[sizeof BLOB_KIND + sizeof(blob_name) + 24];
} piece_kind;

static piece_kind kind_of(blob_id id, size_t offset) {
    piece_kind kind;
    (void)snprintf(kind.text, sizeof kind.text, BLOB_KIND "%s/%zu", blob_name_of(id).text,
                   offset / BLOB_PIECE_BYTES);
    return kind;
}

typedef struct {
    piece_kind kind;
    api_chunk bytes;
} blob_piece;

/* How the stored pieces of a name differ from a list. */
typedef struct {
    trigon_context *context;
    text_set stored;
    bool *is_listed;
    VECTOR(blob_piece) unwritten;
    size_t unwritten_bytes;
} piece_survey;

static void survey_free(piece_survey *survey) {
    text_set_free(&survey->stored);
    trigon_memory_free(survey->is_listed);
    VECTOR_FREE(&survey->unwritten);
}

static bool note_stored(void *user, const storage_head *head) {
    piece_survey *survey = user;
    return strncmp(head->key.kind, BLOB_KIND, strlen(BLOB_KIND)) != 0 ||
           text_set_add(survey->context, &survey->stored, text_of(head->key.kind), &(uint32_t){0}) ==
               TRIGON_OK;
}

static trigon_status take_survey(api_storage *storage, const char *name, const blob_list *list,
                                 piece_survey *survey) {
    trigon_context *context = survey->context;
    TRY(session_check(context, storage, storage->list(storage, name, note_stored, survey)));
    TRY(ALLOCATE_ZEROED(context, &survey->is_listed, text_set_count(&survey->stored)));
    for (size_t index = 0; index < list->count; index++) {
        blob_reference blob = list->references[index];
        for (size_t offset = 0; offset < blob.size; offset += BLOB_PIECE_BYTES) {
            blob_piece piece = {.kind = kind_of(blob.id, offset)};
            uint32_t stored = text_set_find(&survey->stored, text_of(piece.kind.text));
            TRY(context_spend(context, 16));
            if (stored != TRIGON_NONE)
                survey->is_listed[stored] = true;
            if (!list->bytes || (stored != TRIGON_NONE && !list->overwrites))
                continue;
            piece.bytes = (api_chunk){list->bytes[index] + offset, MIN(blob.size - offset, BLOB_PIECE_BYTES)};
            survey->unwritten_bytes += piece.bytes.size;
            TRY(VECTOR_PUSH(context, &survey->unwritten, piece));
        }
    }
    return TRIGON_OK;
}

static trigon_status write_piece(trigon_context *context, api_storage *storage, const char *name,
                                 const blob_piece *piece) {
    storage_position position;
    TRY(context_check(context));
    return session_check(
        context, storage,
        storage->write(storage, (storage_key){piece->kind.text, name}, true, &piece->bytes, 1, &position));
}

trigon_status blobs_stage(trigon_context *context, api_service *service, storage_key owner, blob_list *list,
                          bool *staged) {
    size_t bytes = 0;
    for (size_t index = 0; index < list->count; index++)
        bytes += list->references[index].size;
    if (bytes <= BLOB_PIECE_BYTES)
        return TRIGON_OK;
    SCOPED_BY(survey_free) piece_survey survey = {.context = context};
    {
        SCOPED_SESSION storage_session session = {0};
        TRY(session_begin(context, service, NULL, &session));
        TRY(take_survey(session.storage, owner.name, list, &survey));
    }
    if (survey.unwritten_bytes <= BLOB_PIECE_BYTES)
        return TRIGON_OK;
    *staged = true;
    for (size_t index = 0; index < survey.unwritten.count; index++) {
        const blob_piece *piece = &survey.unwritten.items[index];
        SCOPED_SESSION storage_session session = {0};
        TRY(session_begin(context, service, &owner, &session));
        TRY(write_piece(context, session.storage, owner.name, piece));
        TRY(session_commit(context, &session, (storage_key){piece->kind.text, owner.name}));
    }
    list->overwrites = false;
    return TRIGON_OK;
}

trigon_status blobs_replace(trigon_context *context, api_storage *storage, const char *name,
                            const blob_list *list) {
    SCOPED_BY(survey_free) piece_survey survey = {.context = context};
    TRY(take_survey(storage, name, list, &survey));
    for (size_t index = 0; index < text_set_count(&survey.stored); index++) {
        if (survey.is_listed[index])
            continue;
        text_span stored = text_set_at(&survey.stored, index);
        piece_kind kind;
        (void)snprintf(kind.text, sizeof kind.text, "%.*s", (int)stored.size, stored.data);
        TRY(session_check(context, storage, storage->erase(storage, (storage_key){kind.text, name})));
    }
    for (size_t index = 0; index < survey.unwritten.count; index++)
        TRY(write_piece(context, storage, name, &survey.unwritten.items[index]));
    return TRIGON_OK;
}

static bool append_piece(void *user, const storage_piece *piece) {
    text_buffer *out = user;
    text_add_span(out, (text_span){piece->bytes.data, piece->bytes.size});
    return out->status == TRIGON_OK;
}

trigon_status blob_read(api_service *service, const char *name, blob_reference reference, text_buffer *out) {
    trigon_context *context = out->context;
    for (size_t offset = 0; offset < reference.size; offset += BLOB_PIECE_BYTES) {
        SCOPED_SESSION storage_session session = {0};
        TRY(context_check(context));
        TRY(session_begin(context, service, NULL, &session));
        piece_kind kind = kind_of(reference.id, offset);
        bool exists = false;
        TRY(session_check(context, session.storage,
                          session.storage->read(session.storage, (storage_key){kind.text, name},
                                                (storage_position){0}, append_piece, out, &exists)));
        if (!exists)
            return CONTEXT_FAIL(context, TRIGON_CONFLICT, "a segment is missing");
    }
    if (!blob_id_equal(blob_id_of((text_span){out->data, out->size}), reference.id))
        return REFUSE(context, PROBLEM_STORE_FAILED, NULL, "a segment is damaged");
    return TRIGON_OK;
}
