/* Which two names of a header go together as x and y, by the names alone. */
#ifndef TRIGON_API_CSV_PAIRING_H
#define TRIGON_API_CSV_PAIRING_H

#include "api/formats/csv/names.h"
#include "api/formats/csv/sample.h"

typedef enum pair_rank {
    RANK_NONE,
    RANK_ODD,   /* lat and stop_lon */
    RANK_MIXED, /* lon and y, or a usual name and one that the caller gave */
    RANK_ALIKE, /* stop_lon and stop_lat */
    RANK_EXACT, /* lon and lat, or two names that the caller gave */
} pair_rank;

typedef struct column_pair {
    pair_rank rank;
    size_t columns[AXIS_COUNT];
    axis_name names[AXIS_COUNT];
    /* Another column that has as good a claim to one axis. */
    bool has_rival;
    size_t rival, rival_axis;
} column_pair;

/* The best pair that is named as longitude and latitude, and the best of the others. */
typedef struct header_pairs {
    column_pair degrees, plain;
} header_pairs;

/* `wanted` has the caller's name for each axis, or NULL for a usual one. */
header_pairs pairing_find(const cell_list *names, const char *const wanted[AXIS_COUNT]);

static inline const column_pair *pairing_best(const header_pairs *pairs) {
    return pairs->degrees.rank >= pairs->plain.rank ? &pairs->degrees : &pairs->plain;
}

/* FIT_EXACT if the name is the one wanted, and FIT_LOOSE if it is so but for letter case. */
name_fit pairing_fit_wanted(text_span name, const char *wanted);

#endif
