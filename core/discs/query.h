/* Queries of an index's discs, under its mask. All run on the calling thread. Discs in metres on a projected
 * layer need the view's ground map. */
#ifndef TRIGON_DISCS_QUERY_H
#define TRIGON_DISCS_QUERY_H

#include "core/locate/index.h"

/* Each replaces `found` with the numbers, ascending, of the discs whose boxes meet a box or the segment ab.
 * For discs in metres on a layer in degrees, longitudes count a turn to either side too. */
trigon_status discs_find_in_box(trigon_context *context, index_view view, trigon_box box,
                                index_vector *found);
trigon_status discs_find_along(trigon_context *context, index_view view, trigon_point a, trigon_point b,
                               index_vector *found);

/* Each of these amends the answers that the index's polygons gave, for points that were checked then. */
trigon_status discs_locate_first(trigon_context *context, index_view view, bool exclude_boundary,
                                 const trigon_point *points, size_t count, int32_t *regions,
                                 bool *on_boundary);
trigon_status discs_locate_all(trigon_context *context, index_view view, bool exclude_boundary,
                               const trigon_point *points, size_t count, size_t match_limit,
                               trigon_matches *matches, bool *on_boundary);
/* A point in a disc is at distance 0. A radius above 0 in the other unit than the options' is
 * TRIGON_UNSUPPORTED. */
trigon_status discs_locate_nearest(trigon_context *context, index_view view, trigon_nearest_options options,
                                   const trigon_point *points, size_t count, int32_t *regions,
                                   double *distances);
trigon_status discs_collide(trigon_context *context, index_view view, const trigon_body *bodies, size_t count,
                            size_t match_limit, trigon_matches *matches);

/* Lists the regions that one query matches, ascending. */
typedef trigon_status (*disc_matcher)(trigon_context *context, void *data, size_t query,
                                      index_vector *regions);
/* Merges them into each query's matches, which are empty after a failure. */
trigon_status discs_add_matches(trigon_context *context, disc_matcher match, void *data, size_t count,
                                size_t match_limit, trigon_matches *matches);

#endif
