/* POST /v1/meshes/{name}/sample. */
#include "api/handlers/meshes/handlers.h"
#include "api/handlers/request/options.h"
#include "api/handlers/sample/input.h"
#include "api/handlers/sample/reply.h"

enum {
    POINTS,
    TOLERANCE,
    SLOT_COUNT
};

/* Edits wait while the points are looked up, but not while they are read or the reply is written. */
trigon_status meshes_sample(api_call *call) {
    static const option_row table[] = {
        {"points", POINTS, OPTION_BULK, .required = true},
        {"tolerance", TOLERANCE, .kind = OPTION_NUMBER},
        {0},
    };
    SCOPED_MESH stored_mesh *stored = NULL;
    TRY(meshes_find(call, &stored));
    option_value options[SLOT_COUNT] = {0};
    TRY(options_from_request(call, table, options));
    TRY(sample_check_tolerance(call->context, &options[TOLERANCE]));
    SCOPED_BY(position_list_free) position_list list = {0};
    TRY(sample_read_points(call->context, options[POINTS].json, false, &list));
    stage_timer_enter(API_COMPUTE);
    size_t count = list.points.count;
    SCOPED trigon_sample *samples = NULL;
    TRY(ALLOCATE(call->context, &samples, count));
    char version[VERSION_BYTES + 1];
    {
        SCOPED_LOCK pthread_rwlock_t *lock = NULL;
        TRY(stored_mesh_lock_to_read(call->context, stored, &lock));
        TRY(resource_check_version(call, &stored->item));
        memcpy(version, stored->item.version, sizeof version);
        TRY(trigon_mesh_sample_nearest(call->context, stored->mesh, options[TOLERANCE].number,
                                       list.points.items, count, samples));
    }
    return sample_send_reply(call, samples, count, version);
}
