/* The file takes the path for points. Threads read and convert its fixes, and the request's thread sorts them
 * into tracks, in the order in which ids first appear. */
#include "api/handlers/track/csv.h"
#include "api/base/timestamp.h"
#include "api/handlers/points/csv_source.h"
#include "api/handlers/points/formats.h"
#include "api/handlers/track/csv_reply.h"

#define KEY_PADDING 16

/* A row's cells, after those of `where_each`. */
enum {
    CELL_ID,
    CELL_TIME,
    CELL_DATE,
    CELL_COUNT
};

/* In order of preference. A plain `id` often numbers the rows. */
static const char *const id_names[] = {"trackid", "track",   "vehicleid", "vehicle", "deviceid",
                                       "device",  "assetid", "unitid",    "tripid",  "mmsi",
                                       "imei",    "id",      NULL};
static const char *const time_names[] = {"timestamp",  "datetime",     "time", "t", "ts",
                                         "recordedat", "basedatetime", "date", NULL};
static const char *const date_names[] = {"date", NULL};

/* What a slice writes for each fix. Its track's key follows: the id and the cells of `where_each`, each with
 * a zero byte after it. */
typedef struct {
    trigon_fix fix;
    uint32_t key_size;
    bool is_timestamp;
} fix_record;

/* Starts as zeros but for the job. */
typedef struct {
    track_job *job;
    point_columns each;
    text_set keys;
    VECTOR(trigon_fix) fixes;
    index_vector owners; /* the track of each fix */
} fix_log;

static void log_free(fix_log *log) {
    point_columns_free(&log->each);
    text_set_free(&log->keys);
    VECTOR_FREE(&log->fixes);
    VECTOR_FREE(&log->owners);
}

static fix_log *log_of(const point_job *source) {
    return (fix_log *)source->operation->query;
}

static uint32_t column_of(const point_job *source, size_t cell) {
    return csv_source_table(source)->header.others.items[point_columns_count(source->each) + cell];
}

/* A time of day takes the date from its own column. */
static bool read_timestamp(const text_span *cells, double *time, bool *has_zone) {
    char joined[2 * TIMESTAMP_MAX_BYTES];
    text_span date = cells[CELL_DATE], clock = cells[CELL_TIME];
    if (timestamp_parse(clock, time, has_zone))
        return true;
    if (date.size == 0 || date.size + 1 + clock.size > sizeof joined)
        return false;
    char *end = mempcpy(joined, date.data, date.size);
    *end++ = ' ';
    return timestamp_parse(text_between(joined, mempcpy(end, clock.data, clock.size)), time, has_zone);
}

static trigon_status read_cells(const slice_task *task, const text_span *cells, fix_record *record) {
    const point_job *source = task->job;
    track_job *job = log_of(source)->job;
    bool has_zone = true;
    double *time = &record->fix.time;
    if (cells[CELL_ID].size == 0 && column_of(source, CELL_ID) != TRIGON_NONE)
        return REFUSE(task->context, PROBLEM_MALFORMED_CSV, NULL, "the row has a position but no id");
    record->is_timestamp = read_timestamp(cells, time, &has_zone);
    if (record->is_timestamp && !has_zone && !job->lacks_zones)
        job->lacks_zones = true;
    if (record->is_timestamp ||
        (!csv_source_read_number(source, cells[CELL_TIME], time) && fabs(*time) <= TRIGON_MAX_MAGNITUDE))
        return TRIGON_OK;
    text_span name = header_name(&csv_source_table(source)->header, column_of(source, CELL_TIME));
    return REFUSE(task->context, PROBLEM_MALFORMED_CSV, NULL,
                  "`%.*s` in column `%.*s` is not a time in seconds, or such as 2025-05-01T12:00:00Z",
                  TEXT_QUOTED(cells[CELL_TIME]), TEXT_QUOTED(name));
}

static trigon_status write_record(text_buffer *out, fix_record record, const text_span *cells,
                                  size_t filters) {
    size_t size = 0;
    for (size_t cell = 0; cell <= filters; cell++)
        size += cells[cell].size + 1;
    char *at = text_reserve(out, sizeof record + size);
    TRY(out->status);
    record.key_size = (uint32_t)size;
    out->size += sizeof record + size;
    at = mempcpy(at, &record, sizeof record);
    for (size_t cell = 0; cell <= filters; cell++) {
        text_span part = cells[cell ? cell - 1 : filters + CELL_ID];
        at = mempcpy(at, part.data, part.size);
        *at++ = '\0';
    }
    return TRIGON_OK;
}

