#include "core/edit/validate.h"
#include "tests/core/support/editing_model.h"

#include <string.h>

/* A triangle from its lowest id, and its tag. */
typedef struct face {
    uint32_t corners[3], tag;
} face;

typedef struct face_list {
    face *items;
    size_t count;
} face_list;

static int compare_corners(const void *first, const void *second) {
    const uint32_t *a = first, *b = second;
    int at = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[at] > b[at]) - (a[at] < b[at]);
}

static bool is_in_order(const uint32_t *triangles, size_t count) {
    for (const uint32_t *at = triangles; count > 0; count--, at += 3)
        if (at[0] >= at[1] || at[0] >= at[2] || (count > 1 && compare_corners(at, at + 3) >= 0))
            return false;
    return true;
}

/* Sorted. The caller frees the items. */
static face_list list_faces(const uint32_t *triangles, const uint32_t *tags, size_t count) {
    face_list list = {survey_allocate(count, sizeof(face)), count};
    for (size_t i = 0; i < count; i++) {
        const uint32_t *at = &triangles[3 * i];
        int low = at[0] < at[1] && at[0] < at[2] ? 0 : at[1] < at[2] ? 1 : 2;
        list.items[i] = (face){{at[low], at[(low + 1) % 3], at[(low + 2) % 3]}, tags ? tags[i] : 0};
    }
    qsort(list.items, count, sizeof(face), compare_corners);
    return list;
}

static face_list faces_of(const trigon_triangulation *shape) {
    return list_faces(shape->triangles, shape->triangle_tags, shape->triangle_count);
}

static bool has_face(face_list list, const face *wanted) {
    const face *found = bsearch(wanted, list.items, list.count, sizeof(face), compare_corners);
    return found && found->tag == wanted->tag;
}

static bool same_items(const void *a, const void *b, size_t count, size_t size) {
    return !count || (a && b ? memcmp(a, b, count * size) == 0 : a == b);
}

static bool same_faces(const trigon_triangulation *a, const trigon_triangulation *b) {
    face_list first = faces_of(a), second = faces_of(b);
    bool same =
        first.count == second.count && same_items(first.items, second.items, first.count, sizeof(face));
    free(first.items);
    free(second.items);
    return same;
}

static bool same_duplicates(const trigon_triangulation *a, const trigon_triangulation *b) {
    return a->duplicate_count == b->duplicate_count &&
           same_items(a->duplicates, b->duplicates, 2 * a->duplicate_count, sizeof(uint32_t));
}

static const char *compare_shapes(const trigon_triangulation *a, const trigon_triangulation *b) {
    if (a->vertex_count != b->vertex_count ||
        !same_items(a->vertices, b->vertices, a->vertex_count, sizeof(trigon_point)))
        return "vertices";
    if (!same_items(a->heights, b->heights, a->vertex_count, sizeof(double)))
        return "heights";
    if (!same_faces(a, b))
        return "triangles";
    if (a->segment_count != b->segment_count ||
        !same_items(a->segments, b->segments, 2 * a->segment_count, sizeof(uint32_t)) ||
        !same_items(a->segment_tags, b->segment_tags, a->segment_count, sizeof(uint32_t)) ||
        !same_items(a->segment_sides, b->segment_sides, a->segment_count, sizeof(uint32_t)))
        return "segments";
    return same_duplicates(a, b) ? NULL : "duplicates";
}

/* Names the first member that differs. */
static const char *compare_states(const editing_state *first, const editing_state *second) {
    const trigon_mesh_contents *a = &first->contents, *b = &second->contents;
    if (a->vertex_count != b->vertex_count || a->constraint_count != b->constraint_count ||
        a->has_regions != b->has_regions || !same_items(a->flags, b->flags, a->vertex_count, 1) ||
        !same_items(a->constraints, b->constraints, a->constraint_count, sizeof(trigon_constraint)))
        return "contents";
    return compare_shapes(&first->shape, &second->shape);
}

static void free_state(editing_state *state) {
    trigon_mesh_contents_free(&state->contents);
    trigon_triangulation_free(&state->shape);
    *state = (editing_state){0};
}

