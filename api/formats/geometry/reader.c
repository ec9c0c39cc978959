#include "api/formats/geometry/reader.h"
#include "api/formats/geometry/declared_crs.h"
#include "api/formats/geometry/position.h"
#include "api/formats/geometry/well_known.h"
#include "api/formats/json/values.h"

#include <strings.h>

#define A_GEOMETRY "a GeoJSON object, a WKT or WKB string, or a ring of positions"

static trigon_status read_vertex(json_scanner *scanner, const geometry_set *set, geometry_chains *chains) {
    trigon_point point;
    double height;
    TRY(position_read(scanner, &point, &height));
    return geometry_add_vertex(scanner->context, set, chains, point, height);
}

static trigon_status read_ring_vertex(json_scanner *scanner, void *target) {
    geometry_set *set = target;
    return read_vertex(scanner, set, &set->rings);
}

static trigon_status read_path_vertex(json_scanner *scanner, void *target) {
    geometry_set *set = target;
    return read_vertex(scanner, set, &set->paths);
}

/* A null or empty point is a path of no vertices, so that it keeps its place in a MultiPoint. */
static trigon_status read_point(json_scanner *scanner, void *target) {
    geometry_set *set = target;
    if (json_peek(scanner) == '[' && *json_skip_space(scanner->at + 1) == ']')
        TRY(json_skip(scanner, NULL));
    else if (!json_take_null(scanner) && !position_take_missing(scanner))
        TRY(read_path_vertex(scanner, set));
    return geometry_end_chain(scanner->context, &set->paths);
}

static trigon_status read_line(json_scanner *scanner, void *target) {
    geometry_set *set = target;
    TRY(json_read_each(scanner, "a line, as an array of positions", read_path_vertex, set));
    return geometry_end_chain(scanner->context, &set->paths);
}

static trigon_status read_ring(json_scanner *scanner, void *target) {
    geometry_set *set = target;
    TRY(json_read_each(scanner, "a ring, as an array of positions", read_ring_vertex, set));
    return geometry_end_chain(scanner->context, &set->rings);
}

static trigon_status read_polygon(json_scanner *scanner, void *set) {
    TRY(json_read_each(scanner, "a polygon, as an array of rings", read_ring, set));
    return geometry_end_polygon(scanner->context, set);
}

typedef enum {
    ROLE_SINGLE,
    ROLE_MULTIPLE,
    ROLE_GEOMETRIES,
    ROLE_FEATURE,
    ROLE_FEATURES,
} object_role;

typedef struct {
    const char *name;
    const char *member; /* the one that holds its contents */
    object_role role;
    json_reader read_part;
} object_type;

static const object_type geometry_collection = {"GeometryCollection", "geometries", ROLE_GEOMETRIES, NULL};

static const object_type *const object_types[] = {
    &(const object_type){"Feature", "geometry", ROLE_FEATURE, NULL},
    &(const object_type){"Polygon", "coordinates", ROLE_SINGLE, read_polygon},
    &(const object_type){"MultiPolygon", "coordinates", ROLE_MULTIPLE, read_polygon},
    &(const object_type){"Point", "coordinates", ROLE_SINGLE, read_point},
    &(const object_type){"MultiPoint", "coordinates", ROLE_MULTIPLE, read_point},
    &(const object_type){"LineString", "coordinates", ROLE_SINGLE, read_line},
    &(const object_type){"MultiLineString", "coordinates", ROLE_MULTIPLE, read_line},
    &(const object_type){"FeatureCollection", "features", ROLE_FEATURES, NULL},
    &geometry_collection,
    NULL,
};

