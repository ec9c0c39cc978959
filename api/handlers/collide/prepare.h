/* A scene's geometries, cut into convex pieces once for each distinct text. */
#ifndef TRIGON_API_COLLIDE_PREPARE_H
#define TRIGON_API_COLLIDE_PREPARE_H

#include "api/catalog/layers/layer.h"
#include "api/handlers/collide/scene.h"
#include "api/handlers/request/call.h"

/* Gives a shape to each body that has a geometry. Uses the context's executor. With a layer, the bodies
 * come into its coordinate system, from `crs` or else from any that a geometry declares, and wrap if it does.
 * `measure` names an option that holds only in the layer's own system, so that converting is refused. All
 * three may be NULL. */
trigon_status scene_prepare(api_call *call, shape_scene *scene, const region_layer *layer,
                            coordinate_system *crs, const char *measure);

/* Writes a prepared scene's warnings and the call's, as warning_list_write does. Each `region` is a shape's
 * index. */
void scene_write_warnings(const api_call *call, const shape_scene *scene, text_buffer *out);

#endif
