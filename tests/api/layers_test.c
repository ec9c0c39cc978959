#include "tests/api/samples.h"
#include "tests/api/support.h"

TestSuite(layers, .init = fixture_start, .fini = fixture_stop);

#define TRIANGLE "[[0,0],[1.50,0],[0,0.1]]"

static unsigned send_tagged(const char *start, const char *tag, const char *body) {
    char line[256];
    snprintf(line, sizeof line, "%s%s", start, tag);
    return send_json(line, body);
}

Test(layers, are_created_replaced_listed_and_deleted) {
    cr_assert_eq(send_json("PUT /v1/layers/b", SQUARES), 201);
    cr_assert_eq(send_json("PUT /v1/layers/c", SQUARES), 201);
    cr_assert_eq(send_json("PUT /v1/layers/a", SQUARES), 201);
    cr_assert_eq(send_json("PUT /v1/layers/b", TRIANGLE), 200);
    cr_expect(strstr(reply.text, "\"regions\":1,\"vertices\":3,"));
    cr_expect(strstr(reply.text, "\"bbox\":[0,0,1.5,0.1]"));
    cr_assert_eq(send_json("DELETE /v1/layers/a", ""), 204);
    send_json("DELETE /v1/layers/a", "");
    expect_problem(404, "layer_not_found", NULL, "`a`");
    send_json("GET /v1/layers/", "");
    const char *names[2];
    int regions[2];
    cr_assert_eq(json_unpack(reply.json, "{s[{sssi}{sssi}!]}", "layers", "name", &names[0], "regions",
                             &regions[0], "name", &names[1], "regions", &regions[1]),
                 0);
    cr_expect(*names[0] == 'b' && regions[0] == 1 && *names[1] == 'c' && regions[1] == 3);
}

Test(layers, an_empty_one_matches_nothing) {
    cr_assert_eq(send_json("PUT /v1/layers/a", "{'type':'FeatureCollection','features':[]}"), 201);
    expect_member("bbox", "null");
    send_json("GET /v1/layers/a/locate?x=0&y=0", "");
    expect_member("match", "null");
}

Test(layers, regions_come_back_as_uploaded_and_keep_the_version) {
    send_json("PUT /v1/layers/a", "{'type':'Feature', 'id':123456789012345678901234567890,\n"
                                  " 'properties':{ 'a b':[1.10, 1e999] }, 'geometry':" TRIANGLE "}");
    char tag[64];
    snprintf(tag, sizeof tag, "%s", reply_header("ETag"));
    send_json("GET /v1/layers/a/regions", "");
    cr_assert_str_eq(
        reply.text,
        "{\"type\":\"FeatureCollection\",\"features\":[{\"type\":\"Feature\","
        "\"id\":123456789012345678901234567890,\"properties\":{\"a b\":[1.10,1e999]},"
        "\"geometry\":{\"type\":\"Polygon\",\"coordinates\":[[[0,0],[1.5,0],[0,0.1],[0,0]]]}}]}\n");
    cr_expect_eq(send_json("PUT /v1/layers/b", reply.text), 201);
    cr_expect_str_eq(reply_header("ETag"), tag);
}

Test(layers, changes_honour_their_conditions) {
    cr_expect_eq(send_json("PUT /v1/layers/a\nIf-Match:*", SQUARES), 412);
    cr_expect_eq(send_json("PUT /v1/layers/a\nIf-None-Match:*", SQUARES), 201);
    char tag[64];
    snprintf(tag, sizeof tag, "%s", reply_header("ETag"));
    cr_expect_eq(send_json("PUT /v1/layers/a\nIf-None-Match:*", SQUARES), 412);
    cr_expect_eq(send_tagged("GET /v1/layers/a\nif-none-match:W/", tag, ""), 304);
    cr_expect_eq(send_tagged("PUT /v1/layers/a\nIf-Match:W/", tag, TRIANGLE), 412);
    cr_expect_eq(send_tagged("PUT /v1/layers/a\nIf-Match:\"other\", ", tag, TRIANGLE), 200);
    cr_expect_eq(send_tagged("DELETE /v1/layers/a\nIf-Match:", tag, ""), 412);
    cr_expect_eq(send_tagged("GET /v1/layers/a/regions\nIf-None-Match:", tag, ""), 200);
    cr_expect_eq(send_tagged("DELETE /v1/layers/a\nIf-Match:", reply_header("ETag"), ""), 204);
}

Test(layers, one_loaded_at_start_is_read_only) {
    char body[128] = TRIANGLE;
    trigon_context *context = trigon_context_create(NULL);
    api_response response = {0};
    api_load_layer(fixture.service, context, "fixed", body, strlen(body), &response);
    cr_expect_eq(response.status, 201);
    api_response_free(&response);
    trigon_context_destroy(context);
    send_json("PUT /v1/layers/fixed", SQUARES);
    expect_problem(409, "read_only", NULL, "fixed");
    cr_expect_eq(send_json("DELETE /v1/layers/fixed", ""), 409);
    send_json("GET /v1/layers/fixed", "");
    expect_member("read_only", "true");
}

Test(layers, ids_come_from_a_property) {
    send_json("PUT /v1/layers/a?id_property=r%C3%A9f", SQUARES);
    expect_member("warning_count", "3");
    send_json("POST /v1/layers/a/locate", "{'points':[[1,1],[5,5]]}");
    expect_member("matches", "[7,2]");
    send_json("PUT /v1/layers/a?id_property=nmae", SQUARES);
    expect_problem(422, "unusable", "/features/0", "nmae");
}

Test(layers, the_first_hundred_warnings_are_listed_by_region) {
    char body[8192];
    FILE *stream = fmemopen(body, sizeof body, "w");
    fputs("{'type':'FeatureCollection','features':[", stream);
    for (int pair = 0; pair < 120; pair++)
        fprintf(stream, "%s{'type':'Feature'},[[0,0],[4,4],[4,0],[0,4]]", pair ? "," : "");
    fputs("]}", stream);
    fclose(stream);
    send_json("PUT /v1/layers/a", body);
    expect_member("warning_count", "240");
    json_t *warnings = json_object_get(reply.json, "warnings");
    cr_assert_eq(json_array_size(warnings), 100);
    for (int i = 0; i < 100; i++) {
        const char *code;
        int region;
        cr_assert_eq(json_unpack(json_array_get(warnings, i), "{sssi}", "code", &code, "region", &region), 0);
        cr_expect(region == i && strcmp(code, i % 2 ? "self_intersection" : "no_polygon") == 0);
    }
}
