#include "core/terrain/levels.h"
#include "core/space/box.h"

#include <stdlib.h>

/* Whole numbers up to this are exact, and so is the sum of two. */
#define EXACT_WHOLE 0x1p52
#define MOST_DECIMALS 15

typedef struct relief {
    double lowest, highest;
    double total_rise; /* from the lowest corner to the highest, over all triangles */
} relief;

static relief measure_relief(const trigon_mesh *mesh) {
    relief found = {INFINITY, -INFINITY, 0};
    for (size_t slot = 0; slot < mesh->net.triangles.count; slot++) {
        const mesh_triangle *triangle = &mesh->net.triangles.items[slot];
        if (!triangle_is_inside(triangle))
            continue;
        double a = terrain_height(mesh, triangle->corners[0]), b = terrain_height(mesh, triangle->corners[1]),
               c = terrain_height(mesh, triangle->corners[2]);
        double low = lesser(a, lesser(b, c)), high = greater(a, greater(b, c));
        found = (relief){lesser(found.lowest, low), greater(found.highest, high),
                         found.total_rise + (high - low)};
    }
    return found;
}

static bool scales_to_whole(double value, double scale) {
    return fabs(value * scale) < EXACT_WHOLE && round(value * scale) / scale == value;
}

/* Level k is (base + k x interval) / scale. Where a power of ten makes both whole, only the division rounds,
 * and the level is the double that its decimal digits would be read as. */
typedef struct progression {
    double base, interval, scale;
} progression;

static progression progression_of(double base, double interval) {
    double scale = 1;
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        if (scales_to_whole(base, scale) && scales_to_whole(interval, scale))
            return (progression){fmod(round(base * scale), round(interval * scale)), round(interval * scale),
                                 scale};
        scale *= 10;
    }
    return (progression){fmod(base, interval), interval, 1};
}

static trigon_status list_multiples(trigon_context *context, const trigon_mesh *mesh,
                                    const trigon_contour_options *options, level_list *levels) {
    if (!(options->interval > 0) || !isfinite(options->interval) || !isfinite(options->base))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT,
                            "the interval must be above 0, and it and the base must be finite");
    relief ground = measure_relief(mesh);
    TRY(context_spend(context, mesh->net.triangles.count));
    if (!(ground.lowest < ground.highest))
        return TRIGON_OK;
    double count = (ground.highest - ground.lowest) / options->interval;
    if (count > TRIGON_MAX_CONTOUR_LEVELS)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE,
                            "an interval of %g on heights from %g to %g gives about %.3g levels and %.3g "
                            "points; the limit is %d levels",
                            options->interval, ground.lowest, ground.highest, count,
                            ground.total_rise / options->interval, TRIGON_MAX_CONTOUR_LEVELS);
    progression series = progression_of(options->base, options->interval);
    double first = floor((ground.lowest * series.scale - series.base) / series.interval);
    for (size_t step = 0; step < (size_t)count + 3; step++)
        TRY(VECTOR_PUSH(context, levels,
                        (series.base + (first + (double)step) * series.interval) / series.scale));
    return TRIGON_OK;
}

static int compare_levels(const void *left, const void *right) {
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static trigon_status list_given(trigon_context *context, const trigon_contour_options *options,
                                level_list *levels) {
    if (options->level_count > TRIGON_MAX_CONTOUR_LEVELS)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "there are %zu levels; the limit is %d",
                            options->level_count, TRIGON_MAX_CONTOUR_LEVELS);
    for (size_t i = 0; i < options->level_count; i++)
        if (!isfinite(options->levels[i]))
            return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "every level must be finite");
    TRY(VECTOR_APPEND(context, levels, options->levels, options->level_count));
    qsort(levels->items, levels->count, sizeof *levels->items, compare_levels);
    return TRIGON_OK;
}

trigon_status levels_choose(trigon_context *context, const trigon_mesh *mesh,
                            const trigon_contour_options *options, level_list *levels) {
    TRY(options->level_count ? list_given(context, options, levels)
                             : list_multiples(context, mesh, options, levels));
    size_t kept = 0;
    for (size_t i = 0; i < levels->count; i++)
        if (kept == 0 || levels->items[i] > levels->items[kept - 1])
            levels->items[kept++] = levels->items[i] + 0.0; /* -0 becomes 0 */
    levels->count = kept;
    return context_spend(context, kept);
}
