/* The features of an intersect request, from its body or from a stored layer. They are handed out in batches,
 * in the coordinates of the layer that they are measured against. */
#ifndef TRIGON_API_INTERSECT_SOURCE_H
#define TRIGON_API_INTERSECT_SOURCE_H

#include "api/catalog/layers/layer.h"
#include "api/catalog/segments/discs.h"
#include "api/handlers/request/call.h"
#include "trigon/intersect.h"

/* Starts as zeros. Once it is open, threads may share it. */
typedef struct feature_source {
    geometry_set set;     /* those of the body */
    region_layer *stored; /* or a reference to their layer */
    index_vector handles; /* of its regions, in order */
    radius_rule radii;
    const char *id_property;      /* what stands for a feature in place of its id; or NULL */
    coordinate_system *crs;       /* NULL if they are in the target's system */
    coordinate_system *reply_crs; /* the same for clipped geometry */
    bool wraps;
    size_t count;
    index_vector batch_starts;
} feature_source;

void source_free(feature_source *source);
trigon_status source_find_layer(api_call *call, const char *name, feature_source *source);
/* Comes once `set` or `stored` is there. `crs` is the option's text, or NULL. */
trigon_status source_prepare(api_call *call, const region_layer *target, const char *crs,
                             feature_source *source);

/* Where a feature is in the body, or NULL. */
static inline const char *source_place(const feature_source *source, size_t feature) {
    return source->stored ? NULL : source->set.features.items[feature].at;
}

/* What stands for a feature, as JSON that is valid until `room` changes. Sets *lacks_property if that is its
 * id or position for want of `id_property`. */
trigon_status source_label(const feature_source *source, size_t feature, text_buffer *room, text_span *label,
                           bool *lacks_property);

/* Starts as zeros. */
typedef struct feature_batch {
    size_t first;
    trigon_features features; /* in the source itself if they need no change, or else in `set` */
    geometry_set set;
    VECTOR(region_disc) discs;
} feature_batch;

void feature_batch_free(feature_batch *batch);
/* `target.converter` leads from the source's system. */
trigon_status source_read_batch(trigon_context *context, const feature_source *source, size_t number,
                                disc_target target, feature_batch *batch);

#endif
