/* A store in one file. Processes on one machine may share it. */
#include "server/db/database.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define WATCH_INTERVAL_MS 100
#define RETRY_INTERVAL_MS 20
/* Erasing writes to the log too: a few pages, and about two for each mebibyte that it frees. */
#define LEAST_RESERVE ((off_t)256 << 10)
#define RESERVE_SHARE 128
#define RESERVE_STEP ((off_t)16 << 10)

/* AUTOINCREMENT keeps the ids of deleted rows from coming back. */
static const char schema[] = "CREATE TABLE trigon_pieces (id INTEGER PRIMARY KEY AUTOINCREMENT,"
                             " kind TEXT NOT NULL, name TEXT NOT NULL, is_base INTEGER NOT NULL,"
                             " is_last INTEGER NOT NULL, bytes BLOB NOT NULL);" DATABASE_COMMON_SCHEMA;

/* Some builds overwrite deleted pages unless told not to, and a deletion then needs as much room as
 * it frees. */
static const char settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                               "PRAGMA journal_size_limit = 8388608; PRAGMA secure_delete = FAST;";

typedef struct {
    database base;
    /* The watcher shares the connection, because data_version then moves only for other processes'
     * commits. */
    pthread_mutex_t lock;
    sqlite3 *connection;
    int64_t data_version;
    int reserve; /* a file with no name beside the store, which holds room for erasing; or -1 */
    off_t reserved;
} sqlite_database;

static const char read_only[] = "the store's file is read-only";

/* Reads errno itself, because a failed COMMIT does not set sqlite3_system_errno. */
static bool fail(sqlite3 *connection, int code, database_fault *fault) {
    int error = errno;
    const char *detail = sqlite3_errmsg(connection);
    if (code == SQLITE_FULL ||
        (code == SQLITE_IOERR && (error == ENOSPC || error == EDQUOT || error == EFBIG)))
        return database_fail(fault, STORAGE_FULL, "the store's disk is full", NULL);
    if (code == SQLITE_BUSY || code == SQLITE_PROTOCOL)
        return database_fail(fault, STORAGE_UNAVAILABLE, "another process has the store locked", NULL);
    if (code == SQLITE_READONLY)
        return database_fail(fault, STORAGE_UNAVAILABLE, read_only, NULL);
    if (code == SQLITE_NOTADB)
        return database_fail(fault, STORAGE_FAILED, "this is not a Trigon store, nor any SQLite file", NULL);
    if (code == SQLITE_CANTOPEN)
        detail = "the file cannot be opened or created; its folder must exist and be writable";
    return database_fail(fault, STORAGE_FAILED, sqlite3_errstr(code), detail);
}

static int bind(sqlite3_stmt *prepared, int position, const sql_value *value) {
    if (value->type == SQL_NUMBER)
        return sqlite3_bind_int64(prepared, position, value->number);
    if (value->type == SQL_TEXT)
        return sqlite3_bind_text(prepared, position, value->data, (int)value->size, SQLITE_STATIC);
    return sqlite3_bind_blob(prepared, position, value->data, (int)value->size, SQLITE_STATIC);
}

/* Returns SQLITE_OK, an error, or SQLITE_INTERRUPT if the reader stops. */
static int pass_row(sqlite3_stmt *prepared, const sql_statement *statement) {
    sql_value columns[DATABASE_MAX_VALUES] = {0};
    for (int i = 0; i < sqlite3_column_count(prepared) && i < DATABASE_MAX_VALUES; i++) {
        int type = sqlite3_column_type(prepared, i);
        if (type == SQLITE_INTEGER) {
            columns[i] = (sql_value){.number = sqlite3_column_int64(prepared, i), .data = ""};
            continue;
        }
        const void *data =
            type == SQLITE_BLOB ? sqlite3_column_blob(prepared, i) : sqlite3_column_text(prepared, i);
        if (!data && sqlite3_errcode(sqlite3_db_handle(prepared)) == SQLITE_NOMEM)
            return SQLITE_NOMEM;
        columns[i] = (sql_value){.type = type == SQLITE_BLOB ? SQL_BYTES : SQL_TEXT,
                                 .data = data ? data : "",
                                 .size = (size_t)sqlite3_column_bytes(prepared, i)};
    }
    return statement->read_row(statement->user, columns) ? SQLITE_OK : SQLITE_INTERRUPT;
}

static bool run_first(sqlite3 *connection, sql_statement *statement, database_fault *fault) {
    sqlite3_stmt *prepared = NULL;
    errno = 0;
    int code = sqlite3_prepare_v2(connection, statement->text, -1, &prepared, &statement->text);
    for (int i = 0; code == SQLITE_OK && i < statement->value_count; i++)
        code = bind(prepared, i + 1, &statement->values[i]);
    while (code == SQLITE_OK && (code = sqlite3_step(prepared)) == SQLITE_ROW)
        code = statement->read_row ? pass_row(prepared, statement) : SQLITE_OK;
    if (code == SQLITE_INTERRUPT)
        database_fail(fault, STORAGE_STOPPED, "stopped", NULL);
    else if (code != SQLITE_DONE)
        fail(connection, code, fault);
    sqlite3_finalize(prepared);
    return code == SQLITE_DONE;
}

