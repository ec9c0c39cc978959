/* A dense root of square cells, each divided 4 x 4 as often as its rings call for. Immutable once built. */
#ifndef TRIGON_LOCATE_GRID_H
#define TRIGON_LOCATE_GRID_H

#include "core/base/assert.h"
#include "core/base/vector.h"
#include "core/locate/cell.h"
#include "core/locate/leaf.h"

/* A cell's entry is its kind in the top two bits, above an index. */
typedef enum entry_kind {
    ENTRY_COVER, /* no ring comes near: the index is a cover */
    ENTRY_NODE,  /* into `nodes` */
    ENTRY_LEAF,  /* into `leaves`, of one with triangles or runs */
    ENTRY_EXACT  /* into `leaves`, of a list of polygons */
} entry_kind;

enum {
    ENTRY_INDEX_BITS = 30
};

static inline uint32_t entry_make(entry_kind kind, size_t index) {
    ASSERT(index < (size_t)1 << ENTRY_INDEX_BITS);
    return (uint32_t)kind << ENTRY_INDEX_BITS | (uint32_t)index;
}

static inline entry_kind entry_kind_of(uint32_t entry) {
    return (entry_kind)(entry >> ENTRY_INDEX_BITS);
}

static inline uint32_t entry_index(uint32_t entry) {
    return entry & ((1U << ENTRY_INDEX_BITS) - 1);
}

typedef struct grid_node {
    uint32_t children[CELL_CHILDREN];
} grid_node;

/* A cover is a set of regions: 0 is none, r + 1 is region r alone, and higher numbers count through links.
 * A link adds a region to another cover, so nested regions share their lists.
 * A region may be listed twice. */
typedef struct cover_link {
    uint32_t region, rest;
    uint32_t lowest;
} cover_link;

/* Tasks to run while the top of a grid is built, which would leave all threads but one idle. */
typedef struct side_tasks {
    context_task run;
    void *data;
    size_t count;
} side_tasks;

/* Where a grid's arrays lie in a block, in bytes from its start. It has no padding. */
typedef struct grid_layout {
    grid_frame frame;
    uint64_t first_link;
    uint64_t root, nodes, leaves, links;
} grid_layout;

/* Points into a block, and owns nothing. */
typedef struct layer_grid {
    grid_frame frame;
    uint32_t first_link;  /* the cover of links[0]: one more than the number of regions */
    const uint32_t *root; /* entries, by rows; the first row and column are 0, so NaN is in no region */
    const grid_node *nodes;
    const grid_leaf *leaves;
    const cover_link *links;
} layer_grid;

static inline layer_grid grid_open(const grid_layout *layout, const void *block) {
    const char *bytes = block;
    return (layer_grid){layout->frame,
                        (uint32_t)layout->first_link,
                        (const uint32_t *)(bytes + layout->root),
                        (const grid_node *)(bytes + layout->nodes),
                        (const grid_leaf *)(bytes + layout->leaves),
                        (const cover_link *)(bytes + layout->links)};
}

static inline size_t grid_root_bytes(const grid_frame *frame) {
    return (size_t)frame->width * frame->height * sizeof(uint32_t);
}

/* The lowest region of a cover, or TRIGON_NONE. */
static inline uint32_t cover_lowest(const layer_grid *grid, uint32_t cover) {
    return cover < grid->first_link ? cover - 1 : grid->links[cover - grid->first_link].lowest;
}

/* Adds room for `bytes` to a block of *size bytes, keeping it a multiple of 16, and returns where it starts.
 */
static inline size_t block_extend(size_t *size, size_t bytes) {
    size_t start = *size;
    *size += (bytes + 15) / 16 * 16;
    return start;
}

#endif
