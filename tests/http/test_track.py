"""Fence events, against GEOS in the plane, and GeographicLib and PostGIS on the ellipsoid."""

import csv
import io
import json
import random
from datetime import datetime, timedelta, timezone

import numpy as np
import pyproj
import pytest
import shapely.geometry
from pytest import approx

from harness import WORLD, wait_until
from shapes import box, collection, feature, multipolygon, polygon, star

EARTH = pyproj.Geod(ellps="WGS84")
LAYER = "/v1/layers/fences"
CSV = {"Content-Type": "text/csv"}
YARD = feature(polygon(box(2, 2, 4, 4)), "yard", customer=17)
DRIVE = [[0, 3, 0], [6, 3, 60]]


def upload(server, features, query=""):
    server.delete(LAYER)
    server.put(LAYER + query, collection(*features)).json(201)


def ask(server, fixes, state=None, **options):
    return server.post(
        LAYER + "/track", {"tracks": [{"id": "van", "fixes": fixes, "state": state}], **options}
    )


def follow(server, fixes, state=None, **options):
    return ask(server, fixes, state, **options).json()["tracks"][0]


def brief(track):
    return [(one["type"], one["match"], round(one["t"], 6)) for one in track["events"]]


def rows_of(server, text, query=""):
    reply = server.post(f"{LAYER}/track?{query}", text, CSV)
    assert reply.status == 200, reply.body
    return list(csv.reader(io.StringIO(reply.body.decode())))


def circle(centre, id, **member):
    return {**feature({"type": "Point", "coordinates": centre}, id), **member}


def stars(generator, count, size=3):
    def ring():
        return (np.array(star(generator, 9)) * size + [generator.uniform(0, 10) for _ in "xy"]).tolist()

    return [feature(polygon(ring()), number, customer=number % 3) for number in range(count)]


def wander(generator, count):
    return [[generator.uniform(-1, 11), generator.uniform(-1, 11), 10 * step] for step in range(count)]


def test_a_drive_through_has_both_events(server):
    upload(server, [YARD])
    track = follow(server, DRIVE)
    assert track["events"] == [
        {"type": "enter", "match": "yard", "t": 20, "at": [2, 3]},
        {"type": "exit", "match": "yard", "t": 40, "at": [4, 3]},
    ]
    assert track["totals"] == [{"match": "yard", "seconds": 20, "length": 2}]


def test_noise_within_the_margin_ends_no_visit(server):
    upload(server, [YARD])
    fixes = [[3.9, 3, 0], [4.1, 3, 10], [3.9, 3, 20], [4.1, 3, 30]]
    assert brief(follow(server, fixes, margin=0.5, dwell_s=25)) == [
        ("enter", "yard", 0),
        ("dwell", "yard", 25),
    ]
    assert [one["type"] for one in follow(server, fixes, dwell_s=25)["events"]] == ["enter", "exit"] * 2


@pytest.mark.parametrize(
    "fixes, expected",
    [
        ([[0, 2, 0], [4, 2, 40]], [("enter", "a", 10), ("enter", "b", 30), ("exit", "a", 30)]),
        ([[0, 1, 0], [2, 3, 20]], [("enter", "a", 10), ("exit", "a", 10)]),
        ([[0, 1, 0], [1, 1, 5], [0, 1, 9]], [("enter", "a", 5), ("exit", "a", 5)]),
    ],
)
def test_edges_and_vertices_belong_to_a_region_and_its_parts_are_one(server, fixes, expected):
    parts = multipolygon(box(1, 0, 2, 2), box(2, 0, 3, 2))
    upload(server, [feature(polygon(box(3, 0, 5, 2)), "b"), feature(parts, "a")])
    assert sorted(brief(follow(server, fixes))) == sorted(expected)


def test_a_track_leaves_one_region_before_it_enters_its_neighbour(server):
    upload(server, [feature(polygon(box(4, 2, 9, 4)), "next"), YARD])
    assert brief(follow(server, DRIVE))[1:] == [("exit", "yard", 40), ("enter", "next", 40)]


