#include "api/handlers/export/formats.h"
#include "tests/api/support.h"

#include <stdlib.h>

#define TRIANGULATE "POST /v1/triangulate"
#define OUTLINE "'outline':[[[0,0],[9,0,0.4],[9,9],[0,9]],[[3,4,1],[5,4,1]]]"

TestSuite(triangulate, .init = fixture_start, .fini = fixture_stop, .timeout = 120);

/* A `size` of 0 means that the body is JSON. */
static void fail_each_allocation(const char *line, const void *body, size_t size) {
    cr_assert_eq(send_body(line, body, size), 200, "%s: %s", line, reply.text);
    char *expected = memcpy(malloc(reply.size), reply.text, reply.size);
    long tries = sweep_allocations(line, body, size, (text_span){expected, reply.size});
    cr_expect_gt(tries, 2);
    free(expected);
}

Test(triangulate, each_failed_allocation_is_a_clean_503_for_any_input) {
    const trigon_point points[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {1, 2}, {1, 2}};
    fail_each_allocation(TRIANGULATE "\nContent-Type:application/octet-stream", points, sizeof points);
    fail_each_allocation(
        TRIANGULATE, "{'points':[[1,2],[0,0,1],[4,0,2],[4,4,3],[0,4,4],[0,4]],'segments':[[1,3],[2,4]]}", 0);
    fail_each_allocation(TRIANGULATE,
                         "{'points':{'type':'MultiPoint','coordinates':[[1,2,5]]},'max_area':1,'geometry':{"
                         "'type':'GeometryCollection','geometries':[[[0,0],[4,4],[4,0],[0,4]],"
                         "{'type':'LineString','coordinates':[[0,1],[4,1]]}]}}",
                         0);
    fail_each_allocation(TRIANGULATE,
                         "{" OUTLINE ",'min_angle':25,'smooth':2,'arc_tolerance':0.1,"
                         "'size':{'default':3,'boundary':2,'sources':[{'at':[0,0],'size':0.5}]}}",
                         0);
}

Test(triangulate, each_failed_allocation_is_a_clean_503_in_any_format) {
    for (const char *const *word = export_format_words; *word; word++) {
        char line[80];
        (void)snprintf(line, sizeof line, TRIANGULATE "?format=%s", *word);
        fail_each_allocation(line, "{" OUTLINE ",'arc_tolerance':0.2}", 0);
    }
}

Test(triangulate, members_may_come_in_any_order) {
    cr_assert_eq(send_json(TRIANGULATE, "{'segments':[[1,0]],'geometry':{'type':'Point','coordinates':[0,3]},"
                                        "'points':[[0,0],[4,0]]}"),
                 200);
    expect_member("vertices", "[[0,0],[4,0],[0,3]]");
    expect_member("segments", "[[1,0]]");
}

Test(triangulate, a_segment_cannot_name_a_point_of_the_geometry) {
    send_json(TRIANGULATE,
              "{'points':[[0,0]],'segments':[[0,1]],'geometry':{'type':'Point','coordinates':[0,3]}}");
    expect_problem(400, "bad_option", "/segments/0/1", "names point 1");
}

Test(triangulate, each_failed_allocation_is_a_clean_503_for_a_survey_file) {
    static const char *const files[][2] = {
        {TRIANGULATE "?columns=PNEZD", "Lot 7\n1,0,0,1,A\n2,0,4,2,\"B\"\"\"\n3,4,0,3,C\n"},
        {TRIANGULATE, "N E Z\n0 0 1\n0 4 2\n4 0 3\n"},
        {TRIANGULATE, "0 0 1\n0 4 2\n4 0 3\n"},
        {TRIANGULATE,
         "<?xml version=\"1.0\" encoding=\"windows-1252\"?><LandXML><Surface><Breakline><PntList2D>0 0 0 9"
         "</PntList2D></Breakline><P id=\"1\">0 0 1</P><P id=\"2\">0 9 1</P><P id=\"3\">9 0 2</P>"
         "<P id=\"4\">-1 12 0</P><F b=\"1\">1 2 3</F><F>1 2 4</F></Surface></LandXML>"},
    };
    for (size_t index = 0; index < sizeof files / sizeof *files; index++)
        fail_each_allocation(files[index][0], files[index][1], strlen(files[index][1]));
}
