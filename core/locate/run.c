#include "core/locate/run.h"
#include "core/locate/ray.h"

static inline run_crossings cross_exactly(const trigon_point *vertices, uint32_t edges, trigon_point point) {
    bool odd = false, touches = edges_touch(vertices, edges, point, &odd);
    return (run_crossings){odd, touches};
}

leaf_verdict runs_judge_exactly(const grid_leaf *leaf, const trigon_point *vertices, trigon_point point) {
    return runs_judge(leaf, vertices, point, cross_exactly);
}
