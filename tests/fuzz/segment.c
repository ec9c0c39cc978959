/* A segment's file with any damage is refused, or holds what it did and answers as it did. Contents with any
 * damage are refused, or give a file that opens again and answers as the same contents do in memory.
 *
 * The first byte chooses which is damaged, and may cut the file short. Each three after it change a byte. */
#include "api/catalog/layers/layer.h"
#include "api/catalog/segments/files.h"
#include "tests/fuzz/support/exchange.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FEATURE(id, properties, geometry)                                                                    \
    "{\"type\":\"Feature\",\"id\":" id ",\"properties\":{" properties "},\"geometry\":" geometry "}"
#define HOLED "{\"type\":\"Polygon\",\"coordinates\":[[[0,0,1],[4,0,2],[4,4,3],[0,4,4]],[[1,1],[2,1],[1,2]]]}"
#define CROSSED                                                                                              \
    "{\"type\":\"MultiPolygon\",\"coordinates\":[[[[3,3],[7,7],[7,3],[3,7]]],[[[8,0],[9,0],[9,1]]]]}"
#define LINE "{\"type\":\"LineString\",\"coordinates\":[[0,8],[9,9]]}"

enum {
    PROBES = 100,
    /* The filler makes the contents large enough for a file. Most changes go to the bytes around it. */
    NEAR_ENDS = 2048
};

static char folder[] = "/tmp/trigon-fuzz-XXXXXX";
static text_span sound_contents;

static void remove_folder(void) {
    files_remove_all(folder);
    rmdir(folder);
    free((void *)sound_contents.data);
}

static void start(void) {
    REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    static char layer[SMALL_SEGMENT_BYTES + 1024];
    (void)snprintf(layer, sizeof layer, "[%s,%s," FEATURE("\"c\"", "\"filler\":\"%*s\"", LINE) "]",
                   FEATURE("\"a\"", "\"n\":1,\"t\":[true]", HOLED), FEATURE("7", "\"n\":\"x\"", CROSSED),
                   (int)SMALL_SEGMENT_BYTES, "");
    api_service *service = exchange_open();
    REQUIRE(exchange_send("PUT /v1/layers/a", text_of(layer)).status == 201);
    catalog_item *item = catalog_find(&service->layers, "a");
    text_span block = ((const region_layer *)item)->segments->segment->contents.block;
    sound_contents = exchange_pad(block.data, block.size);
    shared_release((shared_object *)item);
    exchange_close();
}

/* An aligned, padded and changed copy. The caller frees it. */
static char *damaged(trigon_context *context, text_span sound, const uint8_t *changes, size_t size) {
    char *copy = memory_zeroed(context, sound.size + CONTENTS_PADDING, 1);
    REQUIRE(copy);
    memcpy(copy, sound.data, sound.size);
    for (const uint8_t *change = changes; change + 3 <= changes + size; change += 3) {
        size_t place = (size_t)change[0] << 8 | change[1], near = place % NEAR_ENDS;
        size_t at = place >> 14 == 0   ? near
                    : place >> 14 == 1 ? sound.size - 1 - near
                                       : place * 7 % sound.size;
        copy[at] = (char)(copy[at] ^ change[2]);
    }
    return copy;
}

static bool spans_equal(text_span one, text_span other) {
    return one.size == other.size && memcmp(one.data, other.data, one.size) == 0;
}

static void check_alike(trigon_context *context, const layer_segment *one, const layer_segment *other) {
    REQUIRE(spans_equal(one->contents.block, other->contents.block) &&
            spans_equal(one->derived.block, other->derived.block));
    trigon_point points[PROBES];
    int32_t regions[2][PROBES];
    for (int i = 0; i < PROBES; i++)
        points[i] = (trigon_point){i % 10, floor(i / 10.0) + i % 2 / 2.0};
    for (int i = 0; i < 2; i++)
        REQUIRE(index_locate_first(context, (index_view){.index = i ? &other->index : &one->index},
                                   (trigon_locate_options){0}, points, PROBES, regions[i],
                                   NULL) == TRIGON_OK);
    REQUIRE(memcmp(regions[0], regions[1], sizeof regions[0]) == 0);
}

static void check_files(trigon_context *context, segment_manager *manager, const segment_contents *contents,
                        const uint8_t *data, size_t size) {
    SCOPED_SEGMENT layer_segment *in_memory = NULL;
    SCOPED_SEGMENT layer_segment *written = NULL;
    SCOPED_SEGMENT layer_segment *opened = NULL;
    REQUIRE(segment_create(context, manager, contents, NULL, HOME_MEMORY, &in_memory) == TRIGON_OK);
    REQUIRE(segment_create(context, manager, contents, NULL, HOME_FILE, &written) == TRIGON_OK &&
            written->mapping.data);
    bool is_damaged = data[0] % 2;
    if (is_damaged) {
        SCOPED char *bytes = damaged(context, written->mapping, data + 1, size - 1);
        text_span file = {bytes, data[0] % 8 == 7 ? 1 + (written->mapping.size - 1) * (data[0] / 8) / 32
                                                  : written->mapping.size},
                  mapping;
        char name[sizeof(blob_name) + sizeof FILE_SUFFIX];
        (void)snprintf(name, sizeof name, "%s" FILE_SUFFIX, blob_name_of(written->id).text);
        REQUIRE(files_write(context, folder, name, &file, 1, &mapping) == TRIGON_OK);
        is_damaged = !spans_equal(file, written->mapping);
        files_unmap(mapping);
    }
    REQUIRE(segment_open(context, manager, written->id, &opened) == TRIGON_OK && (opened || is_damaged));
    if (opened)
        check_alike(context, in_memory, opened);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    if (!sound_contents.data)
        start();
    trigon_context *context = fuzz_open();
    api_service *service =
        api_service_create(&(api_settings){.index_dir = folder, .keeps_segment_files = true});
    char *block = damaged(context, sound_contents, data + 1, data[0] % 2 ? 0 : size - 1);
    segment_contents contents;
    if (contents_open((text_span){block, sound_contents.size}, &contents) &&
        contents_validate(context, &contents) == TRIGON_OK)
        check_files(context, &service->segments, &contents, data, size);
    else
        REQUIRE(!spans_equal((text_span){block, sound_contents.size}, sound_contents));
    trigon_memory_free(block);
    api_service_destroy(service);
    files_remove_all(folder);
    fuzz_close(context);
    return 0;
}
