#include "tests/core/support/harness.h"
#include "tests/core/support/meshing.h"
#include "tests/core/support/revising.h"

#include <criterion/criterion.h>

/* Define it higher for a longer search. */
#ifndef SEEDS
#define SEEDS 16
#endif

enum {
    POINTS = 12,
    STEPS = 30,
    ROOM = 250
};

typedef struct tally {
    size_t taken, refused, added, removed_segments;
} tally;

static void revise_at_random(revising *model, random_source *source, terrain ground, uint32_t known[2],
                             tally *counts) {
    uint32_t ids[7], count = (uint32_t)trigon_mesh_describe(model->mesh).ids;
    for (size_t i = 0; i < 7; i++)
        ids[i] = random_below(source, random_below(source, 2) ? POINTS : count);
    trigon_placement moves[] = {{random_point(source, ground), NAN, ids[1]},
                                {random_point(source, ground), 5, ids[2]}},
                     insert = {random_point(source, ground), random_below(source, 9), 0};
    mesh_revision revision = {{ids, moves, &insert, random_below(source, 6) == 0,
                               random_below(source, 4) ? 0 : 1 + random_below(source, 2),
                               random_below(source, 2)},
                              known,
                              ids + 3,
                              random_below(source, 4) == 0,
                              random_below(source, 3),
                              .bounds = random_below(source, 3) ? NULL : &model->bounds};
    const char *fault = revising_apply(model, &revision);
    cr_assert_null(fault, "%s, on terrain %d after %zu revisions: %s", fault, ground,
                   counts->taken + counts->refused, trigon_context_error(model->context)->detail);
    if (model->status != TRIGON_OK) {
        cr_assert_eq(model->status, TRIGON_CONFLICT, "%s", trigon_context_error(model->context)->detail);
        counts->refused++;
        return;
    }
    counts->taken++;
    counts->added += model->added;
    counts->removed_segments += revision.remove_segment_count;
    if (revision.add_segment_count > 0)
        memcpy(known, ids + 3, 2 * sizeof *known);
}

Test(revision, a_revised_mesh_equals_its_replica_and_a_fresh_one) {
    static const double heights[POINTS] = {3, 1, 4, 1, 5, 9, 2, 6, 5, NAN, 3, 5};
    trigon_context *context = harness_open(1);
    tally counts = {0};
    for (uint32_t seed = 0; seed < SEEDS * TERRAIN_COUNT; seed++) {
        random_source source = {seed};
        terrain ground = seed % TERRAIN_COUNT;
        uint32_t style = seed / TERRAIN_COUNT;
        sketch drawn = sketch_random(&source, ground, POINTS, 3);
        drawn.heights = heights;
        if (style & 1)
            drawn.set = shapes_random(&source, ground, 2, 4);
        trigon_mesh_input input = sketch_input(&drawn);
        revising model;
        const char *fault = revising_open(
            &model, context, &input,
            (revision_bounds){.options = {.min_angle = style & 2 ? 22 : 0, .max_vertices = ROOM},
                              .conforming = style & 8,
                              .keep_surface = style & 4});
        cr_assert(!fault && model.mesh, "seed %u: %s: %s", seed, fault,
                  trigon_context_error(context)->detail);
        for (int step = 0; step < STEPS; step++)
            revise_at_random(&model, &source, ground, drawn.segments, &counts);
        revising_close(&model);
        shapes_free(&drawn.set);
    }
    cr_expect_gt(counts.taken, counts.refused / 4);
    cr_expect_gt(counts.added, counts.taken);
    cr_expect_gt(counts.removed_segments, SEEDS);
    harness_close(context);
}
