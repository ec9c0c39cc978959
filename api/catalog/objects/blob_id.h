/* The hash that names immutable contents, in the store and in the folder of segment files. */
#ifndef TRIGON_API_OBJECTS_BLOB_ID_H
#define TRIGON_API_OBJECTS_BLOB_ID_H

#include "api/base/text.h"

typedef struct blob_id {
    uint64_t low, high;
} blob_id;

typedef struct blob_name {
    char text[33];
} blob_name;

blob_id blob_id_of(text_span bytes);
blob_name blob_name_of(blob_id id);

static inline bool blob_id_equal(blob_id a, blob_id b) {
    return a.low == b.low && a.high == b.high;
}

#endif
