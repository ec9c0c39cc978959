#include "core/mesh/hints.h"
#include "core/space/box.h"

enum {
    LEAF_VERTICES = 12, /* at least; at most twice as many */
    SAMPLE_STRIDE = 4,  /* the splits are medians of a sample */
    LEAF_SEARCH = 256   /* leaves tried beside one that has no vertex */
};

static double coordinate(trigon_point point, bool on_y) {
    return on_y ? point.y : point.x;
}

static size_t leaf_of(const hint_tree *tree, trigon_point point) {
    size_t node = 1;
    while (node < tree->leaf_count)
        node = 2 * node + (coordinate(point, tree->splits[node].on_y) >= tree->splits[node].at);
    return node - tree->leaf_count;
}

/* Hoare's quickselect: moves the median along an axis to the middle, with no greater point before it and no
 * lesser one after. */
static void select_median(trigon_point *points, size_t count, bool on_y) {
    uint64_t chance = count;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, middle = (ptrdiff_t)count / 2; low < high;) {
        chance = chance * 6364136223846793005U + 1;
        double pivot = coordinate(points[low + (ptrdiff_t)(chance >> 33) % (high - low + 1)], on_y);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (coordinate(points[left], on_y) < pivot)
                left++;
            while (coordinate(points[right], on_y) > pivot)
                right--;
            if (left > right)
                break;
            trigon_point held = points[left];
            points[left++] = points[right];
            points[right--] = held;
        }
        low = middle > right ? left : low;
        high = middle < left ? right : high;
    }
}

/* The sample has the same number of points for each leaf. */
static void choose_splits(hint_tree *tree, trigon_point *sample, size_t count) {
    for (size_t first = 1, size = count; first < tree->leaf_count; first *= 2, size /= 2)
        for (size_t i = 0; i < first; i++) {
            trigon_point *points = sample + i * size;
            trigon_box box = box_of_points(points, size);
            bool on_y = box.max.y - box.min.y > box.max.x - box.min.x;
            select_median(points, size, on_y);
            tree->splits[first + i] = (hint_split){coordinate(points[size / 2], on_y), on_y};
        }
}

trigon_status hints_build(trigon_context *context, const triangle_mesh *mesh, hint_tree *tree) {
    size_t used = (mesh->triangles.count - mesh->free_count) / 2, leaves = 1;
    while (2 * leaves * LEAF_VERTICES <= used)
        leaves *= 2;
    size_t wanted = leaves * LEAF_VERTICES / SAMPLE_STRIDE;
    SCOPED trigon_point *sample = NULL;
    SCOPED hint_split *splits = NULL;
    SCOPED uint32_t *vertices = NULL;
    TRY(ALLOCATE_ZEROED(context, &sample, wanted));
    TRY(ALLOCATE(context, &splits, leaves));
    TRY(ALLOCATE_ZEROED(context, &vertices, leaves));
    TRY(context_spend(context, 4 * mesh->points.count));
    for (size_t vertex = 0, seen = 0; vertex < mesh->points.count; vertex++)
        if (mesh->spokes.items[vertex] != TRIGON_NONE)
            sample[seen++ * wanted / (used + 1)] = mesh->points.items[vertex];
    trigon_memory_free(tree->splits);
    trigon_memory_free(tree->vertices);
    *tree = (hint_tree){TAKE(splits), TAKE(vertices), leaves, mesh->points.count / 2 + 64};
    choose_splits(tree, sample, wanted);
    for (size_t leaf = 0; leaf < leaves; leaf++)
        tree->vertices[leaf] = TRIGON_NONE;
    for (uint32_t vertex = 0; vertex < mesh->points.count; vertex++)
        if (mesh->spokes.items[vertex] != TRIGON_NONE && (vertex % SAMPLE_STRIDE == 0 || leaves == 1))
            tree->vertices[leaf_of(tree, mesh_point(mesh, vertex))] = vertex;
    return TRIGON_OK;
}

void hints_note_arrival(hint_tree *tree, const triangle_mesh *mesh, uint32_t vertex) {
    tree->vertices[leaf_of(tree, mesh_point(mesh, vertex))] = vertex;
    tree->changes_left -= tree->changes_left > 0;
}

void hints_note_departure(hint_tree *tree, const triangle_mesh *mesh, uint32_t vertex) {
    size_t leaf = leaf_of(tree, mesh_point(mesh, vertex));
    tree->changes_left -= tree->changes_left > 0;
    if (tree->vertices[leaf] != vertex)
        return;
    tree->vertices[leaf] = TRIGON_NONE;
    uint32_t first = mesh->spokes.items[vertex], spoke = first;
    do {
        uint32_t neighbour = mesh_target(mesh, spoke);
        if (neighbour != MESH_GHOST && leaf_of(tree, mesh_point(mesh, neighbour)) == leaf)
            tree->vertices[leaf] = neighbour;
        spoke = mesh_rotate(mesh, spoke);
    } while (spoke != first && tree->vertices[leaf] == TRIGON_NONE);
}

uint32_t hints_guess(const hint_tree *tree, trigon_point point) {
    return tree->vertices[leaf_of(tree, point)];
}

uint32_t hints_find(const hint_tree *tree, const triangle_mesh *mesh, trigon_point point) {
    size_t leaf = leaf_of(tree, point);
    for (size_t other = 0; other < LEAF_SEARCH && other < tree->leaf_count; other++) {
        uint32_t vertex = tree->vertices[leaf ^ other];
        if (vertex < mesh->spokes.count && mesh->spokes.items[vertex] != TRIGON_NONE)
            return mesh->spokes.items[vertex];
    }
    uint32_t slot = 0;
    while (triangle_is_free(&mesh->triangles.items[slot]))
        slot++;
    return edge_of(slot, 0);
}
