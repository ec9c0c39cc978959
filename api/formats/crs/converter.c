#include "api/formats/crs/converter.h"
#include "api/base/error.h"
#include "api/formats/crs/proj_context.h"

#include <proj_experimental.h>
#include <pthread.h>
#include <stdlib.h>

/* Past this many, the one that has been idle longest is destroyed. */
#define MOST_IDLE 32

struct crs_converter {
    coordinate_system *from, *to;
    PJ_CONTEXT *proj;
    PJ *operation;
    bool is_ballpark;
};

static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static crs_converter *idle[MOST_IDLE]; /* the most recent is last */
static size_t idle_count;

static void destroy(crs_converter **converter) {
    if (!*converter)
        return;
    proj_destroy((*converter)->operation);
    confined_proj_free(&(*converter)->proj);
    crs_release(&(*converter)->from);
    crs_release(&(*converter)->to);
    free(*converter);
}

/* PROJ then picks, for each point, the most accurate operation whose area holds it. */
static void choose_operation(crs_converter *converter) {
    PJ_CONTEXT *proj = converter->proj;
    SCOPED_PJ PJ *from = proj_create(proj, converter->from->name);
    SCOPED_PJ PJ *to = proj_create(proj, converter->to->name);
    if (!from || !to)
        return;
    SCOPED_PJ PJ *operation =
        proj_create_crs_to_crs_from_pj(proj, from, to, NULL, (const char *[]){"ALLOW_BALLPARK=NO", NULL});
    converter->is_ballpark = !operation;
    if (!operation)
        operation = proj_create_crs_to_crs_from_pj(proj, from, to, NULL, NULL);
    if (operation)
        converter->operation = proj_normalize_for_visualization(proj, operation);
}

static trigon_status create(trigon_context *context, coordinate_system *from, coordinate_system *to,
                            crs_converter **created) {
    SCOPED_BY(destroy) crs_converter *converter = calloc(1, sizeof *converter);
    if (!converter)
        return CONTEXT_FAIL(context, TRIGON_NO_MEMORY, "there is no memory for a converter");
    *converter = (crs_converter){.from = crs_retain(from), .to = crs_retain(to)};
    TRY(confined_proj_create(context, &converter->proj));
    choose_operation(converter);
    if (!converter->operation)
        return REFUSE(context, PROBLEM_UNUSABLE, NULL,
                      "PROJ has no way to convert %.50s to %.50s; it may need a grid that is not installed",
                      from->name, to->name);
    *created = TAKE(converter);
    return TRIGON_OK;
}

static crs_converter *take_idle(size_t index) {
    crs_converter *taken = idle[index];
    for (idle_count--; index < idle_count; index++)
        idle[index] = idle[index + 1];
    return taken;
}

trigon_status converter_acquire(trigon_context *context, coordinate_system *from, coordinate_system *to,
                                crs_converter **taken) {
    if (!from || !to || crs_equal(from, to))
        return TRIGON_OK;
    pthread_mutex_lock(&idle_lock);
    for (size_t index = idle_count; !*taken && index-- > 0;)
        if (crs_equal(idle[index]->from, from) && crs_equal(idle[index]->to, to))
            *taken = take_idle(index);
    pthread_mutex_unlock(&idle_lock);
    return *taken ? TRIGON_OK : create(context, from, to, taken);
}

void converter_release(crs_converter **converter) {
    if (!*converter)
        return;
    pthread_mutex_lock(&idle_lock);
    crs_converter *oldest = idle_count == MOST_IDLE ? take_idle(0) : NULL;
    idle[idle_count++] = TAKE(*converter);
    pthread_mutex_unlock(&idle_lock);
    destroy(&oldest);
}

bool converter_is_ballpark(const crs_converter *converter) {
    return converter && converter->is_ballpark;
}

trigon_point converter_map(crs_converter *converter, trigon_point point) {
    if (converter->from->kind == CRS_DEGREES) {
        if (!point_fits_degrees(point))
            return (trigon_point){NAN, NAN};
        point.y = fabs(point.y) > 90 ? copysign(90, point.y) : point.y;
    }
    PJ_XY mapped = proj_trans(converter->operation, PJ_FWD, (PJ_COORD){{point.x, point.y, 0, HUGE_VAL}}).xy;
    if (fabs(mapped.x) <= TRIGON_MAX_MAGNITUDE && fabs(mapped.y) <= TRIGON_MAX_MAGNITUDE)
        return (trigon_point){mapped.x, mapped.y};
    proj_errno_reset(converter->operation);
    return (trigon_point){NAN, NAN};
}

trigon_status converter_refuse(trigon_context *context, const crs_converter *converter, trigon_point point,
                               const char *at) {
    bool is_misread = converter->from->kind == CRS_DEGREES && !point_fits_degrees(point);
    return REFUSE(context, PROBLEM_BAD_COORDINATE, at,
                  "[%.10g,%.10g] cannot be converted from %.24s to %.24s: %s", point.x, point.y,
                  converter->from->name, converter->to->name,
                  is_misread ? "it is not a longitude and then a latitude; check `crs`"
                             : "it is outside the area that the projection covers");
}

trigon_status converter_apply(trigon_context *context, crs_converter *converter, trigon_point *points,
                              size_t count, const char *at) {
    for (size_t index = 0; converter && index < count; index++) {
        trigon_point mapped = converter_map(converter, points[index]);
        if (isnan(mapped.x))
            return converter_refuse(context, converter, points[index], at);
        points[index] = mapped;
        TRY(context_spend(context, CONVERTER_STEPS));
    }
    return TRIGON_OK;
}

static trigon_point map_to_degrees(void *converter, trigon_point point) {
    return converter_map(converter, point);
}

ground_map converter_ground(crs_converter *converter) {
    return (ground_map){map_to_degrees, converter};
}
