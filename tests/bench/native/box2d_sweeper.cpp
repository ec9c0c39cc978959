/* The peer for sweeps: Box2D's dynamic tree of the bodies, and its shape cast or time of impact for each pair
 * of convex pieces whose boxes meet on the way. */
#include "trigon/geometry.h"

#include <algorithm>
#include <box2d/b2_distance.h>
#include <box2d/b2_dynamic_tree.h>
#include <box2d/b2_time_of_impact.h>
#include <vector>

namespace {

struct piece {
    b2DistanceProxy proxy;
    b2AABB box;
};

struct body {
    std::vector<piece> pieces;
    b2AABB box;
    b2Vec2 translation;
};

b2Vec2 rounded(trigon_point point) {
    return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

b2AABB swept(b2AABB box, b2Vec2 step) {
    return {b2Min(box.lowerBound, box.lowerBound + step), b2Max(box.upperBound, box.upperBound + step)};
}

constexpr float NEVER = 2;

/* A cast says nothing of pieces that overlap at the start. */
float cast(const piece &a, const piece &b, b2Vec2 step) {
    b2Transform identity;
    identity.SetIdentity();
    b2ShapeCastInput input{a.proxy, b.proxy, identity, identity, step};
    b2ShapeCastOutput output;
    if (b2ShapeCast(&output, &input))
        return output.lambda;
    if (!b2TestOverlap(a.box, b.box))
        return NEVER;
    b2DistanceInput start{a.proxy, b.proxy, identity, identity, true};
    b2SimplexCache cache{};
    b2DistanceOutput gap;
    b2Distance(&gap, &cache, &start);
    return gap.distance == 0 ? 0 : NEVER;
}

float impact(const piece &a, const piece &b, b2Vec2 step, float until) {
    b2TOIInput input{
        a.proxy, b.proxy, {{0, 0}, {0, 0}, {0, 0}, 0, 0, 0}, {{0, 0}, {0, 0}, step, 0, 0, 0}, until};
    b2TOIOutput output;
    b2TimeOfImpact(&output, &input);
    return output.state == b2TOIOutput::e_separated ? NEVER : output.t;
}

} // namespace

struct sweeper {
    std::vector<b2Vec2> points;
    std::vector<body> bodies;
    /* Of the call that is running. */
    const b2DynamicTree *tree;
    const body *current;
    bool casts;
    double (*rows)[3];
    size_t count;

    float first_time(const body &a, const body &b) const {
        b2Vec2 step = b.translation - a.translation;
        float time = NEVER;
        for (const piece &of_b : b.pieces) {
            b2AABB path = swept(of_b.box, std::min(time, 1.0F) * step);
            for (size_t i = 0; i < a.pieces.size() && time > 0 && b2TestOverlap(path, a.box); i++)
                if (b2TestOverlap(path, a.pieces[i].box))
                    time = std::min(time, casts ? cast(a.pieces[i], of_b, step)
                                                : impact(a.pieces[i], of_b, step, std::min(time, 1.0F)));
        }
        return time;
    }

    bool QueryCallback(int32 proxy) {
        const body *other = static_cast<const body *>(tree->GetUserData(proxy));
        float time = other > current ? first_time(*current, *other) : NEVER;
        if (time <= 1) {
            rows[count][0] = static_cast<double>(current - bodies.data());
            rows[count][1] = static_cast<double>(other - bodies.data());
            rows[count++][2] = time;
        }
        return true;
    }
};

/* The pieces are as sweeper_copy_pieces gives them. */
extern "C" sweeper *sweeper_create(const uint32_t (*pieces)[2], size_t count, const trigon_point *points,
                                   size_t point_count, const trigon_point *translations) {
    auto *self = new sweeper{};
    std::transform(points, points + point_count, std::back_inserter(self->points), rounded);
    self->bodies.resize(pieces[count - 1][0] + 1);
    const b2Vec2 *next = self->points.data();
    for (size_t i = 0; i < count; next += pieces[i++][1]) {
        body &owner = self->bodies[pieces[i][0]];
        piece made{{}, {*next, *next}};
        made.proxy.Set(next, static_cast<int32>(pieces[i][1]), b2_polygonRadius);
        for (uint32_t corner = 1; corner < pieces[i][1]; corner++)
            made.box.Combine({next[corner], next[corner]});
        owner.box.Combine(owner.pieces.empty() ? made.box : owner.box, made.box);
        owner.translation = rounded(translations[pieces[i][0]]);
        owner.pieces.push_back(made);
    }
    return self;
}

extern "C" void sweeper_destroy(sweeper *self) {
    delete self;
}

/* The timed call. Writes rows of a, b and the time, and returns how many. */
extern "C" size_t sweeper_run(sweeper *self, size_t casts, double (*rows)[3]) {
    b2DynamicTree tree;
    for (body &each : self->bodies)
        tree.CreateProxy(swept(each.box, each.translation), &each);
    self->tree = &tree;
    self->casts = casts != 0;
    self->rows = rows;
    self->count = 0;
    for (const body &each : self->bodies) {
        self->current = &each;
        tree.Query(self, swept(each.box, each.translation));
    }
    self->tree = nullptr;
    return self->count;
}
