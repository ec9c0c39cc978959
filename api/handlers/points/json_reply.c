#include "api/handlers/points/json_reply.h"
#include "api/catalog/layers/summary.h"
#include "api/formats/json/writer.h"

/* Closes an array whose items each end with a comma. */
static void close_list(text_buffer *out) {
    if (out->status == TRIGON_OK && out->size && out->data[out->size - 1] == ',')
        out->size--;
    json_end_array(out);
}

void json_reply_begin_layer(const answer_form *form, size_t layer, text_buffer *out) {
    if (layer == 0)
        json_begin_document(out);
    if (form->layers->count == 1)
        return;
    if (layer == 0)
        json_begin_object(out, "layers");
    json_begin_object(out, form->layers->items[layer]->item.name);
}

void json_reply_end_layer(const answer_form *form, size_t layer, text_buffer *out) {
    json_write_word(out, "version", form->layers->items[layer]->item.version);
    if (form->layers->count > 1)
        text_add(out, layer + 1 < form->layers->count ? "}" : "}}");
}

trigon_status json_reply_write_matches(const answer_form *form, size_t layer, const block_answer *answer,
                                       size_t count, text_buffer *out) {
    if (!form->matches_all)
        return selection_write(&form->selections[layer], answer->handles, count, out);
    for (size_t point = 0; point < count; point++) {
        const int32_t *handles;
        size_t listed = block_answer_list(answer, point, &handles);
        json_begin_array(out, NULL);
        TRY(selection_write(&form->selections[layer], handles, listed, out));
        close_list(out);
        text_add(out, ",");
    }
    return out->status;
}

/* A named layer's warnings are in its summary; inline regions have no other place for theirs. */
trigon_status json_reply_finish(const point_job *job, text_buffer *reply) {
    api_call *call = job->call;
    const region_layer *layer = *job->form->layers->items;
    warning_list warnings;
    warning_list_start(&warnings);
    bool is_inline = !*layer->item.name;
    if (is_inline)
        layer_list_warnings(layer, &warnings);
    call_list_warnings(call, &warnings);
    if (is_inline || warnings.count > 0)
        warning_list_write(&warnings, reply);
    json_end_document(reply);
    return call_finish(call, MEDIA_JSON, reply);
}
