#include "tests/api/support.h"

#include <stdlib.h>

TestSuite(meshes, .init = fixture_start, .fini = fixture_stop, .timeout = 240);

#define FIELD "{'points':[[0,0,0],[8,0,1],[8,8,2],[0,8,3],[3,2,4],[5,6,5],[2,6,6]],'segments':[[4,5]]}"
#define HILL                                                                                                 \
    "'points':[[0,0,0],[8,0,1],[8,8,2],[0,8,3],[3,2,4],[5,6,5],[2,6,6],[2,6,7]],'segments':[[4,5],[6,3]],'"  \
    "max_area':9"
#define YARD "{'geometry':[[0,0],[8,0],[8,8],[4,5],[0,8]],'points':[[2,2],[6,2]],'max_area':12}"

/* The version and the whole of mesh `a`, and some samples of it. The caller frees it. */
static char *observe(void) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    send_json("GET /v1/meshes/a", "");
    fprintf(stream, "%s %s", reply_header("ETag"), reply.text);
    send_json("POST /v1/meshes/a/sample", "{'points':[[1,1],[4,4],[7,3],[2,5],[9,4]]}");
    fputs(reply.text, stream);
    fclose(stream);
    return text;
}

static void expect_state(const char *expected, const char *line, long nth) {
    char *actual = observe();
    cr_assert_str_eq(actual, expected, "%s at allocation %ld: %s is not %s", line, nth, actual, expected);
    free(actual);
}

static void start_over(const char *mesh) {
    send_json("DELETE /v1/meshes/a", "");
    if (mesh)
        cr_assert_eq(send_json("PUT /v1/meshes/a", mesh), 201, "%s", reply.text);
}

/* After each failure the request is sent again, and must then do what it does at a first try. */
static void fail_each_allocation(const char *mesh, const char *line, const char *body) {
    start_over(mesh);
    char *before = observe();
    unsigned status = send_json(line, body);
    cr_assert_lt(status, 300, "%s: %s", line, reply.text);
    char *after = observe();
    long nth = 0;
    for (bool reached = true; reached;) {
        start_over(mesh);
        fixture.allocations_until_failure = ++nth;
        send_json(line, body);
        reached = fixture.allocations_until_failure <= 0;
        fixture.allocations_until_failure = 0;
        if (reply.status != status) {
            cr_assert(reply.status == 503 && strstr(reply.text, "out_of_memory"), "%s: %s", line, reply.text);
            cr_assert_str_empty(reply_header("ETag"));
            expect_state(before, line, nth);
            cr_assert_eq(send_json(line, body), status);
        }
        expect_state(after, line, nth);
    }
    cr_expect_gt(nth, 2);
    free(before);
    free(after);
}

Test(meshes, a_put_that_runs_out_of_memory_changes_nothing) {
    fail_each_allocation(NULL, "PUT /v1/meshes/a", FIELD);
    fail_each_allocation(FIELD, "PUT /v1/meshes/a", YARD);
}

Test(meshes, an_edit_that_runs_out_of_memory_changes_nothing) {
    fail_each_allocation(FIELD, "PATCH /v1/meshes/a",
                         "{'remove':[6,0],'move':[[5,6,5,9],[2,9,9]],'insert':[[1,4],[12,4,7]]}");
    fail_each_allocation(YARD, "PATCH /v1/meshes/a", "{'remove':[0],'move':[[1,6.5,2.5]],'insert':[[1,6]]}");
}

Test(meshes, an_edit_of_segments_with_refinement_that_runs_out_of_memory_changes_nothing) {
    const char *edit = "{'remove_segments':[[4,5]],'move':[[7,2,5]],'insert':[[7,3,9]],'add_segments':[[6,1],"
                       "[0,2]],'refine':true}";
    fail_each_allocation("{" HILL "}", "PATCH /v1/meshes/a",
                         "{'move':[[7,2,5]],'add_segments':[[6,1],[0,2]],'refine':true}");
    fail_each_allocation("{" HILL ",'keep_surface':true}", "PATCH /v1/meshes/a", edit);
    fail_each_allocation(FIELD, "PUT /v1/meshes/a", "{" HILL "}");
    fail_each_allocation(FIELD, "PUT /v1/meshes/a", "{" HILL ",'keep_surface':true}");
}

Test(meshes, a_read_that_runs_out_of_memory_is_a_clean_503) {
    fail_each_allocation(FIELD, "GET /v1/meshes", "");
    fail_each_allocation(YARD, "GET /v1/meshes/a?format=inp&order=2", "");
    fail_each_allocation(FIELD, "POST /v1/meshes/a/sample",
                         "{'points':[[1,1],null,[20,0],[9,1]],'tolerance':2}");
}
