#include "api/handlers/triangulate/size.h"
#include "api/formats/geometry/position.h"
#include "api/formats/json/values.h"

#define DEFAULT_GROWTH 0.3

trigon_status size_check_positive(trigon_context *context, const char *name, double value, const char *at) {
    if (value > 0 && value <= TRIGON_MAX_MAGNITUDE)
        return TRIGON_OK;
    return REFUSE(context, PROBLEM_BAD_OPTION, at, "`%s` must be above 0 and at most 2^120; not %.10g", name,
                  value);
}

trigon_status size_read_length(json_scanner *scanner, const char *name, double *length) {
    const char *at;
    TRY(json_read_number(scanner, "a number as a size", length, &at));
    return size_check_positive(scanner->context, name, *length, at);
}

static trigon_status read_place(json_scanner *scanner, void *source) {
    double height;
    return position_read(scanner, &((trigon_size_source *)source)->at, &height);
}

static trigon_status read_source_size(json_scanner *scanner, void *source) {
    return size_read_length(scanner, "size", &((trigon_size_source *)source)->size);
}

static trigon_status read_growth(json_scanner *scanner, void *source) {
    double *growth = &((trigon_size_source *)source)->growth;
    const char *at;
    TRY(json_read_number(scanner, "a number as a growth", growth, &at));
    if (*growth >= 0 && *growth <= TRIGON_MAX_MAGNITUDE)
        return TRIGON_OK;
    return REFUSE(scanner->context, PROBLEM_BAD_OPTION, at, "`growth` must be from 0 to 2^120; not %.10g",
                  *growth);
}

static trigon_status read_source(json_scanner *scanner, void *target) {
    enum {
        AT,
        SIZE
    };
    static const json_member members[] = {
        [AT] = {"at", read_place}, [SIZE] = {"size", read_source_size}, {"growth", read_growth}, {0}};
    size_field *field = target;
    const char *at = json_skip_space(scanner->at);
    if (field->sources.count == TRIGON_MAX_SIZE_SOURCES)
        return REFUSE(scanner->context, PROBLEM_OVER_LIMIT, at, "there are more than %d sources",
                      TRIGON_MAX_SIZE_SOURCES);
    trigon_size_source source = {.growth = DEFAULT_GROWTH};
    unsigned given;
    TRY(json_read_members(scanner, "a source, as an object with `at`, `size` and perhaps `growth`", members,
                          &source, &given));
    if (!(given & 1U << AT) || !(given & 1U << SIZE))
        return REFUSE(scanner->context, PROBLEM_MISSING_OPTION, at, "a source needs `at` and `size`");
    return VECTOR_PUSH(scanner->context, &field->sources, source);
}

static trigon_status read_sources(json_scanner *scanner, void *field) {
    return json_read_each(scanner, "an array of sources", read_source, field);
}

static trigon_status read_default(json_scanner *scanner, void *field) {
    return size_read_length(scanner, "default", &((size_field *)field)->size);
}

static trigon_status read_boundary(json_scanner *scanner, void *field) {
    return size_read_length(scanner, "boundary", &((size_field *)field)->boundary);
}

static trigon_status read_sample(json_scanner *scanner, void *target) {
    size_field *field = target;
    const char *at = json_skip_space(scanner->at);
    if (field->points.count == LIMIT_FIELD_POINTS)
        return REFUSE(scanner->context, PROBLEM_OVER_LIMIT, at, "a size field has more than %d points",
                      LIMIT_FIELD_POINTS);
    trigon_point point;
    double size;
    TRY(position_read(scanner, &point, &size));
    if (isnan(size))
        return REFUSE(scanner->context, PROBLEM_BAD_OPTION, at, "a point of a size field is [x, y, size]");
    TRY(size_check_positive(scanner->context, "size", size, at));
    TRY(VECTOR_PUSH(scanner->context, &field->sizes, size));
    return VECTOR_PUSH(scanner->context, &field->points, point);
}

static trigon_status read_samples(json_scanner *scanner, void *field) {
    return json_read_each(scanner, "an array of [x, y, size]", read_sample, field);
}

static trigon_status read_field(json_scanner *scanner, void *field) {
    static const json_member members[] = {{"points", read_samples}, {0}};
    const char *at = json_skip_space(scanner->at);
    unsigned given;
    TRY(json_read_members(scanner, "an object with `points`", members, field, &given));
    if (((size_field *)field)->points.count == 0)
        return REFUSE(scanner->context, PROBLEM_MISSING_OPTION, at,
                      "a `field` needs at least one of `points`");
    return TRIGON_OK;
}

void size_field_free(size_field *field) {
    VECTOR_FREE(&field->sources);
    VECTOR_FREE(&field->points);
    VECTOR_FREE(&field->sizes);
}

trigon_status size_field_read(json_scanner *scanner, void *field) {
    static const json_member members[] = {{"default", read_default},
                                          {"boundary", read_boundary},
                                          {"sources", read_sources},
                                          {"field", read_field},
                                          {0}};
    char first = json_peek(scanner);
    if (first == '-' || (first >= '0' && first <= '9'))
        return size_read_length(scanner, "size", &((size_field *)field)->size);
    unsigned given;
    return json_read_members(scanner,
                             "a number, or an object with `default`, `boundary`, `sources` or `field`",
                             members, field, &given);
}
