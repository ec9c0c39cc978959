/* The grid whose leaves are prepared triangles. It is a filter: a point that they leave in doubt is tested
 * against the rings. */
#include "core/locate/batch.h"
#include "core/locate/divide.h"
#include "core/locate/facet.h"
#include "core/locate/index.h"

enum {
    /* What the grid may take. Real maps use a fraction; combs, fans and heaps of overlaps use it all. */
    ALLOWANCE_A_VERTEX = 480,
    LEAST_ALLOWANCE = 4096,
    /* Room for each triangle to be in two leaves. With less, too few cells would be prepared to gain. */
    LEAST_BYTES_A_TRIANGLE = 2 * LEAF_COLUMNS * sizeof(uint32_t)
};

/* A child that a polygon's rings stay clear of is wholly inside the polygon or wholly outside. Its middle
 * tells which, being too far from the rings for rounding to matter. */
static uint32_t covered_children(grid_cell cell, const cell_item *items, size_t count, uint32_t clear) {
    cell_sieve middles = cell_sieve_make(cell, -(double)((int64_t)1 << (cell.bits - 4)));
    uint32_t covered = 0;
    for (size_t i = 0; i < count; i++)
        if (items[i].children & clear & ~covered)
            covered |= cell_sieve_test(&middles, items[i].facet).area & clear;
    return covered;
}

static trigon_status sift_facets(trigon_context *context, const divide_plan *plan, const cell_job *job,
                                 cell_survey *survey) {
    size_t count = job->tally.items;
    TRY(VECTOR_RESIZE(context, &survey->kept, count));
    cell_item *kept = survey->kept.items;
    cell_sieve sieve = cell_sieve_make(job->cell, plan->slack);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t polygon = job->items[first].polygon, met = 0, border = 0;
        for (; end < count && job->items[end].polygon == polygon; end++) {
            cell_contact contact = cell_sieve_test(&sieve, job->items[end].facet);
            kept[end] = job->items[end];
            kept[end].children = contact.area;
            met |= contact.area;
            border |= contact.rings;
        }
        uint32_t covered =
            met & ~border ? covered_children(job->cell, kept + first, end - first, met & ~border) : 0;
        TRY(survey_end_polygon(context, survey, covered ? plan->regions[polygon] : 0, border, covered));
        for (size_t i = first; i < end; i++) {
            kept[i].children &= (uint16_t)border;
            for (uint32_t children = kept[i].children; children; children &= children - 1)
                survey->tallies[__builtin_ctz(children)].items++;
        }
    }
    for (cell_tally *tally = survey->tallies; tally < survey->tallies + CELL_CHILDREN; tally++)
        tally->rows = tally->load = tally->items;
    return TRIGON_OK;
}

static void fill_triangles(const divide_plan *plan, const cell_job *job, grid_leaf *leaf) {
    leaf->step_bits = (uint16_t)(job->cell.bits - LEAF_STEP_BITS);
    for (size_t row = 0; row < leaf->count; row++)
        leaf_prepare(leaf, row, job->cell.corner, job->items[row].facet,
                     plan->regions[job->items[row].polygon]);
}

static const item_kind facet_items = {sift_facets, fill_triangles, LEAF_COLUMNS, .leaf_load = 16,
                                      .bytes_a_visit = 16};

typedef struct {
    const flat_index *index;
    grid_frame frame;
    VECTOR(facet_batch) batches;
} triangle_builder;

static void builder_free(triangle_builder *builder) {
    for (size_t i = 0; i < builder->batches.count; i++)
        trigon_memory_free(builder->batches.items[i].facets.items);
    trigon_memory_free(builder->batches.items);
}

/* About how many triangles a range of polygons makes. */
static size_t expected_triangles(const trigon_regions *regions, uint32_t first, uint32_t end) {
    size_t vertices = polygon_start(regions, end) - polygon_start(regions, first),
           lost = 3 * (size_t)(end - first);
    return 1 + (vertices > lost + vertices / 4 ? vertices - lost : vertices / 4);
}

