#include "api/formats/csv/pairing.h"

#include <strings.h>

#define MOST_CANDIDATES 64

typedef struct {
    size_t column;
    axis_name name;
    bool is_wanted;
} candidate;

/* The columns that could be one axis. Of too many, the likeliest are kept. */
typedef struct {
    size_t count;
    bool is_partial;
    candidate items[MOST_CANDIDATES];
} candidate_list;

name_fit pairing_fit_wanted(text_span name, const char *wanted) {
    text_span given = cell_trim(text_of(wanted));
    if (given.size != name.size || strncasecmp(given.data, name.data, name.size) != 0)
        return FIT_NONE;
    return text_equal(given, name) ? FIT_EXACT : FIT_LOOSE;
}

static unsigned likelihood(const candidate *item) {
    return 2 * item->name.fit + item->name.degrees;
}

static void add_candidate(candidate_list *list, candidate added) {
    if (list->count < MOST_CANDIDATES) {
        list->items[list->count++] = added;
        return;
    }
    list->is_partial = true;
    for (candidate *item = list->items + MOST_CANDIDATES; item-- > list->items;) {
        if (likelihood(item) < likelihood(&added) && item->name.fit != FIT_EXACT) {
            *item = added;
            return;
        }
    }
}

static void list_candidates(const cell_list *names, size_t axis, const char *wanted, candidate_list *list) {
    name_fit least = FIT_LOOSE;
    list->count = 0;
    list->is_partial = false;
    for (size_t column = 0; column < names->ends.count; column++) {
        text_span name = cell_list_at(names, column);
        candidate item = {column, name_read(name, axis), wanted != NULL};
        name_fit fit = wanted ? pairing_fit_wanted(name, wanted) : item.name.fit;
        if (wanted && fit > least) {
            least = fit;
            list->count = 0;
        }
        if (fit >= least)
            add_candidate(list, item);
    }
}

static pair_rank rank_of(const candidate *x, const candidate *y) {
    if (x->column == y->column)
        return RANK_NONE;
    if (x->is_wanted && y->is_wanted)
        return RANK_EXACT;
    if (x->name.fit && y->name.fit && x->name.degrees == y->name.degrees &&
        (x->name.stem == y->name.stem || x->name.others == y->name.others))
        return x->name.fit == FIT_EXACT && y->name.fit == FIT_EXACT ? RANK_EXACT : RANK_ALIKE;
    return (x->is_wanted || x->name.fit == FIT_EXACT) && (y->is_wanted || y->name.fit == FIT_EXACT)
               ? RANK_MIXED
               : RANK_ODD;
}

static void set_rival(column_pair *pair, size_t axis, size_t column) {
    if (pair->has_rival || column == pair->columns[axis])
        return;
    pair->has_rival = true;
    pair->rival = column;
    pair->rival_axis = axis;
}

static void offer(column_pair *best, const candidate *x, const candidate *y) {
    pair_rank rank = rank_of(x, y);
    if (rank > best->rank) {
        *best = (column_pair){rank, {x->column, y->column}, .names = {x->name, y->name}};
    } else if (rank && rank == best->rank) {
        set_rival(best, AXIS_X, x->column);
        set_rival(best, AXIS_Y, y->column);
    }
}

/* A loose pair does not beat a column that is plainly named `lat`, which may have a misspelt partner. */
static void note_leftovers(column_pair *pair, size_t axis, const candidate_list *list) {
    for (const candidate *item = list->items; item < list->items + list->count; item++)
        if (list->is_partial || (item->name.fit == FIT_EXACT && item->name.degrees))
            set_rival(pair, axis, item->column);
}

header_pairs pairing_find(const cell_list *names, const char *const wanted[AXIS_COUNT]) {
    candidate_list lists[AXIS_COUNT];
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        list_candidates(names, axis, wanted[axis], &lists[axis]);
    header_pairs pairs = {0};
    for (const candidate *x = lists[AXIS_X].items; x < lists[AXIS_X].items + lists[AXIS_X].count; x++)
        for (const candidate *y = lists[AXIS_Y].items; y < lists[AXIS_Y].items + lists[AXIS_Y].count; y++)
            offer(x->name.degrees && y->name.degrees ? &pairs.degrees : &pairs.plain, x, y);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        if (pairs.degrees.rank == pairs.plain.rank && pairs.plain.rank < RANK_ALIKE)
            set_rival(&pairs.degrees, axis, pairs.plain.columns[axis]);
        if (wanted[AXIS_X] || wanted[AXIS_Y])
            continue;
        if (pairs.degrees.rank == RANK_ALIKE)
            note_leftovers(&pairs.degrees, axis, &lists[axis]);
        if (pairs.plain.rank == RANK_ALIKE)
            note_leftovers(&pairs.plain, axis, &lists[axis]);
    }
    return pairs;
}
