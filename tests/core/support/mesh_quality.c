#include "tests/core/support/mesh_survey.h"

/* In degrees, and as a share of a length or an area: what measuring in doubles may get wrong. */
#define ANGLE_ERROR 1e-7
#define RELATIVE_ERROR 1e-9

/* Angle i is at corner i, and length i is of the edge that leaves it. */
typedef struct triangle_measures {
    double angles[3], lengths[3], area;
} triangle_measures;

static triangle_measures measure(const trigon_triangulation *result, size_t triangle) {
    trigon_point corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = survey_corner(result, 3 * triangle + i);
    mpq_t cross;
    mpq_init(cross);
    rational_cross(cross, corners[0], corners[1], corners[0], corners[2]);
    triangle_measures measures = {.area = mpq_get_d(cross) / 2};
    mpq_clear(cross);
    for (size_t i = 0; i < 3; i++) {
        trigon_point a = corners[i], b = corners[(i + 1) % 3], c = corners[(i + 2) % 3];
        double dot = (b.x - a.x) * (c.x - a.x) + (b.y - a.y) * (c.y - a.y);
        measures.angles[i] = atan2(2 * measures.area, dot) * 180 / M_PI;
        measures.lengths[i] = survey_distance(a, b);
    }
    return measures;
}

static bool is_constrained(const mesh_survey *survey, size_t half_edge) {
    return survey->listed[half_edge] || survey->twins[half_edge] == TRIGON_NONE;
}

static bool is_wedged(const mesh_survey *survey, size_t corner) {
    return is_constrained(survey, corner) && is_constrained(survey, survey_next(survey_next(corner)));
}

static bool is_on_ray(const mesh_survey *survey, trigon_point tip, trigon_point through, trigon_point point) {
    double first = survey_distance(tip, through), share = survey_distance(tip, point) / first;
    trigon_point expected = {tip.x + share * (through.x - tip.x), tip.y + share * (through.y - tip.y)};
    return survey_distance(expected, point) <= survey->slack * (1 + share);
}

/* Whether the edge that faces a corner joins the two sides of a sharp input corner with mesh outside it. */
static bool faces_across_small_angle(const mesh_survey *survey, size_t corner) {
    const trigon_triangulation *result = survey->result;
    trigon_point a = survey_corner(result, survey_next(corner)),
                 b = survey_corner(result, survey_next(survey_next(corner)));
    for (size_t i = 0; i < 3 * result->triangle_count; i++) {
        size_t back = survey_next(survey_next(i));
        if (!is_wedged(survey, i) ||
            (survey->twins[i] == TRIGON_NONE && survey->twins[back] == TRIGON_NONE) ||
            measure(result, i / 3).angles[i % 3] > survey->options->min_angle + ANGLE_ERROR)
            continue;
        trigon_point tip = survey_corner(result, i), one = survey_corner(result, survey_next(i)),
                     other = survey_corner(result, back);
        if ((is_on_ray(survey, tip, one, a) && is_on_ray(survey, tip, other, b)) ||
            (is_on_ray(survey, tip, one, b) && is_on_ray(survey, tip, other, a)))
            return true;
    }
    return false;
}

static bool exceeds(double value, double bound) {
    return bound > 0 && value > bound * (1 + RELATIVE_ERROR);
}

static const char *check_bounds(const mesh_survey *survey, size_t triangle,
                                const triangle_measures *measures) {
    const trigon_mesh_options *options = survey->options;
    trigon_point centroid = survey_centroid(survey->result, triangle);
    double size = options->size > 0 ? options->size : INFINITY;
    for (size_t i = 0; i < options->source_count; i++) {
        const trigon_size_source *source = &options->sources[i];
        size = fmin(size,
                    source->size + source->growth * (survey_distance(source->at, centroid) + survey->slack));
    }
    if (exceeds(measures->area, options->max_area))
        return survey_fault("triangle %zu has the area %g", triangle, measures->area);
    for (size_t i = 0; i < 3; i++) {
        double length = measures->lengths[i];
        if (measures->angles[i] < options->min_angle - ANGLE_ERROR && !is_wedged(survey, 3 * triangle + i) &&
            !faces_across_small_angle(survey, 3 * triangle + i))
            return survey_fault("triangle %zu has an angle of %g", triangle, measures->angles[i]);
        if (exceeds(length, size))
            return survey_fault("triangle %zu has an edge of %g where the size is %g", triangle, length,
                                size);
        if (is_constrained(survey, 3 * triangle + i) && exceeds(length, options->boundary_size))
            return survey_fault("triangle %zu has a boundary edge of %.17g", triangle, length);
    }
    return NULL;
}

