/* Reading what trigon-import writes. A hostile file may have taken the program over, so none of it is
 * trusted. */
#ifndef TRIGON_API_IMPORT_RECORDS_H
#define TRIGON_API_IMPORT_RECORDS_H

#include "api/formats/geometry/set.h"
#include "api/formats/import/protocol.h"

/* Starts as zeros, apart from the set, which has begun. */
typedef struct import_reader {
    geometry_set *set;
    text_buffer pending; /* less than one record */
    size_t feature_count;
    bool has_ended;
    bool warnings[WARNING_COUNT];
} import_reader;

/* `data` is a import_reader. Appends to its set the features that this piece completes. Errors name the
 * feature, and no place. */
trigon_status import_reader_take(trigon_context *context, void *data, text_span piece);
/* Fails unless the last record has come. */
trigon_status import_reader_finish(trigon_context *context, const import_reader *reader);
void import_reader_free(import_reader *reader);

#endif
