/* The discs near a box or a segment, and adding discs to lists of matches. */
#include "core/base/memory.h"
#include "core/discs/query.h"

static trigon_status find(trigon_context *context, index_view view, trigon_point a, trigon_point b,
                          bool is_box, index_vector *found) {
    const disc_index *index = &view.index->discs;
    SCOPED index_vector near = {0};
    int most_turns = index->count_in_metres > 0 && !view.ground;
    found->count = 0;
    for (int turns = -most_turns; index->count > 0 && turns <= most_turns; turns++) {
        trigon_point from = {a.x + 360 * turns, a.y}, to = {b.x + 360 * turns, b.y};
        TRY(is_box ? box_tree_find(context, &index->boxes, (trigon_box){from, to}, &near)
                   : box_tree_find_along(context, &index->boxes, from, to, &near));
        for (size_t i = 0; i < near.count; i++) {
            const region_disc *disc = &index->discs[near.items[i]];
            if ((turns == 0 || disc->in_metres) && mask_admits(view.mask, disc->region))
                TRY(VECTOR_PUSH(context, found, near.items[i]));
        }
    }
    index_vector_make_set(found);
    return TRIGON_OK;
}

trigon_status discs_find_in_box(trigon_context *context, index_view view, trigon_box box,
                                index_vector *found) {
    return find(context, view, box.min, box.max, true, found);
}

trigon_status discs_find_along(trigon_context *context, index_view view, trigon_point a, trigon_point b,
                               index_vector *found) {
    return find(context, view, a, b, false, found);
}

trigon_status discs_add_matches(trigon_context *context, disc_matcher match, void *data, size_t count,
                                size_t match_limit, trigon_matches *matches) {
    SCOPED_BY(trigon_matches_free) trigon_matches given = *matches;
    SCOPED index_vector all = {0};
    SCOPED index_vector added = {0};
    *matches = (trigon_matches){0};
    for (size_t query = 0, at = 0; query < count; query++) {
        size_t end = given.starts[query + 1];
        added.count = 0;
        TRY(match(context, data, query, &added));
        TRY(VECTOR_RESERVE(context, &all, all.count + added.count + end - at + 1));
        for (size_t next = 0; at < end || next < added.count;) {
            bool is_given = next == added.count || (at < end && given.regions[at] < added.items[next]);
            all.items[all.count++] = is_given ? given.regions[at++] : added.items[next++];
        }
        if (all.count > match_limit)
            return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "there are more than %zu matches", match_limit);
        given.starts[query + 1] = all.count;
    }
    *matches = (trigon_matches){TAKE(given.starts), all.items ? TAKE(all.items) : TAKE(given.regions)};
    return TRIGON_OK;
}
