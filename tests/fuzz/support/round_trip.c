#include "tests/fuzz/support/round_trip.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/import/csv.h"

#include <math.h>
#include <stdlib.h>

typedef VECTOR(trigon_point) point_vector;

static bool same_point(trigon_point a, trigon_point b) {
    return a.x == b.x && a.y == b.y;
}

/* Lists the chains that have points, each followed by NaN, without the repeats of its first that end it. */
static void list_chains(trigon_context *context, const geometry_chains *chains, uint32_t first, uint32_t end,
                        point_vector *list) {
    for (const uint32_t *starts = chains->starts.items + first; starts < chains->starts.items + end;
         starts++) {
        size_t count = starts[1] - starts[0];
        if (count == 0)
            continue;
        const trigon_point *points = chains->points.items + starts[0];
        while (count > 1 && same_point(points[count - 1], *points))
            count--;
        REQUIRE(VECTOR_APPEND(context, list, points, count) == TRIGON_OK);
        REQUIRE(VECTOR_PUSH(context, list, (trigon_point){NAN, NAN}) == TRIGON_OK);
    }
}

/* All that closing rings and dropping empty parts must leave as it is. */
static point_vector list_set(trigon_context *context, const geometry_set *set) {
    point_vector list = {0};
    const uint32_t *rings = set->polygon_starts.items, *polygons = set->region_starts.items;
    for (size_t region = 0; region < set->features.count; region++) {
        for (uint32_t polygon = polygons[region]; polygon < polygons[region + 1]; polygon++) {
            size_t before = list.count;
            list_chains(context, &set->rings, rings[polygon], rings[polygon + 1], &list);
            REQUIRE(list.count == before || VECTOR_PUSH(context, &list, (trigon_point){NAN, 1}) == TRIGON_OK);
        }
        list_chains(context, &set->paths, set->region_paths.items[region],
                    set->region_paths.items[region + 1], &list);
        REQUIRE(VECTOR_PUSH(context, &list, (trigon_point){NAN, 2}) == TRIGON_OK);
    }
    return list;
}

static geometry_set read_set(trigon_context *context, text_span document) {
    geometry_set set = {0};
    if (geometry_read_document(context, document, &set) != TRIGON_OK)
        fuzz_fail("%s in %s", context->error.detail, document.data);
    return set;
}

void round_trip(text_span document) {
    if (exchange_send("PUT /v1/layers/a", document).status != 201)
        return;
    exchange_reply download = exchange_send("GET /v1/layers/a/regions", text_of(""));
    REQUIRE(download.status == 200);
    trigon_context *context = fuzz_open();
    document = exchange_pad(document.data, document.size);
    geometry_set sent = {0};
    bool is_csv = false;
    REQUIRE(csv_has_features(context, document, &(csv_hints){0}, &is_csv) == TRIGON_OK);
    /* A CSV file makes a layer too, and has a target of its own. In UTF-16 or UTF-32 it begins with 0xFE,
     * 0xFF or 0. */
    if (geometry_read_document(context, document, &sent) != TRIGON_OK) {
        REQUIRE(is_csv || (unsigned char)*document.data >= 0xFE || !*document.data);
        geometry_set_free(&sent);
        free((void *)document.data);
        fuzz_close(context);
        return;
    }
    geometry_set back = read_set(context, download.body);
    point_vector expected = list_set(context, &sent), actual = list_set(context, &back);
    for (const uint32_t *starts = back.rings.starts.items;
         starts + 1 < back.rings.starts.items + back.rings.starts.count; starts++)
        REQUIRE(starts[1] - starts[0] >= 4 &&
                same_point(back.rings.points.items[starts[0]], back.rings.points.items[starts[1] - 1]));
    if (expected.count != actual.count ||
        (actual.count &&
         memcmp((char *)expected.items, (char *)actual.items, actual.count * sizeof *actual.items) != 0))
        fuzz_fail("the geometry came back as %s", download.body.data);
    VECTOR_FREE(&expected);
    VECTOR_FREE(&actual);
    geometry_set_free(&sent);
    geometry_set_free(&back);
    free((void *)document.data);
    fuzz_close(context);
}
