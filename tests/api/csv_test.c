#include "tests/api/samples.h"
#include "tests/api/support.h"

#include <stdio.h>

static void start(void) {
    fixture_start();
    cr_assert_eq(send_json("PUT /v1/layers/a", SQUARES), 201);
}

TestSuite(csv, .init = start, .fini = fixture_stop);

#define POST(query) "POST /v1/layers/a/locate" query "\nContent-Type:text/csv"

static void fail_each_allocation(const char *line, const char *body, const char *expected) {
    long tries = sweep_allocations(line, body, strlen(body), text_of(expected));
    cr_expect_gt(tries, 10);
}

Test(csv, each_failed_allocation_is_a_clean_503) {
    fail_each_allocation(POST(""), "x,y\n1,1\n9,9\n1,1", "x,y,region_id\n1,1,west\n9,9,\n1,1,west");
    fail_each_allocation(POST("?select=index&match=all"), "x|y\r3|3\r", "x|y|region_index\r3|3|\"0|2\"\r");
    fail_each_allocation(POST("?select=properties&match=all&nearest=1"),
                         "Stops\n\nx;y;region_name\n3;3;\"a\nb\"\n-0,5;1\n",
                         "Stops\n\nx;y;region_name;region2_name;region2_r\u00E9f;region2_distance\n"
                         "3;3;\"a\nb\";\"West End|The far side of the river, past the mill\";7|;0\n"
                         "-0,5;1;;West End;7;0,5\n");
}

Test(csv, each_failed_allocation_for_an_escaped_value_is_a_clean_503) {
    send_json("PUT /v1/layers/a", "{'type':'Feature','id':'=\\u00e9\\'','geometry':{'type':'Polygon',"
                                  "'coordinates':[[[0,0],[4,0],[0,4]]]}}");
    fail_each_allocation(POST(""), "x,y\n1,1\n", "x,y,region_id\n1,1,\"'=\u00E9\"\"\"\n");
}

Test(csv, each_failed_allocation_in_a_cell_that_spans_slices_is_a_clean_503) {
    enum {
        CELL_BYTES = 600000
    };
    static char cell[CELL_BYTES + 1], body[CELL_BYTES + 64], expected[CELL_BYTES + 64];
    for (size_t index = 0; index < CELL_BYTES; index++)
        cell[index] = index % 1000 ? 'a' : '\n';
    (void)snprintf(body, sizeof body, "x,y,note\n1,1,\"%s\"\n5,5,\n", cell);
    (void)snprintf(expected, sizeof expected, "x,y,note,region_id\n1,1,\"%s\",west\n5,5,,2\n", cell);
    fail_each_allocation(POST(""), body, expected);
}

Test(csv, each_failed_allocation_for_another_charset_or_layout_is_a_clean_503) {
    fail_each_allocation(POST("") ";charset=latin1", "x,y,n\n1,1,\xE9,more\n",
                         "x,y,n,,region_id\n1,1,\xE9,more,west\n");
    fail_each_allocation(POST("?on_error=skip"), "WKT,n\n\"a\"b,c\nPOINT(1 1),d\n",
                         "WKT,n,region_id\n\"a\"b,c,\nPOINT(1 1),d,west\n");
}

Test(csv, any_bytes_are_refused_with_a_line_or_come_back_in_order) {
    static const char alphabet[] = "11135,,,,;.\"\"\n\n\r -e\t\0\xFF";
    uint64_t state = 7;
    size_t accepted = 0;
    for (int round = 0; round < 5000; round++) {
        char body[40] = "n,x,y\n";
        size_t size = 6 + next_random(&state) % (sizeof body - 6), found = 0;
        for (size_t index = 6; index < size; index++)
            body[index] = alphabet[next_random(&state) % (sizeof alphabet - 1)];
        if (send_bytes(POST(""), body, size) != 200) {
            cr_assert(reply.status == 400 || reply.status == 422, "%s", reply.text);
            cr_assert_geq(json_integer_value(json_object_get(reply.json, "line")), 2, "%s", reply.text);
            continue;
        }
        for (size_t index = 0; index < reply.size && found < size; index++)
            found += reply.text[index] == body[found];
        cr_assert_eq(found, size, "round %d", round);
        accepted++;
    }
    cr_expect_gt(accepted, 500);
}
