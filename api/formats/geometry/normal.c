#include "api/formats/geometry/normal.h"
#include "api/api.h"
#include "api/formats/geometry/geojson.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/geometry/well_known.h"
#include "api/formats/json/values.h"

typedef struct {
    const char *type;
    unsigned levels; /* of arrays round a position */
    size_t least;    /* positions in the innermost of those */
} coordinate_nesting;

static const coordinate_nesting nestings[] = {
    {"Polygon", 2, LEAST_RING_POSITIONS},
    {"MultiPolygon", 3, LEAST_RING_POSITIONS},
    {"LineString", 1, LEAST_LINE_POSITIONS},
    {"MultiLineString", 2, LEAST_LINE_POSITIONS},
    {"MultiPoint", 1, 0},
    {"Point", 0, 0},
};

/* Where a position was written, and its first numbers. */
typedef struct {
    size_t start, size, count;
    double numbers[4];
} written_position;

/* Replaces the two numbers that have been written. */
static trigon_status rewrite_converted(crs_converter *converter, const written_position *position,
                                       text_buffer *out) {
    trigon_point point = {position->numbers[0], position->numbers[1]};
    TRY(out->status);
    TRY(converter_apply(out->context, converter, &point, 1, NULL));
    out->size = position->start + 1;
    json_write_number(out, NULL, point.x);
    json_write_number(out, NULL, point.y);
    return out->status;
}

/* A null ends the numbers. A position with none is written as an empty array. */
static trigon_status write_position(json_scanner *scanner, crs_converter *converter, text_buffer *out,
                                    written_position *position) {
    json_write_name(out, NULL);
    *position = (written_position){.start = out->size};
    json_begin_array(out, NULL);
    bool found = !json_take_null(scanner), ended = false;
    if (found)
        TRY(json_open(scanner, '[', "a position"));
    while (found) {
        text_span number;
        TRY(json_next_item(scanner, &found));
        if (found)
            TRY(json_skip(scanner, &number));
        if (!found || (ended |= *number.data == 'n' || json_non_finite_size(number.data)))
            continue;
        if (position->count < sizeof position->numbers / sizeof *position->numbers)
            decimal_read(number.data, &position->numbers[position->count]);
        position->count++;
        json_write_raw(out, NULL, number);
        if (converter && position->count == 2)
            TRY(rewrite_converted(converter, position, out));
    }
    json_end_array(out);
    position->size = out->size - position->start;
    return out->status;
}

static bool same_position(const written_position *a, const written_position *b) {
    bool same = a->count == b->count;
    for (size_t index = 0; index < sizeof a->numbers / sizeof *a->numbers; index++)
        same &= a->numbers[index] == b->numbers[index];
    return same;
}

/* Writes `levels` of arrays round positions. *last is the last of those; it has no numbers if there is none.
 */
// NOLINTNEXTLINE(misc-no-recursion): at most three deep
static trigon_status write_array(json_scanner *scanner, unsigned levels, size_t least,
                                 crs_converter *converter, text_buffer *out, written_position *last) {
    if (levels == 0)
        return write_position(scanner, converter, out, last);
    written_position first = *last = (written_position){0};
    size_t count = 0;
    json_begin_array(out, NULL);
    bool found = !json_take_null(scanner);
    if (found)
        TRY(json_open(scanner, '[', "an array"));
    while (found) {
        size_t start = out->size;
        written_position item = {0};
        TRY(json_next_item(scanner, &found));
        if (found)
            TRY(write_array(scanner, levels - 1, least, converter, out, &item));
        if (item.count == 0) {
            out->size = start;
            continue;
        }
        first = count++ ? first : item;
        *last = item;
    }
    bool is_open = least == LEAST_RING_POSITIONS && !same_position(&first, last);
    for (; levels == 1 && count > 0 && (is_open || count < least); count++, is_open = false) {
        json_write_name(out, NULL);
        if (text_reserve(out, first.size)) /* first, since it may move the source */
            text_add_span(out, (text_span){out->data + first.start, first.size});
    }
    json_end_array(out);
    return out->status;
}

