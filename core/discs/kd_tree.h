/* A balanced k-d tree of discs' centres in space. On the earth a chord is no longer than the geodesic, so a
 * search needs no trigonometry, and the antimeridian and the poles are nothing special. */
#ifndef TRIGON_DISCS_KD_TREE_H
#define TRIGON_DISCS_KD_TREE_H

#include "core/discs/disc.h"

enum {
    KD_LEAF_BALLS = 12,
    KD_MOST_DEPTH = 32
};

/* A ball that holds a disc. Its centre is (x, y, 0) in the plane, and geocentric on the earth. */
typedef struct disc_ball {
    double centre[3], radius;
    uint32_t disc, region;
} disc_ball;

/* The box of some balls' centres, and their largest radius. */
typedef struct kd_node {
    double min[3], max[3], radius;
} kd_node;

/* Node 0 has all the balls. If node i has over KD_LEAF_BALLS, node 2i + 1 has the first half, rounded down,
 * and node 2i + 2 the rest. */
typedef struct kd_tree {
    const kd_node *nodes;
    const disc_ball *balls;
    size_t count;
} kd_tree;

/* How many nodes the tree of `count` balls has room for. */
size_t kd_tree_size(size_t count);
/* Reorders the balls and fills the nodes. */
trigon_status kd_tree_build(trigon_context *context, disc_ball *balls, size_t count, kd_node *nodes);

static inline double ball_chord_squared(const disc_ball *ball, earth_vector from) {
    double x = ball->centre[0] - from.x, y = ball->centre[1] - from.y, z = ball->centre[2] - from.z;
    return x * x + y * y + z * z;
}

#endif