/* Looks ahead for the type of the object that comes next. */
static trigon_status peek_type(json_scanner scanner, const object_type **type) {
    const char *object = json_skip_space(scanner.at);
    bool found;
    TRY(json_open(&scanner, '{', A_GEOMETRY));
    TRY(json_find_member(&scanner, "type", &found));
    if (!found)
        return REFUSE(scanner.context, PROBLEM_BAD_GEOMETRY, object, "a GeoJSON object needs a `type`");
    const char *at = scanner.at;
    TRY(context_spend(scanner.context, (size_t)(at - object) / 16));
    json_word word;
    TRY(json_read_word(&scanner, "a GeoJSON type, as a string", &word));
    for (const object_type *const *row = object_types; (*type = *row); row++)
        if (strlen((*row)->name) == word.text.size &&
            strncasecmp((*row)->name, word.text.data, word.text.size) == 0)
            return TRIGON_OK;
    return REFUSE(scanner.context, PROBLEM_BAD_GEOMETRY, at, "`%.*s` is not a GeoJSON type",
                  TEXT_QUOTED(word.text));
}

/* As json_find_member, but declares any `crs` on the way to the set, which may be NULL. */
static trigon_status find_member(json_scanner *scanner, geometry_set *set, const char *wanted, bool *found) {
    for (;;) {
        json_word name;
        TRY(json_next_member(scanner, &name, found));
        if (!*found || text_is(name.text, wanted))
            return TRIGON_OK;
        TRY(set && text_is(name.text, "crs") ? declared_crs_read(scanner, set) : json_skip(scanner, NULL));
    }
}

/* Steps into an object, as far as the value of the member that holds its contents. */
static trigon_status enter_object(json_scanner *scanner, geometry_set *set, const object_type *type) {
    const char *object = json_skip_space(scanner->at);
    bool found;
    TRY(json_open(scanner, '{', A_GEOMETRY));
    TRY(find_member(scanner, set, type->member, &found));
    if (!found)
        return REFUSE(scanner->context, PROBLEM_BAD_GEOMETRY, object, "a %s needs `%s`", type->name,
                      type->member);
    return TRIGON_OK;
}

static trigon_status refuse_repeat(json_scanner *scanner, const char *member) {
    return REFUSE(scanner->context, PROBLEM_BAD_GEOMETRY, scanner->at, "`%s` is given twice", member);
}

static trigon_status leave_object(json_scanner *scanner, geometry_set *set, const object_type *type) {
    bool repeated;
    TRY(find_member(scanner, set, type->member, &repeated));
    return repeated ? refuse_repeat(scanner, type->member) : TRIGON_OK;
}

/* Reads one geometry, or only the start of a GeometryCollection, which it counts in *open_collections. */
static trigon_status read_or_enter(json_scanner *scanner, geometry_set *set, unsigned *open_collections) {
    if (json_peek(scanner) == '"')
        return well_known_read_string(scanner, set);
    if (json_peek(scanner) == '[') {
        geometry_set_note_type(set, "Polygon");
        TRY(read_ring(scanner, set));
        return geometry_end_polygon(scanner->context, set);
    }
    const object_type *type;
    TRY(peek_type(*scanner, &type));
    if (type->role == ROLE_FEATURE || type->role == ROLE_FEATURES)
        return REFUSE(scanner->context, PROBLEM_BAD_GEOMETRY, scanner->at, "a %s cannot stand here",
                      type->name);
    if (type->role == ROLE_GEOMETRIES && ++*open_collections > LIMIT_COLLECTION_DEPTH)
        return REFUSE(scanner->context, PROBLEM_TOO_DEEP, scanner->at,
                      "GeometryCollections are nested more than %d deep", LIMIT_COLLECTION_DEPTH);
    geometry_set_note_type(set, type->name);
    TRY(enter_object(scanner, set, type));
    if (type->role == ROLE_GEOMETRIES)
        return json_open(scanner, '[', "an array of geometries");
    if (!json_take_null(scanner))
        TRY(type->role == ROLE_SINGLE ? type->read_part(scanner, set)
                                      : json_read_each(scanner, "an array of parts", type->read_part, set));
    return leave_object(scanner, set, type);
}

static trigon_status read_geometry(json_scanner *scanner, geometry_set *set, text_span *source) {
    const char *begin = json_skip_space(scanner->at);
    unsigned open_collections = 0;
    for (bool found = true; found;) {
        if (!json_take_null(scanner))
            TRY(read_or_enter(scanner, set, &open_collections));
        for (found = false; !found && open_collections; open_collections -= !found) {
            TRY(json_next_item(scanner, &found));
            if (!found)
                TRY(leave_object(scanner, set, &geometry_collection));
        }
    }
    *source = text_between(begin, scanner->at);
    return TRIGON_OK;
}

