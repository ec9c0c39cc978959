#include "api/handlers/meshes/edit.h"
#include "api/formats/geometry/position.h"
#include "api/formats/json/values.h"
#include "api/handlers/request/options.h"

#include <math.h>
#include <xxhash.h>

enum {
    REMOVE,
    MOVE,
    INSERT,
    REMOVE_SEGMENTS,
    ADD_SEGMENTS,
    REFINE,
    SLOT_COUNT
};

typedef trigon_status (*edit_reader)(json_scanner *scanner, edit_request *request);

static trigon_status read_id(json_scanner *scanner, uint32_t *id) {
    double value;
    const char *at;
    TRY(json_read_number(scanner, "a vertex's id", &value, &at));
    if (value < 0 || value >= TRIGON_NONE || value != floor(value))
        return REFUSE(scanner->context, PROBLEM_BAD_OPTION, at,
                      "a vertex's id is a whole number from 0 to %u; not %.10g", TRIGON_NONE - 1, value);
    *id = (uint32_t)value;
    return TRIGON_OK;
}

/* Unlike a position, it may have nothing after z: that is most likely a move in the wrong list. */
static trigon_status read_placement(json_scanner *scanner, bool has_id, trigon_placement *placement) {
    const char *expected = has_id ? "a move, [id, x, y] or [id, x, y, z]" : "a position, [x, y] or [x, y, z]";
    const char *at = json_skip_space(scanner->at);
    *placement = (trigon_placement){.height = NAN};
    double *coordinates[] = {&placement->at.x, &placement->at.y, &placement->height};
    TRY(json_open(scanner, '[', expected));
    bool found;
    TRY(json_next_item(scanner, &found));
    if (found && has_id) {
        TRY(read_id(scanner, &placement->id));
        TRY(json_next_item(scanner, &found));
    }
    size_t count = 0;
    for (; found && count < 3; count++) {
        if (count < 2 || !json_take_null(scanner))
            TRY(position_read_coordinate(scanner, coordinates[count]));
        TRY(json_next_item(scanner, &found));
    }
    if (found || count < 2)
        return REFUSE(scanner->context, PROBLEM_BAD_GEOMETRY, at, "expected %s", expected);
    return TRIGON_OK;
}

static trigon_status read_removal(json_scanner *scanner, edit_request *request) {
    uint32_t id = 0;
    TRY(read_id(scanner, &id));
    return VECTOR_PUSH(scanner->context, &request->remove, id);
}

static trigon_status read_move(json_scanner *scanner, edit_request *request) {
    trigon_placement placement;
    TRY(read_placement(scanner, true, &placement));
    return VECTOR_PUSH(scanner->context, &request->move, placement);
}

static trigon_status read_insertion(json_scanner *scanner, edit_request *request) {
    trigon_placement placement;
    TRY(read_placement(scanner, false, &placement));
    return VECTOR_PUSH(scanner->context, &request->insert, placement);
}

static trigon_status read_segment(json_scanner *scanner, edit_request *request) {
    const char *expected = "a segment, as the ids of its two ends", *at = json_skip_space(scanner->at);
    TRY(json_open(scanner, '[', expected));
    bool found;
    TRY(json_next_item(scanner, &found));
    size_t count = 0;
    for (; found && count < 2; count++) {
        uint32_t id = 0;
        TRY(read_id(scanner, &id));
        TRY(VECTOR_PUSH(scanner->context, &request->ends, id));
        TRY(json_next_item(scanner, &found));
    }
    if (found || count < 2)
        return REFUSE(scanner->context, PROBLEM_BAD_GEOMETRY, at, "expected %s", expected);
    return TRIGON_OK;
}

static trigon_status read_list(trigon_context *context, const option_value *list, const char *expected,
                               edit_reader read_item, edit_request *request) {
    if (!list->given)
        return TRIGON_OK;
    json_scanner scanner = json_scan(context, list->json.data);
    TRY(json_open(&scanner, '[', expected));
    for (bool found;;) {
        TRY(json_next_item(&scanner, &found));
        if (!found)
            return TRIGON_OK;
        TRY(VECTOR_PUSH(context, &request->places, json_skip_space(scanner.at)));
        TRY(read_item(&scanner, request));
        TRY(context_spend(context, 1));
    }
}

trigon_status edit_request_read(api_call *call, edit_request *request) {
    static const option_row table[] = {
        {"remove", REMOVE, .kind = OPTION_JSON},
        {"move", MOVE, .kind = OPTION_JSON},
        {"insert", INSERT, .kind = OPTION_JSON},
        {"remove_segments", REMOVE_SEGMENTS, .kind = OPTION_JSON},
        {"add_segments", ADD_SEGMENTS, .kind = OPTION_JSON},
        {"refine", REFINE, .kind = OPTION_BOOLEAN},
        {0},
    };
    option_value lists[SLOT_COUNT] = {0};
    TRY(options_from_request(call, table, lists));
    TRY(read_list(call->context, &lists[REMOVE], "an array of ids", read_removal, request));
    TRY(read_list(call->context, &lists[MOVE], "an array of moves", read_move, request));
    TRY(read_list(call->context, &lists[INSERT], "an array of positions", read_insertion, request));
    TRY(read_list(call->context, &lists[REMOVE_SEGMENTS], "an array of segments", read_segment, request));
    mesh_revision *revision = &request->revision;
    revision->remove_segment_count = request->ends.count / 2;
    TRY(read_list(call->context, &lists[ADD_SEGMENTS], "an array of segments", read_segment, request));
    revision->add_segment_count = request->ends.count / 2 - revision->remove_segment_count;
    revision->remove_segments = request->ends.items;
    revision->add_segments =
        request->ends.items ? request->ends.items + 2 * revision->remove_segment_count : NULL;
    request->refines = lists[REFINE].choice;
    request->refines_at = lists[REFINE].json.data;
    revision->edit = (trigon_edit){request->remove.items, request->move.items, request->insert.items,
                                   request->remove.count, request->move.count, request->insert.count};
    return TRIGON_OK;
}

