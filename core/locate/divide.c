#include "core/locate/divide.h"

enum {
    DIVIDE_LEVELS = (ROOT_CELL_BITS + ROOT_SIDE_BITS) / 2 + 1,
    LINK_MEMO_BITS = 12
};

typedef struct {
    trigon_context *context;
    const divide_plan *plan;
    size_t spent;                     /* bytes written, or promised to branches */
    item_vector lists[DIVIDE_LEVELS]; /* the children's items, for the cell being divided on each level */
    cell_survey survey;               /* of the cell last sifted */
    size_t reserves[CELL_CHILDREN];   /* the least allowance of each of its children */
    uint32_t *link_memo;              /* covers by hash, so that equal links are mostly made once */
} divider;

static void divider_free(divider *state) {
    for (size_t level = 0; level < DIVIDE_LEVELS; level++)
        trigon_memory_free(state->lists[level].items);
    trigon_memory_free(state->survey.kept.items);
    trigon_memory_free(state->survey.coverings.items);
    trigon_memory_free(state->link_memo);
}

static size_t leaf_bytes(size_t count, size_t columns) {
    return count ? leaf_length(count, columns) * sizeof(grid_leaf) : 0;
}

static trigon_status add_to_cover(divider *state, cell_job *job, uint32_t region) {
    const divide_plan *plan = state->plan;
    cover_link link = {region, job->cover, region < job->lowest ? region : job->lowest};
    if (job->cover == 0 || job->lowest == region) {
        job->cover = job->cover ? job->cover : region + 1;
        job->lowest = region;
        return TRIGON_OK;
    }
    if (!state->link_memo)
        TRY(ALLOCATE_ZEROED(state->context, &state->link_memo, 1U << LINK_MEMO_BITS));
    uint64_t hash = ((uint64_t)link.rest << 32 | region) * 0x9e3779b97f4a7c15U;
    uint32_t *memo = &state->link_memo[hash >> (64 - LINK_MEMO_BITS)];
    if (!*memo || memcmp(&plan->store->links.items[*memo - plan->first_link], &link, sizeof link) != 0) {
        TRY(VECTOR_PUSH(state->context, &plan->store->links, link));
        *memo = plan->first_link + (uint32_t)plan->store->links.count - 1;
        state->spent += sizeof link;
    }
    job->cover = *memo;
    job->lowest = link.lowest;
    return TRIGON_OK;
}

static bool can_prepare(const divide_plan *plan, const cell_job *job) {
    return job->tally.rows <= LEAF_MOST_ROWS && job->cell.bits >= plan->least_bits &&
           leaf_bytes(job->tally.rows, plan->kind->columns) <= job->allowance;
}

/* Sets aside what each child needs for a list, or for a prepared leaf if those are wanted and it could have
 * one. Returns the least that dividing then takes. */
static size_t reserve_for_children(divider *state, bool prepared) {
    const item_kind *kind = state->plan->kind;
    size_t least = sizeof(grid_node) + state->survey.links * sizeof(cover_link);
    for (size_t child = 0; child < CELL_CHILDREN; child++) {
        const cell_tally *tally = &state->survey.tallies[child];
        bool fits = prepared && tally->rows <= LEAF_MOST_ROWS;
        state->reserves[child] =
            fits ? leaf_bytes(tally->rows, kind->columns) : leaf_bytes(tally->polygons, 1);
        least += state->reserves[child];
    }
    return least;
}

