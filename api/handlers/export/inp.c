/* Abaqus and CalculiX input. */
#include "api/handlers/export/writers.h"

/* CalculiX reads only this much of a number. */
#define REAL_WIDTH 20
/* Abaqus takes up to 16 entries on a line, and older CalculiX up to 132 characters. */
#define MEMBERS_PER_LINE 10

static void write_members(const mesh_model *model, const model_set *set, chunked_writer *out) {
    for (size_t member = 0; member < set->member_count; member++) {
        chunked_add_labels(out, member % MEMBERS_PER_LINE ? ", " : "", model_members(model, set) + member, 1,
                           0);
        if ((member + 1) % MEMBERS_PER_LINE == 0 || member + 1 == set->member_count)
            chunked_end_line(out);
    }
}

static void write_boundary(const mesh_model *model, const model_set *set, chunked_writer *out) {
    chunked_line(out, "*NSET, NSET=%s", set->name);
    write_members(model, set, out);
    chunked_line(out, "*SURFACE, NAME=%s_FACES, TYPE=ELEMENT", set->name);
    const model_edge *edges = model->edges + set->first_edge;
    for (size_t edge = 0; edge < set->edge_count; edge++)
        chunked_line(out, "%u, S%u", edges[edge].element + 1, edges[edge].face + 1);
}

void export_write_inp(const mesh_model *model, chunked_writer *out) {
    chunked_line(out, "** %s", model->title);
    chunked_line(out, "*NODE, NSET=NALL");
    for (size_t node = 0; node < model->nodes.count; node++) {
        chunked_add_integer(out, "", node + 1, 0);
        chunked_add_real(out, ",", model->nodes.items[node].at.x, REAL_WIDTH);
        chunked_add_real(out, ",", model->nodes.items[node].at.y, REAL_WIDTH);
        chunked_end_line(out);
    }
    chunked_line(out, "*ELEMENT, TYPE=%s%zu, ELSET=EALL", model->plane_stress ? "CPS" : "CPE",
                 model->nodes_per_element);
    for (size_t element = 0; element < model->element_count; element++) {
        chunked_add_integer(out, "", element + 1, 0);
        chunked_add_labels(out, ", ", model_element(model, element), model->nodes_per_element, 0);
        chunked_end_line(out);
    }
    for (size_t index = 0; index < model->regions.count; index++) {
        chunked_line(out, "*ELSET, ELSET=%s", model->regions.items[index].name);
        write_members(model, &model->regions.items[index], out);
    }
    for (size_t index = 0; index < model->boundaries.count; index++)
        write_boundary(model, &model->boundaries.items[index], out);
}
