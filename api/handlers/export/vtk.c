/* A legacy VTK unstructured grid, as text: the triangles, then a line for each segment. */
#include "api/handlers/export/writers.h"

enum {
    TYPE_LINE = 3,
    TYPE_TRIANGLE = 5,
    TYPE_QUADRATIC_LINE = 21,
    TYPE_QUADRATIC_TRIANGLE = 22
};

/* Writes a line for each of `count` equal values, with -1 for TRIGON_NONE. */
static void write_run(size_t value, size_t count, chunked_writer *out) {
    for (size_t done = 0; done < count; done++) {
        if (value == TRIGON_NONE)
            chunked_add(out, "-1");
        else
            chunked_add_integer(out, "", value, 0);
        chunked_end_line(out);
    }
}

static void write_cell(const uint32_t *nodes, size_t count, chunked_writer *out) {
    chunked_add_integer(out, "", count, 0);
    for (size_t place = 0; place < count; place++)
        chunked_add_integer(out, " ", nodes[place], 0);
    chunked_end_line(out);
}

static void write_cells(const mesh_model *model, size_t count, chunked_writer *out) {
    chunked_line(out, "CELLS %zu %zu", count,
                 count + model->element_count * model->nodes_per_element +
                     model->edge_count * model->nodes_per_edge);
    for (size_t element = 0; element < model->element_count; element++)
        write_cell(model_element(model, element), model->nodes_per_element, out);
    for (size_t edge = 0; edge < model->edge_count; edge++)
        write_cell(model->edges[edge].nodes, model->nodes_per_edge, out);
    chunked_line(out, "CELL_TYPES %zu", count);
    write_run(model->quadratic ? TYPE_QUADRATIC_TRIANGLE : TYPE_TRIANGLE, model->element_count, out);
    write_run(model->quadratic ? TYPE_QUADRATIC_LINE : TYPE_LINE, model->edge_count, out);
}

static void write_edge_field(const mesh_model *model, bool sides, chunked_writer *out) {
    chunked_line(out, "%s 1 %zu int", sides ? "side" : "boundary", model->element_count + model->edge_count);
    write_run(TRIGON_NONE, model->element_count, out);
    for (size_t index = 0; index < model->boundaries.count; index++) {
        const model_set *set = &model->boundaries.items[index];
        if (set->side != TRIGON_NONE)
            write_run(sides ? set->side : set->tag, set->edge_count, out);
    }
}

void export_write_vtk(const mesh_model *model, chunked_writer *out) {
    size_t cell_count = model->element_count + model->edge_count;
    chunked_line(out, "# vtk DataFile Version 3.0\n%s\nASCII\nDATASET UNSTRUCTURED_GRID", model->title);
    chunked_line(out, "POINTS %zu double", model->nodes.count);
    for (size_t node = 0; node < model->nodes.count; node++)
        chunked_end_with_point(out, model->nodes.items[node].at, model->nodes.items[node].height);
    write_cells(model, cell_count, out);
    chunked_line(out, "CELL_DATA %zu\nFIELD tags 3\nregion 1 %zu int", cell_count, cell_count);
    for (size_t element = 0; element < model->element_count; element++)
        write_run(model_element_tag(model, element), 1, out);
    write_run(TRIGON_NONE, model->edge_count, out);
    write_edge_field(model, false, out);
    write_edge_field(model, true, out);
    chunked_line(out, "POINT_DATA %zu\nFIELD ids 1\nvertex 1 %zu int", model->nodes.count,
                 model->nodes.count);
    for (size_t node = 0; node < model->nodes.count; node++)
        write_run(model->nodes.items[node].vertex, 1, out);
}
