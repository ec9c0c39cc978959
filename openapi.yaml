openapi: 3.1.0
info:
  title: Trigon
  version: 0.1.0
  summary: Exact 2D geometry over HTTP
  description: |
    x is longitude or easting and y is latitude or northing; edges are straight in that plane. Inside, on and
    outside are decided exactly for the doubles given. Invalid polygons are accepted, and each repair is
    reported as a warning.

    A body is read as JSON unless its Content-Type names another format of the route. An option may go in the
    query string or, where the body is an object of options, in the body, but not in both. An unknown option is
    refused. HEAD works wherever GET does.

    A body may have `Content-Encoding: gzip`; the limit on its size applies once it is inflated, and any other
    encoding gets a 415. With `Accept-Encoding: gzip`, a reply of 1 KiB or more may be compressed, and keeps its
    ETag. A binary reply is compressed only if the client also says `identity;q=0`.

    A server started with `--cors-origin` answers CORS preflights (OPTIONS) on every path, without a token: 204
    for an origin that it lists and 403 for others. Pages from those origins can read every reply and its headers.

    Tokens are needed only where the server was started with them. Every reply has `X-Request-Id`, and those
    under /v1 have `Server-Timing`. `Trigon-Warnings` lists the codes of any warnings about the whole request, such
    as `stale_version` from a replica that knows that it is out of date.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: /
    description: The server that served this document
security:
  - {}
  - readToken: []
  - writeToken: []
tags:
  - name: Locate
    description: Which region holds each point
  - name: Decompose
    description: Regions cut into convex pieces
  - name: Collide
    description: Which shapes meet, and how to part them
  - name: Intersect
    description: How much of each feature lies in each region
  - name: Triangulate
    description: Delaunay triangles, and meshes for solvers
  - name: Sample
    description: The triangle, weights and height at each point
  - name: Layers
    description: Named sets of regions, prepared once
  - name: Meshes
    description: Named triangulations, which are edited and sampled
  - name: Operations
    description: The server itself