/* Also validates the mesh. The caller frees the state. */
static const char *read_state(trigon_context *context, const trigon_mesh *mesh, editing_state *state) {
    *state = (editing_state){0};
    const char *fault = live_mesh_validate(mesh);
    if (fault)
        return fault;
    if (trigon_mesh_get_contents(context, mesh, &state->contents) != TRIGON_OK ||
        trigon_mesh_get_triangulation(context, mesh, &state->shape) != TRIGON_OK)
        return survey_fault("the mesh cannot be read: %s", trigon_context_error(context)->detail);
    const trigon_mesh_contents *contents = &state->contents;
    const trigon_triangulation *shape = &state->shape;
    trigon_mesh_summary summary = trigon_mesh_describe(mesh);
    if (summary.ids != contents->vertex_count || summary.ids != shape->vertex_count ||
        summary.triangles != shape->triangle_count ||
        (summary.ids &&
         (summary.has_heights != !!contents->heights || summary.has_heights != !!shape->heights)))
        return "the summary is wrong";
    size_t live = 0;
    for (size_t id = 0; id < summary.ids; id++) {
        live += model_is_live(contents, id);
        if (model_is_live(contents, id) ? !model_same_place(shape->vertices[id], contents->vertices[id]) ||
                                              (shape->heights && shape->heights[id] != contents->heights[id])
                                        : !isnan(shape->vertices[id].x))
            return survey_fault("the triangulation and the contents differ at vertex %zu", id);
    }
    if (live != summary.vertices)
        return "the summary miscounts the vertices";
    return is_in_order(shape->triangles, shape->triangle_count) ? NULL : "the triangles are out of order";
}

static const char *check_same(const editing *self, const trigon_mesh *mesh, const char *after) {
    editing_state state;
    const char *fault = read_state(self->context, mesh, &state);
    const char *member = fault ? NULL : compare_states(&self->now, &state);
    free_state(&state);
    return member ? survey_fault("after %s, the %s differ", after, member) : fault;
}

static const char *check_recreated(const editing *self) {
    trigon_mesh *fresh;
    if (trigon_mesh_create(self->context, &self->now.contents, &fresh) != TRIGON_OK)
        return survey_fault("the contents are refused: %s", trigon_context_error(self->context)->detail);
    const char *fault = check_same(self, fresh, "creating a mesh of the contents");
    trigon_mesh_destroy(fresh);
    return fault;
}

static bool is_fringe(const trigon_mesh_contents *contents, const uint32_t *corners) {
    const uint8_t *flags = contents->flags;
    return flags[corners[0]] & flags[corners[1]] & flags[corners[2]] & TRIGON_VERTEX_FRINGE;
}

static const char *compare_with_hull(const editing_state *state, const trigon_triangulation *hull) {
    face_list all = faces_of(hull), kept = faces_of(&state->shape);
    const char *fault = NULL;
    size_t found = 0;
    for (face *at = all.items; at < all.items + all.count && !fault; at++) {
        if (state->contents.has_regions && !model_find_region(&state->contents, at->corners, &at->tag))
            fault = "the constraints do not enclose regions";
        else if (at->tag != TRIGON_NONE && has_face(kept, at))
            found++;
        else if (at->tag != TRIGON_NONE && !is_fringe(&state->contents, at->corners))
            fault = survey_fault("the triangle %u %u %u of region %u is missing", at->corners[0],
                                 at->corners[1], at->corners[2], at->tag);
    }
    if (!fault && found != kept.count)
        fault = "the mesh has a triangle that a fresh triangulation lacks";
    free(all.items);
    free(kept.items);
    return fault;
}

static bool has_edge(const trigon_triangulation *shape, const uint32_t *ends) {
    for (size_t i = 0; i < 3 * shape->triangle_count; i++)
        for (int end = 0; end < 2; end++)
            if (shape->triangles[i] == ends[end] && shape->triangles[survey_next(i)] == ends[!end])
                return true;
    return false;
}

static const char *compare_segments(const editing_state *state, const trigon_triangulation *hull) {
    const trigon_triangulation *shape = &state->shape;
    size_t at = 0;
    for (size_t i = 0; i < hull->segment_count; i++) {
        const uint32_t *ends = &hull->segments[2 * i];
        const trigon_constraint *source = &state->contents.constraints[hull->segment_tags[i]];
        if (!has_edge(shape, ends))
            continue;
        if (at == shape->segment_count || !same_items(&shape->segments[2 * at], ends, 2, sizeof *ends) ||
            shape->segment_tags[at] != source->tag || shape->segment_sides[at] != source->side)
            return survey_fault("segment %zu should be %u-%u of %u", at, ends[0], ends[1], source->tag);
        at++;
    }
    return at == shape->segment_count ? NULL : "there are too many segments";
}

