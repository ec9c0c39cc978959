#include "api/handlers/decompose/formats.h"
#include "api/formats/geometry/geojson.h"
#include "api/formats/geometry/position.h"
#include "api/formats/json/indexes.h"
#include "api/formats/json/values.h"
#include "api/handlers/request/array_writer.h"

#include <stdio.h>

static void write_vertices(const trigon_pieces *pieces, size_t piece, text_buffer *out) {
    for (size_t vertex = pieces->starts[piece]; vertex < pieces->starts[piece + 1]; vertex++)
        position_write(out, NULL, pieces->points[vertex]);
}

static trigon_status write_piece(const void *pieces, size_t piece, text_buffer *out) {
    json_begin_array(out, NULL);
    write_vertices(pieces, piece, out);
    json_end_array(out);
    return TRIGON_OK;
}

static trigon_status write_point(const void *points, size_t item, text_buffer *out) {
    position_write(out, NULL, ((const trigon_point *)points)[item]);
    return TRIGON_OK;
}

static trigon_status write_neighbors(const void *data, size_t piece, text_buffer *out) {
    const trigon_decomposition *cut = data;
    json_begin_array(out, NULL);
    for (size_t edge = cut->pieces.starts[piece]; edge < cut->pieces.starts[piece + 1]; edge++)
        if (cut->neighbors[edge] == TRIGON_NONE)
            json_write_null(out, NULL);
        else
            json_write_integer(out, NULL, cut->neighbors[edge]);
    json_end_array(out);
    return TRIGON_OK;
}

/* The members that end a reply in either format. */
static trigon_status write_findings(api_call *call, const decomposition *result, text_buffer *reply) {
    const trigon_pieces *pieces = &result->cut.pieces;
    if (result->cut.neighbors)
        TRY(array_write(call, reply, "neighbors", pieces->count, write_neighbors, &result->cut));
    json_write_boolean(reply, "convex", pieces->convex);
    TRY(array_write(call, reply, "reflex_vertices", pieces->reflex_count, write_point,
                    pieces->reflex_vertices));
    warning_list_write(&result->warnings, reply);
    json_end_document(reply);
    return reply->status;
}

trigon_status pieces_write_json(api_call *call, const decomposition *result, text_buffer *reply) {
    const trigon_pieces *pieces = &result->cut.pieces;
    json_begin_document(reply);
    TRY(array_write(call, reply, "pieces", pieces->count, write_piece, pieces));
    TRY(array_write(call, reply, "regions", pieces->count, indexes_write_one, pieces->regions));
    if (result->has_min_width) {
        const trigon_pieces *slivers = &result->cut.slivers;
        TRY(array_write(call, reply, "slivers", slivers->count, write_piece, slivers));
        TRY(array_write(call, reply, "sliver_regions", slivers->count, indexes_write_one, slivers->regions));
    }
    return write_findings(call, result, reply);
}

/* Region r's pieces all have the properties from text[starts[r]] up to text[starts[r + 1]]. */
typedef struct {
    const trigon_pieces *pieces;
    const char *text;
    const size_t *starts;
} feature_source;

/* Adds a member to an open object, unless the Feature has a property of that name. */
static trigon_status add_property(text_buffer *out, const geometry_feature *feature, const char *name,
                                  text_span value) {
    text_span own;
    TRY(json_get_member(out->context, feature->properties, name, &own));
    TRY(out->status);
    if (own.data || !value.data)
        return TRIGON_OK;
    json_write_name(out, name);
    json_add_compact(out, value);
    return out->status;
}

static trigon_status write_properties(const geometry_feature *feature, size_t region, text_buffer *out) {
    text_span unclosed = feature->properties.data ? feature->properties : text_of("{}");
    unclosed.size--;
    json_add_compact(out, unclosed);
    char index[24];
    (void)snprintf(index, sizeof index, "%zu", region);
    TRY(add_property(out, feature, "region", text_of(index)));
    TRY(add_property(out, feature, "region_id", feature->id));
    json_end_object(out);
    TRY(out->status);
    return context_spend(out->context, 1 + unclosed.size / 16);
}

static trigon_status write_feature(const void *data, size_t piece, text_buffer *out) {
    const feature_source *source = data;
    const size_t *starts = source->starts + source->pieces->regions[piece];
    geojson_begin(out, NULL, "Feature");
    json_write_raw(out, "properties", text_between(source->text + starts[0], source->text + starts[1]));
    geojson_begin_ring(out);
    write_vertices(source->pieces, piece, out);
    position_write(out, NULL, source->pieces->points[source->pieces->starts[piece]]);
    geojson_end_ring(out);
    json_end_object(out);
    return TRIGON_OK;
}

static size_t repeated_bytes(const trigon_pieces *pieces, const size_t *starts) {
    size_t bytes = 0;
    for (size_t piece = 0; piece < pieces->count; piece++)
        bytes += starts[pieces->regions[piece] + 1] - starts[pieces->regions[piece]];
    return bytes;
}

trigon_status pieces_write_geojson(api_call *call, const decomposition *result, text_buffer *reply) {
    const trigon_pieces *pieces = &result->cut.pieces, *slivers = &result->cut.slivers;
    SCOPED text_buffer properties = {.context = call->context};
    SCOPED size_t *starts = NULL;
    TRY(ALLOCATE_ZEROED(call->context, &starts, result->set.features.count + 1));
    for (size_t region = 0; region < result->set.features.count; region++) {
        TRY(write_properties(&result->set.features.items[region], region, &properties));
        starts[region + 1] = properties.size;
    }
    /* Repeated properties let a small request ask for a huge reply, which is refused before it is made. */
    if (repeated_bytes(pieces, starts) + repeated_bytes(slivers, starts) > LIMIT_REPLY_BYTES)
        return reply_refuse_size(call->context);
    geojson_begin(reply, NULL, "FeatureCollection");
    TRY(array_write(call, reply, "features", pieces->count, write_feature,
                    &(feature_source){pieces, properties.data, starts}));
    if (result->has_min_width)
        TRY(array_write(call, reply, "slivers", slivers->count, write_feature,
                        &(feature_source){slivers, properties.data, starts}));
    return write_findings(call, result, reply);
}
