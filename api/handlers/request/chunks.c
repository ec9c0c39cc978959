#include "api/handlers/request/chunks.h"

#include <sys/param.h>

#define BUDGET_SHARE 32
#define LEAST_WINDOW_BYTES ((size_t)1 << 20)
#define MOST_WINDOW_BYTES ((size_t)64 << 20)
#define MOST_WINDOW_CHUNKS 1024
/* Until a chunk has been written, each is taken to be this large. */
#define GUESSED_CHUNK_BYTES ((size_t)1 << 20)

typedef struct {
    chunk_writer write;
    void *data;
    size_t first, capacity;
    text_buffer *texts;
} chunk_window;

size_t chunks_window_bytes(const api_call *call) {
    size_t budget = call->service->settings.memory_bytes;
    return budget ? MIN(MAX(budget / BUDGET_SHARE, LEAST_WINDOW_BYTES), MOST_WINDOW_BYTES)
                  : MOST_WINDOW_BYTES;
}

static trigon_status write_chunk(trigon_context *context, void *data, size_t index) {
    chunk_window *window = data;
    /* A local, since neighbouring buffers share a cache line. */
    SCOPED text_buffer text = {.context = context};
    TRY(window->write(window->data, window->first + index, &text));
    text_trim(&text, 0);
    TRY(text.status);
    window->texts[index] = text;
    text.data = NULL;
    return TRIGON_OK;
}

static void free_window(chunk_window *window) {
    for (size_t index = 0; window->texts && index < window->capacity; index++)
        trigon_memory_free(window->texts[index].data);
    trigon_memory_free(window->texts);
}

trigon_status chunks_gather(api_call *call, size_t count, chunk_writer write, chunk_taker take, void *data) {
    SCOPED_BY(free_window) chunk_window window = {write, data, 0, MIN(count, MOST_WINDOW_CHUNKS), NULL};
    TRY(ALLOCATE_ZEROED(call->context, &window.texts, window.capacity));
    for (size_t largest = 0; window.first < count;) {
        size_t fitting = chunks_window_bytes(call) / (largest ? largest : GUESSED_CHUNK_BYTES);
        size_t size = MIN(MAX(fitting, 1), MIN(count - window.first, window.capacity));
        TRY(stage_timer_parallel(call->context, size, write_chunk, &window));
        for (text_buffer *text = window.texts; text < window.texts + size; text++) {
            largest = MAX(largest, text->size);
            TRY(take ? take(data, text) : call_send(call, text));
            trigon_memory_free(TAKE(text->data)); /* an empty text is not sent */
        }
        window.first += size;
    }
    return TRIGON_OK;
}

trigon_status chunks_send(api_call *call, size_t count, chunk_writer write, void *data) {
    return chunks_gather(call, count, write, NULL, data);
}
