#include "core/space/strips.h"
#include "core/base/memory.h"
#include "core/exact/coordinates.h"
#include "core/space/point_set.h"

enum {
    LEAST_DIVIDED = 65536, /* points */
    LEAST_STRIPS = 8,      /* fewer gain too little by being interleaved */
    LEAST_STRIP = 32768,   /* points, once there are more strips than that */
    SAMPLES_A_STRIP = 128,
    CHUNKS = 16
};

typedef struct division {
    const trigon_point *points;
    size_t count, strip_count;
    trigon_point bounds[MOST_STRIPS]; /* where each strip but the first begins */
    uint8_t *strip_of;
    trigon_point *placed;
    uint32_t *order;
    uint32_t places[CHUNKS][MOST_STRIPS]; /* each chunk's count in each strip, and then its place there */
} division;

static trigon_status choose_bounds(trigon_context *context, division *job) {
    size_t size = job->strip_count * SAMPLES_A_STRIP;
    SCOPED trigon_point *sample = NULL;
    TRY(ALLOCATE(context, &sample, size));
    for (size_t i = 0; i < size; i++)
        sample[i] = point_flush(job->points[((i * 0x9E3779B97F4A7C15U) >> 32) * job->count >> 32]);
    points_sort(sample, size);
    for (size_t strip = 1; strip < job->strip_count; strip++)
        job->bounds[strip] = sample[strip * SAMPLES_A_STRIP];
    return TRIGON_OK;
}

static trigon_status count_chunk(trigon_context *context, void *data, size_t chunk) {
    division *job = data;
    const trigon_point *points = job->points;
    uint8_t *strip_of = job->strip_of;
    size_t first = job->count * chunk / CHUNKS, end = job->count * (chunk + 1) / CHUNKS,
           half = job->strip_count / 2;
    for (size_t i = first; i < end; i++) {
        double x = coordinate_flush(points[i].x);
        size_t strip = 0;
        for (size_t step = half; step > 0; step /= 2)
            strip += x >= job->bounds[strip + step].x ? step : 0;
        while (strip > 0 && x == job->bounds[strip].x && coordinate_flush(points[i].y) < job->bounds[strip].y)
            strip--;
        strip_of[i] = (uint8_t)strip;
        job->places[chunk][strip]++;
    }
    return context_spend(context, end - first);
}

static trigon_status scatter_chunk(trigon_context *context, void *data, size_t chunk) {
    division *job = data;
    size_t first = job->count * chunk / CHUNKS, end = job->count * (chunk + 1) / CHUNKS;
    for (size_t i = first; i < end; i++) {
        uint32_t place = job->places[chunk][job->strip_of[i]]++;
        job->placed[place] = point_flush(job->points[i]);
        job->order[place] = (uint32_t)i;
    }
    return context_spend(context, end - first);
}

trigon_status strips_divide(trigon_context *context, const trigon_point *points, size_t count,
                            trigon_point *placed, uint32_t *order, strip_plan *plan) {
    plan->count = count < LEAST_DIVIDED ? 1 : LEAST_STRIPS;
    plan->starts[0] = 0;
    while (plan->count < MOST_STRIPS && 2 * plan->count * LEAST_STRIP <= count)
        plan->count *= 2;
    plan->starts[plan->count] = (uint32_t)count;
    if (plan->count == 1) {
        for (uint32_t i = 0; i < count; i++) {
            placed[i] = point_flush(points[i]);
            order[i] = i;
        }
        return TRIGON_OK;
    }
    SCOPED uint8_t *strip_of = NULL;
    TRY(ALLOCATE(context, &strip_of, count));
    division job = {points, count, plan->count, .strip_of = strip_of, .placed = placed, .order = order};
    TRY(choose_bounds(context, &job));
    TRY(context_parallel(context, CHUNKS, count_chunk, &job));
    for (uint32_t strip = 0, total = 0; strip < plan->count; strip++) {
        plan->starts[strip] = total;
        for (size_t chunk = 0; chunk < CHUNKS; chunk++) {
            uint32_t size = job.places[chunk][strip];
            job.places[chunk][strip] = total;
            total += size;
        }
    }
    return context_parallel(context, CHUNKS, scatter_chunk, &job);
}
