/* The thread that does the service's background work. */
#ifndef TRIGON_SERVER_MAINTAINER_H
#define TRIGON_SERVER_MAINTAINER_H

#include "api/api.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    api_service *service;
    trigon_context *context; /* owned; NULL unless the thread runs */
    pthread_t thread;
    atomic_bool stopping;
} service_maintainer;

/* `maintainer` starts as zeros. A failure is logged. */
bool maintainer_start(service_maintainer *maintainer, api_service *service, trigon_budget *budget);
/* Cancels the work in hand. Harmless if it never started. */
void maintainer_stop(service_maintainer *maintainer);

/* For api_settings. */
void maintainer_report(const char *message, const char *kind, const char *name, const char *cause);

#endif
