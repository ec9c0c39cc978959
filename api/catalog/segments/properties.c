#include "api/catalog/segments/properties.h"
#include "api/formats/json/decimal.h"
#include "api/formats/json/scanner.h"

#include <math.h>

uint32_t properties_find(const segment_contents *contents, text_span name) {
    for (uint32_t column = 0; column < contents->columns.count; column++)
        if (text_equal(properties_name(contents, column), name))
            return column;
    return TRIGON_NONE;
}

/* Which of a column's cells is a region's, or TRIGON_NONE. */
static uint32_t find_cell(const segment_contents *contents, const segment_column *column, uint32_t region) {
    if (column->first_region == TRIGON_NONE)
        return region;
    const uint32_t *regions = contents->cell_regions.items + column->first_region;
    uint32_t low = 0;
    for (uint32_t count = column->cell_count; count > 1; count -= count / 2)
        low += regions[low + count / 2] <= region ? count / 2 : 0;
    return column->cell_count > 0 && regions[low] == region ? low : TRIGON_NONE;
}

text_span properties_value(const segment_contents *contents, uint32_t column, uint32_t region) {
    if (column == TRIGON_NONE)
        return (text_span){0};
    const segment_column *found = &contents->columns.items[column];
    uint32_t cell = find_cell(contents, found, region);
    return cell == TRIGON_NONE
               ? (text_span){0}
               : text_at(contents->cells.items, contents->cell_starts.items, found->first_cell + cell);
}

property_cursor properties_start(const segment_contents *contents, uint32_t region) {
    return (property_cursor){.rest = text_at(contents->layouts.items, contents->layout_starts.items,
                                             contents->region_layouts.items[region])};
}

bool properties_next(property_cursor *cursor) {
    const char *end = cursor->rest.data + cursor->rest.size;
    const char *mark = memchr(cursor->rest.data, LAYOUT_CELL, cursor->rest.size);
    cursor->literal = text_between(cursor->rest.data, mark ? mark : end);
    if (!mark)
        return false;
    memcpy(&cursor->column, mark + 1, sizeof cursor->column);
    cursor->rest = text_between(mark + 1 + sizeof cursor->column, end);
    return true;
}

void properties_write(const segment_contents *contents, uint32_t region, text_buffer *out) {
    property_cursor cursor = properties_start(contents, region);
    while (properties_next(&cursor)) {
        text_add_span(out, cursor.literal);
        text_add_span(out, properties_value(contents, cursor.column, region));
    }
    text_add_span(out, cursor.literal);
}

static value_type type_of(char first) {
    if (first == '"')
        return VALUE_STRING;
    if (first <= '9')
        return VALUE_NUMBER;
    if (first == '[' || first == '{')
        return VALUE_NESTED;
    return first == 'n' ? VALUE_NULL : VALUE_BOOLEAN;
}

static size_t begin_region(trigon_context *context, property_builder *builder) {
    builder->values.context = builder->layout.context = context;
    builder->layout.size = builder->next_column = 0;
    return builder->values.size;
}

/* `start` is where the region's values begin. */
static trigon_status end_region(trigon_context *context, property_builder *builder, size_t start) {
    TRY(builder->layout.status);
    index_vector *layouts = &builder->region_layouts;
    uint32_t layout = layouts->count ? layouts->items[layouts->count - 1] : 0;
    TRY(text_set_add(context, &builder->layouts, (text_span){builder->layout.data, builder->layout.size},
                     &layout));
    size_t size = builder->layout.size + builder->values.size - start;
    builder->longest = size > builder->longest ? size : builder->longest;
    TRY(context_spend(context, 1 + size / 8));
    return VECTOR_PUSH(context, layouts, layout);
}

/* Continues the layout with a value. One whose name the region has had already stays in the layout. */
static trigon_status add_value(trigon_context *context, property_builder *builder, text_span name,
                               text_span value, double number) {
    uint32_t column = builder->next_column, region = (uint32_t)builder->region_layouts.count;
    TRY(text_set_add(context, &builder->names, name, &column));
    builder->next_column = column + 1;
    if (column == builder->gathered.count)
        TRY(VECTOR_PUSH(context, &builder->gathered, (gathered_column){.last_region = TRIGON_NONE}));
    gathered_column *gathered = &builder->gathered.items[column];
    if (gathered->last_region == region) {
        json_add_compact(&builder->layout, value);
        return TRIGON_OK;
    }
    value_type type = type_of(*value.data);
    gathered->last_region = region;
    gathered->column.types |= type;
    gathered->column.cell_count++;
    char mark[1 + sizeof column] = {LAYOUT_CELL};
    memcpy(mark + 1, &column, sizeof column);
    text_add_span(&builder->layout, (text_span){mark, sizeof mark});
    size_t start = builder->values.size;
    (type == VALUE_NESTED ? json_add_compact : text_add_span)(&builder->values, value);
    TRY(builder->values.status);
    return VECTOR_PUSH(
        context, &builder->cells,
        (gathered_cell){number, column, region, (uint32_t)start, (uint32_t)(builder->values.size - start)});
}

trigon_status properties_add_json(trigon_context *context, property_builder *builder, text_span properties,
                                  unsigned depth) {
    size_t start = begin_region(context, builder);
    if (!properties.data) {
        text_add(&builder->layout, "null");
        return end_region(context, builder, start);
    }
    json_scanner scanner = {context, properties.data, depth, false};
    TRY(json_open(&scanner, '{', "properties"));
    for (const char *copied = properties.data;; copied = scanner.at) {
        json_word name;
        text_span value;
        bool found;
        TRY(json_next_member(&scanner, &name, &found));
        json_add_compact(&builder->layout, text_between(copied, scanner.at));
        if (!found)
            return end_region(context, builder, start);
        TRY(json_skip(&scanner, &value));
        double number = NAN;
        if (type_of(*value.data) == VALUE_NUMBER)
            decimal_read(value.data, &number);
        TRY(add_value(context, builder, name.text, value, number));
    }
}

