/* Random edits, and printing one that failed. */
#include "tests/core/support/editing_model.h"

#include <stdio.h>

/* TRIGON_NONE if all are removed. */
static uint32_t random_vertex(const trigon_mesh_contents *contents, random_source *source) {
    uint32_t chosen = TRIGON_NONE, seen = 0;
    for (uint32_t id = 0; id < contents->vertex_count; id++)
        if (model_is_live(contents, id) && !random_below(source, ++seen))
            chosen = id;
    return chosen;
}

static trigon_point along(trigon_point from, trigon_point to, double share) {
    return (trigon_point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

trigon_point editing_random_place(const editing *self, random_source *source, editing_style style) {
    const trigon_mesh_contents *contents = &self->now.contents;
    const trigon_triangulation *shape = &self->now.shape;
    const trigon_point *at = contents->vertices;
    trigon_point place = random_point(source, style.ground);
    uint32_t kind = random_below(source, 10), id = random_vertex(contents, source);
    if (kind == 0 && id != TRIGON_NONE) {
        place = at[id];
    } else if (kind == 1 && id != TRIGON_NONE) {
        place = along(at[id], place, 2);
    } else if (kind == 2 && shape->triangle_count) {
        uint32_t edge = random_below(source, 3 * (uint32_t)shape->triangle_count);
        place = along(survey_corner(shape, edge), survey_corner(shape, survey_next(edge)), 0.5);
    } else if (kind <= 4 && contents->constraint_count) {
        const trigon_constraint *edge =
            &contents->constraints[random_below(source, (uint32_t)contents->constraint_count)];
        place = along(at[edge->from], at[edge->to], 0.25 * (1 + random_below(source, 5)));
    }
    if (style.on_line && random_below(source, 12))
        place.y = place.x;
    return place;
}

static trigon_placement random_placement(const editing *self, random_source *source, editing_style style) {
    bool has_heights = trigon_mesh_describe(self->mesh).has_heights;
    trigon_placement placement = {editing_random_place(self, source, style), NAN, TRIGON_NONE};
    if (has_heights ? random_below(source, 2) : !random_below(source, 50))
        placement.height = 100 * random_unit(source);
    return placement;
}

/* A move is to anywhere, a short way, to the same place, or an exchange with another vertex. */
static void add_move(const editing *self, random_source *source, trigon_placement move,
                     editing_arrays *arrays, trigon_edit *edit) {
    const trigon_mesh_contents *contents = &self->now.contents;
    uint32_t kind = random_below(source, 10), other = random_vertex(contents, source);
    if (move.id < contents->vertex_count && model_is_live(contents, move.id)) {
        trigon_point own = contents->vertices[move.id];
        if (kind < 4) {
            move.at = along(own, move.at, kind ? 0.125 : 0);
        } else if (kind == 4) {
            move.at = contents->vertices[other];
            arrays->move[edit->move_count++] = (trigon_placement){own, NAN, other};
        }
    }
    arrays->move[edit->move_count++] = move;
}

trigon_edit editing_random_edit(const editing *self, random_source *source, editing_style style,
                                editing_arrays *arrays) {
    const trigon_mesh_contents *contents = &self->now.contents;
    trigon_edit edit = {.remove = arrays->remove, .move = arrays->move, .insert = arrays->insert};
    for (uint32_t left = random_below(source, 3) ? 1 : random_below(source, EDITING_MOST_CHANGES + 1);
         left > 0; left--) {
        trigon_placement placement = random_placement(self, source, style);
        placement.id = random_below(source, 40) ? random_vertex(contents, source)
                                                : random_below(source, (uint32_t)contents->vertex_count + 2);
        if (placement.id != TRIGON_NONE && random_below(source, 8) < style.removals)
            arrays->remove[edit.remove_count++] = placement.id;
        else if (placement.id != TRIGON_NONE && random_below(source, 5) < 3)
            add_move(self, source, placement, arrays, &edit);
        else
            arrays->insert[edit.insert_count++] = placement;
    }
    return edit;
}

static void print_placements(const char *verb, const trigon_placement *placements, size_t count) {
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "%s %u: %.17g %.17g %g\n", verb, placements[i].id, placements[i].at.x,
                placements[i].at.y, placements[i].height);
}

void editing_print(const editing *self, const trigon_edit *edit) {
    const trigon_mesh_contents *contents =
        edit && self->can_undo ? &self->before.contents : &self->now.contents;
    for (size_t id = 0; id < contents->vertex_count; id++)
        if (model_is_live(contents, id))
            fprintf(stderr, "vertex %zu: %.17g %.17g, flags %u\n", id, contents->vertices[id].x,
                    contents->vertices[id].y, contents->flags[id]);
    for (size_t i = 0; i < contents->constraint_count; i++) {
        const trigon_constraint *edge = &contents->constraints[i];
        fprintf(stderr, "constraint %u-%u: side %u of %u, left %d, right %d\n", edge->from, edge->to,
                edge->side, edge->tag, (int)edge->left, (int)edge->right);
    }
    if (!edit)
        return;
    for (size_t i = 0; i < edit->remove_count; i++)
        fprintf(stderr, "remove %u\n", edit->remove[i]);
    print_placements("move", edit->move, edit->move_count);
    print_placements("insert", edit->insert, edit->insert_count);
}
