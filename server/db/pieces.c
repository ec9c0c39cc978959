#include "server/db/pieces.h"
#include "server/process/log.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <xxhash.h>

/* An entry's mark is the hash of this much of its last piece. Unless the entry is over a piece long, that is
 * its header, with its version and checksum. */
#define MARK_BYTES 256
#define MARKED "substr(bytes, 1, " DATABASE_NUMBER(MARK_BYTES) ")"
#define HEADS(condition)                                                                                     \
    "SELECT kind, name, first_id, last_id, size, CASE WHEN kind NOT LIKE '" BLOB_KIND "%'"                   \
    " THEN (SELECT " MARKED " FROM trigon_pieces WHERE id = last_id) END"                                    \
    " FROM (SELECT kind, name, min(id) AS first_id, max(id) AS last_id, sum(length(bytes)) AS size"          \
    " FROM trigon_pieces" condition " GROUP BY kind, name) AS objects"
#define OF_OBJECT " FROM trigon_pieces WHERE kind = $1 AND name = $2"

static sql_value text(const char *string) {
    return (sql_value){.type = SQL_TEXT, .data = string, .size = strlen(string)};
}

static sql_value number(int64_t value) {
    return (sql_value){.type = SQL_NUMBER, .number = value};
}

static storage_position position_of(int64_t id, const char *bytes, size_t size) {
    return (storage_position){(uint64_t)id, XXH3_64bits(bytes, MIN(size, MARK_BYTES))};
}

static bool run(piece_table *self, sql_statement statement) {
    return self->database->run(self->database, statement, &self->fault);
}

static storage_result conclude(piece_table *self, bool done) {
    if (done)
        return STORAGE_OK;
    if (self->fault.result == STORAGE_STOPPED)
        return STORAGE_STOPPED;
    self->spoiled = true;
    (void)snprintf(self->storage.cause, sizeof self->storage.cause, "%s", self->fault.cause);
    if (self->logged_cause != self->fault.cause)
        log_error("store failed", json_pack("{s:o}", "cause", log_text(self->fault.detail)));
    self->logged_cause = self->fault.cause;
    return self->fault.result;
}

static void roll_back(api_storage *storage) {
    piece_table *self = (piece_table *)storage;
    database_fault ignored; /* the failure that led here may have ended the transaction already */
    if (self->in_transaction)
        self->database->run(self->database, (sql_statement){.text = "ROLLBACK"}, &ignored);
    self->in_transaction = false;
}

/* The format is checked every time, since a newer replica may raise it. A write raises an earlier one, whose
 * entries stay readable, so that earlier releases stop before they meet an entry that they cannot read. */
static bool start(piece_table *self, const storage_key *key) {
    self->in_transaction = true;
    self->spoiled = false;
    const char *raise = "UPDATE trigon_format SET version = " DATABASE_NUMBER(
        STORAGE_FORMAT) " WHERE version < " DATABASE_NUMBER(STORAGE_FORMAT);
    int64_t format = 0;
    if (self->database->start(self->database, key, &self->fault) &&
        database_check_format(self->database, &format, &self->fault) &&
        (!key || format == STORAGE_FORMAT || run(self, (sql_statement){.text = raise})))
        return true;
    roll_back(&self->storage);
    return false;
}

/* Runs a query in the transaction under way, or in one of its own. */
static storage_result query(piece_table *self, bool (*ask)(piece_table *self, void *question),
                            void *question) {
    if (self->in_transaction)
        return conclude(self, !self->spoiled && ask(self, question));
    bool done = start(self, NULL) && ask(self, question);
    roll_back(&self->storage);
    return conclude(self, done);
}

typedef struct {
    const char *name;
    storage_head_reader reader;
    void *user;
} head_question;

static bool pass_head(void *user, const sql_value *columns) {
    const head_question *question = user;
    storage_head head = {{columns[0].data, columns[1].data},
                         (uint64_t)columns[2].number,
                         position_of(columns[3].number, columns[5].data, columns[5].size),
                         (uint64_t)columns[4].number};
    return question->reader(question->user, &head);
}

static bool ask_heads(piece_table *self, void *user) {
    const head_question *question = user;
    if (!question->name)
        return run(self, (sql_statement){HEADS(""), NULL, 0, pass_head, user});
    sql_value name = text(question->name);
    return run(self, (sql_statement){HEADS(" WHERE name = $1"), &name, 1, pass_head, user});
}

static storage_result list_objects(api_storage *storage, const char *name, storage_head_reader reader,
                                   void *user) {
    return query((piece_table *)storage, ask_heads, &(head_question){name, reader, user});
}

typedef struct {
    storage_key key;
    storage_position after;
    storage_piece_reader reader;
    void *user;
    int64_t head;
    bool has_after, has_pieces;
} piece_question;

static bool take_head(void *user, const sql_value *columns) {
    piece_question *question = user;
    question->head = columns[0].number;
    question->has_after = storage_position_equal(
        position_of((int64_t)question->after.revision, columns[1].data, columns[1].size), question->after);
    return true;
}

