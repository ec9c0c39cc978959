#include "core/locate/validity.h"
#include "core/base/warnings.h"
#include "core/exact/predicates.h"
#include "core/locate/batch.h"
#include "core/locate/contact.h"
#include "core/space/box_tree.h"

#include <string.h>

enum {
    /* The limit of the quick tests, at which they have cost about as much as noding would. */
    QUICK_STEPS = 4096,
    QUICK_STEPS_A_POINT = 256
};

static contact_search search_for(const trigon_regions *regions, const outline_set *set,
                                 uint32_t first_polygon, uint32_t end_polygon) {
    size_t points = polygon_start(regions, end_polygon) - polygon_start(regions, first_polygon);
    return (contact_search){set, 0, QUICK_STEPS + QUICK_STEPS_A_POINT * points, {NAN, NAN}};
}

static void count_warnings(const validity_report *report, uint32_t region, size_t count) {
    if (report->warning_counts)
        __atomic_fetch_add(&report->warning_counts[region], (uint32_t)count, __ATOMIC_RELAXED);
}

static void warn_if_placed(validity_report *report, trigon_warning_kind kind, uint32_t region,
                           trigon_point at) {
    if (isnan(at.x))
        return;
    warnings_add(&report->warnings, kind, region, at);
    count_warnings(report, region, 1);
}

/* By Euler's formula, n + 2h - 2 for n edges that have length and h holes. Sets *all_long to whether the
 * polygon has rings, and each has three such edges. */
static size_t clean_triangles(const trigon_regions *regions, uint32_t polygon, bool *all_long) {
    size_t sum = 0;
    *all_long = regions->polygon_starts[polygon] < regions->polygon_starts[polygon + 1];
    for (uint32_t ring = regions->polygon_starts[polygon]; ring < regions->polygon_starts[polygon + 1];
         ring++) {
        size_t edges = 0;
        for (size_t i = regions->ring_starts[ring]; i + 1 < regions->ring_starts[ring + 1]; i++)
            edges += (regions->points[i].x != regions->points[i + 1].x) |
                     (regions->points[i].y != regions->points[i + 1].y);
        *all_long &= edges >= 3;
        sum += edges >= 3 ? edges + 2 : 0;
    }
    return sum ? sum - 4 : 0;
}

/* For rings that do not meet: whether each hole is inside the shell and inside no other hole. It is enough
 * that each hole lies within an odd number of other rings. Then only the shell is outermost, and no ring can
 * be two deep. */
static bool holes_are_nested(contact_search *search, const trigon_regions *regions, uint32_t polygon) {
    for (uint32_t ring = regions->polygon_starts[polygon] + 1; ring < regions->polygon_starts[polygon + 1];
         ring++) {
        trigon_point rightmost = regions->points[regions->ring_starts[ring]];
        for (uint32_t i = regions->ring_starts[ring]; i < regions->ring_starts[ring + 1]; i++)
            rightmost = regions->points[i].x > rightmost.x ? regions->points[i] : rightmost;
        if (search->steps > search->step_limit ||
            outline_side_without(search->set, polygon, ring, rightmost, &search->steps) != SIDE_INSIDE)
            return false;
    }
    return true;
}

/* The ring turns its own way at its lowest point. */
bool ring_is_counter_clockwise(const trigon_point *points, size_t count) {
    size_t lowest = 0, last = count - 1;
    for (size_t i = 1; i < last; i++)
        lowest = point_before(points[i], points[lowest]) ? i : lowest;
    size_t before = lowest, after = lowest;
    while (point_equal(points[before], points[lowest]))
        before = (before ? before : last) - 1;
    while (point_equal(points[after], points[lowest]))
        after++;
    return orientation(points[before], points[lowest], points[after]) > 0;
}

static void set_ring_sides(const trigon_regions *regions, const outline_set *set, uint32_t polygon) {
    uint32_t shell = regions->polygon_starts[polygon];
    for (uint32_t ring = shell; ring < regions->polygon_starts[polygon + 1]; ring++) {
        const uint32_t *starts = regions->ring_starts + ring;
        bool is_left =
            ring_is_counter_clockwise(regions->points + starts[0], starts[1] - starts[0]) == (ring == shell);
        set->ring_sides[ring] = is_left ? ON_LEFT : ON_RIGHT;
    }
}

trigon_status validity_check_polygon(trigon_context *context, const trigon_regions *regions,
                                     const outline_set *set, uint32_t polygon, arrangement *scratch,
                                     validity_report *report) {
    contact_search search = search_for(regions, set, polygon, polygon + 1);
    bool all_long = false, finished = false;
    size_t triangles = clean_triangles(regions, polygon, &all_long);
    bool clean =
        all_long && contact_none_within(&search, polygon) && holes_are_nested(&search, regions, polygon);
    TRY(context_spend(context, search.steps));
    if (clean) {
        set_ring_sides(regions, set, polygon);
        report->triangles += triangles;
        return TRIGON_OK;
    }
    const uint32_t range[2] = {polygon, polygon + 1}, region = set->regions[polygon];
    trigon_regions alone = {regions->points, regions->ring_starts, regions->polygon_starts, range, 1};
    trigon_warnings found;
    found.count = 0;
    TRY(arrangement_attempt(context, scratch, &alone, region, &found, &finished));
    if (!finished) {
        report->triangles += triangles;
        warn_if_placed(report, TRIGON_SELF_INTERSECTION, region,
                       isnan(search.fault.x) ? scratch->crossing : search.fault);
        return TRIGON_OK;
    }
    for (size_t i = 0; i < scratch->mesh.triangles.count; i++)
        report->triangles += triangle_is_inside(&scratch->mesh.triangles.items[i]);
    warnings_append(&report->warnings, &found);
    count_warnings(report, region, found.count);
    return TRIGON_OK;
}

