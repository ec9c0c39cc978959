/* By Delaunay's lemma, a triangulation is the constrained Delaunay one if each unconstrained edge is locally
 * Delaunay. So only the others need be segments. */
#include "core/triangulate/faces.h"
#include "core/exact/predicates.h"
#include "core/space/plane.h"
#include "core/space/point_set.h"

#include <stdlib.h>

/* Half-edge 3f + i leaves corner i of face f, counter-clockwise. */
typedef struct {
    uint32_t to, edge;
} spoke;

typedef struct {
    trigon_context *context;
    const face_set *faces;
    face_constraints *result;
    trigon_point *places; /* distinct, and sorted. A vertex is an index of these */
    size_t place_count;
    uint32_t *first_point; /* of each vertex */
    index_vector corners;
    uint32_t *spoke_starts; /* of each vertex */
    spoke *spokes;          /* sorted by both ends */
    uint32_t *twins;        /* TRIGON_NONE on a boundary */
    bool *is_kept, *is_traced, *is_reached;
    uint32_t *path_place; /* of each vertex that is on `path`; else TRIGON_NONE */
    index_vector path, members, loops, loop_starts;
} face_graph;

static void graph_free(face_graph *graph) {
    void *const arrays[] = {graph->places,       graph->first_point,      graph->corners.items,
                            graph->spoke_starts, graph->spokes,           graph->twins,
                            graph->is_kept,      graph->is_traced,        graph->is_reached,
                            graph->path_place,   graph->path.items,       graph->members.items,
                            graph->loops.items,  graph->loop_starts.items};
    for (size_t index = 0; index < sizeof arrays / sizeof *arrays; index++)
        trigon_memory_free(arrays[index]);
}

void face_constraints_free(face_constraints *result) {
    VECTOR_FREE(&result->segments);
    VECTOR_FREE(&result->ring_points);
    VECTOR_FREE(&result->ring_starts);
    VECTOR_FREE(&result->polygon_starts);
}

