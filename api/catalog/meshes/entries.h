/* A mesh in the store. Numbers in payloads are little-endian.
 *
 * A base is the mesh's contents, and not the request that made them, so that ids outlast any change to
 * refinement. Its header has counts and findings. Its payload is: x and y of each vertex as float64; their
 * heights, if any; the listed warnings as uint32 kind and region, and float64 x and y; six uint32 for each
 * constraint; a byte of flags for each vertex. If the header has `height_pairs`, a count, and `bounds`, a
 * number of bytes, those come before all else: two float64 for each pair, and the bounds as bounds.h has
 * them.
 *
 * An edit's header has the counts `remove`, `move` and `insert`. Its payload is float64 x, y, z and id for
 * each move and then each insertion, and a uint32 for each removal. It is replayed by trigon_mesh_edit.
 * Such an edit, and a base that follows one, has `canonical` unless an earlier release stored it.
 *
 * An edit that did more than that would is stored as its outcome. The header has the counts `vertices` and
 * `lines`, and `refined`. The payload is float64 x, y and z and uint32 id and flags for each vertex, and then
 * seven uint32 for each constraint that was dropped or added. */
#ifndef TRIGON_API_MESHES_ENTRIES_H
#define TRIGON_API_MESHES_ENTRIES_H

#include "api/catalog/meshes/stored.h"
#include "api/catalog/resources/entry.h"

/* Nothing else changes the mesh meanwhile. */
trigon_status mesh_encode_base(trigon_context *context, const catalog_item *item, store_entry *entry);
trigon_status mesh_encode_edit(trigon_context *context, const mesh_step *step, store_entry *entry);
trigon_status mesh_replay(trigon_context *context, const stored_entry *entry, catalog_item **item);

#endif
