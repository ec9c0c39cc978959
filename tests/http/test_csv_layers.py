"""A CSV file that is uploaded as a layer keeps what was typed in it, with the types that were meant."""

import json

import pytest

LAYER = "/v1/layers/table"
EXPORT = "name,X,Y,Latitude,Longitude\na,988000,211000,40.7484,-73.9857\n"


def upload(server, text, query="", warnings=None):
    reply = server.put(f"{LAYER}?{query}", text.encode())
    assert reply.status in (200, 201), reply.body
    assert reply.headers["Trigon-Warnings"] == warnings
    return server.get(f"{LAYER}/regions").json()["features"]


def column(server, separator, cells, query="", warnings=None):
    text = f"name{separator}v{separator}wkt\n"
    text += "".join(f'a{separator}"{cell}"{separator}POINT(1 2)\n' for cell in cells)
    return [feature["properties"]["v"] for feature in upload(server, text, query, warnings)]


def positions(features):
    return [feature["geometry"] and feature["geometry"]["coordinates"] for feature in features]


@pytest.mark.parametrize("word", ["NA", "#N/A", "-", "n.a.", "<NA>", "NULL", "\\N", "#DIV/0!", "\u2014", "?"])
def test_a_mark_for_no_value_is_null_except_in_text(server, word):
    assert column(server, ",", ["9", "120", word]) == [9, 120, None]
    assert column(server, ",", ["true", word]) == [True, None]
    assert column(server, ",", ["ZA", word]) == ["ZA", word]
    assert column(server, ",", [word]) == [word]


@pytest.mark.parametrize(
    "separator, cells, query, values",
    [
        (";", ["9,5", "120,25", "-,5", "\u22121,5E-3"], "", [9.5, 120.25, -0.5, -0.0015]),
        (";", ["1.500", "2.000,5", "1\u202f234,5", "1\u00a0000"], "", [1500, 2000.5, 1234.5, 1000]),
        (";", ["1.500", "2.5"], "", [1.5, 2.5]),
        (";", ["1.500"], "decimal=comma", [1500]),
        (";", ["1.500"], "decimal=point", [1.5]),
        (",", ["1.500"], "", [1.5]),
        (",", ["1,500", "9,007,199,254,740,993"], "", [1500, 9007199254740993]),
        (",", ["9,5"], "", [9.5]),
    ],
)
def test_numbers_are_read_as_spreadsheets_write_them(server, separator, cells, query, values):
    assert column(server, separator, cells, query) == values


@pytest.mark.parametrize(
    "separator, cells, warnings",
    [
        (",", ["01234", "75001", "NA"], None),
        (",", ["+4930123", "12"], None),
        (",", ["12", "14", "12a"], None),
        (",", ["low", "high", "3"], None),
        (";", ["1,5", "2.5"], None),
        (",", ["9", "120", "closed"], "numbers_as_text"),
        (",", ["1,500", "7"], "numbers_as_text"),
        (";", ["1.500", "NA"], "numbers_as_text"),
    ],
)
def test_what_is_not_surely_numbers_stays_as_typed(server, separator, cells, warnings):
    assert column(server, separator, cells, warnings=warnings) == cells


@pytest.mark.parametrize(
    "text, radius",
    [
        ("n;lat;lon;r\na;35,6;139,7;1.500\n", 1500),
        ("n;lat;lon;r\na;35,6;139,7;100,5\n", 100.5),
        ('n,lat,lon,r\na,35.6,139.7,"1,500"\n', 1500),
        ("n;share;r;wkt\na;0,5;1.500;POINT(139.7 35.6)\n", 1500),
    ],
)
def test_the_decimal_mark_of_a_file_holds_for_a_radius(server, text, radius):
    [feature] = upload(server, text, "radius_m=properties.r")
    assert feature["radius_m"] == feature["properties"]["r"] == radius


def test_a_list_is_no_number_beside_decimal_points(server):
    [feature] = upload(server, 'lat,lon,lines\n35.6,139.7,"1,2"\n', warnings="numbers_as_text")
    assert feature["properties"]["lines"] == "1,2"


def test_an_unclear_radius_is_refused(server):
    reply = server.put(f"{LAYER}?radius_m=properties.r", "n;lat;lon;r\na;35;139;1.500\n")
    assert "`decimal=comma`" in reply.problem(422)["detail"]


def test_a_height_may_have_a_decimal_comma(server):
    assert positions(upload(server, "x;y;z\n1,5;2;3,5\n1;2;-\n")) == [[1.5, 2, 3.5], [1, 2]]


