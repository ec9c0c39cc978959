#include "api/catalog/segments/derived.h"
#include "api/formats/geometry/antimeridian.h"
#include "core/base/warnings.h"
#include "core/space/box.h"

#include <xxhash.h>

#define RADIX_BITS 8

_Static_assert(INDEX_POINT_PADDING <= CONTENTS_PADDING, "the index reads past the last point");

/* Well clear of the core's kinds. */
#define NO_POLYGON ((trigon_warning_kind)100)
#define LONG_EDGE ((trigon_warning_kind)101)

warning derived_warning(const segment_derived *derived, size_t listed) {
    trigon_warning found = derived->warnings[listed];
    if (found.kind == NO_POLYGON)
        return (warning){"no_polygon",
                         "the region has no polygon, so it matches nothing; radius= or radius_m= makes each "
                         "Point a circle",
                         found.region, found.at};
    if (found.kind == LONG_EDGE)
        return (warning){"antimeridian",
                         "an edge spans more than 180 degrees and is read the long way round; "
                         "antimeridian=wrap reads it the short way",
                         found.region, found.at};
    return (warning){trigon_warning_code(found.kind), trigon_warning_detail(found.kind), found.region,
                     found.at};
}

/* The first of some ascending words that is no lower than `high` above zeros. */
static size_t lower_bound(const uint64_t *words, size_t count, uint32_t high) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (words[middle] >> 32 < high)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

size_t derived_count_warnings(const segment_derived *derived, uint32_t region) {
    size_t count = derived->totals.warned_regions, at = lower_bound(derived->warning_counts, count, region);
    return at < count && derived->warning_counts[at] >> 32 == region ? (uint32_t)derived->warning_counts[at]
                                                                     : 0;
}

size_t derived_find_id(const segment_derived *derived, size_t count, uint32_t hash) {
    return lower_bound(derived->ids, count, hash);
}

trigon_box derived_region_box(const segment_contents *contents, const flat_index *index, uint32_t region) {
    const region_disc *disc = contents_disc(contents, region);
    trigon_box all = disc ? disc_box(disc) : BOX_EMPTY;
    if (disc && disc->in_metres && disc->map_reach == 0 && fabs(disc->centre.x) <= 180 &&
        (all.min.x < -180 || all.max.x > 180))
        return (trigon_box){{-180, all.min.y}, {180, all.max.y}};
    const uint32_t *polygons = contents->region_starts.items + region;
    for (uint32_t polygon = polygons[0]; polygon < polygons[1]; polygon++) {
        trigon_box box = index_polygon_box(index, polygon);
        all = box_union(all, contents->wraps ? antimeridian_clip(box) : box);
    }
    return all;
}

trigon_status id_read_name(trigon_context *context, text_span id, json_word *name) {
    name->text = id;
    json_scanner scanner = json_scan(context, id.data);
    return *id.data == '"' ? json_read_word(&scanner, "an id", name) : TRIGON_OK;
}

uint32_t id_hash(text_span name) {
    return (uint32_t)XXH3_64bits(name.data, name.size);
}

