#include "api/handlers/request/name_list.h"
#include "api/formats/json/strings.h"
#include "api/handlers/request/call.h"

trigon_status name_list_decode(const char *option, const char *encoded, text_buffer *decoded) {
    decoded->size = 0;
    char *room = text_reserve(decoded, strlen(encoded) + 1);
    TRY(decoded->status);
    if (!call_decode(text_of(encoded), room, strlen(encoded) + 1))
        return REFUSE(decoded->context, PROBLEM_BAD_OPTION, NULL, "`%s` has a bad %%-escape", option);
    decoded->size = strlen(room);
    return TRIGON_OK;
}

static trigon_status add_name(trigon_context *context, const option_value *option, text_span name,
                              text_set *names) {
    if (text_set_count(names) == LIMIT_FIELDS)
        return REFUSE(context, PROBLEM_OVER_LIMIT, option->json.data, "`%s` has more than %d names",
                      option->name, LIMIT_FIELDS);
    return text_set_add(context, names, name, &(uint32_t){0});
}

static trigon_status split(trigon_context *context, const option_value *option, text_span text,
                           text_set *names) {
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        const char *comma = memchr(at, ',', (size_t)(end - at)), *last = comma ? comma : end;
        while (at < last && *at == ' ')
            at++;
        while (last > at && last[-1] == ' ')
            last--;
        if (at < last)
            TRY(add_name(context, option, text_between(at, last), names));
        at = comma ? comma + 1 : end;
    }
    return TRIGON_OK;
}

static trigon_status read_array(trigon_context *context, const option_value *option, text_set *names) {
    json_scanner scanner = json_scan(context, option->json.data);
    TRY(json_open(&scanner, '[', "an array of names"));
    for (bool found;;) {
        TRY(json_next_item(&scanner, &found));
        if (!found)
            return TRIGON_OK;
        json_word name;
        TRY(json_read_word(&scanner, "a name, as a string", &name));
        TRY(add_name(context, option, name.text, names));
    }
}

trigon_status name_list_read(trigon_context *context, const option_value *option, text_set *names) {
    SCOPED text_buffer text = {.context = context};
    if (option->json.data && *option->json.data != '"') {
        TRY(read_array(context, option, names));
    } else {
        TRY(option->json.data ? json_add_unquoted(&text, option->json)
                              : name_list_decode(option->name, option->encoded, &text));
        if (text.size > 0)
            TRY(split(context, option, (text_span){text.data, text.size}, names));
    }
    if (text_set_count(names) == 0)
        return REFUSE(context, PROBLEM_BAD_OPTION, option->json.data, "`%s` names nothing", option->name);
    return TRIGON_OK;
}
