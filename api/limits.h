/* The limits that requests are held to. docs/limits.md states each. */
#ifndef TRIGON_API_LIMITS_H
#define TRIGON_API_LIMITS_H

#define LIMIT_JSON_DEPTH 256
#define LIMIT_COLLECTION_DEPTH 32
#define LIMIT_NAME_BYTES 128
#define LIMIT_OPTION_BYTES 255
#define LIMIT_CRS_BYTES 16384
#define LIMIT_REGIONS 10000000
#define LIMIT_VERTICES 200000000
#define LIMIT_LAYER_REGIONS 500000000
#define LIMIT_EDITS 10000000
#define LIMIT_QUERY_LAYERS 16
#define LIMIT_FIELDS 256
#define LIMIT_MATCHES 50000000
#define LIMIT_TRACK_EVENTS 10000000
#define LIMIT_TRACK_MARGIN_METRES 100000
#define LIMIT_SHAPES 10000000
#define LIMIT_PAIRS 50000000
#define LIMIT_COLLISIONS 10000000
#define LIMIT_MESH_POINTS 100000000
#define LIMIT_MESH_SEGMENTS 100000000
#define LIMIT_MESH_FACES 200000000
#define LIMIT_COLUMN_LETTERS 64
#define LIMIT_XML_DEPTH 256
#define LIMIT_SAMPLES 10000000
/* An archive may inflate to this many bytes, or by this ratio if that is more. */
#define LIMIT_ARCHIVE_BYTES (1U << 30)
#define LIMIT_ARCHIVE_RATIO 250
/* trigon-import may write this many bytes, and this many more for each byte of the file. */
#define LIMIT_IMPORT_BYTES (16ULL << 30)
#define LIMIT_IMPORT_RATIO 1000
#define LIMIT_IMPORT_FEATURE_BYTES (1U << 30)
#define LIMIT_IMPORT_NOTE_BYTES (1U << 16) /* any other record */
#define LIMIT_CSV_COLUMNS 16384
#define LIMIT_CSV_HEADER_LINES 100
#define LIMIT_CSV_HEADER_BYTES (1 << 20)
#define LIMIT_CSV_SAMPLE_ROWS 100
#define LIMIT_CSV_NUMBER_BYTES 100
#define LIMIT_CSV_POINT_BYTES 400
#define LIMIT_CHARSET_BYTES 40
#define LIMIT_CSV_ROW_BYTES (1U << 30)
#define LIMIT_REPLY_BYTES (1U << 30)
/* A CSV file gets LIMIT_REPLY_BYTES and LIMIT_MATCHES once, and again for each this many of its bytes. */
#define LIMIT_CSV_SHARE_BYTES (32U << 20)

#endif
