/* Regions with arcs that cut into each other, under sizes of their own and from data, give a mesh whose
 * triangles turn left and keep their sizes, and whose contents build again. */
#include "trigon/design.h"
#include "tests/core/support/rational.h"
#include "tests/fuzz/support/decode.h"

enum {
    MOST_POINTS = 10,
    FIELD_POINTS = 4
};

static void check_triangles(const trigon_triangulation *result, const double *sizes) {
    for (size_t i = 0; i < result->triangle_count; i++) {
        const uint32_t *corners = result->triangles + 3 * i;
        trigon_point a = result->vertices[corners[0]], b = result->vertices[corners[1]];
        REQUIRE(rational_orientation(a, b, result->vertices[corners[2]]) > 0);
        double size = result->triangle_tags ? sizes[result->triangle_tags[i]] : 0;
        REQUIRE(!result->quality.complete || size == 0 || hypot(a.x - b.x, a.y - b.y) <= size * (1 + 1e-9));
    }
}

static void check_contents(trigon_context *context, const trigon_mesh_contents *contents) {
    trigon_mesh *mesh = NULL;
    if (trigon_mesh_create(context, contents, &mesh) != TRIGON_OK)
        fuzz_fail("%s", trigon_context_error(context)->detail);
    trigon_mesh_destroy(mesh);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const double amounts[] = {0, 0, 0, 1, -1, 0.41421356, 0.05, -3};
    decoder bytes = decode_start(data, size);
    unsigned wanted = decode_byte(&bytes);
    trigon_mesh_options options = {.min_angle = wanted % 4 * 11,
                                   .smoothing = wanted / 4 % 2,
                                   .arc_tolerance = bytes.step * (1 + wanted / 8 % 2 * 15) / 16,
                                   .max_vertices = 400};
    double bulges[MOST_POINTS], sizes[MOST_POINTS + 1] = {0}, field_sizes[FIELD_POINTS];
    trigon_point field_points[FIELD_POINTS];
    for (size_t i = 0; i < MOST_POINTS; i++) {
        unsigned choice = decode_byte(&bytes);
        bulges[i] = amounts[choice % 8];
        sizes[i] = bytes.step * (choice >> 5) / 2;
    }
    trigon_shared_sides shared = {0};
    trigon_mesh_design design = {
        true, sizes, field_points, field_sizes, wanted / 16 % (FIELD_POINTS + 1), .shared = &shared};
    for (size_t i = 0; i < design.field_count; i++) {
        field_points[i] = decode_point(&bytes);
        field_sizes[i] = bytes.step * (1 + decode_byte(&bytes)) / 32;
    }
    sketch drawn = decode_sketch(&bytes, MOST_POINTS);
    drawn.bulges = bulges;
    trigon_mesh_input input = sketch_input(&drawn);
    /* The tolerance suits the grid, so a point far from that would make its arcs too many chords. */
    for (size_t i = 0; i < drawn.set.point_count; i++)
        if (hypot(drawn.set.points[i].x - bytes.origin.x, drawn.set.points[i].y - bytes.origin.y) >
            64 * bytes.step)
            input.bulges = NULL;
    trigon_context *context = fuzz_open();
    trigon_triangulation result;
    trigon_mesh_contents contents;
    trigon_status status = trigon_mesh_plan_shaped(
        context, &input, &options, &(trigon_mesh_shaping){.design = &design}, &result, &contents);
    REQUIRE(status == TRIGON_OK || (status == TRIGON_BAD_COORDINATE && bytes.step > 0x1p100));
    check_triangles(&result, sizes);
    if (status == TRIGON_OK)
        check_contents(context, &contents);
    trigon_shared_sides_free(&shared);
    trigon_mesh_contents_free(&contents);
    trigon_triangulation_free(&result);
    shapes_free(&drawn.set);
    fuzz_close(context);
    return 0;
}
