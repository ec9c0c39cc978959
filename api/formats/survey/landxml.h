/* A surface from LandXML 1.0 to 2.0. */
#ifndef TRIGON_API_SURVEY_LANDXML_H
#define TRIGON_API_SURVEY_LANDXML_H

#include "api/formats/survey/surface.h"

typedef struct landxml_file {
    text_span text;      /* padded as a body is */
    bool is_decoded;     /* it is UTF-8, whatever it declares */
    const char *surface; /* the name of the one to read; NULL if there is only one */
} landxml_file;

/* Looks at the start only. */
bool landxml_recognise(text_span text);

/* A file with no surface gives its CgPoints. */
trigon_status landxml_read(trigon_context *context, const landxml_file *file, survey *found,
                           surface_doubts *doubts);

#endif
