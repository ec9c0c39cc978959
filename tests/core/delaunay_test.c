#include "core/exact/coordinates.h"
#include "core/mesh/delaunay.h"
#include "core/mesh/validate.h"
#include "core/space/hilbert.h"
#include "tests/core/support/harness.h"
#include "tests/core/support/rational.h"
#include "tests/core/support/shapes.h"

#include <criterion/criterion.h>

enum {
    MOST_POINTS = 20000,
    STRIPPED_POINTS = 132000 /* enough for eight strips */
};
static trigon_point points[STRIPPED_POINTS];
static uint32_t vertex_of[STRIPPED_POINTS];

static void triangulate_and_validate(trigon_context *context, triangle_mesh *mesh, size_t count) {
    cr_assert_eq(mesh_triangulate(context, mesh, points, count, vertex_of), TRIGON_OK);
    const char *fault = mesh_validate(mesh, false);
    cr_assert_null(fault, "%s", fault);
    for (size_t i = 0; i < count; i++)
        if (!point_equal(mesh_point(mesh, vertex_of[i]), points[i]) ||
            (mesh->triangles.count && mesh->spokes.items[vertex_of[i]] == TRIGON_NONE))
            cr_assert_fail("point %zu is not a vertex", i);
}

/* The same for equal sets of triangles, whatever their numbering. */
static uint64_t fingerprint(const triangle_mesh *mesh) {
    uint64_t sum = 0;
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        const mesh_triangle *triangle = &mesh->triangles.items[slot];
        random_source mixer = {0};
        for (int i = 0; i < 3 && triangle_is_real(triangle); i++) {
            trigon_point corner = mesh_point(mesh, triangle->corners[i]);
            mixer.state += random_bits(&(random_source){(uint64_t)(corner.x * 1000 + corner.y)});
        }
        sum += triangle_is_real(triangle) ? random_bits(&mixer) : 0;
    }
    return sum;
}

Test(delaunay, no_circle_holds_a_point) {
    trigon_context *context = harness_open(1);
    triangle_mesh mesh = {0};
    random_source source = {1};
    for (uint32_t trial = 0; trial < 240; trial++) {
        size_t count = random_below(&source, trial % 5 ? 12 : 60);
        for (size_t i = 0; i < count; i++)
            points[i] = random_point(&source, (terrain)(trial % TERRAIN_COUNT));
        triangulate_and_validate(context, &mesh, count);
        for (size_t slot = 0; slot < mesh.triangles.count; slot++) {
            const uint32_t *corners = mesh.triangles.items[slot].corners;
            for (size_t i = 0; i < count && triangle_is_real(&mesh.triangles.items[slot]); i++)
                if (rational_in_circle(mesh_point(&mesh, corners[0]), mesh_point(&mesh, corners[1]),
                                       mesh_point(&mesh, corners[2]), points[i]) > 0)
                    cr_assert_fail("trial %u", trial);
        }
    }
    mesh_free(&mesh);
    harness_close(context);
}

Test(delaunay, large_awkward_sets_are_valid) {
    trigon_context *context = harness_open(1);
    triangle_mesh mesh = {0};
    random_source source = {2};
    for (int kind = 0; kind < TERRAIN_COUNT + 3; kind++) {
        for (size_t i = 0; i < MOST_POINTS; i++) {
            double t = (double)i, scale = ldexp(1, -(int)(i % 100));
            const trigon_point special[] = {{cos(t), sin(t)},
                                            {t, i ? 2 * t : 1},
                                            {scale * (1 + random_unit(&source)), scale * (double)(i % 7)}};
            points[i] =
                kind < TERRAIN_COUNT ? random_point(&source, (terrain)kind) : special[kind - TERRAIN_COUNT];
        }
        triangulate_and_validate(context, &mesh, MOST_POINTS);
        cr_assert_gt(mesh.triangles.count, 0);
    }
    mesh_free(&mesh);
    harness_close(context);
}

/* Among these, some or all strips are on one line or are empty, and seams run through grids and
 * duplicates. */
