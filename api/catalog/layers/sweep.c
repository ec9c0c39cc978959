#include "api/catalog/layers/sweep.h"
#include "api/formats/geometry/globe.h"
#include "core/collide/layer_sweep.h"

bool layer_has_discs_in_metres(const region_layer *layer) {
    for (const live_segment *live = layer->segments; live < layer->segments + layer->segment_count; live++) {
        const disc_index *index = &live->segment->index.discs;
        for (size_t disc = 0; index->count_in_metres > 0 && disc < index->count; disc++)
            if (index->discs[disc].in_metres && live_segment_has(live, index->discs[disc].region))
                return true;
    }
    return false;
}

trigon_status layer_sweep(trigon_context *context, const region_layer *layer, const trigon_body *bodies,
                          size_t count, trigon_sweep_options options, trigon_hits *hits) {
    SCOPED swept_index *indexes = NULL;
    TRY(ALLOCATE(context, &indexes, layer->segment_count));
    for (size_t index = 0; index < layer->segment_count; index++) {
        const live_segment *live = &layer->segments[index];
        indexes[index] = (swept_index){{&live->segment->index, .mask = live->mask ? live->mask->words : NULL},
                                       live->segment->contents.keys.items,
                                       live->first_handle};
    }
    swept_layer swept = {indexes, layer->segment_count, layer->wraps ? TURN : 0};
    return layer_sweep_bodies(context, swept, bodies, count, options, hits);
}
