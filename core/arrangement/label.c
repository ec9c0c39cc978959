/* The faces between constrained edges are visited depth first, from outside the hull. Crossing a constrained
 * edge toggles the inside state of each ring that lies on it, and crossing back restores it. No coordinate is
 * looked at. */
#include "core/arrangement/label.h"

#include <math.h>

typedef struct polygon_state {
    uint32_t odd_holes;
    bool odd_shell, has_area, told_outside, told_overlap;
} polygon_state;

typedef struct region_state {
    uint32_t polygons_entered;
    bool told_overlap, has_triangles;
} region_state;

typedef struct labeller {
    trigon_context *context;
    arrangement *result;
    const ring_table *rings;
    const subsegment_map *map;
    trigon_warnings *warnings;
    bool *odd_rings;
    polygon_state *polygons;
    region_state *regions;
    uint64_t *entered, *entered_words; /* a bit for each region that holds the face, and for each such word */
    index_vector constrained_edges;
} labeller;

/* Marks a stacked edge that the search is to cross on its way back out of a face. */
#define WAY_BACK 0x80000000U

static void labeller_free(labeller *state) {
    trigon_memory_free(state->odd_rings);
    trigon_memory_free(state->polygons);
    trigon_memory_free(state->regions);
    trigon_memory_free(state->entered);
    trigon_memory_free(state->entered_words);
    VECTOR_FREE(&state->constrained_edges);
}

static bool polygon_holds_face(const polygon_state *polygon) {
    return (polygon->odd_holes & 1) != polygon->odd_shell;
}

static void toggle_ring(labeller *state, uint32_t ring) {
    uint32_t number = ring_table_polygon(state->rings, ring),
             region = ring_table_region(state->rings, number);
    polygon_state *polygon = &state->polygons[number];
    state->odd_rings[ring] = !state->odd_rings[ring];
    if (ring == ring_table_shell(state->rings, number))
        polygon->odd_shell = state->odd_rings[ring];
    else
        polygon->odd_holes += state->odd_rings[ring] ? 1 : UINT32_MAX;
    state->regions[region].polygons_entered += polygon_holds_face(polygon) ? 1 : UINT32_MAX;
    uint64_t *word = &state->entered[region / 64], bit = (uint64_t)1 << region % 64;
    *word = state->regions[region].polygons_entered ? *word | bit : *word & ~bit;
    uint64_t *summary = &state->entered_words[region / 4096], word_bit = (uint64_t)1 << region / 64 % 64;
    *summary = *word ? *summary | word_bit : *summary & ~word_bit;
}

static uint32_t lowest_region(const labeller *state) {
    for (uint32_t group = 0; group <= state->rings->input->regions.region_count / 4096; group++)
        if (state->entered_words[group]) {
            uint32_t word = group * 64 + (uint32_t)__builtin_ctzll(state->entered_words[group]);
            return state->rings->input->first_region + word * 64 +
                   (uint32_t)__builtin_ctzll(state->entered[word]);
        }
    return TRIGON_NONE;
}

static uint32_t highest_region(const labeller *state) {
    for (uint32_t group = (uint32_t)state->rings->input->regions.region_count / 4096 + 1; group-- > 0;)
        if (state->entered_words[group]) {
            uint32_t word = group * 64 + 63 - (uint32_t)__builtin_clzll(state->entered_words[group]);
            return state->rings->input->first_region + word * 64 + 63 -
                   (uint32_t)__builtin_clzll(state->entered[word]);
        }
    return TRIGON_NONE;
}

static void warn_once(labeller *state, bool *told, trigon_warning_kind kind, uint32_t polygon,
                      trigon_point at) {
    if (!*told)
        ring_table_warn(state->rings, state->warnings, kind, polygon, at);
    *told = true;
}

