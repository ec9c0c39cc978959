#include "api/formats/geometry/set.h"
#include "api/api.h"
#include "api/base/error.h"
#include "api/formats/json/scanner.h"
#include "api/limits.h"
#include "core/space/box.h"

static void free_chains(geometry_chains *chains) {
    VECTOR_FREE(&chains->points);
    VECTOR_FREE(&chains->heights);
    VECTOR_FREE(&chains->starts);
}

static void clear_texts(geometry_set *set) {
    while (set->texts.count > 0)
        trigon_memory_free(set->texts.items[--set->texts.count]);
}

void geometry_set_free(geometry_set *set) {
    clear_texts(set);
    VECTOR_FREE(&set->texts);
    free_chains(&set->rings);
    free_chains(&set->paths);
    VECTOR_FREE(&set->polygon_starts);
    VECTOR_FREE(&set->region_starts);
    VECTOR_FREE(&set->region_paths);
    VECTOR_FREE(&set->features);
    geometry_set_forget_crs(set);
}

void geometry_set_forget_crs(geometry_set *set) {
    trigon_memory_free(TAKE(set->crs));
    trigon_memory_free(TAKE(set->other_crs));
}

static void clear_chains(geometry_chains *chains) {
    chains->points.count = chains->heights.count = chains->starts.count = 0;
}

void geometry_set_clear(geometry_set *set) {
    clear_texts(set);
    clear_chains(&set->rings);
    clear_chains(&set->paths);
    set->polygon_starts.count = set->region_starts.count = set->region_paths.count = set->features.count = 0;
    set->form = FORM_NONE;
    set->is_point = false;
}

trigon_status geometry_set_declare_crs(trigon_context *context, geometry_set *set, text_span crs) {
    set->declarations++;
    if (set->other_crs || (set->crs && text_is(crs, set->crs)))
        return TRIGON_OK;
    char **kept = set->crs ? &set->other_crs : &set->crs;
    TRY(ALLOCATE_ZEROED(context, kept, crs.size + 1));
    memcpy(*kept, crs.data, crs.size);
    return TRIGON_OK;
}

trigon_status geometry_set_keep(geometry_set *set, text_buffer *text, text_span *kept) {
    TRY(text_seal(text, API_BODY_PADDING));
    TRY(VECTOR_PUSH(text->context, &set->texts, text->data));
    *kept = (text_span){TAKE(text->data), text->size};
    return TRIGON_OK;
}

void geometry_set_note_type(geometry_set *set, const char *type) {
    geometry_form form = strcmp(type, "Polygon") == 0        ? FORM_POLYGON
                         : strcmp(type, "MultiPolygon") == 0 ? FORM_MULTIPOLYGON
                                                             : FORM_OTHER;
    set->is_point = set->form == FORM_NONE && strcmp(type, "Point") == 0;
    set->form = set->form == FORM_NONE ? form : FORM_OTHER;
}

trigon_regions geometry_set_regions(const geometry_set *set) {
    return (trigon_regions){set->rings.points.items, set->rings.starts.items, set->polygon_starts.items,
                            set->region_starts.items, set->features.count};
}

trigon_box geometry_set_box(const geometry_set *set, size_t first, size_t end) {
    const uint32_t *rings = set->rings.starts.items, *polygons = set->polygon_starts.items;
    uint32_t start = rings[polygons[first]], count = rings[polygons[end]] - start;
    return count ? box_of_points(set->rings.points.items + start, count) : BOX_EMPTY;
}

trigon_box geometry_set_extent(const geometry_set *set) {
    return box_union(box_of_points(set->rings.points.items, set->rings.points.count),
                     box_of_points(set->paths.points.items, set->paths.points.count));
}

static trigon_status add_start(trigon_context *context, index_vector *starts, size_t start) {
    if (start > LIMIT_VERTICES)
        return REFUSE(context, PROBLEM_OVER_LIMIT, NULL, "there are more than %d vertices, rings or polygons",
                      LIMIT_VERTICES);
    return VECTOR_PUSH(context, starts, (uint32_t)start);
}

trigon_status geometry_set_begin(trigon_context *context, geometry_set *set) {
    index_vector *const levels[] = {&set->rings.starts, &set->polygon_starts, &set->region_starts,
                                    &set->paths.starts, &set->region_paths,   NULL};
    for (size_t level = 0; levels[level]; level++)
        if (levels[level]->count == 0)
            TRY(add_start(context, levels[level], 0));
    return TRIGON_OK;
}

trigon_status geometry_end_chain(trigon_context *context, geometry_chains *chains) {
    TRY(context_spend(context, 1));
    return add_start(context, &chains->starts, chains->points.count);
}

trigon_status geometry_end_polygon(trigon_context *context, geometry_set *set) {
    return add_start(context, &set->polygon_starts, set->rings.starts.count - 1);
}

/* Python writes NaN for a missing value. From here on it is null, so all that is stored or sent is JSON. */
static trigon_status replace_non_finite(trigon_context *context, geometry_set *set, text_span *json) {
    if (!json->data || !json_may_have_non_finite(*json))
        return TRIGON_OK;
    SCOPED text_buffer plain = {.context = context};
    json_add_compact(&plain, *json);
    if (text_equal((text_span){plain.data, plain.size}, text_of("null"))) {
        *json = (text_span){0};
        return TRIGON_OK;
    }
    return geometry_set_keep(set, &plain, json);
}

trigon_status geometry_end_region(trigon_context *context, geometry_set *set,
                                  const geometry_feature *feature) {
    if (set->features.count == LIMIT_REGIONS)
        return REFUSE(context, PROBLEM_OVER_LIMIT, feature->at, "there are more than %d Features",
                      LIMIT_REGIONS);
    TRY(add_start(context, &set->region_starts, set->polygon_starts.count - 1));
    TRY(add_start(context, &set->region_paths, set->paths.starts.count - 1));
    TRY(VECTOR_PUSH(context, &set->features, *feature));
    geometry_feature *added = &set->features.items[set->features.count - 1];
    TRY(replace_non_finite(context, set, &added->id));
    TRY(replace_non_finite(context, set, &added->properties));
    if (!set->consume)
        return TRIGON_OK;
    TRY(set->consume(context, set, set->consumer_data));
    geometry_set_clear(set);
    return geometry_set_begin(context, set);
}
