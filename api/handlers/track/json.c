#include "api/handlers/track/json.h"
#include "api/base/timestamp.h"
#include "api/formats/geometry/position.h"
#include "api/formats/json/values.h"
#include "api/formats/json/writer.h"
#include "api/handlers/layers/where.h"
#include "core/exact/coordinates.h"

#include <sys/param.h>

#define FIX_FORM "a fix, [x, y, t]"
#define TIME_FORM "a time in seconds, or such as \"2025-05-01T12:00:00Z\""

static track_input *last_track(const track_job *job) {
    return &job->tracks.items[job->tracks.count - 1];
}

/* Reads three numbers in range and returns their end. Returns NULL for anything else. */
static const char *read_plain_fix(const char *at, trigon_fix *fix) {
    if (*at != '[' || !(at = decimal_read(json_skip_space(at + 1), &fix->at.x)) || *at != ',' ||
        !(at = decimal_read(json_skip_space(at + 1), &fix->at.y)) || *at != ',' ||
        !(at = decimal_read(json_skip_space(at + 1), &fix->time)))
        return NULL;
    return *at == ']' && point_in_range(fix->at) && fabs(fix->time) <= TRIGON_MAX_MAGNITUDE ? at + 1 : NULL;
}

static trigon_status read_time(json_scanner *scanner, track_job *job, double *time, bool *is_timestamp) {
    const char *at = scanner->at;
    *is_timestamp = json_peek(scanner) == '"';
    if (!*is_timestamp) {
        TRY(json_read_number(scanner, TIME_FORM, time, &at));
        return fabs(*time) <= TRIGON_MAX_MAGNITUDE ? TRIGON_OK
                                                   : REFUSE(scanner->context, PROBLEM_BAD_COORDINATE, at,
                                                            "a time is over 2^120 in magnitude");
    }
    json_word word;
    bool has_zone;
    TRY(json_read_word(scanner, TIME_FORM, &word));
    if (!timestamp_parse(word.text, time, &has_zone))
        return REFUSE(scanner->context, PROBLEM_WRONG_TYPE, at, "`%.*s` is not " TIME_FORM,
                      TEXT_QUOTED(word.text));
    if (!has_zone)
        job->lacks_zones = true;
    return TRIGON_OK;
}

static trigon_status read_any_fix(json_scanner *scanner, track_job *job, trigon_fix *fix,
                                  bool *is_timestamp) {
    const char *at = scanner->at;
    TRY(json_open(scanner, '[', FIX_FORM));
    for (size_t item = 0;; item++) {
        bool found;
        TRY(json_next_item(scanner, &found));
        if (found != (item < 3))
            return REFUSE(scanner->context, PROBLEM_WRONG_TYPE, at, "a fix has three items, [x, y, t]");
        if (!found)
            return TRIGON_OK;
        TRY(item == 2 ? read_time(scanner, job, &fix->time, is_timestamp)
                      : position_read_coordinate(scanner, item ? &fix->at.y : &fix->at.x));
    }
}

static trigon_status read_fix(json_scanner *scanner, void *target) {
    track_job *job = target;
    track_input *track = last_track(job);
    trigon_fix fix;
    bool is_timestamp = false;
    const char *at = scanner->at = json_skip_space(scanner->at), *end = read_plain_fix(at, &fix);
    if (end)
        scanner->at = end;
    else
        TRY(read_any_fix(scanner, job, &fix, &is_timestamp));
    if (track->count++ > 0 && is_timestamp != track->has_timestamps)
        return REFUSE(scanner->context, PROBLEM_WRONG_TYPE, at,
                      "a track's times must be all seconds or all text");
    track->has_timestamps = is_timestamp;
    return VECTOR_PUSH(scanner->context, &job->fixes, fix);
}

static trigon_status read_fixes(json_scanner *scanner, void *job) {
    return json_read_each(scanner, "an array of fixes", read_fix, job);
}

static trigon_status read_id(json_scanner *scanner, void *job) {
    if (!strchr("\"-0123456789", json_peek(scanner)))
        return json_refuse(scanner, "a string or a number");
    return json_skip(scanner, &last_track(job)->id);
}

static trigon_status read_state(json_scanner *scanner, void *job) {
    if (json_peek(scanner) != '"')
        return json_refuse(scanner, "a string, the `state` of the track's last reply");
    return json_skip(scanner, &last_track(job)->state);
}

static trigon_status read_where(json_scanner *scanner, void *job) {
    return json_skip(scanner, &last_track(job)->filter);
}

static trigon_status read_track(json_scanner *scanner, void *target) {
    static const json_member members[] = {
        {"id", read_id}, {"fixes", read_fixes}, {"state", read_state}, {"where", read_where}, {0}};
    track_job *job = target;
    unsigned given;
    TRY(VECTOR_PUSH(scanner->context, &job->tracks,
                    (track_input){.at = json_skip_space(scanner->at), .first = job->fixes.count}));
    return json_read_members(scanner, "a track, an object of id, fixes, state and where", members, job,
                             &given);
}

trigon_status json_tracks_read(json_scanner *scanner, void *job) {
    return json_read_each(scanner, "an array of tracks", read_track, job);
}

static trigon_status apply_filter(const track_worker *worker, text_span filter, layer_list *view) {
    return where_apply_json(json_scan(worker->out->context, filter.data), view);
}

