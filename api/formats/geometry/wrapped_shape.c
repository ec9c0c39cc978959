#include "api/formats/geometry/wrapped_shape.h"
#include "api/formats/geometry/antimeridian.h"
#include "api/formats/geometry/globe.h"

double wrap_longitude(double x) {
    return fabs(x) > HALF_TURN ? remainder(x, TURN) : x;
}

size_t wrap_edge(trigon_segment edge, trigon_segment copies[2]) {
    edge.from.x = wrap_longitude(edge.from.x);
    edge.to.x = wrap_longitude(edge.to.x);
    copies[0] = copies[1] = edge;
    if (fabs(edge.to.x - edge.from.x) <= HALF_TURN)
        return 1;
    double turn = copysign(TURN, edge.from.x - edge.to.x);
    copies[0].to.x += turn;
    copies[1].from.x -= turn;
    return 2;
}

/* Whether the path has only the longitudes -180 and 180, as the equator does. Its edges then go all round. */
static bool spans_globe(const trigon_point *points, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (fabs(fabs(points[index].x) - HALF_TURN) > SLACK)
            return false;
    return true;
}

/* An edge across the antimeridian ends one chain and begins the next. */
static trigon_status wrap_path(trigon_context *context, const trigon_point *points, size_t count,
                               geometry_chains *paths) {
    if (spans_globe(points, count)) {
        TRY(VECTOR_APPEND(context, &paths->points, points, count));
        return geometry_end_chain(context, paths);
    }
    TRY(VECTOR_PUSH(context, &paths->points, (trigon_point){wrap_longitude(points->x), points->y}));
    for (size_t index = 1; index < count; index++) {
        trigon_segment copies[2];
        size_t copy_count = wrap_edge((trigon_segment){points[index - 1], points[index]}, copies);
        TRY(VECTOR_PUSH(context, &paths->points, copies[0].to));
        if (copy_count == 1)
            continue;
        TRY(geometry_end_chain(context, paths));
        TRY(VECTOR_PUSH(context, &paths->points, copies[1].from));
        TRY(VECTOR_PUSH(context, &paths->points, copies[1].to));
    }
    TRY(context_spend(context, count));
    return geometry_end_chain(context, paths);
}

/* Moves a polygon as a whole where it can, so that a box round the world stays one. */
static void bring_into_range(geometry_set *set, size_t polygon) {
    trigon_box box = geometry_set_box(set, polygon, polygon + 1);
    if (box.min.x >= -TURN && box.max.x <= TURN)
        return;
    double middle = (box.min.x + box.max.x) / 2;
    double shift = box.max.x - box.min.x <= TURN + SLACK ? middle - wrap_longitude(middle) : 0;
    const uint32_t *rings = set->polygon_starts.items + polygon, *starts = set->rings.starts.items;
    for (size_t index = starts[rings[0]]; index < starts[rings[1]]; index++) {
        double *x = &set->rings.points.items[index].x;
        *x = shift != 0 && fabs(*x - shift) <= TURN ? *x - shift : wrap_longitude(*x);
    }
}

trigon_status wrap_shape(trigon_context *context, geometry_set *set, geometry_set *wrapped) {
    for (size_t polygon = 0; polygon + 1 < set->polygon_starts.count; polygon++)
        bring_into_range(set, polygon);
    TRY(antimeridian_wrap(context, set, wrapped));
    for (size_t region = 0; region < set->features.count; region++) {
        const uint32_t *paths = set->region_paths.items + region, *starts = set->paths.starts.items;
        for (size_t path = paths[0]; path < paths[1]; path++)
            if (starts[path + 1] > starts[path])
                TRY(wrap_path(context, set->paths.points.items + starts[path],
                              starts[path + 1] - starts[path], &wrapped->paths));
        wrapped->region_paths.items[region + 1] = (uint32_t)wrapped->paths.starts.count - 1;
    }
    return TRIGON_OK;
}
