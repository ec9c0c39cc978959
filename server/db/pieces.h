/* The API's storage, as one table of pieces in a database. A piece's id is higher than any before it, and an
 * entry's revision is the id of its last piece. */
#ifndef TRIGON_SERVER_DB_PIECES_H
#define TRIGON_SERVER_DB_PIECES_H

#include "server/db/database.h"

#define PIECE_BYTES ((size_t)1 << 20)

typedef struct {
    api_storage storage;
    database *database;
    bool in_transaction, spoiled;
    database_fault fault;
    const char *logged_cause; /* so that an outage is logged once; NULL after a commit */
    char piece[PIECE_BYTES];
} piece_table;

/* `table` starts as zeros, and borrows the database. */
void pieces_init(piece_table *table, database *source);

#endif
