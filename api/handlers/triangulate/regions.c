#include "api/handlers/triangulate/regions.h"
#include "api/formats/json/values.h"
#include "api/handlers/export/named.h"
#include "api/handlers/triangulate/size.h"
#include "core/space/arc.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define A_SIDE "a side: s for the first loop, [loop, s], or [loop] for all of it"

typedef struct region_reader {
    mesh_parts *parts;
    region_list *list;
    /* Of the region that is being read. */
    uint32_t region, first_ring, boundary;
    const char *boundaries;
} region_reader;

void region_list_free(region_list *list) {
    mesh_legend_free(&list->legend);
    VECTOR_FREE(&list->sizes);
    text_set_free(&list->names);
    VECTOR_FREE(&list->uses);
}

/* Whether a deck may have a set of its own by this name, which is in capitals. */
static bool is_reserved(const char *name) {
    static const char *const numbered[] = {"REGION_", "BOUNDARY_", "SIDE_"};
    for (size_t i = 0; i < sizeof numbered / sizeof *numbered; i++) {
        size_t size = strlen(numbered[i]);
        if (strncmp(name, numbered[i], size) == 0 && isdigit((unsigned char)name[size]))
            return true;
    }
    const char *suffix = strrchr(name, '_');
    return strcmp(name, "ALL") == 0 || strcmp(name, "EALL") == 0 || strcmp(name, "NALL") == 0 ||
           (suffix && strcmp(suffix, "_FACES") == 0);
}

/* Checks a name. If it was used before, *use becomes that first use. */
static trigon_status use_name(trigon_context *context, region_list *list, text_span text, name_use *use,
                              set_name *name) {
    if (!set_name_is_plain(text))
        return REFUSE(
            context, PROBLEM_BAD_OPTION, use->at,
            "a name must suit every solver: a letter, then letters, digits or `_`, and at most %d in all",
            LIMIT_SET_NAME);
    set_name capitals = *name = (set_name){0};
    for (size_t i = 0; i < text.size; i++) {
        name->text[i] = text.data[i];
        capitals.text[i] = (char)toupper((unsigned char)text.data[i]);
    }
    if (is_reserved(capitals.text))
        return REFUSE(context, PROBLEM_BAD_OPTION, use->at,
                      "`%s` is kept for a deck's own sets: ALL, EALL, NALL, REGION_n, BOUNDARY_n, SIDE_n and "
                      "NAME_FACES",
                      name->text);
    uint32_t number = 0;
    TRY(text_set_add(context, &list->names, text_of(capitals.text), &number));
    if (number == list->uses.count)
        return VECTOR_PUSH(context, &list->uses, *use);
    name_use first = list->uses.items[number];
    if (first.is_boundary != use->is_boundary)
        return REFUSE(context, PROBLEM_BAD_OPTION, use->at, "`%s` names both a region and a boundary",
                      name->text);
    const set_name *known =
        (first.is_boundary ? list->legend.boundary_names.items : list->legend.region_names.items) +
        first.index;
    if (strcmp(known->text, name->text) != 0)
        return REFUSE(context, PROBLEM_BAD_OPTION, use->at,
                      "`%s` and `%s` differ only in letter case, which solvers ignore", known->text,
                      name->text);
    *use = first;
    return TRIGON_OK;
}

static trigon_status read_name(json_scanner *scanner, void *target) {
    region_reader *reader = target;
    mesh_legend *legend = &reader->list->legend;
    name_use use = {false, reader->region, json_skip_space(scanner->at)};
    json_word word;
    TRY(json_read_word(scanner, "a string as a name", &word));
    TRY(use_name(scanner->context, reader->list, word.text, &use,
                 &legend->region_names.items[reader->region]));
    legend->region_sets.items[reader->region] = use.index;
    return TRIGON_OK;
}

static trigon_status read_outline(json_scanner *scanner, void *target) {
    return mesh_parts_read_outline(scanner, ((region_reader *)target)->parts);
}

static trigon_status read_geometry(json_scanner *scanner, void *target) {
    return mesh_parts_read_geometry(scanner, ((region_reader *)target)->parts);
}

static trigon_status read_size(json_scanner *scanner, void *target) {
    region_reader *reader = target;
    return size_read_length(scanner, "size", &reader->list->sizes.items[reader->region]);
}

/* They are read last, since they refer to the shape. */
static trigon_status note_boundaries(json_scanner *scanner, void *target) {
    ((region_reader *)target)->boundaries = json_skip_space(scanner->at);
    return json_skip(scanner, &(text_span){0});
}