/* Notes what the face just entered shows about a ring's polygon. */
static void inspect(labeller *state, uint32_t ring, trigon_point at) {
    uint32_t number = ring_table_polygon(state->rings, ring);
    polygon_state *polygon = &state->polygons[number];
    region_state *region = &state->regions[ring_table_region(state->rings, number)];
    polygon->has_area |= polygon_holds_face(polygon);
    if (polygon->odd_holes > 0 && !polygon->odd_shell)
        warn_once(state, &polygon->told_outside, TRIGON_HOLE_OUTSIDE_SHELL, number, at);
    if (polygon->odd_holes > 1)
        warn_once(state, &polygon->told_overlap, TRIGON_OVERLAPPING_HOLES, number, at);
    if (region->polygons_entered > 1 && isnan(state->result->overlap.x))
        state->result->overlap = at;
    if (region->polygons_entered > 1)
        warn_once(state, &region->told_overlap, TRIGON_OVERLAPPING_PARTS, number, at);
}

static trigon_status cross_constrained_edge(labeller *state, uint32_t edge, bool entering) {
    const triangle_mesh *mesh = &state->result->mesh;
    uint32_t from = mesh_origin(mesh, edge),
             first = subsegment_map_find(state->map, from, mesh_target(mesh, edge));
    for (uint32_t subsegment = first; subsegment != TRIGON_NONE; subsegment = state->map->next[subsegment]) {
        uint32_t ring = ring_table_ring(state->rings, state->result, subsegment);
        TRY(context_spend(state->context, 4));
        if (ring != TRIGON_NONE)
            toggle_ring(state, ring);
    }
    for (uint32_t subsegment = first; entering && subsegment != TRIGON_NONE;
         subsegment = state->map->next[subsegment]) {
        uint32_t ring = ring_table_ring(state->rings, state->result, subsegment);
        if (ring != TRIGON_NONE)
            inspect(state, ring, mesh_point(mesh, from));
    }
    return TRIGON_OK;
}

/* Labels the face round a triangle, and stacks its constrained edges that lead to faces not yet seen. */
static trigon_status flood_face(labeller *state, uint32_t start) {
    mesh_triangle *triangles = state->result->mesh.triangles.items;
    uint32_t label = state->rings->input->highest_label ? highest_region(state) : lowest_region(state);
    uint32_t *stack = state->result->scratch.items;
    if (label != TRIGON_NONE)
        state->regions[label - state->rings->input->first_region].has_triangles = true;
    stack[0] = start;
    triangles[start].mark = 1;
    for (size_t depth = 1; depth > 0;) {
        mesh_triangle *triangle = &triangles[stack[--depth]];
        triangle->label = label;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t twin = triangle->twins[i] & ~EDGE_FLAGS;
            if (triangles[edge_triangle(twin)].mark)
                continue;
            if (triangle->twins[i] & EDGE_CONSTRAINED) {
                TRY(VECTOR_PUSH(state->context, &state->constrained_edges, twin));
            } else {
                triangles[edge_triangle(twin)].mark = 1;
                stack[depth++] = edge_triangle(twin);
            }
        }
    }
    return TRIGON_OK;
}

static trigon_status visit_faces(labeller *state, uint32_t ghost) {
    TRY(flood_face(state, ghost));
    while (state->constrained_edges.count > 0) {
        uint32_t edge = state->constrained_edges.items[--state->constrained_edges.count];
        if (edge & WAY_BACK) {
            TRY(cross_constrained_edge(state, edge & ~WAY_BACK, false));
        } else if (!mesh_face(&state->result->mesh, edge)->mark) {
            state->constrained_edges.items[state->constrained_edges.count++] = edge | WAY_BACK;
            TRY(cross_constrained_edge(state, edge, true));
            TRY(flood_face(state, edge_triangle(edge)));
        }
    }
    return TRIGON_OK;
}

/* With one ring, the label changes exactly at the edges that have EDGE_ODD. Returns whether any triangle is
 * inside. */
