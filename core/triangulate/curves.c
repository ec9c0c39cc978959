#include "core/triangulate/curves.h"
#include "core/base/warnings.h"
#include "core/exact/coordinates.h"
#include "core/exact/predicates.h"
#include "core/mesh/delaunay.h"
#include "core/space/box_tree.h"

/* An arc lies in the triangle of its chord and its tangents. This share of that triangle's height must be
 * free, which lets another edge run along a tangent. */
#define CLEARANCE 0.999
/* A vertex that is within this share of its chord's length from the arc gets no warning. */
#define MOST_STRAY 1e-5

/* The chord that a subsegment is part of. Its bulge is 0 on a straight edge. */
static circular_arc chord_of(const trigon_mesh_input *input, const straight_rings *rings,
                             const arrangement *area, size_t subsegment) {
    uint32_t source = area->subsegments.items[subsegment].source;
    if (source == TRIGON_NONE)
        return (circular_arc){0};
    mesh_segment edge = area->edges.items[source];
    return (circular_arc){
        area->points.items[edge.from], area->points.items[edge.to],
        edge.source < input->segment_count ? 0 : rings->bulges.items[edge.from - input->point_count]};
}

/* Leaves the edges round a vertex in mesh->pending if all its triangles are real and turn left. */
static trigon_status check_star(trigon_context *context, triangle_mesh *mesh, uint32_t vertex,
                                bool *is_valid) {
    uint32_t first = mesh->spokes.items[vertex], spoke = first;
    mesh->pending.count = 0;
    do {
        *is_valid = triangle_is_real(mesh_face(mesh, spoke)) &&
                    orientation(mesh_point(mesh, vertex), mesh_point(mesh, mesh_target(mesh, spoke)),
                                mesh_point(mesh, mesh_apex(mesh, spoke))) > 0;
        TRY(VECTOR_PUSH(context, &mesh->pending, spoke));
        TRY(VECTOR_PUSH(context, &mesh->pending, edge_next(spoke)));
        spoke = mesh_rotate(mesh, spoke);
    } while (*is_valid && spoke != first);
    return context_spend(context, 2 * mesh->pending.count);
}

/* `back` leaves the crossing along the chord, so the next constraint round it is the segment. */
static trigon_status place_crossing(trigon_context *context, triangle_mesh *mesh, uint32_t back,
                                    circular_arc chord) {
    uint32_t vertex = mesh_origin(mesh, back);
    trigon_point old = mesh_point(mesh, vertex);
    trigon_point step =
        point_minus(mesh_point(mesh, mesh_target(mesh, mesh_next_constraint(mesh, back))), old);
    line_circle_meeting meeting = line_meets_circle(old, step, arc_centre(chord), arc_radius(chord));
    trigon_point moved = point_along(old, step, meeting.foot - copysign(sqrt(meeting.square), meeting.foot));
    if (!point_in_range(moved))
        return TRIGON_OK;
    mesh->points.items[vertex] = point_flush(moved);
    bool is_valid = false;
    TRY(check_star(context, mesh, vertex, &is_valid));
    if (is_valid)
        return mesh_legalize(context, mesh);
    mesh->points.items[vertex] = old;
    mesh->pending.count = 0;
    return TRIGON_OK;
}

static bool has_four_constraints(const triangle_mesh *mesh, uint32_t edge) {
    uint32_t count = 1;
    for (uint32_t next = mesh_next_constraint(mesh, edge); next != edge;
         next = mesh_next_constraint(mesh, next))
        count++;
    return count == 4;
}

trigon_status curves_place_crossings(trigon_context *context, const trigon_mesh_input *input,
                                     const straight_rings *rings, arrangement *area) {
    triangle_mesh *mesh = &area->mesh;
    if (rings->bulges.count == 0 || input->segment_count == 0 || mesh->triangles.count == 0)
        return TRIGON_OK;
    SCOPED bool *is_placed = NULL;
    TRY(ALLOCATE_ZEROED(context, &is_placed, mesh->points.count));
    for (size_t point = 0; point < input->point_count + rings->points.count; point++)
        is_placed[area->vertex_of.items[point]] = true;
    for (size_t index = 0; index < area->subsegments.count; index++) {
        mesh_segment subsegment = area->subsegments.items[index];
        circular_arc chord = chord_of(input, rings, area, index);
        if (chord.bulge == 0 || is_placed[subsegment.to])
            continue;
        is_placed[subsegment.to] = true;
        uint32_t back = mesh_find_edge(mesh, subsegment.to, subsegment.from);
        if (has_four_constraints(mesh, back))
            TRY(place_crossing(context, mesh, back, chord));
    }
    return TRIGON_OK;
}