static const char *check_fresh(const editing *self) {
    trigon_triangulation hull;
    const char *fault = NULL;
    if (!model_triangulate(self->context, &self->now.contents, NULL, &hull))
        fault = "a fresh triangulation fails, or adds a vertex";
    fault = fault ? fault : compare_with_hull(&self->now, &hull);
    fault = fault ? fault : compare_segments(&self->now, &hull);
    if (!fault && !same_duplicates(&self->now.shape, &hull))
        fault = "a fresh triangulation has other duplicates";
    trigon_triangulation_free(&hull);
    return fault ? fault : check_recreated(self);
}

const char *editing_compare_regions(const editing *self, const trigon_regions *regions) {
    trigon_triangulation fresh;
    bool same = model_triangulate(self->context, &self->now.contents, regions, &fresh) &&
                same_faces(&self->now.shape, &fresh);
    trigon_triangulation_free(&fresh);
    return same ? NULL : "the regions have other triangles";
}

const char *editing_open(editing *self, trigon_context *context, const trigon_mesh_input *input,
                         const trigon_mesh_options *options) {
    *self = (editing){.context = context};
    editing_state plan = {0};
    self->status = trigon_mesh_plan(context, input, options, &plan.shape, &plan.contents);
    if (self->status != TRIGON_OK)
        return NULL;
    const char *fault = NULL;
    if (trigon_mesh_create(context, &plan.contents, &self->mesh) != TRIGON_OK)
        fault = survey_fault("the plan is refused: %s", trigon_context_error(context)->detail);
    fault = fault ? fault : read_state(context, self->mesh, &self->now);
    const char *member = fault ? NULL : compare_states(&self->now, &plan);
    if (member)
        fault = survey_fault("the mesh and its plan have different %s", member);
    free_state(&plan);
    return fault ? fault : check_fresh(self);
}

void editing_close(editing *self) {
    trigon_mesh_destroy(self->mesh);
    free_state(&self->now);
    free_state(&self->before);
}

static const char *check_height(const editing *self, const trigon_mesh_contents *expected, size_t id) {
    const double *heights = self->now.contents.heights;
    if (!isnan(expected->heights[id]))
        return heights && heights[id] == expected->heights[id] ? NULL : "has the wrong height";
    if (!heights)
        return self->before.shape.triangle_count && self->before.contents.heights ? "has no height" : NULL;
    trigon_sample surface = model_sample(&self->before.shape, expected->vertices[id]);
    bool sound = surface.corners[0] == TRIGON_NONE
                     ? isfinite(heights[id])
                     : model_height_agrees(&self->before.shape, &surface, heights[id]);
    return sound ? NULL : "is not at the surface's height";
}

static const char *check_contents(const editing *self, const trigon_mesh_contents *expected) {
    const trigon_mesh_contents *contents = &self->now.contents;
    if (contents->vertex_count != expected->vertex_count)
        return "the number of ids is wrong";
    if (contents->constraint_count != expected->constraint_count ||
        contents->has_regions != expected->has_regions ||
        !same_items(contents->constraints, expected->constraints, expected->constraint_count,
                    sizeof(trigon_constraint)))
        return "the constraints changed";
    for (size_t id = 0; id < contents->vertex_count; id++) {
        const char *fault = NULL;
        if (model_is_live(contents, id) != model_is_live(expected, id))
            fault = "is wrongly kept or removed";
        else if (model_is_live(contents, id))
            fault = model_same_place(contents->vertices[id], expected->vertices[id])
                        ? check_height(self, expected, id)
                        : "is in the wrong place";
        if (fault)
            return survey_fault("vertex %zu %s", id, fault);
    }
    return NULL;
}

/* Whether the triangles are just those that `shape` has and `other` lacks, in order.
 * NULL tags are unchecked. */
static bool is_difference(const uint32_t *triangles, const uint32_t *tags, size_t count,
                          const trigon_triangulation *shape, const trigon_triangulation *other) {
    face_list own = faces_of(shape), others = faces_of(other);
    size_t found = 0;
    bool same = true;
    for (const face *at = own.items; at < own.items + own.count && same; at++)
        if (!has_face(others, at)) {
            same = found < count && !compare_corners(at->corners, &triangles[3 * found]) &&
                   (!tags || tags[found] == at->tag);
            found++;
        }
    free(own.items);
    free(others.items);
    return same && found == count;
}

