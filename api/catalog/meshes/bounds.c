#include "api/catalog/meshes/bounds.h"
#include "api/catalog/resources/entry.h"

typedef struct {
    double min_angle, max_area, size, boundary_size, max_vertices;
    double conforming, keep_surface; /* 0 or 1 */
    double source_count;
} stored_bounds;

static void add_array(text_buffer *out, const void *items, size_t bytes) {
    if (bytes > 0)
        text_add_span(out, (text_span){items, bytes});
}

void mesh_bounds_encode(const revision_bounds *bounds, text_buffer *out) {
    const trigon_mesh_options *options = &bounds->options;
    stored_bounds head = {options->min_angle,
                          options->max_area,
                          options->size,
                          options->boundary_size,
                          (double)options->max_vertices,
                          bounds->conforming,
                          bounds->keep_surface,
                          (double)options->source_count};
    add_array(out, &head, sizeof head);
    add_array(out, options->sources, options->source_count * sizeof *options->sources);
}

static bool is_count(double value) {
    return value >= 0 && value <= UINT32_MAX;
}

bool mesh_bounds_decode(text_span bytes, revision_bounds *bounds) {
    const stored_bounds *head = entry_take_array(&bytes, 1, sizeof *head);
    if (!head || !is_count(head->max_vertices) || !is_count(head->source_count))
        return false;
    *bounds = (revision_bounds){
        .options = {head->min_angle, head->max_area, head->size, .source_count = (size_t)head->source_count,
                    .boundary_size = head->boundary_size, .max_vertices = (size_t)head->max_vertices},
        .conforming = head->conforming != 0,
        .keep_surface = head->keep_surface != 0};
    bounds->options.sources =
        entry_take_array(&bytes, (json_int_t)head->source_count, sizeof(trigon_size_source));
    return bytes.data && bytes.size == 0;
}
