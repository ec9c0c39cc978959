#include "core/collide/seam.h"
#include "core/exact/offset.h"

#include <stdlib.h>

/* Of a time, and wider than its rounding. An edge met this soon before a region is entered is the entry. */
#define TIME_ERROR 0x1p-36

/* Where an edge lies on the path: all along itself, or at one end. */
typedef struct {
    double low, high;   /* as place_of gives them */
    trigon_point point; /* at `low` */
    trigon_point arm;   /* the direction in which the edge leaves the path, or zeros */
    bool is_left;       /* the side of its region */
    region_hit *found;
} flank;

/* The path of one cell. */
typedef struct {
    region_caster *caster;
    directed_line move;
    trigon_point heading, axis; /* the second is the direction along an axis that is nearest to the first */
    trigon_point rear, front;
    trigon_box box; /* holds the whole path */
    VECTOR(flank) flanks;
} cell_path;

static void path_free(cell_path *path) {
    VECTOR_FREE(&path->flanks);
}

/* Orders the points of the path's line, exactly. */
static double place_of(const cell_path *path, trigon_point point) {
    return point_dot(path->axis, point);
}

static double time_at(const cell_path *path, double place) {
    return greater(0, (place - place_of(path, path->front)) / place_of(path, line_vector(path->move)));
}

static bool is_passed(const cell_path *path, trigon_point point) {
    directed_line across = {point_left(path->axis), {0, 0}};
    return offset_cross(across, (exact_offset){{point, path->front}, path->move}) > 0;
}

/* The edge's region is on its left. */
static trigon_status add_edge(cell_path *path, region_hit *found, trigon_point from, trigon_point to) {
    int from_side = cross_sign(path->move.from, path->move.to, path->front, from);
    int to_side = cross_sign(path->move.from, path->move.to, path->front, to);
    if (from_side != 0 && to_side != 0)
        return TRIGON_OK;
    bool is_along = from_side == to_side;
    bool starts_at_from = is_along ? place_of(path, from) < place_of(path, to) : from_side == 0;
    trigon_point near = starts_at_from ? from : to, far = starts_at_from ? to : from;
    flank added = {place_of(path, near), place_of(path, is_along ? far : near), near,
                   .is_left = is_along ? starts_at_from : from_side + to_side > 0, .found = found};
    if (added.high < place_of(path, path->rear) || !is_passed(path, near) ||
        (found->hit.kind == OVERLAPPING && time_at(path, added.low) > found->hit.time * (1 - TIME_ERROR)))
        return TRIGON_OK;
    if (!is_along)
        added.arm = point_direction(point_minus(far, near));
    if (added.low < place_of(path, path->rear)) {
        added.low = place_of(path, path->rear);
        added.point = path->rear;
    }
    return VECTOR_PUSH(path->caster->context, &path->flanks, added);
}

static trigon_status add_cells(cell_path *path, region_hit *found) {
    region_caster *caster = path->caster;
    index_vector *cells = &caster->room.push.lists.of_a;
    if (!boxes_meet(found->cells->box, path->box))
        return TRIGON_OK;
    TRY(body_find_cells(caster->context, found->cells, path->box, cells));
    for (size_t i = 0; i < cells->count; i++) {
        convex_cell cell = body_cell(found->cells, cells->items[i]);
        for (uint32_t corner = 0; cell.count > 2 && corner < cell.count; corner++)
            if (!cell.open[corner])
                TRY(add_edge(path, found, cell.points[corner], cell.points[convex_next(&cell, corner)]));
        TRY(context_spend(caster->context, cell.count));
    }
    return TRIGON_OK;
}

/* Takes the region's found edges from *next on. */
static trigon_status add_found_edges(cell_path *path, region_hit *found, size_t *next) {
    const edge_search *search = &path->caster->search;
    const flat_index *index = found->index->view.index;
    for (; *next < search->found.count && search->found.items[*next].region <= found->region; ++*next) {
        const found_edge *edge = &search->found.items[*next];
        const trigon_point *ends = index->regions.points + edge->edge;
        uint32_t ring = 0;
        if (edge->region != found->region)
            continue;
        bool is_left = region_edge_side(index, edge, &ring) == ON_LEFT;
        TRY(add_edge(path, found, ends[!is_left], ends[is_left]));
    }
    return TRIGON_OK;
}

