#include "server/import/values.h"
#include "api/base/number.h"
#include "server/import/output.h"

#include <cpl_string.h>
#include <float.h>
#include <jansson.h>
#include <limits.h>

#define ZONE_UTC 100 /* GDAL counts quarters of an hour from this; below 2, the zone is unknown */

static void write_utf8(const char *text, size_t size) {
    char *to = output_reserve(size + 2);
    *to++ = '"';
    for (const char *end = text + size; text < end; text++) {
        if (*text != '"' && *text != '\\' && (unsigned char)*text >= ' ') {
            *to++ = *text;
            continue;
        }
        output_advance(to);
        to = output_reserve((size_t)(end - text) + sizeof "\\u0000\"");
        const char *special = "\"\\\n\r\t", *found = strchr(special, *text);
        to += found ? sprintf(to, "\\%c", "\"\\nrt"[found - special]) : sprintf(to, "\\u%04x", *text);
    }
    *to++ = '"';
    output_advance(to);
}

void values_write_text(const char *text) {
    if (CPLIsUTF8(text, -1)) {
        write_utf8(text, strlen(text));
        return;
    }
    output_warn(WARNING_UNKNOWN_ENCODING);
    char *recoded = CPLRecode(text, "CP1252", CPL_ENC_UTF8);
    write_utf8(recoded, strlen(recoded));
    CPLFree(recoded);
}

void values_write_integer(long long value) {
    char *to = output_reserve(NUMBER_MAX_BYTES);
    output_advance(value >= 0 && value <= UINT_MAX ? number_format_whole(to, (unsigned)value)
                                                   : to + sprintf(to, "%lld", value));
}

static void write_whole(long long value, OGRFieldSubType subtype) {
    if (subtype == OFSTBoolean)
        output_text(value ? "true" : "false");
    else
        values_write_integer(value);
}

/* The shortest decimal that reads back as this float: 0.1, and not 0.10000000149011612. */
static double widen(float value) {
    for (int digits = FLT_DIG;; digits++) {
        double decimal = strtod(CPLSPrintf("%.*g", digits, (double)value), NULL);
        if ((float)decimal == value)
            return decimal;
    }
}

static void write_real(double value, OGRFieldSubType subtype) {
    if (!isfinite(value))
        output_text("null");
    else
        output_advance(
            number_format(output_reserve(NUMBER_MAX_BYTES),
                          subtype == OFSTFloat32 && fabs(value) <= FLT_MAX ? widen((float)value) : value));
}

/* As ISO 8601. */
static void write_moment(OGRFeatureH feature, int field, OGRFieldType type) {
    int year, month, day, hour, minute, zone;
    float second;
    OGR_F_GetFieldAsDateTimeEx(feature, field, &year, &month, &day, &hour, &minute, &second, &zone);
    output_text("\"");
    if (type != OFTTime)
        output_text(CPLSPrintf("%04d-%02d-%02d%s", year, month, day, type == OFTDate ? "" : "T"));
    if (type != OFTDate)
        output_text(CPLSPrintf(second == floorf(second) ? "%02d:%02d:%02.0f" : "%02d:%02d:%06.3f", hour,
                               minute, (double)second));
    int offset = abs(zone - ZONE_UTC) * 15;
    if (type == OFTDateTime && zone >= 2)
        output_text(offset ? CPLSPrintf("%c%02d:%02d", zone < ZONE_UTC ? '-' : '+', offset / 60, offset % 60)
                           : "Z");
    output_text("\"");
}

static void write_list(OGRFeatureH feature, int field, OGRFieldType type, OGRFieldSubType subtype) {
    const OGRField *list = OGR_F_GetRawFieldRef(feature, field);
    output_text("[");
    for (int index = 0; index < list->IntegerList.nCount; index++) {
        output_text(index ? "," : "");
        if (type == OFTStringList)
            values_write_text(list->StringList.paList[index]);
        else if (type == OFTRealList)
            write_real(list->RealList.paList[index], subtype);
        else
            write_whole(type == OFTIntegerList ? list->IntegerList.paList[index]
                                               : list->Integer64List.paList[index],
                        subtype);
    }
    output_text("]");
}

/* Formats with no lists of their own keep them as text that is marked as JSON. */
static void write_string(const char *text, OGRFieldSubType subtype) {
    json_t *parsed = subtype == OFSTJSON ? json_loads(text, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    if (parsed)
        output_text(text);
    else
        values_write_text(text);
    json_decref(parsed);
}

static void write_binary(OGRFeatureH feature, int field) {
    int size = 0;
    const GByte *bytes = OGR_F_GetFieldAsBinary(feature, field, &size);
    char *digits = CPLBinaryToHex(size, bytes);
    values_write_text(digits);
    CPLFree(digits);
}

void values_write_field(OGRFeatureH feature, int field, OGRFieldType type, OGRFieldSubType subtype) {
    switch (type) {
    case OFTInteger:
    case OFTInteger64:
        write_whole(OGR_F_GetFieldAsInteger64(feature, field), subtype);
        break;
    case OFTReal:
        write_real(OGR_F_GetFieldAsDouble(feature, field), subtype);
        break;
    case OFTDate:
    case OFTTime:
    case OFTDateTime:
        write_moment(feature, field, type);
        break;
    case OFTIntegerList:
    case OFTInteger64List:
    case OFTRealList:
    case OFTStringList:
        write_list(feature, field, type, subtype);
        break;
    case OFTBinary:
        write_binary(feature, field);
        break;
    default:
        write_string(OGR_F_GetFieldAsString(feature, field), subtype);
    }
}
