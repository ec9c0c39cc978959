#include "core/space/point_set.h"
#include "core/exact/predicates.h"

#include <stdlib.h>

static int compare_points(const void *left, const void *right) {
    trigon_point a = *(const trigon_point *)left, b = *(const trigon_point *)right;
    return point_before(b, a) - point_before(a, b);
}

void points_sort(trigon_point *points, size_t count) {
    if (count > 1)
        qsort(points, count, sizeof *points, compare_points);
}

size_t points_sort_distinct(trigon_point *points, size_t count) {
    if (count == 0)
        return 0;
    points_sort(points, count);
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++)
        if (!point_equal(points[i], points[distinct - 1]))
            points[distinct++] = points[i];
    return distinct;
}

size_t points_find(const trigon_point *sorted, size_t count, trigon_point point) {
    const trigon_point *found = count ? bsearch(&point, sorted, count, sizeof *sorted, compare_points) : NULL;
    return found ? (size_t)(found - sorted) : count;
}

/* Andrew's monotone chain: goes through the sorted points and back again, keeping only left turns. */
size_t points_hull(trigon_point *points, size_t count, trigon_point *hull) {
    count = points_sort_distinct(points, count);
    size_t size = 0;
    for (size_t step = 0, fixed = 1; step + 1 < 2 * count; step++) {
        trigon_point point = points[step < count ? step : 2 * count - 2 - step];
        if (step == count)
            fixed = size;
        while (size > fixed && orientation(hull[size - 2], hull[size - 1], point) <= 0)
            size--;
        hull[size++] = point;
    }
    return size > 1 ? size - 1 : size;
}
