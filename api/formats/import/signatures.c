#include "api/formats/import/signatures.h"
#include "api/formats/geometry/sink.h"
#include "api/formats/json/scanner.h"

#include <ctype.h>
#include <strings.h>

#define XML_GLANCE_BYTES (64 << 10)
/* A ZIP archive's last record, and the longest comment that may follow it. */
#define ZIP_TAIL_BYTES (22 + UINT16_MAX)
#define LEAST_WKB_DIGITS 18
#define BEGINS(at, bytes) (memcmp(at, bytes, sizeof(bytes) - 1) == 0)

const char *signature_skip_lead(text_span body) {
    return json_skip_space(body.data + (BEGINS(body.data, "\xEF\xBB\xBF") ? 3 : 0));
}

static bool is_wkb(const char *at) {
    const char *prefix = at + strspn(at, "\\") + (*at == '0');
    at = prefix > at && (*prefix | 0x20) == 'x' ? prefix + 1 : at;
    size_t digits = 0;
    while (digits < LEAST_WKB_DIGITS && isxdigit((unsigned char)at[digits]))
        digits++;
    /* The type's code is small, so its middle bytes tell WKB from a long number that begins with a zero. */
    return digits == LEAST_WKB_DIGITS &&
           (BEGINS(at, "01") ? BEGINS(at + 6, "00") : BEGINS(at, "00") && BEGINS(at + 4, "00"));
}

bool signature_is_well_known(const char *at) {
    for (const simple_type *type = simple_types; type->name; type++) {
        if (strncasecmp(at, type->name, strlen(type->name)) != 0)
            continue;
        const char *next = json_skip_space(at + strlen(type->name));
        next = json_skip_space(next + strspn(next, "ZMzm"));
        if (*next == '(' || strncasecmp(next, "EMPTY", 5) == 0)
            return true;
    }
    return strncasecmp(at, "SRID=", 5) == 0 || is_wkb(at);
}

/* Four bytes could begin an array of float64 too, but such an array would not end as an archive does. */
static bool is_zip(text_span body) {
    size_t tail = body.size < ZIP_TAIL_BYTES ? body.size : ZIP_TAIL_BYTES;
    bool has_version = body.data[4] > 0 && body.data[4] < 64 && body.data[5] == 0;
    return BEGINS(body.data, "PK\3\4") &&
           (has_version || memmem(body.data + body.size - tail, tail, "PK\5\6", 4));
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\r\n");
    return at + (*at == '\r' && at[1] == '\n') + (*at != '\0');
}

/* Pairs of lines, a code and a value: any comments, which have the code 999, and then the first section. */
static bool is_dxf(const char *at) {
    while (BEGINS(at, "999") && json_is_space(at[3]))
        at = json_skip_space(next_line(next_line(at)));
    return at[0] == '0' && json_is_space(at[1]) && BEGINS(json_skip_space(at + 1), "SECTION");
}

static bool find_in_xml(text_span body, import_format *format) {
    size_t size = body.size < XML_GLANCE_BYTES ? body.size : XML_GLANCE_BYTES;
    bool is_kml = memmem(body.data, size, "<kml", 4) || memmem(body.data, size, ":kml ", 5);
    *format = is_kml ? IMPORT_KML : IMPORT_GML;
    return is_kml || memmem(body.data, size, "opengis.net/gml", 15);
}

/* GeoJSON's features have a `type`, and Esri's have `attributes` and none. */
static bool lists_geojson(json_scanner scanner, bool *is_esri) {
    bool found = false;
    if (json_open(&scanner, '[', "") != TRIGON_OK || json_open(&scanner, '{', "") != TRIGON_OK)
        return false;
    for (json_word name; json_next_member(&scanner, &name, &found) == TRIGON_OK && found;) {
        if (text_is(name.text, "type"))
            return true;
        *is_esri |= text_is(name.text, "attributes");
        if (json_skip(&scanner, NULL) != TRIGON_OK)
            break;
    }
    return false;
}

/* A fault of syntax is left for the GeoJSON reader, which says where it is. */
static bool find_in_json(const char *at, import_format *format) {
    trigon_context quiet = {.root = &quiet};
    json_scanner scanner = json_scan(&quiet, at);
    bool is_esri = false, found = true;
    (void)json_open(&scanner, '{', "");
    for (json_word name; json_next_member(&scanner, &name, &found) == TRIGON_OK && found;) {
        *format = IMPORT_TOPOJSON;
        if (text_is(name.text, "type"))
            return BEGINS(scanner.at, "\"Topology\"");
        if (text_is(name.text, "coordinates") ||
            (text_is(name.text, "features") && lists_geojson(scanner, &is_esri)))
            return false;
        is_esri |= text_is(name.text, "geometryType");
        if (json_skip(&scanner, NULL) != TRIGON_OK)
            return false;
    }
    *format = IMPORT_ESRI_JSON;
    return is_esri && !found;
}

bool signature_find(text_span body, import_format *format) {
    const char *first = signature_skip_lead(body);
    if (*first == '{')
        return find_in_json(first, format);
    if (*first == '<')
        return find_in_xml(body, format);
    *format = is_zip(body)                                                ? IMPORT_ZIP
              : BEGINS(body.data, "\0\0\x27\x0A\0\0\0\0\0\0\0\0\0\0\0\0") ? IMPORT_SHAPEFILE
              : BEGINS(body.data, "SQLite format 3")                      ? IMPORT_GEOPACKAGE
              : BEGINS(body.data, "fgb") && BEGINS(body.data + 4, "fgb")  ? IMPORT_FLATGEOBUF
              : is_dxf(first)                                             ? IMPORT_DXF
                                                                          : IMPORT_FORMAT_COUNT;
    return *format != IMPORT_FORMAT_COUNT;
}
