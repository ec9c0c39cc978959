/* A named mesh, which edits change where it lies. */
#ifndef TRIGON_API_MESHES_STORED_H
#define TRIGON_API_MESHES_STORED_H

#include "api/catalog/meshes/legend.h"
#include "api/catalog/objects/catalog.h"
#include "core/edit/outcome.h"

/* What making a mesh found out, and its contents cannot tell. */
typedef struct mesh_findings {
    bool bounded; /* an angle, area or size was asked for */
    bool complete;
    size_t exempt;
    trigon_warnings warnings;
    trigon_height_pairs height_pairs;
} mesh_findings;

/* An edit as it is replayed. */
typedef struct mesh_step {
    const trigon_edit *edit; /* or NULL, if only its outcome can tell what it did */
    const edit_outcome *outcome;
    bool is_refined; /* the mesh has its bounds again */
    bool is_legacy;  /* an earlier release stored it */
} mesh_step;

/* Whoever changes it has both the name's lock and the mesh's own, so a reader needs only one of the two. */
typedef struct stored_mesh {
    catalog_item item;
    pthread_rwlock_t lock; /* over the rest, and item.version; a waiting writer goes before new readers */
    trigon_mesh *mesh;
    mesh_findings findings;
    bool edited;
    /* Servers that edit, replay or load one version lay it out differently, so an edit makes its quality
     * canonical. A legacy edit does not, and reads back as it did. */
    bool is_canonical;
    bool is_refined;    /* the latest edit left every bound met */
    text_span bounds;   /* owned, and encoded; empty if there are none, or they were not stored */
    mesh_legend legend; /* never changes, so it is read without the lock */
} stored_mesh;

/* Gives the caller a reference. The version is a hash of the contents, the findings and the bounds. */
trigon_status stored_mesh_create(trigon_context *context, const trigon_mesh_contents *contents,
                                 const mesh_findings *findings, text_span bounds, stored_mesh **created);

static inline bool stored_mesh_is_complete(const stored_mesh *stored) {
    return stored->edited && stored->findings.bounded ? stored->is_refined : stored->findings.complete;
}

/* Moves a legend into a mesh that no other thread has yet. One that is not empty changes the version. */
trigon_status stored_mesh_add_legend(trigon_context *context, stored_mesh *stored, mesh_legend *legend);

static inline void stored_mesh_release(stored_mesh **stored) {
    shared_release((shared_object *)*stored);
}

#define SCOPED_MESH SCOPED_BY(stored_mesh_release)

/* Each sets *lock, a SCOPED_LOCK local that starts as NULL. Neither nests. A try fails if it would wait. */
trigon_status stored_mesh_lock_to_read(trigon_context *context, stored_mesh *stored, pthread_rwlock_t **lock);
trigon_status stored_mesh_lock_to_edit(trigon_context *context, stored_mesh *stored, pthread_rwlock_t **lock);
void stored_mesh_unlock(pthread_rwlock_t **lock);

#define SCOPED_LOCK SCOPED_BY(stored_mesh_unlock)

/* Takes the lock, and makes an edit that is in the store already. */
trigon_status stored_mesh_advance(trigon_context *context, stored_mesh *stored, const mesh_step *step,
                                  const char *version);

/* These two need the lock. The first writes the summary's members, without braces. The second copies the
 * mesh, with those of its findings that are still true; the caller frees *result. */
void stored_mesh_write_members(const stored_mesh *stored, text_buffer *out);
trigon_status stored_mesh_copy(trigon_context *context, const stored_mesh *stored,
                               trigon_triangulation *result);

#endif
