#include "api/formats/geometry/warnings.h"
#include "api/formats/geometry/position.h"
#include "api/formats/json/writer.h"

#include <math.h>

static void keep(warning_list *list, warning added) {
    size_t place = list->kept;
    while (place > 0 && list->first[place - 1].region > added.region)
        place--;
    if (place == TRIGON_MAX_WARNINGS)
        return;
    list->kept += list->kept < TRIGON_MAX_WARNINGS;
    memmove(&list->first[place + 1], &list->first[place], (list->kept - 1 - place) * sizeof added);
    list->first[place] = added;
}

void warning_list_put(warning_list *list, warning added) {
    keep(list, added);
    list->count++;
}

void warning_list_add(warning_list *list, const char *code, const char *detail, size_t region) {
    warning_list_put(list, (warning){code, detail, (uint32_t)region, {NAN, NAN}});
}

void warning_list_add_repairs(warning_list *list, const trigon_warnings *repairs) {
    for (size_t index = 0; index < warnings_listed(repairs->count); index++) {
        const trigon_warning *repair = &repairs->first[index];
        keep(list, (warning){trigon_warning_code(repair->kind), trigon_warning_detail(repair->kind),
                             repair->region, repair->at});
    }
    list->count += repairs->count;
}

/* *paired counts the pairs that have been written. */
static void write_heights(const warning_list *list, const warning *item, size_t *paired, text_buffer *out) {
    if (!list->height_pairs || *paired == list->height_pairs->count)
        return;
    trigon_height_pair pair = list->height_pairs->first[*paired];
    if (item->code == trigon_warning_code(TRIGON_SURFACE_CHANGED)) {
        json_write_number(out, "distance", fabs(pair.kept - pair.other));
        json_write_number(out, "before", pair.other);
        json_write_number(out, "after", pair.kept);
        ++*paired;
    } else if (item->code == trigon_warning_code(TRIGON_HEIGHT_CONFLICT)) {
        json_begin_array(out, "heights");
        json_write_number(out, NULL, pair.kept);
        json_write_number(out, NULL, pair.other);
        json_end_array(out);
        json_write_number(out, "kept", pair.kept);
        ++*paired;
    }
}

void warning_list_write(const warning_list *list, text_buffer *out) {
    json_begin_array(out, "warnings");
    for (size_t index = 0, paired = 0; index < list->kept; index++) {
        const warning *item = &list->first[index];
        json_begin_object(out, NULL);
        json_write_word(out, "code", item->code);
        if (item->region != TRIGON_NONE)
            json_write_integer(out, "region", item->region);
        if (!isnan(item->at.x))
            position_write(out, "at", item->at);
        write_heights(list, item, &paired, out);
        json_write_word(out, "detail", item->detail);
        json_end_object(out);
    }
    json_end_array(out);
    json_write_integer(out, "warning_count", list->count);
}
