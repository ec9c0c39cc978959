/* The `size` of a request for a mesh. */
#ifndef TRIGON_API_TRIANGULATE_SIZE_H
#define TRIGON_API_TRIANGULATE_SIZE_H

#include "api/formats/json/scanner.h"
#include "trigon/triangulate.h"

/* Starts as zeros, which bound nothing. */
typedef struct size_field {
    double size, boundary;
    VECTOR(trigon_size_source) sources;
    VECTOR(trigon_point) points; /* of its `field` */
    VECTOR(double) sizes;
} size_field;

void size_field_free(size_field *field);

/* Reads an object, or a number as its `default`, into a size_field. */
trigon_status size_field_read(json_scanner *scanner, void *field);

/* Checks a length or an area. The core takes 0 for "no bound", which is not what a client means by it. */
trigon_status size_check_positive(trigon_context *context, const char *name, double value, const char *at);
trigon_status size_read_length(json_scanner *scanner, const char *name, double *length);

#endif