trigon_status properties_add_copy(trigon_context *context, property_builder *builder,
                                  const segment_contents *contents, uint32_t region) {
    size_t start = begin_region(context, builder);
    property_cursor cursor = properties_start(contents, region);
    while (properties_next(&cursor)) {
        const segment_column *column = &contents->columns.items[cursor.column];
        uint32_t cell = find_cell(contents, column, region);
        text_add_span(&builder->layout, cursor.literal);
        if (cell == TRIGON_NONE)
            continue;
        bool has_numbers = column->first_number != TRIGON_NONE;
        TRY(add_value(context, builder, properties_name(contents, cursor.column),
                      text_at(contents->cells.items, contents->cell_starts.items, column->first_cell + cell),
                      has_numbers ? contents->cell_numbers.items[column->first_number + cell] : NAN));
    }
    text_add_span(&builder->layout, cursor.literal);
    return end_region(context, builder, start);
}

size_t properties_size(const property_builder *builder) {
    return builder->values.size + builder->layouts.bytes.count + builder->names.bytes.count +
           builder->cells.count * (sizeof(uint32_t) + sizeof(double)) +
           builder->gathered.count * sizeof(segment_column);
}

/* Gives each column its room, and leaves it with no cells. */
static trigon_status place_columns(trigon_context *context, property_builder *builder) {
    uint32_t cells = 0, regions = 0, numbers = 0;
    TRY(VECTOR_RESIZE(context, &builder->columns, builder->gathered.count));
    for (size_t index = 0; index < builder->gathered.count; index++) {
        segment_column column = builder->gathered.items[index].column;
        bool is_sparse = column.cell_count < builder->region_layouts.count;
        bool has_numbers = column.types & VALUE_NUMBER;
        builder->columns.items[index] = (segment_column){
            column.types, cells, 0, is_sparse ? regions : TRIGON_NONE, has_numbers ? numbers : TRIGON_NONE};
        cells += column.cell_count;
        regions += is_sparse ? column.cell_count : 0;
        numbers += has_numbers ? column.cell_count : 0;
    }
    TRY(VECTOR_RESIZE(context, &builder->cell_starts, (size_t)cells + 1));
    TRY(VECTOR_RESIZE(context, &builder->cell_regions, regions));
    TRY(VECTOR_RESIZE(context, &builder->cell_numbers, numbers));
    return VECTOR_RESERVE(context, &builder->cell_text, builder->values.size);
}

/* A counting sort by column. Each cell's start first holds its place in the order of arrival. */
static void sort_cells(property_builder *builder) {
    uint32_t *starts = builder->cell_starts.items;
    for (uint32_t index = 0; index < builder->cells.count; index++) {
        gathered_cell cell = builder->cells.items[index];
        segment_column *column = &builder->columns.items[cell.column];
        if (column->first_region != TRIGON_NONE)
            builder->cell_regions.items[column->first_region + column->cell_count] = cell.region;
        if (column->first_number != TRIGON_NONE)
            builder->cell_numbers.items[column->first_number + column->cell_count] = cell.number;
        starts[column->first_cell + column->cell_count++] = index;
    }
    size_t size = 0;
    for (size_t index = 0; index < builder->cells.count; index++) {
        gathered_cell cell = builder->cells.items[starts[index]];
        memcpy(builder->cell_text.items + size, builder->values.data + cell.start, cell.size);
        starts[index] = (uint32_t)size;
        size += cell.size;
    }
    starts[builder->cells.count] = (uint32_t)size;
    builder->cell_text.count = builder->values.size;
}

trigon_status properties_finish(trigon_context *context, property_builder *builder,
                                segment_contents *contents) {
    TRY(place_columns(context, builder));
    sort_cells(builder);
    VECTOR_LEND(&contents->region_layouts, &builder->region_layouts);
    VECTOR_LEND(&contents->layout_starts, &builder->layouts.starts);
    VECTOR_LEND(&contents->layouts, &builder->layouts.bytes);
    VECTOR_LEND(&contents->columns, &builder->columns);
    VECTOR_LEND(&contents->name_starts, &builder->names.starts);
    VECTOR_LEND(&contents->names, &builder->names.bytes);
    VECTOR_LEND(&contents->cell_starts, &builder->cell_starts);
    VECTOR_LEND(&contents->cells, &builder->cell_text);
    VECTOR_LEND(&contents->cell_regions, &builder->cell_regions);
    VECTOR_LEND(&contents->cell_numbers, &builder->cell_numbers);
    return context_spend(context, builder->cells.count);
}

void properties_builder_free(property_builder *builder) {
    text_set_free(&builder->names);
    text_set_free(&builder->layouts);
    void *const blocks[] = {builder->gathered.items,       builder->cells.items,
                            builder->values.data,          builder->layout.data,
                            builder->region_layouts.items, builder->columns.items,
                            builder->cell_starts.items,    builder->cell_regions.items,
                            builder->cell_text.items,      builder->cell_numbers.items};
    for (size_t index = 0; index < sizeof blocks / sizeof *blocks; index++)
        trigon_memory_free(blocks[index]);
    *builder = (property_builder){0};
}
