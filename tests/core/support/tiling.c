#include "tests/core/support/tiling.h"
#include "tests/core/support/locating.h"
#include "tests/core/support/meeting.h"
#include "tests/core/support/rational.h"

#include <criterion/criterion.h>
#include <float.h>
#include <stdlib.h>

enum {
    SAMPLES = 40,
    MOST_SEARCHED = 14
};

static bool same_point(trigon_point a, trigon_point b) {
    return a.x == b.x && a.y == b.y;
}

static void doubled_area(mpq_t area, const trigon_point *ring, size_t count) {
    mpq_t term;
    mpq_init(term);
    mpq_set_ui(area, 0, 1);
    for (size_t i = 2; i < count; i++) {
        rational_cross(term, ring[0], ring[i - 1], ring[0], ring[i]);
        mpq_add(area, area, term);
    }
    mpq_clear(term);
}

int tiling_winding(const trigon_point *ring, uint32_t count) {
    mpq_t area;
    mpq_init(area);
    doubled_area(area, ring, count);
    int sign = mpq_sgn(area);
    mpq_clear(area);
    return sign;
}

static const char *piece_fault(const trigon_point *ring, uint32_t count, uint32_t max_vertices) {
    if (count < 3 || (max_vertices && count > max_vertices))
        return "a piece has too few or too many vertices";
    if (tiling_winding(ring, count) <= 0)
        return "a piece has no positive area";
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t step = 2; step < count; step++) {
            trigon_point a = ring[i], b = ring[(i + 1) % count], c = ring[(i + step) % count];
            int side = rational_orientation(a, b, c);
            if (same_point(a, b) || same_point(a, c))
                return "a piece repeats a vertex";
            if (side < 0)
                return "a piece is not convex";
            if (side == 0 && max_vertices)
                return "a piece has a straight angle";
        }
    return NULL;
}

/* How far rounding may move a vertex. */
static double rounding_reach(const shapes *set) {
    double magnitude = 0;
    for (uint32_t i = 0; i < set->point_count; i++)
        magnitude = fmax(magnitude, fmax(fabs(set->points[i].x), fabs(set->points[i].y)));
    return 4 * DBL_EPSILON * magnitude + 2 * TRIGON_MIN_MAGNITUDE;
}

static bool areas_agree(const shapes *set, const shapes *tiles, double reach) {
    mpq_t excess, area;
    mpq_inits(excess, area, NULL);
    double perimeter = 0;
    for (uint32_t i = 0; i < tiles->ring_count; i++) {
        doubled_area(area, tiles->points + tiles->ring_starts[i],
                     tiles->ring_starts[i + 1] - tiles->ring_starts[i]);
        mpq_add(excess, excess, area);
    }
    for (uint32_t ring = 0, polygon = 0; ring < set->ring_count; ring++) {
        const trigon_point *points = set->points + set->ring_starts[ring];
        uint32_t count = set->ring_starts[ring + 1] - set->ring_starts[ring];
        bool shell = set->polygon_starts[polygon] == ring;
        polygon += shell;
        doubled_area(area, points, count);
        mpq_abs(area, area);
        (shell ? mpq_sub : mpq_add)(excess, excess, area);
        for (uint32_t i = 0; i < count; i++)
            perimeter +=
                hypot(points[i].x - points[(i + 1) % count].x, points[i].y - points[(i + 1) % count].y);
    }
    mpq_abs(excess, excess);
    mpq_set_d(area, 2 * reach * perimeter);
    bool agree = mpq_cmp(excess, area) <= 0;
    mpq_clears(excess, area, NULL);
    return agree;
}

static bool near_an_edge(const shapes *set, trigon_point point, double reach) {
    for (uint32_t ring = 0; ring < set->ring_count; ring++)
        for (uint32_t start = set->ring_starts[ring], end = set->ring_starts[ring + 1], i = start; i < end;
             i++) {
            trigon_point a = set->points[i], b = set->points[i + 1 < end ? i + 1 : start];
            double x = b.x - a.x, y = b.y - a.y;
            double along = fmin(1, fmax(0, ((point.x - a.x) * x + (point.y - a.y) * y) / (x * x + y * y)));
            if (hypot(point.x - a.x - along * x, point.y - a.y - along * y) <= reach)
                return true;
        }
    return false;
}

