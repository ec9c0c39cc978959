/* A connection to PostgreSQL on which no wait is long. One thread at a time uses it. */
#ifndef TRIGON_SERVER_DB_POSTGRES_LINK_H
#define TRIGON_SERVER_DB_POSTGRES_LINK_H

#include "server/db/database.h"

#include <libpq-fe.h>
#include <pthread.h>

/* Starts as zeros but for `url`, which it borrows. */
typedef struct {
    const char *url;
    PGconn *connection; /* NULL while there is none */
    /* libpq looks up names and tries a list of hosts only by blocking, so a thread of its own connects. */
    pthread_t dialer;
    bool dialing;
    struct timespec dial_deadline;
    bool silent; /* the latest wait ran out */
} postgres_link;

/* Connects, unless it is connected. An attempt that is slow goes on in the background, and while it does,
 * calls fail at once; with `patient` it is waited for. */
bool link_connect(postgres_link *link, bool patient, database_fault *fault);

/* Never connects. Drops the connection if it breaks, or if the database is silent for `patience_ms`. */
bool link_run(postgres_link *link, sql_statement statement, int patience_ms, database_fault *fault);

/* Takes in whatever arrives first within the time, if anything does. */
bool link_listen(postgres_link *link, int wait_ms, database_fault *fault);

void link_close(postgres_link *link);

#endif