static trigon_status read_index(json_scanner *scanner, const char *things, size_t count, uint32_t *index) {
    double value;
    const char *at;
    TRY(json_read_number(scanner, A_SIDE, &value, &at));
    if (!(value >= 0 && value < (double)count && value == floor(value)))
        return REFUSE(scanner->context, PROBLEM_BAD_OPTION, at,
                      "there are %zu %s, which count from 0; none is %.10g", count, things, value);
    *index = (uint32_t)value;
    return TRIGON_OK;
}

static trigon_status read_side(json_scanner *scanner, void *target) {
    region_reader *reader = target;
    const index_vector *starts = &reader->parts->set.rings.starts;
    uint32_t loop = 0, side = 0;
    bool is_pair = json_peek(scanner) == '[', has_side = true, more = false;
    if (is_pair) {
        TRY(json_open(scanner, '[', A_SIDE));
        TRY(json_next_item(scanner, &more));
        if (!more)
            return REFUSE(scanner->context, PROBLEM_BAD_OPTION, scanner->at - 1, "expected %s", A_SIDE);
        TRY(read_index(scanner, "loops in this region", starts->count - 1 - reader->first_ring, &loop));
        TRY(json_next_item(scanner, &has_side));
    }
    uint32_t ring = reader->first_ring + loop, end = starts->items[ring + 1] - starts->items[ring];
    if (has_side) {
        TRY(read_index(scanner, "vertices in this loop", end, &side));
        end = side + 1;
    }
    if (is_pair && has_side) {
        TRY(json_next_item(scanner, &more));
        if (more)
            return REFUSE(scanner->context, PROBLEM_BAD_OPTION, scanner->at, "expected %s", A_SIDE);
    }
    mesh_legend *legend = &reader->list->legend;
    if (legend->named.count + (end - side) > LIMIT_NAMED_SIDES)
        return REFUSE(scanner->context, PROBLEM_OVER_LIMIT, NULL, "boundaries name more than %d sides",
                      LIMIT_NAMED_SIDES);
    for (; side < end; side++)
        TRY(VECTOR_PUSH(
            scanner->context, &legend->named,
            (named_side){ring, side, TRIGON_NONE, TRIGON_NONE, reader->boundary, reader->region}));
    return TRIGON_OK;
}

static trigon_status read_boundaries(json_scanner scanner, region_reader *reader) {
    mesh_legend *legend = &reader->list->legend;
    TRY(json_open(&scanner, '{', "an object with an array of sides for each name"));
    for (;;) {
        json_word word;
        bool found;
        TRY(json_next_member(&scanner, &word, &found));
        if (!found)
            return TRIGON_OK;
        name_use use = {true, (uint32_t)legend->boundary_names.count, json_skip_space(scanner.at)};
        set_name name;
        TRY(use_name(scanner.context, reader->list, word.text, &use, &name));
        if (use.index == legend->boundary_names.count)
            TRY(VECTOR_PUSH(scanner.context, &legend->boundary_names, name));
        reader->boundary = use.index;
        TRY(json_read_each(&scanner, "an array of sides", read_side, reader));
    }
}

static trigon_status start_region(trigon_context *context, region_reader *reader) {
    region_list *list = reader->list;
    set_name name = {0};
    reader->region = (uint32_t)list->sizes.count;
    reader->first_ring = (uint32_t)reader->parts->set.rings.starts.count - 1;
    reader->boundaries = NULL;
    (void)snprintf(name.text, sizeof name.text, "REGION_%u", reader->region);
    TRY(VECTOR_PUSH(context, &list->legend.region_names, name));
    TRY(VECTOR_PUSH(context, &list->legend.region_sets, reader->region));
    return VECTOR_PUSH(context, &list->sizes, 0);
}

static trigon_status read_region(json_scanner *scanner, void *target) {
    enum {
        OUTLINE,
        GEOMETRY
    };
    static const json_member members[] = {[OUTLINE] = {"outline", read_outline},
                                          [GEOMETRY] = {"geometry", read_geometry},
                                          {"name", read_name},
                                          {"size", read_size},
                                          {"boundaries", note_boundaries},
                                          {0}};
    region_reader *reader = target;
    trigon_context *context = scanner->context;
    geometry_set *set = &reader->parts->set;
    const geometry_feature feature = {.at = json_skip_space(scanner->at)};
    unsigned given;
    TRY(start_region(context, reader));
    TRY(json_read_members(scanner, "a region, as an object with `outline` or `geometry`", members, reader,
                          &given));
    if (given & 1U << OUTLINE && given & 1U << GEOMETRY)
        return REFUSE(context, PROBLEM_BAD_OPTION, feature.at,
                      "give a region `geometry` or `outline`, not both");
    if (set->rings.starts.count - 1 == reader->first_ring)
        return REFUSE(context, PROBLEM_MISSING_OPTION, feature.at,
                      "a region needs an `outline`, or a `geometry` with a polygon");
    /* All the Features of a geometry are one region. */
    set->features.count = reader->region;
    set->region_starts.count = set->region_paths.count = (size_t)reader->region + 1;
    TRY(geometry_end_region(context, set, &feature));
    return reader->boundaries ? read_boundaries(json_scan(context, reader->boundaries), reader) : TRIGON_OK;
}

