/* Writing a finished mesh out as the contents of a mesh that can be edited. */
#ifndef TRIGON_TRIANGULATE_CONTENTS_H
#define TRIGON_TRIANGULATE_CONTENTS_H

#include "core/triangulate/result.h"
#include "trigon/mesh.h"

/* The result has been written from the same source. The contents start as zeros. */
trigon_status contents_write(trigon_context *context, const result_source *source,
                             const trigon_triangulation *result, trigon_mesh_contents *contents);

#endif
