#include "api/formats/csv/layout.h"
#include "api/formats/csv/coordinates.h"
#include "api/formats/csv/degrees.h"

#include <ctype.h>

#define SAME_PLACE 0.01 /* degrees: a copy of a coordinate may be rounded */

static text_span name_at(const header_view *header, size_t column) {
    return cell_list_at(header->names, column);
}

static bool read_sample_point(const header_view *header, const row_layout *layout, size_t row,
                              trigon_point *point) {
    cell_number numbers[AXIS_COUNT];
    char mark = header->options->decimal_mark;
    if (layout_is_one_cell(layout))
        cell_read_point(sample_cell(header->sample, row, *layout->columns), layout->first_axis, mark,
                        numbers);
    else
        for (size_t axis = 0; axis < AXIS_COUNT; axis++)
            cell_read_coordinate(sample_cell(header->sample, row, layout->columns[axis]), axis, mark,
                                 layout->degrees, &numbers[axis]);
    *point = (trigon_point){numbers[AXIS_X].value, numbers[AXIS_Y].value};
    return !isnan(point->x) && !isnan(point->y);
}

/* A title has points below it too, but seldom has as many cells as their rows. */
bool layout_find_points(const header_view *header, size_t from, row_layout *layout) {
    const char *const *wanted = header->options->names;
    size_t width = header->names->ends.count;
    for (size_t column = from; column < width; column++) {
        text_span name = name_at(header, column);
        if (!name.size || (wanted[AXIS_X] && !pairing_fit_wanted(name, wanted[AXIS_X])) ||
            (wanted[AXIS_Y] && !pairing_fit_wanted(name, wanted[AXIS_Y])))
            continue;
        *layout = (row_layout){.columns = {column, column}};
        layout->first_axis = name_first_axis(name, &layout->degrees);
        for (size_t row = 0; row < header->sample->count; row++) {
            trigon_point point;
            if ((sample_width(header->sample, row) == width || width > 1) &&
                read_sample_point(header, layout, row, &point))
                return true;
        }
    }
    return false;
}

static trigon_status refuse_rivals(trigon_context *context, const header_view *header, size_t axis,
                                   size_t column, size_t rival) {
    text_span first = name_at(header, column < rival ? column : rival);
    text_span second = name_at(header, column < rival ? rival : column);
    return REFUSE(context, PROBLEM_MALFORMED_CSV, header->at,
                  "the header is ambiguous: `%.*s` and `%.*s` could each be %c; %s", TEXT_QUOTED(first),
                  TEXT_QUOTED(second), "xy"[axis],
                  text_equal(first, second) ? "rename one" : "choose with `x_column` and `y_column`");
}

static row_layout layout_of(const column_pair *pair) {
    return (row_layout){.columns = {pair->columns[AXIS_X], pair->columns[AXIS_Y]},
                        .degrees = pair->names[AXIS_X].degrees && pair->names[AXIS_Y].degrees};
}

/* What the sample's points are like under one layout. */
typedef struct {
    size_t count, fitting, in_area;
    bool has_fraction[AXIS_COUNT];
} point_survey;

static point_survey survey(const header_view *header, const row_layout *layout) {
    point_survey found = {0};
    for (size_t row = 0; row < header->sample->count; row++) {
        trigon_point point;
        if (!read_sample_point(header, layout, row, &point))
            continue;
        found.count++;
        found.fitting += point_fits_degrees(point);
        found.in_area += box_holds(header->options->area, point);
        found.has_fraction[AXIS_X] |= point.x != floor(point.x);
        found.has_fraction[AXIS_Y] |= point.y != floor(point.y);
    }
    return found;
}

