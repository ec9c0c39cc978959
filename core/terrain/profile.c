/* Profiles, by a straight walk along each segment of a line. Exact predicates choose every step, and only the
 * points that are reported are rounded. */
#include "core/exact/crossing.h"
#include "core/mesh/surface.h"
#include "core/terrain/cover.h"
#include "core/terrain/heights.h"

typedef struct walker {
    trigon_context *context;
    const trigon_mesh *mesh;
    size_t point_limit, line;
    trigon_point from, to; /* the present segment */
    double station;        /* of `from` */
    mesh_place place;      /* how far the walk has come; PLACE_BEYOND once the segment is done */
    trigon_point at;       /* that place's point */
    size_t first;          /* of the points of the open profile; their count if none is open */
    VECTOR(trigon_profile_point) points;
    VECTOR(trigon_profile) profiles;
} walker;

static void walker_free(walker *self) {
    VECTOR_FREE(&self->points);
    VECTOR_FREE(&self->profiles);
}

/* Corners are taken in order of id, so the rounding does not depend on how the mesh lies in memory. */
static double height_at(const trigon_mesh *mesh, mesh_place place, trigon_point point) {
    const triangle_mesh *net = &mesh->net;
    uint32_t a = mesh_origin(net, place.edge), b = mesh_target(net, place.edge);
    if (place.kind == PLACE_VERTEX)
        return terrain_height(mesh, a);
    const mesh_triangle *triangle = mesh_face(net, place.edge);
    trigon_point corners[3];
    double heights[3], weights[3];
    if (place.kind == PLACE_EDGE) {
        uint32_t one = live_id(mesh, a) < live_id(mesh, b) ? a : b, other = one == a ? b : a;
        double share = segment_nearest_share(mesh_point(net, one), mesh_point(net, other), point);
        return barycentric_blend((const double[]){1 - share, share, 0},
                                 (const double[]){terrain_height(mesh, one), terrain_height(mesh, other), 0});
    }
    for (uint32_t i = 0, first = live_first_corner(mesh, triangle); i < 3; i++) {
        corners[i] = mesh_point(net, triangle->corners[(first + i) % 3]);
        heights[i] = terrain_height(mesh, triangle->corners[(first + i) % 3]);
    }
    barycentric_weights(corners, point, weights);
    return barycentric_blend(weights, heights);
}

/* Adds the present place to the open profile, or opens one with it. */
static trigon_status add_point(walker *self) {
    double station = self->station + point_length(point_minus(self->at, self->from));
    if (self->points.count > self->first) {
        const trigon_profile_point *last = &self->points.items[self->points.count - 1];
        if (point_equal(last->at, self->at))
            return TRIGON_OK;
        station = greater(station, last->station);
    }
    if (self->point_limit && self->points.count == self->point_limit)
        return CONTEXT_FAIL(self->context, TRIGON_TOO_LARGE,
                            "the profiles would have more than %zu points; send fewer or shorter lines",
                            self->point_limit);
    return VECTOR_PUSH(
        self->context, &self->points,
        (trigon_profile_point){station, self->at, height_at(self->mesh, self->place, self->at)});
}

static trigon_status end_profile(walker *self) {
    trigon_profile profile = {self->line, self->first, self->points.count - self->first};
    self->first = self->points.count = profile.count < 2 ? self->first : self->points.count;
    return profile.count < 2 ? TRIGON_OK : VECTOR_PUSH(self->context, &self->profiles, profile);
}

static trigon_point origin_of(const walker *self, uint32_t edge) {
    return mesh_point(&self->mesh->net, mesh_origin(&self->mesh->net, edge));
}

/* Of the segment's line, for a half-edge's origin. */
static int side_of(const walker *self, uint32_t edge) {
    return orientation(self->from, self->to, origin_of(self, edge));
}

/* Moves to the origin of a half-edge, to where the segment crosses one, or to the segment's end. */
static void move_to(walker *self, place_kind kind, uint32_t edge, bool ends) {
    self->place = ends ? mesh_walk(&self->mesh->net, edge, self->to) : (mesh_place){kind, edge, 0};
    if (ends || kind == PLACE_VERTEX)
        self->at = ends ? self->to : origin_of(self, edge);
    else
        self->at =
            crossing_point(self->from, self->to, origin_of(self, edge), origin_of(self, edge_next(edge)));
}

/* Goes on to such a place, over ground that is part of the mesh or is not. */
static trigon_status advance(walker *self, bool on_mesh, place_kind kind, uint32_t edge, bool ends) {
    TRY(on_mesh ? add_point(self) : end_profile(self));
    move_to(self, kind, edge, ends);
    if (on_mesh)
        TRY(add_point(self));
    if (ends)
        self->place.kind = PLACE_BEYOND;
    return context_spend(self->context, 16);
}

static trigon_status leave_hull(walker *self) {
    self->place.kind = PLACE_BEYOND;
    return end_profile(self);
}

/* Along a half-edge that points the segment's way. */
static trigon_status follow_edge(walker *self, uint32_t edge) {
    const triangle_mesh *net = &self->mesh->net;
    bool on_mesh =
        triangle_is_inside(mesh_face(net, edge)) || triangle_is_inside(mesh_face(net, mesh_twin(net, edge)));
    bool ends = dot_sign(self->from, self->to, origin_of(self, edge_next(edge)), self->to) <= 0;
    return advance(self, on_mesh, PLACE_VERTEX, mesh_twin(net, edge), ends);
}

