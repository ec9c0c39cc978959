#include "core/decompose/ears.h"
#include "core/space/box.h"

#include <stdlib.h>

/* Returns the number of points, or 0 if the regions do not qualify. */
static uint32_t copy_ring(const trigon_regions *regions, trigon_point *points) {
    const uint32_t *polygons = regions->region_starts, *rings = regions->polygon_starts + polygons[0];
    if (regions->region_count != 1 || polygons[1] - polygons[0] != 1 || rings[1] - rings[0] != 1)
        return 0;
    const trigon_point *ring = regions->points + regions->ring_starts[rings[0]];
    uint32_t count = regions->ring_starts[rings[1]] - regions->ring_starts[rings[0]];
    count -= count > 1 && point_equal(ring[0], ring[count - 1]);
    if (count < 3 || count > EARS_MAX_VERTICES)
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!point_in_range(ring[i]))
            return 0;
        points[i] = point_flush(ring[i]);
    }
    return count;
}

/* Sets a bit in *left or *right for each vertex that is surely on that side of the line ab. A vertex too near
 * the line for the rounded cross product to decide is in neither. */
static void find_sides(const trigon_point *points, uint32_t count, trigon_point a, trigon_point b,
                       uint32_t *left, uint32_t *right) {
    uint32_t lefts = 0, rights = 0;
    for (uint32_t i = count; i-- > 0;) {
        double one = (b.x - a.x) * (points[i].y - a.y), other = (b.y - a.y) * (points[i].x - a.x);
        double bound = CROSS_ERROR * (fabs(one) + fabs(other));
        lefts = 2 * lefts + (one - other > bound);
        rights = 2 * rights + (other - one > bound);
    }
    *left = lefts;
    *right = rights;
}

static bool edges_meet(const trigon_point *one, const trigon_point *other) {
    return boxes_meet(box_of_segment(one[0], one[1]), box_of_segment(other[0], other[1])) &&
           orientation(one[0], one[1], other[0]) * orientation(one[0], one[1], other[1]) <= 0 &&
           orientation(other[0], other[1], one[0]) * orientation(other[0], other[1], one[1]) <= 0;
}

/* Whether the ring goes round the mean of its vertices just once, and never turns back as seen from there.
 * Such a ring is simple, and most shapes of games are such. */
static bool is_star_shaped(const trigon_point *points, uint32_t count) {
    trigon_point centre = {0, 0};
    for (uint32_t i = 0; i < count; i++)
        centre = (trigon_point){centre.x + points[i].x, centre.y + points[i].y};
    centre = point_flush((trigon_point){centre.x / count, centre.y / count});
    int turns = 0, crossings = 0;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        turns += orientation(centre, points[before], points[i]);
        crossings += (points[before].y > centre.y) != (points[i].y > centre.y);
    }
    return abs(turns) == (int)count && crossings == 2;
}

/* Neighbouring edges that fold back on each other need no test: then others meet too, or there is no area. */
static bool is_simple(const trigon_point *points, uint32_t count) {
    uint32_t doubtful[EARS_MAX_VERTICES], last = count - 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t left = 0, right = 0;
        find_sides(points, count, points[i], points[i < last ? i + 1 : 0], &left, &right);
        doubtful[i] = ~((left & (left >> 1 | left << last)) | (right & (right >> 1 | right << last)));
        uint32_t earlier = i < 2 ? 0 : ((1U << (i - 1)) - 1) & (i == last ? ~1U : ~0U);
        for (uint32_t edges = doubtful[i] & earlier; edges; edges &= edges - 1) {
            int j = __builtin_ctz(edges);
            if (doubtful[j] >> i & 1 &&
                edges_meet(points + j, (const trigon_point[]){points[i], points[i < last ? i + 1 : 0]}))
                return false;
        }
    }
    return true;
}

/* What is left of the ring. Beyond the edge that leaves each vertex lies a triangle's half-edge, or
 * nothing. */
typedef struct {
    uint32_t next[EARS_MAX_VERTICES], previous[EARS_MAX_VERTICES], beyond[EARS_MAX_VERTICES];
    uint32_t blunt; /* a bit for each vertex at which it does not turn left */
} remainder_ring;

static inline void note_turn(remainder_ring *ring, const trigon_point *points, uint32_t vertex) {
    bool blunt = orientation(points[ring->previous[vertex]], points[vertex], points[ring->next[vertex]]) <= 0;
    ring->blunt = (ring->blunt & ~(1U << vertex)) | (uint32_t)blunt << vertex;
}

/* If any vertex lies in the triangle, then one that does not turn left does, so only those are tested. */
static bool is_ear(const remainder_ring *ring, const trigon_point *points, uint32_t tip) {
    uint32_t before = ring->previous[tip], after = ring->next[tip];
    if (ring->blunt >> tip & 1)
        return false;
    for (uint32_t others = ring->blunt & ~(1U << before | 1U << after); others; others &= others - 1) {
        trigon_point point = points[__builtin_ctz(others)];
        if (orientation(points[after], points[before], point) >= 0 &&
            orientation(points[before], points[tip], point) >= 0 &&
            orientation(points[tip], points[after], point) >= 0)
            return false;
    }
    return true;
}

static void cut_ear(remainder_ring *ring, uint32_t tip, bool is_last, partition_edge *edges, uint32_t first) {
    const uint32_t corners[3] = {ring->previous[tip], tip, ring->next[tip]};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t twin = i < 2 || is_last ? ring->beyond[corners[i]] : TRIGON_NONE;
        edges[first + i] = (partition_edge){corners[i], first + (i + 1) % 3, first + (i + 2) % 3, twin};
        if (twin != TRIGON_NONE)
            edges[twin].twin = first + i;
    }
    ring->next[corners[0]] = corners[2];
    ring->previous[corners[2]] = corners[0];
    ring->beyond[corners[0]] = first + 2;
}

trigon_status ears_start(trigon_context *context, partition *pieces, const trigon_regions *regions,
                         trigon_point room[EARS_MAX_VERTICES], bool *started) {
    uint32_t count = copy_ring(regions, room), tip = 0;
    *started = false;
    if (count == 0 || !(is_star_shaped(room, count) || is_simple(room, count)))
        return TRIGON_OK;
    for (uint32_t i = 1; i < count; i++)
        tip = point_before(room[i], room[tip]) ? i : tip;
    bool forward =
        orientation(room[(tip ? tip : count) - 1], room[tip], room[tip + 1 < count ? tip + 1 : 0]) > 0;
    remainder_ring ring;
    ring.blunt = 0;
    for (uint32_t i = 0; i < count; i++) {
        (forward ? ring.next : ring.previous)[i] = i + 1 < count ? i + 1 : 0;
        (forward ? ring.previous : ring.next)[i] = (i ? i : count) - 1;
        ring.beyond[i] = TRIGON_NONE;
        note_turn(&ring, room, i);
    }
    TRY(VECTOR_RESIZE(context, &pieces->edges, 3 * (size_t)(count - 2)));
    for (uint32_t cut = 0; cut < count - 2; cut++) {
        for (uint32_t tried = 0; !is_ear(&ring, room, tip); tip = ring.next[tip])
            if (++tried > count)
                return TRIGON_OK;
        cut_ear(&ring, tip, cut == count - 3, pieces->edges.items, 3 * cut);
        note_turn(&ring, room, ring.previous[tip]);
        note_turn(&ring, room, ring.next[tip]);
        /* Skipping a vertex keeps the triangles from fanning out of one. */
        tip = ring.next[ring.next[tip]];
    }
    pieces->points = room;
    *started = true;
    return context_spend(context, (size_t)count * count);
}
