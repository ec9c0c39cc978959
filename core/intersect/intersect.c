#include "core/intersect/intersect.h"
#include "core/discs/query.h"
#include "core/intersect/clip.h"
#include "core/intersect/measure.h"

#include <stdlib.h>

enum {
    /* So many features have a point located at once. */
    BATCH = 256,
    PREFETCHED_POINTS = 12
};

/* The regions that hold the first point of each of a batch's features, in one view. */
typedef struct {
    trigon_matches matches;
    size_t view;
} located_batch;

/* A run of stretches, or the whole feature if it has none. */
typedef struct {
    uint32_t region;
    size_t first, count;
} overlap_run;

typedef struct {
    trigon_context *context;
    const intersect_job *job;
    prepared_feature feature, rim;
    const region_disc *disc; /* if the feature is one */
    stretch_finder finder;
    edge_search search;
    stretch_vector own, found, gathered;
    VECTOR(overlap_run) runs;
    VECTOR(located_batch) located;
    index_vector discs;
    measuring_frame frame;
    clip_builder clipper;
    VECTOR(trigon_overlap) overlaps;
    trigon_warnings *warnings;
    bool tries_shortcut;
} intersector;

static void forget_batch(intersector *state) {
    while (state->located.count > 0)
        trigon_matches_free(&state->located.items[--state->located.count].matches);
}

static void intersector_free(intersector *state) {
    forget_batch(state);
    feature_free(&state->feature);
    feature_free(&state->rim);
    stretch_finder_free(&state->finder);
    edge_search_free(&state->search);
    clip_free(&state->clipper);
    VECTOR_FREE(&state->own);
    VECTOR_FREE(&state->found);
    VECTOR_FREE(&state->gathered);
    VECTOR_FREE(&state->runs);
    VECTOR_FREE(&state->located);
    VECTOR_FREE(&state->discs);
    VECTOR_FREE(&state->overlaps);
}

/* Whether any region's boundary comes into a box. The rim of a disc that holds the feature is left out. */
static trigon_status layer_meets(void *data, trigon_box box, bool *is_met) {
    intersector *state = data;
    *is_met = false;
    for (size_t i = 0; i < state->job->view_count && !*is_met; i++) {
        index_view view = state->search.view = state->job->views[i].view;
        TRY(edge_search_box(&state->search, box, is_met));
        TRY(discs_find_in_box(state->context, view, box, &state->discs));
        for (size_t k = 0; k < state->discs.count && !*is_met; k++) {
            const region_disc *disc = &view.index->discs.discs[state->discs.items[k]];
            *is_met = disc->radius > 0 && !rim_holds_disc(disc, state->disc) &&
                      rim_side_of_box(disc, state->job->maps, box) == SIDE_BOUNDARY;
        }
    }
    return TRIGON_OK;
}

static trigon_status feature_meets(void *data, trigon_box box, bool *is_met) {
    intersector *state = data;
    state->search.view = (index_view){.index = &state->feature.index};
    return edge_search_box(&state->search, box, is_met);
}

static trigon_status add_chains(intersector *state, const trigon_point *points, const uint32_t *starts,
                                const uint32_t range[2], bool are_rings) {
    for (uint32_t chain = range[0]; chain < range[1]; chain++) {
        uint32_t count = starts[chain + 1] - starts[chain];
        const trigon_point *first = count ? points + starts[chain] : NULL;
        TRY(coordinates_check(state->context, first, count));
        TRY(feature_add_chain(state->context, &state->feature, first, count, are_rings));
    }
    return TRIGON_OK;
}

static trigon_status prepare_feature(intersector *state, uint32_t number) {
    trigon_context *context = state->context;
    const intersect_job *job = state->job;
    const trigon_regions *regions = &job->features.regions;
    prepared_feature *feature = &state->feature;
    state->disc = job->disc_count ? discs_find_region(job->discs, job->disc_count, number) : NULL;
    TRY(feature_begin(context, feature));
    if (state->disc)
        TRY(rim_add(context, state->disc, job->maps, job->globe, (rim_neighbour){layer_meets, state},
                    feature));
    else if (regions->region_starts)
        for (uint32_t polygon = regions->region_starts[number]; polygon < regions->region_starts[number + 1];
             polygon++) {
            TRY(add_chains(state, regions->points, regions->ring_starts, regions->polygon_starts + polygon,
                           true));
            TRY(feature_end_polygon(context, feature));
        }
    point_span paths = path_points(&job->features, number);
    bool wraps = job->wraps || (state->disc && state->disc->in_metres && !job->maps.to_degrees);
    trigon_box box = wraps ? box_union(feature->box, box_of_points(paths.points, paths.count)) : BOX_EMPTY;
    bool is_cut = wraps && (box.min.x < job->globe.min.x || box.max.x > job->globe.max.x);
    TRY(feature_end_area(context, feature, is_cut ? &job->globe : NULL));
    if (paths.count > 0 && !state->disc)
        TRY(add_chains(state, job->features.path_points, job->features.path_starts,
                       job->features.feature_paths + number, false));
    TRY(feature_end(context, feature));
    trigon_warnings unwanted;
    unwanted.count = 0;
    return feature_examine(context, feature, number, &state->clipper.arrangement,
                           state->disc ? &unwanted : state->warnings);
}

