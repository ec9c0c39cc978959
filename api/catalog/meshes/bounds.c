#include "api/catalog/meshes/bounds.h"
#include "api/catalog/resources/entry.h"

typedef struct {
    double min_angle, max_area, size, boundary_size, max_vertices;
    double conforming, keep_surface; /* 0 or 1 */
    double source_count, region_count, field_count;
} stored_bounds;

static void add_array(text_buffer *out, const void *items, size_t bytes) {
    if (bytes > 0)
        text_add_span(out, (text_span){items, bytes});
}

void mesh_bounds_encode(const revision_bounds *bounds, text_buffer *out) {
    const trigon_mesh_options *options = &bounds->options;
    const trigon_mesh_design *design = &bounds->design;
    stored_bounds head = {options->min_angle,
                          options->max_area,
                          options->size,
                          options->boundary_size,
                          (double)options->max_vertices,
                          bounds->conforming,
                          bounds->keep_surface,
                          (double)options->source_count,
                          (double)bounds->region_count,
                          (double)design->field_count};
    add_array(out, &head, sizeof head);
    add_array(out, options->sources, options->source_count * sizeof *options->sources);
    add_array(out, design->region_sizes, bounds->region_count * sizeof *design->region_sizes);
    add_array(out, design->field_points, design->field_count * sizeof *design->field_points);
    add_array(out, design->field_sizes, design->field_count * sizeof *design->field_sizes);
}

static bool is_count(double value) {
    return value >= 0 && value <= UINT32_MAX;
}

bool mesh_bounds_decode(text_span bytes, revision_bounds *bounds) {
    const stored_bounds *head = entry_take_array(&bytes, 1, sizeof *head);
    if (!head || !is_count(head->max_vertices) || !is_count(head->source_count) ||
        !is_count(head->region_count) || !is_count(head->field_count))
        return false;
    *bounds = (revision_bounds){
        .options = {head->min_angle, head->max_area, head->size, .source_count = (size_t)head->source_count,
                    .boundary_size = head->boundary_size, .max_vertices = (size_t)head->max_vertices},
        .design.field_count = (size_t)head->field_count,
        .region_count = (size_t)head->region_count,
        .conforming = head->conforming != 0,
        .keep_surface = head->keep_surface != 0};
    bounds->options.sources =
        entry_take_array(&bytes, (json_int_t)head->source_count, sizeof(trigon_size_source));
    if (bounds->region_count > 0)
        bounds->design.region_sizes =
            entry_take_array(&bytes, (json_int_t)head->region_count, sizeof(double));
    bounds->design.field_points =
        entry_take_array(&bytes, (json_int_t)head->field_count, sizeof(trigon_point));
    bounds->design.field_sizes = entry_take_array(&bytes, (json_int_t)head->field_count, sizeof(double));
    return bytes.data && bytes.size == 0;
}
