#include "tests/core/support/surveying.h"
#include "core/base/memory.h"
#include "core/exact/predicates.h"
#include "core/space/plane.h"

#include <criterion/criterion.h>
#include <gmp.h>

#define COPY SCOPED_BY(trigon_triangulation_free) trigon_triangulation
#define MOST_CORNERS 12

trigon_mesh *surveying_build(trigon_context *context, const sketch *drawn, uint64_t seed) {
    trigon_mesh_input input = sketch_input(drawn);
    COPY plan = {0};
    SCOPED_BY(trigon_mesh_contents_free) trigon_mesh_contents contents = {0};
    cr_assert(trigon_mesh_plan(context, &input, &(trigon_mesh_options){0}, &plan, &contents) == TRIGON_OK);
    cr_assert(ALLOCATE(context, &contents.heights, contents.vertex_count) == TRIGON_OK);
    random_source source = {seed};
    for (size_t i = 0; i < contents.vertex_count; i++)
        contents.heights[i] = random_below(&source, 4);
    trigon_mesh *mesh = NULL;
    cr_assert(trigon_mesh_create(context, &contents, &mesh) == TRIGON_OK);
    return mesh;
}

static trigon_triangulation copy_of(trigon_context *context, const trigon_mesh *mesh) {
    trigon_triangulation copy;
    cr_assert(trigon_mesh_get_triangulation(context, mesh, &copy) == TRIGON_OK);
    return copy;
}

static trigon_point corner_of(const trigon_triangulation *mesh, size_t triangle, size_t corner) {
    return mesh->vertices[mesh->triangles[3 * triangle + corner % 3]];
}

static double height_of(const trigon_triangulation *mesh, size_t triangle, size_t corner) {
    return mesh->heights[mesh->triangles[3 * triangle + corner % 3]];
}

/* Some thousands of roundings of the coordinates in a box, and the flushing of tiny ones. */
static double slack_in(trigon_box box) {
    return 0x1p-42 * box_magnitude(box) + 4 * TRIGON_MIN_MAGNITUDE;
}

static double length_at_level(const trigon_triangulation *mesh, double level) {
    double length = 0;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        trigon_point ends[2] = {{0, 0}, {0, 0}};
        for (size_t i = 0; i < 3; i++) {
            double from = height_of(mesh, triangle, i), to = height_of(mesh, triangle, i + 1);
            if ((from < level) != (to < level))
                ends[from < level] =
                    point_between(corner_of(mesh, triangle, i), corner_of(mesh, triangle, i + 1),
                                  (level - from) / (to - from));
        }
        length += point_length(point_minus(ends[0], ends[1]));
    }
    return length;
}

const char *surveying_check_contours(trigon_context *context, const trigon_mesh *mesh) {
    COPY copy = copy_of(context, mesh);
    SCOPED_BY(trigon_contours_free) trigon_contours contours = {0};
    if (trigon_mesh_contour(context, mesh, &(trigon_contour_options){.interval = 0.5}, &contours) !=
        TRIGON_OK)
        return trigon_context_error(context)->detail;
    double lengths[7] = {0}, slack = slack_in(box_of_points(copy.vertices, copy.vertex_count));
    for (const trigon_contour *one = contours.items; one && one < contours.items + contours.count; one++) {
        if (one->count < 2 || !(one->level > 0 && one->level <= 3))
            return "a contour has too few points, or is at a level that the ground does not cross";
        for (size_t i = 1; i < one->count; i++)
            if (point_equal(one->points[i - 1], one->points[i]))
                return "a contour repeats a point";
        lengths[(int)(2 * one->level)] += one->length;
    }
    for (int step = 0; step < 7 && copy.triangle_count > 0; step++)
        if (!(fabs(lengths[step] - length_at_level(&copy, step / 2.0)) <= slack))
            return "the contours at a level are not as long as their pieces in the triangles";
    return NULL;
}

/* Rationals are slow, and these have bits enough for any coordinates that a test uses. */
#define BITS 1024

/* Of the segment from a to b: twice the area that it makes with (x, y). */
static void side_of(mpf_t side, trigon_point a, trigon_point b, const mpf_t x, const mpf_t y) {
    mpf_t ax, ay, bx, by;
    const double values[] = {a.x, a.y, b.x, b.y};
    mpf_ptr numbers[] = {ax, ay, bx, by};
    for (int i = 0; i < 4; i++) {
        mpf_init2(numbers[i], BITS);
        mpf_set_d(numbers[i], values[i]);
        mpf_sub(numbers[i], numbers[i], i % 2 ? y : x);
    }
    mpf_mul(ax, ax, by);
    mpf_mul(ay, ay, bx);
    mpf_sub(side, ax, ay);
    mpf_clears(ax, ay, bx, by, NULL);
}

static double side_at(trigon_point a, trigon_point b, trigon_point point) {
    mpf_t x, y, side;
    mpf_init_set_d(x, point.x);
    mpf_init_set_d(y, point.y);
    mpf_init2(side, BITS);
    side_of(side, a, b, x, y);
    double value = mpf_get_d(side);
    mpf_clears(x, y, side, NULL);
    return value;
}

