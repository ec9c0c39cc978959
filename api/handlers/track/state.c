/* A state is the base64url, without padding, of these little-endian fields. Clients keep states across
 * releases, so a change takes a new version, and every older one stays readable.
 *
 *   u8 version, u8 flags, u32 XXH32 of the layer's name, u32 XXH32 of its projection's, f64 x, y and time
 *   for each visit, by key: u64 key, f64 time of entry, u8 has dwelt, u32 size, and the id's JSON
 *   u32 XXH32 of all before it
 *
 * The last finds damage. It is no signature, so every field is checked too. */
#include "api/handlers/track/state.h"
#include "api/catalog/layers/ids.h"
#include "api/formats/json/scanner.h"
#include "core/exact/coordinates.h"

#include <stdlib.h>
#include <xxhash.h>

#define STATE_VERSION 1
#define ID_PADDING 64

enum {
    HAS_FIX = 1,
    HAS_TIMESTAMPS = 2
};

typedef struct __attribute__((packed)) {
    uint8_t version, flags;
    uint32_t name_hash, crs_hash;
    double x, y, time;
} state_head;

typedef struct __attribute__((packed)) {
    uint64_t key;
    double entered;
    uint8_t has_dwelt;
    uint32_t id_size;
} visit_head;

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static uint32_t hash_of(text_span text) {
    return XXH32(text.data, text.size, 0);
}

state_codec state_codec_open(trigon_context *context, const region_layer *layer) {
    const char *projection = crs_kind_of(layer->crs) == CRS_PROJECTED ? layer->crs->name : "";
    return (state_codec){layer->whole ? layer->whole : layer, hash_of(text_of(layer->item.name)),
                         hash_of(text_of(projection)), .bytes.context = context, .id.context = context};
}

void state_codec_close(state_codec *codec) {
    trigon_memory_free(codec->bytes.data);
    trigon_memory_free(codec->id.data);
    VECTOR_FREE(&codec->named);
    VECTOR_FREE(&codec->visits);
    VECTOR_FREE(&codec->deleted);
}

static trigon_status refuse(const state_codec *codec, const char *fault) {
    return REFUSE(codec->bytes.context, PROBLEM_BAD_STATE, NULL,
                  "its `state` %s; leave it out to start afresh", fault);
}

static trigon_status refuse_damage(const state_codec *codec) {
    return refuse(codec, "is damaged");
}

static trigon_status decode(state_codec *codec, text_span text) {
    codec->bytes.size = 0;
    char *out = text_reserve(&codec->bytes, text.size + 1);
    TRY(codec->bytes.status);
    uint32_t bits = 0, count = 0;
    for (size_t index = 0; index < text.size; index++) {
        const char *digit = memchr(digits, text.data[index], sizeof digits - 1);
        if (!digit)
            return refuse_damage(codec);
        bits = bits << 6 | (uint32_t)(digit - digits);
        if ((count += 6) >= 8) {
            count -= 8;
            out[codec->bytes.size++] = (char)(bits >> count);
            bits &= (1U << count) - 1;
        }
    }
    return bits == 0 && count < 6 ? context_spend(codec->bytes.context, text.size) : refuse_damage(codec);
}

static void encode(text_span bytes, text_buffer *text) {
    char *out = text_reserve(text, bytes.size / 3 * 4 + 4);
    if (!out)
        return;
    uint32_t bits = 0, count = 0;
    for (size_t index = 0; index < bytes.size; index++) {
        bits = (bits & 0xFF) << 8 | (unsigned char)bytes.data[index];
        for (count += 8; count >= 6; count -= 6)
            *out++ = digits[bits >> (count - 6) & 63];
    }
    if (count > 0)
        *out++ = digits[bits << (6 - count) & 63];
    text->size = (size_t)(out - text->data);
}

static text_span id_of(const region_layer *layer, uint32_t handle) {
    region_place place = layer_place(layer, handle);
    return contents_id(place.contents, place.region);
}

/* The id may be echoed in the reply, so it must be one JSON string or number. */
static trigon_status read_name(state_codec *codec, text_span id, json_word *name) {
    codec->id.size = 0;
    text_add_span(&codec->id, id);
    TRY(text_seal(&codec->id, ID_PADDING));
    json_scanner scanner = json_scan(codec->id.context, codec->id.data);
    text_span value;
    if (id.size == 0 || !strchr("\"-0123456789", *id.data) || json_skip(&scanner, &value) != TRIGON_OK ||
        value.size != id.size)
        return refuse_damage(codec);
    trigon_status status = id_read_name(codec->id.context, value, name);
    return status >= REFUSAL_FIRST_STATUS ? refuse_damage(codec) : status;
}

/* The key tells apart regions that share an id. The id finds a region that a new upload has given another
 * key. */
static trigon_status find_region(state_codec *codec, named_visit *named) {
    uint32_t *handle = &named->visit.region;
    *handle = layer_find_key(codec->layer, named->key);
    TRY(context_spend(codec->id.context, 4 * codec->layer->segment_count));
    if (*handle != TRIGON_NONE && text_equal(id_of(codec->layer, *handle), named->id))
        return TRIGON_OK;
    json_word name;
    TRY(read_name(codec, named->id, &name));
    trigon_status status = ids_find(codec->id.context, codec->layer, name.text, handle);
    if (status != REFUSAL_STATUS(PROBLEM_CONFLICT))
        return status;
    *handle = TRIGON_NONE;
    return TRIGON_OK;
}

