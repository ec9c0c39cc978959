/* The one way from a request's puts and deletes to the next version of a layer. */
#ifndef TRIGON_API_HANDLERS_LAYERS_EDITS_H
#define TRIGON_API_HANDLERS_LAYERS_EDITS_H

#include "api/base/text_set.h"
#include "api/catalog/layers/edit.h"
#include "api/catalog/segments/discs.h"
#include "api/handlers/request/resource.h"

/* One put or delete, as it was sent. */
typedef struct region_edit {
    bool deletes;
    text_span id;            /* as JSON; absent if only its name is known */
    const char *at;          /* its Feature or id in the body; or NULL */
    const geometry_set *set; /* a put's one region; NULL if that is to be read from `at` */
} region_edit;

/* Where an edit falls in one version of the layer. */
typedef struct edit_place {
    uint64_t key;
    uint32_t edit;   /* its number in the request */
    uint32_t handle; /* of the region that it replaces or deletes; or TRIGON_NONE */
} edit_place;

/* The edits as segments, and all that those took from the layer. */
typedef struct prepared_edits {
    VECTOR(edit_place) places; /* by key */
    text_buffer id;            /* of the edit that has only its name */
    bool wraps;
    coordinate_system *crs; /* the layer's, or that which the regions were converted to; or NULL */
    layer_edit edit;
    VECTOR(uint64_t) hashes; /* for each place, that of the new region, or 0 for a delete */
} prepared_edits;

/* Starts as zeros, but for the first six members. Edit i has the id of name i. */
typedef struct edit_request {
    const char *crs;              /* the option; or NULL */
    const geometry_set *declared; /* has any system that the regions declare; NULL if there can be none */
    trigon_box box;               /* of the regions */
    radius_rule radii;
    size_t own_declarations; /* of a system, within Features */
    const char *undeclared;  /* the first Feature that declares none; or NULL */
    VECTOR(region_edit) edits;
    text_set names;
    prepared_edits prepared;
} edit_request;

void edits_free(edit_request *request);
#define SCOPED_EDITS SCOPED_BY(edits_free)

/* Refuses a name that the request has already. At most one edit may lack its id. */
trigon_status edits_add(trigon_context *context, edit_request *request, text_span name, region_edit edit);

/* Indexes the regions before the store is opened, so that writes to other names do not wait for that. A
 * failure here may come of a version that is out of date, so only a cancellation counts. */
trigon_status edits_prepare_ahead(api_call *call, edit_request *request);
/* Keeps what was prepared before, if that suits this version of the layer too. */
trigon_status edits_prepare(api_call *call, const region_layer *layer, edit_request *request);
/* Stores what was prepared for the layer, unless it changes nothing. Adds the ETag, and the summary if that
 * is wanted. */
trigon_status edits_commit(api_call *call, resource_change *change, region_layer *layer,
                           const edit_request *request, bool sends_summary);

trigon_status edits_refuse_unknown(api_call *call, text_span name, const char *at);

#endif
