/* Contours, profiles and volumes agree with brute force over the triangles. */
#include "tests/core/support/surveying.h"
#include "tests/fuzz/support/decode.h"

enum {
    MOST_POINTS = 8
};

static trigon_mesh *decode_mesh(trigon_context *context, decoder *bytes) {
    sketch drawn = decode_sketch(bytes, MOST_POINTS);
    trigon_mesh *mesh = surveying_build(context, &drawn, decode_byte(bytes));
    shapes_free(&drawn.set);
    return mesh;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decoder bytes = decode_start(data, size);
    trigon_context *context = fuzz_open();
    trigon_mesh *mesh = decode_mesh(context, &bytes), *other = decode_mesh(context, &bytes);
    fuzz_check(surveying_check_contours(context, mesh));
    trigon_point from = decode_point(&bytes);
    fuzz_check(surveying_check_profile(context, mesh, from, decode_point(&bytes)));
    shapes boundary = decode_regions(&bytes, MOST_POINTS, true);
    trigon_regions within = shapes_view(&boundary);
    fuzz_check(surveying_check_volume(context, mesh, other, NULL));
    if (boundary.point_count > 0)
        fuzz_check(surveying_check_volume(context, mesh, other, &within));
    shapes_free(&boundary);
    trigon_mesh_destroy(mesh);
    trigon_mesh_destroy(other);
    fuzz_close(context);
    return 0;
}
