/* A segment's file is a header, the contents, zeros, the index's image, and the derived block. */
#include "api/catalog/segments/segment.h"
#include "api/catalog/segments/files.h"

#include <stdio.h>
#include <sys/param.h>
#include <xxhash.h>

#define LEAST_HOT_POINTS 32768
#define FILE_MAGIC "trigon\n"
#define ALIGNMENT ((size_t)64)
/* Building a segment takes about ten times its contents, so this keeps a build to a third of the budget. */
#define BUDGET_SHARE 32
#define LEAST_LIMIT (8 * SMALL_SEGMENT_BYTES)
/* Whatever the budget of the server that wrote it, so that a smaller one can build the segment too. */
#define MOST_LIMIT ((size_t)32 << 20)

typedef struct {
    char magic[sizeof FILE_MAGIC];
    uint32_t derived_version, image_version;
    blob_id id;
    uint64_t contents_size, image_size, derived_size;
    uint64_t checksum; /* of the image and the derived block; the id is that of the contents */
} file_header;

_Static_assert(sizeof(file_header) == ALIGNMENT, "the contents must be aligned");

typedef struct {
    char text[sizeof(blob_name) + sizeof FILE_SUFFIX];
} file_name;

static file_name name_of(blob_id id) {
    file_name name;
    (void)snprintf(name.text, sizeof name.text, "%s" FILE_SUFFIX, blob_name_of(id).text);
    return name;
}

static size_t image_offset(const file_header *header) {
    return roundup(sizeof *header + header->contents_size + CONTENTS_PADDING, ALIGNMENT);
}

static size_t derived_offset(const file_header *header) {
    return roundup(image_offset(header) + header->image_size, ALIGNMENT);
}

static file_header header_of(blob_id id, text_span contents, text_span image, text_span derived) {
    uint64_t checksum = XXH3_64bits_withSeed(derived.data, derived.size, XXH3_64bits(image.data, image.size));
    return (file_header){FILE_MAGIC,    DERIVED_VERSION, INDEX_IMAGE_VERSION, id,
                         contents.size, image.size,      derived.size,        checksum};
}

cache_key segment_triangles_key(const layer_segment *segment) {
    return cache_key_of(text_of("triangles"), (text_span){(const char *)&segment->id, sizeof segment->id});
}

static uint64_t first_hot_threshold(const layer_segment *segment) {
    return MAX(segment->contents.points.count, LEAST_HOT_POINTS);
}

/* The threshold rises with each try to build them, so a segment that still has its first never had any. */
static void forget_triangles(const layer_segment *segment) {
    if (atomic_load(&segment->hot) <= first_hot_threshold(segment))
        return;
    cache_key key = segment_triangles_key(segment);
    cache_drop(segment->manager->cache, &key);
}

static void destroy_segment(shared_object *object) {
    layer_segment *segment = (layer_segment *)object;
    segment_manager *manager = segment->manager;
    forget_triangles(segment);
    for (size_t index = 0; index < sizeof segment->blocks / sizeof *segment->blocks; index++)
        trigon_memory_free(segment->blocks[index]);
    if (!segment->mapping.data) {
        trigon_memory_free(segment);
        return;
    }
    pthread_mutex_lock(&manager->lock);
    segment->next_retired = manager->retired;
    manager->retired = segment;
    pthread_mutex_unlock(&manager->lock);
    segment_manager_wake(manager);
}

static trigon_status allocate_segment(trigon_context *context, segment_manager *manager, blob_id id,
                                      layer_segment **segment) {
    TRY(ALLOCATE(context, segment, 1));
    **segment = (layer_segment){{1, 0, destroy_segment}, manager, id, .resident = true};
    return TRIGON_OK;
}

static void open_blocks(layer_segment *segment, text_span contents, text_span image, text_span derived) {
    contents_open(contents, &segment->contents);
    trigon_regions regions = contents_regions(&segment->contents, 0, contents_count(&segment->contents));
    index_open(&regions, image.data, &segment->index);
    derived_open(derived, &segment->contents, &segment->derived);
    if (segment->contents.discs.count > 0)
        disc_index_open(segment->contents.discs.items, segment->contents.discs.count,
                        segment->derived.disc_image, &segment->index.discs);
    segment->shared.bytes = memory_size(segment) + contents.size + image.size + derived.size;
    segment->hot = first_hot_threshold(segment);
}

/* The blocks of a file whose header is right about their sizes. */
static void split_file(text_span mapping, text_span *contents, text_span *image, text_span *derived) {
    const file_header *header = (const file_header *)mapping.data;
    *contents = (text_span){mapping.data + sizeof *header, header->contents_size};
    *image = (text_span){mapping.data + image_offset(header), header->image_size};
    *derived = (text_span){mapping.data + derived_offset(header), header->derived_size};
}

static void open_file(layer_segment *segment, text_span mapping) {
    text_span contents, image, derived;
    split_file(mapping, &contents, &image, &derived);
    segment->mapping = mapping;
    open_blocks(segment, contents, image, derived);
}

static bool file_is_sound(text_span mapping, blob_id id) {
    const file_header *header = (const file_header *)mapping.data;
    if (mapping.size < sizeof *header || header->contents_size > mapping.size ||
        header->image_size > mapping.size || header->derived_size > mapping.size ||
        derived_offset(header) + header->derived_size != mapping.size)
        return false;
    text_span contents, image, derived;
    split_file(mapping, &contents, &image, &derived);
    file_header expected = header_of(id, contents, image, derived);
    return memcmp(header, &expected, sizeof expected) == 0 && blob_id_equal(blob_id_of(contents), id);
}