static const char *cover_fault(const shapes *set, const shapes *tiles, trigon_point point) {
    trigon_regions regions = shapes_view(set), pieces = shapes_view(tiles);
    uint32_t places[3] = {0};
    for (uint32_t piece = 0; piece < tiles->region_count; piece++)
        places[rational_locate(&pieces, piece, point)]++;
    uint32_t inside = places[RATIONAL_INSIDE], on_edge = places[RATIONAL_BOUNDARY];
    if (inside > 0 && inside + on_edge > 1)
        return "pieces overlap";
    switch (rational_locate(&regions, 0, point)) {
    case RATIONAL_OUTSIDE:
        return inside + on_edge > 0 ? "a point outside is covered" : NULL;
    case RATIONAL_BOUNDARY:
        return inside > 0 || on_edge == 0 ? "a point of the boundary is on no piece's boundary" : NULL;
    default:
        return inside == 0 && on_edge < 2 ? "a point inside is not covered" : NULL;
    }
}

static trigon_point point_among(random_source *source, const shapes *set) {
    trigon_point point = set->points[random_below(source, set->point_count)];
    for (int i = 0; i < 2; i++) {
        trigon_point toward = set->points[random_below(source, set->point_count)];
        double share = 0.7 * random_unit(source);
        point =
            (trigon_point){point.x + share * (toward.x - point.x), point.y + share * (toward.y - point.y)};
    }
    return point;
}

/* Points within `reach` of the input's edges prove nothing, nor do those near cuts that were rounded. */
static const char *sample_fault(random_source *source, const shapes *set, const shapes *tiles, double reach,
                                bool rounded_cuts) {
    const char *fault = NULL;
    trigon_point *hard = locating_points(source, tiles->point_count ? tiles : set, SAMPLES);
    for (size_t i = 0; i < 2 * SAMPLES && !fault; i++) {
        trigon_point point = i < SAMPLES ? hard[i] : point_among(source, set);
        if (reach > 0 &&
            (near_an_edge(set, point, reach) || (rounded_cuts && near_an_edge(tiles, point, reach))))
            continue;
        fault = cover_fault(set, tiles, point);
    }
    free(hard);
    return fault;
}

static bool has_vertex(const shapes *set, trigon_point point) {
    for (uint32_t i = 0; i < set->point_count; i++)
        if (same_point(set->points[i], point))
            return true;
    return false;
}

const char *tiling_fault(random_source *source, const shapes *set, bool valid,
                         trigon_decompose_options options, const trigon_pieces *pieces) {
    bool extended = options.method == TRIGON_DECOMPOSE_EXTEND, exact = valid && !extended;
    uint32_t max_vertices = options.method == TRIGON_DECOMPOSE_TRIANGLES ? 3 : options.max_vertices;
    const char *fault = NULL;
    shapes tiles = {0};
    for (size_t piece = 0; piece < pieces->count && !fault; piece++) {
        size_t start = pieces->starts[piece], end = pieces->starts[piece + 1];
        fault = piece_fault(pieces->points + start, (uint32_t)(end - start), max_vertices);
        for (size_t i = start; i < end; i++) {
            if (exact && !has_vertex(set, pieces->points[i]))
                fault = "a piece has a new vertex";
            shapes_add_point(&tiles, pieces->points[i]);
        }
        locating_end_region(&tiles);
    }
    double reach = exact ? 0 : rounding_reach(set);
    if (!fault && valid && !areas_agree(set, &tiles, reach))
        fault = "the areas differ";
    if (!fault && set->point_count > 0)
        fault = sample_fault(source, set, &tiles, reach, extended);
    shapes_free(&tiles);
    return fault;
}

