#include "api/handlers/points/json_reply.h"
#include "api/catalog/layers/summary.h"
#include "api/formats/json/writer.h"

/* Closes an array whose items each end with a comma. */
static void close_list(text_buffer *out) {
    if (out->status == TRIGON_OK && out->size && out->data[out->size - 1] == ',')
        out->size--;
    json_end_array(out);
}

trigon_status json_reply_write_matches(const answer_form *form, const block_answer *answer, size_t count,
                                       text_buffer *out) {
    if (!form->matches_all)
        return selection_write(&form->selection, answer->handles, count, out);
    for (size_t point = 0; point < count; point++) {
        const int32_t *handles;
        size_t listed = block_answer_list(answer, point, &handles);
        json_begin_array(out, NULL);
        TRY(selection_write(&form->selection, handles, listed, out));
        close_list(out);
        text_add(out, ",");
    }
    return out->status;
}

/* A named layer's warnings are in its summary; inline regions have no other place for theirs. */
trigon_status json_reply_finish(const point_job *job, text_buffer *reply) {
    api_call *call = job->call;
    const region_layer *layer = job->form->layer;
    json_write_word(reply, "version", layer->item.version);
    warning_list warnings;
    warnings.count = warnings.kept = 0;
    bool is_inline = !*layer->item.name;
    if (is_inline)
        layer_list_warnings(layer, &warnings);
    call_list_warnings(call, &warnings);
    if (is_inline || warnings.count > 0)
        warning_list_write(&warnings, reply);
    json_end_document(reply);
    return call_finish(call, MEDIA_JSON, reply);
}