/* Whether a ring of `polygon` starts in or on `other`. If strictly inside, that is the search's fault. */
static bool has_ring_in(contact_search *search, uint32_t polygon, uint32_t other) {
    const outline_set *set = search->set;
    outline_cursor cursor;
    outline_search(&cursor, set, polygon, outline_box(set, other));
    polygon_side side = SIDE_OUTSIDE;
    for (const outline_chain *chain = NULL; side == SIDE_OUTSIDE && (chain = outline_next_chain(&cursor));) {
        if (search->steps > search->step_limit)
            return true;
        if (chain->first == set->ring_starts[chain->ring])
            side = outline_side(set, other, set->points[chain->first], &search->steps);
        if (side == SIDE_INSIDE)
            search->fault = set->points[chain->first];
    }
    search->steps += cursor.steps;
    return side != SIDE_OUTSIDE;
}

typedef struct {
    contact_search search;
    uint32_t first, count; /* of a region's polygons */
    bool *suspects;
} suspect_search;

/* Flags each polygon that may share area with another, unless the search passes its limit. */
static trigon_status find_suspects(trigon_context *context, void *data, size_t index) {
    (void)index;
    suspect_search *job = data;
    contact_search *search = &job->search;
    uint32_t first = job->first, count = job->count;
    bool *suspects = job->suspects;
    SCOPED trigon_box *boxes = NULL;
    SCOPED index_vector near = {0};
    SCOPED_BY(box_tree_free) box_tree tree = {0};
    TRY(ALLOCATE(context, &boxes, count));
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = outline_box(search->set, first + i);
    TRY(box_tree_build(context, boxes, count, &tree));
    for (uint32_t i = 0; i < count && search->steps <= search->step_limit; i++) {
        size_t before = search->steps;
        TRY(box_tree_find(context, &tree, boxes[i], &near));
        search->steps += near.count;
        for (size_t k = 0; k < near.count && search->steps <= search->step_limit; k++) {
            uint32_t j = near.items[k], one = first + i, other = first + j;
            if (j > i && !(suspects[i] && suspects[j]) &&
                (!contact_none_between(search, one, other) || has_ring_in(search, one, other) ||
                 has_ring_in(search, other, one)))
                suspects[i] = suspects[j] = true;
        }
        TRY(context_spend(context, search->steps - before));
    }
    return TRIGON_OK;
}

typedef struct {
    point_vector points;
    index_vector ring_starts, polygon_starts;
} polygon_list;

static void polygon_list_free(polygon_list *list) {
    VECTOR_FREE(&list->points);
    VECTOR_FREE(&list->ring_starts);
    VECTOR_FREE(&list->polygon_starts);
}

static trigon_status polygon_list_add(trigon_context *context, polygon_list *list,
                                      const trigon_regions *regions, uint32_t polygon) {
    uint32_t start = polygon_start(regions, polygon), count = polygon_start(regions, polygon + 1) - start;
    uint32_t base = (uint32_t)list->points.count;
    TRY(VECTOR_RESIZE(context, &list->points, (size_t)base + count));
    memcpy(list->points.items + base, regions->points + start, count * sizeof *regions->points);
    TRY(VECTOR_PUSH(context, &list->polygon_starts, (uint32_t)list->ring_starts.count));
    for (uint32_t ring = regions->polygon_starts[polygon]; ring < regions->polygon_starts[polygon + 1];
         ring++)
        TRY(VECTOR_PUSH(context, &list->ring_starts, regions->ring_starts[ring] - start + base));
    return TRIGON_OK;
}

trigon_status validity_check_region(trigon_context *context, const trigon_regions *regions,
                                    const outline_set *set, uint32_t region, arrangement *scratch,
                                    validity_report *report) {
    uint32_t first = regions->region_starts[region], count = regions->region_starts[region + 1] - first;
    SCOPED bool *suspects = NULL;
    SCOPED_BY(polygon_list_free) polygon_list list = {0};
    TRY(ALLOCATE_ZEROED(context, &suspects, count));
    suspect_search job = {search_for(regions, set, first, first + count), first, count, suspects};
    bool finished = false;
    TRY(context_attempt(context, job.search.step_limit, find_suspects, &job, &finished));
    bool all_suspect = !finished || job.search.steps > job.search.step_limit;
    for (uint32_t i = 0; i < count; i++)
        if (all_suspect || suspects[i]) {
            const uint32_t *rings = regions->polygon_starts + first + i;
            memset(set->ring_sides + rings[0], 0, rings[1] - rings[0]);
            TRY(polygon_list_add(context, &list, regions, first + i));
        }
    const uint32_t range[2] = {0, (uint32_t)list.polygon_starts.count};
    if (range[1] == 0)
        return TRIGON_OK;
    TRY(VECTOR_PUSH(context, &list.polygon_starts, (uint32_t)list.ring_starts.count));
    TRY(VECTOR_PUSH(context, &list.ring_starts, (uint32_t)list.points.count));
    trigon_regions polygons = {list.points.items, list.ring_starts.items, list.polygon_starts.items, range,
                               1};
    trigon_warnings unused;
    unused.count = 0;
    TRY(arrangement_attempt(context, scratch, &polygons, region, &unused, &finished));
    warn_if_placed(report, TRIGON_OVERLAPPING_PARTS, region,
                   finished || !isnan(scratch->overlap.x) ? scratch->overlap : job.search.fault);
    return TRIGON_OK;
}
