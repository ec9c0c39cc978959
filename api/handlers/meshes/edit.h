/* The body of a PATCH: vertices to remove, move and insert, segments to remove and add, and whether to
 * refine. */
#ifndef TRIGON_API_MESHES_EDIT_H
#define TRIGON_API_MESHES_EDIT_H

#include "api/catalog/meshes/stored.h"
#include "api/handlers/request/call.h"
#include "core/edit/outcome.h"
#include "core/edit/revision.h"

/* Starts as zeros. */
typedef struct edit_request {
    mesh_revision revision; /* borrows from the rest, and has no bounds */
    bool refines;
    const char *refines_at; /* in the body, or NULL */
    index_vector remove;
    index_vector ends; /* of the segments to remove, and then of those to add */
    VECTOR(trigon_placement) move, insert;
    /* In the body: of each removal, each move and each insertion, and then of each segment. */
    VECTOR(const char *) places;
} edit_request;

/* The caller frees the request, even after a failure. */
trigon_status edit_request_read(api_call *call, edit_request *request);
void edit_request_free(edit_request *request);

/* mesh_revise, with a failure pointed at the item that caused it. */
trigon_status edit_request_run(trigon_context *context, const edit_request *request,
                               const revision_bounds *bounds, const stored_mesh *stored, trigon_delta *delta,
                               revision_report *report);

/* Depends on the former version and the edit's values alone, not on how they were spelled. */
uint64_t edit_hash(const trigon_edit *edit, const char *former_version);
/* The same for an edit that is stored as its outcome. */
uint64_t outcome_hash(const edit_outcome *outcome, const char *former_version);

#endif
