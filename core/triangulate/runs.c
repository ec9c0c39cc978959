#include "core/triangulate/runs.h"

/* The constrained half-edge that goes straight on from one, if there is no other at its end. */
static uint32_t go_on(const triangle_mesh *mesh, uint32_t edge) {
    uint32_t back = mesh_twin(mesh, edge), next = mesh_next_constraint(mesh, back);
    trigon_point from = mesh_point(mesh, mesh_origin(mesh, edge)),
                 at = mesh_point(mesh, mesh_origin(mesh, next)),
                 to = mesh_point(mesh, mesh_target(mesh, next));
    bool is_straight =
        point_dot(point_minus(at, from), point_minus(to, at)) > 0 && triangle_is_flat(from, at, to);
    return is_straight && mesh_next_constraint(mesh, next) == back ? next : TRIGON_NONE;
}

static uint32_t subsegment_on(const mesh_builder *builder, uint32_t edge) {
    return builder_subsegment(builder, mesh_origin(&builder->area.mesh, edge),
                              mesh_target(&builder->area.mesh, edge));
}

trigon_status runs_find(trigon_context *context, mesh_builder *builder) {
    const triangle_mesh *mesh = &builder->area.mesh;
    const mesh_segment_vector *subsegments = &builder->area.subsegments;
    TRY(ALLOCATE(context, &builder->runs, subsegments->count));
    memset(builder->runs, 0xFF, subsegments->count * sizeof *builder->runs);
    SCOPED index_vector members = {0};
    for (uint32_t index = 0; index < subsegments->count; index++) {
        if (builder->runs[index].from != TRIGON_NONE)
            continue;
        uint32_t first = mesh_find_edge(mesh, subsegments->items[index].from, subsegments->items[index].to);
        uint32_t ends[2];
        members.count = 0;
        for (int way = 0; way < 2; way++) {
            uint32_t start = way ? mesh_twin(mesh, first) : first, edge = start;
            do {
                TRY(VECTOR_PUSH(context, &members, subsegment_on(builder, edge)));
                ends[way] = mesh_target(mesh, edge);
                edge = go_on(mesh, edge);
            } while (edge != TRIGON_NONE && edge != start);
        }
        for (size_t i = 0; i < members.count; i++)
            builder->runs[members.items[i]] = (mesh_segment){ends[0], ends[1], index};
        TRY(context_spend(context, 16 * members.count));
    }
    return TRIGON_OK;
}

static bool has_two_sides(const triangle_mesh *mesh, uint32_t edge) {
    return triangle_is_inside(mesh_face(mesh, edge)) &&
           triangle_is_inside(mesh_face(mesh, mesh_twin(mesh, edge)));
}

/* The same for the origins of two constrained half-edges, and the runs that those are on. */
static bool meet_sharply(const mesh_builder *builder, uint32_t edge, uint32_t facing) {
    const triangle_mesh *mesh = &builder->area.mesh;
    mesh_segment run = builder->runs[subsegment_on(builder, edge)],
                 other = builder->runs[subsegment_on(builder, facing)];
    uint32_t tip = run.from == other.from || run.from == other.to ? run.from : run.to;
    if (run.source == other.source || (tip != other.from && tip != other.to))
        return false;
    trigon_point at = mesh_point(mesh, tip);
    return (has_two_sides(mesh, edge) || has_two_sides(mesh, facing)) &&
           bounds_angle_is_sharp(&builder->bounds, point_minus(mesh_point(mesh, mesh_origin(mesh, edge)), at),
                                 point_minus(mesh_point(mesh, mesh_origin(mesh, facing)), at));
}

bool runs_span_small_angle(const mesh_builder *builder, uint32_t one, uint32_t other) {
    const triangle_mesh *mesh = &builder->area.mesh;
    uint32_t edge = mesh->spokes.items[one];
    do {
        for (uint32_t facing = mesh->spokes.items[other]; mesh_is_constrained(mesh, edge);) {
            if (mesh_is_constrained(mesh, facing) && meet_sharply(builder, edge, facing))
                return true;
            facing = mesh_rotate(mesh, facing);
            if (facing == mesh->spokes.items[other])
                break;
        }
        edge = mesh_rotate(mesh, edge);
    } while (edge != mesh->spokes.items[one]);
    return false;
}