def test_across_a_gap_only_the_fixes_count(server):
    upload(server, [YARD])
    assert follow(server, DRIVE, max_gap_s=59)["events"] == []
    assert len(follow(server, DRIVE, max_gap_s=60)["events"]) == 2
    track = follow(server, [[0, 3, 0], [3, 3, 60], [3, 2, 120], [6, 3, 180]], max_gap_s=10)
    assert brief(track) == [("enter", "yard", 60), ("exit", "yard", 180)]
    assert track["totals"] == [{"match": "yard", "seconds": 120, "length": 0}]


def test_lengths_and_exits_are_those_of_geos(server):
    generator = random.Random(1)
    fences = [*stars(generator, 20), circle([5, 5], 20, radius=3)]
    shapes = [shapely.geometry.shape(one["geometry"]) for one in fences[:-1]]
    shapes.append(shapely.geometry.Point(5, 5).buffer(3, 2048))
    upload(server, fences)
    fixes = wander(generator, 60)
    legs = [shapely.geometry.LineString([a[:2], b[:2]]) for a, b in zip(fixes, fixes[1:])]
    totals = {total["match"]: total for total in follow(server, fixes)["totals"]}
    for number, shape in enumerate(shapes):
        lengths = [leg.intersection(shape).length for leg in legs]
        seconds = sum(10 * length / leg.length for length, leg in zip(lengths, legs))
        assert [totals[number]["length"], totals[number]["seconds"]] == approx([sum(lengths), seconds], 1e-6)
    events = follow(server, fixes, margin=0.4)["events"]
    assert len(events) > 300
    entered = {}
    for event in events:
        shape = shapes[event["match"]]
        distance = shape.distance(shapely.geometry.Point(event["at"]))
        assert distance == approx(0.4 if event["type"] == "exit" else 0, abs=1e-6)
        if event["type"] == "exit":
            times = np.linspace(entered[event["match"]], event["t"], 12)
            xs, ys = (np.interp(times, np.array(fixes)[:, 2], axis) for axis in np.array(fixes).T[:2])
            assert max(shape.distance(shapely.geometry.Point(x, y)) for x, y in zip(xs, ys)) < 0.4 + 1e-6
        entered[event["match"]] = event["t"]


@pytest.mark.parametrize("options", [{}, {"margin": 0.3, "dwell_s": 7}, {"margin_m": 3e4, "units": "m"}])
def test_any_split_over_replicas_laid_out_differently_gives_the_same_events(server, start, options):
    generator = random.Random(2)
    fences = [*stars(generator, 12), circle([3, 3], 12, radius=2), circle([7, 6], 13, radius_m=2e5)]
    replicas = [server, start()]
    for replica in replicas:
        upload(replica, fences)
    fixes = wander(generator, 80)
    whole = follow(server, fixes, **options)
    events, sums, state = [], np.zeros((len(fences), 2)), None
    while fixes:
        edited, count = generator.choice(fences), generator.randrange(5)
        replicas[1].put(f"{LAYER}/regions/{edited['id']}", edited).json()
        part = follow(generator.choice(replicas), fixes[:count], state, **options)
        events, state, fixes = events + part["events"], part["state"], fixes[count:]
        for total in part["totals"]:
            sums[total["match"]] += total["seconds"], total["length"]
    assert len(events) > 200 and events == whole["events"] and state == whole["state"]
    assert sums == approx(np.array([[total["seconds"], total["length"]] for total in whole["totals"]]))


def test_a_state_goes_from_one_replica_of_a_store_to_another(start, store):
    first = start("--store", store.where)
    upload(first, [YARD])
    state = follow(first, [[3, 3, 0]])["state"]
    second = start("--store", store.where)
    wait_until(lambda: second.get(LAYER).status == 200)
    assert brief(follow(second, [[5, 3, 10]], state)) == [("exit", "yard", 5)]


def test_events_alternate_across_edits_and_compactions(server):
    generator = random.Random(3)
    upload(server, stars(generator, 8, 6))
    inside, state, deletions = set(), None, 0
    for fix in wander(generator, 150):
        edited = generator.choice(stars(generator, 8, 6))
        if generator.random() < 0.3:
            server.delete(f"{LAYER}/regions/{edited['id']}")
        else:
            assert server.put(f"{LAYER}/regions/{edited['id']}", edited).status in (200, 201)
        track = follow(server, [fix], state)
        state = track["state"]
        for event in track["events"]:
            assert (event["match"] in inside) == (event["type"] == "exit")
            inside ^= {event["match"]}
            deletions += "deleted" in event
        located = server.post(LAYER + "/locate?match=all", {"points": [fix[:2]]}).json()
        assert inside == set(located["matches"][0])
    assert deletions > 0


