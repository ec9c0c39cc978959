#include "core/locate/block.h"
#include "core/base/assert.h"

enum {
    /* How many probes ahead a leaf's header is fetched. */
    FETCH_AHEAD = 24,
    /* Triangles are tested for this many probes at a time, this far behind those whose leaves are fetched. */
    TEST_BATCH = 8,
    TEST_LAG = 32,
    /* Runs are tested for this many probes at a time, while the vertices of the next ones are fetched. */
    RUN_BATCH = 16
};

static trigon_status refuse_out_of_range(trigon_context *context, const trigon_point *points, size_t start,
                                         size_t count) {
    for (size_t i = start; i < start + count; i++)
        if (!isnan(points[i].x) && !isnan(points[i].y) && !point_in_range(points[i]))
            return coordinates_refuse(context, i);
    return TRIGON_OK;
}

/* Lists in `open` the points whose root cell is not simply in one region or in none. */
static void enter_root(const layer_grid *grid, size_t count, point_block *block, point_list *open) {
    const uint32_t *root = grid->root;
    uint32_t first_link = grid->first_link;
    size_t width = grid->frame.width, found = 0;
    for (size_t i = 0; i < count; i++) {
        fixed_point place = block->places[i];
        block->entries[i] = root[(place.y >> ROOT_CELL_BITS) * width + (place.x >> ROOT_CELL_BITS)];
    }
    for (size_t i = 0; i < count; i++) {
        open->items[found] = (uint16_t)i;
        found += block->entries[i] >= first_link;
    }
    open->count = found;
}

static size_t keep_nodes(const point_block *block, const uint16_t *points, size_t count, uint16_t *kept) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        uint16_t point = points[i];
        kept[found] = point;
        found += entry_kind_of(block->entries[point]) == ENTRY_NODE;
    }
    return found;
}

static void descend(const layer_grid *grid, point_block *block, const point_list *open) {
    const grid_node *nodes = grid->nodes;
    uint16_t walking[BLOCK_POINTS];
    size_t count = keep_nodes(block, open->items, open->count, walking);
    for (uint32_t bits = ROOT_CELL_BITS - 2; count > 0; bits -= 2) {
        for (size_t i = 0; i < count; i++) {
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): keep_nodes set `count` items
            fixed_point place = block->places[walking[i]];
            uint32_t *entry = &block->entries[walking[i]];
            *entry = nodes[entry_index(*entry)].children[(place.y >> bits & 3) * 4 + (place.x >> bits & 3)];
        }
        count = keep_nodes(block, walking, count, walking);
    }
}

static void sort_out(const layer_grid *grid, point_block *block, const point_list *open) {
    size_t probed = 0, involved = 0;
    for (size_t i = 0; i < open->count; i++) {
        uint16_t point = open->items[i];
        uint32_t entry = block->entries[point];
        bool in_leaf = entry_kind_of(entry) == ENTRY_LEAF;
        block->probed.items[probed] = block->involved.items[involved] = point;
        probed += in_leaf;
        involved += !in_leaf & (entry >= grid->first_link);
    }
    block->probed.count = probed;
    block->involved.count = involved;
}

static const grid_leaf *probed_leaf(const layer_grid *grid, const point_block *block, size_t probe) {
    return &grid->leaves[entry_index(block->entries[block->probed.items[probe]])];
}

static void make_probes(const layer_grid *grid, point_block *block, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (i + FETCH_AHEAD < block->probed.count)
            __builtin_prefetch(probed_leaf(grid, block, i + FETCH_AHEAD));
        const grid_leaf *leaf = probed_leaf(grid, block, i);
        block->probes[i] = leaf_probe_make(leaf, block->places[block->probed.items[i]]);
        /* One prefetch a column covers every cache line of a leaf of up to 16 triangles, with no branch on
         * its size. The last is for the end of the vector that reads the last column. */
#pragma GCC unroll 8
        for (size_t column = 1; column < LEAF_COLUMNS; column++)
            __builtin_prefetch(leaf_words(leaf, column), 0, 2);
        __builtin_prefetch(leaf_words(leaf, LEAF_COLUMNS - 1) + 15, 0, 2);
    }
}

static void test_triangles(const layer_grid *grid, const locate_kernel *kernel, point_block *block) {
    size_t count = block->probed.count;
    for (size_t i = 0; i < count && i < FETCH_AHEAD; i++)
        __builtin_prefetch(probed_leaf(grid, block, i));
    for (size_t made = 0, tested = 0; tested < count;) {
        size_t end = made + TEST_BATCH < count ? made + TEST_BATCH : count;
        make_probes(grid, block, made, end);
        made = end;
        end = made == count ? count : made > TEST_LAG ? made - TEST_LAG : 0;
        kernel->test(block->probes + tested, end - tested, block->verdicts + tested);
        tested = end;
    }
}

static void fetch_vertices(const trigon_point *vertices, const leaf_probe *probes, size_t first,
                           size_t count) {
    for (size_t i = first; i < first + RUN_BATCH && i < count; i++) {
        const grid_leaf *leaf = probes[i].leaf;
        for (uint32_t row = 0; row < leaf->count; row++) {
            const trigon_point *start = vertices + leaf_run(leaf, row).first;
            __builtin_prefetch(start);
            __builtin_prefetch(start + RUN_EDGES / 2);
            __builtin_prefetch(start + RUN_EDGES);
        }
    }
}

/* Returns the steps taken by exact tests. */
static size_t test_runs(const layer_grid *grid, const trigon_point *vertices, const locate_kernel *kernel,
                        const trigon_point *points, point_block *block) {
    size_t count = block->probed.count, steps = 0;
    for (size_t i = 0; i < count; i++) {
        block->probes[i].leaf = probed_leaf(grid, block, i);
        __builtin_prefetch(block->probes[i].leaf);
        __builtin_prefetch(block->probes[i].leaf + 2);
    }
    fetch_vertices(vertices, block->probes, 0, count);
    for (size_t first = 0; first < count; first += RUN_BATCH) {
        size_t size = count - first < RUN_BATCH ? count - first : RUN_BATCH;
        leaf_verdict *verdicts = block->verdicts + first;
        trigon_point flushed[RUN_BATCH];
        for (size_t i = 0; i < size; i++)
            flushed[i] = point_flush(points[block->probed.items[first + i]]);
        fetch_vertices(vertices, block->probes, first + RUN_BATCH, count);
        kernel->cross(vertices, block->probes + first, flushed, size, verdicts);
        for (size_t i = 0; i < size; i++)
            if (verdicts[i].maybe != verdicts[i].sure) {
                const grid_leaf *leaf = block->probes[first + i].leaf;
                verdicts[i] = runs_judge_exactly(leaf, vertices, flushed[i]);
                steps += (size_t)leaf->count * RUN_EDGES;
            }
    }
    return steps;
}

trigon_status block_locate(trigon_context *context, const layer_grid *grid, const trigon_point *vertices,
                           const locate_kernel *kernel, const trigon_point *points, size_t start,
                           size_t count, point_block *block) {
    ASSERT(count <= BLOCK_POINTS);
    if (kernel->place(&grid->frame, points + start, count, block->places))
        TRY(refuse_out_of_range(context, points, start, count));
    point_list open;
    enter_root(grid, count, block, &open);
    descend(grid, block, &open);
    sort_out(grid, block, &open);
    size_t steps = count + block->probed.count;
    if (vertices) {
        steps += test_runs(grid, vertices, kernel, points + start, block);
    } else {
        test_triangles(grid, kernel, block);
    }
    return context_spend(context, steps);
}
