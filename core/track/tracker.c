#include "core/track/tracker.h"
#include "core/track/rims.h"

#include <stdlib.h>

enum {
    BATCH_LEGS = 128,
    MOST_LEGS_A_FIX = 3
};

tracker tracker_open(trigon_context *context, const fence_set *fences, trigon_track_options options) {
    return (tracker){.log = {.context = context, .fences = fences, .options = options},
                     .finder.context = context};
}

static void forget_hits(tracker *follower) {
    for (size_t i = 0; i < follower->met.count; i++)
        trigon_edge_hits_free(&follower->met.items[i].hits);
    follower->met.count = 0;
}

void tracker_close(tracker *follower) {
    forget_hits(follower);
    visit_log_free(&follower->log);
    passage_finder_free(&follower->finder);
    VECTOR_FREE(&follower->sieve.near);
    VECTOR_FREE(&follower->order);
    VECTOR_FREE(&follower->legs);
    VECTOR_FREE(&follower->met);
}

static bool moves(const track_leg *leg) {
    return !leg->is_jump && !point_equal(leg->from.at, leg->to.at);
}

/* Asks each source that lies near the batch for the edges that its legs meet. */
static trigon_status find_hits(tracker *follower) {
    trigon_context *context = follower->log.context;
    const fence_set *fences = follower->log.fences;
    trigon_segment lines[BATCH_LEGS], kept[BATCH_LEGS];
    trigon_box box = BOX_EMPTY;
    for (size_t i = 0; i < follower->legs.count; i++) {
        const track_leg *leg = &follower->legs.items[i];
        lines[i] = (trigon_segment){moves(leg) ? leg->from.at : (trigon_point){NAN, NAN}, leg->to.at};
        box = moves(leg) ? box_union(box, box_of_segment(leg->from.at, leg->to.at)) : box;
    }
    forget_hits(follower);
    for (const fence_source *source = fences->sources; source < fences->sources + fences->count; source++) {
        bool is_near = boxes_meet(box, source->view.index->box);
        if (is_near || source->view.index->discs.count > 0)
            TRY(VECTOR_PUSH(context, &follower->met, (source_hits){.source = source}));
        if (!is_near)
            continue;
        TRY(sieve_legs(context, &follower->sieve, source->view, lines, follower->legs.count, kept));
        TRY(index_locate_edges(context, source->view, kept, follower->legs.count, SIZE_MAX,
                               &follower->met.items[follower->met.count - 1].hits));
    }
    return context_spend(context, fences->count + follower->legs.count * follower->met.count);
}

static trigon_status add_holders(tracker *follower, trigon_point point) {
    trigon_context *context = follower->log.context;
    const fence_set *fences = follower->log.fences;
    size_t steps = fences->count;
    for (const fence_source *source = fences->sources; source < fences->sources + fences->count; source++) {
        if (!box_holds(source->view.index->box, point) && source->view.index->discs.count == 0)
            continue;
        SCOPED_BY(trigon_matches_free) trigon_matches matches = {0};
        bool on_boundary = false;
        TRY(index_locate_all(context, source->view, (trigon_locate_options){0}, &point, 1, SIZE_MAX, &matches,
                             &on_boundary));
        for (size_t i = 0; i < matches.starts[1]; i++)
            if (!on_boundary || passages_may_hold(source->view.index, matches.regions[i], point, &steps))
                TRY(VECTOR_PUSH(context, &follower->finder.found,
                                (passage){source->first + matches.regions[i], true, {1, point}, {1, point}}));
    }
    return context_spend(context, steps);
}

static trigon_status add_passages(tracker *follower, size_t leg, trigon_segment line) {
    passage_finder *finder = &follower->finder;
    for (size_t i = 0; i < follower->met.count; i++) {
        const source_hits *met = &follower->met.items[i];
        const size_t *starts = met->hits.starts;
        if (starts && starts[leg] < starts[leg + 1])
            TRY(passages_add(finder, met->source, line, met->hits.hits + starts[leg],
                             starts[leg + 1] - starts[leg]));
        if (met->source->view.index->discs.count > 0)
            TRY(rims_add_passages(finder->context, met->source, line, &finder->near, &finder->found));
    }
    passages_join(&finder->found);
    return TRIGON_OK;
}

static trigon_status run_batch(tracker *follower) {
    passage_vector *found = &follower->finder.found;
    TRY(find_hits(follower));
    for (size_t i = 0; i < follower->legs.count; i++) {
        const track_leg *leg = &follower->legs.items[i];
        found->count = 0;
        if (leg->is_jump)
            TRY(add_holders(follower, leg->to.at));
        else if (moves(leg))
            TRY(add_passages(follower, i, (trigon_segment){leg->from.at, leg->to.at}));
        if (found->count > 0 || follower->log.open.count > 0)
            TRY(visits_advance(&follower->log, leg, found->items, found->count));
    }
    follower->legs.count = 0;
    return TRIGON_OK;
}

static void add_leg(tracker *follower, trigon_fix from, trigon_fix to, bool is_jump) {
    follower->legs.items[follower->legs.count++] = (track_leg){from, to, is_jump};
}

/* A track that crosses the antimeridian jumps from one side of it to the other, in no time. */
static void add_legs(tracker *follower, trigon_fix from, trigon_fix to) {
    const trigon_track_options *options = &follower->log.options;
    bool is_jump = to.time - from.time > options->max_gap;
    bool is_long = !is_jump && fabs(to.at.x - from.at.x) > 180;
    if (!is_long || !options->wraps) {
        follower->has_long_leg |= is_long && greater(fabs(from.at.x), fabs(to.at.x)) <= 360;
        add_leg(follower, from, to, is_jump);
        return;
    }
    double side = copysign(180, from.at.x), before = fabs(side - from.at.x), after = fabs(side + to.at.x);
    double share = before > 0 ? before / (before + after) : 0;
    trigon_fix seam = {{side, coordinate_flush(from.at.y + share * (to.at.y - from.at.y))},
                       lesser(to.time, from.time + share * (to.time - from.time))};
    trigon_fix beyond = {{-side, seam.at.y}, seam.time};
    add_leg(follower, from, seam, false);
    add_leg(follower, seam, beyond, true);
    add_leg(follower, beyond, to, false);
}

