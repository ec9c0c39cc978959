#include "api/handlers/request/body_geometry.h"
#include "api/base/lane.h"
#include "api/formats/csv/header.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/geometry/well_known.h"
#include "api/formats/import/importer.h"
#include "api/formats/import/records.h"
#include "api/formats/import/signatures.h"

#define RECORD_SEPARATOR '\x1E'
#define GLANCE_BYTES 1024

static const struct {
    const char *code, *detail;
} file_warnings[WARNING_COUNT] = {
    [WARNING_UNKNOWN_ENCODING] =
        {"unknown_encoding", "the file has text that is not UTF-8, and names no known encoding; it was read "
                             "as Windows-1252"},
    [WARNING_UNREADABLE_CRS] =
        {"unreadable_crs", "the file's coordinate system cannot be read, and was left out; name it in `crs`"},
    [WARNING_PARTIAL_FILE] = {"partial_file",
                              "the file says exceededTransferLimit, so it has only one page of the service's "
                              "features"},
    [WARNING_IRREGULAR_FILE] =
        {"irregular_file", "GDAL found something irregular in the file, such as a value that does not fit "
                           "its field, and read on; ogrinfo -al says what"},
};

static text_span body_of(const api_call *call) {
    return (text_span){call->request->body, call->request->body_size};
}

static trigon_status run_importer(trigon_context *context, const body_file *file, import_format format,
                                  geometry_set *set) {
    api_call *call = file->call;
    const api_importer *importer = call->service->settings.importer;
    if (format == IMPORT_SHAPEFILE && !call->request->body_path)
        return REFUSE(context, PROBLEM_UNSUPPORTED_FORMAT, NULL,
                      "the body is one part of a Shapefile; send a ZIP archive of its .shp, .shx, .dbf, .prj "
                      "and .cpg");
    if (!importer)
        return REFUSE(context, PROBLEM_UNSUPPORTED_FORMAT, NULL, "this service has no reader for a %s",
                      import_noun(format));
    /* The program computes in this job's place, so no more of them run than there are compute threads. */
    TRY(lane_allow_wait(context));
    TRY(context_spend(context, LANE_JOB_STEPS + 1));
    TRY(geometry_set_begin(context, set));
    SCOPED_BY(import_reader_free) import_reader reader = {.set = set};
    TRY(importer->run(importer, context,
                      &(import_job){call->request, format, file->source_layer, import_reader_take, &reader}));
    for (size_t index = 0; index < WARNING_COUNT; index++)
        if (reader.warnings[index])
            call_warn(call, file_warnings[index].code, file_warnings[index].detail);
    return import_reader_finish(context, &reader);
}

/* Whether it is text, but neither JSON nor WKT. A CSV file may begin with a name in quotes. */
static bool may_be_csv(text_span body) {
    const char *first = signature_skip_lead(body);
    return *first != '{' && *first != '[' && *first != '<' && *first != RECORD_SEPARATOR &&
           !signature_is_well_known(first + (*first == '"')) && strncmp(first, "--", 2) != 0 &&
           !memchr(body.data, '\0', body.size < GLANCE_BYTES ? body.size : GLANCE_BYTES) && *first;
}

/* Gives the body as UTF-8 if it has a byte order mark of UTF-16, or is CSV of a declared charset. */
static trigon_status decode_body(const api_call *call, text_buffer *decoded) {
    text_span body = body_of(call);
    text_charset charset;
    TRY(charset_find(decoded->context, body,
                     call_body_is(call, MEDIA_CSV) ? call_header(call, "Content-Type") : NULL, &charset));
    if (!*charset.name)
        return TRIGON_OK;
    SCOPED_BY(charset_close) charset_converter decoder = {.charset = &charset};
    TRY(charset_convert(&decoder, (text_span){body.data + charset.mark_size, body.size - charset.mark_size},
                        decoded));
    return text_seal(decoded, API_BODY_PADDING);
}

csv_hints body_csv_hints(const option_value *x_column, const option_value *y_column,
                         const option_value *decimal) {
    return (csv_hints){
        {option_text(x_column), option_text(y_column)}, body_csv_mark(decimal), VALUES_UNKNOWN};
}

