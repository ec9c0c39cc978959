/* A CSV file is refused clearly, or comes back whole, with cells added. The first line holds the options, or
 * after a semicolon the parameters of the Content-Type. */
#include "tests/fuzz/support/exchange.h"

#include <stdio.h>

static const char layer[] =
    "{\"type\":\"Feature\",\"id\":\"=a;\\\"b\",\"properties\":{\"n\":-1.5,\"x\":\"1,\\n\u0142\"},"
    "\"geometry\":{\"type\":\"Polygon\",\"coordinates\":[[[0,0],[9,0],[0,9]]]}}";

static bool holds_in_order(text_span whole, text_span part) {
    size_t found = 0;
    for (size_t i = 0; i < whole.size && found < part.size; i++)
        found += whole.data[i] == part.data[found];
    return found == part.size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *start = (const char *)data, *line_end = memchr(data, '\n', size);
    if (!line_end)
        return 0;
    char head[256];
    int length = line_end - start < 150 ? (int)(line_end - start) : 150;
    if (*start == ';')
        snprintf(head, sizeof head, "POST /v1/layers/a/locate?select=properties\nContent-Type:text/csv%.*s",
                 length, start);
    else
        snprintf(head, sizeof head, "POST /v1/layers/a/locate%s%.*s\nContent-Type:text/csv",
                 length ? "?" : "", length, start);
    text_span file = text_between(line_end + 1, start + size);
    exchange_open();
    REQUIRE(exchange_send("PUT /v1/layers/a", text_of(layer)).status == 201);
    exchange_reply reply = exchange_send(head, file);
    REQUIRE(reply.status != 200 || holds_in_order(reply.body, file));
    exchange_close();
    return 0;
}
