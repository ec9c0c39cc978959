#include "core/arrangement/rings.h"
#include "core/base/offsets.h"
#include "core/base/warnings.h"

ring_table ring_table_of(const arrangement_input *input) {
    const trigon_regions *regions = &input->regions;
    ring_table table = {.input = input};
    if (regions->region_count == 0)
        return table;
    uint32_t end_polygon = regions->region_starts[regions->region_count];
    table.first_polygon = regions->region_starts[0];
    table.first_ring = regions->polygon_starts[table.first_polygon];
    table.first_point = regions->ring_starts[table.first_ring];
    table.polygon_count = end_polygon - table.first_polygon;
    table.ring_count = regions->polygon_starts[end_polygon] - table.first_ring;
    table.point_count = regions->ring_starts[regions->polygon_starts[end_polygon]] - table.first_point;
    return table;
}

uint32_t ring_table_polygon(const ring_table *table, uint32_t ring) {
    return group_of(table->input->regions.polygon_starts + table->first_polygon, table->polygon_count,
                    table->first_ring + ring);
}

uint32_t ring_table_region(const ring_table *table, uint32_t polygon) {
    return group_of(table->input->regions.region_starts, (uint32_t)table->input->regions.region_count,
                    table->first_polygon + polygon);
}

void ring_table_warn(const ring_table *table, trigon_warnings *warnings, trigon_warning_kind kind,
                     uint32_t polygon, trigon_point at) {
    warnings_add(warnings, kind, table->input->first_region + ring_table_region(table, polygon), at);
}
