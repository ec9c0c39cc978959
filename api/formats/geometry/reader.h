/* The one reader for every place where a geometry goes. */
#ifndef TRIGON_API_GEOMETRY_READER_H
#define TRIGON_API_GEOMETRY_READER_H

#include "api/formats/geometry/set.h"
#include "api/formats/json/scanner.h"

/* Appends the next value's regions to the set: a GeoJSON geometry, Feature or FeatureCollection, an array of
 * Features, a string of WKT or WKB, or a bare ring. Members may come in any order; those that precede an
 * object's `type` are scanned twice. */
trigon_status geometry_read(json_scanner *scanner, geometry_set *set);

/* The same for a whole document, padded as a body is. It may also be a sequence of GeoJSON objects, or of
 * WKT and WKB without quotes. A fault of syntax in a value is reported ahead of any other in it. */
trigon_status geometry_read_document(trigon_context *context, text_span document, geometry_set *set);

/* For a caller that walks a GeoJSON object's contents itself: its type, as RFC 7946 spells it, and the value
 * of its `coordinates`, `geometries`, `geometry` or `features`. Its `crs` is declared to the set, unless that
 * is NULL. */
trigon_status geometry_peek(json_scanner scanner, geometry_set *set, const char **type_name,
                            text_span *contents);

/* Whether an object with a GeoJSON type comes next. Records no error. */
bool geometry_has_type(json_scanner scanner);

/* Whether the text begins a plain array of objects, which stands for a FeatureCollection. */
bool geometry_is_feature_list(const char *at);

#endif