static trigon_status survey_cell(divider *state, const cell_job *job, bool *worth_dividing) {
    const divide_plan *plan = state->plan;
    cell_survey *survey = &state->survey;
    survey->kept.count = survey->coverings.count = survey->links = 0;
    memset(survey->tallies, 0, sizeof survey->tallies);
    TRY(plan->kind->sift(state->context, plan, job, survey));
    size_t rows = 0, load = 0, largest = 0;
    for (const cell_tally *tally = survey->tallies; tally < survey->tallies + CELL_CHILDREN; tally++) {
        rows += tally->rows;
        load += tally->load;
        largest = tally->load > largest ? tally->load : largest;
    }
    /* Dividing does not help where many items meet at one point: one child keeps nearly all of them, and the
     * others get copies. */
    bool fan = 4 * largest > 3 * job->tally.load && load > 2 * job->tally.load &&
               job->tally.rows <= LEAF_MOST_ROWS && job->cell.bits <= ROOT_CELL_BITS;
    *worth_dividing = !fan && rows * plan->kind->bytes_a_visit <= job->allowance &&
                      (reserve_for_children(state, true) <= job->allowance ||
                       (!can_prepare(plan, job) && reserve_for_children(state, false) <= job->allowance));
    return context_spend(state->context, job->tally.load + rows);
}

/* Gives each child its items and its cover, from the survey just made. */
static trigon_status make_children(divider *state, const cell_job *job, cell_job *children) {
    const cell_survey *survey = &state->survey;
    item_vector *list = &state->lists[job->cell.bits / 2];
    size_t total = 0;
    for (size_t child = 0; child < CELL_CHILDREN; child++)
        total += survey->tallies[child].items;
    TRY(VECTOR_RESIZE(state->context, list, total));
    cell_item *ends[CELL_CHILDREN], *next = list->items;
    for (uint32_t child = 0; child < CELL_CHILDREN; child++) {
        children[child].cell = cell_child(job->cell, child);
        children[child].items = ends[child] = next;
        children[child].tally = survey->tallies[child];
        children[child].cover = job->cover;
        children[child].lowest = job->lowest;
        children[child].allowance = state->reserves[child];
        next += survey->tallies[child].items;
    }
    for (const cell_item *item = survey->kept.items; item < survey->kept.items + survey->kept.count; item++)
        for (uint32_t kept = item->children; kept; kept &= kept - 1)
            *ends[__builtin_ctz(kept)]++ = *item;
    for (size_t i = 0; i < survey->coverings.count; i++) {
        covering found = survey->coverings.items[i];
        for (; found.children; found.children &= found.children - 1)
            TRY(add_to_cover(state, &children[__builtin_ctz(found.children)], found.region));
    }
    return TRIGON_OK;
}

static trigon_status write_leaf(divider *state, const cell_job *job, uint32_t *entry) {
    const divide_plan *plan = state->plan;
    bool prepared = can_prepare(plan, job);
    grid_leaf header = {job->cover, job->lowest, (uint32_t)(prepared ? job->tally.rows : job->tally.polygons),
                        prepared ? plan->kind->columns : 1, 0};
    grid_store *store = plan->store;
    size_t start = store->leaves.count, length = leaf_length(header.count, header.columns);
    TRY(VECTOR_RESIZE(state->context, &store->leaves, start + length));
    state->spent += length * sizeof header;
    grid_leaf *leaf = &store->leaves.items[start];
    memset(leaf + length - 1, 0, sizeof header);
    *leaf = header;
    *entry = entry_make(prepared ? ENTRY_LEAF : ENTRY_EXACT, start);
    if (prepared) {
        plan->kind->fill_leaf(plan, job, leaf);
    } else {
        uint32_t *polygons = (uint32_t *)(leaf + 1);
        for (size_t i = 0; i < job->tally.items; i++)
            if (i == 0 || job->items[i].polygon != job->items[i - 1].polygon)
                *polygons++ = job->items[i].polygon;
    }
    return context_spend(state->context, job->tally.items);
}

static trigon_status leave_branch(divider *state, const cell_job *job) {
    branch_vector *branches = state->plan->branches;
    TRY(VECTOR_RESERVE(state->context, branches, branches->count + 1));
    grid_branch branch = {.job = *job};
    TRY(ALLOCATE(state->context, &branch.job.items, job->tally.items));
    memcpy(branch.job.items, job->items, job->tally.items * sizeof *job->items);
    branches->items[branches->count++] = branch;
    state->spent += job->allowance;
    return TRIGON_OK;
}

