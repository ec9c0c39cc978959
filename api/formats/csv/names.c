#include "api/formats/csv/names.h"

#include <ctype.h>
#include <strings.h>

#define MOST_WORDS 4
#define LEAST_WHOLE_WORD 4 /* letters; shorter ones are mostly units, such as deg */
#define HASH_PRIME 0x100000001B3U

typedef struct {
    const char *names[AXIS_COUNT];
    bool degrees;
    bool is_everyday;
} usual_pair;

static const usual_pair usual[] = {
    {{"lon", "lat"}, .degrees = true},
    {{"lng", "lat"}, .degrees = true},
    {{"long", "lat"}, .degrees = true, .is_everyday = true},
    {{"longitude", "latitude"}, .degrees = true},
    {{"longitud", "latitud"}, .degrees = true},
    {{"longitudine", "latitudine"}, .degrees = true},
    {{"x", "y"}, .is_everyday = true},
    {{"xcoord", "ycoord"}, .degrees = false},
    {{"easting", "northing"}, .degrees = false},
    {{"eastings", "northings"}, .degrees = false},
    {{"east", "north"}, .is_everyday = true},
    {{"rechtswert", "hochwert"}, .degrees = false},
};

#define USUAL_END (usual + sizeof usual / sizeof *usual)

/* For each axis, the positive one and then the negative. */
static const char *const hemispheres[AXIS_COUNT][2] = {{"east", "west"}, {"north", "south"}};

static bool word_is(text_span word, const char *known) {
    return word.size == strlen(known) && strncasecmp(word.data, known, word.size) == 0;
}

static bool word_begins(text_span word, const char *start) {
    return word.size >= strlen(start) && strncasecmp(word.data, start, strlen(start)) == 0;
}

static bool is_hemisphere(text_span word, size_t axis, bool negative) {
    const char *known = hemispheres[axis][negative];
    return word_is(word, known) || (word.size == 1 && tolower((unsigned char)*word.data) == *known);
}

static const usual_pair *find_usual(text_span word, size_t axis) {
    for (const usual_pair *pair = usual; pair < USUAL_END; pair++)
        if (word_is(word, pair->names[axis]))
            return pair;
    return NULL;
}

/* Any byte over 127 counts, but for those of a degree sign. `at` is in `name`. */
static bool is_letter(text_span name, const char *at) {
    if (*at == '\xC2' && at + 1 < name.data + name.size && at[1] == '\xB0')
        return false;
    if (*at == '\xB0')
        return at > name.data && (unsigned char)at[-1] >= 0x80 && at[-1] != '\xC2';
    return isalnum((unsigned char)*at) || (unsigned char)*at >= 0x80;
}

/* Takes the next word off a name. A capital after a small letter begins a word, if `at_capitals`. */
static text_span take_word(text_span *name, bool at_capitals) {
    const char *begin = name->data, *end = begin + name->size;
    while (begin < end && !is_letter(*name, begin))
        begin++;
    const char *at = begin;
    while (at < end && is_letter(*name, at) &&
           !(at_capitals && at > begin && isupper((unsigned char)*at) && islower((unsigned char)at[-1])))
        at++;
    *name = text_between(at, end);
    return text_between(begin, at);
}

/* FNV-1a, in any letter case. */
static uint64_t add_to_hash(uint64_t hash, text_span word) {
    for (size_t index = 0; index < word.size; index++)
        hash = (hash ^ (uint64_t)tolower((unsigned char)word.data[index])) * HASH_PRIME;
    return hash;
}

static void add_other_word(axis_name *read, text_span word, size_t axis) {
    read->others = add_to_hash(read->others, word);
    if (find_usual(word, axis) || is_hemisphere(word, axis, false) || is_hemisphere(word, axis, true))
        return;
    read->stem = add_to_hash(read->stem, word);
    read->stem_words |= (uint64_t)1 << (add_to_hash(0, word) >> 40) % 64;
    if (word.size < LEAST_WHOLE_WORD || isdigit((unsigned char)word.data[word.size - 1]) ||
        word_begins(word, "deg") || word_begins(word, "decimal") || word_begins(word, "coord"))
        return;
    read->has_subject = true;
    read->is_adjective |= read->is_everyday;
}

