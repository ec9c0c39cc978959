/* Readers for the values of flags. Each stores the value and returns NULL, or returns what it expected. */
#ifndef TRIGON_SERVER_PROCESS_VALUES_H
#define TRIGON_SERVER_PROCESS_VALUES_H

typedef const char *value_reader(const char *text, void *field);

value_reader value_host;    /* the `host` array of server_settings */
value_reader value_text;    /* const char *, which borrows the text */
value_reader value_path;    /* the same, but not empty */
value_reader value_port;    /* unsigned */
value_reader value_threads; /* size_t */
value_reader value_count;   /* size_t */
value_reader value_size;    /* size_t, in bytes */
value_reader value_seconds; /* uint64_t, in milliseconds */
value_reader value_switch;  /* bool */
value_reader value_simd;    /* trigon_simd */
value_reader value_layer;   /* appends to layer_files */
value_reader value_origins; /* appends a comma-separated list to origin_list */

#endif