trigon_status region_list_read(json_scanner scanner, mesh_parts *parts, region_list *list) {
    const char *at = json_skip_space(scanner.at);
    TRY(geometry_set_begin(scanner.context, &parts->set));
    TRY(json_read_each(&scanner, "an array of regions", read_region,
                       &(region_reader){.parts = parts, .list = list}));
    if (list->sizes.count == 0)
        return REFUSE(scanner.context, PROBLEM_BAD_OPTION, at, "`regions` needs at least one region");
    return TRIGON_OK;
}

static trigon_status list_arcs(trigon_context *context, const trigon_mesh_input *input, mesh_legend *legend) {
    const trigon_regions *regions = &input->regions;
    if (!input->bulges || regions->region_count == 0)
        return TRIGON_OK;
    for (uint32_t ring = 0; ring < regions->polygon_starts[regions->region_starts[regions->region_count]];
         ring++)
        for (uint32_t start = regions->ring_starts[ring], end = regions->ring_starts[ring + 1], at = start;
             at < end; at++) {
            circular_arc arc = {regions->points[at], regions->points[at + 1 < end ? at + 1 : start],
                                input->bulges[at]};
            if (fabs(arc.bulge) >= TRIGON_MIN_MAGNITUDE)
                TRY(VECTOR_PUSH(context, &legend->curved,
                                (curved_side){(uint32_t)input->segment_count + ring, at - start,
                                              arc_centre(arc), arc_radius(arc)}));
        }
    return TRIGON_OK;
}

static int compare_sides(const void *left, const void *right) {
    const named_side *a = left, *b = right;
    if (a->tag != b->tag || a->side != b->side)
        return a->tag < b->tag || (a->tag == b->tag && a->side < b->side) ? -1 : 1;
    return (a->boundary > b->boundary) - (a->boundary < b->boundary);
}

/* The first `count` of the legend's sides are sorted. */
static trigon_status name_shared(trigon_context *context, trigon_shared_side shared, size_t count,
                                 mesh_legend *legend) {
    const named_side key = {.tag = shared.other_tag, .side = shared.other_side};
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_sides(&legend->named.items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (;
         low < count && legend->named.items[low].tag == key.tag && legend->named.items[low].side == key.side;
         low++) {
        named_side own = legend->named.items[low];
        TRY(context_spend(context, 1));
        TRY(VECTOR_PUSH(
            context, &legend->named,
            (named_side){shared.tag, shared.side, shared.from, shared.to, own.boundary, own.region}));
    }
    return context_spend(context, 8);
}

static trigon_status check_boundaries(trigon_context *context, const trigon_triangulation *mesh,
                                      const region_list *list) {
    SCOPED named_segment_vector named = {0};
    TRY(named_segments_find(context, mesh, &list->legend, &named));
    for (size_t i = 0, at = 0; i < list->uses.count; i++) {
        name_use use = list->uses.items[i];
        while (use.is_boundary && at < named.count && named.items[at].boundary < use.index)
            at++;
        if (use.is_boundary && (at == named.count || named.items[at].boundary != use.index))
            return REFUSE(context, PROBLEM_UNUSABLE, use.at,
                          "the boundary `%s` has no edge in the mesh: its sides have no length, or are "
                          "covered or peeled off",
                          list->legend.boundary_names.items[use.index].text);
    }
    return TRIGON_OK;
}

trigon_status region_list_finish(trigon_context *context, const trigon_mesh_input *input,
                                 const trigon_triangulation *mesh, const trigon_shared_sides *shared,
                                 region_list *list) {
    mesh_legend *legend = &list->legend;
    size_t count = legend->named.count;
    TRY(list_arcs(context, input, legend));
    for (size_t i = 0; i < count; i++)
        legend->named.items[i].tag += (uint32_t)input->segment_count;
    if (count > 0)
        qsort(legend->named.items, count, sizeof(named_side), compare_sides);
    for (size_t i = 0; i < shared->count; i++)
        TRY(name_shared(context, shared->items[i], count, legend));
    return check_boundaries(context, mesh, list);
}
