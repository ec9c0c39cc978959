#include "api/formats/csv/degrees.h"
#include "api/base/error.h"

/* One latitude, such as 99, in under one row of this many is a mark for no value, and shows no swap. */
#define PLACEHOLDER_RARITY 10

void degree_tally_add_misfit(degree_tally *tally, trigon_box area, trigon_point point, const char *row) {
    trigon_point swapped = {point.y, point.x};
    degree_tally added = {.misfits = 1,
                          .placeholders = point.x == point.y,
                          .misfit_in_area = point.x != point.y && box_holds(area, point)};
    added.far_misfit_in_area = added.misfit_in_area && !point_fits_degrees(swapped);
    if (point_fits_degrees(swapped)) {
        added.swapped = 1;
        added.swapped_in_area = box_holds(area, swapped);
        added.swapped_y = point.y;
        added.swapped_row = row;
    }
    degree_tally_merge(tally, &added);
}

void degree_tally_merge(degree_tally *tally, const degree_tally *later) {
    if (!tally->swapped) {
        tally->swapped_row = later->swapped_row;
        tally->swapped_y = later->swapped_y;
    }
    tally->swapped_vary |= later->swapped_vary || (later->swapped && later->swapped_y != tally->swapped_y);
    tally->fitting += later->fitting;
    tally->misfits += later->misfits;
    tally->placeholders += later->placeholders;
    tally->far_misfit_in_area |= later->far_misfit_in_area;
    tally->swapped += later->swapped;
    tally->fits_only_as_is |= later->fits_only_as_is;
    tally->misfit_in_area |= later->misfit_in_area;
    tally->swapped_in_area |= later->swapped_in_area;
}

trigon_status degrees_decide(trigon_context *context, const degree_tally *tally, const table_options *options,
                             bool is_named, bool *are_degrees) {
    size_t others = tally->misfits - tally->swapped - (tally->fitting ? tally->placeholders : 0);
    bool mostly_fit = tally->fitting + tally->swapped >= others;
    /* A map's coordinates are hardly ever as small as degrees. */
    bool may_be_planar = options->converts_degrees ? tally->far_misfit_in_area : tally->misfit_in_area;
    *are_degrees = options->values == VALUES_DEGREES ||
                   (options->values == VALUES_UNKNOWN && is_named && mostly_fit && !may_be_planar);
    bool is_placeholder = !tally->swapped_vary && tally->swapped * PLACEHOLDER_RARITY < tally->fitting;
    /* Columns named x and y may be those of a small plane, with points beyond the layer. */
    if (*are_degrees && mostly_fit && tally->swapped && !tally->fits_only_as_is && !is_placeholder &&
        (is_named || tally->swapped_in_area))
        return REFUSE(
            context, PROBLEM_BAD_COORDINATE, tally->swapped_row,
            "the latitude %.9g is beyond a pole, and the file fits with x and y swapped; correct the "
            "header, or name the columns with `x_column` and `y_column`",
            tally->swapped_y);
    return TRIGON_OK;
}
