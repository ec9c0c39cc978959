/* Building a flat index into one block, and finding its arrays there. */
#include "core/base/warnings.h"
#include "core/locate/batch.h"
#include "core/locate/edge_grid.h"
#include "core/locate/index.h"
#include "core/locate/slabs.h"
#include "core/locate/validity.h"

enum {
    /* The whole index may take this much for each vertex. The grid gets what remains after the points, the
     * offsets and the rest of the image. Some is kept back for each region, since callers hold an id and more
     * for each. */
    BYTES_A_VERTEX = 60,
    BYTES_KEPT_A_REGION = 24
};

/* Starts the image. Offsets are in bytes from it. It has no padding. */
typedef struct {
    trigon_box box;
    grid_layout edges;
    uint64_t polygons, regions, chains, boxes, tree_boxes, tree_items, ring_sides;
    uint64_t slabs; /* or 0 */
    uint32_t tree_levels, tree_level_starts[BOX_TREE_LEVELS + 1];
} image_header;

typedef struct {
    uint32_t first_polygon, end_polygon;
    validity_report report;
} polygon_batch;

typedef struct {
    const trigon_regions *regions;
    bool checked;
    image_header header;
    void *image;
    size_t size;
    outline_set outlines; /* until the image moves */
    VECTOR(polygon_batch) batches;
} image_builder;

static void builder_free(image_builder *builder) {
    trigon_memory_free(builder->image);
    trigon_memory_free(builder->batches.items);
}

static outline_set open_outlines(const trigon_regions *regions, const image_header *header, char *image) {
    return (outline_set){.points = regions->points,
                         .ring_starts = regions->ring_starts,
                         .chains = (outline_chain *)(image + header->chains),
                         .boxes = (trigon_box *)(image + header->boxes),
                         .polygons = (outline_polygon *)(image + header->polygons),
                         .regions = (uint32_t *)(image + header->regions),
                         .polygon_count = regions->region_starts[regions->region_count],
                         .ring_sides = (uint8_t *)(image + header->ring_sides)};
}

/* Allocates all but the grid. */
static trigon_status lay_out(trigon_context *context, image_builder *builder) {
    image_header *header = &builder->header;
    size_t polygons = builder->regions->region_starts[builder->regions->region_count], chains = 0, boxes = 0;
    outline_count(builder->regions, &chains, &boxes);
    block_extend(&builder->size, sizeof *header);
    header->polygons = block_extend(&builder->size, polygons * sizeof(outline_polygon));
    header->regions = block_extend(&builder->size, polygons * sizeof(uint32_t));
    header->chains = block_extend(&builder->size, chains * sizeof(outline_chain));
    header->boxes = block_extend(&builder->size, boxes * sizeof(trigon_box));
    header->tree_boxes = block_extend(&builder->size, box_tree_size(polygons) * sizeof(trigon_box));
    header->tree_items = block_extend(&builder->size, polygons * sizeof(uint32_t));
    header->ring_sides = block_extend(&builder->size, builder->regions->polygon_starts[polygons]);
    builder->image = memory_resize(context, NULL, builder->size, 1);
    if (!builder->image)
        return TRIGON_NO_MEMORY;
    memset((char *)builder->image + header->ring_sides, 0, builder->size - header->ring_sides);
    const uint64_t padded_ends[] = {header->polygons, header->regions, header->chains, header->boxes,
                                    header->ring_sides};
    for (size_t i = 0; i < sizeof padded_ends / sizeof *padded_ends; i++)
        memset((char *)builder->image + padded_ends[i] - 16, 0, 16);
    builder->outlines = open_outlines(builder->regions, header, builder->image);
    outline_lay_out(builder->regions, &builder->outlines);
    return TRIGON_OK;
}

static trigon_status fill_batch(trigon_context *context, void *data, size_t number) {
    const image_builder *builder = data;
    polygon_batch *batch = &builder->batches.items[number];
    SCOPED_BY(arrangement_free) arrangement scratch = {0};
    for (uint32_t polygon = batch->first_polygon; polygon < batch->end_polygon; polygon++) {
        TRY(outline_fill(context, builder->regions, &builder->outlines, polygon));
        if (builder->checked)
            TRY(validity_check_polygon(context, builder->regions, &builder->outlines, polygon, &scratch,
                                       &batch->report));
    }
    return TRIGON_OK;
}

/* A batch takes the regions whose first polygon is in it. */
static trigon_status check_regions(trigon_context *context, void *data, size_t number) {
    const image_builder *builder = data;
    polygon_batch *batch = &builder->batches.items[number];
    SCOPED_BY(arrangement_free) arrangement scratch = {0};
    for (uint32_t polygon = batch->first_polygon; polygon < batch->end_polygon; polygon++) {
        uint32_t region = builder->outlines.regions[polygon];
        const uint32_t *starts = builder->regions->region_starts + region;
        if (polygon == starts[0] && starts[1] - polygon > 1)
            TRY(validity_check_region(context, builder->regions, &builder->outlines, region, &scratch,
                                      &batch->report));
    }
    return TRIGON_OK;
}

static trigon_status build_outlines(trigon_context *context, image_builder *builder,
                                    uint32_t *warning_counts) {
    if (warning_counts)
        memset(warning_counts, 0, builder->regions->region_count * sizeof *warning_counts);
    size_t count = 0;
    for (uint32_t first = 0; first < builder->outlines.polygon_count;
         first = batch_end(builder->regions, first))
        count++;
    TRY(ALLOCATE_ZEROED(context, &builder->batches.items, count));
    polygon_batch *batches = builder->batches.items;
    for (size_t i = 0; i < count; i++) {
        batches[i].first_polygon = i ? batches[i - 1].end_polygon : 0;
        batches[i].end_polygon = batch_end(builder->regions, batches[i].first_polygon);
        batches[i].report.warning_counts = warning_counts;
    }
    builder->batches.count = count;
    return context_parallel(context, count, fill_batch, builder);
}

