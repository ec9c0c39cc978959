#include "api/handlers/aggregate/reply.h"
#include "api/catalog/segments/feature.h"
#include "api/formats/geometry/declared_crs.h"
#include "api/formats/geometry/geojson.h"
#include "api/formats/json/strings.h"
#include "api/handlers/points/csv_columns.h"
#include "api/handlers/points/csv_source.h"
#include "api/handlers/points/formats.h"
#include "api/handlers/points/json_reply.h"

#include <inttypes.h>
#include <stdio.h>

#define SUM_PREFIX "sum_"

static trigon_status spell_sum(const point_job *job, const char *prefix, size_t column, text_buffer *name) {
    name->size = 0;
    text_add(name, prefix);
    text_add_span(name, text_set_at(&job->sums->names, column));
    return name->status;
}

/* Each sum's name as JSON, with a colon. They stay distinct, so each has its column's number. */
static trigon_status name_sums(const point_job *job, const char *prefix, text_set *members) {
    SCOPED text_buffer name = {.context = job->call->context};
    SCOPED text_buffer member = {.context = job->call->context};
    for (size_t column = 0; column < point_columns_count(job->sums); column++) {
        member.size = 0;
        TRY(spell_sum(job, prefix, column, &name));
        TRY(json_add_string(&member, (text_span){name.data, name.size}));
        text_add(&member, ":");
        TRY(member.status);
        TRY(text_set_add(name.context, members, (text_span){member.data, member.size}, &(uint32_t){0}));
    }
    return TRIGON_OK;
}

static void write_sums(const text_set *members, const layer_totals *totals, size_t place, text_buffer *out) {
    for (size_t column = 0; column < text_set_count(members); column++) {
        json_write_raw(out, NULL, text_set_at(members, column));
        text_add_number(out, totals_sum(totals, place, column));
    }
}

static trigon_status send_json(const point_job *job, const layer_totals *all, text_buffer *reply) {
    SCOPED_BY(text_set_free) text_set members = {0};
    SCOPED index_vector order = {0};
    TRY(name_sums(job, "", &members));
    for (size_t layer = 0; layer < point_job_layers(job); layer++) {
        const layer_totals *totals = &all[layer];
        TRY(totals_sort(reply->context, totals, job->form->layers->items[layer], &order));
        json_reply_begin_layer(job->form, layer, reply);
        json_begin_array(reply, "regions");
        for (size_t index = 0; index < order.count; index++) {
            const region_total *total = &totals->regions.items[order.items[index]];
            json_write_name(reply, NULL);
            TRY(call_send_if_full(job->call, reply));
            json_begin_document(reply);
            TRY(selection_write_member(&job->form->selections[layer], "match", total->handle, reply));
            json_write_integer(reply, "count", total->count);
            if (totals->width > 0) {
                json_begin_object(reply, "sum");
                write_sums(&members, totals, order.items[index], reply);
                json_end_object(reply);
            }
            json_end_object(reply);
        }
        json_end_array(reply);
        json_write_integer(reply, "unmatched", totals->unmatched);
        json_reply_end_layer(job->form, layer, reply);
    }
    return json_reply_finish(job, reply);
}

static trigon_status check_fields(const point_job *job, const text_set *members) {
    const label_selection *selection = job->form->selections;
    for (size_t field = 0; selection->kind == LABEL_FIELDS && field < selection->fields.count; field++) {
        const text_buffer *member = &selection->fields.items[field].member;
        text_span name = text_set_at(&selection->names, field);
        if (text_is(name, "count") ||
            text_set_find(members, (text_span){member->data, member->size}) != TRIGON_NONE)
            return REFUSE(job->call->context, PROBLEM_BAD_OPTION, job->options[SLOT_FIELDS].json.data,
                          "the field `%.*s` has the name of a total; leave it out, or use format=json",
                          TEXT_QUOTED(name));
    }
    return TRIGON_OK;
}

/* The properties are flat, as a GIS wants them. */
static trigon_status write_properties(const point_job *job, const text_set *members,
                                      const layer_totals *totals, size_t place, text_buffer *out) {
    const label_selection *selection = job->form->selections;
    const region_total *total = &totals->regions.items[place];
    out->size = 0;
    json_begin_document(out);
    if (selection->kind == LABEL_FIELDS)
        selection_write_fields(selection, (uint32_t)total->handle, out);
    else
        TRY(selection_write_member(selection, "match", total->handle, out));
    json_write_integer(out, "count", total->count);
    write_sums(members, totals, place, out);
    json_end_object(out);
    return out->status;
}

static trigon_status send_geojson(const point_job *job, const layer_totals *totals, text_buffer *reply) {
    const region_layer *layer = *job->form->layers->items;
    coordinate_system *crs = job->hints.crs ? job->hints.crs : layer->crs;
    SCOPED_BY(text_set_free) text_set members = {0};
    SCOPED index_vector order = {0};
    SCOPED text_buffer properties = {.context = reply->context};
    SCOPED_CONVERTER crs_converter *converter = NULL;
    TRY(name_sums(job, SUM_PREFIX, &members));
    TRY(check_fields(job, &members));
    TRY(totals_sort(reply->context, totals, layer, &order));
    TRY(query_crs_acquire(job->call, layer_effective_crs(layer), job->hints.crs, &converter));
    geojson_begin(reply, NULL, "FeatureCollection");
    TRY(declared_crs_write(crs, reply));
    json_begin_array(reply, "features");
    for (size_t index = 0; index < order.count; index++) {
        region_place place = layer_place(layer, (uint32_t)totals->regions.items[order.items[index]].handle);
        TRY(write_properties(job, &members, totals, order.items[index], &properties));
        json_write_name(reply, NULL);
        TRY(call_send_if_full(job->call, reply));
        feature_style style = {.converter = converter, .properties = {properties.data, properties.size}};
        TRY(feature_write(place.contents, place.region, style, reply));
    }
    json_end_array(reply);
    json_write_integer(reply, "unmatched", totals->unmatched);
    json_reply_end_layer(job->form, 0, reply);
    TRY(json_reply_finish(job, reply));
    job->call->response->content_type = MEDIA_GEOJSON;
    return TRIGON_OK;
}

