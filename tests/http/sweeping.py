"""When and how near moving shapes meet, worked out with GEOS."""

from fractions import Fraction

from shapely import affinity
from shapely.geometry import MultiPoint, Point, shape


def chains_of(geometry):
    if hasattr(geometry, "geoms"):
        return [chain for part in geometry.geoms for chain in chains_of(part)]
    rings = [geometry.exterior, *geometry.interiors] if geometry.geom_type == "Polygon" else [geometry]
    return [list(ring.coords) for ring in rings]


def edges_of(geometry):
    return [edge for chain in chains_of(geometry) for edge in zip(chain, chain[1:] or chain)]


def cross(u, v):
    return u[0] * v[1] - u[1] * v[0]


def minus(u, v):
    return (round(u[0] - v[0]), round(u[1] - v[1]))


def vertex_times(moving, still, step):
    """When a vertex of one lattice shape is on an edge or a vertex of the other."""
    for vertex in {vertex for chain in chains_of(moving) for vertex in chain}:
        for start, end in edges_of(still):
            sides = [cross(step, minus(corner, vertex)) for corner in (start, end)]
            for corner, side in zip((start, end), sides):
                gap = minus(corner, vertex)
                if side == 0:
                    yield Fraction(gap[0] * step[0] + gap[1] * step[1], step[0] ** 2 + step[1] ** 2)
            if sides[0] * sides[1] < 0:
                yield Fraction(cross(minus(end, start), minus(start, vertex)), cross(minus(end, start), step))


def lattice_hit(a, b, step):
    """(touching, time) or None, exactly. At each time, the shapes are scaled to have whole coordinates."""
    times = {Fraction(0), Fraction(1)}
    if any(step):
        times.update(vertex_times(b, a, step), vertex_times(a, b, (-step[0], -step[1])))
    times = sorted(time for time in times if 0 <= time <= 1)
    touch = None
    for start, end in zip(times, times[1:] + [1]):
        for time in (start, (start + end) / 2):
            scale, ahead = time.denominator, time.numerator
            one = affinity.affine_transform(a, [scale, 0, 0, scale, 0, 0])
            other = affinity.affine_transform(b, [scale, 0, 0, scale, ahead * step[0], ahead * step[1]])
            if one.intersects(other):
                if not one.touches(other):
                    return False, float(start)
                touch = touch or (True, float(start))
    return touch


def least_distance(a, b, step, until=1):
    """Between a, and all that b covers up to a time."""
    x, y = step[0] * until, step[1] * until
    hulls = [
        MultiPoint([p, q, (p[0] + x, p[1] + y), (q[0] + x, q[1] + y)]).convex_hull for p, q in edges_of(b)
    ]
    return min(a.distance(part) for part in [b, *hulls])


def bisect_time(a, b, step, reach):
    low, high = 0, 1
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (low, middle) if least_distance(a, b, step, middle) <= reach else (middle, high)
    return high


def core_of(item, time=0):
    """A shape of a request as it lies at a time, without its radius."""
    geometry = shape(item["geometry"]) if "geometry" in item else Point(item["circle"]["center"])
    turned = affinity.rotate(geometry, item.get("angle", 0), (0, 0), use_radians=True)
    moves = zip(item.get("position", (0, 0)), item.get("translation", (0, 0)))
    return affinity.translate(turned, *(start + time * step for start, step in moves))


def radius_of(item):
    return item.get("radius", 0) + item.get("circle", {}).get("radius", 0)


def step_between(a, b):
    return tuple(q - p for p, q in zip(a.get("translation", (0, 0)), b.get("translation", (0, 0))))


def lattice_geometry(generator, kind, side=4):
    """A valid geometry with small whole coordinates. Lines may cross themselves and each other."""

    def points(least, most):
        count = generator.randint(least, most)
        return [[generator.randint(0, side), generator.randint(0, side)] for _ in range(count)]

    def ring():
        corners = points(3, 6)
        return corners + corners[:1]

    frame = [[-1, -1], [side, -1], [side, side + 1], [-1, side + 1], [-1, -1]]
    makers = {
        "point": lambda: ("Point", points(1, 1)[0]),
        "points": lambda: ("MultiPoint", points(2, 4)),
        "line": lambda: ("LineString", points(2, 5)),
        "closed line": lambda: ("LineString", ring()),
        "lines": lambda: (
            "MultiLineString",
            [points(2, 3), points(2, 3), generator.choice([points(2, 2), ring()])],
        ),
        "polygon": lambda: ("Polygon", [ring()]),
        "holed": lambda: ("Polygon", [frame, ring()]),
        "polygons": lambda: ("MultiPolygon", [[ring()], [ring()]]),
    }
    while True:
        geometry = dict(zip(("type", "coordinates"), makers[kind]()))
        if shape(geometry).is_valid:
            return geometry


AREAS = ["polygon", "holed", "polygons"]
KINDS = ["point", "points", "line", "closed line", "lines", *AREAS]