static trigon_status transform_fixes(track_worker *worker, const track_input *track) {
    point_transform *transform = worker->job->transform;
    for (size_t done = 0; done < track->count; done += POINT_BLOCK) {
        trigon_fix *fixes = worker->job->fixes.items + track->first + done;
        size_t count = MIN(track->count - done, POINT_BLOCK);
        trigon_point given[POINT_BLOCK], room[POINT_BLOCK];
        const trigon_point *points = given;
        for (size_t index = 0; index < count; index++)
            given[index] = fixes[index].at;
        TRY(transform_block(worker->out->context, transform, &worker->to_layer, &points, count, room));
        for (size_t index = 0; index < count; index++)
            fixes[index].at = track_point_or_none(transform, points[index]);
    }
    return TRIGON_OK;
}

static trigon_status end_event(track_worker *worker, trigon_fix fix, bool has_timestamps) {
    text_buffer *out = worker->out;
    char text[TIMESTAMP_MAX_BYTES], *end = has_timestamps ? timestamp_format(text, fix.time) : NULL;
    if (end) {
        *end = '\0';
        json_write_word(out, "t", text);
    } else {
        json_write_number(out, "t", fix.time);
    }
    trigon_point at = track_worker_place(worker, fix.at);
    if (isnan(at.x))
        json_write_null(out, "at");
    else
        position_write(out, "at", at);
    json_end_object(out);
    return track_worker_count_bytes(worker);
}

/* Only its id is left of a region that was deleted. */
static trigon_status write_deletion(track_worker *worker, text_span id, trigon_fix fix, bool has_timestamps) {
    text_buffer *out = worker->out;
    json_begin_object(out, NULL);
    json_write_word(out, "type", event_type_name(TRIGON_EVENT_EXIT));
    json_write_raw(out, "match", worker->job->form.selections->kind == LABEL_ID ? id : text_of("null"));
    json_write_raw(out, "deleted", id);
    return end_event(worker, fix, has_timestamps);
}

static trigon_status write_result(track_worker *worker, const trigon_track_result *result,
                                  bool has_timestamps) {
    const label_selection *selection = worker->job->form.selections;
    text_buffer *out = worker->out;
    for (size_t index = 0; index < result->event_count; index++) {
        const trigon_event *event = &result->events[index];
        json_begin_object(out, NULL);
        json_write_word(out, "type", event_type_name(event->type));
        TRY(selection_write_member(selection, "match", (int32_t)event->region, out));
        TRY(end_event(worker, event->fix, has_timestamps));
    }
    json_end_array(out);
    json_begin_array(out, "totals");
    for (size_t index = 0; index < result->total_count; index++) {
        json_begin_object(out, NULL);
        TRY(selection_write_member(selection, "match", (int32_t)result->totals[index].region, out));
        json_write_number(out, "seconds", result->totals[index].seconds);
        json_write_number(out, "length", result->totals[index].length);
        json_end_object(out);
        TRY(track_worker_count_bytes(worker));
    }
    json_end_array(out);
    json_write_raw(out, "state", text_of("\""));
    TRY(state_write(&worker->states, &result->state, has_timestamps, out));
    text_add(out, "\"");
    json_end_object(out);
    return track_worker_count_bytes(worker);
}

static trigon_status answer(track_worker *worker, const track_input *track) {
    text_buffer *out = worker->out;
    size_t position = (size_t)(track - worker->job->tracks.items);
    trigon_track_state state = {0};
    trigon_track_result result;
    bool has_timestamps = false, has_state = track->state.size > strlen("\"\"");
    if (has_state)
        TRY(state_read(&worker->states, (text_span){track->state.data + 1, track->state.size - 2}, &state,
                       &has_timestamps));
    has_timestamps = track->count > 0 ? track->has_timestamps : has_timestamps;
    TRY(transform_fixes(worker, track));
    TRY(track_worker_follow(worker, track, &state, &result));
    text_add(out, position > 0 ? "," : "");
    json_begin_document(out);
    if (track->id.data)
        json_write_raw(out, "id", track->id);
    else
        json_write_integer(out, "id", position);
    json_begin_array(out, "events");
    for (size_t index = 0; has_state && index < worker->states.deleted.count; index++)
        TRY(write_deletion(worker, worker->states.deleted.items[index], state.fix, has_timestamps));
    return write_result(worker, &result, has_timestamps);
}

trigon_status json_tracks_answer(track_job *job) {
    static const track_format format = {apply_filter, answer};
    api_call *call = job->call;
    const region_layer *layer = *job->form.layers->items;
    SCOPED_CRS coordinate_system *crs = NULL;
    SCOPED_BY(transform_free) point_transform transform = {0};
    SCOPED text_buffer reply = {.context = call->context};
    TRY(crs_require(call->context, "crs", option_text(&job->options[SLOT_CRS]), &crs));
    TRY(transform_open(call, layer, &(point_hints){.crs = crs}, &transform));
    stage_timer_count_points(job->fixes.count);
    job->format = &format;
    job->transform = &transform;
    json_begin_document(&reply);
    json_begin_array(&reply, "tracks");
    trigon_status status = track_job_run(job, &reply);
    job->transform = NULL;
    TRY(status);
    transform_warn(call, &transform);
    json_end_array(&reply);
    json_write_word(&reply, "version", layer->item.version);
    warning_list warnings;
    warning_list_start(&warnings);
    call_list_warnings(call, &warnings);
    if (warnings.count > 0)
        warning_list_write(&warnings, &reply);
    json_end_document(&reply);
    return call_finish(call, MEDIA_JSON, &reply);
}