/* Whether the triangle of a half-edge and a point on its left has no vertex or constraint in it. The walk
 * goes toward the peak. Until it meets a vertex in the triangle, each edge that it crosses spans the
 * triangle. */
static bool is_clear(const triangle_mesh *mesh, uint32_t edge, trigon_point peak, size_t *steps) {
    trigon_point from = mesh_point(mesh, mesh_origin(mesh, edge)),
                 to = mesh_point(mesh, mesh_target(mesh, edge));
    for (; triangle_is_real(mesh_face(mesh, edge)); ++*steps) {
        trigon_point apex = mesh_point(mesh, mesh_apex(mesh, edge));
        bool past_next = orientation(mesh_point(mesh, mesh_target(mesh, edge)), apex, peak) <= 0;
        bool past_previous = orientation(apex, mesh_point(mesh, mesh_origin(mesh, edge)), peak) <= 0;
        if (!past_next && !past_previous)
            return true;
        bool is_left = orientation(from, peak, apex) > 0, is_right = orientation(to, peak, apex) < 0;
        if (!is_left && !is_right)
            return false;
        edge = (is_left && is_right ? past_next : is_left) ? edge_next(edge) : edge_previous(edge);
        if (mesh_is_constrained(mesh, edge) || *steps > mesh->triangles.count)
            return false;
        edge = mesh_twin(mesh, edge);
    }
    return true;
}

static double stray_of(circular_arc arc, trigon_point point) {
    return point_length(point_minus(point, arc_point_beside(arc, point)));
}

static bool is_on_arc(circular_arc arc, trigon_point point) {
    return stray_of(arc, point) <=
           0x1p-46 * (box_magnitude(box_of_segment(arc.from, arc.to)) + arc_radius(arc));
}

/* The half-edge whose triangle the arc bulges into. */
static uint32_t edge_beyond(const triangle_mesh *mesh, mesh_segment ends, circular_arc chord) {
    return chord.bulge > 0 ? mesh_find_edge(mesh, ends.to, ends.from)
                           : mesh_find_edge(mesh, ends.from, ends.to);
}

static trigon_point peak_of(const triangle_mesh *mesh, mesh_segment ends, circular_arc chord) {
    trigon_point middle = point_between(mesh_point(mesh, ends.from), mesh_point(mesh, ends.to), 0.5);
    return point_flush(point_between(middle, arc_point_beside(chord, middle),
                                     CLEARANCE * 2 / (1 - chord.bulge * chord.bulge)));
}

bool curves_has_room(const triangle_mesh *mesh, mesh_segment ends, circular_arc chord, size_t *steps) {
    trigon_point from = mesh_point(mesh, ends.from), to = mesh_point(mesh, ends.to);
    /* An end that was left on the chord would make the arc's sliver larger than the one that is tested. */
    if (!is_on_arc(chord, from) || !is_on_arc(chord, to))
        return false;
    uint32_t beyond = edge_beyond(mesh, ends, chord);
    return triangle_is_inside(mesh_face(mesh, beyond)) ||
           is_clear(mesh, beyond, peak_of(mesh, ends, chord), steps);
}

/* The triangle outside the regions that a subsegment's arc may grow into. Corner 1 is its peak. */
typedef struct arc_claim {
    trigon_point corners[3];
    size_t subsegment;
} arc_claim;

typedef VECTOR(arc_claim) arc_claim_vector;

static bool claims_overlap(const arc_claim *one, const arc_claim *other) {
    for (int i = 0; i < 4; i++) {
        const trigon_point *a = one->corners + i / 2, *b = other->corners + i % 2;
        if (orientation(a[0], a[1], b[0]) * orientation(a[0], a[1], b[1]) < 0 &&
            orientation(b[0], b[1], a[0]) * orientation(b[0], b[1], a[1]) < 0)
            return true;
    }
    return false;
}

