#include "api/handlers/export/model.h"
#include "api/handlers/export/grouping.h"
#include "api/handlers/export/midside.h"
#include "api/handlers/export/named.h"

#include <stdio.h>

/* Half-edge 3 x t + c leaves corner c of triangle t. */
typedef struct {
    trigon_context *context;
    const trigon_triangulation *mesh;
    const mesh_legend *legend;
    mesh_model *model;
    uint32_t *node_of_vertex;
    uint32_t *targets;      /* the vertex that each half-edge goes to */
    index_grouping leaving; /* half-edges by origin, then by target */
} model_builder;

static void free_builder(model_builder *builder) {
    trigon_memory_free(builder->node_of_vertex);
    trigon_memory_free(builder->targets);
    index_grouping_free(&builder->leaving);
}

static trigon_status index_half_edges(model_builder *builder) {
    const uint32_t *corners = builder->mesh->triangles;
    size_t count = 3 * builder->mesh->triangle_count;
    TRY(ALLOCATE(builder->context, &builder->targets, count));
    for (size_t half_edge = 0; half_edge < count; half_edge++)
        builder->targets[half_edge] = corners[half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1];
    return index_grouping_build(builder->context, corners, builder->targets, count, &builder->leaving);
}

/* Returns TRIGON_NONE if there is none. The origin is a corner of some triangle. */
static uint32_t find_half_edge(const model_builder *builder, uint32_t origin, uint32_t target) {
    const index_grouping *leaving = &builder->leaving;
    for (uint32_t low = leaving->starts[origin], high = leaving->starts[origin + 1]; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t half_edge = leaving->order[middle];
        if (builder->targets[half_edge] == target)
            return half_edge;
        if (builder->targets[half_edge] < target)
            low = middle + 1;
        else
            high = middle;
    }
    return TRIGON_NONE;
}

/* Where a model's elements hold the corner that a half-edge leaves. Its middle is three further on. */
static uint32_t *corner_slot(const mesh_model *model, size_t half_edge) {
    return &model->elements[half_edge / 3 * model->nodes_per_element + half_edge % 3];
}

static trigon_status add_corners(model_builder *builder) {
    const trigon_triangulation *mesh = builder->mesh;
    mesh_model *model = builder->model;
    TRY(ALLOCATE(builder->context, &builder->node_of_vertex, mesh->vertex_count));
    for (uint32_t vertex = 0; vertex < builder->leaving.key_count; vertex++) {
        if (builder->leaving.starts[vertex] == builder->leaving.starts[vertex + 1])
            continue;
        builder->node_of_vertex[vertex] = (uint32_t)model->nodes.count;
        model_node node = {mesh->vertices[vertex], mesh->heights ? mesh->heights[vertex] : 0, vertex};
        TRY(VECTOR_PUSH(builder->context, &model->nodes, node));
    }
    TRY(ALLOCATE(builder->context, &model->elements, model->element_count * model->nodes_per_element));
    for (size_t half_edge = 0; half_edge < 3 * mesh->triangle_count; half_edge++)
        *corner_slot(model, half_edge) = builder->node_of_vertex[mesh->triangles[half_edge]];
    return TRIGON_OK;
}

static trigon_status add_middles(model_builder *builder) {
    mesh_model *model = builder->model;
    for (size_t half_edge = 0; half_edge < 3 * model->element_count; half_edge++) {
        TRY(context_spend(builder->context, 1));
        uint32_t origin = builder->mesh->triangles[half_edge];
        uint32_t target = builder->targets[half_edge];
        uint32_t twin = find_half_edge(builder, target, origin);
        if (twin < half_edge) {
            corner_slot(model, half_edge)[3] = corner_slot(model, twin)[3];
            continue;
        }
        model_node from = model->nodes.items[builder->node_of_vertex[origin]];
        model_node to = model->nodes.items[builder->node_of_vertex[target]];
        trigon_point at = {(from.at.x + to.at.x) / 2, (from.at.y + to.at.y) / 2};
        model_node middle = {at, (from.height + to.height) / 2, TRIGON_NONE};
        corner_slot(model, half_edge)[3] = (uint32_t)model->nodes.count;
        TRY(VECTOR_PUSH(builder->context, &model->nodes, middle));
    }
    return TRIGON_OK;
}

static trigon_status tag_elements(const model_builder *builder) {
    const uint32_t *tags = builder->mesh->triangle_tags;
    const index_vector *sets = &builder->legend->region_sets;
    mesh_model *model = builder->model;
    if (!tags)
        return TRIGON_OK;
    TRY(ALLOCATE(builder->context, &model->element_tags, model->element_count));
    for (size_t element = 0; element < model->element_count; element++)
        model->element_tags[element] =
            tags[element] < sets->count ? sets->items[tags[element]] : tags[element];
    return TRIGON_OK;
}

