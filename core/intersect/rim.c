#include "core/intersect/rim.h"
#include "core/exact/coordinates.h"
#include "core/space/geodesic.h"
#include "core/space/plane.h"

enum {
    FIRST_ARCS = 64,
    /* The shortest arcs become chords, which lie within 2e-8 of the radius from the rim. */
    MOST_HALVINGS = 8,
    VERTEX_STEPS = 30
};

/* In degrees. A longer arc is halved, since the map bends it. */
#define WIDEST_ARC 0.25
/* In degrees. A box that is larger has no simple bound in metres. */
#define WIDEST_BOX 10.0

typedef struct {
    trigon_context *context;
    const region_disc *disc;
    layer_maps maps;
    rim_neighbour neighbour;
    bool in_degrees;
    double radius; /* a little less than the disc's, so that rounding puts no vertex outside it */
    double pole;   /* the latitude of one that it holds, or 0 */
    double shift;  /* of longitudes */
    point_vector points;
} rim_builder;

static void builder_free(rim_builder *builder) {
    VECTOR_FREE(&builder->points);
}

/* The rim from 0 to 1, starting from behind the pole if the disc holds one. */
static trigon_point rim_point(const rim_builder *builder, double share) {
    const region_disc *disc = builder->disc;
    double angle = 2 * M_PI * share;
    if (!disc->in_metres)
        return point_along(disc->centre, (trigon_point){sin(angle), cos(angle)}, builder->radius);
    double half = share <= 0.5 ? angle : 2 * M_PI * (1 - share);
    trigon_point degrees = geodesic_destination((trigon_point){0, disc->degrees.y},
                                                builder->pole < 0 ? M_PI - half : half, builder->radius);
    degrees.x = disc->degrees.x + (share <= 0.5 ? degrees.x : -degrees.x) + builder->shift;
    const ground_map *map = builder->maps.from_degrees;
    return builder->in_degrees ? degrees : map->to_degrees(map->data, degrees);
}

/* Adds the vertices after `a` up to `b`, for the arc of `span` turns that begins at `start`. */
// NOLINTNEXTLINE(misc-no-recursion): at most MOST_HALVINGS deep
static trigon_status add_arc(rim_builder *builder, trigon_point a, trigon_point b, double start, double span,
                             int halvings) {
    trigon_context *context = builder->context;
    if (halvings == MOST_HALVINGS)
        return VECTOR_PUSH(context, &builder->points, b);
    trigon_point middle = rim_point(builder, start + span / 2), chord = point_between(a, b, 0.5);
    if (!point_in_range(a) || !point_in_range(b) || !point_in_range(middle))
        return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED, "a circle runs off the layer's map");
    /* A segment of a circle has a little over 4/3 of the area of its largest triangle, as Archimedes showed
     * for a parabola. */
    trigon_point bulge = point_minus(middle, chord);
    trigon_point apex = point_along(chord, bulge, 4.0 / 3 + M_PI * M_PI * span * span / 15);
    trigon_box box = box_widen(box_add(box_of_segment(a, b), apex), point_length(bulge));
    bool is_near = builder->in_degrees && greater(fabs(b.x - a.x), fabs(b.y - a.y)) > WIDEST_ARC;
    if (!is_near)
        TRY(builder->neighbour.meets(builder->neighbour.data,
                                     (trigon_box){point_flush(box.min), point_flush(box.max)}, &is_near));
    TRY(context_spend(context, VERTEX_STEPS));
    if (is_near) {
        TRY(add_arc(builder, a, middle, start, span / 2, halvings + 1));
        return add_arc(builder, middle, b, start + span / 2, span / 2, halvings + 1);
    }
    TRY(VECTOR_PUSH(context, &builder->points, apex));
    return VECTOR_PUSH(context, &builder->points, b);
}