/* The share of a segment that lies on a triangle. Along an edge, it is half that if another has the edge. */
static double share_on(const trigon_triangulation *mesh, size_t triangle, trigon_point from,
                       trigon_point to) {
    double low = 0, high = 1, weight = 1;
    for (size_t i = 0; i < 3; i++) {
        trigon_point a = corner_of(mesh, triangle, i), b = corner_of(mesh, triangle, i + 1);
        double start = side_at(a, b, from), end = side_at(a, b, to);
        if (start < 0 && end < 0)
            return 0;
        low = start < 0 ? fmax(low, start / (start - end)) : low;
        high = end < 0 ? fmin(high, start / (start - end)) : high;
        for (size_t k = 0; k < 3 * mesh->triangle_count && start == 0 && end == 0; k++)
            if (point_equal(corner_of(mesh, k / 3, k), b) && point_equal(corner_of(mesh, k / 3, k + 1), a))
                weight = 0.5;
    }
    return weight * fmax(high - low, 0);
}

const char *surveying_check_profile(trigon_context *context, const trigon_mesh *mesh, trigon_point from,
                                    trigon_point to) {
    COPY copy = copy_of(context, mesh);
    SCOPED_BY(trigon_profiles_free) trigon_profiles profiles = {0};
    trigon_lines line = {(const trigon_point[]){from, to}, (const uint32_t[]){0, 2}, 1};
    if (trigon_mesh_profile(context, mesh, &line, 0, &profiles) != TRIGON_OK)
        return trigon_context_error(context)->detail;
    double length = 0, slack = slack_in(box_of_segment(from, to));
    for (size_t k = 0; k < profiles.count; k++) {
        const trigon_profile_point *points = profiles.points + profiles.items[k].first;
        for (size_t i = 0; i < profiles.items[k].count; i++)
            if (!(points[i].height >= 0 && points[i].height <= 3) ||
                (i > 0 && points[i].station < points[i - 1].station))
                return "a profile goes backward, or has a height that the ground has not";
        length += points[profiles.items[k].count - 1].station - points[0].station;
    }
    for (size_t triangle = 0; triangle < copy.triangle_count; triangle++)
        length -= share_on(&copy, triangle, from, to) * point_length(point_minus(to, from));
    return fabs(length) <= slack ? NULL : "the profiles are not as long as the line's part on the mesh";
}

/* A convex polygon. Each corner has x, y, a depth, and a margin by which it is clipped. */
typedef struct fine_polygon {
    size_t count;
    mpf_t corners[MOST_CORNERS][4];
} fine_polygon;

static void polygon_open(fine_polygon *polygon) {
    polygon->count = 0;
    for (size_t i = 0; i < 4 * MOST_CORNERS; i++)
        mpf_init2(polygon->corners[i / 4][i % 4], BITS);
}

static void polygon_close(fine_polygon *polygon) {
    for (size_t i = 0; i < 4 * MOST_CORNERS; i++)
        mpf_clear(polygon->corners[i / 4][i % 4]);
}

static void keep_positive(const fine_polygon *whole, int by, fine_polygon *part) {
    part->count = 0;
    for (size_t i = 0; i < whole->count; i++) {
        const mpf_t *a = whole->corners[i], *b = whole->corners[(i + 1) % whole->count];
        for (int k = 0; k < 3 && mpf_sgn(a[by]) >= 0; k++)
            mpf_set(part->corners[part->count][k], a[k]);
        part->count += mpf_sgn(a[by]) >= 0;
        if (mpf_sgn(a[by]) * mpf_sgn(b[by]) >= 0)
            continue;
        cr_assert(part->count < MOST_CORNERS - 1);
        mpf_t *made = part->corners[part->count++];
        mpf_sub(made[3], a[by], b[by]);
        mpf_div(made[3], a[by], made[3]);
        for (int k = 0; k < 3; k++) {
            mpf_sub(made[k], b[k], a[k]);
            mpf_mul(made[k], made[k], made[3]);
            mpf_add(made[k], made[k], a[k]);
        }
    }
}

/* Leaves the result in polygons[0]. */
static void clip_to(fine_polygon polygons[2], const trigon_triangulation *mesh, size_t triangle) {
    for (size_t side = 0; side < 3; side++) {
        for (size_t i = 0; i < polygons[0].count; i++) {
            mpf_t *corner = polygons[0].corners[i];
            side_of(corner[3], corner_of(mesh, triangle, side), corner_of(mesh, triangle, side + 1),
                    corner[0], corner[1]);
        }
        keep_positive(&polygons[0], 3, &polygons[1]);
        fine_polygon held = polygons[0];
        polygons[0] = polygons[1];
        polygons[1] = held;
    }
}

static double height_in(const trigon_triangulation *mesh, size_t triangle, mpf_t corner[4]) {
    double sum = 0, total = 0;
    for (size_t i = 0; i < 3; i++) {
        side_of(corner[3], corner_of(mesh, triangle, i + 1), corner_of(mesh, triangle, i + 2), corner[0],
                corner[1]);
        sum += mpf_get_d(corner[3]) * height_of(mesh, triangle, i);
        total += mpf_get_d(corner[3]);
    }
    return sum / total;
}

