#include "api/handlers/triangulate/input.h"
#include "api/formats/geometry/position.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/json/values.h"

void mesh_parts_free(mesh_parts *parts) {
    VECTOR_FREE(&parts->points);
    VECTOR_FREE(&parts->heights);
    VECTOR_FREE(&parts->segments);
    VECTOR_FREE(&parts->bulges);
    geometry_set_free(&parts->set);
}

static trigon_status add_point(trigon_context *context, mesh_parts *parts, trigon_point point,
                               double height) {
    if (parts->points.count == LIMIT_MESH_POINTS)
        return REFUSE(context, PROBLEM_OVER_LIMIT, NULL, "there are more than %d points", LIMIT_MESH_POINTS);
    if (parts->heights.count || !isnan(height)) {
        while (parts->heights.count < parts->points.count)
            TRY(VECTOR_PUSH(context, &parts->heights, NAN));
        TRY(VECTOR_PUSH(context, &parts->heights, height));
    }
    return VECTOR_PUSH(context, &parts->points, point);
}

static trigon_status add_segment(trigon_context *context, mesh_parts *parts, uint32_t from, uint32_t to) {
    if (parts->segments.count / 2 == LIMIT_MESH_SEGMENTS)
        return REFUSE(context, PROBLEM_OVER_LIMIT, NULL, "there are more than %d segments",
                      LIMIT_MESH_SEGMENTS);
    TRY(VECTOR_PUSH(context, &parts->segments, from));
    return VECTOR_PUSH(context, &parts->segments, to);
}

static trigon_status add_paths(trigon_context *context, mesh_parts *parts, const geometry_chains *paths) {
    for (size_t path = 0; path + 1 < paths->starts.count; path++) {
        uint32_t first = paths->starts.items[path];
        for (uint32_t vertex = first; vertex < paths->starts.items[path + 1]; vertex++) {
            uint32_t index = (uint32_t)parts->points.count;
            TRY(add_point(context, parts, paths->points.items[vertex], paths->heights.items[vertex]));
            if (vertex > first)
                TRY(add_segment(context, parts, index - 1, index));
        }
    }
    return TRIGON_OK;
}

static trigon_status read_point(json_scanner *scanner, void *parts) {
    trigon_point point;
    double height;
    TRY(position_read(scanner, &point, &height));
    return add_point(scanner->context, parts, point, height);
}

/* A missing point cannot be passed over, since that would renumber those after it. */
static bool holds_only_points(const geometry_set *set, size_t region) {
    const uint32_t *paths = set->region_paths.items + region;
    for (uint32_t path = paths[0]; path < paths[1]; path++)
        if (set->paths.starts.items[path + 1] - set->paths.starts.items[path] != 1)
            return false;
    return set->region_starts.items[region] == set->region_starts.items[region + 1] &&
           (paths[0] < paths[1] || set->features.count == 1);
}

trigon_status mesh_parts_read_points(json_scanner *scanner, void *parts) {
    if (json_peek(scanner) != '{' && *scanner->at != '"' && !geometry_is_feature_list(scanner->at))
        return json_read_each(scanner, "an array of positions, a MultiPoint or a FeatureCollection",
                              read_point, parts);
    SCOPED_BY(geometry_set_free) geometry_set set = {.keeps_heights = true};
    TRY(geometry_read(scanner, &set));
    for (size_t region = 0; region < set.features.count; region++)
        if (!holds_only_points(&set, region))
            return REFUSE(scanner->context, PROBLEM_UNUSABLE, set.features.items[region].at,
                          "`points` takes only points; lines, polygons and empty Features go in `geometry`");
    return add_paths(scanner->context, parts, &set.paths);
}

trigon_status mesh_parts_read_geometry(json_scanner *scanner, void *parts) {
    geometry_set *set = &((mesh_parts *)parts)->set;
    set->keeps_heights = true;
    return geometry_read(scanner, set);
}

/* A short array of numbers. */
typedef struct {
    const char *at;
    size_t count;
    double values[3];
    const char *places[3];
} number_row;

static trigon_status read_row(json_scanner *scanner, const char *expected, size_t most, number_row *row) {
    *row = (number_row){.at = json_skip_space(scanner->at)};
    TRY(json_open(scanner, '[', expected));
    bool found;
    TRY(json_next_item(scanner, &found));
    for (; found && row->count < most; row->count++) {
        TRY(json_read_number(scanner, "a number", &row->values[row->count], &row->places[row->count]));
        TRY(json_next_item(scanner, &found));
    }
    if (found || row->count < 2)
        return REFUSE(scanner->context, PROBLEM_BAD_GEOMETRY, row->at, "expected %s", expected);
    return TRIGON_OK;
}

