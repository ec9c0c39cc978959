/* A block is a header, and then each array in turn, padded with zeros to a multiple of eight bytes. Discs
 * fill the rest. Numbers are little-endian. */
#include "api/catalog/segments/contents.h"
#include "api/base/error.h"

#include <sys/param.h>

#define ALIGNMENT ((size_t)8)

typedef struct {
    uint32_t wraps, longest_label;
#define COUNT_MEMBER(type, name) uint32_t name;
    SEGMENT_ARRAYS(COUNT_MEMBER)
} block_header;

_Static_assert(sizeof(block_header) % ALIGNMENT == 0, "the first array must be aligned");

static size_t padded_size(size_t count, size_t size) {
    return roundup(count * size, ALIGNMENT);
}

static size_t block_size(const block_header *header) {
    size_t size = sizeof *header;
#define ADD_SIZE(type, name) size += padded_size(header->name, sizeof(type));
    SEGMENT_ARRAYS(ADD_SIZE)
    return size;
}

static char *put_array(char *to, const void *items, size_t count, size_t size) {
    size_t padded = padded_size(count, size);
    if (count > 0) {
        memset(to + padded - ALIGNMENT, 0, ALIGNMENT);
        memcpy(to, items, count * size);
    }
    return to + padded;
}

trigon_status contents_pack(trigon_context *context, segment_contents *contents, char **block) {
    block_header header = {.wraps = contents->wraps, .longest_label = (uint32_t)contents->longest_label};
    size_t counts = 0;
#define SET_COUNT(type, name)                                                                                \
    header.name = (uint32_t)contents->name.count;                                                            \
    counts |= contents->name.count;
    SEGMENT_ARRAYS(SET_COUNT)
    if (counts > UINT32_MAX)
        return REFUSE(context, PROBLEM_OVER_LIMIT, NULL, "one Feature has over 4 GB of text");
    size_t size = block_size(&header) + contents->discs.count * sizeof(region_disc);
    TRY(ALLOCATE(context, block, size + CONTENTS_PADDING));
    char *to = put_array(*block, &header, 1, sizeof header);
#define PUT_ARRAY(type, name) to = put_array(to, contents->name.items, header.name, sizeof(type));
    SEGMENT_ARRAYS(PUT_ARRAY)
    to = put_array(to, contents->discs.items, contents->discs.count, sizeof(region_disc));
    memset(to, 0, CONTENTS_PADDING);
    contents_open((text_span){*block, size}, contents);
    return context_spend(context, size / 64);
}

bool contents_open(text_span block, segment_contents *contents) {
    const block_header *header = (const block_header *)block.data;
    if (block.size < sizeof *header || block.size < block_size(header))
        return false;
    *contents = (segment_contents){block, .wraps = header->wraps, .longest_label = header->longest_label};
    size_t offset = sizeof *header;
#define TAKE_ARRAY(type, name)                                                                               \
    contents->name.items = (const void *)(block.data + offset);                                              \
    contents->name.count = header->name;                                                                     \
    offset += padded_size(header->name, sizeof(type));
    SEGMENT_ARRAYS(TAKE_ARRAY)
    contents->discs.items = (const void *)(block.data + offset);
    contents->discs.count = (block.size - offset) / sizeof(region_disc);
    return (block.size - offset) % sizeof(region_disc) == 0;
}

uint32_t contents_find_key(const segment_contents *contents, uint64_t key) {
    const uint64_t *keys = contents->keys.items;
    size_t low = 0;
    for (size_t count = contents->keys.count; count > 1; count -= count / 2)
        low += keys[low + count / 2] <= key ? count / 2 : 0;
    return contents->keys.count > 0 && keys[low] == key ? (uint32_t)low : TRIGON_NONE;
}
