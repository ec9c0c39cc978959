#include "api/handlers/layers/layer_list.h"
#include "api/catalog/layers/column.h"
#include "api/catalog/layers/kind.h"
#include "api/handlers/request/resource.h"

#include <strings.h>

#define LISTED_BYTES 110

static trigon_status add_layer(api_call *call, layer_list *layers) {
    for (size_t index = 0; index < layers->count; index++)
        if (strcmp(layers->items[index]->item.name, call->name) == 0)
            return REFUSE(call->context, PROBLEM_BAD_NAME, NULL, "the path names `%.60s` twice", call->name);
    if (layers->count == LIMIT_QUERY_LAYERS)
        return REFUSE(call->context, PROBLEM_OVER_LIMIT, NULL, "a request may ask at most %d layers",
                      LIMIT_QUERY_LAYERS);
    catalog_item *item = NULL;
    TRY(resource_find_to_read(call, &layers_kind, &item));
    layers->items[layers->count++] = (region_layer *)item;
    TRY(resource_check_version(call, item));
    return layer_begin_read(call->context, (region_layer *)item);
}

trigon_status layer_list_find(api_call *call, layer_list *layers) {
    if (!call->names.data)
        return add_layer(call, layers);
    const char *end = call->names.data + call->names.size;
    for (const char *name = call->names.data, *at = name;; at++) {
        size_t mark = at == end ? 0 : *at == ',' ? 1 : strncasecmp(at, "%2C", 3) == 0 ? 3 : 0;
        if (at < end && !mark)
            continue;
        TRY(call_set_name(call, text_between(name, at)));
        TRY(add_layer(call, layers));
        if (at == end)
            return TRIGON_OK;
        name = at + mark;
        at = name - 1;
    }
}

void layer_list_free(layer_list *layers) {
    for (size_t index = 0; index < layers->count; index++)
        layer_release(&layers->items[index]);
}

static trigon_status refuse_field(trigon_context *context, const layer_list *layers, size_t first, size_t end,
                                  const char *option, text_span name, const char *at) {
    SCOPED_BY(text_set_free) text_set names = {0};
    SCOPED text_buffer list = {.context = context};
    for (size_t index = first; index < end; index++)
        TRY(layer_list_properties(context, layers->items[index], &names));
    for (size_t index = 0; index < text_set_count(&names); index++) {
        text_add(&list, index ? ", " : "");
        if (list.size + text_set_at(&names, index).size > LISTED_BYTES) {
            text_add(&list, "...");
            break;
        }
        text_add_span(&list, text_set_at(&names, index));
    }
    text_add(&list, list.size ? "" : "none");
    TRY(text_seal(&list, 1));
    return REFUSE(context, PROBLEM_BAD_OPTION, at, "`%s`: no region has `%.*s`; their properties are %s",
                  option, (int)(name.size < 30 ? name.size : 30), name.data, list.data);
}

text_span layer_list_strip_name(const layer_list *layers, text_span name, size_t *layer) {
    const char *colon = name.size ? memchr(name.data, ':', name.size) : NULL;
    for (size_t index = 0; colon && index < layers->count; index++)
        if (text_is(text_between(name.data, colon), layers->items[index]->item.name)) {
            if (layer)
                *layer = index;
            return text_between(colon + 1, name.data + name.size);
        }
    return name;
}

trigon_status layer_list_find_field(trigon_context *context, const layer_list *layers, const char *option,
                                    text_span name, const char *at, layer_field *field) {
    size_t first = 0;
    *field = (layer_field){.name = layer_list_strip_name(layers, name, &first)};
    size_t end = field->name.data == name.data ? layers->count : first + 1;
    bool is_known = false;
    for (size_t index = first; index < end; index++) {
        TRY(layer_find_property(context, layers->items[index], field->name, &field->properties[index]));
        if (layers->items[index]->region_count == 0)
            field->properties[index] = field->name;
        is_known |= field->properties[index].data != NULL;
    }
    return is_known ? TRIGON_OK : refuse_field(context, layers, first, end, option, field->name, at);
}
