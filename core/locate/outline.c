#include "core/locate/outline.h"
#include "core/base/memory.h"
#include "core/space/hilbert.h"

/* With more rings than this, a part's rings are sorted so that neighbours share boxes. */
enum {
    UNSORTED_RINGS = 8
};

static uint32_t count_boxes(const outline_part *part) {
    uint32_t count = 0;
    for (uint32_t level = 0; part->chain_count > 0 && level <= outline_top_level(part); level++)
        count += outline_level_size(part, level);
    return count;
}

static uint32_t count_chains(const trigon_regions *regions, uint32_t part) {
    uint32_t count = 0;
    for (uint32_t ring = regions->polygon_starts[part]; ring < regions->polygon_starts[part + 1]; ring++)
        count +=
            (regions->ring_starts[ring + 1] - regions->ring_starts[ring] + CHAIN_EDGES - 2) / CHAIN_EDGES;
    return count;
}

void outline_count(const trigon_regions *regions, size_t *chains, size_t *boxes) {
    *chains = *boxes = 0;
    for (uint32_t part = 0; part < regions->region_starts[regions->region_count]; part++) {
        outline_part tree = {.chain_count = count_chains(regions, part)};
        *chains += tree.chain_count;
        *boxes += count_boxes(&tree);
    }
}

void outline_lay_out(const trigon_regions *regions, const outline_set *set) {
    uint32_t boxes = 0, chains = 0;
    for (uint32_t region = 0; region < regions->region_count; region++)
        for (uint32_t part = regions->region_starts[region]; part < regions->region_starts[region + 1];
             part++) {
            set->parts[part] = (outline_part){boxes, chains, count_chains(regions, part)};
            set->regions[part] = region;
            chains += set->parts[part].chain_count;
            boxes += count_boxes(&set->parts[part]);
        }
}

static trigon_status sort_rings(trigon_context *context, const trigon_regions *regions, uint32_t first_ring,
                                uint32_t count, uint32_t **order) {
    SCOPED trigon_point *places = NULL;
    TRY(ALLOCATE(context, &places, count));
    TRY(ALLOCATE(context, order, count));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *starts = regions->ring_starts + first_ring + i;
        places[i] = starts[0] < starts[1] ? regions->points[starts[0]] : (trigon_point){0, 0};
        (*order)[i] = i;
    }
    return hilbert_sort(context, places, *order, count);
}

static void fill_boxes(const outline_set *set, const outline_part *part) {
    trigon_box *boxes = set->boxes + part->first_box + count_boxes(part) - part->chain_count;
    for (uint32_t i = 0; i < part->chain_count; i++) {
        outline_chain chain = set->chains[part->first_chain + i];
        boxes[i] = box_of_points(set->points + chain.first, chain.last - chain.first + 1);
    }
    for (uint32_t level = 0; level < outline_top_level(part); level++) {
        trigon_box *parents = boxes - outline_level_size(part, level + 1);
        for (uint32_t i = 0; i < outline_level_size(part, level); i++)
            parents[i / OUTLINE_FAN] =
                i % OUTLINE_FAN ? box_union(parents[i / OUTLINE_FAN], boxes[i]) : boxes[i];
        boxes = parents;
    }
}

trigon_status outline_fill(trigon_context *context, const trigon_regions *regions, const outline_set *set,
                           uint32_t part) {
    const uint32_t *rings = regions->polygon_starts + part;
    uint32_t ring_count = rings[1] - rings[0];
    outline_chain *chain = set->chains + set->parts[part].first_chain;
    SCOPED uint32_t *order = NULL;
    if (ring_count > UNSORTED_RINGS)
        TRY(sort_rings(context, regions, rings[0], ring_count, &order));
    for (uint32_t i = 0; i < ring_count; i++) {
        uint32_t ring = rings[0] + (order ? order[i] : i), end = regions->ring_starts[ring + 1];
        for (uint32_t first = regions->ring_starts[ring]; first + 1 < end; first += CHAIN_EDGES)
            *chain++ =
                (outline_chain){first, first + CHAIN_EDGES < end ? first + CHAIN_EDGES : end - 1, ring};
    }
    fill_boxes(set, &set->parts[part]);
    return context_spend(context, (size_t)set->parts[part].chain_count * CHAIN_EDGES + ring_count);
}

void outline_search(outline_cursor *cursor, const outline_set *set, uint32_t part, trigon_box box) {
    cursor->set = set;
    cursor->part = &set->parts[part];
    cursor->box = box;
    cursor->steps = 1;
    cursor->depth = boxes_meet(set->boxes[cursor->part->first_box], box);
    cursor->pending[0] = (open_box){outline_top_level(cursor->part), 0, cursor->part->first_box + 1};
}

const outline_chain *outline_next_chain(outline_cursor *cursor) {
    while (cursor->depth > 0) {
        open_box parent = cursor->pending[--cursor->depth];
        cursor->steps += OUTLINE_FAN;
        if (parent.level == 0)
            return &cursor->set->chains[cursor->part->first_chain + parent.index];
        uint32_t size = outline_level_size(cursor->part, parent.level - 1),
                 first = parent.index * OUTLINE_FAN;
        for (uint32_t i = first; i < first + OUTLINE_FAN && i < size; i++) {
            cursor->pending[cursor->depth] = (open_box){parent.level - 1, i, parent.below + size};
            cursor->depth += boxes_meet(cursor->set->boxes[parent.below + i], cursor->box);
        }
    }
    return NULL;
}
