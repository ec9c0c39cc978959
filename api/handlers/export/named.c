#include "api/handlers/export/named.h"
#include "api/formats/json/writer.h"
#include "api/handlers/export/grouping.h"

#include <stdlib.h>

typedef struct segment_finder {
    trigon_context *context;
    const trigon_triangulation *mesh;
    index_grouping by_side, by_origin;
    named_segment_vector *found;
} segment_finder;

static void segment_finder_free(segment_finder *finder) {
    index_grouping_free(&finder->by_side);
    index_grouping_free(&finder->by_origin);
}

static trigon_status add_segment(segment_finder *finder, const named_side *side, uint32_t segment) {
    TRY(context_spend(finder->context, 16));
    return VECTOR_PUSH(finder->context, finder->found,
                       (named_segment){side->boundary, segment, side->region});
}

static trigon_status add_whole_side(segment_finder *finder, const named_side *side) {
    const index_grouping *by_side = &finder->by_side;
    const uint32_t *sides = finder->mesh->segment_sides;
    if (side->tag >= by_side->key_count)
        return TRIGON_OK;
    uint32_t low = by_side->starts[side->tag], end = by_side->starts[side->tag + 1];
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (sides[by_side->order[middle]] < side->side)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < end && sides[by_side->order[low]] == side->side; low++)
        TRY(add_segment(finder, side, by_side->order[low]));
    return TRIGON_OK;
}

/* The side's segment that leaves a vertex, or TRIGON_NONE. */
static uint32_t segment_after(const segment_finder *finder, const named_side *side, uint32_t vertex) {
    const index_grouping *by_origin = &finder->by_origin;
    if (vertex >= by_origin->key_count)
        return TRIGON_NONE;
    for (uint32_t at = by_origin->starts[vertex]; at < by_origin->starts[vertex + 1]; at++) {
        uint32_t segment = by_origin->order[at];
        if (finder->mesh->segment_tags[segment] == side->tag &&
            finder->mesh->segment_sides[segment] == side->side)
            return segment;
    }
    return TRIGON_NONE;
}

static trigon_status add_stretch(segment_finder *finder, const named_side *side) {
    uint32_t vertex = side->from;
    for (size_t left = finder->mesh->segment_count; vertex != side->to && left > 0; left--) {
        uint32_t segment = segment_after(finder, side, vertex);
        if (segment == TRIGON_NONE)
            break;
        TRY(add_segment(finder, side, segment));
        vertex = finder->mesh->segments[2 * (size_t)segment + 1];
    }
    return TRIGON_OK;
}

static int compare_named(const void *left, const void *right) {
    const named_segment *a = left, *b = right;
    if (a->boundary != b->boundary)
        return a->boundary < b->boundary ? -1 : 1;
    if (a->segment != b->segment)
        return a->segment < b->segment ? -1 : 1;
    return (a->region > b->region) - (a->region < b->region);
}

trigon_status named_segments_find(trigon_context *context, const trigon_triangulation *mesh,
                                  const mesh_legend *legend, named_segment_vector *found) {
    if (legend->named.count == 0)
        return TRIGON_OK;
    SCOPED_BY(segment_finder_free) segment_finder finder = {context, mesh, .found = found};
    SCOPED uint32_t *origins = NULL;
    TRY(ALLOCATE(context, &origins, mesh->segment_count));
    for (size_t segment = 0; segment < mesh->segment_count; segment++)
        origins[segment] = mesh->segments[2 * segment];
    TRY(index_grouping_build(context, origins, NULL, mesh->segment_count, &finder.by_origin));
    TRY(index_grouping_build(context, mesh->segment_tags, mesh->segment_sides, mesh->segment_count,
                             &finder.by_side));
    TRY(VECTOR_RESERVE(context, found, legend->named.count));
    for (const named_side *side = legend->named.items; side < legend->named.items + legend->named.count;
         side++)
        TRY(side->from == TRIGON_NONE ? add_whole_side(&finder, side) : add_stretch(&finder, side));
    qsort(found->items, found->count, sizeof *found->items, compare_named);
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (kept == 0 || found->items[i].boundary != found->items[kept - 1].boundary ||
            found->items[i].segment != found->items[kept - 1].segment)
            found->items[kept++] = found->items[i];
    found->count = kept;
    return TRIGON_OK;
}

trigon_status named_write_json(const trigon_triangulation *mesh, const mesh_legend *legend,
                               text_buffer *out) {
    if (legend->region_names.count == 0)
        return TRIGON_OK;
    SCOPED named_segment_vector named = {0};
    TRY(named_segments_find(out->context, mesh, legend, &named));
    json_begin_array(out, "region_names");
    for (size_t region = 0; region < legend->region_names.count; region++)
        json_write_word(out, NULL, legend->region_names.items[region].text);
    json_end_array(out);
    json_begin_object(out, "boundaries");
    for (size_t boundary = 0, at = 0; boundary < legend->boundary_names.count; boundary++) {
        json_begin_array(out, legend->boundary_names.items[boundary].text);
        for (; at < named.count && named.items[at].boundary == boundary; at++)
            json_write_integer(out, NULL, named.items[at].segment);
        json_end_array(out);
    }
    json_end_object(out);
    return out->status;
}