static uint32_t next_edge(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static trigon_point origin_of(const face_graph *graph, uint32_t edge) {
    return graph->places[graph->corners.items[edge]];
}

static trigon_status take_faces(face_graph *graph) {
    const face_set *faces = graph->faces;
    SCOPED uint32_t *vertex_of = NULL;
    TRY(ALLOCATE(graph->context, &vertex_of, faces->point_count));
    TRY(ALLOCATE(graph->context, &graph->places, faces->point_count));
    TRY(ALLOCATE(graph->context, &graph->first_point, faces->point_count));
    memcpy(graph->places, faces->points, faces->point_count * sizeof *faces->points);
    graph->place_count = points_sort_distinct(graph->places, faces->point_count);
    for (size_t point = faces->point_count; point-- > 0;) {
        TRY(context_spend(graph->context, 8));
        vertex_of[point] = (uint32_t)points_find(graph->places, graph->place_count, faces->points[point]);
        graph->first_point[vertex_of[point]] = (uint32_t)point;
    }
    for (const uint32_t *given = faces->corners; given < faces->corners + 3 * faces->face_count; given += 3) {
        int turn = orientation(faces->points[given[0]], faces->points[given[1]], faces->points[given[2]]);
        const uint32_t corners[] = {vertex_of[given[0]], vertex_of[given[turn > 0 ? 1 : 2]],
                                    vertex_of[given[turn > 0 ? 2 : 1]]};
        graph->result->flat_count += turn == 0;
        TRY(context_spend(graph->context, 1));
        if (turn != 0)
            TRY(VECTOR_APPEND(graph->context, &graph->corners, corners, 3));
    }
    return TRIGON_OK;
}

static int compare_spokes(const void *first, const void *second) {
    const spoke *a = first, *b = second;
    return a->to != b->to ? (a->to > b->to) - (a->to < b->to) : (a->edge > b->edge) - (a->edge < b->edge);
}

static trigon_status sort_spokes(face_graph *graph) {
    const index_vector *corners = &graph->corners;
    TRY(ALLOCATE_ZEROED(graph->context, &graph->spoke_starts, graph->place_count + 2));
    TRY(ALLOCATE(graph->context, &graph->spokes, corners->count));
    uint32_t *starts = graph->spoke_starts;
    for (size_t edge = 0; edge < corners->count; edge++)
        starts[corners->items[edge] + 2]++;
    for (size_t vertex = 0; vertex < graph->place_count; vertex++)
        starts[vertex + 2] += starts[vertex + 1];
    for (uint32_t edge = 0; edge < corners->count; edge++)
        graph->spokes[starts[corners->items[edge] + 1]++] = (spoke){corners->items[next_edge(edge)], edge};
    for (size_t vertex = 0; vertex < graph->place_count; vertex++) {
        TRY(context_spend(graph->context, starts[vertex + 1] - starts[vertex]));
        qsort(graph->spokes + starts[vertex], starts[vertex + 1] - starts[vertex], sizeof(spoke),
              compare_spokes);
    }
    return TRIGON_OK;
}

/* The first half-edge between two vertices, or TRIGON_NONE. */
static uint32_t find_edge(const face_graph *graph, size_t from, size_t to) {
    uint32_t low = graph->spoke_starts[from], end = graph->spoke_starts[from + 1];
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (graph->spokes[middle].to < to)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && graph->spokes[low].to == to ? graph->spokes[low].edge : TRIGON_NONE;
}

/* A face that lies on the same side of an edge as an earlier one overlaps it, and is joined to none. */
static trigon_status join_faces(face_graph *graph) {
    const uint32_t *corners = graph->corners.items;
    size_t count = graph->corners.count;
    SCOPED bool *is_alone = NULL;
    TRY(ALLOCATE_ZEROED(graph->context, &is_alone, count / 3));
    TRY(ALLOCATE(graph->context, &graph->twins, count));
    for (uint32_t edge = 0; edge < count; edge++) {
        TRY(context_spend(graph->context, 4));
        is_alone[edge / 3] |= find_edge(graph, corners[edge], corners[next_edge(edge)]) != edge;
        graph->twins[edge] = find_edge(graph, corners[next_edge(edge)], corners[edge]);
    }
    for (uint32_t edge = 0; edge < count; edge++)
        if (is_alone[edge / 3] || (graph->twins[edge] != TRIGON_NONE && is_alone[graph->twins[edge] / 3]))
            graph->twins[edge] = TRIGON_NONE;
    return TRIGON_OK;
}

static trigon_status add_segment(face_graph *graph, uint32_t edge) {
    if (edge == TRIGON_NONE || graph->twins[edge] == TRIGON_NONE || graph->is_kept[edge])
        return TRIGON_OK;
    graph->is_kept[edge] = graph->is_kept[graph->twins[edge]] = true;
    const uint32_t ends[] = {graph->first_point[graph->corners.items[edge]],
                             graph->first_point[graph->corners.items[next_edge(edge)]]};
    return VECTOR_APPEND(graph->context, &graph->result->segments, ends, 2);
}

/* The nearest vertex within reach of a place, or TRIGON_NONE. */
static trigon_status find_near(const face_graph *graph, trigon_point at, uint32_t *vertex) {
    double reach = graph->faces->reach, least = reach * reach;
    size_t low = 0;
    for (size_t high = graph->place_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (graph->places[middle].x < at.x - reach)
            low = middle + 1;
        else
            high = middle;
    }
    *vertex = TRIGON_NONE;
    size_t place = low;
    for (; place < graph->place_count && graph->places[place].x <= at.x + reach; place++)
        if (point_distance_squared(graph->places[place], at) <= least) {
            least = point_distance_squared(graph->places[place], at);
            *vertex = (uint32_t)place;
        }
    return context_spend(graph->context, place - low);
}

/* Keeps the edges that run along a line from its start, for as long as there are any. Each step is to the
 * first neighbour on the line that is nearer to its end. */
static trigon_status follow_line(face_graph *graph, trigon_point from, trigon_point to, bool *arrives) {
    double reach = graph->faces->reach * graph->faces->reach;
    uint32_t vertex = TRIGON_NONE;
    TRY(find_near(graph, from, &vertex));
    while (vertex != TRIGON_NONE && point_distance_squared(graph->places[vertex], to) > reach) {
        double left = point_distance_squared(graph->places[vertex], to), most = -1;
        uint32_t next = TRIGON_NONE, first = graph->spoke_starts[vertex],
                 end = graph->spoke_starts[vertex + 1];
        for (size_t i = 0; i < 2 * (size_t)(end - first); i++) {
            /* Along a boundary, a neighbour may only be the third corner of a face. */
            uint32_t edge = next_edge(graph->spokes[first + i / 2].edge);
            uint32_t other = graph->corners.items[i % 2 ? next_edge(edge) : edge];
            double distance = point_distance_squared(graph->places[other], to);
            if (distance < left && distance > most &&
                segment_distance_squared(from, to, graph->places[other]) <= reach) {
                most = distance;
                next = other;
            }
        }
        TRY(context_spend(graph->context, 4 * (size_t)(end - first)));
        TRY(add_segment(graph, find_edge(graph, vertex, next)));
        vertex = next;
    }
    *arrives = vertex != TRIGON_NONE;
    return TRIGON_OK;
}

static trigon_status keep_line(face_graph *graph, const trigon_point ends[2]) {
    size_t from = points_find(graph->places, graph->place_count, ends[0]);
    size_t to = points_find(graph->places, graph->place_count, ends[1]);
    uint32_t edge = from < graph->place_count ? find_edge(graph, from, to) : TRIGON_NONE;
    TRY(context_spend(graph->context, 16));
    if (edge != TRIGON_NONE)
        return add_segment(graph, edge);
    bool arrives = false;
    for (int end = 0; end < 2 && !arrives; end++)
        TRY(follow_line(graph, ends[end], ends[1 - end], &arrives));
    graph->result->stray_count += !arrives;
    return TRIGON_OK;
}

static trigon_status find_segments(face_graph *graph) {
    TRY(ALLOCATE_ZEROED(graph->context, &graph->is_kept, graph->corners.count));
    for (size_t pair = 0; pair < graph->faces->kept_count; pair++)
        TRY(keep_line(graph, graph->faces->kept + 2 * pair));
    for (uint32_t edge = 0; edge < graph->corners.count; edge++) {
        uint32_t twin = graph->twins[edge];
        TRY(context_spend(graph->context, 1));
        if (twin != TRIGON_NONE && edge < twin &&
            circle_holds(origin_of(graph, edge), origin_of(graph, next_edge(edge)),
                         origin_of(graph, next_edge(next_edge(edge))),
                         origin_of(graph, next_edge(next_edge(twin)))))
            TRY(add_segment(graph, edge));
    }
    return TRIGON_OK;
}

/* Moves the end of the path, from `start` on, to the loops. */
static trigon_status cut_loop(face_graph *graph, uint32_t start) {
    index_vector *path = &graph->path;
    TRY(VECTOR_APPEND(graph->context, &graph->loops, path->items + start, path->count - start));
    while (path->count > start)
        graph->path_place[path->items[--path->count]] = TRIGON_NONE;
    return VECTOR_PUSH(graph->context, &graph->loop_starts, (uint32_t)graph->loops.count);
}

/* Follows a boundary, and cuts it into simple loops where it touches itself. */
static trigon_status trace_boundary(face_graph *graph, uint32_t edge) {
    while (!graph->is_traced[edge]) {
        uint32_t vertex = graph->corners.items[edge];
        graph->is_traced[edge] = true;
        if (graph->path_place[vertex] != TRIGON_NONE)
            TRY(cut_loop(graph, graph->path_place[vertex]));
        graph->path_place[vertex] = (uint32_t)graph->path.count;
        TRY(VECTOR_PUSH(graph->context, &graph->path, vertex));
        for (edge = next_edge(edge); graph->twins[edge] != TRIGON_NONE;)
            edge = next_edge(graph->twins[edge]);
    }
    return cut_loop(graph, 0);
}

/* The way that a loop turns at one of its vertices. */
static int turn_at(const face_graph *graph, size_t loop, size_t place) {
    size_t start = graph->loop_starts.items[loop], count = graph->loop_starts.items[loop + 1] - start;
    const uint32_t *vertices = graph->loops.items + start;
    return orientation(graph->places[vertices[(place + count - 1) % count]], graph->places[vertices[place]],
                       graph->places[vertices[(place + 1) % count]]);
}

/* A shell turns left at its first vertex in sorted order, and a hole does not. */
static trigon_status add_rings(face_graph *graph, bool wants_shells) {
    face_constraints *result = graph->result;
    for (size_t loop = 0; loop + 1 < graph->loop_starts.count; loop++) {
        size_t start = graph->loop_starts.items[loop], end = graph->loop_starts.items[loop + 1],
               least = start;
        for (size_t place = start; place < end; place++)
            least = graph->loops.items[place] < graph->loops.items[least] ? place : least;
        if ((turn_at(graph, loop, least - start) > 0) != wants_shells)
            continue;
        for (size_t place = start; place < end; place++)
            TRY(VECTOR_PUSH(graph->context, &result->ring_points,
                            graph->first_point[graph->loops.items[place]]));
        TRY(VECTOR_PUSH(graph->context, &result->ring_starts, (uint32_t)result->ring_points.count));
    }
    return TRIGON_OK;
}

/* The faces that are joined to one make a polygon. */
static trigon_status add_polygon(face_graph *graph, uint32_t seed) {
    trigon_context *context = graph->context;
    graph->members.count = graph->loops.count = graph->loop_starts.count = 0;
    graph->is_reached[seed] = true;
    TRY(VECTOR_PUSH(context, &graph->loop_starts, 0));
    TRY(VECTOR_PUSH(context, &graph->members, seed));
    while (graph->members.count > 0) {
        uint32_t face = graph->members.items[--graph->members.count];
        TRY(context_spend(context, 3));
        for (uint32_t edge = 3 * face; edge < 3 * face + 3; edge++) {
            uint32_t twin = graph->twins[edge];
            if (twin == TRIGON_NONE && !graph->is_traced[edge])
                TRY(trace_boundary(graph, edge));
            if (twin == TRIGON_NONE || graph->is_reached[twin / 3])
                continue;
            graph->is_reached[twin / 3] = true;
            TRY(VECTOR_PUSH(context, &graph->members, twin / 3));
        }
    }
    TRY(add_rings(graph, true));
    TRY(add_rings(graph, false));
    return VECTOR_PUSH(context, &graph->result->polygon_starts,
                       (uint32_t)graph->result->ring_starts.count - 1);
}

/* Of the only loop: whether it goes once round a convex area, and every vertex is a corner of a face. */
static bool covers_hull(const face_graph *graph) {
    const uint32_t *vertices = graph->loops.items;
    size_t count = graph->loops.count, lowest = 0;
    for (size_t place = 0; place < count; place++) {
        if (turn_at(graph, 0, place) < 0)
            return false;
        lowest += vertices[place] < vertices[(place + 1) % count] &&
                  vertices[place] < vertices[(place + count - 1) % count];
    }
    return lowest == 1 && graph->corners.count / 3 + count + 2 == 2 * graph->place_count;
}

trigon_status faces_constrain(trigon_context *context, const face_set *faces, face_constraints *result) {
    SCOPED_BY(graph_free) face_graph graph = {.context = context, .faces = faces, .result = result};
    TRY(VECTOR_PUSH(context, &result->ring_starts, 0));
    TRY(VECTOR_PUSH(context, &result->polygon_starts, 0));
    TRY(take_faces(&graph));
    if (!graph.corners.items)
        return TRIGON_OK;
    TRY(sort_spokes(&graph));
    TRY(join_faces(&graph));
    TRY(find_segments(&graph));
    TRY(ALLOCATE_ZEROED(context, &graph.is_traced, graph.corners.count));
    TRY(ALLOCATE_ZEROED(context, &graph.is_reached, graph.corners.count / 3));
    TRY(ALLOCATE(context, &graph.path_place, graph.place_count));
    memset(graph.path_place, 0xFF, graph.place_count * sizeof *graph.path_place);
    for (uint32_t face = 0; face < graph.corners.count / 3; face++)
        if (!graph.is_reached[face])
            TRY(add_polygon(&graph, face));
    if (result->ring_starts.count == 2 && covers_hull(&graph)) {
        result->ring_points.count = 0;
        result->ring_starts.count = result->polygon_starts.count = 1;
    }
    return TRIGON_OK;
}