static void fill_root(const divide_plan *plan, grid_cell cell, uint32_t entry) {
    root_span span = root_span_of(&plan->frame, cell);
    for (uint64_t y = span.first.y; y < span.end.y; y++)
        for (uint64_t x = span.first.x; x < span.end.x; x++)
            plan->root[y * plan->frame.width + x] = entry;
}

/* A child's weight in sharing out its parent's spare allowance. A cell larger than a root cell gets extra,
 * since a few long items there need many leaves. */
static size_t child_weight(const cell_job *child) {
    if (child->tally.load == 0 || child->cell.bits < ROOT_CELL_BITS)
        return child->tally.load;
    return child->tally.load + ((size_t)4 << (child->cell.bits - ROOT_CELL_BITS) * 3 / 4);
}

static trigon_status build_cell(divider *state, const cell_job *job, uint32_t *entry);

/* Allowance that one child does not use is shared among the later ones. */
// NOLINTNEXTLINE(misc-no-recursion): at most DIVIDE_LEVELS deep
static trigon_status build_children(divider *state, const cell_job *job, uint32_t *entry) {
    grid_store *store = state->plan->store;
    size_t limit = state->spent + job->allowance, node = store->nodes.count, weights = 0, reserved = 0;
    bool has_node = job->cell.bits <= ROOT_CELL_BITS;
    if (has_node) {
        TRY(VECTOR_RESIZE(state->context, &store->nodes, node + 1));
        state->spent += sizeof(grid_node);
        *entry = entry_make(ENTRY_NODE, node);
    }
    cell_job children[CELL_CHILDREN];
    TRY(make_children(state, job, children));
    for (size_t i = 0; i < CELL_CHILDREN; i++) {
        weights += child_weight(&children[i]);
        reserved += children[i].allowance;
    }
    for (size_t i = 0; i < CELL_CHILDREN; i++) {
        cell_job *child = &children[i];
        uint32_t child_entry = child->cover;
        if (child->tally.items > 0) {
            size_t weight = child_weight(child), spare = limit - state->spent - reserved;
            reserved -= child->allowance;
            child->allowance += (size_t)((double)spare * ((double)weight / (double)weights));
            child->slot = node * CELL_CHILDREN + i;
            weights -= weight;
            bool apart = state->plan->branches && child->tally.load <= state->plan->branch_size;
            TRY(apart ? leave_branch(state, child) : build_cell(state, child, &child_entry));
        } else if (!has_node && child_entry) {
            fill_root(state->plan, child->cell, child_entry);
        }
        if (has_node)
            store->nodes.items[node].children[i] = child_entry;
    }
    return TRIGON_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): at most DIVIDE_LEVELS deep
static trigon_status build_cell(divider *state, const cell_job *job, uint32_t *entry) {
    bool above_root = job->cell.bits > ROOT_CELL_BITS;
    bool divide = above_root || (job->tally.load > state->plan->kind->leaf_load &&
                                 job->cell.bits >= state->plan->least_bits + 2);
    divide &= job->allowance > leaf_bytes(job->tally.polygons, 1);
    if (divide)
        TRY(survey_cell(state, job, &divide));
    TRY(divide ? build_children(state, job, entry) : write_leaf(state, job, entry));
    if (job->cell.bits == ROOT_CELL_BITS || (above_root && !divide))
        fill_root(state->plan, job->cell, *entry);
    return TRIGON_OK;
}

trigon_status divide_cell(trigon_context *context, const divide_plan *plan, const cell_job *job,
                          uint32_t *entry) {
    SCOPED_BY(divider_free) divider state = {.context = context, .plan = plan};
    return build_cell(&state, job, entry);
}