static bool pass_piece(void *user, const sql_value *columns) {
    piece_question *question = user;
    question->has_pieces = true;
    storage_piece piece = {.bytes = {columns[3].data, columns[3].size},
                           .is_base = columns[1].number != 0,
                           .is_last = columns[2].number != 0};
    if (piece.is_last)
        piece.position = position_of(columns[0].number, columns[3].data, columns[3].size);
    return question->reader(question->user, &piece);
}

/* Whichever statement comes last gives the whole answer, so it is of one moment. */
static bool ask_pieces(piece_table *self, void *user) {
    piece_question *question = user;
    sql_value values[] = {text(question->key.kind), text(question->key.name),
                          number((int64_t)question->after.revision)};
    const char *head = "SELECT (SELECT id" OF_OBJECT " ORDER BY id DESC LIMIT 1),"
                       " (SELECT " MARKED OF_OBJECT " AND id = $3)";
    const char *pieces = "SELECT id, is_base, is_last, bytes" OF_OBJECT " AND id > $3 ORDER BY id";
    if (!run(self, (sql_statement){head, values, 3, take_head, question}))
        return false;
    question->has_pieces = question->head > 0;
    if (!question->head || !question->reader || (question->has_after && question->head == values[2].number))
        return true;
    question->has_pieces = false; /* and stays so if the object has just been deleted */
    values[2].number = question->has_after ? values[2].number : 0;
    return run(self, (sql_statement){pieces, values, 3, pass_piece, question});
}

static storage_result read_object(api_storage *storage, storage_key key, storage_position after,
                                  storage_piece_reader reader, void *user, bool *exists) {
    piece_question question = {key, after, reader, .user = user};
    storage_result result = query((piece_table *)storage, ask_pieces, &question);
    *exists = question.has_pieces;
    return result;
}

static storage_result begin(api_storage *storage, storage_key key) {
    piece_table *self = (piece_table *)storage;
    return conclude(self, start(self, &key));
}

static storage_result erase(api_storage *storage, storage_key key) {
    piece_table *self = (piece_table *)storage;
    sql_value values[] = {text(key.kind), text(key.name)};
    return conclude(self,
                    !self->spoiled && run(self, (sql_statement){"DELETE" OF_OBJECT, values, 2, NULL, NULL}));
}

static bool insert_piece(piece_table *self, storage_key key, bool is_base, bool is_last, size_t size,
                         int64_t *id) {
    const char *insert = "INSERT INTO trigon_pieces (kind, name, is_base, is_last, bytes)"
                         " VALUES ($1, $2, $3, $4, $5) RETURNING id";
    sql_value bytes = {.type = SQL_BYTES, .data = self->piece, .size = size};
    sql_value values[] = {text(key.kind), text(key.name), number(is_base), number(is_last), bytes};
    return !self->spoiled && run(self, (sql_statement){insert, values, 5, database_read_number, id});
}

static storage_result write_entry(api_storage *storage, storage_key key, bool is_base,
                                  const api_chunk *chunks, size_t chunk_count, storage_position *position) {
    piece_table *self = (piece_table *)storage;
    storage_result erased = is_base ? erase(storage, key) : STORAGE_OK;
    if (erased != STORAGE_OK)
        return erased;
    int64_t id = 0;
    size_t filled = 0;
    for (const api_chunk *chunk = chunks; chunk < chunks + chunk_count; chunk++) {
        for (size_t taken = 0; taken < chunk->size;) {
            if (filled == PIECE_BYTES) {
                if (!insert_piece(self, key, is_base, false, filled, &id))
                    return conclude(self, false);
                filled = 0;
            }
            size_t size = MIN(chunk->size - taken, PIECE_BYTES - filled);
            memcpy(self->piece + filled, (const char *)chunk->data + taken, size);
            filled += size;
            taken += size;
        }
    }
    bool done = insert_piece(self, key, is_base, true, filled, &id);
    *position = position_of(id, self->piece, filled);
    return conclude(self, done);
}

static storage_result commit(api_storage *storage, storage_key key) {
    piece_table *self = (piece_table *)storage;
    if (self->spoiled || !self->database->commit(self->database, key, &self->fault)) {
        roll_back(storage);
        return conclude(self, false);
    }
    self->in_transaction = false;
    if (self->logged_cause)
        log_info("store works again", NULL);
    self->logged_cause = NULL;
    return STORAGE_OK;
}

static void make_room(api_storage *storage) {
    database *source = ((piece_table *)storage)->database;
    if (source->make_room)
        source->make_room(source);
}

void pieces_init(piece_table *table, database *source) {
    table->storage = (api_storage){.list = list_objects,
                                   .read = read_object,
                                   .begin = begin,
                                   .write = write_entry,
                                   .erase = erase,
                                   .commit = commit,
                                   .roll_back = roll_back,
                                   .make_room = make_room};
    table->database = source;
}
