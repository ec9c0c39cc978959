#include "api/formats/csv/names.h"

#include <ctype.h>
#include <strings.h>

#define MOST_WORDS 4

static const struct {
    const char *names[AXIS_COUNT];
    bool degrees;
} usual[] = {
    {{"lon", "lat"}, true},
    {{"lng", "lat"}, true},
    {{"long", "lat"}, true},
    {{"longitude", "latitude"}, true},
    {{"longitud", "latitud"}, true},
    {{"longitudine", "latitudine"}, true},
    {{"x", "y"}, false},
    {{"xcoord", "ycoord"}, false},
    {{"easting", "northing"}, false},
    {{"eastings", "northings"}, false},
    {{"east", "north"}, false},
    {{"rechtswert", "hochwert"}, false},
};

static bool is_letter(char byte) {
    return isalnum((unsigned char)byte) || (unsigned char)byte >= 0x80;
}

/* Takes the next word off a name. A capital after a small letter begins a word, if `at_capitals`. */
static text_span take_word(text_span *name, bool at_capitals) {
    const char *begin = name->data, *end = begin + name->size;
    while (begin < end && !is_letter(*begin))
        begin++;
    const char *at = begin;
    while (at < end && is_letter(*at) &&
           !(at_capitals && at > begin && isupper((unsigned char)*at) && islower((unsigned char)at[-1])))
        at++;
    *name = text_between(at, end);
    return text_between(begin, at);
}

static name_fit fit_words(text_span name, size_t axis, bool at_capitals, bool *degrees) {
    bool found = false;
    size_t count = 0;
    for (text_span word; count <= MOST_WORDS && (word = take_word(&name, at_capitals)).size; count++) {
        for (size_t row = 0; row < sizeof usual / sizeof *usual; row++) {
            const char *known = usual[row].names[axis];
            if (word.size == strlen(known) && strncasecmp(word.data, known, word.size) == 0) {
                found = true;
                *degrees = usual[row].degrees;
            }
        }
    }
    return !found || count > MOST_WORDS ? FIT_NONE : count == 1 ? FIT_EXACT : FIT_LOOSE;
}

name_fit name_fit_of(text_span name, size_t axis, bool *degrees) {
    for (size_t index = 1; index < name.size; index++)
        if (name.data[index] == '(' || name.data[index] == '[')
            name.size = index;
    name_fit fit = fit_words(name, axis, false, degrees);
    return fit ? fit : fit_words(name, axis, true, degrees);
}