/* Only a ray meets a polygon without its cells. */
static trigon_status find_flanks(cell_path *path, size_t first, bool is_ray) {
    region_caster *caster = path->caster;
    const swept_index *searched = NULL;
    path->flanks.count = 0;
    for (size_t i = first, next = 0; i < caster->hits.count; i++) {
        region_hit *found = &caster->hits.items[i];
        if (found->hit.kind == APART || (found->hit.kind == OVERLAPPING && found->hit.time == 0))
            continue;
        if (is_ray && (!searched || found->index != searched)) {
            region_caster_aim(caster, searched = found->index);
            TRY(edge_search_segment(&caster->search, TRIGON_NONE, path->move));
            next = 0;
        }
        if (found->cells)
            TRY(add_cells(path, found));
        else if (is_ray)
            TRY(add_found_edges(path, found, &next));
    }
    return context_spend(caster->context, caster->hits.count - first + 8 * path->flanks.count);
}

static int compare_flanks(const void *left, const void *right) {
    const flank *a = left, *b = right;
    return (a->low > b->low) - (a->low < b->low);
}

/* `face` is the arm that the body comes upon first on the flank's side, or the heading if there is none. */
static void stop_at(const cell_path *path, const flank *closing, trigon_point face) {
    pair_hit *hit = &closing->found->hit;
    double time = time_at(path, closing->low);
    if (hit->kind == OVERLAPPING && hit->time <= time)
        return;
    trigon_point origin = {0, 0}, normal = point_along(origin, point_left(face), closing->is_left ? 1 : -1);
    if (point_equal(face, path->heading))
        normal = point_minus(origin, face);
    *hit = (pair_hit){OVERLAPPING, time, .contact = {0, normal, closing->point, true},
                      .closest = {closing->point, closing->point}};
}

/* Takes the flanks that begin at one place. `reaches` are where those before end, on the right and left. */
static void pass_place(const cell_path *path, const flank *first, const flank *end, double reaches[2]) {
    double place = first->low, start = place_of(path, path->rear);
    bool was_closed[2] = {reaches[0] >= place, reaches[1] >= place};
    trigon_point faces[2] = {path->heading, path->heading};
    for (const flank *each = first; each < end; each++) {
        if (each->high > start)
            reaches[each->is_left] = greater(reaches[each->is_left], each->high);
        if (!point_equal(each->arm, (trigon_point){0, 0}) &&
            point_dot(point_minus(each->arm, faces[each->is_left]), path->heading) < 0)
            faces[each->is_left] = each->arm;
    }
    for (const flank *each = first; each < end && lesser(reaches[0], reaches[1]) >= place; each++)
        if (each->high > start && (was_closed[!each->is_left] || !was_closed[each->is_left]))
            stop_at(path, each, faces[each->is_left]);
}

static void close_seams(cell_path *path) {
    flank *flanks = path->flanks.items;
    double reaches[2] = {-INFINITY, -INFINITY};
    if (path->flanks.count > 1)
        qsort(flanks, path->flanks.count, sizeof *flanks, compare_flanks);
    for (size_t first = 0, end = 0; first < path->flanks.count; first = end) {
        while (end < path->flanks.count && flanks[end].low == flanks[first].low)
            end++;
        pass_place(path, flanks + first, flanks + end, reaches);
    }
}

trigon_status seams_stop_body(region_caster *caster, const moving_body *body, size_t first) {
    const placed_body *placed = body->placed;
    SCOPED_BY(path_free) cell_path path = {caster, .move = pair_move_of(body)};
    trigon_point step = line_vector(path.move);
    if (placed->radius > 0 || !placed->shape->has_thin_cells || point_equal(path.move.from, path.move.to))
        return TRIGON_OK;
    path.heading = point_direction(step);
    path.axis = fabs(step.x) > fabs(step.y) ? (trigon_point){copysign(1, step.x), 0}
                                            : (trigon_point){0, copysign(1, step.y)};
    encounter_start(&caster->room.passing, placed, path.move);
    for (uint32_t index = 0; index < placed->shape->cell_count; index++) {
        convex_cell cell = body_cell(placed, index);
        trigon_point one = cell.points[0], other = cell.points[cell.count - 1];
        if (cell.count > 2 || cell.boundary_only || cross_sign(path.move.from, path.move.to, one, other) != 0)
            continue;
        bool leads = place_of(&path, one) > place_of(&path, other);
        path.front = leads ? one : other;
        path.rear = leads ? other : one;
        path.box = box_widen(box_of_segment(path.rear, point_along(path.front, step, 1)),
                             caster->room.passing.margin);
        TRY(find_flanks(&path, first, placed->shape->point_count == 1));
        close_seams(&path);
    }
    return TRIGON_OK;
}
