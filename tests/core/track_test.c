#include "tests/core/support/locating.h"
#include "tests/core/support/suite.h"
#include "tests/core/support/tracking.h"

SUITE_WITH_CONTEXT(track);

enum {
    FIXES = 12
};

static size_t check_random_track(random_source *source, terrain ground, bool has_options) {
    shapes set = shapes_random(source, ground, 3, 5);
    trigon_index *index = locating_prepare(context, &set);
    trigon_fix fixes[FIXES];
    double time = 0;
    for (size_t i = 0; i < FIXES; i++) {
        bool at_vertex = set.point_count > 0 && random_below(source, 3) == 0;
        time += 1 + random_below(source, 8);
        fixes[i] = (trigon_fix){at_vertex ? set.points[random_below(source, set.point_count)]
                                          : random_point(source, ground),
                                time};
    }
    trigon_track_options options = trigon_track_defaults();
    if (has_options) {
        options.dwell = random_below(source, 6);
        options.max_gap = 6;
        options.margin = fabs(fixes[0].at.x - fixes[1].at.x) / 4;
    }
    size_t events = tracking_check(context, index, &set, options, fixes, FIXES, ground == TERRAIN_GRID);
    trigon_index_release(index);
    shapes_free(&set);
    return events;
}

Test(track, visits_are_exact_along_edges_and_through_vertices) {
    random_source source = {1};
    size_t events = 0;
    for (int round = 0; round < 60; round++)
        events += check_random_track(&source, TERRAIN_GRID, round % 4 == 0);
    cr_assert(events > 1000);
}

Test(track, any_split_gives_the_same_events_on_any_terrain) {
    random_source source = {2};
    for (terrain ground = 0; ground < TERRAIN_COUNT; ground++) {
        size_t events = 0;
        for (int round = 0; round < 60 && ground != TERRAIN_GRID; round++)
            events += check_random_track(&source, ground, round % 2);
        cr_assert(events > 100 || ground == TERRAIN_GRID);
    }
}

static const trigon_fix drive[] = {{{6, 3}, 60}, {{0, 3}, 0}, {{NAN, 0}, 70}, {{9, 9}, 60}, {{3, 3}, 90}};

static trigon_status follow_drive(trigon_context *own, void *index) {
    trigon_track_options options = trigon_track_defaults();
    trigon_track_result result;
    options.margin = 0.5;
    trigon_status status = trigon_track(own, index, options, NULL, drive, 5, &result);
    if (status == TRIGON_OK) {
        cr_assert(result.event_count == 3 && result.stale_fixes == 1 && result.state.visit_count == 1);
        cr_assert(result.events[1].type == TRIGON_EVENT_EXIT && fabs(result.events[1].fix.time - 45) < 1e-12);
        cr_assert(result.total_count == 1 && fabs(result.totals[0].length - 3.5) < 1e-12);
    }
    trigon_track_result_free(&result);
    return status;
}

Test(track, fixes_are_sorted_and_any_allocation_may_fail) {
    shapes set = shapes_parse("2 2 4 2 4 4 2 4");
    trigon_index *index = locating_prepare(context, &set);
    cr_assert(follow_drive(context, index) == TRIGON_OK);
    harness_fail_each_allocation(follow_drive, index);
    trigon_index_release(index);
    shapes_free(&set);
}

Test(track, unsound_arguments_and_too_many_events_are_refused) {
    shapes set = shapes_parse("2 2 4 2 4 4 2 4");
    trigon_index *index = locating_prepare(context, &set);
    trigon_track_options options = trigon_track_defaults();
    trigon_track_result result;
    trigon_track_state state = {true, {{0, 0}, -1}, &(trigon_visit){.region = 1, .entered = -2}, 1};
    cr_assert(trigon_track(context, index, options, &state, drive, 5, &result) == TRIGON_BAD_ARGUMENT);
    cr_assert(trigon_track(context, index, options, NULL, &(trigon_fix){{0, 0}, NAN}, 1, &result) ==
              TRIGON_BAD_COORDINATE);
    options.event_limit = 2;
    cr_assert(trigon_track(context, index, options, NULL, drive, 5, &result) == TRIGON_TOO_LARGE);
    options.margin = NAN;
    cr_assert(trigon_track(context, index, options, NULL, drive, 5, &result) == TRIGON_BAD_ARGUMENT);
    trigon_index_release(index);
    shapes_free(&set);
}
