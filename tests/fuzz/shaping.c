/* Welding, peeling, thinning and conforming end and keep their promises, and the mesh can be stored. Its
 * Voronoi cells tile it. */
#include "core/exact/barycentric.h"
#include "tests/core/support/rational.h"
#include "tests/fuzz/support/decode.h"
#include "trigon/dual.h"
#include "trigon/mesh.h"

static void get_corners(const trigon_triangulation *mesh, size_t triangle, trigon_point corners[3]) {
    for (size_t i = 0; i < 3; i++)
        corners[i] = mesh->vertices[mesh->triangles[3 * triangle + i]];
}

static void check_delaunay(const trigon_triangulation *mesh) {
    bool is_used[1024] = {0};
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        is_used[mesh->triangles[i]] = true;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        trigon_point at[3];
        get_corners(mesh, triangle, at);
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
            REQUIRE(!is_used[vertex] || rational_in_circle(at[0], at[1], at[2], mesh->vertices[vertex]) <= 0);
    }
}

static void check_heights(const trigon_triangulation *mesh, size_t point_count, double max_error) {
    bool is_duplicate[SKETCH_ROOM] = {0};
    for (size_t i = 0; i < mesh->duplicate_count; i++)
        is_duplicate[mesh->duplicates[2 * i]] = true;
    for (size_t i = 0; i < mesh->triangle_count * point_count; i++) {
        size_t triangle = i / point_count, point = i % point_count;
        trigon_point at[3];
        double weights[3], height = 0;
        bool holds = !is_duplicate[point];
        get_corners(mesh, triangle, at);
        for (size_t k = 0; k < 3; k++)
            holds = holds && rational_orientation(at[k], at[(k + 1) % 3], mesh->vertices[point]) >= 0;
        if (!holds)
            continue;
        barycentric_weights(at, mesh->vertices[point], weights);
        for (size_t k = 0; k < 3; k++)
            height += weights[k] * mesh->heights[mesh->triangles[3 * triangle + k]];
        REQUIRE(fabs(height - mesh->heights[point]) <= max_error + 1e-9);
    }
}

/* Rounding a cell's corners moves its area by about its perimeter times an ulp. */
static void check_cells(trigon_context *context, const trigon_triangulation *mesh) {
    trigon_overlaps cells;
    trigon_box box = box_of_points(mesh->vertices, mesh->vertex_count);
    if (mesh->triangle_count == 0 || box_magnitude(box) > TRIGON_MAX_VORONOI_MAGNITUDE)
        return;
    REQUIRE(trigon_triangulation_voronoi(context, mesh, NULL, &cells) == TRIGON_OK);
    double area = 0, size = point_length(point_minus(box.max, box.min));
    for (size_t i = 0; i < cells.count; i++)
        area += cells.items[i].area;
    REQUIRE(fabs(area - mesh_check_area(mesh, TRIGON_NONE)) <=
            size * (1e-9 * size + 0x1p-44 * box_magnitude(box) + 0x1p-110));
    trigon_overlaps_free(&cells);
}

static void check_mesh(trigon_context *context, const trigon_triangulation *mesh,
                       const trigon_mesh_contents *contents) {
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        trigon_point at[3];
        get_corners(mesh, triangle, at);
        REQUIRE(rational_orientation(at[0], at[1], at[2]) > 0);
    }
    check_cells(context, mesh);
    trigon_mesh *stored = NULL;
    if (trigon_mesh_create(context, contents, &stored) != TRIGON_OK)
        fuzz_fail("%s", trigon_context_error(context)->detail);
    REQUIRE(!contents->has_regions || trigon_mesh_describe(stored).triangles == mesh->triangle_count);
    trigon_mesh_destroy(stored);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decoder bytes = decode_start(data, size);
    unsigned wanted = decode_byte(&bytes);
    trigon_mesh_shaping shaping = {.conforming = wanted & 8};
    shaping.snap = wanted & 1 ? lesser(bytes.step * (1 + decode_byte(&bytes)) / 128, 0x1p120) : 0;
    shaping.max_edge = wanted & 2 ? lesser(bytes.step * (1 + decode_byte(&bytes)) / 16, 0x1p120) : 0;
    shaping.max_error = wanted & 4 ? (1 + decode_byte(&bytes)) / 32.0 : 0;
    trigon_mesh_options options = {
        .min_angle = wanted & 16 ? 20 : 0, .smoothing = wanted / 128, .max_vertices = 80};
    double heights[SKETCH_ROOM];
    for (size_t i = 0; i < SKETCH_ROOM; i++)
        heights[i] = i < 16 ? decode_byte(&bytes) % 8 : heights[i - 16];
    sketch drawn = decode_sketch(&bytes, 16);
    drawn.heights = heights;
    trigon_mesh_input input = sketch_input(&drawn);
    trigon_context *context = fuzz_open();
    trigon_triangulation mesh;
    trigon_mesh_contents contents;
    trigon_status status = trigon_mesh_plan_shaped(context, &input, &options, &shaping, &mesh, &contents);
    REQUIRE(status == TRIGON_OK || (status == TRIGON_UNSUPPORTED && wanted & 6));
    if (status == TRIGON_OK)
        check_mesh(context, &mesh, &contents);
    if (shaping.conforming && mesh.quality.complete)
        check_delaunay(&mesh);
    if (shaping.max_error > 0 && !shaping.conforming && options.min_angle == 0)
        check_heights(&mesh, input.point_count, shaping.max_error);
    trigon_triangulation_free(&mesh);
    trigon_mesh_contents_free(&contents);
    shapes_free(&drawn.set);
    fuzz_close(context);
    return 0;
}
