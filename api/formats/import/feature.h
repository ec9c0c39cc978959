/* A feature whose texts are not part of the body, but in a reader's scratch space. */
#ifndef TRIGON_API_IMPORT_FEATURE_H
#define TRIGON_API_IMPORT_FEATURE_H

#include "api/formats/geometry/set.h"

/* Adds a region. The id and the properties are checked JSON, and the geometry is WKT or WKB. Each may be
 * absent, and is padded as a body is. A set that holds on to its regions gets copies. */
trigon_status import_add_feature(trigon_context *context, geometry_set *set, geometry_feature feature);

/* Makes the context's error name a feature or a line, as in "line 7: ", in place of a byte. Returns its
 * status. */
trigon_status import_blame(trigon_context *context, const char *unit, size_t number);

#endif
