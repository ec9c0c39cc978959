/* Each array is stored as its count, in eight bytes, and then its items as they lie. */
#include "api/catalog/meshes/legend.h"
#include "api/catalog/resources/entry.h"

_Static_assert(sizeof(set_name) == 33 && sizeof(named_side) == 24 && sizeof(curved_side) == 32,
               "these are stored as they lie");

#define LEGEND_ARRAYS(X) X(region_names) X(region_sets) X(boundary_names) X(named) X(curved)

void mesh_legend_free(mesh_legend *legend) {
#define FREE_ARRAY(name) VECTOR_FREE(&legend->name);
    LEGEND_ARRAYS(FREE_ARRAY)
}

size_t mesh_legend_bytes(const mesh_legend *legend) {
    size_t bytes = 0;
#define COUNT_ARRAY(name) bytes += legend->name.count * VECTOR_ITEM_SIZE(&legend->name);
    LEGEND_ARRAYS(COUNT_ARRAY)
    return bytes;
}

bool set_name_is_plain(text_span text) {
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        bool is_letter = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
        if (!is_letter && (i == 0 || (byte != '_' && (byte < '0' || byte > '9'))))
            return false;
    }
    return text.size > 0 && text.size <= LIMIT_SET_NAME;
}

static void add_array(text_buffer *out, const void *items, uint64_t count, size_t size) {
    text_add_span(out, (text_span){(const char *)&count, sizeof count});
    if (count > 0)
        text_add_span(out, (text_span){items, count * size});
}

void mesh_legend_encode(const mesh_legend *legend, text_buffer *out) {
    if (mesh_legend_is_empty(legend))
        return;
#define ADD_ARRAY(name)                                                                                      \
    add_array(out, legend->name.items, legend->name.count, VECTOR_ITEM_SIZE(&legend->name));
    LEGEND_ARRAYS(ADD_ARRAY)
}

/* `items` is the address of a vector's pointer. */
static trigon_status take_array(trigon_context *context, text_span *payload, void *items, size_t *count,
                                size_t *capacity, size_t size) {
    json_int_t stored = -1;
    const void *head = entry_take_array(payload, 1, sizeof stored);
    if (head)
        memcpy(&stored, head, sizeof stored);
    const void *bytes = entry_take_array(payload, stored, size);
    if (!bytes)
        return entry_refuse(context);
    if (stored == 0)
        return TRIGON_OK;
    TRY(vector_fit(context, items, capacity, (size_t)stored, size));
    *count = (size_t)stored;
    memcpy(*(void **)items, bytes, *count * size);
    return TRIGON_OK;
}

static bool are_plain(const set_name *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!set_name_is_plain((text_span){names[i].text, strnlen(names[i].text, sizeof names[i].text)}))
            return false;
    return true;
}

trigon_status mesh_legend_decode(trigon_context *context, text_span *payload, mesh_legend *legend) {
#define TAKE_ARRAY(name)                                                                                     \
    TRY(take_array(context, payload, &legend->name.items, &legend->name.count, &legend->name.capacity,       \
                   VECTOR_ITEM_SIZE(&legend->name)));
    LEGEND_ARRAYS(TAKE_ARRAY)
    bool is_sound = legend->region_sets.count == legend->region_names.count &&
                    are_plain(legend->region_names.items, legend->region_names.count) &&
                    are_plain(legend->boundary_names.items, legend->boundary_names.count);
    for (size_t region = 0; region < legend->region_sets.count; region++)
        is_sound &= legend->region_sets.items[region] <= region;
    for (size_t i = 0; i < legend->named.count; i++)
        is_sound &= legend->named.items[i].boundary < legend->boundary_names.count;
    return is_sound ? TRIGON_OK : entry_refuse(context);
}
