#include "api/formats/json/values.h"

trigon_status json_read_members(json_scanner *scanner, const char *expected, const json_member *table,
                                void *target, unsigned *given) {
    *given = 0;
    TRY(json_open(scanner, '{', expected));
    for (bool found;;) {
        json_word name;
        TRY(json_next_member(scanner, &name, &found));
        if (!found)
            return TRIGON_OK;
        const json_member *row = table;
        while (row->name && !text_is(name.text, row->name))
            row++;
        if (!row->name)
            return REFUSE(scanner->context, PROBLEM_UNKNOWN_OPTION, scanner->at,
                          "unknown member `%.*s`; expected %s", TEXT_QUOTED(name.text), expected);
        unsigned bit = 1U << (row - table);
        if (*given & bit)
            return REFUSE(scanner->context, PROBLEM_BAD_OPTION, scanner->at, "`%s` is given twice",
                          row->name);
        if (json_take_null(scanner))
            continue;
        *given |= bit;
        TRY(row->read(scanner, target));
    }
}

trigon_status json_get_member(trigon_context *context, text_span object, const char *name, text_span *value) {
    *value = (text_span){0};
    if (!object.data || *object.data != '{')
        return TRIGON_OK;
    json_scanner scanner = json_scan(context, object.data);
    bool found;
    TRY(json_open(&scanner, '{', "an object"));
    TRY(json_find_member(&scanner, name, &found));
    return found ? json_skip(&scanner, value) : TRIGON_OK;
}
