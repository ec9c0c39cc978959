#include "api/handlers/collide/reply.h"
#include "api/formats/geometry/position.h"
#include "api/formats/json/writer.h"
#include "api/handlers/request/array_writer.h"

void collide_answer_free(collide_answer *answer) {
    trigon_hits_free(&answer->hits);
    selection_free(&answer->selection);
    trigon_matches_free(&answer->matches);
}

/* Adding 0 turns -0 into 0. */
static void write_point(text_buffer *out, const char *name, trigon_point point) {
    position_write(out, name, (trigon_point){point.x + 0.0, point.y + 0.0});
}

static void write_hit(const collide_answer *answer, size_t index, text_buffer *out) {
    const trigon_hits *hits = &answer->hits;
    double distance = hits->distances ? hits->distances[index] : 0;
    json_write_boolean(out, "touching", hits->pairs[index].touching);
    if (hits->times)
        json_write_number(out, "time", hits->times[index]);
    if (answer->has_distances)
        json_write_number(out, "distance", distance);
    if (!hits->contacts)
        return;
    const trigon_contact *contact = &hits->contacts[index];
    if (distance == 0)
        json_write_number(out, "depth", contact->depth);
    write_point(out, "normal", contact->normal);
    if (distance == 0) {
        write_point(out, "point", contact->point);
        json_write_boolean(out, "minimal", contact->minimal);
    }
    if (answer->has_distances) {
        json_begin_array(out, "closest");
        write_point(out, NULL, contact->point);
        write_point(out, NULL, distance == 0 ? contact->point : hits->closest[index].to);
        json_end_array(out);
    }
}

static trigon_status write_pair(const void *data, size_t index, text_buffer *out) {
    const collide_answer *answer = data;
    json_begin_object(out, NULL);
    json_write_integer(out, "a", answer->hits.pairs[index].a);
    json_write_integer(out, "b", answer->hits.pairs[index].b);
    write_hit(answer, index, out);
    json_end_object(out);
    return TRIGON_OK;
}

trigon_status collide_write_pairs(api_call *call, const collide_answer *answer, text_buffer *reply) {
    return array_write(call, reply, "collisions", answer->hits.count, write_pair, answer);
}

static trigon_status write_matches(const void *data, size_t shape, text_buffer *out) {
    const collide_answer *answer = data;
    const size_t *starts = answer->matches.starts + shape;
    const int32_t *handles = (const int32_t *)answer->matches.regions;
    if (answer->is_first)
        return selection_write_member(&answer->selection, NULL,
                                      starts[1] > starts[0] ? handles[starts[0]] : -1, out);
    json_begin_array(out, NULL);
    if (starts[1] > starts[0]) {
        TRY(selection_write(&answer->selection, handles + starts[0], starts[1] - starts[0], out));
        out->size--; /* the last comma */
    }
    json_end_array(out);
    return TRIGON_OK;
}

static trigon_status write_contacts(const void *data, size_t shape, text_buffer *out) {
    const collide_answer *answer = data;
    const size_t *starts = answer->matches.starts + shape;
    if (!answer->is_first)
        json_begin_array(out, NULL);
    else if (starts[1] == starts[0])
        json_write_null(out, NULL);
    for (size_t index = starts[0]; index < starts[1]; index++) {
        json_begin_object(out, NULL);
        write_hit(answer, index, out);
        json_end_object(out);
    }
    if (!answer->is_first)
        json_end_array(out);
    return TRIGON_OK;
}

trigon_status collide_write_matches(api_call *call, const collide_answer *answer, size_t shapes,
                                    text_buffer *reply) {
    TRY(array_write(call, reply, "matches", shapes, write_matches, answer));
    return answer->hits.contacts ? array_write(call, reply, "contacts", shapes, write_contacts, answer)
                                 : TRIGON_OK;
}