/* Returns the volume, and adds to the area. */
static double integrate(fine_polygon *polygon, double *area) {
    double volume = 0;
    trigon_point offsets[MOST_CORNERS];
    for (size_t i = 0; i < polygon->count; i++) {
        mpf_t *first = polygon->corners[0], *corner = polygon->corners[i];
        mpf_sub(corner[3], corner[0], first[0]);
        offsets[i].x = mpf_get_d(corner[3]);
        mpf_sub(corner[3], corner[1], first[1]);
        offsets[i].y = mpf_get_d(corner[3]);
        if (i < 2)
            continue;
        double part = point_cross(offsets[i - 1], offsets[i]) / 2;
        *area += part;
        volume +=
            part * (mpf_get_d(first[2]) + mpf_get_d(polygon->corners[i - 1][2]) + mpf_get_d(corner[2])) / 3;
    }
    return volume;
}

static bool lies_outside(const trigon_triangulation *one, size_t a, const trigon_triangulation *other,
                         size_t b) {
    for (size_t side = 0; side < 3; side++) {
        bool outside = true;
        for (size_t i = 0; i < 3; i++)
            outside &= orientation(corner_of(one, a, side), corner_of(one, a, side + 1),
                                   corner_of(other, b, i)) <= 0;
        if (outside)
            return true;
    }
    return false;
}

/* Of the piece where a triangle of each mesh meets: the upper one, the lower one and perhaps a boundary. */
static void add_piece(const trigon_triangulation meshes[3], const size_t at[3], fine_polygon polygons[2],
                      trigon_volume *sums) {
    size_t count = meshes[2].vertices ? 3 : 2;
    for (size_t i = 0; i < count * count; i++)
        if (lies_outside(&meshes[i / count], at[i / count], &meshes[i % count], at[i % count]))
            return;
    polygons[0].count = 3;
    for (size_t i = 0; i < 3; i++) {
        mpf_set_d(polygons[0].corners[i][0], corner_of(meshes, at[0], i).x);
        mpf_set_d(polygons[0].corners[i][1], corner_of(meshes, at[0], i).y);
    }
    for (size_t k = 1; k < count; k++)
        clip_to(polygons, &meshes[k], at[k]);
    for (size_t i = 0; i < polygons[0].count; i++) {
        mpf_t *corner = polygons[0].corners[i];
        mpf_set_d(corner[2], height_in(&meshes[0], at[0], corner) - height_in(&meshes[1], at[1], corner));
    }
    keep_positive(&polygons[0], 2, &polygons[1]);
    double cut = integrate(&polygons[1], &(double){0});
    sums->cut += cut;
    sums->fill += cut - integrate(&polygons[0], &sums->area);
}

static trigon_volume brute_force(const trigon_triangulation meshes[3]) {
    trigon_volume sums = {0};
    fine_polygon polygons[2];
    polygon_open(&polygons[0]);
    polygon_open(&polygons[1]);
    for (size_t a = 0; a < meshes[0].triangle_count; a++)
        for (size_t b = 0; b < meshes[1].triangle_count; b++)
            for (size_t c = 0; c < (meshes[2].vertices ? meshes[2].triangle_count : 1); c++)
                add_piece(meshes, (const size_t[]){a, b, c}, polygons, &sums);
    polygon_close(&polygons[0]);
    polygon_close(&polygons[1]);
    return sums;
}

const char *surveying_check_volume(trigon_context *context, const trigon_mesh *mesh, const trigon_mesh *other,
                                   const trigon_regions *within) {
    trigon_volume found;
    if (trigon_mesh_volume(context, mesh, &(trigon_volume_options){other, 0, within}, &found) != TRIGON_OK)
        return trigon_context_error(context)->detail;
    COPY upper = copy_of(context, mesh);
    COPY lower = copy_of(context, other);
    COPY boundary = {0};
    if (within)
        cr_assert(trigon_triangulate(context, &(trigon_mesh_input){.regions = *within},
                                     &(trigon_mesh_options){0}, &boundary) == TRIGON_OK);
    trigon_volume wanted = within && boundary.triangle_count == 0
                               ? (trigon_volume){0}
                               : brute_force((const trigon_triangulation[]){upper, lower, boundary});
    trigon_box box = box_union(box_union(box_of_points(upper.vertices, upper.vertex_count),
                                         box_of_points(lower.vertices, lower.vertex_count)),
                               box_of_points(boundary.vertices, boundary.vertex_count));
    /* Only a boundary brings in the rounding of the coordinates themselves. */
    double size = box.min.x < box.max.x ? point_length(point_minus(box.max, box.min)) : 0;
    double slack = size > 0 ? size * (0x1p-42 * size + (within ? slack_in(box) / 16 : 0)) : 0;
    bool agrees = fabs(found.cut - wanted.cut) <= slack && fabs(found.fill - wanted.fill) <= slack &&
                  fabs(found.area - wanted.area) <= slack;
    return agrees ? NULL : "the volume is not that of all pairs of triangles";
}
