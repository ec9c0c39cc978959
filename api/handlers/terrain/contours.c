/* GET /v1/meshes/{name}/contours. */
#include "api/base/number.h"
#include "api/formats/json/writer.h"
#include "api/handlers/export/dxf.h"
#include "api/handlers/export/svg.h"
#include "api/handlers/request/name_list.h"
#include "api/handlers/request/options.h"
#include "api/handlers/terrain/handlers.h"
#include "api/handlers/terrain/surface.h"

#include <math.h>

enum {
    INTERVAL,
    BASE,
    LEVELS,
    FORMAT,
    SLOT_COUNT
};

typedef VECTOR(double) number_vector;

static void write_feature(text_buffer *out, const trigon_contour *contour) {
    text_add(out, "{\"type\":\"Feature\"");
    json_begin_object(out, "properties");
    json_write_number(out, "z", contour->level);
    json_write_number(out, "length", contour->length);
    json_end_object(out);
    json_begin_object(out, "geometry");
    json_write_word(out, "type", "LineString");
    json_begin_array(out, "coordinates");
    for (size_t index = 0; index < contour->count; index++) {
        json_begin_array(out, NULL);
        json_write_number(out, NULL, contour->points[index].x);
        json_write_number(out, NULL, contour->points[index].y);
        json_end_array(out);
    }
    json_end_array(out);
    json_end_object(out);
    json_end_object(out);
}

/* A Feature to a line, so that the reply is sent on as it grows. */
static trigon_status send_geojson(const trigon_contours *contours, chunked_writer *out) {
    json_begin_document(out->text);
    json_write_word(out->text, "type", "FeatureCollection");
    json_begin_array(out->text, "features");
    for (size_t index = 0; index < contours->count; index++) {
        chunked_add(out, index ? "," : "");
        chunked_end_line(out);
        TRY(out->text->status);
        write_feature(out->text, &contours->items[index]);
    }
    json_end_array(out->text);
    return surface_finish(out->call, &(warning_list){0}, MEDIA_GEOJSON, out->text);
}

static trigon_status send_dxf(const trigon_contours *contours, chunked_writer *out) {
    dxf_begin(out);
    for (size_t index = 0; index < contours->count; index++) {
        const trigon_contour *contour = &contours->items[index];
        dxf_add_polyline(out, "CONTOURS", contour->points, contour->count, contour->level);
    }
    dxf_end(out);
    return call_finish(out->call, MEDIA_DXF, out->text);
}

static trigon_status send_svg(const trigon_contours *contours, chunked_writer *out) {
    svg_drawing drawing = {.out = out};
    for (size_t index = 0; index < contours->point_count; index++)
        svg_include(&drawing, contours->points[index]);
    svg_begin(&drawing, "Contours", contours->point_count);
    for (size_t index = 0; index < contours->count; index++) {
        const trigon_contour *contour = &contours->items[index];
        char level[NUMBER_MAX_BYTES];
        svg_add_polyline(&drawing, contour->points, contour->count,
                         text_between(level, number_format(level, contour->level)));
        TRY(out->text->status);
    }
    svg_end(&drawing);
    return call_finish(out->call, MEDIA_SVG, out->text);
}

static const char *const format_words[] = {"geojson", "dxf", "svg", NULL};

static const struct {
    trigon_status (*send)(const trigon_contours *contours, chunked_writer *out);
    size_t point_limit;
} formats[] = {
    {send_geojson, LIMIT_CONTOUR_POINTS},
    {send_dxf, LIMIT_CONTOUR_DXF_POINTS},
    {send_svg, LIMIT_CONTOUR_POINTS},
};

static const option_row contour_options[] = {
    {"interval", INTERVAL, .kind = OPTION_NUMBER},
    {"base", BASE, .kind = OPTION_NUMBER},
    {"levels", LEVELS, .kind = OPTION_LIST},
    {"format", FORMAT, OPTION_CHOICE, .words = format_words},
    {0},
};

static trigon_status read_levels(trigon_context *context, const option_value *option, number_vector *levels) {
    SCOPED text_buffer text = {.context = context};
    TRY(name_list_decode(option->name, option->encoded, &text));
    for (const char *at = text.data;; at++) {
        text_span item = {at, strcspn(at, ",")};
        double level = NAN;
        at = number_parse(at + strspn(at, " +"), item.data + item.size, &level);
        if (!at || (at += strspn(at, " ")) != item.data + item.size || !isfinite(level))
            return REFUSE(context, PROBLEM_BAD_OPTION, NULL,
                          "`levels` must be numbers with commas between them, such as 10,12.5; not `%.*s`",
                          TEXT_QUOTED(item));
        TRY(VECTOR_PUSH(context, levels, level));
        if (!*at)
            return TRIGON_OK;
    }
}

static trigon_status read_options(api_call *call, option_value *given, number_vector *levels) {
    TRY(options_from_query(call, contour_options, given));
    if (!given[LEVELS].given && !given[INTERVAL].given)
        return REFUSE(call->context, PROBLEM_MISSING_OPTION, NULL, "`interval` or `levels` is required");
    if (given[LEVELS].given && (given[INTERVAL].given || given[BASE].given))
        return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL,
                      "give either `levels`, or `interval` and perhaps `base`");
    return given[LEVELS].given ? read_levels(call->context, &given[LEVELS], levels) : TRIGON_OK;
}

/* Edits wait while the contours are traced, but not while they are written. */
trigon_status terrain_contours(api_call *call) {
    option_value given[SLOT_COUNT] = {0};
    SCOPED number_vector levels = {0};
    TRY(read_options(call, given, &levels));
    trigon_contour_options options = {levels.items, levels.count, given[INTERVAL].number, given[BASE].number,
                                      formats[given[FORMAT].choice].point_limit};
    stage_timer_enter(API_COMPUTE);
    SCOPED_MESH stored_mesh *stored = NULL;
    TRY(meshes_find(call, &stored));
    TRY(surface_count_pass(call, stored));
    SCOPED_BY(trigon_contours_free) trigon_contours contours = {0};
    {
        SCOPED_LOCK pthread_rwlock_t *lock = NULL;
        char version[VERSION_BYTES + 1];
        TRY(surface_lock(call, stored, &lock, version));
        TRY(resource_check_version(call, &stored->item));
        if (call_is_unmodified(call, &stored->item))
            return TRIGON_OK;
        TRY(trigon_mesh_contour(call->context, stored->mesh, &options, &contours));
    }
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    return formats[given[FORMAT].choice].send(&contours, &(chunked_writer){.call = call, .text = &reply});
}
