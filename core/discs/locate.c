/* The discs that hold each point. */
#include "core/discs/query.h"
#include "core/exact/coordinates.h"

/* Covers the rounding of a squared chord. */
#define SLACK (1 + 0x1p-40)
/* So many of a leaf's balls are fetched at once, so that their cache misses overlap. */
#define PREFETCHED 24

/* One point's way through the candidates of one space. */
typedef struct {
    const uint32_t *next, *end;
    bool on_earth;
    earth_place place; /* in the plane, only its position is set */
} candidate_cursor;

static inline void begin(const index_view *view, trigon_point point, bool on_earth,
                         candidate_cursor *cursor) {
    const disc_index *index = &view->index->discs;
    cursor->next = cursor->end = NULL;
    if (index->count_in_metres == (on_earth ? 0 : index->count) || isnan(point.x) || isnan(point.y))
        return;
    point = on_earth ? degrees_of(view->ground, point) : point_flush(point);
    if (on_earth && fabs(point.x) > 180)
        point.x = remainder(point.x, 360);
    quadtree_cell leaf = quadtree_find(&index->cells[on_earth], point);
    cursor->next = index->cells[on_earth].lists + leaf.first;
    cursor->end = cursor->next + leaf.count;
    for (uint32_t i = 0; i < leaf.count && i < PREFETCHED; i++)
        __builtin_prefetch(&index->balls[cursor->next[i]]);
    cursor->on_earth = on_earth;
    cursor->place.position = (earth_vector){point.x, point.y, 0};
    if (on_earth && leaf.count > 0)
        cursor->place = earth_place_of(point);
}

/* The chord settles all but the points near the rim. A geodesic is no longer than the arc of that chord on
 * the smallest sphere, and asin(x) is at most x (1 + 0.6 x^2). */
static inline polygon_side side_of(const disc_index *index, const disc_ball *ball,
                                   const candidate_cursor *cursor) {
    earth_vector at = cursor->place.position;
    double square = ball_chord_squared(ball, at), rim = cursor->on_earth ? 2 * RIM_METRES : 0;
    double outer = ball->radius + rim, inner = greater(0, ball->radius - rim);
    if (square > outer * outer * SLACK)
        return SIDE_OUTSIDE;
    double stretch = cursor->on_earth ? SLACK + square * (0.15 / (LEAST_RADIUS * LEAST_RADIUS)) : SLACK;
    if (square * stretch * stretch < inner * inner)
        return SIDE_INSIDE;
    return cursor->on_earth ? disc_side_on_earth(&index->discs[ball->disc], &cursor->place)
                            : disc_side(&index->discs[ball->disc], (trigon_point){at.x, at.y});
}

/* The next region below `limit` that matches, or TRIGON_NONE. */
static inline uint32_t next_match(const index_view *view, candidate_cursor *cursor, bool exclude_boundary,
                                  uint32_t limit, bool *touching, size_t *steps) {
    const disc_index *index = &view->index->discs;
    while (cursor->next != cursor->end && index->balls[*cursor->next].region < limit) {
        const disc_ball *ball = &index->balls[*cursor->next++];
        ++*steps;
        polygon_side side =
            mask_admits(view->mask, ball->region) ? side_of(index, ball, cursor) : SIDE_OUTSIDE;
        if (side == SIDE_INSIDE || (side == SIDE_BOUNDARY && !exclude_boundary)) {
            *touching = side == SIDE_BOUNDARY;
            return ball->region;
        }
    }
    return TRIGON_NONE;
}

trigon_status discs_locate_first(trigon_context *context, index_view view, bool exclude_boundary,
                                 const trigon_point *points, size_t count, int32_t *regions,
                                 bool *on_boundary) {
    for (size_t i = 0; i < count; i++) {
        size_t steps = view.ground ? 16 : 4;
        for (int on_earth = 0; on_earth < 2; on_earth++) {
            candidate_cursor cursor;
            bool touching = false;
            begin(&view, points[i], on_earth, &cursor);
            uint32_t region =
                next_match(&view, &cursor, exclude_boundary, (uint32_t)regions[i], &touching, &steps);
            if (region == TRIGON_NONE)
                continue;
            regions[i] = (int32_t)region;
            if (on_boundary)
                on_boundary[i] = touching;
        }
        TRY(context_spend(context, steps));
    }
    return TRIGON_OK;
}

typedef struct {
    index_view view;
    bool exclude_boundary;
    const trigon_point *points;
    bool *on_boundary; /* or NULL */
} all_job;

static trigon_status match_point(trigon_context *context, void *data, size_t point, index_vector *regions) {
    const all_job *job = data;
    size_t steps = job->view.ground ? 16 : 4, in_plane = 0;
    for (int on_earth = 0; on_earth < 2; on_earth++) {
        candidate_cursor cursor;
        begin(&job->view, job->points[point], on_earth, &cursor);
        in_plane = regions->count;
        for (bool touching = false;;) {
            uint32_t region =
                next_match(&job->view, &cursor, job->exclude_boundary, TRIGON_NONE, &touching, &steps);
            if (region == TRIGON_NONE)
                break;
            TRY(VECTOR_PUSH(context, regions, region));
            if (job->on_boundary)
                job->on_boundary[point] |= touching;
        }
    }
    if (in_plane > 0 && regions->count > in_plane)
        index_vector_sort(regions);
    return context_spend(context, steps);
}

trigon_status discs_locate_all(trigon_context *context, index_view view, bool exclude_boundary,
                               const trigon_point *points, size_t count, size_t match_limit,
                               trigon_matches *matches, bool *on_boundary) {
    all_job job = {view, exclude_boundary, .points = points};
    job.on_boundary = on_boundary;
    return discs_add_matches(context, match_point, &job, count, match_limit, matches);
}
