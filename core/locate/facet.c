#include "core/locate/facet.h"
#include "core/exact/predicates.h"

enum {
    ALL_SIDES = 7
};

typedef struct {
    trigon_context *context;
    const facet_source *source;
    facet_batch *batch;
    uint32_t polygon;
} facet_writer;

static trigon_point in_quanta(const facet_writer *writer, trigon_point point) {
    return fixed_point_value(frame_place(writer->source->frame, point));
}

/* Takes corners in quanta, of either winding: rounding can turn a needle over. */
static trigon_status add_facet(facet_writer *writer, trigon_point a, trigon_point b, trigon_point c,
                               uint32_t ring_sides) {
    facet item = {{a, b, c}, writer->polygon, ring_sides};
    if (orientation(a, b, c) < 0)
        item =
            (facet){{a, c, b}, writer->polygon, ring_sides >> 2 | (ring_sides & 2) | (ring_sides & 1) << 2};
    return VECTOR_PUSH(writer->context, &writer->batch->facets, item);
}

static trigon_status add_guard(facet_writer *writer, trigon_point from, trigon_point to) {
    trigon_point end = in_quanta(writer, to);
    return add_facet(writer, in_quanta(writer, from), end, end, 1);
}

/* Guards each constrained side of a triangle outside the polygon that has no inside beyond it either. */
static trigon_status guard_spikes(facet_writer *writer, const triangle_mesh *mesh, uint32_t triangle) {
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t edge = edge_of(triangle, corner), twin = mesh_twin(mesh, edge);
        if (mesh_is_constrained(mesh, edge) && edge < twin && !triangle_is_inside(mesh_face(mesh, twin)))
            TRY(add_guard(writer, mesh_point(mesh, mesh_origin(mesh, edge)),
                          mesh_point(mesh, mesh_target(mesh, edge))));
    }
    return TRIGON_OK;
}

static trigon_status add_mesh(facet_writer *writer, const triangle_mesh *mesh) {
    for (uint32_t triangle = 0; triangle < mesh->triangles.count; triangle++) {
        const mesh_triangle *face = &mesh->triangles.items[triangle];
        if (triangle_is_inside(face)) {
            trigon_point corners[3];
            uint32_t ring_sides = 0;
            for (uint32_t i = 0; i < 3; i++) {
                corners[i] = in_quanta(writer, mesh_point(mesh, face->corners[i]));
                ring_sides |= (uint32_t)mesh_is_constrained(mesh, edge_of(triangle, i)) << i;
            }
            TRY(add_facet(writer, corners[0], corners[1], corners[2], ring_sides));
        } else if (!triangle_is_free(face)) {
            TRY(guard_spikes(writer, mesh, triangle));
        }
    }
    return context_spend(writer->context, mesh->triangles.count);
}

/* Guards what the mesh has no edge for: everything if it has no triangles, and else any ring that may have
 * become one point. */
static trigon_status guard_rings(facet_writer *writer, const arrangement *arranged) {
    const trigon_regions *regions = writer->source->regions;
    const uint32_t *rings = regions->polygon_starts + writer->polygon;
    const trigon_point *points = regions->points;
    bool flat = arranged->mesh.triangles.count == arranged->mesh.free_count;
    for (uint32_t ring = rings[0]; ring < rings[1]; ring++) {
        uint32_t start = regions->ring_starts[ring], end = regions->ring_starts[ring + 1];
        if (flat) {
            for (uint32_t from = start; from + 1 < end; from++)
                TRY(add_guard(writer, points[from], points[from + 1]));
        } else if (start < end &&
                   (arranged->snap_error > 0 || point_equal(points[start], points[start + 1]))) {
            TRY(add_guard(writer, points[start], points[start]));
        }
    }
    return TRIGON_OK;
}

/* The corners of a polygon that is one triangle with area, or else NULL. */
static const trigon_point *sole_triangle(const trigon_regions *regions, uint32_t polygon) {
    const uint32_t *rings = regions->polygon_starts + polygon, *starts = regions->ring_starts + rings[0];
    if (rings[1] - rings[0] != 1 || starts[1] - starts[0] != 4)
        return NULL;
    const trigon_point *corners = regions->points + starts[0];
    return orientation(corners[0], corners[1], corners[2]) != 0 ? corners : NULL;
}

static trigon_status cover_with_unknown(facet_writer *writer) {
    trigon_box box = outline_box(writer->source->outlines, writer->polygon);
    trigon_point low = in_quanta(writer, box.min), high = in_quanta(writer, box.max);
    facet below = {{low, {high.x, low.y}, high}, writer->polygon, FACET_UNKNOWN};
    facet above = {{low, high, {low.x, high.y}}, writer->polygon, FACET_UNKNOWN};
    TRY(VECTOR_PUSH(writer->context, &writer->batch->facets, below));
    return VECTOR_PUSH(writer->context, &writer->batch->facets, above);
}

static trigon_status add_polygon(facet_writer *writer, arrangement *arranged) {
    const facet_source *source = writer->source;
    if (source->outlines->polygons[writer->polygon].chain_count == 0)
        return TRIGON_OK;
    const trigon_point *corners = sole_triangle(source->regions, writer->polygon);
    if (corners)
        return add_facet(writer, in_quanta(writer, corners[0]), in_quanta(writer, corners[1]),
                         in_quanta(writer, corners[2]), ALL_SIDES);
    const uint32_t range[2] = {writer->polygon, writer->polygon + 1};
    trigon_regions alone = *source->regions;
    alone.region_starts = range;
    alone.region_count = 1;
    trigon_warnings unused;
    unused.count = 0;
    bool finished = false;
    TRY(arrangement_attempt(writer->context, arranged, &alone, 0, &unused, &finished));
    if (!finished)
        return cover_with_unknown(writer);
    writer->batch->snap_error = greater(writer->batch->snap_error, arranged->snap_error);
    TRY(add_mesh(writer, &arranged->mesh));
    return guard_rings(writer, arranged);
}

trigon_status facet_batch_fill(trigon_context *context, const facet_source *source, facet_batch *batch) {
    SCOPED_BY(arrangement_free) arrangement arranged = {0};
    facet_writer writer = {context, source, batch, batch->first_polygon};
    for (; writer.polygon < batch->end_polygon; writer.polygon++)
        TRY(add_polygon(&writer, &arranged));
    return TRIGON_OK;
}
