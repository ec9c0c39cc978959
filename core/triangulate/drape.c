#include "core/triangulate/drape.h"
#include "core/arrangement/rings.h"
#include "core/mesh/surface.h"
#include "core/triangulate/creases.h"
#include "core/triangulate/curves.h"
#include "core/triangulate/overlaps.h"

/* The input, with the surface's other vertices after its points, and the creases after its segments. */
typedef struct wider_input {
    trigon_context *context;
    const trigon_mesh_input *input;
    const given_surface *surface;
    bool later_regions_cut;
    point_vector points;
    uint32_t *point_of;   /* for each vertex of the surface that is in use */
    index_vector ends;    /* of the segments */
    index_vector sources; /* for each segment, the input's, or TRIGON_NONE for a crease */
} wider_input;

static void wider_input_free(wider_input *wider) {
    VECTOR_FREE(&wider->points);
    trigon_memory_free(wider->point_of);
    VECTOR_FREE(&wider->ends);
    VECTOR_FREE(&wider->sources);
}

static trigon_status add_points(wider_input *wider) {
    const given_surface *surface = wider->surface;
    const triangle_mesh *mesh = &surface->area.mesh;
    TRY(VECTOR_APPEND(wider->context, &wider->points, wider->input->points, wider->input->point_count));
    TRY(ALLOCATE(wider->context, &wider->point_of, mesh->points.count));
    memset(wider->point_of, 0xFF, mesh->points.count * sizeof *wider->point_of);
    for (size_t i = 0; i < surface->origins.count; i++)
        if (surface->origins.items[i] < wider->input->point_count)
            wider->point_of[surface->area.vertex_of.items[i]] = surface->origins.items[i];
    for (size_t i = 0; i < surface->area.vertex_of.count; i++) {
        uint32_t vertex = surface->area.vertex_of.items[i];
        if (wider->point_of[vertex] != TRIGON_NONE)
            continue;
        wider->point_of[vertex] = (uint32_t)wider->points.count;
        TRY(VECTOR_PUSH(wider->context, &wider->points, mesh_point(mesh, vertex)));
    }
    return TRIGON_OK;
}

static trigon_status add_segment(wider_input *wider, uint32_t from, uint32_t to, uint32_t source) {
    TRY(VECTOR_PUSH(wider->context, &wider->ends, from));
    TRY(VECTOR_PUSH(wider->context, &wider->ends, to));
    return VECTOR_PUSH(wider->context, &wider->sources, source);
}

/* Breaklines are taken as the surface has cut them. Whole, they would pass an ulp beside their rounded
 * crossings, and cross the creases that end there. */
static trigon_status add_segments(wider_input *wider, const mesh_segment_vector *edges) {
    const mesh_segment_vector *cut = &wider->surface->area.subsegments;
    size_t next = 0, breakline = 0;
    for (size_t i = 0; i < edges->count && edges->items[i].source < wider->input->segment_count; i++) {
        mesh_segment edge = edges->items[i];
        if (!wider->surface->is_breakline[i]) {
            TRY(add_segment(wider, edge.from, edge.to, edge.source));
            continue;
        }
        for (; next < cut->count && cut->items[next].source == breakline; next++)
            TRY(add_segment(wider, wider->point_of[cut->items[next].from],
                            wider->point_of[cut->items[next].to], edge.source));
        breakline++;
    }
    /* The rest are on rings, which a later region may cover. */
    for (; wider->later_regions_cut && next < cut->count; next++)
        TRY(add_segment(wider, wider->point_of[cut->items[next].from], wider->point_of[cut->items[next].to],
                        TRIGON_NONE));
    return TRIGON_OK;
}

static trigon_status add_creases(wider_input *wider) {
    const triangle_mesh *mesh = &wider->surface->area.mesh;
    SCOPED index_vector creases = {0};
    TRY(creases_list(wider->context, mesh, wider->surface->field.heights.items, &creases));
    for (size_t i = 0; i < creases.count; i++)
        if (!mesh_is_constrained(mesh, creases.items[i]))
            TRY(add_segment(wider, wider->point_of[mesh_origin(mesh, creases.items[i])],
                            wider->point_of[mesh_target(mesh, creases.items[i])], TRIGON_NONE));
    return TRIGON_OK;
}

static uint32_t source_of(const wider_input *wider, mesh_segment edge) {
    size_t segments = wider->sources.count;
    return edge.source < segments ? wider->sources.items[edge.source]
                                  : (uint32_t)(edge.source - segments + wider->input->segment_count);
}

/* A vertex on a crease takes its height from that, since rounding may have put it in a steep triangle. */
static trigon_status set_heights(const wider_input *wider, const arrangement *area, height_field *field) {
    const given_surface *surface = wider->surface;
    const uint32_t *vertex_of = area->vertex_of.items;
    TRY(VECTOR_RESIZE(wider->context, &field->heights, area->mesh.points.count));
    double *heights = field->heights.items;
    for (size_t vertex = 0; vertex < field->heights.count; vertex++)
        heights[vertex] = NAN;
    for (size_t vertex = 0; vertex < surface->field.heights.count; vertex++)
        if (wider->point_of[vertex] != TRIGON_NONE)
            heights[vertex_of[wider->point_of[vertex]]] = surface->field.heights.items[vertex];
    for (size_t i = 0; i < area->subsegments.count; i++) {
        mesh_segment edge = area->edges.items[area->subsegments.items[i].source];
        uint32_t vertex = area->subsegments.items[i].to;
        if (source_of(wider, edge) == TRIGON_NONE && isnan(heights[vertex]))
            heights[vertex] = surface_height_on_edge(&area->mesh, heights, vertex_of[edge.from],
                                                     vertex_of[edge.to], mesh_point(&area->mesh, vertex));
    }
    return heights_interpolate(wider->context, &surface->area.mesh, surface->field.heights.items, &area->mesh,
                               heights);
}

