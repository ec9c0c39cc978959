#include "core/intersect/clip.h"
#include "core/exact/coordinates.h"
#include "core/locate/validity.h"
#include "core/space/plane.h"

#include <stdlib.h>

/* A triangle's mark is the number of its face, above a bit for each of its edges that a ring has taken. */
#define FACE_SHIFT 3
/* The region of a loose stretch that a ring has taken. */
#define TAKEN TRIGON_NONE

void clip_free(clip_builder *builder) {
    void *blocks[] = {builder->points.items,         builder->path_points.items,   builder->ring_starts.items,
                      builder->polygon_starts.items, builder->region_starts.items, builder->path_starts.items,
                      builder->feature_paths.items,  builder->loose.items,         builder->rings.items,
                      builder->starts.items,         builder->face.items,          builder->boundaries.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        trigon_memory_free(blocks[i]);
    arrangement_free(&builder->arrangement);
}

static trigon_status add_start(trigon_context *context, index_vector *starts, size_t start) {
    if (start > INDEX_MAX_ITEMS)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "the overlaps have more than %u vertices",
                            INDEX_MAX_ITEMS);
    return VECTOR_PUSH(context, starts, (uint32_t)start);
}

static trigon_status add_point(clip_builder *builder, point_vector *points, trigon_point point) {
    if (builder->output) {
        point = point_flush(builder->output->to_degrees(builder->output->data, point));
        if (!point_in_range(point))
            return CONTEXT_FAIL(builder->context, TRIGON_UNSUPPORTED,
                                "an overlap cannot be converted to the reply's coordinate system");
    }
    return VECTOR_PUSH(builder->context, points, point);
}

static int compare_starts(const void *left, const void *right) {
    const stretch *one = left, *other = right;
    if (!point_equal(one->from, other->from))
        return point_before(one->from, other->from) ? -1 : 1;
    return point_before(other->to, one->to) - point_before(one->to, other->to);
}

/* The loose stretch that goes on from a point, or NULL if the ring is to close. Two roundings of one corner
 * may differ by an ulp, and then the nearest start is taken. */
static stretch *find_next(const stretch_vector *loose, trigon_point point, trigon_point ring_start) {
    if (point_equal(point, ring_start))
        return NULL;
    size_t low = 0;
    for (size_t high = loose->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (point_before(loose->items[middle].from, point))
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < loose->count && point_equal(loose->items[low].from, point); low++)
        if (loose->items[low].region != TAKEN)
            return &loose->items[low];
    stretch *nearest = NULL;
    for (stretch *item = loose->items; item < loose->items + loose->count; item++)
        if (item->region != TAKEN && point_distance_squared(point, item->from) <
                                         point_distance_squared(point, nearest ? nearest->from : ring_start))
            nearest = item;
    return nearest;
}

/* Any way of joining the stretches gives rings with the same even-odd area. */
static trigon_status join_rings(clip_builder *builder) {
    stretch_vector *loose = &builder->loose;
    qsort(loose->items, loose->count, sizeof *loose->items, compare_starts);
    builder->rings.count = builder->starts.count = 0;
    TRY(add_start(builder->context, &builder->starts, 0));
    for (stretch *first = loose->items; first < loose->items + loose->count; first++) {
        if (first->region == TAKEN)
            continue;
        for (stretch *next = first; next; next = find_next(loose, next->to, first->from)) {
            next->region = TAKEN;
            TRY(add_point(builder, &builder->rings, next->from));
        }
        TRY(add_start(builder->context, &builder->starts, builder->rings.count));
    }
    return context_spend(builder->context, 16 * loose->count);
}

static uint32_t face_of(const triangle_mesh *mesh, uint32_t edge) {
    return mesh_face(mesh, edge)->mark >> FACE_SHIFT;
}

/* Turns through the outside, so that a hole that touches its shell is a ring of its own. */
static uint32_t next_boundary(const triangle_mesh *mesh, uint32_t edge) {
    uint32_t next = mesh_twin(mesh, edge);
    while (face_of(mesh, next) != face_of(mesh, edge))
        next = mesh_rotate(mesh, next);
    return next;
}

/* Marks a face, and lists the half-edges that bound it. */
static trigon_status flood_face(clip_builder *builder, uint32_t start, uint32_t face) {
    mesh_triangle *triangles = builder->arrangement.mesh.triangles.items;
    builder->face.count = builder->boundaries.count = 0;
    triangles[start].mark = face << FACE_SHIFT;
    TRY(VECTOR_PUSH(builder->context, &builder->face, start));
    while (builder->face.count > 0) {
        uint32_t triangle = builder->face.items[--builder->face.count];
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t beyond = edge_triangle(triangles[triangle].twins[corner] & ~EDGE_FLAGS);
            if (!triangle_is_inside(&triangles[beyond])) {
                TRY(VECTOR_PUSH(builder->context, &builder->boundaries, edge_of(triangle, corner)));
            } else if (!triangles[beyond].mark) {
                triangles[beyond].mark = face << FACE_SHIFT;
                TRY(VECTOR_PUSH(builder->context, &builder->face, beyond));
            }
        }
    }
    return TRIGON_OK;
}

