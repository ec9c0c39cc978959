/* Angles are compared by their cotangents, and only the two extremes are turned into degrees. */
#include "core/triangulate/quality.h"
#include "core/exact/coordinates.h"
#include "core/exact/predicates.h"

#include <float.h>

/* Of 80 degrees down to 10. */
static const double COTANGENTS[] = {0.17632698070846498, 0.36397023426620234, 0.57735026918962573,
                                    0.83909963117728004, 1.1917535925942100,  1.7320508075688772,
                                    2.7474774194546225,  5.6712818196177093};

static size_t bin_of(double cotangent) {
    size_t from_right_angle = 0;
    for (size_t i = 0; i < sizeof COTANGENTS / sizeof *COTANGENTS; i++)
        from_right_angle += fabs(cotangent) > COTANGENTS[i];
    return cotangent > 0 ? TRIGON_ANGLE_BINS / 2 - 1 - from_right_angle
                         : TRIGON_ANGLE_BINS / 2 + from_right_angle;
}

double quality_degrees(double cotangent) {
    return (double)(atan2l(1, cotangent) * 180 / acosl(-1));
}

static triangle_shape shape_from_least(const triangle_mesh *mesh, uint32_t slot) {
    const uint32_t *corners = mesh->triangles.items[slot].corners;
    trigon_point at[5];
    for (int i = 0; i < 5; i++)
        at[i] = mesh_point(mesh, corners[i % 3]);
    int least = point_before(at[1], at[0]);
    least = point_before(at[2], at[least]) ? 2 : least;
    return triangle_shape_of(at[least], at[least + 1], at[least + 2]);
}

trigon_status quality_measure(trigon_context *context, const triangle_mesh *mesh, bool canonical,
                              trigon_quality *quality) {
    double sharpest = -INFINITY, bluntest = INFINITY, aspect = 0;
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        if (!triangle_is_inside(&mesh->triangles.items[slot]))
            continue;
        triangle_shape shape = canonical ? shape_from_least(mesh, slot) : triangle_shape_at(mesh, slot);
        double inverse = 1 / triangle_twice_area(&shape), lengths[3];
        for (uint32_t i = 0; i < 3; i++) {
            double cotangent = -point_dot(shape.edges[i], shape.edges[(i + 1) % 3]) * inverse;
            sharpest = greater(sharpest, cotangent);
            bluntest = lesser(bluntest, cotangent);
            quality->angle_histogram[bin_of(cotangent)]++;
            lengths[i] = sqrt(shape.squares[i]);
        }
        aspect = greater(aspect, (lengths[0] * lengths[1] * inverse) *
                                     (lengths[2] * (lengths[0] + lengths[1] + lengths[2]) * inverse) / 4);
        TRY(context_spend(context, 4));
    }
    bool any = aspect > 0;
    quality->min_angle = any ? quality_degrees(sharpest) : NAN;
    quality->max_angle = any ? quality_degrees(bluntest) : NAN;
    quality->max_aspect_ratio = any ? lesser(aspect, DBL_MAX) : NAN;
    quality->max_skewness = greater((quality->max_angle - 60) / 120, (60 - quality->min_angle) / 60);
    return TRIGON_OK;
}

size_t quality_count_exempt(const triangle_mesh *mesh, const mesh_bounds *bounds) {
    size_t count = 0;
    for (uint32_t slot = 0; bounds->limits_angle && slot < mesh->triangles.count; slot++) {
        const mesh_triangle *triangle = &mesh->triangles.items[slot];
        if (!((triangle->twins[0] | triangle->twins[1] | triangle->twins[2]) & EDGE_CONSTRAINED) ||
            !triangle_is_inside(triangle))
            continue;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t edge = edge_of(slot, i);
            if (!mesh_is_constrained(mesh, edge))
                continue;
            trigon_point corner = mesh_point(mesh, mesh_origin(mesh, edge)),
                         one = mesh_point(mesh, mesh_target(mesh, edge));
            trigon_point other = mesh_point(mesh, mesh_target(mesh, mesh_next_constraint(mesh, edge)));
            count += orientation(corner, one, other) > 0 &&
                     bounds_angle_is_sharp(bounds, point_minus(one, corner), point_minus(other, corner));
        }
    }
    return count;
}
