#include "core/collide/corner.h"
#include "core/exact/offset.h"

/* Of the cosine between two rounded directions that are at right angles. */
#define COSINE_ERROR 0x1p-30

/* The directions in which the body cannot leave a point. They lie between two arms, which are right and left
 * of its heading. */
typedef struct {
    trigon_point heading, arms[2];
    double margin;
} wedge;

/* Widens the wedge by an edge, if that holds the point. `sign` is 1 for a region's and -1 for the body's. */
static void add_edge(wedge *blocked, trigon_point point, const trigon_point ends[2], double sign) {
    double square = blocked->margin * blocked->margin;
    if (segment_distance_squared(ends[0], ends[1], point) > square)
        return;
    for (int end = 0; end < 2; end++) {
        if (point_distance_squared(ends[end], point) <= square)
            continue;
        trigon_point arm =
            point_direction(point_along((trigon_point){0, 0}, point_minus(ends[end], ends[!end]), sign));
        trigon_point *widest = &blocked->arms[point_cross(blocked->heading, arm) > 0];
        if (point_dot(point_minus(arm, *widest), blocked->heading) < 0)
            *widest = arm;
    }
}

static trigon_status add_regions(region_caster *caster, swept_layer layer, trigon_point point,
                                 wedge *blocked) {
    trigon_box box = box_widen((trigon_box){point, point}, blocked->margin);
    for (const swept_index *index = layer.indexes; index < layer.indexes + layer.count; index++) {
        region_caster_aim(caster, index);
        TRY(edge_search_boxes(&caster->search, &box, 1));
        for (size_t i = 0; i < caster->search.found.count; i++)
            add_edge(blocked, point, index->view.index->regions.points + caster->search.found.items[i].edge,
                     1);
    }
    return TRIGON_OK;
}

/* The point is on the body as that stands at the start. */
static trigon_status add_body(region_caster *caster, const placed_body *body, trigon_point point,
                              wedge *blocked) {
    index_vector *cells = &caster->room.push.lists.of_b;
    TRY(body_find_cells(caster->context, body, box_widen((trigon_box){point, point}, blocked->margin),
                        cells));
    for (size_t i = 0; i < cells->count; i++) {
        convex_cell cell = body_cell(body, cells->items[i]);
        for (uint32_t at = 0; at < cell.count; at++)
            add_edge(blocked, point, (trigon_point[]){cell.points[at], cell.points[convex_next(&cell, at)]},
                     -1);
        TRY(context_spend(caster->context, cell.count));
    }
    return TRIGON_OK;
}

static bool clears(const wedge *blocked, trigon_point normal) {
    return point_dot(normal, blocked->heading) < -COSINE_ERROR &&
           point_dot(normal, blocked->arms[0]) <= COSINE_ERROR &&
           point_dot(normal, blocked->arms[1]) <= COSINE_ERROR;
}

static trigon_point choose_normal(const wedge *blocked, trigon_point given) {
    trigon_point right = point_minus((trigon_point){0, 0}, point_left(blocked->arms[0]));
    trigon_point left = point_left(blocked->arms[1]);
    bool is_left_squarer = point_dot(point_minus(left, right), blocked->heading) < 0;
    const trigon_point choices[] = {given, is_left_squarer ? left : right, is_left_squarer ? right : left};
    for (size_t i = 0; i < 3; i++)
        if (clears(blocked, choices[i]))
            return choices[i];
    return given;
}

trigon_status corners_correct_normals(region_caster *caster, swept_layer layer, const moving_body *body,
                                      size_t first, bool only_earliest) {
    encounter *passing = &caster->room.passing;
    encounter_start(passing, body->placed, pair_move_of(body));
    if (caster->hits.count - first < 2 || body->placed->radius > 0 || taxicab_length(passing->step) == 0)
        return TRIGON_OK;
    trigon_point heading = point_direction(passing->step);
    double latest = 1;
    for (size_t i = first; i < caster->hits.count; i++) {
        pair_hit *hit = &caster->hits.items[i].hit;
        if (hit->kind != OVERLAPPING || hit->contact.depth > 0 || hit->time > latest ||
            caster->hits.items[i].is_disc)
            continue;
        latest = only_earliest ? hit->time : 1;
        wedge blocked = {heading, {heading, heading}, passing->margin};
        TRY(add_regions(caster, layer, hit->contact.point, &blocked));
        TRY(add_body(caster, body->placed, point_along(hit->contact.point, passing->step, -hit->time),
                     &blocked));
        hit->contact.normal = choose_normal(&blocked, hit->contact.normal);
    }
    return TRIGON_OK;
}