def test_a_changed_fence_gives_its_events_at_the_states_fix(server):
    upload(server, [YARD])
    state = follow(server, [[3, 3, 5]])["state"]
    later = [[3, 3, 9]]
    assert brief(follow(server, later, state, where={"customer": 1}, margin=9)) == [("exit", "yard", 5)]
    upload(server, [feature(polygon(box(0, 0, 9, 9)), "town"), YARD])
    assert brief(follow(server, later, state)) == [("enter", "town", 5)]
    upload(server, [feature(polygon(box(7, 7, 9, 9)), "yard")])
    assert brief(follow(server, later, state)) == [("exit", "yard", 5)]
    server.delete(LAYER + "/regions/yard")
    gone = {"type": "exit", "match": None, "deleted": "yard", "t": 5, "at": [3, 3]}
    assert follow(server, later, state, select="index")["events"] == [gone]


def test_a_state_of_the_first_version_is_read(server):
    upload(server, [YARD])
    state = "AQFOFIGEBV3MAgAAAAAAAAhAAAAAAAAACEAAAAAAAAAUQAAAAAAAAAAAAAAAAAAAFEAABgAAACJ5YXJkIqkqUqs"
    assert brief(follow(server, [[5, 3, 15]], state, dwell_s=2)) == [
        ("dwell", "yard", 7),
        ("exit", "yard", 10),
    ]


def test_a_damaged_or_foreign_state_is_refused_by_the_tracks_name(server):
    upload(server, [YARD])
    state = follow(server, [[3, 3, 5]])["state"]
    changed = [state[:at] + ("A" if state[at] != "A" else "B") + state[at + 1 :] for at in range(len(state))]
    for damaged in *changed, state[:-1], state[:8], state + "A", "é":
        problem = ask(server, [], damaged).problem(400, "bad_state")
        assert problem["detail"].startswith('track "van": its `state` is damaged')
        assert problem["pointer"] == "/tracks/0/state"
    other = server.post("/v1/layers/world/track", {"tracks": [{}, {"state": state}]})
    assert "track 1: its `state` is from another layer" in other.problem(400, "bad_state")["detail"]
    upload(server, [YARD], "?to_crs=EPSG:3857")
    assert "coordinate system" in ask(server, [], state).problem(400, "bad_state")["detail"]


def test_fixes_are_sorted_and_stale_ones_skipped(server):
    upload(server, [YARD])
    first = ask(server, DRIVE[::-1]).json()
    assert "warnings" not in first and len(first["tracks"][0]["events"]) == 2
    again = ask(server, [[3, 3, 60], [3, 3, 1]], first["tracks"][0]["state"]).json()
    assert again["tracks"][0]["events"] == [] and again["warnings"][0]["code"] == "stale_fix"
    assert ask(server, [[3, 3, 1.7e12]]).headers["Trigon-Warnings"] == "looks_like_milliseconds"


def test_times_as_text_are_those_of_the_calendar(server):
    upload(server, [YARD])
    generator, epoch = random.Random(4), datetime(1970, 1, 1, tzinfo=timezone.utc)
    times = [epoch + timedelta(seconds=generator.randrange(-6 * 10**10, 25 * 10**10)) for _ in range(500)]
    times += [epoch + timedelta(days=day, microseconds=day * 500) for day in range(10950, 11400)]
    zones = [timezone(timedelta(minutes=generator.randrange(-700, 700))) for _ in times]
    tracks = [{"fixes": [[3, 3, time.astimezone(zone).isoformat()]]} for time, zone in zip(times, zones)]
    found = [
        one["events"][0]["t"] for one in server.post(LAYER + "/track", {"tracks": tracks}).json()["tracks"]
    ]
    assert list(map(datetime.fromisoformat, found)) == times
    reply = ask(server, [[0, 3, "2024-02-29 23:59:30"], [6, 3, "2024-03-01 01:00:30+01"]]).json()
    assert [one["t"] for one in reply["tracks"][0]["events"]] == [
        "2024-02-29T23:59:50Z",
        "2024-03-01T00:00:10Z",
    ]
    assert reply["warnings"][0]["code"] == "no_time_zone"