static trigon_status add_regions(trigon_context *context, const mesh_legend *legend, mesh_model *model) {
    SCOPED_BY(index_grouping_free) index_grouping by_tag = {0};
    TRY(index_grouping_build(context, model->element_tags, NULL, model->element_count, &by_tag));
    for (uint32_t tag = 0; tag < by_tag.key_count; tag++) {
        model_set set = {.tag = tag, .side = TRIGON_NONE, .first_member = by_tag.starts[tag]};
        set.member_count = by_tag.starts[tag + 1] - set.first_member;
        if (set.member_count == 0)
            continue;
        if (tag < legend->region_names.count)
            memcpy(set.name, legend->region_names.items[tag].text, sizeof set.name);
        else
            (void)snprintf(set.name, sizeof set.name, "REGION_%u", tag);
        TRY(VECTOR_PUSH(context, &model->regions, set));
    }
    model->members = (index_vector){TAKE(by_tag.order), model->element_count, model->element_count};
    return TRIGON_OK;
}

/* Its element is on the right if there is none on the left, or if that one is in `region`. */
static model_edge edge_of_segment(const model_builder *builder, size_t segment, uint32_t region) {
    const uint32_t *ends = builder->mesh->segments + 2 * segment;
    uint32_t half_edge = find_half_edge(builder, ends[0], ends[1]);
    uint32_t twin = find_half_edge(builder, ends[1], ends[0]);
    const uint32_t *tags = builder->mesh->triangle_tags;
    if (half_edge == TRIGON_NONE || (twin != TRIGON_NONE && tags && tags[twin / 3] == region))
        half_edge = twin;
    uint32_t middle = builder->model->quadratic ? corner_slot(builder->model, half_edge)[3] : TRIGON_NONE;
    return (model_edge){{builder->node_of_vertex[ends[0]], builder->node_of_vertex[ends[1]], middle},
                        half_edge / 3,
                        half_edge % 3};
}

static bool is_folded(const mesh_model *model, uint32_t element) {
    trigon_point at[6];
    for (size_t i = 0; i < 6; i++)
        at[i] = model->nodes.items[model_element(model, element)[i]].at;
    return midside_is_folded(at);
}

/* A middle stays on its straight edge if it would fold an element. */
static trigon_status bend_arcs(const model_builder *builder) {
    const trigon_triangulation *mesh = builder->mesh;
    for (size_t segment = 0; segment < mesh->segment_count; segment++) {
        const curved_side *arc =
            midside_find_arc(builder->legend, mesh->segment_tags[segment], mesh->segment_sides[segment]);
        if (!arc)
            continue;
        model_edge edge = edge_of_segment(builder, segment, TRIGON_NONE);
        uint32_t twin = find_half_edge(builder, mesh->segments[2 * segment + 1], mesh->segments[2 * segment]);
        model_node *nodes = builder->model->nodes.items;
        trigon_point *middle = &nodes[edge.nodes[2]].at, straight = *middle;
        if (!midside_bend(arc, nodes[edge.nodes[0]].at, nodes[edge.nodes[1]].at, middle) ||
            is_folded(builder->model, edge.element) ||
            (twin != TRIGON_NONE && is_folded(builder->model, twin / 3))) {
            *middle = straight;
            builder->model->straight_middles++;
        }
    }
    return context_spend(builder->context, 8 * mesh->segment_count);
}

/* Completes a set that has its tag, side and edges, and its name if that was given. */
static trigon_status add_boundary(trigon_context *context, mesh_model *model, model_set set) {
    TRY(context_spend(context, 8 * set.edge_count));
    set.first_member = model->members.count;
    size_t listed = set.edge_count * model->nodes_per_edge;
    TRY(VECTOR_RESERVE(context, &model->members, set.first_member + listed));
    uint32_t *nodes = model->members.items + set.first_member;
    for (size_t edge = 0; edge < set.edge_count; edge++)
        memcpy(nodes + edge * model->nodes_per_edge, model->edges[set.first_edge + edge].nodes,
               model->nodes_per_edge * sizeof *nodes);
    index_vector_sort(&(index_vector){nodes, listed, listed});
    for (size_t place = 0; place < listed; place++)
        if (place == 0 || nodes[place] != nodes[set.member_count - 1])
            nodes[set.member_count++] = nodes[place];
    model->members.count += set.member_count;
    if (set.side != TRIGON_NONE)
        (void)snprintf(set.name, sizeof set.name, "SIDE_%u_%u", set.tag, set.side);
    else if (!set.is_named)
        (void)snprintf(set.name, sizeof set.name, "BOUNDARY_%u", set.tag);
    return VECTOR_PUSH(context, &model->boundaries, set);
}

