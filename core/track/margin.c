/* The points within a margin of an edge form a capsule, which a line meets in one range. Metres are measured
 * in the plane that is tangent to the earth at the track, a short piece of the leg at a time. */
#include "core/track/margin.h"
#include "core/track/rims.h"

#include <stdlib.h>

#define PIECE_METRES 250
#define MOST_PIECES 65536
#define NO_RANGE ((share_range){INFINITY, -INFINITY})

/* What a step of 1 along each axis is in the margin's unit. */
typedef struct {
    trigon_point x, y;
} local_scale;

static trigon_point scale_step(local_scale scale, trigon_point step) {
    return (trigon_point){scale.x.x * step.x + scale.y.x * step.y, scale.x.y * step.x + scale.y.y * step.y};
}

static earth_vector chord_on_map(const ground_place *from, trigon_point step) {
    ground_place to;
    ground_place_of(from->map, point_along(from->point, step, 1), &to);
    earth_vector a = from->earth.position, b = to.earth.position;
    return (earth_vector){b.x - a.x, b.y - a.y, b.z - a.z};
}

/* It has a NaN for a point that is off the map. */
static local_scale scale_at(const margin_search *search, trigon_point point) {
    if (!search->in_metres)
        return (local_scale){{1, 0}, {0, 1}};
    if (!search->fences->ground) {
        double cosine = cos(point.y * RADIANS), flatness = 1 - ECCENTRICITY_SQUARED * (1 - cosine * cosine);
        double degree = EQUATOR_RADIUS * RADIANS / sqrt(flatness);
        return (local_scale){{degree * cosine, 0}, {0, degree * (1 - ECCENTRICITY_SQUARED) / flatness}};
    }
    ground_place place;
    double step = 1e-2 + 1e-7 * (fabs(point.x) + fabs(point.y));
    ground_place_of(search->fences->ground, point, &place);
    earth_vector x = chord_on_map(&place, (trigon_point){step, 0});
    earth_vector y = chord_on_map(&place, (trigon_point){0, step});
    double east = sqrt(x.x * x.x + x.y * x.y + x.z * x.z), skew = (x.x * y.x + x.y * y.y + x.z * y.z) / east;
    double north = sqrt(y.x * y.x + y.y * y.y + y.z * y.z - skew * skew);
    return (local_scale){{east / step, 0}, {skew / step, north / step}};
}

static share_range range_hull(share_range a, share_range b) {
    return b.low > b.high ? a : (share_range){lesser(a.low, b.low), greater(a.high, b.high)};
}

/* The shares s for which s x rate is from `low` to `high`. */
static share_range range_between(double rate, double low, double high) {
    if (rate == 0)
        return low <= 0 && high >= 0 ? (share_range){-INFINITY, INFINITY} : NO_RANGE;
    return rate > 0 ? (share_range){low / rate, high / rate} : (share_range){high / rate, low / rate};
}

/* In these two, the leg runs from the origin to `step`. */
static share_range range_near_point(trigon_point step, trigon_point point, double margin) {
    double squared = point_dot(step, step), cross = point_cross(step, point);
    if (squared == 0)
        return range_between(0, point_length(point) - margin, 0);
    double room = margin * margin * squared - cross * cross, ahead = point_dot(step, point);
    return room >= 0 ? range_between(squared, ahead - sqrt(room), ahead + sqrt(room)) : NO_RANGE;
}

static share_range range_near_edge(trigon_point step, trigon_point a, trigon_point b, double margin) {
    share_range ends = range_hull(range_near_point(step, a, margin), range_near_point(step, b, margin));
    trigon_point edge = point_minus(b, a);
    double width = margin * point_length(edge), side = point_cross(edge, a);
    share_range along = range_between(point_dot(edge, step), point_dot(edge, a), point_dot(edge, b));
    share_range across = range_between(point_cross(edge, step), side - width, side + width);
    share_range beside = {greater(along.low, across.low), lesser(along.high, across.high)};
    return width > 0 ? range_hull(ends, beside) : ends;
}

