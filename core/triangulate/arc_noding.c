#include "core/triangulate/arc_noding.h"
#include "core/exact/coordinates.h"
#include "core/space/box_tree.h"

#include <stdlib.h>

#define NEAR_SHARE 1e-5        /* of an arc's length */
#define ROUNDING_SHARE 0x1p-44 /* of a coordinate or a radius */
/* A flatter arc's centre is too far away to compute with, so it is noded as a straight edge. */
#define LEAST_BULGE 1e-9

/* A point at which an edge is to be divided. */
typedef struct edge_node {
    trigon_point at;
    double share;           /* of the edge's length */
    uint32_t edge, earlier; /* the node of the same edge that was found before it */
} edge_node;

typedef struct arc_noder {
    trigon_context *context;
    ring_edge *edges;
    size_t edge_count;
    double tolerance;
    box_tree tree; /* of the edges */
    index_vector found;
    VECTOR(edge_node) nodes;
    uint32_t *latest; /* each edge's last node */
} arc_noder;

static void arc_noder_free(arc_noder *state) {
    box_tree_free(&state->tree);
    VECTOR_FREE(&state->found);
    VECTOR_FREE(&state->nodes);
    trigon_memory_free(state->latest);
}

static bool is_curved(circular_arc arc) {
    return fabs(arc.bulge) >= LEAST_BULGE && !point_equal(arc.from, arc.to);
}

/* How near to an arc is on it. */
static double reach_of(double tolerance, circular_arc arc) {
    return is_curved(arc) ? lesser(NEAR_SHARE * arc_length(arc), tolerance > 0 ? tolerance : INFINITY)
                          : INFINITY;
}

static trigon_box box_of_edge(double tolerance, circular_arc arc) {
    trigon_box chord = box_of_segment(arc.from, arc.to);
    if (!is_curved(arc))
        return chord;
    return box_widen(chord, fabs(arc.bulge) * point_length(point_minus(arc.to, arc.from)) / 2 +
                                reach_of(tolerance, arc));
}

static bool is_within(trigon_point one, trigon_point other, double reach) {
    return point_distance_squared(one, other) <= reach * reach;
}

/* For a point on the edge's line or circle: how far along the edge it is, or 0 if it is beyond an end or
 * within `reach` of one. An inscribed angle is half of the angle at the centre. */
static double share_of(circular_arc arc, trigon_point point, double reach) {
    if (is_within(arc.from, point, reach) || is_within(arc.to, point, reach))
        return 0;
    trigon_point back = point_minus(arc.from, arc.to), aside = point_minus(point, arc.to);
    double share = is_curved(arc)
                       ? atan2(point_cross(back, aside), point_dot(back, aside)) / (2 * atan(arc.bulge))
                       : segment_nearest_share(arc.from, arc.to, point);
    return share > 0 && share < 1 ? share : 0;
}

static trigon_status add_node(arc_noder *state, uint32_t edge, trigon_point at, double reach) {
    double share = share_of(state->edges[edge].arc, at, reach);
    if (share == 0)
        return TRIGON_OK;
    if (state->nodes.count == 2 * (size_t)TRIGON_MAX_CROSSINGS)
        return CONTEXT_FAIL(state->context, TRIGON_TOO_LARGE, "arcs meet other edges at more than %d places",
                            TRIGON_MAX_CROSSINGS);
    TRY(VECTOR_PUSH(state->context, &state->nodes, (edge_node){at, share, edge, state->latest[edge]}));
    state->latest[edge] = (uint32_t)state->nodes.count - 1;
    return TRIGON_OK;
}

/* How far rounding may have put a point of an arc. */
static double rounding_of(const arc_noder *state, circular_arc arc) {
    if (!is_curved(arc))
        return 0;
    double magnitude = greater(box_magnitude(box_of_segment(arc.from, arc.to)), arc_length(arc));
    return lesser(ROUNDING_SHARE * magnitude, reach_of(state->tolerance, arc));
}

/* Where an arc ends, moves the start of an edge onto an earlier ring's vertex that it misses by rounding
 * alone, and divides a straight edge that it so misses. */
static trigon_status weld_start(arc_noder *state, size_t index, size_t previous) {
    ring_edge *edge = &state->edges[index];
    trigon_point at = edge->arc.from;
    double own = greater(rounding_of(state, edge->arc), rounding_of(state, state->edges[previous].arc));
    TRY(box_tree_find(state->context, &state->tree, box_widen((trigon_box){at, at}, own), &state->found));
    for (size_t i = 0; i < state->found.count; i++) {
        const ring_edge *other = &state->edges[state->found.items[i]];
        double reach = greater(own, rounding_of(state, other->arc));
        const trigon_point ends[2] = {other->arc.from, other->arc.to};
        for (int end = 0; end < 2 && other->ring < edge->ring; end++)
            if (is_within(ends[end], at, reach))
                edge->arc.from = state->edges[previous].arc.to = ends[end];
    }
    for (size_t i = 0; own > 0 && i < state->found.count; i++) {
        circular_arc other = state->edges[state->found.items[i]].arc;
        if (!is_curved(other) && segment_distance_squared(other.from, other.to, at) <= own * own)
            TRY(add_node(state, state->found.items[i], edge->arc.from, own));
    }
    return context_spend(state->context, 8 * state->found.count);
}

