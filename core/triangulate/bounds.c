#include "core/triangulate/bounds.h"
#include "core/exact/coordinates.h"

/* Measured: how many vertices refinement adds in an area of size^2, and in an area of max_area. */
#define VERTICES_A_SQUARE 2.3
#define VERTICES_AN_AREA 0.78
/* An estimate stops dividing triangles after this many steps, and is then rougher. */
#define ESTIMATE_STEPS 20000000
/* An estimate looks at a size field from data in at least this many places, evenly spread. */
#define FIELD_SAMPLES 4096
/* The work of finding a size in such a field. */
#define FIELD_STEPS 32

static bool is_magnitude(double value) {
    return value >= 0 && isfinite(value);
}

static trigon_status check_sources(trigon_context *context, const trigon_mesh_options *options) {
    if (options->source_count > TRIGON_MAX_SIZE_SOURCES)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "a size field may have at most %d sources",
                            TRIGON_MAX_SIZE_SOURCES);
    for (size_t i = 0; i < options->source_count; i++) {
        trigon_size_source source = options->sources[i];
        if (!point_in_range(source.at) || !is_magnitude(source.size) || source.size == 0 ||
            !is_magnitude(source.growth))
            return CONTEXT_FAIL(
                context, TRIGON_BAD_ARGUMENT,
                "size source %zu needs a place in range, a size above 0 and a growth of 0 or more", i);
    }
    return TRIGON_OK;
}

trigon_status bounds_from_options(trigon_context *context, const trigon_mesh_options *options,
                                  mesh_bounds *bounds) {
    if (!(options->min_angle >= 0 && options->min_angle <= TRIGON_MAX_MIN_ANGLE))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "`min_angle` must be from 0 to %d degrees",
                            TRIGON_MAX_MIN_ANGLE);
    if (options->smoothing > TRIGON_MAX_SMOOTHING)
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "smoothing takes at most %d rounds",
                            TRIGON_MAX_SMOOTHING);
    if (!is_magnitude(options->max_area) || !is_magnitude(options->size) ||
        !is_magnitude(options->boundary_size) || !is_magnitude(options->arc_tolerance))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT,
                            "areas, sizes and tolerances must be finite and not negative");
    TRY(check_sources(context, options));
    static const trigon_size_source none;
    long double cosine = cosl((options->min_angle + 1e-10) * M_PI / 180);
    *bounds =
        (mesh_bounds){options->max_area > 0 ? options->max_area : INFINITY,
                      options->size > 0 ? options->size : INFINITY,
                      options->boundary_size > 0 ? options->boundary_size : INFINITY,
                      options->source_count ? options->sources : &none,
                      options->source_count,
                      .limits_angle = options->min_angle > 0,
                      .limits_size = options->max_area > 0 || options->size > 0 || options->source_count > 0,
                      .cosine_squared = options->min_angle > 0 ? (double)(cosine * cosine) : INFINITY,
                      .lookup_steps = options->source_count + 1};
    return TRIGON_OK;
}

trigon_status bounds_add_design(trigon_context *context, const trigon_mesh_design *design,
                                size_t region_count, size_surface *field, mesh_bounds *bounds) {
    for (size_t region = 0; design->region_sizes && region < region_count; region++) {
        if (!is_magnitude(design->region_sizes[region]))
            return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT,
                                "the size of region %zu must be finite and not negative", region);
        if (design->region_sizes[region] > 0) {
            bounds->region_sizes = design->region_sizes;
            bounds->limits_size = true;
        }
    }
    if (design->field_count == 0)
        return TRIGON_OK;
    bounds->field = field;
    bounds->limits_size = true;
    bounds->lookup_steps += FIELD_STEPS;
    return size_surface_build(context, design->field_points, design->field_sizes, design->field_count, field);
}

typedef struct {
    trigon_point corners[3];
} patch;

typedef struct {
    const mesh_bounds *bounds;
    VECTOR(patch) pending;
    size_t steps;
    double vertices;
    double sample_area; /* the most that one look at a field from data stands for */
} estimator;