void edit_request_free(edit_request *request) {
    VECTOR_FREE(&request->remove);
    VECTOR_FREE(&request->ends);
    VECTOR_FREE(&request->move);
    VECTOR_FREE(&request->insert);
    VECTOR_FREE(&request->places);
}

/* The vertex of an item, counted as `places` are. Insertions get ids from `next_id`. */
static size_t vertex_of_item(const trigon_edit *edit, size_t item, size_t next_id) {
    if (item < edit->remove_count)
        return edit->remove[item];
    item -= edit->remove_count;
    return item < edit->move_count ? edit->move[item].id : next_id + item - edit->move_count;
}

/* The core's error could not tell an unknown id from the one that an insertion would get. */
static trigon_status check_ids(trigon_context *context, const edit_request *request, size_t next_id) {
    const trigon_edit *edit = &request->revision.edit;
    for (size_t item = 0; item < edit->remove_count + edit->move_count; item++)
        if (vertex_of_item(edit, item, next_id) >= next_id)
            return REFUSE(context, PROBLEM_UNKNOWN_VERTEX, request->places.items[item],
                          "there is no vertex %zu; this mesh's ids are below %zu",
                          vertex_of_item(edit, item, next_id), next_id);
    if (edit->insert_count && next_id + edit->insert_count > LIMIT_MESH_POINTS)
        return REFUSE(context, PROBLEM_OVER_LIMIT, NULL,
                      "the mesh would have more than %d vertices, counting those removed", LIMIT_MESH_POINTS);
    return TRIGON_OK;
}

/* `places` are those of the segments. One that is added may end at an insertion. */
static trigon_status check_ends(trigon_context *context, const edit_request *request,
                                const char *const *places, size_t next_id) {
    for (size_t end = 0; end < request->ends.count; end++) {
        size_t limit =
            next_id +
            (end / 2 < request->revision.remove_segment_count ? 0 : request->revision.edit.insert_count);
        if (request->ends.items[end] >= limit)
            return REFUSE(context, PROBLEM_UNKNOWN_VERTEX, places[end / 2],
                          "there is no vertex %u; this mesh's ids are below %zu", request->ends.items[end],
                          limit);
    }
    return TRIGON_OK;
}

/* A ring that lies wholly on earlier ones has no edge with its tag, but may still have names and arcs. */
static uint32_t tag_after(const mesh_legend *legend) {
    uint32_t tag = legend->curved.count ? legend->curved.items[legend->curved.count - 1].tag + 1 : 0;
    for (size_t i = 0; i < legend->named.count; i++)
        tag = legend->named.items[i].tag >= tag ? legend->named.items[i].tag + 1 : tag;
    return tag;
}

trigon_status edit_request_run(trigon_context *context, const edit_request *request,
                               const revision_bounds *bounds, const stored_mesh *stored, trigon_delta *delta,
                               revision_report *report) {
    trigon_mesh *mesh = stored->mesh;
    size_t next_id = trigon_mesh_describe(mesh).ids,
           vertices = request->places.count - request->ends.count / 2;
    TRY(check_ids(context, request, next_id));
    if (request->ends.count > 0)
        TRY(check_ends(context, request, request->places.items + vertices, next_id));
    mesh_revision revision = request->revision;
    revision.bounds = bounds;
    revision.least_tag = revision.add_segment_count ? tag_after(&stored->legend) : 0;
    trigon_status status = mesh_revise(context, mesh, &revision, delta, report);
    if (status == TRIGON_OK)
        return TRIGON_OK;
    /* With the ids checked, this is a height that the mesh has no place for. */
    if (status == TRIGON_BAD_ARGUMENT)
        context->error.status = REFUSAL_STATUS(PROBLEM_UNUSABLE);
    if (report->failed_segment != SIZE_MAX)
        return api_error_blame(context, request->places.items[vertices + report->failed_segment]);
    for (size_t item = vertices; item-- > 0;)
        if (vertex_of_item(&revision.edit, item, next_id) == context->error.vertex)
            return api_error_blame(context, request->places.items[item]);
    return api_error_blame(context, NULL);
}

static uint64_t hash_placements(const trigon_placement *placements, size_t count, uint64_t hash) {
    for (size_t index = 0; index < count; index++) {
        const trigon_placement *placement = &placements[index];
        const double values[] = {placement->id, placement->at.x, placement->at.y, placement->height};
        hash = XXH3_64bits_withSeed(values, sizeof values, hash);
    }
    return hash;
}

uint64_t edit_hash(const trigon_edit *edit, const char *former_version) {
    const uint64_t counts[] = {edit->remove_count, edit->move_count, edit->insert_count};
    uint64_t hash = XXH3_64bits_withSeed(counts, sizeof counts, XXH3_64bits(former_version, VERSION_BYTES));
    hash = XXH3_64bits_withSeed(edit->remove, edit->remove_count * sizeof *edit->remove, hash);
    hash = hash_placements(edit->move, edit->move_count, hash);
    return hash_placements(edit->insert, edit->insert_count, hash);
}

uint64_t outcome_hash(const edit_outcome *outcome, const char *former_version) {
    uint64_t hash = XXH3_64bits(former_version, VERSION_BYTES);
    hash =
        XXH3_64bits_withSeed(outcome->vertices.items, outcome->vertices.count * sizeof(vertex_outcome), hash);
    return XXH3_64bits_withSeed(outcome->lines.items, outcome->lines.count * sizeof(line_outcome), hash);
}
