/* Ruppert's Delaunay refinement with Üngör's off-centres. A skinny triangle is mended by moving an end of its
 * shortest edge, if that can be done. Otherwise a bad triangle gets a new vertex inside its circumcircle. If
 * that vertex would encroach on a subsegment or lie beyond one, the subsegment is split instead. Encroachment
 * is tested with Shewchuk's diametral lenses. */
#include "core/triangulate/refine.h"
#include "core/base/assert.h"
#include "core/triangulate/refiner.h"
#include "core/triangulate/runs.h"

/* An off-centre stands this share of the way to where the new triangle would just have the least angle. */
#define OFF_CENTRE_SHARE 0.99
/* A lens a little wider than the least angle calls for gives fewer vertices in all. */
#define LENS_WIDENING 0.4
/* The square of the cosine of 20 degrees, the least angle that off-centres are made for. */
#define WIDEST_COSINE_SQUARED 0.883
/* With a least angle above about 21 degrees, splitting a triangle can make a shorter edge than it removes,
 * and that can repeat for ever. A triangle is given up once its shortest edge is this many times shorter than
 * those of the triangles that led to it. */
#define MOST_SHRINKAGE 64

typedef enum {
    FLAW_NONE,
    FLAW_SKINNY,
    FLAW_LARGE
} flaw;

/* Whether the angle that faces an edge is under the least and not exempt. It is exempt if it lies between two
 * constrained edges, or if the edge that it faces joins the two sides of a small input angle. */
static inline bool has_sharp_angle(const refiner *state, uint32_t slot, const triangle_shape *shape,
                                   uint32_t facing) {
    const uint32_t *links = state->mesh->triangles.items[slot].twins, before = (facing + 1) % 3,
                   after = (facing + 2) % 3;
    trigon_point back = {-shape->edges[before].x, -shape->edges[before].y};
    const uint32_t *corners = state->mesh->triangles.items[slot].corners;
    return bounds_angle_is_sharp(&state->builder->bounds, back, shape->edges[after]) &&
           !(links[before] & links[after] & EDGE_CONSTRAINED) &&
           !(state->across_small_angle &&
             refiner_spans_small_angle(state, corners[facing], corners[before])) &&
           !(state->builder->runs && runs_span_small_angle(state->builder, corners[facing], corners[before]));
}

__attribute__((always_inline)) static inline flaw flaw_of(const refiner *state, uint32_t slot,
                                                          const triangle_shape *shape) {
    const uint32_t *links = state->mesh->triangles.items[slot].twins;
    if (builder_leaves_alone(state->builder, slot))
        return FLAW_NONE;
    if (has_sharp_angle(state, slot, shape, shape->shortest))
        return FLAW_SKINNY;
    /* If the smallest angle is exempt, either of the others may still be too small. */
    bool may_be_exempt = (links[0] | links[1] | links[2]) & EDGE_CONSTRAINED || state->across_small_angle ||
                         state->builder->runs;
    if (may_be_exempt && (has_sharp_angle(state, slot, shape, (shape->shortest + 1) % 3) ||
                          has_sharp_angle(state, slot, shape, (shape->shortest + 2) % 3)))
        return FLAW_SKINNY;
    return bounds_too_large(&state->builder->bounds, shape) ? FLAW_LARGE : FLAW_NONE;
}

bool refiner_accepts(const refiner *state, uint32_t slot) {
    triangle_shape shape = triangle_shape_at(state->mesh, slot);
    return orientation(shape.corners[0], shape.corners[1], shape.corners[2]) > 0 &&
           flaw_of(state, slot, &shape) == FLAW_NONE;
}

trigon_status refiner_inspect(refiner *state, uint32_t slot) {
    triangle_shape shape = triangle_shape_at(state->mesh, slot);
    flaw found = flaw_of(state, slot, &shape);
    if (found == FLAW_NONE)
        return TRIGON_OK;
    const uint32_t *corners = state->mesh->triangles.items[slot].corners;
    bool skinny = found == FLAW_SKINNY;
    return bad_triangles_add(
        state->context, state->queue,
        bad_triangles_rank(shape.squares[skinny ? shape.shortest : shape.longest], skinny),
        (bad_triangle){slot, {corners[0], corners[1], corners[2]}});
}

trigon_status refiner_add_vertex(refiner *state, trigon_point point, mesh_place place, added_vertex record) {
    ASSERT(state->builder->room > 0);
    triangle_mesh *mesh = state->mesh;
    uint32_t vertex = 0;
    TRY(VECTOR_PUSH(state->context, &state->builder->added, record));
    TRY(mesh_add_vertex(state->context, mesh, point, &vertex));
    TRY(cavity_fill(state->context, mesh, vertex, place));
    state->builder->room--;
    for (size_t i = 0; i < mesh->doomed.count; i++) {
        const mesh_triangle *triangle = &mesh->triangles.items[mesh->doomed.items[i]];
        if (triangle->label == TRIGON_NONE)
            continue;
        if (record.subsegment != TRIGON_NONE && triangle->twins[0] & EDGE_CONSTRAINED)
            TRY(VECTOR_PUSH(state->context, &state->suspects,
                            (suspect_edge){triangle->corners[0], triangle->corners[1], record.scale}));
        TRY(refiner_inspect(state, mesh->doomed.items[i]));
    }
    return context_spend(state->context, mesh->doomed.count * state->builder->bounds.lookup_steps);
}

