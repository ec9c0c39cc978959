/* The formats that a mesh can be written in: one table, from which options, media types and dispatch come. */
#ifndef TRIGON_API_EXPORT_FORMATS_H
#define TRIGON_API_EXPORT_FORMATS_H

#include "api/handlers/export/model.h"
#include "api/handlers/request/call.h"

/* The formats' names, ending with NULL, for an OPTION_CHOICE. The first is json. */
extern const char *const export_format_words[];

/* Answers the call with the mesh, in the format with that index. */
trigon_status export_send(api_call *call, unsigned format, const mesh_export *source);

#endif
