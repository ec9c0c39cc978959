#include "api/handlers/collide/handlers.h"
#include "api/catalog/layers/search.h"
#include "api/catalog/layers/sweep.h"
#include "api/formats/geometry/globe.h"
#include "api/formats/json/writer.h"
#include "api/handlers/collide/prepare.h"
#include "api/handlers/collide/reply.h"
#include "api/handlers/collide/wrapped_discs.h"
#include "api/handlers/layers/query_crs.h"
#include "api/handlers/layers/where.h"

enum {
    SHAPES,
    PAIRS,
    CONTACTS,
    WITHIN,
    BOUNDARY,
    MATCH,
    SELECT,
    FIELDS,
    WHERE,
    CRS,
    SLOT_COUNT
};

static const char *const boundary_words[] = {"include", "exclude", NULL};
static const char *const match_words[] = {"all", "first", NULL};

static const option_row scene_options[] = {
    {"shapes", SHAPES, OPTION_STREAM, .required = true, .read = scene_read_shapes},
    {"pairs", PAIRS, .kind = OPTION_BULK},
    {"contacts", CONTACTS, .kind = OPTION_BOOLEAN},
    {"within", WITHIN, .kind = OPTION_NUMBER},
    {0},
};

static const option_row layer_scene_options[] = {
    {"shapes", SHAPES, OPTION_STREAM, .required = true, .read = scene_read_shapes},
    {"contacts", CONTACTS, .kind = OPTION_BOOLEAN},
    {"within", WITHIN, .kind = OPTION_NUMBER},
    {"boundary", BOUNDARY, OPTION_CHOICE, .words = boundary_words},
    {"match", MATCH, OPTION_CHOICE, .words = match_words},
    {"select", SELECT, .kind = OPTION_TEXT},
    {"fields", FIELDS, .kind = OPTION_LIST},
    WHERE_OPTION(WHERE),
    {"crs", CRS, .kind = OPTION_TEXT},
    {0},
};

/* Passes on the core's status, pointing at the shape that its error names, if any. */
static trigon_status blame_shape(trigon_context *context, const shape_scene *scene, trigon_status status) {
    if (status == TRIGON_OK || context->error.region >= scene->sources.count)
        return status;
    return api_error_blame(context, scene->sources.items[context->error.region].at);
}

static trigon_status finish_reply(api_call *call, const shape_scene *scene, text_buffer *reply) {
    scene_write_warnings(call, scene, reply);
    json_end_document(reply);
    return call_finish(call, MEDIA_JSON, reply);
}

static trigon_status choose_options(trigon_context *context, const shape_scene *scene,
                                    const option_value *options, trigon_sweep_options *chosen) {
    const option_value *within = &options[WITHIN];
    if (!(within->number >= 0 && within->number <= TRIGON_MAX_MAGNITUDE))
        return REFUSE(context, PROBLEM_BAD_OPTION, within->json.data,
                      "`within` must be from 0 to 2^120 (about 1.3e36)");
    *chosen = (trigon_sweep_options){.translations = scene->translations.items,
                                     .within = within->number,
                                     .contacts = options[CONTACTS].choice,
                                     .exclude_boundary = options[BOUNDARY].choice,
                                     .first = options[MATCH].choice};
    return TRIGON_OK;
}

trigon_status collide_shapes(api_call *call) {
    SCOPED_BY(scene_free) shape_scene scene = {0};
    option_value options[SLOT_COUNT] = {[SHAPES].target = &scene};
    trigon_sweep_options chosen = {0};
    TRY(options_from_request(call, scene_options, options));
    TRY(choose_options(call->context, &scene, options, &chosen));
    SCOPED index_vector pairs = {0};
    if (options[PAIRS].given)
        TRY(scene_read_pairs(call->context, &scene, options[PAIRS].json, &pairs));
    TRY(scene_prepare(call, &scene, NULL, NULL, NULL));

    chosen.pairs = pairs.items;
    chosen.pair_count = pairs.count / 2;
    chosen.hit_limit = LIMIT_COLLISIONS;
    SCOPED_BY(collide_answer_free) collide_answer answer = {.has_distances = options[WITHIN].given};
    TRY(blame_shape(
        call->context, &scene,
        trigon_sweep(call->context, scene.bodies.items, scene.bodies.count, chosen, &answer.hits)));

    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    TRY(collide_write_pairs(call, &answer, &reply));
    return finish_reply(call, &scene, &reply);
}

