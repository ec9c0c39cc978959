/* Wavefront OBJ. */
#include "api/handlers/export/writers.h"

void export_write_obj(const mesh_model *model, chunked_writer *out) {
    chunked_line(out, "# %s", model->title);
    for (size_t node = 0; node < model->nodes.count; node++) {
        chunked_add(out, "v ");
        chunked_end_with_point(out, model->nodes.items[node].at, model->nodes.items[node].height);
    }
    for (size_t index = 0; index < model->regions.count; index++) {
        const model_set *region = &model->regions.items[index];
        chunked_line(out, "g %s", region->name);
        for (size_t member = 0; member < region->member_count; member++) {
            chunked_add(out, "f");
            chunked_add_labels(out, " ", model_element(model, model_members(model, region)[member]), 3, 0);
            chunked_end_line(out);
        }
    }
}
