/* Pieces are convex and tile their region: exactly, unless a repair is reported. */
#include "tests/core/support/figures.h"
#include "tests/core/support/tiling.h"
#include "tests/fuzz/support/decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decoder bytes = decode_start(data, size);
    uint32_t choice = decode_byte(&bytes), most = choice / 4 % 8;
    trigon_decompose_options options = {(trigon_decompose_method)(choice % 4), most < 3 ? 0 : most};
    shapes set = decode_regions(&bytes, 16, false);
    trigon_regions regions = shapes_view(&set);
    trigon_context *context = fuzz_open();
    trigon_decompose_settings settings = {options, .neighbors = choice / 32 % 2 &&
                                                                options.method != TRIGON_DECOMPOSE_EXTEND};
    trigon_decomposition result;
    trigon_status status = trigon_decomposition_build(context, &regions, &settings, &result);
    trigon_pieces pieces = result.pieces;
    const char *fault = NULL;
    if (status == TRIGON_OK)
        fault = tiling_fault(&(random_source){choice}, &set, pieces.warnings.count == 0, options, &pieces);
    else if (status != TRIGON_UNSUPPORTED || options.method != TRIGON_DECOMPOSE_OPTIMAL)
        fault = trigon_context_error(context)->detail;
    if (fault)
        fuzz_fail("%s: method %d, max_vertices %u, %s", fault, options.method, options.max_vertices,
                  figure_text(&(figure){FIGURE_AREA, set, 0}));
    trigon_decomposition_free(&result);
    shapes_free(&set);
    fuzz_close(context);
    return 0;
}
