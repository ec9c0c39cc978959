#include "api/handlers/sample/handlers.h"
#include "api/handlers/request/options.h"
#include "api/handlers/sample/input.h"
#include "api/handlers/sample/reply.h"

enum {
    VERTICES,
    TRIANGLES,
    POINTS,
    SPACE,
    TOLERANCE,
    SLOT_COUNT
};
enum {
    SPACE_2D,
    SPACE_3D
};

static const char *const space_words[] = {[SPACE_2D] = "2d", [SPACE_3D] = "3d", NULL};

static const option_row sample_options[] = {
    {"vertices", VERTICES, OPTION_BULK, .required = true},
    {"triangles", TRIANGLES, OPTION_BULK, .required = true},
    {"points", POINTS, OPTION_BULK, .required = true},
    {"space", SPACE, OPTION_CHOICE, .words = space_words},
    {"tolerance", TOLERANCE, .kind = OPTION_NUMBER},
    {0},
};

typedef struct {
    shared_object shared;
    trigon_sampler *sampler;
} shared_sampler;

static void destroy_sampler(shared_object *object) {
    trigon_sampler_destroy(((shared_sampler *)object)->sampler);
    trigon_memory_free(object);
}

static void release_at(shared_object **object) {
    shared_release(*object);
}

static trigon_status prepare(trigon_context *context, const void *data, shared_object **object) {
    const option_value *options = data;
    bool in_space = options[SPACE].choice == SPACE_3D;
    SCOPED_BY(position_list_free) position_list vertices = {0};
    SCOPED index_vector corners = {0};
    TRY(sample_read_vertices(context, options[VERTICES].json, in_space, &vertices));
    TRY(sample_read_triangles(context, options[TRIANGLES].json, &vertices, &corners));
    stage_timer_enter(API_COMPUTE);
    trigon_sampler_input input = {.vertices = vertices.points.items,
                                  .heights = vertices.heights.items,
                                  .vertex_count = vertices.points.count,
                                  .triangles = corners.items,
                                  .triangle_count = corners.count / 3,
                                  .in_space = in_space};
    SCOPED shared_sampler *made = NULL;
    TRY(ALLOCATE(context, &made, 1));
    TRY(trigon_sampler_create(context, &input, &made->sampler));
    made->shared =
        (shared_object){1, memory_size(made) + trigon_sampler_bytes(made->sampler), destroy_sampler};
    *object = &TAKE(made)->shared;
    return TRIGON_OK;
}

/* The two arrays may stand apart in the body, so the key joins them, by a byte that valid JSON never has. */
static trigon_status obtain_sampler(api_call *call, const option_value *options, shared_object **object) {
    SCOPED text_buffer content = {.context = call->context};
    text_reserve(&content, options[VERTICES].json.size + 1 + options[TRIANGLES].json.size);
    text_add_span(&content, options[VERTICES].json);
    text_add(&content, "\x1F");
    text_add_span(&content, options[TRIANGLES].json);
    TRY(content.status);
    cache_key key = cache_key_of(text_of(options[SPACE].choice == SPACE_3D ? "3d triangles" : "2d triangles"),
                                 (text_span){content.data, content.size});
    return cache_obtain(call->service->cache, call->context, &key, prepare, options, object);
}

trigon_status sample_triangles(api_call *call) {
    option_value options[SLOT_COUNT] = {0};
    TRY(options_from_request(call, sample_options, options));
    bool in_space = options[SPACE].choice == SPACE_3D;
    TRY(sample_check_tolerance(call->context, &options[TOLERANCE]));
    SCOPED_BY(position_list_free) position_list list = {0};
    TRY(sample_read_points(call->context, options[POINTS].json, in_space, &list));
    SCOPED_BY(release_at) shared_object *object = NULL;
    TRY(obtain_sampler(call, options, &object));

    stage_timer_enter(API_COMPUTE);
    const trigon_sampler *sampler = ((shared_sampler *)object)->sampler;
    trigon_sampler_options settings = trigon_sampler_defaults(sampler);
    settings.simd = call->service->settings.simd;
    if (options[TOLERANCE].given)
        settings.tolerance = options[TOLERANCE].number;
    SCOPED trigon_sample *samples = NULL;
    TRY(ALLOCATE(call->context, &samples, list.points.count));
    TRY(in_space ? trigon_sampler_sample(call->context, sampler, settings, list.points.items,
                                         list.heights.items, list.points.count, samples)
                 : trigon_sampler_sample_nearest(call->context, sampler, settings, list.points.items,
                                                 list.points.count, samples));
    return sample_send_reply(call, samples, list.points.count, NULL);
}
