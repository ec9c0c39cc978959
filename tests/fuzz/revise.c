/* A revised mesh equals its replica and one built afresh, and a refused or undone revision leaves no trace.
 */
#include "tests/core/support/revising.h"
#include "tests/fuzz/support/decode.h"

enum {
    MOST_REVISIONS = 8
};

static void revise_once(revising *model, decoder *bytes) {
    trigon_mesh_summary summary = trigon_mesh_describe(model->mesh);
    unsigned kinds = decode_byte(bytes);
    uint32_t ids[8];
    for (size_t i = 0; i < 8; i++)
        ids[i] = decode_byte(bytes) % ((uint32_t)summary.ids + 1);
    trigon_placement move = {decode_point(bytes), NAN, ids[1]},
                     insert = {decode_point(bytes), summary.has_heights ? ids[0] : (double)NAN, 0};
    mesh_revision revision = {{ids, &move, &insert, kinds & 1, kinds >> 1 & 1, kinds >> 2 & 1},
                              ids + 2,
                              ids + 4,
                              kinds >> 3 & 1,
                              (kinds >> 4) % 3,
                              .bounds = kinds & 128 ? &model->bounds : NULL};
    fuzz_check(revising_apply(model, &revision));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const double heights[] = {3, 1, 4, 1, 5, NAN, 2, 6};
    decoder bytes = decode_start(data, size);
    unsigned style = decode_byte(&bytes);
    sketch drawn = decode_sketch(&bytes, sizeof heights / sizeof *heights);
    drawn.heights = style & 1 ? heights : NULL;
    trigon_mesh_input input = sketch_input(&drawn);
    trigon_context *context = fuzz_open();
    revising model;
    fuzz_check(
        revising_open(&model, context, &input,
                      (revision_bounds){.options = {.min_angle = style & 2 ? 25 : 0, .max_vertices = 60},
                                        .conforming = style & 4,
                                        .keep_surface = style & 8}));
    for (int round = 0; model.mesh && round < MOST_REVISIONS && bytes.at < bytes.end; round++)
        revise_once(&model, &bytes);
    revising_close(&model);
    shapes_free(&drawn.set);
    fuzz_close(context);
    return 0;
}
