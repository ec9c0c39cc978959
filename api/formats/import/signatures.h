/* Telling formats apart by their contents, since clients send no useful Content-Type. */
#ifndef TRIGON_API_IMPORT_SIGNATURES_H
#define TRIGON_API_IMPORT_SIGNATURES_H

#include "api/base/text.h"
#include "api/formats/import/protocol.h"

/* Whether a body is in one of trigon-import's formats. Of GeoJSON it reads no more than comes before a
 * `type`. */
bool signature_find(text_span body, import_format *format);

/* The body's first byte that is neither a byte order mark nor space. */
const char *signature_skip_lead(text_span body);
/* Whether a text begins as a geometry in WKT or WKB, and not just with a word such as `point_id`. */
bool signature_is_well_known(const char *at);

#endif
