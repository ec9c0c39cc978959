/* Whatever trigon-import writes, and however the pipe cuts it up, an upload is refused clearly or gives a
 * layer that can be read back. The first byte sets the size of the pieces. */
#include "api/formats/import/importer.h"
#include "tests/fuzz/support/exchange.h"

typedef struct {
    api_importer hooks;
    text_span output;
    size_t piece;
} replayed_importer;

static trigon_status replay(const api_importer *self, trigon_context *context, const import_job *job) {
    const replayed_importer *importer = (const replayed_importer *)self;
    for (size_t done = 0; done < importer->output.size; done += importer->piece) {
        size_t left = importer->output.size - done;
        TRY(job->take(
            context, job->taker,
            (text_span){importer->output.data + done, left < importer->piece ? left : importer->piece}));
    }
    return TRIGON_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    replayed_importer importer = {{replay}, {(const char *)data + 1, size - 1}, 1U + *data};
    text_span body = text_of("SQLite format 3");
    exchange_open()->settings.importer = &importer.hooks;
    unsigned status = exchange_send("PUT /v1/layers/a", body).status;
    REQUIRE(exchange_send("GET /v1/layers/a/regions", text_of("")).status == (status == 201 ? 200 : 404));
    importer.piece = size;
    REQUIRE(exchange_send("PUT /v1/layers/b", body).status == status);
    exchange_send("POST /v1/decompose?format=geojson", body);
    exchange_close();
    return 0;
}
