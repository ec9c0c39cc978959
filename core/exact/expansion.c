#include "core/exact/expansion.h"
#include "core/exact/rounded.h"

#include <math.h>
#include <string.h>

static inline size_t append(double *terms, size_t count, double term) {
    if (term != 0)
        terms[count++] = term;
    return count;
}

/* a - b. */
static size_t expansion_difference(double a, double b, double *result) {
    rounded difference = add_exactly(a, -b);
    return append(result, append(result, 0, difference.error), difference.value);
}

/* Shewchuk's Fast-Expansion-Sum, with zero elimination. */
size_t expansion_add(const double *a, size_t a_count, const double *b, size_t b_count, double *result) {
    size_t count = 0, i = 0, j = 0;
    double carry = 0;
    while (i < a_count || j < b_count) {
        bool from_a = j == b_count || (i < a_count && fabs(a[i]) < fabs(b[j]));
        rounded sum = add_exactly(carry, from_a ? a[i++] : b[j++]);
        count = append(result, count, sum.error);
        carry = sum.value;
    }
    return append(result, count, carry);
}

/* Shewchuk's Scale-Expansion, with zero elimination. */
size_t expansion_scale(const double *a, size_t count, double factor, double *result) {
    size_t written = 0;
    double carry = 0;
    for (size_t i = 0; i < count; i++) {
        rounded product = multiply_exactly(a[i], factor);
        rounded low = add_exactly(carry, product.error), high = add_exactly(product.value, low.value);
        written = append(result, append(result, written, low.error), high.error);
        carry = high.value;
    }
    return append(result, written, carry);
}

size_t expansion_multiply(const double *a, size_t a_count, const double *b, size_t b_count, double *result,
                          double *scratch) {
    if (b_count == 0)
        return 0;
    double *row = scratch, *so_far = scratch + 2 * a_count;
    size_t count = expansion_scale(a, a_count, b[0], result);
    for (size_t j = 1; j < b_count; j++) {
        memcpy(so_far, result, count * sizeof *result);
        count = expansion_add(so_far, count, row, expansion_scale(a, a_count, b[j], row), result);
    }
    return count;
}

/* (a - b) x (c - d), in up to CROSS_TERMS / 2 terms. */
static size_t multiply_differences(double a, double b, double c, double d, double *result) {
    double left[DIFFERENCE_TERMS], right[DIFFERENCE_TERMS], scratch[CROSS_TERMS];
    size_t left_count = expansion_difference(a, b, left), right_count = expansion_difference(c, d, right);
    return expansion_multiply(left, left_count, right, right_count, result, scratch);
}

size_t expansion_dot(trigon_point a, trigon_point b, trigon_point c, trigon_point d, double *result) {
    double along_x[CROSS_TERMS / 2], along_y[CROSS_TERMS / 2];
    size_t x_count = multiply_differences(b.x, a.x, d.x, c.x, along_x);
    size_t y_count = multiply_differences(b.y, a.y, d.y, c.y, along_y);
    return expansion_add(along_x, x_count, along_y, y_count, result);
}

size_t expansion_cross(trigon_point a, trigon_point b, trigon_point c, trigon_point d, double *result) {
    return expansion_dot(a, b, (trigon_point){c.y, -c.x}, (trigon_point){d.y, -d.x}, result);
}

double expansion_estimate(const double *terms, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += terms[i];
    return sum;
}
