#include "api/formats/geometry/reader.h"
#include "tests/api/support.h"

#include <math.h>

TestSuite(geometry, .init = fixture_start, .fini = fixture_stop);

#define RING "[[0,0],[4,0],[4,4],[0,4]]"
#define POLYGON "{'type':'Polygon','coordinates':[" RING "]}"

Test(geometry, every_spelling_of_a_square_matches_alike) {
    const char *spellings[] = {
        RING,
        "\xEF\xBB\xBF\r\n" POLYGON "\r\n",
        "[ [ 0 , 4.0 , 7 , null ] ,\n\t[4e0,4,-1e38],[4,4],[0.4E1,-0],[0,1e-999],[0,4]]",
        "{'bbox':[0,0,4,4],'coordinates':[[" RING "]],'crs':{'type':'name'},'\\u0074ype':'MULTIPOLYGON'}",
        "{'geometry':" POLYGON ",'coordinates':'foreign','id':null,'properties':[],'type':'Feature'}",
        "{'features':[" POLYGON ",{'type':'Feature','geometry':null}],'type':'FeatureCollection'}",
        "{'geometries':[{'type':'GeometryCollection','geometries':[]},{'type':'Point','coordinates':[9,9]},"
        "null,"
        "{'geometries':[" POLYGON "],'type':'GeometryCollection'}],'type':'GeometryCollection'}",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        cr_assert_lt(send_json("PUT /v1/layers/a", spellings[i]), 300, "%s", reply.text);
        send_json("POST /v1/layers/a/locate", "{'points':[[1,1],[4,2],[9,9]]}");
        expect_member("matches", "[0,0,null]");
        expect_member("on_boundary", "[1]");
    }
}

Test(geometry, faults_are_named_with_their_place) {
    const struct {
        const char *body;
        unsigned status;
        const char *code, *pointer, *detail;
    } cases[] = {
        {"", 400, "malformed_json", "", "empty"},
        {"\xFF\xFE{", 400, "malformed_json", "", "UTF-16"},
        {POLYGON "," POLYGON, 400, "malformed_json", "", "more text"},
        {"{'type':'Feature','properties':{'n':'\xE9'}}", 400, "malformed_json", "/properties/n", "UTF-8"},
        {"[[0,0],[NaN,1]]", 400, "malformed_json", "/1/0", "NaN"},
        {"7", 400, "wrong_type", "", "not a number"},
        {"{'coordinates':[]}", 400, "bad_geometry", "", "`type`"},
        {"{'type':'Circle'}", 400, "bad_geometry", "/type", "Circle"},
        {"{'type':'Polygon'}", 400, "bad_geometry", "", "`coordinates`"},
        {"{'type':'Polygon','coordinates':[],'coordinates':[]}", 400, "bad_geometry", "/coordinates",
         "twice"},
        {"{'type':'Polygon','coordinates':" RING "}", 400, "wrong_type", "/coordinates/0/0", "a position"},
        {"{'type':'Polygon','coordinates':[[[0,0],[1]]]}", 400, "bad_geometry", "/coordinates/0/1",
         "two numbers"},
        {"[[0,0],[1,1e999]]", 422, "bad_coordinate", "/1/1", "1e999"},
        {"[[0,0],[-2e36,1]]", 422, "bad_coordinate", "/1/0", "2^120"},
        {"{'type':'Feature','id':{}}", 400, "wrong_type", "/id", "an id"},
        {"{'type':'Feature','properties':3}", 400, "wrong_type", "/properties", "an object"},
        {"{'type':'FeatureCollection','features':[" POLYGON ",{'type':'FeatureCollection'}]}", 400,
         "bad_geometry", "/features/1", "FeatureCollection"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        send_json("PUT /v1/layers/a", cases[i].body);
        expect_problem(cases[i].status, cases[i].code, cases[i].pointer, cases[i].detail);
    }
    cr_expect_eq(send_json("GET /v1/layers/a", ""), 404);
}

static unsigned put_nested(const char *before, const char *open, const char *close, const char *after,
                           int depth) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs(before, stream);
    for (int level = 0; level < 2 * depth; level++)
        fputs(level < depth ? open : close, stream);
    fputs(after, stream);
    fclose(stream);
    send_json("PUT /v1/layers/a", text);
    free(text);
    return reply.status;
}

Test(geometry, nesting_is_taken_up_to_its_limits) {
    const char *feature = "{'type':'Feature','foreign':";
    const char *collection = "{'type':'GeometryCollection','geometries':[";
    cr_expect_eq(put_nested(feature, "[", "]", "}", LIMIT_JSON_DEPTH - 1), 201);
    cr_expect_eq(put_nested("", collection, "]}", "", LIMIT_COLLECTION_DEPTH), 200);
    put_nested(feature, "[", "]", "}", LIMIT_JSON_DEPTH);
    expect_member("code", "'too_deep'");
    put_nested("", "[", "]", "", 1000000);
    expect_member("code", "'too_deep'");
    put_nested("", collection, "]}", "", LIMIT_COLLECTION_DEPTH + 1);
    expect_member("code", "'too_deep'");
}

Test(geometry, appends_lines_points_and_heights) {
    trigon_context context = {.options.work_limit = UINT64_MAX, .root = &context};
    char text[256] = "{\"type\":\"MultiLineString\",\"coordinates\":[[[0,1,5],[2,3]],[[4,5],[6,7],[8,9]]]}"
                     "[[0,0,1],[1,0,2],[0,1,3]] {\"type\":\"Point\",\"coordinates\":[7,8,9]}";
    json_scanner scanner = json_scan(&context, text);
    SCOPED_BY(geometry_set_free) geometry_set set = {.keeps_heights = true};
    for (int i = 0; i < 3; i++)
        cr_assert_eq(geometry_read(&scanner, &set), TRIGON_OK);
    cr_expect_arr_eq(set.region_paths.items, ((uint32_t[]){0, 2, 2, 3}), 16);
    cr_expect_arr_eq(set.paths.starts.items, ((uint32_t[]){0, 2, 5, 6}), 16);
    cr_expect_arr_eq(set.region_starts.items, ((uint32_t[]){0, 0, 1, 1}), 16);
    cr_expect_arr_eq(set.rings.heights.items, ((double[]){1, 2, 3}), 24);
    const double *heights = set.paths.heights.items;
    cr_expect(heights[0] == 5 && isnan(heights[1]) && heights[5] == 9 && set.paths.points.items[5].y == 8);
}
