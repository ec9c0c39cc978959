/* The triangle of a live mesh that is nearest to a point outside it. The search spreads from where the point
 * is, across the edges that are no further away than the best so far. */
#include "core/sample/nearest.h"
#include "core/edit/live.h"
#include "core/exact/distance.h"
#include "core/mesh/surface.h"

/* Allows for the rounding of a squared distance, in deciding where to look. */
#define REACH_SLACK (1 + 0x1p-20)

typedef struct nearest_search {
    trigon_context *context;
    const trigon_mesh *mesh;
    double tolerance;
    index_vector slots;   /* that were reached */
    uint64_t *is_reached; /* a bit for each slot */
} nearest_search;

static void search_free(nearest_search *search) {
    VECTOR_FREE(&search->slots);
    trigon_memory_free(search->is_reached);
}

static trigon_status reach(nearest_search *search, uint32_t edge) {
    uint32_t slot = edge_triangle(edge);
    if (!triangle_is_real(mesh_face(&search->mesh->net, edge)) ||
        search->is_reached[slot / 64] >> slot % 64 & 1)
        return TRIGON_OK;
    search->is_reached[slot / 64] |= (uint64_t)1 << slot % 64;
    return VECTOR_PUSH(search->context, &search->slots, slot);
}

static bool comes_first(const trigon_mesh *mesh, const mesh_triangle *one, const mesh_triangle *other) {
    named_triangle a = live_name(mesh, one), b = live_name(mesh, other);
    return named_triangle_compare(&a, &b) < 0;
}

static trigon_status find_nearest(nearest_search *search, trigon_point point, const mesh_triangle **best) {
    const triangle_mesh *net = &search->mesh->net;
    uint32_t near = live_find_near(search->mesh, point);
    TRY(surface_find(search->context, net, point, &near, &(surface_blend){0}));
    TRY(reach(search, near));
    TRY(reach(search, mesh_twin(net, near)));
    double least = search->tolerance * search->tolerance;
    for (size_t i = 0; i < 3 * search->slots.count; i++) {
        uint32_t edge = edge_of(search->slots.items[i / 3], (uint32_t)(i % 3));
        const mesh_triangle *triangle = mesh_face(net, edge);
        trigon_point from = mesh_point(net, mesh_origin(net, edge)),
                     to = mesh_point(net, mesh_target(net, edge));
        double square = segment_distance_squared(from, to, point);
        TRY(context_spend(search->context, 1));
        if (square > least * REACH_SLACK + 0x1p-96 * point_distance_squared(from, point))
            continue;
        TRY(reach(search, mesh_twin(net, edge)));
        if (triangle_is_inside(triangle) &&
            (!*best || square < least || (square == least && comes_first(search->mesh, triangle, *best))) &&
            segment_distance_sign(from, to, point, search->tolerance) <= 0) {
            *best = triangle;
            least = square;
        }
    }
    while (search->slots.count > 0)
        search->is_reached[search->slots.items[--search->slots.count] / 64] = 0;
    return TRIGON_OK;
}

static void fill_sample(const trigon_mesh *mesh, const mesh_triangle *triangle, trigon_point point,
                        trigon_sample *sample) {
    named_triangle name = live_name(mesh, triangle);
    trigon_point corners[3];
    double heights[3];
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = mesh->vertex_of.items[sample->corners[i] = name.ids[i]];
        corners[i] = mesh_point(&mesh->net, vertex);
        heights[i] = mesh->records.items[vertex].height;
    }
    nearest_weights(corners, point, sample->weights);
    sample->height = barycentric_blend(sample->weights, heights);
}

trigon_status trigon_mesh_sample_nearest(trigon_context *context, const trigon_mesh *mesh, double tolerance,
                                         const trigon_point *points, size_t count, trigon_sample *samples) {
    TRY(nearest_check_tolerance(context, tolerance));
    TRY(trigon_mesh_sample(context, mesh, points, count, samples));
    SCOPED_BY(search_free) nearest_search search = {context, mesh, .tolerance = coordinate_flush(tolerance)};
    for (size_t i = 0; i < count && search.tolerance > 0 && mesh->summary.triangles > 0; i++) {
        if (samples[i].corners[0] != TRIGON_NONE || !point_in_range(points[i]))
            continue;
        if (!search.is_reached)
            TRY(ALLOCATE_ZEROED(context, &search.is_reached, mesh->net.triangles.count / 64 + 1));
        const mesh_triangle *nearest = NULL;
        TRY(find_nearest(&search, point_flush(points[i]), &nearest));
        if (nearest)
            fill_sample(mesh, nearest, point_flush(points[i]), &samples[i]);
    }
    return TRIGON_OK;
}
