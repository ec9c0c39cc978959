#include "api/handlers/request/format_sniffing.h"
#include "api/formats/geometry/well_known.h"
#include "api/formats/import/signatures.h"
#include "api/formats/json/scanner.h"

#define FILE_ROUTES "; only a layer, a region, a mesh, decompose and triangulate take a file as the body"
#define BEGINS(bytes) .magic = {bytes, sizeof(bytes) - 1}

static const struct {
    text_span magic; /* no longer than API_BODY_PADDING */
    const char *media_type, *detail;
} kinds[] = {
    {BEGINS("<?xml"),
     .detail = "the body is XML, but neither KML nor GML; only a mesh and triangulate take LandXML"},
    {BEGINS("AutoCAD Binary DXF"), .detail = "the body is a binary DXF; save it as an ASCII DXF"},
    {BEGINS("AC10"), .detail = "the body is a DWG drawing; save it as an ASCII DXF"},
    {BEGINS("7z\xBC\xAF"), .detail = "the body is a 7z archive; only ZIP archives are read"},
    {BEGINS("Rar!\x1A"), .detail = "the body is a RAR archive; only ZIP archives are read"},
    {.media_type = "multipart/form-data",
     .detail = "the body is a form; send the file itself, with --data-binary in place of -F if you use curl"},
    {.media_type = MEDIA_CSV,
     .detail = "this route takes JSON; POST /v1/layers/{name}/locate takes " MEDIA_CSV
               ", and so, in UTF-8, do the routes that take a file"},
    {.media_type = MEDIA_BINARY,
     .detail = "this route takes JSON; only POST /v1/layers/{name}/locate, POST /v1/triangulate and "
               "PUT /v1/meshes/{name} take " MEDIA_BINARY},
};

/* Clients mislabel JSON and WKT, so a label counts only if the body does not begin as one of those. */
static const char *describe_kind(const api_call *call, text_span body) {
    const char *first = json_skip_space(body.data + (memcmp(body.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
    if (*first == '{' || *first == '[' || well_known_has_type(first + (*first == '"')))
        return NULL;
    for (size_t index = 0; index < sizeof kinds / sizeof *kinds; index++)
        if (kinds[index].media_type
                ? call_body_is(call, kinds[index].media_type)
                : memcmp(body.data, kinds[index].magic.data, kinds[index].magic.size) == 0)
            return kinds[index].detail;
    return NULL;
}

static trigon_status refuse_other_format(const api_call *call, trigon_context *context, const char *at) {
    text_span body = {call->request->body, call->request->body_size};
    if (body.size == 0)
        return REFUSE(context, PROBLEM_MALFORMED_JSON, at, "the body is empty");
    import_format format;
    if (call->body_is_json && signature_find(body, &format))
        return REFUSE(context, PROBLEM_UNSUPPORTED_FORMAT, NULL, "the body is a %s" FILE_ROUTES,
                      import_noun(format));
    const char *kind = describe_kind(call, body);
    if (kind)
        return REFUSE(context, PROBLEM_UNSUPPORTED_FORMAT, NULL, "%s", kind);
    /* The readers take a zero byte for the end. */
    if (at && *at == '\0' && at < body.data + body.size)
        return REFUSE(context, PROBLEM_MALFORMED_JSON, at,
                      "the body has a zero byte, so it is not JSON; it may be binary or UTF-16");
    return TRIGON_OK;
}

void format_sniffing_explain(const api_call *call, trigon_context *context) {
    api_error error = api_error_get(context);
    /* A fault with no place is in a feature of a file that was recognised. */
    if (error.at && (error.code == PROBLEM_MALFORMED_JSON || error.code == PROBLEM_BAD_GEOMETRY))
        (void)refuse_other_format(call, context, error.at);
}
