#include "api/handlers/request/box_option.h"
#include "api/base/number.h"
#include "api/handlers/request/name_list.h"

#include <math.h>

trigon_status box_option_parse(trigon_context *context, const char *text, trigon_box *box) {
    static const char spaces[] = " \t\r\n";
    double numbers[4];
    const char *at = text, *end = text + strlen(text);
    for (size_t index = 0; index < 4; index++, at++) {
        at += strspn(at, spaces);
        const char *after = number_parse(at, end, &numbers[index]);
        if (!after || after == at || !(fabs(numbers[index]) <= TRIGON_MAX_MAGNITUDE) ||
            *(at = after + strspn(after, spaces)) != (index < 3 ? ',' : '\0'))
            return REFUSE(context, PROBLEM_BAD_OPTION, NULL,
                          "`bbox` must be four numbers, west,south,east,north; not `%.80s`", text);
    }
    *box = (trigon_box){{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
    return TRIGON_OK;
}

trigon_status box_option_read(trigon_context *context, const option_value *option, trigon_box *box) {
    SCOPED text_buffer text = {.context = context};
    text_span json = option->json;
    if (!json.data)
        TRY(name_list_decode(option->name, option->encoded, &text));
    else if (*json.data == '[' || *json.data == '"')
        text_add_span(&text, (text_span){json.data + 1, json.size - 2});
    else
        text_add_span(&text, json);
    text_add_span(&text, (text_span){"", 1});
    TRY(text.status);
    return box_option_parse(context, text.data, box);
}
