#include "server/http/loop.h"

void loop_wake(http_loop *loop) {
    loop->run_again = true;
    uv_idle_start(&loop->pending, loop->on_pending);
}

static void close_handle(uv_handle_t *handle, void *user) {
    (void)user;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void loop_close_events(uv_loop_t *events) {
    uv_walk(events, close_handle, NULL);
    uv_run(events, UV_RUN_DEFAULT);
    uv_loop_close(events);
}