static trigon_status add_polygon(rim_builder *builder, prepared_feature *feature) {
    trigon_context *context = builder->context;
    trigon_point first = rim_point(builder, 0), from = first;
    builder->points.count = 0;
    TRY(VECTOR_PUSH(context, &builder->points, first));
    for (int arc = 0; arc < FIRST_ARCS; arc++) {
        bool closes = arc + 1 == FIRST_ARCS && builder->pole == 0;
        trigon_point to = closes ? first : rim_point(builder, (arc + 1.0) / FIRST_ARCS);
        TRY(add_arc(builder, from, to, (double)arc / FIRST_ARCS, 1.0 / FIRST_ARCS, 0));
        from = to;
    }
    if (builder->pole != 0) {
        TRY(VECTOR_PUSH(context, &builder->points, (trigon_point){from.x, builder->pole}));
        TRY(VECTOR_PUSH(context, &builder->points, (trigon_point){first.x, builder->pole}));
    }
    TRY(coordinates_check(context, builder->points.items, builder->points.count));
    TRY(feature_add_chain(context, feature, builder->points.items, builder->points.count, true));
    return feature_end_polygon(context, feature);
}

trigon_status rim_add(trigon_context *context, const region_disc *disc, layer_maps maps, trigon_box range,
                      rim_neighbour neighbour, prepared_feature *feature) {
    double rounding =
        disc->in_metres ? 0 : 0x1p-50 * (fabs(disc->centre.x) + fabs(disc->centre.y) + disc->radius);
    SCOPED_BY(builder_free)
    rim_builder builder = {context,
                           disc,
                           maps,
                           neighbour,
                           disc->in_metres && !maps.from_degrees,
                           .radius = disc->radius - rounding};
    if (builder.radius <= 0)
        return TRIGON_OK;
    if (!builder.in_degrees)
        return add_polygon(&builder, feature);
    earth_place centre = earth_place_of(disc->degrees);
    trigon_point pole = {disc->degrees.x, copysign(90, disc->degrees.y)};
    builder.pole = geodesic_distance(&centre, pole) < disc->radius ? pole.y : 0;
    trigon_box box = disc_box_in_degrees(disc);
    for (int turns = -2; turns <= 2; turns++) {
        builder.shift = 360 * turns;
        if (box.min.x + builder.shift < range.max.x + RIM_METRES &&
            box.max.x + builder.shift > range.min.x - RIM_METRES)
            TRY(add_polygon(&builder, feature));
    }
    return TRIGON_OK;
}

polygon_side rim_side_of_box(const region_disc *disc, layer_maps maps, trigon_box box) {
    trigon_point middle = box_centre(box);
    double distance = point_length(point_minus(middle, disc->centre));
    double reach =
        point_length(point_minus(box.max, box.min)) * 0.51 + 0x1p-48 * (box_magnitude(box) + distance);
    if (disc->in_metres) {
        const trigon_point corners[] = {box.min, box.max, {box.min.x, box.max.y}, {box.max.x, box.min.y}};
        earth_place place = earth_place_of(degrees_of(maps.to_degrees, middle));
        reach = 0;
        for (size_t i = 0; i < 4; i++) {
            trigon_point corner = degrees_of(maps.to_degrees, corners[i]);
            if (!(point_length(point_minus(corner, place.degrees)) < WIDEST_BOX))
                return SIDE_BOUNDARY;
            reach = greater(reach, 1.1 * earth_point_distance(&place, corner) + RIM_METRES);
        }
        distance = geodesic_distance(&place, disc->degrees);
    }
    return distance + reach < disc->radius   ? SIDE_INSIDE
           : distance - reach > disc->radius ? SIDE_OUTSIDE
                                             : SIDE_BOUNDARY;
}

bool rim_holds_disc(const region_disc *disc, const region_disc *other) {
    if (!other || disc->in_metres != other->in_metres || other->radius > disc->radius)
        return false;
    if (!disc->in_metres)
        return point_length(point_minus(disc->centre, other->centre)) <= disc->radius - other->radius;
    earth_place centre = earth_place_of(disc->degrees);
    return geodesic_distance(&centre, other->degrees) <= disc->radius - other->radius;
}
