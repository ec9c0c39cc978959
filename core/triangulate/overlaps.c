#include "core/triangulate/overlaps.h"
#include "core/arrangement/rings.h"
#include "core/mesh/delaunay.h"
#include "core/mesh/removal.h"

static bool is_later_than(const triangle_mesh *mesh, uint32_t edge, uint32_t region) {
    return triangle_is_inside(mesh_face(mesh, edge)) && mesh_face(mesh, edge)->label > region;
}

/* Moves the covered subsegments to a list of their own. */
static trigon_status take_covered(trigon_context *context, const arrangement_input *input, arrangement *area,
                                  mesh_segment_vector *covered) {
    const triangle_mesh *mesh = &area->mesh;
    ring_table rings = ring_table_of(input);
    size_t kept = 0;
    for (uint32_t index = 0; index < area->subsegments.count; index++) {
        mesh_segment subsegment = area->subsegments.items[index];
        uint32_t ring = ring_table_ring(&rings, area, index);
        uint32_t region =
            ring == TRIGON_NONE ? ring : ring_table_region(&rings, ring_table_polygon(&rings, ring));
        uint32_t edge = mesh_find_edge(mesh, subsegment.from, subsegment.to);
        TRY(context_spend(context, 16));
        if (is_later_than(mesh, edge, region) && is_later_than(mesh, mesh_twin(mesh, edge), region))
            TRY(VECTOR_PUSH(context, covered, subsegment));
        else
            area->subsegments.items[kept++] = subsegment;
    }
    area->subsegments.count = kept;
    return TRIGON_OK;
}

static trigon_status release_edges(trigon_context *context, arrangement *area,
                                   const mesh_segment_vector *covered) {
    triangle_mesh *mesh = &area->mesh;
    SCOPED_BY(subsegment_map_free) subsegment_map map = {0};
    TRY(subsegment_map_build(context, &area->subsegments, &map));
    mesh->pending.count = 0;
    for (size_t i = 0; i < covered->count; i++) {
        mesh_segment subsegment = covered->items[i];
        if (subsegment_map_find(&map, subsegment.from, subsegment.to) != TRIGON_NONE)
            continue;
        uint32_t edge = mesh_find_edge(mesh, subsegment.from, subsegment.to);
        mesh_join(mesh, edge, mesh_twin(mesh, edge));
        TRY(VECTOR_PUSH(context, &mesh->pending, edge));
    }
    return mesh_legalize(context, mesh);
}

trigon_status overlaps_drop_covered(trigon_context *context, const arrangement_input *input,
                                    arrangement *area) {
    triangle_mesh *mesh = &area->mesh;
    SCOPED mesh_segment_vector covered = {0};
    if (mesh->triangles.count > 0)
        TRY(take_covered(context, input, area, &covered));
    if (covered.count == 0)
        return TRIGON_OK;
    TRY(release_edges(context, area, &covered));
    SCOPED bool *is_needed = NULL;
    TRY(ALLOCATE_ZEROED(context, &is_needed, mesh->points.count));
    for (size_t point = 0; point < input->point_count; point++)
        is_needed[area->vertex_of.items[point]] = true;
    for (size_t i = 0; i < area->subsegments.count; i++)
        is_needed[area->subsegments.items[i].from] = is_needed[area->subsegments.items[i].to] = true;
    for (size_t i = 0; i < 2 * covered.count; i++) {
        uint32_t vertex = i % 2 ? covered.items[i / 2].to : covered.items[i / 2].from;
        if (!is_needed[vertex] && mesh->spokes.items[vertex] != TRIGON_NONE)
            TRY(mesh_remove_vertex(context, mesh, vertex));
    }
    return TRIGON_OK;
}

/* Joins a stretch to the one before, if it goes on from either end of that. An edit may remove the vertex
 * between them. */
static bool extend(trigon_shared_side *last, trigon_shared_side next) {
    if (last->tag != next.tag || last->side != next.side || last->other_tag != next.other_tag ||
        last->other_side != next.other_side)
        return false;
    if (last->to == next.from)
        last->to = next.to;
    else if (last->from == next.to)
        last->from = next.from;
    else
        return false;
    return true;
}

trigon_status overlaps_list_shared(trigon_context *context, const result_source *source,
                                   const trigon_triangulation *result, trigon_shared_sides *shared) {
    const arrangement *area = &source->builder->area;
    SCOPED VECTOR(trigon_shared_side) sides = {0};
    for (uint32_t index = 0; index < area->subsegments.count; index++) {
        mesh_segment later = area->subsegments.items[index];
        uint32_t listed = subsegment_map_find(&source->builder->map, later.from, later.to);
        if (listed == index || later.source == TRIGON_NONE)
            continue;
        mesh_segment first = area->subsegments.items[listed];
        mesh_segment edge = area->edges.items[first.source], other = area->edges.items[later.source];
        trigon_shared_side next = {edge.source,
                                   result_side(source, edge),
                                   result_number(source, result, first.from),
                                   result_number(source, result, first.to),
                                   other.source,
                                   result_side(source, other)};
        if (sides.count == 0 || !extend(&sides.items[sides.count - 1], next))
            TRY(VECTOR_PUSH(context, &sides, next));
    }
    TRY(context_spend(context, 4 * area->subsegments.count));
    *shared = (trigon_shared_sides){TAKE(sides.items), sides.count};
    return TRIGON_OK;
}

void trigon_shared_sides_free(trigon_shared_sides *shared) {
    trigon_memory_free(shared->items);
    *shared = (trigon_shared_sides){0};
}
