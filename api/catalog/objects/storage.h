/* Where layers and meshes persist. The server implements this; the API alone gives the bytes a meaning.
 *
 * An object, named by a kind and a name, is a run of entries: a base, and the edits made since. Every entry
 * has a revision that is higher than any the object has had, even before it was deleted. One thread at a time
 * uses a storage, and several processes may share what is behind it. */
#ifndef TRIGON_API_OBJECTS_STORAGE_H
#define TRIGON_API_OBJECTS_STORAGE_H

#include "api/api.h"
#include "api/base/error.h"

/* Covers the tables and the entries' bytes. A storage of a higher format is refused, and one of a lower
 * format is raised to this by the first write. */
#define STORAGE_FORMAT 2

/* Kinds that begin so are the pieces of blobs. */
#define BLOB_KIND "segment/"

typedef enum storage_result {
    STORAGE_OK,
    STORAGE_UNAVAILABLE, /* unreachable or locked for now */
    STORAGE_FULL,
    STORAGE_FAILED,
    STORAGE_STOPPED,     /* by a callback */
    STORAGE_INTERRUPTED, /* the connection broke during the call; a new one may work at once */
} storage_result;

typedef struct storage_key {
    const char *kind, *name;
} storage_key;

/* Names an entry. A store that is restored from a backup gives out revisions again, so the mark, a hash of
 * some of the entry's bytes, tells two entries with one revision apart. Zeros name none. */
typedef struct storage_position {
    uint64_t revision, mark;
} storage_position;

static inline bool storage_position_equal(storage_position a, storage_position b) {
    return a.revision == b.revision && a.mark == b.mark;
}

/* An entry's bytes come in one or more pieces. */
typedef struct storage_piece {
    api_chunk bytes;
    bool is_base, is_last;
    storage_position position; /* of the entry; set on its last piece */
} storage_piece;

typedef struct storage_head {
    storage_key key;
    uint64_t first_revision; /* no higher than its base's */
    storage_position latest; /* the pieces of blobs have no mark */
    uint64_t bytes;
} storage_head;

/* Each returns false to stop. Neither calls the storage. */
typedef bool (*storage_piece_reader)(void *user, const storage_piece *piece);
typedef bool (*storage_head_reader)(void *user, const storage_head *head);

struct api_storage {
    /* Gives every object of a name or, with NULL, of any. Works inside a transaction or outside. */
    storage_result (*list)(api_storage *self, const char *name, storage_head_reader reader, void *user);
    /* Gives, in order and from one moment's state, the object's entries after one, or all if it has no such
     * entry. With no reader it only says whether the object exists. Works inside a transaction or outside. */
    storage_result (*read)(api_storage *self, storage_key key, storage_position after,
                           storage_piece_reader reader, void *user, bool *exists);

    /* Starts a transaction, and keeps other processes from changing the object until it ends. It may also
     * write objects that are only ever written under that one. */
    storage_result (*begin)(api_storage *self, storage_key key);
    /* Appends an entry, which is the chunks joined. A base takes the place of all before it. */
    storage_result (*write)(api_storage *self, storage_key key, bool is_base, const api_chunk *chunks,
                            size_t chunk_count, storage_position *position);
    storage_result (*erase)(api_storage *self, storage_key key);
    /* Ends the transaction in any case. After STORAGE_OK it is durable, and other processes are told. */
    storage_result (*commit)(api_storage *self, storage_key key);
    /* Harmless with no transaction. */
    void (*roll_back)(api_storage *self);
    /* Frees room that was kept for erasing on a full disk, outside a transaction. May be NULL. */
    void (*make_room)(api_storage *self);

    char cause[160]; /* of the latest failure, for clients to read: no password, path or host is in it */
};

/* The status of a stored object that cannot be loaded, which has been reported. */
#define API_UNLOADABLE REFUSAL_STATUS(PROBLEM_UNAVAILABLE)

/* Brings the service's copy of one object up to date with its storage; or of all, those deleted too, if `key`
 * is NULL. Thread-safe, and slow. A failure is the context's error. After API_UNLOADABLE the other objects
 * have still been done. */
trigon_status api_service_catch_up(api_service *service, trigon_context *context, const storage_key *key);

/* How a service stands with its storage. */
typedef struct api_store_state {
    bool is_reachable; /* at the last try to compare every object with it */
    double lag;        /* seconds since the start of the last such try that worked */
    uint64_t upkeep_failures;
} api_store_state;

/* Returns false if there is no storage. */
bool api_describe_store(api_service *service, api_store_state *state);

/* Erases what writes that never finished have left in the storage. */
trigon_status api_service_sweep_store(api_service *service, trigon_context *context);

#endif
