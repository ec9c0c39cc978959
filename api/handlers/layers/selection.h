/* The options `select` and `fields`: what stands for a region in a reply. That is its label. */
#ifndef TRIGON_API_LAYERS_SELECTION_H
#define TRIGON_API_LAYERS_SELECTION_H

#include "api/catalog/layers/column.h"
#include "api/handlers/layers/layer_list.h"
#include "api/handlers/request/options.h"

typedef enum label_kind {
    LABEL_ID,
    LABEL_INDEX,
    LABEL_PROPERTIES,
    LABEL_PROPERTY, /* the one field */
    LABEL_FIELDS,   /* the id, and an object of the fields */
} label_kind;

typedef struct label_field {
    layer_column column; /* with no layer for a field `id` that is no property */
    text_buffer member;  /* its name as JSON, and a colon */
} label_field;

/* Starts as zeros. Once made, threads may share it. */
typedef struct label_selection {
    const region_layer *layer;
    label_kind kind;
    text_set names; /* of the fields */
    VECTOR(label_field) fields;
    /* If there are far more labels to write than regions, each label and its comma, ready to copy: first
     * null, and then by handle. */
    text_buffer table;
    uint32_t *table_starts;
} label_selection;

/* Makes one for each layer, which it borrows. Free them even if this fails. `uses` is about how many labels
 * will be written: a job too small to meet a region twice pays nothing for the size of the layer. */
trigon_status selections_create(api_call *call, const layer_list *layers, const option_value *select,
                                const option_value *fields, size_t uses, label_selection *selections);
void selection_free(label_selection *selection);

/* Writes each handle's label and a comma. Handle -1 is null. */
trigon_status selection_write(const label_selection *selection, const int32_t *handles, size_t count,
                              text_buffer *out);
/* Writes one label as a member, as the functions of json/writer.h do. */
trigon_status selection_write_member(const label_selection *selection, const char *name, int32_t handle,
                                     text_buffer *out);
/* Writes a region's fields as members of the open object. One that the region lacks is null. */
void selection_write_fields(const label_selection *selection, uint32_t handle, text_buffer *out);

/* A region's field or, if the selection has none, its id, as JSON that stays valid while the layer does.
 * Absent if it has none. */
text_span selection_find(const label_selection *selection, uint32_t handle, size_t field);

/* Records that a reply of labels is over its limits. */
trigon_status selection_refuse_size(trigon_context *context);

#endif
