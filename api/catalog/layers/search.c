#include "api/catalog/layers/search.h"
#include "api/catalog/segments/triangles.h"
#include "api/formats/crs/converter.h"
#include "core/exact/coordinates.h"
#include "core/space/earth.h"
#include "core/space/plane.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    BLOCK = 1024
};

/* Covers the rounding of a distance to a box, and that of metres to the millimetre. */
#define REACH_SHARE (1 + 1e-9)
#define REACH_METRES 0.002

static index_view view_of(const live_segment *live, const cached_triangles *triangles) {
    return (index_view){&live->segment->index, triangles ? triangles->grid : NULL,
                        .mask = live->mask ? live->mask->words : NULL, .subset = live->subset};
}

#define SCOPED_TRIANGLES SCOPED_BY(triangles_release)

/* A segment's view, with the ground map that discs in metres need on a projected layer. */
typedef struct {
    crs_converter *converter;
    ground_map ground;
    index_view view;
} grounded_view;

static void grounded_view_free(grounded_view *opened) {
    converter_release(&opened->converter);
}

#define SCOPED_VIEW SCOPED_BY(grounded_view_free)

static trigon_status open_view(trigon_context *context, const region_layer *layer, const live_segment *live,
                               const cached_triangles *triangles, grounded_view *opened) {
    opened->view = view_of(live, triangles);
    if (live->segment->index.discs.count_in_metres == 0 || crs_kind_of(layer->crs) != CRS_PROJECTED)
        return TRIGON_OK;
    TRY(converter_acquire(context, layer->crs, &crs_wgs84, &opened->converter));
    opened->ground = converter_ground(opened->converter);
    opened->view.ground = &opened->ground;
    return TRIGON_OK;
}

/* Those of a block's points that go to one segment. */
typedef struct {
    trigon_point points[BLOCK];
    uint16_t places[BLOCK];
    size_t count;
} point_share;

static void share_in_extent(const live_segment *live, const trigon_point *points, size_t count,
                            point_share *share) {
    trigon_box extent = box_widen(live->segment->derived.totals.extent, TRIGON_MIN_MAGNITUDE);
    /* A disc in metres holds its places however their coordinates are written. */
    if (live->segment->index.discs.count_in_metres > 0)
        extent = box_widen(extent, INFINITY);
    size_t found = 0;
    for (size_t index = 0; index < count; index++) {
        share->places[found] = (uint16_t)index;
        found += box_holds(extent, points[index]);
    }
    for (size_t index = 0; index < found; index++)
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): set above, up to `found`
        share->points[index] = points[share->places[index]];
    share->count = found;
}

/* As the core does, since no segment may be asked about such a point. */
static trigon_status check_points(trigon_context *context, const trigon_point *points, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (!point_in_range(points[index]) && !isnan(points[index].x) && !isnan(points[index].y))
            return coordinates_refuse(context, index);
    return context_spend(context, count);
}

static trigon_status first_in_segment(trigon_context *context, const region_layer *layer,
                                      const live_segment *live, trigon_locate_options options,
                                      const trigon_point *points, size_t count, int32_t *regions,
                                      bool *on_boundary) {
    SCOPED_TRIANGLES cached_triangles *triangles = triangles_find(live->segment, count);
    SCOPED_VIEW grounded_view opened = {0};
    TRY(open_view(context, layer, live, triangles, &opened));
    return index_locate_first(context, opened.view, options, points, count, regions, on_boundary);
}

static bool comes_before(const region_layer *layer, int32_t handle, int32_t other) {
    return other < 0 || layer_key(layer, (uint32_t)handle) < layer_key(layer, (uint32_t)other);
}

