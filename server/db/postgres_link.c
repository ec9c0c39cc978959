#include "server/db/postgres_link.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>

/* The wait for a new connection to a database that has been silent. */
#define BRIEF_MS 250

enum {
    TYPE_BOOLEAN = 16,
    TYPE_BIGINT = 20,
    TYPE_INTEGER = 23,
    TYPE_TEXT = 25
};

static const char unreachable[] = "the database cannot be reached";
static const char no_answer[] = "the database does not answer";

static void ignore_notice(void *user, const char *message) {
    (void)user;
    (void)message;
}

/* The URL comes last, so that its own options win. */
static void *dial(void *url) {
    const char *names[] = {"connect_timeout", "target_session_attrs", "fallback_application_name", "dbname",
                           NULL};
    const char *values[] = {"5", "read-write", "trigon", url, NULL};
    /* libpq prints notices raw, even while it connects, until it has a processor. So the connection is only
     * begun, given one, and then made anew by the blocking call, which alone keeps the timeout for each host.
     */
    PGconn *connection = PQconnectStartParams(names, values, true);
    if (PQstatus(connection) != CONNECTION_BAD) {
        PQsetNoticeProcessor(connection, ignore_notice, NULL);
        PQreset(connection);
    }
    return connection;
}

static void drop(postgres_link *link) {
    PQfinish(link->connection);
    link->connection = NULL;
}

static bool lose(postgres_link *link, storage_result result, database_fault *fault) {
    database_fail(fault, result, unreachable, PQerrorMessage(link->connection));
    drop(link);
    return false;
}

static bool give_up(postgres_link *link, database_fault *fault) {
    link->silent = true;
    drop(link);
    return database_fail(fault, STORAGE_UNAVAILABLE, no_answer, NULL);
}

static bool start_dialing(postgres_link *link) {
    clock_gettime(CLOCK_REALTIME, &link->dial_deadline);
    int64_t wait_ms = link->silent ? BRIEF_MS : DATABASE_PROMPT_MS;
    int64_t nanoseconds = link->dial_deadline.tv_nsec + wait_ms * 1000000;
    link->dial_deadline.tv_sec += nanoseconds / 1000000000;
    link->dial_deadline.tv_nsec = nanoseconds % 1000000000;
    link->dialing = pthread_create(&link->dialer, NULL, dial, (void *)link->url) == 0;
    return link->dialing;
}

static bool finish_dialing(postgres_link *link, bool patient, database_fault *fault) {
    void *connection = NULL;
    if (patient ? pthread_join(link->dialer, &connection)
                : pthread_timedjoin_np(link->dialer, &connection, &link->dial_deadline))
        return give_up(link, fault);
    link->dialing = false;
    link->connection = connection;
    if (PQstatus(link->connection) != CONNECTION_OK || PQsetnonblocking(link->connection, true) != 0)
        return lose(link, STORAGE_UNAVAILABLE, fault);
    link->silent = false;
    return true;
}

bool link_connect(postgres_link *link, bool patient, database_fault *fault) {
    if (link->connection || (link->dialing && finish_dialing(link, patient, fault)))
        return true;
    /* An earlier attempt that has failed says nothing of the present. */
    if (link->dialing)
        return false;
    if (!start_dialing(link))
        return database_fail(fault, STORAGE_UNAVAILABLE, unreachable, "no thread is left to connect with");
    return finish_dialing(link, patient, fault);
}

static bool becomes_ready(const postgres_link *link, short events, int wait_ms) {
    struct pollfd socket = {.fd = PQsocket(link->connection), .events = events};
    int ready = 0;
    do
        ready = poll(&socket, 1, wait_ms);
    while (ready < 0 && errno == EINTR);
    return ready > 0;
}

/* Sends what is buffered, and reads until PQgetResult would not block. */
static bool await_result(postgres_link *link, int patience_ms, database_fault *fault) {
    for (int unsent = 0; (unsent = PQflush(link->connection)) || PQisBusy(link->connection);) {
        if (unsent >= 0 && !becomes_ready(link, unsent ? POLLIN | POLLOUT : POLLIN, patience_ms))
            return give_up(link, fault);
        if (unsent < 0 || !PQconsumeInput(link->connection))
            return lose(link, STORAGE_INTERRUPTED, fault);
    }
    return true;
}

