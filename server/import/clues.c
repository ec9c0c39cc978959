#include "server/import/clues.h"

#include <cpl_vsi.h>

#define PIECE_BYTES (256 << 10)
/* Pieces overlap by more than the length of any clue. */
#define OVERLAP_BYTES 256

/* The value of the first member that has this name, which is in quotes; or NULL. */
static const char *find_value(const char *text, const char *name) {
    const char *at = strstr(text, name);
    return at ? at + strlen(name) + strspn(at + strlen(name), ": \t\r\n") : NULL;
}

/* A number that a piece cuts short is followed by no other byte, and is met again in the next. */
static void note_esri_json(const char *text, text_clues *clues) {
    const char *code = find_value(text, "\"wkid\""), *paged = find_value(text, "\"exceededTransferLimit\"");
    if (code && !clues->esri_code && code[strspn(code, "0123456789")])
        clues->esri_code = strtol(code, NULL, 10);
    clues->states_system |= clues->esri_code > 0 || strstr(text, "\"wkt\"");
    clues->is_one_page |= paged && *paged == 't';
}

static void note_gml(const char *text, text_clues *clues) {
    clues->states_system |= strstr(text, "srsName") != NULL;
    for (const char *at = text; !clues->has_leading_zero && (at = strstr(at, ">0")); at++) {
        size_t digits = strspn(at + 1, "0123456789");
        clues->has_leading_zero = digits > 1 && at[1 + digits] == '<';
    }
}

text_clues clues_find(import_format format, const char *path) {
    static char text[PIECE_BYTES + 1];
    text_clues clues = {0};
    VSILFILE *file = format == IMPORT_GML || format == IMPORT_ESRI_JSON ? VSIFOpenL(path, "rb") : NULL;
    if (!file)
        return clues;
    for (size_t kept = 0;; kept = OVERLAP_BYTES) {
        size_t size = kept + VSIFReadL(text + kept, 1, PIECE_BYTES - kept, file);
        text[size] = '\0';
        (format == IMPORT_GML ? note_gml : note_esri_json)(text, &clues);
        if (size < PIECE_BYTES)
            break;
        memmove(text, text + size - OVERLAP_BYTES, OVERLAP_BYTES);
    }
    (void)VSIFCloseL(file);
    return clues;
}
