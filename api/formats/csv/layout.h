/* Where a file's rows have their coordinates, and how they are written, from its header and first rows. */
#ifndef TRIGON_API_CSV_LAYOUT_H
#define TRIGON_API_CSV_LAYOUT_H

#include "api/formats/csv/options.h"
#include "api/formats/csv/pairing.h"

typedef struct row_layout {
    size_t columns[AXIS_COUNT]; /* the same for both where one cell holds the point */
    size_t first_axis;          /* in such a cell; AXIS_COUNT if its name does not say */
    bool degrees;               /* the coordinates are named as longitude and latitude */
    bool is_odd;                /* the two names are not alike */
    bool has_hemispheres;       /* the column after each coordinate holds N, S, E or W */
    sign_rule signs[AXIS_COUNT];
    /* The cells of most rows, if they have more than the header, and else the header's. */
    size_t usual_width;
} row_layout;

static inline bool layout_is_one_cell(const row_layout *layout) {
    return layout->columns[AXIS_X] == layout->columns[AXIS_Y];
}

/* A line that is taken as the header. */
typedef struct header_view {
    const char *at;
    const cell_list *names;
    const row_sample *sample;
    const table_options *options;
} header_view;

/* Finds the first column from `from` on whose cells hold whole points. */
bool layout_find_points(const header_view *header, size_t from, row_layout *layout);

/* Chooses among the pairs, or takes the column of points if there are none. Refuses where two choices are
 * likely, or none is. */
trigon_status layout_choose(trigon_context *context, const header_view *header, const header_pairs *pairs,
                            row_layout *layout);

#endif