/* Adds the face's shell, or its holes. A ring that is added is marked, so it is added once. */
static trigon_status add_rings(clip_builder *builder, bool is_shell) {
    const triangle_mesh *mesh = &builder->arrangement.mesh;
    point_vector *points = &builder->points;
    for (size_t i = 0; i < builder->boundaries.count; i++) {
        uint32_t first = builder->boundaries.items[i], edge = first;
        if (mesh_face(mesh, first)->mark >> (first & 3) & 1)
            continue;
        size_t start = points->count;
        do {
            mesh_face(mesh, edge)->mark |= 1U << (edge & 3);
            TRY(VECTOR_PUSH(builder->context, points, mesh_point(mesh, mesh_origin(mesh, edge))));
        } while ((edge = next_boundary(mesh, edge)) != first);
        TRY(VECTOR_PUSH(builder->context, points, mesh_point(mesh, mesh_origin(mesh, first))));
        if (ring_is_counter_clockwise(points->items + start, points->count - start) == is_shell)
            TRY(add_start(builder->context, &builder->ring_starts, points->count));
        else
            points->count = start;
    }
    for (size_t i = 0; i < builder->boundaries.count; i++)
        mesh_face(mesh, builder->boundaries.items[i])->mark &= ~0U << FACE_SHIFT;
    return context_spend(builder->context, 8 * builder->boundaries.count);
}

static trigon_status add_faces(clip_builder *builder) {
    TRY(join_rings(builder));
    const uint32_t polygons[] = {0, (uint32_t)builder->starts.count - 1}, regions[] = {0, 1};
    arrangement_input input = {
        .regions = {builder->rings.items, builder->starts.items, polygons, regions, 1}};
    trigon_warnings unwanted;
    unwanted.count = 0;
    TRY(arrangement_build(builder->context, &builder->arrangement, &input, &unwanted));
    triangle_mesh *mesh = &builder->arrangement.mesh;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        mesh->triangles.items[i].mark = 0;
    for (uint32_t i = 0, faces = 0; i < mesh->triangles.count; i++) {
        if (!triangle_is_inside(&mesh->triangles.items[i]) || mesh->triangles.items[i].mark)
            continue;
        TRY(flood_face(builder, i, ++faces));
        TRY(add_rings(builder, true));
        TRY(add_rings(builder, false));
        TRY(add_start(builder->context, &builder->polygon_starts, builder->ring_starts.count - 1));
    }
    return TRIGON_OK;
}

/* The stretches of a clockwise ring are each reversed, and so run from the last to the first. */
static trigon_status add_simple_ring(clip_builder *builder) {
    const stretch *edges = builder->loose.items;
    size_t count = builder->loose.count;
    bool is_forward = point_equal(edges[0].to, edges[1].from);
    TRY(add_point(builder, &builder->points, edges[is_forward ? 0 : count - 1].from));
    for (size_t i = 0; i < count; i++)
        TRY(add_point(builder, &builder->points, edges[is_forward ? i : count - 1 - i].to));
    TRY(add_start(builder->context, &builder->ring_starts, builder->points.count));
    return add_start(builder->context, &builder->polygon_starts, builder->ring_starts.count - 1);
}

static trigon_status add_paths(clip_builder *builder, const stretch *stretches, size_t count) {
    const stretch *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const stretch *item = &stretches[i];
        if (!item->is_path || point_equal(item->from, item->to))
            continue;
        if (last && point_equal(last->to, item->from))
            builder->path_starts.count--;
        else
            TRY(add_point(builder, &builder->path_points, item->from));
        TRY(add_point(builder, &builder->path_points, item->to));
        TRY(add_start(builder->context, &builder->path_starts, builder->path_points.count));
        last = item;
    }
    return add_start(builder->context, &builder->feature_paths, builder->path_starts.count - 1);
}

trigon_status clip_add(clip_builder *builder, const stretch *stretches, size_t count, bool is_simple) {
    index_vector *const levels[] = {&builder->ring_starts, &builder->polygon_starts, &builder->region_starts,
                                    &builder->path_starts, &builder->feature_paths};
    for (size_t level = 0; level < sizeof levels / sizeof(index_vector *) && levels[level]->count == 0;
         level++)
        TRY(add_start(builder->context, levels[level], 0));
    builder->loose.count = 0;
    TRY(VECTOR_RESERVE(builder->context, &builder->loose, count));
    for (size_t i = 0; i < count; i++)
        if (!stretches[i].is_path && !point_equal(stretches[i].from, stretches[i].to))
            builder->loose.items[builder->loose.count++] = stretches[i];
    if (builder->loose.count >= 3)
        TRY(is_simple && !builder->output ? add_simple_ring(builder) : add_faces(builder));
    TRY(add_start(builder->context, &builder->region_starts, builder->polygon_starts.count - 1));
    return add_paths(builder, stretches, count);
}

trigon_features clip_take(clip_builder *builder, size_t count) {
    return (trigon_features){{TAKE(builder->points.items), TAKE(builder->ring_starts.items),
                              TAKE(builder->polygon_starts.items), TAKE(builder->region_starts.items), count},
                             TAKE(builder->path_points.items),
                             TAKE(builder->path_starts.items),
                             TAKE(builder->feature_paths.items)};
}