static trigon_status first_in_block(trigon_context *context, const region_layer *layer,
                                    trigon_locate_options options, const trigon_point *points, size_t count,
                                    int32_t *handles, bool *on_boundary) {
    memset(handles, 0xFF, count * sizeof *handles);
    memset(on_boundary, 0, count);
    for (const live_segment *live = layer->segments; live < layer->segments + layer->segment_count; live++) {
        point_share share;
        int32_t regions[BLOCK];
        bool flags[BLOCK];
        share_in_extent(live, points, count, &share);
        if (share.count > 0)
            TRY(first_in_segment(context, layer, live, options, share.points, share.count, regions, flags));
        for (size_t index = 0; index < share.count; index++) {
            int32_t handle = (int32_t)live->first_handle + regions[index];
            if (regions[index] >= 0 && comes_before(layer, handle, handles[share.places[index]])) {
                handles[share.places[index]] = handle;
                on_boundary[share.places[index]] = flags[index];
            }
        }
    }
    return context_spend(context, layer->segment_count * count / 4);
}

trigon_status layer_locate_first(trigon_context *context, const region_layer *layer,
                                 trigon_locate_options options, const trigon_point *points, size_t count,
                                 int32_t *handles, bool *on_boundary) {
    if (layer->segment_count == 1)
        return first_in_segment(context, layer, layer->segments, options, points, count, handles,
                                on_boundary);
    TRY(check_points(context, points, count));
    for (size_t start = 0; start < count; start += BLOCK) {
        bool unwanted[BLOCK];
        TRY(first_in_block(context, layer, options, points + start, MIN(count - start, BLOCK),
                           handles + start, on_boundary ? on_boundary + start : unwanted));
    }
    return TRIGON_OK;
}

typedef struct {
    uint64_t key;
    uint32_t query, handle;
} segment_hit;

typedef VECTOR(segment_hit) hit_vector;

/* `places` is NULL, or says which query from `first` on each of the matches' is. */
static trigon_status add_hits(trigon_context *context, const live_segment *live,
                              const trigon_matches *matches, size_t count, size_t first,
                              const uint16_t *places, hit_vector *hits) {
    if (hits->count + matches->starts[count] > LIMIT_MATCHES)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "there are more than %d matches", LIMIT_MATCHES);
    TRY(VECTOR_RESERVE(context, hits, hits->count + matches->starts[count]));
    for (size_t query = 0; query < count; query++)
        for (size_t at = matches->starts[query]; at < matches->starts[query + 1]; at++)
            hits->items[hits->count++] =
                (segment_hit){live->segment->contents.keys.items[matches->regions[at]],
                              (uint32_t)(first + (places ? places[query] : query)),
                              live->first_handle + matches->regions[at]};
    return context_spend(context, count + matches->starts[count]);
}

