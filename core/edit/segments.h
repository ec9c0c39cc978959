/* Adding segments to a live mesh, bending them and removing them. Except in bending, nothing is lifted before
 * or after a call. */
#ifndef TRIGON_EDIT_SEGMENTS_H
#define TRIGON_EDIT_SEGMENTS_H

#include "core/edit/editor.h"
#include "core/edit/revision.h"

/* One more than the highest tag of a segment or ring, and no less than `least`. */
uint32_t segments_next_tag(const trigon_mesh *mesh, uint32_t least);

/* The vertices in use at the places of two ids. */
trigon_status segments_find_ends(const editor *state, const uint32_t ids[2], uint32_t ends[2]);

/* Joins two ids. Where the segment crosses a constraint, both are led through a new vertex. That has the
 * older segment's height or, on a region's border, the new one's. */
trigon_status segments_add(editor *state, const uint32_t ids[2], uint32_t tag, revision_report *report);

/* Removes the stretch between two ids from each segment that has both, however often it has been cut. */
trigon_status segments_remove(editor *state, const uint32_t ids[2]);

/* Cuts the constraints on an edge so that they end where it does. Bending it then lifts no other edge. */
trigon_status segments_isolate(editor *state, uint32_t from, uint32_t to);

/* Leads the constraints on an edge through the vertices of `via`, in order from `from` to `to`. Those may be
 * arrivals. The constraints are left lifted, for editor_put_in. */
trigon_status segments_bend(editor *state, uint32_t from, uint32_t to, const index_vector *via);

/* Warns of each vertex that the edit has put on a segment, at another height than the segment's there. */
trigon_status segments_report_conflicts(const editor *state, revision_report *report);

#endif
