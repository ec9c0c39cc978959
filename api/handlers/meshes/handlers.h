/* /v1/meshes: named meshes, which are edited and sampled. */
#ifndef TRIGON_API_MESHES_HANDLERS_H
#define TRIGON_API_MESHES_HANDLERS_H

#include "api/catalog/meshes/kind.h"
#include "api/catalog/meshes/stored.h"
#include "api/handlers/request/resource.h"

trigon_status meshes_list(api_call *call);
trigon_status meshes_get(api_call *call);
trigon_status meshes_put(api_call *call);
trigon_status meshes_patch(api_call *call);
trigon_status meshes_delete(api_call *call);
trigon_status meshes_sample(api_call *call);

/* Gives the caller a reference to the mesh that the path names. */
trigon_status meshes_find(api_call *call, stored_mesh **stored);

#endif
