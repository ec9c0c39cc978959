#include "api/catalog/segments/column_index.h"
#include "api/catalog/segments/properties.h"
#include "api/catalog/segments/value_key.h"

typedef struct {
    const layer_segment *segment;
    uint32_t column;
    bool has_boxes;
} index_order;

static void destroy_index(shared_object *object) {
    column_index *index = (column_index *)object;
    text_set_free(&index->keys);
    void *const blocks[] = {index->region_values, index->starts, index->boxes, index->regions,
                            index->common.items,  index->masks,  index};
    for (size_t block = 0; block < sizeof blocks / sizeof *blocks; block++)
        trigon_memory_free(blocks[block]);
}

static void release_index(column_index **index) {
    shared_release((shared_object *)*index);
}

/* Null gets the number 0. */
static trigon_status number_values(trigon_context *context, const index_order *order, column_index *index) {
    const segment_contents *contents = &order->segment->contents;
    SCOPED text_buffer key = {.context = context};
    uint32_t value = 0;
    TRY(text_set_add(context, &index->keys, (text_span){(char[]){VALUE_NULL}, 1}, &value));
    TRY(ALLOCATE_ZEROED(context, &index->region_values, contents_count(contents)));
    if (order->column == TRIGON_NONE)
        return TRIGON_OK;
    const segment_column *column = &contents->columns.items[order->column];
    for (uint32_t cell = 0; cell < column->cell_count; cell++) {
        key.size = 0;
        TRY(value_key_add_json(
            &key, text_at(contents->cells.items, contents->cell_starts.items, column->first_cell + cell)));
        TRY(text_set_add(context, &index->keys, (text_span){key.data, key.size}, &value));
        index->region_values[properties_region(contents, order->column, cell)] = value;
        TRY(context_spend(context, 2 + key.size / 16));
    }
    return TRIGON_OK;
}

/* A counting sort. */
static trigon_status list_regions(trigon_context *context, size_t count, column_index *index) {
    size_t values = text_set_count(&index->keys);
    TRY(ALLOCATE_ZEROED(context, &index->starts, values + 1));
    TRY(ALLOCATE(context, &index->regions, count));
    for (size_t region = 0; region < count; region++)
        index->starts[index->region_values[region]]++;
    for (uint32_t value = 0; value < values; value++)
        if (column_index_is_common(index, index->starts[value]))
            TRY(VECTOR_PUSH(context, &index->common, value));
    for (size_t value = 0; value < values; value++)
        index->starts[value + 1] += index->starts[value];
    for (size_t region = count; region-- > 0;)
        index->regions[--index->starts[index->region_values[region]]] = (uint32_t)region;
    return context_spend(context, count);
}

static trigon_status list_boxes(trigon_context *context, const layer_segment *segment, column_index *index) {
    size_t count = contents_count(&segment->contents);
    TRY(ALLOCATE(context, &index->boxes, count));
    for (size_t at = 0; at < count; at++) {
        const uint32_t *polygons = segment->contents.region_starts.items + index->regions[at];
        index->boxes[at] = BOX_EMPTY;
        for (uint32_t polygon = polygons[0]; polygon < polygons[1]; polygon++)
            index->boxes[at] = box_union(index->boxes[at], index_polygon_box(&segment->index, polygon));
    }
    return context_spend(context, 2 * count);
}

static void mark_listed(const column_index *index, uint32_t value, uint64_t *mask) {
    for (uint32_t at = index->starts[value]; at < index->starts[value + 1]; at++)
        mask_set(mask, index->regions[at]);
}

static trigon_status make_index(trigon_context *context, const void *data, shared_object **object) {
    const index_order *order = data;
    size_t count = contents_count(&order->segment->contents);
    SCOPED_BY(release_index) column_index *index = NULL;
    TRY(ALLOCATE_ZEROED(context, &index, 1));
    index->shared = (shared_object){1, 0, destroy_index};
    index->words = (count + 63) / 64;
    TRY(number_values(context, order, index));
    TRY(list_regions(context, count, index));
    if (order->has_boxes)
        TRY(list_boxes(context, order->segment, index));
    TRY(ALLOCATE_ZEROED(context, &index->masks, index->common.count * index->words));
    for (size_t common = 0; common < index->common.count; common++)
        mark_listed(index, index->common.items[common], index->masks + common * index->words);
    const void *const blocks[] = {index,
                                  index->region_values,
                                  index->starts,
                                  index->boxes,
                                  index->regions,
                                  index->masks,
                                  index->keys.bytes.items,
                                  index->keys.starts.items,
                                  index->keys.slots.items};
    for (size_t block = 0; block < sizeof blocks / sizeof *blocks; block++)
        index->shared.bytes += memory_size(blocks[block]);
    *object = &TAKE(index)->shared;
    return TRIGON_OK;
}

trigon_status column_index_obtain(trigon_context *context, const layer_segment *segment, uint32_t column,
                                  bool has_boxes, column_index **index) {
    char name[sizeof segment->id + sizeof column];
    memcpy(mempcpy(name, &segment->id, sizeof segment->id), &column, sizeof column);
    cache_key key =
        cache_key_of(text_of(has_boxes ? "column with boxes" : "column"), (text_span){name, sizeof name});
    shared_object *object = NULL;
    TRY(cache_obtain(segment->manager->cache, context, &key, make_index,
                     &(index_order){segment, column, has_boxes}, &object));
    *index = (column_index *)object;
    return TRIGON_OK;
}

size_t column_index_mark(const column_index *index, uint32_t value, uint64_t *mask) {
    size_t count = column_index_count(index, value);
    if (!column_index_is_common(index, count)) {
        if (count > 0)
            mark_listed(index, value, mask);
        return 1 + count / 8;
    }
    const uint64_t *marks = index->masks;
    for (const uint32_t *common = index->common.items; *common != value; common++)
        marks += index->words;
    for (size_t word = 0; word < index->words; word++)
        mask[word] |= marks[word];
    return 1 + index->words / 16;
}
