/* Locating points among a view's subset of regions. Each has the contract of the public function like it. */
#ifndef TRIGON_LOCATE_SUBSET_H
#define TRIGON_LOCATE_SUBSET_H

#include "core/locate/index.h"

trigon_status subset_locate_first(trigon_context *context, index_view view, bool exclude_boundary,
                                  const trigon_point *points, size_t count, int32_t *regions,
                                  bool *on_boundary);
trigon_status subset_locate_all(trigon_context *context, index_view view, bool exclude_boundary,
                                const trigon_point *points, size_t count, size_t match_limit,
                                trigon_matches *matches, bool *on_boundary);

#endif