double tiling_width(const trigon_point *ring, size_t count) {
    double least = INFINITY;
    for (size_t from = count - 1, to = 0; to < count; from = to++) {
        double x = ring[to].x - ring[from].x, y = ring[to].y - ring[from].y, most = 0;
        for (size_t i = 0; i < count; i++)
            most = fmax(most, fabs(x * (ring[i].y - ring[from].y) - y * (ring[i].x - ring[from].x)));
        least = fmin(least, most / hypot(x, y));
    }
    return least;
}

typedef struct search {
    uint32_t count, max_vertices;
    const trigon_point *points;
    double min_width;
    int turns[MOST_SEARCHED][MOST_SEARCHED][MOST_SEARCHED]; /* positive toward the inside */
    bool diagonal[MOST_SEARCHED][MOST_SEARCHED];
    uint8_t optimal_count[1 << MOST_SEARCHED]; /* by set of corners; 0 until known */
} search;

static bool is_diagonal(const search *self, const trigon_point *ring, uint32_t from, uint32_t to) {
    for (uint32_t i = 0; i < self->count; i++) {
        uint32_t next = (i + 1) % self->count;
        if (i != from && i != to && next != from && next != to &&
            meeting_of_segments(ring[from], ring[to], ring[i], ring[next]))
            return false;
    }
    uint32_t before = (from ? from : self->count) - 1, after = from + 1 < self->count ? from + 1 : 0;
    bool left_of_before = self->turns[before][from][to] > 0, left_of_after = self->turns[from][after][to] > 0;
    return self->turns[before][from][after] >= 0 ? left_of_before && left_of_after
                                                 : left_of_before || left_of_after;
}

static uint32_t optimal_count_of(search *self, uint32_t corners) {
    if (self->optimal_count[corners])
        return self->optimal_count[corners];
    uint32_t ring[MOST_SEARCHED], count = 0;
    for (uint32_t i = 0; i < self->count; i++)
        if (corners >> i & 1)
            ring[count++] = i;
    bool whole = !self->max_vertices || count <= self->max_vertices;
    for (uint32_t i = 0; i < count; i++)
        whole &= self->turns[ring[i]][ring[(i + 1) % count]][ring[(i + 2) % count]] >= 0;
    trigon_point points[MOST_SEARCHED];
    for (uint32_t i = 0; i < count; i++)
        points[i] = self->points[ring[i]];
    uint32_t best = whole && tiling_width(points, count) >= self->min_width ? 1 : UINT8_MAX;
    for (uint32_t i = 0; i < count && !whole; i++)
        for (uint32_t j = i + 2; j < count - (i == 0); j++) {
            if (!self->diagonal[ring[i]][ring[j]])
                continue;
            uint32_t from = 1U << ring[i], to = 1U << ring[j], between = corners & (to - 2 * from);
            uint32_t sum =
                optimal_count_of(self, between | from | to) + optimal_count_of(self, corners & ~between);
            best = sum < best ? sum : best;
        }
    return self->optimal_count[corners] = (uint8_t)best;
}

uint32_t tiling_optimal_count(const trigon_point *ring, uint32_t count, uint32_t max_vertices,
                              double min_width) {
    cr_assert_leq(count, MOST_SEARCHED);
    search self = {.count = count, .max_vertices = max_vertices, .points = ring, .min_width = min_width};
    int winding = tiling_winding(ring, count);
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = a + 1; b < count; b++)
            for (uint32_t c = b + 1; c < count; c++) {
                int turn = winding * rational_orientation(ring[a], ring[b], ring[c]);
                self.turns[a][b][c] = self.turns[b][c][a] = self.turns[c][a][b] = turn;
                self.turns[c][b][a] = self.turns[b][a][c] = self.turns[a][c][b] = -turn;
            }
    for (uint32_t from = 0; from < count; from++)
        for (uint32_t to = from + 2; to < count; to++)
            self.diagonal[from][to] = is_diagonal(&self, ring, from, to);
    return optimal_count_of(&self, (1U << count) - 1);
}
