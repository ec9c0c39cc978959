/* What an edit or a sample must give, found by brute force. */
#include "tests/core/support/editing_model.h"

#include <string.h>

bool model_triangulate(trigon_context *context, const trigon_mesh_contents *contents,
                       const trigon_regions *regions, trigon_triangulation *result) {
    size_t count = contents->vertex_count;
    trigon_point *points = survey_allocate(count, sizeof *points);
    uint32_t *ids = survey_allocate(count, sizeof *ids), *places = survey_allocate(count, sizeof *places);
    uint32_t *segments = survey_allocate(2 * contents->constraint_count, sizeof *segments), live = 0;
    for (uint32_t id = 0; id < count; id++)
        if (model_is_live(contents, id)) {
            points[live] = contents->vertices[id];
            ids[live] = id;
            places[id] = live++;
        }
    for (size_t i = 0; i < contents->constraint_count; i++) {
        segments[2 * i] = places[contents->constraints[i].from];
        segments[2 * i + 1] = places[contents->constraints[i].to];
    }
    trigon_mesh_input input = {.points = points, .point_count = live, .segments = segments};
    if (regions)
        input.regions = *regions;
    else
        input.segment_count = contents->constraint_count;
    bool done = trigon_triangulate(context, &input, &(trigon_mesh_options){0}, result) == TRIGON_OK &&
                result->vertex_count == live;
    for (size_t i = 0; done && i < 3 * result->triangle_count; i++)
        result->triangles[i] = ids[result->triangles[i]];
    for (size_t i = 0; done && i < 2 * result->segment_count; i++)
        result->segments[i] = ids[result->segments[i]];
    for (size_t i = 0; done && i < 2 * result->duplicate_count; i++)
        result->duplicates[i] = ids[result->duplicates[i]];
    free(points);
    free(ids);
    free(places);
    free(segments);
    return done;
}

/* A probe stands for a + e (b - a) + e^2 (c - a) with e vanishing, which is inside the triangle a b c however
 * thin that is. Each sign is that of the first corner to have one. */
static bool is_above_probe(double y, const trigon_point *probe) {
    int corner = y != probe[0].y ? 0 : y != probe[1].y ? 1 : 2;
    return y > probe[corner].y;
}

/* 1 if the edge passes upward on the probe's right, -1 if downward, and otherwise 0. */
static int passage(trigon_point from, trigon_point to, const trigon_point *probe) {
    int upward = is_above_probe(to.y, probe) - is_above_probe(from.y, probe), side = 0;
    for (int corner = 0; upward && !side && corner < 3; corner++)
        side = rational_orientation(from, to, probe[corner]);
    return side == upward ? upward : 0;
}

bool model_find_region(const trigon_mesh_contents *contents, const uint32_t *corners, uint32_t *region) {
    const trigon_point *at = contents->vertices, probe[3] = {at[corners[0]], at[corners[1]], at[corners[2]]};
    /* One more than a region, so that TRIGON_NONE comes first. */
    uint32_t last = 0;
    for (size_t i = 0; i < contents->constraint_count; i++) {
        const trigon_constraint *edge = &contents->constraints[i];
        last = edge->left + 1 > last ? edge->left + 1 : last;
        last = edge->right + 1 > last ? edge->right + 1 : last;
    }
    int *windings = survey_allocate((size_t)last + 1, sizeof *windings);
    for (size_t i = 0; i < contents->constraint_count; i++) {
        const trigon_constraint *edge = &contents->constraints[i];
        int turn = edge->left == edge->right ? 0 : passage(at[edge->from], at[edge->to], probe);
        windings[edge->left + 1] += turn;
        windings[edge->right + 1] -= turn;
    }
    bool sound = true;
    *region = TRIGON_NONE;
    for (uint32_t i = 0; i < last; i++)
        if (windings[i + 1]) {
            sound &= windings[i + 1] == 1 && *region == TRIGON_NONE;
            *region = i;
        }
    free(windings);
    return sound;
}

static void refuse(model_forecast *forecast, trigon_status status, const char *reason) {
    forecast->allowed = (forecast->allowed & ~(1U << TRIGON_OK)) | 1U << status;
    forecast->reason = reason;
}

static bool is_in_range(trigon_point at) {
    return fabs(at.x) <= TRIGON_MAX_MAGNITUDE && fabs(at.y) <= TRIGON_MAX_MAGNITUDE;
}

static bool check_id(model_forecast *forecast, const trigon_mesh_contents *before, uint32_t id) {
    if (id >= before->vertex_count)
        refuse(forecast, TRIGON_BAD_ARGUMENT, "there is no such id");
    else if (!model_is_live(&forecast->after, id))
        refuse(forecast, TRIGON_CONFLICT, "the vertex was removed before");
    else
        return true;
    return false;
}

