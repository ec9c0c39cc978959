#include "api/formats/import/feature.h"
#include "api/formats/geometry/well_known.h"

static trigon_status keep_copy(trigon_context *context, geometry_set *set, text_span *text) {
    if (!text->data || set->consume)
        return TRIGON_OK;
    SCOPED text_buffer copy = {.context = context};
    text_add_span(&copy, *text);
    return geometry_set_keep(set, &copy, text);
}

trigon_status import_add_feature(trigon_context *context, geometry_set *set, geometry_feature feature) {
    TRY(keep_copy(context, set, &feature.id));
    TRY(keep_copy(context, set, &feature.properties));
    TRY(keep_copy(context, set, &feature.geometry));
    text_span rest = feature.geometry;
    if (rest.data)
        TRY(well_known_read_bare(context, &rest, set));
    if (rest.data && json_skip_space(rest.data) < rest.data + rest.size)
        return REFUSE(context, PROBLEM_BAD_GEOMETRY, NULL, "more text follows the geometry");
    return geometry_end_region(context, set, &feature);
}

trigon_status import_blame(trigon_context *context, const char *unit, size_t number) {
    trigon_error cause = context->error;
    if (cause.status < REFUSAL_FIRST_STATUS)
        return cause.status;
    context_record(context, cause.status, "%s %zu: %s", unit, number, cause.detail);
    context->error_place = NULL;
    return cause.status;
}
