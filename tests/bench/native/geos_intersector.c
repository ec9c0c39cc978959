/* The peer for intersect: an STRtree of prepared polygons, which may be subdivided first. A feature that one
 * of them holds needs no overlay. For any other, the polygon is cut to the feature's box before the overlay.
 */
#include "tests/bench/native/geos_polygons.h"

enum {
    NODE_CAPACITY = 10,
    MOST_HALVINGS = 40
};

typedef struct piece {
    GEOSGeometry *polygon;
    const GEOSPreparedGeometry *prepared;
    uint32_t region;
    struct piece *next;
} piece;

typedef struct intersector {
    GEOSContextHandle_t geos;
    GEOSSTRtree *tree;
    piece *pieces;
    size_t most_vertices;
    GEOSGeometry **features;
    size_t count, current;
    bool clips;
    double *sums;
} intersector;

// NOLINTNEXTLINE(misc-no-recursion): at most MOST_HALVINGS deep
static void add_piece(intersector *self, const GEOSGeometry *polygon, uint32_t region, int halvings) {
    GEOSContextHandle_t geos = self->geos;
    if (GEOSGeomTypeId_r(geos, polygon) != GEOS_POLYGON || GEOSisEmpty_r(geos, polygon))
        return;
    if ((size_t)GEOSGetNumCoordinates_r(geos, polygon) <= self->most_vertices || halvings == MOST_HALVINGS) {
        piece *added = must(malloc(sizeof *added));
        *added = (piece){must(GEOSGeom_clone_r(geos, polygon)), NULL, region, self->pieces};
        added->prepared = must((void *)GEOSPrepare_r(geos, added->polygon));
        GEOSSTRtree_insert_r(geos, self->tree, added->polygon, self->pieces = added);
        return;
    }
    for (int half = 0; half < 2; half++) {
        double box[4];
        GEOSGeom_getExtent_r(geos, polygon, &box[0], &box[1], &box[2], &box[3]);
        int axis = box[3] - box[1] > box[2] - box[0];
        box[axis + 2 * half] = (box[axis] + box[axis + 2]) / 2;
        GEOSGeometry *window = must(GEOSGeom_createRectangle_r(geos, box[0], box[1], box[2], box[3]));
        GEOSGeometry *parts = must(GEOSIntersection_r(geos, polygon, window));
        for (int part = 0; part < GEOSGetNumGeometries_r(geos, parts); part++)
            add_piece(self, GEOSGetGeometryN_r(geos, parts, part), region, halvings + 1);
        GEOSGeom_destroy_r(geos, parts);
        GEOSGeom_destroy_r(geos, window);
    }
}

/* The features' geometries are made here too, off the clock. Each is one polygon. */
intersector *intersector_create(const trigon_regions *regions, const trigon_regions *features,
                                size_t most_vertices) {
    intersector *self = must(calloc(1, sizeof *self));
    GEOSContextHandle_t geos = self->geos = must(GEOS_init_r());
    self->tree = must(GEOSSTRtree_create_r(geos, NODE_CAPACITY));
    self->most_vertices = most_vertices;
    for (uint32_t region = 0; region < regions->region_count; region++)
        for (uint32_t i = regions->region_starts[region]; i < regions->region_starts[region + 1]; i++) {
            GEOSGeometry *given = make_polygon(geos, regions, i), *valid = must(GEOSMakeValid_r(geos, given));
            for (int part = 0; part < GEOSGetNumGeometries_r(geos, valid); part++)
                add_piece(self, GEOSGetGeometryN_r(geos, valid, part), region, 0);
            GEOSGeom_destroy_r(geos, valid);
            GEOSGeom_destroy_r(geos, given);
        }
    self->count = features->region_count;
    self->features = must(calloc(self->count, sizeof(GEOSGeometry *)));
    for (uint32_t i = 0; i < self->count; i++)
        self->features[i] = make_polygon(geos, features, i);
    return self;
}

static GEOSGeometry *overlay(const intersector *self, const GEOSGeometry *polygon,
                             const GEOSGeometry *feature) {
    double left, bottom, right, top;
    GEOSGeom_getExtent_r(self->geos, feature, &left, &bottom, &right, &top);
    double margin = (right - left) / 16;
    GEOSGeometry *near =
        GEOSClipByRect_r(self->geos, polygon, left - margin, bottom - margin, right + margin, top + margin);
    GEOSGeometry *result = near ? GEOSIntersection_r(self->geos, near, feature) : NULL;
    GEOSGeom_destroy_r(self->geos, near);
    return result ? result : must(GEOSIntersection_r(self->geos, polygon, feature));
}

static void measure(void *item, void *data) {
    intersector *self = data;
    const piece *candidate = item;
    const GEOSGeometry *feature = self->features[self->current];
    GEOSGeometry *overlap = NULL;
    if (GEOSPreparedContainsProperly_r(self->geos, candidate->prepared, feature) == 1)
        overlap = self->clips ? GEOSGeom_clone_r(self->geos, feature) : NULL;
    else if (GEOSPreparedIntersects_r(self->geos, candidate->prepared, feature) == 1)
        overlap = overlay(self, candidate->polygon, feature);
    else
        return;
    double area = 0;
    GEOSArea_r(self->geos, overlap ? overlap : feature, &area);
    self->sums[self->current] += area * (candidate->region + 1);
    GEOSGeom_destroy_r(self->geos, overlap);
}

/* The timed call, as Trigon's. The overlaps with a region's pieces are not joined. */
void intersector_run(intersector *self, size_t clip, double *sums) {
    self->clips = clip;
    self->sums = sums;
    for (self->current = 0; self->current < self->count; self->current++)
        GEOSSTRtree_query_r(self->geos, self->tree, self->features[self->current], measure, self);
}

void intersector_destroy(intersector *self) {
    GEOSSTRtree_destroy_r(self->geos, self->tree);
    for (piece *next = NULL; self->pieces; self->pieces = next) {
        next = self->pieces->next;
        GEOSPreparedGeom_destroy_r(self->geos, self->pieces->prepared);
        GEOSGeom_destroy_r(self->geos, self->pieces->polygon);
        free(self->pieces);
    }
    for (size_t i = 0; i < self->count; i++)
        GEOSGeom_destroy_r(self->geos, self->features[i]);
    GEOS_finish_r(self->geos);
    free(self->features);
    free(self);
}
