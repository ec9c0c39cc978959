/* Contours, traced from triangle to triangle.
 *
 * A vertex that is exactly at a level counts as above it. Then a level crosses two edges of a triangle or
 * none, so vertices and flats at the level need no case of their own. A contour enters a triangle by the
 * half-edge that runs down through its level, and leaves by the one that runs up. */
#include "core/exact/coordinates.h"
#include "core/space/plane.h"
#include "core/terrain/levels.h"

#include <stdlib.h>

#define MOST_CROSSINGS ((size_t)1 << 31)

typedef struct tracer {
    const trigon_mesh *mesh;
    level_list levels;
    uint32_t *ranks;      /* of each vertex: it is above level k if its rank is more than k */
    index_vector crossed; /* the triangles that any level crosses */
    uint32_t *first_bits; /* of each such triangle: level k has bit first_bits + k of `traced`, modulo 2^32 */
    uint64_t *traced;
    point_vector points;
    VECTOR(trigon_contour) contours; /* their points lie end to end, and are not yet pointed to */
} tracer;

typedef struct rank_range {
    uint32_t low, high;
} rank_range;

static void tracer_free(tracer *self) {
    VECTOR_FREE(&self->levels);
    trigon_memory_free(self->ranks);
    VECTOR_FREE(&self->crossed);
    trigon_memory_free(self->first_bits);
    trigon_memory_free(self->traced);
    VECTOR_FREE(&self->points);
    VECTOR_FREE(&self->contours);
}

/* The levels from `low` up to `high` cross the triangle. */
static inline rank_range ranks_of(const tracer *self, const mesh_triangle *triangle) {
    uint32_t a = self->ranks[triangle->corners[0]], b = self->ranks[triangle->corners[1]],
             c = self->ranks[triangle->corners[2]];
    uint32_t low = a < b ? a : b, high = a < b ? b : a;
    return (rank_range){c < low ? c : low, c > high ? c : high};
}

static trigon_status rank_vertices(trigon_context *context, tracer *self) {
    size_t count = self->mesh->records.count;
    TRY(ALLOCATE(context, &self->ranks, count));
    for (uint32_t vertex = 0, rank = 0; vertex < count; vertex++)
        self->ranks[vertex] = rank = levels_rank(&self->levels, terrain_height(self->mesh, vertex), rank);
    return context_spend(context, count);
}

static trigon_status count_crossings(trigon_context *context, tracer *self, size_t limit) {
    const triangle_mesh *net = &self->mesh->net;
    TRY(ALLOCATE(context, &self->first_bits, net->triangles.count));
    TRY(VECTOR_RESERVE(context, &self->crossed, net->triangles.count));
    size_t total = 0, crossed = 0;
    for (uint32_t slot = 0; slot < net->triangles.count; slot++) {
        if (!triangle_is_inside(&net->triangles.items[slot]))
            continue;
        rank_range range = ranks_of(self, &net->triangles.items[slot]);
        self->first_bits[slot] = (uint32_t)total - range.low;
        self->crossed.items[crossed] = slot;
        crossed += range.low < range.high;
        total += range.high - range.low;
    }
    self->crossed.count = crossed;
    if (total > limit)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE,
                            "the contours would have about %zu points, and the limit is %zu; ask for a wider "
                            "interval or fewer levels",
                            total, limit);
    TRY(ALLOCATE_ZEROED(context, &self->traced, total / 64 + 1));
    TRY(VECTOR_RESERVE(context, &self->points, total + total / 16));
    return context_spend(context, net->triangles.count);
}

static inline bool is_above(const tracer *self, uint32_t vertex, uint32_t level) {
    return self->ranks[vertex] > level;
}

static inline bool is_at(const tracer *self, uint32_t vertex, uint32_t level) {
    return terrain_height(self->mesh, vertex) == self->levels.items[level];
}

static inline bool is_boundary(const triangle_mesh *net, uint32_t edge) {
    return !triangle_is_inside(mesh_face(net, mesh_twin(net, edge)));
}

/* Measured from the upper end, which it equals if that is at the level. Every step is monotonic, so the
 * levels keep their order along an edge. */
static inline trigon_point level_point(const tracer *self, uint32_t upper, uint32_t lower, uint32_t level) {
    const trigon_mesh *mesh = self->mesh;
    double top = terrain_height(mesh, upper);
    return point_between(mesh_point(&mesh->net, upper), mesh_point(&mesh->net, lower),
                         (top - self->levels.items[level]) / (top - terrain_height(mesh, lower)));
}

/* A contour that leaves the mesh at a vertex may come straight back in there. Gives the half-edge by which it
 * does, or TRIGON_NONE. */
static uint32_t find_reentry(const tracer *self, uint32_t exit, uint32_t level) {
    const triangle_mesh *net = &self->mesh->net;
    if (!is_at(self, mesh_target(net, exit), level))
        return TRIGON_NONE;
    uint32_t edge = edge_next(exit);
    while (!is_boundary(net, edge))
        edge = edge_next(mesh_twin(net, edge));
    return is_above(self, mesh_target(net, edge), level) ? TRIGON_NONE : edge;
}

static bool is_reentry(const tracer *self, uint32_t entry, uint32_t level) {
    const triangle_mesh *net = &self->mesh->net;
    if (!is_at(self, mesh_origin(net, entry), level))
        return false;
    uint32_t edge = edge_previous(entry);
    while (!is_boundary(net, edge))
        edge = edge_previous(mesh_twin(net, edge));
    return !is_above(self, mesh_origin(net, edge), level);
}

