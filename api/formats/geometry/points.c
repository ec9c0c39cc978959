#include "api/formats/geometry/points.h"
#include "api/formats/geometry/position.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/json/short_decimal.h"

#define SLICE_BYTES (POINT_SLICE * sizeof(trigon_point))

static trigon_status slice_doubles(trigon_context *context, const trigon_point *points, size_t count,
                                   point_source *source) {
    for (size_t first = 0; first < count; first += POINT_SLICE) {
        size_t size = count - first < POINT_SLICE ? count - first : POINT_SLICE;
        TRY(VECTOR_PUSH(context, &source->slices, (point_slice){.points = points + first, .count = size}));
    }
    return TRIGON_OK;
}

/* In an array of positions each `]` ends an item. In anything else, the first slice to go wrong says so. */
static trigon_status slice_text(trigon_context *context, text_span array, point_source *source) {
    const char *begin = json_skip_space(array.data + 1);
    const char *end = array.data + array.size - 1;
    if (begin == end)
        return TRIGON_OK;
    while ((size_t)(end - begin) > SLICE_BYTES) {
        const char *closer = memchr(begin + SLICE_BYTES, ']', (size_t)(end - begin) - SLICE_BYTES);
        const char *comma = closer ? json_skip_space(closer + 1) : end;
        if (*comma != ',')
            break;
        TRY(VECTOR_PUSH(context, &source->slices, (point_slice){.text = text_between(begin, comma)}));
        begin = comma + 1;
    }
    return VECTOR_PUSH(context, &source->slices, (point_slice){.text = text_between(begin, end)});
}

trigon_status points_read_feature(json_scanner *scanner, geometry_set *set) {
    const char *at = json_skip_space(scanner->at);
    TRY(geometry_read(scanner, set));
    if (set->features.count != 1 || set->polygon_starts.count > 1 || set->paths.points.count > 1)
        return REFUSE(scanner->context, PROBLEM_UNUSABLE, at,
                      "`points` takes positions, a MultiPoint, or Features that are each one Point");
    return TRIGON_OK;
}

/* `set` is scratch space. */
static trigon_status read_lone_point(json_scanner *scanner, geometry_set *set, point_source *source) {
    geometry_set_clear(set);
    TRY(points_read_feature(scanner, set));
    return VECTOR_PUSH(scanner->context, &source->parsed,
                       set->paths.points.count ? *set->paths.points.items : (trigon_point){NAN, NAN});
}

/* One Feature is held at a time, so memory follows the number of points alone. */
static trigon_status read_features(json_scanner scanner, geometry_set *set, point_source *source) {
    TRY(json_open(&scanner, '[', "an array of Features"));
    for (bool found;;) {
        TRY(json_next_item(&scanner, &found));
        if (!found)
            return TRIGON_OK;
        TRY(read_lone_point(&scanner, set, source));
    }
}

trigon_status points_read_string(json_scanner *scanner, geometry_set *set) {
    const char *at = json_skip_space(scanner->at);
    TRY(geometry_read(scanner, set));
    bool only_points = set->polygon_starts.count == 1;
    for (size_t path = 0; path + 1 < set->paths.starts.count; path++)
        only_points &= set->paths.starts.items[path + 1] - set->paths.starts.items[path] <= 1;
    if (!only_points)
        return REFUSE(scanner->context, PROBLEM_UNUSABLE, at,
                      "`points` takes a POINT or a MULTIPOINT, not lines or polygons");
    return TRIGON_OK;
}

static trigon_status read_whole(json_scanner *scanner, geometry_set *set, point_source *source) {
    TRY(points_read_string(scanner, set));
    const uint32_t *starts = set->paths.starts.items;
    for (size_t path = 0; path + 1 < set->paths.starts.count; path++)
        TRY(VECTOR_PUSH(scanner->context, &source->parsed,
                        starts[path] < starts[path + 1] ? set->paths.points.items[starts[path]]
                                                        : (trigon_point){NAN, NAN}));
    return slice_doubles(scanner->context, source->parsed.items, source->parsed.count, source);
}

trigon_status points_from_json(trigon_context *context, text_span json, point_source *source) {
    json_scanner scanner = json_scan(context, json.data);
    geometry_set *set = &source->set;
    if (geometry_is_feature_list(json.data)) {
        TRY(read_features(scanner, set, source));
        return slice_doubles(context, source->parsed.items, source->parsed.count, source);
    }
    if (*json.data == '[')
        return slice_text(context, json, source);
    if (*json.data == '"')
        return read_whole(&scanner, set, source);
    if (*json.data != '{')
        return json_refuse(&scanner, "an array of positions, a MultiPoint or a FeatureCollection");
    const char *type;
    text_span contents;
    TRY(geometry_peek(scanner, set, &type, &contents));
    if (strcmp(type, "MultiPoint") == 0 && *contents.data == '[')
        return set->crs ? read_whole(&scanner, set, source) : slice_text(context, contents, source);
    TRY(strcmp(type, "FeatureCollection") == 0 ? read_features(json_scan(context, contents.data), set, source)
                                               : read_lone_point(&scanner, set, source));
    return slice_doubles(context, source->parsed.items, source->parsed.count, source);
}

