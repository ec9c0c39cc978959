"""Writes files in other people's formats. GDAL has a hand only in those that `converted` makes."""

import io
import json
import sqlite3
import struct
import subprocess
import zipfile
from contextlib import closing

import shapefile
from shapely.geometry import shape

YARD = [[[0, 0], [0, 10], [10, 10], [10, 0], [0, 0]], [[4, 4], [6, 4], [6, 6], [4, 6], [4, 4]]]
ISLES = [
    [[[20.1, 0.2], [20.1, 5.3], [25.4, 0.2], [20.1, 0.2]]],
    [[[30, 0], [30, 5], [35, 0], [30, 0]]],
]
GEOMETRIES = {
    "yard": {"type": "Polygon", "coordinates": YARD},
    "Côte": {"type": "MultiPolygon", "coordinates": ISLES},
}
# EPSG:2263, as ArcGIS writes it: with no code.
LONG_ISLAND = (
    'PROJCS["NAD_1983_StatePlane_New_York_Long_Island_FIPS_3104_Feet",GEOGCS["GCS_North_American_1983",'
    'DATUM["D_North_American_1983",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],'
    'UNIT["Degree",0.0174532925199433]],PROJECTION["Lambert_Conformal_Conic"],'
    'PARAMETER["False_Easting",984250.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",-74.0],'
    'PARAMETER["Standard_Parallel_1",40.66666666666666],PARAMETER["Standard_Parallel_2",41.03333333333333],'
    'PARAMETER["Latitude_Of_Origin",40.16666666666666],UNIT["Foot_US",0.3048006096012192]]'
)


def polygons_of(geometry):
    return [geometry["coordinates"]] if geometry["type"] == "Polygon" else geometry["coordinates"]


def rings_of(geometry):
    return [ring for polygon in polygons_of(geometry) for ring in polygon]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method) as writer:
        for name, contents in members.items():
            writer.writestr(name, contents)
    return archive.getvalue()


def shapefile_parts(stem="zones", fields=(("name", "C", 20),), rows=None, encoding="utf-8", cpg="UTF-8"):
    """Each row is a geometry and then its values."""
    parts = {extension: io.BytesIO() for extension in ("shp", "shx", "dbf")}
    with shapefile.Writer(encoding=encoding, **parts) as writer:
        for field in fields:
            writer.field(*field)
        for geometry, *values in rows or [(geometry, name) for name, geometry in GEOMETRIES.items()]:
            if geometry is None:
                writer.null()
            elif geometry["type"] == "Point":
                writer.point(*geometry["coordinates"])
            else:
                writer.poly(rings_of(geometry))
            writer.record(*values)
    named = {f"{stem}.{extension}": part.getvalue() for extension, part in parts.items()}
    return {**named, f"{stem}.cpg": cpg.encode()} if cpg else named


def geopackage(folder, tables=None, system=(0, "NONE", 0), script=""):
    """`tables` has, for each, its columns in SQL and rows of WKB and values."""
    rows = [(shape(geometry).wkb, name) for name, geometry in GEOMETRIES.items()]
    path = folder / "made.gpkg"
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(
            """PRAGMA application_id = 0x47504B47; PRAGMA user_version = 10200; PRAGMA synchronous = OFF;
            CREATE TABLE gpkg_spatial_ref_sys (srs_name, srs_id INTEGER PRIMARY KEY, organization,
                organization_coordsys_id, definition, description);
            CREATE TABLE gpkg_contents (table_name, data_type, identifier, description, last_change,
                min_x, min_y, max_x, max_y, srs_id);
            CREATE TABLE gpkg_geometry_columns (table_name, column_name, geometry_type_name, srs_id, z, m)"""
        )
        database.execute("INSERT INTO gpkg_spatial_ref_sys VALUES ('', ?, ?, ?, 'undefined', '')", system)
        head = struct.pack("<2sBBi", b"GP", 0, 1, system[0])
        for name, (columns, rows) in (tables or {"zones": ("name TEXT", rows)}).items():
            database.executescript(
                f"""CREATE TABLE {name} (fid INTEGER PRIMARY KEY, geom GEOMETRY, {columns});
                INSERT INTO gpkg_contents (table_name, data_type, srs_id)
                    VALUES ('{name}', 'features', {system[0]});
                INSERT INTO gpkg_geometry_columns VALUES ('{name}', 'geom', 'GEOMETRY', {system[0]}, 2, 2)"""
            )
            for wkb, *values in rows:
                database.execute(
                    f"INSERT INTO {name} VALUES (NULL, ?{', ?' * len(values)})", [head + wkb, *values]
                )
        database.executescript(script)
    return path.read_bytes()


def collection(properties=None):
    features = [
        {"type": "Feature", "properties": {"name": name, **(properties or {})}, "geometry": geometry}
        for name, geometry in GEOMETRIES.items()
    ]
    return {"type": "FeatureCollection", "features": features}


def converted(folder, driver, name, *options, properties=None):
    (folder / "zones.json").write_text(json.dumps(collection(properties)))
    subprocess.run(["ogr2ogr", "-f", driver, name, "zones.json", *options], cwd=folder, check=True)
    return folder / name


def flatgeobuf(folder):
    return converted(folder, "FlatGeobuf", "zones.fgb", "-lco", "SPATIAL_INDEX=NO").read_bytes()


def geodatabase_parts(folder, prefix="data/zones.gdb/"):
    made = converted(folder, "OpenFileGDB", "zones.gdb", "-nlt", "MULTIPOLYGON")
    return {prefix + part.name: part.read_bytes() for part in made.iterdir()}


