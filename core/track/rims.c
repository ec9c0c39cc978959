#include "core/track/rims.h"
#include "core/discs/query.h"
#include "core/space/geodesic.h"
#include "core/space/length.h"

/* Over this many metres a leg is so nearly straight on the ground that it comes near a place only once. */
#define PIECE_METRES 50000
#define GOLDEN_SHARE 0.3819660112501051

enum {
    MOST_PIECES = 1024,
    MOST_ROUNDS = 64,
    DISTANCE_STEPS = 20
};

static double metres_between(const ground_map *ground, trigon_point a, trigon_point b) {
    earth_place place = earth_place_of(degrees_of(ground, a));
    return geodesic_distance(&place, degrees_of(ground, b));
}

/* How far a point is beyond the margin: negative within it, and infinite if it is not on the earth. */
static double excess(const widened_disc *rim, trigon_point point) {
    const region_disc *disc = rim->disc;
    double flat = point_length(point_minus(point, disc->centre)), gap = flat - disc->radius;
    if (disc->in_metres) {
        trigon_point degrees = degrees_of(rim->ground, point);
        if (isnan(degrees.x))
            return INFINITY;
        earth_place place = earth_place_of(degrees);
        double metres = geodesic_distance(&place, disc->degrees);
        gap = metres - disc->radius - RIM_METRES;
        gap *= rim->in_metres || gap <= 0 ? 1 : flat / metres;
    } else if (rim->in_metres && gap > 0) {
        gap = metres_between(rim->ground, point, point_between(disc->centre, point, disc->radius / flat));
    }
    return isnan(gap) ? INFINITY : gap - rim->margin;
}

bool rim_holds(const widened_disc *rim, trigon_point point) {
    return excess(rim, point) <= 0;
}

typedef struct {
    double share, excess;
} probe;

static probe probe_at(const widened_disc *rim, trigon_segment leg, double share) {
    return (probe){share, excess(rim, leg_place_at(leg, share).at)};
}

/* The Illinois method, between a share within the rim and one beyond it. */
static double find_rim(const widened_disc *rim, trigon_segment leg, probe in, probe out) {
    for (int round = 0, last = 0; round < MOST_ROUNDS && fabs(out.share - in.share) > 1e-13; round++) {
        double part = out.excess < INFINITY ? in.excess / (in.excess - out.excess) : 0.5;
        probe next = probe_at(rim, leg, in.share + part * (out.share - in.share));
        if (rim->in_metres ? fabs(next.excess) < 1e-6 : next.excess == 0)
            return next.share;
        int side = next.excess <= 0 ? -1 : 1;
        *(side < 0 ? &in : &out) = next;
        (side < 0 ? &out : &in)->excess /= side == last ? 2 : 1;
        last = side;
    }
    return in.share;
}

double rim_reach(const widened_disc *rim, trigon_segment leg, double first, double last) {
    probe in = probe_at(rim, leg, first), out = probe_at(rim, leg, last);
    return in.excess > 0 ? first : out.excess <= 0 ? last : find_rim(rim, leg, in, out);
}

/* Golden-section search for a share within the rim, between two beyond it. `speed` bounds the metres in a
 * whole share, so the search ends once the rim is out of reach. */
static probe find_inside(const widened_disc *rim, trigon_segment leg, probe low, probe high, double speed) {
    if (low.excess + high.excess > speed * (high.share - low.share))
        return low;
    probe best = probe_at(rim, leg, low.share + GOLDEN_SHARE * (high.share - low.share));
    for (int round = 0;
         round < MOST_ROUNDS && best.excess > 0 && best.excess <= speed * (high.share - low.share); round++) {
        bool goes_up = high.share - best.share > best.share - low.share;
        probe *ahead = goes_up ? &high : &low, *behind = goes_up ? &low : &high;
        probe next = probe_at(rim, leg, best.share + GOLDEN_SHARE * (ahead->share - best.share));
        if (next.excess < best.excess) {
            *behind = best;
            best = next;
        } else {
            *ahead = next;
        }
    }
    return best;
}

static trigon_status add_on_earth(trigon_context *context, const widened_disc *rim, uint32_t fence,
                                  trigon_segment leg, passage_vector *passages) {
    double length =
        rim->ground ? ground_edge_length(rim->ground, leg.from, leg.to) : earth_edge_length(leg.from, leg.to);
    int pieces = (int)lesser(1 + length / PIECE_METRES, MOST_PIECES);
    probe low = probe_at(rim, leg, 0);
    for (int piece = 1; piece <= pieces; piece++) {
        probe high = probe_at(rim, leg, (double)piece / pieces);
        probe in = low.excess <= 0 ? low
                   : high.excess <= 0
                       ? high
                       : find_inside(rim, leg, low, high, isnan(length) ? INFINITY : 4 * length);
        if (in.excess <= 0) {
            double first = low.excess <= 0 ? low.share : find_rim(rim, leg, in, low);
            double last = high.excess <= 0 ? high.share : find_rim(rim, leg, in, high);
            TRY(VECTOR_PUSH(context, passages,
                            (passage){fence, piece == pieces && high.excess <= 0, leg_place_at(leg, first),
                                      leg_place_at(leg, greater(first, last))}));
        }
        low = high;
        TRY(context_spend(context, (size_t)4 * DISTANCE_STEPS));
    }
    return TRIGON_OK;
}

static trigon_status add_in_plane(trigon_context *context, const region_disc *disc, uint32_t fence,
                                  trigon_segment leg, passage_vector *passages) {
    bool holds_start = disc_side(disc, leg.from) != SIDE_OUTSIDE;
    bool holds_end = disc_side(disc, leg.to) != SIDE_OUTSIDE;
    trigon_point step = point_minus(leg.to, leg.from), offset = point_minus(disc->centre, leg.from);
    double squared = point_dot(step, step), cross = point_cross(step, offset);
    double middle = point_dot(step, offset) / squared,
           room = disc->radius * disc->radius * squared - cross * cross;
    if (!holds_start && !holds_end && (room < 0 || middle <= 0 || middle >= 1))
        return TRIGON_OK;
    double half = sqrt(greater(0, room)) / squared;
    double first = holds_start ? 0 : lesser(1, greater(0, middle - half));
    double last = holds_end ? 1 : lesser(1, greater(first, middle + half));
    return VECTOR_PUSH(context, passages,
                       (passage){fence, holds_end, leg_place_at(leg, first), leg_place_at(leg, last)});
}

trigon_status rims_add_passages(trigon_context *context, const fence_source *source, trigon_segment leg,
                                index_vector *near, passage_vector *passages) {
    TRY(discs_find_along(context, source->view, leg.from, leg.to, near));
    for (size_t i = 0; i < near->count; i++) {
        const region_disc *disc = &source->view.index->discs.discs[near->items[i]];
        widened_disc rim = {disc, source->view.ground, 0, true};
        TRY(disc->in_metres ? add_on_earth(context, &rim, source->first + disc->region, leg, passages)
                            : add_in_plane(context, disc, source->first + disc->region, leg, passages));
    }
    return context_spend(context, 4 * near->count);
}