static trigon_status record_block(slice_task *task, size_t layer, const trigon_point *points, size_t count,
                                  block_answer *answer) {
    (void)answer;
    size_t filters = point_columns_count(task->job->each);
    for (size_t point = 0; point < count; point++) {
        fix_record record = {.fix.at = track_point_or_none(&task->job->transforms[layer], points[point])};
        const text_span *cells = slice_task_cells(task, point);
        if (isnan(record.fix.at.x) || isnan(record.fix.at.y))
            continue;
        if (read_cells(task, cells + filters, &record) == TRIGON_OK)
            TRY(write_record(task->out, record, cells, filters));
        else
            TRY(slice_task_refuse_cell(task, point));
    }
    return TRIGON_OK;
}

static trigon_status write_nothing(slice_task *task, const block_answer *answers, size_t count) {
    (void)task, (void)answers, (void)count;
    return TRIGON_OK;
}

static trigon_status take_slice(point_job *source, text_span written) {
    trigon_context *context = source->call->context;
    fix_log *log = log_of(source);
    track_job *job = log->job;
    uint32_t owner = 0;
    for (size_t at = 0; at < written.size;) {
        fix_record record;
        memcpy(&record, written.data + at, sizeof record);
        text_span key = {written.data + at + sizeof record, record.key_size};
        at += sizeof record + key.size;
        TRY(text_set_add(context, &log->keys, key, &owner));
        if (owner == job->tracks.count)
            TRY(VECTOR_PUSH(context, &job->tracks, (track_input){.has_timestamps = record.is_timestamp}));
        if (job->tracks.items[owner].has_timestamps != record.is_timestamp)
            return REFUSE(context, PROBLEM_MALFORMED_CSV, NULL,
                          "track %.60s: its times must be all seconds or all text", key.data);
        job->tracks.items[owner].count++;
        TRY(VECTOR_PUSH(context, &log->fixes, record.fix));
        TRY(VECTOR_PUSH(context, &log->owners, owner));
    }
    return context_spend(context, written.size / 8);
}

/* A counting sort, which keeps the order of each track's rows. */
static trigon_status group_fixes(trigon_context *context, fix_log *log) {
    track_job *job = log->job;
    TRY(VECTOR_RESERVE(context, &log->keys.bytes, log->keys.bytes.count + KEY_PADDING));
    memset(log->keys.bytes.items + log->keys.bytes.count, 0, KEY_PADDING);
    TRY(VECTOR_RESIZE(context, &job->fixes, log->fixes.count));
    for (size_t index = 0, end = 0; index < job->tracks.count; index++) {
        track_input *track = &job->tracks.items[index];
        text_span key = text_set_at(&log->keys, index);
        track->first = end += track->count;
        track->id = text_of(key.data);
        if (point_columns_count(&log->each) > 0)
            track->filter = text_between(key.data + track->id.size + 1, key.data + key.size);
    }
    for (size_t index = log->fixes.count; index-- > 0;)
        job->fixes.items[--job->tracks.items[log->owners.items[index]].first] = log->fixes.items[index];
    VECTOR_FREE(&log->fixes);
    VECTOR_FREE(&log->owners);
    return context_spend(context, job->fixes.count);
}

static trigon_status finish(const point_job *source, text_buffer *reply) {
    fix_log *log = log_of(source);
    track_job *job = log->job;
    TRY(group_fixes(reply->context, log));
    if (column_of(source, CELL_ID) == TRIGON_NONE)
        call_warn(job->call, "no_id_column", "no column is named as an id, so all rows are one track");
    else if (job->tracks.count > 1 && job->tracks.count == job->fixes.count)
        call_warn(job->call, "lone_fixes", "no two rows have the same id; check `id_column`");
    return csv_reply_send(job, source, reply);
}

trigon_status csv_tracks_answer(track_job *job) {
    static const format_sink sink = {
        .write_block = write_nothing, .take_slice = take_slice, .finish = finish};
    const option_value *options = job->options;
    const role_column roles[CELL_COUNT] = {
        [CELL_ID] = {option_text(&options[SLOT_ID_COLUMN]), id_names, NULL},
        [CELL_TIME] = {option_text(&options[SLOT_TIME_COLUMN]), time_names, "time_column"},
        [CELL_DATE] = {NULL, date_names, NULL}};
    SCOPED_BY(log_free) fix_log log = {.job = job};
    TRY(point_columns_read(job->call->context, &options[SLOT_WHERE_EACH], false, &log.each));
    point_operator operation = {&log, record_block, NULL};
    point_job source = {job->call,  options,   &csv_points,         &sink,          &operation,
                        &job->form, &log.each, &(point_columns){0}, .roles = roles, .role_count = CELL_COUNT};
    job->transform = source.transforms;
    trigon_status status = point_job_run(&source);
    job->transform = NULL;
    return status;
}