def topojson():
    arcs = [ring for geometry in GEOMETRIES.values() for ring in rings_of(geometry)]
    geometries = [
        {"type": "Polygon", "properties": {"name": "yard"}, "arcs": [[0], [1]]},
        {"type": "MultiPolygon", "properties": {"name": "Côte"}, "arcs": [[[2]], [[3]]]},
    ]
    return {
        "arcs": arcs,
        "objects": {"zones": {"type": "GeometryCollection", "geometries": geometries}},
        "type": "Topology",
    }


def esri_json(**members):
    features = [
        {"attributes": {"name": name}, "geometry": {"rings": rings_of(geometry)}}
        for name, geometry in GEOMETRIES.items()
    ]
    fields = [{"name": "name", "type": "esriFieldTypeString"}]
    return {"geometryType": "esriGeometryPolygon", "fields": fields, "features": features, **members}


def kml_polygon(rings):
    sides = ["outer"] + ["inner"] * len(rings)
    texts = (" ".join(f"{x},{y}" for x, y in ring) for ring in rings)
    boundaries = (
        f"<{side}BoundaryIs><LinearRing><coordinates>{text}</coordinates></LinearRing></{side}BoundaryIs>"
        for side, text in zip(sides, texts)
    )
    return f"<Polygon>{''.join(boundaries)}</Polygon>"


def kml(inside="", prologue=""):
    placemarks = "".join(
        f'<Placemark><ExtendedData><Data name="label"><value>{name}</value></Data></ExtendedData>'
        f"<name>{name}</name>"
        f"<MultiGeometry>{''.join(map(kml_polygon, polygons_of(geometry)))}</MultiGeometry></Placemark>"
        for name, geometry in GEOMETRIES.items()
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>{prologue}<kml xmlns="http://www.opengis.net/kml/2.2">'
        f"<Document>{inside}{placemarks}</Document></kml>"
    )


def gml_polygon(rings):
    sides = ["exterior"] + ["interior"] * len(rings)
    texts = (" ".join(f"{y} {x}" for x, y in ring) for ring in rings)
    boundaries = (
        f"<gml:{side}><gml:LinearRing><gml:posList>{text}</gml:posList></gml:LinearRing></gml:{side}>"
        for side, text in zip(sides, texts)
    )
    return f"<gml:surfaceMember><gml:Polygon>{''.join(boundaries)}</gml:Polygon></gml:surfaceMember>"


def gml(inside="", prologue="", attributes=""):
    """With latitude first, as its system demands."""
    members = "".join(
        f"<gml:featureMember><app:zones><app:name>{name}</app:name>{inside}<app:shape>"
        '<gml:MultiSurface srsName="urn:ogc:def:crs:EPSG::4326">'
        f"{''.join(map(gml_polygon, polygons_of(geometry)))}</gml:MultiSurface>"
        "</app:shape></app:zones></gml:featureMember>"
        for name, geometry in GEOMETRIES.items()
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>{prologue}<gml:FeatureCollection xmlns:app="urn:app" '
        'xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
        f'xmlns:gml="http://www.opengis.net/gml" {attributes}>{members}</gml:FeatureCollection>'
    )


def dxf_polyline(layer, corners, closed=True):
    """A corner is x, y and perhaps a bulge."""
    pairs = [(0, "LWPOLYLINE"), (8, layer), (90, len(corners)), (70, int(closed))]
    return pairs + [pair for corner in corners for pair in zip((10, 20, 42), corner)]


def dxf(*entities, header=()):
    pairs = [(999, "a comment"), (0, "SECTION"), (2, "HEADER"), *header, (0, "ENDSEC")]
    pairs += [(0, "SECTION"), (2, "ENTITIES"), *sum(entities, []), (0, "ENDSEC"), (0, "EOF")]
    return "".join(f"{code:3}\r\n{value}\r\n" for code, value in pairs)


def csv_text(separator=",", header="WKT"):
    rows = [f'{name}{separator}"{shape(geometry).wkt}"\n' for name, geometry in GEOMETRIES.items()]
    return f"name{separator}{header}\n{''.join(rows)}"


# Each gives GEOMETRIES, with their names in a property.
MAKERS = {
    "shapefile": lambda _: zipped(shapefile_parts()),
    "shapefile from a Mac": lambda _: zipped(
        {**shapefile_parts("a b/Zonés"), "__MACOSX/a b/._Zonés.shp": b"\0\5\26\7", "notes.txt": b""}
    ),
    "shapefile in capitals": lambda _: zipped(
        {name.upper(): part for name, part in shapefile_parts().items()}, zipfile.ZIP_STORED
    ),
    "geodatabase": lambda folder: zipped(geodatabase_parts(folder)),
    "geodatabase with no folder": lambda folder: zipped(geodatabase_parts(folder, "")),
    "geopackage": geopackage,
    "geopackage in WAL mode": lambda folder: geopackage(folder, script="PRAGMA journal_mode = WAL"),
    "zipped geopackage": lambda folder: zipped({"zones.gpkg": geopackage(folder)}),
    "flatgeobuf": flatgeobuf,
    "topojson": lambda _: json.dumps(topojson()).encode(),
    "topojson with a BOM": lambda _: json.dumps(topojson(), indent=1).encode("utf-8-sig"),
    "esri json": lambda _: json.dumps(esri_json(spatialReference={"wkid": 4326})).encode(),
    "kml": lambda _: kml().encode(),
    "kmz": lambda _: zipped({"doc.kml": kml(), "files/icon.png": b"\x89PNG"}),
    "gml": lambda _: gml().encode(),
    "gml in Latin-1": lambda _: gml().replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    "csv": lambda _: csv_text().encode(),
}
