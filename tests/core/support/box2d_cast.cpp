#include "tests/core/support/box2d_cast.h"

#include <box2d/b2_distance.h>
#include <box2d/b2_time_of_impact.h>

namespace {

b2Vec2 scaled(trigon_point point, double factor) {
    return {static_cast<float>(point.x * factor), static_cast<float>(point.y * factor)};
}

void set_proxy(const box2d_mover *mover, b2Vec2 *room, b2DistanceProxy *proxy) {
    for (int i = 0; i < mover->count; i++)
        room[i] = scaled(mover->points[i], 1);
    proxy->Set(room, mover->count, static_cast<float>(mover->radius));
}

} // namespace

double box2d_distance(const box2d_mover *a, const box2d_mover *b, double time) {
    b2Vec2 points[2][b2_maxPolygonVertices];
    b2DistanceInput input;
    set_proxy(a, points[0], &input.proxyA);
    set_proxy(b, points[1], &input.proxyB);
    input.transformA.Set(scaled(a->translation, time), 0);
    input.transformB.Set(scaled(b->translation, time), 0);
    input.useRadii = true;
    b2SimplexCache cache{};
    b2DistanceOutput output;
    b2Distance(&output, &cache, &input);
    return output.distance;
}

double box2d_time_of_impact(const box2d_mover *a, const box2d_mover *b) {
    b2Vec2 points[2][b2_maxPolygonVertices];
    b2TOIInput input;
    set_proxy(a, points[0], &input.proxyA);
    set_proxy(b, points[1], &input.proxyB);
    input.sweepA = {{0, 0}, {0, 0}, scaled(a->translation, 1), 0, 0, 0};
    input.sweepB = {{0, 0}, {0, 0}, scaled(b->translation, 1), 0, 0, 0};
    input.tMax = 1;
    b2TOIOutput output;
    b2TimeOfImpact(&output, &input);
    return output.state == b2TOIOutput::e_separated ? -1 : output.t;
}
