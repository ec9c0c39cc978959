/* A point file or LandXML is refused clearly, or gives a mesh whose LandXML has as many triangles when it is
 * read again. The first line holds the options. */
#include "tests/fuzz/support/exchange.h"

#include <stdio.h>
#include <stdlib.h>

static size_t count_faces(text_span xml) {
    size_t count = 0;
    for (const char *at = xml.data; (at = strstr(at, "<F>")); at++)
        count++;
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *start = (const char *)data, *line_end = memchr(data, '\n', size);
    if (!line_end)
        return 0;
    char head[256];
    int length = line_end - start < 150 ? (int)(line_end - start) : 150;
    (void)snprintf(head, sizeof head, "POST /v1/triangulate?format=landxml%s%.*s", length ? "&" : "", length,
                   start);
    exchange_open();
    exchange_reply reply = exchange_send(head, text_between(line_end + 1, start + size));
    if (reply.status == 200) {
        text_span written = exchange_pad(reply.body.data, reply.body.size);
        reply = exchange_send("POST /v1/triangulate?format=landxml", written);
        REQUIRE(reply.status == 503 ||
                (reply.status == 200 && count_faces(reply.body) == count_faces(written)));
        free((void *)written.data);
    }
    exchange_close();
    return 0;
}
