#include "api/catalog/layers/column.h"
#include "api/base/error.h"
#include "api/catalog/segments/properties.h"
#include "api/catalog/segments/value_key.h"

#include <strings.h>

/* The first region that has a cell in the column and no tombstone, or TRIGON_NONE. */
static trigon_status find_first_region(trigon_context *context, const live_segment *live, uint32_t column,
                                       uint32_t *region) {
    const segment_contents *contents = &live->segment->contents;
    uint32_t cell = 0, count = contents->columns.items[column].cell_count;
    while (cell < count && !live_segment_has(live, properties_region(contents, column, cell)))
        cell++;
    *region = cell < count ? properties_region(contents, column, cell) : TRIGON_NONE;
    return context_spend(context, 1 + cell / 4);
}

/* Queues the first region of each of a segment's columns, by key. */
static trigon_status queue_first_regions(trigon_context *context, const live_segment *live,
                                         min_heap *firsts) {
    const segment_contents *contents = &live->segment->contents;
    for (uint32_t column = 0, region; column < contents->columns.count; column++) {
        TRY(find_first_region(context, live, column, &region));
        if (region != TRIGON_NONE)
            TRY(heap_push(context, firsts,
                          (heap_entry){(double)contents->keys.items[region], live->first_handle + region}));
    }
    return TRIGON_OK;
}

trigon_status layer_list_properties(trigon_context *context, const region_layer *layer, text_set *names) {
    layer = layer->whole ? layer->whole : layer;
    SCOPED min_heap firsts = {0};
    for (size_t segment = 0; segment < layer->segment_count; segment++)
        TRY(queue_first_regions(context, &layer->segments[segment], &firsts));
    for (uint64_t last = UINT64_MAX; firsts.count > 0;) {
        uint64_t handle = heap_pop(&firsts).item;
        region_place place = layer_place(layer, (uint32_t)handle);
        property_cursor cursor = properties_start(place.contents, place.region);
        while (handle != last && properties_next(&cursor)) {
            TRY(text_set_add(context, names, properties_name(place.contents, cursor.column), &(uint32_t){0}));
            TRY(context_spend(context, 4));
        }
        last = handle;
    }
    return TRIGON_OK;
}

trigon_status layer_find_property(trigon_context *context, const region_layer *layer, text_span name,
                                  text_span *found) {
    layer = layer->whole ? layer->whole : layer;
    bool is_ambiguous = false;
    *found = (text_span){0};
    for (const live_segment *live = layer->segments; live < layer->segments + layer->segment_count; live++) {
        const segment_contents *contents = &live->segment->contents;
        TRY(context_spend(context, contents->columns.count / 4));
        for (uint32_t column = 0, region; column < contents->columns.count; column++) {
            text_span other = properties_name(contents, column);
            if (other.size != name.size || strncasecmp(other.data, name.data, name.size) != 0)
                continue;
            TRY(find_first_region(context, live, column, &region));
            if (region == TRIGON_NONE)
                continue;
            is_ambiguous |= found->data && !text_equal(*found, other);
            *found = other;
            if (text_equal(other, name))
                return TRIGON_OK;
        }
    }
    if (is_ambiguous)
        *found = (text_span){0};
    return TRIGON_OK;
}

trigon_status layer_column_open(trigon_context *context, const region_layer *layer, text_span name,
                                layer_column *column) {
    column->layer = layer;
    TRY(ALLOCATE(context, &column->numbers, layer->segment_count));
    for (size_t segment = 0; segment < layer->segment_count; segment++) {
        const segment_contents *contents = &layer->segments[segment].segment->contents;
        uint32_t number = column->numbers[segment] = properties_find(contents, name);
        column->types |= number == TRIGON_NONE ? 0 : contents->columns.items[number].types;
        TRY(context_spend(context, contents->columns.count / 4));
    }
    return TRIGON_OK;
}

