/* A cell is the ring of the circumcentres round its site in the Delaunay triangulation. Four more sites, too
 * far away to own any of the area, close the outer cells. */
#include "core/exact/predicates.h"
#include "core/mesh/delaunay.h"
#include "core/triangulate/bounds.h"
#include "trigon/dual.h"

/* Circumcentres that are within this share of their radius are taken as one. On a grid they differ only by
 * rounding, which would give cells tiny edges in any direction. */
#define SAME_CENTRE 0x1p-40

/* Rings, whose starts have one item more than there are rings. */
typedef struct {
    point_vector points;
    index_vector starts;
} ring_list;

static void ring_list_free(ring_list *rings) {
    VECTOR_FREE(&rings->points);
    VECTOR_FREE(&rings->starts);
}

static trigon_status end_ring(trigon_context *context, ring_list *rings) {
    return VECTOR_PUSH(context, &rings->starts, (uint32_t)rings->points.count);
}

/* The edge with no neighbour that follows such an edge. Edge 3t + i leaves corner i of triangle t. */
static uint32_t follow_boundary(const trigon_triangulation *mesh, const uint32_t *neighbors, uint32_t edge) {
    uint32_t next = edge % 3 == 2 ? edge - 2 : edge + 1, vertex = mesh->triangles[next];
    while (neighbors[next] != TRIGON_NONE) {
        next = 3 * neighbors[next];
        while (mesh->triangles[next] != vertex)
            next++;
    }
    return next;
}

static trigon_status trace_boundary(trigon_context *context, const trigon_triangulation *mesh,
                                    ring_list *rings) {
    SCOPED uint32_t *neighbors = NULL;
    SCOPED bool *is_traced = NULL;
    TRY(trigon_triangulation_neighbors(context, mesh, &neighbors));
    TRY(ALLOCATE_ZEROED(context, &is_traced, 3 * mesh->triangle_count));
    for (uint32_t start = 0; start < 3 * mesh->triangle_count; start++) {
        if (neighbors[start] != TRIGON_NONE || is_traced[start])
            continue;
        for (uint32_t edge = start; !is_traced[edge]; edge = follow_boundary(mesh, neighbors, edge)) {
            is_traced[edge] = true;
            TRY(VECTOR_PUSH(context, &rings->points, mesh->vertices[mesh->triangles[edge]]));
        }
        TRY(end_ring(context, rings));
    }
    return TRIGON_OK;
}

static trigon_status index_area(trigon_context *context, const trigon_triangulation *mesh,
                                const trigon_box *box, trigon_index **index) {
    SCOPED_BY(ring_list_free) ring_list rings = {0};
    TRY(end_ring(context, &rings));
    if (box) {
        const trigon_point corners[] = {
            box->min, {box->max.x, box->min.y}, box->max, {box->min.x, box->max.y}};
        TRY(VECTOR_APPEND(context, &rings.points, corners, 4));
        TRY(end_ring(context, &rings));
    } else {
        TRY(trace_boundary(context, mesh, &rings));
    }
    const uint32_t polygon_starts[] = {0, (uint32_t)rings.starts.count - 1}, region_starts[] = {0, 1};
    return trigon_index_create(
        context, &(trigon_regions){rings.points.items, rings.starts.items, polygon_starts, region_starts, 1},
        index);
}

static trigon_status list_sites(trigon_context *context, const trigon_triangulation *mesh,
                                index_vector *sites) {
    SCOPED bool *is_site = NULL;
    TRY(ALLOCATE(context, &is_site, mesh->vertex_count));
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        is_site[vertex] = mesh->triangle_count == 0 && !isnan(mesh->vertices[vertex].x);
    for (size_t i = 0; i < mesh->duplicate_count; i++)
        is_site[mesh->duplicates[2 * i]] = false;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        is_site[mesh->triangles[i]] = true;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        if (is_site[vertex])
            TRY(VECTOR_PUSH(context, sites, vertex));
    return TRIGON_OK;
}

/* vertex_of has room for the four far sites too. */
static trigon_status triangulate_sites(trigon_context *context, const trigon_triangulation *mesh,
                                       const index_vector *sites, trigon_box box, triangle_mesh *delaunay,
                                       uint32_t *vertex_of) {
    SCOPED trigon_point *points = NULL;
    TRY(ALLOCATE(context, &points, sites->count + 4));
    for (size_t i = 0; i < sites->count; i++)
        box = box_add(box, points[i] = mesh->vertices[sites->items[i]]);
    if (box_magnitude(box) > TRIGON_MAX_VORONOI_MAGNITUDE)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE,
                            "Voronoi cells need coordinates of at most 2^110 (about 1.3e33) in magnitude");
    box = box_widen(box, 2 * point_length(point_minus(box.max, box.min)) + 0x1p-48 * box_magnitude(box));
    for (size_t i = 0; i < 4; i++)
        points[sites->count + i] =
            (trigon_point){i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y};
    return mesh_triangulate(context, delaunay, points, sites->count + 4, vertex_of);
}

