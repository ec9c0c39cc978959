/* The part of a flat index that finds discs. Discs are numbered in order of region. */
#ifndef TRIGON_DISCS_INDEX_H
#define TRIGON_DISCS_INDEX_H

#include "core/discs/kd_tree.h"
#include "core/discs/quadtree.h"
#include "core/space/box_tree.h"

/* Owns nothing. Zeros are an index of no discs. Each pair is for the plane, and then for the earth. */
typedef struct disc_index {
    const region_disc *discs;
    size_t count, count_in_metres;
    const disc_ball *balls; /* of each disc, in its own space */
    box_tree boxes;         /* of disc_box */
    quadtree cells[2];      /* for the discs that hold a point */
    kd_tree centres[2];     /* for the nearest; a radius of 0 is in both if it is on the earth */
} disc_index;

/* The image is one block with no pointers, for trigon_memory_free. There must be at least one disc. */
trigon_status disc_index_build(trigon_context *context, const region_disc *discs, size_t count, void **image,
                               size_t *image_size);
/* The image must be aligned to 8 bytes. Constant time. */
void disc_index_open(const region_disc *discs, size_t count, const void *image, disc_index *index);

/* A region's disc, or NULL if it is not one. Logarithmic time. */
const region_disc *discs_find_region(const region_disc *discs, size_t count, uint32_t region);

#endif