static trigon_status add_ranges(margin_search *search, const outline_set *set, uint32_t polygon,
                                local_scale scale, trigon_segment piece, trigon_box box) {
    trigon_point step = scale_step(scale, point_minus(piece.to, piece.from));
    outline_cursor cursor;
    outline_search(&cursor, set, polygon, box);
    for (const outline_chain *chain = NULL; !search->is_covered && (chain = outline_next_chain(&cursor));)
        for (uint32_t edge = chain->first; edge < chain->last; edge++) {
            trigon_point a = set->points[edge], b = set->points[edge + 1];
            if (!boxes_meet(box, box_of_segment(a, b)))
                continue;
            share_range range =
                range_near_edge(step, scale_step(scale, point_minus(a, piece.from)),
                                scale_step(scale, point_minus(b, piece.from)), search->margin);
            search->is_covered |= range.low <= 0 && range.high >= 1;
            if (range.low <= range.high && range.high >= 0 && range.low <= 1)
                TRY(VECTOR_PUSH(search->context, &search->ranges, range));
        }
    return context_spend(search->context, CHAIN_EDGES * cursor.steps);
}

/* Lists the ranges of a piece that are near each of the fence's edges. */
static trigon_status find_ranges(margin_search *search, uint32_t fence, local_scale scale,
                                 trigon_segment piece) {
    const fence_source *source = fences_source(search->fences, fence);
    const flat_index *index = source->view.index;
    const uint32_t *polygons = index->regions.region_starts + (fence - source->first);
    double reach = 1.001 * search->margin / fabs(point_cross(scale.x, scale.y));
    trigon_point spread = {reach * point_length(scale.y), reach * point_length(scale.x)};
    search->ranges.count = 0;
    search->is_covered = false;
    for (int turns = -search->wraps; turns <= search->wraps && !isnan(reach); turns++) {
        trigon_segment turned = {{piece.from.x + 360 * turns, piece.from.y},
                                 {piece.to.x + 360 * turns, piece.to.y}};
        trigon_box box = box_of_segment(turned.from, turned.to);
        box = (trigon_box){point_minus(box.min, spread), point_along(box.max, spread, 1)};
        for (uint32_t polygon = polygons[0]; polygon < polygons[1] && !search->is_covered; polygon++)
            if (index->outlines.polygons[polygon].chain_count &&
                boxes_meet(box, outline_box(&index->outlines, polygon)))
                TRY(add_ranges(search, &index->outlines, polygon, scale, turned, box));
    }
    return context_spend(search->context, 16 + (polygons[1] - polygons[0]));
}

/* Its disc is NULL unless the fence is one. */
static widened_disc rim_of(const margin_search *search, uint32_t fence) {
    const fence_source *source = fences_source(search->fences, fence);
    const disc_index *discs = &source->view.index->discs;
    return (widened_disc){discs_find_region(discs->discs, discs->count, fence - source->first),
                          search->fences->ground, search->margin, search->in_metres};
}

trigon_status margin_holds(margin_search *search, uint32_t fence, trigon_point point, bool *holds) {
    const fence_source *source = fences_source(search->fences, fence);
    widened_disc rim = rim_of(search, fence);
    *holds = mask_admits(source->view.mask, fence - source->first);
    if (!*holds || rim.disc) {
        *holds = *holds && rim_holds(&rim, point);
        return TRIGON_OK;
    }
    TRY(find_ranges(search, fence, scale_at(search, point), (trigon_segment){point, point}));
    *holds = search->ranges.count > 0;
    return TRIGON_OK;
}

static int compare_ranges(const void *left, const void *right) {
    const share_range *a = left, *b = right;
    return (a->low > b->low) - (a->low < b->low);
}

/* How far from 0 the ranges cover without a break. */
static double covered_share(share_range *ranges, size_t count) {
    double covered = 0;
    if (count > 1)
        qsort(ranges, count, sizeof *ranges, compare_ranges);
    for (size_t i = 0; i < count && ranges[i].low <= covered; i++)
        covered = greater(covered, ranges[i].high);
    return covered;
}

trigon_status margin_reach(margin_search *search, uint32_t fence, trigon_segment leg, double first,
                           double last, double *reach) {
    widened_disc rim = rim_of(search, fence);
    *reach = rim.disc ? rim_reach(&rim, leg, first, last) : first;
    while (!rim.disc && *reach < last) {
        trigon_point from = leg_place_at(leg, *reach).at;
        local_scale scale = scale_at(search, from);
        double metres =
            search->in_metres ? point_length(scale_step(scale, point_minus(leg.to, leg.from))) : 0;
        double end =
            metres > 0 ? lesser(last, *reach + greater(PIECE_METRES / metres, 1.0 / MOST_PIECES)) : last;
        TRY(find_ranges(search, fence, scale, (trigon_segment){from, leg_place_at(leg, end).at}));
        double covered = covered_share(search->ranges.items, search->ranges.count);
        *reach = covered < 1 ? lesser(end, *reach + covered * (end - *reach)) : end;
        if (covered < 1)
            break;
    }
    return TRIGON_OK;
}