trigon_status layer_column_index(trigon_context *context, layer_column *column, bool has_boxes) {
    if (column->indexes)
        return TRIGON_OK;
    const region_layer *layer = column->layer;
    TRY(ALLOCATE_ZEROED(context, &column->indexes, layer->segment_count));
    for (size_t segment = 0; segment < layer->segment_count; segment++)
        TRY(column_index_obtain(context, layer->segments[segment].segment, column->numbers[segment],
                                has_boxes, &column->indexes[segment]));
    return TRIGON_OK;
}

void layer_column_free(layer_column *column) {
    for (size_t segment = 0; column->indexes && segment < column->layer->segment_count; segment++)
        shared_release((shared_object *)column->indexes[segment]);
    trigon_memory_free(column->indexes);
    trigon_memory_free(column->numbers);
}

text_span layer_column_value(const layer_column *column, uint32_t handle) {
    region_place place = layer_place(column->layer, handle);
    return properties_value(place.contents, column->numbers[place.segment], place.region);
}

trigon_status layer_column_mark_equal(trigon_context *context, layer_column *column, size_t segment,
                                      text_span key, uint64_t *mask) {
    TRY(layer_column_index(context, column, false));
    const column_index *index = column->indexes[segment];
    return context_spend(context, column_index_mark(index, text_set_find(&index->keys, key), mask));
}

static trigon_status mark_numbers(trigon_context *context, const segment_contents *contents, uint32_t number,
                                  double bound, unsigned orders, uint64_t *mask) {
    if (number == TRIGON_NONE || contents->columns.items[number].first_number == TRIGON_NONE)
        return TRIGON_OK;
    const segment_column *column = &contents->columns.items[number];
    TRY(context_spend(context, column->cell_count / 8));
    const double *values = contents->cell_numbers.items + column->first_number;
    for (uint32_t cell = 0; cell < column->cell_count; cell++) {
        int order = (values[cell] < bound) * ORDER_BELOW | (values[cell] == bound) * ORDER_EQUAL |
                    (values[cell] > bound) * ORDER_ABOVE;
        uint32_t region = properties_region(contents, number, cell);
        mask[region / 64] |= (uint64_t)(((unsigned)order & orders) != 0) << region % 64;
    }
    return TRIGON_OK;
}

trigon_status layer_column_mark_ordered(trigon_context *context, layer_column *column, size_t segment,
                                        text_span key, unsigned orders, uint64_t *mask) {
    if (value_key_type(key) == VALUE_NUMBER && fabs(value_key_number(key)) < VALUE_LEAST_LONG)
        return mark_numbers(context, &column->layer->segments[segment].segment->contents,
                            column->numbers[segment], value_key_number(key), orders, mask);
    TRY(layer_column_index(context, column, false));
    const column_index *index = column->indexes[segment];
    for (uint32_t value = 0; value < text_set_count(&index->keys); value++) {
        text_span other = text_set_at(&index->keys, value);
        if (value_key_type(other) != value_key_type(key))
            continue;
        int order = value_key_compare(other, key);
        bool passes = orders & (order < 0 ? ORDER_BELOW : order > 0 ? ORDER_ABOVE : ORDER_EQUAL);
        TRY(context_spend(context, passes ? column_index_mark(index, value, mask) : 1));
    }
    return TRIGON_OK;
}

trigon_status layer_create_view(trigon_context *context, const region_layer *layer, region_layer **view) {
    SCOPED_LAYER region_layer *copy = NULL;
    TRY(layer_copy(context, layer, 0, &copy));
    copy->whole = (region_layer *)shared_retain((shared_object *)(layer->whole ? layer->whole : layer));
    for (live_segment *live = copy->segments; live < copy->segments + copy->segment_count; live++) {
        TRY(layer_own_mask(context, live));
        TRY(context_spend(context, live->mask->count / 32));
    }
    layer_count_up(copy);
    *view = TAKE(copy);
    return TRIGON_OK;
}
