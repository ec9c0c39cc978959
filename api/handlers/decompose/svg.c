/* Convex pieces as SVG: a colour for each piece, in groups that are titled with their Features' ids. */
#include "api/formats/json/strings.h"
#include "api/handlers/decompose/formats.h"

#include <stdio.h>

#define TITLE_BYTES 1024

/* An id that is not a string, or is too long for the buffer, is shown as its JSON. */
static trigon_status begin_region(svg_drawing *drawing, const decomposition *result, size_t region) {
    char decoded[TITLE_BYTES];
    text_span title = result->set.features.items[region].id;
    if (title.data && *title.data == '"')
        TRY(json_decode_string(drawing->out->call->context, title, decoded, sizeof decoded, &title));
    svg_begin_region(drawing, region, title);
    return drawing->out->text->status;
}

static void include_pieces(svg_drawing *drawing, const trigon_pieces *pieces) {
    for (size_t point = 0; point < pieces->starts[pieces->count]; point++)
        svg_include(drawing, pieces->points[point]);
}

/* A sliver has too little area to show a colour, so its edges are drawn as heavy lines. */
static void draw_sliver(svg_drawing *drawing, const trigon_pieces *slivers, size_t sliver) {
    size_t start = slivers->starts[sliver], end = slivers->starts[sliver + 1];
    for (size_t from = end - 1, to = start; to < end; from = to++)
        svg_add_line(drawing, slivers->points[from], slivers->points[to]);
}

static uint32_t region_of(const trigon_pieces *pieces, size_t piece) {
    return piece < pieces->count ? pieces->regions[piece] : TRIGON_NONE;
}

trigon_status pieces_write_svg(api_call *call, const decomposition *result, text_buffer *reply) {
    const trigon_pieces *pieces = &result->cut.pieces, *slivers = &result->cut.slivers;
    svg_drawing drawing = {.out = &(chunked_writer){.call = call, .text = reply}};
    include_pieces(&drawing, pieces);
    include_pieces(&drawing, slivers);
    char set_aside[40] = "", description[120];
    if (result->has_min_width)
        (void)snprintf(set_aside, sizeof set_aside, " Slivers: %zu.", slivers->count);
    (void)snprintf(description, sizeof description, "Convex pieces: %zu.%s Warnings: %zu.", pieces->count,
                   set_aside, result->warnings.count);
    svg_begin(&drawing, description, pieces->count + slivers->count);
    for (size_t region = 0, piece = 0, sliver = 0; region < result->set.features.count; region++) {
        if (region_of(pieces, piece) != region && region_of(slivers, sliver) != region)
            continue;
        TRY(begin_region(&drawing, result, region));
        for (; region_of(pieces, piece) == region; piece++)
            svg_add_polygon(&drawing, pieces->points + pieces->starts[piece],
                            pieces->starts[piece + 1] - pieces->starts[piece], piece);
        for (; region_of(slivers, sliver) == region; sliver++)
            draw_sliver(&drawing, slivers, sliver);
        svg_end_region(&drawing);
    }
    svg_end(&drawing);
    return reply->status;
}
