/* Refining a live mesh round an edit. */
#ifndef TRIGON_EDIT_RESTORE_H
#define TRIGON_EDIT_RESTORE_H

#include "core/edit/editor.h"
#include "core/edit/revision.h"

/* Refines the triangles that the edit has touched, and those that refinement itself then makes. Sets
 * report->is_complete, and warns as triangulating does. */
trigon_status restore_bounds(editor *state, const mesh_revision *revision, revision_report *report);

#endif
