/* Which regions of an index each body meets. A cell meets a polygon if it meets one of the polygon's edges,
 * as they were given, or else lies wholly inside. */
#include "core/collide/body.h"
#include "core/discs/query.h"

#include <string.h>

enum {
    BODIES_A_TASK = 64
};

typedef struct {
    index_view view;
    const trigon_body *bodies;
    size_t count, match_limit;
    size_t *starts;             /* item i + 1 counts the matches of body i, until they are summed */
    VECTOR(index_vector) found; /* by each task */
    _Atomic size_t total;
} region_job;

static void job_free(region_job *job) {
    for (size_t i = 0; i < job->found.count; i++)
        VECTOR_FREE(&job->found.items[i]);
    VECTOR_FREE(&job->found);
    trigon_memory_free(job->starts);
}

static bool meets_chain(const convex_cell *cell, trigon_box box, const trigon_point *points,
                        outline_chain chain) {
    static const bool closed[2] = {false, false};
    for (const trigon_point *ends = points + chain.first; ends < points + chain.last; ends++) {
        convex_cell edge = {ends, closed, ends[0].x == ends[1].x && ends[0].y == ends[1].y ? 1 : 2, true, 0};
        if (boxes_meet(box, box_of_segment(ends[0], ends[1])) && convex_relate(&edge, cell) != APART)
            return true;
    }
    return false;
}

static trigon_status meets_polygon(trigon_context *context, const outline_set *outlines, uint32_t polygon,
                                   const placed_body *body, index_vector *cells, bool *meets) {
    *meets = false;
    TRY(body_find_cells(context, body, outlines->boxes[outlines->polygons[polygon].first_box], cells));
    for (size_t i = 0; i < cells->count && !*meets; i++) {
        convex_cell cell = body_cell(body, cells->items[i]);
        outline_cursor cursor;
        outline_search(&cursor, outlines, polygon, body->boxes[cells->items[i]]);
        *meets = outline_side(outlines, polygon, cell.points[0], &cursor.steps) != SIDE_OUTSIDE;
        for (const outline_chain *chain = NULL; !*meets && (chain = outline_next_chain(&cursor));) {
            *meets = meets_chain(&cell, cursor.box, outlines->points, *chain);
            TRY(context_spend(context, CHAIN_EDGES * (size_t)cell.count));
        }
        TRY(context_spend(context, cursor.steps));
    }
    return TRIGON_OK;
}

static trigon_status match_body(trigon_context *context, index_view view, const placed_body *body,
                                cell_lists *lists, index_vector *found) {
    const flat_index *index = view.index;
    index_vector *polygons = &lists->of_a;
    TRY(box_tree_find(context, &index->polygon_tree, body->box, polygons));
    index_vector_sort(polygons);
    uint32_t latest = TRIGON_NONE;
    for (size_t i = 0; i < polygons->count; i++) {
        uint32_t region = index->outlines.regions[polygons->items[i]];
        bool meets = false;
        if (region != latest && mask_admits(view.mask, region))
            TRY(meets_polygon(context, &index->outlines, polygons->items[i], body, &lists->of_b, &meets));
        if (meets)
            TRY(VECTOR_PUSH(context, found, latest = region));
    }
    return TRIGON_OK;
}

static trigon_status match_some(trigon_context *context, void *data, size_t task) {
    region_job *job = data;
    index_vector *found = &job->found.items[task];
    SCOPED_BY(cell_lists_free) cell_lists lists = {0};
    for (size_t i = task * BODIES_A_TASK; i < (task + 1) * BODIES_A_TASK && i < job->count; i++) {
        SCOPED_BY(placed_body_free) placed_body body = {0};
        size_t before = found->count;
        TRY(body_place_numbered(context, job->bodies, i, &body));
        TRY(match_body(context, job->view, &body, &lists, found));
        size_t added = job->starts[i + 1] = found->count - before;
        if (atomic_fetch_add(&job->total, added) + added > job->match_limit)
            return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "there are more than %zu matches",
                                job->match_limit);
    }
    return TRIGON_OK;
}

trigon_status index_collide_regions(trigon_context *context, index_view view, const trigon_body *bodies,
                                    size_t count, size_t match_limit, trigon_matches *matches) {
    *matches = (trigon_matches){0};
    SCOPED_BY(job_free) region_job job = {view, bodies, count, .match_limit = match_limit};
    size_t tasks = (count + BODIES_A_TASK - 1) / BODIES_A_TASK;
    TRY(ALLOCATE_ZEROED(context, &job.starts, count + 1));
    TRY(ALLOCATE_ZEROED(context, &job.found.items, tasks));
    job.found.count = tasks;
    TRY(context_parallel(context, tasks, match_some, &job));
    for (size_t i = 0; i < count; i++)
        job.starts[i + 1] += job.starts[i];
    TRY(ALLOCATE(context, &matches->regions, job.starts[count]));
    for (size_t task = 0; task < tasks; task++)
        if (job.found.items[task].count > 0)
            memcpy(matches->regions + job.starts[task * BODIES_A_TASK], job.found.items[task].items,
                   job.found.items[task].count * sizeof *matches->regions);
    matches->starts = TAKE(job.starts);
    return view.index->discs.count ? discs_collide(context, view, bodies, count, match_limit, matches)
                                   : TRIGON_OK;
}

trigon_status trigon_collide_regions(trigon_context *context, const trigon_index *index,
                                     const trigon_body *bodies, size_t count, size_t match_limit,
                                     trigon_matches *matches) {
    return index_collide_regions(context, index_view_of(index), bodies, count, match_limit, matches);
}