/* The circumcentre or, if it is nearer to the shortest edge of a skinny triangle, Üngör's off-centre on that
 * edge's bisector. */
static trigon_point choose_point(const refiner *state, const triangle_shape *shape, flaw found) {
    trigon_point base = shape->edges[shape->shortest], start = shape->corners[shape->shortest];
    double height =
        -point_dot(shape->edges[(shape->shortest + 1) % 3], shape->edges[(shape->shortest + 2) % 3]) /
        (2 * triangle_twice_area(shape));
    if (found == FLAW_SKINNY && !(height < state->off_centre))
        height = state->off_centre;
    return point_flush(point_along(
        start, point_along(point_along((trigon_point){0, 0}, base, 0.5), point_left(base), height), 1));
}

/* Walks straight from a triangle to a point. PLACE_BEYOND gives the constrained half-edge that bars
 * the way. */
static mesh_place approach(const triangle_mesh *mesh, uint32_t slot, trigon_point start, trigon_point goal) {
    for (uint32_t steps = 1;; steps++) {
        const uint32_t *corners = mesh->triangles.items[slot].corners;
        int sides[3];
        uint32_t way = 3;
        for (uint32_t i = 0; i < 3; i++)
            sides[i] =
                orientation(mesh_point(mesh, corners[i]), mesh_point(mesh, corners[(i + 1) % 3]), goal);
        for (uint32_t i = 0; i < 3; i++)
            if (sides[i] < 0 && sides[(i + 2) % 3] >= 0)
                way = i;
        if (way == 3)
            return place_within(edge_of(slot, 0), sides[0], sides[1], sides[2], steps);
        if (sides[(way + 1) % 3] < 0 &&
            orientation(start, goal, mesh_point(mesh, corners[(way + 1) % 3])) < 0)
            way = (way + 1) % 3;
        if (mesh_is_constrained(mesh, edge_of(slot, way)))
            return (mesh_place){PLACE_BEYOND, edge_of(slot, way), steps};
        slot = edge_triangle(mesh_twin(mesh, edge_of(slot, way)));
    }
}

/* Sets *crowded to a constrained half-edge round the hole that the point encroaches on, if any. Returns false
 * if a vertex of the hole is within a negligible distance of the point. */
static bool check_hole(const refiner *state, trigon_point point, uint32_t *crowded) {
    const triangle_mesh *mesh = state->mesh;
    for (size_t i = 0; i < mesh->rim.count; i++) {
        cavity_edge side = mesh->rim.items[i];
        trigon_point from = mesh_point(mesh, side.origin);
        if (is_negligible(point_distance_squared(from, point), point))
            return false;
        if (!(side.outer & EDGE_CONSTRAINED))
            continue;
        uint32_t inner = mesh_twin(mesh, side.outer & ~EDGE_FLAGS);
        if (refiner_encroaches(state, from, mesh_point(mesh, mesh_target(mesh, inner)), point))
            *crowded = inner;
    }
    return true;
}

/* The scale of the vertex that would split a bad triangle, or 0 if the triangle is to be given up: see
 * MOST_SHRINKAGE. */
static double scale_after(const refiner *state, const bad_triangle *entry, const triangle_shape *shape,
                          flaw found) {
    uint32_t one = entry->corners[shape->shortest], other = entry->corners[(shape->shortest + 1) % 3];
    const added_vertex *parent = builder_added(state->builder, one > other ? one : other);
    double length = sqrt(shape->squares[shape->shortest]);
    if (found == FLAW_LARGE || !parent)
        return length;
    return length * MOST_SHRINKAGE < parent->scale ? 0 : greater(length, parent->scale);
}

/* Whether a triangle is too thin to mend. */
static bool is_flat(const triangle_mesh *mesh, uint32_t slot, const triangle_shape *shape) {
    double twice_area = triangle_twice_area(shape);
    for (uint32_t i = 0; i < 3; i++)
        if (mesh_is_constrained(mesh, edge_of(slot, i)) && refiner_is_hairline(mesh, edge_of(slot, i)))
            return true;
    return is_negligible(twice_area * twice_area / shape->squares[shape->longest], shape->corners[0]);
}

