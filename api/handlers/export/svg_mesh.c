/* A mesh as SVG: a colour for each region, and heavier lines on the edges that were kept. */
#include "api/handlers/export/svg.h"
#include "api/handlers/export/writers.h"

static void draw_region(svg_drawing *drawing, const mesh_model *model, const model_set *region) {
    svg_begin_region(drawing, region->tag, (text_span){0});
    for (size_t member = 0; member < region->member_count; member++) {
        const uint32_t *nodes = model_element(model, model_members(model, region)[member]);
        trigon_point corners[3];
        for (size_t corner = 0; corner < 3; corner++)
            corners[corner] = model->nodes.items[nodes[corner]].at;
        svg_add_polygon(drawing, corners, 3, region->tag);
    }
    svg_end_region(drawing);
}

void export_write_svg(const mesh_model *model, chunked_writer *out) {
    const model_node *nodes = model->nodes.items;
    svg_drawing drawing = {.out = out};
    for (size_t node = 0; node < model->nodes.count; node++)
        svg_include(&drawing, nodes[node].at);
    svg_begin(&drawing, model->title, model->element_count);
    for (size_t region = 0; region < model->regions.count; region++)
        draw_region(&drawing, model, &model->regions.items[region]);
    for (size_t edge = 0; edge < model->edge_count; edge++)
        svg_add_line(&drawing, nodes[model->edges[edge].nodes[0]].at, nodes[model->edges[edge].nodes[1]].at);
    svg_end(&drawing);
}
