#include "api/handlers/points/csv_source.h"
#include "api/formats/json/decimal.h"
#include "api/handlers/request/body_csv.h"
#include "api/handlers/request/chunks.h"

#include <stdio.h>

#define KEPT_WINDOWS 4 /* a file's rows may take this many times a window of its reply */

trigon_status csv_source_read_options(api_call *call, const option_row *table, option_value *options) {
    TRY(charset_find(call->context, (text_span){call->request->body, call->request->body_size},
                     call_header(call, "Content-Type"), &call->charset));
    call->body_is_csv = true;
    return options_from_query(call, table, options);
}

/* What is known of the coordinates. A layer beyond the range of degrees may still be sent degrees. Beside a
 * layer in degrees it must be, since nothing else suits both. */
static void describe_values(const point_job *job, table_options *reading) {
    const coordinate_system *given = job->hints.crs;
    trigon_box areas[2] = {BOX_EMPTY, BOX_EMPTY}; /* of other layers, and of those in degrees */
    bool has_degrees = false, has_projected = false;
    for (size_t index = 0; index < point_job_layers(job); index++) {
        const region_layer *layer = job->form->layers->items[index];
        bool is_projected = crs_kind_of(layer->crs) == CRS_PROJECTED;
        bool in_degrees = layer->region_count && box_fits_degrees(layer->box) && !is_projected;
        has_degrees |= in_degrees;
        has_projected |= is_projected;
        if (!given || crs_equal(given, layer_effective_crs(layer)))
            areas[in_degrees] = box_union(areas[in_degrees], layer->box);
    }
    bool are_degrees = given ? given->kind == CRS_DEGREES : has_degrees;
    reading->values = are_degrees ? VALUES_DEGREES : given ? VALUES_NOT_DEGREES : VALUES_UNKNOWN;
    reading->converts_degrees = has_projected && reading->values == VALUES_UNKNOWN;
    reading->area = areas[are_degrees];
}

/* A column of `where_each` is named as its property is, without any layer's name. */
static void name_others(const point_job *job, text_span *names) {
    for (size_t column = 0; column < point_columns_count(job->each); column++)
        *names++ = layer_list_strip_name(job->form->layers, text_set_at(&job->each->names, column), NULL);
    for (size_t column = 0; column < point_columns_count(job->sums); column++)
        *names++ = text_set_at(&job->sums->names, column);
}

/* Under `nearest`, columns such as x and y may be those of a small plane, where a far point still matches. */
static bool drops_misfits(const point_job *job) {
    const point_table *table = csv_source_table(job);
    return table->evidence.degrees.misfits &&
           (table->is_named_degrees || (table->is_degrees && !job->options[SLOT_NEAREST].given));
}

trigon_status csv_source_open(point_job *job) {
    const api_call *call = job->call;
    const option_value *options = job->options;
    table_options reading = {
        .charset = &call->charset,
        .names = {option_text(&options[SLOT_X_COLUMN]), option_text(&options[SLOT_Y_COLUMN])},
        .decimal_mark = body_csv_mark(&options[SLOT_DECIMAL]),
        .skips_faults = options[SLOT_ON_ERROR].choice == ON_ERROR_SKIP,
        .kept_bytes = KEPT_WINDOWS * chunks_window_bytes(call)};
    describe_values(job, &reading);
    text_span others[2 * LIMIT_FIELDS];
    name_others(job, others);
    reading.others = others;
    reading.other_count = point_job_columns(job) - job->role_count;
    reading.roles = job->roles;
    reading.role_count = job->role_count;
    point_table *table;
    TRY(ALLOCATE_ZEROED(call->context, &table, 1));
    job->source_state = table;
    TRY(table_read(call->context, (text_span){call->request->body, call->request->body_size}, &reading,
                   table));
    job->slice_count = table->slices.count;
    table->options.others = NULL;
    job->empty_rows = table->evidence.empty_rows;
    if (!table->is_utf8 && point_columns_count(job->each) > 0)
        call_warn(job->call, "mixed_encodings",
                  "the file is not UTF-8, so its accented values match no property; declare its charset");
    job->hints.is_named_degrees = table->is_named_degrees;
    job->hints.skips_faults = reading.skips_faults;
    body_csv_warn(job->call, csv_doubts_of(table, drops_misfits(job)));
    return TRIGON_OK;
}