/* The first option in use that is a length, or gives one, in the plane; or NULL. */
static const char *find_measure(const shape_scene *scene, const trigon_sweep_options *chosen) {
    return chosen->translations  ? "translation"
           : scene->has_rounding ? "radius"
           : chosen->within > 0  ? "within"
           : chosen->contacts    ? "contacts"
                                 : NULL;
}

static trigon_status check_sweep(trigon_context *context, const region_layer *layer, const shape_scene *scene,
                                 const trigon_sweep_options *chosen) {
    const char *measure = find_measure(scene, chosen);
    if (layer_has_discs_in_metres(layer))
        return REFUSE(
            context, PROBLEM_UNUSABLE, NULL,
            "`%s` cannot be used with the layer's circles that have a `radius_m`; leave them out with "
            "`where`, or give them a `radius`",
            measure ? measure : "boundary=exclude");
    for (size_t index = 0; layer->wraps && index < scene->bodies.count; index++)
        if (scene->bodies.items[index].radius + chosen->within > TURN ||
            (chosen->translations && fabs(chosen->translations[index].x) > TURN))
            return REFUSE(
                context, PROBLEM_OVER_LIMIT, scene->sources.items[index].at,
                "on a layer that wraps, a shape may move by at most 360 degrees of longitude, and its "
                "`radius` and `within` may add up to at most 360");
    return TRIGON_OK;
}

/* Lists the regions of the hits by body. */
static trigon_status list_matches(trigon_context *context, const trigon_hits *hits, size_t count,
                                  trigon_matches *matches) {
    TRY(ALLOCATE_ZEROED(context, &matches->starts, count + 1));
    TRY(ALLOCATE(context, &matches->regions, hits->count));
    for (size_t index = 0; index < hits->count; index++) {
        matches->regions[index] = hits->pairs[index].a;
        matches->starts[hits->pairs[index].b + 1]++;
    }
    for (size_t body = 0; body < count; body++)
        matches->starts[body + 1] += matches->starts[body];
    return context_spend(context, count + hits->count);
}

/* Merely to list what meets takes less than a sweep, and works with circles in metres. */
static trigon_status find_regions(trigon_context *context, const region_layer *layer,
                                  const shape_scene *scene, trigon_sweep_options chosen,
                                  collide_answer *answer) {
    const trigon_body *bodies = scene->bodies.items;
    size_t count = scene->bodies.count;
    if (!find_measure(scene, &chosen) && !chosen.exclude_boundary) {
        TRY(blame_shape(context, scene, layer_collide(context, layer, bodies, count, &answer->matches)));
        return wrapped_discs_add_matches(context, layer, bodies, count, &answer->matches);
    }
    TRY(check_sweep(context, layer, scene, &chosen));
    chosen.hit_limit = chosen.contacts ? LIMIT_COLLISIONS : LIMIT_MATCHES;
    TRY(blame_shape(context, scene, layer_sweep(context, layer, bodies, count, chosen, &answer->hits)));
    return list_matches(context, &answer->hits, count, &answer->matches);
}

trigon_status collide_with_layer(api_call *call) {
    SCOPED_LAYERS layer_list layers = {0};
    TRY(layer_list_find(call, &layers));
    SCOPED_BY(scene_free) shape_scene scene = {0};
    option_value options[SLOT_COUNT] = {[SHAPES].target = &scene};
    trigon_sweep_options chosen = {0};
    TRY(options_from_request(call, layer_scene_options, options));
    TRY(choose_options(call->context, &scene, options, &chosen));
    TRY(where_apply(call, &options[WHERE], &layers));
    const region_layer *layer = *layers.items;
    SCOPED_BY(collide_answer_free)
    collide_answer answer = {.has_distances = options[WITHIN].given, .is_first = chosen.first};
    TRY(selections_create(call, &layers, &options[SELECT], &options[FIELDS], scene.bodies.count,
                          &answer.selection));
    SCOPED_CRS coordinate_system *crs = NULL;
    TRY(query_crs_from_option(call->context, layer, "crs", option_text(&options[CRS]), &crs));
    TRY(scene_prepare(call, &scene, layer, crs, find_measure(&scene, &chosen)));
    TRY(find_regions(call->context, layer, &scene, chosen, &answer));

    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    TRY(collide_write_matches(call, &answer, scene.bodies.count, &reply));
    json_write_word(&reply, "version", layer->item.version);
    return finish_reply(call, &scene, &reply);
}
