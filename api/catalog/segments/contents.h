/* What a segment says of its regions, as flat arrays in one block with no pointers. The store holds these
 * bytes, so a change to them is a change of its format. Everything else in a segment is derived from them. */
#ifndef TRIGON_API_SEGMENTS_CONTENTS_H
#define TRIGON_API_SEGMENTS_CONTENTS_H

#include "api/formats/geometry/set.h"
#include "core/discs/index.h"

/* A key orders a region within its layer. It lasts through edits and compactions, and is never used again. */
#define KEY_LIMIT ((uint64_t)1 << 53)

typedef enum value_type {
    VALUE_NULL = 1,
    VALUE_BOOLEAN = 2,
    VALUE_NUMBER = 4,
    VALUE_STRING = 8,
    VALUE_NESTED = 16,
} value_type;

/* One property, with a cell for each region that has it. */
typedef struct segment_column {
    uint32_t types; /* the value_types among its cells */
    uint32_t first_cell, cell_count;
    uint32_t first_region; /* in cell_regions; TRIGON_NONE if every region has a cell */
    uint32_t first_number; /* in cell_numbers; TRIGON_NONE if no cell is a number */
} segment_column;

/* A layout is the JSON of a region's properties, with this byte and a column's number in the place of each
 * value. So regions with the same names in the same order share one. */
#define LAYOUT_CELL '\0'

/* An array of starts has one more item than there are things, or none if there are none. Text is JSON as it
 * was uploaded, without spaces. */
#define SEGMENT_ARRAYS(X)                                                                                    \
    X(uint64_t, keys)           /* for each region, ascending */                                             \
    X(uint32_t, given_vertices) /* for each region, before its rings were closed or wrapped */               \
    X(uint8_t, forms)           /* for each region, a geometry_form */                                       \
    X(uint32_t, id_starts)                                                                                   \
    X(char, ids)                                                                                             \
    X(uint32_t, region_starts) /* these four are the trigon_regions that the index borrows */                \
    X(uint32_t, polygon_starts)                                                                              \
    X(uint32_t, ring_starts)                                                                                 \
    X(trigon_point, points)                                                                                  \
    X(double, heights)           /* none, or for each point its z or NaN */                                  \
    X(uint32_t, geometry_starts) /* none, or for each region its GeoJSON if that is of FORM_OTHER */         \
    X(char, geometries)                                                                                      \
    X(uint32_t, region_layouts)                                                                              \
    X(uint32_t, layout_starts)                                                                               \
    X(char, layouts)                                                                                         \
    X(segment_column, columns)                                                                               \
    X(uint32_t, name_starts) /* for each column its name, without quotes or escapes */                       \
    X(char, names)                                                                                           \
    X(uint32_t, cell_starts) /* column by column */                                                          \
    X(char, cells)                                                                                           \
    X(uint32_t, cell_regions) /* ascending within a column */                                                \
    X(double, cell_numbers)   /* NaN for a cell that is no number */

/* What a region's key, count, form, layout and starts take. */
#define REGION_BYTES 25

/* A borrowed view. */
typedef struct segment_contents {
    text_span block;
    bool wraps;           /* the polygons have been unrolled across the antimeridian */
    size_t longest_label; /* the most bytes of any id, or of any region's properties */
#define CONTENTS_ARRAY(type, name)                                                                           \
    struct {                                                                                                 \
        const type *items;                                                                                   \
        size_t count;                                                                                        \
    } name; // NOLINT(bugprone-macro-parentheses): it is a member's name
    SEGMENT_ARRAYS(CONTENTS_ARRAY)
#undef CONTENTS_ARRAY
    struct {
        const region_disc *items;
        size_t count;
    } discs; /* by region; each of those is of FORM_NONE, and has no polygons */
} segment_contents;

/* Points one of a view's arrays at a vector's items. */
#define VECTOR_LEND(array, vector) ((array)->items = (vector)->items, (array)->count = (vector)->count)

/* This many readable bytes follow a block, for those who read whole vectors. */
#define CONTENTS_PADDING 256

/* Copies arrays that lie anywhere into a block, which the caller frees, and points the view at that. */
trigon_status contents_pack(trigon_context *context, segment_contents *contents, char **block);
/* Points a view into an aligned, padded block. Returns false if its arrays do not fill it exactly. */
bool contents_open(text_span block, segment_contents *contents);
/* Checks all that readers rely on, in linear time. Fails as a damaged entry of the store does. */
trigon_status contents_validate(trigon_context *context, const segment_contents *contents);

static inline size_t contents_count(const segment_contents *contents) {
    return contents->keys.count;
}

static inline text_span contents_id(const segment_contents *contents, size_t region) {
    return text_at(contents->ids.items, contents->id_starts.items, region);
}

/* The regions from `first` up to `end`. */
static inline trigon_regions contents_regions(const segment_contents *contents, size_t first, size_t end) {
    return (trigon_regions){contents->points.items, contents->ring_starts.items,
                            contents->polygon_starts.items, contents->region_starts.items + first,
                            end - first};
}

/* Where a region's points begin, or the end of all points for the region after the last. */
static inline uint32_t contents_first_point(const segment_contents *contents, size_t region) {
    return contents->ring_starts.items[contents->polygon_starts.items[contents->region_starts.items[region]]];
}

/* NULL unless the region is a disc. */
static inline const region_disc *contents_disc(const segment_contents *contents, size_t region) {
    return discs_find_region(contents->discs.items, contents->discs.count, (uint32_t)region);
}

/* Absent unless the region is of FORM_OTHER. */
static inline text_span contents_geometry(const segment_contents *contents, size_t region) {
    return contents->forms.items[region] == FORM_OTHER
               ? text_at(contents->geometries.items, contents->geometry_starts.items, region)
               : (text_span){0};
}

/* The region with a key, or TRIGON_NONE. */
uint32_t contents_find_key(const segment_contents *contents, uint64_t key);

#endif
