/* Gmsh's MSH 4.1, as text. Each region is a surface, numbered as its tag plus 1. The curves are the named
 * boundaries, the sides or the rings. An entity is in one physical group, of the same number, since libMesh
 * and deal.II refuse more; only by default is a side also in its ring's group. */
#include "api/handlers/export/writers.h"

#include <math.h>

enum {
    TYPE_LINE = 1,
    TYPE_TRIANGLE = 2,
    TYPE_QUADRATIC_LINE = 8,
    TYPE_QUADRATIC_TRIANGLE = 9
};

typedef struct {
    double min[3], max[3];
} entity_box;

static const entity_box empty_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void widen_box(entity_box *box, const mesh_model *model, const uint32_t *nodes, size_t count) {
    for (size_t place = 0; place < count; place++) {
        const model_node *node = &model->nodes.items[nodes[place]];
        const double at[] = {node->at.x, node->at.y, node->height};
        for (size_t axis = 0; axis < 3; axis++) {
            box->min[axis] = fmin(box->min[axis], at[axis]);
            box->max[axis] = fmax(box->max[axis], at[axis]);
        }
    }
}

static void begin_entity(size_t number, const entity_box *box, chunked_writer *out) {
    chunked_add_integer(out, "", number, 0);
    for (size_t axis = 0; axis < 3; axis++)
        chunked_add_exact(out, " ", box->min[axis]);
    for (size_t axis = 0; axis < 3; axis++)
        chunked_add_exact(out, " ", box->max[axis]);
}

static bool has_nested_groups(const mesh_model *model) {
    return model->groups == GROUPS_DEFAULT && !model->named_regions;
}

/* The number of a boundary's physical group, or 0 if it has none. That of a side or a ring is its place among
 * the boundaries. Where the file is for libMesh, which keeps one name for a number, they count on from the
 * surfaces. */
static size_t group_number(const mesh_model *model, size_t index) {
    const model_set *set = &model->boundaries.items[index];
    if (has_nested_groups(model))
        return index + 1;
    if (model->groups == GROUPS_DEFAULT)
        return set->is_named ? model->named_regions + set->tag + 1 : 0;
    if (set->is_named || (set->side == TRIGON_NONE) != (model->groups == GROUPS_RINGS))
        return 0;
    return (size_t)model->regions.items[model->regions.count - 1].tag + 1 + index + 1;
}

/* The number of a boundary's curve, or 0 if it has none. */
static size_t curve_number(const mesh_model *model, size_t index) {
    bool is_made_of_sides = has_nested_groups(model) && model->boundaries.items[index].side == TRIGON_NONE;
    return is_made_of_sides ? 0 : group_number(model, index);
}

static size_t count_numbered(const mesh_model *model, size_t (*number)(const mesh_model *, size_t)) {
    size_t count = 0;
    for (size_t index = 0; index < model->boundaries.count; index++)
        count += number(model, index) > 0;
    return count;
}

static void write_names(const mesh_model *model, chunked_writer *out) {
    chunked_line(out, "$PhysicalNames\n%zu", count_numbered(model, group_number) + model->regions.count);
    for (size_t index = 0; index < model->boundaries.count; index++)
        if (group_number(model, index))
            chunked_line(out, "1 %zu \"%s\"", group_number(model, index),
                         model->boundaries.items[index].name);
    for (size_t index = 0; index < model->regions.count; index++)
        chunked_line(out, "2 %u \"%s\"", model->regions.items[index].tag + 1,
                     model->regions.items[index].name);
    chunked_line(out, "$EndPhysicalNames");
}

static void write_entities(const mesh_model *model, chunked_writer *out) {
    chunked_line(out, "$Entities\n0 %zu %zu 0", count_numbered(model, curve_number), model->regions.count);
    for (size_t index = 0, ring = 0; index < model->boundaries.count; index++) {
        const model_set *set = &model->boundaries.items[index];
        size_t number = curve_number(model, index);
        if (set->side == TRIGON_NONE)
            ring = index;
        if (number == 0)
            continue;
        entity_box box = empty_box;
        widen_box(&box, model, model_members(model, set), set->member_count);
        begin_entity(number, &box, out);
        if (has_nested_groups(model))
            chunked_line(out, " 2 %zu %zu 0", number, group_number(model, ring));
        else
            chunked_line(out, " 1 %zu 0", number);
    }
    for (size_t index = 0; index < model->regions.count; index++) {
        const model_set *region = &model->regions.items[index];
        entity_box box = empty_box;
        for (size_t member = 0; member < region->member_count; member++)
            widen_box(&box, model, model_element(model, model_members(model, region)[member]),
                      model->nodes_per_element);
        begin_entity(region->tag + 1, &box, out);
        chunked_line(out, " 1 %u 0", region->tag + 1);
    }
    chunked_line(out, "$EndEntities");
}

/* One block, on the first surface, keeps the nodes in the order that the other formats have. */
static void write_nodes(const mesh_model *model, chunked_writer *out) {
    size_t count = model->nodes.count;
    chunked_line(out, "$Nodes\n1 %zu 1 %zu\n2 %u 0 %zu", count, count, model->regions.items[0].tag + 1,
                 count);
    for (size_t node = 0; node < count; node++) {
        chunked_add_integer(out, "", node + 1, 0);
        chunked_end_line(out);
    }
    for (size_t node = 0; node < count; node++)
        chunked_end_with_point(out, model->nodes.items[node].at, model->nodes.items[node].height);
    chunked_line(out, "$EndNodes");
}

static void write_element(size_t index, const uint32_t *nodes, size_t count, chunked_writer *out) {
    chunked_add_integer(out, "", index + 1, 0);
    chunked_add_labels(out, " ", nodes, count, 0);
    chunked_end_line(out);
}

static void write_elements(const mesh_model *model, chunked_writer *out) {
    size_t count = model->element_count, line = count;
    for (size_t index = 0; index < model->boundaries.count; index++)
        count += curve_number(model, index) ? model->boundaries.items[index].edge_count : 0;
    chunked_line(out, "$Elements\n%zu %zu 1 %zu", count_numbered(model, curve_number) + model->regions.count,
                 count, count);
    for (size_t index = 0; index < model->boundaries.count; index++) {
        const model_set *set = &model->boundaries.items[index];
        if (curve_number(model, index) == 0)
            continue;
        chunked_line(out, "1 %zu %d %zu", curve_number(model, index),
                     model->quadratic ? TYPE_QUADRATIC_LINE : TYPE_LINE, set->edge_count);
        for (size_t edge = set->first_edge; edge < set->first_edge + set->edge_count; edge++)
            write_element(line++, model->edges[edge].nodes, model->nodes_per_edge, out);
    }
    for (size_t index = 0; index < model->regions.count; index++) {
        const model_set *region = &model->regions.items[index];
        const uint32_t *members = model_members(model, region);
        chunked_line(out, "2 %u %d %zu", region->tag + 1,
                     model->quadratic ? TYPE_QUADRATIC_TRIANGLE : TYPE_TRIANGLE, region->member_count);
        for (size_t member = 0; member < region->member_count; member++)
            write_element(members[member], model_element(model, members[member]), model->nodes_per_element,
                          out);
    }
    chunked_line(out, "$EndElements");
}

void export_write_msh(const mesh_model *model, chunked_writer *out) {
    chunked_line(out, "$MeshFormat\n4.1 0 8\n$EndMeshFormat");
    write_names(model, out);
    write_entities(model, out);
    write_nodes(model, out);
    write_elements(model, out);
    /* deal.II takes no section that it does not know before the elements. */
    chunked_line(out, "$Comments\n%s\n$EndComments", model->title);
}
