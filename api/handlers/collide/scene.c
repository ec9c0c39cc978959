#include "api/handlers/collide/scene.h"
#include "api/formats/geometry/position.h"
#include "api/formats/json/values.h"

typedef struct {
    trigon_body body;
    shape_source source;
} shape_draft;

void scene_free(shape_scene *scene) {
    for (size_t index = 0; index < scene->sources.count; index++)
        shared_release(scene->sources.items[index].prepared);
    VECTOR_FREE(&scene->bodies);
    VECTOR_FREE(&scene->sources);
}

static trigon_status read_centre(json_scanner *scanner, void *body) {
    double height;
    return position_read(scanner, &((trigon_body *)body)->centre, &height);
}

static trigon_status read_radius(json_scanner *scanner, void *body) {
    double *radius = &((trigon_body *)body)->radius;
    const char *at;
    TRY(json_read_number(scanner, "a number as a radius", radius, &at));
    text_span text = text_between(at, scanner->at);
    if (*radius < 0)
        return REFUSE(scanner->context, PROBLEM_BAD_OPTION, at, "`radius` must be 0 or more; not %.*s",
                      TEXT_QUOTED(text));
    if (*radius > TRIGON_MAX_MAGNITUDE)
        return REFUSE(scanner->context, PROBLEM_BAD_COORDINATE, at,
                      "the radius %.*s is over 2^120 (about 1.3e36)", TEXT_QUOTED(text));
    return TRIGON_OK;
}

static trigon_status read_circle(json_scanner *scanner, void *shape) {
    enum {
        RADIUS,
        CENTRE
    };
    static const json_member members[] = {
        [RADIUS] = {"radius", read_radius}, [CENTRE] = {"center", read_centre}, {0}};
    const char *at = scanner->at;
    unsigned given;
    TRY(json_read_members(scanner, "a circle, as an object with `center` and `radius`", members,
                          &((shape_draft *)shape)->body, &given));
    if (!(given & 1U << RADIUS))
        return REFUSE(scanner->context, PROBLEM_MISSING_OPTION, at, "a circle needs a `radius`");
    return TRIGON_OK;
}

static trigon_status note_geometry(json_scanner *scanner, void *shape) {
    return json_skip(scanner, &((shape_draft *)shape)->source.geometry);
}

static trigon_status read_position(json_scanner *scanner, void *shape) {
    double height;
    return position_read(scanner, &((shape_draft *)shape)->body.position, &height);
}

static trigon_status read_angle(json_scanner *scanner, void *shape) {
    double *angle = &((shape_draft *)shape)->body.angle;
    const char *at;
    TRY(json_read_number(scanner, "a number of radians as an angle", angle, &at));
    if (isfinite(*angle))
        return TRIGON_OK;
    return REFUSE(scanner->context, PROBLEM_BAD_OPTION, at, "`angle` must be finite; not %.*s",
                  TEXT_QUOTED(text_between(at, scanner->at)));
}

static trigon_status read_shape(json_scanner *scanner, shape_draft *shape) {
    enum {
        GEOMETRY,
        CIRCLE
    };
    static const json_member members[] = {
        [GEOMETRY] = {"geometry", note_geometry},
        [CIRCLE] = {"circle", read_circle},
        {"position", read_position},
        {"angle", read_angle},
        {0},
    };
    unsigned given;
    TRY(json_read_members(
        scanner, "a shape, as an object with `geometry` or `circle`, and perhaps `position` and `angle`",
        members, shape, &given));
    bool has_geometry = given & 1U << GEOMETRY;
    bool has_circle = given & 1U << CIRCLE;
    if (has_geometry && has_circle)
        return REFUSE(scanner->context, PROBLEM_BAD_OPTION, shape->source.at,
                      "a shape has a `geometry` or a `circle`, not both");
    if (!has_geometry && !has_circle)
        return REFUSE(scanner->context, PROBLEM_MISSING_OPTION, shape->source.at,
                      "a shape needs a `geometry` or a `circle`");
    return TRIGON_OK;
}

static trigon_status add_shape(json_scanner *scanner, void *target) {
    shape_scene *scene = target;
    shape_draft shape = {.source.at = json_skip_space(scanner->at)};
    if (scene->bodies.count == LIMIT_SHAPES)
        return REFUSE(scanner->context, PROBLEM_OVER_LIMIT, shape.source.at, "there are more than %d shapes",
                      LIMIT_SHAPES);
    TRY(read_shape(scanner, &shape));
    TRY(VECTOR_PUSH(scanner->context, &scene->bodies, shape.body));
    TRY(VECTOR_PUSH(scanner->context, &scene->sources, shape.source));
    return context_spend(scanner->context, shape.source.geometry.size / 16);
}

trigon_status scene_read_shapes(json_scanner *scanner, void *scene) {
    return json_read_each(scanner, "an array of shapes", add_shape, scene);
}

static trigon_status read_index(json_scanner *scanner, size_t shape_count, index_vector *pairs) {
    double index;
    const char *at;
    TRY(json_read_number(scanner, "a shape's index", &index, &at));
    if (index >= 0 && index < (double)shape_count && index == floor(index))
        return VECTOR_PUSH(scanner->context, pairs, (uint32_t)index);
    return REFUSE(scanner->context, PROBLEM_BAD_OPTION, at,
                  "`pairs` names shape %.*s, but an index is a whole number from 0 and there are %zu shapes",
                  TEXT_QUOTED(text_between(at, scanner->at)), shape_count);
}

static trigon_status read_pair(json_scanner *scanner, size_t shape_count, index_vector *pairs) {
    const char *at = json_skip_space(scanner->at);
    size_t first = pairs->count;
    if (first / 2 == LIMIT_PAIRS)
        return REFUSE(scanner->context, PROBLEM_OVER_LIMIT, at, "there are more than %d pairs", LIMIT_PAIRS);
    TRY(json_open(scanner, '[', "a pair of indexes, [a, b]"));
    bool found;
    TRY(json_next_item(scanner, &found));
    while (found && pairs->count < first + 2) {
        TRY(read_index(scanner, shape_count, pairs));
        TRY(json_next_item(scanner, &found));
    }
    if (found || pairs->count != first + 2)
        return REFUSE(scanner->context, PROBLEM_BAD_OPTION, at,
                      "each of `pairs` must be two indexes, [a, b]");
    if (pairs->items[first] == pairs->items[first + 1])
        return REFUSE(scanner->context, PROBLEM_BAD_OPTION, at, "`pairs` pairs shape %u with itself",
                      pairs->items[first]);
    return context_spend(scanner->context, 1);
}

trigon_status scene_read_pairs(trigon_context *context, const shape_scene *scene, text_span json,
                               index_vector *pairs) {
    json_scanner scanner = json_scan(context, json.data);
    TRY(VECTOR_RESERVE(context, pairs, 2));
    TRY(json_open(&scanner, '[', "an array of pairs"));
    for (bool found;;) {
        TRY(json_next_item(&scanner, &found));
        if (!found)
            return scanner.at == json.data + json.size ? TRIGON_OK : json_end(&scanner, json);
        TRY(read_pair(&scanner, scene->bodies.count, pairs));
    }
}
