/* How a route declares its options, and what reading them gives. */
#ifndef TRIGON_API_REQUEST_OPTION_TABLE_H
#define TRIGON_API_REQUEST_OPTION_TABLE_H

#include "api/formats/json/scanner.h"

typedef enum option_kind {
    OPTION_CHOICE, /* one of the row's words; the first is the default */
    OPTION_TEXT,
    OPTION_NUMBER,
    OPTION_WHOLE,   /* a whole `number`, from the row's least up to UINT32_MAX */
    OPTION_BOOLEAN, /* `choice` is 1 for true */
    OPTION_JSON,    /* any value, in the body only */
    OPTION_LIST,    /* any value in the body, or names with commas between them in the query */
    OPTION_DOTTED,  /* any value in the body, or pairs named NAME.SOMETHING in the query, which the handler
                       reads */
    OPTION_BULK,    /* the same, but left unchecked if it is a flat array: the handler must read all of it */
    OPTION_STREAM,  /* in the body only; the row's reader takes it as it is met, which saves a pass over it */
} option_kind;

/* Starts as zeros, but for `target`. A null in the body counts as not given. */
typedef struct option_value {
    text_span json;      /* the value as it stands in the body; absent if it came from the query */
    const char *encoded; /* an OPTION_LIST as it stands in the query */
    void *target;        /* for the reader of an OPTION_STREAM; the handler sets it first */
    const char *name;    /* under which it was given */
    double number;
    unsigned choice;
    bool given;
    char text[LIMIT_OPTION_BYTES + 1];
} option_value;

/* NULL unless the option was given. */
static inline const char *option_text(const option_value *value) {
    return value->given ? value->text : NULL;
}

/* A table ends with a row of zeros. Rows with the same slot are other names for one option. */
typedef struct option_row {
    const char *name;
    unsigned slot; /* its place in the array of values */
    option_kind kind;
    bool required;
    unsigned least;
    const char *const *words; /* ends with NULL */
    trigon_status (*read)(json_scanner *scanner, void *target);
} option_row;

#endif
