#include "server/state/state.h"

trigon_context *server_create_context(server_state *server) {
    trigon_context_options options = trigon_context_defaults();
    options.budget = server->budget;
    options.executor = pool_executor(&server->pool);
    return trigon_context_create(&options);
}