static trigon_status read_csv(trigon_context *context, const body_file *file, text_span text,
                              geometry_set *set) {
    csv_doubts doubts = {0};
    TRY(csv_read_features(context, text, file->source_layer, &file->csv, set, &doubts));
    body_csv_warn(file->call, doubts);
    return TRIGON_OK;
}

trigon_status body_read_geometry(trigon_context *context, const void *source, geometry_set *set) {
    const body_file *file = source;
    text_span body = body_of(file->call);
    import_format format;
    if (signature_find(body, &format))
        return run_importer(context, file, format, set);
    SCOPED text_buffer decoded = {.context = context};
    bool is_csv = false;
    TRY(decode_body(file->call, &decoded));
    text_span text = {decoded.data, decoded.size};
    if (text.data && may_be_csv(text)) {
        TRY(csv_has_features(context, text, &file->csv, &is_csv));
        if (is_csv || header_seems_present(text))
            return read_csv(context, file, text, set);
    }
    if (!may_be_csv(body))
        return geometry_read_document(context, body, set);
    TRY(csv_has_features(context, body, &file->csv, &is_csv));
    if (!is_csv) {
        trigon_status status = geometry_read_document(context, body, set);
        const char *first = signature_skip_lead(body);
        /* If it was meant as CSV, that reader says better what is wrong with it. */
        bool seems_csv = call_body_is(file->call, MEDIA_CSV) ||
                         (!well_known_has_type(first + (*first == '"')) && header_seems_present(body));
        if (status < REFUSAL_FIRST_STATUS || !seems_csv)
            return status;
    }
    return read_csv(context, file, body, set);
}

/* An array of float64 may happen to begin as WKT or CSV does, but does not go on as text. */
static bool begins_as_text(text_span body) {
    size_t size = 1, end = body.size < GLANCE_BYTES ? body.size : GLANCE_BYTES;
    for (size_t at = 0; size > 0 && at < end; at += size)
        size = (unsigned char)body.data[at] >= ' ' || json_is_space(body.data[at])
                   ? text_character_size(body.data + at)
                   : 0;
    return size > 0;
}

trigon_status body_as_text(const api_call *call, text_buffer *decoded, text_span *text) {
    text_span body = body_of(call);
    import_format format;
    *text = (text_span){0};
    bool is_xml = *signature_skip_lead(body) == '<';
    if (*signature_skip_lead(body) == '{' || (call_body_is(call, MEDIA_BINARY) && !begins_as_text(body)) ||
        (!is_xml && signature_find(body, &format)))
        return TRIGON_OK;
    TRY(decode_body(call, decoded));
    if (decoded->data)
        body = (text_span){decoded->data, decoded->size};
    if (*signature_skip_lead(body) == '<' || may_be_csv(body))
        *text = body;
    return TRIGON_OK;
}

trigon_status body_is_file(const api_call *call, bool *found) {
    text_span body = body_of(call);
    const char *first = signature_skip_lead(body);
    import_format format;
    if (*first == RECORD_SEPARATOR || geometry_is_feature_list(first))
        first++;
    *found = (*json_skip_space(first) == '{' && geometry_has_type(json_scan(call->context, first))) ||
             signature_find(body, &format);
    if (*found || (call_body_is(call, MEDIA_BINARY) && !begins_as_text(body)))
        return TRIGON_OK;
    *found = signature_is_well_known(first) || (may_be_csv(body) && call_body_is(call, MEDIA_CSV));
    return *found || !may_be_csv(body) ? TRIGON_OK
                                       : csv_has_features(call->context, body, &(csv_hints){0}, found);
}

trigon_status body_turns_out_file(api_call *call, trigon_status status, bool *found) {
    *found = false;
    if (status < REFUSAL_FIRST_STATUS)
        return status;
    api_error error = api_error_get(call->context);
    TRY(body_is_file(call, found));
    call->body_is_json &= !*found;
    return *found ? TRIGON_OK : api_error_set(call->context, &error);
}
