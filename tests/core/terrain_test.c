#include "core/base/memory.h"
#include "core/space/plane.h"
#include "core/terrain/pieces.h"
#include "tests/core/support/suite.h"
#include "tests/core/support/surveying.h"

#include <string.h>

SUITE_WITH_CONTEXT(terrain);

static trigon_mesh *random_mesh(random_source *source, terrain ground) {
    sketch drawn = sketch_random(source, ground, 3 + random_below(source, 14), random_below(source, 3));
    if (random_below(source, 3) == 0)
        drawn.set = shapes_random(source, ground, 1, 4);
    trigon_mesh *mesh = surveying_build(context, &drawn, random_bits(source));
    shapes_free(&drawn.set);
    return mesh;
}

Test(terrain, answers_agree_with_brute_force_on_degenerate_ground) {
    for (uint64_t seed = 0; seed < 20 * TERRAIN_COUNT; seed++) {
        random_source source = {seed};
        terrain ground = seed % TERRAIN_COUNT;
        trigon_mesh *mesh = random_mesh(&source, ground), *other = random_mesh(&source, ground);
        shapes boundary = shapes_random(&source, ground, 1, 4);
        trigon_regions within = shapes_view(&boundary);
        const char *fault = surveying_check_contours(context, mesh);
        for (int line = 0; line < 10 && !fault; line++) {
            trigon_point from = random_point(&source, ground);
            fault = surveying_check_profile(context, mesh, from, random_point(&source, ground));
        }
        fault = fault ? fault : surveying_check_volume(context, mesh, other, seed % 3 ? NULL : &within);
        cr_assert_null(fault, "seed %d: %s", (int)seed, fault);
        shapes_free(&boundary);
        trigon_mesh_destroy(mesh);
        trigon_mesh_destroy(other);
    }
}

/* Twice the area that two counter-clockwise triangles share, by clipping with lists of any length. */
static double shared_area(const trigon_point one[3], const trigon_point other[3]) {
    trigon_point polygon[16] = {one[0], one[1], one[2]}, kept[16];
    size_t count = 3;
    for (size_t side = 0; side < 3; side++) {
        trigon_point way = point_minus(other[(side + 1) % 3], other[side]);
        size_t kept_count = 0;
        for (size_t i = 0; i < count; i++) {
            trigon_point a = polygon[i], b = polygon[(i + 1) % count];
            double from = point_cross(way, point_minus(a, other[side])),
                   to = point_cross(way, point_minus(b, other[side]));
            if (from >= 0)
                kept[kept_count++] = a;
            if ((from >= 0) != (to >= 0))
                kept[kept_count++] = point_between(a, b, from / (from - to));
        }
        count = kept_count;
        memcpy(polygon, kept, count * sizeof *kept);
    }
    double area = 0;
    for (size_t i = 0; i < count; i++)
        area += point_cross(polygon[i], polygon[(i + 1) % count]);
    return area;
}

/* Of tenths, so corners often miss each other's edges by a rounding. */
static void random_triangle(random_source *source, trigon_point corners[3], bool at_origin) {
    do {
        for (size_t i = 0; i < 3; i++) {
            corners[i].x = i == 0 && at_origin ? 0 : 0.1 * random_below(source, 7) - 0.3;
            corners[i].y = i == 0 && at_origin ? 0 : 0.1 * random_below(source, 7) - 0.3;
        }
    } while (point_cross(point_minus(corners[1], corners[0]), point_minus(corners[2], corners[0])) < 1e-3);
}

Test(terrain, a_piece_that_rounding_bends_keeps_its_area) {
    random_source source = {1};
    for (int round = 0; round < 1000000; round++) {
        trigon_point own[3], other[3], at[PIECE_CORNERS];
        random_triangle(&source, own, true);
        random_triangle(&source, other, false);
        piece_frame frame = {{own[1], own[2]}, {0, 0}, point_cross(own[1], own[2])};
        piece_outline(&frame, other, at);
        double area = 0;
        for (size_t i = 2; i < PIECE_CORNERS; i++)
            area += frame.area * fabs(point_cross(point_minus(at[i - 1], at[0]), point_minus(at[i], at[0])));
        if (!(fabs(area - shared_area(own, other)) < 1e-13))
            cr_assert_fail("round %d has the area %g, not %g", round, area, shared_area(own, other));
    }
}

static trigon_placement random_placement(random_source *source, size_t index) {
    trigon_point at = random_point(source, TERRAIN_UTM);
    return (trigon_placement){at, sin(at.x / 9) + cos(at.y / 7) + random_unit(source) / 9, (uint32_t)index};
}

