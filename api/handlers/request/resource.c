#include "api/handlers/request/resource.h"
#include "api/catalog/objects/temporary.h"
#include "api/catalog/resources/replay.h"
#include "api/formats/json/strings.h"
#include "api/formats/json/writer.h"
#include "api/handlers/request/options.h"

static trigon_status refuse_missing(api_call *call, const resource_kind *kind) {
    return REFUSE(call->context, kind->missing, NULL, "there is no %s `%s`; /v1/%s lists them",
                  kind->singular, call->name, kind->plural);
}

static trigon_status find_temporary(api_call *call, const resource_kind *kind, catalog_item **item) {
    if ((*item = temporary_find(call->service->cache, kind->singular, call->name)))
        return TRIGON_OK;
    return REFUSE(call->context, kind->missing, NULL,
                  "the temporary %s `%.40s` is not in this server's cache; upload it again", kind->singular,
                  call->name);
}

trigon_status resource_find(api_call *call, const resource_kind *kind, catalog_item **item) {
    if (temporary_is_name(call->name))
        return find_temporary(call, kind, item);
    catalog_item *found = catalog_find(kind->catalog_of(call->service), call->name);
    if (!found)
        return refuse_missing(call, kind);
    if (!found->error) {
        *item = found;
        return TRIGON_OK;
    }
    trigon_status status =
        REFUSE(call->context, PROBLEM_UNAVAILABLE, NULL, "the stored %s `%.60s` cannot be loaded: %.100s",
               kind->singular, call->name, found->error);
    shared_release(&found->shared);
    return status;
}

trigon_status resource_find_to_read(api_call *call, const resource_kind *kind, catalog_item **item) {
    if (call_header(call, "If-Match") && !temporary_is_name(call->name)) {
        SCOPED_CHANGE resource_change change = {0};
        TRY(change_begin(call->context, call->service, kind, call->name, &change));
        TRY(replay_catch_up_to_read(&change));
    }
    TRY(resource_find(call, kind, item));
    if (atomic_load(&(*item)->is_stale))
        call_warn(call, STALE_CODE, STALE_DETAIL);
    return TRIGON_OK;
}

trigon_status resource_check_version(api_call *call, const catalog_item *item) {
    const char *wanted = call_header(call, "If-Match");
    if (!wanted || catalog_item_matches(item, wanted, false))
        return TRIGON_OK;
    return REFUSE(call->context, PROBLEM_PRECONDITION_FAILED, NULL,
                  "If-Match does not name the current version, %s", item->version);
}

trigon_status resource_begin_write_if(api_call *call, const resource_kind *kind,
                                      catalog_conditions conditions, resource_change *change) {
    stage_timer_enter(API_COMPUTE);
    TRY(change_begin(call->context, call->service, kind, call->name, change));
    TRY(change_open_store(change));
    return catalog_check(&change->name_lock, call->context, change->exists, conditions);
}

trigon_status resource_begin_write(api_call *call, const resource_kind *kind, resource_change *change) {
    return resource_begin_write_if(call, kind, call_conditions(call), change);
}

static bool names_version(const char *condition) {
    return condition && strcmp(condition, "*") != 0;
}

/* The object is loaded only if a condition needs its version, so one that cannot be is still replaced. */
static trigon_status begin_replacing(api_call *call, const resource_kind *kind, resource_change *change) {
    catalog_conditions conditions = call_conditions(call);
    if (names_version(conditions.if_match) || names_version(conditions.if_none_match))
        return resource_begin_write(call, kind, change);
    stage_timer_enter(API_COMPUTE);
    TRY(change_begin(call->context, call->service, kind, call->name, change));
    TRY(change_open_store_to_replace(change));
    return catalog_check(&change->name_lock, call->context, change->exists, conditions);
}

trigon_status resource_check(api_call *call, const resource_kind *kind) {
    {
        SCOPED_CHANGE resource_change change = {0};
        TRY(begin_replacing(call, kind, &change));
    }
    return context_check(call->context); /* where a large body queues for a compute thread */
}

