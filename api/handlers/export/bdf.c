/* Nastran bulk data. A small field's eight digits hold any number, since LIMIT_REPLY_BYTES comes first. */
#include "api/handlers/export/writers.h"

#define SMALL_FIELD 8
#define LARGE_FIELD 16
#define FIELDS_PER_LINE 8

static void write_grid(const mesh_model *model, size_t node, chunked_writer *out) {
    chunked_add_integer(out, "GRID*   ", node + 1, LARGE_FIELD);
    chunked_add_real(out, "                ", model->nodes.items[node].at.x, LARGE_FIELD);
    chunked_add_real(out, "", model->nodes.items[node].at.y, LARGE_FIELD);
    chunked_add_real(out, "\n*       ", 0, LARGE_FIELD);
    chunked_end_line(out);
}

/* A bending material of -1 means plane strain, and none means a membrane. */
static void write_property(const mesh_model *model, const model_set *region, chunked_writer *out) {
    chunked_line(out, "PSHELL  %8u%8u      1.%s", region->tag + 1, region->tag + 1,
                 model->plane_stress ? "" : "      -1");
}

static void write_set(const mesh_model *model, const model_set *set, size_t number, chunked_writer *out) {
    chunked_line(out, "$ %s", set->name);
    chunked_add_integer(out, "SET3    ", number, SMALL_FIELD);
    chunked_add(out, set->edge_count ? "GRID    " : "ELEM    ");
    for (size_t member = 0; member < set->member_count; member++) {
        if ((member + 2) % FIELDS_PER_LINE == 0) {
            chunked_end_line(out);
            chunked_add(out, "+       ");
        }
        chunked_add_labels(out, "", model_members(model, set) + member, 1, SMALL_FIELD);
    }
    chunked_end_line(out);
}

void export_write_bdf(const mesh_model *model, chunked_writer *out) {
    chunked_line(out, "$ %s", model->title);
    chunked_line(out, "BEGIN BULK");
    for (size_t node = 0; node < model->nodes.count; node++)
        write_grid(model, node, out);
    for (size_t element = 0; element < model->element_count; element++) {
        chunked_add_integer(out, model->quadratic ? "CTRIA6  " : "CTRIA3  ", element + 1, SMALL_FIELD);
        chunked_add_integer(out, "", model_element_tag(model, element) + 1, SMALL_FIELD);
        chunked_add_labels(out, "", model_element(model, element), model->nodes_per_element, SMALL_FIELD);
        chunked_end_line(out);
    }
    for (size_t index = 0; index < model->regions.count; index++) {
        write_property(model, &model->regions.items[index], out);
        write_set(model, &model->regions.items[index], index + 1, out);
    }
    for (size_t index = 0; index < model->boundaries.count; index++)
        write_set(model, &model->boundaries.items[index], model->regions.count + index + 1, out);
    chunked_line(out, "ENDDATA");
}
