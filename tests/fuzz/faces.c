/* Any faces give rings and segments that can be meshed. If that draws no warning, the mesh has just the faces
 * that have an area, unless edges cross or a point lies in a face of which it is no corner. */
#include "core/triangulate/faces.h"
#include "core/exact/predicates.h"
#include "tests/fuzz/support/decode.h"
#include "trigon/triangulate.h"

#define MOST_POINTS 12
#define MOST_FACES 16

static bool has_face(const face_set *faces, const trigon_triangulation *mesh, const uint32_t *triangle) {
    for (size_t face = 0; face < faces->face_count; face++) {
        unsigned found = 0;
        for (size_t pair = 0; pair < 9; pair++)
            if (point_equal(faces->points[faces->corners[3 * face + pair / 3]],
                            mesh->vertices[triangle[pair % 3]]))
                found |= 1U << pair % 3;
        if (found == 7)
            return true;
    }
    return false;
}

/* Whether a point lies in a face, or on its edge, without being its corner. */
static bool has_stray_point(const face_set *faces) {
    for (size_t face = 0; face < faces->face_count; face++)
        for (size_t point = 0; point < faces->point_count; point++) {
            int sum = 0, sides = 0;
            for (size_t side = 0; side < 3; side++) {
                int turn = orientation(faces->points[faces->corners[3 * face + side]],
                                       faces->points[faces->corners[3 * face + (side + 1) % 3]],
                                       faces->points[point]);
                sum += turn;
                sides += turn != 0;
            }
            if (sides > 1 && (sum == sides || sum == -sides))
                return true;
        }
    return false;
}

static trigon_point corner_of(const face_set *faces, size_t corner, size_t step) {
    return faces->points[faces->corners[corner / 3 * 3 + (corner + step) % 3]];
}

/* Noding may round away slivers that cross. */
static bool has_crossing(const face_set *faces) {
    for (size_t one = 0; one < 3 * faces->face_count; one++)
        for (size_t other = 0; other < one; other++)
            if (segments_cross(corner_of(faces, one, 0), corner_of(faces, one, 1), corner_of(faces, other, 0),
                               corner_of(faces, other, 1)))
                return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decoder bytes = decode_start(data, size);
    trigon_point points[MOST_POINTS], ring_points[3 * MOST_FACES];
    uint32_t corners[3 * MOST_FACES];
    face_set faces = {points, 3U + decode_byte(&bytes) % (MOST_POINTS - 2U), .corners = corners};
    faces.face_count = 1U + decode_byte(&bytes) % MOST_FACES;
    for (size_t point = 0; point < faces.point_count; point++)
        points[point] = point_flush(decode_point(&bytes));
    for (size_t corner = 0; corner < 3 * faces.face_count; corner++)
        corners[corner] = (uint32_t)(decode_byte(&bytes) % faces.point_count);
    trigon_context *context = fuzz_open();
    face_constraints edges = {0};
    REQUIRE(faces_constrain(context, &faces, &edges) == TRIGON_OK);
    for (size_t place = 0; place < edges.ring_points.count; place++)
        ring_points[place] = points[edges.ring_points.items[place]];
    const uint32_t region_starts[] = {0, (uint32_t)edges.polygon_starts.count - 1};
    trigon_mesh_input input = {points,
                               NULL,
                               faces.point_count,
                               edges.segments.items,
                               edges.segments.count / 2,
                               .regions = {ring_points, edges.ring_starts.items, edges.polygon_starts.items,
                                           region_starts, region_starts[1] > 0}};
    trigon_triangulation mesh;
    REQUIRE(trigon_triangulate(context, &input, &(trigon_mesh_options){0}, &mesh) == TRIGON_OK);
    if (mesh.warnings.count == 0 && edges.flat_count < faces.face_count && !has_stray_point(&faces) &&
        !has_crossing(&faces)) {
        REQUIRE(mesh.triangle_count == faces.face_count - edges.flat_count);
        for (size_t triangle = 0; triangle < mesh.triangle_count; triangle++)
            REQUIRE(has_face(&faces, &mesh, mesh.triangles + 3 * triangle));
    }
    trigon_triangulation_free(&mesh);
    face_constraints_free(&edges);
    fuzz_close(context);
    return 0;
}
