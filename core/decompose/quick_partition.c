#include "core/decompose/quick_partition.h"

enum {
    JOINS_LEFT = 1,
    JOINS_RIGHT = 2
};

/* A chord's subpolygon is a triangle on the chord, and the subpolygons beyond that triangle's other edges. */
typedef struct quick_division {
    uint8_t pieces;
    uint8_t first, last; /* as in a division */
    uint8_t apex : 6;
    uint8_t joins : 2; /* the pieces beyond those edges that the triangle is part of */
} quick_division;

typedef struct quick_search {
    const trigon_point *points;
    uint32_t count;
    size_t work;
    uint64_t reflex;
    uint64_t reach[QUICK_MAX_VERTICES]; /* for each vertex, those that it has a solved chord to */
    quick_division divisions[QUICK_MAX_VERTICES][QUICK_MAX_VERTICES];
} quick_search;

static inline int turn_at(const quick_search *search, uint32_t before, uint32_t at, uint32_t after) {
    return orientation(search->points[before], search->points[at], search->points[after]);
}

static inline bool is_reflex(const quick_search *search, uint32_t vertex) {
    return search->reflex >> vertex & 1;
}

/* Sets *joins to the sides that the triangle can join, and returns how many they are. */
static inline uint32_t join_sides(const quick_search *search, uint32_t from, uint32_t apex, uint32_t to,
                                  uint32_t *joins) {
    quick_division left = search->divisions[from][apex], right = search->divisions[apex][to];
    bool joins_left = left.pieces && turn_at(search, left.last, apex, to) >= 0 &&
                      turn_at(search, to, from, left.first) >= 0;
    bool joins_right = right.pieces && turn_at(search, from, apex, right.first) >= 0 &&
                       turn_at(search, right.last, to, from) >= 0;
    if (joins_left && joins_right && turn_at(search, left.last, apex, right.first) < 0) {
        /* Only one can join, and the angle at a reflex end is kept small. */
        joins_left = !is_reflex(search, from);
        joins_right = !joins_left;
    }
    *joins = (joins_left ? JOINS_LEFT : 0U) | (joins_right ? JOINS_RIGHT : 0U);
    return (uint32_t)joins_left + joins_right;
}

/* Of the divisions with the fewest pieces, keeps that whose piece on the chord is narrowest at reflex ends.
 */
static inline void solve_chord(quick_search *search, uint32_t from, uint32_t to, uint64_t apexes) {
    uint32_t best = UINT32_MAX;
    for (; apexes; apexes &= apexes - 1, search->work += 4) {
        uint32_t apex = (uint32_t)__builtin_ctzll(apexes), joins = 0;
        quick_division left = search->divisions[from][apex], right = search->divisions[apex][to];
        if ((uint32_t)left.pieces + right.pieces > (best >> 8) + 1 || turn_at(search, from, apex, to) <= 0)
            continue;
        uint32_t pieces = left.pieces + right.pieces + 1U - join_sides(search, from, apex, to, &joins);
        uint32_t first = joins & JOINS_LEFT ? left.first : apex,
                 last = joins & JOINS_RIGHT ? right.last : apex;
        uint32_t cost =
            pieces << 8 | ((to - first) * is_reflex(search, from) + (last - from) * is_reflex(search, to));
        if (cost >= best)
            continue;
        best = cost;
        search->divisions[from][to] =
            (quick_division){(uint8_t)pieces, (uint8_t)first, (uint8_t)last, apex & 63, joins & 3};
    }
    search->reach[from] |= (uint64_t)(best != UINT32_MAX) << to;
    search->reach[to] |= (uint64_t)(best != UINT32_MAX) << from;
}

static void list_cuts(const quick_search *search, optimal_solver *solver) {
    chord pending[QUICK_MAX_VERTICES] = {{0, (uint16_t)(search->count - 1)}};
    for (size_t depth = 1; depth > 0;) {
        chord base = pending[--depth];
        quick_division chosen = search->divisions[base.from][base.to];
        const chord sides[2] = {{base.from, chosen.apex}, {chosen.apex, base.to}};
        for (int side = 0; side < 2; side++) {
            if (sides[side].from + 1 == sides[side].to)
                continue;
            if (!(chosen.joins & (side ? JOINS_RIGHT : JOINS_LEFT)))
                solver->cuts.items[solver->cuts.count++] = sides[side];
            pending[depth++] = sides[side];
        }
    }
}

trigon_status quick_partition_solve(trigon_context *context, optimal_solver *solver, size_t to_beat,
                                    bool *found) {
    quick_search search; /* not zeroed: only the divisions of solved chords are read */
    uint32_t count = search.count = (uint32_t)solver->polygon.count;
    ASSERT(count <= QUICK_MAX_VERTICES);
    search.points = solver->polygon.items;
    search.reflex = search.work = 0;
    uint64_t blunt = 0;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        int turn = turn_at(&search, before, i, i + 1 < count ? i + 1 : 0);
        search.reflex |= (uint64_t)(turn < 0) << i;
        blunt |= (uint64_t)(turn <= 0) << i;
        search.reach[i] = 0;
    }
    TRY(VECTOR_RESERVE(context, &solver->cuts, count));
    solver->cuts.count = 0;
    /* A cut settles at most two reflex vertices. */
    *found = to_beat > (size_t)(__builtin_popcountll(search.reflex) + 1) / 2 + 1;
    if (!*found || !search.reflex)
        return TRIGON_OK;
    search.divisions[0][count - 1] = (quick_division){0};
    for (uint32_t to = 1; to < count; to++) {
        search.divisions[to - 1][to] = (quick_division){0};
        search.reach[to - 1] |= (uint64_t)1 << to;
        search.reach[to] |= (uint64_t)1 << (to - 1);
        /* A chord needs an apex, so the vertices to try are those that the solved ones reach. */
        uint64_t wanted = blunt >> to & 1 ? UINT64_MAX : blunt | (to + 1 == count);
        uint64_t open = search.reach[to - 1] & (((uint64_t)1 << (to - 1)) - 1);
        while (open & wanted) {
            uint32_t from = 63 - (uint32_t)__builtin_clzll(open & wanted);
            if ((from == 0 && to + 1 == count) ||
                (polygon_leaves_inward(search.points, count, from, is_reflex(&search, from), to) &&
                 polygon_leaves_inward(search.points, count, to, is_reflex(&search, to), from)))
                solve_chord(&search, from, to, search.reach[from] & search.reach[to]);
            open |= search.reach[to] >> from & 1 ? search.reach[from] : 0;
            open &= ((uint64_t)1 << from) - 1;
        }
    }
    *found = search.reach[0] >> (count - 1) & 1 && search.divisions[0][count - 1].pieces < to_beat;
    if (*found)
        list_cuts(&search, solver);
    return context_spend(context, search.work + count);
}
