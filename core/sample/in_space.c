/* Sampling in space: three trees of boxes give the triangles near a point, and each is tested. */
#include "core/sample/sampler.h"

/* A search starts at this share of the extent and widens, so a generous tolerance costs nothing for a point
 * on the surface. */
#define FIRST_REACH 0x1p-19
#define REACH_GROWTH 4
/* A match may be one slack beyond the tolerance and one slack beside the triangle. Each of the two is
 * measured with an error of under one slack more. */
#define SLACKS_OF_MARGIN 4

static int facing_axis(space_point normal) {
    int axis = fabs(normal.at[1]) > fabs(normal.at[0]);
    return fabs(normal.at[2]) >= fabs(normal.at[axis]) ? 2 : axis;
}

static trigon_box box_along(const sampler_triangle *triangle, int axis) {
    trigon_box box = BOX_EMPTY;
    for (int i = 0; i < 3; i++)
        box = box_add(box, space_along(triangle->corners[i], axis));
    return box;
}

static trigon_status build_view(trigon_context *context, void *data, size_t axis) {
    trigon_sampler *sampler = data;
    sampler_view *view = &sampler->views[axis];
    SCOPED trigon_box *boxes = NULL;
    TRY(VECTOR_TRIM(context, &view->triangles));
    TRY(ALLOCATE(context, &boxes, view->triangles.count));
    for (size_t i = 0; i < view->triangles.count; i++) {
        const sampler_triangle *triangle = &sampler->triangles.items[view->triangles.items[i]];
        boxes[i] =
            box_widen(box_along(triangle, (int)axis), SLACKS_OF_MARGIN * projection_slack(triangle->corners));
    }
    return box_tree_build(context, boxes, view->triangles.count, &view->tree);
}

trigon_status sampler_index_space(trigon_context *context, trigon_sampler *sampler) {
    TRY(ALLOCATE(context, &sampler->normals, sampler->triangles.count));
    trigon_box plan = BOX_EMPTY, side = BOX_EMPTY;
    for (uint32_t i = 0; i < sampler->triangles.count; i++) {
        const sampler_triangle *triangle = &sampler->triangles.items[i];
        sampler->normals[i] = projection_normal(triangle->corners);
        sampler_view *view = &sampler->views[facing_axis(sampler->normals[i])];
        TRY(VECTOR_PUSH(context, &view->triangles, i));
        plan = box_union(plan, box_along(triangle, 2));
        side = box_union(side, box_along(triangle, 0));
        TRY(context_spend(context, 3));
    }
    sampler->extent = greater(greater(plan.max.x - plan.min.x, plan.max.y - plan.min.y),
                              greater(side.max.y - side.min.y, 0));
    return context_parallel(context, 3, build_view, sampler);
}

typedef struct {
    projection place;
    uint32_t triangle;
} space_match;

typedef struct {
    const trigon_sampler *sampler;
    double tolerance;
    index_vector items;
    VECTOR(space_match) matches;
    double tie; /* the distance up to which a match is as near as the nearest */
} space_search;

static void search_free(space_search *search) {
    VECTOR_FREE(&search->items);
    VECTOR_FREE(&search->matches);
}

/* Finds every match whose plane is within reach, and maybe others. */
static trigon_status gather(trigon_context *context, space_search *search, space_point point, double reach) {
    const trigon_sampler *sampler = search->sampler;
    double margin = reach + SLACKS_OF_MARGIN * PROJECTION_SLACK * space_magnitude(point);
    search->matches.count = 0;
    search->tie = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const sampler_view *view = &sampler->views[axis];
        trigon_point seen = space_along(point, axis);
        TRY(box_tree_find(context, &view->tree, box_widen((trigon_box){seen, seen}, margin), &search->items));
        for (size_t i = 0; i < search->items.count; i++) {
            space_match match = {.triangle = view->triangles.items[search->items.items[i]]};
            if (!projection_find(sampler->triangles.items[match.triangle].corners,
                                 sampler->normals[match.triangle], point,
                                 lesser(search->tolerance, search->tie), &match.place))
                continue;
            TRY(VECTOR_PUSH(context, &search->matches, match));
            search->tie = lesser(search->tie, match.place.distance + match.place.slack);
        }
        TRY(context_spend(context, search->items.count));
    }
    return TRIGON_OK;
}

static bool wins_tie(const space_match *a, const space_match *b) {
    return a->place.moved != b->place.moved ? b->place.moved : a->triangle < b->triangle;
}

static trigon_status sample_point(trigon_context *context, space_search *search, space_point point,
                                  trigon_sample *sample) {
    double extent = search->sampler->extent, reach = lesser(FIRST_REACH * extent, search->tolerance);
    TRY(gather(context, search, point, reach));
    while (reach < search->tolerance && reach < search->tie) {
        reach =
            lesser(reach < extent ? REACH_GROWTH * reach : INFINITY, lesser(search->tolerance, search->tie));
        TRY(gather(context, search, point, reach));
    }
    const space_match *best = NULL;
    for (size_t i = 0; i < search->matches.count; i++) {
        const space_match *match = &search->matches.items[i];
        if (match->place.distance <= search->tie && (!best || wins_tie(match, best)))
            best = match;
    }
    if (best) {
        for (int i = 0; i < 3; i++)
            sample->weights[i] = best->place.weights[i];
        sampler_finish(&search->sampler->triangles.items[best->triangle], sample);
    }
    return TRIGON_OK;
}

trigon_status sample_in_space(trigon_context *context, const trigon_sampler *sampler, double tolerance,
                              const trigon_point *points, const double *heights, size_t count,
                              trigon_sample *samples) {
    SCOPED_BY(search_free) space_search search = {.sampler = sampler, .tolerance = tolerance};
    for (size_t i = 0; i < count; i++)
        if (point_in_range(points[i]) && !isnan(heights[i]))
            TRY(sample_point(context, &search, space_point_of(points[i], heights[i]), &samples[i]));
    return TRIGON_OK;
}
