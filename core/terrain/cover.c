/* A walk finds the first triangle, and a flood fill the others. The part of the hull that a triangle covers
 * is convex, so the fill need only cross the edges that meet that triangle. */
#include "core/terrain/cover.h"
#include "core/mesh/hull.h"

#define LEAST_CELLS 256

/* The triangle that is searched with. */
typedef struct probe {
    trigon_point corners[3];
    trigon_point inner; /* a point of it */
    int least_side;     /* 1 if only its interior counts, and 0 if its boundary does too */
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
    return search_hull(mesh, &(probe){{from, to, to}, from, 0}, start);
}

/* Returns whether the triangle is new to this search. */
static inline bool note_seen(cover_search *search, uint32_t slot) {
    size_t mask = search->seen.count - 1;
    for (size_t at = (slot * UINT64_C(0x9E3779B97F4A7C15)) >> 32;; at++) {
        cover_cell *cell = &search->seen.items[at & mask];
        if (cell->search != search->searches) {
            *cell = (cover_cell){search->searches, slot};
            return true;
        }
        if (cell->slot == slot)
            return false;
    }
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
        note_seen(search, edge_triangle(search->found.items[i]));
    return TRIGON_OK;
}

/* Goes on to the triangle across a half-edge, if that meets the probe. */
static inline void spread(cover_search *search, const probe *shape, uint32_t edge) {
    const triangle_mesh *mesh = search->mesh;
    uint32_t twin = mesh_twin(mesh, edge);
    if (segment_meets(shape, mesh_point(mesh, mesh_origin(mesh, edge)),
                      mesh_point(mesh, mesh_target(mesh, edge))) &&
        triangle_is_real(mesh_face(mesh, twin)) && note_seen(search, edge_triangle(twin)))
        search->found.items[search->found.count++] = twin;
}

static probe probe_of(const trigon_point corners[3]) {
    trigon_point centroid = {(corners[0].x + corners[1].x + corners[2].x) / 3,
                             (corners[0].y + corners[1].y + corners[2].y) / 3};
    probe shape = {{corners[0], corners[1], corners[2]}, point_flush(centroid), 1};
    return outcode(&shape, shape.inner) ? (probe){{corners[0], corners[1], corners[2]}, corners[0], 0}
                                        : shape;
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
    note_seen(search, edge_triangle(first));
    search->found.items[search->found.count++] = first;
    spread(search, &shape, first);
    for (size_t i = 0; i < search->found.count; i++) {
        TRY(make_room(context, search));
        spread(search, &shape, edge_next(search->found.items[i]));
        spread(search, &shape, edge_previous(search->found.items[i]));
    }
    return context_spend(context, 8 * search->found.count);
}

void cover_free(cover_search *search) {
    VECTOR_FREE(&search->found);
    VECTOR_FREE(&search->seen);
}
