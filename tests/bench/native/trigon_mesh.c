/* Trigon's editable mesh behind calls that ctypes can make, on one thread. */
#include "trigon/terrain.h"

#include <stdlib.h>

typedef struct terrain {
    trigon_context *context;
    trigon_mesh *mesh;
} terrain;

/* An edit of one vertex, and the place to sample after it. */
typedef struct terrain_step {
    trigon_point at, probe;
    double height;
    uint32_t kind, id;
} terrain_step;

enum {
    STEP_INSERT,
    STEP_MOVE,
    STEP_REMOVE
};

void terrain_destroy(terrain *self) {
    trigon_mesh_destroy(self->mesh);
    trigon_context_destroy(self->context);
    free(self);
}

/* Returns NULL on any failure. */
terrain *terrain_create(trigon_point *vertices, double *heights, uint8_t *flags, size_t count) {
    terrain *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    trigon_mesh_contents contents = {
        .vertices = vertices, .heights = heights, .flags = flags, .vertex_count = count};
    self->context = trigon_context_create(NULL);
    if (self->context && trigon_mesh_create(self->context, &contents, &self->mesh) == TRIGON_OK)
        return self;
    terrain_destroy(self);
    return NULL;
}

size_t terrain_bytes(const terrain *self) {
    return trigon_mesh_describe(self->mesh).bytes;
}

bool terrain_sample(const terrain *self, const trigon_point *points, size_t count, trigon_sample *samples) {
    return trigon_mesh_sample(self->context, self->mesh, points, count, samples) == TRIGON_OK;
}

/* Each step is one call to edit and one to sample. */
bool terrain_take_steps(terrain *self, const terrain_step *steps, size_t count, trigon_sample *samples) {
    for (size_t index = 0; index < count; index++) {
        const terrain_step *step = &steps[index];
        trigon_placement placement = {step->at, step->height, step->id};
        trigon_edit edit = {.remove = &step->id,
                            .move = &placement,
                            .insert = &placement,
                            .remove_count = step->kind == STEP_REMOVE,
                            .move_count = step->kind == STEP_MOVE,
                            .insert_count = step->kind == STEP_INSERT};
        trigon_delta delta;
        if (trigon_mesh_edit(self->context, self->mesh, &edit, &delta) != TRIGON_OK)
            return false;
        trigon_delta_free(&delta);
        if (!terrain_sample(self, &step->probe, 1, &samples[index]))
            return false;
    }
    return true;
}

/* Adds each contour's length to that of its level. Returns the number of points, or 0 on a failure. */
size_t terrain_contour(const terrain *self, const double *levels, size_t count, double *lengths) {
    trigon_contours contours;
    trigon_contour_options options = {.levels = levels, .level_count = count};
    if (trigon_mesh_contour(self->context, self->mesh, &options, &contours) != TRIGON_OK)
        return 0;
    for (size_t index = 0, level = 0; index < contours.count; index++) {
        while (levels[level] < contours.items[index].level)
            level++;
        lengths[level] += contours.items[index].length;
    }
    size_t points = contours.point_count;
    trigon_contours_free(&contours);
    return points;
}

/* Sets the cut, the fill and the area. */
bool terrain_volume(const terrain *self, const terrain *other, double *measures) {
    trigon_volume volume;
    trigon_volume_options options = {.against = other->mesh};
    if (trigon_mesh_volume(self->context, self->mesh, &options, &volume) != TRIGON_OK)
        return false;
    measures[0] = volume.cut;
    measures[1] = volume.fill;
    measures[2] = volume.area;
    return true;
}
