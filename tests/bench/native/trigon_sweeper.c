/* Trigon's sweeps behind calls that ctypes can make with plain arrays. */
#include "core/collide/shape.h"

#include <stdlib.h>
#include <string.h>

typedef struct sweeper {
    trigon_context *context;
    trigon_index *index;
    trigon_body *bodies;
    size_t count;
    trigon_hits hits; /* of the latest call */
} sweeper;

/* A benchmark has nothing to recover to. */
static void require(bool condition) {
    if (!condition)
        abort();
}

static sweeper *sweeper_create(size_t count) {
    sweeper *self = malloc(sizeof *self);
    require(self);
    *self =
        (sweeper){trigon_context_create(NULL), .bodies = calloc(count, sizeof(trigon_body)), .count = count};
    require(self->context && self->bodies);
    return self;
}

sweeper *sweeper_of_rays(const trigon_regions *regions, const trigon_point *starts, size_t count) {
    sweeper *self = sweeper_create(count);
    require(trigon_index_create(self->context, regions, &self->index) == TRIGON_OK);
    for (size_t i = 0; i < count; i++)
        self->bodies[i].centre = starts[i];
    return self;
}

/* Each region is a body. */
sweeper *sweeper_of_shapes(const trigon_regions *regions) {
    sweeper *self = sweeper_create(regions->region_count);
    trigon_shape_maker *maker = NULL;
    require(trigon_shape_maker_create(self->context, &maker) == TRIGON_OK);
    for (size_t i = 0; i < self->count; i++) {
        trigon_regions one = *regions;
        one.region_starts += i;
        one.region_count = 1;
        trigon_shape *shape = NULL;
        require(trigon_shape_create(self->context, maker, &one, &(trigon_paths){0}, &shape) == TRIGON_OK);
        self->bodies[i].shape = shape;
    }
    trigon_shape_maker_destroy(maker);
    return self;
}

void sweeper_destroy(sweeper *self) {
    for (size_t i = 0; i < self->count; i++)
        trigon_shape_release((trigon_shape *)self->bodies[i].shape);
    trigon_hits_free(&self->hits);
    trigon_index_release(self->index);
    trigon_context_destroy(self->context);
    free(self->bodies);
    free(self);
}

/* The timed call. `translations` may be NULL. Returns the number of hits. */
size_t sweeper_run(sweeper *self, const trigon_point *translations, const double *within) {
    trigon_sweep_options options = {translations, .within = *within};
    trigon_hits_free(&self->hits);
    require((self->index ? trigon_sweep_regions(self->context, self->index, self->bodies, self->count,
                                                options, &self->hits)
                         : trigon_sweep(self->context, self->bodies, self->count, options, &self->hits)) ==
            TRIGON_OK);
    return self->hits.count;
}

/* Each row is a, b, and the time or else the distance. */
void sweeper_copy_hits(const sweeper *self, double (*rows)[3]) {
    const trigon_hits *hits = &self->hits;
    for (size_t i = 0; i < hits->count; i++) {
        rows[i][0] = hits->pairs[i].a;
        rows[i][1] = hits->pairs[i].b;
        rows[i][2] = (hits->times ? hits->times : hits->distances)[i];
    }
}

/* Gives a peer the convex pieces: for each, its body and its number of points, and then all the points.
 * Returns how many pieces there are. */
size_t sweeper_copy_pieces(const sweeper *self, uint32_t (*pieces)[2], trigon_point *points) {
    size_t count = 0;
    for (uint32_t body = 0; body < self->count; body++) {
        const trigon_shape *shape = self->bodies[body].shape;
        for (const shape_cell *cell = shape->cells; cell < shape->cells + shape->cell_count; cell++) {
            pieces[count][0] = body;
            pieces[count++][1] = cell->count;
            memcpy(points, shape->points + cell->first, cell->count * sizeof *points);
            points += cell->count;
        }
    }
    return count;
}
