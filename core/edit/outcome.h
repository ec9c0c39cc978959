/* What an edit did to a mesh's contents. Applying that takes no decision, so it gives the same mesh whatever
 * becomes of the rules for duplicates, crossings and refinement. */
#ifndef TRIGON_EDIT_OUTCOME_H
#define TRIGON_EDIT_OUTCOME_H

#include "core/base/vector.h"
#include "trigon/mesh.h"

/* Beside the flags of the contents: its group's duplicates lie under it. */
#define OUTCOME_HOST 0x100U

typedef struct vertex_outcome {
    trigon_point at;
    double height;
    uint32_t id, flags;
} vertex_outcome;

typedef enum line_action {
    LINE_DROP,
    LINE_FOLLOW, /* is added, and comes next in order after the one listed before it */
    LINE_APPEND  /* is added, and comes last */
} line_action;

typedef struct line_outcome {
    trigon_constraint line; /* between ids */
    uint32_t action;
} line_outcome;

/* Starts as zeros. Vertices ascend by id, and the new ones have the next ids. */
typedef struct edit_outcome {
    VECTOR(vertex_outcome) vertices;
    VECTOR(line_outcome) lines;
} edit_outcome;

/* Of the latest edit, which succeeded and has not been taken back. */
trigon_status outcome_read(trigon_context *context, const trigon_mesh *mesh, edit_outcome *outcome);
void outcome_free(edit_outcome *outcome);

/* Does all of it or, on any failure, none. An outcome that no edit of this mesh has may be
 * TRIGON_BAD_ARGUMENT or TRIGON_CONFLICT. */
trigon_status outcome_apply(trigon_context *context, trigon_mesh *mesh, const edit_outcome *outcome);

#endif
