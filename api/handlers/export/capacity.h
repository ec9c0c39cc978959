/* How large a mesh one reply can hold. */
#ifndef TRIGON_API_EXPORT_CAPACITY_H
#define TRIGON_API_EXPORT_CAPACITY_H

#include "api/handlers/export/model.h"

/* A mesh of more vertices is over LIMIT_REPLY_BYTES in the format with this index. Gives 0 if the format
 * holds all that refinement may add. */
size_t export_capacity(unsigned format, const mesh_export *style);

#endif
