#include "core/arrangement/near_miss.h"
#include "core/arrangement/rings.h"
#include "core/base/warnings.h"
#include "core/exact/predicates.h"
#include "core/space/plane.h"

/* The first step of a fine curve is short beside a long edge that it follows, and that is no miss. So the gap
 * of a vertex that an edge joins to the other's end must also be under this share of its own longest edge. */
#define JOINED_SHARE 1e-4

typedef struct {
    double longest; /* the square of the longest input edge that ends here */
    bool misses;
} vertex_survey;

typedef struct {
    const arrangement *area;
    vertex_survey *vertices;
    uint32_t ends[2]; /* of the input edge being examined */
    trigon_point from, to;
    double reach; /* squared */
    size_t steps;
    bool any;
} miss_finder;

static inline void examine(miss_finder *finder, uint32_t spoke) {
    const triangle_mesh *mesh = &finder->area->mesh;
    uint32_t vertex = mesh_target(mesh, spoke);
    finder->steps++;
    if (vertex == MESH_GHOST)
        return;
    trigon_point point = mesh_point(mesh, vertex);
    double cross = point_cross(point_minus(finder->to, finder->from), point_minus(point, finder->from));
    if (cross * cross >= finder->reach * point_distance_squared(finder->from, finder->to))
        return;
    double gap = segment_distance_squared(finder->from, finder->to, point);
    double share = segment_nearest_share(finder->from, finder->to, point);
    bool at_end = share == 0 || share == 1;
    if (gap >= finder->reach || vertex == finder->ends[0] || vertex == finder->ends[1] ||
        (!at_end && orientation(finder->from, finder->to, point) == 0))
        return;
    /* Rounded crossings bend an edge through vertices that are not on its line. */
    if (mesh_is_constrained(mesh, spoke) &&
        (gap >= JOINED_SHARE * JOINED_SHARE * finder->vertices[vertex].longest ||
         (!at_end && sqrt(gap) <= finder->area->snap_error)))
        return;
    /* Two vertices that miss each other get one warning. */
    for (int end = 0; end < 2; end++)
        if (finder->vertices[finder->ends[end]].misses &&
            point_distance_squared(point, end ? finder->to : finder->from) < finder->reach)
            return;
    finder->any = finder->vertices[vertex].misses = true;
}

/* Turns both ways round the origin of a constrained half-edge, as far as the next such. */
static void examine_fans(miss_finder *finder, uint32_t edge) {
    const triangle_mesh *mesh = &finder->area->mesh;
    for (int clockwise = 0; clockwise < 2; clockwise++)
        for (uint32_t spoke = edge;;) {
            spoke = clockwise ? edge_next(mesh_twin(mesh, spoke)) : mesh_rotate(mesh, spoke);
            if (spoke != edge)
                examine(finder, spoke);
            if (mesh_is_constrained(mesh, spoke))
                break;
        }
}

static void measure_edges(const arrangement *area, vertex_survey *vertices) {
    for (size_t i = 0; i < area->edges.count; i++) {
        mesh_segment edge = area->edges.items[i];
        double square = point_distance_squared(area->points.items[edge.from], area->points.items[edge.to]);
        for (int end = 0; end < 2; end++) {
            double *longest = &vertices[area->vertex_of.items[end ? edge.to : edge.from]].longest;
            *longest = greater(*longest, square);
        }
    }
}

/* In the input's order. Crossings are left out. */
static void report(const arrangement *area, const arrangement_input *input, vertex_survey *vertices,
                   trigon_warnings *warnings) {
    ring_table rings = ring_table_of(input);
    for (uint32_t point = 0, ring = 0; point < input->point_count + rings.point_count; point++) {
        bool *misses = &vertices[area->vertex_of.items[point]].misses;
        if (!*misses)
            continue;
        *misses = false;
        uint32_t region = TRIGON_NONE;
        if (point >= input->point_count) {
            while (ring_table_start(&rings, ring + 1) <= point)
                ring++;
            region = input->first_region + ring_table_region(&rings, ring_table_polygon(&rings, ring));
        }
        warnings_add(warnings, TRIGON_NEAR_MISS, region, area->points.items[point]);
    }
}

trigon_status near_misses_report(trigon_context *context, const arrangement *area,
                                 const arrangement_input *input, trigon_warnings *warnings) {
    const triangle_mesh *mesh = &area->mesh;
    if (area->subsegments.count == 0 || mesh->triangles.count == 0)
        return TRIGON_OK;
    SCOPED vertex_survey *vertices = NULL;
    TRY(ALLOCATE_ZEROED(context, &vertices, mesh->points.count));
    measure_edges(area, vertices);
    miss_finder finder = {.area = area, .vertices = vertices};
    for (size_t i = 0; i < area->subsegments.count; i++) {
        mesh_segment subsegment = area->subsegments.items[i], edge = area->edges.items[subsegment.source];
        finder.ends[0] = area->vertex_of.items[edge.from];
        finder.ends[1] = area->vertex_of.items[edge.to];
        finder.from = mesh_point(mesh, finder.ends[0]);
        finder.to = mesh_point(mesh, finder.ends[1]);
        finder.reach =
            TRIGON_NEAR_MISS_SHARE * TRIGON_NEAR_MISS_SHARE * point_distance_squared(finder.from, finder.to);
        finder.steps = 0;
        uint32_t half = mesh_find_edge(mesh, subsegment.from, subsegment.to);
        examine_fans(&finder, half);
        examine_fans(&finder, mesh_twin(mesh, half));
        TRY(context_spend(context, finder.steps));
    }
    if (finder.any)
        report(area, input, vertices, warnings);
    return TRIGON_OK;
}
