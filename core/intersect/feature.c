#include "core/intersect/feature.h"
#include "core/base/warnings.h"
#include "core/exact/predicates.h"
#include "core/locate/edges.h"
#include "core/locate/validity.h"
#include "core/space/plane.h"

void feature_free(prepared_feature *feature) {
    VECTOR_FREE(&feature->points);
    VECTOR_FREE(&feature->ring_starts);
    VECTOR_FREE(&feature->polygon_starts);
    VECTOR_FREE(&feature->chains);
    VECTOR_FREE(&feature->boxes);
    VECTOR_FREE(&feature->polygons);
    VECTOR_FREE(&feature->polygon_regions);
    VECTOR_FREE(&feature->ring_sides);
    box_tree_free(&feature->index.polygon_tree);
}

trigon_status feature_begin(trigon_context *context, prepared_feature *feature) {
    feature->points.count = feature->ring_starts.count = feature->polygon_starts.count = 0;
    feature->window = TRIGON_NONE;
    feature->box = BOX_EMPTY;
    feature->simple_side = 0;
    feature->is_indexed = false;
    TRY(VECTOR_PUSH(context, &feature->ring_starts, 0));
    return VECTOR_PUSH(context, &feature->polygon_starts, 0);
}

trigon_status feature_add_chain(trigon_context *context, prepared_feature *feature,
                                const trigon_point *points, size_t count, bool is_ring) {
    if (feature->points.count + count > INDEX_MAX_ITEMS)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "a feature may have at most %u vertices",
                            INDEX_MAX_ITEMS);
    TRY(VECTOR_RESERVE(context, &feature->points, feature->points.count + count + 1));
    trigon_point *to = feature->points.items + feature->points.count, last = {NAN, NAN};
    trigon_box box = feature->box;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        trigon_point point = to[kept] = point_flush(points[i]);
        kept += (point.x != last.x) | (point.y != last.y);
        box = box_add(box, last = point);
    }
    if (kept == 1 || (is_ring && kept > 0 && !point_equal(last, to[0])))
        to[kept++] = to[0];
    feature->box = box;
    feature->points.count += kept;
    TRY(VECTOR_PUSH(context, &feature->ring_starts, (uint32_t)feature->points.count));
    return context_spend(context, count + 1);
}

trigon_status feature_end_polygon(trigon_context *context, prepared_feature *feature) {
    return VECTOR_PUSH(context, &feature->polygon_starts, (uint32_t)feature->ring_starts.count - 1);
}

trigon_status feature_end_area(trigon_context *context, prepared_feature *feature, const trigon_box *window) {
    if (window) {
        const trigon_point corners[] = {
            window->min, {window->max.x, window->min.y}, window->max, {window->min.x, window->max.y}};
        trigon_box box = feature->box;
        feature->window = (uint32_t)feature->polygon_starts.count - 1;
        TRY(feature_add_chain(context, feature, corners, 4, true));
        TRY(feature_end_polygon(context, feature));
        feature->box = box;
    }
    feature->region_starts[FEATURE_PATHS] = (uint32_t)feature->polygon_starts.count - 1;
    return TRIGON_OK;
}

trigon_status feature_end(trigon_context *context, prepared_feature *feature) {
    feature->region_starts[FEATURE_PATHS + 1] = (uint32_t)feature->polygon_starts.count;
    return feature_end_polygon(context, feature);
}

trigon_status feature_index(trigon_context *context, prepared_feature *feature) {
    if (feature->is_indexed)
        return TRIGON_OK;
    flat_index *index = &feature->index;
    uint32_t polygons = feature->region_starts[FEATURE_PATHS + 1];
    TRY(VECTOR_RESERVE(context, &feature->points,
                       feature->points.count + INDEX_POINT_PADDING / sizeof(trigon_point)));
    memset(feature->points.items + feature->points.count, 0, INDEX_POINT_PADDING);
    index->regions = (trigon_regions){feature->points.items, feature->ring_starts.items,
                                      feature->polygon_starts.items, feature->region_starts, 2};
    size_t chains = 0, boxes = 0;
    outline_count(&index->regions, &chains, &boxes);
    TRY(VECTOR_RESERVE(context, &feature->chains, chains));
    TRY(VECTOR_RESERVE(context, &feature->boxes, boxes));
    TRY(VECTOR_RESERVE(context, &feature->polygons, polygons));
    TRY(VECTOR_RESERVE(context, &feature->polygon_regions, polygons));
    TRY(VECTOR_RESERVE(context, &feature->ring_sides, feature->ring_starts.count));
    memset(feature->ring_sides.items, 0, feature->ring_starts.count);
    feature->ring_sides.items[0] = (uint8_t)feature->simple_side;
    index->outlines = (outline_set){feature->points.items,
                                    feature->ring_starts.items,
                                    feature->chains.items,
                                    feature->boxes.items,
                                    feature->polygons.items,
                                    feature->polygon_regions.items,
                                    polygons,
                                    feature->ring_sides.items};
    outline_lay_out(&index->regions, &index->outlines);
    index->box = BOX_EMPTY;
    for (uint32_t polygon = 0; polygon < polygons; polygon++) {
        TRY(outline_fill(context, &index->regions, &index->outlines, polygon));
        index->box = box_union(index->box, outline_box(&index->outlines, polygon));
    }
    if (polygons > FEW_POLYGONS) {
        box_tree_free(&index->polygon_tree);
        TRY(shortlist_build(context, &index->outlines, &index->polygon_tree));
    }
    feature->is_indexed = true;
    return TRIGON_OK;
}

