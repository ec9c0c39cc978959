#include "core/track/visits.h"
#include "core/space/length.h"

#include <stdlib.h>

void visit_log_free(visit_log *log) {
    VECTOR_FREE(&log->open);
    VECTOR_FREE(&log->next);
    VECTOR_FREE(&log->pending);
    VECTOR_FREE(&log->ended);
    VECTOR_FREE(&log->events);
    VECTOR_FREE(&log->totals);
    VECTOR_FREE(&log->visits);
    VECTOR_FREE(&log->margin.ranges);
}

trigon_status visits_begin(visit_log *log, const trigon_track_state *state) {
    log->margin = (margin_search){log->context,        log->fences,
                                  log->options.margin, log->options.margin_in_metres,
                                  log->options.wraps,  .ranges = log->margin.ranges};
    log->ended.count = log->events.count = log->totals.count = 0;
    TRY(VECTOR_RESIZE(log->context, &log->open, state->visit_count));
    for (size_t i = 0; i < state->visit_count; i++)
        log->open.items[i] = (open_visit){state->visits[i], .counted_from = state->fix.time};
    return TRIGON_OK;
}

/* One fence on one leg. */
typedef struct {
    visit_log *log;
    const track_leg *leg;
    trigon_segment line;
    open_visit visit;
    bool is_open, has_entered;
    leg_place since, last; /* where the open visit came onto this leg, and how far it is known to go */
} fence_walk;

static trigon_fix fix_at(const track_leg *leg, leg_place place) {
    double time = leg->from.time + place.share * (leg->to.time - leg->from.time);
    return (trigon_fix){place.at, place.share == 1 ? leg->to.time : lesser(time, leg->to.time)};
}

static trigon_status add_event(fence_walk *walk, trigon_event_type type, trigon_fix fix) {
    visit_log *log = walk->log;
    const trigon_visit *visit = &walk->visit.visit;
    if (log->events.count + log->pending.count >= log->options.event_limit)
        return CONTEXT_FAIL(log->context, TRIGON_TOO_LARGE, "a track has more than the limit of %zu events",
                            log->options.event_limit);
    return VECTOR_PUSH(log->context, &log->pending,
                       (ranked_event){{type, visit->region, fix},
                                      fences_key(log->fences, visit->region),
                                      (uint32_t)log->pending.count,
                                      walk->has_entered && visit->entered == fix.time});
}

static double length_between(const visit_log *log, trigon_point a, trigon_point b) {
    if (!log->options.lengths_in_metres)
        return point_length(point_minus(b, a));
    return log->fences->ground ? ground_edge_length(log->fences->ground, a, b) : earth_edge_length(a, b);
}

/* Takes the open visit as far as `last`, with its dwell if that falls due. */
static trigon_status stay(fence_walk *walk) {
    const track_leg *leg = walk->leg;
    open_visit *visit = &walk->visit;
    if (!leg->is_jump)
        visit->length += length_between(walk->log, walk->since.at, walk->last.at);
    if (visit->visit.has_dwelt || walk->log->options.dwell == INFINITY)
        return TRIGON_OK;
    trigon_fix first = fix_at(leg, walk->since), last = fix_at(leg, walk->last);
    double due = visit->visit.entered + walk->log->options.dwell;
    if (due > last.time)
        return TRIGON_OK;
    visit->visit.has_dwelt = true;
    if (due <= first.time || due == last.time)
        return add_event(walk, TRIGON_EVENT_DWELL, due == last.time ? last : first);
    double share = leg->is_jump ? 0 : (due - leg->from.time) / (leg->to.time - leg->from.time);
    return add_event(walk, TRIGON_EVENT_DWELL, (trigon_fix){leg_place_at(walk->line, share).at, due});
}

static trigon_status add_total(visit_log *log, const open_visit *visit, double time) {
    if (!visit->is_new && time == visit->counted_from && visit->length == 0)
        return TRIGON_OK;
    uint32_t fence = visit->visit.region;
    return VECTOR_PUSH(log->context, &log->ended,
                       (ranked_total){{fence, time - visit->counted_from, visit->length},
                                      fences_key(log->fences, fence),
                                      log->ended.count});
}

static trigon_status enter(fence_walk *walk, uint32_t fence, leg_place place) {
    trigon_fix fix = fix_at(walk->leg, place);
    walk->visit = (open_visit){{fence, false, fix.time}, .is_new = true, .counted_from = fix.time};
    walk->is_open = walk->has_entered = true;
    walk->since = place;
    return add_event(walk, TRIGON_EVENT_ENTER, fix);
}

static trigon_status leave(fence_walk *walk) {
    trigon_fix fix = fix_at(walk->leg, walk->last);
    walk->is_open = false;
    TRY(stay(walk));
    TRY(add_event(walk, TRIGON_EVENT_EXIT, fix));
    return add_total(walk->log, &walk->visit, fix.time);
}

