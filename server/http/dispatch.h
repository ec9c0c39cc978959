/* Takes a request from libmicrohttpd through its checks to its reply. */
#ifndef TRIGON_SERVER_HTTP_DISPATCH_H
#define TRIGON_SERVER_HTTP_DISPATCH_H

#include "server/http/request.h"

/* libmicrohttpd's callbacks. The first comes after the headers, for each piece of the body, after the body,
 * and once more after a job. */
enum MHD_Result request_advance(void *user, struct MHD_Connection *handle, const char *path,
                                const char *method, const char *version, const char *piece,
                                size_t *piece_size, void **slot);
void request_finish(void *user, struct MHD_Connection *handle, void **slot,
                    enum MHD_RequestTerminationCode reason);

#endif