static trigon_status read_segment(json_scanner *scanner, void *target) {
    mesh_parts *parts = target;
    number_row row;
    TRY(read_row(scanner, "a segment, as two indexes of points", 2, &row));
    for (size_t end = 0; end < 2; end++) {
        double index = row.values[end];
        if (index < 0 || index >= (double)parts->points.count || index != floor(index))
            return REFUSE(scanner->context, PROBLEM_BAD_OPTION, row.places[end],
                          "`segments` names point %.10g, but an index is a whole number from 0 and there are "
                          "%zu `points`",
                          index, parts->points.count);
    }
    return add_segment(scanner->context, parts, (uint32_t)row.values[0], (uint32_t)row.values[1]);
}

trigon_status mesh_parts_read_segments(json_scanner scanner, mesh_parts *parts) {
    return json_read_each(&scanner, "an array of segments", read_segment, parts);
}

static trigon_status read_corner(json_scanner *scanner, void *target) {
    mesh_parts *parts = target;
    number_row row;
    TRY(read_row(scanner, "an outline's vertex, [x, y] or [x, y, bulge]", 3, &row));
    for (size_t index = 0; index < row.count; index++)
        if (fabs(row.values[index]) > TRIGON_MAX_MAGNITUDE)
            return REFUSE(scanner->context, PROBLEM_BAD_COORDINATE, row.places[index],
                          "%.10g is over 2^120 (about 1.3e36) in magnitude", row.values[index]);
    TRY(VECTOR_PUSH(scanner->context, &parts->bulges, row.values[2]));
    return VECTOR_PUSH(scanner->context, &parts->set.rings.points,
                       (trigon_point){row.values[0], row.values[1]});
}

static trigon_status read_loop(json_scanner *scanner, void *target) {
    mesh_parts *parts = target;
    TRY(json_read_each(scanner, "a loop, as an array of [x, y, bulge]", read_corner, parts));
    return geometry_end_chain(scanner->context, &parts->set.rings);
}

static bool is_list_of_loops(const char *at) {
    for (int depth = 0; depth < 2; depth++) {
        if (*at != '[')
            return false;
        at = json_skip_space(at + 1);
    }
    return *at == '[' || *at == ']';
}

/* Among `regions`, outlines have no heights and geometries no bulges. */
static trigon_status pad_rings(trigon_context *context, mesh_parts *parts) {
    geometry_chains *rings = &parts->set.rings;
    while (parts->bulges.count < rings->points.count)
        TRY(VECTOR_PUSH(context, &parts->bulges, 0));
    while (rings->heights.count < rings->points.count)
        TRY(VECTOR_PUSH(context, &rings->heights, NAN));
    return TRIGON_OK;
}

trigon_status mesh_parts_read_outline(json_scanner *scanner, mesh_parts *parts) {
    geometry_feature feature = {.at = json_skip_space(scanner->at)};
    TRY(geometry_set_begin(scanner->context, &parts->set));
    TRY(pad_rings(scanner->context, parts));
    TRY(is_list_of_loops(feature.at) ? json_read_each(scanner, "an array of loops", read_loop, parts)
                                     : read_loop(scanner, parts));
    TRY(pad_rings(scanner->context, parts));
    TRY(geometry_end_polygon(scanner->context, &parts->set));
    return geometry_end_region(scanner->context, &parts->set, &feature);
}

static bool has_height(const geometry_chains *chains) {
    for (size_t index = 0; index < chains->heights.count; index++)
        if (!isnan(chains->heights.items[index]))
            return true;
    return false;
}

trigon_status mesh_parts_finish(trigon_context *context, mesh_parts *parts, trigon_mesh_input *input) {
    const geometry_set *set = &parts->set;
    TRY(add_paths(context, parts, &set->paths));
    if (parts->bulges.count > 0)
        TRY(pad_rings(context, parts));
    *input = (trigon_mesh_input){
        .points = parts->points.items,
        .heights = parts->heights.items,
        .point_count = parts->points.count,
        .segments = parts->segments.items,
        .segment_count = parts->segments.count / 2,
        .ring_heights = has_height(&set->rings) ? set->rings.heights.items : NULL,
        .bulges = parts->bulges.items,
    };
    /* Lines and points alone bound no area, so their hull is meshed. */
    if (set->polygon_starts.count > 1)
        input->regions = geometry_set_regions(set);
    return TRIGON_OK;
}