static bool run(database *base, sql_statement statement, database_fault *fault) {
    sqlite_database *self = (sqlite_database *)base;
    bool done = true;
    pthread_mutex_lock(&self->lock);
    while (done && *statement.text)
        done = run_first(self->connection, &statement, fault);
    pthread_mutex_unlock(&self->lock);
    return done;
}

static bool run_plain(database *base, const char *text, database_fault *fault) {
    return run(base, (sql_statement){.text = text}, fault);
}

static bool ask_number(database *base, const char *text, int64_t *answer, database_fault *fault) {
    return run(base, (sql_statement){text, NULL, 0, database_read_number, answer}, fault);
}

static bool start(database *base, const storage_key *key, database_fault *fault) {
    if (key && base->is_read_only)
        return database_fail(fault, STORAGE_UNAVAILABLE, read_only, NULL);
    return run_plain(base, key ? "BEGIN IMMEDIATE" : "BEGIN", fault);
}

/* Takes as much of what erasing may need as the disk has. */
static void fill_reserve(sqlite_database *self) {
    struct stat file;
    if (self->reserve < 0 || stat(sqlite3_db_filename(self->connection, "main"), &file) != 0)
        return;
    while (self->reserved < LEAST_RESERVE + file.st_size / RESERVE_SHARE &&
           posix_fallocate(self->reserve, self->reserved, RESERVE_STEP) == 0)
        self->reserved += RESERVE_STEP;
}

static void open_reserve(sqlite_database *self) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s-XXXXXX", sqlite3_db_filename(self->connection, "main"));
    self->reserve = mkostemp(path, O_CLOEXEC);
    if (self->reserve >= 0)
        (void)unlink(path);
    fill_reserve(self);
}

static bool commit(database *base, storage_key key, database_fault *fault) {
    (void)key;
    if (!run_plain(base, "COMMIT", fault))
        return false;
    fill_reserve((sqlite_database *)base);
    return true;
}

/* A checkpoint lets the log start again, if the file has room for its pages. It comes first, so that it
 * cannot use up the reserve. */
static void make_room(database *base) {
    sqlite_database *self = (sqlite_database *)base;
    database_fault ignored;
    (void)run_plain(base, "PRAGMA wal_checkpoint(TRUNCATE)", &ignored);
    if (self->reserve >= 0 && ftruncate(self->reserve, 0) == 0)
        self->reserved = 0;
}

static bool watch(database *base, database_changes *changes, database_fault *fault) {
    sqlite_database *self = (sqlite_database *)base;
    sqlite3_sleep(WATCH_INTERVAL_MS);
    int64_t former = self->data_version;
    bool done = ask_number(base, "PRAGMA data_version", &self->data_version, fault);
    changes->all |= self->data_version != former;
    return done;
}

static void close_database(database *base) {
    sqlite_database *self = (sqlite_database *)base;
    if (self->reserve >= 0)
        close(self->reserve);
    sqlite3_close(self->connection);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

/* Only reads. Fails unless the file is empty or a store that this release knows. */
static bool recognise(database *base, bool *empty, database_fault *fault) {
    int64_t ours = 0;
    const char *query = "SELECT coalesce(max(name = 'trigon_format'), -1) FROM sqlite_schema";
    if (!ask_number(base, query, &ours, fault))
        return false;
    *empty = ours < 0;
    if (!ours)
        return database_fail(fault, STORAGE_FAILED, "this is not a Trigon store, but another database", NULL);
    return *empty || database_check_format(base, &(int64_t){0}, fault);
}

/* Entering WAL mode does not wait for its lock, which matters when processes start together. */
static bool configure(database *base, database_fault *fault) {
    for (int waited = 0; !run_plain(base, settings, fault); waited += sqlite3_sleep(RETRY_INTERVAL_MS))
        if (fault->result != STORAGE_UNAVAILABLE || waited >= DATABASE_PROMPT_MS)
            return false;
    return true;
}

static bool prepare(database *base, database_fault *fault) {
    bool empty = false;
    if (!recognise(base, &empty, fault))
        return false;
    if (base->is_read_only)
        return !empty ||
               database_fail(fault, STORAGE_FAILED, "the store's file is read-only, and empty", NULL);
    if (!configure(base, fault))
        return false;
    return !empty || (run_plain(base, "BEGIN IMMEDIATE", fault) && recognise(base, &empty, fault) &&
                      (!empty || run_plain(base, schema, fault)) && run_plain(base, "COMMIT", fault));
}

database *sqlite_open(const char *path, database_fault *fault) {
    sqlite_database *self = malloc(sizeof *self);
    if (!self) {
        database_fail(fault, STORAGE_FAILED, "out of memory", NULL);
        return NULL;
    }
    *self = (sqlite_database){.base = {start, run, commit, watch, close_database, make_room, false},
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .data_version = -1,
                              .reserve = -1};
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    int code = sqlite3_open_v2(path, &self->connection, flags, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_busy_timeout(self->connection, DATABASE_PROMPT_MS);
    /* SQLite falls back to reading a file that it may not write. */
    self->base.is_read_only = code == SQLITE_OK && sqlite3_db_readonly(self->connection, "main") == 1;
    if (code == SQLITE_OK ? prepare(&self->base, fault) : fail(self->connection, code, fault)) {
        if (!self->base.is_read_only)
            open_reserve(self);
        return &self->base;
    }
    close_database(&self->base);
    return NULL;
}
