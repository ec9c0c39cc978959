#include "api/catalog/meshes/kind.h"
#include "api/catalog/meshes/entries.h"
#include "api/catalog/meshes/stored.h"
#include "api/catalog/resources/service.h"
#include "api/formats/json/writer.h"

static catalog *catalog_of(api_service *service) {
    return &service->meshes;
}

static void write_summary(catalog_item *item, text_buffer *out) {
    stored_mesh *stored = (stored_mesh *)item;
    SCOPED_LOCK pthread_rwlock_t *lock = NULL;
    if (out->status == TRIGON_OK)
        out->status = stored_mesh_lock_to_read(out->context, stored, &lock);
    if (out->status != TRIGON_OK)
        return;
    json_begin_object(out, NULL);
    stored_mesh_write_members(stored, out);
    json_end_object(out);
}

const resource_kind meshes_kind = {
    .singular = "mesh",
    .plural = "meshes",
    .missing = PROBLEM_MESH_NOT_FOUND,
    .empty_members = "\"vertices\":0,\"triangles\":0,\"bytes\":0",
    .catalog_of = catalog_of,
    .write_summary = write_summary,
    .encode = mesh_encode_base,
    .replay = mesh_replay,
};