static trigon_status store_item(api_call *call, const resource_kind *kind, catalog_item *item, bool *staged) {
    SCOPED_ENTRY store_entry entry = {0};
    if (call->service->settings.storage) {
        TRY(kind->encode(call->context, item, &entry));
        TRY(change_finish_entry(item->version, &entry, &item->stored));
        entry.blobs.overwrites = true;
        TRY(blobs_stage(call->context, call->service, (storage_key){kind->singular, call->name}, &entry.blobs,
                        staged));
    }
    SCOPED_CHANGE resource_change change = {0};
    TRY(begin_replacing(call, kind, &change));
    TRY(change_commit(&change, &entry, &item->stored));
    catalog_change(&change.name_lock, item);
    call->response->status = change.exists ? 200 : 201;
    return TRIGON_OK;
}

static trigon_status add_read_only(api_call *call, const resource_kind *kind, catalog_item *item) {
    SCOPED_CHANGE resource_change change = {0};
    TRY(change_begin(call->context, call->service, kind, call->name, &change));
    TRY(catalog_check(&change.name_lock, call->context, change.exists, (catalog_conditions){0}));
    catalog_change(&change.name_lock, item);
    call->response->status = 201;
    return TRIGON_OK;
}

trigon_status resource_store(api_call *call, const resource_kind *kind, catalog_item *item) {
    stage_timer_enter(API_COMPUTE);
    call_add_etag(call, item);
    if (item->read_only)
        return add_read_only(call, kind, item);
    bool staged = false;
    trigon_status status = store_item(call, kind, item, &staged);
    /* An unavailable store would make the client wait again. The next write or start removes the pieces. */
    if (status != TRIGON_OK && status != REFUSAL_STATUS(PROBLEM_STORE_UNAVAILABLE) && staged)
        change_discard_staged(call->service, (storage_key){kind->singular, call->name});
    return status;
}

trigon_status resource_write_summary(const resource_kind *kind, catalog_item *item, text_buffer *out) {
    if (!item->error) {
        kind->write_summary(item, out);
        return out->status;
    }
    json_begin_object(out, NULL);
    json_write_word(out, "name", item->name);
    json_write_word(out, "version", item->version);
    json_write_raw(out, NULL, text_of(kind->empty_members));
    json_write_name(out, "error");
    TRY(json_add_value(out, json_string(item->error)));
    json_end_object(out);
    return out->status;
}

trigon_status resource_list(api_call *call, const resource_kind *kind) {
    TRY(options_from_query(call, NULL, NULL));
    stage_timer_enter(API_WRITE);
    SCOPED_BY(catalog_list_free) catalog_list list = {0};
    TRY(catalog_list_all(kind->catalog_of(call->service), call->context, &list));
    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    json_begin_array(&reply, kind->plural);
    for (size_t index = 0; index < list.count; index++) {
        size_t start = reply.size;
        TRY(resource_write_summary(kind, list.items[index], &reply));
        TRY(context_spend(call->context, (reply.size - start) / 4));
    }
    json_end_array(&reply);
    json_end_document(&reply);
    return call_finish(call, MEDIA_JSON, &reply);
}

static trigon_status erase(api_call *call, const resource_kind *kind) {
    SCOPED_CHANGE resource_change change = {0};
    TRY(begin_replacing(call, kind, &change));
    if (!change.exists)
        return refuse_missing(call, kind);
    TRY(change_commit(&change, NULL, NULL));
    catalog_change(&change.name_lock, NULL);
    return TRIGON_OK;
}

trigon_status resource_delete(api_call *call, const resource_kind *kind) {
    TRY(options_from_query(call, NULL, NULL));
    call->response->status = 204;
    trigon_status status = erase(call, kind);
    if (status != REFUSAL_STATUS(PROBLEM_STORE_FULL))
        return status;
    TRY(change_make_room(call->context, call->service));
    return erase(call, kind);
}