static bool is_clear_of_zero(double min, double max) {
    return (min >= TRIGON_MIN_MAGNITUDE) | (max <= -TRIGON_MIN_MAGNITUDE);
}

/* A ring that goes once round a point, and always the same way, is star-shaped and so simple. Returns twice
 * its signed area if the floating-point filter of `orientation` shows that for the box's centre; or else 0.
 */
static double star_sum(const trigon_point *points, size_t count, trigon_box box) {
    trigon_point centre = point_flush(box_centre(box)), from = point_minus(points[0], centre);
    size_t edges = count - point_equal(points[0], points[count - 1]), lefts = 0, rights = 0, rises = 0;
    double sum = 0;
    for (size_t i = 1; i <= edges; i++) {
        trigon_point to = point_minus(points[i < count ? i : 0], centre);
        double left = from.x * to.y, right = from.y * to.x, bound = CROSS_ERROR * (fabs(left) + fabs(right));
        sum += left - right;
        lefts += left - right > bound;
        rights += right - left > bound;
        rises += (from.y <= 0) & (to.y > 0);
        from = to;
    }
    return (rises == 1) & ((lefts == edges) | (rights == edges)) ? sum : 0;
}

/* A NaN may slip past the box, but not past the filter. */
double star_area(const trigon_point *points, size_t count, trigon_box *box) {
    *box = box_of_points(points, count);
    bool is_checked = is_clear_of_zero(box->min.x, box->max.x) && is_clear_of_zero(box->min.y, box->max.y) &&
                      (box_magnitude(*box) <= TRIGON_MAX_MAGNITUDE);
    return is_checked && count > 2 ? fabs(star_sum(points, count, *box)) / 2 : 0;
}

static trigon_status find_warnings(trigon_context *context, const prepared_feature *feature, uint32_t number,
                                   arrangement *scratch, trigon_warnings *warnings) {
    const uint32_t polygons[2] = {0,
                                  feature->region_starts[FEATURE_PATHS] - (feature->window != TRIGON_NONE)};
    trigon_regions area = feature->index.regions;
    area.region_starts = polygons;
    area.region_count = 1;
    validity_report report;
    report.triangles = report.warnings.count = 0;
    report.warning_counts = NULL;
    for (uint32_t polygon = 0; polygon < polygons[1]; polygon++)
        TRY(validity_check_polygon(context, &area, &feature->index.outlines, polygon, scratch, &report));
    if (polygons[1] > 1)
        TRY(validity_check_region(context, &area, &feature->index.outlines, 0, scratch, &report));
    for (size_t i = 0; i < report.warnings.count && i < TRIGON_MAX_WARNINGS; i++)
        report.warnings.first[i].region = number;
    warnings_append(warnings, &report.warnings);
    return TRIGON_OK;
}

trigon_status feature_examine(trigon_context *context, prepared_feature *feature, uint32_t number,
                              arrangement *scratch, trigon_warnings *warnings) {
    if (feature->region_starts[FEATURE_PATHS] == 0)
        return TRIGON_OK;
    bool is_one_ring = feature->window == TRIGON_NONE && feature->region_starts[FEATURE_PATHS] == 1 &&
                       feature_first_ring(feature, FEATURE_PATHS) == 1 && feature->ring_starts.items[1] > 3;
    double sum =
        is_one_ring ? star_sum(feature->points.items, feature->ring_starts.items[1], feature->box) : 0;
    if (sum != 0) {
        feature->simple_side = sum > 0 ? ON_LEFT : ON_RIGHT;
        return TRIGON_OK;
    }
    TRY(feature_index(context, feature));
    TRY(find_warnings(context, feature, number, scratch, warnings));
    feature->simple_side = is_one_ring ? feature->ring_sides.items[0] : 0;
    return TRIGON_OK;
}
