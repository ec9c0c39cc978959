#include "core/collide/region_cast.h"
#include "core/discs/query.h"
#include "core/exact/offset.h"

enum {
    /* A slanted move is searched in up to this many boxes. */
    MOST_STAGES = 64
};

void region_caster_free(region_caster *caster) {
    pair_room_free(&caster->room);
    edge_search_free(&caster->search);
    VECTOR_FREE(&caster->hits);
    VECTOR_FREE(&caster->discs);
}

void region_caster_aim(region_caster *caster, const swept_index *index) {
    caster->index = index;
    caster->search.view = index->view;
}

/* Finds the edges that the body may come within a distance of. */
static trigon_status find_edges(region_caster *caster, const moving_body *body, double distance) {
    encounter *passing = &caster->room.passing;
    encounter_start(passing, body->placed, pair_move_of(body));
    trigon_box box = encounter_box(passing, 0, 0, distance), boxes[MOST_STAGES];
    double size =
        taxicab_length(point_minus(box.max, box.min)) + 1 / caster->index->view.index->edges.frame.scale;
    size_t stages = 1 + (size_t)greater(0, lesser(lesser(fabs(passing->step.x), fabs(passing->step.y)) / size,
                                                  MOST_STAGES - 1));
    for (size_t i = 0; i < stages; i++)
        boxes[i] =
            encounter_box(passing, (double)i / (double)stages, (double)(i + 1) / (double)stages, distance);
    return edge_search_boxes(&caster->search, boxes, stages);
}

/* Casts or measures the found edges of one region, from *next on, and appends the hit. An open cell that
 * reaches an edge of a clear ring is in the region's interior, since that lies along the whole edge. */
static trigon_status pass_edges(region_caster *caster, bool measures, size_t *next) {
    static const bool closed[2] = {false, false};
    const flat_index *index = caster->index->view.index;
    const found_edge *found = caster->search.found.items;
    encounter *passing = &caster->room.passing;
    uint32_t region = found[*next].region, ring = 0;
    bool is_clear = true;
    encounter_start(passing, passing->b, passing->move);
    for (; *next < caster->search.found.count && found[*next].region == region; ++*next) {
        const trigon_point *ends = index->regions.points + found[*next].edge;
        convex_cell edge = {ends, closed, point_equal(ends[0], ends[1]) ? 1 : 2, false, 0};
        trigon_box box = box_of_segment(ends[0], ends[1]);
        TRY(measures ? encounter_measure(passing, &edge, box) : encounter_cast(passing, &edge, box));
        is_clear &=
            passing->cells.count == 0 || measures || region_edge_side(index, &found[*next], &ring) != 0;
    }
    if (passing->kind == APART && passing->distance == 0)
        return TRIGON_OK;
    const placed_body *body = passing->b;
    bool has_lines = body->radius == 0 && body->shape->has_thin_cells;
    bool may_be_deep = passing->has_contacts && passing->kind == OVERLAPPING && passing->time == 0;
    bool needs_cells = !measures && (!is_clear || has_lines);
    for (size_t i = 0; may_be_deep && !needs_cells && i < passing->others.count; i++) {
        const cell_pair *pair = &passing->others.items[i];
        double time = 0;
        needs_cells =
            pair->time == 0 && convex_cast(&pair->a, &pair->b, (directed_line){0}, &time) == OVERLAPPING;
    }
    TRY(region_caster_add(caster, region, APART, needs_cells));
    return encounter_finish(passing, (trigon_point){0, 0}, &caster->hits.items[caster->hits.count - 1].hit);
}

/* Whether a cell starts inside a polygon, if none of the polygon's edges enters it. SIDE_BOUNDARY leaves that
 * in doubt. */
static polygon_side cell_side(const outline_set *outlines, uint32_t polygon, const convex_cell *cell,
                              size_t *steps) {
    polygon_side side = SIDE_BOUNDARY;
    for (uint32_t i = 0; i < cell->count && side == SIDE_BOUNDARY; i++)
        side = outline_side(outlines, polygon, cell->points[i], steps);
    return side == SIDE_INSIDE && cell->boundary_only ? SIDE_BOUNDARY : side;
}

/* The same for any cell of the body, and the polygons of one region from *next on. */
static trigon_status region_side(region_caster *caster, const placed_body *body, size_t *next,
                                 polygon_side *side) {
    const outline_set *outlines = &caster->index->view.index->outlines;
    const index_vector *polygons = &caster->search.polygons;
    index_vector *cells = &caster->room.push.lists.of_a;
    uint32_t region = outlines->regions[polygons->items[*next]];
    for (; *next < polygons->count && outlines->regions[polygons->items[*next]] == region; ++*next) {
        uint32_t polygon = polygons->items[*next];
        TRY(body_find_cells(caster->context, body, outline_box(outlines, polygon), cells));
        for (size_t i = 0; i < cells->count && *side != SIDE_INSIDE; i++) {
            convex_cell cell = body_cell(body, cells->items[i]);
            size_t steps = 0;
            polygon_side found = cell_side(outlines, polygon, &cell, &steps);
            *side = found > *side ? found : *side;
            TRY(context_spend(caster->context, steps));
        }
    }
    return TRIGON_OK;
}

