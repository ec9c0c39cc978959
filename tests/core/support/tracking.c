#include "tests/core/support/tracking.h"
#include "tests/core/support/rational.h"

#include <criterion/criterion.h>

#define PROBES 64
#define TIME_SLACK 1e-9

static void check_alternation(const trigon_track_result *whole) {
    enum {
        OUT,
        IN,
        DWELT
    } stages[TRACKING_MOST_REGIONS] = {0};
    size_t open = 0;
    for (size_t i = 0; i < whole->event_count; i++) {
        const trigon_event *event = &whole->events[i];
        cr_assert(i == 0 || event[-1].fix.time <= event->fix.time);
        cr_assert((stages[event->region] == OUT) == (event->type == TRIGON_EVENT_ENTER));
        cr_assert(stages[event->region] != DWELT || event->type == TRIGON_EVENT_EXIT);
        stages[event->region] = event->type == TRIGON_EVENT_ENTER  ? IN
                                : event->type == TRIGON_EVENT_EXIT ? OUT
                                                                   : DWELT;
        open += event->type == TRIGON_EVENT_ENTER;
        open -= event->type == TRIGON_EVENT_EXIT;
    }
    cr_assert(open == whole->state.visit_count);
}

static bool is_visiting(const trigon_track_result *whole, uint32_t region, double time) {
    bool is_in = false;
    for (size_t i = 0; i < whole->event_count; i++) {
        const trigon_event *event = &whole->events[i];
        if (event->region == region && event->type == TRIGON_EVENT_ENTER &&
            event->fix.time <= time + TIME_SLACK)
            is_in = true;
        if (event->region == region && event->type == TRIGON_EVENT_EXIT &&
            event->fix.time < time - TIME_SLACK)
            is_in = false;
    }
    return is_in;
}

/* Such a ring holds its point for the oracle, and nothing for a track. */
static bool is_collapsed_ring(const trigon_regions *regions, uint32_t region, trigon_point at) {
    for (uint32_t ring = regions->polygon_starts[regions->region_starts[region]];
         ring < regions->polygon_starts[regions->region_starts[region + 1]]; ring++) {
        uint32_t next = regions->ring_starts[ring], end = regions->ring_starts[ring + 1];
        while (next < end && regions->points[next].x == at.x && regions->points[next].y == at.y)
            next++;
        if (next == end && end > regions->ring_starts[ring])
            return true;
    }
    return false;
}

static void check_leg(const trigon_regions *regions, const trigon_track_result *whole, trigon_fix from,
                      trigon_fix to, bool has_margin) {
    for (int probe = 0; probe <= PROBES; probe++) {
        double share = (double)probe / PROBES, time = from.time + share * (to.time - from.time);
        trigon_point at = {from.at.x + share * (to.at.x - from.at.x),
                           from.at.y + share * (to.at.y - from.at.y)};
        for (uint32_t region = 0; region < regions->region_count; region++) {
            bool holds = rational_locate(regions, region, at) != RATIONAL_OUTSIDE;
            cr_assert(holds == is_visiting(whole, region, time) || (has_margin && !holds) ||
                      is_collapsed_ring(regions, region, at));
        }
    }
}

static void check_state(const trigon_regions *regions, const trigon_track_state *state, bool has_margin) {
    size_t next = 0;
    for (uint32_t region = 0; region < regions->region_count; region++) {
        bool holds = rational_locate(regions, region, state->fix.at) != RATIONAL_OUTSIDE;
        bool is_open = next < state->visit_count && state->visits[next].region == region;
        cr_assert(holds == is_open || (has_margin && is_open) ||
                  is_collapsed_ring(regions, region, state->fix.at));
        next += is_open;
    }
    cr_assert(next == state->visit_count);
}

static bool events_equal(trigon_event a, trigon_event b) {
    return a.type == b.type && a.region == b.region && a.fix.time == b.fix.time && a.fix.at.x == b.fix.at.x &&
           a.fix.at.y == b.fix.at.y;
}

size_t tracking_check(trigon_context *context, const trigon_index *index, const shapes *set,
                      trigon_track_options options, const trigon_fix *fixes, size_t count, bool on_lattice) {
    trigon_regions regions = shapes_view(set);
    trigon_track_result whole, last = {0}, part;
    double seconds[TRACKING_MOST_REGIONS] = {0}, lengths[TRACKING_MOST_REGIONS] = {0};
    cr_assert(regions.region_count <= TRACKING_MOST_REGIONS);
    cr_assert(trigon_track(context, index, options, NULL, fixes, count, &whole) == TRIGON_OK);
    check_alternation(&whole);
    size_t seen = 0;
    for (size_t i = 0; i < count; i++, last = part) {
        cr_assert(trigon_track(context, index, options, &last.state, &fixes[i], 1, &part) == TRIGON_OK);
        trigon_track_result_free(&last);
        check_state(&regions, &part.state, options.margin > 0);
        for (size_t event = 0; event < part.event_count; event++, seen++)
            cr_assert(seen < whole.event_count && events_equal(part.events[event], whole.events[seen]));
        for (size_t total = 0; total < part.total_count; total++) {
            seconds[part.totals[total].region] += part.totals[total].seconds;
            lengths[part.totals[total].region] += part.totals[total].length;
        }
        if (on_lattice && i > 0 && fixes[i].time - fixes[i - 1].time <= options.max_gap)
            check_leg(&regions, &whole, fixes[i - 1], fixes[i], options.margin > 0);
    }
    cr_assert(seen == whole.event_count);
    for (size_t i = 0; i < whole.total_count; i++) {
        trigon_track_total total = whole.totals[i];
        cr_assert(fabs(seconds[total.region] - total.seconds) <= TIME_SLACK);
        cr_assert(fabs(lengths[total.region] - total.length) <= 1e-12 * total.length);
    }
    trigon_track_result_free(&last);
    trigon_track_result_free(&whole);
    return seen;
}