/* In most rows: a copy may have mistakes or marks for no value of its own. */
static bool give_same_places(const header_view *header, const row_layout *first, const row_layout *second) {
    size_t shared = 0, same = 0;
    for (size_t row = 0; row < header->sample->count; row++) {
        trigon_point a, b;
        if (!read_sample_point(header, first, row, &a) || !read_sample_point(header, second, row, &b))
            continue;
        same += fabs(a.x - b.x) <= SAME_PLACE && fabs(a.y - b.y) <= SAME_PLACE;
        shared++;
    }
    return 2 * same > shared;
}

typedef enum {
    TAKE_PLAIN,
    TAKE_OTHER,
    TAKE_NEITHER
} verdict;

/* Between columns such as x and y, and others that may hold degrees. `is_favoured` says that the first have
 * the better names. */
static verdict weigh(const header_view *header, const row_layout *plain, const row_layout *other,
                     bool is_favoured) {
    point_survey own = survey(header, plain), rival = survey(header, other);
    bool own_fit = 2 * own.fitting > own.count, rival_fits = 2 * rival.fitting > rival.count;
    if (header->options->values == VALUES_NOT_DEGREES || give_same_places(header, plain, other))
        return TAKE_PLAIN;
    if (!rival_fits)
        return is_favoured || (own.in_area && rival.count) ? TAKE_PLAIN : TAKE_NEITHER;
    if (header->options->converts_degrees && !own.in_area && !own_fit)
        return TAKE_OTHER;
    if (header->options->values == VALUES_UNKNOWN && (own_fit || !header->options->is_of_features))
        return is_favoured || (own.in_area && !own_fit) ? TAKE_PLAIN : TAKE_NEITHER;
    if (!own_fit)
        return TAKE_OTHER;
    return is_favoured && own.in_area && !rival.in_area ? TAKE_PLAIN : TAKE_NEITHER;
}

/* Names that are not alike may be those of unrelated columns: each has words of its own, or one rests on an
 * everyday word and reads or counts like something else. */
static bool is_unrelated(const header_view *header, const column_pair *pair) {
    const char *const *wanted = header->options->names;
    const axis_name *names = pair->names;
    if (!wanted[AXIS_X] && !wanted[AXIS_Y] && names[AXIS_X].has_subject && names[AXIS_Y].has_subject &&
        !(names[AXIS_X].stem_words & names[AXIS_Y].stem_words))
        return true;
    row_layout layout = layout_of(pair);
    point_survey values = survey(header, &layout);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (!wanted[axis] && names[axis].is_everyday &&
            !(names[AXIS_X].stem_words & names[AXIS_Y].stem_words) &&
            (names[axis].is_adjective || (!values.has_fraction[axis] && values.has_fraction[1 - axis])))
            return true;
    return false;
}

static trigon_status take_pair(trigon_context *context, const header_view *header, const column_pair *pair,
                               row_layout *layout) {
    if (pair->has_rival)
        return refuse_rivals(context, header, pair->rival_axis, pair->columns[pair->rival_axis], pair->rival);
    text_span x = name_at(header, pair->columns[AXIS_X]), y = name_at(header, pair->columns[AXIS_Y]);
    if (pair->rank == RANK_ODD && is_unrelated(header, pair))
        return REFUSE(
            context, PROBLEM_MALFORMED_CSV, header->at,
            "`%.*s` and `%.*s` do not look like one point's x and y; name the columns with `x_column` "
            "and `y_column`",
            TEXT_QUOTED(x), TEXT_QUOTED(y));
    *layout = layout_of(pair);
    layout->is_odd = pair->rank == RANK_ODD;
    /* What both names have, as in lon_s and lat_s, is no hemisphere. */
    bool share_words = pair->names[AXIS_X].others && pair->names[AXIS_X].others == pair->names[AXIS_Y].others;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        text_span name = axis == AXIS_X ? x : y;
        if (pair->names[axis].degrees && (!share_words || memchr(name.data, '(', name.size)))
            layout->signs[axis] = name_sign_rule(name, axis);
    }
    return TRIGON_OK;
}

