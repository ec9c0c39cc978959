/* What the store needs of an SQL database. SQLite and PostgreSQL each provide it. */
#ifndef TRIGON_SERVER_DB_DATABASE_H
#define TRIGON_SERVER_DB_DATABASE_H

#include "api/catalog/objects/storage.h"

/* The longest wait for a lock, or for a database to show that it is alive. */
#define DATABASE_PROMPT_MS 2000
#define DATABASE_MAX_VALUES 6
#define DATABASE_MAX_CHANGES 64

typedef struct {
    storage_result result;
    const char *cause; /* static, and for clients */
    char detail[400];  /* for the log: it may name a host or a path, but never a password */
} database_fault;

/* A parameter or a column. Text ends with a zero that `size` leaves out. */
typedef struct {
    enum {
        SQL_NUMBER,
        SQL_TEXT,
        SQL_BYTES
    } type;
    int64_t number;
    const char *data;
    size_t size;
} sql_value;

typedef struct {
    const char *text; /* one statement, in which $1, $2… first appear in order; or several, with no values */
    const sql_value *values;
    int value_count;
    bool (*read_row)(void *user, const sql_value *columns); /* may be NULL; returns false to stop */
    void *user;
} sql_statement;

/* The objects that may have changed. */
typedef struct {
    bool all;
    size_t count;
    char keys[DATABASE_MAX_CHANGES][192]; /* each KIND/NAME */
} database_changes;

/* `watch` has a thread of its own, and one thread at a time calls the rest. A function that returns false has
 * filled in the fault. */
typedef struct database database;
struct database {
    /* Starts a transaction, connecting anew if need be. With a key it may write that object, and no other
     * can. */
    bool (*start)(database *self, const storage_key *key, database_fault *fault);
    bool (*run)(database *self, sql_statement statement, database_fault *fault);
    /* Commits, and lets other processes know of the object. */
    bool (*commit)(database *self, storage_key key, database_fault *fault);
    /* Adds to the changes. Waits for a fraction of a second if there are none. */
    bool (*watch)(database *self, database_changes *changes, database_fault *fault);
    void (*close)(database *self);
    /* As the storage's. May be NULL. */
    void (*make_room)(database *self);
    bool is_read_only; /* for as long as it is open */
};

/* Each creates the tables if there are none. Returns NULL on failure. */
database *sqlite_open(const char *path, database_fault *fault);
database *postgres_open(const char *url, database_fault *fault);

/* Fills in the fault, and returns false. `detail` may be NULL. */
bool database_fail(database_fault *fault, storage_result result, const char *cause, const char *detail);

/* A row reader that puts the first column in the int64_t at `user`. */
bool database_read_number(void *user, const sql_value *columns);

/* The end of the schema, which is the same in every database. */
#define DATABASE_QUOTE(value) #value
#define DATABASE_NUMBER(value) DATABASE_QUOTE(value)
#define DATABASE_COMMON_SCHEMA                                                                               \
    "CREATE INDEX trigon_pieces_by_object ON trigon_pieces (kind, name, id);"                                \
    "CREATE TABLE trigon_format (version integer NOT NULL);"                                                 \
    "INSERT INTO trigon_format VALUES (" DATABASE_NUMBER(STORAGE_FORMAT) ");"

/* Fails unless the tables are of a format that this release knows. */
bool database_check_format(database *self, int64_t *format, database_fault *fault);

#endif
