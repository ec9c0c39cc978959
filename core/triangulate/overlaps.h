/* Regions that lie over or beside each other. */
#ifndef TRIGON_TRIANGULATE_OVERLAPS_H
#define TRIGON_TRIANGULATE_OVERLAPS_H

#include "core/triangulate/result.h"
#include "trigon/design.h"

/* Takes out of an arrangement the rings' subsegments that have later regions on both sides, and then the
 * vertices that only they needed. Those are left unused. */
trigon_status overlaps_drop_covered(trigon_context *context, const arrangement_input *input,
                                    arrangement *area);

/* Lists the sides that the result's segments lie on, besides those that they are tagged with. */
trigon_status overlaps_list_shared(trigon_context *context, const result_source *source,
                                   const trigon_triangulation *result, trigon_shared_sides *shared);

#endif
