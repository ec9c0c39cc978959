#include "core/locate/outline.h"
#include "core/base/assert.h"
#include "core/base/memory.h"
#include "core/space/hilbert.h"

/* With more rings than this, a polygon's rings are sorted so that neighbours share boxes. */
enum {
    UNSORTED_RINGS = 8
};

static uint32_t count_boxes(const outline_polygon *polygon) {
    uint32_t count = 0;
    for (uint32_t level = 0; polygon->chain_count > 0 && level <= outline_top_level(polygon); level++)
        count += outline_level_size(polygon, level);
    return count;
}

static uint32_t count_chains(const trigon_regions *regions, uint32_t polygon) {
    uint32_t count = 0;
    for (uint32_t ring = regions->polygon_starts[polygon]; ring < regions->polygon_starts[polygon + 1];
         ring++)
        count +=
            (regions->ring_starts[ring + 1] - regions->ring_starts[ring] + CHAIN_EDGES - 2) / CHAIN_EDGES;
    return count;
}

void outline_count(const trigon_regions *regions, size_t *chains, size_t *boxes) {
    *chains = *boxes = 0;
    for (uint32_t polygon = 0; polygon < regions->region_starts[regions->region_count]; polygon++) {
        outline_polygon tree = {.chain_count = count_chains(regions, polygon)};
        *chains += tree.chain_count;
        *boxes += count_boxes(&tree);
    }
}

void outline_lay_out(const trigon_regions *regions, const outline_set *set) {
    uint32_t boxes = 0, chains = 0;
    for (uint32_t region = 0; region < regions->region_count; region++)
        for (uint32_t polygon = regions->region_starts[region]; polygon < regions->region_starts[region + 1];
             polygon++) {
            set->polygons[polygon] = (outline_polygon){boxes, chains, count_chains(regions, polygon)};
            set->regions[polygon] = region;
            chains += set->polygons[polygon].chain_count;
            boxes += count_boxes(&set->polygons[polygon]);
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

static void fill_boxes(const outline_set *set, const outline_polygon *polygon) {
    trigon_box *boxes = set->boxes + polygon->first_box + count_boxes(polygon) - polygon->chain_count;
    for (uint32_t i = 0; i < polygon->chain_count; i++) {
        outline_chain chain = set->chains[polygon->first_chain + i];
        boxes[i] = box_of_points(set->points + chain.first, chain.last - chain.first + 1);
    }
    for (uint32_t level = 0; level < outline_top_level(polygon); level++) {
        trigon_box *parents = boxes - outline_level_size(polygon, level + 1);
        for (uint32_t i = 0; i < outline_level_size(polygon, level); i++)
            parents[i / OUTLINE_FAN] =
                i % OUTLINE_FAN ? box_union(parents[i / OUTLINE_FAN], boxes[i]) : boxes[i];
        boxes = parents;
    }
}

trigon_status outline_fill(trigon_context *context, const trigon_regions *regions, const outline_set *set,
                           uint32_t polygon) {
    const uint32_t *rings = regions->polygon_starts + polygon;
    uint32_t ring_count = rings[1] - rings[0];
    outline_chain *chain = set->chains + set->polygons[polygon].first_chain;
    SCOPED uint32_t *order = NULL;
    if (ring_count > UNSORTED_RINGS)
        TRY(sort_rings(context, regions, rings[0], ring_count, &order));
    for (uint32_t i = 0; i < ring_count; i++) {
        uint32_t ring = rings[0] + (order ? order[i] : i), end = regions->ring_starts[ring + 1];
        for (uint32_t first = regions->ring_starts[ring]; first + 1 < end; first += CHAIN_EDGES)
            *chain++ =
                (outline_chain){first, first + CHAIN_EDGES < end ? first + CHAIN_EDGES : end - 1, ring};
    }
    fill_boxes(set, &set->polygons[polygon]);
    return context_spend(context, (size_t)set->polygons[polygon].chain_count * CHAIN_EDGES + ring_count);
}

void outline_search(outline_cursor *cursor, const outline_set *set, uint32_t polygon, trigon_box box) {
    ASSERT(set->polygons[polygon].chain_count > 0);
    cursor->set = set;
    cursor->polygon = &set->polygons[polygon];
    cursor->box = box;
    cursor->steps = 1;
    cursor->depth = boxes_meet(set->boxes[cursor->polygon->first_box], box);
    cursor->pending[0] = (open_box){outline_top_level(cursor->polygon), 0, cursor->polygon->first_box + 1};
}

const outline_chain *outline_next_chain(outline_cursor *cursor) {
    while (cursor->depth > 0) {
        open_box parent = cursor->pending[--cursor->depth];
        cursor->steps += OUTLINE_FAN;
        if (parent.level == 0)
            return &cursor->set->chains[cursor->polygon->first_chain + parent.index];
        uint32_t size = outline_level_size(cursor->polygon, parent.level - 1),
                 first = parent.index * OUTLINE_FAN;
        for (uint32_t i = first; i < first + OUTLINE_FAN && i < size; i++) {
            cursor->pending[cursor->depth] = (open_box){parent.level - 1, i, parent.below + size};
            cursor->depth += boxes_meet(cursor->set->boxes[parent.below + i], cursor->box);
        }
    }
    return NULL;
}
