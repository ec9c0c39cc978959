/* A segment's properties, as typed columns: reading them, and gathering them region by region. */
#ifndef TRIGON_API_SEGMENTS_PROPERTIES_H
#define TRIGON_API_SEGMENTS_PROPERTIES_H

#include "api/base/text_set.h"
#include "api/catalog/segments/contents.h"

/* The column with a name, or TRIGON_NONE. Linear in the columns. */
uint32_t properties_find(const segment_contents *contents, text_span name);

static inline text_span properties_name(const segment_contents *contents, uint32_t column) {
    return text_at(contents->names.items, contents->name_starts.items, column);
}

/* The region that has a column's nth cell. */
static inline uint32_t properties_region(const segment_contents *contents, uint32_t column, uint32_t cell) {
    uint32_t first = contents->columns.items[column].first_region;
    return first == TRIGON_NONE ? cell : contents->cell_regions.items[first + cell];
}

/* A region's value as JSON. It is absent if the region has none, or if the column is TRIGON_NONE. */
text_span properties_value(const segment_contents *contents, uint32_t column, uint32_t region);

/* Goes through a region's properties in their order. Of several with one name, only the first is a cell. */
typedef struct property_cursor {
    text_span rest;    /* of the layout */
    text_span literal; /* the JSON before the cell or, once there are no more, after the last */
    uint32_t column;
} property_cursor;

property_cursor properties_start(const segment_contents *contents, uint32_t region);
bool properties_next(property_cursor *cursor);

/* Appends the properties as they were uploaded: an object, or null. */
void properties_write(const segment_contents *contents, uint32_t region, text_buffer *out);

typedef struct gathered_cell {
    double number;
    uint32_t column, region, start, size;
} gathered_cell;

typedef struct gathered_column {
    segment_column column;
    uint32_t last_region;
} gathered_column;

/* Starts as zeros. Holds cells region by region, until it sorts them into columns. */
typedef struct property_builder {
    text_set names, layouts;
    VECTOR(gathered_column) gathered;
    VECTOR(gathered_cell) cells;
    text_buffer values, layout;
    index_vector region_layouts;
    uint32_t next_column; /* the likeliest for the next cell */
    size_t longest;       /* of any region's properties */
    /* Once it is finished. */
    VECTOR(segment_column) columns;
    index_vector cell_starts, cell_regions;
    VECTOR(char) cell_text;
    VECTOR(double) cell_numbers;
} property_builder;

/* Each adds the next region's properties. The first takes a checked object, or an absent one for null, that
 * lies inside `depth` arrays and objects. */
trigon_status properties_add_json(trigon_context *context, property_builder *builder, text_span properties,
                                  unsigned depth);
trigon_status properties_add_copy(trigon_context *context, property_builder *builder,
                                  const segment_contents *contents, uint32_t region);
/* About the bytes that the columns will take. */
size_t properties_size(const property_builder *builder);
/* Points the arrays of properties at the builder's own. */
trigon_status properties_finish(trigon_context *context, property_builder *builder,
                                segment_contents *contents);
void properties_builder_free(property_builder *builder);

#endif