static void place(model_forecast *forecast, const trigon_placement *placement, size_t id, bool has_heights) {
    if (!is_in_range(placement->at))
        refuse(forecast, TRIGON_BAD_COORDINATE, "a coordinate is out of range");
    if (fabs(placement->height) > TRIGON_MAX_MAGNITUDE)
        refuse(forecast, TRIGON_BAD_COORDINATE, "a height is out of range");
    if (!isnan(placement->height) && !has_heights)
        refuse(forecast, TRIGON_BAD_ARGUMENT, "the mesh has no heights");
    if (id >= forecast->after.vertex_count)
        return;
    forecast->after.vertices[id] = survey_flush(placement->at);
    if (!isnan(placement->height))
        forecast->after.heights[id] = placement->height;
}

static void change_vertices(model_forecast *forecast, const trigon_mesh_contents *before,
                            const trigon_edit *edit) {
    bool is_empty = true;
    for (size_t id = 0; id < before->vertex_count; id++)
        is_empty &= !model_is_live(before, id);
    /* An empty mesh follows its first vertex, and has no surface to give the others a height. */
    bool has_heights = is_empty && edit->insert_count ? !isnan(edit->insert[0].height) : !!before->heights;
    for (size_t i = 0; is_empty && has_heights && i < edit->insert_count; i++)
        if (isnan(edit->insert[i].height))
            refuse(forecast, TRIGON_BAD_ARGUMENT, "the vertex needs a height");
    for (size_t i = 0; i < edit->remove_count; i++)
        if (check_id(forecast, before, edit->remove[i]))
            forecast->after.flags[edit->remove[i]] |= TRIGON_VERTEX_REMOVED;
    for (size_t i = 0; i < edit->move_count; i++)
        place(forecast, &edit->move[i],
              check_id(forecast, before, edit->move[i].id) ? edit->move[i].id : SIZE_MAX, has_heights);
    for (size_t i = 0; i < edit->insert_count; i++)
        place(forecast, &edit->insert[i], before->vertex_count + i, has_heights);
    for (size_t i = 0; i < before->constraint_count; i++)
        if (!model_is_live(&forecast->after, before->constraints[i].from) ||
            !model_is_live(&forecast->after, before->constraints[i].to))
            refuse(forecast, TRIGON_CONFLICT, "the vertex ends a constraint");
}

static size_t count_moves(const trigon_edit *edit, size_t id) {
    size_t count = 0;
    for (size_t i = 0; i < edit->move_count; i++)
        count += edit->move[i].id == id;
    return count;
}

/* A vertex that is moved to where it is, as to change its height, lands on nothing. One that leaves and comes
 * back may be said to land on its duplicate. */
static void check_landings(model_forecast *forecast, const trigon_mesh_contents *before,
                           const trigon_edit *edit) {
    const trigon_mesh_contents *after = &forecast->after;
    for (size_t id = 0; id < after->vertex_count; id++) {
        bool stays = id < before->vertex_count && model_same_place(before->vertices[id], after->vertices[id]);
        if (!model_is_live(after, id) || (stays && count_moves(edit, id) < 2))
            continue;
        for (size_t other = 0; other < after->vertex_count; other++) {
            if (other == id || !model_is_live(after, other) ||
                !model_same_place(after->vertices[id], after->vertices[other]))
                continue;
            forecast->allowed |= 1U << TRIGON_CONFLICT;
            if (!stays)
                refuse(forecast, TRIGON_CONFLICT, "the vertex lands on another");
        }
    }
}

static bool has_vertex_at_crossing(const trigon_mesh_contents *contents, const trigon_point *ends) {
    for (size_t id = 0; id < contents->vertex_count; id++)
        if (model_is_live(contents, id) && !rational_orientation(ends[0], ends[1], contents->vertices[id]) &&
            !rational_orientation(ends[2], ends[3], contents->vertices[id]))
            return true;
    return false;
}

/* Whether the spans from a to b and from c to d have no number in common. */
static bool are_apart(double a, double b, double c, double d) {
    return fmax(a, b) < fmin(c, d) || fmax(c, d) < fmin(a, b);
}

/* Whether two segments of one line have more than a point in common. */
static bool share_length(const trigon_point *ends) {
    bool upright = ends[0].x == ends[1].x;
    double along[4];
    for (int i = 0; i < 4; i++)
        along[i] = upright ? ends[i].y : ends[i].x;
    return fmax(fmin(along[0], along[1]), fmin(along[2], along[3])) <
           fmin(fmax(along[0], along[1]), fmax(along[2], along[3]));
}