static int compare_keys(const void *left, const void *right) {
    const named_visit *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static int compare_regions(const void *left, const void *right) {
    const named_visit *a = left, *b = right;
    if (a->visit.region != b->visit.region)
        return a->visit.region < b->visit.region ? -1 : 1;
    return compare_keys(left, right);
}

static trigon_status read_visits(state_codec *codec, const char *at, const char *end, double time) {
    trigon_context *context = codec->bytes.context;
    codec->named.count = codec->visits.count = codec->deleted.count = 0;
    for (visit_head head; at < end; at += head.id_size) {
        if ((size_t)(end - at) < sizeof head)
            return refuse_damage(codec);
        memcpy(&head, at, sizeof head);
        at += sizeof head;
        if (head.id_size > (size_t)(end - at) || head.has_dwelt > 1 || head.key >= KEY_LIMIT ||
            !(head.entered <= time && head.entered >= -TRIGON_MAX_MAGNITUDE) ||
            (codec->named.count > 0 && head.key <= codec->named.items[codec->named.count - 1].key))
            return refuse_damage(codec);
        named_visit named = {{0, head.has_dwelt, head.entered}, head.key, {at, head.id_size}};
        TRY(find_region(codec, &named));
        TRY(VECTOR_PUSH(context, &codec->named, named));
    }
    if (codec->named.count > 1)
        qsort(codec->named.items, codec->named.count, sizeof *codec->named.items, compare_regions);
    for (size_t index = 0; index < codec->named.count; index++) {
        const named_visit *named = &codec->named.items[index];
        if (named->visit.region == TRIGON_NONE ||
            (index > 0 && named->visit.region == named[-1].visit.region))
            TRY(VECTOR_PUSH(context, &codec->deleted, named->id));
        else
            TRY(VECTOR_PUSH(context, &codec->visits, named->visit));
    }
    return TRIGON_OK;
}

trigon_status state_read(state_codec *codec, text_span text, trigon_track_state *state,
                         bool *has_timestamps) {
    TRY(decode(codec, text));
    state_head head;
    uint32_t checksum;
    if (codec->bytes.size < sizeof head.version + sizeof checksum)
        return refuse_damage(codec);
    text_span bytes = {codec->bytes.data, codec->bytes.size - sizeof checksum};
    memcpy(&checksum, bytes.data + bytes.size, sizeof checksum);
    if (checksum != hash_of(bytes))
        return refuse_damage(codec);
    if (*bytes.data != STATE_VERSION)
        return refuse(codec, "is from a later release");
    if (bytes.size < sizeof head)
        return refuse_damage(codec);
    memcpy(&head, bytes.data, sizeof head);
    if (head.name_hash != codec->name_hash)
        return refuse(codec, "is from another layer");
    if (head.crs_hash != codec->crs_hash)
        return refuse(codec, "is from when the layer had another coordinate system");
    trigon_fix fix = {{head.x, head.y}, head.time};
    if (head.flags > (HAS_FIX | HAS_TIMESTAMPS) || !point_in_range(fix.at) ||
        !(fabs(fix.time) <= TRIGON_MAX_MAGNITUDE) || (!(head.flags & HAS_FIX) && bytes.size > sizeof head))
        return refuse_damage(codec);
    if (codec->layer->wraps && fabs(fix.at.x) > 180)
        fix.at.x = remainder(fix.at.x, 360);
    TRY(read_visits(codec, bytes.data + sizeof head, bytes.data + bytes.size, fix.time));
    *state = (trigon_track_state){head.flags & HAS_FIX, fix, codec->visits.items, codec->visits.count};
    *has_timestamps = head.flags & HAS_TIMESTAMPS;
    return TRIGON_OK;
}

trigon_status state_write(state_codec *codec, const trigon_track_state *state, bool has_timestamps,
                          text_buffer *out) {
    text_buffer *bytes = &codec->bytes;
    TRY(VECTOR_RESIZE(bytes->context, &codec->named, state->visit_count));
    for (size_t index = 0; index < state->visit_count; index++) {
        trigon_visit visit = state->visits[index];
        codec->named.items[index] =
            (named_visit){visit, layer_key(codec->layer, visit.region), id_of(codec->layer, visit.region)};
    }
    qsort(codec->named.items, codec->named.count, sizeof *codec->named.items, compare_keys);
    state_head head = {
        STATE_VERSION,    (uint8_t)(state->has_fix * HAS_FIX | has_timestamps * HAS_TIMESTAMPS),
        codec->name_hash, codec->crs_hash,
        state->fix.at.x,  state->fix.at.y,
        state->fix.time};
    bytes->size = 0;
    text_add_span(bytes, (text_span){(const char *)&head, sizeof head});
    for (size_t index = 0; index < codec->named.count; index++) {
        const named_visit *named = &codec->named.items[index];
        visit_head visit = {named->key, named->visit.entered, named->visit.has_dwelt,
                            (uint32_t)named->id.size};
        text_add_span(bytes, (text_span){(const char *)&visit, sizeof visit});
        text_add_span(bytes, named->id);
    }
    TRY(bytes->status);
    uint32_t checksum = hash_of((text_span){bytes->data, bytes->size});
    text_add_span(bytes, (text_span){(const char *)&checksum, sizeof checksum});
    TRY(bytes->status);
    encode((text_span){bytes->data, bytes->size}, out);
    return out->status;
}
