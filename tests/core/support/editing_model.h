/* What the files of the editing model share. */
#ifndef TRIGON_TESTS_EDITING_MODEL_H
#define TRIGON_TESTS_EDITING_MODEL_H

#include "tests/core/support/editing.h"
#include "tests/core/support/mesh_survey.h"

/* What the header says of an edit. */
typedef struct model_forecast {
    trigon_mesh_contents after; /* borrows the constraints; a height that the mesh is to choose is NaN */
    unsigned allowed;           /* a bit for each trigon_status that is a right answer */
    const char *reason;         /* why TRIGON_OK is not one */
} model_forecast;

model_forecast model_predict(trigon_context *context, const trigon_mesh_contents *before,
                             const trigon_edit *edit);
void model_forecast_free(model_forecast *forecast);

/* trigon_triangulate of the vertices that are not removed, with the contents' ids. The segments are the
 * constraints, unless `regions` takes their place. Returns false if that fails or adds a vertex. The caller
 * frees the result either way. */
bool model_triangulate(trigon_context *context, const trigon_mesh_contents *contents,
                       const trigon_regions *regions, trigon_triangulation *result);

/* The region, or TRIGON_NONE, whose constraints wind once round a triangle that none of them crosses. Returns
 * false if they wind in any other way, or if several regions' do. */
bool model_find_region(const trigon_mesh_contents *contents, const uint32_t *corners, uint32_t *region);

/* The first triangle that holds the point, and the rounded exact weights there. */
trigon_sample model_sample(const trigon_triangulation *shape, trigon_point point);
/* Whether a height is that of a sample from model_sample. */
bool model_height_agrees(const trigon_triangulation *shape, const trigon_sample *sample, double height);

static inline bool model_is_live(const trigon_mesh_contents *contents, size_t id) {
    return !(contents->flags[id] & TRIGON_VERTEX_REMOVED);
}

static inline bool model_same_place(trigon_point a, trigon_point b) {
    return a.x == b.x && a.y == b.y;
}

#endif