trigon_status points_check_binary(trigon_context *context, size_t size) {
    if (size % sizeof(trigon_point) != 0)
        return REFUSE(context, PROBLEM_MALFORMED_BINARY, NULL,
                      "the body has %zu bytes, but each point takes 16: x and y as little-endian float64",
                      size);
    return TRIGON_OK;
}

void points_free(point_source *source) {
    VECTOR_FREE(&source->slices);
    VECTOR_FREE(&source->parsed);
    geometry_set_free(&source->set);
}

static trigon_status read_unusual_point(trigon_context *context, const char *at, trigon_point *point,
                                        const char **end) {
    json_scanner scanner = json_scan(context, at);
    double height;
    if (json_take_null(&scanner) || position_take_missing(&scanner))
        *point = (trigon_point){NAN, NAN};
    else
        TRY(position_read_any(&scanner, point, &height));
    *end = scanner.at;
    return TRIGON_OK;
}

/* Reads up to `most` items such as `[2.35,48.85],` or `[2.35, 48.85], `, and returns their number. It stops
 * some way before the end of the text. */
static size_t read_short_points(const char **next, const char *end, trigon_point *points, size_t most) {
    const char *at = *next;
    size_t count = 0;
    for (; count < most && end - at > 3 * SHORT_DECIMAL_BYTES; count++) {
        const char *stop = at;
        if (*stop != '[' && (*stop++ != ' ' || *stop != '['))
            break;
        stop = short_decimal_read(stop + 1, &points[count].x);
        if (!stop || *stop++ != ',')
            break;
        if (__builtin_expect(*stop == ' ', 0))
            stop++;
        stop = short_decimal_read(stop, &points[count].y);
        if (!stop || memcmp(stop, "],", 2) != 0)
            break;
        at = stop + 2;
    }
    *next = at;
    return count;
}

static trigon_status parse_block(trigon_context *context, text_span *text, trigon_point *points,
                                 size_t *count) {
    const char *at = text->data;
    const char *end = at + text->size;
    /* Where few items are short, few are tried as such. */
    for (size_t index = 0, tries = 0; index < POINT_BLOCK; index++) {
        if (tries <= index / 16) {
            tries++;
            index += read_short_points(&at, end, points + index, POINT_BLOCK - index);
            if (index == POINT_BLOCK)
                break;
        }
        const char *next = position_read_plain(json_skip_space(at), &points[index]);
        if (!next) {
            const char *unusual_end;
            TRY(read_unusual_point(context, at, &points[index], &unusual_end));
            next = unusual_end;
        }
        at = json_skip_space(next);
        if (at == end) {
            *text = (text_span){0};
            *count = index + 1;
            return TRIGON_OK;
        }
        if (*at != ',' || at > end)
            return REFUSE(context, PROBLEM_MALFORMED_JSON, at, "expected `,` or `]`");
        at++;
    }
    *text = text_between(at, end);
    *count = POINT_BLOCK;
    return TRIGON_OK;
}

trigon_status points_next_block(trigon_context *context, point_slice *slice, trigon_point *room,
                                const trigon_point **points, size_t *count) {
    *points = slice->points ? slice->points : room;
    if (slice->text.data)
        return parse_block(context, &slice->text, room, count);
    *count = slice->count < POINT_BLOCK ? slice->count : POINT_BLOCK;
    if (*count) {
        slice->points += *count;
        slice->count -= *count;
    }
    return TRIGON_OK;
}

const char *points_place(trigon_context *context, point_slice slice, size_t index) {
    const char *at = slice.text.data;
    for (trigon_point point; at && index > 0; index--) {
        if (read_unusual_point(context, at, &point, &at) != TRIGON_OK)
            return NULL;
        at = json_skip_space(at) + 1;
    }
    return at ? json_skip_space(at) : NULL;
}

/* Positions do not nest, so the commas outside brackets are those between points. */
trigon_status points_count(trigon_context *context, point_slice slice, size_t *count) {
    size_t commas = 0;
    int depth = 0;
    for (size_t at = 0; at < slice.text.size; at++) {
        char byte = slice.text.data[at];
        depth += (byte == '[') - (byte == ']');
        commas += (byte == ',') & (depth == 0);
    }
    *count = slice.text.data ? commas + 1 : slice.count;
    return context_spend(context, slice.text.size / 32);
}
