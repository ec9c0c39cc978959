/* What the text of a GML or Esri JSON file says, and GDAL does not pass on. */
#ifndef TRIGON_SERVER_IMPORT_CLUES_H
#define TRIGON_SERVER_IMPORT_CLUES_H

#include "api/formats/import/protocol.h"

#include <stdbool.h>

typedef struct text_clues {
    bool states_system;
    long esri_code;        /* the first `wkid`, or 0 */
    bool is_one_page;      /* an ArcGIS service marks each page of features but the last */
    bool has_leading_zero; /* some element holds a code such as 01234 */
} text_clues;

/* Reads the file once, a piece at a time. Other formats have no clues. */
text_clues clues_find(import_format format, const char *path);

#endif
