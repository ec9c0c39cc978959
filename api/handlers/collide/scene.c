#include "api/handlers/collide/scene.h"
#include "api/formats/geometry/position.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/json/values.h"

typedef struct {
    trigon_body body;
    shape_source source;
    double rounding;
    trigon_point translation;
    bool moves;
} shape_draft;

void scene_free(shape_scene *scene) {
    for (size_t index = 0; index < scene->sources.count; index++)
        shared_release(scene->sources.items[index].prepared);
    VECTOR_FREE(&scene->bodies);
    VECTOR_FREE(&scene->sources);
    VECTOR_FREE(&scene->translations);
    geometry_set_free(&scene->collection);
}

static trigon_status read_centre(json_scanner *scanner, void *body) {
    double height;
    return position_read(scanner, &((trigon_body *)body)->centre, &height);
}

static trigon_status read_length(json_scanner *scanner, double *radius) {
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

static trigon_status read_radius(json_scanner *scanner, void *body) {
    return read_length(scanner, &((trigon_body *)body)->radius);
}

static trigon_status read_rounding(json_scanner *scanner, void *shape) {
    return read_length(scanner, &((shape_draft *)shape)->rounding);
}

static trigon_status read_translation(json_scanner *scanner, void *shape) {
    double height;
    ((shape_draft *)shape)->moves = true;
    return position_read(scanner, &((shape_draft *)shape)->translation, &height);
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

enum {
    GEOMETRY,
    CIRCLE,
    POSITION
};

/* A Feature may have those from POSITION on. */
static const json_member shape_members[] = {
    [GEOMETRY] = {"geometry", note_geometry},
    [CIRCLE] = {"circle", read_circle},
    [POSITION] = {"position", read_position},
    {"angle", read_angle},
    {"translation", read_translation},
    {"radius", read_rounding},
    {0},
};

static trigon_status read_shape(json_scanner *scanner, shape_draft *shape) {
    unsigned given;
    TRY(json_read_members(
        scanner,
        "a shape, as an object with `geometry` or `circle`, and perhaps `position`, `angle`, "
        "`translation` and `radius`",
        shape_members, shape, &given));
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

/* Its geometry alone is the key to the cache, so that a Feature that moves is not prepared again. The whole
 * Feature stands in if it has no geometry, or declares a system. */
static trigon_status read_feature(json_scanner *scanner, shape_draft *shape) {
    bool is_whole = false;
    TRY(json_open(scanner, '{', "a Feature"));
    for (bool found;;) {
        json_word name;
        TRY(json_next_member(scanner, &name, &found));
        if (!found)
            break;
        if (json_take_null(scanner))
            continue;
        if (text_is(name.text, "radius_m"))
            return REFUSE(
                scanner->context, PROBLEM_UNUSABLE, scanner->at,
                "a shape cannot have a `radius_m`; give a `radius`, or locate its point with `nearest_m`");
        is_whole |= text_is(name.text, "crs");
        const json_member *row = text_is(name.text, "geometry") ? shape_members : shape_members + POSITION;
        while (row->name && !text_is(name.text, row->name))
            row++;
        TRY(row->name ? row->read(scanner, shape) : json_skip(scanner, &(text_span){0}));
    }
    if (is_whole || !shape->source.geometry.data)
        shape->source.geometry = text_between(shape->source.at, scanner->at);
    shape->source.is_feature = true;
    return TRIGON_OK;
}

static trigon_status add_draft(json_scanner *scanner, shape_scene *scene,
                               trigon_status (*read)(json_scanner *, shape_draft *)) {
    trigon_context *context = scanner->context;
    shape_draft shape = {.source.at = json_skip_space(scanner->at)};
    if (scene->bodies.count == LIMIT_SHAPES)
        return REFUSE(context, PROBLEM_OVER_LIMIT, shape.source.at, "there are more than %d shapes",
                      LIMIT_SHAPES);
    TRY(read(scanner, &shape));
    shape.body.radius += shape.rounding;
    scene->has_rounding |= shape.source.geometry.data && shape.rounding > 0;
    while (shape.moves && scene->translations.count < scene->bodies.count)
        TRY(VECTOR_PUSH(context, &scene->translations, (trigon_point){0, 0}));
    if (shape.moves || scene->translations.count > 0)
        TRY(VECTOR_PUSH(context, &scene->translations, shape.translation));
    TRY(VECTOR_PUSH(context, &scene->bodies, shape.body));
    TRY(VECTOR_PUSH(context, &scene->sources, shape.source));
    return context_spend(context, shape.source.geometry.size / 16);
}

static trigon_status add_shape(json_scanner *scanner, void *scene) {
    return add_draft(scanner, scene, read_shape);
}

static trigon_status add_feature(json_scanner *scanner, void *scene) {
    const char *type = NULL;
    TRY(geometry_peek(*scanner, NULL, &type, &(text_span){0}));
    if (strcmp(type, "Feature") != 0)
        return REFUSE(scanner->context, PROBLEM_BAD_OPTION, json_skip_space(scanner->at),
                      "expected a Feature among `shapes`, not a %s", type);
    return add_draft(scanner, scene, read_feature);
}

trigon_status scene_read_shapes(json_scanner *scanner, void *target) {
    static const char expected[] = "an array of shapes, or a FeatureCollection";
    shape_scene *scene = target;
    if (json_peek(scanner) != '{' || !geometry_has_type(*scanner))
        return json_read_each(scanner, expected, add_shape, scene);
    const char *type = NULL;
    text_span features;
    TRY(geometry_peek(*scanner, &scene->collection, &type, &features));
    if (strcmp(type, "FeatureCollection") != 0)
        return json_refuse(scanner, expected);
    json_scanner inner = json_scan(scanner->context, features.data);
    TRY(json_read_each(&inner, "an array of Features", add_feature, scene));
    return json_skip(scanner, &features);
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
