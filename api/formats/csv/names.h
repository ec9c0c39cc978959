/* What the name of a column says about coordinates. */
#ifndef TRIGON_API_CSV_NAMES_H
#define TRIGON_API_CSV_NAMES_H

#include "api/base/text.h"

enum {
    AXIS_X,
    AXIS_Y,
    AXIS_COUNT
};

typedef enum name_fit {
    FIT_NONE,
    FIT_LOOSE, /* a usual name is one of its words, as in stop_lon */
    FIT_EXACT, /* it is a usual name, but for letter case, punctuation and a unit in brackets */
} name_fit;

/* A name, as that of one axis. */
typedef struct axis_name {
    name_fit fit;
    bool degrees;      /* it speaks of longitude or latitude */
    bool is_everyday;  /* its usual name has other meanings too, as `long` has */
    bool has_subject;  /* another of its words is no unit or abbreviation */
    bool is_adjective; /* such a word follows an everyday one, as in long_term */
    /* Hashes of its other words, or 0 for none. The stem leaves out the axis's hemispheres. */
    uint64_t others, stem;
    uint64_t stem_words; /* a bit for each word of the stem, by its hash */
} axis_name;

axis_name name_read(text_span name, size_t axis);

/* For a name of both coordinates, such as lat_lon: the axis that comes first. Otherwise AXIS_COUNT. */
size_t name_first_axis(text_span name, bool *degrees);

/* What a name or a unit says of the sign of degrees. */
typedef enum sign_rule {
    SIGN_AS_WRITTEN,
    SIGN_OMITTED,  /* they are west or south, as in Longitude (W), and may lack their minus sign */
    SIGN_REVERSED, /* west or south is said to be positive */
} sign_rule;

sign_rule name_sign_rule(text_span name, size_t axis);

#endif
