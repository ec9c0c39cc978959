/* Segments and rings that cross anywhere become a valid constrained triangulation that follows them. */
#include "core/arrangement/arrangement.h"
#include "core/mesh/validate.h"
#include "tests/fuzz/support/decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decoder bytes = decode_start(data, size);
    bool snap_at_once = decode_byte(&bytes) % 4 == 0;
    sketch drawn = decode_sketch(&bytes, 16);
    trigon_mesh_input input = sketch_input(&drawn);
    arrangement_input edges = {.regions = input.regions,
                               .points = input.points,
                               .point_count = input.point_count,
                               .segments = input.segments,
                               .segment_count = input.segment_count,
                               .snap_at_once = snap_at_once};
    trigon_context *context = fuzz_open();
    arrangement noded = {0};
    if (arrangement_build(context, &noded, &edges, &(trigon_warnings){0}))
        fuzz_fail("%s", trigon_context_error(context)->detail);
    fuzz_check(mesh_validate(&noded.mesh, false));
    arrangement_free(&noded);
    if (!snap_at_once) {
        trigon_triangulation result = meshing_run(context, &drawn, (trigon_mesh_options){0});
        trigon_triangulation_free(&result);
    }
    shapes_free(&drawn.set);
    fuzz_close(context);
    return 0;
}