/* Through the interior of a half-edge's triangle. The way out is the edge that leaves the segment's right. */
static trigon_status cross_triangle(walker *self, uint32_t edge) {
    const mesh_triangle *triangle = mesh_face(&self->mesh->net, edge);
    if (!triangle_is_real(triangle))
        return leave_hull(self);
    while (side_of(self, edge) >= 0 || side_of(self, edge_next(edge)) < 0)
        edge = edge_next(edge);
    bool ends = orientation(origin_of(self, edge), origin_of(self, edge_next(edge)), self->to) >= 0;
    bool meets_vertex = side_of(self, edge_next(edge)) == 0;
    return advance(self, triangle_is_inside(triangle), meets_vertex ? PLACE_VERTEX : PLACE_EDGE,
                   meets_vertex ? edge_next(edge) : edge, ends);
}

static trigon_status leave_edge(walker *self, uint32_t edge) {
    uint32_t twin = mesh_twin(&self->mesh->net, edge);
    int side = side_of(self, edge);
    if (side != 0)
        return cross_triangle(self, side > 0 ? edge : twin);
    bool forward = dot_sign(self->from, self->to, origin_of(self, edge), origin_of(self, twin)) > 0;
    return follow_edge(self, forward ? edge : twin);
}

static trigon_status leave_vertex(walker *self, uint32_t first) {
    const triangle_mesh *net = &self->mesh->net;
    uint32_t spoke = first;
    do {
        TRY(context_spend(self->context, 2));
        if (mesh_target(net, spoke) == MESH_GHOST)
            continue;
        int side = side_of(self, edge_next(spoke));
        if (side == 0 && dot_sign(self->from, self->to, self->at, origin_of(self, edge_next(spoke))) > 0)
            return follow_edge(self, spoke);
        if (side < 0 && mesh_apex(net, spoke) != MESH_GHOST && side_of(self, edge_previous(spoke)) > 0)
            return cross_triangle(self, spoke);
    } while ((spoke = mesh_rotate(net, spoke)) != first);
    return leave_hull(self);
}

/* From beyond the hull to where the segment first meets it, unless it misses or only ends there. */
static void enter_hull(walker *self) {
    uint32_t edge = cover_find_entry(&self->mesh->net, self->from, self->to, &self->place);
    if (edge == TRIGON_NONE ||
        orientation(origin_of(self, edge), origin_of(self, edge_next(edge)), self->to) == 0)
        return;
    bool at_target = side_of(self, edge_next(edge)) == 0;
    move_to(self, at_target || side_of(self, edge) == 0 ? PLACE_VERTEX : PLACE_EDGE,
            at_target ? edge_next(edge) : edge, false);
}

static trigon_status walk_segment(walker *self) {
    self->place = mesh_walk(&self->mesh->net, self->place.edge, self->from);
    self->at = self->from;
    if (self->place.kind == PLACE_BEYOND)
        enter_hull(self);
    TRY(context_spend(self->context, self->place.steps + 4));
    while (self->place.kind != PLACE_BEYOND) {
        uint32_t edge = self->place.edge;
        TRY(self->place.kind == PLACE_VERTEX ? leave_vertex(self, edge)
            : self->place.kind == PLACE_EDGE ? leave_edge(self, edge)
                                             : cross_triangle(self, edge));
    }
    return TRIGON_OK;
}

static trigon_status walk_line(walker *self, const trigon_point *points, size_t count) {
    TRY(coordinates_check(self->context, points, count));
    if (count < 2 || live_is_flat(self->mesh))
        return TRIGON_OK;
    self->station = 0;
    self->place.edge = live_find_near(self->mesh, point_flush(points[0]));
    for (size_t i = 1; i < count; i++) {
        self->from = point_flush(points[i - 1]);
        self->to = point_flush(points[i]);
        if (!point_equal(self->from, self->to))
            TRY(walk_segment(self));
        self->station += point_length(point_minus(self->to, self->from));
    }
    return end_profile(self);
}

trigon_status trigon_mesh_profile(trigon_context *context, const trigon_mesh *mesh, const trigon_lines *lines,
                                  size_t point_limit, trigon_profiles *profiles) {
    *profiles = (trigon_profiles){0};
    SCOPED_BY(walker_free) walker self = {.context = context, .mesh = mesh, .point_limit = point_limit};
    TRY(terrain_require_heights(context, mesh));
    for (; self.line < lines->count; self.line++) {
        const uint32_t *starts = lines->starts + self.line;
        TRY(walk_line(&self, lines->points + starts[0], starts[1] - starts[0]));
    }
    *profiles = (trigon_profiles){TAKE(self.profiles.items), self.profiles.count, TAKE(self.points.items)};
    return TRIGON_OK;
}

void trigon_profiles_free(trigon_profiles *profiles) {
    trigon_memory_free(profiles->items);
    trigon_memory_free(profiles->points);
    *profiles = (trigon_profiles){0};
}
