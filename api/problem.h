/* Every error that a client can get: its stable code, HTTP status and title. */
#ifndef TRIGON_API_PROBLEM_H
#define TRIGON_API_PROBLEM_H

#define PROBLEMS(X)                                                                                          \
    X(PROBLEM_MALFORMED_JSON, "malformed_json", 400, "The body is not valid JSON")                           \
    X(PROBLEM_MALFORMED_BINARY, "malformed_binary", 400, "The body is not whole pairs of float64")           \
    X(PROBLEM_MALFORMED_GZIP, "malformed_gzip", 400, "The body is not valid gzip")                           \
    X(PROBLEM_MALFORMED_CSV, "malformed_csv", 400, "The CSV cannot be read")                                 \
    X(PROBLEM_MALFORMED_FILE, "malformed_file", 400, "The file is damaged or incomplete")                    \
    X(PROBLEM_TOO_DEEP, "too_deep", 400, "The body is nested too deeply")                                    \
    X(PROBLEM_WRONG_TYPE, "wrong_type", 400, "A value has the wrong type")                                   \
    X(PROBLEM_BAD_GEOMETRY, "bad_geometry", 400, "The geometry is malformed")                                \
    X(PROBLEM_UNKNOWN_OPTION, "unknown_option", 400, "The route does not take this option")                  \
    X(PROBLEM_MISSING_OPTION, "missing_option", 400, "A required option is missing")                         \
    X(PROBLEM_BAD_OPTION, "bad_option", 400, "An option has a bad value")                                    \
    X(PROBLEM_BAD_STATE, "bad_state", 400, "A track's state cannot be used")                                 \
    X(PROBLEM_BAD_NAME, "bad_name", 400, "The name is not allowed")                                          \
    X(PROBLEM_BAD_FRAMING, "bad_framing", 400, "The request's length is ambiguous")                          \
    X(PROBLEM_PARTIAL_BODY, "partial_body", 400, "The body is only a part")                                  \
    X(PROBLEM_UNAUTHORIZED, "unauthorized", 401, "A valid token is needed")                                  \
    X(PROBLEM_FORBIDDEN, "forbidden", 403, "The request is not allowed")                                     \
    X(PROBLEM_LAYER_NOT_FOUND, "layer_not_found", 404, "No such layer")                                      \
    X(PROBLEM_MESH_NOT_FOUND, "mesh_not_found", 404, "No such mesh")                                         \
    X(PROBLEM_REGION_NOT_FOUND, "region_not_found", 404, "No such region")                                   \
    X(PROBLEM_NOT_FOUND, "not_found", 404, "No such route")                                                  \
    X(PROBLEM_METHOD_NOT_ALLOWED, "method_not_allowed", 405, "The route does not take this method")          \
    X(PROBLEM_READ_ONLY, "read_only", 409, "The layer is read-only")                                         \
    X(PROBLEM_CONFLICT, "conflict", 409, "The change conflicts with what is there")                          \
    X(PROBLEM_PRECONDITION_FAILED, "precondition_failed", 412, "The version is not the one expected")        \
    X(PROBLEM_BODY_TOO_LARGE, "body_too_large", 413, "The body is too large")                                \
    X(PROBLEM_UNSUPPORTED_ENCODING, "unsupported_encoding", 415, "The content encoding is not supported")    \
    X(PROBLEM_UNSUPPORTED_FORMAT, "unsupported_format", 415, "The route does not take this format")          \
    X(PROBLEM_BAD_COORDINATE, "bad_coordinate", 422, "A coordinate is out of range")                         \
    X(PROBLEM_UNKNOWN_VERTEX, "unknown_vertex", 422, "The mesh has no such vertex")                          \
    X(PROBLEM_UNUSABLE, "unusable", 422, "The input does not suit the job")                                  \
    X(PROBLEM_OVER_LIMIT, "over_limit", 422, "The job is over a limit")                                      \
    X(PROBLEM_READER_FAILED, "reader_failed", 422, "The file's reader failed")                               \
    X(PROBLEM_STORE_FAILED, "store_failed", 500, "The store failed")                                         \
    X(PROBLEM_STORE_FULL, "store_full", 507, "The store is full")                                            \
    X(PROBLEM_STORE_UNAVAILABLE, "store_unavailable", 503, "The store cannot be reached")                    \
    X(PROBLEM_UNAVAILABLE, "unavailable", 503, "The object cannot be loaded")                                \
    X(PROBLEM_OUT_OF_MEMORY, "out_of_memory", 503, "The server is short of memory")                          \
    X(PROBLEM_TIMED_OUT, "timed_out", 503, "The request ran out of time")                                    \
    X(PROBLEM_BUSY, "busy", 503, "The server is busy")                                                       \
    X(PROBLEM_NOT_READY, "not_ready", 503, "The server is not ready")

typedef enum problem_code {
#define PROBLEM_NAME(name, code, status, title) name,
    PROBLEMS(PROBLEM_NAME)
#undef PROBLEM_NAME
} problem_code;

#endif
