/* The forms in which convex pieces are sent. */
#ifndef TRIGON_API_DECOMPOSE_FORMATS_H
#define TRIGON_API_DECOMPOSE_FORMATS_H

#include "api/formats/geometry/set.h"
#include "api/formats/geometry/warnings.h"
#include "api/handlers/export/svg.h"
#include "api/handlers/request/call.h"
#include "trigon/decompose.h"

typedef struct decomposition {
    geometry_set set;
    trigon_decomposition cut;
    bool has_min_width;
    warning_list warnings;
} decomposition;

/* The word for `format`, the media type and the writer. The first is the default. */
#define PIECE_FORMATS(X)                                                                                     \
    X("json", MEDIA_JSON, pieces_write_json)                                                                 \
    X("geojson", MEDIA_GEOJSON, pieces_write_geojson)                                                        \
    X("svg", MEDIA_SVG, pieces_write_svg)

/* Each writes a whole body, and leaves the last of it in `reply`. */
trigon_status pieces_write_json(api_call *call, const decomposition *result, text_buffer *reply);
trigon_status pieces_write_geojson(api_call *call, const decomposition *result, text_buffer *reply);
trigon_status pieces_write_svg(api_call *call, const decomposition *result, text_buffer *reply);

#endif
