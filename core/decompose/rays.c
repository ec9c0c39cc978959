#include "core/decompose/rays.h"
#include "core/mesh/rounds.h"
#include "core/space/plane.h"

typedef struct {
    uint32_t corner;
    trigon_point before, at, after;
    uint32_t wall; /* that leaves it and begins its reflex angle; TRIGON_NONE once there is no such angle */
} reflex_corner;

typedef VECTOR(reflex_corner) reflex_vector;

/* A ray that is not an extension comes from a point outside the area, between the corner's two edges. */
static directed_line line_of_aim(const reflex_corner *reflex, uint8_t aim) {
    static const double leans[] = {0, 0.5, -0.5, 0.25, -0.25, 0.75, -0.75};
    const directed_line extension = {aim == 1 ? reflex->after : reflex->before, reflex->at};
    if (aim < 2)
        return extension;
    trigon_point back = point_minus(reflex->before, reflex->at), on = point_minus(reflex->after, reflex->at);
    trigon_point one = point_direction(back), other = point_direction(on);
    /* The sum of the edges bisects a sharp angle accurately, and that of their normals a blunt one. */
    trigon_point middle =
        point_direction(point_along(point_left(point_minus(one, other)), point_along(one, other, 1), 1));
    double lean = leans[(aim - 2U) % (sizeof leans / sizeof *leans)];
    trigon_point way = point_between(middle, lean > 0 ? one : other, fabs(lean));
    trigon_point from = point_flush(point_along(reflex->at, way, point_length(back) + point_length(on)));
    bool usable = point_in_range(from) && orientation(reflex->before, reflex->at, from) < 0 &&
                  orientation(reflex->at, reflex->after, from) < 0;
    return usable ? (directed_line){from, reflex->at} : extension;
}

/* Notes a ray that has ended at a reflex corner. It lies before the extensions of the corner's edges, between
 * them, or after them. */
static void arrive(reflex_corner *reflex, const cells *area, uint32_t back) {
    directed_line line = area->edges.items[back].line;
    bool left_of_arriving = cross_sign(reflex->before, reflex->at, line.from, line.to) >= 0;
    bool left_of_leaving = cross_sign(reflex->at, reflex->after, line.from, line.to) >= 0;
    if (left_of_arriving && left_of_leaving) {
        reflex->wall = TRIGON_NONE;
    } else if (left_of_leaving && reflex->wall != TRIGON_NONE) {
        directed_line wall = area->edges.items[reflex->wall].line;
        if (cross_sign(wall.from, wall.to, line.from, line.to) > 0)
            reflex->wall = back;
    }
}

/* Lists them, and sets each one's place in the list. */
static trigon_status find_reflex(trigon_context *context, const partition *triangles, reflex_vector *reflex,
                                 uint32_t *place_of) {
    memset(place_of, 0xFF, triangles->edges.count * sizeof *place_of);
    for (uint32_t edge = 0; edge < triangles->edges.count; edge++) {
        if (triangles->edges.items[edge].twin != TRIGON_NONE)
            continue;
        uint32_t corner = partition_follow_boundary(triangles, edge);
        if (partition_turn(triangles, edge, corner) >= 0)
            continue;
        place_of[corner] = (uint32_t)reflex->count;
        TRY(VECTOR_PUSH(context, reflex,
                        (reflex_corner){corner, partition_origin(triangles, edge),
                                        partition_origin(triangles, corner),
                                        partition_target(triangles, corner), corner}));
    }
    return TRIGON_OK;
}

trigon_status rays_cast(trigon_context *context, cells *area, const uint8_t *aims) {
    SCOPED reflex_vector reflex = {0};
    SCOPED uint32_t *place_of = NULL;
    TRY(ALLOCATE(context, &place_of, area->triangles->edges.count));
    TRY(find_reflex(context, area->triangles, &reflex, place_of));
    size_t next = 0;
    for (rounds order = rounds_start(reflex.count); reflex.items && rounds_next(&order, &next);) {
        reflex_corner *start = &reflex.items[next];
        uint32_t back = TRIGON_NONE;
        if (start->wall != TRIGON_NONE)
            TRY(cells_shoot(context, area, start->wall, line_of_aim(start, aims[start->corner]), &back));
        uint32_t reached = back == TRIGON_NONE ? back : place_of[area->edges.items[back].corner];
        if (reached != TRIGON_NONE)
            arrive(&reflex.items[reached], area, back);
    }
    return TRIGON_OK;
}
