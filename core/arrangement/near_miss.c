#include "core/arrangement/near_miss.h"
#include "core/arrangement/rings.h"
#include "core/base/warnings.h"
#include "core/exact/predicates.h"
#include "core/space/plane.h"

/* The first steps of a fine curve are close to a long edge that it leaves, and that is no miss. So the gap of
 * a vertex on such a curve must also be under this share of its own longest edge. */
#define CURVE_SHARE 1e-4

typedef struct {
    double longest;  /* the square of the longest input edge that ends here */
    uint32_t leaves; /* one more than the last subsegment whose end a curve leaves by way of this vertex */
    bool misses;
} vertex_survey;

typedef struct {
    const arrangement *area;
    vertex_survey *vertices;
    uint32_t subsegment, half_edge; /* being examined */
    uint32_t ends[2];               /* of its input edge */
    trigon_point from, to;
    double reach; /* squared, as all gaps are */
    size_t steps;
    bool knows_curves, any;
} miss_finder;

static uint32_t turn(const triangle_mesh *mesh, uint32_t spoke, bool clockwise) {
    return clockwise ? edge_next(mesh_twin(mesh, spoke)) : mesh_rotate(mesh, spoke);
}

/* Follows the constrained edges that are next to the subsegment at its ends, while they draw away from it. */
static void mark_curves(miss_finder *finder) {
    const triangle_mesh *mesh = &finder->area->mesh;
    finder->knows_curves = true;
    for (int way = 0; way < 4; way++) {
        uint32_t edge = way < 2 ? finder->half_edge : mesh_twin(mesh, finder->half_edge);
        for (double before = -1;; edge = mesh_twin(mesh, edge)) {
            do {
                edge = turn(mesh, edge, way % 2);
                finder->steps++;
            } while (!mesh_is_constrained(mesh, edge));
            uint32_t vertex = mesh_target(mesh, edge);
            double gap = segment_distance_squared(finder->from, finder->to, mesh_point(mesh, vertex));
            if (gap <= before || gap >= finder->reach)
                break;
            finder->vertices[vertex].leaves = finder->subsegment + 1;
            before = gap;
        }
    }
}

static bool is_beside_subsegment(const miss_finder *finder, trigon_point point) {
    const triangle_mesh *mesh = &finder->area->mesh;
    double share = segment_nearest_share(mesh_point(mesh, mesh_origin(mesh, finder->half_edge)),
                                         mesh_point(mesh, mesh_target(mesh, finder->half_edge)), point);
    return share > 0 && share < 1;
}

static void examine_closely(miss_finder *finder, uint32_t vertex, trigon_point point) {
    vertex_survey *survey = &finder->vertices[vertex];
    double gap = segment_distance_squared(finder->from, finder->to, point);
    double share = segment_nearest_share(finder->from, finder->to, point);
    bool is_beside = share > 0 && share < 1;
    if (gap >= finder->reach || vertex == finder->ends[0] || vertex == finder->ends[1] ||
        (is_beside && orientation(finder->from, finder->to, point) == 0))
        return;
    if (!finder->knows_curves)
        mark_curves(finder);
    /* Rounded crossings bend an edge through vertices that are not on its line. */
    bool is_bend = is_beside && sqrt(gap) <= finder->area->snap_error && !is_beside_subsegment(finder, point);
    if (survey->leaves == finder->subsegment + 1 &&
        (is_bend || gap >= CURVE_SHARE * CURVE_SHARE * survey->longest))
        return;
    /* Two vertices that miss each other get one warning. */
    for (int end = 0; end < 2; end++)
        if (finder->vertices[finder->ends[end]].misses &&
            point_distance_squared(point, end ? finder->to : finder->from) < finder->reach)
            return;
    finder->any = survey->misses = true;
}

/* Turns both ways round the origin of a constrained half-edge, as far as the next such. */
static void examine_fans(miss_finder *finder, uint32_t edge) {
    const triangle_mesh *mesh = &finder->area->mesh;
    trigon_point from = finder->from, step = point_minus(finder->to, from);
    double most = finder->reach * point_dot(step, step);
    for (int clockwise = 0; clockwise < 2; clockwise++) {
        uint32_t spoke = edge;
        do {
            spoke = turn(mesh, spoke, clockwise);
            finder->steps++;
            uint32_t vertex = mesh_target(mesh, spoke);
            if (spoke == edge || vertex == MESH_GHOST)
                continue;
            double cross = point_cross(step, point_minus(mesh_point(mesh, vertex), from));
            if (cross * cross < most)
                examine_closely(finder, vertex, mesh_point(mesh, vertex));
        } while (!mesh_is_constrained(mesh, spoke));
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
    for (uint32_t i = 0; i < area->subsegments.count; i++) {
        mesh_segment subsegment = area->subsegments.items[i], edge = area->edges.items[subsegment.source];
        finder.ends[0] = area->vertex_of.items[edge.from];
        finder.ends[1] = area->vertex_of.items[edge.to];
        finder.from = mesh_point(mesh, finder.ends[0]);
        finder.to = mesh_point(mesh, finder.ends[1]);
        finder.reach =
            TRIGON_NEAR_MISS_SHARE * TRIGON_NEAR_MISS_SHARE * point_distance_squared(finder.from, finder.to);
        finder.steps = 0;
        finder.knows_curves = false;
        finder.subsegment = i;
        finder.half_edge = mesh_find_edge(mesh, subsegment.from, subsegment.to);
        examine_fans(&finder, finder.half_edge);
        examine_fans(&finder, mesh_twin(mesh, finder.half_edge));
        TRY(context_spend(context, finder.steps));
    }
    if (finder.any)
        report(area, input, vertices, warnings);
    return TRIGON_OK;
}
