/* POST /v1/meshes/{name}/profile. */
#include "api/formats/geometry/set.h"
#include "api/formats/json/writer.h"
#include "api/handlers/request/array_writer.h"
#include "api/handlers/request/options.h"
#include "api/handlers/terrain/handlers.h"
#include "api/handlers/terrain/surface.h"

typedef struct {
    trigon_profiles profiles;
    trigon_lines lines;
} profile_reply;

static trigon_status take_lines(trigon_context *context, const geometry_set *set, trigon_lines *lines) {
    const uint32_t *starts = set->paths.starts.items, *paths = set->region_paths.items;
    for (size_t region = 0; region < set->features.count; region++) {
        bool only_lines = set->region_starts.items[region] == set->region_starts.items[region + 1];
        for (uint32_t path = paths[region]; path < paths[region + 1]; path++)
            only_lines &= starts[path + 1] - starts[path] != 1;
        if (!only_lines)
            return REFUSE(context, PROBLEM_UNUSABLE, set->features.items[region].at,
                          "a profile follows lines, not points or polygons; send a LineString, such as "
                          "\"LINESTRING(0 0,10 5)\"");
    }
    if (set->paths.points.count == 0)
        return REFUSE(context, PROBLEM_UNUSABLE, NULL, "`geometry` has no line");
    *lines = (trigon_lines){set->paths.points.items, starts, set->paths.starts.count - 1};
    return TRIGON_OK;
}

static trigon_status write_profile(const void *data, size_t index, text_buffer *out) {
    const profile_reply *reply = data;
    const trigon_profile *profile = &reply->profiles.items[index];
    const trigon_profile_point *first = reply->profiles.points + profile->first,
                               *end = first + profile->count;
    json_begin_object(out, NULL);
    if (reply->lines.count > 1)
        json_write_integer(out, "line", profile->line);
    json_begin_array(out, "stations");
    for (const trigon_profile_point *point = first; point < end; point++)
        json_write_number(out, NULL, point->station);
    json_end_array(out);
    json_begin_array(out, "points");
    for (const trigon_profile_point *point = first; point < end; point++) {
        json_begin_array(out, NULL);
        json_write_number(out, NULL, point->at.x);
        json_write_number(out, NULL, point->at.y);
        json_write_number(out, NULL, point->height);
        json_end_array(out);
    }
    json_end_array(out);
    json_end_object(out);
    return TRIGON_OK;
}

trigon_status terrain_profile(api_call *call) {
    static const option_row table[] = {
        {"geometry", 0, OPTION_STREAM, .required = true, .read = surface_read_geometry}, {0}};
    SCOPED_MESH stored_mesh *stored = NULL;
    TRY(meshes_find(call, &stored));
    SCOPED_BY(geometry_set_free) geometry_set set = {0};
    TRY(options_from_request(call, table, &(option_value){.target = &set}));
    trigon_lines lines;
    TRY(take_lines(call->context, &set, &lines));
    stage_timer_enter(API_COMPUTE);
    SCOPED_BY(trigon_profiles_free) trigon_profiles profiles = {0};
    char version[VERSION_BYTES + 1];
    {
        SCOPED_LOCK pthread_rwlock_t *lock = NULL;
        TRY(surface_lock(call, stored, &lock, version));
        TRY(resource_check_version(call, &stored->item));
        TRY(trigon_mesh_profile(call->context, stored->mesh, &lines, LIMIT_PROFILE_POINTS, &profiles));
    }
    if (profiles.count == 0)
        call_warn(call, "no_overlap", "no stretch of the geometry lies on the mesh");
    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    TRY(array_write(call, &reply, "profiles", profiles.count, write_profile,
                    &(profile_reply){profiles, lines}));
    json_write_word(&reply, "version", version);
    return surface_finish(call, &(warning_list){0}, MEDIA_JSON, &reply);
}
