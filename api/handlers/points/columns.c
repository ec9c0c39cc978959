#include "api/handlers/points/columns.h"
#include "api/handlers/request/name_list.h"

trigon_status point_columns_read(trigon_context *context, const option_value *option, bool is_json,
                                 point_columns *columns) {
    columns->option = option;
    if (!option->given || !is_json)
        return option->given ? name_list_read(context, option, &columns->names) : TRIGON_OK;
    if (!option->json.data || *option->json.data != '{')
        return REFUSE(
            context, PROBLEM_BAD_OPTION, option->json.data,
            "with JSON points, `%s` goes in the body as {\"NAME\":[...]}, with a value for each point",
            option->name);
    json_scanner scanner = json_scan(context, option->json.data);
    TRY(json_open(&scanner, '{', "an object"));
    for (bool found;;) {
        json_word name;
        TRY(json_next_member(&scanner, &name, &found));
        if (!found)
            return TRIGON_OK;
        if (*scanner.at != '[')
            return json_refuse(&scanner, "an array with a value for each point");
        if (columns->arrays.count == LIMIT_FIELDS)
            return REFUSE(context, PROBLEM_OVER_LIMIT, scanner.at, "`%s` has more than %d names",
                          option->name, LIMIT_FIELDS);
        uint32_t number = 0;
        TRY(text_set_add(context, &columns->names, name.text, &number));
        if (number < columns->arrays.count)
            return REFUSE(context, PROBLEM_BAD_OPTION, scanner.at, "`%s` has `%.*s` twice", option->name,
                          TEXT_QUOTED(name.text));
        text_span array;
        TRY(json_skip(&scanner, &array));
        TRY(VECTOR_PUSH(context, &columns->arrays, array));
    }
}

void point_columns_free(point_columns *columns) {
    text_set_free(&columns->names);
    VECTOR_FREE(&columns->arrays);
}

trigon_status point_columns_spread(trigon_context *context, const point_columns *columns, size_t count,
                                   size_t stride, text_span *cells) {
    for (size_t column = 0; column < columns->arrays.count; column++) {
        json_scanner scanner = json_scan(context, columns->arrays.items[column].data);
        TRY(json_open(&scanner, '[', "an array"));
        size_t length = 0;
        for (bool found;; length++) {
            TRY(json_next_item(&scanner, &found));
            if (!found)
                break;
            TRY(json_skip(&scanner, length < count ? &cells[length * stride + column] : NULL));
        }
        if (length != count)
            return REFUSE(context, PROBLEM_BAD_OPTION, columns->arrays.items[column].data,
                          "`%.*s` in `%s` has %zu values, but there are %zu points",
                          TEXT_QUOTED(text_set_at(&columns->names, column)), columns->option->name, length,
                          count);
        TRY(context_spend(context, length));
    }
    return TRIGON_OK;
}