static trigon_status take_points(trigon_context *context, const header_view *header, row_layout *layout) {
    row_layout later;
    layout_find_points(header, 0, layout);
    for (size_t from = *layout->columns + 1; layout_find_points(header, from, &later);
         from = *later.columns + 1)
        if (!give_same_places(header, layout, &later))
            return refuse_rivals(context, header, AXIS_X, *layout->columns, *later.columns);
    return TRIGON_OK;
}

static trigon_status choose_columns(trigon_context *context, const header_view *header,
                                    const header_pairs *pairs, row_layout *layout) {
    const column_pair *plain = &pairs->plain, *degrees = &pairs->degrees, *best = pairing_best(pairs);
    if (!best->rank)
        return take_points(context, header, layout);
    const char *const *wanted = header->options->names;
    if (wanted[AXIS_X] || wanted[AXIS_Y] || plain->rank < degrees->rank || plain->rank < RANK_ALIKE)
        return take_pair(context, header, best, layout);
    row_layout own = layout_of(plain), other = layout_of(degrees);
    if (!degrees->rank && !layout_find_points(header, 0, &other))
        return take_pair(context, header, plain, layout);
    bool is_favoured = !degrees->rank || (plain->rank == RANK_EXACT && degrees->rank < RANK_EXACT);
    switch (weigh(header, &own, &other, is_favoured)) {
    case TAKE_PLAIN:
        return take_pair(context, header, plain, layout);
    case TAKE_OTHER:
        return degrees->rank ? take_pair(context, header, degrees, layout)
                             : take_points(context, header, layout);
    default:
        return refuse_rivals(context, header, AXIS_X, own.columns[AXIS_X], other.columns[AXIS_X]);
    }
}

/* A row of units may say what the names do not, as with degrees_west. */
static void read_units(const header_view *header, row_layout *layout) {
    for (size_t axis = 0; axis < AXIS_COUNT && header->sample->count; axis++) {
        text_span unit = sample_cell(header->sample, 0, layout->columns[axis]);
        cell_number number;
        if (!layout->signs[axis] && cell_read_coordinate(unit, axis, 0, true, &number) == CELL_WORD)
            layout->signs[axis] = name_sign_rule(unit, axis);
    }
}

static bool has_hemisphere_columns(const header_view *header, const row_layout *layout) {
    size_t count = 0;
    for (size_t row = 0; row < header->sample->count; row++) {
        trigon_point point;
        if (!read_sample_point(header, layout, row, &point))
            continue;
        for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
            text_span cell = sample_cell(header->sample, row, layout->columns[axis] + 1);
            int letter = cell.size == 1 ? toupper((unsigned char)*cell.data) : 0;
            if (cell.size && letter != "EN"[axis] && letter != "WS"[axis])
                return false;
            count += cell.size;
        }
    }
    return count >= AXIS_COUNT;
}

static size_t find_usual_width(const header_view *header) {
    const row_sample *sample = header->sample;
    size_t named = header->names->ends.count;
    for (size_t row = 0; row < sample->count; row++) {
        size_t width = sample_width(sample, row), alike = 0;
        for (size_t other = 0; width > named && other < sample->count; other++)
            alike += sample_width(sample, other) == width;
        if (2 * alike > sample->count)
            return width;
    }
    return named;
}

trigon_status layout_choose(trigon_context *context, const header_view *header, const header_pairs *pairs,
                            row_layout *layout) {
    TRY(choose_columns(context, header, pairs, layout));
    layout->usual_width = find_usual_width(header);
    if (header->options->values == VALUES_NOT_DEGREES) {
        layout->degrees = false;
        layout->signs[AXIS_X] = layout->signs[AXIS_Y] = SIGN_AS_WRITTEN;
    } else if (layout->degrees && !layout_is_one_cell(layout)) {
        read_units(header, layout);
        layout->has_hemispheres = has_hemisphere_columns(header, layout);
    }
    return TRIGON_OK;
}