static int compare_keys(const void *left, const void *right) {
    const segment_hit *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

/* A counting sort by query, and then a sort by key of each list that is not in order. */
static trigon_status join_hits(trigon_context *context, const hit_vector *hits, size_t count,
                               trigon_matches *matches) {
    SCOPED segment_hit *sorted = NULL;
    TRY(ALLOCATE(context, &sorted, hits->count));
    TRY(ALLOCATE_ZEROED(context, &matches->starts, count + 1));
    TRY(ALLOCATE(context, &matches->regions, hits->count));
    size_t *starts = matches->starts;
    for (size_t at = 0; at < hits->count; at++)
        starts[hits->items[at].query]++;
    for (size_t query = 0; query < count; query++)
        starts[query + 1] += starts[query];
    for (size_t at = hits->count; at-- > 0;)
        sorted[--starts[hits->items[at].query]] = hits->items[at];
    for (size_t query = 0; query < count; query++) {
        size_t at = starts[query] + 1, end = starts[query + 1];
        while (at < end && sorted[at - 1].key < sorted[at].key)
            at++;
        if (at < end)
            qsort(sorted + starts[query], end - starts[query], sizeof *sorted, compare_keys);
    }
    for (size_t at = 0; at < hits->count; at++)
        matches->regions[at] = sorted[at].handle;
    return context_spend(context, count + hits->count);
}

static trigon_status all_in_segment(trigon_context *context, const region_layer *layer,
                                    const live_segment *live, trigon_locate_options options,
                                    const trigon_point *points, size_t count, trigon_matches *matches,
                                    bool *on_boundary) {
    SCOPED_TRIANGLES cached_triangles *triangles = triangles_find(live->segment, count);
    SCOPED_VIEW grounded_view opened = {0};
    TRY(open_view(context, layer, live, triangles, &opened));
    return index_locate_all(context, opened.view, options, points, count, LIMIT_MATCHES, matches,
                            on_boundary);
}

trigon_status layer_locate_all(trigon_context *context, const region_layer *layer,
                               trigon_locate_options options, const trigon_point *points, size_t count,
                               trigon_matches *matches, bool *on_boundary) {
    if (layer->segment_count == 1)
        return all_in_segment(context, layer, layer->segments, options, points, count, matches, on_boundary);
    TRY(check_points(context, points, count));
    memset(on_boundary, 0, count);
    SCOPED hit_vector hits = {0};
    for (size_t start = 0; start < count; start += BLOCK)
        for (const live_segment *live = layer->segments; live < layer->segments + layer->segment_count;
             live++) {
            point_share share;
            bool flags[BLOCK];
            share_in_extent(live, points + start, MIN(count - start, BLOCK), &share);
            if (share.count == 0)
                continue;
            SCOPED_BY(trigon_matches_free) trigon_matches found = {0};
            TRY(all_in_segment(context, layer, live, options, share.points, share.count, &found, flags));
            TRY(add_hits(context, live, &found, share.count, start, share.places, &hits));
            for (size_t index = 0; index < share.count; index++)
                on_boundary[start + share.places[index]] |= flags[index];
        }
    return join_hits(context, &hits, count, matches);
}

static trigon_status collide_in_segment(trigon_context *context, const region_layer *layer,
                                        const live_segment *live, const trigon_body *bodies, size_t count,
                                        trigon_matches *matches) {
    SCOPED_VIEW grounded_view opened = {0};
    TRY(open_view(context, layer, live, NULL, &opened));
    return index_collide_regions(context, opened.view, bodies, count, LIMIT_MATCHES, matches);
}

trigon_status layer_collide(trigon_context *context, const region_layer *layer, const trigon_body *bodies,
                            size_t count, trigon_matches *matches) {
    if (layer->segment_count == 1)
        return collide_in_segment(context, layer, layer->segments, bodies, count, matches);
    SCOPED hit_vector hits = {0};
    for (const live_segment *live = layer->segments; live < layer->segments + layer->segment_count; live++) {
        SCOPED_BY(trigon_matches_free) trigon_matches found = {0};
        TRY(collide_in_segment(context, layer, live, bodies, count, &found));
        TRY(add_hits(context, live, &found, count, 0, NULL, &hits));
    }
    return join_hits(context, &hits, count, matches);
}

/* A block of points, with the nearest region of each so far. */
typedef struct {
    const region_layer *layer;
    trigon_nearest_options options;
    const trigon_point *points;
    size_t count;
    int32_t *handles;
    double *distances;
    const ground_map *ground;  /* or NULL */
    uint32_t firsts[BLOCK];    /* the segment that each point tries first */
    double map_reaches[BLOCK]; /* with a ground map, once the first has been tried */
} nearest_search;

static double plane_bound(trigon_box box, trigon_point point) {
    trigon_point nearest = {greater(box.min.x, lesser(point.x, box.max.x)),
                            greater(box.min.y, lesser(point.y, box.max.y))};
    return point_length(point_minus(nearest, point));
}

/* How far a segment may be from a point and still tie with its nearest region. */
static double reach_of(const nearest_search *search, size_t point) {
    if (search->handles[point] < 0)
        return search->options.limit;
    double slack = search->options.metres ? REACH_METRES : 0;
    return lesser(search->options.limit, search->distances[point] * REACH_SHARE + slack);
}

static bool is_in_reach(const nearest_search *search, size_t point, const layer_segment *segment) {
    trigon_box extent = segment->derived.totals.extent;
    trigon_point at = point_flush(search->points[point]);
    if (extent.min.x > extent.max.x || isnan(at.x) || isnan(at.y))
        return false;
    if (!search->options.metres)
        return plane_bound(extent, at) <= reach_of(search, point) * REACH_SHARE;
    if (search->ground)
        return segment->index.discs.count > 0 || plane_bound(extent, at) <= search->map_reaches[point];
    earth_place place = earth_place_of(at);
    return earth_box_bound(&place, extent) <= reach_of(search, point) + REACH_METRES;
}

/* It asks the segment even with no points, since that checks the options against it. */
static trigon_status try_segment(trigon_context *context, nearest_search *search, size_t segment,
                                 bool is_first) {
    const live_segment *live = &search->layer->segments[segment];
    trigon_nearest_options options = {.metres = search->options.metres};
    point_share share;
    share.count = 0;
    for (size_t point = 0; point < search->count; point++)
        if ((search->firsts[point] == segment) == is_first &&
            (is_first || is_in_reach(search, point, live->segment))) {
            options.limit = greater(options.limit, reach_of(search, point));
            share.points[share.count] = search->points[point];
            share.places[share.count++] = (uint16_t)point;
        }
    int32_t regions[BLOCK];
    double distances[BLOCK];
    index_view view = view_of(live, NULL);
    view.ground = search->ground;
    TRY(index_locate_nearest(context, view, options, share.points, share.count, regions, distances));
    for (size_t index = 0; index < share.count; index++) {
        size_t point = share.places[index];
        int32_t handle = (int32_t)live->first_handle + regions[index], best = search->handles[point];
        if (regions[index] >= 0 &&
            (best < 0 || distances[index] < search->distances[point] ||
             (distances[index] == search->distances[point] && comes_before(search->layer, handle, best)))) {
            search->handles[point] = handle;
            search->distances[point] = distances[index];
        }
    }
    return context_spend(context, search->count);
}

/* Each point tries the segment with the nearest box, and then only those that could do better. */
static trigon_status nearest_in_block(trigon_context *context, nearest_search *search) {
    const region_layer *layer = search->layer;
    for (size_t point = 0; point < search->count; point++) {
        double least = INFINITY;
        search->handles[point] = -1;
        search->distances[point] = NAN;
        search->firsts[point] = 0;
        for (uint32_t segment = 0; segment < layer->segment_count; segment++) {
            double bound =
                plane_bound(layer->segments[segment].segment->derived.totals.extent, search->points[point]);
            search->firsts[point] = bound < least ? segment : search->firsts[point];
            least = lesser(bound, least);
        }
    }
    for (size_t segment = 0; segment < layer->segment_count; segment++)
        TRY(try_segment(context, search, segment, true));
    for (size_t point = 0; search->ground && layer->segment_count > 1 && point < search->count; point++) {
        ground_place place;
        bool is_on_map = ground_place_of(search->ground, search->points[point], &place);
        search->map_reaches[point] = is_on_map ? ground_reach(&place, reach_of(search, point)) : -1;
    }
    for (size_t segment = 0; segment < layer->segment_count; segment++)
        TRY(try_segment(context, search, segment, false));
    return TRIGON_OK;
}

trigon_status layer_locate_nearest(trigon_context *context, const region_layer *layer,
                                   trigon_nearest_options options, const trigon_point *points, size_t count,
                                   int32_t *handles, double *distances) {
    SCOPED_CONVERTER crs_converter *converter = NULL;
    if (options.metres && crs_kind_of(layer->crs) == CRS_PROJECTED)
        TRY(converter_acquire(context, layer->crs, &crs_wgs84, &converter));
    ground_map ground = converter_ground(converter);
    if (layer->segment_count == 1 && !converter)
        return index_locate_nearest(context, view_of(layer->segments, NULL), options, points, count, handles,
                                    distances);
    TRY(check_points(context, points, count));
    size_t start = 0;
    do {
        nearest_search search = {layer,
                                 options,
                                 points + start,
                                 MIN(count - start, BLOCK),
                                 handles + start,
                                 distances + start,
                                 .ground = converter ? &ground : NULL};
        TRY(nearest_in_block(context, &search));
    } while ((start += BLOCK) < count);
    return TRIGON_OK;
}