static void reverse(trigon_point *points, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        trigon_point held = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = held;
    }
}

/* Orders two runs by their first points, and then their second. */
static bool starts_before(const trigon_point *a, const trigon_point *b) {
    return point_equal(a[0], b[0]) ? point_before(a[1], b[1]) : point_before(a[0], b[0]);
}

/* Where a loop was first met depends on how the mesh lies in memory, so it is turned to its least point. */
static void turn_loop(trigon_point *points, size_t count) {
    size_t least = 0;
    for (size_t i = 1; i + 1 < count; i++)
        if (starts_before(points + i, points + least))
            least = i;
    reverse(points, least);
    reverse(points + least, count - 1 - least);
    reverse(points, count - 1);
    points[count - 1] = points[0];
}

/* Makes a contour of the points from `first` on, unless it is only one, as on a peak at the level. */
static trigon_status end_contour(trigon_context *context, tracer *self, size_t first, uint32_t level) {
    trigon_point *points = self->points.items + first;
    trigon_contour contour = {.level = self->levels.items[level], .count = self->points.count - first};
    if (contour.count < 2) {
        self->points.count = first;
        return TRIGON_OK;
    }
    if (point_equal(points[0], points[contour.count - 1]))
        turn_loop(points, contour.count);
    for (size_t i = 1; i < contour.count; i++)
        contour.length += point_length(point_minus(points[i], points[i - 1]));
    return VECTOR_PUSH(context, &self->contours, contour);
}

static trigon_status trace(trigon_context *context, tracer *self, uint32_t start, uint32_t level) {
    const triangle_mesh *net = &self->mesh->net;
    size_t first = self->points.count;
    trigon_point last = level_point(self, mesh_origin(net, start), mesh_target(net, start), level);
    TRY(VECTOR_PUSH(context, &self->points, last));
    uint32_t entry = start;
    do {
        uint32_t bit = self->first_bits[edge_triangle(entry)] + level;
        self->traced[bit / 64] |= (uint64_t)1 << bit % 64;
        uint32_t exit =
            is_above(self, mesh_apex(net, entry), level) ? edge_next(entry) : edge_previous(entry);
        trigon_point point = level_point(self, mesh_target(net, exit), mesh_origin(net, exit), level);
        if (!point_equal(point, last))
            TRY(VECTOR_PUSH(context, &self->points, point));
        last = point;
        entry = is_boundary(net, exit) ? find_reentry(self, exit, level) : mesh_twin(net, exit);
        TRY(context_spend(context, 2));
    } while (entry != start && entry != TRIGON_NONE);
    return end_contour(context, self, first, level);
}

/* Traces the contours that enter by a half-edge and are still to do. With `open`, only those that start
 * there. */
static trigon_status trace_from(trigon_context *context, tracer *self, uint32_t edge, bool open) {
    const triangle_mesh *net = &self->mesh->net;
    uint32_t low = self->ranks[mesh_target(net, edge)], high = self->ranks[mesh_origin(net, edge)];
    if (low >= high || (open && !is_boundary(net, edge)))
        return TRIGON_OK;
    for (uint32_t level = low; level < high; level++) {
        uint32_t bit = self->first_bits[edge_triangle(edge)] + level;
        if (!(self->traced[bit / 64] >> bit % 64 & 1) && !(open && is_reentry(self, edge, level)))
            TRY(trace(context, self, edge, level));
    }
    return TRIGON_OK;
}

/* Once the open contours are done, any that is left is a loop and may be begun anywhere. */
static trigon_status trace_all(trigon_context *context, tracer *self, bool open) {
    for (size_t i = 0; i < self->crossed.count; i++) {
        for (uint32_t corner = 0; corner < 3; corner++)
            TRY(trace_from(context, self, edge_of(self->crossed.items[i], corner), open));
        TRY(context_spend(context, 1));
    }
    return TRIGON_OK;
}

static int compare_contours(const void *left, const void *right) {
    const trigon_contour *a = left, *b = right;
    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    return (int)starts_before(b->points, a->points) - (int)starts_before(a->points, b->points);
}

trigon_status trigon_mesh_contour(trigon_context *context, const trigon_mesh *mesh,
                                  const trigon_contour_options *options, trigon_contours *contours) {
    *contours = (trigon_contours){0};
    SCOPED_BY(tracer_free) tracer self = {.mesh = mesh};
    size_t limit = options->point_limit;
    TRY(terrain_require_heights(context, mesh));
    TRY(levels_choose(context, mesh, options, &self.levels));
    TRY(rank_vertices(context, &self));
    TRY(count_crossings(context, &self, limit && limit < MOST_CROSSINGS ? limit : MOST_CROSSINGS));
    TRY(trace_all(context, &self, true));
    TRY(trace_all(context, &self, false));
    for (size_t i = 0, first = 0; i < self.contours.count; first += self.contours.items[i++].count)
        self.contours.items[i].points = self.points.items + first;
    if (self.contours.count > 1)
        qsort(self.contours.items, self.contours.count, sizeof(trigon_contour), compare_contours);
    *contours = (trigon_contours){TAKE(self.contours.items), self.contours.count, TAKE(self.points.items),
                                  self.points.count};
    return TRIGON_OK;
}

void trigon_contours_free(trigon_contours *contours) {
    trigon_memory_free(contours->items);
    trigon_memory_free(contours->points);
    *contours = (trigon_contours){0};
}