Test(delaunay, strips_are_stitched_whatever_their_shapes) {
    trigon_context *context = harness_open(2);
    triangle_mesh mesh = {0};
    random_source source = {4};
    for (int kind = 0; kind < 9; kind++) {
        for (size_t i = 0; i < STRIPPED_POINTS; i++) {
            double t = (double)i, u = random_unit(&source), v = random_unit(&source);
            const trigon_point shapes[] = {{5e5 + u, 5e6 + v},
                                           {floor(u * 200), floor(v * 200)},
                                           {cos(t), sin(t)},
                                           {floor(u * 2), v},
                                           {u, floor(v * 2)},
                                           {u, u < 0.6 ? 0 : v},
                                           {u, u > 0.4 ? 0 : v},
                                           {i ? 0 : 1, v},
                                           i % 8 ? (trigon_point){0.5, 0.5} : (trigon_point){u, v}};
            points[i] = shapes[kind];
        }
        triangulate_and_validate(context, &mesh, STRIPPED_POINTS);
        cr_assert_gt(mesh.triangles.count, 0, "kind %d", kind);
    }
    mesh_free(&mesh);
    harness_close(context);
}

Test(delaunay, the_slots_do_not_depend_on_which_strips_are_interleaved) {
    random_source source = {5};
    for (size_t i = 0; i < STRIPPED_POINTS; i++)
        points[i] = (trigon_point){floor(random_unit(&source) * 500), floor(random_unit(&source) * 500)};
    trigon_context *alone = harness_open(1), *shared = harness_open(3);
    triangle_mesh one = {0}, other = {0};
    triangulate_and_validate(alone, &one, STRIPPED_POINTS);
    triangulate_and_validate(shared, &other, STRIPPED_POINTS);
    cr_assert_eq(one.triangles.count, other.triangles.count);
    for (size_t slot = 0; slot < one.triangles.count; slot++)
        if (memcmp(one.triangles.items[slot].corners, other.triangles.items[slot].corners,
                   3 * sizeof(uint32_t)) != 0)
            cr_assert_fail("slot %zu", slot);
    mesh_free(&one);
    mesh_free(&other);
    harness_close(alone);
    harness_close(shared);
}

Test(delaunay, a_grid_gives_the_same_triangles_in_any_order) {
    trigon_context *context = harness_open(1);
    triangle_mesh mesh = {0};
    random_source source = {3};
    uint64_t first = 0;
    for (int trial = 0; trial < 50; trial++) {
        for (uint32_t i = 0; i < 42; i++) {
            uint32_t place = random_below(&source, i + 1), row = i / 7;
            points[i] = points[place];
            points[place] = (trigon_point){i % 7, row};
        }
        triangulate_and_validate(context, &mesh, 42);
        first = trial ? first : fingerprint(&mesh);
        cr_assert_eq(fingerprint(&mesh), first);
    }
    mesh_free(&mesh);
    harness_close(context);
}

Test(delaunay, points_on_a_line_are_numbered_along_it) {
    trigon_context *context = harness_open(1);
    triangle_mesh mesh = {0};
    for (uint32_t i = 0; i < 200; i++)
        points[i] = (trigon_point){i * 37 % 100, -3.0 * (i * 37 % 100)};
    triangulate_and_validate(context, &mesh, 200);
    cr_assert_eq(mesh.triangles.count, 0);
    for (uint32_t i = 0; i < 200; i++)
        cr_assert_eq(vertex_of[i], i * 37 % 100);
    mesh_free(&mesh);
    harness_close(context);
}

Test(delaunay, the_validator_sees_a_wrong_diagonal) {
    trigon_context *context = harness_open(1);
    triangle_mesh mesh = {0};
    const trigon_point kite[] = {{0, 1}, {0, -1}, {-3, 0}, {3, 0}};
    cr_assert_eq(mesh_triangulate(context, &mesh, kite, 4, vertex_of), TRIGON_OK);
    mesh_flip(&mesh, mesh_find_edge(&mesh, vertex_of[0], vertex_of[1]));
    cr_assert_str_eq(mesh_validate(&mesh, false), "an edge is neither Delaunay nor constrained");
    mesh_free(&mesh);
    harness_close(context);
}

Test(hilbert, each_step_on_a_grid_goes_to_a_neighbour) {
    trigon_context *context = harness_open(1);
    for (uint32_t i = 0; i < 64 * 64; i++) {
        uint32_t row = i / 64;
        points[i] = (trigon_point){i % 64, row};
        vertex_of[i] = i;
    }
    cr_assert_eq(hilbert_sort(context, points, vertex_of, (size_t)64 * 64), TRIGON_OK);
    for (size_t i = 1; i < (size_t)64 * 64; i++) {
        trigon_point a = points[vertex_of[i - 1]], b = points[vertex_of[i]];
        cr_assert_eq(fabs(a.x - b.x) + fabs(a.y - b.y), 1, "step %zu", i);
    }
    harness_close(context);
}
