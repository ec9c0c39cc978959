#include "api/handlers/meshes/handlers.h"
#include "api/catalog/meshes/entries.h"
#include "api/formats/geometry/warnings.h"
#include "api/formats/json/writer.h"
#include "api/handlers/triangulate/request.h"

#include <math.h>

trigon_status meshes_find(api_call *call, stored_mesh **stored) {
    catalog_item *item = NULL;
    trigon_status status = resource_find_to_read(call, &meshes_kind, &item);
    *stored = (stored_mesh *)item;
    return status;
}

trigon_status meshes_list(api_call *call) {
    return resource_list(call, &meshes_kind);
}

trigon_status meshes_delete(api_call *call) {
    return resource_delete(call, &meshes_kind);
}

/* The copy counts as work before the lock is taken for it, so a large one is made on a compute thread. */
static trigon_status count_copy(api_call *call, stored_mesh *stored) {
    const char *known = call_header(call, "If-None-Match");
    size_t vertices = 0;
    {
        SCOPED_LOCK pthread_rwlock_t *lock = NULL;
        TRY(stored_mesh_lock_to_read(call->context, stored, &lock));
        if (!known || !catalog_item_matches(&stored->item, known, true))
            vertices = trigon_mesh_describe(stored->mesh).ids;
    }
    return context_spend(call->context, 4 * vertices);
}

/* The reply is written from a copy, so edits wait only for that to be made. */
trigon_status meshes_get(api_call *call) {
    unsigned format;
    mesh_export style;
    TRY(mesh_style_read(call, &format, &style));
    stage_timer_enter(API_COMPUTE);
    SCOPED_MESH stored_mesh *stored = NULL;
    TRY(meshes_find(call, &stored));
    SCOPED_BY(trigon_triangulation_free) trigon_triangulation copy = {0};
    TRY(count_copy(call, stored));
    {
        SCOPED_LOCK pthread_rwlock_t *lock = NULL;
        TRY(stored_mesh_lock_to_read(call->context, stored, &lock));
        TRY(resource_check_version(call, &stored->item));
        if (call_is_unmodified(call, &stored->item))
            return TRIGON_OK;
        TRY(stored_mesh_copy(call->context, stored, &copy));
    }
    style.mesh = &copy;
    return export_send(call, format, &style);
}

static bool has_bounds(const trigon_mesh_options *options) {
    return options->min_angle > 0 || options->max_area > 0 || options->size > 0 ||
           options->source_count > 0 || options->boundary_size > 0;
}

/* The request and its triangles are freed on return, before the mesh takes their room. */
static trigon_status plan_body(api_call *call, trigon_mesh_contents *contents, mesh_findings *findings,
                               double *min_angle) {
    stage_timer_enter(API_PARSE);
    SCOPED_BY(mesh_request_free) mesh_request request = {0};
    TRY(mesh_request_read(call, &request));
    if (request.format || request.style.plane_stress || request.style.quadratic)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL,
                      "`format`, `element` and `order` are not stored; give them when you GET the mesh");
    if (request.style.neighbors || request.style.worst)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL,
                      "`neighbors` and `worst` are not stored; give them when you GET the mesh");
    if (request.style.unit.is_given)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL,
                      "`linear_unit` is not stored; give it when you GET the mesh");
    SCOPED_BY(trigon_triangulation_free) trigon_triangulation mesh = {0};
    stage_timer_enter(API_COMPUTE);
    if (trigon_mesh_plan_shaped(call->context, &request.input, &request.options, &request.shaping, &mesh,
                                contents) != TRIGON_OK)
        return mesh_request_blame(call->context, &request);
    *findings = (mesh_findings){has_bounds(&request.options) || request.shaping.conforming,
                                mesh.quality.complete, mesh.quality.exempt, mesh.warnings};
    *min_angle = mesh.quality.min_angle;
    return TRIGON_OK;
}

/* No other thread has the mesh yet. */
static trigon_status send_new_summary(api_call *call, const stored_mesh *stored, double min_angle) {
    stage_timer_enter(API_WRITE);
    const mesh_findings *findings = &stored->findings;
    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    stored_mesh_write_members(stored, &reply);
    json_begin_object(&reply, "quality");
    json_write_boolean(&reply, "complete", findings->complete);
    json_write_number(&reply, "min_angle", min_angle);
    json_write_integer(&reply, "exempt", findings->exempt);
    json_end_object(&reply);
    warning_list warnings = {0};
    warning_list_add_repairs(&warnings, &findings->warnings);
    call_list_warnings(call, &warnings);
    warning_list_write(&warnings, &reply);
    json_end_document(&reply);
    return call_finish(call, MEDIA_JSON, &reply);
}

trigon_status meshes_put(api_call *call) {
    TRY(resource_check(call, &meshes_kind));
    SCOPED_BY(trigon_mesh_contents_free) trigon_mesh_contents contents = {0};
    mesh_findings findings = {0};
    double min_angle = NAN;
    TRY(plan_body(call, &contents, &findings, &min_angle));
    SCOPED_MESH stored_mesh *stored = NULL;
    TRY(stored_mesh_create(call->context, &contents, &findings, &stored));
    memcpy(stored->item.name, call->name, sizeof call->name);
    TRY(send_new_summary(call, stored, min_angle));
    return resource_store(call, &meshes_kind, &stored->item);
}
