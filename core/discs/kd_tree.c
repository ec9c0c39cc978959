#include "core/discs/kd_tree.h"

size_t kd_tree_size(size_t count) {
    size_t size = 1;
    for (; count > KD_LEAF_BALLS; count -= count / 2)
        size = 2 * size + 1;
    return size;
}

/* Hoare's quickselect, with pivots from a fixed pseudo-random sequence. */
static trigon_status part_in_halves(trigon_context *context, disc_ball *balls, size_t count, size_t axis) {
    uint64_t random = count;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, middle = (ptrdiff_t)count / 2; low < high;) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        double pivot = balls[low + (ptrdiff_t)(random >> 33) % (high - low + 1)].centre[axis];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (balls[left].centre[axis] < pivot)
                left++;
            while (balls[right].centre[axis] > pivot)
                right--;
            if (left > right)
                break;
            disc_ball swapped = balls[left];
            balls[left++] = balls[right];
            balls[right--] = swapped;
        }
        TRY(context_spend(context, (size_t)(high - low)));
        low = right < middle ? left : low;
        high = middle < left ? right : high;
    }
    return TRIGON_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the balls
static trigon_status fill_node(trigon_context *context, disc_ball *balls, size_t count, kd_node *nodes,
                               size_t at) {
    kd_node node = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0};
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            node.min[axis] = lesser(node.min[axis], balls[i].centre[axis]);
            node.max[axis] = greater(node.max[axis], balls[i].centre[axis]);
        }
        node.radius = greater(node.radius, balls[i].radius);
    }
    nodes[at] = node;
    if (count <= KD_LEAF_BALLS)
        return TRIGON_OK;
    size_t widest = 0;
    for (size_t axis = 1; axis < 3; axis++)
        widest = node.max[axis] - node.min[axis] > node.max[widest] - node.min[widest] ? axis : widest;
    TRY(part_in_halves(context, balls, count, widest));
    TRY(fill_node(context, balls, count / 2, nodes, 2 * at + 1));
    return fill_node(context, balls + count / 2, count - count / 2, nodes, 2 * at + 2);
}

trigon_status kd_tree_build(trigon_context *context, disc_ball *balls, size_t count, kd_node *nodes) {
    return fill_node(context, balls, count, nodes, 0);
}
