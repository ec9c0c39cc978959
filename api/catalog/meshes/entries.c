#include "api/catalog/meshes/entries.h"
#include "api/formats/geometry/warnings.h"

#define COUNTED_WARNING(name, code, detail) COUNTED_##name,
enum {
    TRIGON_WARNINGS(COUNTED_WARNING) WARNING_KINDS
};

_Static_assert(sizeof(trigon_warning) == 24 && sizeof(trigon_constraint) == 24 &&
                   sizeof(vertex_outcome) == 32 && sizeof(line_outcome) == 28,
               "these are stored as they lie");

#define BASE_HEADER "{s:I,s:I,s:I,s:I,s:b,s:b,s:b,s:b,s:b}"
#define OUTCOME_HEADER "{s:I,s:I,s:b}"

typedef struct {
    double x, y, z, id;
} stored_placement;

static void add_array(text_buffer *out, const void *items, size_t bytes) {
    if (items)
        text_add_span(out, (text_span){items, bytes});
}

/* What the first meshes did not have. It is left out where it says nothing. */
static trigon_status add_later_parts(const stored_mesh *stored, store_entry *entry) {
    const trigon_height_pairs *pairs = &stored->findings.height_pairs;
    if (pairs->count == 0 && stored->bounds.size == 0)
        return TRIGON_OK;
    add_array(&entry->owned, pairs->first, pairs->count * sizeof *pairs->first);
    add_array(&entry->owned, stored->bounds.data, stored->bounds.size);
    if (json_object_update_new(
            entry->header, json_pack("{s:I,s:I,s:b}", "height_pairs", (json_int_t)pairs->count, "bounds",
                                     (json_int_t)stored->bounds.size, "refined", stored->is_refined)) != 0)
        return CONTEXT_FAIL(entry->owned.context, TRIGON_NO_MEMORY,
                            "there is no memory for an entry of the store");
    return TRIGON_OK;
}

static void take_later_parts(const stored_entry *entry, text_span *rest, trigon_height_pairs *pairs,
                             text_span *bounds) {
    json_int_t count = json_integer_value(json_object_get(entry->header, "height_pairs")),
               bytes = json_integer_value(json_object_get(entry->header, "bounds"));
    const trigon_height_pair *first =
        entry_take_array(rest, count > TRIGON_MAX_WARNINGS ? -1 : count, sizeof *first);
    for (pairs->count = 0; first && pairs->count < (size_t)count; pairs->count++)
        pairs->first[pairs->count] = first[pairs->count];
    *bounds = (text_span){entry_take_array(rest, bytes % 8 ? -1 : bytes, 1), (size_t)bytes};
}

trigon_status mesh_encode_base(trigon_context *context, const catalog_item *item, store_entry *entry) {
    const stored_mesh *stored = (const stored_mesh *)item;
    const mesh_findings *found = &stored->findings;
    SCOPED_BY(trigon_mesh_contents_free) trigon_mesh_contents contents = {0};
    TRY(trigon_mesh_get_contents(context, stored->mesh, &contents));
    size_t count = contents.vertex_count;
    TRY(entry_start(context, entry, true,
                    json_pack(BASE_HEADER, "vertices", (json_int_t)count, "constraints",
                              (json_int_t)contents.constraint_count, "warnings",
                              (json_int_t)found->warnings.count, "exempt", (json_int_t)found->exempt,
                              "heights", contents.heights != NULL, "regions", contents.has_regions, "bounded",
                              found->bounded, "complete", found->complete, "edited", stored->edited)));
    TRY(add_later_parts(stored, entry));
    text_buffer *out = &entry->owned;
    add_array(out, contents.vertices, count * sizeof *contents.vertices);
    add_array(out, contents.heights, count * sizeof *contents.heights);
    add_array(out, found->warnings.first, warnings_listed(found->warnings.count) * sizeof(trigon_warning));
    add_array(out, contents.constraints, contents.constraint_count * sizeof(trigon_constraint));
    add_array(out, contents.flags, count);
    mesh_legend_encode(&stored->legend, out);
    if ((!mesh_legend_is_empty(&stored->legend) &&
         json_object_set_new(entry->header, "legend", json_true()) != 0) ||
        (stored->is_canonical && json_object_set_new(entry->header, "canonical", json_true()) != 0))
        return CONTEXT_FAIL(context, TRIGON_NO_MEMORY, "there is no memory for an entry's header");
    entry_set_payload(entry, out->data, out->size);
    return out->status;
}

static trigon_status encode_outcome(trigon_context *context, const mesh_step *step, store_entry *entry) {
    const edit_outcome *outcome = step->outcome;
    TRY(entry_start(context, entry, false,
                    json_pack(OUTCOME_HEADER, "vertices", (json_int_t)outcome->vertices.count, "lines",
                              (json_int_t)outcome->lines.count, "refined", step->is_refined)));
    add_array(&entry->owned, outcome->vertices.items, outcome->vertices.count * sizeof(vertex_outcome));
    add_array(&entry->owned, outcome->lines.items, outcome->lines.count * sizeof(line_outcome));
    entry_set_payload(entry, entry->owned.data, entry->owned.size);
    return entry->owned.status;
}

trigon_status mesh_encode_edit(trigon_context *context, const mesh_step *step, store_entry *entry) {
    const trigon_edit *edit = step->edit;
    if (!edit)
        return encode_outcome(context, step, entry);
    TRY(entry_start(context, entry, false,
                    json_pack("{s:I,s:I,s:I,s:b}", "remove", (json_int_t)edit->remove_count, "move",
                              (json_int_t)edit->move_count, "insert", (json_int_t)edit->insert_count,
                              "canonical", true)));
    for (size_t i = 0; i < edit->move_count + edit->insert_count; i++) {
        bool moves = i < edit->move_count;
        trigon_placement given = moves ? edit->move[i] : edit->insert[i - edit->move_count];
        stored_placement stored = {given.at.x, given.at.y, given.height, moves ? given.id : 0};
        add_array(&entry->owned, &stored, sizeof stored);
    }
    add_array(&entry->owned, edit->remove, edit->remove_count * sizeof *edit->remove);
    entry_set_payload(entry, entry->owned.data, entry->owned.size);
    return entry->owned.status;
}

