/* The peer for rays and distances: a GEOS STRtree of prepared polygons. Each call writes rows of a, b and a
 * number, and returns how many. */
#include "tests/bench/native/geos_polygons.h"

#include <math.h>

typedef struct part {
    GEOSGeometry *polygon;
    const GEOSPreparedGeometry *prepared;
    uint32_t region;
} part;

typedef struct sweeper {
    GEOSContextHandle_t geos;
    GEOSSTRtree *tree;
    part *parts;
    size_t part_count;
    /* Of the call that is running. */
    double (*rows)[3];
    size_t count, first_row, query;
    GEOSGeometry *ray, *start;
    double number; /* the ray's length, or the distance to search */
    bool has_times, is_prepared;
} sweeper;

sweeper *sweeper_create(const trigon_regions *regions, size_t node_capacity) {
    sweeper *self = must(calloc(1, sizeof *self));
    self->geos = must(GEOS_init_r());
    self->tree = must(GEOSSTRtree_create_r(self->geos, node_capacity));
    self->part_count = regions->region_starts[regions->region_count];
    self->parts = must(calloc(self->part_count, sizeof(part)));
    for (uint32_t region = 0; region < regions->region_count; region++)
        for (uint32_t i = regions->region_starts[region]; i < regions->region_starts[region + 1]; i++) {
            GEOSGeometry *polygon = make_polygon(self->geos, regions, i);
            self->parts[i] = (part){polygon, GEOSPrepare_r(self->geos, polygon), region};
            GEOSSTRtree_insert_r(self->geos, self->tree, polygon, &self->parts[i]);
        }
    return self;
}

void sweeper_destroy(sweeper *self) {
    GEOSSTRtree_destroy_r(self->geos, self->tree);
    for (size_t i = 0; i < self->part_count; i++) {
        GEOSPreparedGeom_destroy_r(self->geos, self->parts[i].prepared);
        GEOSGeom_destroy_r(self->geos, self->parts[i].polygon);
    }
    GEOS_finish_r(self->geos);
    free(self->parts);
    free(self);
}

static void add_row(sweeper *self, size_t a, size_t b, double number) {
    double *row = self->rows[self->count++];
    row[0] = (double)a;
    row[1] = (double)b;
    row[2] = number;
}

static double entry_time(const sweeper *self, const part *met) {
    if (GEOSPreparedIntersects_r(self->geos, met->prepared, self->start) == 1)
        return 0;
    GEOSGeometry *inside = GEOSIntersection_r(self->geos, met->polygon, self->ray);
    double distance = NAN;
    if (inside)
        GEOSDistance_r(self->geos, self->start, inside, &distance);
    GEOSGeom_destroy_r(self->geos, inside);
    return distance / self->number;
}

static void test_ray(void *item, void *data) {
    sweeper *self = data;
    const part *near = item;
    size_t row = self->first_row;
    while (row < self->count && self->rows[row][0] != near->region)
        row++;
    if ((row < self->count && (!self->has_times || self->rows[row][2] == 0)) ||
        GEOSPreparedIntersects_r(self->geos, near->prepared, self->ray) != 1)
        return;
    double time = self->has_times ? entry_time(self, near) : 0;
    if (row == self->count)
        add_row(self, near->region, self->query, time);
    self->rows[row][2] = fmin(self->rows[row][2], time);
}

/* The regions that each ray meets, and perhaps when. */
size_t sweeper_cast(sweeper *self, const trigon_point (*rays)[2], size_t count, size_t has_times,
                    double (*rows)[3]) {
    self->rows = rows;
    self->count = 0;
    self->has_times = has_times;
    for (self->query = 0; self->query < count; self->query++) {
        const trigon_point *ends = rays[self->query];
        self->first_row = self->count;
        self->ray = must(GEOSGeom_createLineString_r(
            self->geos, GEOSCoordSeq_copyFromBuffer_r(self->geos, &ends->x, 2, 0, 0)));
        if (has_times) {
            self->start = must(GEOSGeom_createPointFromXY_r(self->geos, ends->x, ends->y));
            self->number = hypot(ends[1].x - ends[0].x, ends[1].y - ends[0].y);
        }
        GEOSSTRtree_query_r(self->geos, self->tree, self->ray, test_ray, self);
        GEOSGeom_destroy_r(self->geos, self->ray);
        if (has_times)
            GEOSGeom_destroy_r(self->geos, self->start);
    }
    return self->count;
}

static void measure(void *item, void *data) {
    sweeper *self = data;
    const part *one = &self->parts[self->query], *other = item;
    double distance = INFINITY;
    if (other <= one)
        return;
    if (self->is_prepared)
        GEOSPreparedDistance_r(self->geos, one->prepared, other->polygon, &distance);
    else
        GEOSDistance_r(self->geos, one->polygon, other->polygon, &distance);
    if (distance <= self->number)
        add_row(self, one->region, other->region, distance);
}

/* The pairs of polygons that are within a distance, and how far apart. */
size_t sweeper_measure(sweeper *self, const double *within, size_t is_prepared, double (*rows)[3]) {
    self->rows = rows;
    self->count = 0;
    self->number = *within;
    self->is_prepared = is_prepared;
    for (self->query = 0; self->query < self->part_count; self->query++) {
        double west, south, east, north;
        GEOSGeom_getExtent_r(self->geos, self->parts[self->query].polygon, &west, &south, &east, &north);
        GEOSGeometry *box = must(GEOSGeom_createRectangle_r(self->geos, west - *within, south - *within,
                                                            east + *within, north + *within));
        GEOSSTRtree_query_r(self->geos, self->tree, box, measure, self);
        GEOSGeom_destroy_r(self->geos, box);
    }
    return self->count;
}
