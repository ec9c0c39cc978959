#include "core/exact/offset.h"
#include "core/exact/expansion.h"

/* Relative to the sum of all lengths. A distance is off by the roundings of its inputs, which are two each,
 * and by about ten of its own. */
#define DISTANCE_ERROR (32 * ROUNDING)

enum {
    SUM_TERMS = 6,
    PRODUCT_TERMS = 2 * SUM_TERMS * SUM_TERMS,
    /* Of an edge and an offset: two products of two terms and four. */
    MIXED_TERMS = 32,
    SQUARE_TERMS = 2 * MIXED_TERMS * MIXED_TERMS,
    REACH_TERMS = 18,
    SCALED_REACH_TERMS = 2 * REACH_TERMS * CROSS_TERMS
};

typedef struct {
    size_t count;
    double terms[SUM_TERMS];
} exact_sum;

typedef struct {
    exact_sum x, y;
} exact_vector;

static void sum_add(exact_sum *sum, double term) {
    exact_sum before = *sum;
    sum->count = expansion_add(before.terms, before.count, &term, term != 0, sum->terms);
}

static exact_vector vector_add(exact_vector vector, trigon_point from, trigon_point to) {
    sum_add(&vector.x, to.x);
    sum_add(&vector.x, -from.x);
    sum_add(&vector.y, to.y);
    sum_add(&vector.y, -from.y);
    return vector;
}

static exact_vector vector_of(directed_line line) {
    return vector_add((exact_vector){0}, line.from, line.to);
}

static exact_vector vector_of_offset(const exact_offset *offset) {
    return vector_add(vector_of(offset->gap), offset->move.from, offset->move.to);
}

static exact_vector normal_of(directed_line line) {
    return vector_of((directed_line){point_left(line.from), point_left(line.to)});
}

static size_t multiply(const exact_sum *a, const exact_sum *b, double *result) {
    double scratch[PRODUCT_TERMS + 2 * SUM_TERMS];
    return expansion_multiply(a->terms, a->count, b->terms, b->count, result, scratch);
}

static size_t dot(const exact_vector *a, const exact_vector *b, double *result) {
    double along_x[PRODUCT_TERMS], along_y[PRODUCT_TERMS];
    size_t x_count = multiply(&a->x, &b->x, along_x), y_count = multiply(&a->y, &b->y, along_y);
    return expansion_add(along_x, x_count, along_y, y_count, result);
}

static int sign_of_dot(const exact_vector *a, const exact_vector *b) {
    double terms[2 * PRODUCT_TERMS];
    return expansion_sign(terms, dot(a, b, terms));
}

double offset_cross_exactly(const directed_line *edge, const exact_offset *offset) {
    exact_vector normal = normal_of(*edge), vector = vector_of_offset(offset);
    double terms[MIXED_TERMS];
    size_t count = dot(&normal, &vector, terms);
    double estimate = expansion_estimate(terms, count);
    /* The smaller terms could round to the opposite of the largest. */
    return count > 0 && estimate == 0 ? terms[count - 1] * ROUNDING : estimate;
}

/* Minus the reach's square. */
static size_t square_reach(exact_reach reach, double *result) {
    exact_sum plus = {0}, minus = {0};
    for (size_t i = 0; i < sizeof reach.terms / sizeof *reach.terms; i++) {
        sum_add(&plus, reach.terms[i]);
        sum_add(&minus, -reach.terms[i]);
    }
    return multiply(&plus, &minus, result);
}

static int distance_sign_exactly(directed_line edge, const exact_offset *offset, exact_reach reach) {
    exact_vector along = vector_of(edge), from_start = vector_of_offset(offset);
    exact_vector from_end = vector_add(from_start, edge.to, edge.from), normal = normal_of(edge);
    double reaches[REACH_TERMS], square[SQUARE_TERMS], sum[SQUARE_TERMS + SCALED_REACH_TERMS];
    size_t reach_count = square_reach(reach, reaches);
    const exact_vector *from_corner = sign_of_dot(&along, &from_start) <= 0 ? &from_start
                                      : sign_of_dot(&along, &from_end) >= 0 ? &from_end
                                                                            : NULL;
    if (from_corner) {
        size_t count = dot(from_corner, from_corner, square);
        return expansion_sign(sum, expansion_add(square, count, reaches, reach_count, sum));
    }
    double cross[MIXED_TERMS], length[CROSS_TERMS], scaled[SCALED_REACH_TERMS];
    size_t cross_count = dot(&normal, &from_start, cross), length_count = dot(&along, &along, length);
    size_t square_count = expansion_multiply(cross, cross_count, cross, cross_count, square, sum);
    size_t scaled_count = expansion_multiply(reaches, reach_count, length, length_count, scaled, sum);
    return expansion_sign(sum, expansion_add(square, square_count, scaled, scaled_count, sum));
}

int offset_distance_sign(directed_line edge, exact_offset offset, exact_reach reach) {
    trigon_point along = line_vector(edge), gap = line_vector(offset.gap), move = line_vector(offset.move);
    double length = reach.terms[0] + reach.terms[1] + reach.terms[2];
    double excess =
        sqrt(segment_distance_squared((trigon_point){0, 0}, along, point_along(gap, move, 1))) - length;
    if (fabs(excess) >
        DISTANCE_ERROR * (taxicab_length(along) + taxicab_length(gap) + taxicab_length(move) + length))
        return excess > 0 ? 1 : -1;
    return distance_sign_exactly(edge, &offset, reach);
}