static trigon_status weld_ends(arc_noder *state) {
    for (size_t first = 0, end = 0; first < state->edge_count; first = end) {
        while (end < state->edge_count && state->edges[end].ring == state->edges[first].ring)
            end++;
        for (size_t edge = first; edge < end; edge++)
            TRY(weld_start(state, edge, (edge > first ? edge : end) - 1));
    }
    return TRIGON_OK;
}

static trigon_status node_vertex(arc_noder *state, trigon_point at) {
    TRY(box_tree_find(state->context, &state->tree, (trigon_box){at, at}, &state->found));
    for (size_t i = 0; i < state->found.count; i++) {
        circular_arc arc = state->edges[state->found.items[i]].arc;
        double reach = reach_of(state->tolerance, arc);
        if (is_curved(arc) && fabs(point_length(point_minus(at, arc_centre(arc))) - arc_radius(arc)) <= reach)
            TRY(add_node(state, state->found.items[i], at, reach));
    }
    return context_spend(state->context, 4 * state->found.count);
}

/* Where several edges meet, all must get the same point. So a node that either edge has nearby is used. */
static trigon_status add_meeting(arc_noder *state, const uint32_t pair[2], trigon_point at, double reach) {
    if (!point_in_range(at) || share_of(state->edges[pair[0]].arc, at, reach) == 0 ||
        share_of(state->edges[pair[1]].arc, at, reach) == 0)
        return TRIGON_OK;
    trigon_point chosen = point_flush(at);
    size_t steps = 0;
    for (int i = 0; i < 2; i++)
        for (uint32_t node = state->latest[pair[i]]; node != TRIGON_NONE;
             node = state->nodes.items[node].earlier, steps++)
            if (is_within(state->nodes.items[node].at, at, reach))
                chosen = state->nodes.items[node].at;
    TRY(context_spend(state->context, steps));
    TRY(add_node(state, pair[0], chosen, 0));
    return add_node(state, pair[1], chosen, 0);
}

/* The first of the pair is curved. Two circles meet where their radical axis meets either. */
static trigon_status node_pair(arc_noder *state, const uint32_t pair[2]) {
    circular_arc arc = state->edges[pair[0]].arc, other = state->edges[pair[1]].arc;
    double reach = lesser(reach_of(state->tolerance, arc), reach_of(state->tolerance, other));
    double radius = arc_radius(arc);
    trigon_point centre = arc_centre(arc), start = other.from, step = point_minus(other.to, other.from);
    double gap = fabs(point_cross(step, point_minus(centre, start))) / point_length(step) - radius;
    if (is_curved(other)) {
        trigon_point apart = point_minus(arc_centre(other), centre);
        double distance = point_length(apart), second = arc_radius(other);
        if (distance <= 2 * reach)
            return TRIGON_OK;
        gap = greater(distance - radius - second, fabs(radius - second) - distance);
        start = point_along(centre, apart,
                            (1 + (radius - second) * (radius + second) / (distance * distance)) / 2);
        step = point_left(apart);
    }
    if (!(gap <= reach))
        return TRIGON_OK;
    line_circle_meeting meeting = line_meets_circle(start, step, centre, radius);
    /* Edges that touch stay within reach of each other for a longer way. */
    if (gap >= -reach) {
        trigon_point foot = point_along(start, step, meeting.foot);
        if (is_curved(other))
            foot = point_along(centre, point_direction(point_minus(foot, centre)), radius);
        return add_meeting(state, pair, foot, sqrt(2 * reach * lesser(radius, arc_length(arc))));
    }
    TRY(add_meeting(state, pair, point_along(start, step, meeting.foot - sqrt(meeting.square)), reach));
    return add_meeting(state, pair, point_along(start, step, meeting.foot + sqrt(meeting.square)), reach);
}

static trigon_status node_arc(arc_noder *state, uint32_t edge) {
    TRY(box_tree_find(state->context, &state->tree, box_of_edge(state->tolerance, state->edges[edge].arc),
                      &state->found));
    for (size_t i = 0; i < state->found.count; i++) {
        uint32_t other = state->found.items[i];
        circular_arc arc = state->edges[other].arc;
        if (is_curved(arc) ? other > edge : !point_equal(arc.from, arc.to))
            TRY(node_pair(state, (const uint32_t[]){edge, other}));
    }
    return context_spend(state->context, 16 * state->found.count);
}

