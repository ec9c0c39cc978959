/* Turning a cell and the items in it into a subtree of the grid. The items are facets or chains of edges. */
#ifndef TRIGON_LOCATE_DIVIDE_H
#define TRIGON_LOCATE_DIVIDE_H

#include "core/locate/facet.h"
#include "core/locate/grid.h"

typedef struct cell_item {
    union {
        const struct facet *facet;
        struct {
            uint32_t first, last; /* the edges from one point of a ring to a later one */
        };
    };
    uint32_t polygon;
    uint16_t children; /* in a survey, those that keep the item */
    bool backdrop;     /* for edges, that of the polygon in this cell: see run.h */
} cell_item;

typedef VECTOR(cell_item) item_vector;

/* How much a cell holds. */
typedef struct cell_tally {
    size_t items, polygons;
    size_t rows; /* that a prepared leaf would have */
    size_t load; /* a measure of the work of testing a point against them, or of sifting them */
} cell_tally;

typedef struct cell_job {
    grid_cell cell;
    cell_item *items; /* of the polygons whose rings come near the cell, in order of polygon */
    cell_tally tally;
    uint32_t cover, lowest;
    size_t allowance; /* the most bytes that its subtree may take; enough for any list of its polygons */
    size_t slot;      /* for a cell below the root: 16 x its parent's node + its place there */
} cell_job;

/* A region, and the children that one of its polygons holds whole. */
typedef struct covering {
    uint32_t region, children;
} covering;

/* What dividing a cell would give. */
typedef struct cell_survey {
    item_vector kept;
    VECTOR(covering) coverings;
    size_t links; /* the most that the coverings take */
    cell_tally tallies[CELL_CHILDREN];
} cell_survey;

/* Notes the children that keep some of a polygon's items, and those that lie wholly inside it. */
static inline trigon_status survey_end_polygon(trigon_context *context, cell_survey *survey, uint32_t region,
                                               uint32_t border, uint32_t covered) {
    for (; border; border &= border - 1)
        survey->tallies[__builtin_ctz(border)].polygons++;
    if (covered)
        TRY(VECTOR_PUSH(context, &survey->coverings, (covering){region, covered}));
    for (; covered; covered &= covered - 1)
        survey->links++;
    return TRIGON_OK;
}

typedef struct divide_plan divide_plan;

typedef struct item_kind {
    /* Fills an empty survey. */
    trigon_status (*sift)(trigon_context *context, const divide_plan *plan, const cell_job *job,
                          cell_survey *survey);
    /* Completes a leaf that has its cover, count and columns. */
    void (*fill_leaf)(const divide_plan *plan, const cell_job *job, grid_leaf *leaf);
    uint16_t columns;
    size_t leaf_load;     /* a cell with more is divided, if that helps and its allowance can pay */
    size_t bytes_a_visit; /* a row in a child counts as this much allowance, which bounds the work */
} item_kind;

typedef struct grid_store {
    VECTOR(grid_node) nodes;
    VECTOR(grid_leaf) leaves;
    VECTOR(cover_link) links;
} grid_store;

/* A subtree left to be built apart. It owns job.items. */
typedef struct grid_branch {
    cell_job job;
    grid_store store;
    uint32_t entry;
} grid_branch;

typedef VECTOR(grid_branch) branch_vector;

struct divide_plan {
    const item_kind *kind;
    grid_frame frame;
    const trigon_point *points; /* that edges refer to */
    const uint32_t *regions;    /* of each polygon */
    double slack;
    uint32_t least_bits; /* of a cell with a prepared leaf */
    uint32_t first_link; /* the cover of the store's first link */
    side_tasks aside;
    /* grid_build sets the rest. */
    uint32_t *root;
    grid_store *store;
    branch_vector *branches; /* if not NULL, gets the cells whose load is at most branch_size */
    size_t branch_size;
};

/* Builds the grid of some items, in time proportional to their load and the allowance, which must be enough
 * to list their polygons. Appends it to a block of *size bytes, which moves once the items and the plan's
 * arrays have been read. The bytes do not depend on the executor. The caller frees the block, even after a
 * failure. */
trigon_status grid_build(trigon_context *context, const divide_plan *plan, cell_item *items, cell_tally tally,
                         size_t allowance, void **block, size_t *size, grid_layout *layout);

/* Builds the job's subtree into the plan's store. Entries of root cells are written to the root; *entry is
 * that of the job's own cell, if it is below the root. */
trigon_status divide_cell(trigon_context *context, const divide_plan *plan, const cell_job *job,
                          uint32_t *entry);

/* The root cells within a cell of their size or larger: columns and rows from `first` up to `end`.
 * The first row and column of the root are left out. */
typedef struct root_span {
    fixed_point first, end;
} root_span;

static inline root_span root_span_of(const grid_frame *frame, grid_cell cell) {
    uint64_t side = (uint64_t)1 << (cell.bits - ROOT_CELL_BITS);
    uint64_t x = cell.corner.x >> ROOT_CELL_BITS, y = cell.corner.y >> ROOT_CELL_BITS;
    return (root_span){{x ? x : 1, y ? y : 1},
                       {x + side < frame->width ? x + side : frame->width,
                        y + side < frame->height ? y + side : frame->height}};
}

#endif