static trigon_status replay_base(trigon_context *context, const stored_entry *entry, stored_mesh **stored) {
    json_int_t count = 0, constraints = 0, warnings = 0, exempt = 0;
    int heights = 0, regions = 0, bounded = 0, complete = 0, edited = 0;
    if (json_unpack(entry->header, BASE_HEADER, "vertices", &count, "constraints", &constraints, "warnings",
                    &warnings, "exempt", &exempt, "heights", &heights, "regions", &regions, "bounded",
                    &bounded, "complete", &complete, "edited", &edited) != 0)
        return entry_refuse(context);
    mesh_findings findings = {bounded, complete, (size_t)exempt, .warnings.count = (size_t)warnings};
    text_span rest = entry->payload, bounds;
    take_later_parts(entry, &rest, &findings.height_pairs, &bounds);
    size_t listed = warnings_listed((size_t)warnings);
    trigon_mesh_contents contents = {
        .vertex_count = (size_t)count, .constraint_count = (size_t)constraints, .has_regions = regions};
    contents.vertices = entry_take_array(&rest, count, sizeof(trigon_point));
    contents.heights = heights ? entry_take_array(&rest, count, sizeof(double)) : NULL;
    const trigon_warning *first = entry_take_array(&rest, (json_int_t)listed, sizeof(trigon_warning));
    contents.constraints = entry_take_array(&rest, constraints, sizeof(trigon_constraint));
    contents.flags = entry_take_array(&rest, count, 1);
    SCOPED_BY(mesh_legend_free) mesh_legend legend = {0};
    if (json_object_get(entry->header, "legend"))
        TRY(mesh_legend_decode(context, &rest, &legend));
    if (!first || !rest.data || rest.size > 0)
        return entry_refuse(context);
    for (size_t i = 0; i < listed; i++) {
        if ((unsigned)first[i].kind >= WARNING_KINDS)
            return entry_refuse(context);
        findings.warnings.first[i] = first[i];
    }
    TRY(stored_mesh_create(context, &contents, &findings, bounds, stored));
    (*stored)->edited = edited;
    (*stored)->is_canonical = json_is_true(json_object_get(entry->header, "canonical"));
    (*stored)->is_refined = json_is_true(json_object_get(entry->header, "refined"));
    (*stored)->legend = mesh_legend_take(&legend);
    memcpy((*stored)->item.version, entry->version, sizeof entry->version);
    return TRIGON_OK;
}

static trigon_status replay_edit(trigon_context *context, const stored_entry *entry, stored_mesh *stored) {
    json_int_t removals = 0, moves = 0, insertions = 0;
    if (json_unpack(entry->header, "{s:I,s:I,s:I}", "remove", &removals, "move", &moves, "insert",
                    &insertions) != 0)
        return entry_refuse(context);
    text_span rest = entry->payload;
    const stored_placement *given = entry_take_array(&rest, moves, sizeof *given);
    entry_take_array(&rest, insertions, sizeof *given);
    const uint32_t *removed = entry_take_array(&rest, removals, sizeof *removed);
    if (!given || !rest.data || rest.size > 0)
        return entry_refuse(context);
    SCOPED trigon_placement *placements = NULL;
    TRY(ALLOCATE(context, &placements, (size_t)(moves + insertions)));
    for (json_int_t i = 0; i < moves + insertions; i++) {
        if (!(given[i].id >= 0 && given[i].id <= UINT32_MAX))
            return entry_refuse(context);
        placements[i] = (trigon_placement){{given[i].x, given[i].y}, given[i].z, (uint32_t)given[i].id};
    }
    trigon_edit edit = {removed,          placements,    placements + moves,
                        (size_t)removals, (size_t)moves, (size_t)insertions};
    mesh_step step = {&edit, .is_legacy = !json_object_get(entry->header, "canonical")};
    return stored_mesh_advance(context, stored, &step, entry->version);
}

static trigon_status replay_outcome(trigon_context *context, const stored_entry *entry, stored_mesh *stored) {
    json_int_t vertices = 0, lines = 0;
    int refined = 0;
    if (json_unpack(entry->header, OUTCOME_HEADER, "vertices", &vertices, "lines", &lines, "refined",
                    &refined) != 0)
        return entry_refuse(context);
    text_span rest = entry->payload;
    edit_outcome outcome = {.vertices.count = (size_t)vertices, .lines.count = (size_t)lines};
    outcome.vertices.items = entry_take_array(&rest, vertices, sizeof(vertex_outcome));
    outcome.lines.items = entry_take_array(&rest, lines, sizeof(line_outcome));
    if (!rest.data || rest.size > 0)
        return entry_refuse(context);
    return stored_mesh_advance(context, stored, &(mesh_step){.outcome = &outcome, .is_refined = refined},
                               entry->version);
}

trigon_status mesh_replay(trigon_context *context, const stored_entry *entry, catalog_item **item) {
    if (!entry->is_base)
        return (json_object_get(entry->header, "lines") ? replay_outcome : replay_edit)(context, entry,
                                                                                        (stored_mesh *)*item);
    stored_mesh *stored = NULL;
    TRY(replay_base(context, entry, &stored));
    shared_release((shared_object *)*item);
    *item = &stored->item;
    return TRIGON_OK;
}
