/* A context's options. */
#include "trigon/triangulate.h"

#include <criterion/criterion.h>

/* Enough points for the work to be checked against the limit. */
static trigon_status triangulate_under(trigon_context_options options) {
    enum {
        SIDE = 64
    };
    static trigon_point points[SIDE * SIDE];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            points[row * SIDE + column] = (trigon_point){column, row};
    trigon_context *context = trigon_context_create(&options);
    cr_assert_not_null(context);
    uint32_t *triangles = NULL;
    size_t count = 0;
    trigon_status status =
        trigon_delaunay(context, points, sizeof points / sizeof *points, &triangles, &count);
    trigon_memory_free(triangles);
    trigon_context_destroy(context);
    return status;
}

Test(context, zeroed_options_mean_the_defaults) {
    cr_assert_eq(triangulate_under((trigon_context_options){0}), TRIGON_OK);
}

Test(context, a_budget_alone_does_not_limit_the_work) {
    trigon_budget *budget = trigon_budget_create(SIZE_MAX, NULL);
    cr_assert_eq(triangulate_under((trigon_context_options){.budget = budget}), TRIGON_OK);
    cr_assert_gt(trigon_budget_peak(budget), 0);
    trigon_budget_destroy(budget);
}

Test(context, the_least_work_limit_is_one_step) {
    cr_assert_eq(triangulate_under((trigon_context_options){.work_limit = 1}), TRIGON_WORK_LIMIT);
}
