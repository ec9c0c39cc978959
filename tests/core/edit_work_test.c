/* Edits whose work would grow with the square of their size, if it were done in the obvious order. */
#include "tests/core/support/editing.h"
#include "tests/core/support/harness.h"

#include <criterion/criterion.h>
#include <math.h>

enum {
    FEW = 120, /* small enough for the model, and more than one round */
    MANY = 20000,
    STEPS_A_VERTEX = 250
};

static trigon_point points[3 * MANY];
static uint32_t ids[MANY];
static trigon_placement moves[MANY];

typedef struct {
    trigon_mesh_contents contents;
    trigon_edit edit;
} scene;

static scene remove_hub(uint32_t count) {
    points[0] = (trigon_point){0, 0};
    for (uint32_t i = 1; i < count; i++) {
        double angle = 2 * acos(-1) * i / (count - 1);
        points[i] = (trigon_point){1.3 * cos(angle), sin(angle)};
    }
    ids[0] = 0;
    return (scene){{.vertices = points, .vertex_count = count}, {.remove = ids, .remove_count = 1}};
}

/* Two contours, of which the first is removed but for its end. */
static scene remove_row(uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        points[i] = (trigon_point){i, 0};
        points[count + i] = (trigon_point){i, 1000};
        ids[i] = i;
        moves[i] = (trigon_placement){{i + 0.25, -1}, NAN, i};
    }
    return (scene){{.vertices = points, .vertex_count = 2 * (size_t)count},
                   {.remove = ids, .remove_count = count - 1}};
}

static scene move_row(uint32_t count) {
    return (scene){remove_row(count).contents, {.move = moves, .move_count = count - 1}};
}

/* Three survey lines, of which the middle one is shifted. */
static scene move_middle_row(uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        points[i] = (trigon_point){i, 0};
        points[count + i] = (trigon_point){i, 50};
        points[2 * count + i] = (trigon_point){i, -50};
        moves[i] = (trigon_placement){{i + 0.25, 0.5}, NAN, i};
    }
    return (scene){{.vertices = points, .vertex_count = 3 * (size_t)count},
                   {.move = moves, .move_count = count}};
}

/* Each vertex lands where the next one was. */
static scene slide_middle_row(uint32_t count) {
    scene slide = move_middle_row(count);
    for (uint32_t i = 0; i < count; i++)
        moves[i].at = (trigon_point){i + 1, 0};
    return slide;
}

static void expect_right(trigon_context *context, scene small) {
    editing model;
    trigon_mesh_input input = {.points = points, .point_count = small.contents.vertex_count};
    const char *fault = editing_open(&model, context, &input, &(trigon_mesh_options){0});
    fault = fault ? fault : editing_apply(&model, context, &small.edit);
    cr_assert_null(fault, "%s", fault);
    cr_assert_eq(model.status, TRIGON_OK);
    fault = editing_undo(&model);
    cr_assert_null(fault, "%s", fault);
    editing_close(&model);
}

static void expect_little_work(trigon_context *context, scene large) {
    static uint8_t flags[3 * MANY];
    large.contents.flags = flags;
    trigon_mesh *mesh = NULL;
    cr_assert_eq(trigon_mesh_create(context, &large.contents, &mesh), TRIGON_OK);
    trigon_context *limited =
        trigon_context_create(&(trigon_context_options){.work_limit = (uint64_t)STEPS_A_VERTEX * MANY});
    trigon_delta delta;
    cr_assert_eq(trigon_mesh_edit(limited, mesh, &large.edit, &delta), TRIGON_OK);
    trigon_delta_free(&delta);
    trigon_mesh_destroy(mesh);
    trigon_context_destroy(limited);
}

static void check(scene (*make)(uint32_t count)) {
    trigon_context *context = harness_open(1);
    expect_right(context, make(FEW));
    expect_little_work(context, make(MANY));
    harness_close(context);
}

Test(edit_work, removing_a_vertex_of_high_degree) {
    check(remove_hub);
}

Test(edit_work, removing_a_row_in_order) {
    check(remove_row);
}

Test(edit_work, moving_a_row_in_order) {
    check(move_row);
}

Test(edit_work, moving_a_row_between_two_others) {
    check(move_middle_row);
}

Test(edit_work, sliding_a_row_along_itself) {
    check(slide_middle_row);
}