static bool send_statement(PGconn *connection, const sql_statement *statement) {
    if (!statement->value_count && !statement->read_row)
        return PQsendQuery(connection, statement->text);
    char numbers[DATABASE_MAX_VALUES][24];
    const char *values[DATABASE_MAX_VALUES];
    int sizes[DATABASE_MAX_VALUES], binary[DATABASE_MAX_VALUES];
    for (int i = 0; i < statement->value_count; i++) {
        const sql_value *value = &statement->values[i];
        (void)snprintf(numbers[i], sizeof numbers[i], "%" PRId64, value->number);
        values[i] = value->type == SQL_NUMBER ? numbers[i] : value->data;
        sizes[i] = (int)value->size;
        binary[i] = value->type == SQL_BYTES;
    }
    return PQsendQueryParams(connection, statement->text, statement->value_count, NULL, values, sizes, binary,
                             true) &&
           PQsetSingleRowMode(connection);
}

static bool pass_row(const PGresult *row, const sql_statement *statement) {
    sql_value columns[DATABASE_MAX_VALUES] = {0};
    for (int i = 0; i < PQnfields(row) && i < DATABASE_MAX_VALUES; i++) {
        sql_value *column = &columns[i];
        Oid type = PQftype(row, i);
        column->data = PQgetvalue(row, 0, i);
        column->size = (size_t)PQgetlength(row, 0, i);
        if (type != TYPE_BOOLEAN && type != TYPE_BIGINT && type != TYPE_INTEGER) {
            column->type = type == TYPE_TEXT ? SQL_TEXT : SQL_BYTES;
            continue;
        }
        uint64_t number = 0; /* big-endian; no table has a negative one */
        for (size_t byte = 0; byte < column->size; byte++)
            number = number << 8 | (unsigned char)column->data[byte];
        column->number = (int64_t)number;
    }
    return statement->read_row(statement->user, columns);
}

static bool fail(const PGresult *result, database_fault *fault) {
    static const struct {
        const char *state; /* an SQLSTATE, or its class; the first that fits counts */
        storage_result result;
        const char *cause;
    } failures[] = {
        {"53100", STORAGE_FULL, "the database's disk is full"},
        {"55P03", STORAGE_UNAVAILABLE, "another writer has this name locked"},
        {"25006", STORAGE_UNAVAILABLE, "the database is read-only"},
        {"25P03", STORAGE_INTERRUPTED, unreachable},
        {"08", STORAGE_INTERRUPTED, unreachable},
        {"40", STORAGE_UNAVAILABLE, "the database rolled the transaction back"},
        {"53", STORAGE_UNAVAILABLE, "the database is short of resources"},
        {"57", STORAGE_INTERRUPTED, unreachable},
        {"", STORAGE_FAILED, "the database refused; the server's log says why"},
    };
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    state = state ? state : "08"; /* libpq's own errors have none */
    size_t i = 0;
    while (strncmp(state, failures[i].state, strlen(failures[i].state)) != 0)
        i++;
    return database_fail(fault, failures[i].result, failures[i].cause, PQresultErrorMessage(result));
}

static bool take_result(const PGresult *result, const sql_statement *statement, database_fault *fault) {
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_SINGLE_TUPLE)
        return !statement->read_row || pass_row(result, statement) ||
               database_fail(fault, STORAGE_STOPPED, "stopped", NULL);
    return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || fail(result, fault);
}

bool link_run(postgres_link *link, sql_statement statement, int patience_ms, database_fault *fault) {
    if (!link->connection)
        return database_fail(fault, STORAGE_UNAVAILABLE, unreachable, NULL);
    if (!send_statement(link->connection, &statement))
        return lose(link, STORAGE_INTERRUPTED, fault);
    bool done = true;
    while (await_result(link, patience_ms, fault)) {
        PGresult *result = PQgetResult(link->connection);
        if (!result) {
            /* A new connection may find another host, such as the one that now takes writes. */
            if (!done && (fault->result == STORAGE_UNAVAILABLE || fault->result == STORAGE_INTERRUPTED))
                drop(link);
            return done;
        }
        done = done && take_result(result, &statement, fault);
        PQclear(result);
    }
    return false;
}

bool link_listen(postgres_link *link, int wait_ms, database_fault *fault) {
    return !becomes_ready(link, POLLIN, wait_ms) || PQconsumeInput(link->connection) ||
           lose(link, STORAGE_INTERRUPTED, fault);
}

void link_close(postgres_link *link) {
    database_fault ignored;
    if (link->dialing)
        finish_dialing(link, true, &ignored);
    drop(link);
}
