#include "tests/core/support/figures.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_RINGS = 8,
    MOST_POINTS = 32,
    RING_TRIES = 30
};

typedef struct figure_ring {
    trigon_point points[MOST_POINTS];
    uint32_t count;
    bool hole;
} figure_ring;

typedef struct figure_builder {
    figure_ring rings[MOST_RINGS];
    uint32_t count;
} figure_builder;

static shapes builder_shapes(const figure_builder *self) {
    shapes set = {0};
    for (uint32_t ring = 0; ring < self->count; ring++) {
        for (uint32_t i = 0; i < self->rings[ring].count; i++)
            shapes_add_point(&set, self->rings[ring].points[i]);
        shapes_end_ring(&set);
        if (ring + 1 == self->count || !self->rings[ring + 1].hole)
            shapes_end_polygon(&set);
    }
    shapes_end_region(&set);
    return set;
}

static bool builder_is_valid(const figure_builder *self) {
    for (const figure_ring *ring = self->rings; ring < self->rings + self->count; ring++)
        for (uint32_t i = 0; i < ring->count; i++) {
            trigon_point a = ring->points[i], b = ring->points[(i + 1) % ring->count];
            if (a.x == b.x && a.y == b.y)
                return false;
        }
    figure area = {FIGURE_AREA, builder_shapes(self), 0};
    GEOSGeometry *geometry = figure_geos(&area);
    bool valid = GEOSisValid(geometry) == 1;
    GEOSGeom_destroy(geometry);
    shapes_free(&area.set);
    return valid;
}

static figure_ring random_triangle(random_source *source, terrain ground, bool hole) {
    figure_ring ring = {.count = 3, .hole = hole};
    for (uint32_t i = 0; i < 3; i++)
        ring.points[i] = random_point(source, ground);
    return ring;
}

/* Roomy enough for holes. */
static figure_ring random_rectangle(random_source *source, terrain ground) {
    trigon_point low = random_point(source, ground), high = low;
    for (int i = 0; i < 12; i++) {
        trigon_point point = random_point(source, ground);
        low = (trigon_point){fmin(low.x, point.x), fmin(low.y, point.y)};
        high = (trigon_point){fmax(high.x, point.x), fmax(high.y, point.y)};
    }
    return (figure_ring){{low, {high.x, low.y}, high, {low.x, high.y}}, 4, false};
}

static void try_triangle(figure_builder *self, random_source *source, terrain ground, bool hole) {
    cr_assert_lt(self->count, MOST_RINGS);
    self->count++;
    for (int attempt = 0; attempt < RING_TRIES; attempt++) {
        self->rings[self->count - 1] = random_triangle(source, ground, hole);
        if (builder_is_valid(self))
            return;
    }
    self->count--;
}

static bool try_point(figure_builder *self, random_source *source, terrain ground) {
    figure_ring *ring = &self->rings[random_below(source, self->count)], before = *ring;
    uint32_t place = random_below(source, ring->count);
    memmove(ring->points + place + 1, ring->points + place, (ring->count++ - place) * sizeof(trigon_point));
    ring->points[place] = random_point(source, ground);
    if (builder_is_valid(self))
        return true;
    *ring = before;
    return false;
}

shapes figure_region(random_source *source, terrain ground, uint32_t points, uint32_t holes,
                     uint32_t polygons) {
    cr_assert_leq(points, MOST_POINTS);
    figure_builder self = {.count = 1};
    do
        self.rings[0] = holes ? random_rectangle(source, ground) : random_triangle(source, ground, false);
    while (!builder_is_valid(&self));
    for (uint32_t i = 0; i < holes + polygons; i++)
        try_triangle(&self, source, ground, i < holes);
    uint32_t count = 0;
    for (uint32_t ring = 0; ring < self.count; ring++)
        count += self.rings[ring].count;
    for (uint32_t attempt = 0; attempt < 6 * points && count < points; attempt++)
        count += try_point(&self, source, ground);
    return builder_shapes(&self);
}

static figure random_line(random_source *source, terrain ground) {
    for (;;) {
        figure line = {.kind = FIGURE_LINE};
        for (uint32_t points = 2 + random_below(source, 4); points > 0; points--)
            shapes_add_point(&line.set, random_point(source, ground));
        shapes_end_ring(&line.set);
        GEOSGeometry *geometry = figure_geos(&line);
        bool simple = GEOSisValid(geometry) == 1 && GEOSisSimple(geometry) == 1;
        GEOSGeom_destroy(geometry);
        if (simple)
            return line;
        shapes_free(&line.set);
    }
}

figure figure_random(random_source *source, terrain ground, figure_kind kind) {
    if (kind == FIGURE_LINE)
        return random_line(source, ground);
    figure self = {.kind = kind};
    if (kind == FIGURE_AREA) {
        uint32_t style = random_below(source, 6), points = 4 + random_below(source, 10);
        self.set = figure_region(source, ground, points, style < 2 ? style + 1 : 0, style == 2);
        return self;
    }
    for (uint32_t points = kind == FIGURE_DISC ? 1 : 1 + random_below(source, 3); points > 0; points--) {
        shapes_add_point(&self.set, random_point(source, ground));
        shapes_end_ring(&self.set);
    }
    self.radius = kind == FIGURE_DISC ? random_below(source, 7) / 2.0 : 0;
    return self;
}

