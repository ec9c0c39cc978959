#include "api/handlers/sample/input.h"
#include "api/formats/geometry/points.h"
#include "api/formats/geometry/position.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/json/values.h"
#include "api/handlers/sample/reply.h"

void position_list_free(position_list *list) {
    VECTOR_FREE(&list->points);
    VECTOR_FREE(&list->heights);
}

static trigon_status read_array(trigon_context *context, text_span json, const char *expected,
                                json_reader read_item, void *target) {
    json_scanner scanner = json_scan(context, json.data);
    TRY(json_read_each(&scanner, expected, read_item, target));
    if (scanner.at != json.data + json.size)
        return REFUSE(context, PROBLEM_MALFORMED_JSON, scanner.at,
                      "there is more after the array's last `]`");
    return TRIGON_OK;
}

typedef struct {
    position_list *list;
    bool in_space, are_vertices;
} position_reader;

static trigon_status add_position(trigon_context *context, const position_reader *reader, trigon_point point,
                                  double height, const char *at) {
    position_list *list = reader->list;
    if (reader->in_space && isnan(height) && !isnan(point.x))
        return REFUSE(context, PROBLEM_BAD_GEOMETRY, at,
                      "with `space=3d` a position is [x, y, z], and z is at most 2^120 in magnitude");
    if (!reader->are_vertices)
        TRY(sample_check_count(context, list->points.count + 1, at));
    else if (list->points.count == LIMIT_MESH_POINTS)
        return REFUSE(context, PROBLEM_OVER_LIMIT, at, "there are more than %d vertices", LIMIT_MESH_POINTS);
    TRY(VECTOR_PUSH(context, &list->heights, height));
    return VECTOR_PUSH(context, &list->points, point);
}

static trigon_status read_position(json_scanner *scanner, void *reader) {
    const char *at = json_skip_space(scanner->at);
    trigon_point point = {NAN, NAN};
    double height = NAN;
    if (!json_take_null(scanner))
        TRY(position_read(scanner, &point, &height));
    return add_position(scanner->context, reader, point, height, at);
}

static trigon_status read_feature(json_scanner *scanner, void *reader) {
    const char *at = json_skip_space(scanner->at);
    SCOPED_BY(geometry_set_free) geometry_set set = {.keeps_heights = true};
    TRY(points_read_feature(scanner, &set));
    if (set.paths.points.count == 0)
        return add_position(scanner->context, reader, (trigon_point){NAN, NAN}, NAN, at);
    return add_position(scanner->context, reader, *set.paths.points.items, *set.paths.heights.items, at);
}

static trigon_status read_string(json_scanner *scanner, const position_reader *reader) {
    const char *at = scanner->at;
    SCOPED_BY(geometry_set_free) geometry_set set = {.keeps_heights = true};
    TRY(points_read_string(scanner, &set));
    for (size_t path = 0; path + 1 < set.paths.starts.count; path++) {
        uint32_t vertex = set.paths.starts.items[path];
        bool is_empty = vertex == set.paths.starts.items[path + 1];
        TRY(add_position(scanner->context, reader,
                         is_empty ? (trigon_point){NAN, NAN} : set.paths.points.items[vertex],
                         is_empty ? NAN : set.paths.heights.items[vertex], at));
    }
    return TRIGON_OK;
}

static trigon_status read_points_in_space(trigon_context *context, text_span json, position_list *points) {
    static const char expected[] = "an array of positions, a MultiPoint or a FeatureCollection";
    position_reader reader = {points, .in_space = true};
    json_scanner scanner = json_scan(context, json.data);
    if (*json.data == '"')
        return read_string(&scanner, &reader);
    if (geometry_is_feature_list(json.data))
        return read_array(context, json, expected, read_feature, &reader);
    if (*json.data != '{')
        return read_array(context, json, expected, read_position, &reader);
    const char *type;
    text_span contents;
    TRY(geometry_peek(scanner, NULL, &type, &contents));
    if (strcmp(type, "MultiPoint") == 0)
        return read_array(context, contents, "an array of positions", read_position, &reader);
    if (strcmp(type, "FeatureCollection") == 0)
        return read_array(context, contents, "an array of Features", read_feature, &reader);
    return read_feature(&scanner, &reader);
}

