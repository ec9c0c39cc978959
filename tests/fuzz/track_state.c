/* Any change to a track's state, under a right checksum, is refused as a bad state or gives a reply that is
 * JSON. The input is laid over a sound state's bytes by exclusive or, and its first byte may cut them short.
 */
#include "tests/fuzz/support/exchange.h"

#include <stdio.h>
#include <xxhash.h>

#define ROUTE "POST /v1/layers/yards/track?margin=1&dwell_s=5"
#define SQUARE "\"geometry\":{\"type\":\"Polygon\",\"coordinates\":[[[0,0],[4,0],[4,4],[0,4]]]}}"
#define LAYER "[{\"type\":\"Feature\",\"id\":\"yard\"," SQUARE ",{\"type\":\"Feature\",\"id\":17," SQUARE "]"

enum {
    MOST_BYTES = 256
};

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static size_t decode(const char *text, uint8_t *bytes) {
    size_t bits = 0;
    for (; *text != '"'; text++)
        for (int bit = 5; bit >= 0; bit--, bits++)
            bytes[bits / 8] |= (uint8_t)(((strchr(digits, *text) - digits) >> bit & 1) << (7 - bits % 8));
    return bits / 8;
}

static void encode(const uint8_t *bytes, size_t size, char *text) {
    for (size_t first = 0; first < 8 * size; first += 6) {
        int digit = 0;
        for (size_t bit = first; bit < first + 6; bit++)
            digit = digit << 1 | (bit < 8 * size && bytes[bit / 8] >> (7 - bit % 8) & 1);
        *text++ = digits[digit];
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || size > MOST_BYTES)
        return 0;
    exchange_open();
    REQUIRE(exchange_send("PUT /v1/layers/yards", text_of(LAYER)).status == 201);
    exchange_reply reply = exchange_send(ROUTE, text_of("{\"tracks\":[{\"fixes\":[[1,1,0],[2,2,1]]}]}"));
    uint8_t bytes[MOST_BYTES + sizeof(uint32_t)] = {0};
    size_t count =
        decode(strstr(reply.body.data, "\"state\":") + strlen("\"state\":\""), bytes) - sizeof(uint32_t);
    count = data[0] & 1 ? size - 1 : count;
    for (size_t index = 1; index < size; index++)
        bytes[index - 1] ^= data[index];
    uint32_t checksum = XXH32(bytes, count, 0);
    memcpy(bytes + count, &checksum, sizeof checksum);
    char state[2 * MOST_BYTES] = "", body[3 * MOST_BYTES];
    encode(bytes, count + sizeof checksum, state);
    (void)snprintf(body, sizeof body, "{\"tracks\":[{\"state\":\"%s\",\"fixes\":[[9,9,9]]}]}", state);
    reply = exchange_send(ROUTE, text_of(body));
    REQUIRE(reply.status == 200 || strstr(reply.body.data, "\"bad_state\""));
    REQUIRE(reply.status == 200 || size > 1 || data[0] & 1);
    exchange_close();
    return 0;
}