/* A radix sort on the high halves, least significant digit first. It is stable, so the low halves ascend. */
static trigon_status sort_ids(trigon_context *context, uint64_t *ids, size_t count) {
    SCOPED uint64_t *spare = NULL;
    TRY(ALLOCATE(context, &spare, count));
    uint64_t *from = ids, *to = spare;
    for (unsigned shift = 32; count > 1 && shift < 64; shift += RADIX_BITS) {
        uint32_t starts[(1 << RADIX_BITS) + 1] = {0};
        for (size_t index = 0; index < count; index++)
            starts[(uint8_t)(from[index] >> shift) + 1]++;
        for (size_t digit = 0; digit < 1 << RADIX_BITS; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t index = 0; index < count; index++)
            to[starts[(uint8_t)(from[index] >> shift)]++] = from[index];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    return context_spend(context, count);
}

static trigon_status write_ids(trigon_context *context, const segment_contents *contents,
                               text_buffer *block) {
    size_t count = contents_count(contents);
    uint64_t *ids = (uint64_t *)text_reserve(block, count * sizeof *ids);
    TRY(block->status);
    block->size += count * sizeof *ids;
    for (size_t region = 0; region < count; region++) {
        json_word name;
        TRY(id_read_name(context, contents_id(contents, region), &name));
        ids[region] = (uint64_t)id_hash(name.text) << 32 | region;
    }
    return sort_ids(context, ids, count);
}

static size_t group_count(const segment_contents *contents) {
    return (contents_count(contents) + GROUP_REGIONS - 1) / GROUP_REGIONS;
}

/* Adds up the regions, and finds the warnings that are the API's own. */
static void survey(const segment_contents *contents, const flat_index *index, uint32_t *counts,
                   trigon_warnings *warnings, segment_totals *totals, trigon_box *groups) {
    for (uint32_t region = 0; region < contents_count(contents); region++) {
        trigon_regions one = contents_regions(contents, region, region + 1);
        trigon_box box = derived_region_box(contents, index, region);
        const trigon_point *edge = contents->wraps ? NULL : antimeridian_find_edge(&one, box);
        const region_disc *disc = contents_disc(contents, region);
        if (disc) {
            totals->extent = box_union(totals->extent, disc_box(disc));
        } else if (edge || one.region_starts[0] == one.region_starts[1]) {
            warnings_add(warnings, edge ? LONG_EDGE : NO_POLYGON, region,
                         edge ? *edge : (trigon_point){NAN, NAN});
            counts[region]++;
        }
        trigon_box *group = &groups[region / GROUP_REGIONS];
        *group = region % GROUP_REGIONS ? box_union(*group, box) : box;
        totals->box = box_union(totals->box, box);
        totals->vertices += contents->given_vertices.items[region];
        totals->warnings += counts[region];
        totals->warned_regions += counts[region] > 0;
    }
}

trigon_status derived_build(trigon_context *context, const segment_contents *contents, void **image,
                            size_t *image_size, text_buffer *block) {
    size_t count = contents_count(contents);
    trigon_regions regions = contents_regions(contents, 0, count);
    SCOPED uint32_t *counts = NULL;
    TRY(ALLOCATE_ZEROED(context, &counts, count));
    trigon_index_summary summary = {0};
    TRY(index_build(context, &regions, counts, &summary, image, image_size));
    flat_index index;
    index_open(&regions, *image, &index);
    if (contents->wraps)
        antimeridian_drop_repeats(&summary.warnings, counts);
    trigon_warnings warnings = {0};
    segment_totals totals = {BOX_EMPTY, summary.box, .triangles = summary.triangles};
    SCOPED trigon_box *groups = NULL;
    TRY(ALLOCATE(context, &groups, group_count(contents)));
    survey(contents, &index, counts, &warnings, &totals, groups);
    warnings_append(&warnings, &summary.warnings);
    totals.listed_warnings = (uint32_t)warnings_listed(warnings.count);
    SCOPED void *disc_image = NULL;
    size_t disc_image_size = 0;
    if (contents->discs.count > 0)
        TRY(disc_index_build(context, contents->discs.items, contents->discs.count, &disc_image,
                             &disc_image_size));
    totals.disc_image_size = disc_image_size;
    text_add_span(block, (text_span){(const char *)&totals, sizeof totals});
    if (disc_image)
        text_add_span(block, (text_span){disc_image, disc_image_size});
    text_add_span(block, (text_span){(const char *)groups, group_count(contents) * sizeof *groups});
    TRY(write_ids(context, contents, block));
    text_add_span(block,
                  (text_span){(const char *)warnings.first, totals.listed_warnings * sizeof *warnings.first});
    for (uint64_t region = 0; region < count; region++)
        if (counts[region])
            text_add_span(
                block, (text_span){(const char *)&(uint64_t){region << 32 | counts[region]}, sizeof region});
    text_trim(block, 0);
    return block->status;
}

void derived_open(text_span block, const segment_contents *contents, segment_derived *derived) {
    const segment_totals *totals = (const segment_totals *)block.data;
    *derived = (segment_derived){block, *totals, .disc_image = totals + 1};
    derived->group_boxes = (const trigon_box *)(block.data + sizeof *totals + totals->disc_image_size);
    derived->ids = (const uint64_t *)(derived->group_boxes + group_count(contents));
    derived->warnings = (const trigon_warning *)(derived->ids + contents_count(contents));
    derived->warning_counts = (const uint64_t *)(derived->warnings + totals->listed_warnings);
}