static trigon_status write_coordinates(json_scanner *scanner, const char *type, crs_converter *converter,
                                       text_buffer *out) {
    const coordinate_nesting *nesting = nestings;
    while (strcmp(nesting->type, type) != 0)
        nesting++;
    return write_array(scanner, nesting->levels, nesting->least, converter, out, &(written_position){0});
}

static trigon_status write_geometry(json_scanner *scanner, crs_converter *converter, text_buffer *out);

// NOLINTNEXTLINE(misc-no-recursion): the reader has bounded the depth of collections
static trigon_status write_collection(json_scanner *scanner, crs_converter *converter, text_buffer *out) {
    TRY(json_open(scanner, '[', "an array of geometries"));
    json_begin_array(out, NULL);
    for (bool found;;) {
        TRY(json_next_item(scanner, &found));
        if (!found)
            break;
        if (json_take_null(scanner))
            continue;
        json_write_name(out, NULL);
        TRY(write_geometry(scanner, converter, out));
    }
    json_end_array(out);
    return out->status;
}

// NOLINTNEXTLINE(misc-no-recursion): the reader has bounded the depth of collections
static trigon_status write_object(json_scanner *scanner, crs_converter *converter, text_buffer *out) {
    const char *type;
    text_span contents;
    TRY(geometry_peek(*scanner, NULL, &type, &contents));
    TRY(json_open(scanner, '{', "a geometry"));
    json_begin_document(out);
    json_write_word(out, "type", type);
    for (bool found;;) {
        const char *before = json_skip_space(scanner->at);
        json_word name;
        TRY(json_next_member(scanner, &name, &found));
        if (!found)
            break;
        if (text_is(name.text, "type") ||
            (converter && (text_is(name.text, "crs") || text_is(name.text, "bbox")))) {
            TRY(json_skip(scanner, NULL));
            continue;
        }
        text_add(out, *before == ',' ? "" : ",");
        bool is_contents = scanner->at == contents.data;
        if (!is_contents)
            TRY(json_skip(scanner, NULL));
        json_add_compact(out, text_between(before, scanner->at));
        if (is_contents)
            TRY(text_is(name.text, "geometries") ? write_collection(scanner, converter, out)
                                                 : write_coordinates(scanner, type, converter, out));
    }
    json_end_object(out);
    return out->status;
}

// NOLINTNEXTLINE(misc-no-recursion): the reader has bounded the depth of collections
static trigon_status write_well_known(text_span source, crs_converter *converter, text_buffer *out) {
    SCOPED text_buffer json = {.context = out->context};
    TRY(well_known_write_geojson(source, &json));
    TRY(text_seal(&json, API_BODY_PADDING));
    json_scanner scanner = json_scan(out->context, json.data);
    return write_object(&scanner, converter, out);
}

// NOLINTNEXTLINE(misc-no-recursion): the reader has bounded the depth of collections
static trigon_status write_geometry(json_scanner *scanner, crs_converter *converter, text_buffer *out) {
    if (json_peek(scanner) == '{')
        return write_object(scanner, converter, out);
    if (*scanner->at == '"') {
        text_span quoted;
        TRY(json_skip(scanner, &quoted));
        return write_well_known(quoted, converter, out);
    }
    written_position last;
    json_begin_document(out);
    json_write_word(out, "type", "Polygon");
    json_begin_array(out, "coordinates");
    size_t start = out->size;
    TRY(write_array(scanner, 1, LEAST_RING_POSITIONS, converter, out, &last));
    out->size = last.count ? out->size : start;
    json_end_array(out);
    json_end_object(out);
    return out->status;
}

trigon_status geometry_write_normal(text_span source, crs_converter *converter, text_buffer *out) {
    json_scanner scanner = json_scan(out->context, source.data);
    TRY(context_spend(out->context, source.size / 8));
    return strchr("{[\"", *source.data) ? write_geometry(&scanner, converter, out)
                                        : write_well_known(source, converter, out);
}