@pytest.mark.parametrize(
    "fixes, options, pointer",
    [
        ([[1, 2]], {}, "/tracks/0/fixes/0"),
        ([[1, 2, 3, 4]], {}, "/tracks/0/fixes/0"),
        ([[1, 2, None]], {}, "/tracks/0/fixes/0/2"),
        ([[1, 2, "2025-02-29T00:00:00Z"]], {}, "/tracks/0/fixes/0/2"),
        ([[1, 2, 3], [1, 2, "2025-02-28T00:00:00Z"]], {}, "/tracks/0/fixes/1"),
        ([], {"dwell_s": -1}, "/dwell_s"),
        ([], {"margin_m": 1e6}, "/margin_m"),
        ([], {"margin": 1, "margin_m": 1}, "/margin_m"),
        ([], {"nearest": 1}, "/nearest"),
    ],
)
def test_bad_input_is_pointed_at(server, fixes, options, pointer):
    upload(server, [YARD])
    assert ask(server, fixes, **options).problem(400)["pointer"] == pointer


def test_each_track_has_its_own_filter_within_the_requests(server):
    upload(server, [feature(YARD["geometry"], n, customer=n % 2, kind=n // 2) for n in range(4)])
    filters = [{"customer": 0}, {"customer": 0}, None, {"customer": 1}]
    body = {"tracks": [{"fixes": DRIVE, "where": where} for where in filters], "where": {"kind": 1}}
    tracks = server.post(LAYER + "/track?fields=customer", body).json()["tracks"]
    assert [[total["match"]["id"] for total in one["totals"]] for one in tracks] == [[2], [2], [2, 3], [3]]
    problem = server.post(LAYER + "/track", {"tracks": [{"id": 7, "where": {"owner": 1}}]}).problem(400)
    assert problem["detail"].startswith("track 7:") and problem["pointer"] == "/tracks/0/where/owner"


def test_a_track_crosses_the_antimeridian_of_a_layer_that_wraps(server):
    fences = [feature(polygon(box(179, -1, -179, 1)), "isle"), circle([180, 0], "buoy", radius_m=55659.745)]
    upload(server, fences, "?antimeridian=wrap")
    for sign in 1, -1:
        track = follow(server, [[178 * sign, 0, 0], [182 * sign, 0, 40]], units="m")
        assert [one["t"] for one in track["events"]] == approx([10, 15, 25, 30])
        assert [total["length"] for total in track["totals"]] == approx([222638.98, 111319.49])
    upload(server, [feature(polygon(box(179, -1, 179.75, 1)), "isle")], "?antimeridian=wrap")
    assert follow(server, [[179.5, 0, 0], [-179.5, 0, 40]], margin=0.5)["events"][1]["at"] == approx(
        [-179.75, 0]
    )
    upload(server, [YARD])
    assert ask(server, [[179, 0, 0], [-179, 0, 9]]).headers["Trigon-Warnings"] == "antimeridian"


@pytest.mark.parametrize("query", ["", "?to_crs=EPSG:32633", "?to_crs=EPSG:3035"])
def test_metres_are_on_the_ground_and_places_in_the_requests_system(server, query):
    centre, corner = [15.2, 69.0], [15.0, 69.0]
    wedge = polygon([corner, [14.99, 68.999], [14.99, 69.001]])
    upload(server, [feature(wedge, "wedge"), circle(centre, "disc", radius_m=900)], query)
    fixes = [[14.995, 69, 0], [15.1, 69.001, 100], [15.3, 69.002, 200]]
    track = follow(server, fixes, crs="EPSG:4326", margin_m=1000, units="m")
    start, left, came, went = (one["at"] for one in track["events"])

    def metres(a, b):
        return EARTH.inv(*a, *b)[2]

    assert start == approx(fixes[0][:2], abs=1e-7)
    assert metres(corner, left) == approx(1000, 1e-3)
    assert [metres(centre, came), metres(centre, went)] == approx([900, 1900], abs=3e-3)
    assert [one["length"] for one in track["totals"]] == approx(
        [metres(start, left), metres(came, went)], 1e-5
    )


def test_metres_need_a_known_system(server):
    upload(server, [feature(polygon(box(0, 0, 5e5, 5e5)))])
    assert "`margin_m` needs" in ask(server, DRIVE, margin_m=5).problem(422)["detail"]


def test_metres_in_countries_are_those_of_postgis(server, postgres):
    postgres.sql("CREATE EXTENSION postgis")
    line = [[-9, 39], [2.35, 48.85], [24, 61], [37, 55], [31, 30], [18, -33]]
    body = {"tracks": [{"fixes": [[*place, time] for time, place in enumerate(line)]}]}
    totals = server.post("/v1/layers/world/track?units=m&select=index", body).json()["tracks"][0]["totals"]
    countries, path = json.loads(WORLD.read_text())["features"], {"type": "LineString", "coordinates": line}
    assert len(totals) > 12
    for total in totals:
        expected = postgres.sql(
            f"""SELECT ST_Length(ST_Segmentize(ST_Intersection(ST_GeomFromGeoJSON('{json.dumps(path)}'),
                ST_MakeValid(ST_GeomFromGeoJSON('{json.dumps(countries[total["match"]]["geometry"])}'))),
                0.002)::geography)"""
        )
        assert total["length"] == approx(float(expected), 1e-7)


def test_a_file_gives_what_json_does_on_any_number_of_threads(start):
    generator = random.Random(5)
    fences = stars(generator, 3, 1)
    tracks = [{"id": f"van {number}", "fixes": wander(generator, 150)} for number in range(120)]
    lines = [f"{one['id']},{t},{x},{y}\n" for one in tracks for x, y, t in one["fixes"]]
    text = "Vehicle ID,t,x,y\n" + "".join(lines[::150] + generator.sample(lines, len(lines)))
    replies = []
    for threads in "1", "3":
        server = start("--threads", threads)
        upload(server, fences)
        answers = server.post(LAYER + "/track?margin=0.1", {"tracks": tracks}).json()["tracks"]
        replies.append(
            (answers, rows_of(server, text, "margin=0.1"), rows_of(server, text, "margin=0.1&report=totals"))
        )
    assert replies[0] == replies[1]
    answers, events, totals = replies[0]
    assert events[0] == ["track", "region_id", "type", "t", "x", "y"] and len(events) > 1000
    assert [(id, int(match), kind, *map(float, rest)) for id, match, kind, *rest in events[1:]] == [
        (one["id"], event["match"], event["type"], event["t"], *event["at"])
        for one in answers
        for event in one["events"]
    ]
    assert [(id, *map(float, rest)) for id, *rest in totals[1:]] == [
        (one["id"], *total.values()) for one in answers for total in one["totals"]
    ]


def test_a_spreadsheets_log_is_answered_in_its_style(server):
    upload(server, [YARD])
    text = (
        "id;Device;Date;Time;Lon;Lat\r\n1;=van;2025-05-01;08:00:00;2,5;3\r\n2;=van;2025-05-01;08:01:00;;\r\n"
    )
    reply = server.post(LAYER + "/track", text.encode("utf-16"), CSV)
    assert reply.body.decode("utf-8-sig").splitlines()[1:] == ["'=van;yard;enter;2025-05-01T08:00:00Z;2,5;3"]
    assert reply.headers["Trigon-Warnings"] == "no_time_zone"


def test_a_files_columns_may_be_named_and_its_faults_skipped(server):
    upload(server, [YARD])
    text = "who,when,x,y,customer\na,0,3,3,17\nb,0,3,3,18\nc,0,3,3,\na,01/05/2025 08:00,9,9,17\n"
    assert "`time_column`" in server.post(LAYER + "/track", text, CSV).problem(400)["detail"]
    query = "id_column=who&time_column=when&where_each=customer"
    assert server.post(f"{LAYER}/track?{query}", text, CSV).problem(400, "malformed_csv")["line"] == 5
    assert rows_of(server, text, query + "&on_error=skip")[1:] == [["a", "yard", "enter", "0", "3", "3"]]
    for text, warning in ("t,x,y\n0,3,3\n", "no_id_column"), ("id,t,x,y\n1,0,3,3\n2,1,3,3\n", "lone_fixes"):
        assert server.post(LAYER + "/track", text, CSV).headers["Trigon-Warnings"] == warning
    assert rows_of(server, "id,t,x,y\n", "report=totals&units=m") == [
        ["track", "region_id", "seconds", "length_m"]
    ]
