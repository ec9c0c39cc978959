/* Sampling a live mesh by walking. A batch is taken along a Hilbert curve, so that walks are short and stay
 * in cache. */
#include "core/edit/live.h"
#include "core/exact/barycentric.h"
#include "core/mesh/walk.h"
#include "core/space/hilbert.h"

enum {
    WORTH_SORTING = 256,
    TASK_POINTS = 32768,
    DENSE_BATCH = 32, /* with at most this many vertices to a point, the last point is the best hint */
    BLOCK_POINTS = 2048,
    LANES = 32,
    MOST_GUESSING_STEPS = 1000, /* inexact steps can go round in a circle */
    LOOKAHEAD = 16
};

typedef struct batch {
    const trigon_mesh *mesh;
    const trigon_point *points;
    trigon_sample *samples;
    const uint32_t *order;
    size_t count;
    bool is_dense;
} batch;

static const mesh_triangle *first_of(const trigon_mesh *mesh, const mesh_triangle *best,
                                     const mesh_triangle *other) {
    if (!triangle_is_inside(other) || !best)
        return triangle_is_inside(other) ? other : best;
    named_triangle one = live_name(mesh, best), rival = live_name(mesh, other);
    return named_triangle_compare(&rival, &one) < 0 ? other : best;
}

/* The first triangle that holds a place, or NULL. */
static const mesh_triangle *holder_of(const trigon_mesh *mesh, mesh_place *place) {
    const triangle_mesh *net = &mesh->net;
    const mesh_triangle *best = mesh_face(net, place->edge);
    best = triangle_is_inside(best) ? best : NULL;
    if (place->kind == PLACE_EDGE)
        return first_of(mesh, best, mesh_face(net, mesh_twin(net, place->edge)));
    if (place->kind == PLACE_VERTEX)
        for (uint32_t spoke = place->edge; (spoke = mesh_rotate(net, spoke)) != place->edge; place->steps++)
            best = first_of(mesh, best, mesh_face(net, spoke));
    return best;
}

static void fill_sample(const trigon_mesh *mesh, const mesh_triangle *triangle, trigon_point point,
                        trigon_sample *sample) {
    static const uint8_t turns[] = {0, 1, 2, 0, 1};
    const uint8_t *turn = &turns[live_first_corner(mesh, triangle)];
    trigon_point corners[3];
    double heights[3];
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = triangle->corners[turn[i]];
        corners[i] = mesh_point(&mesh->net, vertex);
        heights[i] = mesh->records.items[vertex].height;
        sample->corners[i] = live_id(mesh, vertex);
    }
    barycentric_weights(corners, point, sample->weights);
    sample->height = barycentric_blend(sample->weights, heights);
}

/* One of several walks that go on side by side, each through its own run of a block's points. */
typedef struct lane {
    uint32_t slot, at, end, steps;
} lane;

/* One step of a walk: moves to the next triangle, or records the present one for this point and goes on to
 * the next point. It has no branch that is hard to predict. Its tests are inexact, since the result is only
 * the start of an exact walk. */
static inline void step_lane(const triangle_mesh *net, const trigon_point *points, lane *walk,
                             uint32_t *guesses) {
    const mesh_triangle *triangle = &net->triangles.items[walk->slot];
    if (__builtin_expect(!triangle_is_real(triangle), 0)) {
        walk->slot = guesses[walk->at];
        walk->steps = MOST_GUESSING_STEPS;
        return;
    }
    trigon_point point = points[walk->at], a = point_minus(mesh_point(net, triangle->corners[0]), point),
                 b = point_minus(mesh_point(net, triangle->corners[1]), point),
                 c = point_minus(mesh_point(net, triangle->corners[2]), point);
    double first = point_cross(a, b), second = point_cross(b, c), third = point_cross(c, a);
    double least = lesser(first, second);
    uint32_t way = (uint32_t)(second < first) | 2 * (uint32_t)(third < least);
    uint32_t goes_on = (uint32_t)(lesser(least, third) < 0) & (uint32_t)(walk->steps < MOST_GUESSING_STEPS);
    uint32_t next = edge_triangle(triangle->twins[way - (way == 3)] & ~EDGE_FLAGS), mask = 0U - goes_on;
    __builtin_prefetch(&net->triangles.items[next]);
    __builtin_prefetch(&net->points.items[triangle->corners[0]] + LOOKAHEAD);
    guesses[walk->at] = walk->slot;
    walk->slot = (next & mask) | (walk->slot & ~mask);
    walk->steps = (walk->steps + 1) & mask;
    walk->at += goes_on ^ 1;
}

