/* Builds the top of the grid on one thread and its branches on many, then joins them in one block. */
#include "core/locate/divide.h"

enum {
    /* A branch has at most this share of the load, unless that is under the least worth a thread. */
    BRANCH_SHARE = 16,
    LEAST_BRANCH = 4096
};

/* Keeps every index within ENTRY_INDEX_BITS. */
#define MOST_ALLOWANCE ((size_t)1 << 33)

/* Where a branch's nodes, leaves and links go in the joined store. */
typedef struct {
    size_t node, leaf, link;
} branch_place;

typedef struct {
    divide_plan trunk;
    cell_job top;
    grid_store store; /* the trunk's */
    branch_vector branches;
    branch_place *places;
    uint32_t first_branch_link; /* each branch numbers its own links from here */
    /* The joined arrays. */
    uint32_t *root;
    grid_node *nodes;
    grid_leaf *leaves;
    cover_link *links;
} grid_builder;

static void store_free(grid_store *store) {
    VECTOR_FREE(&store->nodes);
    VECTOR_FREE(&store->leaves);
    VECTOR_FREE(&store->links);
}

static void builder_free(grid_builder *builder) {
    for (size_t i = 0; i < builder->branches.count; i++) {
        trigon_memory_free(builder->branches.items[i].job.items);
        store_free(&builder->branches.items[i].store);
    }
    trigon_memory_free(builder->branches.items);
    trigon_memory_free(builder->places);
    trigon_memory_free(builder->trunk.root);
    store_free(&builder->store);
}

static trigon_status build_trunk(trigon_context *context, grid_builder *builder) {
    cell_job job = builder->top;
    divide_plan *trunk = &builder->trunk;
    TRY(ALLOCATE_ZEROED(context, &trunk->root, (size_t)trunk->frame.width * trunk->frame.height));
    if (job.tally.items == 0)
        return TRIGON_OK;
    job.cell.bits = ROOT_CELL_BITS;
    while (((trunk->frame.width - 1) | (trunk->frame.height - 1)) >> (job.cell.bits - ROOT_CELL_BITS))
        job.cell.bits += 2;
    size_t share = job.tally.load / BRANCH_SHARE;
    trunk->store = &builder->store;
    trunk->branches = job.tally.load > LEAST_BRANCH ? &builder->branches : NULL;
    trunk->branch_size = share > LEAST_BRANCH ? share : LEAST_BRANCH;
    uint32_t entry = 0;
    return divide_cell(context, trunk, &job, &entry);
}

static trigon_status build_trunk_or_aside(trigon_context *context, void *data, size_t index) {
    grid_builder *builder = data;
    const side_tasks *aside = &builder->trunk.aside;
    return index == 0 ? build_trunk(context, builder) : aside->run(context, aside->data, index - 1);
}

static trigon_status build_branch(trigon_context *context, void *data, size_t index) {
    const grid_builder *builder = data;
    grid_branch *branch = &builder->branches.items[index];
    divide_plan plan = builder->trunk;
    plan.store = &branch->store;
    plan.first_link = builder->first_branch_link;
    plan.branches = NULL;
    TRY(divide_cell(context, &plan, &branch->job, &branch->entry));
    trigon_memory_free(TAKE(branch->job.items));
    return TRIGON_OK;
}

/* Renumbers an entry, or a cover, from a branch's own store to the joined one. */
static uint32_t move_entry(const grid_builder *builder, branch_place place, uint32_t entry) {
    size_t distance = entry_kind_of(entry) == ENTRY_NODE    ? place.node
                      : entry_kind_of(entry) != ENTRY_COVER ? place.leaf
                      : entry >= builder->first_branch_link ? place.link - builder->store.links.count
                                                            : 0;
    return entry + (uint32_t)distance;
}

static void move_store(const grid_builder *builder, branch_place place, const grid_store *from) {
    for (size_t i = 0; i < from->nodes.count; i++)
        for (size_t child = 0; child < CELL_CHILDREN; child++)
            builder->nodes[place.node + i].children[child] =
                move_entry(builder, place, from->nodes.items[i].children[child]);
    for (size_t i = 0; i < from->links.count; i++) {
        cover_link *link = &builder->links[place.link + i];
        *link = from->links.items[i];
        link->rest = move_entry(builder, place, link->rest);
    }
    for (size_t i = 0, length = 0; i < from->leaves.count; i += length) {
        const grid_leaf *leaf = &from->leaves.items[i];
        length = leaf_length(leaf->count, leaf->columns);
        memcpy(&builder->leaves[place.leaf + i], leaf, length * sizeof *leaf);
        builder->leaves[place.leaf + i].cover = move_entry(builder, place, leaf->cover);
    }
}