static trigon_status add_whole(intersector *state, uint32_t region) {
    return VECTOR_PUSH(state->context, &state->runs, (overlap_run){region, 0, 0});
}

static trigon_status find_in_disc(intersector *state, const region_disc *disc, uint32_t region) {
    trigon_context *context = state->context;
    polygon_side side = rim_holds_disc(disc, state->disc)
                            ? SIDE_INSIDE
                            : rim_side_of_box(disc, state->job->maps, state->feature.box);
    if (side != SIDE_BOUNDARY)
        return side == SIDE_INSIDE ? add_whole(state, region) : TRIGON_OK;
    prepared_feature *rim = &state->rim;
    TRY(feature_index(context, &state->feature));
    TRY(feature_begin(context, rim));
    TRY(rim_add(context, disc, state->job->maps, state->feature.box, (rim_neighbour){feature_meets, state},
                rim));
    TRY(feature_end_area(context, rim, NULL));
    TRY(feature_end(context, rim));
    TRY(feature_index(context, rim));
    return stretches_of_overlaps(&state->finder, (index_view){.index = &rim->index}, region, &state->found);
}

/* `located` is NULL if no point of the batch is in the view's box. */
static trigon_status find_in_view(intersector *state, const numbered_view *numbered,
                                  const trigon_matches *located, size_t place) {
    index_view view = state->search.view = numbered->view;
    bool is_met = false;
    TRY(edge_search_box(&state->search, state->feature.box, &is_met));
    if (is_met || state->disc)
        TRY(stretches_of_overlaps(&state->finder, view, numbered->first_region, &state->found));
    else if (located)
        for (size_t at = located->starts[place]; at < located->starts[place + 1]; at++)
            TRY(add_whole(state, numbered->first_region + located->regions[at]));
    if (view.index->discs.count == 0)
        return TRIGON_OK;
    TRY(discs_find_in_box(state->context, view, state->feature.box, &state->discs));
    for (size_t i = 0; i < state->discs.count; i++) {
        const region_disc *disc = &view.index->discs.discs[state->discs.items[i]];
        if (disc->radius > 0)
            TRY(find_in_disc(state, disc, numbered->first_region + disc->region));
    }
    return TRIGON_OK;
}

static int compare_runs(const void *left, const void *right) {
    const overlap_run *one = left, *other = right;
    if (one->region != other->region)
        return one->region < other->region ? -1 : 1;
    return (one->first > other->first) - (one->first < other->first);
}

/* The sort is stable, so paths keep their order and a whole feature sums to the very same area. */
static trigon_status sort_runs(intersector *state) {
    const stretch *found = state->found.items;
    for (size_t first = 0, end = 0; first < state->found.count; first = end) {
        while (end < state->found.count && found[end].region == found[first].region)
            end++;
        TRY(VECTOR_PUSH(state->context, &state->runs,
                        (overlap_run){found[first].region, first, end - first}));
    }
    if (state->runs.count > 1)
        qsort(state->runs.items, state->runs.count, sizeof *state->runs.items, compare_runs);
    return context_spend(state->context, 8 * state->runs.count);
}

static inline trigon_status push_overlap(intersector *state, trigon_overlap overlap) {
    size_t limit = state->job->options.overlap_limit;
    if (limit && state->overlaps.count == limit)
        return CONTEXT_FAIL(state->context, TRIGON_TOO_LARGE, "there are more than %zu pairs", limit);
    return VECTOR_PUSH(state->context, &state->overlaps, overlap);
}