/* Gives each point a triangle that holds it or, failing that, is near it. */
static void guess_block(const trigon_mesh *mesh, const trigon_point *points, uint32_t count,
                        uint32_t *guesses) {
    const triangle_mesh *net = &mesh->net;
    lane lanes[LANES];
    for (uint32_t i = 0; i < LANES; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): no block is empty
        uint32_t at = count * i / LANES, edge = hints_find(&mesh->hints, net, points[at]);
        while (!triangle_is_real(mesh_face(net, edge)))
            edge = mesh_rotate(net, mesh_origin(net, edge) == MESH_GHOST ? edge_next(edge) : edge);
        lanes[i] = (lane){edge_triangle(edge), at, count * (i + 1) / LANES, 0};
    }
    for (bool busy = true; busy;) {
        busy = false;
        for (lane *walk = lanes; walk < lanes + LANES; walk++)
            if (walk->at < walk->end) {
                step_lane(net, points, walk, guesses);
                busy = true;
            }
    }
}

static trigon_status sample_block(trigon_context *context, const batch *job, const uint32_t *order,
                                  uint32_t count) {
    const trigon_mesh *mesh = job->mesh;
    trigon_point points[BLOCK_POINTS];
    uint32_t guesses[BLOCK_POINTS];
    for (uint32_t i = 0; i < count; i++)
        points[i] = job->points[order[i]];
    for (uint32_t i = 0; i < count; i++)
        points[i] = point_flush(points[i]);
    if (job->is_dense)
        guess_block(mesh, points, count, guesses);
    for (uint32_t i = 0; i < count; i++) {
        if (i + LOOKAHEAD < count) {
            __builtin_prefetch(&job->samples[order[i + LOOKAHEAD]].corners, 1);
            __builtin_prefetch(&job->samples[order[i + LOOKAHEAD]].height, 1);
            if (job->is_dense)
                __builtin_prefetch(
                    &mesh->records.items[mesh->net.triangles.items[guesses[i + LOOKAHEAD]].corners[2]]);
        }
        uint32_t start = job->is_dense ? edge_of(guesses[i], 0) : live_find_near(mesh, points[i]);
        mesh_place place = mesh_walk(&mesh->net, start, points[i]);
        const mesh_triangle *holder = holder_of(mesh, &place);
        if (holder)
            fill_sample(mesh, holder, points[i], &job->samples[order[i]]);
        else
            job->samples[order[i]].corners[0] = TRIGON_NONE;
        TRY(context_spend(context, place.steps + 4));
    }
    return TRIGON_OK;
}

static trigon_status sample_task(trigon_context *context, void *data, size_t task) {
    const batch *job = data;
    for (size_t at = task * TASK_POINTS; at < (task + 1) * TASK_POINTS && at < job->count; at += BLOCK_POINTS)
        TRY(sample_block(context, job, job->order + at,
                         job->count - at < BLOCK_POINTS ? (uint32_t)(job->count - at) : BLOCK_POINTS));
    return TRIGON_OK;
}

trigon_status trigon_mesh_sample(trigon_context *context, const trigon_mesh *mesh, const trigon_point *points,
                                 size_t count, trigon_sample *samples) {
    if (count >= TRIGON_NONE)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "a call takes fewer than %u points", TRIGON_NONE);
    uint32_t few[WORTH_SORTING], *order = few;
    SCOPED uint32_t *many = NULL;
    if (count > WORTH_SORTING) {
        TRY(ALLOCATE(context, &many, count));
        order = many;
    }
    size_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool in_range = point_in_range(points[i]);
        if (!in_range && !isnan(points[i].x) && !isnan(points[i].y))
            return coordinates_refuse(context, i);
        if (in_range && !live_is_flat(mesh))
            order[listed++] = i;
        else
            samples[i].corners[0] = TRIGON_NONE;
    }
    if (many)
        TRY(hilbert_sort(context, points, order, listed));
    batch job = {mesh,  points, samples,
                 order, listed, many && listed * DENSE_BATCH >= mesh->summary.vertices};
    return context_parallel(context, (listed + TASK_POINTS - 1) / TASK_POINTS, sample_task, &job);
}