paths:
  /v1/layers/{name}/locate:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
      - $ref: "#/components/parameters/LayerNames"
      - $ref: "#/components/parameters/Select"
      - $ref: "#/components/parameters/Match"
      - $ref: "#/components/parameters/Boundary"
      - $ref: "#/components/parameters/Nearest"
      - $ref: "#/components/parameters/NearestMetres"
      - $ref: "#/components/parameters/Crs"
      - $ref: "#/components/parameters/Fields"
      - $ref: "#/components/parameters/Where"
    get:
      operationId: locatePoint
      tags: [Locate]
      summary: Locate one point in a layer
      description: Give exactly one of `x`, `lon` and `lng`, and one of `y` and `lat`.
      parameters:
        - {name: x, in: query, description: Longitude or easting, schema: {type: number}, example: 2.35}
        - {name: "y", in: query, description: Latitude or northing, schema: {type: number}, example: 48.85}
        - {name: lon, in: query, description: "Another name for x. With `lat`, degrees that are converted for a projected layer", schema: {type: number}}
        - {name: lng, in: query, description: Another name for x, schema: {type: number}}
        - {name: lat, in: query, description: Another name for y, schema: {type: number}}
      responses:
        "200":
          description: The point's match
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/PointReply"
                  - $ref: "#/components/schemas/PointReplies"
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
    post:
      operationId: locatePoints
      tags: [Locate]
      summary: Locate many points in a layer
      description: >-
        A binary body gets a binary reply, and takes no `fields` or `match=all`, nor any `select` but `index`.
        A CSV body comes back unchanged, with the selected values appended to each row, in the charset that its
        byte order mark or Content-Type gives.
      parameters:
        - $ref: "#/components/parameters/CsvXColumn"
        - $ref: "#/components/parameters/CsvYColumn"
        - $ref: "#/components/parameters/CsvDecimal"
        - $ref: "#/components/parameters/CsvPrefix"
        - $ref: "#/components/parameters/CsvOnError"
        - $ref: "#/components/parameters/CsvEscapeFormulas"
        - $ref: "#/components/parameters/WhereEach"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LocateRequest"}
            example: {points: [[2.35, 48.85], [-30, 0]], select: properties.name}
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: Little-endian float64 x,y pairs
          text/csv:
            schema: {type: string, description: A header that names the coordinates and a row for each point}
            example: "stop,lon,lat\nGare du Nord,2.3553,48.8809\n"
      responses:
        "200":
          description: One answer for each point, in order
          headers:
            Column-Prefix:
              description: What the appended columns' names begin with; on CSV replies, unless `prefix` was given
              schema: {type: string}
            Coordinate-Columns:
              description: >-
                On CSV replies, the names of the columns of x and y, or of the one that held both. Commas, percent
                signs and all but printable ASCII are percent-encoded
              schema: {type: string, examples: ["lon, lat"]}
            Rows-Skipped:
              description: How many rows could not be read; on CSV replies with `on_error=skip`
              schema: {type: integer, minimum: 0}
            Trigon-Warnings:
              description: The codes of any warnings, with commas between them
              schema: {type: string, examples: ["skipped_rows, out_of_range"]}
            Layer-Version:
              description: The version of each layer that answered, with commas between; on binary and CSV replies only
              schema: {type: string}
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/LocateReply"
                  - $ref: "#/components/schemas/LocateReplies"
            application/octet-stream:
              schema:
                type: string
                format: binary
                description: A little-endian int32 for each point and layer, the region's index or -1
            text/csv:
              schema: {type: string, description: The same rows with the appended columns}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/layers/{name}/track:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/Select"
      - $ref: "#/components/parameters/Crs"
      - $ref: "#/components/parameters/Fields"
      - $ref: "#/components/parameters/Where"
    post:
      operationId: followTracks
      tags: [Locate]
      summary: Turn positions into fence events
      description: Motion between fixes is straight and even. The server keeps nothing, so send each track's `state` back with its next fixes.
      parameters:
        - {name: dwell_s, in: query, schema: {$ref: "#/components/schemas/Dwell"}}
        - {name: margin, in: query, schema: {$ref: "#/components/schemas/Margin"}}
        - {name: margin_m, in: query, schema: {$ref: "#/components/schemas/MarginMetres"}}
        - {name: max_gap_s, in: query, schema: {$ref: "#/components/schemas/MaxGap"}}
        - {name: units, in: query, schema: {$ref: "#/components/schemas/TrackUnits"}}
        - $ref: "#/components/parameters/CsvXColumn"
        - $ref: "#/components/parameters/CsvYColumn"
        - $ref: "#/components/parameters/CsvDecimal"
        - $ref: "#/components/parameters/CsvPrefix"
        - $ref: "#/components/parameters/CsvOnError"
        - $ref: "#/components/parameters/CsvEscapeFormulas"
        - $ref: "#/components/parameters/WhereEach"
        - name: id_column
          in: query
          description: "CSV only: the column of track ids, if it has no usual name"
          schema: {type: string}
        - name: time_column
          in: query
          description: "CSV only: the column of times, if it has no usual name"
          schema: {type: string}
        - name: report
          in: query
          description: "CSV only: what the reply lists; events by default"
          schema: {type: string, enum: [events, totals]}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TrackRequest"}
            example: {tracks: [{id: van, fixes: [[2.35, 48.85, 0], [4.35, 50.85, 12600]]}]}
          text/csv:
            schema: {type: string, description: "A header, and a row of id, time and position for each fix"}
      responses:
        "200":
          description: Each track's events, totals and state, in the order given
          headers:
            Layer-Version:
              description: The version of the layer that answered; on CSV replies only
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TrackReply"}
            text/csv:
              schema: {type: string, description: "A row for each event, or for each track and region"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/layers/{name}/aggregate:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
      - $ref: "#/components/parameters/LayerNames"
      - $ref: "#/components/parameters/Select"
      - $ref: "#/components/parameters/Match"
      - $ref: "#/components/parameters/Boundary"
      - $ref: "#/components/parameters/Nearest"
      - $ref: "#/components/parameters/NearestMetres"
      - $ref: "#/components/parameters/Crs"
      - $ref: "#/components/parameters/Fields"
      - $ref: "#/components/parameters/Where"
    post:
      operationId: aggregatePoints
      tags: [Locate]
      summary: Count points, and sum their values, by region
      description: The points and their options are those of locate. With `match=all`, a point counts in each of its regions.
      parameters:
        - $ref: "#/components/parameters/CsvXColumn"
        - $ref: "#/components/parameters/CsvYColumn"
        - $ref: "#/components/parameters/CsvDecimal"
        - $ref: "#/components/parameters/CsvPrefix"
        - $ref: "#/components/parameters/CsvOnError"
        - $ref: "#/components/parameters/CsvEscapeFormulas"
        - $ref: "#/components/parameters/WhereEach"
        - name: sum
          in: query
          description: "CSV only: the columns to sum"
          explode: false
          schema: {type: array, items: {type: string}}
        - name: format
          in: query
          schema: {$ref: "#/components/schemas/TableFormat"}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AggregateRequest"}
            example: {points: [[2.35, 48.85], [4.84, 45.76]], sum: {fare: [12, 8.5]}}
          application/octet-stream:
            schema: {type: string, format: binary, description: "Little-endian float64 x,y pairs"}
          text/csv:
            schema: {type: string, description: A header that names the coordinates and a row for each point}
      responses:
        "200":
          description: The regions that have points, in layer order
          headers:
            Points-Unmatched:
              description: The points in no region of each layer, with commas between; on CSV replies only
              schema: {type: string}
            Layer-Version:
              description: The version of each layer that answered; on CSV replies only
              schema: {type: string}
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/AggregateReply"
                  - $ref: "#/components/schemas/AggregateReplies"
            application/geo+json:
              schema: {$ref: "#/components/schemas/Regions"}
            text/csv:
              schema: {type: string, description: "A row for each region, with `count` and a column `sum_NAME` for each sum"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/locate:
    post:
      operationId: locateInRegions
      tags: [Locate]
      summary: Locate points in regions sent with them
      description: The prepared regions are cached by their text, so sending them again costs only the reading.
      parameters:
        - $ref: "#/components/parameters/Select"
        - $ref: "#/components/parameters/Match"
        - $ref: "#/components/parameters/Boundary"
        - $ref: "#/components/parameters/Nearest"
        - $ref: "#/components/parameters/NearestMetres"
        - $ref: "#/components/parameters/Crs"
        - $ref: "#/components/parameters/Fields"
        - $ref: "#/components/parameters/Where"
        - $ref: "#/components/parameters/Antimeridian"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/InlineLocateRequest"}
            example: {regions: [[0, 0], [4, 0], [0, 4]], points: [[1, 1], [2, 2], [3, 3]]}
      responses:
        "200":
          description: One answer for each point, in order, and the repairs made to the regions
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/LocateReply"
                  - $ref: "#/components/schemas/Warnings"
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/decompose:
    post:
      operationId: decompose
      tags: [Decompose]
      summary: Cut regions into convex pieces
      description: Each Feature is one region; any other geometry is one region. Its pieces tile it.
      parameters:
        - {name: method, in: query, schema: {$ref: "#/components/schemas/DecomposeMethod"}}
        - {name: max_vertices, in: query, schema: {$ref: "#/components/schemas/PieceVertices"}}
        - {name: min_width, in: query, schema: {$ref: "#/components/schemas/PieceWidth"}}
        - {name: neighbors, in: query, schema: {$ref: "#/components/schemas/WithPieceNeighbors"}}
        - {name: snap, in: query, schema: {$ref: "#/components/schemas/Snap"}}
        - {name: format, in: query, schema: {$ref: "#/components/schemas/PieceFormat"}}
        - $ref: "#/components/parameters/SourceLayer"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/DecomposeRequest"}
            example: {geometry: [[0, 0], [4, 0], [4, 4], [2, 1], [0, 4]], max_vertices: 8}
          "*/*":
            schema: {$ref: "#/components/schemas/File"}
      responses:
        "200":
          description: The pieces, in order of region
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pieces"}
            application/geo+json:
              schema: {$ref: "#/components/schemas/PieceFeatures"}
            image/svg+xml:
              schema: {type: string, description: A picture of the pieces}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/collide:
    post:
      operationId: collideShapes
      tags: [Collide]
      summary: Find the shapes that meet each other
      description: Each geometry is cached by its text, so one that repeats is prepared once.
      parameters:
        - {name: contacts, in: query, schema: {$ref: "#/components/schemas/Contacts"}}
        - {name: within, in: query, schema: {$ref: "#/components/schemas/Within"}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CollideRequest"}
            example:
              shapes:
                - geometry: [[0, 0], [4, 0], [4, 4], [0, 4]]
                - circle: {center: [5, 2], radius: 2}
              contacts: true
      responses:
        "200":
          description: The pairs that meet. A warning's `region` is a shape's index.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CollideReply"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/layers/{name}/collide:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
    post:
      operationId: collideWithLayer
      tags: [Collide]
      summary: Find the regions of a layer that each shape meets
      parameters:
        - $ref: "#/components/parameters/Name"
        - $ref: "#/components/parameters/Select"
        - $ref: "#/components/parameters/Crs"
        - $ref: "#/components/parameters/Fields"
        - $ref: "#/components/parameters/Where"
        - {name: contacts, in: query, schema: {$ref: "#/components/schemas/Contacts"}}
        - {name: within, in: query, schema: {$ref: "#/components/schemas/Within"}}
        - {name: boundary, in: query, schema: {$ref: "#/components/schemas/CollideBoundary"}}
        - {name: match, in: query, schema: {$ref: "#/components/schemas/CollideMatch"}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LayerCollideRequest"}
            example: {shapes: [{circle: {center: [1.5, 42.5], radius: 1}}], select: properties.name}
      responses:
        "200":
          description: An answer for each shape, in order. A warning's `region` is a shape's index.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LayerCollideReply"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/layers/{name}/intersect:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
    post:
      operationId: intersect
      tags: [Intersect]
      summary: Measure how much of each feature lies in each region
      description: The features are a geometry, a file or a stored layer. A pair that only touches is not listed.
      parameters:
        - $ref: "#/components/parameters/Name"
        - $ref: "#/components/parameters/Select"
        - $ref: "#/components/parameters/Fields"
        - $ref: "#/components/parameters/Where"
        - $ref: "#/components/parameters/Crs"
        - $ref: "#/components/parameters/Boundary"
        - $ref: "#/components/parameters/Radius"
        - $ref: "#/components/parameters/RadiusMetres"
        - $ref: "#/components/parameters/SourceLayer"
        - $ref: "#/components/parameters/CsvXColumn"
        - $ref: "#/components/parameters/CsvYColumn"
        - $ref: "#/components/parameters/CsvDecimal"
        - $ref: "#/components/parameters/CsvPrefix"
        - $ref: "#/components/parameters/CsvEscapeFormulas"
        - {name: layer, in: query, description: The stored layer of features, schema: {$ref: "#/components/schemas/Name"}}
        - {name: units, in: query, schema: {$ref: "#/components/schemas/OverlapUnits"}}
        - {name: clip, in: query, schema: {$ref: "#/components/schemas/Clip"}}
        - {name: format, in: query, schema: {$ref: "#/components/schemas/PairFormat"}}
        - {name: id_property, in: query, description: The property that stands for a feature, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/IntersectRequest"}
            example: {geometry: [[1, 42], [2, 42], [2, 43], [1, 43]], units: m, select: properties.name}
          "*/*":
            schema: {$ref: "#/components/schemas/File"}
      responses:
        "200":
          description: The pairs, in order of feature and then of region. A warning's `region` is a feature's position.
          headers:
            Layer-Version:
              description: The version of the layer that answered; on CSV replies only
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/IntersectReply"}
            application/geo+json:
              schema: {$ref: "#/components/schemas/GeoJson"}
            text/csv:
              schema: {type: string, description: "Columns: feature, the region's, area, length, share and perhaps wkt"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/triangulate:
    post:
      operationId: triangulate
      tags: [Triangulate]
      summary: Triangulate points, or mesh an area
      description: |
        With polygons or an outline, their area is meshed; otherwise the convex hull is. Sizes that imply over
        10 million added vertices get a 422 with the estimate. A binary body gets a binary reply, and takes no
        option but `dimensions`, unless `format` is given.
      parameters:
        - {name: min_angle, in: query, schema: {$ref: "#/components/schemas/MinAngle"}}
        - {name: max_area, in: query, schema: {$ref: "#/components/schemas/MaxArea"}}
        - {name: size, in: query, description: The longest edge, schema: {$ref: "#/components/schemas/Length"}}
        - {name: arc_tolerance, in: query, schema: {$ref: "#/components/schemas/ArcTolerance"}}
        - {name: keep_surface, in: query, schema: {$ref: "#/components/schemas/KeepSurface"}}
        - {name: smooth, in: query, schema: {$ref: "#/components/schemas/Smooth"}}
        - {name: max_vertices, in: query, schema: {$ref: "#/components/schemas/MeshVertices"}}
        - {name: snap, in: query, schema: {$ref: "#/components/schemas/Snap"}}
        - {name: max_edge, in: query, schema: {$ref: "#/components/schemas/MaxEdge"}}
        - {name: max_error, in: query, schema: {$ref: "#/components/schemas/MaxError"}}
        - {name: conforming, in: query, schema: {$ref: "#/components/schemas/Conforming"}}
        - {name: format, in: query, schema: {$ref: "#/components/schemas/MeshFormat"}}
        - {name: linear_unit, in: query, schema: {$ref: "#/components/schemas/LinearUnit"}}
        - {name: groups, in: query, schema: {$ref: "#/components/schemas/Groups"}}
        - {name: element, in: query, schema: {$ref: "#/components/schemas/Element"}}
        - {name: order, in: query, schema: {$ref: "#/components/schemas/Order"}}
        - {name: neighbors, in: query, schema: {$ref: "#/components/schemas/WithNeighbors"}}
        - {name: worst, in: query, schema: {$ref: "#/components/schemas/WorstCount"}}
        - name: bbox
          in: query
          style: form
          explode: false
          schema: {$ref: "#/components/schemas/CellBox"}
        - $ref: "#/components/parameters/SourceLayer"
        - $ref: "#/components/parameters/Dimensions"
        - $ref: "#/components/parameters/ColumnOrder"
        - $ref: "#/components/parameters/CsvXColumn"
        - $ref: "#/components/parameters/CsvYColumn"
        - $ref: "#/components/parameters/CsvZColumn"
        - $ref: "#/components/parameters/CsvDecimal"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MeshRequest"}
            example: {geometry: [[0, 0], [4, 0], [4, 4], [2, 1], [0, 4]], min_angle: 25, size: 1}
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: Little-endian float64 x,y pairs, or with `dimensions=3` x,y,z triples
          "*/*":
            schema: {$ref: "#/components/schemas/MeshFile"}
      responses:
        "200": {$ref: "#/components/responses/Mesh"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/sample:
    post:
      operationId: sampleTriangles
      tags: [Sample]
      summary: Find the triangle, weights and height at each point
      description: The triangles are cached by the text of `vertices` and `triangles`, so repeats are prepared once.
      parameters:
        - {name: space, in: query, schema: {$ref: "#/components/schemas/Space"}}
        - {name: tolerance, in: query, schema: {$ref: "#/components/schemas/Tolerance"}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SampleRequest"}
            example:
              vertices: [[0, 0, 10], [4, 0, 14], [4, 4, 22], [0, 4, 18]]
              triangles: [[0, 1, 2], [0, 3, 2]]
              points: [[1, 3], [9, 9]]
      responses:
        "200":
          description: An item of each list for each point. Of several triangles, the nearest and then the first wins.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SampleReply"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/layers:
    get:
      operationId: listLayers
      tags: [Layers]
      summary: List the layers
      responses:
        "200":
          description: Every layer's summary, in order of name
          content:
            application/json:
              schema:
                type: object
                required: [layers]
                properties:
                  layers:
                    type: array
                    items: {$ref: "#/components/schemas/Layer"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Other"}
    post:
      operationId: makeTemporaryLayer
      tags: [Layers]
      summary: Prepare a layer without storing it
      description: |
        Takes what the PUT of a layer takes, and needs no right to write. The summary's `name` works in every query for
        as long as this server's cache holds the layer. After a 404, send the same request again: it gives the same name.
      parameters:
        - $ref: "#/components/parameters/IdProperty"
        - $ref: "#/components/parameters/Crs"
        - $ref: "#/components/parameters/ToCrs"
        - $ref: "#/components/parameters/Antimeridian"
        - $ref: "#/components/parameters/Radius"
        - $ref: "#/components/parameters/RadiusMetres"
        - $ref: "#/components/parameters/SourceLayer"
        - $ref: "#/components/parameters/CsvXColumn"
        - $ref: "#/components/parameters/CsvYColumn"
        - $ref: "#/components/parameters/CsvDecimal"
      requestBody: {$ref: "#/components/requestBodies/Layer"}
      responses:
        "200": {$ref: "#/components/responses/Layer"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/layers/{name}:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/IfNoneMatch"
    get:
      operationId: getLayer
      tags: [Layers]
      summary: Describe a layer
      responses:
        "200": {$ref: "#/components/responses/Layer"}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
    put:
      operationId: putLayer
      tags: [Layers]
      summary: Create or replace a layer
      description: |
        Each Feature is one region, in order; any other geometry is one region. The status is 201 for a new
        layer and 200 for a replaced one. A Point Feature with a member `radius`, or `radius_m` in metres, is a circle.
      parameters:
        - $ref: "#/components/parameters/IdProperty"
        - $ref: "#/components/parameters/Crs"
        - $ref: "#/components/parameters/ToCrs"
        - $ref: "#/components/parameters/Antimeridian"
        - $ref: "#/components/parameters/Radius"
        - $ref: "#/components/parameters/RadiusMetres"
        - $ref: "#/components/parameters/SourceLayer"
        - $ref: "#/components/parameters/CsvXColumn"
        - $ref: "#/components/parameters/CsvYColumn"
        - $ref: "#/components/parameters/CsvDecimal"
      requestBody: {$ref: "#/components/requestBodies/Layer"}
      security: [{}, {writeToken: []}]
      responses:
        "200": {$ref: "#/components/responses/Layer"}
        "201": {$ref: "#/components/responses/Layer"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/ReadOnly"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "500": {$ref: "#/components/responses/StoreFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/StoreFull"}
        default: {$ref: "#/components/responses/Other"}
    patch:
      operationId: editLayer
      tags: [Layers]
      summary: Put and delete many regions
      description: All or not at all, as one version. A region is replaced in its place, and new ones follow in the order given.
      parameters:
        - $ref: "#/components/parameters/Crs"
        - $ref: "#/components/parameters/Radius"
        - $ref: "#/components/parameters/RadiusMetres"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LayerEdit"}
      security: [{}, {writeToken: []}]
      responses:
        "200": {$ref: "#/components/responses/Layer"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/RegionConflict"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "500": {$ref: "#/components/responses/StoreFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/StoreFull"}
        default: {$ref: "#/components/responses/Other"}
    delete:
      operationId: deleteLayer
      tags: [Layers]
      summary: Delete a layer
      security: [{}, {writeToken: []}]
      responses:
        "204":
          description: The layer is gone
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/ReadOnly"}
        "412": {$ref: "#/components/responses/Stale"}
        "500": {$ref: "#/components/responses/StoreFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/StoreFull"}
        default: {$ref: "#/components/responses/Other"}

  /v1/layers/{name}/regions:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
    get:
      operationId: getRegions
      tags: [Layers]
      summary: Get a layer's regions
      parameters:
        - $ref: "#/components/parameters/Name"
        - $ref: "#/components/parameters/IfNoneMatch"
        - $ref: "#/components/parameters/ReplyCrs"
        - $ref: "#/components/parameters/Where"
        - $ref: "#/components/parameters/Fields"
        - $ref: "#/components/parameters/WithGeometry"
        - $ref: "#/components/parameters/WithIndex"
        - $ref: "#/components/parameters/Simplify"
        - name: bbox
          in: query
          description: >-
            West, south, east and north. Only the regions that meet this box. It is in `crs`, or else in the reply's
            system. On a layer that wraps, west may be beyond east.
          explode: false
          schema: {type: array, items: {type: number}, minItems: 4, maxItems: 4}
        - $ref: "#/components/parameters/Crs"
        - {name: limit, in: query, description: The most regions on a page, schema: {type: integer, minimum: 1}}
        - {name: after, in: query, description: "Where a page begins, as `next` has it", schema: {type: integer, minimum: 0}}
      responses:
        "200":
          description: The regions in order, with their ids, properties and coordinates as uploaded, and rings closed
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/geo+json:
              schema: {$ref: "#/components/schemas/Regions"}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/layers/{name}/regions/{id}:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
      - $ref: "#/components/parameters/Name"
      - name: id
        in: path
        required: true
        description: The region's id, in up to 255 bytes. A string's contents, or a number as it was written
        schema: {type: string, minLength: 1, maxLength: 255}
        example: FRA
      - $ref: "#/components/parameters/IfNoneMatch"
    get:
      operationId: getRegion
      tags: [Layers]
      summary: Get one region
      parameters:
        - $ref: "#/components/parameters/ReplyCrs"
        - $ref: "#/components/parameters/Where"
        - $ref: "#/components/parameters/Fields"
        - $ref: "#/components/parameters/WithGeometry"
        - $ref: "#/components/parameters/WithIndex"
        - $ref: "#/components/parameters/Simplify"
      responses:
        "200":
          description: The region. The ETag is the layer's.
          headers:
            Region-Version: {$ref: "#/components/headers/RegionVersion"}
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/geo+json:
              schema: {$ref: "#/components/schemas/Region"}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/RegionConflict"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
    put:
      operationId: putRegion
      tags: [Layers]
      summary: Replace or append one region
      description: |
        The body is one Feature or geometry. A Feature's own id must be the path's. The status is 200 for a region
        replaced in its place, and 201 for one appended. A version in If-None-Match is the layer's, and one in
        If-Match the layer's or the region's; `*` asks whether the region exists.
      parameters:
        - $ref: "#/components/parameters/Crs"
        - $ref: "#/components/parameters/Radius"
        - $ref: "#/components/parameters/RadiusMetres"
        - $ref: "#/components/parameters/SourceLayer"
        - $ref: "#/components/parameters/CsvXColumn"
        - $ref: "#/components/parameters/CsvYColumn"
        - $ref: "#/components/parameters/CsvDecimal"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Geometry"}
          application/geo+json:
            schema: {$ref: "#/components/schemas/Geometry"}
          text/plain:
            schema: {$ref: "#/components/schemas/WellKnown"}
          "*/*":
            schema: {$ref: "#/components/schemas/File"}
      security: [{}, {writeToken: []}]
      responses:
        "200": {$ref: "#/components/responses/EditedLayer"}
        "201": {$ref: "#/components/responses/EditedLayer"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/RegionConflict"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "500": {$ref: "#/components/responses/StoreFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/StoreFull"}
        default: {$ref: "#/components/responses/Other"}
    delete:
      operationId: deleteRegion
      tags: [Layers]
      summary: Delete one region
      description: The regions after it keep their ids, and their indexes fall by one.
      security: [{}, {writeToken: []}]
      responses:
        "204":
          description: The region is gone
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/RegionConflict"}
        "412": {$ref: "#/components/responses/Stale"}
        "500": {$ref: "#/components/responses/StoreFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/StoreFull"}
        default: {$ref: "#/components/responses/Other"}

  /v1/meshes:
    get:
      operationId: listMeshes
      tags: [Meshes]
      summary: List the stored meshes
      responses:
        "200":
          description: Every mesh's summary, in order of name
          content:
            application/json:
              schema:
                type: object
                required: [meshes]
                properties:
                  meshes:
                    type: array
                    items: {$ref: "#/components/schemas/MeshSummary"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Other"}

  /v1/meshes/{name}:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/IfNoneMatch"
    get:
      operationId: getMesh
      tags: [Meshes]
      summary: Read or export a stored mesh
      description: |
        The reply is triangulate's, with the version as its ETag. After an edit, the PUT's warnings are gone,
        and `quality.complete` is false if the PUT asked for an angle, area or size.
      parameters:
        - {name: format, in: query, schema: {$ref: "#/components/schemas/MeshFormat"}}
        - {name: linear_unit, in: query, schema: {$ref: "#/components/schemas/LinearUnit"}}
        - {name: groups, in: query, schema: {$ref: "#/components/schemas/Groups"}}
        - {name: element, in: query, schema: {$ref: "#/components/schemas/Element"}}
        - {name: order, in: query, schema: {$ref: "#/components/schemas/Order"}}
        - {name: neighbors, in: query, schema: {$ref: "#/components/schemas/WithNeighbors"}}
        - {name: worst, in: query, schema: {$ref: "#/components/schemas/WorstCount"}}
        - name: bbox
          in: query
          style: form
          explode: false
          schema: {$ref: "#/components/schemas/CellBox"}
      responses:
        "200": {$ref: "#/components/responses/Mesh"}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
    put:
      operationId: putMesh
      tags: [Meshes]
      summary: Create or replace a stored mesh
      description: |
        The body is triangulate's, but `format`, `element` and `order` go with the GET. The status is 201 for a
        new mesh and 200 for a replaced one.
      parameters:
        - {name: min_angle, in: query, schema: {$ref: "#/components/schemas/MinAngle"}}
        - {name: max_area, in: query, schema: {$ref: "#/components/schemas/MaxArea"}}
        - {name: size, in: query, description: The longest edge, schema: {$ref: "#/components/schemas/Length"}}
        - {name: arc_tolerance, in: query, schema: {$ref: "#/components/schemas/ArcTolerance"}}
        - {name: keep_surface, in: query, schema: {$ref: "#/components/schemas/KeepSurface"}}
        - {name: smooth, in: query, schema: {$ref: "#/components/schemas/Smooth"}}
        - {name: max_vertices, in: query, schema: {$ref: "#/components/schemas/MeshVertices"}}
        - {name: snap, in: query, schema: {$ref: "#/components/schemas/Snap"}}
        - {name: max_edge, in: query, schema: {$ref: "#/components/schemas/MaxEdge"}}
        - {name: max_error, in: query, schema: {$ref: "#/components/schemas/MaxError"}}
        - {name: conforming, in: query, schema: {$ref: "#/components/schemas/Conforming"}}
        - $ref: "#/components/parameters/SourceLayer"
        - $ref: "#/components/parameters/Dimensions"
        - $ref: "#/components/parameters/ColumnOrder"
        - $ref: "#/components/parameters/CsvXColumn"
        - $ref: "#/components/parameters/CsvYColumn"
        - $ref: "#/components/parameters/CsvZColumn"
        - $ref: "#/components/parameters/CsvDecimal"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MeshRequest"}
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: Little-endian float64 x,y pairs, or with `dimensions=3` x,y,z triples
          "*/*":
            schema: {$ref: "#/components/schemas/MeshFile"}
      security: [{}, {writeToken: []}]
      responses:
        "200": {$ref: "#/components/responses/StoredMesh"}
        "201": {$ref: "#/components/responses/StoredMesh"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "500": {$ref: "#/components/responses/StoreFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/StoreFull"}
        default: {$ref: "#/components/responses/Other"}
    patch:
      operationId: editMesh
      tags: [Meshes]
      summary: Edit vertices and segments, and refine
      description: |
        In the order `remove_segments`, `remove`, `move`, `insert`, `add_segments`, `refine`, and all or not at all.
        Ids never change.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MeshEdit"}
            example: {remove: [4], move: [[0, -5, 0]], insert: [[50, 10, -5]]}
      security: [{}, {writeToken: []}]
      responses:
        "200":
          description: What the edit changed
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MeshDelta"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "500": {$ref: "#/components/responses/StoreFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/StoreFull"}
        default: {$ref: "#/components/responses/Other"}
    delete:
      operationId: deleteMesh
      tags: [Meshes]
      summary: Delete a stored mesh
      security: [{}, {writeToken: []}]
      responses:
        "204":
          description: The mesh is gone
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "500": {$ref: "#/components/responses/StoreFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/StoreFull"}
        default: {$ref: "#/components/responses/Other"}

  /v1/meshes/{name}/sample:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
      - $ref: "#/components/parameters/Name"
    post:
      operationId: sampleMesh
      tags: [Meshes]
      summary: Find each point's triangle, weights and height in a stored mesh
      parameters:
        - {name: tolerance, in: query, schema: {$ref: "#/components/schemas/Tolerance"}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [points]
              additionalProperties: false
              properties:
                points: {$ref: "#/components/schemas/Points"}
                tolerance: {$ref: "#/components/schemas/Tolerance"}
            example: {points: [[50, 25], [200, 0]]}
      responses:
        "200":
          description: One item for each point in each list
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SampleReply"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/meshes/{name}/contours:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/IfNoneMatch"
    get:
      operationId: getContours
      tags: [Meshes]
      summary: Trace the contours of a stored mesh
      description: |
        Give `interval` or `levels`. A contour bounds the ground at its level or higher, which is on its left.
        A request for too many levels or points gets 422 at once, with the estimate.
      parameters:
        - {name: interval, in: query, description: The height between levels, schema: {type: number, exclusiveMinimum: 0}}
        - {name: base, in: query, description: One level of the interval's series, schema: {type: number, default: 0}}
        - {name: levels, in: query, explode: false, schema: {type: array, minItems: 1, items: {type: number}}}
        - {name: format, in: query, schema: {type: string, enum: [geojson, dxf, svg], default: geojson}}
      responses:
        "200":
          description: The contours, in order of level
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/geo+json:
              schema: {$ref: "#/components/schemas/Contours"}
            image/vnd.dxf:
              schema: {type: string, description: A polyline at each contour's elevation}
            image/svg+xml:
              schema: {type: string, description: A picture of the contours}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/meshes/{name}/profile:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
      - $ref: "#/components/parameters/Name"
    post:
      operationId: profileMesh
      tags: [Meshes]
      summary: Find the heights of a stored mesh along lines
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [geometry]
              additionalProperties: false
              properties:
                geometry: {$ref: "#/components/schemas/Geometry"}
            example: {geometry: "LINESTRING(-10 50,100 50)"}
      responses:
        "200":
          description: A profile for each stretch that is on the mesh
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Profiles"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /v1/meshes/{name}/volume:
    parameters:
      - $ref: "#/components/parameters/IfMatch"
      - $ref: "#/components/parameters/Name"
    post:
      operationId: measureVolume
      tags: [Meshes]
      summary: Measure cut and fill against a level or another stored mesh
      description: Give `level` or `against`. If-Match is about the mesh in the path.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                level: {type: number, description: The height of a level plane}
                against: {$ref: "#/components/schemas/Name"}
                within:
                  $ref: "#/components/schemas/Geometry"
                  description: Only the union of its polygons counts
            example: {level: 10}
      responses:
        "200":
          description: The volumes, from the overlay of the triangles
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Volume"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}

  /healthz:
    get:
      operationId: getHealth
      tags: [Operations]
      summary: Whether the process is alive, even while its layers load
      security: []
      responses:
        "200": {$ref: "#/components/responses/Status"}
        "400": {$ref: "#/components/responses/Malformed"}
        default: {$ref: "#/components/responses/Other"}

  /readyz:
    get:
      operationId: getReadiness
      tags: [Operations]
      summary: Whether the layers are loaded and the server is not shutting down
      security: []
      responses:
        "200": {$ref: "#/components/responses/Status"}
        "400": {$ref: "#/components/responses/Malformed"}
        "503": {$ref: "#/components/responses/NotReady"}
        default: {$ref: "#/components/responses/Other"}

  /metrics:
    get:
      operationId: getMetrics
      tags: [Operations]
      summary: Counts of requests, and the state of the queue, cache and memory
      responses:
        "200":
          description: The metrics, as Prometheus text
          content:
            text/plain:
              schema: {type: string}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Other"}

  /openapi.yaml:
    get:
      operationId: getOpenApi
      tags: [Operations]
      summary: This document
      security: []
      responses:
        "200":
          description: The API, as OpenAPI 3.1
          content:
            application/yaml:
              schema: {type: string}
        "400": {$ref: "#/components/responses/Malformed"}
        default: {$ref: "#/components/responses/Other"}

  /:
    get:
      operationId: getPlayground
      tags: [Operations]
      summary: The playground, a page for doing a job with your own files in a browser
      security: []
      responses:
        "200":
          description: The page
          content:
            text/html:
              schema: {type: string}
        "400": {$ref: "#/components/responses/Malformed"}
        default: {$ref: "#/components/responses/Other"}

  /playground/{file}:
    get:
      operationId: getPlaygroundFile
      tags: [Operations]
      summary: A file that the playground loads
      security: []
      parameters:
        - {name: file, in: path, required: true, schema: {type: string}, example: main.js}
      responses:
        "200":
          description: A script, the style sheet or the icon
          content:
            text/javascript:
              schema: {type: string}
            text/css:
              schema: {type: string}
            image/svg+xml:
              schema: {type: string}
        "400": {$ref: "#/components/responses/Malformed"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Other"}

components:
  securitySchemes:
    readToken:
      type: http
      scheme: bearer
      description: The server's `--read-token`
    writeToken:
      type: http
      scheme: bearer
      description: The server's `--write-token`, which also allows reads

  parameters:
    Dimensions:
      name: dimensions
      in: query
      description: "A binary body only: the numbers for each point. Without it, 2"
      schema: {type: integer, enum: [2, 3]}
    ColumnOrder:
      name: columns
      in: query
      description: |
        A point file only: a letter for each column, in place of a header, as in PNEZD. E or X is the easting, N or Y the
        northing, and Z or H the height. P and D are not read, and a last D stands for the rest of the row.
      schema: {type: string, pattern: "^[PDEXNYZHpdexnyzh]{2,64}$"}
    CsvZColumn:
      name: z_column
      in: query
      description: "A point file only: the column of heights, if it has no usual name"
      schema: {type: string}
    SourceLayer:
      name: source_layer
      in: query
      description: Which of a file's layers, or of LandXML's surfaces. Needed only if several have polygons; the 422 lists them.
      schema: {type: string, maxLength: 255}
    Name:
      name: name
      in: path
      required: true
      description: The layer's or mesh's name
      schema: {$ref: "#/components/schemas/Name"}
      example: world
    IdProperty:
      name: id_property
      in: query
      description: The property that holds each region's id
      schema: {type: string, maxLength: 255}
    WithIndex:
      name: index
      in: query
      description: Adds to each Feature its position in the layer, as the member `index`
      schema: {type: boolean, default: false}
    Select:
      name: select
      in: query
      schema: {$ref: "#/components/schemas/Select"}
    Match:
      name: match
      in: query
      schema: {$ref: "#/components/schemas/Match"}
    Nearest:
      name: nearest
      in: query
      schema: {$ref: "#/components/schemas/Nearest"}
    NearestMetres:
      name: nearest_m
      in: query
      schema: {$ref: "#/components/schemas/NearestMetres"}
    Boundary:
      name: boundary
      in: query
      schema: {$ref: "#/components/schemas/Boundary"}
    Antimeridian:
      name: antimeridian
      in: query
      schema: {$ref: "#/components/schemas/Antimeridian"}
    Crs:
      name: crs
      in: query
      description: The system of the request's coordinates, in place of any that they declare
      schema: {$ref: "#/components/schemas/Crs"}
    Radius:
      name: radius
      in: query
      description: Makes each Point with no radius of its own a circle. A number in the layer's units, or `properties.NAME`
      schema: {type: string, maxLength: 255}
    RadiusMetres:
      name: radius_m
      in: query
      description: As `radius`, in metres on the ellipsoid, up to 10,000,000
      schema: {type: string, maxLength: 255}
    ToCrs:
      name: to_crs
      in: query
      description: The system to convert the regions to
      schema: {$ref: "#/components/schemas/Crs"}
    ReplyCrs:
      name: to_crs
      in: query
      description: The system to convert the reply to. It may be WKT, as the `crs` of a layer whose system has no code is
      schema: {type: string, maxLength: 16384, examples: ["EPSG:2263"]}
    CsvXColumn:
      name: x_column
      in: query
      description: "CSV only: the column of x, if it has no usual name"
      schema: {type: string}
    CsvYColumn:
      name: y_column
      in: query
      description: "CSV only: the column of y, if it has no usual name"
      schema: {type: string}
    CsvDecimal:
      name: decimal
      in: query
      description: "CSV only: the file's decimal mark. Without it, `auto`"
      schema: {type: string, enum: [auto, point, comma]}
    CsvPrefix:
      name: prefix
      in: query
      description: "CSV only: begins each appended column's name, in place of `region_`"
      schema: {type: string}
    CsvOnError:
      name: on_error
      in: query
      description: "CSV only: with `skip`, a row that cannot be read is kept with no match. Without it, `fail`"
      schema: {type: string, enum: [fail, skip]}
    CsvEscapeFormulas:
      name: escape_formulas
      in: query
      description: "CSV only: with `false`, appended text that looks like a formula gets no apostrophe"
      schema: {type: boolean}
    LayerNames:
      name: name
      in: path
      required: true
      description: A layer's name, or up to 16 with commas between them
      schema: {type: string}
      example: world
    Fields:
      name: fields
      in: query
      explode: false
      schema: {$ref: "#/components/schemas/Fields"}
    Where:
      name: where
      in: query
      description: >-
        Conditions as parameters named `where.NAME`, or `where.NAME.lt`, `.lte`, `.gt` and `.gte`. Repeat the first
        kind for any of several values.
      schema: {type: object, additionalProperties: {type: string}}
      example: {where.kind: depot, where.speed.gte: "30"}
    WithGeometry:
      name: geometry
      in: query
      description: With `false`, each geometry is null
      schema: {type: boolean, default: true}
    Simplify:
      name: simplify
      in: query
      description: For drawing, leaves out vertices that are within this distance of the rest, in the reply's units
      schema: {type: number, minimum: 0}
    WhereEach:
      name: where_each
      in: query
      description: "CSV only: columns whose value a row's regions must have in the property of that name"
      explode: false
      schema: {type: array, items: {type: string}}
    IfMatch:
      name: If-Match
      in: header
      description: |
        Go ahead only if it has one of these versions or, with `*`, if it exists. A query first catches up with the
        store. On one region, that region's own version counts too.
      schema: {type: string}
    IfNoneMatch:
      name: If-None-Match
      in: header
      description: If it has one of these versions or, with `*`, exists, a read gets 304 and a change 412
      schema: {type: string}

  headers:
    RequestId:
      description: On every reply. The request's own, if it is 1 to 128 letters, digits or `-_.:;=+/@`; else a new one
      required: true
      schema: {type: string}
    ServerTiming:
      description: Under /v1, the milliseconds spent on parse, compute and write and, for a job, in the queue
      schema: {type: string}
      example: queue;dur=0.031, parse;dur=41.207, compute;dur=28.114, write;dur=9.562
    RegionVersion:
      description: The region's own version, which edits of other regions leave as it is
      required: true
      schema: {$ref: "#/components/schemas/Version"}
    ETag:
      description: The version, in double quotes
      schema: {type: string}

  responses:
    Layer:
      description: The layer's summary
      headers:
        ETag: {$ref: "#/components/headers/ETag"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Layer"}
    EditedLayer:
      description: The layer's summary
      headers:
        ETag: {$ref: "#/components/headers/ETag"}
        Region-Version: {$ref: "#/components/headers/RegionVersion"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Layer"}
    Mesh:
      description: The mesh, in the format asked for
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Mesh"}
        application/geo+json:
          schema:
            anyOf:
              - $ref: "#/components/schemas/MeshFeatures"
              - $ref: "#/components/schemas/VoronoiCells"
        image/svg+xml:
          schema: {type: string, description: A picture of the triangles}
        model/obj:
          schema: {type: string, description: Wavefront OBJ}
        application/xml:
          schema: {type: string, description: LandXML 1.2}
        image/vnd.dxf:
          schema: {type: string, description: A 3DFACE for each triangle}
        model/gltf-binary:
          schema: {type: string, format: binary, description: glTF 2.0}
        text/plain:
          schema: {type: string, description: "The formats inp, bdf, cdb, msh and vtk"}
        application/octet-stream:
          schema:
            type: string
            format: binary
            description: For a binary body, the Delaunay triangles as little-endian uint32 triples
    StoredMesh:
      description: The mesh's summary, and what meshing found
      headers:
        ETag: {$ref: "#/components/headers/ETag"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/StoredMesh"}
    NotModified:
      description: If-None-Match names the current version
    Status:
      description: It is
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: {type: string}
    Malformed:
      description: The request, its body, a name or an option is malformed, or a write has Content-Range
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unauthorized:
      description: The token is missing or unknown
      headers:
        WWW-Authenticate: {description: The Bearer challenge, required: true, schema: {type: string}}
        X-Request-Id: {$ref: "#/components/headers/RequestId"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Forbidden:
      description: >-
        The token is the read token; or the server listens beyond loopback and takes no writes; or a page writes without a
        token from an origin that is not localhost, an IP address or in --cors-origin
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    NotReady:
      description: "`not_ready`: the layers are still loading, or the server is shutting down"
      headers:
        Retry-After: {description: The seconds to wait, required: true, schema: {type: integer}}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    NotFound:
      description: There is no such layer, region, mesh or file
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    ReadOnly:
      description: The layer was loaded at start and cannot be changed
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Conflict:
      description: The edit conflicts with the mesh. `detail` names the vertex, and `pointer` is its item.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    RegionConflict:
      description: Several regions have the id or, for a change, the layer was loaded at start
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Stale:
      description: If-Match or If-None-Match does not hold
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    TooLarge:
      description: The body, as sent or once inflated, is over the server's limit, by default 256 MiB, or 64 GiB for a layer and for CSV or binary points to locate
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unusable:
      description: The input is well-formed, but unusable or over a limit
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    StoreFailed:
      description: "`store_failed`: the store is damaged, or refused the change"
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unavailable:
      description: "`store_unavailable`; `unavailable` if the stored object cannot be loaded; or the server is short of time, memory or threads"
      headers:
        Retry-After: {description: "The seconds to wait. Absent if the request can never fit in --max-memory", schema: {type: integer}}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    StoreFull:
      description: "`store_full`: the store, or the disk for a large body, has no room, and nothing was changed"
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Other:
      description: Another problem, such as 415, 507 when the disk has no room for a large body or reply, or 503 when the server is short of time, memory or threads
      headers:
        Accept-Encoding: {description: "With 415, the encoding that a body may have", schema: {type: string}, example: gzip}
        Retry-After: {description: "With 503, the seconds to wait. Absent if the request can never fit in --max-memory", schema: {type: integer}}
        Server-Timing: {$ref: "#/components/headers/ServerTiming"}
        X-Request-Id: {$ref: "#/components/headers/RequestId"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}

  requestBodies:
    Layer:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Geometry"}
        application/geo+json:
          schema: {$ref: "#/components/schemas/Geometry"}
        application/geo+json-seq:
          schema: {type: string, description: "One Feature a line, with or without record separators"}
        text/plain:
          schema: {type: string, description: "WKT or hexadecimal WKB, one region a line"}
        "*/*":
          schema: {$ref: "#/components/schemas/File"}

  schemas:
    Name:
      type: string
      description: The form that begins with `~` is a temporary layer's, which cannot be written to
      pattern: "^([A-Za-z0-9][A-Za-z0-9._-]{0,127}|~[0-9a-f]{32})$"
    Version:
      type: string
      description: Changes with the content
    Position:
      type: array
      description: x and y, and perhaps z and m
      minItems: 2
      items: {type: [number, "null"]}
    GeoJson:
      type: object
      description: A GeoJSON geometry, Feature or FeatureCollection (RFC 7946)
      required: [type]
      additionalProperties: true
      properties:
        type: {type: string, examples: [Polygon, MultiPolygon, Feature, FeatureCollection]}
    FeatureList:
      type: array
      description: Features or geometries, read as a FeatureCollection
      minItems: 1
      items: {$ref: "#/components/schemas/GeoJson"}
    WellKnown:
      type: string
      description: WKT, EWKT, or WKB or EWKB in hexadecimal, without curves. It may also be a Feature's `geometry`.
      examples: ["POLYGON((0 0,4 0,0 4,0 0))"]
    Antimeridian:
      type: string
      description: |
        `wrap` reads an edge that spans more than 180 degrees of longitude the short way round. The default, `planar`,
        reads it straight across the plane, and warns.
      enum: [planar, wrap]
    Geometry:
      description: GeoJSON, WKT, WKB or a bare ring. Rings may wind either way, be unclosed and cross.
      oneOf:
        - $ref: "#/components/schemas/GeoJson"
        - $ref: "#/components/schemas/FeatureList"
        - $ref: "#/components/schemas/WellKnown"
        - type: array
          items: {$ref: "#/components/schemas/Position"}
    Points:
      description: |
        Positions, a MultiPoint, or Points in a FeatureCollection or an array of their own. A null position matches
        nothing.
      oneOf:
        - type: array
          items:
            oneOf:
              - $ref: "#/components/schemas/Position"
              - type: "null"
        - $ref: "#/components/schemas/FeatureList"
        - $ref: "#/components/schemas/GeoJson"
        - $ref: "#/components/schemas/WellKnown"
    Select:
      type: string
      description: What stands for a region in the reply. The default is `id`.
      pattern: "^(id|index|properties|properties\\..*)$"
      maxLength: 255
      examples: [properties.name]
    Match:
      type: string
      description: "`first`, the default, gives the lowest-placed region or null; `all` gives an array in layer order."
      enum: [first, all]
    Boundary:
      type: string
      description: Whether a point on a region's boundary matches it. The default is `include`.
      enum: [include, exclude]
    Nearest:
      type: number
      minimum: 0
      description: A point that matches nothing takes the nearest region within this distance, in the coordinates' units.
    NearestMetres:
      type: number
      minimum: 0
      description: As `nearest`, in metres on the WGS 84 ellipsoid, for a layer in degrees or of a known system. Give only one of the two.
    Crs:
      type: string
      maxLength: 255
      description: A coordinate system, as a code, a URN or a PROJ string. x is always east.
      examples: ["EPSG:2263"]
    Distance:
      type: [number, "null"]
      minimum: 0
      description: To the point's region; 0 inside it, and null for no match. Only with `nearest` or `nearest_m`.
    LocateRequest:
      type: object
      required: [points]
      additionalProperties: false
      properties:
        points: {$ref: "#/components/schemas/Points"}
        select: {$ref: "#/components/schemas/Select"}
        match: {$ref: "#/components/schemas/Match"}
        boundary: {$ref: "#/components/schemas/Boundary"}
        nearest: {$ref: "#/components/schemas/Nearest"}
        nearest_m: {$ref: "#/components/schemas/NearestMetres"}
        crs: {$ref: "#/components/schemas/Crs"}
        fields: {$ref: "#/components/schemas/Fields"}
        where: {$ref: "#/components/schemas/Where"}
        where_each: {$ref: "#/components/schemas/WhereEach"}
    InlineLocateRequest:
      type: object
      required: [regions, points]
      additionalProperties: false
      properties:
        regions: {$ref: "#/components/schemas/Geometry"}
        antimeridian: {$ref: "#/components/schemas/Antimeridian"}
        points: {$ref: "#/components/schemas/Points"}
        select: {$ref: "#/components/schemas/Select"}
        match: {$ref: "#/components/schemas/Match"}
        boundary: {$ref: "#/components/schemas/Boundary"}
        nearest: {$ref: "#/components/schemas/Nearest"}
        nearest_m: {$ref: "#/components/schemas/NearestMetres"}
        crs: {$ref: "#/components/schemas/Crs"}
        fields: {$ref: "#/components/schemas/Fields"}
        where: {$ref: "#/components/schemas/Where"}
        where_each: {$ref: "#/components/schemas/WhereEach"}
    Dwell:
      type: number
      minimum: 0
      description: A visit that lasts this many seconds gives one `dwell` event
    Margin:
      type: number
      minimum: 0
      description: A track exits only on getting further than this from the region, in the layer's units
    MarginMetres:
      type: number
      minimum: 0
      maximum: 100000
      description: The same as `margin`, in metres
    MaxGap:
      type: number
      minimum: 0
      description: Across a gap of more seconds than this, only the fixes count
    TrackUnits:
      type: string
      enum: [layer, m]
      description: Of `length`; the layer's by default
    TrackTime:
      description: Seconds, or RFC 3339 text
      oneOf: [{type: number}, {type: string}]
    TrackId:
      oneOf: [{type: string}, {type: number}]
    Track:
      type: object
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/TrackId"}
        state: {type: [string, "null"], description: From the track's last reply}
        where: {$ref: "#/components/schemas/Where"}
        fixes:
          type: array
          items: {type: array, description: "x, y and a time", minItems: 3, maxItems: 3, items: {$ref: "#/components/schemas/TrackTime"}}
    TrackRequest:
      type: object
      required: [tracks]
      additionalProperties: false
      properties:
        tracks: {type: array, items: {$ref: "#/components/schemas/Track"}}
        dwell_s: {$ref: "#/components/schemas/Dwell"}
        margin: {$ref: "#/components/schemas/Margin"}
        margin_m: {$ref: "#/components/schemas/MarginMetres"}
        max_gap_s: {$ref: "#/components/schemas/MaxGap"}
        units: {$ref: "#/components/schemas/TrackUnits"}
        select: {$ref: "#/components/schemas/Select"}
        crs: {$ref: "#/components/schemas/Crs"}
        fields: {$ref: "#/components/schemas/Fields"}
        where: {$ref: "#/components/schemas/Where"}
    TrackEvent:
      type: object
      required: [type, match, t, at]
      additionalProperties: false
      properties:
        type: {type: string, enum: [enter, dwell, exit]}
        match: {$ref: "#/components/schemas/Answer"}
        deleted:
          description: On the exit from a region that the layer no longer has, its id
          oneOf: [{type: string}, {type: number}]
        t: {$ref: "#/components/schemas/TrackTime"}
        at:
          type: [array, "null"]
          description: Null if the request's system has no such place
          items: {type: number}
    TrackTotal:
      type: object
      required: [match, seconds, length]
      additionalProperties: false
      properties:
        match: {$ref: "#/components/schemas/Answer"}
        seconds: {type: number, minimum: 0}
        length: {type: [number, "null"], description: Null for metres if the track leaves the layer's map}
    TrackAnswer:
      type: object
      required: [id, events, totals, state]
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/TrackId"}
        events: {type: array, items: {$ref: "#/components/schemas/TrackEvent"}}
        totals: {type: array, items: {$ref: "#/components/schemas/TrackTotal"}}
        state: {type: string}
    TrackReply:
      type: object
      required: [tracks, version]
      properties:
        tracks: {type: array, items: {$ref: "#/components/schemas/TrackAnswer"}}
        version: {$ref: "#/components/schemas/Version"}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
        warning_count: {type: integer, minimum: 1}
    AggregateRequest:
      type: object
      required: [points]
      additionalProperties: false
      properties:
        points: {$ref: "#/components/schemas/Points"}
        select: {$ref: "#/components/schemas/Select"}
        match: {$ref: "#/components/schemas/Match"}
        boundary: {$ref: "#/components/schemas/Boundary"}
        nearest: {$ref: "#/components/schemas/Nearest"}
        nearest_m: {$ref: "#/components/schemas/NearestMetres"}
        crs: {$ref: "#/components/schemas/Crs"}
        fields: {$ref: "#/components/schemas/Fields"}
        where: {$ref: "#/components/schemas/Where"}
        where_each: {$ref: "#/components/schemas/WhereEach"}
        format: {$ref: "#/components/schemas/TableFormat"}
        sum:
          type: object
          description: For each name, a value for each point. A null adds nothing.
          additionalProperties: {type: array, items: {type: [number, "null"]}}
    TableFormat:
      type: string
      enum: [json, csv, geojson]
      description: Without it, CSV for a CSV body and otherwise JSON
    AggregateReply:
      type: object
      required: [regions, unmatched, version]
      properties:
        regions:
          type: array
          items:
            type: object
            required: [match, count]
            additionalProperties: false
            properties:
              match: {$ref: "#/components/schemas/Answer"}
              count: {type: integer, minimum: 1}
              sum: {type: object, additionalProperties: {type: number}}
        unmatched: {type: integer, minimum: 0}
        version: {$ref: "#/components/schemas/Version"}
    AggregateReplies:
      type: object
      required: [layers]
      properties:
        layers:
          type: object
          description: Each layer's reply, by name, where the path names several
          additionalProperties: {$ref: "#/components/schemas/AggregateReply"}
    PointReplies:
      type: object
      required: [layers]
      properties:
        layers:
          type: object
          description: Each layer's reply, by name, where the path names several
          additionalProperties: {$ref: "#/components/schemas/PointReply"}
    LocateReplies:
      type: object
      required: [layers]
      properties:
        layers:
          type: object
          description: Each layer's reply, by name, where the path names several
          additionalProperties: {$ref: "#/components/schemas/LocateReply"}
    Fields:
      type: array
      description: >-
        In place of `select`: each match is its `id` and an object `properties` of these. `LAYER:NAME` limits a name
        to one layer.
      minItems: 1
      maxItems: 256
      items: {type: string}
    Where:
      type: object
      description: >-
        Only regions that pass every condition exist for the request. For each property, give a value, an array of
        values, or an object of bounds: `lt`, `lte`, `gt` and `gte`.
      additionalProperties: {}
      examples: [{kind: depot, customer: [17, 42], speed: {gte: 30, lt: 50}}]
    WhereEach:
      type: object
      description: For each property, a value for each point, which its regions must have
      additionalProperties: {type: array, items: {type: [string, number, boolean, "null"]}}
    Answer:
      description: The selected value of the point's region, or null. With `match=all`, an array of such values.
    PointReply:
      type: object
      required: [match, on_boundary, version]
      additionalProperties: false
      properties:
        match: {$ref: "#/components/schemas/Answer"}
        on_boundary: {type: boolean}
        distance: {$ref: "#/components/schemas/Distance"}
        version: {$ref: "#/components/schemas/Version"}
        warnings: {type: array, description: Only if there are any, items: {$ref: "#/components/schemas/Warning"}}
        warning_count: {type: integer, minimum: 1}
    LocateReply:
      type: object
      required: [matches, on_boundary, version]
      properties:
        matches:
          type: array
          items: {$ref: "#/components/schemas/Answer"}
        on_boundary:
          type: array
          description: The points that lie on the boundary of a region listed for them, by index
          items: {type: integer, minimum: 0}
        distances:
          type: array
          items: {$ref: "#/components/schemas/Distance"}
        version: {$ref: "#/components/schemas/Version"}
    Point:
      type: array
      description: x and y
      minItems: 2
      maxItems: 2
      items: {type: number}
    DecomposeMethod:
      type: string
      description: |
        `merge`, the default, is fast and near the fewest pieces. `optimal` gives the fewest that need no new
        vertices, for parts without holes and of up to 600 vertices. `extend` cuts along an edge at each reflex
        vertex, which adds vertices. These three depart from that where it avoids a sliver. `triangles` gives the
        constrained Delaunay triangles.
      enum: [merge, optimal, extend, triangles]
    PieceVertices:
      type: integer
      description: The most vertices of a piece. Pieces then have no straight angles either.
      minimum: 3
      maximum: 4294967295
    PieceWidth:
      type: number
      description: Cuts are chosen to avoid narrower pieces, and those that remain move to `slivers`.
      exclusiveMinimum: 0
    WithPieceNeighbors:
      type: boolean
      description: Adds the piece across each edge to `json` or `geojson`. It does not go with `extend`.
    PieceNeighbors:
      type: array
      description: With `neighbors`, for each piece, the piece across the edge that leaves each of its vertices
      items: {type: array, minItems: 3, items: {type: [integer, "null"], minimum: 0}}
    PieceRing:
      type: array
      description: Convex, counter-clockwise, unclosed and of positive area
      minItems: 3
      items: {$ref: "#/components/schemas/Point"}
    PieceFormat:
      type: string
      description: The default is `json`.
      enum: [json, geojson, svg]
    DecomposeRequest:
      type: object
      required: [geometry]
      additionalProperties: false
      properties:
        geometry: {$ref: "#/components/schemas/Geometry"}
        method: {$ref: "#/components/schemas/DecomposeMethod"}
        max_vertices: {$ref: "#/components/schemas/PieceVertices"}
        min_width: {$ref: "#/components/schemas/PieceWidth"}
        neighbors: {$ref: "#/components/schemas/WithPieceNeighbors"}
        snap: {$ref: "#/components/schemas/Snap"}
        format: {$ref: "#/components/schemas/PieceFormat"}
    Convexity:
      type: object
      required: [convex, reflex_vertices]
      properties:
        convex: {type: boolean, description: Whether every region that has a polygon is one convex area}
        reflex_vertices:
          type: array
          description: The input's corners whose inside angle is over 180 degrees
          items: {$ref: "#/components/schemas/Point"}
    Pieces:
      allOf:
        - type: object
          required: [pieces, regions]
          properties:
            pieces:
              type: array
              items: {$ref: "#/components/schemas/PieceRing"}
            regions:
              type: array
              description: The index of each piece's region
              items: {type: integer, minimum: 0}
            slivers:
              type: array
              description: With `min_width`, the pieces that are narrower
              items: {$ref: "#/components/schemas/PieceRing"}
            sliver_regions:
              type: array
              description: The index of each sliver's region
              items: {type: integer, minimum: 0}
            neighbors: {$ref: "#/components/schemas/PieceNeighbors"}
        - $ref: "#/components/schemas/Convexity"
        - $ref: "#/components/schemas/Warnings"
    PieceFeature:
      type: object
      required: [type, properties, geometry]
      properties:
        type: {type: string, const: Feature}
        properties:
          type: object
          description: |
            Those of the piece's Feature. Its index is added as `region` and any id as `region_id`,
            unless it has properties of those names.
        geometry: {$ref: "#/components/schemas/GeoJson"}
    PieceFeatures:
      allOf:
        - type: object
          required: [type, features]
          properties:
            type: {type: string, const: FeatureCollection}
            features:
              type: array
              items: {$ref: "#/components/schemas/PieceFeature"}
            slivers:
              type: array
              description: With `min_width`, the pieces that are narrower
              items: {$ref: "#/components/schemas/PieceFeature"}
            neighbors: {$ref: "#/components/schemas/PieceNeighbors"}
        - $ref: "#/components/schemas/Convexity"
        - $ref: "#/components/schemas/Warnings"
    Shape:
      type: object
      description: Exactly one of `geometry` and `circle`, turned by `angle` and then moved by `position`
      additionalProperties: false
      properties:
        geometry: {$ref: "#/components/schemas/Geometry"}
        circle:
          type: object
          description: A filled disc. The default `center` is the origin.
          required: [radius]
          additionalProperties: false
          properties:
            center: {$ref: "#/components/schemas/Position"}
            radius: {type: number, minimum: 0}
        position: {$ref: "#/components/schemas/Position"}
        angle: {type: number, description: "Radians, counter-clockwise about the origin"}
        translation:
          $ref: "#/components/schemas/Position"
          description: How far the shape moves during the step. A point with one is a ray.
        radius: {type: number, minimum: 0, description: Rounds the shape. A line with one is a capsule.}
    Shapes:
      description: |
        In a FeatureCollection each Feature is a shape, and may have the members `position`, `angle`, `translation`
        and `radius`.
      oneOf:
        - type: array
          items: {$ref: "#/components/schemas/Shape"}
        - $ref: "#/components/schemas/GeoJson"
    Contacts:
      type: boolean
      description: Whether to say where and how each pair meets, or comes closest. The default is false.
    Within:
      type: number
      minimum: 0
      description: Also lists the pairs that miss by no more than this, and gives every pair its `distance`
    CollideBoundary:
      type: string
      description: Whether a shape matches a region that it only touches. The default is `include`.
      enum: [include, exclude]
    CollideMatch:
      type: string
      description: |
        `all`, the default, gives an array for each shape. `first` gives one region or null, and passes over
        regions that are only touched if any shape has a `translation`.
      enum: [all, first]
    CollideRequest:
      type: object
      required: [shapes]
      additionalProperties: false
      properties:
        shapes: {$ref: "#/components/schemas/Shapes"}
        pairs:
          type: array
          description: The pairs of different shapes to test, by index. The default is every pair.
          items: {type: array, minItems: 2, maxItems: 2, items: {type: integer, minimum: 0}}
        contacts: {$ref: "#/components/schemas/Contacts"}
        within: {$ref: "#/components/schemas/Within"}
    Collision:
      type: object
      required: [a, b, touching]
      additionalProperties: false
      properties:
        a: {type: integer, minimum: 0}
        b: {type: integer, minimum: 0}
        touching: {type: boolean, description: The shapes meet but their interiors do not}
        depth: {type: number, minimum: 0, description: Moving b by depth x normal ends the overlap}
        normal: {$ref: "#/components/schemas/Point"}
        point: {$ref: "#/components/schemas/Point"}
        minimal: {type: boolean, description: No shorter move ends the overlap}
        time:
          type: number
          minimum: 0
          maximum: 1
          description: |
            If any shape has a `translation`: when the interiors begin to overlap, or else when the shapes first
            touch, or else when they first come closest
        distance: {type: number, minimum: 0, description: "With `within`: the least during the step; 0 if they meet"}
        closest:
          type: array
          description: With `within` and `contacts`, the closest point of a and then that of b
          minItems: 2
          maxItems: 2
          items: {$ref: "#/components/schemas/Point"}
    RegionContact:
      type: object
      description: As a Collision, in which a is the region and b the shape
      required: [touching, normal]
      additionalProperties: false
      properties:
        touching: {type: boolean, description: Also false where a ray has polygons on both sides at once}
        time: {type: number, minimum: 0, maximum: 1}
        distance: {type: number, minimum: 0}
        depth: {type: number, minimum: 0}
        normal: {$ref: "#/components/schemas/Point"}
        point: {$ref: "#/components/schemas/Point"}
        minimal: {type: boolean}
        closest: {type: array, minItems: 2, maxItems: 2, items: {$ref: "#/components/schemas/Point"}}
    CollideReply:
      allOf:
        - type: object
          required: [collisions]
          properties:
            collisions:
              type: array
              description: In the order of `pairs`; without it, sorted, with a < b
              items: {$ref: "#/components/schemas/Collision"}
        - $ref: "#/components/schemas/Warnings"
    LayerCollideRequest:
      type: object
      required: [shapes]
      additionalProperties: false
      properties:
        shapes: {$ref: "#/components/schemas/Shapes"}
        select: {$ref: "#/components/schemas/Select"}
        crs: {$ref: "#/components/schemas/Crs"}
        fields: {$ref: "#/components/schemas/Fields"}
        where: {$ref: "#/components/schemas/Where"}
        contacts: {$ref: "#/components/schemas/Contacts"}
        within: {$ref: "#/components/schemas/Within"}
        boundary: {$ref: "#/components/schemas/CollideBoundary"}
        match: {$ref: "#/components/schemas/CollideMatch"}
    LayerCollideReply:
      allOf:
        - type: object
          required: [matches, version]
          properties:
            matches:
              type: array
              items:
                description: |
                  An array with the selected value of each region that the shape meets, in order of time and then in
                  layer order. With `match=first`, one value or null.
            contacts:
              type: array
              description: If they were asked for, a contact in the place of each match
              items:
                oneOf:
                  - {type: array, items: {$ref: "#/components/schemas/RegionContact"}}
                  - $ref: "#/components/schemas/RegionContact"
                  - type: "null"
            version: {$ref: "#/components/schemas/Version"}
        - $ref: "#/components/schemas/Warnings"
    OverlapUnits:
      type: string
      enum: [layer, m]
      default: layer
      description: The layer's coordinates, or metres and square metres on the WGS 84 ellipsoid
    Clip:
      type: boolean
      description: Adds each overlap's geometry. The format geojson always does.
    PairFormat:
      type: string
      enum: [json, csv, geojson]
      default: json
    IntersectRequest:
      type: object
      description: Has either `geometry` or `layer`
      additionalProperties: false
      properties:
        geometry: {$ref: "#/components/schemas/Geometry"}
        layer: {$ref: "#/components/schemas/Name"}
        units: {$ref: "#/components/schemas/OverlapUnits"}
        boundary: {$ref: "#/components/schemas/Boundary"}
        clip: {$ref: "#/components/schemas/Clip"}
        format: {$ref: "#/components/schemas/PairFormat"}
        select: {$ref: "#/components/schemas/Select"}
        fields: {$ref: "#/components/schemas/Fields"}
        where: {$ref: "#/components/schemas/Where"}
        crs: {$ref: "#/components/schemas/Crs"}
        id_property: {type: string}
        radius: {type: string, description: "A number as text, or properties.NAME"}
        radius_m: {type: string, description: "A number as text, or properties.NAME"}
        prefix: {type: string}
        escape_formulas: {type: boolean}
    IntersectReply:
      type: object
      required: [pairs, version]
      additionalProperties: false
      properties:
        pairs:
          type: array
          items:
            type: object
            required: [feature, match, share]
            additionalProperties: false
            properties:
              feature: {description: "The feature's id, or else its position"}
              match: {$ref: "#/components/schemas/Answer"}
              area: {type: number, minimum: 0, description: Present if the feature has area}
              length: {type: number, minimum: 0, description: Present if the feature has lines}
              share: {type: number, minimum: 0, maximum: 1, description: "Of the feature's area, or else of its length"}
              geometry: {$ref: "#/components/schemas/GeoJson"}
        version: {$ref: "#/components/schemas/Version"}
        warnings: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Warning"}}
        warning_count: {type: integer, minimum: 1}
    Length:
      type: number
      exclusiveMinimum: 0
    MinAngle:
      type: number
      description: In degrees. Input corners that are sharper are exempt.
      minimum: 0
      maximum: 34
    MaxArea:
      type: number
      description: No triangle is larger.
      exclusiveMinimum: 0
    ArcTolerance:
      type: number
      description: The farthest that an edge lies from its arc. The default is a thousandth of each arc's radius.
      exclusiveMinimum: 0
    KeepSurface:
      type: boolean
      description: Boundaries and refinement leave every height as the given points and breaklines make it
    Smooth:
      type: integer
      description: Rounds of Laplacian smoothing of added vertices, with edge flips. The default is 0.
      minimum: 0
      maximum: 100
    Snap:
      type: number
      description: Welds vertices to the vertices and edges within this distance. Without it, near misses get a warning.
      exclusiveMinimum: 0
    MaxEdge:
      type: number
      description: Peels triangles with a longer edge from the outside in. Segments stop the peeling.
      exclusiveMinimum: 0
    MaxError:
      type: number
      description: Leaves out points, while every given height stays within this of the surface.
      exclusiveMinimum: 0
    Conforming:
      type: boolean
      description: Splits segments and rings until no triangle's circumcircle holds a vertex.
    WithNeighbors:
      type: boolean
      description: Adds each triangle's three neighbours to `json` or `geojson`.
    WorstCount:
      type: integer
      description: Adds this many of the poorest triangles to `json` or `geojson`.
      minimum: 1
      maximum: 4294967295
    CellBox:
      type: array
      description: With `format=voronoi`, cells are cut to this west, south, east and north, and not to the meshed area.
      minItems: 4
      maxItems: 4
      items: {type: number}
    MeshVertices:
      type: integer
      description: Refinement stops once the mesh has this many vertices.
      minimum: 3
      maximum: 4294967295
    MeshFormat:
      type: string
      description: The default is `json`.
      enum: [json, geojson, voronoi, svg, obj, landxml, dxf, glb, inp, bdf, cdb, msh, vtk]
    LinearUnit:
      type: string
      description: The unit that a LandXML export states. Nothing is converted. The default is `meter`, with a warning.
      enum: [meter, foot, USSurveyFoot]
    Groups:
      type: string
      description: >-
        The physical curves of a `msh` export. By default they are the named boundaries of a mesh made from `regions`, and
        else both sides and rings. libMesh and deal.II take only one group for a curve, and so need `sides` or `rings` then.
      enum: [default, sides, rings]
    Element:
      type: string
      description: The element type in a solver's deck. The default is `plane_strain`.
      enum: [plane_strain, plane_stress]
    Order:
      type: integer
      description: 1, the default, exports three-node triangles, and 2 six-node ones.
      enum: [1, 2]
    SizeField:
      type: object
      description: No triangle's longest edge exceeds the least of `default`, `sources` and `field` at its centroid.
      additionalProperties: false
      properties:
        default: {$ref: "#/components/schemas/Length"}
        boundary:
          $ref: "#/components/schemas/Length"
          description: The longest piece of a segment, a ring or the hull
        sources:
          type: array
          maxItems: 1000
          items:
            type: object
            description: Asks for size + growth x the distance from `at`
            required: [at, size]
            additionalProperties: false
            properties:
              at: {$ref: "#/components/schemas/Position"}
              size: {$ref: "#/components/schemas/Length"}
              growth: {type: number, minimum: 0, default: 0.3}
        field:
          type: object
          description: Sizes at points, interpolated between them. Beyond them, the size is that of the nearest place.
          required: [points]
          additionalProperties: false
          properties:
            points:
              type: array
              minItems: 1
              maxItems: 10000000
              items: {type: array, description: "x, y and the size", minItems: 3, maxItems: 3, items: {type: number}}
    MeshRegion:
      type: object
      description: A material. Needs either `outline` or `geometry`.
      additionalProperties: false
      properties:
        name:
          type: string
          description: Names its set in a deck. Regions of one name share a set.
          pattern: "^[A-Za-z][A-Za-z0-9_]{0,31}$"
        outline: {$ref: "#/components/schemas/Outline"}
        geometry: {$ref: "#/components/schemas/Geometry"}
        size:
          $ref: "#/components/schemas/Length"
          description: In place of the size field's `default`
        boundaries:
          type: object
          description: The sides in each named set. The names follow the rule of `name`.
          additionalProperties:
            type: array
            items:
              description: "s, the edge that leaves vertex s of the first loop; [loop, s]; or [loop] for all of it"
              oneOf:
                - {type: integer, minimum: 0}
                - {type: array, minItems: 1, maxItems: 2, items: {type: integer, minimum: 0}}
    Outline:
      description: One loop, or a shell and then its holes
      anyOf:
        - $ref: "#/components/schemas/Loop"
        - type: array
          items: {$ref: "#/components/schemas/Loop"}
    Loop:
      type: array
      items:
        type: array
        description: |
          x, y and perhaps the bulge of the edge that leaves it: the tangent of a quarter of the arc's angle,
          positive counter-clockwise
        minItems: 2
        maxItems: 3
        items: {type: number}
    Indexes:
      type: array
      items: {type: integer, minimum: 0}
    IndexPairs:
      type: array
      items: {type: array, minItems: 2, maxItems: 2, items: {type: integer, minimum: 0}}
    MeshRequest:
      type: object
      description: Needs `points`, `geometry`, `outline` or `regions`, and at most one of the last three
      additionalProperties: false
      properties:
        points:
          description: Positions, a MultiPoint, or a FeatureCollection of Points
          oneOf:
            - type: array
              items: {$ref: "#/components/schemas/Position"}
            - $ref: "#/components/schemas/GeoJson"
            - $ref: "#/components/schemas/WellKnown"
        segments:
          $ref: "#/components/schemas/IndexPairs"
          description: Edges between `points` that must appear. They may cross, overlap or have no length.
        geometry:
          $ref: "#/components/schemas/Geometry"
          description: Its polygons are the area to mesh. Its points and lines follow `points` and `segments`.
        outline: {$ref: "#/components/schemas/Outline"}
        regions:
          type: array
          description: Materials. A later one cuts into an earlier one.
          minItems: 1
          items: {$ref: "#/components/schemas/MeshRegion"}
        min_angle: {$ref: "#/components/schemas/MinAngle"}
        max_area: {$ref: "#/components/schemas/MaxArea"}
        size:
          description: A size field, or a number as its `default`
          oneOf:
            - $ref: "#/components/schemas/Length"
            - $ref: "#/components/schemas/SizeField"
        arc_tolerance: {$ref: "#/components/schemas/ArcTolerance"}
        keep_surface: {$ref: "#/components/schemas/KeepSurface"}
        smooth: {$ref: "#/components/schemas/Smooth"}
        max_vertices: {$ref: "#/components/schemas/MeshVertices"}
        snap: {$ref: "#/components/schemas/Snap"}
        max_edge: {$ref: "#/components/schemas/MaxEdge"}
        max_error: {$ref: "#/components/schemas/MaxError"}
        conforming: {$ref: "#/components/schemas/Conforming"}
        neighbors: {$ref: "#/components/schemas/WithNeighbors"}
        worst: {$ref: "#/components/schemas/WorstCount"}
        bbox: {$ref: "#/components/schemas/CellBox"}
        format: {$ref: "#/components/schemas/MeshFormat"}
        linear_unit: {$ref: "#/components/schemas/LinearUnit"}
        groups: {$ref: "#/components/schemas/Groups"}
        element: {$ref: "#/components/schemas/Element"}
        order: {$ref: "#/components/schemas/Order"}
    Quality:
      type: object
      description: Angles are in degrees. With no triangles, the measures are null.
      required: [complete, min_angle, max_angle, max_aspect_ratio, max_skewness, angle_histogram, exempt]
      additionalProperties: false
      properties:
        complete:
          type: boolean
          description: |
            Every bound asked for is met, except at exempt corners. Where the mesh goes on outside such a corner, an
            angle that faces an edge joining its two sides is exempt too.
        min_angle: {type: [number, "null"]}
        max_angle: {type: [number, "null"]}
        max_aspect_ratio: {type: [number, "null"], description: The circumradius over twice the inradius}
        max_skewness: {type: [number, "null"], description: From 0 if equilateral to 1 if flat}
        angle_histogram:
          type: array
          description: The number of angles in each 10 degrees
          minItems: 18
          maxItems: 18
          items: {type: integer, minimum: 0}
        exempt: {type: integer, minimum: 0, description: Corners between kept edges that are under `min_angle`}
    Mesh:
      allOf:
        - type: object
          required: [vertices, triangles, segments, segment_tags, segment_sides, triangle_tags, duplicates, quality]
          properties:
            vertices:
              type: array
              description: The points in their own places, then the rings' other vertices, then those added
              items: {type: [array, "null"], description: Null once removed from a stored mesh, minItems: 2, maxItems: 3, items: {type: number}}
            triangles:
              type: array
              description: Counter-clockwise
              items: {type: array, minItems: 3, maxItems: 3, items: {type: integer, minimum: 0}}
            segments:
              $ref: "#/components/schemas/IndexPairs"
              description: The edges that lie on input segments or rings
            segment_tags:
              $ref: "#/components/schemas/Indexes"
              description: Each one's input segment, or the number of input segments plus its ring's index
            segment_sides:
              $ref: "#/components/schemas/Indexes"
              description: Each one's edge within its ring; 0 for a segment
            triangle_tags:
              $ref: "#/components/schemas/Indexes"
              description: Each triangle's Feature, or its index among `regions`
            region_names:
              type: array
              description: Only in a mesh made from `regions`
              items: {type: string}
            boundaries:
              type: object
              description: For each named boundary, its indexes into `segments`. Only in a mesh made from `regions`.
              additionalProperties: {$ref: "#/components/schemas/Indexes"}
            duplicates:
              $ref: "#/components/schemas/IndexPairs"
              description: A point that is left unused, and the first that equals it
            neighbors: {$ref: "#/components/schemas/TriangleNeighbors"}
            worst: {$ref: "#/components/schemas/WorstTriangles"}
            quality: {$ref: "#/components/schemas/Quality"}
        - $ref: "#/components/schemas/Warnings"
    TriangleNeighbors:
      type: array
      description: With `neighbors`, for each triangle, the triangle across the edge that leaves each of its corners
      items: {type: array, minItems: 3, maxItems: 3, items: {type: [integer, "null"], minimum: 0}}
    WorstTriangles:
      type: array
      description: With `worst`, the triangles with the smallest angles, poorest first
      items:
        type: object
        required: [triangle, min_angle, max_angle, at]
        additionalProperties: false
        properties:
          triangle: {type: integer, minimum: 0}
          min_angle: {type: number}
          max_angle: {type: number}
          at: {type: array, description: The centroid, minItems: 2, maxItems: 2, items: {type: number}}
    VoronoiCells:
      allOf:
        - type: object
          required: [type, features, quality]
          properties:
            type: {type: string, const: FeatureCollection}
            features:
              type: array
              description: A Polygon or MultiPolygon for each vertex whose cell is not cut away
              items:
                type: object
                required: [type, properties, geometry]
                properties:
                  type: {type: string, const: Feature}
                  properties:
                    type: object
                    required: [vertex, x, y, area]
                    properties:
                      vertex: {type: integer, minimum: 0}
                      x: {type: number}
                      y: {type: number}
                      z: {type: number}
                      area: {type: number}
                  geometry: {$ref: "#/components/schemas/GeoJson"}
            quality: {$ref: "#/components/schemas/Quality"}
        - $ref: "#/components/schemas/Warnings"
    MeshFeatures:
      allOf:
        - type: object
          required: [type, features, quality]
          properties:
            type: {type: string, const: FeatureCollection}
            features:
              type: array
              description: One Polygon for each triangle
              items:
                type: object
                required: [type, properties, geometry]
                properties:
                  type: {type: string, const: Feature}
                  properties:
                    type: object
                    required: [region, vertices]
                    properties:
                      region: {type: integer, minimum: 0, description: The triangle's tag}
                      vertices: {$ref: "#/components/schemas/Indexes"}
                  geometry: {$ref: "#/components/schemas/GeoJson"}
            neighbors: {$ref: "#/components/schemas/TriangleNeighbors"}
            worst: {$ref: "#/components/schemas/WorstTriangles"}
            quality: {$ref: "#/components/schemas/Quality"}
        - $ref: "#/components/schemas/Warnings"
    Space:
      type: string
      description: The default, `2d`, looks straight down. With `3d`, vertices and points need a z.
      enum: [2d, 3d]
    Tolerance:
      type: number
      description: |
        In the plane, a point this near the triangles takes the nearest one; the default is 0. With `3d`, how far a
        point may be from a triangle's plane; the default is a millionth of the longest side of the box around the
        triangles.
      minimum: 0
    SampleRequest:
      type: object
      required: [vertices, triangles, points]
      properties:
        vertices:
          type: array
          description: One that no triangle names may be null.
          items:
            oneOf:
              - $ref: "#/components/schemas/Position"
              - type: "null"
        triangles:
          type: array
          description: Indexes of vertices, in either winding. A triangle with no area holds nothing.
          items: {type: array, minItems: 3, maxItems: 3, items: {type: integer, minimum: 0}}
        points: {$ref: "#/components/schemas/Points"}
        space: {$ref: "#/components/schemas/Space"}
        tolerance: {$ref: "#/components/schemas/Tolerance"}
    SampleReply:
      type: object
      description: Items are null where no triangle holds the point.
      required: [triangles, weights, z]
      properties:
        triangles:
          type: array
          items: {type: [array, "null"], minItems: 3, maxItems: 3, items: {type: integer, minimum: 0}}
        weights:
          type: array
          items: {type: [array, "null"], minItems: 3, maxItems: 3, items: {type: number, minimum: 0, maximum: 1}}
        z:
          type: array
          description: Also null where a corner has no z
          items: {type: [number, "null"]}
        version: {$ref: "#/components/schemas/Version"}
    Contours:
      type: object
      required: [type, features]
      additionalProperties: false
      properties:
        type: {type: string, const: FeatureCollection}
        features:
          type: array
          description: One LineString for each contour. A closed one ends with its first point.
          items:
            type: object
            required: [type, properties, geometry]
            properties:
              type: {type: string, const: Feature}
              properties:
                type: object
                required: [z, length]
                properties:
                  z: {type: number}
                  length: {type: number, minimum: 0}
              geometry: {$ref: "#/components/schemas/GeoJson"}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
        warning_count: {type: integer, minimum: 1}
    Profiles:
      type: object
      required: [profiles, version]
      additionalProperties: false
      properties:
        profiles:
          type: array
          items:
            type: object
            required: [stations, points]
            additionalProperties: false
            properties:
              line: {type: integer, minimum: 0, description: "Which line, if the geometry has several"}
              stations:
                type: array
                description: Each point's distance in plan from the start of its line
                minItems: 2
                items: {type: number, minimum: 0}
              points: {type: array, minItems: 2, items: {$ref: "#/components/schemas/Position"}}
        version: {$ref: "#/components/schemas/Version"}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
        warning_count: {type: integer, minimum: 1}
    Volume:
      type: object
      required: [cut, fill, area, version]
      additionalProperties: false
      properties:
        cut: {type: number, minimum: 0, description: The volume of this mesh above the other surface}
        fill: {type: number, minimum: 0, description: The volume between them where it is below}
        area: {type: number, minimum: 0, description: The area in plan where both exist}
        version: {$ref: "#/components/schemas/Version"}
        against_version: {$ref: "#/components/schemas/Version"}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
        warning_count: {type: integer, minimum: 1}
    LoadError:
      type: string
      description: Why the stored object cannot be loaded. Its counts are then 0, and its queries get 503.
    MeshSummary:
      type: object
      required: [name, version, vertices, triangles, bytes]
      properties:
        name: {$ref: "#/components/schemas/Name"}
        version: {$ref: "#/components/schemas/Version"}
        vertices: {type: integer, minimum: 0, description: Those not removed}
        triangles: {type: integer, minimum: 0}
        bytes: {type: integer, minimum: 0, description: The memory that the mesh holds}
        error: {$ref: "#/components/schemas/LoadError"}
    StoredMesh:
      allOf:
        - $ref: "#/components/schemas/MeshSummary"
        - type: object
          required: [quality]
          properties:
            quality:
              type: object
              description: Whether the bounds were met. A GET of the mesh has the other measures.
              required: [complete, min_angle, exempt]
              properties:
                complete: {type: boolean}
                min_angle: {type: [number, "null"]}
                exempt: {type: integer, minimum: 0}
        - $ref: "#/components/schemas/Warnings"
    MeshEdit:
      type: object
      additionalProperties: false
      properties:
        remove: {$ref: "#/components/schemas/Indexes"}
        move:
          type: array
          description: Each an id, x, y and perhaps z. Without z, the vertex keeps its height.
          items: {type: array, minItems: 3, maxItems: 4, items: {type: [number, "null"]}}
        insert:
          type: array
          description: Each x, y and perhaps z. Without z, the vertex takes the surface's height before the edit.
          items: {type: array, minItems: 2, maxItems: 3, items: {type: [number, "null"]}}
        remove_segments:
          $ref: "#/components/schemas/IndexPairs"
          description: Pairs of ids. The stretch between them leaves each segment that has both. Done first.
        add_segments:
          $ref: "#/components/schemas/IndexPairs"
          description: Pairs of ids, which may be those of this edit's insertions. A vertex is added at each crossing.
        refine:
          type: boolean
          description: Restores the PUT's bounds near the edit or, with nothing else to do, in the whole mesh
    IdTriples:
      type: array
      description: Triangles, in order, each counter-clockwise from its lowest id
      items: {type: array, minItems: 3, maxItems: 3, items: {type: integer, minimum: 0}}
    MeshDelta:
      type: object
      required: [inserted, added, removed, version]
      additionalProperties: false
      properties:
        inserted:
          $ref: "#/components/schemas/Indexes"
          description: The ids of the vertices in `insert`
        segment_tags:
          $ref: "#/components/schemas/Indexes"
          description: The tag of each of `add_segments`
        added_vertices:
          type: array
          description: With `add_segments` or `refine`, the id, x, y and perhaps z of each vertex that they added
          items: {type: array, minItems: 3, maxItems: 4, items: {type: number}}
        warnings: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Warning"}}
        warning_count: {type: integer, minimum: 1}
        added: {$ref: "#/components/schemas/IdTriples"}
        added_tags:
          $ref: "#/components/schemas/Indexes"
          description: Each added triangle's Feature, in a mesh of polygons
        removed: {$ref: "#/components/schemas/IdTriples"}
        version: {$ref: "#/components/schemas/Version"}
    MeshFile:
      type: string
      format: binary
      description: A file of geometry as for a layer, a point file as CSV or XYZ text, or LandXML
    File:
      type: string
      format: binary
      description: |
        A file of geometry, recognised by its contents whatever its Content-Type: GeoJSON, WKT, WKB, a zipped
        Shapefile or File Geodatabase, GeoPackage, FlatGeobuf, TopoJSON, Esri JSON, KML, KMZ, GML, DXF, or CSV
        with a column of WKT or two of coordinates. Options then go in the query string.
    Warning:
      type: object
      required: [code, detail]
      additionalProperties: false
      properties:
        code: {type: string, examples: [self_intersection]}
        region: {type: integer, minimum: 0, description: The region's index}
        at: {$ref: "#/components/schemas/Point"}
        heights:
          type: array
          description: For `height_conflict`, the height that was kept and the one furthest from it
          minItems: 2
          maxItems: 2
          items: {type: number}
        kept: {type: number, description: "For `height_conflict`, the height that the mesh has"}
        distance: {type: number, description: "For `surface_changed`, the furthest that the surface moved up or down"}
        before: {type: number, description: "For `surface_changed`, the height that the place had"}
        after: {type: number, description: "For `surface_changed`, the height that it has"}
        detail: {type: string}
    Warnings:
      type: object
      required: [warnings, warning_count]
      properties:
        warnings:
          type: array
          description: The first 100, in order of region
          maxItems: 100
          items: {$ref: "#/components/schemas/Warning"}
        warning_count: {type: integer, minimum: 0}
    Layer:
      allOf:
        - type: object
          required: [name, version, read_only, regions, vertices, triangles, bbox, crs, bytes]
          properties:
            name: {$ref: "#/components/schemas/Name"}
            version: {$ref: "#/components/schemas/Version"}
            read_only: {type: boolean}
            regions: {type: integer, minimum: 0}
            vertices: {type: integer, minimum: 0}
            triangles: {type: integer, minimum: 0}
            crs:
              type: [string, "null"]
              description: The coordinate system's code, or its WKT if it has none; null if it is unknown
            bbox:
              type: [array, "null"]
              description: Least x and y, then greatest; null where no polygon has a vertex
              minItems: 4
              maxItems: 4
              items: {type: number}
            antimeridian: {type: string, const: wrap, description: Present if the layer wraps}
            bytes: {type: integer, minimum: 0, description: "What the layer holds, mapped or not, without prepared triangles"}
            error: {$ref: "#/components/schemas/LoadError"}
            stale: {type: boolean, const: true, description: "Present if the store has a later version, which is not loaded"}
        - $ref: "#/components/schemas/Warnings"
    Regions:
      type: object
      required: [type, features]
      properties:
        type: {type: string, const: FeatureCollection}
        crs: {$ref: "#/components/schemas/NamedCrs"}
        features:
          type: array
          items: {$ref: "#/components/schemas/Region"}
        next: {type: string, format: uri-reference, description: The next page. Absent on the last}
    LayerEdit:
      type: object
      additionalProperties: false
      properties:
        put:
          description: Features, each with an id
          oneOf:
            - {type: array, items: {$ref: "#/components/schemas/GeoJson"}}
            - $ref: "#/components/schemas/GeoJson"
        delete: {type: array, description: Ids, items: {type: [string, number]}}
        crs: {$ref: "#/components/schemas/Crs"}
    NamedCrs:
      type: object
      description: The coordinates' system, unless it is unknown or EPSG:4326
      required: [type, properties]
      properties:
        type: {type: string, const: name}
        properties: {type: object, required: [name], properties: {name: {type: string}}}
    Region:
      type: object
      required: [type, id, properties, geometry]
      properties:
        type: {type: string, const: Feature}
        id: {type: [string, number]}
        index: {type: integer, minimum: 0, description: "With `index=true`, its position in the layer"}
        crs: {$ref: "#/components/schemas/NamedCrs"}
        properties: {type: [object, "null"]}
        geometry: {type: [object, "null"]}
    Problem:
      type: object
      description: An error, as in RFC 9457
      required: [type, title, status, detail, code]
      properties:
        type: {type: string, description: A URI that ends in the code, examples: ["urn:trigon:problem:unknown_option"]}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        code: {type: string, description: Stable; for programs to act on, examples: [unknown_option]}
        pointer: {type: string, description: A JSON Pointer to the place in the body}
        line: {type: integer, minimum: 1}
        column: {type: integer, minimum: 1}
        region: {type: integer, minimum: 0, description: The region or shape that could not be prepared}
