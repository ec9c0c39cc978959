/* Intersect's reply, as JSON, CSV or GeoJSON. */
#ifndef TRIGON_API_INTERSECT_REPLY_H
#define TRIGON_API_INTERSECT_REPLY_H

#include "api/handlers/intersect/source.h"
#include "api/handlers/points/csv_columns.h"
#include "trigon/intersect.h"

typedef enum pairs_format {
    PAIRS_JSON,
    PAIRS_CSV,
    PAIRS_GEOJSON
} pairs_format;

/* The caller sets the members before `columns`, and leaves the rest as zeros. */
typedef struct pairs_reply {
    api_call *call;
    const feature_source *source;
    pairs_format format;
    bool clips, keeps_formulas;
    const char *prefix; /* of the CSV's columns for the region; or NULL */
    answer_form form;
    column_set columns;
    bool has_pairs;
    _Atomic size_t bytes;
    atomic_bool lacks_property; /* some pair's feature has no `id_property` */
} pairs_reply;

void pairs_reply_free(pairs_reply *reply);
/* Sends what comes before the pairs. */
trigon_status pairs_reply_begin(pairs_reply *reply);
/* Writes the pairs of features that are numbered from `first`, and whose regions are handles. Threads may
 * call it at once. */
trigon_status pairs_reply_write(pairs_reply *reply, size_t first, const trigon_overlaps *overlaps,
                                text_buffer *out);
/* Sends what that wrote. */
trigon_status pairs_reply_send(pairs_reply *reply, text_buffer *written);
trigon_status pairs_reply_finish(pairs_reply *reply, warning_list *warnings);

#endif
