/* The steps from an input to a mesh, in order. */
#include "core/arrangement/near_miss.h"
#include "core/base/warnings.h"
#include "core/triangulate/arcs.h"
#include "core/triangulate/contents.h"
#include "core/triangulate/heights.h"
#include "core/triangulate/quality.h"
#include "core/triangulate/refine.h"
#include "core/triangulate/result.h"
#include "core/triangulate/shaping.h"
#include "core/triangulate/smooth.h"

static void builder_free(mesh_builder *builder) {
    arrangement_free(&builder->area);
    subsegment_map_free(&builder->map);
    trigon_memory_free(builder->second_vertex);
    VECTOR_FREE(&builder->added);
}

/* With no regions the hull is the area. Refinement needs its edges constrained. */
static trigon_status take_hull(trigon_context *context, arrangement *area, bool constrained) {
    triangle_mesh *mesh = &area->mesh;
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        mesh_triangle *triangle = &mesh->triangles.items[slot];
        if (triangle_is_real(triangle)) {
            triangle->label = 0;
            continue;
        }
        for (uint32_t i = 0; constrained && i < 3; i++) {
            uint32_t edge = edge_of(slot, i), from = mesh_origin(mesh, edge), to = mesh_target(mesh, edge);
            if ((from | to) == MESH_GHOST || mesh_is_constrained(mesh, edge))
                continue;
            mesh_join(mesh, edge, mesh_link(mesh, edge) | EDGE_CONSTRAINED);
            TRY(VECTOR_PUSH(context, &area->subsegments, (mesh_segment){to, from, TRIGON_NONE}));
        }
    }
    return TRIGON_OK;
}

static trigon_status start_builder(trigon_context *context, const trigon_mesh_input *input, bool refines,
                                   mesh_builder *builder) {
    if (input->regions.region_count == 0 && !builder->is_peeled)
        TRY(take_hull(context, &builder->area, refines));
    const mesh_segment_vector *subsegments = &builder->area.subsegments;
    TRY(subsegment_map_build(context, subsegments, &builder->map));
    TRY(ALLOCATE(context, &builder->second_vertex, subsegments->count));
    for (size_t i = 0; i < subsegments->count; i++)
        builder->second_vertex[i] = subsegments->items[i].to;
    builder->given_vertices = (uint32_t)builder->area.mesh.points.count;
    return TRIGON_OK;
}

static trigon_status improve(trigon_context *context, const trigon_mesh_options *options,
                             mesh_builder *builder, height_field *field, trigon_triangulation *result) {
    size_t present = result->vertex_count - builder->thinned;
    size_t allowed = options->max_vertices > present ? options->max_vertices - present : 0;
    bool is_capped = options->max_vertices > 0 && allowed <= TRIGON_MAX_ADDED_VERTICES;
    double estimate = 0;
    if (!is_capped && (builder->bounds.limits_size || options->boundary_size > 0))
        TRY(bounds_estimate(context, &builder->bounds, &builder->area.mesh, &estimate));
    if (estimate > TRIGON_MAX_ADDED_VERTICES)
        return bounds_refuse_estimate(context, estimate);
    builder->room = is_capped ? allowed : TRIGON_MAX_ADDED_VERTICES;
    result->quality.exempt = quality_count_exempt(&builder->area.mesh, &builder->bounds);
    trigon_point shortfall;
    TRY(heights_keep_surface(context, &builder->area.mesh, field));
    builder->smoothing = options->smoothing;
    TRY(refine(context, builder, &shortfall));
    result->quality.complete = isnan(shortfall.x);
    TRY(smooth(context, builder, builder->smoothing, result->quality.complete));
    if (!result->quality.complete)
        warnings_add(&result->warnings, builder->room ? TRIGON_UNREFINABLE : TRIGON_VERTEX_LIMIT, TRIGON_NONE,
                     shortfall);
    return heights_finish(context, builder, field);
}

static trigon_status triangulate(trigon_context *context, trigon_mesh_input input,
                                 const trigon_mesh_options *options, const trigon_mesh_shaping *shaping,
                                 trigon_triangulation *result, trigon_mesh_contents *contents) {
    SCOPED_BY(builder_free) mesh_builder builder = {.conforming = shaping->conforming};
    SCOPED_BY(straight_rings_free) straight_rings rings = {0};
    SCOPED_BY(heights_free) height_field field = {0};
    SCOPED uint32_t *numbers = NULL;
    TRY(bounds_from_options(context, options, &builder.bounds));
    TRY(shaping_check(context, shaping));
    if (input.bulges && input.regions.region_count > 0) {
        TRY(arcs_straighten(context, &input, &builder.bounds, options->arc_tolerance, &rings));
        input.regions = rings.regions;
        input.ring_heights = rings.heights.items;
    }
    arrangement_input geometry = {input.regions,
                                  input.points,
                                  input.point_count,
                                  input.segments,
                                  .segment_count = input.segment_count,
                                  .weld = shaping->snap};
    TRY(arrangement_build(context, &builder.area, &geometry, &result->warnings));
    if (shaping->snap == 0)
        TRY(near_misses_report(context, &builder.area, &geometry, &result->warnings));
    TRY(heights_start(context, &input, &builder.area, &field));
    TRY(result_number_vertices(context, &input, &rings.kept, &builder.area, &numbers, result));
    TRY(shaping_apply(context, &input, shaping, field.heights.items, &builder));
    bool has_triangles = builder.area.mesh.triangles.count > 0;
    bool refines = has_triangles && (builder.bounds.limits_angle || builder.bounds.limits_size ||
                                     options->boundary_size > 0 || builder.conforming);
    TRY(start_builder(context, &input, refines, &builder));
    result->quality.complete = true;
    if (refines)
        TRY(improve(context, options, &builder, &field, result));
    if (!has_triangles && input.regions.region_count == 0)
        warnings_add(&result->warnings, TRIGON_COLLINEAR, TRIGON_NONE, (trigon_point){NAN, NAN});
    TRY(quality_measure(context, &builder.area.mesh, &result->quality));
    result_source source = {&input, &builder, numbers, field.heights.items, rings.sides.items};
    TRY(result_write(context, &source, result));
    return contents ? contents_write(context, &source, result, contents) : TRIGON_OK;
}

trigon_status trigon_mesh_plan_shaped(trigon_context *context, const trigon_mesh_input *input,
                                      const trigon_mesh_options *options, const trigon_mesh_shaping *shaping,
                                      trigon_triangulation *result, trigon_mesh_contents *contents) {
    *result = (trigon_triangulation){0};
    if (contents)
        *contents = (trigon_mesh_contents){0};
    trigon_status status = triangulate(context, *input, options, shaping, result, contents);
    if (status != TRIGON_OK)
        trigon_triangulation_free(result);
    if (status != TRIGON_OK && contents)
        trigon_mesh_contents_free(contents);
    return status;
}

trigon_status trigon_triangulate(trigon_context *context, const trigon_mesh_input *input,
                                 const trigon_mesh_options *options, trigon_triangulation *result) {
    return trigon_mesh_plan(context, input, options, result, NULL);
}

trigon_status trigon_mesh_plan(trigon_context *context, const trigon_mesh_input *input,
                               const trigon_mesh_options *options, trigon_triangulation *result,
                               trigon_mesh_contents *contents) {
    return trigon_mesh_plan_shaped(context, input, options, &(trigon_mesh_shaping){0}, result, contents);
}
