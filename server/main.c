#include "server/process/flags.h"
#include "server/process/sockets.h"
#include "server/server.h"

#include <signal.h>
#include <stdlib.h>

#define EXIT_USAGE 2

static bool act(const server_settings *settings) {
    if (settings->help)
        flags_print_help(stdout);
    else if (settings->version)
        (void)puts("trigon " TRIGON_VERSION);
    else
        return settings->healthcheck ? sockets_check_health(settings) : server_run(settings);
    return true;
}

int main(int count, char **arguments) {
    static char log_line[BUFSIZ];
    (void)setvbuf(stderr, log_line, _IOLBF, sizeof log_line);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN); /* a limit on a file's size then acts as a full disk */

    server_settings settings;
    int status = EXIT_USAGE;
    if (flags_read(count, arguments, &settings))
        status = act(&settings) ? EXIT_SUCCESS : EXIT_FAILURE;
    flags_free(&settings);
    return status;
}
