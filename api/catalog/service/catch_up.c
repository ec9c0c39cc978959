/* Bringing memory up to date with the store, at start and after other processes' writes. */
#include "api/base/stage_timer.h"
#include "api/catalog/layers/kind.h"
#include "api/catalog/meshes/kind.h"
#include "api/catalog/resources/change.h"
#include "api/catalog/resources/replay.h"
#include "api/catalog/resources/service.h"

#include <stdlib.h>
#include <sys/param.h>

/* Each try to load an object that does not fit is costly, so tries at one version grow rarer. */
#define FIRST_PAUSE_NS 1000000000U
#define LONGEST_PAUSE_NS 120000000000U

static const resource_kind *const kinds[] = {&layers_kind, &meshes_kind};

#define KIND_COUNT (sizeof kinds / sizeof(const resource_kind *))

/* The pieces of a layer's segments count toward the layer. */
typedef struct {
    size_t kind;
    char name[LIMIT_NAME_BYTES + 1];
    uint64_t bytes, base_revision, piece_revision;
    storage_position latest; /* zeros if it is not known */
} object_name;

typedef struct {
    trigon_context *context;
    VECTOR(object_name) names;
} name_list;

static void name_list_free(name_list *list) {
    VECTOR_FREE(&list->names);
}

/* Passes over what no release of this format writes. */
static bool add_name(void *user, const storage_head *head) {
    name_list *list = user;
    bool is_piece = strncmp(head->key.kind, BLOB_KIND, strlen(BLOB_KIND)) == 0;
    object_name object = {.bytes = head->bytes};
    object.latest = is_piece ? (storage_position){0} : head->latest;
    *(is_piece ? &object.piece_revision : &object.base_revision) = head->first_revision;
    while (object.kind < KIND_COUNT && !(is_piece ? kinds[object.kind]->has_blobs
                                                  : !strcmp(kinds[object.kind]->singular, head->key.kind)))
        object.kind++;
    if (object.kind == KIND_COUNT || !catalog_name_is_allowed(head->key.name))
        return true;
    memcpy(object.name, head->key.name, strlen(head->key.name));
    return VECTOR_PUSH(list->context, &list->names, object) == TRIGON_OK;
}

static int compare_names(const void *left, const void *right) {
    const object_name *a = left, *b = right;
    return a->kind != b->kind ? (a->kind > b->kind) - (a->kind < b->kind) : strcmp(a->name, b->name);
}

static int compare_sizes(const void *left, const void *right) {
    const object_name *a = left, *b = right;
    return a->bytes != b->bytes ? (a->bytes < b->bytes) - (a->bytes > b->bytes) : compare_names(a, b);
}

/* Leaves each object once, the largest first. A larger object needs more memory while it is built, so in this
 * order objects that were accepted one after another fit again. */
static void join_names(name_list *list) {
    object_name *names = list->names.items;
    size_t count = 0;
    if (list->names.count == 0)
        return;
    qsort(names, list->names.count, sizeof *names, compare_names);
    for (size_t index = 0; index < list->names.count; index++) {
        object_name *last = &names[count ? count - 1 : 0], next = names[index];
        if (count == 0 || compare_names(last, &next) != 0) {
            names[count++] = next;
            continue;
        }
        last->bytes += next.bytes;
        last->base_revision |= next.base_revision;
        last->latest = next.latest.revision ? next.latest : last->latest;
        last->piece_revision = MAX(last->piece_revision, next.piece_revision);
    }
    list->names.count = count;
    qsort(names, count, sizeof *names, compare_sizes);
}

/* Those in memory, which the store may have lost, and those that only the store has. */
static trigon_status list_names(api_service *service, name_list *list) {
    {
        SCOPED_SESSION storage_session session = {0};
        TRY(session_begin(list->context, service, NULL, &session));
        TRY(session_check(list->context, session.storage,
                          session.storage->list(session.storage, NULL, add_name, list)));
    }
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        SCOPED_BY(catalog_list_free) catalog_list items = {0};
        TRY(catalog_list_all(kinds[kind]->catalog_of(service), list->context, &items));
        for (size_t index = 0; index < items.count; index++)
            if (!add_name(list, &(storage_head){.key = {kinds[kind]->singular, items.items[index]->name}}))
                return TRIGON_NO_MEMORY;
    }
    join_names(list);
    return TRIGON_OK;
}

