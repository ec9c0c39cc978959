/* A mesh as DXF: a 3DFACE for each triangle, on a layer for each region. */
#include "api/handlers/export/dxf.h"
#include "api/handlers/export/writers.h"

void export_write_dxf(const mesh_model *model, chunked_writer *out) {
    dxf_begin(out);
    for (size_t index = 0; index < model->regions.count; index++) {
        const model_set *region = &model->regions.items[index];
        for (size_t member = 0; member < region->member_count && out->text->status == TRIGON_OK; member++) {
            const uint32_t *element = model_element(model, model_members(model, region)[member]);
            trigon_point corners[3];
            double heights[3];
            for (size_t corner = 0; corner < 3; corner++) {
                corners[corner] = model->nodes.items[element[corner]].at;
                heights[corner] = model->nodes.items[element[corner]].height;
            }
            dxf_add_face(out, region->name, corners, heights);
        }
    }
    dxf_end(out);
}
