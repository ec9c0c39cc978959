/* A walk finds the first triangle, and a flood fill the others. The part of the hull that a triangle covers
 * is convex, so the fill need only cross the edges that meet that triangle. */
#include "core/terrain/cover.h"
#include "core/mesh/hull.h"
#include "core/space/plane.h"

#define LEAST_CELLS 256

/* Relative to the probe's first corner, let no coordinate be larger than r. A cross product of two points is
 * then at most 2 r^2, and is within 8 r^2 roundings: three for each product, and two for their difference. A
 * test adds three of them, which costs 4 r^2 and 6 r^2 more. That is 34 in all, and some are spare. */
#define DEPTH_ERROR (40 * ROUNDING)

/* The triangle that is searched with. */
typedef struct probe {
    trigon_point corners[3];
    trigon_point inner;    /* a point of it */
    int least_side;        /* 1 if only its interior counts, and 0 if its boundary does too */
    trigon_point sides[2]; /* from the first corner to the others; these three serve rounded tests */
    double area, reach;    /* their cross product, and their largest coordinate */
} probe;

/* Bit i is set if the point is outside edge i of the probe. */
static inline unsigned outcode(const probe *shape, trigon_point point) {
    const trigon_point *at = shape->corners;
    return (unsigned)(orientation(at[0], at[1], point) < shape->least_side) |
           (unsigned)(orientation(at[1], at[2], point) < shape->least_side) << 1 |
           (unsigned)(orientation(at[2], at[0], point) < shape->least_side) << 2;
}

/* Whether the line through a and b meets the probe. */
static inline bool line_meets(const probe *shape, trigon_point a, trigon_point b) {
    int first = orientation(a, b, shape->corners[0]), second = orientation(a, b, shape->corners[1]),
        third = orientation(a, b, shape->corners[2]), least = shape->least_side;
    return ((first >= least) | (second >= least) | (third >= least)) &
           ((-first >= least) | (-second >= least) | (-third >= least));
}

static bool segment_meets(const probe *shape, trigon_point a, trigon_point b) {
    return !(outcode(shape, a) & outcode(shape, b)) && line_meets(shape, a, b);
}

/* The probe's inner point is beyond the hull. If the probe meets the hull, it meets an edge that this point
 * sees. Where it misses one such edge, it crosses that edge's line on the side where it may meet another. */
static uint32_t search_hull(const triangle_mesh *mesh, const probe *shape, mesh_place *place) {
    for (int heading = 0;; place->steps++) {
        trigon_point a = mesh_point(mesh, mesh_origin(mesh, place->edge)),
                     b = mesh_point(mesh, mesh_target(mesh, place->edge));
        const trigon_point *across = NULL;
        for (const trigon_point *corner = shape->corners; corner < shape->corners + 3; corner++)
            across = -orientation(a, b, *corner) >= shape->least_side ? corner : across;
        if (!across || orientation(a, b, shape->inner) <= 0)
            return TRIGON_NONE;
        if (segment_meets(shape, a, b))
            return place->edge;
        int way = orientation(shape->inner, *across, b) > 0 ? -1 : 1;
        if (way == -heading)
            return TRIGON_NONE;
        heading = way;
        place->edge = way > 0 ? hull_next(mesh, place->edge) : hull_previous(mesh, place->edge);
    }
}

uint32_t cover_find_entry(const triangle_mesh *mesh, trigon_point from, trigon_point to, mesh_place *start) {
    return search_hull(mesh, &(probe){.corners = {from, to, to}, .inner = from}, start);
}

/* The cell that has a triangle, or the empty one where it would go. */
static inline cover_cell *find_cell(const cover_search *search, uint32_t slot) {
    for (size_t at = (slot * UINT64_C(0x9E3779B97F4A7C15)) >> 32;; at++) {
        cover_cell *cell = &search->seen.items[at & (search->seen.count - 1)];
        uint64_t difference = (uint64_t)(cell->search ^ search->searches) << 32 | (cell->slot ^ slot);
        if (difference - 1 >= UINT32_MAX) /* one branch, which is rarely missed */
            return cell;
    }
}

/* Lists a half-edge's triangle if it is wanted and is new. Neither can be predicted, so it does not branch.
 */
static inline void offer(cover_search *search, uint32_t edge, bool wanted) {
    cover_cell *cell = find_cell(search, edge_triangle(edge));
    uint32_t taken = (uint32_t)wanted & (uint32_t)(cell->search != search->searches);
    *cell = (cover_cell){cell->search + taken * (search->searches - cell->search), edge_triangle(edge)};
    search->found.items[search->found.count] = edge;
    search->found.count += taken;
}