trigon_status csv_source_load_slice(slice_task *task) {
    table_slice *slice = csv_source_slice(task);
    TRY(table_load_slice(task->context, csv_source_table(task->job), slice));
    if (drops_misfits(task->job))
        for (size_t row = 0; row < slice->points.count; row++)
            if (!point_fits_degrees(slice->points.items[row]))
                slice->points.items[row] = (trigon_point){NAN, NAN};
    task->unread = (point_slice){.points = slice->points.items, .count = slice->points.count};
    const other_cells *others = &slice->others;
    if (others->places.count == 0)
        return TRIGON_OK;
    text_span *cells;
    TRY(ALLOCATE(task->context, &cells, others->places.count));
    task->cells = task->source_block = cells;
    for (size_t cell = 0; cell < others->places.count; cell++)
        cells[cell] = (text_span){others->text.data + others->places.items[cell].start,
                                  others->places.items[cell].size};
    /* A row with no point, such as one of units, has no values either. */
    size_t width = point_job_columns(task->job);
    for (size_t row = 0; row < slice->points.count; row++)
        for (size_t column = 0; isnan(slice->points.items[row].x) && column < width; column++)
            cells[row * width + column].size = 0;
    return TRIGON_OK;
}

const char *csv_source_read_number(const point_job *job, text_span cell, double *value) {
    const point_table *table = csv_source_table(job);
    if (table->decimal_mark == '.' && table->header.separator != ';' && cell.size > 0 &&
        decimal_read(cell.data, value) == cell.data + cell.size)
        return NULL;
    cell_number number = {.value = NAN};
    if (!cell_is_placeholder(cell) &&
        !cell_read_number(cell, table->is_mark_certain ? table->decimal_mark : '\0', &number))
        return table->decimal_mark == ',' ? "not a number, such as 1234,5" : "not a number, such as 1234.5";
    *value = number.value;
    bool is_usual = number.mark == '.' && table->header.separator != ';';
    return number.doubtful && !is_usual
               ? "unclear; say which marks decimals with `decimal=point` or `decimal=comma`"
               : NULL;
}

void csv_source_unload_slice(const slice_task *task) {
    table_unload_slice(csv_source_slice(task));
}

trigon_status csv_source_blame(const slice_task *task, size_t point) {
    const table_slice *slice = csv_source_slice(task);
    return api_error_blame(task->context, slice->text.data + slice->rows.items[point].end);
}

void csv_source_close(point_job *job) {
    table_free(job->source_state);
    trigon_memory_free(job->source_state);
}

/* Writes a name with commas, percent signs and all but printable ASCII percent-encoded. One that does not fit
 * is cut between characters, and ends in three dots. Returns the size written. */
static size_t encode_name(text_span name, char *out, size_t capacity) {
    size_t size = 0, cut = 0;
    for (size_t index = 0; index < name.size; index++) {
        unsigned char byte = (unsigned char)name.data[index];
        bool is_plain = byte >= ' ' && byte <= '~' && byte != ',' && byte != '%';
        if ((byte & 0xC0) != 0x80 && size + sizeof "..." <= capacity)
            cut = size;
        if (size + (is_plain ? 1 : 3) >= capacity)
            return cut + (size_t)snprintf(out + cut, capacity - cut, "...");
        size += (size_t)snprintf(out + size, capacity - size, is_plain ? "%c" : "%%%02X", byte);
    }
    return size;
}

void csv_source_add_headers(const point_job *job) {
    const point_table *table = csv_source_table(job);
    const row_layout *layout = &table->header.layout;
    api_response *response = job->call->response;
    char value[256] = "";
    size_t capacity = sizeof value / 2 - 1;
    size_t size = encode_name(header_name(&table->header, layout->columns[AXIS_X]), value, capacity);
    if (!layout_is_one_cell(layout)) {
        size += (size_t)snprintf(value + size, sizeof value - size, ", ");
        encode_name(header_name(&table->header, layout->columns[AXIS_Y]), value + size, capacity);
    }
    if (*value) /* a column that the caller names may have an empty name */
        api_response_add_header(response, "Coordinate-Columns", value);
    if (table->options.skips_faults) {
        (void)snprintf(value, sizeof value, "%zu", table->evidence.skipped_rows);
        api_response_add_header(response, "Rows-Skipped", value);
    }
}
