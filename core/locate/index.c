/* The public index, which owns a copy of its regions in closed form. */
#include "core/locate/index.h"

struct trigon_index {
    flat_index flat;
    trigon_point *points;
    uint32_t *offsets; /* of rings, polygons and regions, in turn */
    void *image;
    trigon_index *shared; /* if not NULL, it owns the three blocks above */
    triangle_grid *triangles;
    trigon_index_summary summary;
    _Atomic size_t references;
};

static void release_at(trigon_index **index) {
    trigon_index_release(*index);
}

static uint32_t closed_size(const trigon_regions *regions, uint32_t ring) {
    uint32_t start = regions->ring_starts[ring], count = regions->ring_starts[ring + 1] - start;
    if (count < 2)
        return 2 * count;
    return count +
           !point_equal(point_flush(regions->points[start]), point_flush(regions->points[start + count - 1]));
}

static void copy_rebased(uint32_t *to, const uint32_t *starts, size_t count) {
    for (size_t i = 0; i <= count; i++)
        to[i] = starts[i] - starts[0];
}

/* Sets the index's points, offsets and flat.regions, and *vertices to the number of points given. */
static trigon_status copy_closed(trigon_context *context, const trigon_regions *regions, trigon_index *index,
                                 size_t *vertices) {
    static const uint32_t zero = 0;
    const trigon_regions none = {NULL, &zero, &zero, &zero, 0};
    regions = regions->region_count ? regions : &none;
    size_t polygon_count = regions->region_starts[regions->region_count] - regions->region_starts[0];
    const uint32_t *polygon_starts = regions->polygon_starts + regions->region_starts[0];
    uint32_t first_ring = polygon_starts[0], rings = polygon_starts[polygon_count] - first_ring;
    *vertices = regions->ring_starts[first_ring + rings] - regions->ring_starts[first_ring];
    if (regions->region_count > INDEX_MAX_ITEMS || polygon_count > INDEX_MAX_ITEMS ||
        *vertices > INDEX_MAX_ITEMS)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE,
                            "a layer may have at most %u regions, polygons and vertices", INDEX_MAX_ITEMS);
    TRY(coordinates_check_regions(context, regions));
    TRY(ALLOCATE(context, &index->offsets, rings + polygon_count + regions->region_count + 3));
    uint32_t *starts = index->offsets, *polygons = starts + rings + 1, *groups = polygons + polygon_count + 1;
    copy_rebased(polygons, polygon_starts, polygon_count);
    copy_rebased(groups, regions->region_starts, regions->region_count);
    starts[0] = 0;
    for (uint32_t ring = 0; ring < rings; ring++)
        starts[ring + 1] = starts[ring] + closed_size(regions, first_ring + ring);
    TRY(ALLOCATE(context, &index->points, starts[rings] + INDEX_POINT_PADDING / sizeof(trigon_point)));
    memset(index->points + starts[rings], 0, INDEX_POINT_PADDING);
    for (uint32_t ring = 0; ring < rings; ring++) {
        uint32_t from = regions->ring_starts[first_ring + ring], count = starts[ring + 1] - starts[ring];
        trigon_point *to = index->points + starts[ring];
        for (size_t i = 0; i + 1 < count; i++)
            to[i] = point_flush(regions->points[from + i]);
        if (count > 0)
            to[count - 1] = to[0];
    }
    index->flat.regions = (trigon_regions){index->points, starts, polygons, groups, regions->region_count};
    return TRIGON_OK;
}

static trigon_status create(trigon_context *context, const trigon_regions *regions, bool for_mesh,
                            trigon_index **index) {
    *index = NULL;
    SCOPED_BY(release_at) trigon_index *made = NULL;
    TRY(ALLOCATE_ZEROED(context, &made, 1));
    atomic_init(&made->references, 1);
    size_t vertices = 0, size = 0;
    TRY(copy_closed(context, regions, made, &vertices));
    trigon_regions closed = made->flat.regions;
    TRY(for_mesh ? index_build_for_mesh(context, &closed, &made->summary, &made->image, &size)
                 : index_build(context, &closed, NULL, &made->summary, &made->image, &size));
    index_open(&closed, made->image, &made->flat);
    if (for_mesh)
        TRY(triangle_grid_create(context, &made->flat, SIZE_MAX, &made->triangles));
    made->summary.vertices = vertices;
    made->summary.bytes = memory_size(made) + memory_size(made->points) + memory_size(made->offsets) +
                          memory_size(made->image) + triangle_grid_bytes(made->triangles);
    *index = TAKE(made);
    return TRIGON_OK;
}

trigon_status trigon_index_create(trigon_context *context, const trigon_regions *regions,
                                  trigon_index **index) {
    return create(context, regions, false, index);
}

trigon_status index_create_for_mesh(trigon_context *context, const trigon_regions *regions,
                                    trigon_index **index) {
    return create(context, regions, true, index);
}

trigon_status trigon_index_with_triangles(trigon_context *context, trigon_index *index,
                                          trigon_index **prepared) {
    *prepared = index->triangles ? trigon_index_retain(index) : NULL;
    if (*prepared)
        return TRIGON_OK;
    SCOPED_BY(release_at) trigon_index *made = NULL;
    TRY(ALLOCATE_ZEROED(context, &made, 1));
    atomic_init(&made->references, 1);
    made->shared = trigon_index_retain(index);
    made->flat = index->flat;
    made->summary = index->summary;
    TRY(triangle_grid_create(context, &made->flat, SIZE_MAX, &made->triangles));
    made->summary.bytes += memory_size(made) + triangle_grid_bytes(made->triangles);
    *prepared = TAKE(made);
    return TRIGON_OK;
}

trigon_index *trigon_index_retain(trigon_index *index) {
    atomic_fetch_add(&index->references, 1);
    return index;
}

void trigon_index_release(trigon_index *index) {
    while (index && atomic_fetch_sub(&index->references, 1) == 1) {
        trigon_index *shared = index->shared;
        triangle_grid_destroy(index->triangles);
        trigon_memory_free(index->image);
        trigon_memory_free(index->offsets);
        trigon_memory_free(index->points);
        trigon_memory_free(index);
        index = shared;
    }
}

const trigon_index_summary *trigon_index_describe(const trigon_index *index) {
    return &index->summary;
}

index_view index_view_of(const trigon_index *index) {
    return (index_view){&index->flat, .triangles = index->triangles};
}

trigon_status trigon_locate_first(trigon_context *context, const trigon_index *index,
                                  trigon_locate_options options, const trigon_point *points, size_t count,
                                  int32_t *regions, bool *on_boundary) {
    return index_locate_first(context, index_view_of(index), options, points, count, regions, on_boundary);
}

trigon_status trigon_locate_all(trigon_context *context, const trigon_index *index,
                                trigon_locate_options options, const trigon_point *points, size_t count,
                                size_t match_limit, trigon_matches *matches, bool *on_boundary) {
    return index_locate_all(context, index_view_of(index), options, points, count, match_limit, matches,
                            on_boundary);
}

trigon_status trigon_locate_nearest(trigon_context *context, const trigon_index *index,
                                    trigon_nearest_options options, const trigon_point *points, size_t count,
                                    int32_t *regions, double *distances) {
    return index_locate_nearest(context, index_view_of(index), options, points, count, regions, distances);
}

trigon_status trigon_locate_edges(trigon_context *context, const trigon_index *index,
                                  const trigon_segment *segments, size_t count, size_t hit_limit,
                                  trigon_edge_hits *hits) {
    return index_locate_edges(context, index_view_of(index), segments, count, hit_limit, hits);
}
