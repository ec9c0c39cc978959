#include "api/handlers/collide/handlers.h"
#include "api/catalog/layers/search.h"
#include "api/formats/geometry/position.h"
#include "api/formats/json/writer.h"
#include "api/handlers/collide/prepare.h"
#include "api/handlers/collide/wrapped_discs.h"
#include "api/handlers/layers/query_crs.h"
#include "api/handlers/layers/selection.h"
#include "api/handlers/layers/where.h"
#include "api/handlers/request/array_writer.h"

enum {
    SHAPES,
    PAIRS,
    CONTACTS,
    SELECT,
    FIELDS,
    WHERE,
    CRS,
    SLOT_COUNT
};

static const option_row scene_options[] = {
    {"shapes", SHAPES, OPTION_STREAM, .required = true, .read = scene_read_shapes},
    {"pairs", PAIRS, .kind = OPTION_BULK},
    {"contacts", CONTACTS, .kind = OPTION_BOOLEAN},
    {0},
};

static const option_row layer_scene_options[] = {
    {"shapes", SHAPES, OPTION_STREAM, .required = true, .read = scene_read_shapes},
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

static void write_contact(const trigon_contact *contact, text_buffer *out) {
    json_write_number(out, "depth", contact->depth);
    /* Adding 0 turns -0 into 0. */
    position_write(out, "normal", (trigon_point){contact->normal.x + 0.0, contact->normal.y + 0.0});
    position_write(out, "point", contact->point);
    json_write_boolean(out, "minimal", contact->minimal);
}

static trigon_status write_collision(const void *data, size_t index, text_buffer *out) {
    const trigon_collisions *collisions = data;
    json_begin_object(out, NULL);
    json_write_integer(out, "a", collisions->items[index].a);
    json_write_integer(out, "b", collisions->items[index].b);
    json_write_boolean(out, "touching", collisions->items[index].touching);
    if (collisions->contacts)
        write_contact(&collisions->contacts[index], out);
    json_end_object(out);
    return TRIGON_OK;
}

trigon_status collide_shapes(api_call *call) {
    SCOPED_BY(scene_free) shape_scene scene = {0};
    option_value options[SLOT_COUNT] = {[SHAPES].target = &scene};
    TRY(options_from_request(call, scene_options, options));
    SCOPED index_vector pairs = {0};
    if (options[PAIRS].given)
        TRY(scene_read_pairs(call->context, &scene, options[PAIRS].json, &pairs));
    TRY(scene_prepare(call, &scene, NULL, NULL));

    trigon_collide_options chosen = {.pairs = pairs.items,
                                     .pair_count = pairs.count / 2,
                                     .contacts = options[CONTACTS].choice,
                                     .collision_limit = LIMIT_COLLISIONS};
    SCOPED_BY(trigon_collisions_free) trigon_collisions collisions = {0};
    TRY(blame_shape(
        call->context, &scene,
        trigon_collide(call->context, scene.bodies.items, scene.bodies.count, chosen, &collisions)));

    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    TRY(array_write(call, &reply, "collisions", collisions.count, write_collision, &collisions));
    return finish_reply(call, &scene, &reply);
}

typedef struct {
    label_selection selection;
    trigon_matches matches;
} layer_answer;

static void free_answer(layer_answer *answer) {
    selection_free(&answer->selection);
    trigon_matches_free(&answer->matches);
}

static trigon_status write_matches(const void *data, size_t shape, text_buffer *out) {
    const layer_answer *answer = data;
    const size_t *starts = answer->matches.starts + shape;
    json_begin_array(out, NULL);
    if (starts[1] > starts[0]) {
        TRY(selection_write(&answer->selection, (const int32_t *)answer->matches.regions + starts[0],
                            starts[1] - starts[0], out));
        out->size--; /* the last comma */
    }
    json_end_array(out);
    return TRIGON_OK;
}

trigon_status collide_with_layer(api_call *call) {
    SCOPED_LAYERS layer_list layers = {0};
    TRY(layer_list_find(call, &layers));
    SCOPED_BY(scene_free) shape_scene scene = {0};
    option_value options[SLOT_COUNT] = {[SHAPES].target = &scene};
    TRY(options_from_request(call, layer_scene_options, options));
    TRY(where_apply(call, &options[WHERE], &layers));
    const region_layer *layer = *layers.items;
    SCOPED_BY(free_answer) layer_answer answer = {0};
    TRY(selections_create(call, &layers, &options[SELECT], &options[FIELDS], scene.bodies.count,
                          &answer.selection));
    SCOPED_CRS coordinate_system *crs = NULL;
    TRY(query_crs_from_option(call->context, layer, "crs", option_text(&options[CRS]), &crs));
    TRY(scene_prepare(call, &scene, layer, crs));

    TRY(blame_shape(
        call->context, &scene,
        layer_collide(call->context, layer, scene.bodies.items, scene.bodies.count, &answer.matches)));
    TRY(wrapped_discs_add_matches(call->context, layer, scene.bodies.items, scene.bodies.count,
                                  &answer.matches));

    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    TRY(array_write(call, &reply, "matches", scene.bodies.count, write_matches, &answer));
    json_write_word(&reply, "version", layer->item.version);
    return finish_reply(call, &scene, &reply);
}
