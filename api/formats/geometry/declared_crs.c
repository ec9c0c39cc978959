#include "api/formats/geometry/declared_crs.h"
#include "api/formats/json/strings.h"
#include "api/formats/json/values.h"
#include "api/formats/json/writer.h"

#include <inttypes.h>
#include <stdio.h>

/* The 2008 specification has `properties.name`, and its drafts had `properties.code`. Any other value is
 * declared as it stands, and so becomes an unknown system unless it is PROJJSON. */
trigon_status declared_crs_read(json_scanner *scanner, geometry_set *set) {
    trigon_context *context = scanner->context;
    text_span value, properties = {0}, name = {0};
    if (json_take_null(scanner))
        return TRIGON_OK;
    TRY(json_skip(scanner, &value));
    if (*value.data == '{')
        TRY(json_get_member(context, value, "properties", &properties));
    if (properties.data && *properties.data == '{') {
        TRY(json_get_member(context, properties, "name", &name));
        if (!name.data)
            TRY(json_get_member(context, properties, "code", &name));
    }
    name = name.data ? name : value;
    char decoded[LIMIT_CRS_BYTES];
    if (*name.data == '"' && memchr(name.data, '\\', name.size))
        TRY(json_decode_string(context, name, decoded, sizeof decoded, &name));
    else if (*name.data == '"')
        name = (text_span){name.data + 1, name.size - 2};
    return geometry_set_declare_crs(context, set, name);
}

trigon_status declared_crs_take_srid(trigon_context *context, geometry_set *set, int64_t srid) {
    char code[32];
    if (!set || srid <= 0)
        return TRIGON_OK;
    /* PostGIS gives Esri's systems their own numbers. */
    bool is_esri = (srid >= 53000 && srid < 55000) || (srid >= 102000 && srid < 105000);
    (void)snprintf(code, sizeof code, "%s:%" PRId64, is_esri ? "ESRI" : "EPSG", srid);
    return geometry_set_declare_crs(context, set, text_of(code));
}

trigon_status declared_crs_find(trigon_context *context, const geometry_set *set, coordinate_system **found) {
    SCOPED_CRS coordinate_system *other = NULL;
    if (set->crs)
        TRY(crs_find(context, set->crs, found));
    if (set->other_crs)
        TRY(crs_find(context, set->other_crs, &other));
    if (!other || crs_equal(*found, other))
        return TRIGON_OK;
    return REFUSE(
        context, PROBLEM_UNUSABLE, NULL,
        "the geometry declares two coordinate systems, `%.40s` and `%.40s`; use one, or name it in `crs`",
        set->crs, set->other_crs);
}

trigon_status declared_crs_write(const coordinate_system *system, text_buffer *out) {
    if (crs_kind_of(system) == CRS_UNKNOWN || crs_equal(system, &crs_wgs84))
        return TRIGON_OK;
    const char *name = system->name;
    int authority = (int)strcspn(name, ":");
    json_write_name(out, "crs");
    json_t *text = strchr(name, '[')
                       ? json_string(name)
                       : json_sprintf("urn:ogc:def:crs:%.*s:%s", authority, name, name + authority);
    return json_add_value(out, json_pack("{sss{so}}", "type", "name", "properties", "name", text));
}
