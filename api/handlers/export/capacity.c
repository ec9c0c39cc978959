#include "api/handlers/export/capacity.h"
#include "api/handlers/export/formats.h"

/* Measured: the bytes that a vertex and its triangles take in each order, with short coordinates, less a
 * tenth. */
static const struct {
    const char *word;
    unsigned bytes[2];
} costs[] = {{"geojson", {270, 270}}, {"svg", {140, 140}}, {"inp", {95, 250}}, {"bdf", {170, 440}},
             {"cdb", {310, 580}},     {"msh", {55, 140}},  {"vtk", {60, 140}}};

size_t export_capacity(unsigned format, const mesh_export *style) {
    for (size_t row = 0; row < sizeof costs / sizeof *costs; row++)
        if (strcmp(costs[row].word, export_format_words[format]) == 0) {
            size_t vertices = LIMIT_REPLY_BYTES / costs[row].bytes[style->quadratic];
            return vertices < TRIGON_MAX_ADDED_VERTICES ? vertices : 0;
        }
    return 0;
}