/* An angle within ANGLE_ERROR of a threshold may count on either side of it. */
typedef struct tally {
    size_t surely, possibly;
} tally;

static void count_below(tally *count, double angle, double threshold) {
    count->surely += angle < threshold - ANGLE_ERROR;
    count->possibly += angle < threshold + ANGLE_ERROR;
}

typedef struct own_report {
    double min_angle, max_angle;
    double roundness; /* the aspect ratio's inverse, which stays well conditioned in slivers */
    tally exempt, below[TRIGON_ANGLE_BINS];
} own_report;

static void add_to_report(own_report *own, const mesh_survey *survey, size_t triangle,
                          const triangle_measures *measures) {
    double roundness = 8;
    for (size_t i = 0; i < 3; i++) {
        double angle = measures->angles[i];
        own->min_angle = fmin(own->min_angle, angle);
        own->max_angle = fmax(own->max_angle, angle);
        roundness *= sin(angle * M_PI / 360);
        for (size_t bin = 0; bin < TRIGON_ANGLE_BINS; bin++)
            count_below(&own->below[bin], angle, bin + 1 < TRIGON_ANGLE_BINS ? 10 * (double)(bin + 1) : 181);
        if (is_wedged(survey, 3 * triangle + i))
            count_below(&own->exempt, angle, survey->options->min_angle);
    }
    own->roundness = fmin(own->roundness, roundness);
}

static const char *compare_reports(const own_report *own, const trigon_quality *quality) {
    if (!(fabs(quality->min_angle - own->min_angle) <= ANGLE_ERROR &&
          fabs(quality->max_angle - own->max_angle) <= ANGLE_ERROR))
        return survey_fault("the angles span %.12g to %.12g, not %.12g to %.12g", own->min_angle,
                            own->max_angle, quality->min_angle, quality->max_angle);
    if (!(fabs(1 / quality->max_aspect_ratio - own->roundness) <= RELATIVE_ERROR))
        return survey_fault("the aspect ratio is %g, not %g", 1 / own->roundness, quality->max_aspect_ratio);
    double skewness = fmax((own->max_angle - 60) / 120, (60 - own->min_angle) / 60);
    if (!(fabs(quality->max_skewness - skewness) <= ANGLE_ERROR))
        return survey_fault("the skewness is %g, not %g", skewness, quality->max_skewness);
    for (size_t bin = 0, below = 0; bin < TRIGON_ANGLE_BINS; bin++) {
        below += quality->angle_histogram[bin];
        if (below < own->below[bin].surely || below > own->below[bin].possibly)
            return survey_fault("bin %zu of the histogram is wrong", bin);
    }
    /* Until refinement is complete, one sharp corner may be shared by several triangles. */
    if (quality->exempt < own->exempt.surely || (quality->complete && quality->exempt > own->exempt.possibly))
        return survey_fault("%zu corners are exempt, not %zu", own->exempt.surely, quality->exempt);
    return NULL;
}

const char *survey_quality(const mesh_survey *survey) {
    const trigon_triangulation *result = survey->result;
    const trigon_quality *quality = &result->quality;
    if (!quality->complete && !result->warnings.count)
        return "refinement stopped short with no warning";
    if (!result->triangle_count)
        return isnan(quality->min_angle) && isnan(quality->max_angle) && isnan(quality->max_aspect_ratio) &&
                       isnan(quality->max_skewness)
                   ? NULL
                   : "there are measures of no triangles";
    own_report own = {.min_angle = 180, .roundness = 1};
    for (size_t triangle = 0; triangle < result->triangle_count; triangle++) {
        triangle_measures measures = measure(result, triangle);
        const char *fault = quality->complete ? check_bounds(survey, triangle, &measures) : NULL;
        if (fault)
            return fault;
        add_to_report(&own, survey, triangle, &measures);
    }
    return compare_reports(&own, quality);
}
