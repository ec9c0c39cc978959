/* The `shapes` and `pairs` of a request, as they are read. */
#ifndef TRIGON_API_COLLIDE_SCENE_H
#define TRIGON_API_COLLIDE_SCENE_H

#include "api/base/shared.h"
#include "api/formats/geometry/set.h"
#include "api/formats/json/scanner.h"
#include "trigon/collide.h"

/* Where a body came from. */
typedef struct shape_source {
    const char *at;
    text_span geometry;      /* checked JSON; absent for a circle */
    shared_object *prepared; /* keeps the body's shape alive; or NULL */
    bool is_feature;         /* of `shapes`, so any radius in it has been read */
} shape_source;

/* Starts as zeros. Body i came from source i. */
typedef struct shape_scene {
    VECTOR(trigon_body) bodies;
    VECTOR(shape_source) sources;
    VECTOR(trigon_point) translations; /* empty, or one for each body */
    geometry_set collection;           /* holds only the system that a FeatureCollection declares */
    bool has_rounding;                 /* a geometry has a radius above 0 */
} shape_scene;

void scene_free(shape_scene *scene);

/* Reads an array of shapes, or a FeatureCollection, into a shape_scene. Geometries are only stepped over, for
 * scene_prepare. */
trigon_status scene_read_shapes(json_scanner *scanner, void *target);

/* Reads an array of pairs, which need not be checked yet, as two indexes each. `items` is then not NULL. */
trigon_status scene_read_pairs(trigon_context *context, const shape_scene *scene, text_span json,
                               index_vector *pairs);

#endif
