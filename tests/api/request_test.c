#include "tests/api/samples.h"
#include "tests/api/support.h"

#include <stdlib.h>

static void start(void) {
    fixture_start();
    cr_assert_eq(send_json("PUT /v1/layers/a", SQUARES), 201);
}

TestSuite(request, .init = start, .fini = fixture_stop);

#define POST "POST /v1/layers/a/locate"
#define GET "GET /v1/layers/a/locate"
#define BINARY "\nContent-Type:Application/Octet-Stream; x=y"

Test(request, faults_are_named_with_their_place) {
    const struct {
        const char *line, *body;
        unsigned status;
        const char *code, *pointer, *detail;
    } cases[] = {
        {"GET /v2/\xFF", "", 404, "not_found", NULL, "/v2/?"},
        {"GET /v1/layers/b/locate?x=1&y=1", "", 404, "layer_not_found", NULL, "`b`"},
        {"GET /v1/layers/a%2Fb", "", 400, "bad_name", NULL, "a%2Fb"},
        {"GET /v1/layers/a%00", "", 400, "bad_name", NULL, "a%00"},
        {"GET /v1/layers/..", "", 400, "bad_name", NULL, ".."},
        {"GET /v1/layers?limit=1", "", 400, "unknown_option", NULL, "`limit`"},
        {GET "?x=1", "", 400, "missing_option", NULL, "`y`"},
        {GET "?x=1&lon=1&y=1", "", 400, "bad_option", NULL, "twice; its other names are x, lng"},
        {GET "?x=1,5&y=1", "", 400, "bad_option", NULL, "1,5"},
        {GET "?x&y=1", "", 400, "bad_option", NULL, "`x`"},
        {GET "?x=nan&y=1", "", 400, "bad_option", NULL, "nan"},
        {GET "?x=1&y=1e999", "", 422, "bad_coordinate", NULL, "`y`"},
        {GET "?x=1&y=1&select=%zz", "", 400, "bad_option", NULL, "escape"},
        {POST "?points=1", "{}", 400, "bad_option", NULL, "in the body"},
        {POST "?match=all", "{'points':[],'match':'all'}", 400, "bad_option", "/match", "twice"},
        {POST, "{'points':null}", 400, "missing_option", "", "`points`"},
        {POST, "[1,2]", 400, "wrong_type", "", "an object"},
        {POST, "[[1,2]]", 400, "missing_option", "", "wrap it"},
        {POST, "{'points':[],'selct':'id'}", 400, "unknown_option", "/selct", "`selct`"},
        {POST, "{'points':[],'select':'name'}", 400, "bad_option", "/select", "properties.NAME"},
        {POST, "{'points':[],'match':'any'}", 400, "bad_option", "/match", "first, all"},
        {POST, "{'points':[],'match':'all\\u0000'}", 400, "bad_option", "/match", "zero"},
        {POST, "{'points':[],'boundary':true}", 400, "wrong_type", "/boundary", "a string"},
        {POST, "{'points':7}", 400, "wrong_type", "/points", "positions"},
        {POST, "{'points':[1,2]}", 400, "wrong_type", "/points/0", "a position"},
        {POST, "{'points':[[1,2],'a']}", 400, "wrong_type", "/points/1", "a string"},
        {POST, "{'points':[[1,2],{'x':1}]}", 400, "wrong_type", "/points/1", "an object"},
        {POST, "{'points':[[1,2],[1e999,0]]}", 422, "bad_coordinate", "/points/1/0", "1e999"},
        {POST, "{'points':[[1,2],]}", 400, "malformed_json", "/points/1", "a value"},
        {POST, "{'points':[[1,2]}", 400, "malformed_json", "/points/0", "`,` or `]`"},
        {POST, "{'points':[[1,2]]]}", 400, "malformed_json", "/points", "`,` or `}`"},
        {POST, "{'points':[[1,2],'select':'id'}", 400, "malformed_json", "/points/1", "`,` or `]`"},
        {POST, "{'points':" SQUARES "}", 422, "unusable", "/points/features/0", "Point"},
        {POST BINARY, "123", 400, "malformed_binary", NULL, "3 bytes"},
        {POST "?match=all" BINARY, "", 400, "bad_option", NULL, "match=all"},
        {POST "?select=id" BINARY, "", 400, "bad_option", NULL, "select=id"},
        {"POST /v1/locate", "{'points':[],'regions':[[0,0],[0,null]]}", 400, "wrong_type", "/regions/1/1",
         "null"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        send_json(cases[i].line, cases[i].body);
        expect_problem(cases[i].status, cases[i].code, cases[i].pointer, cases[i].detail);
    }
}

Test(request, a_wrong_method_lists_the_right_ones) {
    cr_expect_eq(send_json("POST /v1/layers/a", ""), 405);
    cr_expect_str_eq(reply_header("Allow"), "GET, HEAD, PUT, PATCH, DELETE");
    cr_expect_eq(send_json("HEAD /v1/layers/%61", ""), 200);
}

Test(request, a_damaged_body_is_answered_only_if_it_is_valid_json) {
    static const char bytes[] = "[]{},:\" 1-.e";
    uint64_t random = 1;
    for (int round = 0; round < 30000; round++) {
        char body[] = "{\"match\":\"all\",\"points\":[[1,1], [3.5,3,0],null,[ 5,5 ] ] ,\"select\":\"id\"}";
        if (round % 2)
            memcpy(strstr(body, ",\"select"), "}", 2);
        for (int edit = 0; edit <= round % 3; edit++)
            body[next_random(&random) % strlen(body)] = bytes[next_random(&random) % (sizeof bytes - 1)];
        json_t *parsed = json_loads(body, JSON_DECODE_ANY, NULL);
        send_bytes(POST, body, strlen(body));
        bool same_count = json_array_size(json_object_get(reply.json, "matches")) ==
                          json_array_size(json_object_get(parsed, "points"));
        bool malformed = strstr(reply.text, "malformed_json");
        if (!reply.json || malformed == (parsed != NULL) || (reply.status == 200 && !same_count))
            cr_assert_fail("%s got %s", body, reply.text);
        json_decref(parsed);
    }
}

static void fail_each_allocation(const char *line, const char *body) {
    cr_assert_eq(send_json(line, body), 200, "%s", reply.text);
    char *expected = memcpy(malloc(reply.size), reply.text, reply.size);
    cache_clear(fixture.service->cache);
    long tries = sweep_allocations(line, body, 0, (text_span){expected, reply.size});
    cr_expect_gt(tries, 2);
    free(expected);
}

Test(request, each_failed_allocation_is_a_clean_503) {
    fail_each_allocation("PUT /v1/layers/a?id_property=r%C3%A9f", SQUARES);
    fail_each_allocation("GET /v1/layers", "");
    fail_each_allocation("GET /v1/layers/a/regions", "");
    fail_each_allocation(GET "?x=3&y=3&match=all", "");
    fail_each_allocation(POST,
                         "{'points':[[0,0],[3,3]],'sel\\u0065ct':'properties.r\\u00e9f','match':'all'}");
    fail_each_allocation(POST, "{'points':{'type':'MultiPoint','coordinates':[[0,0],[3,3]]}}");
    fail_each_allocation(
        POST, "{'points':{'type':'FeatureCollection','features':[{'type':'Point','coordinates':[1,1]}]}}");
    fail_each_allocation(POST BINARY, "0123456701234567");
    fail_each_allocation("POST /v1/locate", "{'regions':" SQUARES ",'points':[[1,1]]}");
}

#define RING "{'type':'Polygon','coordinates':[[[0,0],[9,0],[9,9],[0,9]],[[2,2],[7,2],[7,7],[2,7]]]}"
#define NOTCH "[[0,0],[4,0],[4,4],[2,1],[0,4]]"
#define SHAPES                                                                                               \
    "'shapes':[{'geometry':" RING "},{'geometry':" NOTCH                                                     \
    ",'angle':0.5,'position':[1,1]},{'geometry':" SQUARES "},"                                               \
    "{'geometry':[[0,0],[4,4],[4,0],[0,4]]},{'circle':{'center':[2,2],'radius':1}},"                         \
    "{'geometry':{'type':'LineString','coordinates':[[-1,1],[5,3]]}}]"

Test(request, each_failed_allocation_of_a_decomposition_is_a_clean_503) {
    fail_each_allocation("POST /v1/decompose?max_vertices=4", "{'geometry':" RING "}");
    fail_each_allocation("POST /v1/decompose?method=extend", "{'geometry':" RING "}");
    fail_each_allocation("POST /v1/decompose?method=optimal", "{'geometry':" NOTCH "}");
    fail_each_allocation("POST /v1/decompose?method=triangles&format=geojson", "{'geometry':" SQUARES "}");
}

Test(request, each_failed_allocation_of_a_collision_is_a_clean_503) {
    fail_each_allocation("POST /v1/collide?contacts=true", "{" SHAPES "}");
    fail_each_allocation("POST /v1/collide", "{'pairs':[[1,0],[4,2]]," SHAPES "}");
    fail_each_allocation("POST /v1/layers/a/collide?select=properties.name", "{" SHAPES "}");
}

Test(request, each_failed_allocation_of_a_reply_in_chunks_is_a_clean_503) {
    char body[4000];
    char *end = stpcpy(body, "{'shapes':[{'circle':{'radius':1}}");
    for (int i = 1; i < 100; i++)
        end = stpcpy(end, ",{'circle':{'radius':1}}");
    stpcpy(end, "]}");
    send_json("POST /v1/collide", body);
    cr_assert_gt(reply.response.chunk_count, 2);
    fail_each_allocation("POST /v1/collide", body);
}

Test(request, a_put_that_runs_short_changes_nothing) {
    for (long nth = 1;; nth++) {
        fixture.allocations_until_failure = nth;
        if (send_json("PUT /v1/layers/a", "[[7,7],[9,7],[7,9]]") == 200)
            break;
        send_json(GET "?x=1&y=1", "");
        expect_member("match", "'west'");
    }
}