/* Measured from the shortest edge, so that a far corner costs no precision. */
static trigon_point circumcentre(const triangle_shape *shape) {
    trigon_point base = shape->edges[shape->shortest];
    double height =
        -point_dot(shape->edges[(shape->shortest + 1) % 3], shape->edges[(shape->shortest + 2) % 3]) /
        (2 * triangle_twice_area(shape));
    trigon_point offset = point_along((trigon_point){base.x / 2, base.y / 2}, point_left(base), height);
    return point_flush(point_along(shape->corners[shape->shortest], offset, 1));
}

/* A triangle passes its centre on to the neighbours whose own are the same but for rounding. */
static trigon_status find_centres(trigon_context *context, triangle_mesh *mesh, trigon_point *centres) {
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        mesh->triangles.items[slot].mark = !triangle_is_real(&mesh->triangles.items[slot]);
        if (mesh->triangles.items[slot].mark)
            continue;
        triangle_shape shape = triangle_shape_at(mesh, slot);
        centres[slot] = circumcentre(&shape);
    }
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        if (mesh->triangles.items[slot].mark)
            continue;
        trigon_point centre = centres[slot],
                     corner = mesh_point(mesh, mesh->triangles.items[slot].corners[0]);
        double reach = SAME_CENTRE * point_length(point_minus(centre, corner)) +
                       4 * ROUNDING * box_magnitude((trigon_box){centre, centre});
        mesh->pending.count = 0;
        TRY(VECTOR_PUSH(context, &mesh->pending, slot));
        while (mesh->pending.count > 0) {
            uint32_t next = mesh->pending.items[--mesh->pending.count];
            if (mesh->triangles.items[next].mark ||
                point_distance_squared(centres[next], centre) > reach * reach)
                continue;
            mesh->triangles.items[next].mark = true;
            centres[next] = centre;
            for (uint32_t i = 0; i < 3; i++)
                TRY(VECTOR_PUSH(context, &mesh->pending, edge_triangle(mesh_twin(mesh, edge_of(next, i)))));
            TRY(context_spend(context, 8));
        }
    }
    return TRIGON_OK;
}

static trigon_status make_cells(trigon_context *context, const trigon_triangulation *mesh,
                                const index_vector *sites, trigon_box area, ring_list *cells) {
    SCOPED_BY(mesh_free) triangle_mesh delaunay = {0};
    SCOPED uint32_t *vertex_of = NULL;
    SCOPED trigon_point *centres = NULL;
    TRY(ALLOCATE(context, &vertex_of, sites->count + 4));
    TRY(triangulate_sites(context, mesh, sites, area, &delaunay, vertex_of));
    TRY(ALLOCATE(context, &centres, delaunay.triangles.count));
    TRY(find_centres(context, &delaunay, centres));
    TRY(end_ring(context, cells));
    for (size_t site = 0; site < sites->count; site++) {
        uint32_t first = delaunay.spokes.items[vertex_of[site]], spoke = first;
        do {
            trigon_point centre = centres[edge_triangle(spoke)];
            spoke = mesh_rotate(&delaunay, spoke);
            if (!point_equal(centre, centres[edge_triangle(spoke)]))
                TRY(VECTOR_PUSH(context, &cells->points, centre));
            TRY(context_spend(context, 1));
        } while (spoke != first);
        TRY(end_ring(context, cells));
    }
    return TRIGON_OK;
}

static void release_index(trigon_index **index) {
    trigon_index_release(*index);
}

trigon_status trigon_triangulation_voronoi(trigon_context *context, const trigon_triangulation *mesh,
                                           const trigon_box *box, trigon_overlaps *cells) {
    *cells = (trigon_overlaps){0};
    if (box && !(box->min.x < box->max.x && box->min.y < box->max.y))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "the box has no area");
    SCOPED index_vector sites = {0};
    TRY(list_sites(context, mesh, &sites));
    if (sites.count == 0 || (!box && mesh->triangle_count == 0))
        return TRIGON_OK;
    SCOPED_BY(release_index) trigon_index *area = NULL;
    SCOPED_BY(ring_list_free) ring_list rings = {0};
    SCOPED uint32_t *counting = NULL;
    TRY(index_area(context, mesh, box, &area));
    TRY(make_cells(context, mesh, &sites, trigon_index_describe(area)->box, &rings));
    TRY(ALLOCATE(context, &counting, sites.count + 1));
    for (uint32_t i = 0; i <= sites.count; i++)
        counting[i] = i;
    trigon_features features = {
        .regions = {rings.points.items, rings.starts.items, counting, counting, sites.count}};
    TRY(trigon_intersect(context, area, &features, (trigon_intersect_options){.clip = true}, cells));
    cells->warnings.count = 0;
    for (size_t i = 0; i < cells->count; i++)
        cells->items[i].feature = sites.items[cells->items[i].feature];
    return TRIGON_OK;
}