/* `stretches` may be the feature's own. */
static trigon_status add_overlap(intersector *state, trigon_overlap overlap, measures whole,
                                 const stretch_vector *stretches) {
    trigon_intersect_options options = state->job->options;
    measures part = whole;
    if (stretches != &state->own)
        TRY(measure_stretches(state->context, &state->frame, stretches->items, stretches->count, &part));
    overlap.area = isnan(whole.area) ? NAN : isnan(part.area) ? 0 : lesser(part.area, whole.area);
    overlap.length = isnan(whole.length) ? NAN : isnan(part.length) ? 0 : lesser(part.length, whole.length);
    double size = isnan(whole.area) ? whole.length : whole.area;
    overlap.share = size > 0 ? (isnan(whole.area) ? overlap.length : overlap.area) / size : 1;
    TRY(push_overlap(state, overlap));
    bool is_simple = stretches == &state->own && state->feature.simple_side;
    return options.clip ? clip_add(&state->clipper, stretches->items, stretches->count, is_simple)
                        : TRIGON_OK;
}

static trigon_status add_overlaps(intersector *state, uint32_t number) {
    measures whole;
    TRY(measure_stretches(state->context, &state->frame, state->own.items, state->own.count, &whole));
    for (const overlap_run *run = state->runs.items, *end = run + state->runs.count; run < end;) {
        uint32_t region = run->region;
        state->gathered.count = 0;
        for (; run < end && run->region == region; run++)
            if (run->count > 0)
                TRY(VECTOR_APPEND(state->context, &state->gathered, state->found.items + run->first,
                                  run->count));
        TRY(add_overlap(state, (trigon_overlap){.feature = number, .region = region}, whole,
                        state->gathered.count ? &state->gathered : &state->own));
    }
    return TRIGON_OK;
}

/* The usual parcel is one star-shaped ring whose box meets no edge, and is answered without being prepared.
 */
static trigon_status try_shortcut(intersector *state, uint32_t number, bool *is_answered) {
    const intersect_job *job = state->job;
    const trigon_regions *regions = &job->features.regions;
    const uint32_t *polygons = regions->region_starts + number;
    if (regions->polygon_starts[polygons[1]] - regions->polygon_starts[polygons[0]] != 1 ||
        polygons[1] - polygons[0] != 1 || path_points(&job->features, number).count > 0)
        return TRIGON_OK;
    point_span ring = ring_points(regions, number);
    if (number + BATCH < regions->region_count) {
        /* The next batch's points are then in the cache when it is located. */
        point_span later = ring_points(regions, number + BATCH);
        for (size_t i = 0; i < later.count && i < PREFETCHED_POINTS; i += 4)
            __builtin_prefetch(later.points + i);
    }
    trigon_box box;
    double area = star_area(ring.points, ring.count, &box);
    if (area == 0 || (job->wraps && (box.min.x < job->globe.min.x || box.max.x > job->globe.max.x)))
        return TRIGON_OK;
    bool is_met = false;
    for (size_t view = 0; view < job->view_count && !is_met; view++) {
        state->search.view = job->views[view].view;
        TRY(edge_search_box(&state->search, box, &is_met));
    }
    if (is_met)
        return TRIGON_OK;
    for (const located_batch *batch = state->located.items;
         batch < state->located.items + state->located.count; batch++)
        for (size_t at = batch->matches.starts[number % BATCH];
             at < batch->matches.starts[number % BATCH + 1]; at++)
            TRY(push_overlap(
                state,
                (trigon_overlap){number, job->views[batch->view].first_region + batch->matches.regions[at],
                                 area, NAN, 1}));
    *is_answered = true;
    return context_spend(state->context, 2 * ring.count + job->view_count / 4);
}

static bool allows_shortcut(const intersect_job *job) {
    for (size_t view = 0; view < job->view_count; view++)
        if (job->views[view].view.index->discs.count > 0)
            return false;
    return job->features.regions.region_starts && !job->options.clip && !job->options.metres;
}

