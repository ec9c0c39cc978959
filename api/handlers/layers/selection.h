/* The `select` option: what stands for a region in a reply. That is its label. */
#ifndef TRIGON_API_LAYERS_SELECTION_H
#define TRIGON_API_LAYERS_SELECTION_H

#include "api/catalog/layers/layer.h"
#include "api/handlers/request/options.h"

/* Copying this much of a label is a step of work. */
#define LABEL_BYTES_PER_STEP 16

typedef enum label_kind {
    LABEL_ID,
    LABEL_INDEX,
    LABEL_PROPERTIES,
    LABEL_KINDS,
} label_kind;

/* Starts as zeros. Once made, threads may share it. */
typedef struct label_selection {
    const region_layer *layer;
    label_kind kind;
    const char *property; /* the one that is wanted of the properties; or NULL */
    uint32_t *columns;    /* that property's, in each segment */
    /* If there are far more labels to write than regions, each label and its comma, ready to copy: first
     * null, and then by handle. */
    text_buffer table;
    uint32_t *table_starts;
} label_selection;

/* Borrows the layer and the option. `uses` is about how many labels will be written: a job too small to
 * meet a region twice pays nothing for the size of the layer. */
trigon_status selection_create(trigon_context *context, const region_layer *layer, const option_value *select,
                               size_t uses, label_selection *selection);
void selection_free(label_selection *selection);

/* Writes each handle's label and a comma. Handle -1 is null. */
trigon_status selection_write(const label_selection *selection, const int32_t *handles, size_t count,
                              text_buffer *out);

/* A region's id or selected property, as JSON that stays valid while the layer does. Absent if it has none.
 */
text_span selection_find(const label_selection *selection, uint32_t handle);

/* Records that a reply of labels is over its limits. */
trigon_status selection_refuse_size(trigon_context *context);

#endif