static void estimator_free(estimator *state) {
    VECTOR_FREE(&state->pending);
}

/* Halves a triangle across its longest edge for as long as the field varies much within it. */
static trigon_status add_triangle(trigon_context *context, estimator *state, triangle_shape shape) {
    const mesh_bounds *bounds = state->bounds;
    for (uint32_t region = shape.region;;) {
        trigon_point middle = triangle_centroid(&shape);
        double area = fabs(shape.twice_area) / 2, size = bounds_size_near(bounds, region, middle, 0);
        double length = sqrt(shape.squares[shape.longest]),
               least = bounds_size_near(bounds, region, middle, length * 2 / 3);
        double outer = bounds_size_near(bounds, region, shape.corners[shape.longest], 0);
        for (size_t i = 0; bounds->field && i < 3; i++)
            least = lesser(least, size_surface_at(bounds->field, shape.corners[i]));
        state->steps += bounds->lookup_steps * (bounds->field ? 4 : 1);
        TRY(context_spend(context, 3 * bounds->lookup_steps - 2));
        bool varies = least < greater(size, outer) / 2 || area > state->sample_area;
        if (varies && area > 4 * least * least && state->steps < ESTIMATE_STEPS &&
            length > 0x1p-40 * greater(fabs(middle.x), fabs(middle.y))) {
            const trigon_point *at = shape.corners;
            trigon_point from = at[shape.longest], to = at[(shape.longest + 1) % 3],
                         apex = at[(shape.longest + 2) % 3];
            TRY(VECTOR_PUSH(context, &state->pending, (patch){{from, point_between(from, to, 0.5), apex}}));
            shape = triangle_shape_of(point_between(from, to, 0.5), to, apex);
            continue;
        }
        if (area > 0)
            state->vertices +=
                area * greater(VERTICES_A_SQUARE / (size * size), VERTICES_AN_AREA / bounds->max_area);
        if (state->pending.count == 0)
            return TRIGON_OK;
        patch next = state->pending.items[--state->pending.count];
        shape = triangle_shape_of(next.corners[0], next.corners[1], next.corners[2]);
    }
}

trigon_status bounds_estimate(trigon_context *context, const mesh_bounds *bounds, const triangle_mesh *mesh,
                              double *vertices) {
    SCOPED_BY(estimator_free)
    estimator state = {.bounds = bounds, .sample_area = bounds->field ? 0 : INFINITY};
    for (uint32_t slot = 0; bounds->field && slot < mesh->triangles.count; slot++)
        if (triangle_is_inside(&mesh->triangles.items[slot]))
            state.sample_area += triangle_shape_at(mesh, slot).twice_area / (2 * FIELD_SAMPLES);
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        if (!triangle_is_inside(&mesh->triangles.items[slot]))
            continue;
        triangle_shape shape = triangle_shape_at(mesh, slot);
        if (bounds->limits_size)
            TRY(add_triangle(context, &state, shape));
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t edge = edge_of(slot, i), twin = mesh_twin(mesh, edge);
            if (mesh_is_constrained(mesh, edge) &&
                (edge < twin || !triangle_is_inside(mesh_face(mesh, twin))))
                state.vertices +=
                    floor(sqrt(shape.squares[i]) /
                          lesser(bounds->boundary_size,
                                 bounds_default_size(bounds, bounds_finer_region(bounds, mesh, edge))));
        }
    }
    *vertices = state.vertices;
    return TRIGON_OK;
}

trigon_status bounds_refuse_estimate(trigon_context *context, double vertices, size_t limit) {
    return CONTEXT_FAIL(
        context, TRIGON_TOO_LARGE,
        "these sizes call for about %.2g vertices, and the limit is %zu%s; ask for larger ones, or set "
        "`max_vertices`",
        vertices, limit, limit < TRIGON_MAX_ADDED_VERTICES ? " in this format" : "");
}