static void check_pair(model_forecast *forecast, const trigon_constraint *one,
                       const trigon_constraint *other) {
    const trigon_point *at = forecast->after.vertices;
    const trigon_point ends[4] = {at[one->from], at[one->to], at[other->from], at[other->to]};
    if (are_apart(ends[0].x, ends[1].x, ends[2].x, ends[3].x) ||
        are_apart(ends[0].y, ends[1].y, ends[2].y, ends[3].y))
        return;
    int first = rational_orientation(ends[0], ends[1], ends[2]),
        second = rational_orientation(ends[0], ends[1], ends[3]);
    /* Borders that come to lie along each other may be read as having changed places. */
    if (!first && !second && one->left != one->right && other->left != other->right && share_length(ends))
        forecast->allowed |= 1U << TRIGON_CONFLICT;
    if (first * second < 0 &&
        rational_orientation(ends[2], ends[3], ends[0]) * rational_orientation(ends[2], ends[3], ends[1]) <
            0 &&
        !has_vertex_at_crossing(&forecast->after, ends))
        refuse(forecast, TRIGON_CONFLICT, "constraints cross");
}

static void check_regions(model_forecast *forecast, trigon_context *context) {
    trigon_triangulation hull;
    bool done = model_triangulate(context, &forecast->after, NULL, &hull);
    for (size_t i = 0; done && i < hull.triangle_count; i++)
        if (!model_find_region(&forecast->after, &hull.triangles[3 * i], &(uint32_t){0}))
            refuse(forecast, TRIGON_CONFLICT, "a region is inside out, or on another");
    trigon_triangulation_free(&hull);
}

model_forecast model_predict(trigon_context *context, const trigon_mesh_contents *before,
                             const trigon_edit *edit) {
    model_forecast forecast = {.after = *before, .allowed = 1U << TRIGON_OK};
    trigon_mesh_contents *after = &forecast.after;
    after->vertex_count += edit->insert_count;
    after->vertices = survey_allocate(after->vertex_count, sizeof *after->vertices);
    after->heights = survey_allocate(after->vertex_count, sizeof *after->heights);
    after->flags = survey_allocate(after->vertex_count, sizeof *after->flags);
    for (size_t id = 0; id < after->vertex_count; id++)
        after->heights[id] = id < before->vertex_count && before->heights ? before->heights[id] : NAN;
    for (size_t id = 0; id < before->vertex_count; id++) {
        after->vertices[id] = before->vertices[id];
        after->flags[id] = before->flags[id];
    }
    change_vertices(&forecast, before, edit);
    check_landings(&forecast, before, edit);
    if (forecast.reason)
        return forecast;
    const trigon_constraint *constraints = before->constraints;
    for (size_t i = 0; i < before->constraint_count; i++)
        for (size_t j = 0; j < i; j++)
            check_pair(&forecast, &constraints[i], &constraints[j]);
    bool moves_any = false;
    for (size_t i = 0; i < before->constraint_count; i++)
        moves_any |= count_moves(edit, constraints[i].from) || count_moves(edit, constraints[i].to);
    if (!forecast.reason && before->has_regions && moves_any)
        check_regions(&forecast, context);
    return forecast;
}

void model_forecast_free(model_forecast *forecast) {
    free(forecast->after.vertices);
    free(forecast->after.heights);
    free(forecast->after.flags);
}

static bool holds(const trigon_point *corners, trigon_point point) {
    if (are_apart(corners[0].x, corners[1].x, point.x, point.x) &&
        are_apart(corners[1].x, corners[2].x, point.x, point.x))
        return false;
    for (int i = 0; i < 3; i++)
        if (rational_orientation(corners[i], corners[(i + 1) % 3], point) < 0)
            return false;
    return true;
}

trigon_sample model_sample(const trigon_triangulation *shape, trigon_point point) {
    trigon_sample sample = {.corners = {TRIGON_NONE}, .height = NAN};
    point = survey_flush(point);
    for (size_t i = 0; is_in_range(point) && i < 3 * shape->triangle_count; i += 3) {
        trigon_point at[3] = {survey_corner(shape, i), survey_corner(shape, i + 1),
                              survey_corner(shape, i + 2)};
        if (!holds(at, point))
            continue;
        memcpy(sample.corners, &shape->triangles[i], sizeof sample.corners);
        mpq_t whole, opposite;
        mpq_inits(whole, opposite, NULL);
        rational_cross(whole, at[0], at[1], at[0], at[2]);
        for (int corner = 0; corner < 3; corner++) {
            rational_cross(opposite, point, at[(corner + 1) % 3], point, at[(corner + 2) % 3]);
            mpq_div(opposite, opposite, whole);
            sample.weights[corner] = mpq_get_d(opposite);
        }
        mpq_clears(whole, opposite, NULL);
        break;
    }
    return sample;
}

bool model_height_agrees(const trigon_triangulation *shape, const trigon_sample *sample, double height) {
    if (!shape->heights)
        return isnan(height);
    double expected = 0, scale = 0;
    for (int corner = 0; corner < 3; corner++) {
        expected += sample->weights[corner] * shape->heights[sample->corners[corner]];
        scale += fabs(shape->heights[sample->corners[corner]]);
    }
    return fabs(height - expected) <= 0x1p-39 * scale;
}