static trigon_status join_branch(trigon_context *context, void *data, size_t index) {
    const grid_builder *builder = data;
    grid_branch *branch = &builder->branches.items[index];
    branch_place place = builder->places[index];
    move_store(builder, place, &branch->store);
    store_free(&branch->store);
    if (branch->job.cell.bits < ROOT_CELL_BITS) {
        grid_node *parent = &builder->nodes[branch->job.slot / CELL_CHILDREN];
        parent->children[branch->job.slot % CELL_CHILDREN] = move_entry(builder, place, branch->entry);
    } else {
        root_span span = root_span_of(&builder->trunk.frame, branch->job.cell);
        for (uint64_t y = span.first.y; y < span.end.y; y++) {
            uint32_t *row = builder->root + y * builder->trunk.frame.width;
            for (uint64_t x = span.first.x; x < span.end.x; x++)
                row[x] = move_entry(builder, place, row[x]);
        }
    }
    return context_spend(context, 1);
}

/* Puts the branches after the trunk, and extends *size by the joined arrays. */
static trigon_status place_branches(trigon_context *context, grid_builder *builder, size_t *size,
                                    grid_layout *layout) {
    const grid_store *store = &builder->store;
    branch_place end = {store->nodes.count, store->leaves.count, store->links.count};
    TRY(ALLOCATE(context, &builder->places, builder->branches.count));
    for (size_t i = 0; i < builder->branches.count; i++) {
        const grid_store *branch = &builder->branches.items[i].store;
        builder->places[i] = end;
        end.node += branch->nodes.count;
        end.leaf += branch->leaves.count;
        end.link += branch->links.count;
    }
    *layout = (grid_layout){.frame = builder->trunk.frame, .first_link = builder->trunk.first_link};
    layout->root = block_extend(size, grid_root_bytes(&layout->frame));
    layout->nodes = block_extend(size, end.node * sizeof(grid_node));
    layout->leaves = block_extend(size, end.leaf * sizeof(grid_leaf) + LEAF_OVERRUN);
    layout->links = block_extend(size, end.link * sizeof(cover_link));
    return TRIGON_OK;
}

/* Zeroes what will not be written: the padding of the root and of the links, and the leaves' overrun. */
static void join_trunk(grid_builder *builder, char *block, size_t size, const grid_layout *layout) {
    memset(block + layout->nodes - 16, 0, 16);
    memset(block + layout->links - LEAF_OVERRUN, 0, LEAF_OVERRUN);
    memset(block + size - 16, 0, 16);
    builder->root = memcpy(block + layout->root, builder->trunk.root, grid_root_bytes(&layout->frame));
    builder->nodes = (grid_node *)(block + layout->nodes);
    builder->leaves = (grid_leaf *)(block + layout->leaves);
    builder->links = (cover_link *)(block + layout->links);
    move_store(builder, (branch_place){0}, &builder->store);
}

trigon_status grid_build(trigon_context *context, const divide_plan *plan, cell_item *items, cell_tally tally,
                         size_t allowance, void **block, size_t *size, grid_layout *layout) {
    SCOPED_BY(builder_free) grid_builder builder = {.trunk = *plan};
    builder.top = (cell_job){.items = items, .tally = tally, .lowest = TRIGON_NONE};
    builder.top.allowance = allowance < MOST_ALLOWANCE ? allowance : MOST_ALLOWANCE;
    TRY(context_parallel(context, 1 + plan->aside.count, build_trunk_or_aside, &builder));
    builder.first_branch_link = plan->first_link + (uint32_t)builder.store.links.count;
    TRY(context_parallel(context, builder.branches.count, build_branch, &builder));
    TRY(place_branches(context, &builder, size, layout));
    void *larger = memory_resize(context, *block, *size, 1);
    if (!larger)
        return TRIGON_NO_MEMORY;
    *block = larger;
    join_trunk(&builder, larger, *size, layout);
    return context_parallel(context, builder.branches.count, join_branch, &builder);
}
