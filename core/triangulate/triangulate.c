/* The steps from an input to a mesh, in order. */
#include "core/arrangement/near_miss.h"
#include "core/base/warnings.h"
#include "core/triangulate/arcs.h"
#include "core/triangulate/contents.h"
#include "core/triangulate/curves.h"
#include "core/triangulate/given_surface.h"
#include "core/triangulate/overlaps.h"
#include "core/triangulate/quality.h"
#include "core/triangulate/refine.h"
#include "core/triangulate/result.h"
#include "core/triangulate/shaping.h"
#include "core/triangulate/short_edges.h"
#include "core/triangulate/smooth.h"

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
    return mesh_builder_start(context, builder);
}

static trigon_status improve(trigon_context *context, const trigon_mesh_options *options,
                             mesh_builder *builder, height_field *field, trigon_triangulation *result) {
    TRY(mesh_builder_find_room(context, builder, options, result->vertex_count - builder->thinned));
    trigon_point shortfall;
    TRY(heights_keep_surface(context, &builder->area.mesh, field));
    builder->smoothing = options->smoothing;
    TRY(refine(context, builder, &shortfall));
    result->quality.complete = isnan(shortfall.x);
    TRY(smooth(context, builder, builder->smoothing, result->quality.complete));
    result->quality.exempt = quality_count_exempt(&builder->area.mesh, &builder->bounds);
    if (!result->quality.complete)
        warnings_add(&result->warnings, builder->room ? TRIGON_UNREFINABLE : TRIGON_VERTEX_LIMIT, TRIGON_NONE,
                     shortfall);
    return heights_finish(context, builder, field);
}

static trigon_status triangulate(trigon_context *context, trigon_mesh_input input,
                                 const trigon_mesh_options *options, const trigon_mesh_shaping *shaping,
                                 trigon_triangulation *result, trigon_mesh_contents *contents) {
    const trigon_mesh_design *design = shaping->design ? shaping->design : &(trigon_mesh_design){0};
    SCOPED_BY(mesh_builder_free)
    mesh_builder builder = {.conforming = shaping->conforming, .capacity = design->vertex_capacity};
    SCOPED_BY(size_surface_free) size_surface sizes = {0};
    SCOPED point_vector closed = {0};
    SCOPED_BY(straight_rings_free) straight_rings rings = {0};
    SCOPED_BY(heights_free) height_field field = {0};
    SCOPED_BY(given_surface_free)
    given_surface surface = {.shaping = shaping, .rings = &rings, .warnings = &result->warnings};
    SCOPED uint32_t *numbers = NULL;
    TRY(bounds_from_options(context, options, &builder.bounds));
    TRY(shaping_check(context, shaping));
    TRY(bounds_add_design(context, design, input.regions.region_count, &sizes, &builder.bounds));
    if (builder.bounds.limits_angle)
        TRY(short_edges_close(context, &input.regions, &closed,
                              shaping->snap > 0 ? NULL : &result->warnings));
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
                                  .weld = shaping->snap,
                                  .highest_label = design->later_regions_cut,
                                  .warns_hidden = true};
    TRY(arrangement_build(context, &builder.area, &geometry, &result->warnings));
    /* A covered edge counts here, since its crossings stay in the mesh. */
    if (shaping->snap == 0)
        TRY(near_misses_report(context, &builder.area, &geometry, &result->warnings));
    if (design->later_regions_cut)
        TRY(overlaps_drop_covered(context, &geometry, &builder.area));
    TRY(curves_place_crossings(context, &input, &rings, &builder.area));
    TRY(heights_start(context, &input, &builder.area, &field));
    TRY(given_surface_start(context, &input, &builder.area, &field, &surface));
    TRY(result_number_vertices(context, &input, &rings.kept, &builder.area, &numbers, result));
    TRY(shaping_apply(context, &input, shaping, field.heights.items, &builder));
    bool has_triangles = builder.area.mesh.triangles.count > 0;
    bool refines = has_triangles && (builder.bounds.limits_angle || builder.bounds.limits_size ||
                                     options->boundary_size > 0 || builder.conforming);
    TRY(start_builder(context, &input, refines, &builder));
    if (refines)
        TRY(curves_survey(context, &input, &rings, &builder));
    result->quality.complete = true;
    if (refines)
        TRY(improve(context, options, &builder, &field, result));
    TRY(curves_report(context, &input, &rings, &builder, shaping->snap, &result->warnings));
    if (!has_triangles && input.regions.region_count == 0)
        warnings_add(&result->warnings, TRIGON_COLLINEAR, TRIGON_NONE, (trigon_point){NAN, NAN});
    TRY(given_surface_report(context, &input, &builder, &field, &surface));
    TRY(quality_measure(context, &builder.area.mesh, false, &result->quality));
    result_source source = {&input, &builder, numbers, field.heights.items, rings.sides.items};
    TRY(result_write(context, &source, result));
    if (design->shared)
        TRY(overlaps_list_shared(context, &source, result, design->shared));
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
