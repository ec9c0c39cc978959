#include "api/handlers/export/midside.h"
#include "core/space/arc.h"

#include <stdlib.h>

/* An edge follows its arc if its ends are this share of its length from it. */
#define MOST_STRAY 1e-3
/* The least that bending leaves of an element's Jacobian, at each corner. */
#define LEAST_JACOBIAN 0.1

static int compare_sides(const void *left, const void *right) {
    const curved_side *a = left, *b = right;
    return a->tag != b->tag ? (a->tag > b->tag) - (a->tag < b->tag)
                            : (a->side > b->side) - (a->side < b->side);
}

const curved_side *midside_find_arc(const mesh_legend *legend, uint32_t tag, uint32_t side) {
    return legend->curved.count ? bsearch(&(curved_side){.tag = tag, .side = side}, legend->curved.items,
                                          legend->curved.count, sizeof(curved_side), compare_sides)
                                : NULL;
}

/* The derivative at its start of the parabola through three nodes. */
static trigon_point tangent(trigon_point start, trigon_point middle, trigon_point end) {
    return point_along(point_minus(start, end), point_minus(middle, start), 4);
}

bool midside_is_folded(const trigon_point at[6]) {
    double straight = point_cross(point_minus(at[1], at[0]), point_minus(at[2], at[0]));
    for (size_t corner = 0; corner < 3; corner++) {
        size_t next = (corner + 1) % 3, previous = (corner + 2) % 3;
        if (!(point_cross(tangent(at[corner], at[3 + corner], at[next]),
                          tangent(at[corner], at[3 + previous], at[previous])) > LEAST_JACOBIAN * straight))
            return true;
    }
    return false;
}

circular_arc midside_arc_between(const curved_side *arc, trigon_point from, trigon_point to) {
    double length = point_length(point_minus(to, from)), sine = length / (2 * arc->radius);
    double stray = greater(fabs(point_length(point_minus(from, arc->centre)) - arc->radius),
                           fabs(point_length(point_minus(to, arc->centre)) - arc->radius));
    if (!(stray <= MOST_STRAY * length && sine < 1))
        return (circular_arc){from, to, 0};
    double turn = point_cross(point_minus(to, from), point_minus(arc->centre, from));
    return (circular_arc){from, to, copysign(sine / (1 + sqrt(1 - sine * sine)), turn)};
}

bool midside_bend(const curved_side *arc, trigon_point from, trigon_point to, trigon_point *middle) {
    circular_arc piece = midside_arc_between(arc, from, to);
    if (piece.bulge != 0)
        *middle = arc_point_beside(piece, *middle);
    return piece.bulge != 0;
}