/* A table with the columns of every layer. A row fills those of one. */
typedef struct {
    const point_job *job;
    answer_form form; /* the job's, for one match with no distance */
    column_set columns[LIMIT_QUERY_LAYERS];
    column_scratch scratch;
    text_buffer row;
} totals_table;

static void table_close(totals_table **table) {
    if (!*table)
        return;
    for (size_t layer = 0; layer < LIMIT_QUERY_LAYERS; layer++)
        columns_free(&(*table)->columns[layer]);
    column_scratch_free(&(*table)->scratch);
    trigon_memory_free((*table)->row.data);
    trigon_memory_free(*table);
}

/* Every cell was written after a separator, which the first does not need. */
static trigon_status end_row(totals_table *table, text_buffer *reply) {
    text_add(&table->row, "\n");
    TRY(table->row.status);
    text_add_span(reply, (text_span){table->row.data + 1, table->row.size - 1});
    table->row.size = 0;
    return call_send_if_full(table->job->call, reply);
}

static trigon_status write_header(totals_table *table, cell_style style, text_buffer *reply) {
    const point_job *job = table->job;
    trigon_context *context = reply->context;
    SCOPED_BY(text_set_free) text_set taken = {0};
    SCOPED text_buffer name = {.context = context};
    SCOPED text_buffer totals = {.context = context};
    TRY(columns_take_name(context, text_of("count"), &taken));
    cell_write_text(&totals, style, text_of("count"));
    for (size_t column = 0; column < point_columns_count(job->sums); column++) {
        TRY(spell_sum(job, SUM_PREFIX, column, &name));
        TRY(columns_take_name(context, (text_span){name.data, name.size}, &taken));
        cell_write_text(&totals, style, (text_span){name.data, name.size});
    }
    for (size_t layer = 0; layer < point_job_layers(job); layer++) {
        column_set *columns = &table->columns[layer];
        TRY(columns_create(context, &table->form, layer, style, columns));
        TRY(columns_choose_prefix(context, columns, option_text(&job->options[SLOT_PREFIX]), NULL, &taken));
        TRY(columns_write_names(columns, &table->row));
    }
    TRY(totals.status);
    text_add_span(&table->row, (text_span){totals.data, totals.size});
    return end_row(table, reply);
}

static trigon_status write_row(totals_table *table, size_t layer, const layer_totals *totals, size_t place) {
    const region_total *total = &totals->regions.items[place];
    cell_style style = table->columns->style;
    for (size_t other = 0; other < point_job_layers(table->job); other++)
        if (other == layer)
            TRY(columns_write_cells(&table->columns[layer], &total->handle, 1, &table->scratch, &table->row));
        else
            cell_write_empty(&table->row, style, table->columns[other].count);
    cell_write_empty(&table->row, style, 1);
    text_add_integer(&table->row, total->count);
    for (size_t column = 0; column < totals->width; column++)
        cell_write_double(&table->row, style, totals_sum(totals, place, column));
    return TRIGON_OK;
}

/* It is UTF-8, and has a byte order mark if the file had one, so that the same spreadsheet opens it. */
static trigon_status send_csv(const point_job *job, const layer_totals *all, text_buffer *reply) {
    trigon_context *context = reply->context;
    SCOPED_BY(table_close) totals_table *table = NULL;
    SCOPED index_vector order = {0};
    TRY(ALLOCATE_ZEROED(context, &table, 1));
    *table = (totals_table){job, *job->form, .scratch.text.context = context, .row.context = context};
    table->form.matches_all = table->form.has_distances = false;
    text_add(reply, job->call->charset.mark_size || *job->call->charset.name ? "\uFEFF" : "");
    TRY(write_header(
        table, job->format == &csv_points ? csv_source_style(job) : (cell_style){',', '.', false}, reply));
    char unmatched[LIMIT_QUERY_LAYERS * sizeof ",100000000000000"], *end = unmatched;
    for (size_t layer = 0; layer < point_job_layers(job); layer++) {
        TRY(totals_sort(context, &all[layer], job->form->layers->items[layer], &order));
        for (size_t index = 0; index < order.count; index++) {
            TRY(write_row(table, layer, &all[layer], order.items[index]));
            TRY(end_row(table, reply));
        }
        end += snprintf(end, (size_t)(unmatched + sizeof unmatched - end), "%s%" PRIu64, layer ? "," : "",
                        all[layer].unmatched);
    }
    point_job_add_version_header(job);
    api_response_add_header(job->call->response, "Points-Unmatched", unmatched);
    return call_finish(job->call, MEDIA_CSV, reply);
}

trigon_status aggregate_reply_send(const point_job *job, const layer_totals *totals, text_buffer *reply) {
    unsigned format = job->options[SLOT_FORMAT].choice;
    return (format == FORMAT_CSV       ? send_csv
            : format == FORMAT_GEOJSON ? send_geojson
                                       : send_json)(job, totals, reply);
}