static trigon_status find_nodes(arc_noder *state, const trigon_point *points, size_t point_count) {
    SCOPED trigon_box *boxes = NULL;
    TRY(ALLOCATE(state->context, &boxes, state->edge_count));
    TRY(ALLOCATE(state->context, &state->latest, state->edge_count));
    for (size_t edge = 0; edge < state->edge_count; edge++) {
        boxes[edge] = box_of_edge(state->tolerance, state->edges[edge].arc);
        state->latest[edge] = TRIGON_NONE;
    }
    TRY(box_tree_build(state->context, boxes, state->edge_count, &state->tree));
    TRY(weld_ends(state));
    for (size_t i = 0; i < point_count; i++)
        TRY(node_vertex(state, points[i]));
    for (size_t edge = 0; edge < state->edge_count; edge++)
        TRY(node_vertex(state, state->edges[edge].arc.from));
    for (uint32_t edge = 0; edge < state->edge_count; edge++)
        if (is_curved(state->edges[edge].arc))
            TRY(node_arc(state, edge));
    return TRIGON_OK;
}

static int compare_points(trigon_point a, trigon_point b) {
    return point_before(b, a) - point_before(a, b);
}

static int compare_nodes(const void *left, const void *right) {
    const edge_node *a = left, *b = right;
    if (a->edge != b->edge)
        return a->edge < b->edge ? -1 : 1;
    return a->share != b->share ? (a->share > b->share) - (a->share < b->share)
                                : compare_points(a->at, b->at);
}

static ring_edge piece_of(ring_edge edge, edge_node from, edge_node to) {
    const double low = edge.heights[0], rise = edge.heights[1] - low;
    edge.arc.from = from.at;
    edge.arc.to = to.at;
    if (to.share - from.share < 1)
        edge.arc.bulge = tan(atan(edge.arc.bulge) * (to.share - from.share));
    if (from.share > 0)
        edge.heights[0] = low + from.share * rise;
    if (to.share < 1)
        edge.heights[1] = low + to.share * rise;
    return edge;
}

static trigon_status divide_edges(arc_noder *state, ring_edge_vector *pieces) {
    const edge_node *nodes = state->nodes.items;
    qsort(state->nodes.items, state->nodes.count, sizeof *nodes, compare_nodes);
    for (size_t index = 0, next = 0; index < state->edge_count; index++) {
        ring_edge edge = state->edges[index];
        edge_node from = {.at = edge.arc.from};
        for (; next < state->nodes.count && nodes[next].edge == index; next++) {
            if (point_equal(from.at, nodes[next].at))
                continue;
            TRY(VECTOR_PUSH(state->context, pieces, piece_of(edge, from, nodes[next])));
            from = nodes[next];
        }
        TRY(VECTOR_PUSH(state->context, pieces,
                        piece_of(edge, from, (edge_node){.at = edge.arc.to, .share = 1})));
    }
    return context_spend(state->context, 8 * pieces->count);
}

/* An arc, turned if need be to run from its lesser end. */
typedef struct sorted_arc {
    circular_arc arc;
    ring_edge *edge;
} sorted_arc;

static int compare_ends(const sorted_arc *a, const sorted_arc *b) {
    int order = compare_points(a->arc.from, b->arc.from);
    return order ? order : compare_points(a->arc.to, b->arc.to);
}

static int compare_arcs(const void *left, const void *right) {
    const sorted_arc *a = left, *b = right;
    int order = compare_ends(a, b);
    return order ? order : (a->arc.bulge > b->arc.bulge) - (a->arc.bulge < b->arc.bulge);
}

static trigon_status match_pieces(trigon_context *context, const ring_edge_vector *edges, double tolerance) {
    SCOPED VECTOR(sorted_arc) arcs = {0};
    TRY(VECTOR_RESERVE(context, &arcs, edges->count));
    for (size_t i = 0; i < edges->count; i++) {
        circular_arc arc = edges->items[i].arc, turned = {arc.to, arc.from, -arc.bulge};
        if (is_curved(arc))
            arcs.items[arcs.count++] =
                (sorted_arc){point_before(arc.from, arc.to) ? arc : turned, &edges->items[i]};
    }
    qsort(arcs.items, arcs.count, sizeof *arcs.items, compare_arcs);
    for (size_t i = 1, first = 0; i < arcs.count; i++) {
        const sorted_arc *leader = &arcs.items[first], *next = &arcs.items[i];
        double half_chord = point_length(point_minus(next->arc.to, next->arc.from)) / 2;
        if (compare_ends(leader, next) != 0 ||
            (next->arc.bulge - leader->arc.bulge) * half_chord > 2 * reach_of(tolerance, next->arc)) {
            first = i;
            continue;
        }
        leader->edge->is_shared = next->edge->is_shared = true;
        next->edge->arc.bulge =
            point_equal(next->edge->arc.from, next->arc.from) ? leader->arc.bulge : -leader->arc.bulge;
    }
    return context_spend(context, 16 * arcs.count);
}

trigon_status arc_noding_run(trigon_context *context, ring_edge_vector *edges, const trigon_point *points,
                             size_t point_count, double tolerance) {
    SCOPED_BY(arc_noder_free) arc_noder state = {context, edges->items, edges->count, .tolerance = tolerance};
    TRY(find_nodes(&state, points, point_count));
    if (state.nodes.count > 0) {
        SCOPED ring_edge_vector pieces = {0};
        TRY(divide_edges(&state, &pieces));
        VECTOR_FREE(edges);
        *edges = pieces;
        pieces.items = NULL;
    }
    return match_pieces(context, edges, tolerance);
}
