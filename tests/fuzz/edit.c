/* An edited mesh equals one built afresh, and a refused or undone edit leaves no trace. */
#include "core/space/plane.h"
#include "tests/core/support/editing.h"
#include "tests/fuzz/support/decode.h"

enum {
    MOST_EDITS = 8
};

static trigon_edit decode_edit(decoder *bytes, size_t ids, editing_arrays *arrays) {
    trigon_edit edit = {.remove = arrays->remove, .move = arrays->move, .insert = arrays->insert};
    for (int change = 0, kind = 128; change < EDITING_MOST_CHANGES && kind >= 128; change++) {
        kind = decode_byte(bytes);
        uint32_t id = decode_byte(bytes) % ((uint32_t)ids + 1);
        double height = kind % 16 == 15 ? id : (double)NAN;
        if (kind % 3 == 0)
            arrays->remove[edit.remove_count++] = id;
        else if (kind % 3 == 1)
            arrays->move[edit.move_count++] = (trigon_placement){decode_point(bytes), height, id};
        else
            arrays->insert[edit.insert_count++] = (trigon_placement){decode_point(bytes), height, id};
    }
    return edit;
}

static void edit_once(editing *model, decoder *bytes) {
    editing_arrays arrays;
    bool undoes = decode_byte(bytes) % 8 == 7;
    trigon_edit edit = decode_edit(bytes, model->now.contents.vertex_count, &arrays);
    const char *fault = editing_apply(model, model->context, &edit);
    if (fault)
        editing_print(model, &edit);
    fuzz_check(fault);
    if (undoes)
        fuzz_check(editing_undo(model));
}

/* Where the input has a sliver on a divided hull, a kept mesh may leave it out or cut it another way. */
static bool plans_fringe_sliver(trigon_context *context, const trigon_mesh_input *input,
                                const trigon_mesh_options *options) {
    trigon_triangulation plan;
    trigon_mesh_contents contents;
    REQUIRE(trigon_mesh_plan(context, input, options, &plan, &contents) == TRIGON_OK);
    bool found = false;
    for (size_t i = 0; i < plan.triangle_count; i++) {
        const uint32_t *at = &plan.triangles[3 * i];
        int on_fringe = 0;
        for (size_t corner = 0; corner < 3; corner++)
            on_fringe += (contents.flags[at[corner]] & TRIGON_VERTEX_FRINGE) != 0;
        found |= on_fringe >= 2 &&
                 triangle_is_flat(plan.vertices[at[0]], plan.vertices[at[1]], plan.vertices[at[2]]);
    }
    trigon_triangulation_free(&plan);
    trigon_mesh_contents_free(&contents);
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const double heights[] = {3, 1, 4, 1, 5, 9, 2, 6};
    decoder bytes = decode_start(data, size);
    unsigned style = decode_byte(&bytes);
    trigon_mesh_options options = {.min_angle = style % 4 == 3 ? 25 : 0, .max_vertices = 30};
    sketch drawn = decode_sketch(&bytes, sizeof heights / sizeof *heights);
    drawn.heights = style & 4 ? heights : NULL;
    trigon_mesh_input input = sketch_input(&drawn);
    trigon_context *context = fuzz_open();
    if (options.min_angle > 0 && plans_fringe_sliver(context, &input, &options))
        options.min_angle = 0;
    editing model;
    const char *fault = editing_open(&model, context, &input, &options);
    if (fault || !model.mesh) {
        meshing_print(&drawn, &options);
        fuzz_fail("%s", fault ? fault : trigon_context_error(context)->detail);
    }
    for (int round = 0; round < MOST_EDITS && bytes.at < bytes.end; round++)
        edit_once(&model, &bytes);
    fuzz_check(editing_sample(&model, bytes.recent, 4));
    editing_close(&model);
    shapes_free(&drawn.set);
    fuzz_close(context);
    return 0;
}