static bool flood_by_parity(arrangement *result, uint32_t ghost, uint32_t region) {
    mesh_triangle *triangles = result->mesh.triangles.items;
    uint32_t *stack = result->scratch.items, change = region ^ TRIGON_NONE, seen = 0;
    stack[0] = ghost;
    triangles[ghost].mark = 1;
    for (size_t depth = 1; depth > 0;) {
        const mesh_triangle *triangle = &triangles[stack[--depth]];
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t link = triangle->twins[i], slot = edge_triangle(link & ~EDGE_FLAGS);
            seen |= link;
            triangles[slot].label = triangle->label ^ (link & EDGE_ODD ? change : 0);
            stack[depth] = slot;
            depth += !triangles[slot].mark;
            triangles[slot].mark = 1;
        }
    }
    return seen & EDGE_ODD;
}

static void warn_of_no_area(const arrangement *result, const ring_table *rings, uint32_t polygon,
                            trigon_warnings *warnings) {
    uint32_t start = ring_table_start(rings, ring_table_shell(rings, polygon));
    bool empty = start == ring_table_start(rings, ring_table_shell(rings, polygon + 1));
    ring_table_warn(rings, warnings, TRIGON_NO_AREA, polygon,
                    empty ? (trigon_point){NAN, NAN} : result->points.items[start]);
}

static void warn_of_hidden(labeller *state) {
    const ring_table *rings = state->rings;
    for (uint32_t polygon = 0, told = TRIGON_NONE; polygon < rings->polygon_count; polygon++) {
        uint32_t region = ring_table_region(rings, polygon);
        if (region == told || state->regions[region].has_triangles || !state->polygons[polygon].has_area)
            continue;
        ring_table_warn(
            rings, state->warnings, TRIGON_HIDDEN_REGION, polygon,
            state->result->points.items[ring_table_start(rings, ring_table_shell(rings, polygon))]);
        told = region;
    }
}

/* Every mark is 0 in a mesh just built. */
static uint32_t find_ghost(const triangle_mesh *mesh) {
    for (uint32_t slot = (uint32_t)mesh->triangles.count; slot-- > 0;)
        if (!triangle_is_real(&mesh->triangles.items[slot]) &&
            !triangle_is_free(&mesh->triangles.items[slot]))
            return slot;
    return TRIGON_NONE;
}

trigon_status label_triangles(trigon_context *context, arrangement *result, const ring_table *rings,
                              const subsegment_map *map, trigon_warnings *warnings) {
    uint32_t ghost = find_ghost(&result->mesh);
    size_t region_count = rings->input->regions.region_count;
    TRY(VECTOR_RESERVE(context, &result->scratch, result->mesh.triangles.count + 1));
    TRY(context_spend(context, result->mesh.triangles.count));
    if (rings->ring_count <= 1) {
        uint32_t filled = rings->ring_count ? ring_table_polygon(rings, 0) : TRIGON_NONE;
        if (filled == TRIGON_NONE || ghost == TRIGON_NONE ||
            !flood_by_parity(result, ghost, rings->input->first_region + ring_table_region(rings, filled)))
            filled = TRIGON_NONE;
        for (uint32_t polygon = 0; polygon < rings->polygon_count; polygon++)
            if (polygon != filled)
                warn_of_no_area(result, rings, polygon, warnings);
        return TRIGON_OK;
    }
    SCOPED_BY(labeller_free)
    labeller state = {.context = context, .result = result, .rings = rings, .map = map, .warnings = warnings};
    TRY(ALLOCATE_ZEROED(context, &state.odd_rings, rings->ring_count));
    TRY(ALLOCATE_ZEROED(context, &state.polygons, rings->polygon_count));
    TRY(ALLOCATE_ZEROED(context, &state.regions, region_count));
    TRY(ALLOCATE_ZEROED(context, &state.entered, region_count / 64 + 1));
    TRY(ALLOCATE_ZEROED(context, &state.entered_words, region_count / 4096 + 1));
    if (ghost != TRIGON_NONE)
        TRY(visit_faces(&state, ghost));
    for (uint32_t polygon = 0; polygon < rings->polygon_count; polygon++)
        if (!state.polygons[polygon].has_area)
            warn_of_no_area(result, rings, polygon, warnings);
    if (rings->input->warns_hidden)
        warn_of_hidden(&state);
    return TRIGON_OK;
}