/* Whether the listing shows that memory has the latest entry, or that it failed to load that only lately. */
static bool can_wait(const resource_change *change, storage_position latest) {
    catalog_item *item = catalog_find(change->name_lock.items, change->key.name);
    bool can =
        item && latest.revision &&
        ((storage_position_equal(latest, item->stored.position) && !atomic_load(&item->is_stale)) ||
         (storage_position_equal(latest, item->failure.position) && clock_now() < item->failure.retry_at));
    shared_release((shared_object *)item);
    return can;
}

static void put_off(const resource_change *change, storage_position latest) {
    catalog_item *item = catalog_find(change->name_lock.items, change->key.name);
    if (!item)
        return;
    uint64_t pause = MIN(MAX(2 * item->failure.pause, FIRST_PAUSE_NS), LONGEST_PAUSE_NS);
    item->failure = (load_failure){latest, pause, clock_now() + pause};
    shared_release(&item->shared);
}

static trigon_status follow(api_service *service, trigon_context *context, const object_name *object) {
    SCOPED_CHANGE resource_change change = {0};
    TRY(change_begin(context, service, kinds[object->kind], object->name, &change));
    if (can_wait(&change, object->latest))
        return TRIGON_OK;
    trigon_status status = replay_catch_up(&change, false);
    if (status == API_UNLOADABLE)
        put_off(&change, object->latest);
    return status;
}

static trigon_status follow_all(api_service *service, trigon_context *context, const name_list *list) {
    api_error first = {0};
    for (size_t index = 0; index < list->names.count; index++) {
        trigon_status status = follow(service, context, &list->names.items[index]);
        if (status != TRIGON_OK && status != API_UNLOADABLE)
            return status;
        if (status != TRIGON_OK && first.cause.status == TRIGON_OK)
            first = api_error_get(context);
    }
    return api_error_set(context, &first);
}

trigon_status api_service_catch_up(api_service *service, trigon_context *context, const storage_key *key) {
    if (!service->settings.storage)
        return TRIGON_OK;
    SCOPED_BY(name_list_free) name_list list = {.context = context};
    if (key)
        return add_name(&list, &(storage_head){.key = *key}) ? follow_all(service, context, &list)
                                                             : TRIGON_NO_MEMORY;
    uint64_t start = clock_now();
    /* The listing is small, and must not be refused for lack of room in the budget. */
    trigon_budget *budget = TAKE(context->options.budget);
    trigon_status status = list_names(service, &list);
    context->options.budget = budget;
    atomic_store(&service->store_is_reachable, status == TRIGON_OK);
    TRY(status);
    status = follow_all(service, context, &list);
    if (status == TRIGON_OK || status == API_UNLOADABLE)
        atomic_store(&service->compared_at, start);
    return status;
}

bool api_describe_store(api_service *service, api_store_state *state) {
    uint64_t compared_at = atomic_load(&service->compared_at);
    *state =
        (api_store_state){atomic_load(&service->store_is_reachable),
                          (double)(clock_now() - compared_at) / 1e9, atomic_load(&service->upkeep_failures)};
    return service->settings.storage != NULL;
}

/* A base is written after its pieces, so only a later piece can be one that it does not list. */
trigon_status api_service_sweep_store(api_service *service, trigon_context *context) {
    if (!service->settings.storage)
        return TRIGON_OK;
    SCOPED_BY(name_list_free) name_list list = {.context = context};
    TRY(list_names(service, &list));
    for (size_t index = 0; index < list.names.count; index++) {
        const object_name *object = &list.names.items[index];
        if (object->piece_revision > object->base_revision)
            (void)change_sweep(context, service, (storage_key){kinds[object->kind]->singular, object->name});
    }
    return TRIGON_OK;
}