/* Moves the surface's other vertices behind the rings' points, to where the crossings are. */
static trigon_status narrow_points(const wider_input *wider, arrangement *area) {
    uint32_t given = (uint32_t)wider->input->point_count, others = (uint32_t)wider->points.count - given;
    uint32_t on_rings = ring_table_of(&(arrangement_input){.regions = wider->input->regions}).point_count;
    SCOPED uint32_t *vertices = NULL;
    TRY(ALLOCATE(wider->context, &vertices, others));
    uint32_t *vertex_of = area->vertex_of.items + given;
    memcpy(vertices, vertex_of, others * sizeof *vertices);
    memmove(vertex_of, vertex_of + others, on_rings * sizeof *vertices);
    memcpy(vertex_of + on_rings, vertices, others * sizeof *vertices);
    for (uint32_t i = 0; i < others + on_rings; i++)
        area->points.items[given + i] = mesh_point(&area->mesh, vertex_of[i]);
    for (size_t i = 0; i < area->edges.count; i++) {
        uint32_t *ends[] = {&area->edges.items[i].from, &area->edges.items[i].to};
        for (int end = 0; end < 2; end++)
            if (*ends[end] >= given)
                *ends[end] = *ends[end] < given + others ? *ends[end] + on_rings : *ends[end] - others;
    }
    return TRIGON_OK;
}

/* Drops the creases from the edges, and gives the other edges the input's sources. */
static trigon_status narrow_edges(const wider_input *wider, arrangement *area) {
    SCOPED uint32_t *numbers = NULL;
    SCOPED mesh_segment_vector creases = {0};
    TRY(ALLOCATE(wider->context, &numbers, area->edges.count));
    uint32_t kept = 0;
    for (size_t i = 0; i < area->edges.count; i++) {
        mesh_segment edge = area->edges.items[i];
        edge.source = source_of(wider, edge);
        numbers[i] = edge.source == TRIGON_NONE ? TRIGON_NONE : kept;
        if (edge.source != TRIGON_NONE)
            area->edges.items[kept++] = edge;
    }
    area->edges.count = kept;
    kept = 0;
    for (size_t i = 0; i < area->subsegments.count; i++) {
        mesh_segment subsegment = area->subsegments.items[i];
        subsegment.source = numbers[subsegment.source];
        if (subsegment.source == TRIGON_NONE)
            TRY(VECTOR_PUSH(wider->context, &creases, subsegment));
        else
            area->subsegments.items[kept++] = subsegment;
    }
    area->subsegments.count = kept;
    return VECTOR_APPEND(wider->context, &area->subsegments, creases.items, creases.count);
}

/* A ring cannot be taken as the surface has cut it, so it is welded to the rounded crossings instead. */
static double weld_distance(const wider_input *wider, const mesh_segment_vector *edges) {
    const given_surface *surface = wider->surface;
    bool has_crossings = surface->area.vertex_of.count > surface->origins.count, has_ring = false;
    for (size_t i = 0; i < edges->count; i++)
        has_ring |= surface->is_breakline[i] && edges->items[i].source >= wider->input->segment_count;
    if (!has_crossings || !has_ring)
        return surface->shaping->snap;
    const triangle_mesh *mesh = &surface->area.mesh;
    return greater(surface->shaping->snap,
                   0x1p-50 * box_magnitude(box_of_points(mesh->points.items, mesh->points.count)));
}

trigon_status drape(trigon_context *context, const trigon_mesh_input *input, const given_surface *surface,
                    arrangement *area, height_field *field) {
    SCOPED_BY(wider_input_free) wider_input wider = {.context = context, .input = input, .surface = surface};
    wider.later_regions_cut = surface->shaping->design && surface->shaping->design->later_regions_cut;
    TRY(add_points(&wider));
    TRY(add_segments(&wider, &area->edges));
    TRY(add_creases(&wider));
    arrangement_input geometry = {input->regions,
                                  wider.points.items,
                                  wider.points.count,
                                  wider.ends.items,
                                  .segment_count = wider.sources.count,
                                  .weld = weld_distance(&wider, &area->edges),
                                  .highest_label = wider.later_regions_cut};
    TRY(arrangement_build(context, area, &geometry, &(trigon_warnings){0}));
    if (wider.later_regions_cut)
        TRY(overlaps_drop_covered(context, &geometry, area));
    trigon_mesh_input counts = {.point_count = geometry.point_count, .segment_count = geometry.segment_count};
    TRY(curves_place_crossings(context, &counts, surface->rings, area));
    TRY(set_heights(&wider, area, field));
    TRY(narrow_points(&wider, area));
    return narrow_edges(&wider, area);
}
