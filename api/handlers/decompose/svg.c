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

trigon_status pieces_write_svg(api_call *call, const decomposition *result, text_buffer *reply) {
    const trigon_pieces *pieces = &result->pieces;
    svg_drawing drawing = {.out = &(chunked_writer){.call = call, .text = reply}};
    for (size_t point = 0; pieces->count && point < pieces->starts[pieces->count]; point++)
        svg_include(&drawing, pieces->points[point]);
    char description[80];
    (void)snprintf(description, sizeof description, "Convex pieces: %zu. Warnings: %zu.", pieces->count,
                   result->warnings.count);
    svg_begin(&drawing, description, pieces->count);
    for (size_t piece = 0; piece < pieces->count;) {
        uint32_t region = pieces->regions[piece];
        TRY(begin_region(&drawing, result, region));
        for (; piece < pieces->count && pieces->regions[piece] == region; piece++)
            svg_add_polygon(&drawing, pieces->points + pieces->starts[piece],
                            pieces->starts[piece + 1] - pieces->starts[piece], piece);
        svg_end_region(&drawing);
    }
    svg_end(&drawing);
    return reply->status;
}