/* Moves `last` on through the margin, at most to a share. */
static trigon_status drift(fence_walk *walk, double until) {
    double reach = walk->last.share;
    if (walk->leg->is_jump)
        reach = until;
    else if (walk->log->options.margin > 0 && reach < until)
        TRY(margin_reach(&walk->log->margin, walk->visit.visit.region, walk->line, reach, until, &reach));
    if (reach > walk->last.share)
        walk->last = leg_place_at(walk->line, reach);
    return TRIGON_OK;
}

/* A visit outlasts a leg only if the fence or its margin holds the fix. A later call asks the same of the
 * state's fix, so where a track is split makes no difference. */
static trigon_status end_leg(fence_walk *walk) {
    visit_log *log = walk->log;
    bool stays = walk->visit.is_inside;
    if (!stays) {
        TRY(drift(walk, 1));
        if (log->options.margin > 0 && walk->last.share == 1)
            TRY(margin_holds(&log->margin, walk->visit.visit.region, walk->line.to, &stays));
    }
    if (!stays)
        return leave(walk);
    walk->last = (leg_place){1, walk->line.to};
    TRY(stay(walk));
    return VECTOR_PUSH(log->context, &log->next, walk->visit);
}

/* `visit` is NULL unless one is open. */
static trigon_status walk_fence(visit_log *log, const track_leg *leg, const open_visit *visit,
                                const passage *passages, size_t count) {
    fence_walk walk = {log, leg, {leg->from.at, leg->to.at}, .is_open = visit != NULL};
    walk.since = walk.last = (leg_place){0, leg->from.at};
    if (visit)
        walk.visit = *visit;
    walk.visit.is_inside &= !leg->is_jump;
    for (const passage *next = passages; next < passages + count; next++) {
        if (walk.is_open)
            TRY(drift(&walk, next->first.share));
        if (walk.is_open && walk.last.share < next->first.share)
            TRY(leave(&walk));
        if (!walk.is_open)
            TRY(enter(&walk, next->fence, next->first));
        walk.last = next->last;
        walk.visit.is_inside = next->holds_end;
    }
    return end_leg(&walk);
}

static int compare_events(const void *left, const void *right) {
    const ranked_event *a = left, *b = right;
    if (a->event.fix.time != b->event.fix.time)
        return a->event.fix.time < b->event.fix.time ? -1 : 1;
    if (a->begins_now != b->begins_now)
        return a->begins_now ? 1 : -1;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

trigon_status visits_advance(visit_log *log, const track_leg *leg, const passage *passages, size_t count) {
    log->next.count = log->pending.count = 0;
    for (size_t visit = 0, first = 0; visit < log->open.count || first < count;) {
        uint32_t visited = visit < log->open.count ? log->open.items[visit].visit.region : TRIGON_NONE;
        uint32_t fence = first < count && passages[first].fence < visited ? passages[first].fence : visited;
        size_t end = first;
        while (end < count && passages[end].fence == fence)
            end++;
        TRY(walk_fence(log, leg, fence == visited ? &log->open.items[visit++] : NULL, passages + first,
                       end - first));
        first = end;
    }
    visit_vector before = log->open;
    log->open = log->next;
    log->next = before;
    if (log->pending.count > 1)
        qsort(log->pending.items, log->pending.count, sizeof *log->pending.items, compare_events);
    for (size_t i = 0; i < log->pending.count; i++)
        TRY(VECTOR_PUSH(log->context, &log->events, log->pending.items[i].event));
    return context_spend(log->context, 4 * (before.count + count));
}

static int compare_totals(const void *left, const void *right) {
    const ranked_total *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

trigon_status visits_finish(visit_log *log, double time) {
    TRY(VECTOR_RESIZE(log->context, &log->visits, log->open.count));
    for (size_t i = 0; i < log->open.count; i++) {
        log->visits.items[i] = log->open.items[i].visit;
        TRY(add_total(log, &log->open.items[i], time));
    }
    if (log->ended.count > 1)
        qsort(log->ended.items, log->ended.count, sizeof *log->ended.items, compare_totals);
    for (size_t i = 0; i < log->ended.count; i++) {
        const ranked_total *ended = &log->ended.items[i];
        if (i == 0 || ended->key != ended[-1].key)
            TRY(VECTOR_PUSH(log->context, &log->totals, (trigon_track_total){.region = ended->total.region}));
        log->totals.items[log->totals.count - 1].seconds += ended->total.seconds;
        log->totals.items[log->totals.count - 1].length += ended->total.length;
    }
    return context_spend(log->context, 4 * log->ended.count);
}
