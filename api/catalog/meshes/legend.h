/* What a mesh's tags stand for, beyond their numbers: the names of regions and sides, and which sides are
 * arcs. Edits leave it as it is. */
#ifndef TRIGON_API_MESHES_LEGEND_H
#define TRIGON_API_MESHES_LEGEND_H

#include "api/base/text.h"
#include "api/limits.h"
#include "trigon/geometry.h"

/* Letters, digits and underscores, so it needs no escapes in any format. Padded with zeros. */
typedef struct set_name {
    char text[LIMIT_SET_NAME + 1];
} set_name;

/* The segments with a tag and a side are in a named boundary: all of them if `from` is TRIGON_NONE, and
 * otherwise those from that vertex on to another. */
typedef struct named_side {
    uint32_t tag, side, from, to;
    uint32_t boundary; /* an index into boundary_names */
    uint32_t region;   /* that named it */
} named_side;

typedef struct curved_side {
    uint32_t tag, side;
    trigon_point centre;
    double radius;
} curved_side;

/* Starts as zeros. */
typedef struct mesh_legend {
    VECTOR(set_name) region_names; /* one for each of a request's `regions`; else none */
    index_vector region_sets;      /* for each of those, the first that has its name */
    VECTOR(set_name) boundary_names;
    VECTOR(named_side) named;
    VECTOR(curved_side) curved; /* in order of tag and side */
} mesh_legend;

void mesh_legend_free(mesh_legend *legend);

/* Leaves zeros behind. */
static inline mesh_legend mesh_legend_take(mesh_legend *legend) {
    mesh_legend taken = *legend;
    *legend = (mesh_legend){0};
    return taken;
}

size_t mesh_legend_bytes(const mesh_legend *legend);

static inline bool mesh_legend_is_empty(const mesh_legend *legend) {
    return legend->region_names.count == 0 && legend->curved.count == 0;
}

/* Whether a text is a letter, then letters, digits and underscores, and fits a set_name. */
bool set_name_is_plain(text_span text);

/* Appends the legend as it is stored, which is nothing if it is empty. */
void mesh_legend_encode(const mesh_legend *legend, text_buffer *out);
/* Takes one that is not empty off the front of a payload, and checks it. */
trigon_status mesh_legend_decode(trigon_context *context, text_span *payload, mesh_legend *legend);

#endif
