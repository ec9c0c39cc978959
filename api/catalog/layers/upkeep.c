#include "api/catalog/layers/upkeep.h"
#include "api/base/stage_timer.h"
#include "api/catalog/layers/compaction.h"
#include "api/catalog/layers/kind.h"
#include "api/catalog/resources/change.h"
#include "api/catalog/resources/service.h"

#include <sys/param.h>

/* A few hundred small edits, which a start replays in some tens of milliseconds. */
#define CHECKPOINT_BYTES ((size_t)128 << 10)
/* The replica that takes an edit does the upkeep, and the others load its checkpoints. They step in only when
 * it is this many times overdue. */
#define FOLLOWER_PATIENCE 16
/* A merged segment this large is stored at once, or a restart would have to build its sources again. */
#define LARGE_MERGE_BYTES ((size_t)1 << 20)
#define FIRST_PAUSE_NS 1000000000U
#define LONGEST_PAUSE_NS 300000000000U

static bool checkpoint_is_due(const region_layer *layer) {
    const stored_state *stored = &layer->item.stored;
    return layer->has_old_format || stored->edit_cost > (stored->base_bytes + CHECKPOINT_BYTES) *
                                                            (layer->was_edited_here ? 1 : FOLLOWER_PATIENCE);
}

bool upkeep_may_be_due(trigon_context *context, const region_layer *layer) {
    SCOPED_BY(compaction_free) layer_compaction plan = {0};
    return clock_now() >= atomic_load(&layer->upkeep_resumes) &&
           (checkpoint_is_due(layer) ||
            (layer->was_edited_here && compaction_plan(context, layer, &plan) == TRIGON_OK &&
             plan.chosen.count));
}

/* NULL if it has gone, or cannot be loaded. */
static region_layer *find_current(api_service *service, const char *name) {
    catalog_item *item = catalog_find(&service->layers, name);
    if (item && item->error)
        shared_release((shared_object *)TAKE(item));
    return (region_layer *)item;
}

static trigon_status compact(trigon_context *context, api_service *service, layer_compaction *plan) {
    const char *name = plan->source->item.name;
    TRY(compaction_build(context, plan));
    SCOPED_CHANGE resource_change change = {0};
    TRY(change_begin(context, service, &layers_kind, name, &change));
    SCOPED_LAYER region_layer *current = find_current(service, name);
    SCOPED_LAYER region_layer *compacted = NULL;
    trigon_status status = current ? compaction_apply(context, plan, current, &compacted) : TRIGON_OK;
    if (compacted)
        catalog_change(&change.name_lock, &compacted->item);
    return status == TRIGON_CONFLICT ? TRIGON_OK : status;
}

/* Stages the segments of the version that it finds, and then writes the base of the one that is current. */
static trigon_status write_base(trigon_context *context, api_service *service, storage_key key,
                                bool *staged) {
    SCOPED_LAYER region_layer *earlier = find_current(service, key.name);
    SCOPED_ENTRY store_entry entry = {0};
    if (!earlier)
        return TRIGON_OK;
    TRY(layers_kind.encode(context, &earlier->item, &entry));
    TRY(entry_finish(&entry, earlier->item.version));
    TRY(blobs_stage(context, service, key, &entry.blobs, staged));
    SCOPED_CHANGE resource_change change = {0};
    TRY(change_begin(context, service, &layers_kind, key.name, &change));
    TRY(change_open_store(&change));
    SCOPED_LAYER region_layer *current = find_current(service, key.name);
    SCOPED_LAYER region_layer *next = NULL;
    if (!current)
        return TRIGON_OK;
    TRY(layer_copy(context, current, 0, &next));
    next->has_old_format = false;
    next->upkeep_pause = 0;
    layer_count_up(next);
    TRY(layers_kind.encode(context, &next->item, &entry));
    TRY(change_finish_entry(next->item.version, &entry, &next->item.stored));
    TRY(change_commit(&change, &entry, &next->item.stored));
    catalog_change(&change.name_lock, &next->item);
    *staged = false;
    return TRIGON_OK;
}

static trigon_status checkpoint(trigon_context *context, api_service *service, const char *name) {
    storage_key key = {layers_kind.singular, name};
    bool staged = false;
    trigon_status status = write_base(context, service, key, &staged);
    if (staged)
        change_discard_staged(service, key);
    return status;
}

static void pause_upkeep(trigon_context *context, api_service *service, const char *name,
                         const char *message) {
    SCOPED_LAYER region_layer *current = find_current(service, name);
    if (!current || context->error.status == TRIGON_CANCELLED)
        return;
    atomic_fetch_add(&service->upkeep_failures, 1);
    service_report(service, message, (storage_key){layers_kind.singular, name}, context->error.detail);
    uint64_t pause = MIN(MAX(2 * atomic_load(&current->upkeep_pause), FIRST_PAUSE_NS), LONGEST_PAUSE_NS);
    atomic_store(&current->upkeep_pause, pause);
    atomic_store(&current->upkeep_resumes, clock_now() + pause);
}

void upkeep_run(trigon_context *context, api_service *service, region_layer *layer) {
    if (!upkeep_may_be_due(context, layer))
        return;
    const char *name = layer->item.name;
    bool checkpoints = checkpoint_is_due(layer), failed = false;
    {
        SCOPED_BY(compaction_free) layer_compaction plan = {0};
        failed = compaction_plan(context, layer, &plan) != TRIGON_OK ||
                 (plan.chosen.count > 0 && compact(context, service, &plan) != TRIGON_OK);
        checkpoints |= !failed && plan.merged && plan.merged->contents.block.size >= LARGE_MERGE_BYTES;
    }
    api_error error = api_error_get(context);
    if (checkpoints && service->settings.storage && checkpoint(context, service, name) != TRIGON_OK) {
        pause_upkeep(context, service, name, "cannot write a checkpoint");
    } else if (failed) {
        (void)api_error_set(context, &error);
        pause_upkeep(context, service, name, "cannot compact");
    } else {
        api_service_wake(service); /* to see whether more is due */
    }
}
