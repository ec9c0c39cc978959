#include "core/arrangement/self_intersections.h"

#include <string.h>

/* A vertex's stamp holds two flags, and below them the last ring seen to leave the vertex. */
#define STAMP_GIVEN 0x80000000U /* an input point, not a crossing */
#define STAMP_TOLD 0x40000000U
#define STAMP_RING 0x3FFFFFFFU /* the ring's number plus one */

static void report_overlaps(const arrangement *result, const ring_table *rings, const subsegment_map *map,
                            uint32_t *stamps, trigon_warnings *warnings) {
    for (uint32_t subsegment = 0; subsegment < result->subsegments.count; subsegment++) {
        uint32_t ring = ring_table_ring(rings, result, subsegment);
        if (map->next[subsegment] == TRIGON_NONE || ring == TRIGON_NONE)
            continue;
        uint32_t polygon = ring_table_polygon(rings, ring);
        if (ring_table_ring(rings, result, map->next[subsegment]) >= ring_table_shell(rings, polygon + 1))
            continue;
        mesh_segment line = result->subsegments.items[subsegment];
        ring_table_warn(rings, warnings, TRIGON_OVERLAPPING_EDGES, polygon,
                        mesh_point(&result->mesh, line.to));
        stamps[line.from] |= STAMP_TOLD;
        stamps[line.to] |= STAMP_TOLD;
    }
}

trigon_status self_intersections_report(trigon_context *context, arrangement *result, const ring_table *rings,
                                        const subsegment_map *map, trigon_warnings *warnings) {
    if (rings->ring_count == 0 || result->subsegments.count == 0)
        return TRIGON_OK;
    TRY(VECTOR_RESERVE(context, &result->scratch, result->mesh.points.count));
    uint32_t *stamps = memset(result->scratch.items, 0, result->mesh.points.count * sizeof *stamps);
    for (size_t point = 0; point < rings->input->point_count + rings->point_count; point++)
        stamps[result->vertex_of.items[point]] = STAMP_GIVEN;
    if (map)
        report_overlaps(result, rings, map, stamps, warnings);
    for (uint32_t subsegment = 0; subsegment < result->subsegments.count; subsegment++) {
        uint32_t ring = ring_table_ring(rings, result, subsegment),
                 vertex = result->subsegments.items[subsegment].from;
        uint32_t stamp = stamps[vertex], earlier = stamp & STAMP_RING;
        if (ring == TRIGON_NONE || stamp & STAMP_TOLD)
            continue;
        stamps[vertex] = (stamp & STAMP_GIVEN) | (ring + 1);
        if (earlier == 0)
            continue;
        /* Different rings may touch at a vertex. */
        uint32_t polygon = ring_table_polygon(rings, ring);
        if (earlier > (stamp & STAMP_GIVEN ? ring : ring_table_shell(rings, polygon))) {
            ring_table_warn(rings, warnings, TRIGON_SELF_INTERSECTION, polygon,
                            mesh_point(&result->mesh, vertex));
            stamps[vertex] |= STAMP_TOLD;
        }
    }
    return TRIGON_OK;
}
