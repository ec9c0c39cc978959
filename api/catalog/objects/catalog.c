#include "api/catalog/objects/catalog.h"
#include "api/base/error.h"
#include "api/base/lane.h"
#include "api/catalog/objects/wait.h"
#include "api/limits.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

void catalog_start(catalog *items) {
    *items = (catalog){.lock = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&items->claims);
}

void catalog_stop(catalog *items) {
    catalog_list_free(&items->list);
    pthread_mutex_destroy(&items->lock);
}

void catalog_list_free(catalog_list *list) {
    for (size_t index = 0; index < list->count; index++)
        shared_release(&list->items[index]->shared);
    VECTOR_FREE(list);
}

/* Returns the name's item or NULL, and sets *position to where it belongs. */
static catalog_item *search(const catalog_list *list, const char *name, size_t *position) {
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        *position = low + (high - low) / 2;
        int order = strcmp(name, list->items[*position]->name);
        if (order == 0)
            return list->items[*position];
        if (order < 0)
            high = *position;
        else
            low = *position + 1;
    }
    *position = low;
    return NULL;
}

catalog_item *catalog_find(catalog *items, const char *name) {
    size_t position;
    pthread_mutex_lock(&items->lock);
    catalog_item *item = search(&items->list, name, &position);
    if (item)
        shared_retain(&item->shared);
    pthread_mutex_unlock(&items->lock);
    return item;
}

trigon_status catalog_list_all(catalog *items, trigon_context *context, catalog_list *list) {
    pthread_mutex_lock(&items->lock);
    trigon_status status = VECTOR_RESIZE(context, list, items->list.count);
    for (size_t index = 0; index < list->count; index++)
        list->items[index] = (catalog_item *)shared_retain(&items->list.items[index]->shared);
    pthread_mutex_unlock(&items->lock);
    return status;
}

void catalog_visit(catalog *items, void (*visit)(const catalog_item *item, void *user), void *user) {
    pthread_mutex_lock(&items->lock);
    for (size_t index = 0; index < items->list.count; index++)
        visit(items->list.items[index], user);
    pthread_mutex_unlock(&items->lock);
}

void catalog_item_stamp(catalog_item *item, uint64_t content_hash) {
    (void)snprintf(item->version, sizeof item->version, "%016" PRIx64, content_hash);
}

bool catalog_item_matches(const catalog_item *item, const char *tags, bool weakly) {
    while (item && *(tags += strspn(tags, ", \t"))) {
        text_span tag = {tags, strcspn(tags, ", \t")};
        tags += tag.size;
        if (text_is(tag, "*"))
            return true;
        if (weakly && strncmp(tag.data, "W/", 2) == 0)
            tag = text_between(tag.data + 2, tags);
        if (tag.size >= 2 && tag.data[0] == '"' && tags[-1] == '"')
            tag = text_between(tag.data + 1, tags - 1);
        if (text_is(tag, item->version))
            return true;
    }
    return false;
}

static name_lock *first_claim(const catalog *items, const char *name) {
    name_lock *first = TAILQ_FIRST(&items->claims);
    while (first && strcmp(first->name, name) != 0)
        first = TAILQ_NEXT(first, link);
    return first;
}

trigon_status name_lock_acquire(catalog *items, trigon_context *context, const char *name, name_lock *claim) {
    TRY(lane_allow_wait(context));
    trigon_status status = TRIGON_OK;
    pthread_mutex_lock(&items->lock);
    *claim = (name_lock){.items = items, .name = name, .is_next = PTHREAD_COND_INITIALIZER};
    TAILQ_INSERT_TAIL(&items->claims, claim, link);
    items->claim_count++;
    lane_hold();
    while (first_claim(items, name) != claim && (status = context_check(context)) == TRIGON_OK) {
        lane_yield();
        wait_briefly(&claim->is_next, &items->lock);
    }
    lane_unhold();
    if (status == TRIGON_OK)
        status = VECTOR_RESERVE(context, &items->list, items->list.count + items->claim_count);
    pthread_mutex_unlock(&items->lock);
    if (status != TRIGON_OK)
        name_lock_release(claim);
    return status;
}

void name_lock_release(name_lock *claim) {
    catalog *items = TAKE(claim->items);
    if (!items)
        return;
    pthread_mutex_lock(&items->lock);
    TAILQ_REMOVE(&items->claims, claim, link);
    items->claim_count--;
    name_lock *next = first_claim(items, claim->name);
    if (next)
        pthread_cond_signal(&next->is_next);
    pthread_mutex_unlock(&items->lock);
    pthread_cond_destroy(&claim->is_next);
}

static trigon_status allow_change(trigon_context *context, const char *name, const catalog_item *current,
                                  catalog_conditions conditions) {
    if (current && current->read_only)
        return REFUSE(context, PROBLEM_READ_ONLY, NULL, "`%s` was loaded at start and cannot be changed",
                      name);
    if (conditions.if_match && !current)
        return REFUSE(context, PROBLEM_PRECONDITION_FAILED, NULL, "If-Match is set, but `%s` does not exist",
                      name);
    if (conditions.if_match && !catalog_item_matches(current, conditions.if_match, false))
        return REFUSE(context, PROBLEM_PRECONDITION_FAILED, NULL,
                      "If-Match does not name the current version, %s", current->version);
    if (conditions.if_none_match && catalog_item_matches(current, conditions.if_none_match, true))
        return REFUSE(context, PROBLEM_PRECONDITION_FAILED, NULL,
                      "If-None-Match rules out the current version, %s", current->version);
    return TRIGON_OK;
}

trigon_status catalog_check(const name_lock *claim, trigon_context *context, bool exists,
                            catalog_conditions conditions) {
    static const catalog_item unloaded = {.version = "whatever it is"};
    catalog_item *current = catalog_find(claim->items, claim->name);
    trigon_status status =
        allow_change(context, claim->name, current || !exists ? current : &unloaded, conditions);
    shared_release((shared_object *)current);
    return status;
}

void catalog_change(const name_lock *claim, catalog_item *item) {
    catalog_list *list = &claim->items->list;
    size_t position;
    pthread_mutex_lock(&claim->items->lock);
    catalog_item *current = search(list, claim->name, &position);
    size_t removed = current != NULL, added = item != NULL, following = list->count - position - removed;
    memmove(list->items + position + added, list->items + position + removed,
            following * sizeof(catalog_item *));
    list->count = position + added + following;
    if (item)
        list->items[position] = (catalog_item *)shared_retain(&item->shared);
    pthread_mutex_unlock(&claim->items->lock);
    shared_release((shared_object *)current);
}

bool catalog_name_is_allowed(const char *name) {
    const char *at = name;
    while (isalnum((unsigned char)*at) || (at > name && (*at == '.' || *at == '_' || *at == '-')))
        at++;
    return !*at && at > name && at - name <= LIMIT_NAME_BYTES;
}
