/* Local re-optimisation of a partition: joins a group of neighbouring pieces into one polygon, and partitions
 * that again. */
#ifndef TRIGON_DECOMPOSE_REOPTIMISE_H
#define TRIGON_DECOMPOSE_REOPTIMISE_H

#include "core/decompose/optimal_partition.h"
#include "core/decompose/partition.h"

/* Zeros are valid to use or free. Using it again reuses the memory. */
typedef struct piece_group {
    index_vector members; /* the half-edges of its pieces */
    index_vector cuts;    /* one half of each cut across which it grew */
    index_vector rim;     /* the other half-edges, in order round it */
    point_vector loop;    /* of the piece being measured */
    optimal_solver solver;
} piece_group;

void piece_group_free(piece_group *group);

/* Solves a small group round each cut that has not yet been inside a group, and then round each narrow piece,
 * in linear time. */
trigon_status reoptimise_locally(trigon_context *context, piece_group *group, partition *pieces,
                                 const piece_rules *rules);

/* Solves each connected part as one group, and weighs the widths if it then has a sliver. Fails on a hole, or
 * past TRIGON_OPTIMAL_MAX_VERTICES. */
trigon_status reoptimise_wholly(trigon_context *context, piece_group *group, partition *pieces,
                                const piece_rules *rules);

#endif