trigon_status sample_read_points(trigon_context *context, text_span json, bool in_space,
                                 position_list *points) {
    if (in_space)
        return read_points_in_space(context, json, points);
    SCOPED_BY(points_free) point_source source = {0};
    TRY(points_from_json(context, json, &source));
    for (size_t index = 0; index < source.slices.count;) {
        TRY(VECTOR_RESERVE(context, &points->points, points->points.count + POINT_BLOCK));
        trigon_point *room = points->points.items + points->points.count;
        const trigon_point *block;
        size_t count;
        TRY(points_next_block(context, &source.slices.items[index], room, &block, &count));
        memmove(room, block, count * sizeof *block);
        points->points.count += count;
        index += count == 0;
        TRY(sample_check_count(context, points->points.count, json.data));
        TRY(context_spend(context, count));
    }
    return TRIGON_OK;
}

trigon_status sample_read_vertices(trigon_context *context, text_span json, bool in_space,
                                   position_list *vertices) {
    position_reader reader = {vertices, in_space, .are_vertices = true};
    return read_array(context, json, "an array of positions", read_position, &reader);
}

typedef struct {
    const position_list *vertices;
    index_vector *corners;
} triangle_reader;

static trigon_status read_corner(json_scanner *scanner, const triangle_reader *reader) {
    size_t count = reader->vertices->points.count;
    double index;
    const char *at;
    TRY(json_read_number(scanner, "an index of a vertex", &index, &at));
    if (index < 0 || index >= (double)count || index != floor(index))
        return REFUSE(
            scanner->context, PROBLEM_BAD_OPTION, at,
            "`triangles` names vertex %.10g, but an index is a whole number from 0 and there are %zu "
            "`vertices`",
            index, count);
    if (isnan(reader->vertices->points.items[(size_t)index].x))
        return REFUSE(scanner->context, PROBLEM_BAD_OPTION, at,
                      "`triangles` names vertex %.10g, which is null", index);
    return VECTOR_PUSH(scanner->context, reader->corners, (uint32_t)index);
}

static trigon_status read_triangle(json_scanner *scanner, void *target) {
    const triangle_reader *reader = target;
    const char *at = json_skip_space(scanner->at);
    if (reader->corners->count / 3 == TRIGON_MAX_SAMPLER_TRIANGLES)
        return REFUSE(scanner->context, PROBLEM_OVER_LIMIT, at, "there are more than %d triangles",
                      TRIGON_MAX_SAMPLER_TRIANGLES);
    TRY(json_open(scanner, '[', "a triangle, [i, j, k]"));
    for (int corner = 0; corner <= 3; corner++) {
        bool found;
        TRY(json_next_item(scanner, &found));
        if (found != (corner < 3))
            return REFUSE(scanner->context, PROBLEM_BAD_GEOMETRY, at,
                          "a triangle is three indexes of vertices");
        if (found)
            TRY(read_corner(scanner, reader));
    }
    return TRIGON_OK;
}

trigon_status sample_read_triangles(trigon_context *context, text_span json, const position_list *vertices,
                                    index_vector *corners) {
    return read_array(context, json, "an array of triangles", read_triangle,
                      &(triangle_reader){vertices, corners});
}

trigon_status sample_check_tolerance(trigon_context *context, const option_value *tolerance) {
    if (tolerance->number < 0 || tolerance->number > TRIGON_MAX_MAGNITUDE)
        return REFUSE(context, PROBLEM_BAD_OPTION, tolerance->json.data,
                      "`tolerance` must be from 0 to 2^120; not %.10g", tolerance->number);
    return TRIGON_OK;
}