static trigon_status add_named(model_builder *builder, const named_segment_vector *named) {
    mesh_model *model = builder->model;
    for (size_t at = 0; at < named->count;) {
        model_set set = {.is_named = true,
                         .tag = named->items[at].boundary,
                         .side = TRIGON_NONE,
                         .first_edge = model->edge_count + at};
        memcpy(set.name, builder->legend->boundary_names.items[set.tag].text, sizeof set.name);
        for (; at < named->count && named->items[at].boundary == set.tag; at++)
            model->edges[set.first_edge + set.edge_count++] =
                edge_of_segment(builder, named->items[at].segment, named->items[at].region);
        TRY(add_boundary(builder->context, model, set));
    }
    return TRIGON_OK;
}

static trigon_status add_boundaries(model_builder *builder) {
    const trigon_triangulation *mesh = builder->mesh;
    mesh_model *model = builder->model;
    SCOPED_BY(index_grouping_free) index_grouping by_tag = {0};
    TRY(index_grouping_build(builder->context, mesh->segment_tags, mesh->segment_sides, model->edge_count,
                             &by_tag));
    SCOPED named_segment_vector named = {0};
    TRY(named_segments_find(builder->context, mesh, builder->legend, &named));
    TRY(ALLOCATE(builder->context, &model->edges, model->edge_count + named.count));
    for (size_t edge = 0; edge < model->edge_count; edge++)
        model->edges[edge] = edge_of_segment(builder, by_tag.order[edge], TRIGON_NONE);
    for (uint32_t tag = 0; tag < by_tag.key_count; tag++) {
        size_t edge = by_tag.starts[tag];
        size_t end = by_tag.starts[tag + 1];
        model_set whole = {.tag = tag, .side = TRIGON_NONE, .first_edge = edge, .edge_count = end - edge};
        if (edge < end)
            TRY(add_boundary(builder->context, model, whole));
        while (edge < end) {
            model_set set = {.tag = tag, .side = mesh->segment_sides[by_tag.order[edge]], .first_edge = edge};
            for (; edge < end && mesh->segment_sides[by_tag.order[edge]] == set.side; edge++)
                set.edge_count++;
            TRY(add_boundary(builder->context, model, set));
        }
    }
    return add_named(builder, &named);
}

static void write_title(const trigon_triangulation *mesh, mesh_model *model) {
    if (model->straight_middles)
        (void)snprintf(model->title, sizeof model->title,
                       "Trigon mesh; warnings: %zu; midside nodes off arcs: %zu%s", mesh->warnings.count,
                       model->straight_middles, mesh->quality.complete ? "" : "; incomplete");
    else
        (void)snprintf(model->title, sizeof model->title, "Trigon mesh; warnings: %zu%s",
                       mesh->warnings.count,
                       mesh->quality.complete ? "" : "; refinement stopped short, or edits followed");
}

trigon_status mesh_model_build(trigon_context *context, const mesh_export *source, mesh_model *model) {
    const trigon_triangulation *mesh = source->mesh;
    *model = (mesh_model){.groups = source->groups,
                          .plane_stress = source->plane_stress,
                          .quadratic = source->quadratic,
                          .element_count = mesh->triangle_count,
                          .nodes_per_element = source->quadratic ? 6 : 3,
                          .nodes_per_edge = source->quadratic ? 3 : 2,
                          .named_regions = source->legend->region_names.count,
                          .edge_count = mesh->segment_count};
    SCOPED_BY(free_builder)
    model_builder builder = {.context = context, .mesh = mesh, .legend = source->legend, .model = model};
    TRY(index_half_edges(&builder));
    TRY(add_corners(&builder));
    if (model->quadratic)
        TRY(add_middles(&builder));
    if (model->quadratic)
        TRY(bend_arcs(&builder));
    write_title(mesh, model);
    TRY(tag_elements(&builder));
    TRY(add_regions(context, source->legend, model));
    return model->edge_count ? add_boundaries(&builder) : TRIGON_OK;
}

void mesh_model_free(mesh_model *model) {
    trigon_memory_free(model->nodes.items);
    trigon_memory_free(model->elements);
    trigon_memory_free(model->element_tags);
    trigon_memory_free(model->edges);
    trigon_memory_free(model->regions.items);
    trigon_memory_free(model->boundaries.items);
    trigon_memory_free(model->members.items);
}
