/* POST /v1/meshes/{name}/volume. */
#include "api/formats/geometry/set.h"
#include "api/formats/json/writer.h"
#include "api/handlers/request/options.h"
#include "api/handlers/terrain/handlers.h"
#include "api/handlers/terrain/surface.h"

enum {
    LEVEL,
    AGAINST,
    WITHIN,
    SLOT_COUNT
};

static const option_row volume_options[] = {
    {"level", LEVEL, .kind = OPTION_NUMBER},
    {"against", AGAINST, .kind = OPTION_TEXT},
    {"within", WITHIN, OPTION_STREAM, .read = surface_read_geometry},
    {0},
};

/* The path's mesh, and the one that it is held against or NULL. */
typedef struct {
    stored_mesh *meshes[2];
    char versions[2][VERSION_BYTES + 1];
} mesh_pair;

static void release_pair(mesh_pair *pair) {
    stored_mesh_release(&pair->meshes[0]);
    stored_mesh_release(&pair->meshes[1]);
}

static trigon_status read_options(api_call *call, option_value *given) {
    TRY(options_from_request(call, volume_options, given));
    if (given[LEVEL].given && given[AGAINST].given)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, given[AGAINST].json.data,
                      "give either `level` or `against`");
    if (!given[LEVEL].given && !given[AGAINST].given)
        return REFUSE(call->context, PROBLEM_MISSING_OPTION, call->request->body,
                      "`level` or `against` is required");
    return TRIGON_OK;
}

/* Finds the other mesh as if the path named it. */
static trigon_status find_other(api_call *call, const option_value *name, stored_mesh **other) {
    char own[sizeof call->name];
    memcpy(own, call->name, sizeof own);
    trigon_status status = call_set_name(call, text_of(name->text));
    if (status == TRIGON_OK)
        status = meshes_find(call, other);
    memcpy(call->name, own, sizeof own);
    return status == TRIGON_OK ? status : api_error_blame(call->context, name->json.data);
}

static trigon_status check_boundary(trigon_context *context, const geometry_set *set,
                                    warning_list *warnings) {
    if (set->rings.points.count == 0)
        return REFUSE(context, PROBLEM_UNUSABLE, set->features.count ? set->features.items[0].at : NULL,
                      "`within` has no polygon");
    for (size_t region = 0; region < set->features.count; region++)
        if (set->region_starts.items[region] == set->region_starts.items[region + 1])
            warning_list_add(warnings, "no_polygon", "the region has no polygon, so it bounds nothing",
                             region);
    return TRIGON_OK;
}

/* A waiting edit goes before new readers. So two requests could wait for each other unless all take their
 * locks in one order, and one could wait for itself if it took a lock twice. */
static trigon_status measure(api_call *call, mesh_pair *pair, trigon_volume_options options,
                             trigon_volume *volume) {
    stored_mesh *own = pair->meshes[0], *other = pair->meshes[1];
    TRY(surface_count_pass(call, own));
    if (other)
        TRY(surface_count_pass(call, other));
    size_t first = other && (uintptr_t)other < (uintptr_t)own;
    SCOPED_LOCK pthread_rwlock_t *outer = NULL;
    SCOPED_LOCK pthread_rwlock_t *inner = NULL;
    TRY(surface_lock(call, pair->meshes[first], &outer, pair->versions[first]));
    if (other && other == own)
        memcpy(pair->versions[1], pair->versions[0], sizeof pair->versions[0]);
    else if (other)
        TRY(surface_lock(call, pair->meshes[!first], &inner, pair->versions[!first]));
    TRY(resource_check_version(call, &own->item));
    options.against = other ? other->mesh : NULL;
    return trigon_mesh_volume(call->context, own->mesh, &options, volume);
}

trigon_status terrain_volume(api_call *call) {
    SCOPED_BY(release_pair) mesh_pair pair = {0};
    TRY(meshes_find(call, &pair.meshes[0]));
    SCOPED_BY(geometry_set_free) geometry_set set = {0};
    option_value given[SLOT_COUNT] = {[WITHIN].target = &set};
    TRY(read_options(call, given));
    if (given[AGAINST].given)
        TRY(find_other(call, &given[AGAINST], &pair.meshes[1]));
    warning_list warnings = {0};
    trigon_regions within;
    trigon_volume_options options = {.level = given[LEVEL].number};
    if (given[WITHIN].given) {
        TRY(check_boundary(call->context, &set, &warnings));
        within = geometry_set_regions(&set);
        options.within = &within;
    }
    stage_timer_enter(API_COMPUTE);
    trigon_volume volume;
    TRY(measure(call, &pair, options, &volume));
    warning_list_add_repairs(&warnings, &volume.warnings);
    if (volume.area == 0)
        call_warn(call, "no_overlap", "the surfaces and any boundary have no area in common");
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    json_write_number(&reply, "cut", volume.cut);
    json_write_number(&reply, "fill", volume.fill);
    json_write_number(&reply, "area", volume.area);
    json_write_word(&reply, "version", pair.versions[0]);
    if (pair.meshes[1])
        json_write_word(&reply, "against_version", pair.versions[1]);
    return surface_finish(call, &warnings, MEDIA_JSON, &reply);
}