static trigon_status intersect_feature(intersector *state, uint32_t number) {
    const intersect_job *job = state->job;
    bool is_answered = false;
    if (state->tries_shortcut)
        TRY(try_shortcut(state, number, &is_answered));
    if (is_answered)
        return TRIGON_OK;
    TRY(prepare_feature(state, number));
    state->own.count = state->found.count = state->runs.count = 0;
    TRY(stretches_of_feature(&state->finder, &state->own));
    if (job->has_no_size)
        job->has_no_size[number] = state->own.count == 0;
    if (state->own.count == 0)
        return TRIGON_OK;
    TRY(measure_frame(state->context, state->feature.box, &state->frame));
    for (size_t view = 0, next = 0; view < job->view_count; view++) {
        const flat_index *index = job->views[view].view.index;
        bool is_located = next < state->located.count && state->located.items[next].view == view;
        if (boxes_meet(index->box, state->feature.box) || index->discs.count > 0)
            TRY(find_in_view(state, &job->views[view],
                             is_located ? &state->located.items[next].matches : NULL, number % BATCH));
        next += is_located;
    }
    TRY(sort_runs(state));
    TRY(context_spend(state->context, 8 + job->view_count / 4));
    return state->runs.count ? add_overlaps(state, number) : TRIGON_OK;
}

/* A feature whose box meets no edge lies wholly in the regions that hold any one of its points. */
static trigon_status locate_batch(intersector *state, size_t first, size_t count) {
    const intersect_job *job = state->job;
    trigon_point points[BATCH];
    trigon_box box = BOX_EMPTY;
    for (size_t i = 0; i < count; i++) {
        point_span span = ring_points(&job->features.regions, first + i);
        span = span.count ? span : path_points(&job->features, first + i);
        bool is_usable = span.count && point_in_range(*span.points);
        points[i] = is_usable ? point_flush(*span.points) : (trigon_point){NAN, NAN};
        box = is_usable ? box_add(box, points[i]) : box;
    }
    forget_batch(state);
    TRY(VECTOR_RESERVE(state->context, &state->located, job->view_count));
    for (size_t view = 0; view < job->view_count; view++) {
        index_view polygons = job->views[view].view;
        if (!boxes_meet(box, polygons.index->box))
            continue;
        flat_index without_discs = *polygons.index;
        without_discs.discs = (disc_index){0};
        polygons.index = &without_discs;
        bool unwanted[BATCH];
        located_batch *located = &state->located.items[state->located.count++];
        located->view = view;
        located->matches = (trigon_matches){0};
        TRY(index_locate_all(state->context, polygons, (trigon_locate_options){0}, points, count, SIZE_MAX,
                             &located->matches, unwanted));
    }
    return TRIGON_OK;
}

trigon_status index_intersect(trigon_context *context, const intersect_job *job, trigon_overlaps *overlaps) {
    *overlaps = (trigon_overlaps){0};
    size_t count = job->features.regions.region_count;
    TRY(context_check(context));
    if (count > INDEX_MAX_ITEMS)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "there may be at most %u features", INDEX_MAX_ITEMS);
    trigon_warnings warnings = {0};
    SCOPED_BY(intersector_free)
    intersector state = {context,
                         job,
                         .search.context = context,
                         .frame = {.metres = job->options.metres, .ground = job->maps.to_degrees},
                         .clipper = {.context = context, .output = job->output},
                         .warnings = &warnings};
    state.tries_shortcut = allows_shortcut(job);
    state.finder = stretch_finder_make(context, &state.feature, job->options.exclude_boundary);
    for (uint32_t number = 0; number < count; number++) {
        if (number % BATCH == 0)
            TRY(locate_batch(&state, number, count - number < BATCH ? count - number : BATCH));
        trigon_status status = intersect_feature(&state, number);
        if (status != TRIGON_OK) {
            context->error.region = number;
            return status;
        }
    }
    *overlaps =
        (trigon_overlaps){state.overlaps.count, TAKE(state.overlaps.items),
                          clip_take(&state.clipper, job->options.clip ? state.overlaps.count : 0), warnings};
    return TRIGON_OK;
}

trigon_status trigon_intersect(trigon_context *context, const trigon_index *index,
                               const trigon_features *features, trigon_intersect_options options,
                               trigon_overlaps *overlaps) {
    numbered_view view = {index_view_of(index), 0};
    return index_intersect(context, &(intersect_job){&view, 1, *features, .options = options}, overlaps);
}

void trigon_overlaps_free(trigon_overlaps *overlaps) {
    const trigon_features *clipped = &overlaps->clipped;
    const void *blocks[] = {overlaps->items,
                            clipped->regions.points,
                            clipped->regions.ring_starts,
                            clipped->regions.polygon_starts,
                            clipped->regions.region_starts,
                            clipped->path_points,
                            clipped->path_starts,
                            clipped->feature_paths};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        trigon_memory_free((void *)blocks[i]);
    *overlaps = (trigon_overlaps){0};
}
