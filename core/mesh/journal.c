#include "core/mesh/journal.h"

trigon_status journal_start(trigon_context *context, mesh_journal *journal, triangle_mesh *mesh) {
    for (size_t i = 0; i < journal->kept.count; i++)
        journal->is_kept.items[journal->kept.items[i].slot / 64] = 0;
    journal->kept.count = 0;
    while (journal->is_kept.count * 64 < mesh->triangles.count)
        TRY(VECTOR_PUSH(context, &journal->is_kept, 0));
    journal->slot_count = (uint32_t)mesh->triangles.count;
    journal->free_slot = mesh->free_slot;
    journal->free_count = mesh->free_count;
    mesh->journal = journal;
    return TRIGON_OK;
}

void journal_restore(const mesh_journal *journal, triangle_mesh *mesh) {
    mesh->triangles.count = journal->slot_count;
    mesh->free_slot = journal->free_slot;
    mesh->free_count = journal->free_count;
    mesh->pending.count = 0;
    for (size_t i = 0; i < journal->kept.count; i++) {
        const kept_triangle *kept = &journal->kept.items[i];
        const uint32_t *corners = kept->was.corners;
        mesh->triangles.items[kept->slot] = kept->was;
        mesh_set_triangle(mesh, kept->slot, corners[0], corners[1], corners[2], kept->was.label);
    }
}

trigon_status journal_keep_patch(trigon_context *context, const triangle_mesh *mesh, const uint32_t *slots,
                                 size_t count, size_t taken) {
    for (size_t i = 0; i < count; i++) {
        TRY(mesh_keep(context, mesh, slots[i]));
        for (uint32_t corner = 0; corner < 3; corner++)
            TRY(mesh_keep(context, mesh, edge_triangle(mesh_twin(mesh, edge_of(slots[i], corner)))));
    }
    for (uint32_t i = 0, slot = mesh->free_slot; i < taken && i < mesh->free_count; i++) {
        TRY(mesh_keep(context, mesh, slot));
        slot = mesh->triangles.items[slot].next_free;
    }
    return TRIGON_OK;
}
