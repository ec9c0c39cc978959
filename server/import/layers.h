/* Choosing among the layers of an upload. */
#ifndef TRIGON_SERVER_IMPORT_LAYERS_H
#define TRIGON_SERVER_IMPORT_LAYERS_H

#include "server/import/source.h"

typedef struct source_layer {
    import_source *source;
    OGRLayerH layer;
    const char *name;
    const char *drawing_layer; /* GDAL makes one layer of a DXF. If set, only this layer's entities count. */
} source_layer;

/* The layer that is `wanted`; or with NULL the only one, or else the only one that has polygons. */
source_layer layers_choose(source_list sources, const char *wanted);

#endif
