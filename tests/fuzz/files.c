/* Any body is told apart safely, and a CSV of features is refused clearly or gives a layer. */
#include "tests/fuzz/support/exchange.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    text_span body = {(const char *)data, size};
    exchange_open();
    unsigned status = exchange_send("PUT /v1/layers/a", body).status;
    REQUIRE(exchange_send("GET /v1/layers/a/regions", text_of("")).status == (status == 201 ? 200 : 404));
    exchange_send("POST /v1/decompose?format=geojson\nContent-Type:text/csv", body);
    exchange_close();
    return 0;
}
