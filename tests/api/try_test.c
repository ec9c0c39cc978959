/* What an event loop may answer itself: requests that take little work and no wait. */
#include "api/catalog/layers/layer.h"
#include "api/catalog/meshes/stored.h"
#include "tests/api/samples.h"
#include "tests/api/support.h"

#define LOCATE "/v1/layers/a/locate"
#define SAMPLE "POST /v1/meshes/m/sample"

static void start(void) {
    fixture_start();
    cr_assert_eq(send_json("PUT /v1/layers/a", SQUARES), 201);
    cr_assert_eq(send_json("PUT /v1/meshes/m", "{'points':[[0,0],[4,0],[0,4]]}"), 201);
}

TestSuite(tries, .init = start, .fini = fixture_stop);

static void expect_verdict(const char *line, const char *body, api_verdict verdict) {
    fixture.only_tries = true;
    send_json(line, body);
    fixture.only_tries = false;
    cr_expect_eq(reply.verdict, verdict, "%s: %d", line, reply.verdict);
    cr_expect_eq(reply.status, verdict == API_ANSWERED ? 200 : 0, "%s: %s", line, reply.text);
}

/* Each call replaces the last one's text. */
static const char *repeat(const char *head, const char *item, size_t count, const char *tail) {
    static char text[1 << 21];
    char *end = stpcpy(text, head);
    while (count-- > 0)
        end = stpcpy(end, item);
    stpcpy(end, tail);
    return text;
}

static const char *points(size_t count) {
    return repeat("{'points':[", "[1.234567890123,1.234567890123],", count - 1, "[1,1]]}");
}

Test(tries, small_queries_of_every_kind_are_answered) {
    expect_verdict("GET " LOCATE "?x=1&y=1&match=all", "", API_ANSWERED);
    expect_verdict("POST " LOCATE, points(250), API_ANSWERED);
    expect_verdict("GET /v1/layers/a/regions/west", "", API_ANSWERED);
    expect_verdict("GET /v1/layers", "", API_ANSWERED);
    expect_verdict(SAMPLE, points(1), API_ANSWERED);
    expect_verdict("GET /v1/meshes/m", "", API_ANSWERED);
}

Test(tries, a_large_body_is_not_even_read) {
    expect_verdict("POST " LOCATE, points(5000), API_IS_LONG);
    cr_expect_eq(reply.response.usage.nanoseconds[API_PARSE], 0);
}

Test(tries, a_small_body_that_asks_for_much_is_long) {
    expect_verdict("POST /v1/triangulate", "{'geometry':[[0,0],[1,0],[0,1]],'max_area':1e-5}", API_IS_LONG);
}

Test(tries, copying_labels_is_work) {
    const char *body = repeat("{'type':'Feature','properties':{'note':'", "x", 20000,
                              "'},'geometry':{'type':'Polygon','coordinates':[[[0,0],[4,0],[0,4]]]}}");
    cr_assert_eq(send_json("PUT /v1/layers/a", body), 200);
    expect_verdict("POST " LOCATE "?select=properties", points(1), API_ANSWERED);
    expect_verdict("POST " LOCATE "?select=id", points(250), API_ANSWERED);
    expect_verdict("POST " LOCATE "?select=properties", points(250), API_IS_LONG);
}

Test(tries, reading_back_a_large_region_or_mesh_is_long) {
    cr_assert_eq(send_json("PUT /v1/layers/a/regions/big", repeat("[[0,0],", "[4,0],", 50000, "[0,4]]")),
                 201);
    expect_verdict("GET /v1/layers/a/regions/big", "", API_IS_LONG);
    expect_verdict("GET /v1/layers/a/regions/west", "", API_ANSWERED);
    cr_assert_eq(send_json("PUT /v1/meshes/m", "{'geometry':[[0,0],[4,0],[0,4]],'max_area':2e-4}"), 200);
    expect_verdict("GET /v1/meshes/m", "", API_IS_LONG);
    expect_verdict(SAMPLE, points(1), API_ANSWERED);
}

Test(tries, whatever_needs_the_store_waits) {
    expect_verdict("GET " LOCATE "?x=1&y=1\nIf-Match:*", "", API_WAITS);
    expect_verdict("DELETE /v1/layers/a", "", API_WAITS);
    expect_verdict("GET /v1/layers/a", "", API_ANSWERED);
}

Test(tries, a_mesh_that_is_being_edited_is_waited_for) {
    SCOPED_MESH stored_mesh *stored = (stored_mesh *)catalog_find(&fixture.service->meshes, "m");
    pthread_rwlock_wrlock(&stored->lock);
    expect_verdict(SAMPLE, points(1), API_WAITS);
    expect_verdict("GET /v1/meshes/m", "", API_WAITS);
    expect_verdict("GET /v1/meshes", "", API_WAITS);
    pthread_rwlock_unlock(&stored->lock);
}

Test(tries, a_layer_with_a_cold_page_is_waited_for) {
    SCOPED_LAYER region_layer *layer = (region_layer *)catalog_find(&fixture.service->layers, "a");
    atomic_store(&layer->segments->segment->resident, false);
    expect_verdict("GET " LOCATE "?x=1&y=1", "", API_WAITS);
    expect_verdict("POST /v1/layers/a/collide", "{'shapes':[]}", API_WAITS);
    expect_verdict("GET /v1/layers/a/regions/west", "", API_WAITS);
    expect_verdict("GET /v1/layers/a/regions", "", API_WAITS);
    expect_verdict("GET /v1/layers/a", "", API_WAITS);
    expect_verdict("GET /v1/layers", "", API_WAITS);
}