trigon_status segment_open(trigon_context *context, segment_manager *manager, blob_id id,
                           layer_segment **opened) {
    const api_settings *settings = manager->settings;
    if (!settings->index_dir || !settings->keeps_segment_files)
        return TRIGON_OK;
    SCOPED_SEGMENT layer_segment *segment = NULL;
    TRY(allocate_segment(context, manager, id, &segment));
    text_span mapping = files_map(settings->index_dir, name_of(id).text);
    if (file_is_sound(mapping, id)) {
        open_file(segment, mapping);
        *opened = TAKE(segment);
    } else {
        files_unmap(mapping);
    }
    return TRIGON_OK;
}

static trigon_status write_file(trigon_context *context, layer_segment *segment, text_span contents,
                                text_span image, text_span derived) {
    static const char zeros[CONTENTS_PADDING + ALIGNMENT];
    const api_settings *settings = segment->manager->settings;
    file_header header = header_of(segment->id, contents, image, derived);
    const text_span parts[] = {{(const char *)&header, sizeof header},
                               contents,
                               {zeros, image_offset(&header) - sizeof header - contents.size},
                               image,
                               {zeros, derived_offset(&header) - image_offset(&header) - image.size},
                               derived};
    file_name name = name_of(segment->id);
    text_span mapping;
    TRY(files_write(context, settings->index_dir, settings->keeps_segment_files ? name.text : NULL, parts,
                    sizeof parts / sizeof *parts, &mapping));
    open_file(segment, mapping);
    return TRIGON_OK;
}

trigon_status segment_create(trigon_context *context, segment_manager *manager,
                             const segment_contents *contents, char **block, segment_home home,
                             layer_segment **created) {
    text_span bytes = contents->block;
    blob_id id = blob_id_of(bytes);
    bool gets_file = home != HOME_MEMORY && manager->settings->index_dir && bytes.size >= SMALL_SEGMENT_BYTES;
    *created = NULL;
    if (gets_file)
        TRY(segment_open(context, manager, id, created));
    if (*created)
        return TRIGON_OK;
    SCOPED_SEGMENT layer_segment *segment = NULL;
    TRY(allocate_segment(context, manager, id, &segment));
    SCOPED void *image_block = NULL;
    SCOPED text_buffer derived_block = {.context = context};
    size_t image_size = 0;
    TRY(derived_build(context, contents, &image_block, &image_size, &derived_block));
    text_span image = {image_block, image_size}, derived = {derived_block.data, derived_block.size};
    trigon_status status = gets_file ? write_file(context, segment, bytes, image, derived) : TRIGON_OK;
    if (home == HOME_FILE)
        TRY(status);
    if (!segment->mapping.data) {
        segment->blocks[0] = block ? TAKE(*block) : NULL;
        if (!segment->blocks[0]) {
            if (!(segment->blocks[0] = memory_resize(context, NULL, bytes.size + CONTENTS_PADDING, 1)))
                return TRIGON_NO_MEMORY;
            bytes.data = memcpy(segment->blocks[0], bytes.data, bytes.size + CONTENTS_PADDING);
        }
        segment->blocks[1] = TAKE(image_block);
        segment->blocks[2] = TAKE(derived_block.data);
        open_blocks(segment, bytes, image, derived);
    }
    *created = TAKE(segment);
    return TRIGON_OK;
}

void segment_manager_start(segment_manager *manager, const api_settings *settings, object_cache *cache) {
    size_t share = settings->memory_bytes ? settings->memory_bytes / BUDGET_SHARE : MOST_LIMIT;
    *manager = (segment_manager){settings, cache, MIN(MAX(share, LEAST_LIMIT), MOST_LIMIT),
                                 .lock = PTHREAD_MUTEX_INITIALIZER, .woken = PTHREAD_COND_INITIALIZER};
}

void segment_manager_wake(segment_manager *manager) {
    pthread_mutex_lock(&manager->lock);
    manager->has_work = true;
    pthread_cond_signal(&manager->woken);
    pthread_mutex_unlock(&manager->lock);
}

void segment_manager_wait(segment_manager *manager) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    pthread_mutex_lock(&manager->lock);
    if (!manager->has_work)
        pthread_cond_timedwait(&manager->woken, &manager->lock, &until);
    manager->has_work = false;
    pthread_mutex_unlock(&manager->lock);
}

static void free_retired(segment_manager *manager, bool removes_files) {
    pthread_mutex_lock(&manager->lock);
    layer_segment *next = TAKE(manager->retired);
    pthread_mutex_unlock(&manager->lock);
    while (next) {
        SCOPED layer_segment *segment = next;
        next = segment->next_retired;
        files_unmap(segment->mapping);
        if (removes_files)
            files_remove(manager->settings->index_dir, name_of(segment->id).text);
    }
}

void segment_manager_reap(segment_manager *manager) {
    free_retired(manager, manager->settings->keeps_segment_files);
}

void segment_manager_stop(segment_manager *manager) {
    while (manager->hot_count > 0)
        segment_release(&manager->hot[--manager->hot_count]);
    free_retired(manager, false);
    pthread_mutex_destroy(&manager->lock);
    pthread_cond_destroy(&manager->woken);
}
