#include "api/catalog/layers/batches.h"
#include "api/catalog/segments/files.h"
#include "core/space/box.h"

#include <stdlib.h>

/* Batches are left as they are if their boxes cover the layer's at most this many times. */
#define MOST_OVERLAP 1.5
/* A cluster is planned to fill this share of a segment, since a sample only estimates its size. */
#define CLUSTER_FILL 0.85
#define SAMPLES_A_CLUSTER 512

static void spilled_free(spilled_block *spilled) {
    files_unmap(spilled->mapping);
    trigon_memory_free(spilled->block);
    *spilled = (spilled_block){0};
}

static const char *spilled_data(const spilled_block *spilled) {
    return spilled->block ? spilled->block : spilled->mapping.data;
}

/* Moves the block to a file, if there is a folder. */
static trigon_status spill(trigon_context *context, const batch_list *list, spilled_block *spilled,
                           size_t size) {
    const char *folder = list->manager->settings->index_dir;
    if (!folder || list->home == HOME_MEMORY)
        return TRIGON_OK;
    trigon_status status =
        files_write(context, folder, NULL, &(text_span){spilled->block, size}, 1, &spilled->mapping);
    if (status == TRIGON_OK)
        trigon_memory_free(TAKE(spilled->block));
    return list->home == HOME_FILE ? status : TRIGON_OK;
}

trigon_status batches_add(trigon_context *context, batch_list *list, const segment_contents *contents,
                          char **block, bool is_last) {
    TRY(VECTOR_PUSH(context, &list->batches, (region_batch){.contents = *contents}));
    region_batch *batch = &list->batches.items[list->batches.count - 1];
    batch->bytes.block = TAKE(*block);
    if (is_last && list->batches.count == 1)
        return TRIGON_OK;
    batch->box = box_of_points(contents->points.items, contents->points.count);
    for (size_t disc = 0; disc < contents->discs.count; disc++)
        batch->box = box_add(batch->box, contents->discs.items[disc].centre);
    TRY(spill(context, list, &batch->bytes, contents->block.size + CONTENTS_PADDING));
    contents_open((text_span){spilled_data(&batch->bytes), contents->block.size}, &batch->contents);
    return TRIGON_OK;
}

static trigon_status add_segment(trigon_context *context, batch_list *list, const segment_contents *contents,
                                 char **block) {
    TRY(VECTOR_RESERVE(context, &list->segments, list->segments.count + 1));
    TRY(segment_create(context, list->manager, contents, block, list->home,
                       &list->segments.items[list->segments.count]));
    list->segments.count++;
    return TRIGON_OK;
}

static double area_of(trigon_box box) {
    return box.min.x <= box.max.x ? (box.max.x - box.min.x) * (box.max.y - box.min.y) : 0;
}

static bool batches_overlap(const batch_list *list) {
    trigon_box all = BOX_EMPTY;
    double area = 0;
    for (size_t index = 0; index < list->batches.count; index++) {
        all = box_union(all, list->batches.items[index].box);
        area += area_of(list->batches.items[index].box);
    }
    return area > MOST_OVERLAP * area_of(all);
}

/* A region goes where its first point or its centre is. */
static trigon_point anchor_of(const segment_contents *contents, size_t region) {
    const region_disc *disc = contents_disc(contents, region);
    if (disc)
        return disc->centre;
    uint32_t first = contents_first_point(contents, region);
    return first < contents_first_point(contents, region + 1) ? contents->points.items[first]
                                                              : (trigon_point){0, 0};
}

/* A k-d tree whose leaves are the clusters. The clusters from `first` up to `end` are parted by the split
 * numbered (first + end) / 2, which is also the first cluster on its far side. */
typedef struct {
    double at;
    bool is_y;
} cluster_split;

static int compare_x(const void *left, const void *right) {
    const trigon_point *a = left, *b = right;
    return (a->x > b->x) - (a->x < b->x);
}

static int compare_y(const void *left, const void *right) {
    const trigon_point *a = left, *b = right;
    return (a->y > b->y) - (a->y < b->y);
}

/* Cluster c has the samples from c x SAMPLES_A_CLUSTER on. */
// NOLINTNEXTLINE(misc-no-recursion): each call halves the range
static void plan_splits(trigon_point *samples, size_t first, size_t end, cluster_split *splits) {
    if (end - first < 2)
        return;
    size_t middle = (first + end) / 2, count = (end - first) * SAMPLES_A_CLUSTER;
    trigon_box box = box_of_points(samples + first * SAMPLES_A_CLUSTER, count);
    bool is_y = box.max.y - box.min.y > box.max.x - box.min.x;
    qsort(samples + first * SAMPLES_A_CLUSTER, count, sizeof *samples, is_y ? compare_y : compare_x);
    trigon_point median = samples[middle * SAMPLES_A_CLUSTER];
    splits[middle] = (cluster_split){is_y ? median.y : median.x, is_y};
    plan_splits(samples, first, middle, splits);
    plan_splits(samples, middle, end, splits);
}

static uint32_t cluster_of(const cluster_split *splits, size_t clusters, trigon_point point) {
    size_t first = 0;
    for (size_t end = clusters; end - first > 1;) {
        size_t middle = (first + end) / 2;
        *((splits[middle].is_y ? point.y : point.x) < splits[middle].at ? &end : &first) = middle;
    }
    return (uint32_t)first;
}

