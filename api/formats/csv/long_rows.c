#include "api/formats/csv/long_rows.h"
#include "api/formats/csv/coordinates.h"
#include "api/formats/csv/degrees.h"

#include <sys/param.h>

#define MOST_SHIFT 62
#define SPLIT_CELLS 3

/* Bit n of a mask is about the cell n places to the right of a coordinate's column. */
typedef struct {
    const row_layout *layout;
    const table_options *options;
    size_t first_axis, first_column; /* the leftmost coordinate */
    uint64_t numbers[AXIS_COUNT];    /* the cell could be this coordinate */
    uint64_t wholes, tails;          /* from the first column on; a tail could end a cell that was split */
    size_t earlier_tails;            /* before the first column */
    bool has_whole_coordinate;
} row_shape;

static bool could_be(const row_shape *shape, size_t axis, text_span cell) {
    const row_layout *layout = shape->layout;
    char mark = shape->options->decimal_mark;
    cell_number numbers[AXIS_COUNT];
    cell_kind kind = layout_is_one_cell(layout)
                         ? cell_read_point(cell, layout->first_axis, mark, numbers)
                         : cell_read_coordinate(cell, axis, mark, layout->degrees, &numbers[axis]);
    double most = axis == AXIS_X ? DEGREES_MOST_X : DEGREES_MOST_Y;
    bool are_degrees = layout->degrees && shape->options->values == VALUES_DEGREES;
    return kind == CELL_READ && fabs(numbers[axis].value) <= (are_degrees ? most : INFINITY);
}

/* Text or digits could follow a separator inside a cell. A number with decimals seldom does, but for the end
 * of one such as 1,234.5. */
static bool could_be_tail(text_span cell) {
    cell_number number;
    return !cell_read_number(cell, 0, &number) || !number.mark ||
           (cell.size > 3 && cell.data[3] == '.' && *cell.data != '-');
}

static void visit_cell(void *data, size_t column, text_span cell) {
    row_shape *shape = data;
    cell = cell_trim(cell);
    size_t offset = column - shape->first_column;
    /* The first cell ends no other, but may be a row's name that the header leaves out. */
    bool is_tail = (column || !shape->first_column) && could_be_tail(cell);
    if (column < shape->first_column) {
        shape->earlier_tails += is_tail;
    } else if (offset <= MOST_SHIFT) {
        shape->wholes |= (uint64_t)cell_is_whole(cell) << offset;
        shape->tails |= (uint64_t)is_tail << offset;
    }
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        size_t shift = column - shape->layout->columns[axis];
        if (shift <= MOST_SHIFT && could_be(shape, axis, cell))
            shape->numbers[axis] |= (uint64_t)1 << shift;
        shape->has_whole_coordinate |= shift == 0 && cell_is_whole(cell);
    }
}

typedef enum {
    SHIFT_IMPOSSIBLE,
    SHIFT_UNLIKELY,
    SHIFT_LIKELY
} shift_odds;

/* A split before both coordinates moves both, and one between them moves the second. */
static shift_odds odds_of_shift(const row_shape *shape, size_t excess) {
    const size_t *columns = shape->layout->columns;
    uint64_t first = shape->numbers[shape->first_axis], second = shape->numbers[1 - shape->first_axis];
    bool are_apart = columns[1 - shape->first_axis] > shape->first_column + 1;
    shift_odds odds = SHIFT_IMPOSSIBLE;
    for (size_t shift = 1; shift <= MIN(excess, MOST_SHIFT); shift++) {
        if (!(second >> shift & 1))
            continue;
        size_t tails = shape->earlier_tails + (size_t)__builtin_popcountll(shape->tails << (64 - shift));
        if ((are_apart && first & 1) || (first >> shift & 1 && tails >= shift))
            return SHIFT_LIKELY;
        if (first >> shift & 1)
            odds = SHIFT_UNLIKELY;
    }
    return odds;
}

trigon_status long_row_check(row_reader *reader, const row_reader *outer, const table_header *header,
                             const table_options *options, bool *is_doubtful) {
    const row_layout *layout = &header->layout;
    size_t first_axis = layout->columns[AXIS_Y] < layout->columns[AXIS_X], width = header_width(header);
    row_shape shape = {layout, options, first_axis, .first_column = layout->columns[first_axis]};
    reader->at = outer->row.data;
    reader->visit = visit_cell;
    reader->data = &shape;
    trigon_status status = rows_next(reader);
    reader->data = NULL;
    TRY(status);
    uint64_t split = (1U << SPLIT_CELLS) - 1;
    if (header->separator == ',' && outer->filled > width && (shape.wholes & split) == split)
        return REFUSE(reader->context, PROBLEM_MALFORMED_CSV, outer->row.data,
                      "the row has %zu cells and the header %zu, as if decimal commas had split its "
                      "coordinates; put them in quotes",
                      outer->filled, width);
    shift_odds odds = odds_of_shift(&shape, outer->cells - width);
    bool reads_in_place = shape.numbers[AXIS_X] & shape.numbers[AXIS_Y] & 1;
    /* Where most rows are as long, and the columns hold decimals, the header just lacks a name. */
    bool is_usual = outer->cells == layout->usual_width && outer->cells > width && reads_in_place &&
                    !shape.has_whole_coordinate;
    if (odds == SHIFT_LIKELY && !is_usual)
        return REFUSE(
            reader->context, PROBLEM_MALFORMED_CSV, outer->row.data,
            "the row has %zu cells and the header %zu, so its coordinates may have moved to the right; "
            "quote any cell that holds the separator, or name every column",
            outer->cells, width);
    *is_doubtful |= odds != SHIFT_IMPOSSIBLE;
    return TRIGON_OK;
}