/* Arcs that face each other may cross too near their ends to have been noded. Both then stay straight. */
static trigon_status settle_claims(trigon_context *context, const arc_claim_vector *claims,
                                   circular_arc *arcs) {
    SCOPED trigon_box *boxes = NULL;
    SCOPED_BY(box_tree_free) box_tree tree = {0};
    SCOPED index_vector found = {0};
    TRY(ALLOCATE(context, &boxes, claims->count));
    for (size_t i = 0; i < claims->count; i++)
        boxes[i] = box_of_points(claims->items[i].corners, 3);
    TRY(box_tree_build(context, boxes, claims->count, &tree));
    for (size_t i = 0; i < claims->count; i++) {
        TRY(box_tree_find(context, &tree, boxes[i], &found));
        TRY(context_spend(context, 8 * found.count));
        for (size_t k = 0; k < found.count; k++)
            if (found.items[k] != i && claims_overlap(&claims->items[i], &claims->items[found.items[k]]))
                arcs[claims->items[i].subsegment].bulge = 0;
    }
    return TRIGON_OK;
}

trigon_status curves_survey(trigon_context *context, const trigon_mesh_input *input,
                            const straight_rings *rings, mesh_builder *builder) {
    const triangle_mesh *mesh = &builder->area.mesh;
    if (rings->bulges.count == 0)
        return TRIGON_OK;
    SCOPED arc_claim_vector claims = {0};
    TRY(ALLOCATE_ZEROED(context, &builder->arcs, builder->area.subsegments.count));
    for (size_t index = 0; index < builder->area.subsegments.count; index++) {
        circular_arc chord = chord_of(input, rings, &builder->area, index);
        if (chord.bulge == 0)
            continue;
        mesh_segment ends = builder->area.subsegments.items[index];
        size_t steps = 8;
        if (curves_has_room(mesh, ends, chord, &steps)) {
            builder->arcs[index] = chord;
            if (!triangle_is_inside(mesh_face(mesh, edge_beyond(mesh, ends, chord))))
                TRY(VECTOR_PUSH(context, &claims,
                                (arc_claim){{mesh_point(mesh, ends.from), peak_of(mesh, ends, chord),
                                             mesh_point(mesh, ends.to)},
                                            index}));
        }
        TRY(context_spend(context, steps));
    }
    return claims.count > 1 ? settle_claims(context, &claims, builder->arcs) : TRIGON_OK;
}

void curves_check(const mesh_builder *builder, size_t subsegment, circular_arc chord, double slack,
                  bool with_end, trigon_warnings *warnings) {
    uint32_t end = builder->area.subsegments.items[subsegment].to, furthest = TRIGON_NONE;
    double most = greater(slack, MOST_STRAY * point_length(point_minus(chord.to, chord.from)));
    for (uint32_t vertex = builder->second_vertex[subsegment]; with_end || vertex != end;
         vertex = builder_added(builder, vertex)->next) {
        trigon_point at = mesh_point(&builder->area.mesh, vertex);
        if (stray_of(chord, at) > most && !is_on_arc(chord, at)) {
            most = stray_of(chord, at);
            furthest = vertex;
        }
        if (vertex == end)
            break;
    }
    if (furthest != TRIGON_NONE)
        warnings_add(warnings, TRIGON_OFF_ARC, TRIGON_NONE, mesh_point(&builder->area.mesh, furthest));
}

trigon_status curves_report(trigon_context *context, const trigon_mesh_input *input,
                            const straight_rings *rings, const mesh_builder *builder, double slack,
                            trigon_warnings *warnings) {
    if (rings->bulges.count == 0 || builder->area.mesh.triangles.count == 0)
        return TRIGON_OK;
    for (size_t index = 0; index < builder->area.subsegments.count; index++) {
        circular_arc chord = chord_of(input, rings, &builder->area, index);
        if (chord.bulge != 0)
            curves_check(builder, index, chord, slack, true, warnings);
    }
    return context_spend(context, builder->area.subsegments.count + builder->added.count);
}
