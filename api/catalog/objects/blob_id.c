#include "api/catalog/objects/blob_id.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

blob_id blob_id_of(text_span bytes) {
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (blob_id){hash.low64, hash.high64};
}

blob_name blob_name_of(blob_id id) {
    blob_name name;
    (void)snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64, id.high, id.low);
    return name;
}