@pytest.mark.parametrize("start", ["lon", '"lon"', "sep=,\nlon"])
def test_a_byte_order_mark_is_no_part_of_the_first_name(server, start):
    text = f"\ufeff{start},lat,z\n1,2,3\n4,2,5\n1,6,7\n"
    points = [[1, 2, 3], [4, 2, 5], [1, 6, 7]]
    assert positions(upload(server, text)) == points
    assert server.post("/v1/triangulate", text.encode()).json()["vertices"] == points


def test_a_byte_order_mark_is_no_part_of_a_property_s_name(server):
    assert list(upload(server, "\ufeffname,lon,lat\na,1,2\n")[0]["properties"]) == ["name", "lon", "lat"]


def test_swapped_columns_are_said_to_be_so_and_can_be_named(server):
    text = "name,lon,lat\nSF,37.77,-122.42\n"
    assert "swapped" in server.put(LAYER, text).problem(422)["detail"]
    assert positions(upload(server, text, "x_column=lat&y_column=lon")) == [[-122.42, 37.77]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_rival_columns_are_named_in_the_refusal(server, encoding):
    text = "from_lon,from_lat,to_lon,to_lat\n1,2,3,4\n".encode(encoding)
    assert "`to_lon`" in server.put(LAYER, text).problem(400)["detail"]


@pytest.mark.parametrize(
    "query, position",
    [("", [-73.9857, 40.7484]), ("crs=EPSG:4326", [-73.9857, 40.7484]), ("crs=EPSG:2263", [988000, 211000])],
)
def test_the_coordinate_system_chooses_among_columns(server, query, position):
    assert positions(upload(server, EXPORT, query)) == [position]
    for name, own in ("b", query), ("c", ""):
        server.put(f"{LAYER}/regions/{name}?{own}", EXPORT).json(201)
        assert server.get(f"{LAYER}/regions/{name}").json()["geometry"]["coordinates"] == position


def test_named_columns_go_before_wkt_in_a_layer_and_a_region(server):
    text, query = "a;b;wkt\n1.500;2;POINT(0 0)\n", "x_column=a&y_column=b&decimal=comma"
    assert positions(upload(server, text, query)) == [[1500, 2]]
    server.put(f"{LAYER}/regions/b?{query}", text).json(201)
    assert server.get(f"{LAYER}/regions/b").json()["geometry"]["coordinates"] == [1500, 2]


def test_a_row_with_impossible_degrees_has_no_geometry(server):
    text = "name,lon,lat\na,2.35,48.85\nx,999,999\nb,4.84,45.76\n"
    features = upload(server, text, "id_property=name&radius_m=0", "out_of_range")
    assert positions(features) == [[2.35, 48.85], None, [4.84, 45.76]]
    assert features[1]["properties"] == {"name": "x", "lon": 999, "lat": 999}
    assert b'"a"' in server.get(f"{LAYER}/locate?x=2.351&y=48.85&nearest_m=500").body
    assert positions(upload(server, text, "crs=EPSG:4326&to_crs=EPSG:3857", "out_of_range"))[1] is None
    assert positions(upload(server, text.replace("lon,lat", "x,y")))[1] == [999, 999]


@pytest.mark.parametrize(
    "text, warning",
    [
        ("lat,stop_lon\n48.85,2.35\n", "odd_columns"),
        ("lon,lat,size\n2.5,48.5,1\n2.5,48.5,7.5,\n3.5,48.5,1\n", "long_rows"),
    ],
)
def test_an_upload_warns_as_locate_does(server, text, warning):
    upload(server, text, "radius_m=0", warning)
    located = server.post(f"{LAYER}/locate", text, {"Content-Type": "text/csv"})
    assert located.headers["Trigon-Warnings"] == warning


def test_letter_case_of_a_radius_counts_only_where_it_decides(server):
    def point(**properties):
        geometry = {"type": "Point", "coordinates": [1, 2]}
        return json.dumps({"type": "Feature", "geometry": geometry, "properties": properties})

    query = "radius_m=properties.Radius"
    assert upload(server, point(radius=5), query)[0]["radius_m"] == 5
    assert upload(server, point(radius=5, Radius=7), query)[0]["radius_m"] == 7
    assert "several" in server.put(f"{LAYER}?{query}", point(radius=5, RADIUS=7)).problem(422)["detail"]


def test_intersect_takes_the_same_options(server):
    upload(server, 'wkt\n"POLYGON((1400 0,1600 0,1600 9,1400 9,1400 0))"\n')
    path = f"{LAYER}/intersect?format=csv&x_column=a&y_column=b&radius=1&decimal="
    for mark, pairs in ("comma", 1), ("point", 0):
        reply = server.post(path + mark, "a;b\n1.500;2\n", {"Content-Type": "text/csv"})
        assert (reply.status, len(reply.body.splitlines())) == (200, 1 + pairs), reply.body
