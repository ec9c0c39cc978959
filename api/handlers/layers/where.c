#include "api/handlers/layers/where.h"
#include "api/catalog/segments/value_key.h"
#include "api/formats/json/values.h"
#include "api/handlers/request/name_list.h"

#define PREFIX "where."
#define SCALAR_TYPES (VALUE_BOOLEAN | VALUE_NUMBER | VALUE_STRING)

static const struct {
    const char *name;
    unsigned orders;
} comparisons[] = {{"lt", ORDER_BELOW},
                   {"lte", ORDER_BELOW | ORDER_EQUAL},
                   {"gt", ORDER_ABOVE},
                   {"gte", ORDER_ABOVE | ORDER_EQUAL}};

/* 0 if the name is no comparison's. */
static unsigned orders_of(text_span name) {
    for (size_t index = 0; index < sizeof comparisons / sizeof *comparisons; index++)
        if (text_is(name, comparisons[index].name))
            return comparisons[index].orders;
    return 0;
}

trigon_status where_read_value(const layer_column *column, text_span name, text_span value, bool is_json,
                               text_buffer *room, wanted_value *wanted) {
    room->size = 0;
    if (is_json)
        TRY(value_key_add_json(room, value));
    else
        value_key_add_literal(room, value);
    size_t middle = room->size;
    if (!is_json)
        value_key_add_string(room, value);
    TRY(room->status);
    /* A column that holds nothing yet has no type to differ from. */
    unsigned types =
        VALUE_NULL | (column->types & ~(unsigned)VALUE_NULL ? column->types & SCALAR_TYPES : SCALAR_TYPES);
    const text_span keys[] = {{room->data, middle}, {room->data + middle, room->size - middle}};
    wanted->count = 0;
    for (size_t index = 0; index < 2; index++)
        if (keys[index].size > 0 && value_key_type(keys[index]) & types)
            wanted->keys[wanted->count++] = keys[index];
    if (wanted->count > 0)
        return TRIGON_OK;
    return REFUSE(room->context, PROBLEM_WRONG_TYPE, is_json ? value.data : NULL,
                  "the property `%.*s` holds %s, so it cannot be compared with `%.*s`", TEXT_QUOTED(name),
                  value_types_name(column->types), TEXT_QUOTED(value));
}

/* A region passes if its value equals, or has one of these orders to, any of the values. */
typedef struct {
    text_span name;
    const char *at;  /* in the body; NULL for a condition in the query string */
    unsigned orders; /* 0 for equality */
    VECTOR(text_span) values;
    api_call *call; /* to warn, for a condition in the query string */
} condition;

static void condition_free(condition *test) {
    VECTOR_FREE(&test->values);
}

/* The value is followed by a zero byte. */
static bool is_list_of_numbers(text_span value) {
    return value.size > 0 && strspn(value.data, "0123456789.-, ") == value.size;
}

static trigon_status mark_value(trigon_context *context, const condition *test, layer_column *column,
                                size_t segment, text_span value, text_buffer *room, uint64_t *mask) {
    wanted_value wanted;
    TRY(where_read_value(column, test->name, value, test->at != NULL, room, &wanted));
    for (const text_span *key = wanted.keys; key < wanted.keys + wanted.count; key++) {
        if (!test->orders) {
            TRY(layer_column_mark_equal(context, column, segment, *key, mask));
        } else if (value_key_type(*key) & (VALUE_NUMBER | VALUE_STRING)) {
            if (test->call && value_key_type(*key) == VALUE_STRING && is_list_of_numbers(value) &&
                !strchr(value.data + 1, '-'))
                call_warn(test->call, "compared_as_text",
                          "a bound is a number, but its property holds text, in which 9 comes after 120");
            return layer_column_mark_ordered(context, column, segment, *key, test->orders, mask);
        } else if (key + 1 == wanted.keys + wanted.count) {
            return REFUSE(context, PROBLEM_WRONG_TYPE, test->at ? value.data : NULL,
                          "a bound on `%.*s` must be a number or text; not `%.*s`", TEXT_QUOTED(test->name),
                          TEXT_QUOTED(value));
        }
    }
    return TRIGON_OK;
}

static trigon_status narrow_view(trigon_context *context, const condition *test, text_span property,
                                 region_layer *view) {
    SCOPED_BY(layer_column_free) layer_column column = {0};
    SCOPED text_buffer room = {.context = context};
    TRY(layer_column_open(context, view, property, &column));
    for (size_t segment = 0; segment < view->segment_count; segment++) {
        shared_words *mask = view->segments[segment].mask;
        SCOPED uint64_t *passed = NULL;
        TRY(ALLOCATE_ZEROED(context, &passed, mask->count));
        for (size_t value = 0; value < test->values.count; value++)
            TRY(mark_value(context, test, &column, segment, test->values.items[value], &room, passed));
        for (size_t word = 0; word < mask->count; word++)
            mask->words[word] &= passed[word];
        TRY(context_spend(context, 1 + mask->count / 16));
    }
    return TRIGON_OK;
}

static trigon_status apply(trigon_context *context, const condition *test, layer_list *layers) {
    layer_field field;
    TRY(layer_list_find_field(context, layers, "where", test->name, test->at, &field));
    for (size_t index = 0; index < layers->count; index++) {
        if (!field.properties[index].data)
            continue;
        if (!layers->items[index]->whole) {
            region_layer *view = NULL;
            TRY(layer_create_view(context, layers->items[index], &view));
            layer_release(&layers->items[index]);
            layers->items[index] = view;
        }
        TRY(narrow_view(context, test, field.properties[index], layers->items[index]));
    }
    return TRIGON_OK;
}

trigon_status where_apply_cell(trigon_context *context, text_span name, text_span cell, layer_list *layers) {
    return apply(context, &(condition){.name = name, .values = {&cell, cell.size > 0, 1}}, layers);
}