/* A word for degrees outweighs any other, so north_lon is an x, and lat_lon is neither. */
static axis_name read_words(text_span name, size_t axis, bool at_capitals) {
    text_span words[MOST_WORDS + 1];
    size_t count = 0, key = 0;
    const usual_pair *found = NULL;
    while (count <= MOST_WORDS && (words[count] = take_word(&name, at_capitals)).size) {
        const usual_pair *own = find_usual(words[count], axis), *other = find_usual(words[count], 1 - axis);
        if (other && other->degrees)
            return (axis_name){0};
        if (own && (!found || own->degrees > found->degrees)) {
            found = own;
            key = count;
        }
        count++;
    }
    if (!found || count > MOST_WORDS)
        return (axis_name){0};
    axis_name read = {.fit = count == 1 ? FIT_EXACT : FIT_LOOSE, .degrees = found->degrees};
    for (size_t index = 0; index < count; index++)
        if (index == key)
            read.is_everyday = found->is_everyday && count > 1;
        else
            add_other_word(&read, words[index], axis);
    return read;
}

static text_span before_brackets(text_span name) {
    for (size_t index = 1; index < name.size; index++)
        if (name.data[index] == '(' || name.data[index] == '[')
            name.size = index;
    return name;
}

axis_name name_read(text_span name, size_t axis) {
    name = before_brackets(name);
    axis_name read = read_words(name, axis, false);
    return read.fit ? read : read_words(name, axis, true);
}

/* The two may be words of their own, or run together as in latlng. */
size_t name_first_axis(text_span name, bool *degrees) {
    for (text_span word; (word = take_word(&name, true)).size;) {
        text_span rest = name, next = take_word(&rest, true);
        for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
            for (const usual_pair *pair = usual; pair < USUAL_END; pair++) {
                if (!word_begins(word, pair->names[axis]))
                    continue;
                size_t size = strlen(pair->names[axis]);
                const usual_pair *second = find_usual(
                    size < word.size ? (text_span){word.data + size, word.size - size} : next, 1 - axis);
                if (second && second->degrees == pair->degrees) {
                    *degrees = pair->degrees;
                    return axis;
                }
            }
        }
    }
    return AXIS_COUNT;
}

/* As in store's, U.S. and w/. The word is not the first of its name, which ends at `end`. */
static bool is_fragment(text_span word, const char *end) {
    return word.size == 1 &&
           (word.data[-1] == '\'' || (word.data[-1] == '.' && isupper((unsigned char)word.data[-2])) ||
            (word.data + 1 < end && word.data[1] == '/'));
}

/* A name that mentions both hemispheres, or a negative sign, explains signs and does not replace them. In
 * west_lon the word says which longitude is meant, so it counts only after the first word. */
sign_rule name_sign_rule(text_span name, size_t axis) {
    size_t unit = before_brackets(name).size;
    bool is_negative = false, is_explained = memchr(name.data + unit, '-', name.size - unit) != NULL;
    bool is_positive = memchr(name.data, '+', name.size) != NULL;
    take_word(&name, true);
    for (text_span word; (word = take_word(&name, true)).size;) {
        is_negative |= is_hemisphere(word, axis, true) && !is_fragment(word, name.data + name.size);
        is_negative &= !find_usual(word, axis);
        is_explained |=
            is_hemisphere(word, axis, false) || word_begins(word, "neg") || word_is(word, "minus");
        is_positive |= word_is(word, "positive") || word_is(word, "pos");
    }
    return !is_negative || is_explained ? SIGN_AS_WRITTEN : is_positive ? SIGN_REVERSED : SIGN_OMITTED;
}
