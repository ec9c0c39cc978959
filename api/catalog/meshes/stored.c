#include "api/catalog/meshes/stored.h"

#include "api/base/lane.h"
#include "api/formats/geometry/warnings.h"
#include "api/formats/json/writer.h"
#include "core/edit/revision.h"

#include <math.h>
#include <xxhash.h>

static void destroy_mesh(shared_object *object) {
    stored_mesh *stored = (stored_mesh *)object;
    trigon_mesh_destroy(stored->mesh);
    trigon_memory_free((void *)stored->bounds.data);
    mesh_legend_free(&stored->legend);
    pthread_rwlock_destroy(&stored->lock);
    trigon_memory_free(stored);
}

/* None of the structures hashed here has padding. */
static uint64_t hash_mesh(const trigon_mesh_contents *contents, const mesh_findings *findings) {
    const trigon_warnings *warnings = &findings->warnings;
    size_t listed = warnings_listed(warnings->count);
    const uint64_t facts[] = {contents->has_regions, findings->bounded, findings->complete, findings->exempt,
                              warnings->count};
    size_t count = contents->vertex_count;
    uint64_t hash = XXH3_64bits(facts, sizeof facts);
    hash = XXH3_64bits_withSeed(warnings->first, listed * sizeof(trigon_warning), hash);
    for (size_t i = 0; i < findings->height_pairs.count; i++)
        hash = XXH3_64bits_withSeed(&findings->height_pairs.first[i], sizeof(trigon_height_pair), hash);
    hash = XXH3_64bits_withSeed(contents->vertices, count * sizeof(trigon_point), hash);
    hash = XXH3_64bits_withSeed(contents->heights, contents->heights ? count * sizeof(double) : 0, hash);
    hash = XXH3_64bits_withSeed(contents->flags, contents->flags ? count : 0, hash);
    return XXH3_64bits_withSeed(contents->constraints, contents->constraint_count * sizeof(trigon_constraint),
                                hash);
}

trigon_status stored_mesh_create(trigon_context *context, const trigon_mesh_contents *contents,
                                 const mesh_findings *findings, text_span bounds, stored_mesh **created) {
    SCOPED_MESH stored_mesh *stored = NULL;
    TRY(ALLOCATE_ZEROED(context, &stored, 1));
    stored->item.shared = (shared_object){1, memory_size(stored), destroy_mesh};
    stored->lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    stored->findings = *findings;
    TRY(trigon_mesh_create(context, contents, &stored->mesh));
    uint64_t hash = hash_mesh(contents, findings);
    if (bounds.size > 0) {
        char *copy = NULL;
        TRY(ALLOCATE(context, &copy, bounds.size));
        stored->bounds = (text_span){memcpy(copy, bounds.data, bounds.size), bounds.size};
        hash = XXH3_64bits_withSeed(bounds.data, bounds.size, hash);
    }
    catalog_item_stamp(&stored->item, hash);
    *created = TAKE(stored);
    return TRIGON_OK;
}

trigon_status stored_mesh_add_legend(trigon_context *context, stored_mesh *stored, mesh_legend *legend) {
    if (mesh_legend_is_empty(legend))
        return TRIGON_OK;
    stored->legend = mesh_legend_take(legend);
    SCOPED text_buffer bytes = {.context = context};
    text_add(&bytes, stored->item.version);
    mesh_legend_encode(&stored->legend, &bytes);
    TRY(bytes.status);
    catalog_item_stamp(&stored->item, XXH3_64bits(bytes.data, bytes.size));
    return TRIGON_OK;
}

/* A long job takes its compute thread first, in the check, so the lock's holder never queues for one. */
trigon_status stored_mesh_lock_to_read(trigon_context *context, stored_mesh *stored,
                                       pthread_rwlock_t **lock) {
    TRY(context_check(context));
    if (pthread_rwlock_tryrdlock(&stored->lock) != 0) {
        TRY(lane_allow_wait(context));
        pthread_rwlock_rdlock(&stored->lock);
    }
    lane_hold();
    *lock = &stored->lock;
    return TRIGON_OK;
}

trigon_status stored_mesh_lock_to_edit(trigon_context *context, stored_mesh *stored,
                                       pthread_rwlock_t **lock) {
    TRY(context_check(context));
    pthread_rwlock_wrlock(&stored->lock);
    lane_hold();
    *lock = &stored->lock;
    return TRIGON_OK;
}

void stored_mesh_unlock(pthread_rwlock_t **lock) {
    if (!*lock)
        return;
    pthread_rwlock_unlock(*lock);
    lane_unhold();
}

trigon_status stored_mesh_advance(trigon_context *context, stored_mesh *stored, const mesh_step *step,
                                  const char *version) {
    SCOPED_BY(trigon_delta_free) trigon_delta delta = {0};
    SCOPED_LOCK pthread_rwlock_t *lock = NULL;
    TRY(stored_mesh_lock_to_edit(context, stored, &lock));
    TRY(step->edit ? trigon_mesh_edit(context, stored->mesh, step->edit, &delta)
                   : outcome_apply(context, stored->mesh, step->outcome));
    memcpy(stored->item.version, version, sizeof stored->item.version);
    stored->edited = true;
    stored->is_canonical = !step->is_legacy;
    stored->is_refined = step->is_refined;
    return TRIGON_OK;
}

void stored_mesh_write_members(const stored_mesh *stored, text_buffer *out) {
    trigon_mesh_summary summary = trigon_mesh_describe(stored->mesh);
    json_write_word(out, "name", stored->item.name);
    json_write_word(out, "version", stored->item.version);
    json_write_integer(out, "vertices", summary.vertices);
    json_write_integer(out, "triangles", summary.triangles);
    json_write_integer(out, "bytes",
                       memory_size(stored) + stored->bounds.size + summary.bytes +
                           mesh_legend_bytes(&stored->legend));
}

trigon_status stored_mesh_copy(trigon_context *context, const stored_mesh *stored,
                               trigon_triangulation *result) {
    const mesh_findings *findings = &stored->findings;
    TRY(mesh_get_triangulation(context, stored->mesh, stored->is_canonical, result));
    if (!stored->edited) {
        result->quality.complete = findings->complete;
        result->quality.exempt = findings->exempt;
        result->warnings = findings->warnings;
        return TRIGON_OK;
    }
    result->quality.complete = stored_mesh_is_complete(stored);
    if (result->triangle_count == 0 && !result->triangle_tags) {
        result->warnings.count = 1;
        result->warnings.first[0] = (trigon_warning){TRIGON_COLLINEAR, TRIGON_NONE, {NAN, NAN}};
    }
    return TRIGON_OK;
}