static trigon_status add_slabs(trigon_context *context, image_builder *builder, const box_tree *tree) {
    SCOPED slab *slabs = NULL;
    TRY(slabs_build(context, builder->regions, tree, builder->header.box, &slabs));
    if (!slabs)
        return TRIGON_OK;
    size_t bytes = tree->level_starts[tree->levels] * sizeof *slabs;
    builder->header.slabs = block_extend(&builder->size, bytes);
    char *larger = memory_resize(context, builder->image, builder->size, 1);
    if (!larger)
        return TRIGON_NO_MEMORY;
    memcpy(larger + builder->header.slabs, slabs, bytes);
    builder->image = larger;
    builder->outlines = open_outlines(builder->regions, &builder->header, larger);
    return TRIGON_OK;
}

static trigon_status build_polygon_tree(trigon_context *context, image_builder *builder) {
    image_header *header = &builder->header;
    SCOPED_BY(box_tree_free) box_tree tree = {0};
    TRY(shortlist_build(context, &builder->outlines, &tree));
    uint32_t top = tree.level_starts[tree.levels - 1], end = tree.level_starts[tree.levels];
    memcpy((char *)builder->image + header->tree_boxes, tree.boxes, end * sizeof *tree.boxes);
    memcpy((char *)builder->image + header->tree_items, tree.items,
           tree.level_starts[1] * sizeof *tree.items);
    memcpy(header->tree_level_starts, tree.level_starts, sizeof tree.level_starts);
    header->tree_levels = tree.levels;
    header->box = BOX_EMPTY;
    for (uint32_t i = top; i < end; i++)
        header->box = box_union(header->box, tree.boxes[i]);
    return builder->checked ? add_slabs(context, builder, &tree) : TRIGON_OK;
}

static size_t room_for_grid(const image_builder *builder) {
    const trigon_regions *regions = builder->regions;
    size_t polygons = builder->outlines.polygon_count, rings = regions->polygon_starts[polygons];
    size_t vertices = regions->ring_starts[rings], whole = BYTES_A_VERTEX * vertices;
    size_t taken = builder->size + vertices * sizeof(trigon_point) +
                   BYTES_KEPT_A_REGION * regions->region_count +
                   (rings + polygons + regions->region_count) * sizeof(uint32_t);
    return whole > taken ? whole - taken : 0;
}

static trigon_status build(trigon_context *context, const trigon_regions *regions, bool checked,
                           uint32_t *warning_counts, trigon_index_summary *summary, void **image,
                           size_t *image_size) {
    *image = NULL;
    *image_size = 0;
    uint32_t polygons = regions->region_starts[regions->region_count];
    *summary = (trigon_index_summary){.regions = regions->region_count,
                                      .vertices = polygon_start(regions, polygons)};
    if (summary->regions > INDEX_MAX_ITEMS || polygons > INDEX_MAX_ITEMS ||
        summary->vertices / 2 > INDEX_MAX_ITEMS)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE,
                            "a layer may have at most %u regions, polygons and vertices", INDEX_MAX_ITEMS);
    TRY(context_check(context));
    SCOPED_BY(builder_free) image_builder builder = {.regions = regions, .checked = checked};
    TRY(lay_out(context, &builder));
    TRY(build_outlines(context, &builder, warning_counts));
    TRY(build_polygon_tree(context, &builder));
    edge_grid_source source = {regions,
                               builder.outlines.regions,
                               builder.header.box,
                               room_for_grid(&builder),
                               !checked,
                               {check_regions, &builder, checked ? builder.batches.count : 0}};
    TRY(edge_grid_build(context, &source, &builder.image, &builder.size, &builder.header.edges));
    memcpy(builder.image, &builder.header, sizeof builder.header);
    for (size_t i = 0; i < builder.batches.count; i++) {
        summary->triangles += builder.batches.items[i].report.triangles;
        warnings_append(&summary->warnings, &builder.batches.items[i].report.warnings);
    }
    summary->box = builder.header.box;
    summary->bytes = *image_size = builder.size;
    *image = TAKE(builder.image);
    return TRIGON_OK;
}

trigon_status index_build(trigon_context *context, const trigon_regions *regions, uint32_t *warning_counts,
                          trigon_index_summary *summary, void **image, size_t *image_size) {
    return build(context, regions, true, warning_counts, summary, image, image_size);
}

trigon_status index_build_for_mesh(trigon_context *context, const trigon_regions *regions,
                                   trigon_index_summary *summary, void **image, size_t *image_size) {
    return build(context, regions, false, NULL, summary, image, image_size);
}

void index_open(const trigon_regions *regions, const void *image, flat_index *index) {
    const image_header *header = image;
    /* The trees' types serve for building too. Nothing writes through an open index. */
    char *bytes = (char *)image;
    *index = (flat_index){*regions,
                          header->box,
                          grid_open(&header->edges, image),
                          open_outlines(regions, header, bytes),
                          {(trigon_box *)(bytes + header->tree_boxes),
                           (uint32_t *)(bytes + header->tree_items),
                           header->tree_levels,
                           {0}},
                          header->slabs ? (const slab *)(bytes + header->slabs) : NULL,
                          {0}};
    memcpy(index->polygon_tree.level_starts, header->tree_level_starts, sizeof header->tree_level_starts);
}

trigon_box index_polygon_box(const flat_index *index, uint32_t polygon) {
    return outline_box(&index->outlines, polygon);
}
