/* What the readers of WKT and WKB share: the types of Simple Features, and where a geometry's parts go. */
#ifndef TRIGON_API_GEOMETRY_SINK_H
#define TRIGON_API_GEOMETRY_SINK_H

#include "api/base/error.h"
#include "api/formats/geometry/set.h"

typedef enum simple_part {
    PART_POINT,
    PART_LINE,
    PART_POLYGON,
    PART_GEOMETRY,
    PART_CURVE,
} simple_part;

typedef struct simple_type {
    const char *name;    /* in WKT */
    const char *geojson; /* the type that it is written as */
    uint32_t code;       /* in WKB */
    simple_part part;
    bool is_multiple;
} simple_type;

/* Ends with a row of zeros. */
extern const simple_type simple_types[];

/* Appends to `set`, or else writes GeoJSON to `json`. Reading that GeoJSON gives the same set. */
typedef struct geometry_sink {
    trigon_context *context;
    geometry_set *set;
    text_buffer *json;
    const char *format; /* its name, for messages */
    const char *origin; /* messages count characters from here */
    const char *blame;  /* the JSON string that holds the text; NULL if the text is the body itself */
} geometry_sink;

/* Records a problem at a character of the text, and evaluates to its status. */
#define SINK_REFUSE(sink, code, at, ...) (sink_record(sink, code, at, __VA_ARGS__), REFUSAL_STATUS(code))

__attribute__((format(printf, 4, 5))) void sink_record(const geometry_sink *sink, problem_code code,
                                                       const char *at, const char *format, ...);

/* Around each geometry. `depth` counts the collections that hold it. Refuses curves and deep nesting. */
trigon_status sink_begin(geometry_sink *sink, const simple_type *type, unsigned depth, const char *at);
void sink_end(geometry_sink *sink);

typedef enum sink_list {
    LIST_LINE,
    LIST_RING,
    LIST_POLYGON,
    LIST_PARTS,
} sink_list;

void sink_open(geometry_sink *sink);
trigon_status sink_close(geometry_sink *sink, sink_list list);

typedef struct sink_position {
    trigon_point point;
    double height; /* or NaN */
    const char *at;
} sink_position;

/* Adds to the open line or ring. */
trigon_status sink_vertex(geometry_sink *sink, sink_list list, sink_position position);
/* A point is empty if x and y are both NaN. */
trigon_status sink_point(geometry_sink *sink, sink_position position);

/* Each reads one geometry from the front of *text, and leaves the rest. */
trigon_status wkt_read(geometry_sink *sink, text_span *text);
trigon_status wkb_read(geometry_sink *sink, text_span *text);

#endif
