#include "api/handlers/terrain/surface.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/json/writer.h"

trigon_status surface_read_geometry(json_scanner *scanner, void *set) {
    return geometry_read(scanner, set);
}

trigon_status surface_count_pass(api_call *call, stored_mesh *stored) {
    size_t triangles = 0;
    {
        SCOPED_LOCK pthread_rwlock_t *lock = NULL;
        TRY(stored_mesh_lock_to_read(call->context, stored, &lock));
        triangles = trigon_mesh_describe(stored->mesh).triangles;
    }
    return context_spend(call->context, 4 * triangles);
}

trigon_status surface_lock(api_call *call, stored_mesh *stored, pthread_rwlock_t **lock,
                           char version[VERSION_BYTES + 1]) {
    TRY(stored_mesh_lock_to_read(call->context, stored, lock));
    memcpy(version, stored->item.version, VERSION_BYTES + 1);
    if (trigon_mesh_describe(stored->mesh).has_heights)
        return TRIGON_OK;
    return REFUSE(call->context, PROBLEM_UNUSABLE, NULL,
                  "the mesh `%.60s` has no heights; store it with points that are [x, y, z]",
                  stored->item.name);
}

trigon_status surface_finish(api_call *call, warning_list *warnings, const char *media_type,
                             text_buffer *reply) {
    call_list_warnings(call, warnings);
    if (warnings->count > 0)
        warning_list_write(warnings, reply);
    json_end_document(reply);
    return call_finish(call, media_type, reply);
}
