/* Whether a file's points can be longitudes and latitudes, and in which order. */
#ifndef TRIGON_API_CSV_DEGREES_H
#define TRIGON_API_CSV_DEGREES_H

#include "api/formats/crs/crs.h"
#include "api/formats/csv/options.h"
#include "core/space/box.h"

#include <math.h>

/* Counts of points. Starts as zeros. */
typedef struct degree_tally {
    size_t fitting, misfits; /* neither counts 0, 0, which stands for no place in any system */
    bool fits_only_as_is;    /* a point that fits would not with x and y swapped */
    size_t placeholders;     /* misfits with equal values, such as -999 and -999, which stand for no place */
    bool far_misfit_in_area; /* one that would not fit if swapped either */
    bool misfit_in_area;     /* so the values may be plane coordinates */
    /* Of the misfits that would fit if swapped. */
    size_t swapped;
    bool swapped_in_area, swapped_vary;
    double swapped_y;
    const char *swapped_row; /* the first */
} degree_tally;

void degree_tally_add_misfit(degree_tally *tally, trigon_box area, trigon_point point, const char *row);

/* The point has no NaN. */
static inline void degree_tally_add(degree_tally *tally, const trigon_box *area, trigon_point point,
                                    const char *row) {
    if (!point_fits_degrees(point))
        degree_tally_add_misfit(tally, *area, point, row);
    else if (point.x != 0 || point.y != 0)
        tally->fitting++;
    tally->fits_only_as_is |= (fabs(point.x) > DEGREES_MOST_Y) & point_fits_degrees(point);
}

/* Adds the tally of later rows. */
void degree_tally_merge(degree_tally *tally, const degree_tally *later);

/* Sets *are_degrees, or refuses a file that fits only with its columns swapped. `is_named` says that the
 * coordinates are named or written as degrees. */
trigon_status degrees_decide(trigon_context *context, const degree_tally *tally, const table_options *options,
                             bool is_named, bool *are_degrees);

#endif
