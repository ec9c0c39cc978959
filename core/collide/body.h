/* A body after turning and moving, with the bounding boxes of its cells. */
#ifndef TRIGON_COLLIDE_BODY_H
#define TRIGON_COLLIDE_BODY_H

#include "core/collide/convex.h"
#include "core/collide/shape.h"
#include "core/space/box_tree.h"

enum {
    /* Up to this many cells are searched one by one. */
    FEW_CELLS = 24
};

/* Zeros are valid to free. */
typedef struct placed_body {
    trigon_box box;
    trigon_box *boxes; /* of each cell; the same block holds the points */
    const trigon_point *points;
    const trigon_shape *shape;
    double radius;
    trigon_shape *remade; /* owned, if it had to take the place of the body's own shape */
    box_tree *tree;       /* over the cells, if there are many */
} placed_body;

/* The body must be freed even after a failure. Linear time, unless rounding spoils a cell. */
trigon_status body_place(trigon_context *context, const trigon_body *body, placed_body *placed);
/* The same for one of many, whose index becomes an error's region. It rounds no shape, whatever its radius.
 */
trigon_status body_place_numbered(trigon_context *context, const trigon_body *bodies, size_t index,
                                  placed_body *placed);
/* For a body that is one point with no radius, sets *point to where that comes to lie. For others, to NaN. */
trigon_status body_place_point(trigon_context *context, const trigon_body *body, trigon_point *point);
/* Passes on the status of placing a body, with its index as an error's region. */
trigon_status body_blame(trigon_context *context, size_t index, trigon_status status);
void placed_body_free(placed_body *placed);

/* For the public functions that take no notice of a shape's radius. */
static inline trigon_body body_unrounded(trigon_body body) {
    body.radius = body.shape ? 0 : body.radius;
    return body;
}

/* Replaces `found` with the cells whose boxes meet `box`. */
trigon_status body_find_cells(trigon_context *context, const placed_body *body, trigon_box box,
                              index_vector *found);

/* Moves the listed cell whose box has the nearest centre to the front. */
void body_put_nearest_first(const placed_body *body, trigon_point point, index_vector *cells);

static inline convex_cell body_cell(const placed_body *body, uint32_t index) {
    shape_cell cell = body->shape->cells[index];
    return (convex_cell){body->points + cell.first, body->shape->open + cell.first, cell.count,
                         cell.boundary_only && body->radius == 0, body->radius};
}

/* Scratch for working on two bodies' cells. Starts as zeros. */
typedef struct cell_lists {
    index_vector of_a, of_b;
} cell_lists;

void cell_lists_free(cell_lists *lists);

/* How two bodies lie and, unless they are apart, a cell of each that shows it. */
typedef struct meeting {
    relation kind;
    uint32_t cells[2];
} meeting;

trigon_status bodies_relate(trigon_context *context, const placed_body *a, const placed_body *b,
                            cell_lists *lists, meeting *result);

#endif