static bool fix_in_range(trigon_fix fix) {
    return point_in_range(fix.at) && fabs(fix.time) <= TRIGON_MAX_MAGNITUDE;
}

static int compare_fixes(const void *left, const void *right) {
    const trigon_fix *a = *(const trigon_fix *const *)left, *b = *(const trigon_fix *const *)right;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : (a > b) - (a < b);
}

static trigon_status order_fixes(tracker *follower, const trigon_fix *fixes, size_t count) {
    trigon_context *context = follower->log.context;
    TRY(VECTOR_RESERVE(context, &follower->order, count));
    const trigon_fix **order = follower->order.items;
    size_t kept = 0;
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        if (isnan(fixes[i].at.x) || isnan(fixes[i].at.y))
            continue;
        if (!fix_in_range(fixes[i]))
            return coordinates_refuse(context, i);
        is_sorted &= kept == 0 || order[kept - 1]->time <= fixes[i].time;
        order[kept++] = &fixes[i];
    }
    follower->order.count = kept;
    TRY(context_spend(context, is_sorted ? count : 16 * count));
    if (!is_sorted)
        qsort(order, kept, VECTOR_ITEM_SIZE(&follower->order), compare_fixes);
    return TRIGON_OK;
}

static bool state_is_sound(const fence_set *fences, const trigon_track_state *state) {
    const fence_source *last = fences->count ? &fences->sources[fences->count - 1] : NULL;
    size_t count = last ? last->first + last->view.index->regions.region_count : 0;
    for (size_t i = 0; i < state->visit_count; i++) {
        const trigon_visit *visit = &state->visits[i];
        if (visit->region >= count || (i > 0 && visit->region <= visit[-1].region) ||
            !(visit->entered <= state->fix.time && visit->entered >= -TRIGON_MAX_MAGNITUDE))
            return false;
    }
    return state->has_fix ? fix_in_range(state->fix) : state->visit_count == 0;
}

trigon_status tracker_follow(tracker *follower, const trigon_track_state *state, const trigon_fix *fixes,
                             size_t count, trigon_track_result *result) {
    visit_log *log = &follower->log;
    if (!(log->options.dwell >= 0 && log->options.max_gap >= 0 && log->options.margin >= 0 &&
          log->options.margin <= TRIGON_MAX_MAGNITUDE))
        return CONTEXT_FAIL(log->context, TRIGON_BAD_ARGUMENT,
                            "dwell, margin and max_gap must be 0 or more, and the margin in range");
    if (!state_is_sound(log->fences, state))
        return CONTEXT_FAIL(log->context, TRIGON_BAD_ARGUMENT,
                            "the track's state is not one that this index could give");
    TRY(order_fixes(follower, fixes, count));
    TRY(visits_begin(log, state));
    TRY(VECTOR_RESERVE(log->context, &follower->legs, BATCH_LEGS));
    TRY(VECTOR_RESERVE(log->context, &follower->finder.found, 1));
    trigon_track_state now = {state->has_fix, {point_flush(state->fix.at), state->fix.time}, NULL, 0};
    size_t stale = 0;
    follower->legs.count = 0;
    if (now.has_fix)
        add_leg(follower, now.fix, now.fix, true);
    for (size_t i = 0; i < follower->order.count; i++) {
        trigon_fix fix = {point_flush(follower->order.items[i]->at), follower->order.items[i]->time};
        if (now.has_fix && fix.time <= now.fix.time) {
            stale++;
            continue;
        }
        if (now.has_fix)
            add_legs(follower, now.fix, fix);
        else
            add_leg(follower, fix, fix, true);
        now.has_fix = true;
        now.fix = fix;
        if (follower->legs.count + MOST_LEGS_A_FIX > BATCH_LEGS)
            TRY(run_batch(follower));
    }
    TRY(run_batch(follower));
    TRY(visits_finish(log, now.fix.time));
    now.visits = log->visits.items;
    now.visit_count = log->visits.count;
    *result = (trigon_track_result){
        log->events.items, log->events.count, log->totals.items, log->totals.count, stale, now};
    return TRIGON_OK;
}

trigon_track_options trigon_track_defaults(void) {
    return (trigon_track_options){.dwell = INFINITY, .max_gap = INFINITY, .event_limit = SIZE_MAX};
}

trigon_status trigon_track(trigon_context *context, const trigon_index *index, trigon_track_options options,
                           const trigon_track_state *state, const trigon_fix *fixes, size_t count,
                           trigon_track_result *result) {
    *result = (trigon_track_result){0};
    TRY(context_check(context));
    fence_source source = {.view = index_view_of(index)};
    fence_set fences = {&source, 1, NULL};
    SCOPED_BY(tracker_close) tracker follower = tracker_open(context, &fences, options);
    TRY(tracker_follow(&follower, state ? state : &(trigon_track_state){0}, fixes, count, result));
    follower.log.events.items = NULL;
    follower.log.totals.items = NULL;
    follower.log.visits.items = NULL;
    return TRIGON_OK;
}

void trigon_track_result_free(trigon_track_result *result) {
    trigon_memory_free(result->events);
    trigon_memory_free(result->totals);
    trigon_memory_free(result->state.visits);
    *result = (trigon_track_result){0};
}
