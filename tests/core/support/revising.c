#include "tests/core/support/revising.h"
#include "core/edit/outcome.h"
#include "core/edit/validate.h"

static bool same(const void *a, const void *b, size_t bytes) {
    return bytes == 0 || (a && b ? memcmp(a, b, bytes) == 0 : a == b);
}

static const char *compare_shapes(const trigon_triangulation *a, const trigon_triangulation *b) {
    if (a->vertex_count != b->vertex_count ||
        !same(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices) ||
        !same(a->heights, b->heights, a->vertex_count * sizeof *a->heights))
        return "the vertices differ";
    if (a->triangle_count != b->triangle_count || !same(a->triangles, b->triangles, 12 * a->triangle_count) ||
        !same(a->triangle_tags, b->triangle_tags, 4 * a->triangle_count))
        return "the triangles differ";
    if (a->segment_count != b->segment_count || !same(a->segments, b->segments, 8 * a->segment_count) ||
        !same(a->segment_tags, b->segment_tags, 4 * a->segment_count))
        return "the segments differ";
    if (a->duplicate_count != b->duplicate_count ||
        !same(a->duplicates, b->duplicates, 8 * a->duplicate_count))
        return "the duplicates differ";
    return NULL;
}

static const char *compare(trigon_context *context, const trigon_mesh *one, const trigon_mesh *other) {
    const char *fault = live_mesh_validate(one);
    fault = fault ? fault : live_mesh_validate(other);
    SCOPED_BY(trigon_triangulation_free) trigon_triangulation a = {0};
    SCOPED_BY(trigon_triangulation_free) trigon_triangulation b = {0};
    if (!fault && (trigon_mesh_get_triangulation(context, one, &a) ||
                   trigon_mesh_get_triangulation(context, other, &b)))
        return "a mesh cannot be read";
    return fault ? fault : compare_shapes(&a, &b);
}

static const char *compare_with_fresh(trigon_context *context, const trigon_mesh *mesh) {
    SCOPED_BY(trigon_mesh_contents_free) trigon_mesh_contents contents = {0};
    trigon_mesh *fresh = NULL;
    if (trigon_mesh_get_contents(context, mesh, &contents) || trigon_mesh_create(context, &contents, &fresh))
        return "the contents make no mesh";
    const char *fault = compare(context, mesh, fresh);
    trigon_mesh_destroy(fresh);
    return fault;
}

const char *revising_open(revising *self, trigon_context *context, const trigon_mesh_input *input,
                          revision_bounds bounds) {
    *self = (revising){.context = context, .bounds = bounds};
    trigon_mesh_shaping shaping = {.conforming = bounds.conforming, .keep_surface = bounds.keep_surface};
    SCOPED_BY(trigon_triangulation_free) trigon_triangulation plan = {0};
    SCOPED_BY(trigon_mesh_contents_free) trigon_mesh_contents contents = {0};
    self->status = trigon_mesh_plan_shaped(context, input, &bounds.options, &shaping, &plan, &contents);
    if (self->status != TRIGON_OK)
        return NULL;
    if (trigon_mesh_create(context, &contents, &self->mesh) ||
        trigon_mesh_create(context, &contents, &self->replica))
        return "the plan's contents make no mesh";
    return live_mesh_validate(self->mesh);
}

void revising_close(revising *self) {
    trigon_mesh_destroy(self->mesh);
    trigon_mesh_destroy(self->replica);
    *self = (revising){0};
}

static const char *replay(const revising *self, trigon_mesh *mesh, const trigon_edit *plain,
                          const edit_outcome *outcome, const trigon_triangulation *expected) {
    SCOPED_BY(trigon_delta_free) trigon_delta delta = {0};
    SCOPED_BY(trigon_triangulation_free) trigon_triangulation shape = {0};
    if (plain ? trigon_mesh_edit(self->context, mesh, plain, &delta)
              : outcome_apply(self->context, mesh, outcome))
        return "the outcome is refused";
    const char *fault = live_mesh_validate(mesh);
    if (!fault && trigon_mesh_get_triangulation(self->context, mesh, &shape))
        return "a mesh cannot be read";
    return fault ? fault : compare_shapes(&shape, expected);
}

const char *revising_apply(revising *self, const mesh_revision *revision) {
    SCOPED_BY(trigon_delta_free) trigon_delta delta = {0};
    SCOPED_BY(outcome_free) edit_outcome outcome = {0};
    SCOPED_BY(trigon_triangulation_free) trigon_triangulation shape = {0};
    revision_report report;
    self->status = mesh_revise(self->context, self->mesh, revision, &delta, &report);
    if (self->status != TRIGON_OK)
        return compare(self->context, self->mesh, self->replica);
    self->added = trigon_mesh_describe(self->mesh).ids - delta.first_inserted - revision->edit.insert_count;
    const char *fault = compare_with_fresh(self->context, self->mesh);
    if (!fault && (outcome_read(self->context, self->mesh, &outcome) ||
                   trigon_mesh_get_triangulation(self->context, self->mesh, &shape)))
        return "a mesh cannot be read";
    const trigon_edit *plain = report.is_plain ? &revision->edit : NULL;
    if (!fault && self->taken++ % 2) {
        trigon_mesh_undo(self->mesh);
        fault = compare(self->context, self->mesh, self->replica);
        fault = fault ? fault : replay(self, self->mesh, plain, &outcome, &shape);
    }
    return fault ? fault : replay(self, self->replica, plain, &outcome, &shape);
}