static trigon_status read_feature_member(json_scanner *scanner, geometry_set *set, text_span name,
                                         geometry_feature *feature) {
    if (json_take_null(scanner))
        return TRIGON_OK;
    if (text_is(name, "geometry"))
        return feature->geometry.data ? refuse_repeat(scanner, "geometry")
                                      : read_geometry(scanner, set, &feature->geometry);
    if (text_is(name, "id"))
        return json_skip(scanner, &feature->id);
    if (text_is(name, "radius"))
        return json_skip(scanner, &feature->radius);
    if (text_is(name, "radius_m"))
        return json_skip(scanner, &feature->radius_m);
    if (text_is(name, "crs"))
        return declared_crs_read(scanner, set);
    if (!text_is(name, "properties"))
        return json_skip(scanner, NULL);
    /* PHP and Lua write an empty object as an empty array. */
    if (*scanner->at == '[' && *json_skip_space(scanner->at + 1) == ']')
        return json_skip(scanner, NULL);
    return *scanner->at == '{' ? json_skip(scanner, &feature->properties)
                               : json_refuse(scanner, "an object or null as properties");
}

static trigon_status read_feature(json_scanner *scanner, geometry_set *set, geometry_feature *feature) {
    TRY(json_open(scanner, '{', "a Feature"));
    for (bool found;;) {
        json_word name;
        TRY(json_next_member(scanner, &name, &found));
        if (!found)
            return TRIGON_OK;
        TRY(read_feature_member(scanner, set, name.text, feature));
    }
}

/* A Feature, or a geometry on its own. */
static trigon_status read_region(json_scanner *scanner, void *set) {
    const object_type *type = NULL;
    if (json_peek(scanner) != '[' && *scanner->at != '"')
        TRY(peek_type(*scanner, &type));
    geometry_feature feature = {.at = scanner->at};
    size_t declarations = ((geometry_set *)set)->declarations;
    TRY(type && type->role == ROLE_FEATURE ? read_feature(scanner, set, &feature)
                                           : read_geometry(scanner, set, &feature.geometry));
    feature.declarations = ((geometry_set *)set)->declarations - declarations;
    return geometry_end_region(scanner->context, set, &feature);
}

/* An array that begins with an object is a collection's `features`, or else a ring written wrongly. */
static trigon_status read_listed_features(json_scanner *scanner, geometry_set *set) {
    if (!geometry_has_type(json_scan(scanner->context, scanner->at + 1)))
        return read_region(scanner, set);
    return json_read_each(scanner, "an array of Features", read_region, set);
}

bool geometry_is_feature_list(const char *at) {
    return *at == '[' && *json_skip_space(at + 1) == '{';
}

trigon_status geometry_read(json_scanner *scanner, geometry_set *set) {
    TRY(geometry_set_begin(scanner->context, set));
    if (geometry_is_feature_list(json_skip_space(scanner->at)))
        return read_listed_features(scanner, set);
    const object_type *type = NULL;
    if (json_peek(scanner) != '[' && *scanner->at != '"')
        TRY(peek_type(*scanner, &type));
    if (!type || type->role != ROLE_FEATURES)
        return read_region(scanner, set);
    TRY(enter_object(scanner, set, type));
    TRY(json_read_each(scanner, "an array of Features", read_region, set));
    return leave_object(scanner, set, type);
}

trigon_status geometry_peek(json_scanner scanner, geometry_set *set, const char **type_name,
                            text_span *contents) {
    const object_type *type;
    TRY(peek_type(scanner, &type));
    *type_name = type->name;
    TRY(enter_object(&scanner, set, type));
    TRY(json_skip(&scanner, contents));
    return leave_object(&scanner, set, type);
}

bool geometry_has_type(json_scanner scanner) {
    const object_type *type;
    trigon_context quiet = {.root = &quiet, .options.work_limit = UINT64_MAX};
    scanner.context = &quiet;
    return peek_type(scanner, &type) == TRIGON_OK;
}
