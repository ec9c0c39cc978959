/* A track's `state`: all that its next request needs, as text that the client keeps. */
#ifndef TRIGON_API_TRACK_STATE_H
#define TRIGON_API_TRACK_STATE_H

#include "api/catalog/layers/layer.h"
#include "trigon/track.h"

/* A visit that names its region by key and id, as no handle would outlast an edit. */
typedef struct named_visit {
    trigon_visit visit;
    uint64_t key;
    text_span id; /* JSON */
} named_visit;

/* Reads and writes the states of one layer on one thread. */
typedef struct state_codec {
    const region_layer *layer;
    uint32_t name_hash, crs_hash;
    text_buffer bytes, id;
    VECTOR(named_visit) named;
    VECTOR(trigon_visit) visits;
    VECTOR(text_span) deleted; /* the ids of the last state's regions that the layer no longer has */
} state_codec;

state_codec state_codec_open(trigon_context *context, const region_layer *layer);
void state_codec_close(state_codec *codec);

/* Reads untrusted text. The state's visits, whose regions are handles, and `deleted` last until the codec's
 * next use. */
trigon_status state_read(state_codec *codec, text_span text, trigon_track_state *state, bool *has_timestamps);
/* Appends text that needs no escapes in JSON or in a URL. */
trigon_status state_write(state_codec *codec, const trigon_track_state *state, bool has_timestamps,
                          text_buffer *out);

#endif