static trigon_status mend(refiner *state, const bad_triangle *entry) {
    triangle_mesh *mesh = state->mesh;
    triangle_shape shape = triangle_shape_at(mesh, entry->slot);
    flaw found = flaw_of(state, entry->slot, &shape);
    if (found == FLAW_NONE) /* a corner has moved since it was queued */
        return TRIGON_OK;
    uint32_t one = entry->corners[shape.shortest], other = entry->corners[(shape.shortest + 1) % 3];
    bool moved = false;
    if (found == FLAW_SKINNY && !bounds_too_large(&state->builder->bounds, &shape)) {
        TRY(refiner_relocate(state, one > other ? one : other, &moved));
        if (!moved)
            TRY(refiner_relocate(state, one > other ? other : one, &moved));
    }
    if (moved)
        return TRIGON_OK;
    double scale = scale_after(state, entry, &shape, found);
    if (scale == 0 || is_flat(mesh, entry->slot, &shape))
        return TRIGON_OK;
    trigon_point point = choose_point(state, &shape, found);
    if (!point_in_range(point))
        return TRIGON_OK;
    mesh_place place = approach(mesh, entry->slot, triangle_centroid(&shape), point);
    if (place.kind == PLACE_VERTEX)
        return TRIGON_OK;
    uint32_t crowded =
        place.kind != PLACE_FACE && mesh_is_constrained(mesh, place.edge) ? place.edge : TRIGON_NONE;
    if (crowded == TRIGON_NONE) {
        TRY(cavity_find(state->context, mesh, point, place, true));
        if (!check_hole(state, point, &crowded))
            return TRIGON_OK;
    }
    if (crowded == TRIGON_NONE)
        return refiner_add_vertex(state, point, place, (added_vertex){TRIGON_NONE, TRIGON_NONE, scale});
    bool split = false;
    TRY(refiner_split_edge(state, crowded, scale, &split));
    TRY(refiner_split_suspects(state));
    bool remains =
        memcmp(mesh->triangles.items[entry->slot].corners, entry->corners, sizeof entry->corners) == 0;
    return split && remains ? refiner_inspect(state, entry->slot) : TRIGON_OK;
}

/* Triangles are taken in order of size, so consecutive ones are far apart in memory. This prefetches those
 * that come next. */
static void look_ahead(const triangle_mesh *mesh, const bad_triangle *entry, uint32_t following) {
    if (following >= 8)
        __builtin_prefetch(&mesh->triangles.items[entry[8].slot]);
    for (uint32_t i = 0; i < 3 && following >= 3; i++) {
        __builtin_prefetch(&mesh->points.items[entry[3].corners[i]]);
        __builtin_prefetch(mesh_face(mesh, mesh_twin(mesh, edge_of(entry[3].slot, i))));
    }
}

static trigon_status mend_all(refiner *state) {
    const triangle_mesh *mesh = state->mesh;
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        if (triangle_is_inside(&mesh->triangles.items[slot]))
            TRY(refiner_inspect(state, slot));
        TRY(context_spend(state->context, state->builder->bounds.lookup_steps));
    }
    TRY(refiner_split_suspects(state));
    uint32_t following = 0;
    for (const bad_triangle *next = NULL;
         state->builder->room > 0 && (next = bad_triangles_take(state->queue, &following));) {
        look_ahead(mesh, next, following);
        bad_triangle entry = *next;
        if (memcmp(mesh->triangles.items[entry.slot].corners, entry.corners, sizeof entry.corners) == 0)
            TRY(mend(state, &entry));
    }
    return TRIGON_OK;
}

static void refiner_free(refiner *state) {
    trigon_memory_free(state->is_acute);
    trigon_memory_free(state->across_small_angle);
    VECTOR_FREE(&state->suspects);
    if (state->queue) {
        VECTOR_FREE(&state->queue->entries);
        VECTOR_FREE(&state->queue->next_page);
    }
    trigon_memory_free(state->queue);
}

trigon_status refine(trigon_context *context, mesh_builder *builder, trigon_point *shortfall) {
    double cosine_squared = lesser(builder->bounds.cosine_squared, WIDEST_COSINE_SQUARED),
           cosine = sqrt(cosine_squared);
    SCOPED_BY(refiner_free) refiner state = {context, builder, &builder->area.mesh, .shortfall = {NAN, NAN}};
    double lens_cosine =
        2 * (builder->bounds.limits_angle ? builder->bounds.cosine_squared : cosine_squared) - 1;
    double lens = lens_cosine * lens_cosine;
    state.lens_cosine_squared = lens - LENS_WIDENING * lesser(lens, 1 - lens);
    state.off_centre = OFF_CENTRE_SHARE / 2 * sqrt((1 + cosine) / (1 - cosine));
    state.least_angle =
        (trigon_point){sqrt(builder->bounds.cosine_squared), sqrt(1 - builder->bounds.cosine_squared)};
    TRY(ALLOCATE_ZEROED(context, &state.queue, 1));
    TRY(refiner_survey_edges(&state));
    do {
        state.flipped = false;
        TRY(mend_all(&state));
        if (builder->conforming)
            TRY(refiner_conform(&state));
    } while (state.flipped && builder->room > 0);
    for (uint32_t slot = 0; slot < state.mesh->triangles.count && isnan(state.shortfall.x); slot++) {
        if (!triangle_is_inside(&state.mesh->triangles.items[slot]))
            continue;
        triangle_shape shape = triangle_shape_at(state.mesh, slot);
        if (flaw_of(&state, slot, &shape) != FLAW_NONE)
            state.shortfall = shape.corners[shape.shortest];
    }
    *shortfall = state.shortfall;
    return TRIGON_OK;
}
