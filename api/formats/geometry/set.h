/* Geometry as flat arrays, whatever format it came in. Readers append, so thousands of small geometries
 * share a few allocations. */
#ifndef TRIGON_API_GEOMETRY_SET_H
#define TRIGON_API_GEOMETRY_SET_H

#include "api/base/text.h"
#include "core/base/context.h"
#include "trigon/geometry.h"

/* Chain k is points[starts[k]] up to points[starts[k + 1]]. */
typedef struct geometry_chains {
    VECTOR(trigon_point) points;
    VECTOR(double) heights; /* empty unless the set keeps them; NaN where a position has no z */
    index_vector starts;
} geometry_chains;

/* Where a region came from: JSON values in the body, or bare WKT or WKB. A missing or null one is absent. */
typedef struct geometry_feature {
    const char *at;
    text_span id, properties, geometry;
    text_span radius, radius_m;
    size_t declarations; /* of a coordinate system, within it */
} geometry_feature;

/* Which GeoJSON type says all that there is to say of a region's geometry. The store holds these numbers. */
typedef enum geometry_form {
    FORM_NONE,
    FORM_POLYGON,
    FORM_MULTIPOLYGON,
    FORM_OTHER,
} geometry_form;

struct geometry_set;

/* Takes a set that holds one region. */
typedef trigon_status (*region_consumer)(trigon_context *context, const struct geometry_set *set, void *data);

/* One region for each Feature, or for each geometry outside a Feature. Starts as zeros. Once a reader has
 * run, each array of starts has one more item than there are things. */
typedef struct geometry_set {
    bool keeps_heights;
    region_consumer consume; /* if set, it gets each region as that ends, and the set is then emptied */
    void *consumer_data;
    char *crs; /* the coordinate system that the source declares, in any form that PROJ reads; or NULL */
    char *other_crs;          /* the first that is declared in other words; or NULL */
    size_t declarations;      /* how often any was declared */
    geometry_form form;       /* of all that was read since the set was empty */
    bool is_point;            /* all of that is one Point */
    bool has_unclear_numbers; /* a property is text only because its decimal mark is in doubt */
    geometry_chains rings;
    index_vector polygon_starts, region_starts; /* as in trigon_regions */
    geometry_chains paths;                      /* lines, and points as paths of one vertex */
    index_vector region_paths;                  /* where each region's paths start */
    VECTOR(geometry_feature) features;
    VECTOR(char *) texts; /* that the features point into, where that is not the body */
} geometry_set;

void geometry_set_free(geometry_set *set);
/* Empties the set, and keeps its memory and any declared system. */
void geometry_set_clear(geometry_set *set);
void geometry_set_forget_crs(geometry_set *set);
/* The polygons of every region, borrowed. */
trigon_regions geometry_set_regions(const geometry_set *set);
/* The box of the polygons from `first` up to `end`. */
trigon_box geometry_set_box(const geometry_set *set, size_t first, size_t end);

/* The box of all rings and paths. */
trigon_box geometry_set_extent(const geometry_set *set);

/* For readers: call `begin` first, and end each chain, polygon and region after its contents. */
trigon_status geometry_set_begin(trigon_context *context, geometry_set *set);

/* For readers: call this before the regions, if the format allows. */
trigon_status geometry_set_declare_crs(trigon_context *context, geometry_set *set, text_span crs);

/* For readers: pads a text as a body is, and moves it into the set, which has it until it is emptied. */
trigon_status geometry_set_keep(geometry_set *set, text_buffer *text, text_span *kept);

/* For readers: call this at the start of each geometry, with its type as GeoJSON spells it. */
void geometry_set_note_type(geometry_set *set, const char *type);

static inline trigon_status geometry_add_vertex(trigon_context *context, const geometry_set *set,
                                                geometry_chains *chains, trigon_point point, double height) {
    if (set->keeps_heights)
        TRY(VECTOR_PUSH(context, &chains->heights, height));
    return VECTOR_PUSH(context, &chains->points, point);
}

trigon_status geometry_end_chain(trigon_context *context, geometry_chains *chains);
trigon_status geometry_end_polygon(trigon_context *context, geometry_set *set);
trigon_status geometry_end_region(trigon_context *context, geometry_set *set,
                                  const geometry_feature *feature);

#endif
