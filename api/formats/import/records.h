/* Reading what trigon-import writes. A hostile file may have taken the program over, so none of it is
 * trusted. */
#ifndef TRIGON_API_IMPORT_RECORDS_H
#define TRIGON_API_IMPORT_RECORDS_H

#include "api/formats/geometry/set.h"
#include "api/formats/import/protocol.h"

/* Starts as zeros, apart from the set, which has begun. */
typedef struct record_reader {
    geometry_set *set;
    text_buffer pending; /* less than one record */
    size_t feature_count;
    bool has_ended;
    bool warnings[WARNING_COUNT];
} record_reader;

/* `data` is a record_reader. Appends to its set the features that this piece completes. Errors name the
 * feature, and no place. */
trigon_status records_take(trigon_context *context, void *data, text_span piece);
/* Fails unless the last record has come. */
trigon_status records_finish(trigon_context *context, const record_reader *reader);
void records_free(record_reader *reader);

#endif
