#include "core/decompose/neighbors.h"
#include "core/base/vector.h"
#include "core/exact/coordinates.h"

#include <stdlib.h>

typedef struct {
    trigon_point low, high; /* its ends, in order */
    size_t point;           /* that it leaves */
    uint32_t piece;
    bool rising;
} piece_edge;

static int compare_points(trigon_point a, trigon_point b) {
    return point_before(b, a) - point_before(a, b);
}

static int compare_ends(const piece_edge *a, const piece_edge *b) {
    int order = compare_points(a->low, b->low);
    return order ? order : compare_points(a->high, b->high);
}

static int compare_edges(const void *left, const void *right) {
    const piece_edge *a = left, *b = right;
    int order = compare_ends(a, b);
    return order ? order : (a->piece > b->piece) - (a->piece < b->piece);
}

/* Pairs the edges that have the same ends. There are more than two only where regions overlap. A region has
 * at most one each way, and those are paired first. The rest are paired in order. */
static void pair_edges(const trigon_pieces *pieces, const piece_edge *edges, size_t count, uint32_t *across) {
    for (size_t i = 0; i + 1 < count; i++)
        if (pieces->regions[edges[i].piece] == pieces->regions[edges[i + 1].piece]) {
            across[edges[i].point] = edges[i + 1].piece;
            across[edges[i + 1].point] = edges[i].piece;
        }
    for (size_t up = 0, down = 0; up < count && down < count;) {
        if (!edges[up].rising || across[edges[up].point] != TRIGON_NONE) {
            up++;
        } else if (edges[down].rising || across[edges[down].point] != TRIGON_NONE) {
            down++;
        } else {
            across[edges[up].point] = edges[down].piece;
            across[edges[down].point] = edges[up].piece;
        }
    }
}

static piece_edge edge_of(const trigon_pieces *pieces, uint32_t piece, size_t point) {
    trigon_point from = pieces->points[point];
    trigon_point to =
        pieces->points[point + 1 < pieces->starts[piece + 1] ? point + 1 : pieces->starts[piece]];
    bool rising = point_before(from, to);
    return (piece_edge){rising ? from : to, rising ? to : from, point, piece, rising};
}

/* Edges are dealt into buckets by their ends, so that each sort is short and the work can be cancelled. */
static size_t bucket_of(piece_edge edge, size_t buckets) {
    const double ends[4] = {edge.low.x, edge.low.y, edge.high.x, edge.high.y};
    uint64_t words[4], hash = 0;
    memcpy(words, ends, sizeof words);
    for (int i = 0; i < 4; i++)
        hash = (hash ^ hash >> 32 ^ words[i] ^ words[i] >> 32) * 0x9E3779B97F4A7C15U;
    return (hash >> 32) % buckets;
}

static trigon_status pair_bucket(trigon_context *context, const trigon_pieces *pieces, piece_edge *edges,
                                 size_t count, uint32_t *across) {
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_ends(&edges[first], &edges[end]) == 0)
            end++;
        pair_edges(pieces, edges + first, end - first, across);
    }
    return context_spend(context, 8 * count);
}

trigon_status neighbors_find(trigon_context *context, const trigon_pieces *pieces, uint32_t **neighbors) {
    size_t count = pieces->starts[pieces->count], buckets = count / 64 + 1;
    SCOPED piece_edge *edges = NULL;
    SCOPED size_t *starts = NULL;
    TRY(ALLOCATE(context, &edges, count));
    TRY(ALLOCATE_ZEROED(context, &starts, buckets + 1));
    TRY(ALLOCATE(context, neighbors, count));
    memset(*neighbors, 0xFF, count * sizeof **neighbors);
    for (uint32_t piece = 0; piece < pieces->count; piece++)
        for (size_t point = pieces->starts[piece]; point < pieces->starts[piece + 1]; point++)
            starts[bucket_of(edge_of(pieces, piece, point), buckets) + 1]++;
    for (size_t bucket = 0; bucket < buckets; bucket++)
        starts[bucket + 1] += starts[bucket];
    for (uint32_t piece = 0; piece < pieces->count; piece++)
        for (size_t point = pieces->starts[piece]; point < pieces->starts[piece + 1]; point++) {
            piece_edge edge = edge_of(pieces, piece, point);
            edges[starts[bucket_of(edge, buckets)]++] = edge;
        }
    for (size_t bucket = 0, start = 0; bucket < buckets; start = starts[bucket++])
        TRY(pair_bucket(context, pieces, edges + start, starts[bucket] - start, *neighbors));
    return TRIGON_OK;
}
