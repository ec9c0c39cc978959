#include "server/import/layers.h"
#include "server/import/output.h"

#include <cpl_string.h>

/* A problem's detail has 200 bytes, and the names come last. */
#define NAMES_BYTES 130

typedef struct {
    source_layer *items;
    size_t count;
} layer_list;

static void add_layer(layer_list *list, source_layer layer) {
    list->items = CPLRealloc(list->items, (list->count + 1) * sizeof layer);
    list->items[list->count++] = layer;
}

static const char *list_names(layer_list list) {
    static char names[NAMES_BYTES + sizeof " and 18446744073709551615 more"];
    size_t used = 0, listed = 0;
    for (; listed < list.count && used + strlen(list.items[listed].name) + 2 <= NAMES_BYTES; listed++)
        used += (size_t)sprintf(names + used, "%s%s", listed ? ", " : "", list.items[listed].name);
    if (listed < list.count)
        (void)sprintf(names + used, " and %zu more", list.count - listed);
    return names;
}

/* Data sets in different folders may have layers of one name. Each is then called by its path. */
static void tell_apart(layer_list list) {
    char **names = NULL;
    for (size_t index = 0; index < list.count; index++)
        names = CSLAddString(names, list.items[index].name);
    for (size_t index = 0; index < list.count; index++) {
        source_layer *layer = &list.items[index];
        int first = CSLFindStringCaseSensitive(names, layer->name);
        const char *member = layer->source->member;
        if (member && CSLFindStringCaseSensitive(names + first + 1, layer->name) >= 0)
            layer->name = layer->source->format == IMPORT_SHAPEFILE
                              ? member
                              : CPLStrdup(CPLSPrintf("%s/%s", member, layer->name));
    }
    CSLDestroy(names);
}

static void add_drawing_layers(layer_list *list, import_source *source) {
    OGRLayerH entities = GDALDatasetGetLayer(source->opened, 0);
    char **names = NULL;
    for (OGRFeatureH entity; (entity = OGR_L_GetNextFeature(entities)); OGR_F_Destroy(entity)) {
        const char *name = OGR_F_GetFieldAsString(entity, OGR_F_GetFieldIndex(entity, "Layer"));
        if (CSLFindStringCaseSensitive(names, name) < 0)
            names = CSLAddString(names, name);
    }
    OGR_L_ResetReading(entities);
    source_check(source, -1);
    for (char **name = names; name && *name; name++)
        add_layer(list, (source_layer){source, entities, *name, *name});
}

/* A Shapefile is not opened yet, so that a broken one does not keep its neighbours from being read. */
static layer_list list_layers(source_list sources, bool is_named) {
    layer_list list = {0};
    for (import_source *source = sources.items; source < sources.items + sources.count; source++) {
        if (source->format == IMPORT_SHAPEFILE) {
            add_layer(&list, (source_layer){source, .name = CPLStrdup(CPLGetBasename(source->path))});
            continue;
        }
        source_open(source);
        if (source->format == IMPORT_DXF && is_named)
            add_drawing_layers(&list, source);
        for (int index = 0; index < GDALDatasetGetLayerCount(source->opened); index++) {
            OGRLayerH layer = GDALDatasetGetLayer(source->opened, index);
            if (OGR_L_GetGeomType(layer) != wkbNone)
                add_layer(&list, (source_layer){source, layer, .name = OGR_L_GetName(layer)});
        }
        source_check(source, -1);
    }
    tell_apart(list);
    return list;
}

static source_layer open_layer(source_layer layer) {
    source_open(layer.source);
    if (!layer.layer)
        layer.layer = GDALDatasetGetLayer(layer.source->opened, 0);
    return layer;
}

/* Whether some feature has a geometry of at least this dimension. */
static bool has_dimension(source_layer layer, int dimension) {
    OGRwkbGeometryType type = OGR_GT_GetLinear(OGR_GT_Flatten(OGR_L_GetGeomType(layer.layer)));
    if (dimension == 2 &&
        (type == wkbPoint || type == wkbMultiPoint || type == wkbLineString || type == wkbMultiLineString))
        return false;
    bool found = false;
    for (OGRFeatureH feature; !found && (feature = OGR_L_GetNextFeature(layer.layer));
         OGR_F_Destroy(feature)) {
        OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
        found = geometry && OGR_G_GetDimension(geometry) >= dimension;
    }
    source_check(layer.source, -1);
    OGR_L_ResetReading(layer.layer);
    return found;
}

static layer_list keep_dimension(layer_list list, int dimension) {
    layer_list kept = {0};
    for (size_t index = 0; index < list.count; index++) {
        source_layer layer = open_layer(list.items[index]);
        if (has_dimension(layer, dimension))
            add_layer(&kept, layer);
    }
    return kept;
}

static source_layer find_layer(layer_list list, const char *wanted) {
    layer_list exact = {0}, alike = {0};
    for (size_t index = 0; index < list.count; index++)
        if (EQUAL(list.items[index].name, wanted))
            add_layer(strcmp(list.items[index].name, wanted) == 0 ? &exact : &alike, list.items[index]);
    layer_list found = exact.count ? exact : alike;
    if (found.count != 1)
        output_fail(FAILURE_UNUSABLE, "the file has %s `%.24s`; it has %s",
                    found.count ? "several layers named" : "no layer", wanted, list_names(list));
    return open_layer(*found.items);
}

source_layer layers_choose(source_list sources, const char *wanted) {
    layer_list list = list_layers(sources, wanted);
    if (list.count == 0)
        output_fail(FAILURE_UNUSABLE,
                    "the file has no layer with geometry; links to other files are not followed");
    if (wanted)
        return find_layer(list, wanted);
    if (list.count == 1)
        return open_layer(*list.items);
    layer_list likely = keep_dimension(list, 2);
    if (likely.count == 0)
        likely = keep_dimension(list, 0);
    if (likely.count != 1)
        output_fail(FAILURE_UNUSABLE, "choose a layer with `source_layer`: %s",
                    list_names(likely.count ? likely : list));
    return *likely.items;
}