/* Made by edits alone, so it lies in memory as no new mesh does. */
static trigon_mesh *edited_mesh(uint64_t seed, size_t count) {
    random_source source = {seed};
    trigon_mesh *mesh = NULL;
    cr_assert_eq(trigon_mesh_create(context, &(trigon_mesh_contents){0}, &mesh), TRIGON_OK);
    for (size_t i = 0; i < count; i++) {
        trigon_placement insert = random_placement(&source, 0), move = random_placement(&source, i / 2);
        trigon_delta delta;
        trigon_edit edit = {.move = &move, .insert = &insert, .move_count = i % 5 == 4, .insert_count = 1};
        cr_assert_eq(trigon_mesh_edit(context, mesh, &edit, &delta), TRIGON_OK);
        trigon_delta_free(&delta);
    }
    return mesh;
}

static trigon_mesh *rebuilt(const trigon_mesh *mesh) {
    SCOPED_BY(trigon_mesh_contents_free) trigon_mesh_contents contents = {0};
    trigon_mesh *copy = NULL;
    cr_assert_eq(trigon_mesh_get_contents(context, mesh, &contents), TRIGON_OK);
    cr_assert_eq(trigon_mesh_create(context, &contents, &copy), TRIGON_OK);
    return copy;
}

typedef struct answers {
    trigon_contours contours;
    trigon_profiles profiles;
    trigon_volume volume;
} answers;

static void answers_free(answers *found) {
    trigon_contours_free(&found->contours);
    trigon_profiles_free(&found->profiles);
}

static trigon_status ask(trigon_context *asker, trigon_mesh *const meshes[2], answers *found) {
    random_source source = {7};
    trigon_point points[4];
    for (size_t i = 0; i < 4; i++)
        points[i] = random_point(&source, TERRAIN_UTM);
    const uint32_t all[] = {0, 4}, one[] = {0, 1};
    TRY(trigon_mesh_contour(asker, meshes[0], &(trigon_contour_options){.interval = 0.3}, &found->contours));
    TRY(trigon_mesh_profile(asker, meshes[0], &(trigon_lines){points, all, 1}, 0, &found->profiles));
    trigon_volume_options options = {meshes[1], 0, &(trigon_regions){points, all, one, one, 1}};
    return trigon_mesh_volume(asker, meshes[0], &options, &found->volume);
}

Test(terrain, neither_edits_nor_threads_change_a_bit) {
    trigon_mesh *edited[] = {edited_mesh(1, 20000), edited_mesh(2, 9000)};
    trigon_mesh *fresh[] = {rebuilt(edited[0]), rebuilt(edited[1])};
    trigon_context *threaded = harness_open(3);
    answers a = {0}, b = {0};
    cr_assert_eq(ask(context, edited, &a), TRIGON_OK);
    cr_assert_eq(ask(threaded, fresh, &b), TRIGON_OK);
    cr_assert(a.volume.cut > 0 && a.volume.cut == b.volume.cut && a.volume.fill == b.volume.fill &&
              a.volume.area == b.volume.area);
    cr_assert(a.contours.count > 0 && a.contours.count == b.contours.count);
    for (size_t i = 0; i < a.contours.count; i++) {
        trigon_contour one = a.contours.items[i], other = b.contours.items[i];
        cr_assert(one.level == other.level && one.length == other.length && one.count == other.count);
        cr_assert_arr_eq(one.points, other.points, one.count * sizeof *one.points);
    }
    cr_assert(a.profiles.count == 1 && b.profiles.count == 1 &&
              a.profiles.items->count == b.profiles.items->count);
    cr_assert_arr_eq(a.profiles.points, b.profiles.points,
                     a.profiles.items->count * sizeof *a.profiles.points);
    answers_free(&a);
    answers_free(&b);
    harness_close(threaded);
    for (size_t i = 0; i < 2; i++) {
        trigon_mesh_destroy(edited[i]);
        trigon_mesh_destroy(fresh[i]);
    }
}

static trigon_status ask_and_forget(trigon_context *asker, void *meshes) {
    SCOPED_BY(answers_free) answers found = {0};
    return ask(asker, meshes, &found);
}

Test(terrain, failures_and_limits_leak_nothing) {
    trigon_mesh *meshes[] = {edited_mesh(3, 200), edited_mesh(4, 100)};
    harness_fail_each_allocation(ask_and_forget, meshes);
    random_source source = {5};
    const trigon_point ends[] = {random_point(&source, TERRAIN_UTM), random_point(&source, TERRAIN_UTM)};
    trigon_profiles profiles;
    cr_assert_eq(
        trigon_mesh_profile(context, meshes[0], &(trigon_lines){ends, (uint32_t[]){0, 2}, 1}, 2, &profiles),
        TRIGON_TOO_LARGE);
    trigon_mesh_destroy(meshes[0]);
    trigon_mesh_destroy(meshes[1]);
}