static trigon_status triangulate_batch(trigon_context *context, void *data, size_t number) {
    const triangle_builder *builder = data;
    const trigon_regions *regions = &builder->index->regions;
    facet_batch *batch = &builder->batches.items[number];
    TRY(VECTOR_RESERVE(context, &batch->facets,
                       expected_triangles(regions, batch->first_polygon, batch->end_polygon)));
    return facet_batch_fill(context, &(facet_source){regions, &builder->index->outlines, &builder->frame},
                            batch);
}

static trigon_status triangulate_polygons(trigon_context *context, triangle_builder *builder) {
    for (uint32_t first = 0, end = 0; first < builder->index->outlines.polygon_count; first = end) {
        end = batch_end(&builder->index->regions, first);
        TRY(VECTOR_PUSH(context, &builder->batches,
                        (facet_batch){.first_polygon = first, .end_polygon = end}));
    }
    return context_parallel(context, builder->batches.count, triangulate_batch, builder);
}

/* `block` is NULL, and gets the grid after room for a triangle_grid. */
static trigon_status divide_facets(trigon_context *context, const triangle_builder *builder, size_t allowance,
                                   void **block, grid_layout *layout) {
    const facet_batch *batches = builder->batches.items;
    cell_tally tally = {0};
    double snap_error = 0;
    for (size_t i = 0; i < builder->batches.count; i++) {
        tally.load = tally.rows += batches[i].facets.count;
        snap_error = greater(snap_error, batches[i].snap_error);
    }
    SCOPED cell_item *items = NULL;
    TRY(ALLOCATE(context, &items, tally.rows));
    for (size_t i = 0; i < builder->batches.count; i++)
        for (size_t j = 0; j < batches[i].facets.count; j++) {
            const facet *item = &batches[i].facets.items[j];
            items[tally.items++] = (cell_item){.facet = item, .polygon = item->polygon};
            tally.polygons += j == 0 || item->polygon != item[-1].polygon;
        }
    divide_plan plan = {&facet_items, builder->frame, .regions = builder->index->outlines.regions,
                        .slack = frame_slack(&builder->frame, snap_error),
                        .first_link = builder->index->edges.first_link};
    /* A leaf's step must be long enough to absorb the slack. */
    plan.least_bits = LEAF_STEP_BITS + (uint32_t)ilogb(nextafter(plan.slack, 0)) + 1;
    size_t size = 0;
    block_extend(&size, sizeof(triangle_grid));
    return grid_build(context, &plan, items, tally, allowance, block, &size, layout);
}

trigon_status triangle_grid_create(trigon_context *context, const flat_index *index, size_t byte_limit,
                                   triangle_grid **grid) {
    *grid = NULL;
    TRY(context_check(context));
    uint32_t polygons = index->outlines.polygon_count;
    size_t triangles = expected_triangles(&index->regions, 0, polygons);
    SCOPED_BY(builder_free) triangle_builder builder = {index, frame_fit(index->box, triangles), {0}};
    size_t fixed = sizeof(triangle_grid) + grid_root_bytes(&builder.frame);
    if (byte_limit < fixed + LEAST_BYTES_A_TRIANGLE * triangles)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "the triangles need more than %zu bytes", byte_limit);
    size_t allowance =
        LEAST_ALLOWANCE + ALLOWANCE_A_VERTEX * (size_t)polygon_start(&index->regions, polygons);
    TRY(triangulate_polygons(context, &builder));
    SCOPED void *block = NULL;
    grid_layout layout;
    TRY(divide_facets(context, &builder, allowance < byte_limit - fixed ? allowance : byte_limit - fixed,
                      &block, &layout));
    *grid = TAKE(block);
    (*grid)->grid = grid_open(&layout, *grid);
    return TRIGON_OK;
}

size_t triangle_grid_bytes(const triangle_grid *grid) {
    return memory_size(grid);
}

void triangle_grid_destroy(triangle_grid *grid) {
    trigon_memory_free(grid);
}