static uint32_t region_of_edge(const region_caster *caster, size_t edge) {
    return edge < caster->search.found.count ? caster->search.found.items[edge].region : TRIGON_NONE;
}

static void skip_edges(const region_caster *caster, uint32_t region, size_t *edge) {
    while (region_of_edge(caster, *edge) == region)
        ++*edge;
}

trigon_status region_cast_body(region_caster *caster, const moving_body *body) {
    const uint32_t *regions = caster->index->view.index->outlines.regions;
    index_vector *polygons = &caster->search.polygons;
    TRY(find_edges(caster, body, 0));
    TRY(edge_search_polygons(&caster->search, TRIGON_NONE, body->placed->box, NULL));
    index_vector_sort(polygons);
    for (size_t edge = 0, polygon = 0; edge < caster->search.found.count || polygon < polygons->count;) {
        uint32_t region = polygon < polygons->count ? regions[polygons->items[polygon]] : TRIGON_NONE;
        polygon_side side = SIDE_OUTSIDE;
        if (region <= region_of_edge(caster, edge))
            TRY(region_side(caster, body->placed, &polygon, &side));
        else
            region = region_of_edge(caster, edge);
        if (side != SIDE_OUTSIDE) {
            TRY(region_caster_add(caster, region, OVERLAPPING,
                                  side == SIDE_BOUNDARY || caster->room.passing.has_contacts));
            skip_edges(caster, region, &edge);
        } else if (region_of_edge(caster, edge) == region) {
            TRY(pass_edges(caster, false, &edge));
        }
    }
    return TRIGON_OK;
}

static trigon_status add_near_misses(region_caster *caster, const moving_body *body, size_t first) {
    TRY(find_edges(caster, body, caster->room.passing.within));
    for (size_t edge = 0, met = first, end = caster->hits.count; edge < caster->search.found.count;) {
        uint32_t region = region_of_edge(caster, edge);
        while (met < end && caster->hits.items[met].region < region)
            met++;
        if (met < end && caster->hits.items[met].region == region)
            skip_edges(caster, region, &edge);
        else
            TRY(pass_edges(caster, true, &edge));
    }
    return TRIGON_OK;
}

static trigon_status add_discs(region_caster *caster, const moving_body *body) {
    encounter *passing = &caster->room.passing;
    index_view view = caster->index->view;
    encounter_start(passing, body->placed, pair_move_of(body));
    bool is_ray = point_equal(body->placed->box.min, body->placed->box.max) && body->placed->radius == 0 &&
                  body->placed->shape->point_count == 1 && passing->within == 0;
    TRY(is_ray ? discs_find_along(caster->context, view, passing->move.from, passing->move.to, &caster->discs)
               : discs_find_in_box(caster->context, view, encounter_box(passing, 0, 1, passing->within),
                                   &caster->discs));
    for (size_t i = 0; i < caster->discs.count; i++) {
        const region_disc *disc = &view.index->discs.discs[caster->discs.items[i]];
        SCOPED_BY(placed_body_free) placed_body placed = {0};
        moving_body round = {.given = {.centre = disc->centre, .radius = disc->radius}, .placed = &placed};
        TRY(body_place(caster->context, &round.given, &placed));
        TRY(region_caster_add(caster, disc->region, APART, false));
        region_hit *found = &caster->hits.items[caster->hits.count - 1];
        found->is_disc = true;
        TRY(pair_sweep(&caster->room, &round, body, &found->hit));
        caster->hits.count -= !hit_is_listed(&found->hit);
    }
    return TRIGON_OK;
}

trigon_status region_cast_finish(region_caster *caster, const moving_body *body, size_t first) {
    const flat_index *index = caster->index->view.index;
    for (size_t i = first; i < caster->hits.count; i++) {
        region_hit *found = &caster->hits.items[i];
        moving_body region;
        if (!found->needs_cells)
            continue;
        TRY(region_shapes_find(caster->context, caster->shapes, index->regions, found->region,
                               caster->index->first_number + found->region, &region));
        found->cells = region.placed;
        TRY(pair_sweep(&caster->room, &region, body, &found->hit));
    }
    if (caster->room.passing.within > 0)
        TRY(add_near_misses(caster, body, first));
    return index->discs.count > 0 ? add_discs(caster, body) : TRIGON_OK;
}