/* Keeps the set under half full, and the list long enough, for one more triangle's neighbours. */
static inline trigon_status make_room(trigon_context *context, cover_search *search) {
    if (2 * (search->found.count + 3) < search->seen.count)
        return TRIGON_OK;
    size_t cells = search->seen.count ? 2 * search->seen.count : LEAST_CELLS;
    TRY(VECTOR_RESERVE(context, &search->found, cells / 2));
    TRY(VECTOR_RESIZE(context, &search->seen, cells));
    memset(search->seen.items, 0, cells * sizeof(cover_cell));
    for (size_t i = 0; i < search->found.count; i++)
        *find_cell(search, edge_triangle(search->found.items[i])) =
            (cover_cell){search->searches, edge_triangle(search->found.items[i])};
    return TRIGON_OK;
}

/* A vertex relative to the probe's first corner, and how far it is inside each of the probe's edges. */
typedef struct placed_point {
    trigon_point at;
    double margins[3];
} placed_point;

static inline placed_point place_point(const probe *shape, trigon_point point) {
    trigon_point at = point_minus(point, shape->corners[0]);
    double first = point_cross(shape->sides[0], at), last = point_cross(at, shape->sides[1]);
    return (placed_point){at, {first, shape->area - first - last, last}};
}

/* The tests of segment_meets as one rounded number, which is positive if they all pass. The segment is an
 * edge of a triangle that meets the probe, so the probe need only be shown to reach its right. */
static inline double meeting_depth(const placed_point *a, const placed_point *b) {
    double first = point_cross(b->at, a->at), second = first - a->margins[0] + b->margins[0],
           third = first + a->margins[2] - b->margins[2];
    double inside = lesser(greater(a->margins[0], b->margins[0]), greater(a->margins[2], b->margins[2]));
    inside = lesser(inside, greater(a->margins[1], b->margins[1]));
    return lesser(inside, greater(greater(first, second), third));
}

static inline double reach_of(trigon_point offset) {
    return greater(fabs(offset.x), fabs(offset.y));
}

/* Offers the neighbours across a real triangle's edges, from that after `entry`: two of them, or all three.
 */
__attribute__((always_inline)) static inline void spread(cover_search *search, const probe *shape,
                                                         uint32_t entry, uint32_t count) {
    static const uint8_t turns[] = {1, 2, 0, 1, 2};
    const uint8_t *turn = &turns[entry & 3];
    const mesh_triangle *triangle = mesh_face(search->mesh, entry);
    double reach = shape->reach;
    placed_point placed[3];
    for (int i = 0; i < 3; i++) {
        placed[i] = place_point(shape, mesh_point(search->mesh, triangle->corners[turn[i]]));
        reach = greater(reach, reach_of(placed[i].at));
    }
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        double depth = meeting_depth(&placed[i], &placed[turns[i]]);
        bool meets = depth > 0;
        if (__builtin_expect(fabs(depth) <= DEPTH_ERROR * reach * reach, 0))
            meets = segment_meets(shape, mesh_point(search->mesh, triangle->corners[turn[i]]),
                                  mesh_point(search->mesh, triangle->corners[turn[turns[i]]]));
        offer(search, triangle->twins[turn[i]] & ~EDGE_FLAGS, meets);
    }
}

static probe probe_of(const trigon_point corners[3]) {
    trigon_point centroid = {(corners[0].x + corners[1].x + corners[2].x) / 3,
                             (corners[0].y + corners[1].y + corners[2].y) / 3};
    trigon_point one = point_minus(corners[1], corners[0]), other = point_minus(corners[2], corners[0]);
    probe shape = {{corners[0], corners[1], corners[2]},
                   point_flush(centroid),
                   1,
                   {one, other},
                   point_cross(one, other),
                   greater(reach_of(one), reach_of(other))};
    if (outcode(&shape, shape.inner)) { /* it is too thin to hold its rounded centroid */
        shape.inner = corners[0];
        shape.least_side = 0;
    }
    return shape;
}

trigon_status cover_find(trigon_context *context, cover_search *search, const trigon_point corners[3]) {
    const triangle_mesh *mesh = search->mesh;
    probe shape = probe_of(corners);
    mesh_place place = mesh_walk(mesh, search->near, shape.inner);
    bool is_beyond = place.kind == PLACE_BEYOND;
    bool misses = is_beyond && search_hull(mesh, &shape, &place) == TRIGON_NONE;
    search->near = place.edge;
    search->found.count = 0;
    TRY(context_spend(context, place.steps));
    if (misses)
        return TRIGON_OK;
    if (++search->searches == 0) { /* after 2^32 of them */
        search->searches = 1;
        search->seen.count = 0;
    }
    uint32_t first = is_beyond ? mesh_twin(mesh, place.edge) : place.edge;
    TRY(make_room(context, search));
    offer(search, first, true);
    spread(search, &shape, first, 3);
    for (size_t i = 1; i < search->found.count; i++) {
        TRY(make_room(context, search));
        if (triangle_is_real(mesh_face(mesh, search->found.items[i])))
            spread(search, &shape, search->found.items[i], 2);
    }
    return context_spend(context, 8 * search->found.count);
}

void cover_free(cover_search *search) {
    VECTOR_FREE(&search->found);
    VECTOR_FREE(&search->seen);
}
