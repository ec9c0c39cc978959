/* The ANSYS coded database, in blocked form. Each block declares its own Fortran format. */
#include "api/handlers/export/writers.h"

#define LABEL_WIDTH 9
#define MEMBER_WIDTH 10
#define MEMBERS_PER_LINE 8

/* KEYOPT 1 makes PLANE183 a triangle, and KEYOPT 3 is 0 for plane stress and 2 for plane strain. */
static void write_element_type(const mesh_model *model, chunked_writer *out) {
    chunked_line(out, "ET,1,%d", model->quadratic ? 183 : 182);
    if (model->quadratic)
        chunked_line(out, "KEYOPT,1,1,1");
    chunked_line(out, "KEYOPT,1,3,%d", model->plane_stress ? 0 : 2);
}

static void write_nodes(const mesh_model *model, chunked_writer *out) {
    chunked_line(out, "NBLOCK,6,SOLID,%zu,%zu\n(3i9,6e24.16)", model->nodes.count, model->nodes.count);
    for (size_t node = 0; node < model->nodes.count; node++) {
        trigon_point at = model->nodes.items[node].at;
        chunked_line(out, "%9zu%9d%9d%24.16E%24.16E%24.16E", node + 1, 0, 0, at.x, at.y, 0.0);
    }
    chunked_line(out, "N,R5.3,LOC,-1,");
}

/* PLANE182 has four nodes, and is a triangle when the last two are the same. */
static void write_elements(const mesh_model *model, chunked_writer *out) {
    chunked_line(out, "EBLOCK,19,SOLID,%zu,%zu\n(19i9)", model->element_count, model->element_count);
    for (size_t element = 0; element < model->element_count; element++) {
        /* Material, type, real constants, section, axes, death, solid, shape, node count, unused, label. */
        const size_t fields[] = {model_element_tag(model, element) + 1,
                                 1,
                                 1,
                                 1,
                                 0,
                                 0,
                                 0,
                                 0,
                                 model->quadratic ? 6 : 4,
                                 0,
                                 element + 1};
        for (size_t field = 0; field < sizeof fields / sizeof *fields; field++)
            chunked_add_integer(out, "", fields[field], LABEL_WIDTH);
        chunked_add_labels(out, "", model_element(model, element), model->nodes_per_element, LABEL_WIDTH);
        if (!model->quadratic)
            chunked_add_labels(out, "", model_element(model, element) + 2, 1, LABEL_WIDTH);
        chunked_end_line(out);
    }
    chunked_line(out, "%9d", -1);
}

static void write_component(const mesh_model *model, const model_set *set, chunked_writer *out) {
    chunked_line(out, "CMBLOCK,%s,%s,%zu\n(8i10)", set->name, set->edge_count ? "NODE" : "ELEM",
                 set->member_count);
    for (size_t member = 0; member < set->member_count; member++) {
        chunked_add_labels(out, "", model_members(model, set) + member, 1, MEMBER_WIDTH);
        if ((member + 1) % MEMBERS_PER_LINE == 0 || member + 1 == set->member_count)
            chunked_end_line(out);
    }
}

void export_write_cdb(const mesh_model *model, chunked_writer *out) {
    chunked_line(out, "/COM, %s\n/PREP7", model->title);
    write_element_type(model, out);
    write_nodes(model, out);
    write_elements(model, out);
    for (size_t index = 0; index < model->regions.count; index++)
        write_component(model, &model->regions.items[index], out);
    for (size_t index = 0; index < model->boundaries.count; index++)
        write_component(model, &model->boundaries.items[index], out);
    chunked_line(out, "FINISH");
}