figure figure_moved(const figure *original, trigon_point position, double angle) {
    const shapes *set = &original->set;
    figure copy = {.kind = original->kind, .radius = original->radius};
    double cosine = cos(angle), sine = sin(angle);
    for (uint32_t ring = 0; ring < set->ring_count; ring++) {
        for (uint32_t i = set->ring_starts[ring]; i < set->ring_starts[ring + 1]; i++) {
            trigon_point point = set->points[i];
            shapes_add_point(&copy.set, (trigon_point){point.x * cosine - point.y * sine + position.x,
                                                       point.x * sine + point.y * cosine + position.y});
        }
        shapes_end_ring(&copy.set);
        if (set->polygon_count && set->polygon_starts[copy.set.polygon_count + 1] == ring + 1)
            shapes_end_polygon(&copy.set);
    }
    shapes_end_region(&copy.set);
    return copy;
}

static GEOSGeometry *geos_ring(const figure *self, uint32_t ring) {
    const trigon_point *points = self->set.points + self->set.ring_starts[ring];
    uint32_t count = self->set.ring_starts[ring + 1] - self->set.ring_starts[ring];
    uint32_t length = count + (self->kind == FIGURE_AREA);
    GEOSCoordSequence *sequence = GEOSCoordSeq_create(length, 2);
    for (uint32_t i = 0; i < length; i++)
        GEOSCoordSeq_setXY(sequence, i, points[i < count ? i : 0].x, points[i < count ? i : 0].y);
    if (self->kind == FIGURE_AREA)
        return GEOSGeom_createLinearRing(sequence);
    return self->kind == FIGURE_LINE ? GEOSGeom_createLineString(sequence) : GEOSGeom_createPoint(sequence);
}

GEOSGeometry *figure_geos(const figure *self) {
    static bool started;
    if (!started)
        initGEOS(NULL, NULL);
    started = true;
    const shapes *set = &self->set;
    GEOSGeometry *rings[MOST_RINGS] = {0}, *polygons[MOST_RINGS];
    cr_assert_leq(set->ring_count, MOST_RINGS);
    for (uint32_t ring = 0; ring < set->ring_count; ring++)
        rings[ring] = geos_ring(self, ring);
    if (self->kind != FIGURE_AREA)
        return GEOSGeom_createCollection(self->kind == FIGURE_LINE ? GEOS_MULTILINESTRING : GEOS_MULTIPOINT,
                                         rings, set->ring_count);
    for (uint32_t i = 0; i < set->polygon_count; i++) {
        uint32_t shell = set->polygon_starts[i], holes = set->polygon_starts[i + 1] - shell - 1;
        polygons[i] = GEOSGeom_createPolygon(rings[shell], rings + shell + 1, holes);
    }
    return GEOSGeom_createCollection(GEOS_MULTIPOLYGON, polygons, set->polygon_count);
}

trigon_body figure_body(trigon_context *context, const figure *self) {
    if (self->kind == FIGURE_DISC)
        return (trigon_body){.centre = self->set.points[0], .radius = self->radius};
    trigon_regions regions = {0};
    trigon_paths paths = {0};
    if (self->kind == FIGURE_AREA)
        regions = shapes_view(&self->set);
    else
        paths = (trigon_paths){self->set.points, self->set.ring_starts, self->set.ring_count};
    trigon_shape_maker *maker = NULL;
    trigon_shape *shape = NULL;
    cr_assert_eq(trigon_shape_maker_create(context, &maker), TRIGON_OK);
    cr_assert_eq(trigon_shape_create(context, maker, &regions, &paths, &shape), TRIGON_OK);
    trigon_shape_maker_destroy(maker);
    return (trigon_body){.shape = shape};
}

void figure_release(trigon_body body) {
    trigon_shape_release((trigon_shape *)body.shape);
}

const char *figure_text(const figure *self) {
    static const char *const names[FIGURE_KINDS] = {"area", "line", "points", "disc"};
    static char texts[2][4096];
    static unsigned turn;
    char *text = texts[turn++ % 2];
    const shapes *set = &self->set;
    FILE *stream = fmemopen(text, sizeof texts[0] - 1, "w");
    cr_assert(stream);
    fprintf(stream, "%s", names[self->kind]);
    if (self->kind == FIGURE_DISC)
        fprintf(stream, " of radius %.17g at", self->radius);
    for (uint32_t ring = 0, polygon = 1; ring < set->ring_count; ring++) {
        bool shell = polygon < set->polygon_count && set->polygon_starts[polygon] == ring;
        polygon += shell;
        fprintf(stream, "%s", ring == 0 ? "" : shell ? " |" : " ;");
        for (uint32_t i = set->ring_starts[ring]; i < set->ring_starts[ring + 1]; i++)
            fprintf(stream, " %.17g %.17g,", set->points[i].x, set->points[i].y);
    }
    fclose(stream);
    return text;
}
