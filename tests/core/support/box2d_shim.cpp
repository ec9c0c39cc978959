#include "tests/core/support/box2d_shim.h"

#include <box2d/b2_polygon_shape.h>

bool box2d_accepts(const trigon_point *points, size_t count) {
    if (count < 3 || count > b2_maxPolygonVertices)
        return false;
    b2Vec2 given[b2_maxPolygonVertices];
    for (size_t i = 0; i < count; i++)
        given[i].Set(static_cast<float>(points[i].x), static_cast<float>(points[i].y));
    b2PolygonShape polygon;
    polygon.Set(given, static_cast<int32>(count));
    // Set takes the hull, welds close points, and may put a unit box in place of a degenerate polygon.
    size_t kept = 0;
    for (int32 vertex = 0; vertex < polygon.m_count; vertex++)
        for (size_t i = 0; i < count; i++)
            kept += polygon.m_vertices[vertex] == given[i];
    return kept == count && static_cast<size_t>(polygon.m_count) == count && polygon.Validate();
}

double box2d_area(const trigon_point *points, size_t count) {
    b2Vec2 given[b2_maxPolygonVertices];
    for (size_t i = 0; i < count; i++)
        given[i].Set(static_cast<float>(points[i].x), static_cast<float>(points[i].y));
    b2PolygonShape polygon;
    polygon.Set(given, static_cast<int32>(count));
    b2MassData mass;
    polygon.ComputeMass(&mass, 1);
    return mass.mass;
}
