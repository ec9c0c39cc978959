#include "core/triangulate/quality.h"
#include "trigon/dual.h"

#include <stdlib.h>

typedef struct {
    double cotangent; /* of its smallest angle */
    size_t triangle;
} rated_triangle;

static triangle_shape shape_of(const trigon_triangulation *mesh, size_t triangle) {
    const uint32_t *at = mesh->triangles + 3 * triangle;
    return triangle_shape_of(mesh->vertices[at[0]], mesh->vertices[at[1]], mesh->vertices[at[2]]);
}

/* Of the angle that faces an edge. */
static double cotangent_of(const triangle_shape *shape, uint32_t edge) {
    return -point_dot(shape->edges[(edge + 1) % 3], shape->edges[(edge + 2) % 3]) /
           triangle_twice_area(shape);
}

/* The greatest cotangent, or with a sign of -1 the least. In a sliver two edges can measure the same. */
static double extreme_cotangent(const triangle_shape *shape, double sign) {
    return sign * greater(sign * cotangent_of(shape, 0),
                          greater(sign * cotangent_of(shape, 1), sign * cotangent_of(shape, 2)));
}

static int compare_poorest_first(const void *left, const void *right) {
    const rated_triangle *a = left, *b = right;
    if (a->cotangent != b->cotangent)
        return a->cotangent > b->cotangent ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

/* Triangles are gathered until there are twice as many as wanted, and then the better half is dropped. */
trigon_status trigon_triangulation_worst(trigon_context *context, const trigon_triangulation *mesh,
                                         size_t count, trigon_poor_triangle **worst) {
    *worst = NULL;
    if (count > mesh->triangle_count)
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "the mesh has only %zu triangles",
                            mesh->triangle_count);
    SCOPED VECTOR(rated_triangle) poor = {0};
    TRY(VECTOR_RESERVE(context, &poor, count));
    double bar = -INFINITY;
    for (size_t triangle = 0; count > 0 && triangle < mesh->triangle_count; triangle++) {
        triangle_shape shape = shape_of(mesh, triangle);
        double key = extreme_cotangent(&shape, 1);
        TRY(context_spend(context, key > bar ? 32 : 4));
        if (key > bar)
            TRY(VECTOR_PUSH(context, &poor, (rated_triangle){key, triangle}));
        if (poor.count < 2 * count && triangle + 1 < mesh->triangle_count)
            continue;
        qsort(poor.items, poor.count, sizeof *poor.items, compare_poorest_first);
        poor.count = count;
        bar = poor.items[count - 1].cotangent;
    }
    TRY(ALLOCATE(context, worst, count));
    for (size_t i = 0; i < poor.count; i++) {
        triangle_shape shape = shape_of(mesh, poor.items[i].triangle);
        (*worst)[i] =
            (trigon_poor_triangle){(uint32_t)poor.items[i].triangle, quality_degrees(poor.items[i].cotangent),
                                   quality_degrees(extreme_cotangent(&shape, -1)), triangle_centroid(&shape)};
    }
    return TRIGON_OK;
}
