#include "core/arrangement/arrangement.h"
#include "core/arrangement/label.h"
#include "core/arrangement/noding.h"
#include "core/arrangement/self_intersections.h"
#include "core/arrangement/subsegments.h"
#include "core/arrangement/weld.h"
#include "core/base/assert.h"
#include "core/exact/coordinates.h"

enum {
    /* The work that arrangement_attempt allows. */
    ATTEMPT_STEPS = 4000000,
    ATTEMPT_STEPS_A_POINT = 400
};

static trigon_status gather_points(trigon_context *context, arrangement *result, const ring_table *rings) {
    const arrangement_input *input = rings->input;
    TRY(coordinates_check(context, input->points, input->point_count));
    if (coordinates_check_regions(context, &input->regions) != TRIGON_OK) {
        context->error.region += input->first_region;
        return TRIGON_BAD_COORDINATE;
    }
    TRY(mesh_check_size(context, input->point_count + rings->point_count));
    TRY(VECTOR_RESIZE(context, &result->points, input->point_count + rings->point_count));
    for (size_t i = 0; i < input->point_count; i++)
        result->points.items[i] = point_flush(input->points[i]);
    for (size_t i = 0; i < rings->point_count; i++)
        result->points.items[input->point_count + i] =
            point_flush(input->regions.points[rings->first_point + i]);
    return TRIGON_OK;
}

/* There is room for it. */
static void add_edge(arrangement *result, uint32_t from, uint32_t to, size_t source) {
    ASSERT(result->edges.count < result->edges.capacity);
    if (!point_equal(result->points.items[from], result->points.items[to]))
        result->edges.items[result->edges.count++] = (mesh_segment){from, to, (uint32_t)source};
}

static trigon_status gather_segments(trigon_context *context, arrangement *result,
                                     const arrangement_input *input) {
    for (size_t i = 0; i < input->segment_count; i++) {
        uint32_t from = input->segments[2 * i], to = input->segments[2 * i + 1];
        if (from >= input->point_count || to >= input->point_count)
            return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT,
                                "segment %zu refers to point %u, but there are %zu points", i,
                                from > to ? from : to, input->point_count);
        add_edge(result, from, to, i);
    }
    return TRIGON_OK;
}

static void gather_rings(arrangement *result, const ring_table *rings, trigon_warnings *warnings) {
    for (uint32_t ring = 0; ring < rings->ring_count; ring++) {
        uint32_t start = ring_table_start(rings, ring), end = ring_table_start(rings, ring + 1);
        size_t before = result->edges.count;
        for (uint32_t point = start; point < end; point++)
            add_edge(result, point, point + 1 < end ? point + 1 : start, rings->input->segment_count + ring);
        if (result->edges.count - before < 3)
            ring_table_warn(rings, warnings, TRIGON_SHORT_RING, ring_table_polygon(rings, ring),
                            start < end ? result->points.items[start] : (trigon_point){NAN, NAN});
    }
}

/* Subsegments are out of order only where edges were cut. */
static trigon_status sort_subsegments(trigon_context *context, arrangement *result) {
    mesh_segment_vector *subsegments = &result->subsegments;
    size_t in_order = 1;
    while (in_order < subsegments->count &&
           subsegments->items[in_order - 1].source < subsegments->items[in_order].source)
        in_order++;
    if (in_order >= subsegments->count)
        return TRIGON_OK;
    SCOPED uint32_t *starts = NULL;
    SCOPED mesh_segment *unsorted = NULL;
    TRY(ALLOCATE_ZEROED(context, &starts, result->edges.count + 1));
    TRY(ALLOCATE(context, &unsorted, subsegments->count));
    for (size_t i = 0; i < subsegments->count; i++) {
        unsorted[i] = subsegments->items[i];
        starts[unsorted[i].source + 1]++;
    }
    for (size_t edge = 0; edge < result->edges.count; edge++)
        starts[edge + 1] += starts[edge];
    for (size_t i = 0; i < subsegments->count; i++)
        subsegments->items[starts[unsorted[i].source]++] = unsorted[i];
    for (size_t edge = 0, start = 0; edge < result->edges.count; start = starts[edge++]) {
        mesh_segment whole = result->edges.items[edge];
        if (starts[edge] - start > 1)
            TRY(subsegments_order(context, result->mesh.points.items, result->points.items[whole.from],
                                  result->points.items[whole.to], subsegments->items + start,
                                  starts[edge] - start));
    }
    return TRIGON_OK;
}

