/* An undo log of a mesh's triangles, so that a change can be taken back or reported. To keep a slot is to
 * save its triangle here. Code that changes a mesh that may have a journal must keep each slot before writing
 * it. */
#ifndef TRIGON_MESH_JOURNAL_H
#define TRIGON_MESH_JOURNAL_H

#include "core/mesh/mesh.h"

typedef struct kept_triangle {
    uint32_t slot;
    mesh_triangle was;
} kept_triangle;

/* Starts as zeros. */
struct mesh_journal {
    VECTOR(kept_triangle) kept; /* each slot at most once */
    VECTOR(uint64_t) is_kept;   /* a bit for each slot */
    uint32_t slot_count, free_slot, free_count;
};

/* Forgets the last change, and begins to follow the mesh. */
trigon_status journal_start(trigon_context *context, mesh_journal *journal, triangle_mesh *mesh);

/* Puts back the triangles, and gives a spoke to each corner of those that had changed. */
void journal_restore(const mesh_journal *journal, triangle_mesh *mesh);

/* Whether a slot has been kept, or is new. */
static inline bool journal_covers(const mesh_journal *journal, uint32_t slot) {
    return slot >= journal->slot_count || journal->is_kept.items[slot / 64] >> slot % 64 & 1;
}

/* The slots that the journal covers, by number; some may be past the mesh's end. */
static inline size_t journal_count(const mesh_journal *journal, const triangle_mesh *mesh) {
    size_t slots = mesh->triangles.count;
    return journal->kept.count + (slots > journal->slot_count ? slots - journal->slot_count : 0);
}

static inline uint32_t journal_slot(const mesh_journal *journal, size_t index) {
    return index < journal->kept.count ? journal->kept.items[index].slot
                                       : journal->slot_count + (uint32_t)(index - journal->kept.count);
}

/* Keeps one slot. */
static inline trigon_status mesh_keep(trigon_context *context, const triangle_mesh *mesh, uint32_t slot) {
    mesh_journal *journal = mesh->journal;
    if (!journal || journal_covers(journal, slot))
        return TRIGON_OK;
    TRY(VECTOR_PUSH(context, &journal->kept, (kept_triangle){slot, mesh->triangles.items[slot]}));
    journal->is_kept.items[slot / 64] |= (uint64_t)1 << slot % 64;
    return TRIGON_OK;
}

trigon_status journal_keep_patch(trigon_context *context, const triangle_mesh *mesh, const uint32_t *slots,
                                 size_t count, size_t taken);

/* Keeps triangles, their neighbours, and the slots that the next `taken` calls of mesh_take_slot give. */
static inline trigon_status mesh_keep_patch(trigon_context *context, const triangle_mesh *mesh,
                                            const uint32_t *slots, size_t count, size_t taken) {
    return mesh->journal ? journal_keep_patch(context, mesh, slots, count, taken) : TRIGON_OK;
}

#endif