static trigon_status add_json_value(json_scanner *scanner, void *test) {
    text_span value;
    TRY(json_skip(scanner, &value));
    return VECTOR_PUSH(scanner->context, &((condition *)test)->values, value);
}

static trigon_status apply_bounds(json_scanner *scanner, condition *test, layer_list *layers) {
    TRY(json_open(scanner, '{', "bounds"));
    for (size_t count = 0;; count++) {
        json_word name;
        bool found;
        TRY(json_next_member(scanner, &name, &found));
        if (!found && count > 0)
            return TRIGON_OK;
        test->orders = found ? orders_of(name.text) : 0;
        if (!test->orders || count == LIMIT_FIELDS)
            return REFUSE(scanner->context, PROBLEM_BAD_OPTION, found ? scanner->at : test->at,
                          "the bounds on `%.*s` must be some of lt, lte, gt and gte",
                          TEXT_QUOTED(test->name));
        test->values.count = 0;
        TRY(add_json_value(scanner, test));
        TRY(apply(scanner->context, test, layers));
    }
}

static trigon_status refuse_count(trigon_context *context, const char *at) {
    return REFUSE(context, PROBLEM_OVER_LIMIT, at, "`where` has more than %d conditions", LIMIT_FIELDS);
}

trigon_status where_apply_json(json_scanner scanner, layer_list *layers) {
    TRY(json_open(&scanner, '{', "an object of conditions, such as {\"kind\":\"depot\"}"));
    for (size_t count = 0;; count++) {
        json_word name;
        bool found;
        TRY(json_next_member(&scanner, &name, &found));
        if (!found)
            return TRIGON_OK;
        if (count == LIMIT_FIELDS)
            return refuse_count(scanner.context, scanner.at);
        SCOPED_BY(condition_free) condition test = {.name = name.text, .at = scanner.at};
        if (*scanner.at == '{') {
            TRY(apply_bounds(&scanner, &test, layers));
            continue;
        }
        TRY(*scanner.at == '[' ? json_read_each(&scanner, "values", add_json_value, &test)
                               : add_json_value(&scanner, &test));
        TRY(apply(scanner.context, &test, layers));
    }
}

typedef struct {
    uint32_t name;
    size_t start, size;
} query_value;

/* The pairs of a query string, decoded. Each value is followed by a zero byte. */
typedef struct {
    text_set names;
    text_buffer text;
    VECTOR(query_value) values;
} query_conditions;

static void query_free(query_conditions *query) {
    text_set_free(&query->names);
    trigon_memory_free(query->text.data);
    VECTOR_FREE(&query->values);
}

static trigon_status read_query(api_call *call, query_conditions *query) {
    trigon_context *context = call->context;
    SCOPED text_buffer decoded = {.context = context};
    for (const api_pair *pair = call->request->query;
         pair < call->request->query + call->request->query_count; pair++) {
        TRY(name_list_decode("where", pair->name, &decoded));
        if (strncmp(decoded.data, PREFIX, strlen(PREFIX)) != 0)
            continue;
        uint32_t name = 0;
        TRY(text_set_add(context, &query->names, text_of(decoded.data + strlen(PREFIX)), &name));
        if (name == LIMIT_FIELDS)
            return refuse_count(context, NULL);
        TRY(name_list_decode("where", pair->value ? pair->value : "", &decoded));
        TRY(VECTOR_PUSH(context, &query->values, (query_value){name, query->text.size, decoded.size}));
        text_add_span(&query->text, (text_span){decoded.data, decoded.size + 1});
    }
    return query->text.status;
}

/* A comma may be part of a text, so only numbers are listed with commas. */
static trigon_status add_query_value(api_call *call, text_span value, condition *test) {
    const char *comma = memchr(value.data, ',', value.size);
    if (comma && !test->orders && !is_list_of_numbers(value))
        call_warn(call, "comma_in_filter",
                  "a value of `where` has a comma, and is read as one text; for any of several, repeat the "
                  "parameter");
    for (; comma && !test->orders && is_list_of_numbers(value); comma = memchr(value.data, ',', value.size)) {
        TRY(VECTOR_PUSH(call->context, &test->values, text_between(value.data, comma)));
        value = text_between(comma + 1, value.data + value.size);
    }
    return VECTOR_PUSH(call->context, &test->values, value);
}

static trigon_status apply_query(api_call *call, layer_list *layers) {
    SCOPED_BY(query_free) query_conditions query = {.text.context = call->context};
    TRY(read_query(call, &query));
    for (size_t name = 0; name < text_set_count(&query.names); name++) {
        SCOPED_BY(condition_free) condition test = {.name = text_set_at(&query.names, name), .call = call};
        const char *dot = memrchr(test.name.data, '.', test.name.size);
        test.orders = dot ? orders_of(text_between(dot + 1, test.name.data + test.name.size)) : 0;
        test.name = test.orders ? text_between(test.name.data, dot) : test.name;
        for (size_t index = 0; index < query.values.count; index++)
            if (query.values.items[index].name == name)
                TRY(add_query_value(call,
                                    (text_span){query.text.data + query.values.items[index].start,
                                                query.values.items[index].size},
                                    &test));
        if (test.orders && test.values.count > 1)
            return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL, "`where.%.*s` is given twice",
                          TEXT_QUOTED(text_set_at(&query.names, name)));
        TRY(apply(call->context, &test, layers));
    }
    return TRIGON_OK;
}

trigon_status where_apply(api_call *call, const option_value *where, layer_list *layers) {
    if (!where->given)
        return TRIGON_OK;
    return where->json.data ? where_apply_json(json_scan(call->context, where->json.data), layers)
                            : apply_query(call, layers);
}