static const char *check_delta(const editing *self, const trigon_edit *edit, const trigon_delta *delta) {
    const trigon_triangulation *before = &self->before.shape, *now = &self->now.shape;
    if (edit->insert_count && delta->first_inserted != before->vertex_count)
        return "the first inserted id is wrong";
    if (delta->added_count && !delta->added_tags == self->now.contents.has_regions)
        return "a delta must have tags if and only if there are regions";
    if (!is_difference(delta->added, delta->added_tags, delta->added_count, now, before))
        return "the added triangles are wrong";
    if (!is_difference(delta->removed, NULL, delta->removed_count, before, now))
        return "the removed triangles are wrong";
    return NULL;
}

static bool names_vertex(const trigon_edit *edit, size_t first_inserted, uint32_t id) {
    bool named = id >= first_inserted && id - first_inserted < edit->insert_count;
    for (size_t i = 0; i < edit->remove_count; i++)
        named |= edit->remove[i] == id;
    for (size_t i = 0; i < edit->move_count; i++)
        named |= edit->move[i].id == id;
    return named;
}

static const char *check_refusal(const editing *self, const trigon_error *error, const trigon_edit *edit,
                                 unsigned allowed) {
    bool ran_out = self->status == TRIGON_NO_MEMORY || self->status == TRIGON_WORK_LIMIT ||
                   self->status == TRIGON_CANCELLED;
    if (error->status != self->status || !error->detail[0])
        return "the refusal is not recorded";
    if (!ran_out && !(allowed >> self->status & 1))
        return survey_fault("status %d has no reason: %s", self->status, error->detail);
    if (!ran_out && !names_vertex(edit, self->now.contents.vertex_count, error->vertex))
        return survey_fault("vertex %u is not in the edit: %s", error->vertex, error->detail);
    return check_same(self, self->mesh, "a refusal");
}

const char *editing_apply(editing *self, trigon_context *context, const trigon_edit *edit) {
    free_state(&self->before);
    model_forecast forecast = model_predict(self->context, &self->now.contents, edit);
    trigon_delta delta;
    self->status = trigon_mesh_edit(context, self->mesh, edit, &delta);
    self->can_undo = self->status == TRIGON_OK;
    const char *fault;
    if (self->status == TRIGON_OK) {
        self->before = self->now;
        fault = read_state(self->context, self->mesh, &self->now);
        fault = forecast.reason ? survey_fault("the edit is taken, but %s", forecast.reason) : fault;
        fault = fault ? fault : check_contents(self, &forecast.after);
        fault = fault ? fault : check_fresh(self);
        fault = fault ? fault : check_delta(self, edit, &delta);
        trigon_delta_free(&delta);
    } else {
        fault = check_refusal(self, trigon_context_error(context), edit, forecast.allowed);
    }
    model_forecast_free(&forecast);
    return fault;
}

const char *editing_undo(editing *self) {
    trigon_mesh_undo(self->mesh);
    if (self->can_undo) {
        free_state(&self->now);
        self->now = self->before;
        self->before = (editing_state){0};
    }
    self->can_undo = false;
    return check_same(self, self->mesh, "an undo");
}

static const char *check_sample(const trigon_triangulation *shape, trigon_point point,
                                const trigon_sample *got) {
    trigon_sample expected = model_sample(shape, point);
    if (expected.corners[0] == TRIGON_NONE)
        return got->corners[0] == TRIGON_NONE ? NULL : "should be in no triangle";
    if (compare_corners(got->corners, expected.corners))
        return "is not given the first triangle that holds it";
    for (int i = 0; i < 3; i++)
        if (!(got->weights[i] >= 0 && got->weights[i] <= 1 &&
              fabs(got->weights[i] - expected.weights[i]) <= 0x1p-40))
            return "has a wrong weight";
    return model_height_agrees(shape, &expected, got->height) ? NULL : "has the wrong height";
}

const char *editing_sample(const editing *self, const trigon_point *points, size_t count) {
    bool too_large = false;
    for (size_t i = 0; i < count; i++)
        too_large |= fmax(fabs(points[i].x), fabs(points[i].y)) > TRIGON_MAX_MAGNITUDE;
    trigon_sample *samples = survey_allocate(count, sizeof *samples);
    trigon_status status = trigon_mesh_sample(self->context, self->mesh, points, count, samples);
    const char *fault = NULL;
    if (status != (too_large ? TRIGON_BAD_COORDINATE : TRIGON_OK))
        fault = survey_fault("sampling gave status %d", status);
    for (size_t i = 0; i < count && !fault && !too_large; i++) {
        const char *wrong = check_sample(&self->now.shape, points[i], &samples[i]);
        if (wrong)
            fault = survey_fault("the point %.17g %.17g %s", points[i].x, points[i].y, wrong);
    }
    free(samples);
    return fault;
}
