#include "api/formats/survey/surface.h"
#include "api/base/error.h"
#include "core/triangulate/faces.h"

/* Covers a breakline and its points that were each rounded to three decimals. */
#define BREAKLINE_REACH 0.002

void surface_free(surface *source) {
    survey_free(&source->nodes);
    survey_free(&source->vertices);
    VECTOR_FREE(&source->corners);
    VECTOR_FREE(&source->marked);
    VECTOR_FREE(&source->lines);
}

static trigon_status copy_point(trigon_context *context, const survey *from, size_t point, survey *to) {
    return survey_add_point(context, to, from->points.items[point], from->heights.items[point], NULL);
}

/* A point that is no face's corner would divide the face that it lies in. */
static trigon_status keep_corners(trigon_context *context, surface *source, survey *found) {
    const trigon_point *at = source->nodes.points.items;
    uint32_t *corners = source->corners.items;
    SCOPED uint32_t *numbers = NULL;
    TRY(ALLOCATE_ZEROED(context, &numbers, source->nodes.points.count));
    for (size_t corner = 0; corner < source->corners.count; corner++)
        numbers[corners[corner]] = 1;
    for (size_t node = 0; node < source->nodes.points.count; node++)
        if (numbers[node]) {
            numbers[node] = (uint32_t)found->points.count;
            TRY(survey_add_point(context, found, at[node], source->nodes.heights.items[node], NULL));
        }
    for (size_t corner = 0; corner < source->corners.count; corner++)
        corners[corner] = numbers[corners[corner]];
    return TRIGON_OK;
}

static trigon_status add_area(trigon_context *context, const face_constraints *edges, survey *found) {
    geometry_set *set = &found->set;
    for (size_t polygon = 0, ring = 0, place = 0; polygon + 1 < edges->polygon_starts.count; polygon++) {
        for (; ring < edges->polygon_starts.items[polygon + 1]; ring++) {
            for (; place < edges->ring_starts.items[ring + 1]; place++) {
                uint32_t point = edges->ring_points.items[place];
                TRY(geometry_add_vertex(context, set, &set->rings, found->points.items[point],
                                        found->heights.items[point]));
            }
            TRY(geometry_end_chain(context, &set->rings));
        }
        TRY(geometry_end_polygon(context, set));
    }
    return TRIGON_OK;
}

static trigon_status take_faces(trigon_context *context, surface *source, survey *found,
                                surface_doubts *doubts) {
    TRY(keep_corners(context, source, found));
    for (size_t index = 0; index < source->lines.count; index++) {
        surface_line line = source->lines.items[index];
        for (size_t vertex = line.start; line.role == LINE_BREAK && vertex + 1 < line.end; vertex++)
            TRY(VECTOR_APPEND(context, &source->marked, source->vertices.points.items + vertex, 2));
    }
    face_set faces = {
        found->points.items,  found->points.count,      source->corners.items, source->corners.count / 3,
        source->marked.items, source->marked.count / 2, BREAKLINE_REACH};
    SCOPED_BY(face_constraints_free) face_constraints edges = {0};
    if (faces.face_count > 0)
        TRY(faces_constrain(context, &faces, &edges));
    if (edges.flat_count == faces.face_count)
        return REFUSE(context, PROBLEM_UNUSABLE, NULL, "the surface has no visible face with an area");
    doubts->flat_faces = edges.flat_count > 0;
    doubts->stray_breaklines = edges.stray_count > 0;
    TRY(VECTOR_APPEND(context, &found->segments, edges.segments.items, edges.segments.count));
    return add_area(context, &edges, found);
}

/* A breakline becomes a path, and a boundary a ring. A void is a hole in the last polygon. */
static trigon_status add_lines(trigon_context *context, const surface *source, line_role role,
                               survey *found) {
    geometry_set *set = &found->set;
    geometry_chains *chains = role == LINE_BREAK ? &set->paths : &set->rings;
    const survey *vertices = &source->vertices;
    for (size_t index = 0; index < source->lines.count; index++) {
        surface_line line = source->lines.items[index];
        if (line.role != role || line.start == line.end)
            continue;
        if (role != LINE_BREAK && role != LINE_VOID && set->rings.points.count > 0)
            TRY(geometry_end_polygon(context, set));
        for (size_t vertex = line.start; vertex < line.end; vertex++)
            TRY(geometry_add_vertex(context, set, chains, vertices->points.items[vertex],
                                    vertices->heights.items[vertex]));
        TRY(geometry_end_chain(context, chains));
    }
    return TRIGON_OK;
}

static trigon_status take_source_data(trigon_context *context, const surface *source, survey *found) {
    size_t counts[LINE_ISLAND + 1] = {0};
    for (size_t node = 0; node < source->nodes.points.count; node++)
        TRY(copy_point(context, &source->nodes, node, found));
    for (size_t index = 0; index < source->lines.count; index++) {
        surface_line line = source->lines.items[index];
        counts[line.role] += line.start < line.end;
        for (size_t vertex = line.start; line.role == LINE_POINTS && vertex < line.end; vertex++)
            TRY(copy_point(context, &source->vertices, vertex, found));
    }
    if (found->points.count + counts[LINE_BREAK] + counts[LINE_OUTER] == 0)
        return REFUSE(context, PROBLEM_UNUSABLE, NULL,
                      "the LandXML has no faces, points or breaklines to mesh");
    if (counts[LINE_VOID] + counts[LINE_ISLAND] > 0 && counts[LINE_OUTER] != 1)
        return REFUSE(
            context, PROBLEM_UNUSABLE, NULL,
            "the surface has no faces, so its voids and islands need one outer boundary; it has %zu",
            counts[LINE_OUTER]);
    static const line_role order[] = {LINE_BREAK, LINE_OUTER, LINE_VOID, LINE_ISLAND};
    for (size_t index = 0; index < sizeof order / sizeof *order; index++)
        TRY(add_lines(context, source, order[index], found));
    return counts[LINE_OUTER] ? geometry_end_polygon(context, &found->set) : TRIGON_OK;
}

trigon_status surface_to_survey(trigon_context *context, surface *source, survey *found,
                                surface_doubts *doubts) {
    found->set.keeps_heights = true;
    doubts->unread_data = source->has_unread_data && !source->has_faces;
    TRY(geometry_set_begin(context, &found->set));
    TRY(source->has_faces ? take_faces(context, source, found, doubts)
                          : take_source_data(context, source, found));
    return geometry_end_region(context, &found->set, &(geometry_feature){0});
}
