#include "api/handlers/request/options.h"
#include "api/base/number.h"
#include "api/formats/json/decimal.h"
#include "api/handlers/request/error_hint.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#define DETAIL_BYTES sizeof((trigon_error){0}.detail)

typedef struct {
    char text[DETAIL_BYTES];
} word_list;

static void list_word(word_list *list, const char *word) {
    size_t used = strlen(list->text);
    (void)snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", word);
}

/* Rows that share a slot are names for one option. */
static word_list other_names(const option_row *table, const option_row *row) {
    word_list others = {""};
    for (const option_row *other = table; other->name; other++)
        if (other != row && other->slot == row->slot)
            list_word(&others, other->name);
    return others;
}

/* Finds the row of an option that is not given yet. */
static trigon_status find_row(trigon_context *context, const option_row *table, const option_value *values,
                              text_span name, const char *at, const option_row **found) {
    for (const option_row *row = table; row && row->name; row++) {
        if (!text_is(name, row->name))
            continue;
        if (values[row->slot].given) {
            word_list others = other_names(table, row);
            return REFUSE(context, PROBLEM_BAD_OPTION, at, "`%s` is given twice%s%s", row->name,
                          *others.text ? "; its other names are " : "", others.text);
        }
        *found = row;
        return TRIGON_OK;
    }
    return REFUSE(context, PROBLEM_UNKNOWN_OPTION, at, "unknown option `%.*s`" CALL_OPTIONS_FOLLOW,
                  TEXT_QUOTED(name));
}

static trigon_status take_choice(trigon_context *context, const option_row *row, option_value *value) {
    for (value->choice = 0; row->words[value->choice]; value->choice++)
        if (strcmp(value->text, row->words[value->choice]) == 0)
            return TRIGON_OK;
    word_list known = {""};
    for (const char *const *word = row->words; *word; word++)
        list_word(&known, *word);
    return REFUSE(context, PROBLEM_BAD_OPTION, value->json.data, "`%s` must be one of %s; not `%.40s`",
                  row->name, known.text, value->text);
}

static trigon_status check_whole(trigon_context *context, const option_row *row, const option_value *value) {
    if (value->number >= row->least && value->number <= UINT32_MAX && value->number == floor(value->number))
        return TRIGON_OK;
    return REFUSE(context, PROBLEM_BAD_OPTION, value->json.data,
                  "`%s` must be a whole number from %u to %u; not %.10g", row->name, row->least, UINT32_MAX,
                  value->number);
}

/* Python's HTTP clients spell these with a capital. */
static trigon_status take_typed_boolean(trigon_context *context, const option_row *row, option_value *value) {
    value->choice = strcasecmp(value->text, "true") == 0 || strcmp(value->text, "1") == 0;
    if (value->choice || strcasecmp(value->text, "false") == 0 || strcmp(value->text, "0") == 0)
        return TRIGON_OK;
    return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "`%s` must be true or false; not `%.40s`", row->name,
                  value->text);
}

/* A plus sign that was typed into a URL arrives as a space. */
static trigon_status take_typed_number(trigon_context *context, const option_row *row, option_value *value) {
    char *end = value->text + strlen(value->text);
    char *begin = value->text + strspn(value->text, " +");
    while (end > begin && end[-1] == ' ')
        end--;
    char *space = memchr(begin, ' ', (size_t)(end - begin));
    if (space && (space[-1] | 0x20) == 'e')
        *space = '+';
    if (number_parse(begin, end, &value->number) == end && !isnan(value->number))
        return row->kind == OPTION_WHOLE ? check_whole(context, row, value) : TRIGON_OK;
    return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "`%s` must be %s; not `%.40s`", row->name,
                  row->kind == OPTION_WHOLE ? "a whole number" : "a number, such as 2.35", value->text);
}

static trigon_status read_pair(trigon_context *context, api_pair pair, const option_row *table,
                               option_value *values) {
    char decoded[LIMIT_OPTION_BYTES + 1];
    const char *name = call_decode(text_of(pair.name), decoded, sizeof decoded) ? decoded : pair.name;
    const option_row *row;
    for (row = table; row && row->name; row++)
        if (row->kind == OPTION_DOTTED && strncmp(name, row->name, strlen(row->name)) == 0 &&
            name[strlen(row->name)] == '.') {
            values[row->slot].given = true;
            return TRIGON_OK;
        }
    TRY(find_row(context, table, values, text_of(name), NULL, &row));
    option_value *value = &values[row->slot];
    value->given = true;
    value->name = row->name;
    if (row->kind == OPTION_JSON || row->kind == OPTION_BULK || row->kind == OPTION_STREAM)
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "`%s` goes in the body, not in the URL", row->name);
    if (row->kind == OPTION_DOTTED)
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "in a URL, write `%s.NAME=VALUE`", row->name);
    value->encoded = pair.value ? pair.value : "";
    if (row->kind == OPTION_LIST)
        return TRIGON_OK;
    if (!call_decode(text_of(pair.value ? pair.value : ""), value->text, sizeof value->text))
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "`%s` has a bad %%-escape or is over %d bytes",
                      row->name, LIMIT_OPTION_BYTES);
    if (row->kind == OPTION_NUMBER || row->kind == OPTION_WHOLE)
        return take_typed_number(context, row, value);
    if (row->kind == OPTION_BOOLEAN)
        return take_typed_boolean(context, row, value);
    return row->kind == OPTION_CHOICE ? take_choice(context, row, value) : TRIGON_OK;
}

