/* The names that columns of coordinates usually have. */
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

/* How well a name fits an axis. Sets *degrees if it speaks of longitude or latitude. */
name_fit name_fit_of(text_span name, size_t axis, bool *degrees);

#endif
