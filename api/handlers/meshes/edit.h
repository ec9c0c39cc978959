/* The body of a PATCH: vertices to remove, move and insert. */
#ifndef TRIGON_API_MESHES_EDIT_H
#define TRIGON_API_MESHES_EDIT_H

#include "api/handlers/request/call.h"
#include "trigon/mesh.h"

/* Starts as zeros. */
typedef struct edit_request {
    trigon_edit edit; /* borrows from the rest */
    index_vector remove;
    VECTOR(trigon_placement) move, insert;
    VECTOR(const char *) places; /* in the body: of each removal, then each move, then each insertion */
} edit_request;

/* The caller frees the request, even after a failure. */
trigon_status edit_request_read(api_call *call, edit_request *request);
void edit_request_free(edit_request *request);

/* trigon_mesh_edit, with a failure pointed at the item that caused it. */
trigon_status edit_request_run(trigon_context *context, const edit_request *request, trigon_mesh *mesh,
                               trigon_delta *delta);

/* Depends on the former version and the edit's values alone, not on how they were spelled. */
uint64_t edit_hash(const trigon_edit *edit, const char *former_version);

#endif