static trigon_status read_query(api_call *call, const option_row *table, option_value *values) {
    for (size_t index = 0; index < call->request->query_count; index++) {
        api_pair pair = call->request->query[index];
        if (*pair.name || pair.value) /* `a=1&&b=2` has an empty pair */
            TRY(read_pair(call->context, pair, table, values));
    }
    return TRIGON_OK;
}

static trigon_status read_member(json_scanner *scanner, const char *end, const option_row *row,
                                 option_value *value) {
    value->given = true;
    value->name = row->name;
    if (row->kind == OPTION_BULK)
        return json_skip_unchecked(scanner, end, &value->json);
    if (row->kind == OPTION_STREAM)
        return row->read(scanner, value->target);
    json_scanner reader = *scanner;
    TRY(json_skip(scanner, &value->json));
    if (row->kind == OPTION_JSON || row->kind == OPTION_LIST || row->kind == OPTION_DOTTED)
        return TRIGON_OK;
    if (row->kind == OPTION_BOOLEAN) {
        value->choice = text_is(value->json, "true");
        return value->choice || text_is(value->json, "false") ? TRIGON_OK
                                                              : json_refuse(&reader, "true or false");
    }
    if (row->kind == OPTION_NUMBER || row->kind == OPTION_WHOLE) {
        if (!decimal_read(reader.at, &value->number))
            return json_refuse(&reader, "a number");
        return row->kind == OPTION_WHOLE ? check_whole(scanner->context, row, value) : TRIGON_OK;
    }
    json_word word;
    TRY(json_read_word(&reader, "a string", &word));
    if (word.text.size > LIMIT_OPTION_BYTES || memchr(word.text.data, '\0', word.text.size))
        return REFUSE(scanner->context, PROBLEM_BAD_OPTION, value->json.data,
                      "`%s` holds a zero byte or is over %d bytes", row->name, LIMIT_OPTION_BYTES);
    memcpy(value->text, word.text.data, word.text.size);
    return row->kind == OPTION_CHOICE ? take_choice(scanner->context, row, value) : TRIGON_OK;
}

static trigon_status read_members(json_scanner scanner, text_span body, const option_row *table,
                                  option_value *values) {
    TRY(json_open(&scanner, '{', "an object of options"));
    for (;;) {
        json_word name;
        bool found;
        TRY(json_next_member(&scanner, &name, &found));
        if (!found)
            return json_end(&scanner, body);
        const option_row *row;
        TRY(find_row(scanner.context, table, values, name.text, scanner.at, &row));
        if (!json_take_null(&scanner))
            TRY(read_member(&scanner, body.data + body.size, row, &values[row->slot]));
    }
}

static trigon_status read_body(api_call *call, const option_row *table, option_value *values) {
    text_span body = call_json_body(call);
    json_scanner scanner;
    TRY(json_begin(call->context, body, &scanner));
    json_peek(&scanner);
    return read_members(scanner, body, table, values) == TRIGON_OK ? TRIGON_OK
                                                                   : error_hint_add(call, table, scanner);
}

static trigon_status require_all(api_call *call, const option_row *table, const option_value *values,
                                 const char *at) {
    for (const option_row *row = table; row && row->name; row++)
        if (row->required && !values[row->slot].given)
            return REFUSE(call->context, PROBLEM_MISSING_OPTION, at, "`%s` is required", row->name);
    return TRIGON_OK;
}

/* The names are too many for an error's own detail, so the call holds them for the problem document. */
static trigon_status note_names(api_call *call, const option_row *table, trigon_status status) {
    char *names = call->option_names;
    if (status != REFUSAL_STATUS(PROBLEM_UNKNOWN_OPTION))
        return status;
    (void)snprintf(names, sizeof call->option_names, "%s", table ? "" : "none");
    for (const option_row *row = table; row && row->name; row++) {
        size_t used = strlen(names);
        (void)snprintf(names + used, sizeof call->option_names - used, "%s%s", used ? ", " : "", row->name);
    }
    return status;
}

trigon_status options_from_query(api_call *call, const option_row *table, option_value *values) {
    TRY(note_names(call, table, read_query(call, table, values)));
    return require_all(call, table, values, NULL);
}

trigon_status options_from_request(api_call *call, const option_row *table, option_value *values) {
    TRY(note_names(call, table, read_query(call, table, values)));
    TRY(note_names(call, table, read_body(call, table, values)));
    return require_all(call, table, values, call->request->body);
}