trigon_status arrangement_build(trigon_context *context, arrangement *result, const arrangement_input *input,
                                trigon_warnings *warnings) {
    ring_table rings = ring_table_of(input);
    result->crossing = result->overlap = (trigon_point){NAN, NAN};
    if (input->segment_count > 3 * (size_t)MESH_MAX_VERTICES)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "a mesh may have at most %u segments",
                            3 * MESH_MAX_VERTICES);
    TRY(gather_points(context, result, &rings));
    SCOPED index_vector stayed = {0};
    if (input->weld > 0)
        TRY(weld_points(context, &result->points, input->weld, &stayed));
    result->edges.count = 0;
    TRY(VECTOR_RESERVE(context, &result->edges, input->segment_count + rings.point_count));
    TRY(gather_segments(context, result, input));
    noding_options options = {input->point_count, (uint32_t)result->edges.count,
                              input->snap_at_once ? 0 : NODING_ROUNDS, input->weld, &stayed};
    gather_rings(result, &rings, warnings);
    bool overlapped = false;
    size_t warned = warnings->count;
    trigon_status status = noding_run(context, result, options, &overlapped);
    if (status == TRIGON_TOO_LARGE && input->regions.region_count == 1)
        context->error.region = input->first_region;
    TRY(status);
    TRY(sort_subsegments(context, result));
    SCOPED_BY(subsegment_map_free) subsegment_map map = {0};
    if (rings.ring_count > (overlapped ? 0 : 1))
        TRY(subsegment_map_build(context, &result->subsegments, &map));
    TRY(self_intersections_report(context, result, &rings, overlapped ? &map : NULL, warnings));
    TRY(label_triangles(context, result, &rings, &map, warnings));
    /* A crossing that was rounded onto a vertex looks like rings that only touch. */
    if (result->snap_error > 0 && warnings->count == warned && input->regions.region_count == 1 &&
        input->segment_count == 0)
        ring_table_warn(&rings, warnings, TRIGON_SELF_INTERSECTION, 0,
                        result->points.items[input->point_count + rings.point_count]);
    return TRIGON_OK;
}

static trigon_status build_polygons(trigon_context *context, arrangement *result,
                                    const trigon_regions *regions, uint32_t region, const uint32_t range[2],
                                    trigon_warnings *warnings) {
    arrangement_input input = {.regions = *regions, .first_region = region};
    input.regions.region_starts = range;
    input.regions.region_count = 1;
    trigon_status status = arrangement_build(context, result, &input, warnings);
    if (status == TRIGON_BAD_COORDINATE)
        context->error.ring +=
            regions->polygon_starts[range[0]] - regions->polygon_starts[regions->region_starts[region]];
    return status;
}

trigon_status arrangement_build_polygon(trigon_context *context, arrangement *result,
                                        const trigon_regions *regions, uint32_t region, uint32_t polygon,
                                        trigon_warnings *warnings) {
    return build_polygons(context, result, regions, region, (const uint32_t[]){polygon, polygon + 1},
                          warnings);
}

trigon_status arrangement_build_region(trigon_context *context, arrangement *result,
                                       const trigon_regions *regions, uint32_t region,
                                       trigon_warnings *warnings) {
    return build_polygons(context, result, regions, region, regions->region_starts + region, warnings);
}

typedef struct {
    arrangement *result;
    arrangement_input input;
    trigon_warnings *warnings;
} attempt;

static trigon_status run_attempt(trigon_context *context, void *data, size_t index) {
    (void)index;
    const attempt *job = data;
    return arrangement_build(context, job->result, &job->input, job->warnings);
}

trigon_status arrangement_attempt(trigon_context *context, arrangement *result,
                                  const trigon_regions *polygons, uint32_t region, trigon_warnings *warnings,
                                  bool *finished) {
    attempt job = {result, {.regions = *polygons, .first_region = region}, warnings};
    ring_table rings = ring_table_of(&job.input);
    uint64_t size = (uint64_t)rings.point_count + rings.ring_count;
    return context_attempt(context, ATTEMPT_STEPS + ATTEMPT_STEPS_A_POINT * size, run_attempt, &job,
                           finished);
}

void arrangement_free(arrangement *result) {
    mesh_free(&result->mesh);
    VECTOR_FREE(&result->points);
    VECTOR_FREE(&result->vertex_of);
    VECTOR_FREE(&result->edges);
    VECTOR_FREE(&result->subsegments);
    VECTOR_FREE(&result->blocked);
    VECTOR_FREE(&result->scratch);
}