/* The bytes before a region: those of the points, and an even share of all others. */
static double bytes_before(const segment_contents *contents, size_t region) {
    double others = (double)(contents->block.size - contents->points.count * sizeof(trigon_point));
    return (double)(contents_first_point(contents, region) * sizeof(trigon_point)) +
           others * (double)region / (double)contents_count(contents);
}

/* Takes a sample at even steps of bytes, so that clusters of as many samples are of about one size. */
static void take_samples(const batch_list *list, double bytes, trigon_point *samples, size_t count) {
    const region_batch *batch = list->batches.items, *last = batch + list->batches.count - 1;
    size_t region = 0;
    double passed = 0;
    for (size_t sample = 0; sample < count; sample++) {
        double wanted = bytes * ((double)sample + 0.5) / (double)count;
        for (; batch < last && passed + (double)batch->contents.block.size <= wanted; batch++, region = 0)
            passed += (double)batch->contents.block.size;
        while (region + 1 < contents_count(&batch->contents) &&
               passed + bytes_before(&batch->contents, region + 1) <= wanted)
            region++;
        samples[sample] = anchor_of(&batch->contents, region);
    }
}

/* A counting sort. The batch's order is where each cluster starts, then the end, then the regions. */
static trigon_status sort_batch(trigon_context *context, const batch_list *list, const cluster_split *splits,
                                size_t clusters, region_batch *batch) {
    size_t count = contents_count(&batch->contents), size = clusters + 1 + count;
    SCOPED uint32_t *homes = NULL;
    uint32_t *starts = NULL;
    TRY(ALLOCATE(context, &homes, count));
    TRY(ALLOCATE_ZEROED(context, &starts, size));
    batch->order.block = (char *)starts;
    for (size_t region = 0; region < count; region++)
        starts[homes[region] = cluster_of(splits, clusters, anchor_of(&batch->contents, region))]++;
    for (size_t cluster = 0; cluster < clusters; cluster++)
        starts[cluster + 1] += starts[cluster];
    for (size_t region = count; region-- > 0;)
        starts[clusters + 1 + --starts[homes[region]]] = (uint32_t)region;
    TRY(context_spend(context, count));
    return spill(context, list, &batch->order, size * sizeof *starts);
}

static trigon_status flush(trigon_context *context, batch_list *list, segment_builder *builder) {
    SCOPED char *block = NULL;
    segment_contents contents;
    if (builder->keys.count == 0)
        return TRIGON_OK;
    TRY(builder_finish(context, builder, &contents, &block));
    return add_segment(context, list, &contents, &block);
}

static trigon_status build_cluster(trigon_context *context, batch_list *list, size_t clusters, size_t cluster,
                                   segment_builder *builder) {
    for (const region_batch *batch = list->batches.items; batch < list->batches.items + list->batches.count;
         batch++) {
        const uint32_t *starts = (const uint32_t *)spilled_data(&batch->order),
                       *regions = starts + clusters + 1;
        for (uint32_t at = starts[cluster]; at < starts[cluster + 1]; at++) {
            TRY(builder_add_copy(context, builder, &batch->contents, regions[at]));
            if (builder_size(builder) >= list->manager->most_bytes)
                TRY(flush(context, list, builder));
        }
    }
    return flush(context, list, builder);
}

static trigon_status build_clusters(trigon_context *context, batch_list *list, segment_builder *builder) {
    double bytes = 0;
    for (size_t index = 0; index < list->batches.count; index++)
        bytes += (double)list->batches.items[index].contents.block.size;
    size_t clusters = (size_t)ceil(bytes / (CLUSTER_FILL * (double)list->manager->most_bytes));
    SCOPED cluster_split *splits = NULL;
    SCOPED trigon_point *samples = NULL;
    TRY(ALLOCATE(context, &splits, clusters));
    TRY(ALLOCATE(context, &samples, clusters * SAMPLES_A_CLUSTER));
    take_samples(list, bytes, samples, clusters * SAMPLES_A_CLUSTER);
    plan_splits(samples, 0, clusters, splits);
    trigon_memory_free(TAKE(samples));
    for (size_t index = 0; index < list->batches.count; index++)
        TRY(sort_batch(context, list, splits, clusters, &list->batches.items[index]));
    for (size_t cluster = 0; cluster < clusters; cluster++)
        TRY(build_cluster(context, list, clusters, cluster, builder));
    return TRIGON_OK;
}

trigon_status batches_finish(trigon_context *context, batch_list *list, segment_builder *builder) {
    if (list->batches.count > 1 && batches_overlap(list))
        return build_clusters(context, list, builder);
    for (size_t index = 0; index < list->batches.count; index++) {
        region_batch *batch = &list->batches.items[index];
        TRY(add_segment(context, list, &batch->contents, &batch->bytes.block));
        spilled_free(&batch->bytes);
    }
    return TRIGON_OK;
}

void batches_free(batch_list *list) {
    for (size_t index = 0; index < list->batches.count; index++) {
        spilled_free(&list->batches.items[index].bytes);
        spilled_free(&list->batches.items[index].order);
    }
    for (size_t index = 0; index < list->segments.count; index++)
        segment_release(&list->segments.items[index]);
    VECTOR_FREE(&list->batches);
    VECTOR_FREE(&list->segments);
}
