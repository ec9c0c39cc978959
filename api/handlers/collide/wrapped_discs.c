#include "api/handlers/collide/wrapped_discs.h"
#include "api/formats/geometry/globe.h"
#include "api/handlers/layers/selection.h"

static bool sticks_out(const trigon_body *body) {
    return !body->shape && body->radius > 0 && fabs(body->centre.x) + body->radius >= HALF_TURN;
}

typedef struct {
    const uint32_t *at, *end;
} handle_list;

static handle_list list_of(const trigon_matches *matches, size_t body) {
    return (handle_list){matches->regions + matches->starts[body],
                         matches->regions + matches->starts[body + 1]};
}

/* Writes the union of two lists that are in layer order, and returns its length. */
static size_t merge(const region_layer *layer, handle_list a, handle_list b, uint32_t *out) {
    size_t count = 0;
    while (a.at < a.end || b.at < b.end) {
        uint64_t key_a = a.at < a.end ? layer_key(layer, *a.at) : KEY_LIMIT;
        uint64_t key_b = b.at < b.end ? layer_key(layer, *b.at) : KEY_LIMIT;
        out[count++] = key_a <= key_b ? *a.at : *b.at;
        a.at += key_a <= key_b;
        b.at += key_b <= key_a;
    }
    return count;
}

trigon_status wrapped_discs_add_matches(trigon_context *context, const region_layer *layer,
                                        const trigon_body *bodies, size_t count, trigon_matches *matches) {
    SCOPED VECTOR(trigon_body) copies = {0};
    for (size_t index = 0; layer->wraps && index < count; index++) {
        trigon_body copy = bodies[index];
        copy.centre.x -= copysign(TURN, copy.centre.x);
        if (sticks_out(&bodies[index]))
            TRY(VECTOR_PUSH(context, &copies, copy));
    }
    if (copies.count == 0)
        return TRIGON_OK;
    SCOPED_BY(trigon_matches_free) trigon_matches more = {0};
    SCOPED_BY(trigon_matches_free) trigon_matches all = {0};
    TRY(layer_collide(context, layer, copies.items, copies.count, &more));
    TRY(ALLOCATE_ZEROED(context, &all.starts, count + 1));
    TRY(ALLOCATE(context, &all.regions, matches->starts[count] + more.starts[copies.count]));
    for (size_t index = 0, copy = 0; index < count; index++) {
        handle_list own = list_of(matches, index), other = {own.end, own.end};
        if (sticks_out(&bodies[index]))
            other = list_of(&more, copy++);
        all.starts[index + 1] = all.starts[index] + merge(layer, own, other, all.regions + all.starts[index]);
    }
    if (all.starts[count] > LIMIT_MATCHES)
        return selection_refuse_size(context);
    trigon_matches_free(matches);
    *matches = (trigon_matches){TAKE(all.starts), TAKE(all.regions)};
    return context_spend(context, count + matches->starts[count]);
}
